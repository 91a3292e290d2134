import { fault } from '../../../../core/diagnostic.js';
import { shown } from '../names.js';
import type { TextFile } from '../text/file.js';
import type { Layout } from './layout.js';
import { type RowVisitor, type ScannedRow, scanRows } from './rows.js';

export interface Surveyed {
  readonly rows: number;
  /** The line of the first row below the data that has all its cells, but no value. */
  readonly emptyFrom?: number;
}

/**
 * Counts the rows of data, down to the last that holds a value, and refuses the first ragged one.
 * `visit` hears of those rows, and then of any empty ones below them.
 */
export async function surveyRows(file: TextFile, layout: Layout, visit?: RowVisitor): Promise<Surveyed> {
  const width = layout.names.length;
  let [seen, kept, rows] = [0, 0, 0];
  let emptyFrom: number | undefined;
  await scanRows(file, layout.delimiter, (row) => {
    seen += 1;
    if (seen <= layout.skip) return;
    if (row.cells === width) {
      kept += 1;
      // With one column, spaces or `""` are a value; with more, they are what spreadsheets leave below a table.
      if (row.content === 'values' || (row.content === 'spaces' && width === 1)) rows = kept;
      else if (kept === rows + 1) emptyFrom = row.line;
      visit?.(row);
    } else if (row.content === 'values') {
      throw raggedRow(file, layout, row);
    }
  });
  return { rows, emptyFrom: kept > rows && width > 1 ? emptyFrom : undefined };
}

function raggedRow({ name }: TextFile, { names, delimiter }: Layout, { line, cells }: ScannedRow): Error {
  const found = cells === 1 ? '1 cell' : `${cells} cells`;
  return fault('file', `${name}, line ${line}: the row has ${found}, but the header has ${names.length}.`, {
    hint:
      `Mend the row; a value that holds ${shown(delimiter)} needs quotes. ` +
      'If that is not what separates the cells, set delimiter for this table in dmf.yml.',
  });
}
