import { exact } from '../core/exact.js';
import { compare, count, countWhere, integer, rowCount, sum } from '../sql/build.js';
import type { Rows } from '../sql/probe.js';
import type { Expr } from '../sql/tree.js';
import { counted, scan } from './measurement.js';
import type { Input, Measurement } from './metric.js';
import { firstValues, frequencies, projected, sorted } from './passes.js';

/** Enough to meet a repeat, unless the column has tens of millions of values or is laid out in order. */
const SAMPLE = 10_000;

const repeats = (copies: Expr) => countWhere(compare('gt', copies, integer(1)));

/** How many distinct values occur more than once. */
export function duplicates({ rows, columns, column, countsDistinctFaster }: Input): Measurement {
  // Sorting text by a collation costs more than grouping it.
  const isPlain = ['integer', 'decimal'].includes(column.type.kind);
  const mayTest = countsDistinctFaster && isPlain && columns.length === 1 && rows.groups.length === 0;
  return mayTest ? unlessKey(rows, column) : tallied(rows, columns);
}

function tallied(given: Rows, columns: readonly Expr[]): Measurement {
  const { rows, copies } = frequencies(given, columns);
  return scan(rows, { repeated: repeats(copies) }, ({ repeated }) => counted(repeated));
}

/** Most columns that are checked for duplicates have none, and a count of distinct values shows that. */
function unlessKey(rows: Rows, column: Expr): Measurement {
  const first = firstValues(rows, column, SAMPLE);
  const sample = frequencies(first.rows, [first.value]);
  return scan(
    sample.rows,
    { size: sum(sample.copies), repeated: repeats(sample.copies) },
    ({ size, repeated }) => {
      if (!size?.eq(SAMPLE)) return counted(repeated);
      if (repeated?.gt(0)) return tallied(rows, [column]);
      // In a pass of its own, as DISTINCT would keep the table's other aggregates from running in parallel.
      const { rows: all, value } = projected(rows, column);
      const counts = {
        total: rowCount(),
        values: count(value),
        distinct: { ...count(value), distinct: true },
      };
      return scan(all, counts, ({ total, values, distinct }) => {
        if (total && values && distinct?.eq(values))
          return { value: exact(total.minus(values).gt(1) ? 1 : 0) };
        // So many values would spill out of a hash table.
        const ordered = sorted(rows, column);
        return tallied(ordered.rows, [ordered.value]);
      });
    },
  );
}
