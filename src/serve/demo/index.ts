import { loadSettings } from '../../config/load.js';
import { SECONDS_IN } from '../../core/duration.js';
import type { Store } from '../../store/sqlite/index.js';
import type { Job } from '../job.js';
import { planOf } from '../plan.js';
import type { Files } from '../reload.js';
import { DEFAULT_INTERVAL, every } from '../timetable.js';
import { pipelinesAt } from './pipelines.js';

const CHECKS = `CREATE TABLE customers (id INT, email VARCHAR);
INSERT INTO customers VALUES (1, 'one@example.com'), (2, NULL), (3, 'three@example.com'), (4, 'four@example.com');

ALTER TABLE customers SET DATA_METRIC_SCHEDULE = '1 MINUTE';
ALTER TABLE customers ADD DATA METRIC FUNCTION
  DUPLICATE_COUNT ON (id) EXPECTATION is_key (VALUE = 0),
  NULL_PERCENT ON (email) EXPECTATION reachable (VALUE < 10) SEVERITY WARN;
`;

/** Real checks of a table in memory, and pipelines whose week of history, and whose present, are generated. */
export function demoFiles(store: Store, signal: AbortSignal): Files {
  const sources = [{ file: 'demo.sql', text: CHECKS }];
  const began = Date.now();
  const pipelines: Job = {
    name: 'generated pipelines',
    timetable: every(SECONDS_IN.minute),
    standIn: { series: 'demo', kind: 'pipeline', database: 'generated' },
    run: async () => pipelinesAt(Date.now(), began),
  };
  return {
    sources,
    fingerprint: async () => '',
    async plan() {
      store.within('write', () => {
        for (let time = began - SECONDS_IN.week * 1000; time < began; time += DEFAULT_INTERVAL * 1000)
          store.record(new Date(time), pipelinesAt(time, began));
      });
      const plan = await planOf({ settings: await loadSettings({}, {}), sources, env: {} }, store, signal);
      return { ...plan, jobs: [...plan.jobs, pipelines] };
    },
  };
}
