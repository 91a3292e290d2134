import * as sql from '../../sql/build.js';
import { FLOAT, INTEGER } from '../../sql/types.js';
import { anyValue } from '../coverage.js';
import { scan } from '../measurement.js';
import { type Input, type Metric, TEXTS } from '../metric.js';
import { aggregated, average } from './statistics.js';

const deviation = ({ rows, column }: Input) =>
  scan(
    rows,
    { value: sql.aggregate('stddev', FLOAT, sql.asFloat(column)), count: sql.count(column) },
    ({ value, count }) => ({
      value: count?.gte(2) ? value : null,
      reason: 'a deviation needs at least two values',
    }),
  );

const DEFINITIONS = [
  ['MIN', 'The length of the shortest text.', 'VALUE >= 2', aggregated(sql.min)],
  ['MAX', 'The length of the longest text.', 'VALUE <= 80', aggregated(sql.max)],
  ['AVG', 'The mean length of the texts.', 'VALUE BETWEEN 5 AND 20', average],
  ['STDDEV', 'The sample standard deviation of the lengths of the texts.', 'VALUE < 10', deviation],
] as const;

export const LENGTHS: readonly Metric[] = DEFINITIONS.map(([suffix, summary, expectation, measure]) => ({
  name: `STRING_LENGTH_${suffix}`,
  summary,
  notes: 'Lengths are in code points. NULLs are skipped. With too few values the result is NULL.',
  example: ['city', expectation],
  signature: { columns: 1, accepts: TEXTS },
  judges: anyValue,
  measure: (input) => measure({ ...input, column: sql.call('length', INTEGER, [input.column]) }),
}));
