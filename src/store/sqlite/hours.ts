// Hourly summaries are rows of _hours, for the views, and are packed by the day in _days, for speed.
// A day that is not packed is read from its rows. Arguments count hours and days since 1970.
import { HOUR_MS } from '../../core/duration.js';
import type { StoredHour } from '../index.js';
import { type Summary, summarize } from '../summary.js';
import type { Sqlite } from './database.js';
import { STATUSES } from './schema.js';

interface HourSummary {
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

type HourRow = [hour: number, ...figures: (number | null)[]];

/** A series' first run of a day packs what it finds unpacked this far back, which is what a trend reads. */
const CATCH_UP_DAYS = 30;

const dayOf = (hour: number) => Math.floor(hour / 24);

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

/** The ranges from `first` to `last` that lie outside the days of `hours`. */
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
  sqlite.select<HourRow>(
    FIELDS,
    'FROM _hours WHERE series = ? AND hour BETWEEN ? AND ? ORDER BY hour',
    series,
    first,
    last,
  );

function writeHours(sqlite: Sqlite, hour: number, summaries: readonly HourSummary[]): void {
  sqlite.insertAll(
    'REPLACE INTO _hours',
    summaries.map(({ series, count, missing, warned, failed, values, ratios }) => [
      ...[series, hour, count, missing, warned, failed],
      ...[values.avg, values.max, values.p95, ratios.avg, ratios.max, ratios.p95],
    ]),
  );
  const day = dayOf(hour);
  const unpackedSeries: number[] = [];
  const days = summaries.flatMap(({ series, count, missing, failed, values: { avg, max, p95 } }) => {
    const known = doublesIn(sqlite.bytes('hours', 'FROM _days WHERE series = ? AND day = ?', series, day));
    if (known.length === 0) unpackedSeries.push(series);
    const row = packed([hour, count, missing, failed, avg, max, p95]);
    return known.length > 0 ? [[series, day, bytesOf(withHour(known, hour, row))]] : [];
  });
  sqlite.insertAll(
    'INSERT INTO _days',
    days,
    'ON CONFLICT (series, day) DO UPDATE SET hours = excluded.hours',
  );
  if (unpackedSeries.length > 0) packDays(sqlite, unpackedSeries, day - CATCH_UP_DAYS, day);
}

/** Inserts an hour into a packed day, or replaces it there. */
function withHour(day: Float64Array, hour: number, row: readonly number[]): Float64Array {
  let at = 0;
  while (at < day.length && (day[at] as number) < hour) at += FIELDS.length;
  return concat(concat(day.subarray(0, at), row), day.subarray(day[at] === hour ? at + FIELDS.length : at));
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
export function deleteHoursBefore(sqlite: Sqlite, hour: number): void {
  const ofAll = 'WHERE series IN (SELECT id FROM _series)';
  sqlite.run(`DELETE FROM _hours ${ofAll} AND hour < ?`, hour);
  sqlite.run(`DELETE FROM _days ${ofAll} AND day < ?`, Math.ceil(hour / 24));
}

type PackedResult = [status: number, value: number | null, ratio: number | null];

const RESULT_WIDTH = 3;
const [WARN, FAIL, ERROR] = (['warn', 'fail', 'error'] as const).map((status) => STATUSES.indexOf(status));

/**
 * The results of one hour, for some series of a run. A run sums its hour up anew from all of them. So that many runs
 * an hour stay cheap, _open_hours keeps each series' latest hour packed: a status, a value and a ratio for each result.
 */
export class OpenHour {
  private readonly bySeries = new Map<number, Float64Array>();

  constructor(
    private readonly sqlite: Sqlite,
    private readonly hour: number,
  ) {}

  /** Adds a result, and gives how many of its series came before it in the hour. */
  add(series: number, result: PackedResult): number {
    const earlier = this.bySeries.get(series) ?? this.read(series);
    this.bySeries.set(series, concat(earlier, packed(result)));
    return earlier.length / RESULT_WIDTH;
  }

  /** Writes the packed results, and the summaries of their hour. */
  save(): void {
    const all = [...this.bySeries];
    this.sqlite.insertAll(
      'REPLACE INTO _open_hours',
      all.map(([series, results]) => [series, this.hour, bytesOf(results)]),
    );
    writeHours(
      this.sqlite,
      this.hour,
      all.map(([series, results]) => summaryOf(series, results)),
    );
  }

  private read(series: number): Float64Array {
    const { sqlite, hour } = this;
    const where = 'WHERE hour = ? AND series = ?';
    const open = sqlite.bytes('results', `FROM _open_hours ${where}`, hour, series);
    if (open.length > 0) return doublesIn(open);
    const rows = sqlite.select<PackedResult>(
      ['status', 'value', 'ratio'],
      `FROM _results ${where}`,
      hour,
      series,
    );
    return new Float64Array(rows.flatMap(packed));
  }
}

function summaryOf(series: number, results: Float64Array): HourSummary {
  const values: number[] = [];
  const ratios: number[] = [];
  let [warned, failed] = [0, 0];
  for (let at = 0; at < results.length; at += RESULT_WIDTH) {
    const status = results[at];
    const value = results[at + 1] as number;
    const ratio = results[at + 2] as number;
    if (status === WARN) warned += 1;
    if (status === FAIL) failed += 1;
    // The value of a result with an error may be incomplete.
    if (status === ERROR || Number.isNaN(value)) continue;
    values.push(value);
    if (!Number.isNaN(ratio)) ratios.push(ratio);
  }
  const { length: count } = values;
  const missing = results.length / RESULT_WIDTH - count;
  return { series, count, missing, warned, failed, values: summarize(values), ratios: summarize(ratios) };
}

/** A blob holds doubles, with NaN for NULL. Every platform of the driver is little-endian. */
const packed = (row: readonly (number | null)[]) => row.map((figure) => figure ?? Number.NaN);

const bytesOf = ({ buffer, byteOffset, byteLength }: Float64Array): Buffer =>
  Buffer.from(buffer, byteOffset, byteLength);

const doublesIn = ({ buffer, byteOffset, byteLength }: Buffer): Float64Array =>
  new Float64Array(buffer, byteOffset, Math.floor(byteLength / Float64Array.BYTES_PER_ELEMENT));

function concat(first: Float64Array, second: ArrayLike<number>): Float64Array {
  const both = new Float64Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}
