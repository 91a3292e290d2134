import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Recorder } from '../../src/app/recorder.js';
import { StoreHealth } from '../../src/serve/store-health.js';
import { BufferedState } from '../../src/store/buffered.js';
import { EMPTY_STATE } from '../../src/store/index.js';
import { ownResults, record, retire } from '../../src/store/latest.js';
import { storeAt, withStore } from '../../src/store/open.js';
import { folderWith } from '../config/folder.js';
import { lag } from '../store/support.js';
import { closedPort } from '../support/network.js';
import { httpReceiver } from '../support/receivers.js';
import { atMostRows, scheduled, serve } from './serve.js';

const paging = ({ url }) =>
  `alerts: { page: [{ pagerduty: key, url: "${url}" }], routes: [{ match: "*", tier: realtime }] }`;

const actions = ({ accepted }) => accepted.map(({ event_action }) => event_action);

test('a fault that spoils many groups is one page, which ends when it heals or its check is removed', async () => {
  const pager = await httpReceiver();
  const metric = 'ROW_COUNT ON () WITHIN GROUP (id) EXPECTATION one (VALUE = 1)';
  const data = 'id\n1\n2\n3\n';
  const folder = folderWith({
    'dmf.yml': paging(pager),
    'checks.sql': scheduled("'a.csv'", '1 SECOND', metric),
    'a.csv': data,
  });
  const served = await serve(folder, ['checks.sql']);
  await served.until(({ summary }) => summary.pass === 3);
  rmSync(join(folder, 'a.csv'));
  await pager.untilAccepted(1);
  served.write('a.csv', data);
  await pager.untilAccepted(2);
  rmSync(join(folder, 'a.csv'));
  await pager.untilAccepted(3);
  served.write('checks.sql', `CREATE TABLE t (id INT); ${scheduled('t', '1 HOUR', atMostRows(1))}`);
  await pager.untilAccepted(4);
  await served.stop();
  expect(actions(pager)).toEqual(['trigger', 'resolve', 'trigger', 'resolve']);
});

test('a second server leaves the pages of the first alone, and the first closes them when its paths change', async () => {
  const pager = await httpReceiver();
  const checks = (table, limit) =>
    `CREATE TABLE ${table} AS SELECT 1 AS id; ${scheduled(table, '1 HOUR', atMostRows(limit))}`;
  const folder = folderWith({ 'dmf.yml': paging(pager), 'a.sql': checks('a', 0), 'b.sql': checks('b', 1) });
  async function runOnce(...args) {
    const served = await serve(folder, args);
    await served.until(({ jobs }) => jobs.every(({ runs }) => runs > 0));
    await served.stop();
    return actions(pager);
  }
  expect(await runOnce('a.sql', 'b.sql')).toEqual(['trigger']);
  const port = String(await closedPort());
  expect(await runOnce('a.sql', 'b.sql', '--select', 'b', '--port', port)).toEqual(['trigger']);
  expect(await runOnce('b.sql')).toEqual(['trigger', 'resolve']);
});

test('an outage is foreseen for the jobs of its connection, and not for another login', () => {
  const state = { ...EMPTY_STATE };
  const database = 'postgres://db:5432/shop';
  const post = (at, result) => record(state, { at, results: [result], watcher: 'me' });
  post(1, lag('same', 1, { database, background: { login: 'app' } }));
  post(1, lag('other', 1, { database, background: { login: 'audit' } }));
  const down = lag('first', null, {
    database,
    status: 'error',
    background: { login: 'app', unreachable: database },
  });
  expect(post(2, down).causes).toMatchObject([{ name: 'same', status: 'error' }]);
});

test('what the store refused is told once, and stored when it works again, without another run', async () => {
  const path = join(folderWith(), 'history.db');
  await withStore(path, (store) =>
    store.update((state) => record(state, { at: 1000, results: [lag('old', 1)] })),
  );
  const sound = readFileSync(path);
  const store = storeAt(path);
  onTestFinished(() => store.close());
  const state = new BufferedState(store);
  await state.state();
  await store.close();
  writeFileSync(path, 'not a database'.repeat(100));

  const alerter = { decide: vi.fn(() => []), dispatch() {} };
  const health = new StoreHealth(state, { decide: () => [] }, path, () => {});
  await new Recorder(store, state, { alerter }).change(2000, (current) => ({
    ...record(current, { at: 2000, results: [lag('new', 1)] }),
    gone: retire(current, ({ name }) => name === 'old').gone,
  }));
  await health.check();
  expect(health.fault).toContain('not stored');

  writeFileSync(path, sound);
  await health.check();
  const stored = await withStore(path, (other) => other.state());
  expect([health.fault, ownResults(stored).map(({ name }) => name)]).toEqual([undefined, ['new']]);
  expect(alerter.decide.mock.calls.map(([, , change]) => change)).toMatchObject([
    { results: [{ name: 'new' }], gone: ['id-old'] },
  ]);
});
