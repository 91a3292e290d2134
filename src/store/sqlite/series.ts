// An id names a DuckDB file by its path from the working folder, so two projects that share a store can
// give two databases one id. The store tells them apart by the path from its own folder.
import { relative, resolve } from 'node:path';
import type { Series, SeriesKey } from '../index.js';
import type { StoredResult } from '../result.js';
import type { Sqlite } from './database.js';

/** A result, and the row of its series. */
export interface Entry<Result = StoredResult> {
  readonly series: number;
  readonly result: Result;
}

/** The path of a DuckDB file from the store's folder. It is empty for any other database. */
function fileOf(database: string, folder: string): string {
  const [, path] = /^duckdb:(?!:memory:$)(.+)/s.exec(database) ?? [];
  return path === undefined ? '' : relative(folder, path);
}

/** How a run in the working folder would describe a stored database. */
export const databaseFromHere = (database: string, file: string, folder: string): string =>
  file === '' ? database : `duckdb:${relative('.', resolve(folder, file))}`;

export const rowOf = (sqlite: Sqlite, { id, database }: SeriesKey): number | undefined =>
  sqlite.value<number>('id', 'FROM _series WHERE key = ? AND file = ?', id, fileOf(database, sqlite.folder));

export function readSeries(sqlite: Sqlite): Series[] {
  return sqlite
    .selectTexts<[string, string, Series['kind'], string, string, Series['unit']]>(
      ['key', 'file', 'kind', 'name', 'database', 'unit'],
      'FROM _series',
    )
    .map(([id, file, kind, name, database, unit]) => ({
      id,
      kind,
      name,
      unit,
      database: databaseFromHere(database, file, sqlite.folder),
    }));
}

/** Finds or adds the row of each series, and updates its name. */
export function upsertSeries<Result extends StoredResult>(
  sqlite: Sqlite,
  results: readonly Result[],
): Entry<Result>[] {
  if (results.length === 0) return [];
  const rows = sqlite.selectTexts<[string, string, number, string, string]>(
    ['key', 'file', 'id', 'name', 'database'],
    'FROM _series WHERE key IN (SELECT value FROM json_each(?))',
    JSON.stringify(results.map(({ series }) => series)),
  );
  const known = new Map(
    rows.map(([key, file, id, name, database]) => [`${key} ${file}`, { id, name, database }]),
  );
  return results.map((result) => {
    const { series: key, kind, name, database, unit } = result;
    const file = fileOf(database, sqlite.folder);
    const old = known.get(`${key} ${file}`);
    const id =
      old?.id ??
      sqlite.insert(
        'INSERT INTO _series VALUES (NULL, ?, ?, ?, ?, ?, ?)',
        key,
        file,
        kind,
        name,
        database,
        unit,
      );
    const row = { id, name, database: old?.database || database };
    if (old && (old.name !== name || old.database !== row.database))
      sqlite.run('UPDATE _series SET name = ?, database = ? WHERE id = ?', name, row.database, id);
    known.set(`${key} ${file}`, row);
    return { series: id, result };
  });
}
