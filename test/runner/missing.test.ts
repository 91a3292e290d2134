// A group, a table or a pipeline that disappears must not look as if it had healed.
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createRunner } from '../../src/index.js';
import { withStore } from '../../src/store/open.js';
import { dmf } from '../cli/dmf.js';
import { folderWith } from '../config/folder.js';
import { freshFolder, metadata, pipelines } from '../pipelines/support.js';
import { scheduled, serve } from '../serve/serve.js';
import { execute, latestIn, query } from '../store/support.js';
import { httpReceiver } from '../support/receivers.js';
import { add, NOW, runOnce } from '../support/session.js';

const after = (days) => new Date(Date.parse(NOW) + days * 86_400_000);

/** Runs that share a store, each so many days after the first. */
function timeline() {
  const store = join(freshFolder(), 'history.db');
  async function run(days, text) {
    const runner = await createRunner({ store, now: after(days) });
    const report = await runner.run(text).finally(() => runner.close());
    expect(report.diagnostics).toEqual([]);
    return report.checks;
  }
  return { store, run };
}

const table = (...regions) =>
  `CREATE TABLE t (region TEXT, n INT, at TIMESTAMP_NTZ, day DATE);
   ${regions.map((region, index) => `INSERT INTO t VALUES ('${region}', -1, '2026-10-20 11:00:00', '2026-10-1${index}');`).join('')}`;

const statuses = (checks) =>
  Object.fromEntries(
    checks.map(({ group, table, status }) => [group ? Object.values(group)[0] : table, status]),
  );

const standing = async (path) => (await withStore(path, latestIn)).map(({ name }) => name);

describe('a group that stops', () => {
  const check = add('t', 'ROW_COUNT ON () WITHIN GROUP (region) EXPECTATION e (VALUE >= 2)');

  it('stays for seven days: failing if it was, and else a warning', async () => {
    const { run, store } = timeline();
    const first = await run(0, table('EU', 'EU', 'US', 'US', 'JP') + check);
    expect(statuses(first)).toEqual({ EU: 'pass', US: 'pass', JP: 'fail' });
    for (const days of [1, 4, 7]) {
      const checks = await run(days, table('EU', 'EU') + check);
      expect(statuses(checks)).toEqual({ EU: 'pass', US: 'warn', JP: 'fail' });
      const { id } = first.find(({ group }) => group.region === 'US');
      expect(checks.find(({ group }) => group.region === 'US')).toMatchObject({
        id,
        value: null,
        message: expect.stringMatching(new RegExp(`last seen at ${NOW}.*dmf forget ${id}`)),
      });
    }
    expect(statuses(await run(7.1, table('EU', 'EU') + check))).toEqual({ EU: 'pass' });
    expect(await standing(store)).toEqual(["t ROW_COUNT() [region = 'EU']"]);
  });

  it('is graded as usual when it is back, and outlasts an error of its check', async () => {
    const { run } = timeline();
    await run(0, table('EU', 'EU', 'US') + check);
    expect(statuses(await run(1, check))).toEqual({ t: 'error' });
    expect(statuses(await run(2, table('EU', 'EU') + check))).toEqual({ EU: 'pass', US: 'fail' });
    expect(statuses(await run(3, table('EU', 'EU', 'US', 'US') + check))).toEqual({ EU: 'pass', US: 'pass' });
    expect(statuses(await run(4, table() + check))).toEqual({ t: 'fail', EU: 'warn', US: 'warn' });
  });

  it.each([
    ['FRESHNESS ON (at) WITHIN GROUP (region) EXPECTATION e (VALUE < 999999)', 2],
    ['ROW_COUNT ON () WITHIN GROUP (region)', 2],
    ['ROW_COUNT ON () WITHIN GROUP (region) EXPECTATION e (VALUE < 100)', 2],
    ['ROW_COUNT ON () FILTER (n < 0) WITHIN GROUP (region) EXPECTATION e (VALUE > 0)', 2],
    ['NOT_NULL_COUNT ON (n) WITHIN GROUP (region) EXPECTATION e (VALUE > 0)', 2],
    ['AVG ON (n) WITHIN GROUP (region) EXPECTATION e (VALUE < 5)', 2],
    ['ROW_COUNT ON () WITHIN GROUP (day) EXPECTATION e (VALUE > 0)', 1],
    ['ROW_COUNT ON () WITHIN GROUP (region, at) EXPECTATION e (VALUE > 0)', 1],
    ['NEGATIVE_COUNT ON (n) WITHIN GROUP (region) EXPECTATION e (VALUE = 0)', 1],
    ['NULL_PERCENT ON (n) WITHIN GROUP (region)', 1],
    ['ROW_COUNT ON () FILTER (n < 0) WITHIN GROUP (region) EXPECTATION e (VALUE = 0)', 1],
  ])('under %s leaves %i results', async (metric, count) => {
    const { run } = timeline();
    expect(await run(0, table('EU', 'US') + add('t', metric))).toHaveLength(2);
    expect(await run(1, table('EU') + add('t', metric))).toHaveLength(count);
  });

  it('is not missed by a run as of an earlier time, nor without a store', async () => {
    const { run } = timeline();
    await run(0, table('EU', 'US') + check);
    expect(await run(-3, table('EU') + check)).toHaveLength(1);
    expect((await runOnce(table('EU') + check)).checks).toHaveLength(1);
  });

  it('ends with dmf forget, which keeps its history', async () => {
    const { run, store } = timeline();
    await run(0, table('EU', 'EU', 'US') + check);
    await run(1, table('EU', 'EU') + check);
    expect(await dmf(['forget', "t * [region = 'US']", '--store', store])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("FAIL  t ROW_COUNT() [region = 'US']\nForgot 1 result"),
    });
    expect(await standing(store)).toEqual(["t ROW_COUNT() [region = 'EU']"]);
    expect(statuses(await run(2, table('EU', 'EU') + check))).toEqual({ EU: 'pass' });
    expect(query(store, "SELECT value FROM results WHERE name LIKE '%US%' ORDER BY run")).toEqual([
      { value: 1 },
      { value: null },
    ]);
    expect(await dmf(['forget', '*US*', '--store', store])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('*US* matches no result'),
    });
  });
});

