import { fault } from '../core/diagnostic.js';
import { duckdb } from './duckdb/index.js';
import type { Engine, Environment } from './engine.js';
import { mssql } from './mssql/index.js';
import { mysql } from './mysql/index.js';
import { postgres } from './postgres/index.js';
import { trino } from './trino/index.js';

/** Needs no server, and reads the data files. */
export const EMBEDDED = { engine: duckdb, target: ':memory:' } as const;

const ENGINES: readonly Engine[] = [duckdb, postgres, mysql, mssql, trino];

const BY_SCHEME: Readonly<Record<string, Engine>> = {
  postgres,
  postgresql: postgres,
  mysql,
  mariadb: mysql,
  mssql,
  sqlserver: mssql,
  trino,
};

export const DIALECT_NAMES: string[] = ENGINES.map(({ name }) => name);

export function engineNamed(name: string): Engine {
  const engine = ENGINES.find((candidate) => candidate.name === name);
  if (engine) return engine;
  throw fault('usage', `There is no dialect ${name}`, { hint: `Use one of ${DIALECT_NAMES.join(', ')}.` });
}

export function engineFor(target: string): Engine {
  const scheme = /^([\w+]+):\/\//.exec(target)?.[1]?.toLowerCase();
  if (scheme === undefined) return duckdb;
  const engine = Object.hasOwn(BY_SCHEME, scheme) ? BY_SCHEME[scheme] : undefined;
  if (engine) return engine;
  const known = Object.keys(BY_SCHEME).map((name) => `${name}://`);
  throw fault('usage', `${scheme}:// is not supported`, {
    hint: `Use ${known.join(', ')}, a .duckdb file or :memory:.`,
  });
}

export function withEnvironment(target: string, env: Environment): string {
  try {
    return engineFor(target).withEnvironment?.(target, env) ?? target;
  } catch {
    // It is no target, and whoever uses it is told why.
    return target;
  }
}
