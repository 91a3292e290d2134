import { HOUR_MS } from '../core/duration.js';
import { isStep } from './change.js';
import type { Fit } from './fit.js';
import type { Finding } from './hours.js';
import { recentChange, repeatsEarlierWeeks, type Sensitivity } from './recent.js';
import { type Scale, scaleFor } from './scale.js';
import { DAY, type PointSeries, seriesOf, spanOf, type TimePoint, WEEK } from './series.js';
import { mean } from './statistics.js';

export type { Finding, Hour } from './hours.js';
export type { Sensitivity } from './recent.js';

export interface Detection {
  /** There is too little history to say anything, or to tell the latest values from a weekly rhythm. */
  readonly isLearning: boolean;
  readonly findings: Finding[];
}

/** An hour's average. An hour with no value is left out. */
interface Average {
  readonly hour: number;
  readonly avg: number | null;
}

const MIN_POINTS = 7;
const SHORTEST_SPAN = 6 * DAY;

/** Detects the drift or step that a series is in, or went through in about its last week. `hours` are sorted. */
export function detect(hours: readonly Average[], options: { sensitivity?: Sensitivity } = {}): Detection {
  const { sensitivity = 'medium' } = options;
  const raw = seriesOf(withoutIdleHours(pointsOf(hours)));
  if (raw.points.length < MIN_POINTS || spanOf(raw) < SHORTEST_SPAN)
    return { isLearning: true, findings: [] };

  const scale = scaleFor(raw.points);
  if (repeatsEarlierWeeks(raw, scale, sensitivity)) return { isLearning: false, findings: [] };

  const series = {
    ...raw,
    points: raw.points.map(({ time, value }) => ({ time, value: scale.apply(value) })),
  };
  const { found, isLearning } = recentChange(series, sensitivity);
  return { isLearning, findings: found ? [describe(found, series, scale)] : [] };
}

function pointsOf(hours: readonly Average[]): TimePoint[] {
  const points: TimePoint[] = [];
  for (const { hour, avg } of hours) {
    if (avg !== null && Number.isFinite(avg)) points.push({ time: Math.floor(hour / HOUR_MS), value: avg });
  }
  return points;
}

/** A count that is 0 every night has no level at night, and those hours would hide a change by day. */
function withoutIdleHours(points: readonly TimePoint[]): readonly TimePoint[] {
  if (!points.some(({ value }) => value === 0)) return points;
  const active = points.filter(({ value }) => value !== 0);
  const busyHours = new Set(active.map(({ time }) => time % DAY));
  const busy = points.filter(({ time }) => busyHours.has(time % DAY));
  // A count that is mostly 0 at its busy hours too has 0 as its level.
  return active.length > busy.length / 2 ? busy : points;
}

function describe({ change, rhythm }: Fit, series: PointSeries, scale: Scale): Finding {
  const week = series.points.slice(-WEEK / series.cadence);
  const level = (offset: number) => mean(week.map(({ time }) => scale.undo(rhythm(time) + offset)));
  return {
    kind: isStep(change) ? 'step' : 'drift',
    since: change.start * HOUR_MS,
    before: level(0),
    after: level(change.size),
  };
}
