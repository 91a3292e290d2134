import { describe, expect, onTestFinished, test } from 'vitest';
import { ownPostgres, POSTGRES_BIN } from '../../scripts/own-postgres.mjs';
import { folderWith } from '../config/folder.js';
import { ask, freshDatabase, POSTGRES } from '../support/postgres.js';
import { httpReceiver } from '../support/receivers.js';
import { atMostRows, scheduled, serve } from './serve.js';

const METADATA = `CREATE TABLE pipeline_metadata AS SELECT name AS pipeline_name, now() AS last_run_timestamp,
  now() AS last_successful_timestamp, 10 AS rows_processed_last_run, 'success' AS status_last_run, sla AS sla_minutes,
  'payments' AS owner_team FROM (VALUES ('orders', 5), ('ledger', 60)) AS p (name, sla)`;

const succeeded = (ago) =>
  `UPDATE pipeline_metadata SET last_successful_timestamp = now() - interval '${ago}' WHERE pipeline_name = 'orders'`;

const configOf = (url, pager, channel) => `connections: { default: "${url}" }
pipelines: { every: 0.2 seconds }
alerts:
  page: [{ pagerduty: key, url: "${pager.url}" }]
  channel: [{ webhook: "${channel.url}" }]`;

const actions = ({ accepted }) => accepted.map(({ event_action }) => event_action);

async function pipelinesIn(name, pager) {
  const [url, channel] = await Promise.all([freshDatabase(name), httpReceiver()]);
  await ask(url, METADATA);
  return { url, channel, folder: folderWith({ 'dmf.yml': configOf(url, pager, channel) }) };
}

describe.skipIf(!POSTGRES)('on PostgreSQL', () => {
  test('a stale pipeline pages once, across a restart, and its data resolves the page once', async () => {
    const pager = await httpReceiver();
    const { url, folder, channel } = await pipelinesIn('serve_pages', pager);
    const first = await serve(folder);
    await first.untilStatuses({ orders: 'pass', ledger: 'pass' });
    await ask(url, succeeded('20 minutes'));
    const [page] = await pager.untilAccepted(1);
    expect(JSON.stringify(page.payload)).toMatch(/orders.*20m.*payments/);
    await first.ticks(5);
    expect(await first.stop()).toBe(0);

    const second = await serve(folder);
    await second.ticks(5);
    expect(actions(pager)).toEqual(['trigger']);
    await ask(url, succeeded('0 minutes'));
    await pager.untilAccepted(2);
    await second.ticks(5);
    expect(actions(pager)).toEqual(['trigger', 'resolve']);
    expect([pager.accepted[1].dedup_key, channel.requests]).toEqual([page.dedup_key, []]);
  });

  test('a metadata table that is gone is one page, however many pipelines it held', async () => {
    const pager = await httpReceiver();
    const { url, folder } = await pipelinesIn('serve_missing', pager);
    await ask(url, 'UPDATE pipeline_metadata SET sla_minutes = 5');
    const served = await serve(folder);
    await served.untilStatuses({ orders: 'pass', ledger: 'pass' });
    await ask(url, 'ALTER TABLE pipeline_metadata RENAME TO aside');
    await served.untilStatuses({ orders: 'error', ledger: 'error' });
    await ask(url, 'ALTER TABLE aside RENAME TO pipeline_metadata');
    await pager.untilAccepted(2);
    await served.ticks(3);
    expect(actions(pager)).toEqual(['trigger', 'resolve']);
  });

  test('a 429, a 500 and a kill -9 before delivery lose no page', async () => {
    const pager = await httpReceiver([{ status: 429, headers: { 'Retry-After': '1' } }], 500);
    const { url, folder } = await pipelinesIn('serve_retries', pager);
    await ask(url, succeeded('20 minutes'));
    const first = await serve(folder);
    await pager.untilRequests(2, 60_000);
    await first.stop('SIGKILL');

    // Only the queue still knows that it was ever stale.
    await ask(url, succeeded('0 minutes'));
    pager.usual = 202;
    await serve(folder);
    await pager.untilAccepted(2, 90_000);
    expect(actions(pager)).toEqual(['trigger', 'resolve']);
  });

  test('a slow check does not hold up the pipelines, and SIGTERM cancels it', async () => {
    const { url, folder } = await pipelinesIn('serve_slow', await httpReceiver());
    await ask(url, 'CREATE VIEW slow AS SELECT 1 AS id FROM pg_sleep(600)');
    const sleeping = `SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = 'serve_slow'`;
    const untilSleeping = (count) =>
      expect.poll(() => ask(url, sleeping), { timeout: 60_000 }).toEqual([[count]]);
    const served = await serve(folder, ['--threads', '1', '-e', scheduled('slow', '1 HOUR', 'MAX ON (id)')]);
    await untilSleeping('1');
    await served.ticks(2, 'every 0.2s');
    expect(await served.stop()).toBe(0);
    await untilSleeping('0');
  });

  test('a table that waits for changes is measured after an update, and not before', async () => {
    const url = await freshDatabase('serve_changes');
    await ask(url, 'CREATE TABLE t AS SELECT 1 AS id');
    const check = scheduled('t', 'TRIGGER_ON_CHANGES', 'MAX ON (id) EXPECTATION one (VALUE = 1)');
    const served = await serve(folderWith(), ['--db', url, '-e', check]);
    const { items } = await served.untilStatuses({ 't MAX(id)': 'pass' });
    expect((await served.ticks(1)).items[0].measuredAt).toBe(items[0].measuredAt);
    await ask(url, 'UPDATE t SET id = 2');
    await served.untilStatuses({ 't MAX(id)': 'fail' });
  });

  test("a schema's check finds new tables, and gives its expectation to a table with a schedule of its own", async () => {
    const url = await freshDatabase('serve_schemas');
    await ask(url, 'CREATE SCHEMA s; CREATE TABLE s.a AS SELECT generate_series(1, 2) AS id');
    const checks = `${scheduled('s', '1 SECOND', atMostRows(1)).replaceAll('TABLE', 'SCHEMA')}
      ${scheduled('s.a', '1 HOUR', 'ROW_COUNT ON ()')}`;
    const served = await serve(folderWith(), ['--db', url, '-e', checks]);
    await served.untilStatuses({ 's.a ROW_COUNT()': 'fail' });
    await ask(url, 'CREATE TABLE s.b AS SELECT 1 AS id');
    await served.untilStatuses({ 's.a ROW_COUNT()': 'fail', 's.b ROW_COUNT()': 'pass' });
  });
});

