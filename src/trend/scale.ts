import type { TimePoint } from './series.js';
import { quantileOfSorted, sorted } from './statistics.js';

export interface Scale {
  readonly apply: (value: number) => number;
  readonly undo: (scaled: number) => number;
}

const SAMPLE_SIZE = 64;

/**
 * A logarithm, so that a doubling has one size by night and by day. It turns into a straight line
 * around zero, so that zeros and negatives need no other treatment.
 */
export function scaleFor(points: readonly TimePoint[]): Scale {
  const knee = kneeOf(points);
  return { apply: (value) => Math.asinh(value / knee), undo: (scaled) => Math.sinh(scaled) * knee };
}

/** Where the scale stops being linear: below the usual values, or beyond the noise of a series that straddles zero. */
function kneeOf(points: readonly TimePoint[]): number {
  const sample = sorted(sampleOfNonZero(points));
  const low = quantileOfSorted(sample, 0.02);
  const high = quantileOfSorted(sample, 0.98);
  const nearerZero = Math.min(Math.abs(low), Math.abs(high));
  return (low < 0 && high > 0 ? nearerZero * 2 : nearerZero / 4) || 1;
}

function sampleOfNonZero(points: readonly TimePoint[]): number[] {
  const stride = Math.ceil(points.length / SAMPLE_SIZE);
  const sample: number[] = [];
  for (let index = 0; index < points.length; index++) {
    const { value } = points[index] as TimePoint;
    if (value === 0) continue;
    sample.push(value);
    index += stride - 1;
  }
  return sample;
}
