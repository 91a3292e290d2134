import { SECONDS_IN } from '../../core/duration.js';
import { MAX_FUTURE_SECONDS } from '../../metrics/latest.js';
import type { Extent } from '../../store/index.js';

// A time written in one zone and read in another is off by a constant. These tell when a number looks like one.

const { hour, minute } = SECONDS_IN;

/** The distances from UTC that zones keep, in seconds. */
const OFFSETS = [
  ...Array.from({ length: 14 }, (_, index) => index + 1),
  3.5,
  4.5,
  5.5,
  5.75,
  6.5,
  9.5,
  10.5,
].map((hours) => hours * hour);

/** Data of some age within its SLA, moved ahead by an offset, would lead by this much. */
export function leadFitsZone(lead: number, sla: number = hour): boolean {
  return OFFSETS.some((offset) => lead <= offset + MAX_FUTURE_SECONDS && lead >= offset - sla);
}

/** A lag under this, in seconds, shows that there is no floor. */
export const LOWEST_FLOOR = Math.min(...OFFSETS) - MAX_FUTURE_SECONDS;

const MIN_PAST_LAGS = 3;

/** The offset that lags keep coming back down to and never below, if there is one. Only the past is in minutes. */
export function offsetFloor(
  { count, least, first }: Extent,
  lag: number,
  now: number,
  sla: number,
): number | undefined {
  if (count < MIN_PAST_LAGS) return undefined;
  // A stalled pipeline's lag grows as fast as time passes, and its least lag is only where we began to look.
  const hasLoaded = lag - first.value * minute < (now - first.at) / 1000 / 2;
  const floor = Math.min(least * minute, lag);
  const fits = (offset: number) =>
    floor >= offset - MAX_FUTURE_SECONDS && floor <= offset + Math.min(sla, 15 * minute);
  return hasLoaded ? OFFSETS.find(fits) : undefined;
}
