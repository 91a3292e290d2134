import { SECONDS_IN } from '../core/duration.js';
import type { TimeUnit } from './ast/index.js';

const SPELLINGS: Record<TimeUnit, string> = {
  year: 'year years y yy yyy yyyy yr yrs',
  quarter: 'quarter quarters q qtr qtrs',
  month: 'month months mm mon mons',
  week: 'week weeks w wk weekofyear woy wy',
  day: 'day days d dd dayofmonth',
  hour: 'hour hours h hh hr hrs',
  minute: 'minute minutes m mi min mins',
  second: 'second seconds s sec secs',
  millisecond: 'millisecond milliseconds ms msec msecs',
  microsecond: 'microsecond microseconds us usec usecs',
};

export const TIME_UNITS = Object.keys(SPELLINGS) as TimeUnit[];

const UNITS = new Map(
  TIME_UNITS.flatMap((unit) => SPELLINGS[unit].split(' ').map((spelling) => [spelling, unit] as const)),
);

/** The unit that a word stands for in Snowflake, where `m` is a minute and `mm` a month. */
export function timeUnit(word: string): TimeUnit | undefined {
  return UNITS.get(word.toLowerCase());
}

/** The seconds in each unit of fixed length, which months, quarters and years are not. */
export const UNIT_SECONDS: Partial<Record<TimeUnit, number>> = {
  ...SECONDS_IN,
  millisecond: 1e-3,
  microsecond: 1e-6,
};
