import { divide } from '../../core/exact.js';
import * as sql from '../../sql/build.js';
import type { Rows } from '../../sql/probe.js';
import type { Expr } from '../../sql/tree.js';
import { FLOAT, INTEGER } from '../../sql/types.js';
import { anyValue } from '../coverage.js';
import { scan, valued } from '../measurement.js';
import { type Metric, TEXTS } from '../metric.js';

const least = (rows: Rows, length: Expr) =>
  scan(rows, { value: sql.min(length) }, ({ value }) => valued(value));

const greatest = (rows: Rows, length: Expr) =>
  scan(rows, { value: sql.max(length) }, ({ value }) => valued(value));

const mean = (rows: Rows, length: Expr) =>
  scan(rows, { total: sql.sum(length), count: sql.count(length) }, ({ total, count }) =>
    valued(total && count && divide(total, count)),
  );

const deviation = (rows: Rows, length: Expr) =>
  scan(
    rows,
    { value: sql.aggregate('stddev', FLOAT, sql.asFloat(length)), count: sql.count(length) },
    ({ value, count }) => ({
      value: count?.gte(2) ? value : null,
      reason: 'a deviation needs at least two values',
    }),
  );

const RULES = [
  ['MIN', 'The length of the shortest text.', 'VALUE >= 2', least],
  ['MAX', 'The length of the longest text.', 'VALUE <= 80', greatest],
  ['AVG', 'The mean length of the texts.', 'VALUE BETWEEN 5 AND 20', mean],
  ['STDDEV', 'The sample standard deviation of the lengths of the texts.', 'VALUE < 10', deviation],
] as const;

export const LENGTHS: readonly Metric[] = RULES.map(([suffix, summary, expectation, measure]) => ({
  name: `STRING_LENGTH_${suffix}`,
  summary,
  notes: 'Lengths are in code points. NULLs are skipped. With too few values the result is NULL.',
  example: ['city', expectation],
  signature: { columns: 1, accepts: TEXTS },
  judges: anyValue,
  measure: ({ rows, column }) => measure(rows, sql.call('length', INTEGER, [column])),
}));
