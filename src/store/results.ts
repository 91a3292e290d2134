import type { Status } from '../core/report.js';
import type { Sqlite } from './sqlite/database.js';
import type { StoredSeries } from './sqlite/read.js';
import { HOUR_MS, STATUSES } from './sqlite/schema.js';

export interface StoredResult {
  /** In milliseconds since 1970. */
  readonly at: number;
  readonly status: Status;
  readonly value: number | null;
}

/** Every result between two times, oldest first, with NULLs and errors. */
export function readResults(sqlite: Sqlite, { row }: StoredSeries, since: number, until: number) {
  return sqlite
    .select<[number, number, number | null]>(
      ['run.at', 'r.status', 'r.value'],
      `FROM _hours h
       CROSS JOIN _results r ON r.hour = h.hour AND r.series = h.series
       CROSS JOIN _runs run ON run.id = r.run
       WHERE h.series = ? AND h.hour BETWEEN ? AND ? AND run.at BETWEEN ? AND ?
       ORDER BY run.at, run.id`,
      row,
      Math.floor(since / HOUR_MS),
      Math.floor(until / HOUR_MS),
      since,
      until,
    )
    .map(([at, status, value]): StoredResult => ({ at, status: STATUSES[status] ?? 'error', value }));
}
