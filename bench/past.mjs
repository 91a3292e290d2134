// The past of the pipelines, at 15 minutes: noise on a daily rhythm, with a recent step or drift in some.
// A year of real runs would take hours, so SQL writes the rows that they would have left.
import Libsql from 'libsql';
import { SLA_SQL, slaOf } from './pipelines.mjs';

export const HOUR = 3_600_000;

const QUARTERS = [0, 1, 2, 3];
const [STEP_HOURS, DRIFT_HOURS] = [72, 120];

export const changeOf = (g) => ({ 0: 'step', 1: 'drift' })[g % 25];

/** The four lags of the pipeline `g` in an hour, in minutes. The past stops before the hour `end`. */
export function lagsOf(g, hour, end) {
  const ago = end - hour;
  const growth = { step: Number(ago <= STEP_HOURS), drift: Math.max(0, 1 - ago / DRIFT_HOURS) }[changeOf(g)];
  const level = slaOf(g) * ((hour + g) % 24 < 8 ? 0.6 : 0.4) * (1 + (growth ?? 0));
  return QUARTERS.map((quarter) => {
    const seed = ((hour * 4 + quarter) * 7919 + g * 104_729) % 1_000_003;
    return (level * (700 + (((seed * seed) % 999_983) % 601))) / 1000;
  });
}

const levelSql = (end) => `sla * iif((hour + g) % 24 < 8, 0.6, 0.4) * (1 + CASE g % 25
  WHEN 0 THEN ${end} - hour <= ${STEP_HOURS} WHEN 1 THEN max(0, 1 - (${end} - hour) / ${DRIFT_HOURS}.0) ELSE 0 END)`;

function lagSql(quarter) {
  const seed = `(((hour * 4 + ${quarter}) * 7919 + g * 104729) % 1000003)`;
  return `level * (700 + ${seed} * ${seed} % 999983 % 601) / 1000 AS v${quarter}`;
}

const over = (limit) => QUARTERS.map((quarter) => `(v${quarter} > ${limit})`).join(' + ');

const daySql = (first, end) => `
  INSERT INTO _runs (id, at) SELECT (${first} + n) * 4 + q.nth, ((${first} + n) * 4 + q.nth) * ${HOUR / 4} FROM hours, quarters q;
  CREATE TEMP TABLE lags AS SELECT hour, series, sla, thresholds, template, figures, ${QUARTERS.map(lagSql)}
    FROM (SELECT *, ${levelSql(end)} AS level FROM (SELECT ${first} + n AS hour, p.* FROM hours CROSS JOIN pipelines p) LIMIT -1);
  INSERT INTO _results
    SELECT hour, series, nth, hour * 4 + nth, CASE WHEN v > 1.5 * sla THEN 3 WHEN v > sla THEN 2 ELSE 0 END,
      v, NULL, v / sla, iif(v > sla, 'It is late: check the scheduler and the last run''s log.', NULL), thresholds, template, figures
    FROM (SELECT *, CASE nth WHEN 0 THEN v0 WHEN 1 THEN v1 WHEN 2 THEN v2 ELSE v3 END AS v FROM lags CROSS JOIN quarters);
  INSERT INTO _hours
    SELECT series, hour, 4, 0, late - failed, failed, mean, top, p95, mean / sla, top / sla, p95 / sla
    FROM (SELECT *, ${over('sla')} AS late, ${over('1.5 * sla')} AS failed, (v0 + v1 + v2 + v3) / 4 AS mean, max(v0, v1, v2, v3) AS top,
      0.85 * max(v0, v1, v2, v3) + 0.15 * max(min(v0, v1), min(v2, v3), min(max(v0, v1), max(v2, v3))) AS p95 FROM lags);
  DROP TABLE lags;`;

function withStore(path, work) {
  const store = new Libsql(path);
  try {
    return work(store);
  } finally {
    store.close();
  }
}

/** Adds so many days to a store of one run, whose results lend their details. Gives the count of those added. */
export const addPast = (path, days, end) =>
  withStore(path, (store) => {
    store.exec(`PRAGMA journal_mode = OFF; PRAGMA cache_size = -200000; BEGIN;
      CREATE TEMP TABLE pipelines AS SELECT series, g, ${SLA_SQL} AS sla, thresholds, template, figures
        FROM (SELECT r.*, CAST(substr(name, 6) AS INTEGER) AS g FROM _results r JOIN _series s ON s.id = series) ORDER BY series;
      CREATE TEMP TABLE hours AS SELECT key AS n FROM json_each('[${Array(24).fill(0)}]');
      CREATE TEMP TABLE quarters AS SELECT n AS nth FROM hours WHERE n < 4;
      ${EMPTY}`);
    for (let ago = days; ago > 0; ago--) store.exec(daySql(end - ago * 24, end));
    store.exec('COMMIT');
    return store.prepare('SELECT count(*) FROM _results').raw().all()[0][0];
  });

const EMPTY = ['_runs', '_results', '_hours', '_days', '_open_hours']
  .map((table) => `DELETE FROM ${table};`)
  .join(' ');

/** A series is known by its server's port, and a kept server comes back on another. */
export const rekey = (path, { pipelines, connections }) =>
  withStore(path, (store) => {
    const update = store.prepare('UPDATE _series SET key = ?, database = ? WHERE name = ?');
    store.transaction(() => {
      for (const { id, name } of pipelines) update.run([id, Object.values(connections)[0], name]);
    })();
  });
