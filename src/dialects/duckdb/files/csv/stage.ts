import type { Job } from '../job.js';
import { folded, type Header, refuseDifferentNames } from '../names.js';
import { stagingName } from '../sql.js';
import { withAllUtf8, withUtf8 } from '../text/encoding.js';
import type { TextFile } from '../text/file.js';
import type { Staged, StagedColumn } from '../view.js';
import { copyRows, createTable, type Source } from './copy.js';
import { findLayout } from './layout.js';
import { refuseStrayRows } from './strays.js';
import { surveyRows } from './survey.js';
import { type Copied, copyTyped } from './typed.js';

/** A file whose rows are in the staging table. */
interface Part extends Source {
  readonly rows: number;
}

/** Copies the cells of every file into one table: typed where that is plainly safe, and otherwise as text. */
export async function stageCsv(files: readonly string[], job: Job): Promise<Staged> {
  const table = stagingName(job.target, 'cells');
  const { names, parts, types } = await withAllUtf8(files, job, async (texts) => {
    const { names, sources } = await describe(texts, job);
    const { rows, types } =
      (await copyTyped(sources, names, table, job)) ?? (await copyText(sources, names, table, job));
    return { names, types, parts: sources.map((source) => ({ ...source, rows: rows[source.part] ?? 0 })) };
  });
  const cells = { from: table, locate: (row: number) => locate(parts, row, job) };
  await refuseStrayRows({ ...cells, names, types }, job);

  const columns: StagedColumn[] = [];
  for (const [index, name] of names.entries()) {
    const sql = `c${index}`;
    const isUsed = async () =>
      (await job.run(`SELECT 1 FROM ${table} WHERE ${sql} <> '' LIMIT 1`)).length > 0;
    if (types[index]) columns.push({ name, sql, holds: 'typed' });
    else if (parts[0]?.layout.names[index] || (await isUsed())) columns.push({ name, sql, holds: 'cells' });
  }
  const delimiters = parts.map(({ layout }) => layout.delimiter);
  return { ...cells, columns, delimiters };
}

/** The table has the columns of its first file. */
async function describe(
  files: readonly TextFile[],
  { spec }: Job,
): Promise<{ names: readonly string[]; sources: Source[] }> {
  const sources: Source[] = [];
  let first: Header | undefined;
  for (const [part, file] of files.entries()) {
    const layout = await findLayout(file, spec);
    const header = {
      file: file.name,
      names: layout.names.map((name, index) => name || `column${index + 1}`),
    };
    first ??= header;
    refuseDifferentNames(first, header);
    const names = header.names.map(folded);
    sources.push({ file, layout, part, order: first.names.map((name) => names.indexOf(folded(name))) });
  }
  return { names: first?.names ?? [], sources };
}

async function copyText(
  sources: readonly Source[],
  names: readonly string[],
  table: string,
  job: Job,
): Promise<Copied> {
  const types = names.map(() => undefined);
  await createTable(table, types, job.run);
  const rows: number[] = [];
  for (const source of sources) rows.push(await copyRows(source, table, job));
  return { rows, types };
}

/** Lines are not kept, as only a message needs one: the file is surveyed again. */
async function locate([part, ...later]: readonly Part[], row: number, job: Job): Promise<string> {
  if (!part) return `row ${row}`;
  if (row > part.rows) return locate(later, row - part.rows, job);
  let [seen, line] = [0, 0];
  await withUtf8(part.file.name, job, (file) =>
    surveyRows(file, part.layout, (found) => {
      if (++seen === row) line = found.line;
    }),
  );
  return `${part.file.name}, line ${line}`;
}
