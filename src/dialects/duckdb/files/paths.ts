import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { fault } from '../../../core/diagnostic.js';
import { didYouMean } from '../../../core/suggest.js';
import type { Job } from './job.js';
import { exactPath, literal } from './sql.js';

export type Format = 'csv' | 'json' | 'parquet';

const FORMATS: Readonly<Record<string, Format>> = {
  '.csv': 'csv',
  '.tsv': 'csv',
  '.txt': 'csv',
  '.json': 'json',
  '.jsonl': 'json',
  '.ndjson': 'json',
  '.parquet': 'parquet',
};

const GZIP = /\.gz$/i;

export const isGzip = (path: string): boolean => GZIP.test(path);

/** In lower case, and without `.gz`. */
export const extensionOf = (path: string): string => extname(path.replace(GZIP, '')).toLowerCase();

const statOf = (path: string) => stat(path).catch(() => undefined);

/** The files that a path stands for, in order of name. A real name wins over a pattern. */
export async function findFiles({ spec: { path }, run }: Job): Promise<string[]> {
  const found = await statOf(path);
  if (found?.isDirectory()) {
    throw fault('file', `${path} is a folder.`, { hint: `Name its files, as in ${join(path, '*.csv')}.` });
  }
  if (found) return [path];
  if (exactPath(path) === path) {
    const neighbours = await readdir(dirname(path)).catch(() => []);
    throw fault('file', `${path} does not exist.`, { hint: didYouMean(basename(path), neighbours) });
  }
  const rows = await run(`SELECT file FROM glob(${literal(await patternOf(path))}) ORDER BY file`);
  if (rows.length === 0) throw fault('file', `No file matches ${path}.`);
  return rows.map(([file]) => String(file));
}

/** Folders that exist are meant as they are, even with brackets in their names. */
async function patternOf(path: string): Promise<string> {
  if (dirname(path) === path || (await statOf(path))) return exactPath(path);
  return join(await patternOf(dirname(path)), basename(path));
}

export function formatOf([first = '', ...others]: readonly string[]): Format {
  const format = formatOfFile(first);
  const stranger = others.find((file) => formatOfFile(file) !== format);
  if (stranger === undefined) return format;
  throw fault('file', `${first} and ${stranger} are different kinds of file.`, {
    hint: 'Narrow the pattern to files of one kind.',
  });
}

function formatOfFile(path: string): Format {
  const format = FORMATS[extensionOf(path)];
  if (format) return format;
  throw fault('file', `Cannot tell from its extension how to read ${path}.`, {
    hint: `Data files end in ${Object.keys(FORMATS).join(', ')}. Save a spreadsheet as CSV first.`,
  });
}
