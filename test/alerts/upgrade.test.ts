// The fixture was written by the release of store format 4, with the files below. Never make it again.
// After `dmf silence`, four runs told of ROW_COUNT and the group EU, told of the outage of a damaged shop.duckdb,
// and then queued DUPLICATE_COUNT and the group US while the webhook answered 503.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { incidentsIn } from '../../src/alerts/incident.js';
import { idOf } from '../../src/alerts/targets.js';
import { loadSettings } from '../../src/config/load.js';
import { withStore } from '../../src/store/open.js';
import { adding, dmf } from '../cli/dmf.js';
import { folderWith } from '../config/folder.js';
import { query } from '../store/support.js';
import { httpReceiver } from '../support/receivers.js';

const lines = (...texts) => `${texts.join('\n')}\n`;

const FILES = {
  'history.db': readFileSync(new URL('fixtures/open-alerts-4.db', import.meta.url)),
  'dmf.yml': lines('alerts:', `  channel: [{ webhook: "\${WEBHOOK_URL}" }]`, 'tables:', '  users: users.csv'),
  'users.csv': lines('id,region,email,name', '1,EU,,', '1,US,,Bo'),
  'users.sql': lines(
    adding('ROW_COUNT ON () EXPECTATION many (VALUE > 2)'),
    adding('NULL_COUNT ON (email) WITHIN GROUP (region) EXPECTATION filled (VALUE = 0)'),
    adding('DUPLICATE_COUNT ON (id) EXPECTATION none (VALUE = 0)'),
    adding('NULL_COUNT ON (name) EXPECTATION filled (VALUE = 0)'),
  ),
  'orders.sql': lines(adding('NULL_COUNT ON (id) EXPECTATION filled (VALUE = 0)', 'orders')),
  // The fixture's silence and alerts age, so each command starts at the time that the test gives it.
  'clock.cjs': `const offset = Date.parse(process.env.CLOCK) - Date.now();
    const { now } = Date;
    globalThis.Date = new Proxy(Date, { construct: (Real, args) => new Real(...(args.length ? args : [Date.now()])) });
    Date.now = () => now() + offset;`,
};

const WAITING = ['5c897c97-9e30-42eb-aa14-87981d987395', 'f6b21a2d-0d87-4115-b8a8-2e16c47bfb76'];
const [EU, US] = ['EU', 'US'].map((region) => `users NULL_COUNT(email) [region = '${region}']`);
const [ROWS, DUPLICATES, SILENCED] = [
  'users ROW_COUNT()',
  'users DUPLICATE_COUNT(id)',
  'users NULL_COUNT(name)',
];
const SHOP = 'duckdb:shop.duckdb';

it('opens whole, and knows its target by the same id', async () => {
  const folder = folderWith(FILES);
  const path = join(folder, 'history.db');
  const state = await withStore(path, (store) => store.state());
  const failing = [ROWS, EU, US, DUPLICATES, SILENCED];
  expect(Object.fromEntries([...state.latest.values()].map(({ name, status }) => [name, status]))).toEqual({
    ...Object.fromEntries(failing.map((name) => [name, 'fail'])),
    'orders NULL_COUNT(id)': 'error',
  });
  const open = incidentsIn(state).map(({ unreachable, results }) => unreachable ?? results[0].name);
  expect(open.sort()).toEqual([...failing, SHOP].sort());
  // Nothing is sent to this address, which the fixture's webhook had.
  const settings = await loadSettings(
    { config: join(folder, 'dmf.yml') },
    { WEBHOOK_URL: 'http://127.0.0.1:45863' },
  );
  const target = idOf(settings.alerts().targets[0]);
  expect([...state.outbox]).toMatchObject(WAITING.map((id) => [id, { target }]));
  expect(state.silences).toMatchObject([{ pattern: SILENCED, reason: 'backfill' }]);
  expect(query(path, 'SELECT count(*) AS count FROM results')).toEqual([{ count: 3 * 5 + 1 }]);
});

it('delivers what waited once, repeats nothing, tells each recovery and keeps its silence', async () => {
  const [cwd, webhook] = [folderWith(FILES), await httpReceiver()];
  const env = { WEBHOOK_URL: webhook.url, NODE_OPTIONS: '--require ./clock.cjs' };
  /** Gives what the run sent. */
  const runAt = async (time, code, ...args) => {
    const before = webhook.accepted.length;
    const ran = await dmf(['run', ...args, '--alert', '--store', 'history.db'], {
      cwd,
      env: { ...env, CLOCK: `2026-12-27T${time}Z` },
    });
    expect(ran.code, ran.stdout + ran.stderr).toBe(code);
    return webhook.accepted
      .slice(before)
      .flatMap(({ alerts }) => alerts.map(({ event, name }) => `${event} ${name}`));
  };
  const orders = ['orders.sql', '--db', 'shop.duckdb'];

  expect(await runAt('13:10', 1, 'users.sql')).toEqual([`opened ${DUPLICATES}`, `opened ${US}`]);
  expect(webhook.accepted.map(({ id }) => id)).toEqual(WAITING);
  expect(await runAt('13:20', 3, ...orders)).toEqual([]);
  expect(await runAt('13:30', 1, 'users.sql')).toEqual([]);

  await dmf(
    [
      'run',
      '--db',
      'shop.duckdb',
      '--allow-writes',
      '--no-store',
      '-e',
      'CREATE TABLE orders (id INT); INSERT INTO orders VALUES (1);',
    ],
    { cwd, env: { WEBHOOK_URL: webhook.url } },
  );
  expect(await runAt('13:40', 0, ...orders)).toEqual([`recovered ${SHOP}`]);
  expect(webhook.accepted.at(-1).alerts[0].since).toBe('2026-12-27T12:58:03.424Z');

  writeFileSync(join(cwd, 'users.csv'), lines('id,region,email,name', '1,EU,a,', '2,US,b,Bo', '3,US,c,Cy'));
  expect((await runAt('13:50', 1, 'users.sql')).sort()).toEqual(
    [ROWS, EU, US, DUPLICATES].map((name) => `recovered ${name}`).sort(),
  );
  // The silence ends at 16:58.
  expect(await runAt('17:00', 1, 'users.sql')).toEqual([`opened ${SILENCED}`]);
});
