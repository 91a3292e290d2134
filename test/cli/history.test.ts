import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, onTestFinished, test } from 'vitest';
import { createRunner } from '../../src/index.js';
import { folderWith } from '../config/folder.js';
import { query } from '../store/support.js';
import { adding, dmf, finish, start, USERS_CSV } from './dmf.js';

const ROWS = adding('ROW_COUNT ON () EXPECTATION some (VALUE > 0)');

function project(files: Record<string, string> = {}) {
  const cwd = folderWith({ 'users.csv': USERS_CSV, ...files });
  const run = (args: string[] = [], sql = ROWS) =>
    dmf(['run', '-e', sql, '--table', 'users=users.csv', ...args], { cwd });
  return { cwd, run, store: join(cwd, '.dmf/history.db') };
}

test('the default store ignores itself in git, and a check keeps its series through a new layout and threshold', async () => {
  const { cwd, run, store } = project();
  await run([], adding('NULL_COUNT ON (email) FILTER (id>0) EXPECTATION few (VALUE < 5)'));
  await run(
    [],
    'alter table USERS\n  add data metric function null_count on ( EMAIL ) filter (ID > 0) expectation few (value < 1);',
  );
  expect(query(store, 'SELECT * FROM series')).toHaveLength(1);
  expect(query(store, 'SELECT status, value FROM results')).toEqual([
    { status: 'pass', value: 1 },
    { status: 'fail', value: 1 },
  ]);
  expect(readFileSync(join(cwd, '.dmf/.gitignore'), 'utf8')).toBe('*\n');
});

test.each([[['--no-store']], [['--now', '2026-10-20T12:00:00Z']]])('%j stores nothing', async (args) => {
  const { cwd, run } = project();
  expect((await run(args)).code).toBe(0);
  expect(existsSync(join(cwd, '.dmf'))).toBe(false);
});

test('history.retain is applied, and one that would keep less than a day is refused', async () => {
  const { cwd, run } = project({ 'dmf.yml': 'history: { retain: 2 days }' });
  for (const day of ['01', '03', '04']) await run(['--store', 'h.db', '--now', `2020-10-${day}`]);
  expect(query(join(cwd, 'h.db'), 'SELECT substr(measured_at, 9, 2) AS day FROM results')).toEqual([
    { day: '03' },
    { day: '04' },
  ]);
  writeFileSync(join(cwd, 'dmf.yml'), 'history: { retain: 6m }');
  expect(await run()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('history.retain must be a day or more'),
  });
});

test.each(['.dmf/history.db', '.dmf'])(
  'a bad %s keeps the verdict, and is an error only when named',
  async (path) => {
    const { run } = project({ [path]: 'rubbish' });
    const told = {
      stdout: expect.stringContaining('PASS'),
      stderr: expect.stringContaining('This run was not stored'),
    };
    expect(await run(['--warn-error'])).toMatchObject({ ...told, code: 0 });
    expect(await run(['--store', '.dmf/history.db'])).toMatchObject({ ...told, code: 3 });
  },
);

test('two databases never share a series, even under one relative path', async () => {
  const root = folderWith({ 'eu/a.sql': ROWS, 'us/a.sql': ROWS });
  for (const [region, rows] of [
    ['eu', 2],
    ['us', 7],
  ] as const) {
    const database = await DuckDBInstance.create(join(root, region, 'shop.duckdb'));
    const connection = await database.connect();
    await connection.run(`CREATE TABLE users AS FROM range(${rows})`);
    connection.closeSync();
    database.closeSync();
    await dmf(['run', 'a.sql', '--db', 'shop.duckdb', '--store', '../h.db'], { cwd: join(root, region) });
  }
  const { stdout } = await dmf(['trend', '--store', 'h.db'], { cwd: root });
  expect(stdout).toMatch(/ 2 +users ROW_COUNT\(\) +on duckdb:eu\/shop.duckdb/);
  expect(stdout).toMatch(/ 7 +users ROW_COUNT\(\) +on duckdb:us\/shop.duckdb/);
});

test('a server that is down is stored as an error of its database, without the password', async () => {
  const { run, store } = project();
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await run(['--db', `postgres://app:hunter2@127.0.0.1:${port}/shop`], adding('ROW_COUNT ON ()', 'orders'));
  expect(query(store, 'SELECT status, database FROM results')).toEqual([
    { status: 'error', database: expect.stringContaining(`${port}/shop`) },
  ]);
  expect(readFileSync(store).includes('hunter2')).toBe(false);
});

test('a run that is cancelled stores nothing', async () => {
  const cwd = folderWith();
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const db = `postgres://app@127.0.0.1:${(server.address() as AddressInfo).port}/shop`;
  const child = start(['run', '-e', ROWS, '--db', db], { cwd });
  const [socket] = await once(server, 'connection');
  child.kill('SIGINT');
  child.stdout.once('readable', () => socket.destroy());
  expect((await finish(child)).code).toBe(130);
  expect(existsSync(join(cwd, '.dmf'))).toBe(false);
});

test('a dbt source is stored with its ratio to the error threshold, or else to the warning', async () => {
  const table = (name: string, freshness: string) =>
    `{ name: ${name}, identifier: t, loaded_at_field: at_time, freshness: { ${freshness} } }`;
  const warn = 'warn_after: { count: 2, period: hour }';
  const cwd = folderWith({
    'sources.yml': `sources: [{ name: shop, schema: main, tables: [${table('a', `${warn}, error_after: { count: 12, period: hour }`)}, ${table('b', warn)}] }]`,
  });
  const database = await DuckDBInstance.create(join(cwd, 'shop.duckdb'));
  const connection = await database.connect();
  await connection.run(`CREATE TABLE t AS SELECT TIMESTAMP '2026-10-20 09:00:00' AS at_time`);
  connection.closeSync();
  database.closeSync();
  await dmf(
    ['source', 'freshness', '--db', 'shop.duckdb', '--now', '2026-10-20T12:00:00Z', '--store', 'h.db'],
    { cwd },
  );
  expect(query(join(cwd, 'h.db'), 'SELECT kind, name, value, ratio FROM results ORDER BY name')).toEqual([
    { kind: 'source', name: 'shop.a', value: 10_800, ratio: 0.25 },
    { kind: 'source', name: 'shop.b', value: 10_800, ratio: 1.5 },
  ]);
});

test('the API writes the store that it is given', async () => {
  const { cwd, store } = project();
  const runner = await createRunner({ tables: { users: join(cwd, 'users.csv') }, store });
  await Promise.all([runner.run(ROWS), runner.run(ROWS), runner.run(ROWS, { signal: AbortSignal.abort() })]);
  await runner.close();
  expect(query(store, 'SELECT value FROM results')).toEqual([{ value: 3 }, { value: 3 }]);
});
