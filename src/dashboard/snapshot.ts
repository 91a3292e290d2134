import type { Route } from '../config/routes.js';
import { count } from '../report/words.js';
import { type Store, silencesAt } from '../store/index.js';
import { chartOf, glanceOf, seriesOf, trendIn, windowOf } from './history.js';
import type { Glance, ItemHistory, Snapshot } from './model.js';
import { type Current, overviewOf } from './overview.js';

/** A file holds every item's chart, so it turns to hourly summaries early. */
const MOST_RESULTS = 200;

/** All that a report shows, from the store alone. */
export async function snapshotOf(
  store: Store,
  routes: readonly Route[],
  days: number,
  now: number,
): Promise<Snapshot> {
  const window = windowOf(days, now);
  const state = await store.state();
  const glances: Record<string, Glance> = {};
  const histories: Record<string, ItemHistory> = {};
  const results: Current[] = [];
  for (const [key, latest] of state.latest) {
    const series = seriesOf(latest);
    const trend = await trendIn(store, series, window);
    // DuckDB files of one name in two folders share an id. It means the one in the working folder.
    if (key === series.id || !(series.id in histories)) {
      glances[series.id] = glanceOf(trend, window);
      histories[series.id] = await chartOf(store, series, trend, window, MOST_RESULTS);
    }
    results.push({ ...latest, isOverdue: latest.at <= now && trend.stoppedAt !== undefined });
  }
  // A database's clock may be a little ahead of ours.
  const later = results.filter(({ at }) => at > now + 60_000).length;
  const problems =
    later === 0 ? [] : [`The status of ${count(later, 'item')} was measured after the time of this report.`];
  const health = { isLive: false, isDemo: false, isHealthy: true, problems, jobs: [] };
  return { overview: overviewOf(results, routes, silencesAt(state, now), health, now), glances, histories };
}
