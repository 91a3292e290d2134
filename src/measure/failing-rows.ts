import type { Run } from '../connections/run.js';
import { diagnosticsOf } from '../core/diagnostic.js';
import type { CheckResult } from '../core/report.js';
import { firstOfEach } from '../metrics/failing-rows.js';
import { toCells } from '../sql/cells.js';
import { groupKey } from './prober.js';
import { groupOf } from './results.js';
import type { BoundTask, Task } from './task.js';

const hasRowsToShow = ({ status, value }: CheckResult) =>
  status !== 'pass' && status !== 'error' && value !== null && value > 0;

/** Adds some of the rows that a check counted, in one query for all of its groups. Its verdict stands whatever happens. */
export async function withFailingRows(
  run: Run,
  task: Task,
  { rows, failingRows }: BoundTask,
  results: readonly CheckResult[],
  limit: number,
): Promise<readonly CheckResult[]> {
  const found = results.some(hasRowsToShow) ? failingRows?.() : undefined;
  if (!found || !rows) return results;
  const keys = rows.groups.length;
  const query = firstOfEach(rows, found.query, limit);
  try {
    const fetched = await (await run.server(run.workspace.named(rows.connection))).select(query);
    const exprs = query.items.map(({ expr }) => expr);
    const cells = fetched.rows.map((row) => toCells(row, exprs));
    return results.map((result) => {
      const key = groupKey(groupOf(task, result) ?? []);
      const own = cells.filter((row) => groupKey(row.slice(0, keys)) === key).map((row) => row.slice(keys));
      return hasRowsToShow(result) ? { ...result, failingRows: { columns: found.names, rows: own } } : result;
    });
  } catch (error) {
    const remark = `Its rows could not be fetched: ${diagnosticsOf(error)[0]?.message}`;
    return results.map((result) =>
      hasRowsToShow(result)
        ? { ...result, message: [result.message, remark].filter(Boolean).join(' ') }
        : result,
    );
  }
}
