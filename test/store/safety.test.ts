import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import Libsql from 'libsql';
import { describe, expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../config/folder.js';
import { lag, latestIn, query, recordRun, storeAt, writerScript } from './support.js';

const AT = new Date('2026-10-20T12:00:00Z');

async function readyWriter(script: string, path: string, runs: number, series: number) {
  const child = spawn(process.execPath, [script, path, String(runs), String(series)], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  let output = '';
  child.stdout.on('data', (text) => {
    output += text;
  });
  return { child, closed: once(child, 'close'), finishedRuns: () => output.split('\n').length - 1 };
}

async function filledStore() {
  const store = storeAt();
  await recordRun(store, AT, [lag('orders', 5)]);
  await store.close();
  return store.path;
}

test.each([
  ['that does not exist yet', () => join(folderWith(), '.dmf', 'history.db')],
  ['that exists', filledStore],
])('twenty processes that write at once to a store %s lose nothing', async (_, makePath) => {
  const [script, path] = [writerScript(), await makePath()];
  const writers = await Promise.all(Array.from({ length: 20 }, () => readyWriter(script, path, 5, 10)));
  for (const { child } of writers) child.stdin.end();
  expect(await Promise.all(writers.map(({ closed }) => closed))).toEqual(Array(20).fill([0, null]));
  expect(
    query(path, `SELECT count(*) AS results, count(DISTINCT run) AS runs FROM results WHERE kind = 'check'`),
  ).toEqual([{ results: 1000, runs: 100 }]);
  expect(query(path, `SELECT DISTINCT count FROM hourly WHERE kind = 'check'`)).toEqual([{ count: 100 }]);
});

test('kill -9 in the middle of a write leaves every finished run, and no part of another', async () => {
  const [script, path] = [writerScript(), join(folderWith(), 'history.db')];
  // A run this large overflows SQLite's cache, so the file itself is half written.
  const series = 10_000;
  const { child, closed, finishedRuns } = await readyWriter(script, path, 1000, series);
  child.stdin.end();
  while (finishedRuns() === 0) await setImmediate();
  const size = statSync(path).size;
  while (statSync(path).size === size || !existsSync(`${path}-journal`)) await setImmediate();
  child.kill('SIGKILL');
  await closed;

  await recordRun(storeAt(path), AT, [lag('orders', 5)]);
  const runs = query(path, `SELECT count(*) AS results FROM results WHERE kind = 'check' GROUP BY run`);
  expect(runs.length).toBeGreaterThanOrEqual(finishedRuns());
  expect(runs).toEqual(runs.map(() => ({ results: series })));
  expect(query(path, `SELECT DISTINCT count FROM hourly WHERE kind = 'check'`)).toEqual([
    { count: runs.length },
  ]);
  expect(query(path, 'PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
});

describe('a write that does not fit is told, and leaves the file as it was', () => {
  const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'tmpfs', '/tmp']).status === 0;

  async function attempt(command: readonly string[], script: string) {
    const path = await filledStore();
    const before = readFileSync(path);
    const env = {
      ...process.env,
      STORE: path,
      DISK: folderWith(),
      NODE: process.execPath,
      WRITER: writerScript(),
    };
    const { stderr } = spawnSync('env', [...command, 'sh', '-c', script], { env, encoding: 'utf8' });
    expect(readFileSync(path).equals(before)).toBe(true);
    return stderr;
  }

  test.skipIf(!canMount)('on a full disk', async () => {
    const script = `mount -t tmpfs -o size=128k tmpfs "$DISK" && cp "$STORE" "$DISK/h.db" &&
      { "$NODE" "$WRITER" "$DISK/h.db" 1 1000; cp "$DISK/h.db" "$STORE"; }`;
    expect(await attempt(['unshare', '-rm'], script)).toContain('the disk is full');
  });

  test('under a limit on the size of files', async () => {
    expect(await attempt([], 'ulimit -f 200; "$NODE" "$WRITER" "$STORE" 1 1000')).toContain('may be full');
  });
});

const rewrite = (change: (bytes: Buffer) => Buffer | string) => (path: string) =>
  writeFileSync(path, change(readFileSync(path)));

const execute = (sql: string) => (path: string) => {
  const database = new Libsql(path);
  database.exec(sql);
  database.close();
};

test.each([
  ['text', rewrite(() => 'id,name\n1,Ada\n'), 'is no history store'],
  ['one byte', rewrite(() => '\n'), 'is no history store'],
  ['a store that was cut short', rewrite((bytes) => bytes.subarray(0, 10_000)), 'it is damaged'],
  ['a store with a damaged first page', rewrite((bytes) => bytes.fill(0xa5, 100, 4096)), 'it is damaged'],
  [
    'a store with a damaged last page',
    rewrite((bytes) => bytes.fill(0xa5, bytes.length - 4096)),
    'it is damaged',
  ],
  ['a foreign database', execute('PRAGMA application_id = 0; PRAGMA journal_mode = WAL'), 'another program'],
  ['a newer store', execute('PRAGMA user_version = 999'), 'a newer version'],
])('%s is refused and left untouched', async (_, damage, reason) => {
  const path = await filledStore();
  damage(path);
  const snapshot = () => [readdirSync(dirname(path)), readFileSync(path).toString('hex')];
  const before = snapshot();
  await expect(recordRun(storeAt(path), AT, [lag('orders', 6)], { retain: 86_400 })).rejects.toThrow(reason);
  await expect(storeAt(path).series()).rejects.toThrow(reason);
  expect(snapshot()).toEqual(before);
});

test('a store that a newer version upgrades while it is open takes no more runs', async () => {
  const store = storeAt();
  await recordRun(store, AT, [lag('orders', 5)]);
  execute('PRAGMA user_version = 999')(store.path);
  await expect(recordRun(store, AT, [lag('orders', 6)])).rejects.toThrow('a newer version');
});

test('damage that turns text into bad UTF-8 does not crash the process', async () => {
  const path = await filledStore();
  rewrite((bytes) => {
    for (const text of ['pipelineorders', 'unit TEXT']) bytes[bytes.indexOf(text) + text.length - 1] = 0xff;
    return bytes;
  })(path);
  expect(await storeAt(path).series()).toMatchObject([{ name: 'order\ufffd' }]);
  expect(await latestIn(storeAt(path))).toHaveLength(1);
});
