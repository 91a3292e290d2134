import type { Observation } from '../observation.js';
import type { Sqlite } from './database.js';
import { unpackDetails } from './details.js';
import { readSeries, type StoredSeries } from './read.js';
import { STATUSES } from './schema.js';
import type { Entry } from './series.js';

/** How a series stands. Times are milliseconds since 1970. */
export interface Latest extends Observation {
  readonly stored: StoredSeries;
  readonly at: number;
  /** When it took this status. Null for a result from before that was kept. */
  readonly since: number | null;
  readonly watcher: string | null;
}

/** A run as of an earlier time changes nothing, and a one-off run leaves the watcher as it is. */
export function writeCurrent(sqlite: Sqlite, at: number, entries: readonly Entry[], watcher?: string): void {
  sqlite.insertAll(
    'INSERT INTO _current (series, at, status, since, background, watcher)',
    entries.map(({ series, observation: { status, background } }) => [
      series,
      at,
      STATUSES.indexOf(status),
      at,
      background ? JSON.stringify(background) : null,
      watcher ?? null,
    ]),
    `ON CONFLICT (series) DO UPDATE SET
       since = iif(status = excluded.status, since, excluded.since),
       at = excluded.at, status = excluded.status, background = excluded.background,
       watcher = coalesce(excluded.watcher, watcher), is_retired = 0
     WHERE excluded.at >= at`,
  );
}

export function retire(sqlite: Sqlite, watcher: string, ids: readonly string[]): void {
  for (const id of ids)
    sqlite.run(
      'UPDATE _current SET is_retired = 1 WHERE watcher = ? AND series IN (SELECT id FROM _series WHERE key = ?)',
      watcher,
      id,
    );
}

/** Leaves these rows of _series out of the latest results, whoever measured them. */
export function forgetSeries(sqlite: Sqlite, rows: readonly number[]): void {
  // A result from before _current was kept has no row there.
  for (const row of rows)
    sqlite.run(
      'INSERT INTO _current VALUES (?, 0, -1, 0, NULL, NULL, 1) ON CONFLICT (series) DO UPDATE SET is_retired = 1',
      row,
    );
}

/** When each retired series of a watcher was last measured, by its id. */
export function readRetired(sqlite: Sqlite, watcher: string): Map<string, number> {
  const from = 'FROM _current c CROSS JOIN _series s ON s.id = c.series WHERE is_retired = 1 AND watcher = ?';
  return new Map(sqlite.selectTexts<[string, number]>(['s.key', 'c.at'], from, watcher));
}

type Text = string | null;
type Figure = number | null;
type Row = [number, number, number, Figure, Text, Figure, Text, Text, Text, Text, Figure, Text, Text];

const COLUMNS = [
  ...['s.id', 'run.at', 'r.status', 'r.value', 'r.exact', 'r.ratio', 'r.message', 'limits.text'],
  ...['template.text', 'r.figures', 'c.since', 'c.background', 'c.watcher'],
];

const LAST_RESULTS = `FROM _series s
  CROSS JOIN _results r ON r.series = s.id AND (r.hour, r.nth) = (
    SELECT hour, nth FROM _results CROSS JOIN _runs ON _runs.id = run
    WHERE series = s.id AND hour = (SELECT max(hour) FROM _hours WHERE series = s.id)
    ORDER BY at DESC, nth DESC LIMIT 1)
  CROSS JOIN _runs run ON run.id = r.run
  LEFT JOIN _texts limits ON limits.id = r.thresholds
  LEFT JOIN _texts template ON template.id = r.template
  LEFT JOIN _current c ON c.series = s.id
  WHERE c.is_retired IS NOT 1 AND (c.at IS NULL OR c.at <= run.at)`;

/** The latest result of every series that has not been retired. */
export function readLatest(sqlite: Sqlite, folder: string): Latest[] {
  const rows = new Map(sqlite.select<Row>(COLUMNS, LAST_RESULTS).map((row) => [row[0], row]));
  return readSeries(sqlite, folder).flatMap((stored) => {
    const row = rows.get(stored.row);
    return row ? latestOf(stored, row) : [];
  });
}

function latestOf(stored: StoredSeries, row: Row): Latest {
  const [
    ,
    at,
    status,
    value,
    exact,
    ratio,
    message,
    thresholds,
    template,
    figures,
    since,
    background,
    watcher,
  ] = row;
  const { id, kind, name, database, unit } = stored;
  return {
    stored,
    series: id,
    kind,
    name,
    database,
    unit,
    status: STATUSES[status] ?? 'error',
    value,
    exactValue: exact ?? value?.toString() ?? null,
    ratio,
    thresholds: thresholds ?? undefined,
    message,
    details: unpackDetails(template, figures, { value, ratio }),
    background: background === null ? undefined : JSON.parse(background),
    at,
    since,
    watcher,
  };
}
