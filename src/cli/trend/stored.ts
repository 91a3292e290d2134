import { existsSync } from 'node:fs';
import type { Settings } from '../../config/settings.js';
import { fault } from '../../core/diagnostic.js';
import { glob } from '../../core/glob.js';
import { didYouMean } from '../../core/suggest.js';
import { toDate } from '../../core/time.js';
import { type Series, sortTrends, type Trend, type Trends, trendOf } from '../../report/trend/model.js';
import { withStore } from '../../store/open.js';
import { startsOf } from '../../trend/window.js';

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

type Named = Pick<Series, 'id' | 'kind' | 'name'>;

/** Its name and id. As in --select, a check also answers to its metric and its table, qualified or not. */
function namesOf({ id, kind, name }: Named): string[] {
  const [, table = name, metric] = (kind === 'check' && /^(.*?) ([A-Z_\d]+)\(/s.exec(name)) || [];
  const parts = kind === 'pipeline' ? [] : table.split('.');
  return [name, id ?? [], metric ?? [], parts.map((_, index) => parts.slice(index).join('.'))].flat();
}

/** A pattern that matches nothing is an error, or a typing slip would look like calm. */
export function choose<Each extends Named>(
  all: readonly Each[],
  pattern: string | undefined,
): readonly Each[] {
  if (pattern === undefined || all.length === 0) return all;
  const matches = glob(pattern);
  const chosen = all.filter((series) => namesOf(series).some(matches));
  if (chosen.length > 0) return chosen;
  throw fault('nothing-to-run', `No series matches ${pattern}`, {
    hint:
      didYouMean(pattern, all.flatMap(namesOf)) ?? 'Leave the pattern out to list them all; * is a wildcard.',
  });
}
