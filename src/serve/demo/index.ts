import { toStored } from '../../app/stored.js';
import { loadSettings } from '../../config/load.js';
import { SECONDS_IN } from '../../core/duration.js';
import { measureSuite } from '../../measure/suite.js';
import type { Store } from '../../store/index.js';
import { type Batch, record } from '../../store/latest.js';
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
  return {
    sources,
    fingerprint: async () => '',
    async plan() {
      const plan = await planOf({ settings: await loadSettings({}, {}), sources, env: {} }, signal);
      const measureAt = (time: number, options = {}) =>
        measureSuite(plan.workspace, pipelinesAt(time, began), options);
      const week: Batch[] = [];
      for (let at = began - SECONDS_IN.week * 1000; at < began; at += DEFAULT_INTERVAL * 1000)
        week.push({ at, results: (await measureAt(at)).results.map((result) => toStored(result)) });
      await store.update((state) => week.map((batch) => record(state, batch)));
      const pipelines: Job = {
        ...{ name: 'generated pipelines', kind: 'pipeline', series: 'demo', database: 'generated' },
        timetable: every(SECONDS_IN.minute),
        run: (options) => measureAt(Date.now(), options),
      };
      return { ...plan, jobs: [...plan.jobs, pipelines] };
    },
  };
}
