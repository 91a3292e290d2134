import { setTimeout as sleep } from 'node:timers/promises';
import { diagnosticsOf } from '../core/diagnostic.js';
import type { Source } from '../core/span.js';
import { diagnosticLine } from '../report/diagnostics.js';
import type { Log } from './log.js';
import type { Monitor } from './monitor.js';
import type { Plan } from './plan.js';

const POLL_MS = 1000;

export interface Files {
  /** As last read. */
  readonly sources: readonly Source[];
  /** Changes when any of the files does. */
  fingerprint(): Promise<string>;
  plan(): Promise<Plan>;
}

/**
 * Until the signal, gives the monitor a new plan after each edit. Files are polled, since
 * change events are lost on network drives, in containers, and when an editor or git replaces a file.
 */
export async function followEdits(
  monitor: Monitor,
  files: Files,
  loaded: string,
  log: Log,
  signal: AbortSignal,
): Promise<void> {
  let [tried, seen] = [loaded, loaded];
  while (await sleep(POLL_MS, true, { signal }).catch(() => false)) {
    const current = await files.fingerprint();
    // A file that is still being written looks different each time.
    const isSettled = current === seen;
    seen = current;
    if (!isSettled || current === tried) continue;
    tried = current;
    try {
      const plan = await files.plan();
      await monitor.follow(plan);
      monitor.brokenEdit = undefined;
      log(`Reloaded: ${summaryOf(plan)}`);
    } catch (error) {
      if (signal.aborted) return;
      const faults = diagnosticsOf(error).slice(0, 3).map(diagnosticLine);
      monitor.brokenEdit = `An edit could not be loaded, so the old checks are still running. ${faults.join(' ')}`;
      log(monitor.brokenEdit);
    }
  }
}

export function summaryOf({ jobs, diagnostics }: Plan): string {
  const names = jobs.map(({ name, timetable: { text } }) =>
    name.endsWith(text) ? name : `${name}, ${text}`,
  );
  const shown = names.length > 5 ? [...names.slice(0, 5), `and ${names.length - 5} more jobs`] : names;
  return [`${shown.join('; ')}.`, ...diagnostics.map(diagnosticLine)].join(' ');
}
