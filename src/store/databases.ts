// An id knows a DuckDB file by its path from the working folder, so two projects that share a store can
// give two databases one id. The store tells them apart by the path from its own folder.
import { relative, resolve } from 'node:path';

/** Empty for a database that is no file. */
export function fileOf(database: string, storeFolder: string): string {
  const [, path] = /^duckdb:(?!:memory:$)(.+)/s.exec(database) ?? [];
  return path === undefined ? '' : relative(storeFolder, path);
}

/** How a run in the working folder would describe a stored database. */
export function describedFromHere(database: string, file: string, storeFolder: string): string {
  return file === '' ? database : `duckdb:${relative('.', resolve(storeFolder, file))}`;
}
