import { SECONDS_IN } from '../../core/duration.js';
import type { RunOptions } from '../../suites/sql/index.js';
import type { Job } from '../job.js';

const MIN_PAUSE_MS = 5000;

/** A signal that is slow to get, such as a count, may take this share of the time. */
const POLLING_SHARE = 0.05;

/** A table that nothing loads any more gives no signal, and its last pass must not stand for ever. */
const REGARDLESS_MS = SECONDS_IN.hour * 1000;

/** What could not be measured is tried again sooner. */
const RETRY_MS = SECONDS_IN.minute * 1000;

/** Polls a signal, and measures when it has changed or cannot be had. */
export function onChanges(
  signalOf: (options: RunOptions) => Promise<string>,
  measure: Job['run'],
): Pick<Job, 'timetable' | 'run'> {
  let last: { signal?: string; holdsUntil: number } = { holdsUntil: 0 };
  let pause = MIN_PAUSE_MS;
  let lastCost = 0;
  return {
    timetable: {
      text: 'on changes',
      next: (_, now) => Math.min(now + pause, Math.max(last.holdsUntil, now + MIN_PAUSE_MS)),
    },
    async run(options) {
      const started = Date.now();
      // Taken before the measuring, so that a write during it shows at the next poll.
      const signal = await signalOf(options).catch(() => undefined);
      const cost = Date.now() - started;
      // One slow poll may only have waited for a connection.
      pause = Math.max(MIN_PAUSE_MS, Math.min(cost, lastCost) / POLLING_SHARE);
      lastCost = cost;
      if (signal === last.signal && started < last.holdsUntil) return undefined;

      last = { signal, holdsUntil: started + RETRY_MS };
      const measured = await measure(options);
      if (signal !== undefined && measured?.report.summary.error === 0 && measured.results.length > 0)
        last.holdsUntil = started + REGARDLESS_MS;
      return measured;
    },
  };
}
