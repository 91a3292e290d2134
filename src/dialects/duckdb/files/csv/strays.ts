import { fault } from '../../../../core/diagnostic.js';
import { isDeclared } from '../declared.js';
import type { Job } from '../job.js';
import { shown } from '../names.js';
import { literal, matches } from '../sql.js';
import type { Staged } from '../view.js';
import type { Types } from './copy.js';

/** The staging table, in which `rowid` grows with the rows' order. */
interface Cells extends Pick<Staged, 'from' | 'locate'> {
  readonly names: readonly string[];
  readonly types: Types;
}

const TOTALS = '(?:grand )?totals?:?';

/** Rows that are not data. A column that has its type holds no words, and so rules them out. */
export async function refuseStrayRows(
  { from, names, types, locate }: Cells,
  { spec, run }: Job,
): Promise<void> {
  const [first = '', ...others] = names;
  if (types[0] || isDeclared(spec, first)) return;
  const refuse = async (condition: string, cause: (cell: string) => string) => {
    const [[id, cell] = []] = await run(`SELECT rowid, c0 FROM ${from} WHERE ${condition} LIMIT 1`);
    if (!cell) return;
    const [[row] = []] = await run(`SELECT count(*) FROM ${from} WHERE rowid <= ${id}`);
    throw fault('file', `${await locate(Number(row))}: ${cause(cell)}.`, {
      hint: `Remove it. If it is data, declare ${shown(first)} VARCHAR under columns for this table in dmf.yml.`,
    });
  };

  // Taken for data, a row of totals below a table would double every sum.
  await refuse(
    `rowid IN (SELECT max(rowid) FROM ${from} GROUP BY part) AND ${matches('c0', TOTALS)}`,
    (cell) => `the last row starts with ${shown(cell)}, so it seems to add up the others`,
  );
  if (others[0] === undefined || types.some(Boolean)) return;
  await refuse(
    `c1 = ${literal(others[0])} AND c0 IN (${literal(first)}, ${literal(`\ufeff${first}`)})`,
    () => 'the header comes again, as when files are joined end to end',
  );
}
