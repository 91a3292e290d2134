import { appendFileSync } from 'node:fs';
import { type Diagnostic, fault, notice } from '../../../../core/diagnostic.js';
import { isEngineError, type Job, type Run } from '../job.js';
import { LONGEST_ROW_BYTES } from '../limits.js';
import { literal } from '../sql.js';
import { readerArguments, type TextFile, withCopy } from '../text/file.js';
import type { Layout } from './layout.js';
import { surveyRows } from './survey.js';

/** One of the files of a table. */
export interface Source {
  readonly file: TextFile;
  readonly layout: Layout;
  /** Marks its rows in the table's first column. */
  readonly part: number;
  /** For each further column of the table, its place in the file. */
  readonly order: readonly number[];
}

/** For each column of the table; text where there is none. */
export type Types = readonly (string | undefined)[];

const BATCH_PIECES = 20_000;
const LINE_END = Buffer.from('\n');

export async function createTable(table: string, types: Types, run: Run): Promise<void> {
  const columns = types.map((type = 'VARCHAR', index) => `c${index} ${type}`);
  await run(`CREATE OR REPLACE TABLE ${table} (part INTEGER, ${columns})`);
}

/** Has DuckDB read a file into the table, and gives the number of rows that it found. */
export async function insertRows(source: Source, table: string, run: Run): Promise<number> {
  const cells = source.order.map((index) => cellOf(index, source.layout));
  const [[rows] = []] = await run(
    `INSERT INTO ${table} SELECT ${source.part}, ${cells} FROM ${reader(source)}`,
  );
  return Number(rows);
}

/** Copies a file's rows into the table as text, and gives their number once DuckDB and the survey agree on it. */
export async function copyRows(source: Source, table: string, { run, notices }: Job): Promise<number> {
  const { file, layout, part } = source;
  // DuckDB reads most files right, so it starts on that assumption while the survey finds out.
  const [hopeful, surveyed] = await Promise.allSettled([
    insertRows(source, table, run),
    surveyRows(file, layout),
  ]);
  if (hopeful.status === 'rejected' && !isEngineError(hopeful.reason)) throw hopeful.reason;
  if (surveyed.status === 'rejected') throw surveyed.reason;
  const { rows, emptyFrom } = surveyed.value;
  if (emptyFrom) notices.push(leftOut(file, emptyFrom));
  if (hopeful.status === 'fulfilled' && hopeful.value === rows) return rows;

  await run(`DELETE FROM ${table} WHERE part = ${part}`);
  const copied = await withCopy(
    file,
    (path) => writeRegular(path, file, layout, rows),
    (regular) => insertRows({ ...source, file: regular, layout: { ...layout, skip: 1 } }, table, run),
  );
  if (copied === rows) return rows;
  throw fault('file', `${file.name} has ${rows} rows, but ${copied} were read.`, {
    hint: 'If it is still being written, wait for that to end.',
  });
}

/** A spreadsheet leaves such rows below its table, but a database writes a row of NULLs just the same. */
function leftOut({ name }: TextFile, line: number): Diagnostic {
  return notice(
    `${name}, line ${line}: the rows from here to the end hold only delimiters, and are left out.`,
    {
      hint: 'If they are rows of NULLs, move them above the last row with a value. If not, remove them.',
    },
  );
}

function cellOf(index: number, { spaced }: Layout): string {
  const cell = `c${index}`;
  if (!spaced || index === 0) return cell;
  return `CASE WHEN ${cell} = ' ' THEN NULL WHEN ${cell} LIKE ' %' THEN ${cell}[2:] ELSE ${cell} END`;
}

/** Writes a stand-in for the header and then only the rows of data, all with one kind of line end. */
async function writeRegular(path: string, file: TextFile, layout: Layout, rows: number): Promise<void> {
  const batch: Buffer[] = [Buffer.from(layout.names.map(() => 'c').join(layout.delimiter)), LINE_END];
  const flush = () => appendFileSync(path, Buffer.concat(batch.splice(0)));
  let left = rows;
  await surveyRows(file, layout, (row) => {
    if (left-- > 0) batch.push(row.bytes(), LINE_END);
    if (batch.length >= BATCH_PIECES) flush();
  });
  flush();
}

/** Only as text, which the table then casts: told to read TIMESTAMPTZ, DuckDB makes NULL of an impossible time. */
function reader({ file, layout: { delimiter, skip, names } }: Source): string {
  const options = [
    `auto_detect = false, header = false, skip = ${skip}`,
    `delim = ${literal(delimiter)}, quote = '"', escape = '"', allow_quoted_nulls = false`,
    `max_line_size = ${LONGEST_ROW_BYTES}, buffer_size = ${2 * LONGEST_ROW_BYTES}`,
    `columns = {${names.map((_, index) => `c${index}: 'VARCHAR'`)}}`,
  ];
  return `read_csv(${readerArguments(file)}, ${options})`;
}
