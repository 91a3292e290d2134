import type { Extent, Point } from '../index.js';
import type { Sqlite } from './database.js';
import { hourOf, STATUSES } from './schema.js';

const RESULTS = `FROM _hours h
  CROSS JOIN _results r ON r.hour = h.hour AND r.series = h.series
  CROSS JOIN _runs run ON run.id = r.run
  WHERE h.series = ? AND h.hour BETWEEN ? AND ? AND run.at BETWEEN ? AND ?`;

const VALUES = `${RESULTS} AND r.value IS NOT NULL AND r.status <> ${STATUSES.indexOf('error')}`;

const IN_ORDER = 'ORDER BY h.hour, run.at, run.id';

const rangeOf = (series: number, since: number, until: number) => [
  series,
  hourOf(since),
  hourOf(until),
  since,
  until,
];

export function readPoints(sqlite: Sqlite, series: number, since: number, until: number): Point[] {
  return sqlite
    .select<[number, number, number | null]>(
      ['run.at', 'r.status', 'r.value'],
      `${RESULTS} ${IN_ORDER}`,
      ...rangeOf(series, since, until),
    )
    .map(([at, status, value]) => ({ at, status: STATUSES[status] ?? 'error', value }));
}

export function readExtent(sqlite: Sqlite, series: number, since: number, until: number): Extent | undefined {
  const range = rangeOf(series, since, until);
  const first = sqlite.row<[number, number]>(
    ['run.at', 'r.value'],
    `${VALUES} ${IN_ORDER} LIMIT 1`,
    ...range,
  );
  const all = sqlite.row<[number, number]>(['count(*)', 'min(r.value)'], VALUES, ...range);
  return first && all && { count: all[0], least: all[1], first: { at: first[0], value: first[1] } };
}

export function readNote(sqlite: Sqlite, series: number): unknown {
  return (
    JSON.parse(sqlite.value<string>('json', 'FROM _notes WHERE series = ?', series) ?? 'null') ?? undefined
  );
}
