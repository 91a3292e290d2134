import { find } from '../binder/names.js';
import type { ConnectionSettings, Settings } from '../config/settings.js';
import { isSameDatabase } from '../config/targets.js';
import { fault } from '../core/diagnostic.js';
import { engineFor, MEMORY } from '../dialects/index.js';
import type { Identifier } from '../parser/index.js';
import { Connection } from './connection.js';

/** The connections of a process, shared by its runs. Nothing connects until it is used. */
export class Workspace {
  private readonly connections = new Map<string, Connection>();

  /** One that `sharesFiles` keeps a database file open only while a run uses it, so that its loader can write it. */
  constructor(
    readonly settings: Settings,
    readonly options: { readonly sharesFiles?: boolean } = {},
  ) {}

  /** The connection that `--db` chose. */
  get current(): Connection {
    return this.named(this.settings.current);
  }

  /** Where data files are read: beside the in-memory tables if those are in use, so that the two can be joined. */
  get embedded(): Connection {
    if (targetIfSet(this.settings.connections.get(this.settings.current)) === MEMORY) return this.current;
    let name = 'files';
    while (this.settings.connections.has(name)) name += '_';
    return this.remember(name, () => this.create(name, { target: () => MEMORY }));
  }

  named(name: string): Connection {
    return this.remember(name, () => {
      const settings = this.settings.connections.get(name);
      if (settings) return this.create(name, settings);
      throw fault('config', `There is no connection ${name}`);
    });
  }

  /** The connection that the first part of a table's name stands for, if any. */
  calledBy(identifier: Identifier): Connection | undefined {
    const found = find(
      identifier,
      [...this.settings.connections.keys()].map((name) => ({ name })),
    );
    return found && this.named(found.name);
  }

  /** Another database of the same server, for engines that must connect to each. */
  sibling(parent: Connection, database: string): Connection {
    const name = `${parent.name}.${database}`;
    return this.remember(name, () => {
      const target = parent.target.inDatabase?.(database) ?? parent.target;
      const isMarkedReadOnly = parent.options.isMarkedReadOnly || this.isMarkedReadOnly(target.description);
      const isWritable = parent.options.isWritable && !isMarkedReadOnly;
      return new Connection(name, parent.engine, target, { ...parent.options, isMarkedReadOnly, isWritable });
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.connections.values()].map((connection) => connection.close()));
  }

  private isMarkedReadOnly(description: string): boolean {
    const marked = [...this.settings.connections.values()].filter(({ readOnly }) => readOnly);
    return marked
      .map(targetIfSet)
      .some((target) => target !== undefined && isSameDatabase(target, description));
  }

  private remember(name: string, create: () => Connection): Connection {
    const connection = this.connections.get(name) ?? create();
    this.connections.set(name, connection);
    return connection;
  }

  private create(name: string, own: ConnectionSettings): Connection {
    const { settings } = this;
    const text = own.target();
    const engine = engineFor(text);
    const target = engine.target(text);
    const isMarkedReadOnly = own.readOnly ?? false;
    return new Connection(name, engine, target, {
      zone: own.timezone ?? settings.timezone,
      zoneIsDeclared: own.timezone !== undefined,
      threads: own.threads ?? settings.threads,
      timeout: own.timeout ?? settings.timeout,
      acceptsRowSecurity: own.acceptsRowSecurity,
      isMarkedReadOnly,
      isWritable:
        target.isScratch || (settings.allowWrites && name === settings.current && !isMarkedReadOnly),
    });
  }
}

/** A variable that is not set is an error only for what uses its connection. */
function targetIfSet(settings?: ConnectionSettings): string | undefined {
  try {
    return settings?.target();
  } catch {
    return undefined;
  }
}
