import { DAY } from './series.js';

/** A level that holds until `start`, moves evenly by `size` until `end`, and holds again. A step ends as it starts. */
export interface LevelChange {
  readonly start: number;
  readonly end: number;
  readonly size: number;
}

export const NO_CHANGE: LevelChange = { start: 0, end: 0, size: 0 };

const SHORTEST_DRIFT = 2 * DAY;
/** With fewer points, a slope could be a step with noise, or a step inside a gap. */
const MIN_DRIFT_POINTS = 4;
/** How many evenly spaced points are tried as the ends of a drift. */
const DRIFT_ENDS = 42;

export const isStep = ({ start, end }: LevelChange): boolean => start === end;

/** How much of the change has happened by this time, from 0 to 1. */
export function progress({ start, end }: LevelChange, time: number): number {
  if (time >= end) return 1;
  return time <= start ? 0 : (time - start) / (end - start);
}

/** The step or drift that fits the levels best, by least squares. */
export function bestChange(times: readonly number[], levels: readonly number[]): LevelChange {
  const count = times.length;
  const timeAt = (index: number) => times[index] as number;
  const levelAt = (index: number) => levels[index] as number;
  const timeTotals = runningTotals(count, timeAt);
  const squareTotals = runningTotals(count, (index) => timeAt(index) * timeAt(index));
  const levelTotals = runningTotals(count, levelAt);
  const productTotals = runningTotals(count, (index) => levelAt(index) * timeAt(index));
  const meanLevel = between(levelTotals, 0, count) / count;
  let best = NO_CHANGE;
  let mostExplained = 0;

  /** Regresses the levels on the progress of a change from one index to another. */
  function consider(first: number, last: number): void {
    const start = timeAt(first);
    const length = timeAt(last) - start || 1;
    const timeSum = between(timeTotals, first, last);
    const elapsed = timeSum - start * (last - first);
    const elapsedSquared = between(squareTotals, first, last) - start * (timeSum + elapsed);
    const elapsedByLevel = between(productTotals, first, last) - start * between(levelTotals, first, last);

    const progressSum = elapsed / length + count - last;
    const variance = elapsedSquared / (length * length) + count - last - (progressSum * progressSum) / count;
    const covariance = elapsedByLevel / length + between(levelTotals, last, count) - progressSum * meanLevel;
    const size = covariance / variance;
    if (size * covariance > mostExplained) {
      mostExplained = size * covariance;
      best = { start, end: timeAt(last), size };
    }
  }

  for (let index = 1; index < count; index++) consider(index, index);
  const stride = Math.ceil(count / DRIFT_ENDS);
  for (let last = count - 1; last > 0; last -= stride) {
    for (let first = 0; first <= last - MIN_DRIFT_POINTS; first += stride) {
      if (timeAt(last) - timeAt(first) >= SHORTEST_DRIFT) consider(first, last);
    }
  }
  return best;
}

/** Prefix sums, with which every candidate change costs the same few operations. */
function runningTotals(count: number, term: (index: number) => number): Float64Array {
  const totals = new Float64Array(count + 1);
  for (let index = 0; index < count; index++) {
    totals[index + 1] = (totals[index] as number) + term(index);
  }
  return totals;
}

const between = (totals: Float64Array, from: number, to: number): number =>
  (totals[to] as number) - (totals[from] as number);
