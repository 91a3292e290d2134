import type { StoredHour } from '../../history/hours.js';
import type { Observation } from '../../history/observation.js';
import { HOUR_MS } from '../../history/schema.js';
import { type Summary, summarize } from '../../history/summary.js';
import { detect, type Finding, type Hour } from '../../trend/index.js';
import { LEARNING_DAYS } from '../../trend/window.js';

/** A log does not know its verdicts. */
export type TrendHour = Omit<StoredHour, 'failed'> & Partial<StoredHour>;

export interface Series extends Pick<Observation, 'kind' | 'name' | 'unit'> {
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

/** Its `hours` are those of the window, and its p95 is that of their p95s. */
export interface Trend extends Series, Summary {
  readonly isLearning: boolean;
  readonly findings: readonly Finding[];
  /** The hour of its last result, once the next is overdue. */
  readonly stoppedAt?: number;
}

export interface Trends extends Window {
  readonly series: readonly Trend[];
}

const hasValue = (hour: TrendHour): hour is TrendHour & Hour => hour.avg !== null;

export const total = (hours: readonly TrendHour[], key: 'count' | 'missing' | 'failed') =>
  hours.reduce((sum, hour) => sum + (hour[key] ?? 0), 0);

export function averageOf(hours: readonly TrendHour[]): number | null {
  const count = total(hours, 'count');
  return count === 0 ? null : hours.reduce((sum, hour) => sum + (hour.avg ?? 0) * hour.count, 0) / count;
}

/** Those with findings first, then those that cannot be seen now, then those with gaps or failures. */
export function trendsOf(series: readonly Series[], window: Window): Trends {
  const ranked = series.map((each) => trendOf(each, window)).map((trend) => ({ trend, rank: rankOf(trend) }));
  ranked.sort((one, other) => one.rank - other.rank || one.trend.name.localeCompare(other.trend.name, 'en'));
  return { since: window.since, now: window.now, series: ranked.map(({ trend }) => trend) };
}

export function trendOf(series: Series, { since, now }: Window): Trend {
  const learntFrom = now.getTime() - LEARNING_DAYS * 24 * HOUR_MS;
  const hours = series.hours.filter(({ hour }) => hour + HOUR_MS > since.getTime());
  const measured = hours.filter(hasValue);
  return {
    ...series,
    hours,
    avg: averageOf(hours),
    max: measured.length > 0 ? measured.reduce((most, { max }) => Math.max(most, max), -Infinity) : null,
    p95: summarize(measured.map(({ p95 }) => p95)).p95,
    ...detect(series.hours.filter(hasValue).filter(({ hour }) => hour >= learntFrom)),
    stoppedAt: stoppedAt(series.hours, now),
  };
}

/** A series has stopped when it is silent for twice its second-longest gap: one old outage excuses no new one. */
function stoppedAt(hours: readonly TrendHour[], now: Date): number | undefined {
  const last = hours.at(-1)?.hour ?? 0;
  const gaps = hours.slice(1).map(({ hour }, index) => hour - (hours[index]?.hour ?? hour));
  const [longest = 24 * HOUR_MS, usual = longest] = gaps.sort((one, other) => other - one);
  const patience = 2 * usual;
  return now.getTime() - (last + HOUR_MS) > patience ? last : undefined;
}

function rankOf({ findings, hours, stoppedAt }: Trend): number {
  return [
    findings.length > 0,
    stoppedAt !== undefined || !hours.at(-1)?.count,
    total(hours, 'missing') + total(hours, 'failed') > 0,
    true,
  ].indexOf(true);
}