it('a table that is dropped from its schema stays as a result', async () => {
  const { run } = timeline();
  const schema = (...tables) =>
    `CREATE SCHEMA s; ${tables.map(([name, rows]) => `CREATE TABLE ${name} AS SELECT 1 AS a LIMIT ${rows};`).join('')}
     ALTER SCHEMA s ADD DATA METRIC FUNCTION ROW_COUNT ON () EXPECTATION e (VALUE > 0);`;
  const first = await run(0, schema(['a', 1], ['b', 1], ['c', 0]));
  const second = await run(1, schema(['a', 1]));
  expect(statuses(second)).toEqual({ 's.a': 'pass', 's.b': 'warn', 's.c': 'fail' });
  expect(second.map(({ id }) => id)).toEqual(first.map(({ id }) => id));
  expect(statuses(await run(2, schema()))).toEqual({
    's.*': 'error',
    's.a': 'warn',
    's.b': 'warn',
    's.c': 'fail',
  });
  expect(statuses(await run(8, schema(['a', 1])))).toEqual({ 's.a': 'pass' });
});

it('what a store lists without its members is missed too', async () => {
  const { run, store } = timeline();
  const text = (tables, ...regions) => `CREATE SCHEMA s; ${table(...regions)} ${tables}
    ${add('t', 'ROW_COUNT ON () FILTER (n IN (-1)) WITHIN GROUP (region, n) EXPECTATION e (VALUE > 1)')}
    ALTER SCHEMA s ADD DATA METRIC FUNCTION ROW_COUNT ON () EXPECTATION e (VALUE > 0);`;
  const cwd = dirname(store);
  const listed = (...rows) => pipelines({ metadata: metadata(...rows) }, {}, ['--store', store], { cwd });
  await run(0, text('CREATE TABLE gone (a INT);', 'EU', 'EU', "it''s, x = 1]"));
  await listed({ name: 'kept' }, { name: 'late', succeeded: 500 });
  execute(store, "UPDATE _current SET background = json_remove(background, '$.member', '$.result')");
  expect(statuses(await run(1, text('', 'EU', 'EU')))).toEqual({
    EU: 'pass',
    "it's, x = 1]": 'fail',
    's.t': 'pass',
    's.gone': 'fail',
  });
  expect((await listed({ name: 'kept' })).first).toMatchObject({
    name: 'late',
    status: 'CRITICAL',
    tier: 'hourly',
  });
});

