import { HOUR_MS } from '../../store/summary.js';
import { type TrendHour, totalsOf, type Window } from './model.js';

const BARS = '▁▂▃▄▅▆▇█';
const MOST_MARKS = 32;

export const NO_RUN = '·';
export const NO_VALUE = '!';

export function hoursPerMark({ since, now }: Window): number {
  return Math.ceil((now.getTime() - since.getTime() + 1) / HOUR_MS / MOST_MARKS);
}

/** Drawn from zero, so that a little noise looks little. */
export function sparkline(hours: readonly TrendHour[], window: Window): string {
  const [since, span] = [window.since.getTime(), hoursPerMark(window)];
  const markOf = (time: number) => Math.max(0, Math.floor((time - since) / HOUR_MS / span));
  const marks = Array.from({ length: markOf(window.now.getTime()) + 1 }, (): TrendHour[] => []);
  for (const hour of hours) (marks[markOf(hour.hour)] ?? marks.at(-1))?.push(hour);

  const totals = marks.map(totalsOf);
  const levels = totals.map(({ avg }) => avg ?? 0);
  const [low, high] = [Math.min(0, ...levels), Math.max(0, ...levels)];
  return totals
    .map(({ count, missing, avg }) => {
      if (missing > 0) return NO_VALUE;
      if (count === 0) return NO_RUN;
      return BARS[Math.round((((avg ?? 0) - low) / (high - low || 1)) * (BARS.length - 1))];
    })
    .join('');
}
