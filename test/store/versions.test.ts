// Each fixture was written by the release of its format. Add one for a new format, and never make one again.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { silencesAt } from '../../src/store/index.js';
import { MIGRATIONS } from '../../src/store/sqlite/schema.js';
import { adding, dmf } from '../cli/dmf.js';
import { folderWith } from '../config/folder.js';
import { project } from '../package/project.js';
import { httpReceiver } from '../support/receivers.js';
import { lag, latestIn, query, recordRun, storeAt } from './support.js';

const at = (time: string) => Date.parse(`2020-10-${time}Z`);

function storeOfVersion(version: number): string {
  const bytes = readFileSync(new URL(`fixtures/version-${version}.db`, import.meta.url));
  return join(folderWith({ 'history.db': bytes }), 'history.db');
}

test('a store of version 1 is read and added to', async () => {
  const store = storeAt(storeOfVersion(1));
  await recordRun(store, at('20T11:30'), [lag('orders', 60)]);
  expect(
    query(store.path, 'SELECT name, status, value, ratio, details FROM results ORDER BY measured_at'),
  ).toEqual([
    { name: 'orders', status: 'pass', value: 10, ratio: 0.5, details: '{"owner":"payments"}' },
    { name: 'orders', status: 'fail', value: 50, ratio: 2.5, details: '{"owner":"payments"}' },
    { name: 'orders', status: 'pass', value: 60, ratio: null, details: '{}' },
  ]);
  const hours = (await store.series()).map((series) => store.hours(series, at('20T00:00'), at('21T00:00')));
  expect((await Promise.all(hours)).flat()).toMatchObject([{ count: 3, avg: 40, max: 60, p95: 59 }]);
});

test('a store of version 2 keeps its results and notes', async () => {
  const store = storeAt(storeOfVersion(2));
  const at = Date.parse('2026-10-20T12:00:00Z');
  const [nulls, changes] = await latestIn(store);
  expect(nulls).toMatchObject({ name: 'users NULL_COUNT(email)', status: 'fail', value: 1, at, since: null });
  expect(nulls?.thresholds).toBe('none (VALUE = 0)');
  expect(JSON.stringify(await store.note({ id: changes.series, database: changes.database }))).toContain(
    'email',
  );
});

// The commands ran on test/package/project at 12:00, and the pipelines again at 12:10 and 13:00.
describe('a store of version 4', () => {
  test('keeps its results, hours and silence', async () => {
    const store = storeAt(storeOfVersion(4));
    expect(
      (await latestIn(store)).map(({ kind, name, status, value }) => [kind, name, status, value]).sort(),
    ).toEqual([
      ['check', 'users NULL_COUNT(email)', 'fail', 1],
      ['check', 'users SCHEMA_CHANGE_COUNT()', 'pass', 0],
      ['pipeline', 'never_ran', 'fail', null],
      ['pipeline', 'users_load', 'fail', 90],
      ['source', 'shop.orders', 'fail', 3 * 3600],
    ]);
    const load = (await store.series()).find(({ name }) => name === 'users_load');
    expect(await store.hours(load, at('20T00:00'), at('21T00:00'))).toMatchObject([
      { count: 2, avg: 35, max: 40, p95: 39.5 },
      { count: 1, avg: 90, max: 90, p95: 90 },
    ]);
    const lags =
      "SELECT value, details ->> 'eventLagMinutes' AS event FROM results WHERE name = 'users_load'";
    expect(query(store.path, `${lags} ORDER BY measured_at`)).toEqual([
      { value: 30, event: 60 },
      { value: 40, event: 70 },
      { value: 90, event: 120 },
    ]);
    expect(silencesAt(await store.state(), Date.parse('2026-12-25T14:00Z'))).toMatchObject([
      { pattern: 'never_*', reason: 'not built yet' },
    ]);
  });

  test('goes on: its queued alert is sent and recovers, and its note tells of a new column', async () => {
    const [cwd, webhook] = [project(), await httpReceiver()];
    writeFileSync(join(cwd, 'users.csv'), 'id,email,region,age\n1,ada@example.com,EU,36\n');
    const args = ['run', 'checks.sql', '-e', adding('SCHEMA_CHANGE_COUNT ON ()'), '--format', 'json'];
    const { stdout } = await dmf(
      [...args, '--now', '2020-10-20T14:00Z', '--alert', '--store', storeOfVersion(4)],
      {
        cwd,
        env: { WEBHOOK_URL: webhook.url },
      },
    );
    expect(JSON.parse(stdout).checks).toMatchObject([{ value: 0 }, { value: 1 }]);
    const alerts = webhook.accepted.filter(({ kind }) => kind === 'alert').flatMap(({ alerts }) => alerts);
    expect(alerts).toMatchObject([
      { name: 'users NULL_COUNT(email)', event: 'opened', value: 1 },
      { name: 'users NULL_COUNT(email)', event: 'recovered', since: '2020-10-20T12:00:00.000Z' },
    ]);
  });
});

test('a background is stored where the first release of version 4 reads it', async () => {
  const store = storeAt();
  const background = { table: 'orders', sql: 'SELECT 1', parents: ['id-job'] };
  await recordRun(store, at('20T11:30'), [lag('orders', 60, { background })]);
  expect(JSON.parse(query(store.path, 'SELECT background FROM _current')[0].background)).toMatchObject(
    background,
  );
});

test('a migration runs once, keeps the history, and shuts out the older version', async () => {
  const path = storeOfVersion(1);
  const next = [...MIGRATIONS, 'CREATE TABLE _later AS SELECT name FROM series'];
  await storeAt(path, next).series();
  expect(await storeAt(path, next).series()).toMatchObject([{ name: 'orders' }]);
  expect(query(path, 'SELECT * FROM _later')).toEqual([{ name: 'orders' }]);
  await expect(storeAt(path).series()).rejects.toThrow('a newer version');
});

test('a migration that fails changes nothing', async () => {
  const path = storeOfVersion(1);
  const before = readFileSync(path);
  await expect(
    storeAt(path, [...MIGRATIONS, 'DELETE FROM _results', 'SELECT * FROM absent']).series(),
  ).rejects.toThrow();
  expect(readFileSync(path).equals(before)).toBe(true);
});
