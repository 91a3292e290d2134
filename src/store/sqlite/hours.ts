// Hourly summaries are rows of _hours, for the views, and are packed by the day in _days, for speed.
// A day that is not packed is read from its rows. Arguments count hours and days since 1970.

import type { StoredHour } from '../index.js';
import { HOUR_MS, type Summary } from '../summary.js';
import type { Sqlite } from './database.js';
import { bytesOf, doublesIn, joined } from './doubles.js';

export interface Tally {
  readonly series: number;
  readonly count: number;
  readonly missing: number;
  readonly warned: number;
  readonly failed: number;
  readonly values: Summary;
  readonly ratios: Summary;
}

/** What is packed of each hour. The hours of a day are in order. */
const FIELDS = ['hour', 'count', 'missing', 'failed', 'avg', 'max', 'p95'];

type Row = [hour: number, ...figures: (number | null)[]];

/** A series' first run of a day packs what it finds unpacked this far back, which is what a trend reads. */
const CATCH_UP_DAYS = 30;

const dayOf = (hour: number) => Math.floor(hour / 24);
const packed = (row: Row) => row.map((figure) => figure ?? Number.NaN);

export function readHours(sqlite: Sqlite, series: number, first: number, last: number): StoredHour[] {
  const days = sqlite.bytes(
    "group_concat(hours, '')",
    'FROM (SELECT hours FROM _days WHERE series = ? AND day BETWEEN ? AND ? ORDER BY day)',
    series,
    dayOf(first),
    dayOf(last),
  );
  const hours = unpack(doublesIn(days), first, last);
  const rest = gapsIn(hours, first, last).flatMap(([from, to]) => rowsOf(sqlite, series, from, to));
  if (rest.length === 0) return hours;
  return [...hours, ...unpack(rest.flatMap(packed), first, last)].sort((one, other) => one.hour - other.hour);
}

function unpack(doubles: ArrayLike<number>, first: number, last: number): StoredHour[] {
  const hours: StoredHour[] = [];
  for (let at = 0; at + FIELDS.length <= doubles.length; at += FIELDS.length) {
    const hour = doubles[at] as number;
    if (hour < first || hour > last) continue;
    // `| 0` keeps a count a small integer, which needs no memory of its own.
    const count = (doubles[at + 1] as number) | 0;
    hours.push({
      hour: hour * HOUR_MS,
      count,
      missing: (doubles[at + 2] as number) | 0,
      failed: (doubles[at + 3] as number) | 0,
      avg: count > 0 ? (doubles[at + 4] as number) : null,
      max: count > 0 ? (doubles[at + 5] as number) : null,
      p95: count > 0 ? (doubles[at + 6] as number) : null,
    });
  }
  return hours;
}

/** The stretches of hours that lie in none of the days of these. */
function gapsIn(hours: readonly StoredHour[], first: number, last: number): [number, number][] {
  const gaps: [number, number][] = [];
  let next = first;
  for (const { hour } of hours) {
    const midnight = dayOf(hour / HOUR_MS) * 24;
    if (midnight > next) gaps.push([next, midnight - 1]);
    next = midnight + 24;
  }
  return next <= last ? [...gaps, [next, last]] : gaps;
}

const rowsOf = (sqlite: Sqlite, series: number, first: number, last: number) =>
  sqlite.select<Row>(
    FIELDS,
    'FROM _hours WHERE series = ? AND hour BETWEEN ? AND ? ORDER BY hour',
    series,
    first,
    last,
  );

export function writeHours(sqlite: Sqlite, hour: number, tallies: readonly Tally[]): void {
  sqlite.insertAll(
    'REPLACE INTO _hours',
    tallies.map(({ series, count, missing, warned, failed, values, ratios }) => [
      ...[series, hour, count, missing, warned, failed],
      ...[values.avg, values.max, values.p95, ratios.avg, ratios.max, ratios.p95],
    ]),
  );
  const day = dayOf(hour);
  const begun: number[] = [];
  const days = tallies.flatMap(({ series, count, missing, failed, values: { avg, max, p95 } }) => {
    const known = doublesIn(sqlite.bytes('hours', 'FROM _days WHERE series = ? AND day = ?', series, day));
    if (known.length === 0) begun.push(series);
    const row = packed([hour, count, missing, failed, avg, max, p95]);
    return known.length > 0 ? [[series, day, bytesOf(withHour(known, hour, row))]] : [];
  });
  sqlite.insertAll(
    'INSERT INTO _days',
    days,
    'ON CONFLICT (series, day) DO UPDATE SET hours = excluded.hours',
  );
  if (begun.length > 0) packDays(sqlite, begun, day - CATCH_UP_DAYS, day);
}

/** Puts an hour in its place, or in that of its older self. */
function withHour(day: Float64Array, hour: number, row: readonly number[]): Float64Array {
  let at = 0;
  while (at < day.length && (day[at] as number) < hour) at += FIELDS.length;
  return joined(joined(day.subarray(0, at), row), day.subarray(day[at] === hour ? at + FIELDS.length : at));
}

function packDays(sqlite: Sqlite, series: readonly number[], first: number, last: number): void {
  const unpacked = sqlite.selectTexts<[number, number]>(
    ['s.value', 'd.value'],
    `FROM json_each(?) s CROSS JOIN json_each(?) d
     WHERE NOT EXISTS (SELECT 1 FROM _days WHERE series = s.value AND day = d.value)
       AND EXISTS (SELECT 1 FROM _hours WHERE series = s.value AND hour BETWEEN d.value * 24 AND d.value * 24 + 23)`,
    JSON.stringify(series),
    JSON.stringify(Array.from({ length: last - first + 1 }, (_, index) => first + index)),
  );
  sqlite.insertAll(
    'INSERT INTO _days',
    unpacked.map(([each, day]) => {
      const rows = rowsOf(sqlite, each, day * 24, day * 24 + 23);
      return [each, day, bytesOf(new Float64Array(rows.flatMap(packed)))];
    }),
  );
}

/** A day that loses some of its hours is no longer packed. */
export function forgetHoursBefore(sqlite: Sqlite, hour: number): void {
  const ofAll = 'WHERE series IN (SELECT id FROM _series)';
  sqlite.run(`DELETE FROM _hours ${ofAll} AND hour < ?`, hour);
  sqlite.run(`DELETE FROM _days ${ofAll} AND day < ?`, Math.ceil(hour / 24));
}
