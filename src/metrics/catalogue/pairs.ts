import { countWhere, rowCount } from '../../sql/build.js';
import type { Expr } from '../../sql/tree.js';
import { everyValue } from '../coverage.js';
import { counted, percent, scan } from '../measurement.js';
import type { Accepts, Input, Metric } from '../metric.js';

/** One test of a row, which gives both a COUNT and a PERCENT metric. */
export interface RowTest {
  readonly stem: string;
  /** Describes the test, completing the sentence "Rows where ...". */
  readonly where: string;
  readonly column: string;
  readonly accepts?: Accepts;
  readonly notes?: string;
  /** The example's expectation, for a metric whose counted rows are not bad rows. */
  readonly expectation?: string;
  /** What the metric judges: by default, every value that is not NULL. */
  readonly judges?: Metric['judges'];
  holds(column: Expr, input: Input): Expr;
}

export function countAndPercent(row: RowTest): Metric[] {
  const { stem, where, column, accepts, notes, expectation, judges = everyValue, holds } = row;
  const signature = { columns: 1, accepts } as const;
  const failingRows = (input: Input) => holds(input.column, input);
  const matches = (input: Input) => countWhere(failingRows(input));
  return [
    {
      name: `${stem}_COUNT`,
      summary: `Rows where ${where}.`,
      notes,
      example: [column, expectation ?? 'VALUE = 0'],
      signature,
      judges,
      failingRows,
      measure: (input) => scan(input.rows, { count: matches(input) }, ({ count }) => counted(count)),
    },
    {
      name: `${stem}_PERCENT`,
      summary: `Percent of all rows where ${where}.`,
      notes: [notes, 'NULL when there are no rows.'].filter(Boolean).join(' '),
      example: [column, expectation ?? 'VALUE < 5'],
      signature,
      judges,
      failingRows,
      unit: 'percent',
      measure: (input) =>
        scan(input.rows, { count: matches(input), all: rowCount() }, ({ count, all }) => percent(count, all)),
    },
  ];
}
