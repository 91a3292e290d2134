import { option } from '../../config/load.js';
import { MEMORY } from '../../config/targets.js';
import { DAYS } from '../../config/values.js';
import { EXIT } from '../../core/report.js';
import { toDate } from '../../core/time.js';
import { reportPage, snapshotOf } from '../../dashboard/index.js';
import { withStore } from '../../store/open.js';
import { openSink } from '../destinations.js';
import { DEFAULT_STORE, type Flags } from '../flags.js';
import { settingsFrom } from '../inputs.js';
import { printError } from '../streams.js';

export async function action(_: readonly string[], flags: Flags & { days?: string }): Promise<number> {
  const days = option('--days', flags.days, DAYS) ?? 7;
  const settings = await settingsFrom({ ...flags, db: MEMORY });
  const routes = settings.routes();
  const now = settings.now === undefined ? Date.now() : toDate(settings.now).getTime();
  const path = flags.store || DEFAULT_STORE;

  const snapshot = await withStore(path, (store) => snapshotOf(store, routes, days, now));
  await openSink(flags.output)(reportPage(snapshot));
  if (snapshot.overview.items.length === 0) {
    await printError(
      `There are no results in ${path}, so the report is empty.\n` +
        'dmf run, dmf source freshness, dmf pipelines and dmf serve fill it. Name another with --store FILE.\n',
    );
  }
  return EXIT.met;
}
