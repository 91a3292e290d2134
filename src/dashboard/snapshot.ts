import type { Route } from '../config/routes.js';
import { count } from '../report/words.js';
import { readSilences } from '../store/silences.js';
import type { Store } from '../store/sqlite/index.js';
import type { Latest } from '../store/sqlite/state.js';
import { chartOf, glanceOf, trendIn, windowOf } from './history.js';
import type { Glance, ItemHistory, Snapshot } from './model.js';
import { overviewOf } from './overview.js';

/** A file holds every item's chart, so it turns to hourly summaries early. */
const MOST_RESULTS = 200;

/** All that a report shows, from the store alone. */
export function snapshotOf(store: Store, routes: readonly Route[], days: number, now: number): Snapshot {
  const window = windowOf(days, now);
  const glances: Record<string, Glance> = {};
  const histories: Record<string, ItemHistory> = {};
  const standingOf = (latest: Latest) => {
    const { stored, series: id } = latest;
    const trend = trendIn(store, stored, window);
    if (!(stored.isOfAnotherFolder && id in histories)) {
      glances[id] = glanceOf(trend, window);
      histories[id] = chartOf(store, stored, trend, window, MOST_RESULTS);
    }
    return { ...latest, isOverdue: latest.at <= now && trend.stoppedAt !== undefined };
  };
  const results = store.atOnce(() => store.latest().map(standingOf));
  const silences = store.within('read', (sqlite) => readSilences(sqlite, now)) ?? [];
  // A database's clock may be a little ahead of ours.
  const later = results.filter(({ at }) => at > now + 60_000).length;
  const problems =
    later === 0 ? [] : [`The status of ${count(later, 'item')} was measured after the time of this report.`];
  const health = { isLive: false, isDemo: false, isHealthy: true, problems, jobs: [] };
  return { overview: overviewOf(results, routes, silences, health, now), glances, histories };
}
