import { formatDuration, SECONDS_IN } from '../../core/duration.js';
import { formatLocal, toLocal } from '../../core/time.js';
import type { Finding } from '../../trend/index.js';
import { count } from '../words.js';
import type { Trend } from './model.js';

const USUAL_CAUSES = {
  slower: {
    step: 'A sudden step usually means a deploy: a new transformation, or a schema change that forces a slower path.',
    drift: 'A slow drift usually means that the input has outgrown the loader.',
  },
  faster: {
    step: 'It is fresher now, which usually means a fix or a new schedule.',
    drift: 'It is getting fresher, which usually means a backlog that clears, or less input.',
  },
  other: {
    step: 'A sudden step usually means a deploy, or a change at the source.',
    drift: 'A slow drift usually means growth, or a fault that is spreading.',
  },
} as const;

/** `2026-10-20 11:00`. */
export function timeText(time: number, zone: string): string {
  return formatLocal(toLocal(BigInt(time) * 1000n, zone)).slice(0, 'YYYY-MM-DD HH:MM'.length);
}

/** Rounds to four significant digits, or to a whole number if that has more. */
export function toFourDigits(value: number): number {
  let scale = 1;
  while (Math.abs(value) * scale < 1000 && scale < 1e9) scale *= 10;
  const digits = Math.round(value * scale);
  // Arithmetic is many times faster than text, but cannot settle a tie or a tiny value.
  const isSure = scale < 1e9 && Math.abs(value * scale - digits) < 0.4999;
  return isSure || Math.abs(value) >= 1000 ? digits / scale : Number(value.toPrecision(4));
}

export function amountText(value: number | null, unit: Trend['unit']): string {
  if (value === null) return 'none';
  if (unit === 'minutes') return formatDuration(Math.round(value * SECONDS_IN.minute));
  if (unit === 'seconds') return formatDuration(Math.round(value));
  const rounded = toFourDigits(value);
  return unit === 'percent' ? `${rounded}%` : String(rounded);
}

export function usualCause({ kind, before, after }: Finding, unit: Trend['unit']): string {
  const isLag = (unit === 'minutes' || unit === 'seconds') && after >= 0;
  return USUAL_CAUSES[isLag ? (after > before ? 'slower' : 'faster') : 'other'][kind];
}

export function findingText(finding: Finding, { unit }: Trend, zone: string): string {
  const { kind, since, before, after } = finding;
  const cause = usualCause(finding, unit);
  const change = `${after > before ? 'up' : 'down'} from ${amountText(before, unit)} to ${amountText(after, unit)}`;
  const [day, hour] = timeText(since, zone).split(' ');
  return kind === 'step'
    ? `Stepped ${change} on ${day} at about ${hour}. ${cause}`
    : `Has drifted ${change} since ${day}. ${cause}`;
}

/** Notes on a stopped series, and on missing values and failures, which the figures do not show. */
export function caveats(trend: Trend, zone: string): string[] {
  const { hours, stoppedAt } = trend;
  const results = count(trend.count + trend.missing, 'result');
  const tally = (key: 'missing' | 'failed', what: string) => {
    const last = trend[key] > 0 && hours.findLast((hour) => hour[key]);
    return last
      ? `${trend[key]} of ${results} ${what}, last in the hour of ${timeText(last.hour, zone)}.`
      : [];
  };
  return [
    stoppedAt === undefined
      ? []
      : `No result since the hour of ${timeText(stoppedAt, zone)}: is it still being run?`,
    tally('missing', 'had no value (NULL, or could not be measured)'),
    tally('failed', 'failed'),
  ].flat();
}
