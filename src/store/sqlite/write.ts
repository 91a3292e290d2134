import type { NewRun } from '../index.js';
import { HOUR_MS } from '../summary.js';
import { batchesOf } from './batches.js';
import type { Sqlite } from './database.js';
import { packDetails } from './details.js';
import { forgetHoursBefore, writeHours } from './hours.js';
import { OpenHour } from './open-hours.js';
import { hourOf, STATUSES } from './schema.js';
import { type Entry, enter } from './series.js';

interface Run {
  readonly id: number;
  readonly hour: number;
  readonly textId: (text: string) => number;
}

const finite = (value: number | null) => (Number.isFinite(value) ? value : null);

/** Adds a run's results to the history, and brings the summaries of their hour up to date. */
export function writeRun(sqlite: Sqlite, { at, results }: NewRun): void {
  const run = {
    id: sqlite.insert('INSERT INTO _runs (at) VALUES (?)', at),
    hour: hourOf(at),
    textId: textIds(sqlite),
  };
  const entries = enter(sqlite, results);
  // A few at a time, so that memory does not grow with the results that their hour already holds.
  for (const batch of batchesOf(entries)) writeResults(sqlite, run, batch);
  sqlite.insertAll(
    'REPLACE INTO _notes',
    entries
      .filter(({ observation }) => observation.note !== undefined)
      .map(({ series, observation }) => [series, JSON.stringify(observation.note)]),
  );
}

function writeResults(sqlite: Sqlite, { id: run, hour, textId }: Run, entries: readonly Entry[]): void {
  const open = new OpenHour(sqlite, hour);
  const results = entries.map(({ series, observation }) => {
    const { exactValue, message, thresholds, details } = observation;
    const status = STATUSES.indexOf(observation.status);
    const [value, ratio] = [finite(observation.value), finite(observation.ratio)];
    const { template, figures } = packDetails({ details, value, ratio });
    return [
      hour,
      series,
      open.add(series, [status, value, ratio]),
      run,
      status,
      value,
      exactValue === String(value) ? null : exactValue,
      ratio,
      message,
      thresholds ? textId(thresholds) : null,
      template && textId(template),
      figures,
    ];
  });
  sqlite.insertAll('INSERT INTO _results', results);
  writeHours(sqlite, hour, open.save());
}

/** Deletes the hours that ended by then, whole, so that each summary still agrees with its results. Tells whether a series ended. */
export function forgetBefore(sqlite: Sqlite, time: number): boolean {
  const hour = hourOf(time);
  for (const table of ['_results', '_open_hours']) sqlite.run(`DELETE FROM ${table} WHERE hour < ?`, hour);
  forgetHoursBefore(sqlite, hour);
  sqlite.run('DELETE FROM _runs WHERE at < ?', hour * HOUR_MS);
  const ended = sqlite.run(
    'DELETE FROM _series WHERE NOT EXISTS (SELECT 1 FROM _hours WHERE series = _series.id)',
  );
  for (const table of ['_notes', '_current'])
    sqlite.run(`DELETE FROM ${table} WHERE series NOT IN (SELECT id FROM _series)`);
  return ended > 0;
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
