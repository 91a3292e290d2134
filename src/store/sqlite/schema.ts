import { HOUR_MS } from '../../core/duration.js';

/** "odmf", in the header of every store. */
export const APPLICATION_ID = 0x6f646d66;

/** A status is stored as its index here, so this only grows at its end. */
export const STATUSES = ['pass', 'measured', 'warn', 'fail', 'error'] as const;

export const hourOf = (time: Date | number): number => Math.floor(Number(time) / HOUR_MS);

// Times are milliseconds since 1970, and an `hour` is a count of hours since then.
// The syntax stays within what old SQLite clients parse: one newer word locks them out of the whole file.
const FIRST = `
CREATE TABLE _runs (id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL);
CREATE INDEX _runs_by_time ON _runs (at);

CREATE TABLE _series (
  id INTEGER PRIMARY KEY,
  key TEXT NOT NULL,
  file TEXT NOT NULL, -- of a DuckDB database, from the store's folder; else empty
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  database TEXT NOT NULL,
  unit TEXT,
  UNIQUE (key, file)
);

-- What many results repeat is kept once.
CREATE TABLE _texts (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);

-- In order of time, so that a run writes a few pages at the end.
CREATE TABLE _results (
  hour INTEGER NOT NULL,
  series INTEGER NOT NULL,
  nth INTEGER NOT NULL, -- within its hour and series
  run INTEGER NOT NULL,
  status INTEGER NOT NULL,
  value REAL,
  exact TEXT, -- only where the value does not say it all
  ratio REAL,
  message TEXT,
  thresholds INTEGER, -- in _texts
  template INTEGER, -- of the details, in _texts
  figures TEXT, -- a JSON array that fills the template
  PRIMARY KEY (hour, series, nth)
) WITHOUT ROWID;

-- In order of series, so that a trend is one range. It is also the way from a series to its results.
CREATE TABLE _hours (
  series INTEGER NOT NULL,
  hour INTEGER NOT NULL,
  count INTEGER NOT NULL,
  missing INTEGER NOT NULL,
  warned INTEGER NOT NULL,
  failed INTEGER NOT NULL,
  avg REAL, max REAL, p95 REAL,
  ratio_avg REAL, ratio_max REAL, ratio_p95 REAL,
  PRIMARY KEY (series, hour)
) WITHOUT ROWID;

CREATE VIEW series AS
SELECT key AS id, kind, name, database, nullif(file, '') AS file, unit FROM _series;

CREATE VIEW hourly AS
SELECT s.key AS id, s.kind, s.name, s.database, nullif(s.file, '') AS file, s.unit,
  strftime('%Y-%m-%dT%H:%M:%fZ', h.hour * 3600, 'unixepoch') AS hour,
  h.count, h.missing, h.warned, h.failed, h.avg, h.max, h.p95, h.ratio_avg, h.ratio_max, h.ratio_p95
FROM _series s CROSS JOIN _hours h ON h.series = s.id;

CREATE VIEW results AS
SELECT s.key AS id, s.kind, s.name, s.database, nullif(s.file, '') AS file, s.unit, r.run,
  strftime('%Y-%m-%dT%H:%M:%fZ', (SELECT at FROM _runs WHERE id = r.run) / 1000.0, 'unixepoch') AS measured_at,
  CASE r.status WHEN 0 THEN 'pass' WHEN 1 THEN 'measured' WHEN 2 THEN 'warn' WHEN 3 THEN 'fail' ELSE 'error' END AS status,
  r.value, r.exact AS exact_value, r.ratio, r.message,
  (SELECT text FROM _texts WHERE id = r.thresholds) AS thresholds,
  (SELECT json_group_object(t.key, CASE
      WHEN t.type IN ('true', 'false') THEN json(t.type)
      WHEN t.type <> 'array' THEN t.value
      WHEN t.value = '["value"]' THEN r.value
      WHEN t.value = '["ratio"]' THEN r.ratio
      ELSE json_extract(r.figures, '$' || t.value) END)
    FROM json_each((SELECT text FROM _texts WHERE id = r.template)) t) AS details
FROM _series s
CROSS JOIN _hours h ON h.series = s.id
CROSS JOIN _results r ON r.hour = h.hour AND r.series = h.series;
`;

// What a check keeps from one run for the next, such as a table's columns.
const NOTES = 'CREATE TABLE _notes (series INTEGER PRIMARY KEY, json TEXT NOT NULL);';

const MONITORING = `
-- What only the latest result of a series needs.
CREATE TABLE _current (
  series INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  status INTEGER NOT NULL,
  since INTEGER NOT NULL, -- when it took this status
  background TEXT, -- JSON
  watcher TEXT, -- the dmf serve that measures it
  is_retired INTEGER NOT NULL DEFAULT 0
);

-- Only what is in trouble, or has yet to be told of, has a row.
CREATE TABLE _alerts (key TEXT PRIMARY KEY, json TEXT NOT NULL);

-- A target is known by a digest of its address, which may be a secret.
CREATE TABLE _outbox (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  target TEXT NOT NULL,
  due INTEGER NOT NULL,
  attempts INTEGER NOT NULL,
  json TEXT NOT NULL
);

CREATE TABLE _silences (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  pattern TEXT NOT NULL,
  reason TEXT,
  since INTEGER NOT NULL,
  until INTEGER NOT NULL
);
`;

// Copies of other rows as arrays of doubles, which are read many times faster. Any of them may be absent.
const PACKED = `
-- A series' rows of _hours in one day, which is a count of days since 1970.
CREATE TABLE _days (series INTEGER NOT NULL, day INTEGER NOT NULL, hours BLOB NOT NULL, UNIQUE (series, day));

-- The results of the hour that a series was last written in, from which its next run sums that hour up.
CREATE TABLE _open_hours (series INTEGER PRIMARY KEY, hour INTEGER NOT NULL, results BLOB NOT NULL);
`;

/** A store's version is how many of these it has had. Add at the end, and never edit one that was released. */
export const MIGRATIONS: readonly string[] = [FIRST, NOTES, MONITORING, PACKED];
