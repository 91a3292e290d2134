import { bestChange, type LevelChange, NO_CHANGE, progress } from './change.js';
import { type Cycle, type Rhythm, rhythmOf } from './rhythm.js';
import type { PointSeries } from './series.js';
import { median, runningMedian, spread } from './statistics.js';

/** A series explained as a rhythm, one change, and noise. */
export interface Fit {
  /** The rhythm, at the level before the change. */
  readonly rhythm: Rhythm;
  readonly change: LevelChange;
  /** The part of each point that the rhythm and the change do not explain. */
  readonly residuals: readonly number[];
}

const MAX_ROUNDS = 4;

/** A change distorts the rhythm and the rhythm hides a change, so each is fitted in turn without the other. */
export function fit(series: PointSeries, cycle: Cycle): Fit {
  let change = NO_CHANGE;
  let rhythm = rhythmOf(cycle, change);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const previous = change;
    change = changeBeside(rhythm, series);
    rhythm = rhythmOf(cycle, change);
    if (isSettled(change, previous)) break;
  }
  const residuals = series.points.map(
    ({ time, value }) => value - rhythm(time) - change.size * progress(change, time),
  );
  return { rhythm, change, residuals };
}

const isSettled = ({ size }: LevelChange, previous: LevelChange): boolean =>
  Math.abs(size - previous.size) < Math.max(0.03, 0.15 * Math.abs(size));

function changeBeside(rhythm: Rhythm, { points, hold }: PointSeries): LevelChange {
  const times = points.map(({ time }) => time);
  const levels = points.map(({ time, value }) => value - rhythm(time));
  return bestChange(times, runningMedian(levels, hold - 1));
}

/** How far the median of `hold` points strays by chance: as seen, and no less than their scatter implies. */
export function noiseOf({ residuals }: Fit, hold: number): number {
  const levels: number[] = [];
  for (let end = residuals.length; end >= hold; end -= hold)
    levels.push(median(residuals.slice(end - hold, end)));
  // A short series is overfitted, so its residuals understate the noise.
  const correction = 1 + 10 / residuals.length;
  return correction * Math.max(spread(levels), (1.25 * spread(residuals)) / Math.sqrt(hold));
}
