import { Decimal } from 'decimal.js';
import { SECONDS_IN } from '../core/duration.js';
import { type Exact, exact } from '../core/exact.js';

// Round thresholds with a margin for normal change.

/** The least row count to expect: about a quarter of the rows may go, but never half. */
export function minRows(rows: number): number {
  const least = exact(Math.floor(rows * 0.75));
  return Math.max(least.toSignificantDigits(2, Decimal.ROUND_FLOOR).toNumber(), Math.floor(rows / 2) + 1);
}

const PERCENTS = [1, 2, 5, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90, 95];

/** The greatest percentage of NULLs to expect. Undefined for a column that is nearly empty. */
export function maxPercent(percent: number): number | undefined {
  return PERCENTS.find((limit) => limit >= Math.min(percent * 2, percent + 10));
}

/** Widens a range by half its width on each side. A range with no negatives gains none. */
export function widened(least: Exact, most: Exact): [Exact, Exact] {
  const width = [most.minus(least), most.abs()].find((size) => !size.isZero()) ?? exact(1);
  const step = exact(`1e${width.e}`);
  const low = least.minus(width.times('0.5')).toNearest(step, Decimal.ROUND_FLOOR);
  const high = most.plus(width.times('0.5')).toNearest(step, Decimal.ROUND_CEIL);
  return [least.gte(0) && low.lte(0) ? exact(0) : low, high];
}

const AGES = [
  ['1 day', SECONDS_IN.day],
  ['3 days', 3 * SECONDS_IN.day],
  ['1 week', SECONDS_IN.week],
  ['2 weeks', 2 * SECONDS_IN.week],
] as const;

/** An age limit of at least twice this age. Undefined when the data is too old to be called live. */
export function maxAge(seconds: number): string | undefined {
  return AGES.find(([, limit]) => limit >= 2 * seconds)?.[0];
}
