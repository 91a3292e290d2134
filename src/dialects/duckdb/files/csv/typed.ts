import { isDeclared } from '../declared.js';
import { isEngineError, type Job } from '../job.js';
import { ColumnShape } from '../typing/shapes.js';
import { createTable, insertRows, type Source, type Types } from './copy.js';
import { surveyRegular } from './regular.js';

/** What the staging table holds. */
export interface Copied {
  /** How many came from each file. */
  readonly rows: readonly number[];
  readonly types: Types;
}

/**
 * The short way for regular files: once every cell is known to fit, plain columns are stored in their own types.
 * It finds no faults. It gives nothing instead, and the files are then read as text.
 */
export async function copyTyped(
  sources: readonly Source[],
  names: readonly string[],
  table: string,
  { spec, run }: Job,
): Promise<Copied | undefined> {
  const columns = names.map(() => new ColumnShape());
  const rows: number[] = [];
  for (const { file, layout, order } of sources) {
    const inFileOrder = order.flatMap((_, place) => columns[order.indexOf(place)] ?? []);
    const found = await surveyRegular(file, layout, inFileOrder);
    if (found === undefined) return undefined;
    rows.push(found);
  }

  // These settings can give a plain value another meaning.
  const isLocal = spec.dateFormat !== undefined || spec.decimalSeparator === ',';
  const types = names.map((name, index) =>
    isLocal || isDeclared(spec, name) ? undefined : columns[index]?.shape?.type,
  );
  await createTable(table, types, run);
  try {
    for (const source of sources)
      if ((await insertRows(source, table, run)) !== rows[source.part]) return undefined;
  } catch (error) {
    // Such as for the 30th of February, or for mixed line ends.
    if (isEngineError(error)) return undefined;
    throw error;
  }
  return { rows, types };
}
