import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { adding, dmf, start } from '../cli/dmf.js';
import { folderWith } from '../config/folder.js';
import { closedPort } from '../support/network.js';
import { httpReceiver } from '../support/receivers.js';

const ALERT = ['--alert', '--store', 'history.db'];
const CHECK = ['run', '--table', 'users=users.csv', '-e'];
const EMAILS = [...CHECK, adding('NULL_COUNT ON (email) EXPECTATION filled (VALUE = 0)'), ...ALERT];

async function project(files = {}) {
  const receiver = await httpReceiver();
  const { url } = receiver;
  const alerts = `alerts:\n  page: [{ pagerduty: key, url: "${url}" }]\n  channel: [{ webhook: "${url}" }]\n`;
  const cwd = folderWith({
    'users.csv': 'region,email\nEU,\nUS,\n',
    ...files,
    'dmf.yml': alerts + (files['dmf.yml'] ?? ''),
  });
  return {
    receiver,
    cwd,
    run: (...args) => dmf(args, { cwd }),
    write: (name, text) => writeFileSync(join(cwd, name), text),
    /** What has arrived since the last call. */
    news: () =>
      receiver.accepted
        .splice(0)
        .flatMap((json) => json.event_action ?? json.alerts.map(({ event }) => event)),
  };
}

describe('--alert', () => {
  it('tells of a failure once and of its recovery once, and keeps the exit code', async () => {
    const { run, write, news } = await project();
    expect([(await run(...EMAILS.slice(0, -3))).code, news()]).toEqual([1, []]);
    expect([(await run(...EMAILS)).code, news()]).toEqual([1, ['opened']]);
    expect([(await run(...EMAILS)).code, news()]).toEqual([1, []]);
    write('users.csv', 'region,email\nEU,a@example.com\n');
    expect([(await run(...EMAILS)).code, news()]).toEqual([0, ['recovered']]);
  });

  it('loses nothing to kill -9 in the middle of a delivery', async () => {
    const { receiver, cwd, run, news } = await project();
    receiver.answers.push('hang');
    const child = start(EMAILS, { cwd });
    await receiver.untilRequests(1);
    child.kill('SIGKILL');
    await once(child, 'close');
    await run(...EMAILS);
    expect(news()).toEqual(['opened']);
  });

  it('warns of what it could not deliver', async () => {
    const { receiver, run } = await project();
    receiver.usual = { status: 429, headers: { 'retry-after': '60' } };
    const { code, stderr } = await run(...EMAILS);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/warning: 1 message waits .* HTTP 429/)]);
  });

  it('closes the alert of a group that is gone, and not of a check that was left out', async () => {
    const { run, write, news } = await project();
    const grouped = adding('NULL_COUNT ON (email) WITHIN GROUP (region) EXPECTATION filled (VALUE = 0)');
    const args = [...CHECK, grouped + adding('ROW_COUNT ON () EXPECTATION many (VALUE > 9)'), ...ALERT];
    await run(...args);
    expect(news()).toEqual(['opened', 'opened', 'opened']);
    write('users.csv', 'region,email\nEU,\n');
    await run(...args, '--select', 'ROW_COUNT');
    expect(news()).toEqual([]);
    await run(...args, '--select', 'NULL_COUNT');
    expect(news()).toEqual(['retired']);
  });

  it('closes the alert of a check that the same command line no longer runs', async () => {
    const kept = adding('ROW_COUNT ON () EXPECTATION many (VALUE > 9)');
    const { run, write, news } = await project({
      'checks.sql': kept + adding('NULL_COUNT ON (email) EXPECTATION filled (VALUE = 0)'),
    });
    const args = ['run', '--table', 'users=users.csv', 'checks.sql', ...ALERT];
    await run(...args);
    expect(news()).toEqual(['opened', 'opened']);
    write('checks.sql', kept);
    await run(...args);
    expect(news()).toEqual(['retired']);
  });

  it('alerts though the store cannot be written, and says that the run was not stored', async () => {
    const { run, news } = await project({ 'history.db': 'not a database'.repeat(20) });
    const { stderr } = await run(...EMAILS);
    expect([stderr, news()]).toEqual([expect.stringContaining('This run was not stored.'), ['opened']]);
  });

  it('pages when the metadata of a realtime pipeline cannot be read', async () => {
    const columns =
      'pipeline_name,owner_team,last_run_timestamp,last_successful_timestamp,status_last_run,rows_processed_last_run,sla_minutes';
    const metadata = `${columns}\norders,payments,2026-01-05 05:00:00,2026-01-05 05:00:00,success,10,5\n`;
    const { cwd, run, write, news } = await project({ 'metadata.csv': metadata });
    const args = ['pipelines', '--table', 'pipeline_metadata=metadata.csv', ...ALERT];
    expect([(await run(...args, '--now', '2026-01-05T05:01:00Z')).code, news()]).toEqual([0, []]);
    rmSync(join(cwd, 'metadata.csv'));
    expect([(await run(...args)).code, news()]).toEqual([3, ['trigger']]);
    write('metadata.csv', metadata.replaceAll('2026-01-05 05:00:00', new Date().toISOString()));
    expect([(await run(...args)).code, news()]).toEqual([0, ['resolve']]);
  });

  it.each([
    [['pipelines']],
    [['run', '-e', adding('NULL_COUNT ON (a)', 'one') + adding('NULL_COUNT ON (a)', 'two')]],
    [['source', 'freshness']],
  ])('tells of a database that is down as one alert: %j', async (args) => {
    const { receiver, cwd, run } = await project({
      'dbt_project.yml': 'name: shop\nprofile: shop\n',
      'models/sources.yml': `sources:\n  - name: shop\n    loaded_at_field: at\n    freshness: { error_after: { count: 1, period: hour } }\n    tables: [{ name: one }, { name: two }]\n`,
    });
    await run(...args, '--db', `postgres://app:hunter2@127.0.0.1:${await closedPort()}/shop`, ...ALERT);
    expect(receiver.accepted).toMatchObject([{ alerts: [{ kind: 'database', event: 'opened' }] }]);
    expect(JSON.stringify(receiver.accepted)).not.toContain('hunter2');
    expect(readFileSync(join(cwd, 'history.db')).includes('hunter2')).toBe(false);
  });

  it.each([
    ['channel: [{ webhook: "http://127.0.0.1:1" }]', ['--alert'], '--alert needs --store'],
    ['routes: []', ALERT, '--alert needs someone to tell'],
    ['channel: [{ slack: "$' + '{NO_SUCH_URL}" }]', ALERT, 'needs the environment variable NO_SUCH_URL'],
    [
      'channel: [{ slack: hooks.example.com/sEcReT }]',
      ALERT,
      'dmf.yml:2:22: error: alerts.channel.0.slack must be a URL',
    ],
  ])('is refused before anything runs with %s', async (line, flags, message) => {
    const cwd = folderWith({ 'dmf.yml': `alerts:\n  ${line}\n` });
    const { code, stdout, stderr } = await dmf(['run', '-e', 'SELECT 1 AS ran', ...flags], { cwd });
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(stdout + stderr).not.toMatch(/RAN|sEcReT/);
    expect(existsSync(join(cwd, 'history.db'))).toBe(false);
  });
});

