import { fileOf } from '../databases.js';
import type { Observation } from '../observation.js';
import type { Sqlite } from './database.js';

/** An observation, and the row of its series. */
export interface Entry {
  readonly series: number;
  readonly observation: Observation;
}

type Row = [key: string, file: string, id: number, name: string, database: string];

/** Finds or adds each series. It goes by its latest name. A run that never reached the database does not know which it is. */
export function enter(sqlite: Sqlite, folder: string, observations: readonly Observation[]): Entry[] {
  const rows = sqlite.selectTexts<Row>(
    ['key', 'file', 'id', 'name', 'database'],
    'FROM _series WHERE key IN (SELECT value FROM json_each(?))',
    JSON.stringify(observations.map(({ series }) => series)),
  );
  const known = new Map(rows.map((row) => [`${row[0]}\0${row[1]}`, row]));
  return observations.map((observation) => {
    const { series: key, kind, name, database, unit } = observation;
    const file = fileOf(database, folder);
    const add = () =>
      sqlite.insert(
        'INSERT INTO _series VALUES (NULL, ?, ?, ?, ?, ?, ?)',
        key,
        file,
        kind,
        name,
        database,
        unit,
      );
    const [, , id, knownName, knownDatabase] = known.get(`${key}\0${file}`) ?? [
      key,
      file,
      add(),
      name,
      database,
    ];
    const row: Row = [key, file, id, name, knownDatabase || database];
    if (knownName !== name || knownDatabase !== row[4])
      sqlite.run('UPDATE _series SET name = ?, database = ? WHERE id = ?', name, row[4], id);
    known.set(`${key}\0${file}`, row);
    return { series: id, observation };
  });
}
