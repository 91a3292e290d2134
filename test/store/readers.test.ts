import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Libsql from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { record } from '../../src/store/latest.js';
import { storeAt as openStore } from '../../src/store/open.js';
import { dmf } from '../cli/dmf.js';
import { folderWith } from '../config/folder.js';
import { scheduled, serve } from '../serve/serve.js';
import { lag, query, recordRun, storeAt } from './support.js';

const AT = Date.parse('2020-10-20T12:00:00Z');

/** In SQLite's file format, byte 18 is 1 for a rollback journal and 2 for WAL. */
const isInWalMode = (path) => readFileSync(path)[18] === 2;

/** Starts a read transaction, and gives the function that ends it. */
function startReading(path) {
  const reader = new Libsql(path);
  onTestFinished(() => void reader.close());
  reader.exec('BEGIN; SELECT count(*) FROM results');
  return () => reader.exec('COMMIT');
}

test("a command's write waits for a reader", async () => {
  const store = storeAt();
  await recordRun(store, AT, [lag('orders', 1)]);
  const endReading = startReading(store.path);
  const write = (waitMs) =>
    store.update((state) => record(state, { at: AT, results: [lag('orders', 2)] }), waitMs);
  await expect(write(0)).rejects.toThrow('another process keeps it locked');
  setTimeout(endReading, 300);
  await write(30_000);
  expect(query(store.path, 'SELECT value FROM results')).toEqual([{ value: 1 }, { value: 2 }]);
  expect(isInWalMode(store.path)).toBe(false);
});

test("a server's write waits for no reader", async () => {
  const store = openStore(join(folderWith(), 'history.db'), { isLongLived: true });
  onTestFinished(() => store.close());
  await recordRun(store, AT, [lag('orders', 1)]);
  startReading(store.path);
  await store.update((state) => record(state, { at: AT, results: [lag('orders', 2)] }), 0);
  expect(query(store.path, 'SELECT value FROM results')).toEqual([{ value: 1 }, { value: 2 }]);
});

test.each(['SIGTERM', 'SIGKILL'])(
  'after dmf serve ends by %s, the last to close leaves one plain file',
  async (signal) => {
    const cwd = folderWith({
      'checks.sql': scheduled("'a.csv'", '1 HOUR', 'ROW_COUNT ON ()'),
      'a.csv': 'a\n1\n',
    });
    const path = join(cwd, 'store/history.db');
    const server = await serve(cwd, ['checks.sql', '--store', path]);
    await server.until(({ items }) => items.length > 0);
    expect(await dmf(['trend', '--store', path], { cwd })).toMatchObject({ code: 0 });
    expect(isInWalMode(path)).toBe(true);
    await server.stop(signal);
    if (signal === 'SIGKILL')
      expect(await dmf(['trend', '--store', path], { cwd })).toMatchObject({ code: 0 });
    expect([isInWalMode(path), readdirSync(dirname(path))]).toEqual([false, ['history.db']]);
  },
);
