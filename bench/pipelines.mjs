// 500 pipelines in a metadata table. One in ten is late, and stays as late however old the table gets.
import assert from 'node:assert/strict';

export const PIPELINES = 500;

const SLAS = [5, 15, 60, 240, 1440];

export const numberOf = (name) => Number(/\d+/.exec(name)[0]);

/** In minutes, of the pipeline `g`. */
export const slaOf = (g) => SLAS[Math.floor(g / 20) % SLAS.length];
export const SLA_SQL = `CASE g / 20 % ${SLAS.length} ${SLAS.map((sla, index) => `WHEN ${index} THEN ${sla}`).join(' ')} END`;

const percentOf = (g) => ({ 7: 120, 13: 200 })[g % 20] ?? 20 + (g % 50);
const PERCENT_SQL = 'CASE g % 20 WHEN 7 THEN 120 WHEN 13 THEN 200 ELSE 20 + g % 50 END';

/** `percent` is SQL for the lag as a share of the SLA. */
export const makePipelines = (lab, view, percent = PERCENT_SQL) =>
  lab.query(`CREATE SCHEMA IF NOT EXISTS bench;
    CREATE OR REPLACE VIEW ${view} AS
    SELECT 'load_' || g AS pipeline_name, loaded AS last_run_timestamp, loaded AS last_successful_timestamp,
      1000 + g AS rows_processed_last_run, 'success' AS status_last_run, sla AS sla_minutes,
      'team_' || chr(97 + g % 12) AS owner_team
    FROM generate_series(1, ${PIPELINES}) g,
      LATERAL (SELECT ${SLA_SQL} AS sla) promised,
      LATERAL (SELECT now() - sla * (${percent}) * interval '0.6 seconds' AS loaded) last`);

/** Each has a `name`, a `status` in the words of `dmf pipelines`, and a `wallClockLagMinutes`. */
export function assertPipelines(pipelines) {
  assert.equal(pipelines.length, PIPELINES);
  for (const { name, status, wallClockLagMinutes } of pipelines) {
    const [sla, percent] = [slaOf(numberOf(name)), percentOf(numberOf(name))];
    assert.ok(
      Math.abs(wallClockLagMinutes - (sla * percent) / 100) < 0.1,
      `${name} lags ${wallClockLagMinutes}`,
    );
    assert.equal(status, percent > 150 ? 'CRITICAL' : percent > 100 ? 'WARN' : 'OK');
  }
}
