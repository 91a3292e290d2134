import { exact } from '../../core/exact.js';
import { DAY, earliest, floorTo, formatDate, latest, SECOND, toInstant, toLocal } from '../../core/time.js';
import type { AgeFunction } from '../../metrics/catalogue/freshness.js';
import type { Calendar } from './source.js';

/** Past this, every day counts: the data is stale on any calendar, and year 1 must not cost a loop of a million days. */
const MOST_DAYS = 3660n;

/** 1 January 1970 was a Thursday. */
const weekdayOf = (day: bigint) => Number((((day / DAY + 3n) % 7n) + 7n) % 7n) + 1;

/** Time passes only on the calendar's days, which start at midnight in the zone. */
export function ageingBy({ days, holidays }: Calendar, zone: string): AgeFunction {
  return (from, to) => {
    const [start, end] = [floorTo(from, SECOND), floorTo(to, SECOND)];
    const lastDay = floorTo(toLocal(end, zone), DAY);
    let age = end - start;
    for (
      let day = lastDay;
      day > lastDay - MOST_DAYS * DAY && toInstant(day + DAY, zone) > start;
      day -= DAY
    ) {
      if (days.includes(weekdayOf(day)) && !holidays.includes(formatDate(day))) continue;
      age -= earliest([toInstant(day + DAY, zone), end]) - latest([toInstant(day, zone), start]);
    }
    return exact(age / SECOND);
  };
}
