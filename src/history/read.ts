import { describedFromHere } from './databases.js';
import type { Observation } from './observation.js';
import { hourOf, STATUSES } from './schema.js';
import type { Sqlite } from './sqlite.js';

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

export function readPoints(sqlite: Sqlite, { row }: StoredSeries, since: Date, until: Date): Point[] {
  return sqlite
    .select<[number, number]>(
      ['run.at', 'r.value'],
      `FROM _hours h
       CROSS JOIN _results r ON r.hour = h.hour AND r.series = h.series
       CROSS JOIN _runs run ON run.id = r.run
       WHERE h.series = ? AND h.hour BETWEEN ? AND ? AND run.at BETWEEN ? AND ?
         AND r.value IS NOT NULL AND r.status <> ${STATUSES.indexOf('error')}
       ORDER BY run.at, run.id`,
      row,
      hourOf(since),
      hourOf(until),
      since.getTime(),
      until.getTime(),
    )
    .map(([at, value]) => ({ at: new Date(at), value }));
}

export function readNote(sqlite: Sqlite, { row }: StoredSeries): unknown {
  return JSON.parse(sqlite.value<string>('json', 'FROM _notes WHERE series = ?', row) ?? 'null') ?? undefined;
}
