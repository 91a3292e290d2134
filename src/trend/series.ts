import { quantile } from './statistics.js';

/** The detector counts time in hours since 1970. */
export const DAY = 24;
export const WEEK = 7 * DAY;

export interface TimePoint {
  readonly time: number;
  readonly value: number;
}

/** Points in order of time. */
export interface PointSeries {
  readonly points: readonly TimePoint[];
  /** The usual hours from one point to the next: a divisor of a day. */
  readonly cadence: number;
  /** How many points a new level must last: half a day's, and at least three. */
  readonly hold: number;
}

export function seriesOf(points: readonly TimePoint[]): PointSeries {
  const latest = points.slice(-2 * DAY);
  const gaps = latest.slice(1).map(({ time }, index) => time - (latest[index] as TimePoint).time);
  const gap = quantile(gaps, 0.25);
  // A daily job that starts near the turn of an hour leaves gaps of 23.
  const cadence = [24, 12, 8, 6, 4, 3, 2].find((hours) => hours <= gap * 1.1) ?? 1;
  return { points, cadence, hold: Math.max(3, Math.ceil(DAY / 2 / cadence)) };
}

const startOf = ({ points }: PointSeries): number => (points[0] as TimePoint).time;
export const endOf = ({ points }: PointSeries): number => (points.at(-1) as TimePoint).time;

/** The hours that the series covers. */
export const spanOf = (series: PointSeries): number => endOf(series) - startOf(series) + series.cadence;

/** The value of the point at a time, or nearer to it than half the cadence. */
export function valueAt({ points, cadence }: PointSeries, time: number): number | undefined {
  let [low, high] = [0, points.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((points[middle] as TimePoint).time <= time - cadence / 2) low = middle + 1;
    else high = middle;
  }
  const point = points[low] as TimePoint;
  return Math.abs(point.time - time) < cadence / 2 ? point.value : undefined;
}
