import assert from 'node:assert/strict';
import { verified } from '../race.mjs';
import { freshnessOf, oneCheck, sourcesRace } from '../sources.mjs';

export async function w1(lab) {
  const { psql, bare, run, dbt, check } = await sourcesRace(lab, 1);
  return {
    title: 'one check',
    contenders: { psql, 'bare script': bare, 'dmf run': await verified(run, check), dbt },
    ratios: [
      ['dmf run', 'bare script', 1.5],
      ['dbt', 'dmf run'],
    ],
  };
}

export async function w2(lab) {
  const { psql, bare, run, freshness, dbt, check } = await sourcesRace(lab, 200);
  return {
    title: '200 tables, one check each',
    contenders: {
      psql,
      'bare script': bare,
      'dmf run': await verified(run, check),
      'dmf source freshness': await verified(freshness, check),
      dbt,
    },
    ratios: [
      ['dmf run', 'bare script', 1.75],
      ['dmf source freshness', 'bare script', 1.75],
      ['dbt', 'dmf source freshness'],
    ],
  };
}

export async function checks(lab) {
  const races = [await sourcesRace(lab, 200), await sourcesRace(lab, 2000)];
  const [few, many] = await Promise.all(races.map(({ run, check }) => verified(run, check)));
  return {
    title: 'ten times the checks',
    contenders: { '200 tables': few, '2,000 tables': many },
    ratios: [['2,000 tables', '200 tables', 12]],
  };
}

export async function indexed(lab) {
  await lab.once('indexed', async () => {
    await lab.query(`CREATE SCHEMA IF NOT EXISTS bench; DROP TABLE IF EXISTS bench.events;
      CREATE TABLE bench.events AS
      SELECT timestamptz '2026-01-01Z' + g * interval '1 second' AS loaded_at FROM generate_series(1, 20000000) g;
      CREATE INDEX ON bench.events (loaded_at)`);
    await lab.query('VACUUM ANALYZE bench.events');
  });
  const cwd = lab.folder('indexed', { 'checks.sql': freshnessOf('events').replace(/< \d+/, '> 0') });
  const latest = Date.parse('2026-01-01T00:00:00Z') + 20_000_000_000;
  const check = (stdout) => assert.equal(Date.parse(JSON.parse(stdout).checks[0].details.latest), latest);
  return {
    title: 'FRESHNESS of an indexed column of 20 million rows',
    contenders: {
      W1: await oneCheck(lab),
      'dmf run': await verified(lab.dmf(['run', 'checks.sql', '--db', lab.url], { cwd }), check),
    },
    ratios: [['dmf run', 'W1', 1.2]],
  };
}