describe('dmf silence', () => {
  it('withholds alerts, is listed, and can be ended early', async () => {
    const { run, news } = await project();
    const silence = async (...args) => (await run('silence', '--store', 'history.db', ...args)).stdout;
    expect(await silence('users', '--for', '1h')).toContain('It matches nothing');
    await run(...EMAILS);
    expect(news()).toEqual([]);
    expect(await silence('users', '--for', '4h', '--reason', 'backfill')).toContain('It matches 1 result');
    expect(await silence()).toMatch(/^users is silenced for 3h 59m, until .* UTC: backfill\n$/);
    expect(await silence('users', '--end')).toBe('users is no longer silenced.\n');
    await run(...EMAILS);
    expect(news()).toEqual(['opened']);
  });

  it('silences every group of a grouped check, and no other check', async () => {
    const { receiver, run, write, news } = await project();
    const grouped = adding('NULL_COUNT ON (email) WITHIN GROUP (region) EXPECTATION filled (VALUE = 0)');
    const args = [...CHECK, grouped + adding('ROW_COUNT ON () EXPECTATION many (VALUE > 9)'), ...ALERT];
    const silence = (...more) => run('silence', 'users NULL_COUNT(email)', '--store', 'history.db', ...more);
    await run(...args.filter((arg) => arg !== '--alert'));
    expect((await silence('--for', '1h')).stdout).toContain('It matches 2 results');
    write('users.csv', 'region,email\nEU,\nUS,\nAPAC,\n');
    await run(...args);
    expect(receiver.accepted.splice(0)).toMatchObject([{ alerts: [{ name: 'users ROW_COUNT()' }] }]);
    await silence('--end');
    await run(...args);
    expect(news()).toEqual(['opened', 'opened', 'opened']);
  });

  it.each([
    [['a'], 'either --for or --end'],
    [['--for', '4h'], 'needs a pattern'],
    [['a', '--for', '0s'], '--for must be a length of time'],
    [['a', '--end'], 'There is no silence of a'],
  ])('refuses %j', async (args, message) => {
    expect(await dmf(['silence', ...args])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
