import { type LevelChange, progress } from './change.js';
import { differsFromRhythm, moveBetweenEnds, movesSinceEarlierWeeks } from './confirm.js';
import { type Fit, fit, noiseOf } from './fit.js';
import { cycleOf, isLearnt } from './rhythm.js';
import type { Scale } from './scale.js';
import { DAY, endOf, type PointSeries, WEEK } from './series.js';
import { median } from './statistics.js';
import { fitAroundWeekends, mayBeWeekend, outlastsWeekend } from './weekends.js';

export type Sensitivity = 'low' | 'medium' | 'high';

/** A change counts once it is both this factor and this many standard deviations of the noise. */
const THRESHOLDS = {
  low: { factor: 1.5, deviations: 6 },
  medium: { factor: 1.25, deviations: 4.5 },
  high: { factor: 1.1, deviations: 3.5 },
} as const;

const RECENT = 8 * DAY;
const MAX_OLD_CHANGES = 2;

/** A quick test that lets most healthy series skip the fit. */
export function repeatsEarlierWeeks(raw: PointSeries, scale: Scale, sensitivity: Sensitivity): boolean {
  const tolerance = 0.6 * Math.log(THRESHOLDS[sensitivity].factor);
  const moves = movesSinceEarlierWeeks(raw, scale.apply);
  return moves.length > 1 && moves.every((move) => Math.abs(move) < tolerance);
}

export interface RecentChange {
  /** The fit of a change that is recent, large enough, no part of a rhythm, and still in force. */
  readonly found?: Fit;
  /** Only more weeks can tell whether the series has changed. */
  readonly isLearning: boolean;
}

export function recentChange(series: PointSeries, sensitivity: Sensitivity, oldChanges = 0): RecentChange {
  const { factor, deviations } = THRESHOLDS[sensitivity];
  const smallest = Math.log(factor);
  const week = cycleOf(series, WEEK);
  const knowsWeek = isLearnt(week);
  const fitted = knowsWeek ? fit(series, week) : fitAroundWeekends(series, smallest);
  const { change, rhythm } = fitted;
  const isOld = change.end < endOf(series) - RECENT;
  const mayHideAnother = Math.abs(change.size) > smallest / 4 && oldChanges < MAX_OLD_CHANGES;
  if (isOld && mayHideAnother) return recentChange(without(change, series), sensitivity, oldChanges + 1);

  const threshold = Math.max(smallest, deviations * noiseOf(fitted, series.hold));
  const distance = Math.sign(change.size) * threshold;
  const hasChanged =
    !isOld && Math.abs(change.size) >= threshold && differsFromRhythm(series, rhythm, distance);
  if (hasChanged && (knowsWeek || !mayBeWeekly(series, fitted, distance, deviations)))
    return { found: fitted, isLearning: false };
  return { isLearning: !knowsWeek && !isUsual(series, fitted, smallest) };
}

/** Whether a change may be a weekly rhythm not yet learnt, judged by earlier weeks or else by the calendar. */
function mayBeWeekly(series: PointSeries, fitted: Fit, distance: number, deviations: number): boolean {
  const moves = movesSinceEarlierWeeks(series);
  if (moves.length > 0) return moves.some((move) => move / distance < 0.5);
  // A week of any weekly rhythm ends about where it began.
  if (moveBetweenEnds(series.points, fitted.rhythm, series.hold) / distance < 0.5) return true;
  return mayBeWeekend(fitted, series) && !outlastsWeekend(fitted, series, deviations);
}

/** Whether the latest points repeat an earlier week, or keep to a daily rhythm that the weekends keep to as well. */
function isUsual(series: PointSeries, { change, rhythm, residuals }: Fit, smallest: number): boolean {
  if (movesSinceEarlierWeeks(series).some((move) => Math.abs(move) < smallest)) return true;
  const leavesOutWeekends = residuals.length < series.points.length;
  if (leavesOutWeekends) return false;
  // An outage distorts the fit's own level before the change, but not the median of a day or more.
  const before = series.points.filter(
    ({ time }, index) => time < change.start || index < DAY / series.cadence,
  );
  const offset = median(before.map(({ time, value }) => value - rhythm(time)));
  const usual = (time: number) => rhythm(time) + offset;
  return ![smallest, -smallest].some((distance) => differsFromRhythm(series, usual, distance));
}

/** The series as if it had always been at the level after the change. */
function without(change: LevelChange, series: PointSeries): PointSeries {
  const points = series.points.map(({ time, value }) => ({
    time,
    value: value + change.size * (1 - progress(change, time)),
  }));
  return { ...series, points };
}
