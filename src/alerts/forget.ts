import { writeAlertState } from '../store/alerts.js';
import type { Store } from '../store/sqlite/index.js';
import type { StoredSeries } from '../store/sqlite/read.js';
import { forgetSeries } from '../store/sqlite/state.js';
import { INCIDENT, readIncidents } from './ledger.js';
import { retire } from './track.js';

/** Ends results and their incidents, and keeps their history. Whatever next sends alerts from this store tells of it. */
export function forget(store: Store, series: readonly StoredSeries[]): void {
  const now = Date.now();
  const ids = new Set(series.map(({ id }) => id));
  store.within('write', (sqlite) => {
    forgetSeries(
      sqlite,
      series.map(({ row }) => row),
    );
    for (const incident of retire(readIncidents(sqlite), ids, { at: now, seenAt: now }))
      writeAlertState(sqlite, INCIDENT + incident.key, incident);
  });
}
