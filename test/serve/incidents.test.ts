import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Board } from '../../src/serve/board.js';
import { Recorder } from '../../src/serve/recorder.js';
import { Store } from '../../src/store/sqlite/index.js';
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
  const board = new Board([]);
  const database = 'postgres://db:5432/shop';
  board.post({ connection: 'app' }, 1, [lag('same', 1, { database })]);
  board.post({ connection: 'audit' }, 1, [lag('other', 1, { database })]);
  const down = lag('first', null, { database, status: 'error', background: { unreachable: database } });
  expect(board.post({ connection: 'app' }, 2, [down]).context).toMatchObject([
    { name: 'same', status: 'error' },
  ]);
});

test('what the store refused is told and stored once it works again, without another run', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const path = join(folderWith(), 'history.db');
  const store = new Store(path);
  store.record(new Date(1000), [lag('old', 1)], undefined, 'me');
  store.close();
  const sound = readFileSync(path);
  writeFileSync(path, 'not a database'.repeat(100));

  const alerter = { observe: vi.fn(), retire: vi.fn() };
  const recorder = new Recorder(store, alerter, 'me', () => {});
  recorder.keep('daily', { at: 2000, results: [lag('new', 1)], context: [] }, [lag('old', 1).series]);
  vi.advanceTimersByTime(10_000);
  expect(recorder.fault).toContain('not stored');

  writeFileSync(path, sound);
  vi.advanceTimersByTime(10_000);
  expect([recorder.fault, store.latest().map(({ name }) => name)]).toEqual([undefined, ['new']]);
  expect([alerter.observe.mock.calls.length, alerter.retire.mock.calls.length]).toEqual([1, 1]);
  store.close();
});
