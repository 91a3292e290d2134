import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import Libsql from 'libsql';
import { onTestFinished } from 'vitest';
import type { Store } from '../../src/store/index.js';
import { type Batch, ownResults, record } from '../../src/store/latest.js';
import type { StoredResult } from '../../src/store/result.js';
import { SqliteStore } from '../../src/store/sqlite/index.js';
import { folderWith } from '../config/folder.js';

export const HOUR = 3_600_000;

export function lag(name: string, value: number | null, more: Partial<StoredResult> = {}): StoredResult {
  return {
    series: `id-${name}`,
    kind: 'pipeline',
    name,
    database: 'postgres://ops.example.com:5432/ops',
    unit: 'minutes',
    status: 'pass',
    value,
    exactValue: null,
    ratio: null,
    message: null,
    details: {},
    ...more,
  };
}

export function storeAt(path = join(folderWith(), 'history.db'), migrations?: readonly string[]): Store {
  const store = new SqliteStore(path, { migrations });
  onTestFinished(() => store.close());
  return store;
}

/** Stores one run, in a transaction of its own. */
export function recordRun(
  store: Pick<Store, 'update'>,
  at: Date | number,
  results: readonly StoredResult[],
  more: Partial<Batch> = {},
) {
  return store.update((state) => record(state, { at: Number(at), results, ...more }));
}

export const latestIn = async (store: Pick<Store, 'state'>) => ownResults(await store.state());

/** As a user would, with a SQLite client of their own. */
export function query(path: string, sql: string): Record<string, unknown>[] {
  const database = new Libsql(path);
  try {
    return database.prepare(sql).all() as Record<string, unknown>[];
  } finally {
    database.close();
  }
}

export function execute(path: string, sql: string): void {
  const database = new Libsql(path);
  database.exec(sql);
  database.close();
}

/** Builds `writer.ts` for a process of its own, and gives its path. */
export function writerScript(): string {
  const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
  const outfile = join(folderWith(), 'writer.cjs');
  const libsql = here('../../node_modules/libsql/index.js');
  buildSync({
    entryPoints: [here('writer.ts')],
    outfile,
    bundle: true,
    platform: 'node',
    alias: { libsql },
    external: [libsql],
  });
  return outfile;
}
