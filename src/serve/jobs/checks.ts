import type { Trace } from '../../core/report.js';
import { idOf } from '../../measure/results.js';
import { checkObservations } from '../../report/observations.js';
import { Past } from '../../store/past.js';
import type { Store } from '../../store/sqlite/index.js';
import type { RunOptions } from '../../suites/sql/index.js';
import type { Batch, WatchedScript } from '../../suites/sql/watch/index.js';
import type { Job } from '../job.js';
import { cron, every } from '../timetable.js';
import { onChanges } from './on-changes.js';

export function checksJob(script: WatchedScript, batch: Batch, store: Store): Job {
  const { connection, schedule, table } = batch;

  async function run(options: RunOptions) {
    const history = new Past(async (read) => read(store));
    const traces = new Map<string, Trace>();
    const report = await script.measure(batch, { ...options, history, traces });
    return checkObservations(report, traces, history.notes);
  }

  const timing =
    schedule.kind === 'onChanges'
      ? onChanges((options) => script.changeSignal(batch, options), run)
      : {
          run,
          timetable:
            schedule.kind === 'cron' ? cron(schedule.pattern, schedule.zone) : every(schedule.seconds),
        };
  const name = `checks of ${table ?? connection.name}, ${timing.timetable.text}`;
  const standIn = { series: idOf({ connection, key: name }), database: connection.target.description };
  return { ...timing, name, connection: connection.name, standIn: { ...standIn, kind: 'check' } };
}
