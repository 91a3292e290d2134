import type { Settings } from '../../config/settings.js';
import { type Series, sortTrends, type Trends, trendOf } from '../../report/trend/model.js';
import { readLogTable } from '../../suites/pipelines/log-table.js';
import { withWorkspace } from '../session.js';
import { choose } from './stored.js';

/** The trends of the chosen pipelines of a team's own log. */
export async function loggedTrends(
  table: string,
  settings: Settings,
  pattern: string | undefined,
  days: number,
): Promise<Trends> {
  const log = await withWorkspace(settings, (workspace, options) =>
    readLogTable(workspace, table, days, options),
  );
  const all = log.series.map((series): Series => ({ ...series, kind: 'pipeline', unit: 'minutes' }));
  return sortTrends(
    choose(all, pattern).map((series) => trendOf(series, log)),
    log,
  );
}