test.skipIf(!POSTGRES_BIN)(
  'a database that is stopped is one page and errors, while other jobs go on, and recovers',
  async () => {
    const [server, pager, channel] = await Promise.all([ownPostgres(), httpReceiver(), httpReceiver()]);
    onTestFinished(server.remove);
    await ask(server.url, METADATA);
    const folder = folderWith({
      'dmf.yml': configOf(server.url, pager, channel),
      'a.csv': 'id\n1\n',
      'checks.sql':
        scheduled('pipeline_metadata', '1 SECOND', atMostRows(2)) +
        scheduled('pg_catalog.pg_am', '1 DAY', atMostRows(99)) +
        scheduled("'a.csv'", '1 SECOND', atMostRows(1)),
    });
    const statuses = (status) => ({
      'pg_catalog.pg_am ROW_COUNT()': status,
      orders: status,
      ledger: status,
      'pipeline_metadata ROW_COUNT()': status,
      'a.csv ROW_COUNT()': 'pass',
    });
    const first = await serve(folder, ['checks.sql']);
    await first.untilStatuses(statuses('pass'));
    await server.stop();
    await first.untilStatuses(statuses('error'));
    await pager.untilAccepted(1);
    expect((await first.ticks(2, 'every 1s')).isHealthy).toBe(true);
    await first.stop();

    // It starts although its database is down, and still knows what depends on it. The daily check does not wait a day to heal.
    const second = await serve(folder, ['checks.sql']);
    await second.untilStatuses(statuses('error'));
    await server.start();
    await second.untilStatuses(statuses('pass'));
    await pager.untilAccepted(2);
    await second.ticks(2, 'every 1s');
    expect(actions(pager)).toEqual(['trigger', 'resolve']);
    expect(channel.requests).toEqual([]);
  },
);
