import { progress } from './change.js';
import { moveBetweenEnds } from './confirm.js';
import { type Fit, fit } from './fit.js';
import { cycleOf } from './rhythm.js';
import { DAY, endOf, type PointSeries, type TimePoint, valueAt, WEEK } from './series.js';
import { mean, spread } from './statistics.js';

/** Friday 11:00 to Monday 08:00 UTC: a weekend from Auckland to Los Angeles. 1970 began on a Thursday. */
const WEEKEND_START = DAY + 11;
const WEEKEND_HOURS = 69;
/** Saturday and Sunday in one zone, with room for a clock change and for hours that are partly in them. */
const LONGEST_WEEKEND = 2 * DAY + 3;
const SHARE_OF_SPIKES = 0.02;

const isWeekday = ({ time }: TimePoint): boolean => (time + WEEK - WEEKEND_START) % WEEK >= WEEKEND_HOURS;

/** Fits a daily rhythm to a series too short to show a weekly one, without the weekends if they differ. */
export function fitAroundWeekends(series: PointSeries, smallestChange: number): Fit {
  const whole = fitDaily(series);
  const points = series.points.filter(isWeekday);
  if (points.length < 2 * series.hold) return whole;
  const weekdays = fitDaily({ ...series, points });
  // Without the floor, a slight curve in a calm series would pass for a weekend.
  const weekendsDiffer = meanResidual(whole) > Math.max(1.4 * meanResidual(weekdays), smallestChange / 8);
  return weekendsDiffer ? weekdays : whole;
}

const fitDaily = (series: PointSeries): Fit => fit(series, cycleOf(series, DAY));

/** The mean residual but for the few largest, since a spike on a Sunday does not make weekends differ. */
function meanResidual({ residuals }: Fit): number {
  const sizes = residuals.map(Math.abs).sort((one, other) => other - one);
  return mean(sizes.slice(Math.floor(sizes.length * SHARE_OF_SPIKES)));
}

/** Whether weekdays saw so little of the change that it may be just a weekend's start or end. */
export function mayBeWeekend({ change, rhythm }: Fit, { points, hold }: PointSeries): boolean {
  const weekdays = points.filter(isWeekday);
  const margin = Math.floor(hold / 4);
  const [early, late] = [weekdays.at(margin), weekdays.at(-1 - margin)];
  const seen = early && late ? progress(change, late.time) - progress(change, early.time) : 0;
  if (seen < 0.25) return true;
  // The fit counts a few weekday hours before a first weekend as part of it, so their values are checked too.
  return moveBetweenEnds(weekdays, rhythm, 2 * margin + 1) / change.size < seen / 4;
}

/** Whether the change has lasted longer than a weekend, and the last point is clearly past that of a week before. */
export function outlastsWeekend(
  { change, residuals }: Fit,
  series: PointSeries,
  deviations: number,
): boolean {
  const end = endOf(series);
  const [latest, earlier] = [valueAt(series, end), valueAt(series, end - WEEK)];
  if (latest === undefined || earlier === undefined || end - change.start < LONGEST_WEEKEND) return false;
  const threshold = Math.max(Math.abs(change.size) / 2, deviations * Math.SQRT2 * spread(residuals));
  return Math.sign(change.size) * (latest - earlier) >= threshold;
}
