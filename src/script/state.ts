import type { CustomMetric, Definition } from '../binder/custom/metric.js';
import { type Diagnostic, fault, notice } from '../core/diagnostic.js';
import { METRICS } from '../metrics/index.js';
import type { Drop, ManageMetric, Query, Statement, Target } from '../parser/index.js';
import { keyOf } from '../sql/walk.js';
import { Associations } from './associations.js';
import { type Check, EVERY_TABLE } from './check.js';
import { define, findCustom, requireCustom } from './custom-metrics.js';
import {
  type Namespace,
  namespaceKey,
  namespaceOf,
  type Site,
  tableKey,
  tableLabel,
  tableSpelling,
} from './site.js';

export interface ScriptStep {
  readonly statement: Statement;
  readonly file?: string;
  /** The parsed body, if the statement creates a custom metric. */
  readonly body?: Query;
}

/** Stores an association on a schema under the table name `*`. */
function targetOf(target: Target): Target {
  const { type, name, span } = target;
  if (type !== 'SCHEMA' || name.kind === 'file') return target;
  return {
    ...target,
    name: { ...name, parts: [...name.parts, { kind: 'identifier', name: EVERY_TABLE, quoted: true, span }] },
  };
}

/** The state that statements change with no database. They are applied to a copy first, to find errors before a run. */
export class ScriptState {
  constructor(
    readonly associations = new Associations(),
    private namespace: Namespace = {},
    private metrics: readonly CustomMetric[] = [],
    /** Schedules as written, stored under both each table's spelling and its key. */
    private readonly schedules = new Map<string, string | undefined>(),
  ) {}

  copy(): ScriptState {
    return new ScriptState(this.associations.copy(), this.namespace, this.metrics, new Map(this.schedules));
  }

  /** A check's schedule as written: its table's, or else its schema's. */
  scheduleOf({ target, site }: Check): string | undefined {
    const key = tableKey(target.name, site);
    const candidates = [{ spelt: tableSpelling(target.name, site) }, key, key.with(-1, EVERY_TABLE)];
    return candidates
      .map((each) => this.schedules.get(keyOf(each)))
      .find((schedule) => schedule !== undefined);
  }

  siteOf(file?: string): Site {
    return { file, namespace: this.namespace, metrics: this.metrics };
  }

  /** Applies a statement, and returns any notices for the user. */
  apply({ statement, file, body }: ScriptStep): Diagnostic[] {
    const site = this.siteOf(file);
    switch (statement.kind) {
      case 'addMetrics':
        for (const association of statement.associations)
          this.associations.add(targetOf(statement.target), association, site);
        return [];
      case 'createTable': {
        const { name, span } = statement;
        const target = { kind: 'target', type: 'TABLE', name, ifExists: false, span } as const;
        for (const association of statement.associations) this.associations.add(target, association, site);
        return [];
      }
      case 'dropMetrics':
        for (const use of statement.metrics) this.associations.drop(targetOf(statement.target), use, site);
        return [];
      case 'modifyMetric':
        this.associations.modify(targetOf(statement.target), statement.metric, statement.change, site);
        return [];
      case 'setSchedule': {
        const { name } = targetOf(statement.target);
        for (const key of [{ spelt: tableSpelling(name, site) }, tableKey(name, site)])
          this.schedules.set(keyOf(key), statement.schedule?.value);
        return [];
      }
      case 'createMetric':
        return this.create({ statement, body }, site);
      case 'manageMetric':
        this.manage(statement, site);
        return [];
      case 'use':
      case 'createNamespace':
        this.namespace = namespaceOf(statement.object, statement.name, site);
        return [];
      case 'drop':
        return this.drop(statement, site);
      default:
        return [];
    }
  }

  private create(definition: Definition, site: Site): Diagnostic[] {
    const { orReplace, ifNotExists, name } = definition.statement;
    const metric = define(definition, site);
    const old = this.metrics.find(({ path }) => path.join('.') === metric.path.join('.'));
    if (old && ifNotExists) return [];
    if (old && !orReplace)
      throw fault('signature', `The metric ${old.name} already exists`, {
        span: name.span,
        hint: 'Add IF NOT EXISTS or OR REPLACE.',
      });
    if (old) this.associations.replaceMetric(old, metric);
    this.metrics = [...this.metrics.filter((other) => other !== old), metric];
    if (old || !METRICS.has(metric.name)) return [];
    return [
      notice(`From here on, ${metric.name} alone means this metric, not the system one`, {
        file: site.file,
        span: name.span,
        hint: `Write SNOWFLAKE.CORE.${metric.name} for that one, or give this one another name.`,
      }),
    ];
  }

  private manage(statement: ManageMetric, site: Site): void {
    const { action, name, ifExists } = statement;
    if (!name || (ifExists && !findCustom(name.parts, site))) return;
    const metric = requireCustom(statement, site);
    if (action !== 'DROP') return;
    const user = this.associations.all.find((check) => check.metric === metric);
    if (user)
      throw fault('signature', `${metric.name} is still on ${tableLabel(user.target.name)}`, {
        span: name.span,
        hint: 'Drop that association first.',
      });
    this.metrics = this.metrics.filter((other) => other !== metric);
  }

  private drop({ object, name, span }: Drop, site: Site): Diagnostic[] {
    const isTable = object === 'TABLE' || object === 'VIEW';
    const prefix = isTable
      ? tableKey(name, site)
      : namespaceKey(namespaceOf(object, name, site)).slice(0, object === 'DATABASE' ? 2 : 3);
    const current = namespaceKey(this.namespace);
    if (!isTable && prefix.every((part, index) => current[index] === part)) {
      this.namespace = object === 'DATABASE' ? {} : { ...this.namespace, schema: undefined };
    }
    const count = this.associations.dropUnder(prefix);
    const message = `This also drops ${count} association${count === 1 ? '' : 's'}, which will not be measured`;
    return count > 0 ? [notice(message, { file: site.file, span })] : [];
  }
}
