import { fileOf } from './databases.js';
import { packDetails } from './details.js';
import { writeCurrent } from './latest.js';
import type { Observation } from './observation.js';
import { HOUR_MS, STATUSES } from './schema.js';
import type { Sqlite } from './sqlite.js';
import { summarize } from './summary.js';

type Graded = Pick<Observation, 'value' | 'ratio'> & { readonly status?: Observation['status'] };

const finite = (value: number | null) => (Number.isFinite(value) ? value : null);

/** Adds a run's results, and brings the summaries of their hour up to date. */
export function writeRun(
  sqlite: Sqlite,
  folder: string,
  at: number,
  observations: readonly Observation[],
  watcher?: string,
): void {
  const run = sqlite.insert('INSERT INTO _runs (at) VALUES (?)', at);
  const hour = Math.floor(at / HOUR_MS);
  const textId = textIds(sqlite);
  for (const observation of observations) {
    const { status, exactValue, message, thresholds, details } = observation;
    const series = seriesId(sqlite, folder, observation);
    if (observation.note !== undefined)
      sqlite.run('REPLACE INTO _notes VALUES (?, ?)', series, JSON.stringify(observation.note));
    const earlier = resultsIn(sqlite, hour, series);
    const [value, ratio] = [finite(observation.value), finite(observation.ratio)];
    const { template, figures } = packDetails({ details, value, ratio });
    sqlite.run(
      'INSERT INTO _results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      hour,
      series,
      earlier.length,
      run,
      STATUSES.indexOf(status),
      value,
      exactValue === String(value) ? null : exactValue,
      ratio,
      message,
      thresholds ? textId(thresholds) : null,
      template && textId(template),
      figures,
    );
    writeHour(sqlite, hour, series, [...earlier, { status, value, ratio }]);
    writeCurrent(sqlite, series, at, observation, watcher);
  }
}

/** Deletes the hours that ended by then, whole, so that each summary still agrees with its results. */
export function forgetBefore(sqlite: Sqlite, time: number): void {
  const hour = Math.floor(time / HOUR_MS);
  sqlite.run('DELETE FROM _results WHERE hour < ?', hour);
  sqlite.run('DELETE FROM _hours WHERE series IN (SELECT id FROM _series) AND hour < ?', hour);
  sqlite.run('DELETE FROM _runs WHERE at < ?', hour * HOUR_MS);
  sqlite.run('DELETE FROM _series WHERE NOT EXISTS (SELECT 1 FROM _hours WHERE series = _series.id)');
  for (const table of ['_notes', '_current'])
    sqlite.run(`DELETE FROM ${table} WHERE series NOT IN (SELECT id FROM _series)`);
}

/** A series goes by its latest name. A run that never reached the database does not know which it is. */
function seriesId(
  sqlite: Sqlite,
  folder: string,
  { series, kind, name, database, unit }: Observation,
): number {
  const file = fileOf(database, folder);
  const [known] = sqlite.select<[number, string, string]>(
    ['id', 'name', 'database'],
    'FROM _series WHERE key = ? AND file = ?',
    series,
    file,
  );
  if (!known)
    return sqlite.insert(
      'INSERT INTO _series VALUES (NULL, ?, ?, ?, ?, ?, ?)',
      series,
      file,
      kind,
      name,
      database,
      unit,
    );
  const [id, knownName, knownDatabase] = known;
  if (knownName !== name || knownDatabase === '') {
    sqlite.run('UPDATE _series SET name = ?, database = ? WHERE id = ?', name, knownDatabase || database, id);
  }
  return id;
}

function textIds(sqlite: Sqlite): (text: string) => number {
  const known = new Map<string, number>();
  return (text) => {
    const id =
      known.get(text) ??
      sqlite.value<number>('id', 'FROM _texts WHERE text = ?', text) ??
      sqlite.insert('INSERT INTO _texts (text) VALUES (?)', text);
    known.set(text, id);
    return id;
  };
}

function resultsIn(sqlite: Sqlite, hour: number, series: number): Graded[] {
  return sqlite
    .select<[number, number | null, number | null]>(
      ['status', 'value', 'ratio'],
      'FROM _results WHERE hour = ? AND series = ?',
      hour,
      series,
    )
    .map(([status, value, ratio]) => ({ status: STATUSES[status], value, ratio }));
}

function writeHour(sqlite: Sqlite, hour: number, series: number, results: readonly Graded[]): void {
  // The value beside an error is at best a part of the truth.
  const measured = results.filter(({ status, value }) => status !== 'error' && value !== null);
  const values = summarize(measured.map(({ value }) => value));
  const ratios = summarize(measured.map(({ ratio }) => ratio));
  sqlite.run(
    'INSERT OR REPLACE INTO _hours VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
    series,
    hour,
    measured.length,
    results.length - measured.length,
    results.filter(({ status }) => status === 'warn').length,
    results.filter(({ status }) => status === 'fail').length,
    ...[values, ratios].flatMap(({ avg, max, p95 }) => [avg, max, p95]),
  );
}
