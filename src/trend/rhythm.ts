import { type LevelChange, progress } from './change.js';
import { endOf, type PointSeries, type TimePoint } from './series.js';
import { median } from './statistics.js';

/** The usual value at a time. */
export type Rhythm = (time: number) => number;

/** The points of a series, grouped by their time of day or of week. */
export interface Cycle {
  readonly slots: readonly (readonly TimePoint[])[];
  readonly slotOf: (time: number) => number;
}

/** With fewer points in a slot, a median cannot tell the usual value from an incident. */
const MIN_REPEATS = 3;

export function cycleOf(series: PointSeries, period: number): Cycle {
  const { cadence, points } = series;
  // `| 0` keeps the remainder below in integers, which is several times faster.
  const length = (period / cadence) | 0;
  // Rounded from the last point, so that a job that starts near the turn of an hour keeps its slot.
  const origin = endOf(series);
  const slotOf = (time: number) => {
    const slot = (Math.round((origin - time) / cadence) | 0) % length;
    // A time after the last point has a negative remainder.
    return slot < 0 ? slot + length : slot;
  };
  const slots = new Array<undefined>(length).fill(undefined).map((): TimePoint[] => []);
  for (const point of points) slots[slotOf(point.time)]?.push(point);
  return { slots, slotOf };
}

/** Whether nearly every slot in use has been seen often enough. */
export function isLearnt({ slots }: Cycle): boolean {
  const used = slots.filter((points) => points.length > 0);
  return used.filter((points) => points.length >= MIN_REPEATS).length >= used.length * 0.9;
}

/** The median of each slot, once the change is taken out. A slot seen too rarely gets that of all points. */
export function rhythmOf({ slots, slotOf }: Cycle, change: LevelChange): Rhythm {
  const level = ({ time, value }: TimePoint) => value - change.size * progress(change, time);
  let overall: number | undefined;
  const usual = slots.map((points) => {
    if (points.length >= MIN_REPEATS) return median(points.map(level));
    overall ??= median(slots.flat().map(level));
    return overall;
  });
  return (time) => usual[slotOf(time)] as number;
}
