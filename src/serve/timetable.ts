import { Cron } from 'croner';
import { fault } from '../core/diagnostic.js';
import { formatDuration, SECONDS_IN } from '../core/duration.js';

/** When a job runs. Times are milliseconds since 1970. */
export interface Timetable {
  readonly text: string;
  /** The run after the one that was due and has now ended. Ticks that it outlasted are skipped. */
  next(due: number, now: number): number;
}

/** Of dbt sources and pipelines, in seconds. */
export const DEFAULT_INTERVAL = 15 * SECONDS_IN.minute;

export function every(seconds: number): Timetable {
  const period = seconds * 1000;
  return {
    text: `every ${seconds < 1 ? `${seconds}s` : formatDuration(seconds)}`,
    next: (due, now) => due + period * (Math.floor(Math.max(0, now - due) / period) + 1),
  };
}

export function cron(pattern: string, timezone: string): Timetable {
  const times = new Cron(pattern, { timezone });
  if (!times.nextRun())
    throw fault('signature', `The schedule USING CRON ${pattern} ${timezone} never comes`);
  return {
    text: `cron ${pattern} ${timezone}`,
    next: (_, now) => times.nextRun(new Date(now))?.getTime() ?? Number.POSITIVE_INFINITY,
  };
}
