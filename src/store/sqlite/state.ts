// The state as rows. The JSON of a row of _current is a result's background, which older releases read too,
// with the rest of the result under `result`. Their own rows lack that key.
import { changesOf, type Latest, type OutboxRow, type State } from '../index.js';
import type { Sqlite } from './database.js';
import { unpackDetails } from './details.js';
import { STATUSES } from './schema.js';
import { databaseFromHere, rowOf, upsertSeries } from './series.js';

export function readState(sqlite: Sqlite): State {
  const alerts = sqlite.selectTexts<[string, string]>(['key', 'json'], 'FROM _alerts');
  const outbox = sqlite.select<[string, number, number, string]>(
    ['target', 'due', 'attempts', 'json'],
    'FROM _outbox ORDER BY id',
  );
  const messages = outbox.map(
    ([target, due, attempts, json]): OutboxRow => ({ target, due, attempts, content: JSON.parse(json) }),
  );
  const silences = sqlite.selectTexts<[string, Text, number, number]>(
    ['pattern', 'reason', 'since', 'until'],
    'FROM _silences',
  );
  return {
    latest: new Map(readLatest(sqlite)),
    alerts: new Map(alerts.map(([key, json]) => [key, JSON.parse(json)])),
    outbox: new Map(messages.map((row) => [row.content.message.id, row])),
    silences: silences.map(([pattern, reason, since, until]) => ({ pattern, reason, since, until })),
    newRuns: [],
  };
}

function readLatest(sqlite: Sqlite): [string, Latest][] {
  const rows = sqlite.selectTexts<[number, string, string, string | null]>(
    ['s.id', 's.file', 's.database', 'c.background'],
    'FROM _series s LEFT JOIN _current c ON c.series = s.id WHERE c.is_retired IS NOT 1',
  );
  return rows.flatMap(([row, file, storedDatabase, json]) => {
    const { result, ...rest } = JSON.parse(json ?? '{}');
    const background = Object.keys(rest).length > 0 ? rest : undefined;
    const latest: Latest | undefined = result ?? fromHistory(sqlite, row);
    if (!latest) return [];
    const database = databaseFromHere(storedDatabase, file, sqlite.folder);
    const key = database === storedDatabase ? latest.series : `${latest.series} ${file}`;
    return [[key, { ...latest, database, background }]];
  });
}

type Text = string | null;
type Figure = number | null;
type SeriesCells = [string, Latest['kind'], string, Latest['unit'], Figure, Text];
type ResultCells = [number, number, Figure, Text, Figure, Text, Text, Text, Text];

/** The latest result of an older row is the last in its history. */
function fromHistory(sqlite: Sqlite, row: number): Latest | undefined {
  const described = ['s.key', 's.kind', 's.name', 's.unit', 'c.since', 'c.watcher'];
  const graded = ['run.at', 'r.status', 'r.value', 'r.exact', 'r.ratio', 'r.message'];
  const found = sqlite.row<[...SeriesCells, ...ResultCells]>(
    [...described, ...graded, 'limits.text', 'template.text', 'r.figures'],
    `FROM _series s
     CROSS JOIN _results r ON r.series = s.id AND r.hour = (SELECT max(hour) FROM _hours WHERE series = s.id)
     CROSS JOIN _runs run ON run.id = r.run
     LEFT JOIN _texts limits ON limits.id = r.thresholds
     LEFT JOIN _texts template ON template.id = r.template
     LEFT JOIN _current c ON c.series = s.id
     WHERE s.id = ? ORDER BY run.at DESC, r.nth DESC LIMIT 1`,
    row,
  );
  if (!found) return undefined;
  const [series, kind, name, unit, since, watcher, ...cells] = found;
  const [at, status, value, exact, ratio, message, thresholds, template, figures] = cells;
  return {
    ...{ series, kind, name, database: '', unit, value, ratio, message, at, since },
    status: STATUSES[status] ?? 'error',
    exactValue: exact ?? value?.toString() ?? null,
    thresholds: thresholds ?? undefined,
    details: unpackDetails(template, figures, { value, ratio }),
    watcher: watcher ?? undefined,
  };
}

const BY_MESSAGE_ID = "id = (SELECT id FROM _outbox WHERE json_extract(json, '$.message.id') = ?)";

/** Writes only the rows that differ between two states. */
export function writeState(sqlite: Sqlite, before: State, after: State): void {
  writeLatest(sqlite, before, after);
  for (const [key, value] of changesOf(before.alerts, after.alerts)) {
    if (value === undefined) sqlite.run('DELETE FROM _alerts WHERE key = ?', key);
    else sqlite.run('REPLACE INTO _alerts VALUES (?, ?)', key, JSON.stringify(value));
  }
  for (const [id, row] of changesOf(before.outbox, after.outbox)) {
    const cells = row ? [row.target, row.due, row.attempts, JSON.stringify(row.content)] : [];
    if (!row) sqlite.run(`DELETE FROM _outbox WHERE ${BY_MESSAGE_ID}`, id);
    else if (!before.outbox.has(id)) sqlite.run('INSERT INTO _outbox VALUES (NULL, ?, ?, ?, ?)', ...cells);
    else
      sqlite.run(
        `UPDATE _outbox SET target = ?, due = ?, attempts = ?, json = ? WHERE ${BY_MESSAGE_ID}`,
        ...cells,
        id,
      );
  }
  if (after.silences === before.silences) return;
  sqlite.run('DELETE FROM _silences');
  sqlite.insertAll(
    'INSERT INTO _silences',
    after.silences.map(({ pattern, reason, since, until }) => [null, pattern, reason, since, until]),
  );
}

function writeLatest(sqlite: Sqlite, before: State, after: State): void {
  const changes = changesOf(before.latest, after.latest);
  const fresh = changes.flatMap(([, latest]) => latest ?? []);
  sqlite.insertAll(
    'REPLACE INTO _current',
    upsertSeries(sqlite, fresh).map(({ series, result: { background, ...result } }) => [
      ...[series, result.at, STATUSES.indexOf(result.status), result.since ?? result.at],
      ...[JSON.stringify({ ...background, result }), result.watcher ?? null, 0],
    ]),
  );
  for (const [key] of changes.filter(([, latest]) => !latest)) {
    const { series: id = key, database = '' } = before.latest.get(key) ?? {};
    const row = rowOf(sqlite, { id, database });
    if (row !== undefined) sqlite.run('REPLACE INTO _current VALUES (?, 0, 0, 0, NULL, NULL, 1)', row);
  }
}
