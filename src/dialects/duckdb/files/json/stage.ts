import { fault } from '../../../../core/diagnostic.js';
import type { Job } from '../job.js';
import { refuseWidth } from '../limits.js';
import { refuseDuplicateNames } from '../names.js';
import { list, literal, stagingName } from '../sql.js';
import { withUtf8 } from '../text/encoding.js';
import type { Staged, StagedColumn } from '../view.js';
import { copyRecords, type Part, placeOfRecord } from './records.js';

/** By DuckDB's name for the type of a JSON value. */
const KINDS: Readonly<Record<string, string>> = {
  BOOLEAN: 'booleans',
  BIGINT: 'numbers',
  UBIGINT: 'numbers',
  DOUBLE: 'numbers',
  VARCHAR: 'strings',
  ARRAY: 'nested',
  OBJECT: 'nested',
};

/** DuckDB reads a fraction as a double, which would round these or give them an exponent. */
const DELICATE_NUMBER = ':\\s*-?(?:[0-9.]{17}|0\\.00000)';
/** All up to the next number outside a string, and that number. */
const NEXT_NUMBER = '((?:[^"0-9-]|"(?:[^"\\\\]|\\\\.)*")*)([-0-9][-+.\\w]*)';

/** Makes a column of every key of any record. */
export async function stageJson(files: readonly string[], job: Job): Promise<Staged> {
  const records = stagingName(job.target, 'records');
  await job.run(`CREATE TABLE ${records} (json JSON)`);
  const parts: Part[] = [];
  for (const file of files) parts.push(await withUtf8(file, job, (text) => copyRecords(text, records, job)));
  const locate = (row: number) => placeOf(parts, row, job);

  const keys = await keysOf(records, locate, job);
  const cells = stagingName(job.target, 'cells');
  await job.run(`CREATE TABLE ${cells} AS ${selectCells(records, keys)}`);
  await job.run(`DROP TABLE ${records}`);
  // With DISTINCT, each column would take a hash table of megabytes.
  const kinds = await job.run(
    `SELECT ${keys.map((_, index) => `map_keys(histogram(t${index}))`)} FROM ${cells}`,
  );
  return {
    from: cells,
    columns: keys.map((key, index) => columnOf(key, index, kinds[0]?.[index] ?? '')),
    locate,
  };
}

/** In the order in which they first appear. */
async function keysOf(records: string, locate: Staged['locate'], { spec, run }: Job): Promise<string[]> {
  const shapes = await run(
    `SELECT to_json(keys), min(rowid) + 1 AS row
     FROM (SELECT rowid, CASE WHEN starts_with(json, '{') THEN json_keys(json) END AS keys FROM ${records})
     GROUP BY keys ORDER BY row`,
  );
  const found = new Set<string>();
  for (const [shape, row] of shapes) {
    const own: string[] | null = JSON.parse(shape ?? 'null');
    if (own === null || new Set(own).size < own.length) {
      throw fault(
        'file',
        `${await locate(Number(row))} ${own ? 'has the same key twice' : 'is not an object'}.`,
        {
          hint: 'Each row is one JSON object, with a key for each column.',
        },
      );
    }
    for (const key of own) found.add(key);
    refuseWidth(spec.path, found.size);
  }
  const keys = found.size > 0 ? [...found] : Object.keys(spec.columns ?? {});
  if (keys.length === 0) {
    throw fault('file', `${spec.path} holds no records with keys, so its columns are unknown.`, {
      hint: 'To read it all the same, name them under columns for this table in dmf.yml.',
    });
  }
  refuseDuplicateNames(spec.path, keys);
  return keys;
}

/** For each key, the type of its value as `t` and the value's text as `c`. */
function selectCells(records: string, keys: readonly string[]): string {
  const pointers = list(keys.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`));
  // The added number, cut off again, keeps the search from starting anew inside the last string.
  const quoted = `left(regexp_replace(json || ' 0', ${literal(NEXT_NUMBER)}, '\\1"\\2"', 'g'), -4)`;
  const cells = keys.map((_, index) => {
    const [type, text, digits] = ['types', 'texts', 'digits'].map((name) => `${name}[${index + 1}]`);
    return `${type} AS t${index}, CASE WHEN ${type} = 'DOUBLE' THEN coalesce(${digits}, ${text}) ELSE ${text} END AS c${index}`;
  });
  return `SELECT ${cells} FROM (
    SELECT json_type(json, ${pointers}) AS types, json_extract_string(json, ${pointers}) AS texts,
      CASE WHEN regexp_matches(json, ${literal(DELICATE_NUMBER)}) THEN json_extract_string(${quoted}, ${pointers}) END AS digits
    FROM ${records})`;
}

function columnOf(key: string, index: number, types: string): StagedColumn {
  const [name, sql] = [key || `column${index + 1}`, `c${index}`];
  const kinds = [...new Set(types.split(/\W+/).flatMap((type) => KINDS[type] ?? []))].sort();
  if (kinds.includes('nested')) {
    const json = `CASE WHEN t${index} = 'VARCHAR' THEN to_json(${sql}) ELSE CAST(${sql} AS JSON) END`;
    return { name, sql: json, holds: 'typed' };
  }
  if (kinds.length > 1)
    return { name, sql, holds: 'typed', note: `It is text because it mixes ${kinds.join(' and ')}.` };
  if (kinds[0] === 'booleans') return { name, sql: `CAST(${sql} AS BOOLEAN)`, holds: 'typed' };
  return { name, sql, holds: kinds[0] === 'numbers' ? 'numbers' : 'strings' };
}

async function placeOf([part, ...later]: readonly Part[], row: number, job: Job): Promise<string> {
  if (!part) return `record ${row}`;
  if (row > part.rows) return placeOf(later, row - part.rows, job);
  return withUtf8(part.file, job, (file) => placeOfRecord(file, part.format, row));
}
