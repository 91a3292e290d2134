import type { Rhythm } from './rhythm.js';
import { type PointSeries, spanOf, type TimePoint, valueAt, WEEK } from './series.js';
import { median } from './statistics.js';

/** A clock change moves a rhythm by an hour. */
const CLOCK_SHIFTS = [-1, 0, 1];

/** Whether the latest points stand `distance` above the rhythm, or below it if that is negative. */
export function differsFromRhythm({ points, hold }: PointSeries, rhythm: Rhythm, distance: number): boolean {
  return CLOCK_SHIFTS.every((shift) => {
    const shares = points.slice(-hold).map(({ time, value }) => (value - rhythm(time + shift)) / distance);
    const isFar = median(shares) >= 1;
    const isSustained = shares.filter((share) => share >= 0.25).length >= 0.8 * shares.length;
    const isCurrent = (shares.at(-1) as number) >= 0.25 || median(shares.slice(-3)) >= 0.5;
    return isFar && isSustained && isCurrent;
  });
}

/** How far the latest points have moved from the same hours of each earlier week that has most of them. */
export function movesSinceEarlierWeeks(series: PointSeries, rescale = (value: number) => value): number[] {
  const latest = series.points.slice(-series.hold);
  const moves: number[] = [];
  for (let ago = WEEK; ago < spanOf(series); ago += WEEK) {
    const differences = latest
      .map(({ time, value }) => rescale(value) - rescale(valueAt(series, time - ago) ?? Number.NaN))
      .filter(Number.isFinite);
    if (differences.length > latest.length / 2) moves.push(median(differences));
  }
  return moves;
}

/** How far the last `count` points have moved from the first `count`, apart from the rhythm. */
export function moveBetweenEnds(points: readonly TimePoint[], rhythm: Rhythm, count: number): number {
  const levels = points.map(({ time, value }) => value - rhythm(time));
  return median(levels.slice(-count)) - median(levels.slice(0, count));
}
