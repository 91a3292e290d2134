import { type Context, type DmfError, fault } from '../core/diagnostic.js';
import { pastedHint } from '../core/pasted.js';
import type { Kind } from './values.js';
import { type Environment, expand, hasVariables } from './variables.js';
import type { YamlFile, YamlPath } from './yaml-file.js';

/** A value in dmf.yml that the schema has accepted, with its place and the environment that fills it in. */
export class ConfigEntry {
  constructor(
    private readonly file: YamlFile,
    private readonly env: Environment,
    private readonly path: YamlPath = [],
    private readonly value: unknown = file.data,
  ) {}

  get place(): Context {
    return this.file.placeOf(this.path);
  }

  get isNull(): boolean {
    return this.value === null;
  }

  get hasVariables(): boolean {
    return hasVariables(JSON.stringify(this.value));
  }

  /** The entries of a mapping or a list, by key. */
  get children(): [string, ConfigEntry][] {
    if (typeof this.value !== 'object' || this.value === null) return [];
    return Object.entries(this.value).map(([key, value]) => [
      key,
      new ConfigEntry(this.file, this.env, [...this.path, key], value),
    ]);
  }

  get(key: string): ConfigEntry | undefined {
    return this.children.find(([name]) => name === key)?.[1];
  }

  /** Reads the value as a kind. An error never shows the value, which may hold a password. */
  as<Value>(kind: Kind<Value>): Value {
    const text = expand(String(this.value), this.env, (name) => {
      throw this.fault(
        `needs the environment variable ${name}, which is not set`,
        `Set it, or write \${${name}:-default}.`,
      );
    });
    const value = kind.read(text);
    // Some kinds trim a stray space away, and then it does no harm.
    const isHarmless = value !== undefined && text.trim() !== text && !String(value).includes(text);
    if (!isHarmless) this.file.refusePasted(this.path, this.value);
    if (value !== undefined) return value;
    throw this.fault(text === '' ? 'is empty' : `must be ${kind.wanted}`, pastedHint(text));
  }

  /** Reads the value, with unset variables taken as empty. */
  asPartial<Value>(kind: Kind<Value>): Value | undefined {
    return kind.read(expand(String(this.value), this.env, () => ''));
  }

  fault(complaint: string, hint?: string): DmfError {
    return fault('config', `${this.path.join('.')} ${complaint}.`, { ...this.place, hint });
  }
}
