import { fault, notice } from '../../../core/diagnostic.js';
import { UTC } from '../../../core/time.js';
import { readDuckdbType } from '../types.js';
import { isDeclared } from './declared.js';
import { causeOf, isEngineError, type Job } from './job.js';
import { folded, type Header, refuseDifferentNames, shown } from './names.js';
import { exactPath, identifier, list, literal } from './sql.js';
import type { Staged, StagedColumn } from './view.js';

interface Schema extends Header {
  readonly types: readonly string[];
}

/** Nothing is copied: every query reads the files. */
export async function stageParquet(files: readonly string[], job: Job): Promise<Staged> {
  const schemas: Schema[] = [];
  for (const file of files) schemas.push(await schemaOf(file, job));
  refuseDifferentSchemas(schemas);
  if (job.target.timezone !== UTC) await noteOldTimestamps(files, job);

  // Without union_by_name, DuckDB would cast every file to the types of the first.
  const options = `union_by_name = true, hive_partitioning = ${isPartitioned(schemas, job)}`;
  const from = `read_parquet(${list(files.map(exactPath))}, ${options})`;
  const described = await job.run(`DESCRIBE FROM ${from}`);
  const misread = described.some(([, type]) => type === 'DOUBLE') ? await misreadDecimals(files, job) : [];
  return {
    from,
    columns: described.map(([name, type]) =>
      type === 'DOUBLE' && misread.includes(folded(String(name)))
        ? unreadable(String(name), job)
        : columnOf(String(name), String(type), job),
    ),
    locate: async (row) => `${job.spec.path}, row ${row}`,
  };
}

/** Some writers do not mark their text as such, and a cast would spell out every byte beyond ASCII. */
function columnOf(name: string, type: string, { spec }: Job): StagedColumn {
  const isText = type === 'BLOB' && isDeclared(spec, name);
  return { name, sql: isText ? `decode(${identifier(name)})` : identifier(name), holds: 'typed' };
}

/** DuckDB reads a decimal of over 38 digits as a double, and as a wrong one unless its bytes are a multiple of 8. */
async function misreadDecimals(files: readonly string[], { run }: Job): Promise<string[]> {
  const rows = await run(`SELECT DISTINCT name FROM parquet_schema(${list(files.map(exactPath))})
    WHERE precision > 38 AND (type = 'BYTE_ARRAY' OR CAST(type_length AS INTEGER) % 8 <> 0)`);
  return rows.map(([name]) => folded(String(name)));
}

/** Only a query that reads a value of the column fails. */
function unreadable(name: string, { spec }: Job): StagedColumn {
  const message = `The column ${shown(name)} of ${spec.path} is a decimal that DuckDB would misread. Write it with at most 38 digits, or with 76`;
  const sql = `CASE WHEN ${identifier(name)} IS NOT NULL THEN CAST(error(${literal(message)}) AS DOUBLE) END`;
  return { name, sql, holds: 'typed' };
}

/** The type INT96 does not say whether it holds instants, as from Spark, or local times, as from Impala. */
async function noteOldTimestamps(
  [first = '']: readonly string[],
  { target, run, notices }: Job,
): Promise<void> {
  const [[name] = []] = await run(
    `SELECT name FROM parquet_schema(${literal(exactPath(first))}) WHERE type = 'INT96'`,
  );
  if (!name) return;
  notices.push(
    notice(
      `The column ${shown(name)} of ${first} is INT96, which has no zone, so it is read in ${target.timezone}.`,
      {
        hint: 'Spark writes such times in UTC. For its files, use --timezone UTC.',
      },
    ),
  );
}

async function schemaOf(file: string, { run }: Job): Promise<Schema> {
  try {
    const rows = await run(
      `DESCRIBE FROM read_parquet(${literal(exactPath(file))}, hive_partitioning = false)`,
    );
    return { file, names: rows.map(([name]) => String(name)), types: rows.map(([, type]) => String(type)) };
  } catch (error) {
    throw isEngineError(error) ? fault('file', `Cannot read ${file} as Parquet: ${causeOf(error)}`) : error;
  }
}

/** Types of one kind widen without loss; a mix of kinds would be rounded, or given a zone by guess. */
function refuseDifferentSchemas(schemas: readonly Schema[]): void {
  const firstSeen = new Map<string, { file: string; type: string }>();
  for (const schema of schemas) {
    refuseDifferentNames(schemas[0] ?? schema, schema);
    for (const [index, name] of schema.names.entries()) {
      const type = schema.types[index] ?? '';
      if (kindOf(type) === 'unknown') continue;
      const first = firstSeen.get(folded(name)) ?? { file: schema.file, type };
      firstSeen.set(folded(name), first);
      if (kindOf(first.type) === kindOf(type)) continue;
      throw fault(
        'file',
        `The column ${shown(name)} is ${first.type} in ${first.file}, but ${type} in ${schema.file}.`,
        {
          hint: 'Write the files with the same types, or make a table of each.',
        },
      );
    }
  }
}

const kindOf = (type: string): string => readDuckdbType(type).kind;

/** Folders such as `day=2026-01-31` give a glob a column, but never replace one that the files have. */
function isPartitioned([first]: readonly Schema[], { spec }: Job): boolean {
  if (!first || first.file === spec.path) return false;
  const keys = [...first.file.matchAll(/([^/\\=]+)=[^/\\]*[/\\]/g)].map(([, key = '']) => folded(key));
  return keys.length > 0 && !first.names.some((name) => keys.includes(folded(name)));
}
