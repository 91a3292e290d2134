import { HOUR_MS } from '../../core/duration.js';
import type { StoredHour } from '../../store/index.js';
import type { StoredResult } from '../../store/result.js';
import { type Summary, summarize } from '../../store/summary.js';
import { detect, type Finding, type Hour } from '../../trend/index.js';
import { LEARNING_DAYS } from '../../trend/window.js';

/** One hour of a series. A series read from a log has no verdicts, and so no `failed`. */
export type TrendHour = Omit<StoredHour, 'failed'> & Partial<StoredHour>;

export interface Series extends Pick<StoredResult, 'kind' | 'name' | 'unit'> {
  /** Absent for a series of a log. */
  readonly id?: string;
  readonly database?: string;
  /** Oldest first. */
  readonly hours: readonly TrendHour[];
}

export interface Window {
  readonly since: Date;
  readonly now: Date;
}

type Totals = Pick<StoredHour, 'count' | 'missing' | 'failed' | 'avg'>;

/** A series within a window. Its p95 is that of the hourly p95s. */
export interface Trend extends Series, Summary, Totals {
  readonly isLearning: boolean;
  readonly findings: readonly Finding[];
  /** The hour of its last result, once the next is overdue. */
  readonly stoppedAt?: number;
}

export interface Trends extends Window {
  readonly series: readonly Trend[];
}

const hasValue = (hour: TrendHour): hour is TrendHour & Hour => hour.avg !== null;

export function totalsOf(hours: readonly TrendHour[]): Totals {
  let [count, missing, failed, sum] = [0, 0, 0, 0];
  for (const hour of hours) {
    count += hour.count;
    missing += hour.missing;
    failed += hour.failed ?? 0;
    sum += (hour.avg ?? 0) * hour.count;
  }
  return { count, missing, failed, avg: count === 0 ? null : sum / count };
}

/** Sorts trends: those with findings first, then those with no current value, then those with gaps or failures. */
export function sortTrends(trends: readonly Trend[], { since, now }: Window): Trends {
  const series = trends.toSorted(
    (one, other) => rankOf(one) - rankOf(other) || one.name.localeCompare(other.name, 'en'),
  );
  return { since, now, series };
}

export function trendOf(series: Series, { since, now }: Window): Trend {
  const hours = from(series.hours, since.getTime() - HOUR_MS + 1);
  const measured = hours.filter(hasValue);
  return {
    ...series,
    hours,
    ...totalsOf(hours),
    max: measured.length > 0 ? measured.reduce((most, { max }) => Math.max(most, max), -Infinity) : null,
    p95: summarize(measured.map(({ p95 }) => p95)).p95,
    ...detect(from(series.hours, now.getTime() - LEARNING_DAYS * 24 * HOUR_MS)),
    stoppedAt: stoppedAt(series.hours, now),
  };
}

function from(hours: readonly TrendHour[], time: number): TrendHour[] {
  const first = hours.findIndex(({ hour }) => hour >= time);
  return first < 0 ? [] : hours.slice(first);
}

/** A series has stopped when it is silent for twice its second-longest gap: one old outage excuses no new one. */
function stoppedAt(hours: readonly TrendHour[], now: Date): number | undefined {
  const last = hours.at(-1)?.hour ?? 0;
  const silence = now.getTime() - (last + HOUR_MS);
  // No gap is under an hour.
  if (silence <= 2 * HOUR_MS) return undefined;
  const gaps = hours.slice(1).map(({ hour }, index) => hour - (hours[index]?.hour ?? hour));
  const [longest = 24 * HOUR_MS, usual = longest] = gaps.sort((one, other) => other - one);
  return silence > 2 * usual ? last : undefined;
}

function rankOf({ findings, hours, missing, failed, stoppedAt }: Trend): number {
  if (findings.length > 0) return 0;
  if (stoppedAt !== undefined || !hours.at(-1)?.count) return 1;
  return missing + failed > 0 ? 2 : 3;
}
