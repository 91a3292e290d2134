import { isDeepStrictEqual } from 'node:util';
import type { DataFileSpec } from '../../../../core/data-file.js';
import { isDeclared } from '../declared.js';
import { allInOrder, isEngineError, type Job, type Run } from '../job.js';
import { ColumnShape } from '../typing/shapes.js';
import { createTable, insertRows, type Source, type Types } from './copy.js';
import { mayBeRegular, surveyHead, surveyRegular } from './regular.js';

/** What the staging table holds. */
export interface Copied {
  /** How many came from each file. */
  readonly rows: readonly number[];
  readonly types: Types;
}

/**
 * The short way for regular files, which stores plain columns in their own types.
 * It names no faults. It gives nothing instead, and the files are then read as text.
 */
export async function copyTyped(
  sources: readonly Source[],
  names: readonly string[],
  table: string,
  { spec, run }: Job,
): Promise<Copied | undefined> {
  const [first] = sources;
  if (!first || !sources.every(({ layout }) => mayBeRegular(layout))) return undefined;
  const columns = names.map(() => new ColumnShape());
  const typesSoFar = () =>
    names.map((name, index) => (isOverruled(name, spec) ? undefined : columns[index]?.shape?.type));

  // DuckDB starts with the types of the first rows, while the survey finds out whether they hold for all.
  await surveyHead(first.file, first.layout, columns);
  const guessed = typesSoFar();
  const [hopeful, rows] = await allInOrder([
    copyAll(sources, table, guessed, run),
    surveyAll(sources, columns),
  ]);
  if (!rows) return undefined;

  const found = typesSoFar();
  const holds = guessed.every((type, index) => type === undefined || type === found[index]);
  const copied = holds ? hopeful : await copyAll(sources, table, found, run);
  return isDeepStrictEqual(copied, rows) ? { rows, types: holds ? guessed : found } : undefined;
}

/** Whether a setting could give a column's plain values another meaning. */
function isOverruled(name: string, spec: DataFileSpec): boolean {
  return spec.dateFormat !== undefined || spec.decimalSeparator === ',' || isDeclared(spec, name);
}

async function surveyAll(
  sources: readonly Source[],
  columns: readonly ColumnShape[],
): Promise<number[] | undefined> {
  const rows: number[] = [];
  for (const { file, layout, order } of sources) {
    const inFileOrder = order.flatMap((_, place) => columns[order.indexOf(place)] ?? []);
    const found = await surveyRegular(file, layout, inFileOrder);
    if (found === undefined) return undefined;
    rows.push(found);
  }
  return rows;
}

async function copyAll(
  sources: readonly Source[],
  table: string,
  types: Types,
  run: Run,
): Promise<number[] | undefined> {
  await createTable(table, types, run);
  try {
    const rows: number[] = [];
    for (const source of sources) rows.push(await insertRows(source, table, run));
    return rows;
  } catch (error) {
    // Such as for a wrong guess, the 30th of February, or mixed line ends.
    if (isEngineError(error)) return undefined;
    throw error;
  }
}
