import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { withStore } from '../../src/store/open.js';
import { folderWith } from '../config/folder.js';
import { HOUR, lag, recordRun } from '../store/support.js';
import { dmf } from './dmf.js';

const NOW = Date.parse('2026-10-20T12:30:00Z');
const STEP = Date.parse('2026-10-17T09:00:00Z');
const DAY = 24 * HOUR;

const cwd = mkdtempSync(join(tmpdir(), 'dmf-'));
const trend = (...args: string[]) => dmf(['trend', '--now', new Date(NOW).toISOString(), ...args], { cwd });
const seriesOf = async (...args: string[]) =>
  JSON.parse((await trend(...args, '--format', 'json')).stdout).series;

beforeAll(() =>
  withStore(join(cwd, '.dmf/history.db'), async (store) => {
    for (let time = NOW - 21 * DAY; time <= NOW; time += HOUR) {
      const isDark = time > NOW - 5 * HOUR;
      await recordRun(store, time, [
        lag('calm', 10),
        lag('deployed', time < STEP ? 10 : 30),
        lag('growing', 20 + Math.max(0, 7 - (NOW - time) / DAY) * 4),
        isDark ? lag('dark', null, { status: 'error' }) : lag('dark', 10),
        ...(time < NOW - 10 * DAY ? [lag('dropped', 10)] : []),
        ...(time > NOW - DAY ? [lag('shop.users NULL_COUNT(email)', 3, { kind: 'check', unit: null })] : []),
      ]);
    }
  }),
);

afterAll(() => rmSync(cwd, { recursive: true }));

test('findings come first with their dates, and what has no value never looks steady', async () => {
  const { stdout, code } = await trend();
  expect(code).toBe(0);
  expect([...stdout.matchAll(/^(\S+(?: VALUE)?) +[▁-█·!]+ /gm)].map(([, state]) => state)).toEqual([
    'STEP',
    'DRIFT',
    'NO VALUE',
    'STOPPED',
    'steady',
    'learning',
  ]);
  expect(stdout).toContain(
    'Stepped up from 10m to 30m on 2026-10-17 at about 09:00. A sudden step usually means a deploy',
  );
  // Seven days and thirteen hours.
  expect(stdout).toMatch(/█!! +none .* dark\n +5 of 181 results had no value/);
  expect(stdout).toContain('No result since the hour of 2026-10-10 11:00');
});

test('JSON has the hours since midnight so many days ago, and findings from before them', async () => {
  const [{ name, hours, findings }] = await seriesOf('dep*', '--days', '1');
  expect([name, hours.length]).toEqual(['deployed', 24 + 13]);
  expect(hours[0]).toMatchObject({ hour: '2026-10-19T00:00:00.000Z', avg: 30, max: 30, p95: 30 });
  expect(findings).toMatchObject([{ kind: 'step', since: '2026-10-17T09:00:00.000Z' }]);
  expect((await seriesOf('dark'))[0].hours.at(-1)).toMatchObject({ avg: null, count: 0, missing: 1 });
  expect((await seriesOf('calm', '--days', '1', '--timezone', 'Asia/Tokyo'))[0].hours[0].hour).toBe(
    '2026-10-18T15:00:00.000Z',
  );
});

test.each(['users', 'shop.users', 'null_count', '*(email)'])(
  '%s chooses one check, and shows its hours',
  async (pattern) => {
    expect((await trend(pattern)).stdout).toMatch(/^2026-10-20 12:00 +3 +3 +3 +1$/m);
  },
);

test('a log table takes the place of the store', async () => {
  const log = [
    'logged_at,pipeline_name,lag_minutes',
    '2026-10-20T11:00:00Z,orders,10',
    '2026-10-20T11:30:00Z,orders,30',
  ];
  const path = join(folderWith({ 'log.csv': log.join('\n') }), 'log.csv');
  expect(await seriesOf('--log-table', 'freshness_log', '--table', `freshness_log=${path}`)).toMatchObject([
    {
      name: 'orders',
      learning: true,
      hours: [{ hour: '2026-10-20T11:00:00.000Z', avg: 20, max: 30, p95: 29 }],
    },
  ]);
});

test.each([
  [['clam'], 'No series matches clam'],
  [['growin'], 'Did you mean growing?'],
  [['--store', 'absent.db'], '--log-table NAME'],
  [['--now', '2027-10-20'], 'no results in the last 28 days'],
  [['--days', '0'], '--days must be'],
  [['--format', 'junit'], 'text or json'],
])('dmf trend %j is refused', async (args, message) => {
  expect(await trend(...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});
