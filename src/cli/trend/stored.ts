import { existsSync } from 'node:fs';
import type { Settings } from '../../config/settings.js';
import { fault } from '../../core/diagnostic.js';
import { toDate } from '../../core/time.js';
import { sortTrends, type Trend, type Trends, trendOf } from '../../report/trend/model.js';
import { withStore } from '../../store/open.js';
import { startsOf } from '../../trend/window.js';
import { choose } from './choose.js';

/** The trends of a store's chosen series, since midnight so many days ago. */
export async function storedTrends(
  path: string,
  { now = BigInt(Date.now()) * 1000n, timezone }: Settings,
  pattern: string | undefined,
  days: number,
): Promise<Trends> {
  if (!existsSync(path)) {
    throw fault('nothing-to-run', `There is no history store at ${path}`, {
      hint: 'dmf run, dmf source freshness and dmf pipelines fill it. Name another with --store FILE, or read your own log with --log-table NAME.',
    });
  }
  const { shown, read } = startsOf(now, days, timezone);
  const window = { since: toDate(shown), now: toDate(now) };
  const trends: Trend[] = [];
  // One series at a time, so that the hours that are only learnt from are not all held at once.
  await withStore(path, async (store) => {
    for (const series of choose(await store.series(), pattern)) {
      const hours = await store.hours(series, toDate(read).getTime(), window.now.getTime());
      if (hours.length > 0) trends.push(trendOf({ ...series, hours }, window));
    }
  });
  return sortTrends(trends, window);
}
