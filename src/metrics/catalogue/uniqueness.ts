import { exact } from '../../core/exact.js';
import { and, compare, count, integer, isNotNull, onlyIf, over, rowCount, sum } from '../../sql/build.js';
import type { Expr } from '../../sql/tree.js';
import { everyRow } from '../coverage.js';
import { duplicates } from '../duplicates.js';
import { counted, percent, scan } from '../measurement.js';
import type { Basis, Input, Metric } from '../metric.js';
import { frequencies } from '../passes.js';

const isRepeated = ({ rows, columns }: Input) =>
  compare('gt', over(rowCount(), [...rows.groups, ...columns]), integer(1));

function everyDistinctValue({ rows, columns }: Input): Basis {
  const distinct = frequencies(rows, columns);
  return { rows, values: { rows: distinct.rows, column: distinct.value } };
}

/** The share of the values that have so many copies. */
function shareWith(test: (copies: Expr) => Expr) {
  return (input: Input) => {
    const { rows, value, copies } = frequencies(input.rows, input.columns);
    const aggregates = {
      some: sum(onlyIf(and(isNotNull(value), test(copies)), copies)),
      all: sum(onlyIf(isNotNull(value), copies)),
    };
    return scan(rows, aggregates, ({ some, all }) => (all ? percent(some, all) : { value: exact(0) }));
  };
}

export const UNIQUENESS: readonly Metric[] = [
  {
    name: 'DUPLICATE_COUNT',
    summary: 'Distinct values, or combinations of values, that occur more than once.',
    notes: 'It counts values, not rows: a, a, a is 1. NULL is a value.',
    example: ['order_id', 'VALUE = 0'],
    signature: { columns: 'several' },
    judges: everyRow,
    failingRows: isRepeated,
    measure: duplicates,
  },
  {
    name: 'UNIQUE_COUNT',
    summary: 'Distinct values that are not NULL, whether they repeat or not.',
    example: ['country', 'VALUE <= 250'],
    signature: { columns: 1 },
    judges: everyDistinctValue,
    measure(input) {
      const { rows, value } = frequencies(input.rows, input.columns);
      return scan(rows, { distinct: count(value) }, ({ distinct }) => counted(distinct));
    },
  },
  {
    name: 'DUPLICATE_PERCENT',
    summary: 'Percent of the values that are not NULL which occur more than once.',
    notes: 'Every copy counts: a, a, a, b is 75. With no values the result is 0.',
    example: ['email', 'VALUE < 1'],
    signature: { columns: 1 },
    unit: 'percent',
    judges: everyDistinctValue,
    failingRows: (input) => and(isNotNull(input.column), isRepeated(input)),
    measure: shareWith((copies) => compare('gt', copies, integer(1))),
  },
  {
    name: 'UNIQUE_PERCENT',
    summary: 'Percent of the values that are not NULL which occur only once.',
    notes: 'a, a, a, b is 25. With no values the result is 0.',
    example: ['email', 'VALUE > 99'],
    signature: { columns: 1 },
    unit: 'percent',
    judges: everyDistinctValue,
    measure: shareWith((copies) => compare('eq', copies, integer(1))),
  },
];
