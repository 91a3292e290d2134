import { fault } from '../../../core/diagnostic.js';
import { duckdbType } from '../types.js';
import { type Declared, declaredTypes } from './declared.js';
import { allInOrder, type Job } from './job.js';
import { shown } from './names.js';
import { identifier, literal, viewName } from './sql.js';
import { type Habits, type Inferred, inferColumn, readDeclared, type Untyped } from './typing/column.js';
import { spellingsFor } from './typing/spellings.js';
import { bare, SAMPLE_ROWS, Values } from './typing/values.js';

/** A file's rows as DuckDB can reach them, before the columns have their types. */
export interface Staged {
  readonly from: string;
  readonly columns: readonly StagedColumn[];
  /** Those of CSV files, which hint at how they write numbers. */
  readonly delimiters?: readonly string[];
  /** Names the file and the place in it of a row, counted from 1. */
  locate(row: number): Promise<string>;
}

export interface StagedColumn {
  readonly name: string;
  /** Text, unless the column is `typed`. */
  readonly sql: string;
  readonly holds: Untyped | 'typed';
  readonly note?: string;
}

/** A column on its way into the view. */
interface Column extends StagedColumn {
  readonly declared?: Declared;
  /** SQL for its bare text, and the name that this goes by. */
  readonly text: string;
  readonly alias: string;
}

/** DuckDB's time to plan a query grows faster than its list of columns. */
const COLUMNS_PER_SAMPLE = 50;

export async function createView(staged: Staged, job: Job): Promise<void> {
  const names = staged.columns.map(({ name }) => name);
  const declared = declaredTypes(job.spec, names);
  const columns = staged.columns.map((column, index) => ({
    ...column,
    declared: declared[index],
    text: bare(`CAST(${column.sql} AS VARCHAR)`),
    alias: `v${index}`,
  }));
  const samples = await sample(columns, staged, job);
  const habits = habitsOf(staged, samples, job);
  const inferred = await allInOrder(
    columns.map((column, index) => typeColumn(column, samples[index] ?? [], staged, habits, job)),
  );

  const [inner, outer, comments]: [string[], string[], string[]] = [[], [], []];
  const view = viewName(job.target);
  for (const [index, column] of columns.entries()) {
    const { sql, note } = inferred[index] ?? {};
    const asItIs = column.declared ? `CAST(${column.sql} AS VARCHAR)` : column.sql;
    inner.push(`${sql === undefined ? asItIs : column.text} AS ${column.alias}`);
    outer.push(`${sql ?? column.alias} AS ${identifier(column.name)}`);
    if (note) comments.push(`COMMENT ON COLUMN ${view}.${identifier(column.name)} IS ${literal(note)}`);
  }
  await job.run(`CREATE VIEW ${view} AS SELECT ${outer} FROM (SELECT ${inner} FROM ${staged.from})`);
  for (const comment of comments) await job.run(comment);
}

const needsReading = ({ holds, declared }: Column): boolean =>
  declared ? declared.type.kind !== 'text' : holds !== 'typed';

/** Each column's values in the first rows. */
async function sample(columns: readonly Column[], { from }: Staged, { run }: Job): Promise<string[][]> {
  const samples = columns.map((): string[] => []);
  const toRead = [...columns.entries()].filter(([, column]) => needsReading(column));
  while (toRead.length > 0) {
    const some = toRead.splice(0, COLUMNS_PER_SAMPLE);
    const rows = await run(`SELECT ${some.map(([, { text }]) => text)} FROM ${from} LIMIT ${SAMPLE_ROWS}`);
    for (const [place, [index]] of some.entries()) samples[index] = rows.flatMap((row) => row[place] ?? []);
  }
  return samples;
}

function habitsOf({ delimiters = [] }: Staged, samples: readonly string[][], { spec, target }: Job): Habits {
  const decimalCommas = samples.flat().some((value) => /^-?[\d.]+,\d\d?$/.test(value));
  return {
    mark: spec.decimalSeparator,
    pointMayGroup: decimalCommas || delimiters.includes(';'),
    spellings: spellingsFor(spec.dateFormat, spec.path),
    timezone: target.timezone,
  };
}

async function typeColumn(
  column: Column,
  first: string[],
  staged: Staged,
  habits: Habits,
  { run }: Job,
): Promise<Inferred> {
  const { name, holds, declared, text, alias } = column;
  if (!needsReading(column)) return { note: declared ? undefined : column.note };

  const from = `(SELECT ${text} AS ${alias} FROM ${staged.from})`;
  const later = () => run(`SELECT ${alias} FROM ${from} WHERE ${alias} IS NOT NULL LIMIT ${SAMPLE_ROWS}`);
  const found = first.length > 0 ? first : (await later()).map(String);
  if (found.length === 0) {
    if (declared) return { sql: `CAST(NULL AS ${duckdbType(declared.type)})` };
    const blanks = await run(`SELECT 1 FROM ${staged.from} WHERE ${column.sql} IS NOT NULL LIMIT 1`);
    return blanks.length > 0 ? {} : { sql: 'NULL' };
  }

  const values = new Values(alias, from, found, run);
  // Numbers that a file holds as numbers have no local spelling.
  const own: Habits =
    holds === 'cells' || holds === 'strings' ? habits : { ...habits, mark: '.', certain: true };
  if (!declared) return holds === 'typed' ? {} : inferColumn(values, holds, own);

  const outcome = await readDeclared(values, declared.type, own);
  if ('sql' in outcome) return outcome;
  const subject = `the column ${shown(name)} is declared ${declared.label}`;
  const value = 'misfit' in outcome ? `${alias} = ${literal(outcome.misfit)}` : `${alias} IS NOT NULL`;
  const [[row] = []] = await run(
    `SELECT min(n) FROM (SELECT *, row_number() OVER () AS n FROM ${from}) WHERE ${value}`,
  );
  const place = await staged.locate(Number(row));
  if ('doubt' in outcome)
    throw fault('file', `${place}: ${subject}, but ${outcome.doubt}.`, { hint: outcome.hint });
  throw fault('file', `${place}: ${subject}, but holds ${shown(outcome.misfit)}.`, {
    hint: 'Mend the value, or change columns, date_format or decimal_separator for this table in dmf.yml.',
  });
}
