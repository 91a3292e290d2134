import type { Route } from '../config/routes.js';
import { count } from '../report/words.js';
import { type Store, silencesAt } from '../store/index.js';
import { chartOf, seriesOf, trendIn, trendSummaryOf, windowOf } from './history.js';
import type { ItemHistory, Snapshot, TrendSummary } from './model.js';
import { type ItemResult, overviewOf } from './overview.js';

/** A report holds every item's chart, so it turns to hourly summaries early. */
const MAX_RESULTS = 200;

/** All that a report shows, from the store alone. */
export async function snapshotOf(
  store: Store,
  routes: readonly Route[],
  days: number,
  now: number,
): Promise<Snapshot> {
  const window = windowOf(days, now);
  const state = await store.state();
  const trends: Record<string, TrendSummary> = {};
  const histories: Record<string, ItemHistory> = {};
  const results: ItemResult[] = [];
  for (const [key, latest] of state.latest) {
    const series = seriesOf(latest);
    const trend = await trendIn(store, series, window);
    // DuckDB files of one name in two folders share an id. The id means the one in the working folder.
    if (key === series.id || !(series.id in histories)) {
      trends[series.id] = trendSummaryOf(trend, window);
      histories[series.id] = await chartOf(store, series, trend, window, MAX_RESULTS);
    }
    results.push({ ...latest, isOverdue: latest.at <= now && trend.stoppedAt !== undefined });
  }
  // A database's clock may be a little ahead of ours.
  const later = results.filter(({ at }) => at > now + 60_000).length;
  const problems =
    later === 0 ? [] : [`The status of ${count(later, 'item')} was measured after the time of this report.`];
  const health = { isLive: false, isDemo: false, isHealthy: true, problems, jobs: [] };
  return {
    overview: overviewOf(results, routes, silencesAt(state, now), health, now),
    glances: trends,
    histories,
  };
}