it('a pipeline whose row is deleted stays, with its owner and tier', async () => {
  const cwd = freshFolder();
  async function run(days, ...rows) {
    const now = after(days).toISOString();
    const files = { metadata: metadata(...rows.map((row) => ({ ...row, now }))) };
    return (await pipelines(files, {}, ['--store', 'history.db'], { cwd, now })).all;
  }
  await run(0, { name: 'kept' }, { name: 'sound' }, { name: 'late', succeeded: 500, sla: 5 });
  expect(await run(1, { name: 'kept' })).toMatchObject([
    { name: 'late', status: 'CRITICAL', findings: ['row_missing'], owner: 'team', tier: 'realtime' },
    { name: 'sound', status: 'WARN', findings: ['row_missing'], owner: 'team', tier: 'hourly' },
    { name: 'kept', status: 'OK' },
  ]);
  await dmf(['forget', 'late', '--store', 'history.db'], { cwd });
  expect((await run(2, { name: 'kept' })).map(({ name }) => name)).toEqual(['sound', 'kept']);
  expect((await run(8, { name: 'kept' })).map(({ name }) => name)).toEqual(['kept']);
});

describe('the alert of a failing group that stops', () => {
  const metric = 'ROW_COUNT ON () WITHIN GROUP (region) EXPECTATION e (VALUE >= 2)';
  const events = ({ accepted }) => accepted.flatMap(({ alerts }) => alerts.map(({ event }) => event));
  const project = (webhook, schedule) =>
    folderWith({
      'dmf.yml': `alerts: { channel: [{ webhook: "${webhook.url}" }] }`,
      'checks.sql': scheduled("'a.csv'", schedule, metric),
      'a.csv': 'region\nEU\nEU\nUS\n',
    });
  const [EU, US] = ['EU', 'US'].map((region) => `a.csv ROW_COUNT() [region = '${region}']`);

  it('stays open under cron until it is forgotten', async () => {
    const webhook = await httpReceiver();
    const cwd = project(webhook, '1 HOUR');
    const run = () => dmf(['run', 'checks.sql', '--alert', '--store', 'history.db'], { cwd });
    await run();
    writeFileSync(join(cwd, 'a.csv'), 'region\nEU\nEU\n');
    expect([(await run()).code, events(webhook)]).toEqual([1, ['opened']]);
    await dmf(['forget', US, '--store', 'history.db'], { cwd });
    expect([(await run()).code, events(webhook)]).toEqual([0, ['opened', 'retired']]);
  });

  it('stays open in dmf serve, over a restart too, and is forgotten at once', async () => {
    const webhook = await httpReceiver();
    const cwd = project(webhook, '1 SECOND');
    const first = await serve(cwd, ['checks.sql']);
    await webhook.untilAccepted(1);
    first.write('a.csv', 'region\nEU\nEU\n');
    await first.until(({ items }) => items.some(({ message }) => message?.includes('no rows any more')));
    await first.stop();

    first.write('checks.sql', scheduled("'a.csv'", '1 HOUR', metric));
    const second = await serve(cwd, ['checks.sql']);
    await second.until(({ jobs }) => jobs[0].runs > 0);
    await second.untilStatuses({ [EU]: 'pass', [US]: 'fail' });
    expect(events(webhook)).toEqual(['opened']);
    await dmf(['forget', US], { cwd });
    await second.untilStatuses({ [EU]: 'pass' });
    await webhook.untilAccepted(2);
    expect(events(webhook)).toEqual(['opened', 'retired']);
  });
});
