import { describedFromHere } from '../databases.js';
import type { Observation } from '../observation.js';
import type { Sqlite } from './database.js';
import { hourOf, STATUSES } from './schema.js';

export interface StoredSeries extends Pick<Observation, 'kind' | 'name' | 'database' | 'unit'> {
  readonly id: string;
  readonly row: number;
  /** Its id means another DuckDB file in the working folder. */
  readonly isOfAnotherFolder: boolean;
}

export interface Point {
  readonly at: Date;
  readonly value: number;
}

export function readSeries(sqlite: Sqlite, folder: string): StoredSeries[] {
  return sqlite
    .selectTexts<[number, string, string, Observation['kind'], string, string, Observation['unit']]>(
      ['id', 'key', 'file', 'kind', 'name', 'database', 'unit'],
      'FROM _series',
    )
    .map(([row, id, file, kind, name, written, unit]) => {
      const database = describedFromHere(written, file, folder);
      return { row, id, kind, name, database, unit, isOfAnotherFolder: database !== written };
    });
}

/** The values of a stretch of time, in brief. */
export interface Extent {
  readonly count: number;
  readonly least: number;
  readonly first: Point;
}

const VALUES = `FROM _hours h
  CROSS JOIN _results r ON r.hour = h.hour AND r.series = h.series
  CROSS JOIN _runs run ON run.id = r.run
  WHERE h.series = ? AND h.hour BETWEEN ? AND ? AND run.at BETWEEN ? AND ?
    AND r.value IS NOT NULL AND r.status <> ${STATUSES.indexOf('error')}`;

const rangeOf = ({ row }: StoredSeries, since: Date, until: Date) => [
  row,
  hourOf(since),
  hourOf(until),
  since.getTime(),
  until.getTime(),
];

/** A `most` of -1 is no limit. */
export function readPoints(
  sqlite: Sqlite,
  series: StoredSeries,
  since: Date,
  until: Date,
  most = -1,
): Point[] {
  return sqlite
    .select<[number, number]>(
      ['run.at', 'r.value'],
      `${VALUES} ORDER BY h.hour, run.at, run.id LIMIT ?`,
      ...rangeOf(series, since, until),
      most,
    )
    .map(([at, value]) => ({ at: new Date(at), value }));
}

/** Undefined when there are no values. */
export function readExtent(
  sqlite: Sqlite,
  series: StoredSeries,
  since: Date,
  until: Date,
): Extent | undefined {
  const [first] = readPoints(sqlite, series, since, until, 1);
  const [all] = sqlite.select<[number, number]>(
    ['count(*)', 'min(r.value)'],
    VALUES,
    ...rangeOf(series, since, until),
  );
  return first && all && { count: all[0], least: all[1], first };
}

export function readNote(sqlite: Sqlite, { row }: StoredSeries): unknown {
  return JSON.parse(sqlite.value<string>('json', 'FROM _notes WHERE series = ?', row) ?? 'null') ?? undefined;
}
