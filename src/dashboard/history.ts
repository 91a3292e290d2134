import { setImmediate } from 'node:timers/promises';
import { type Trend, trendOf, type Window } from '../report/trend/model.js';
import { toFourDigits, usualCause } from '../report/trend/words.js';
import { readResults, type StoredResult } from '../store/results.js';
import type { Store } from '../store/sqlite/index.js';
import type { StoredSeries } from '../store/sqlite/read.js';
import { HOUR_MS } from '../store/sqlite/schema.js';
import { LEARNING_DAYS } from '../trend/window.js';
import type { FindingView, Glance, Glances, ItemHistory } from './model.js';

const DAY_MS = 24 * HOUR_MS;
const LIVE_DAYS = 7;
/** A week of results that are five minutes apart, and some to spare. */
const MOST_LIVE_RESULTS = 2100;
const GLANCE_PARTS = 42;

/** The last week of an item. */
export function historyOf(store: Store, id: string, now: number): ItemHistory | undefined {
  const series = byId(store.series()).get(id);
  const window = windowOf(LIVE_DAYS, now);
  return series && chartOf(store, series, trendIn(store, series, window), window, MOST_LIVE_RESULTS);
}

/** The last week of every item, in brief. Other work gets its turn between two of them. */
export async function glancesOf(store: Store, now: number): Promise<Glances> {
  const window = windowOf(LIVE_DAYS, now);
  const glances: Record<string, Glance> = {};
  for (const [id, series] of byId(store.latest().map(({ stored }) => stored))) {
    glances[id] = glanceOf(trendIn(store, series, window), window);
    await setImmediate();
  }
  return glances;
}

/** DuckDB files of one name in two folders share an id. It means the one in the working folder. */
function byId(all: readonly StoredSeries[]): Map<string, StoredSeries> {
  const ownLast = all.toSorted(
    (one, other) => Number(other.isOfAnotherFolder) - Number(one.isOfAnotherFolder),
  );
  return new Map(ownLast.map((series) => [series.id, series]));
}

/** It starts on the hour, as the summaries do. */
export function windowOf(days: number, now: number): Window {
  return { since: new Date(Math.floor(now / HOUR_MS) * HOUR_MS - days * DAY_MS), now: new Date(now) };
}

/** Reads the window, and the hours before it that the detector learns from. */
export function trendIn(store: Store, series: StoredSeries, window: Window): Trend {
  const first = Math.min(window.since.getTime(), window.now.getTime() - LEARNING_DAYS * DAY_MS);
  return trendOf({ ...series, hours: store.hours(series, new Date(first), window.now) }, window);
}

export function chartOf(
  store: Store,
  series: StoredSeries,
  trend: Trend,
  window: Window,
  mostResults: number,
): ItemHistory {
  const [since, until] = [window.since.getTime(), window.now.getTime()];
  const isFew = trend.count + trend.missing <= mostResults;
  const points = isFew
    ? (store.within('read', (sqlite) => readResults(sqlite, series, since, until)) ?? []).map(pointOf)
    : trend.hours.map(({ hour, avg, failed, missing }) => ({ at: hour, value: short(avg), failed, missing }));
  const indexesOf = (mark: 'failed' | 'missing') =>
    trend[mark] > 0 ? points.flatMap((point, index) => (point[mark] ? index : [])) : [];
  return {
    id: series.id,
    since: window.since.toISOString(),
    until: window.now.toISOString(),
    resolution: isFew ? 'result' : 'hour',
    times: points.map(({ at }) => Math.floor((at - since) / 1000)),
    values: points.map(({ value }) => value),
    peaks: isFew ? undefined : trend.hours.map(({ max }) => short(max)),
    failed: indexesOf('failed'),
    missing: indexesOf('missing'),
    isLearning: trend.isLearning,
    findings: findingsOf(trend),
  };
}

/** The value beside an error is at best a part of the truth. */
function pointOf({ at, status, value }: StoredResult) {
  const missing = status === 'error' || value === null;
  return { at, value: missing ? null : short(value), failed: status === 'fail', missing };
}

export function glanceOf(trend: Trend, { since, now }: Window): Glance {
  const peaks: (number | null)[] = Array(GLANCE_PARTS).fill(null);
  const length = (now.getTime() + 1 - since.getTime()) / GLANCE_PARTS;
  for (const { hour, max } of trend.hours) {
    const part = Math.floor((hour - since.getTime()) / length);
    if (max !== null) peaks[part] = Math.max(peaks[part] ?? max, max);
  }
  return { peaks: peaks.map(short), findings: findingsOf(trend) };
}

function findingsOf({ findings, unit }: Trend): FindingView[] {
  return findings.map((finding) => {
    const { kind, since, before, after } = finding;
    return {
      kind,
      since: new Date(since).toISOString(),
      before,
      after,
      usualCause: usualCause(finding, unit),
    };
  });
}

/** As many digits as a chart can show: the rest would be most of a report's size. */
function short(value: number | null): number | null {
  return value === null ? null : toFourDigits(value);
}
