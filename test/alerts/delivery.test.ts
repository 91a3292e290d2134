import { readFileSync, writeFileSync } from 'node:fs';
import { afterEach, expect, it, vi } from 'vitest';
import { runSuite } from '../../src/app/index.js';
import { Recorder } from '../../src/app/recorder.js';
import { loadSettings } from '../../src/config/load.js';
import { Workspace } from '../../src/connections/workspace.js';
import { StoreHealth } from '../../src/serve/store-health.js';
import { record } from '../../src/store/latest.js';
import { withStore } from '../../src/store/open.js';
import { closedPort } from '../support/network.js';
import { httpReceiver, smtpReceiver } from '../support/receivers.js';
import {
  addSilence,
  alerterOf,
  down,
  email,
  KEY,
  pagerduty,
  result,
  settingsOf,
  skip,
  slack,
  webhook,
} from './support.js';

const [fail, pass] = [result('a', 'fail'), result('a', 'pass')];
const events = ({ accepted }) => accepted.map((json) => json.event_action ?? json.alerts[0].event);

afterEach(() => vi.useRealTimers());

it.each([
  [500, 1],
  [408, 1],
  [429, 30],
  [{ status: 429, headers: { 'retry-after': '90' } }, 90],
  [{ status: 503, headers: { 'retry-after': 'Mon, 05 Jan 2026 05:02:00 GMT' } }, 120],
  [{ status: 429, headers: { 'retry-after': '999999999' } }, 3600],
])('after %j, waits %i s and sends the trigger before the resolve', async (answer, seconds) => {
  vi.setSystemTime('2026-01-05T05:00:00Z');
  const receiver = await httpReceiver([answer]);
  const { alerter, store, see } = alerterOf({ page: [pagerduty(receiver)] });
  await see(fail);
  await see(pass);
  const { problems, queued } = await alerter.flush(0.9);
  expect([queued, receiver.requests.length]).toEqual([2, 1]);
  expect(problems).toEqual([
    `2 messages wait since 2026-01-05 05:00 UTC for alerts.page.0 (pagerduty): HTTP ${answer.status ?? answer}.`,
  ]);
  expect([...(await store.state()).outbox.values()][0].due - Date.now()).toBe(seconds * 1000);
  skip(seconds);
  expect(await alerter.flush()).toEqual({ problems: [], queued: 0, sent: 2 });
  expect(events(receiver)).toEqual(['trigger', 'resolve']);
});

it('retries by itself while it runs, with the same id', async () => {
  const receiver = await httpReceiver([502]);
  const { see, start } = alerterOf({ page: [webhook(receiver)] });
  start();
  await see(fail);
  await receiver.untilAccepted(1);
  expect(receiver.requests[0].json).toEqual(receiver.requests[1].json);
});

it('alerts and retries in the usual time after a clock that was 2 h ahead is put right', async () => {
  vi.setSystemTime('2026-01-05T14:00:00Z');
  const [pager, channel] = [await httpReceiver(), await httpReceiver([503, 503])];
  const { alerter, see, deliver } = alerterOf({ page: [pagerduty(pager)], channel: [webhook(channel)] });
  await see(result('a', 'warn'), result('b', 'fail', 'hourly'));
  await deliver();
  expect([pager.requests.length, channel.requests.length]).toEqual([0, 1]);

  skip(-7200);
  await see(fail);
  await deliver();
  expect(pager.accepted).toMatchObject([
    { event_action: 'trigger', payload: { timestamp: '2026-01-05T12:00:00.000Z' } },
  ]);
  expect([channel.requests.length, events(channel)]).toEqual([2, []]);
  skip(2);
  expect(await alerter.flush()).toMatchObject({ problems: [], queued: 0 });
  expect(events(channel)).toEqual(['opened']);
});

it('tells the end of an outage as a recovery, though a run without alerts saw it first', async () => {
  const receiver = await httpReceiver();
  const { alerter, store, state, see } = alerterOf({ page: [webhook(receiver)] });
  await see(down('a'));
  const at = Date.now();
  await new Recorder(store, state, {}).change(at, (now) => record(now, { at, results: [pass] }));
  await see(pass);
  await alerter.flush();
  expect(events(receiver)).toEqual(['opened', 'recovered']);
});

it('lets no target hold up another, and keeps what was broken off', async () => {
  const [hanging, healthy] = [await httpReceiver(['hang']), await httpReceiver()];
  const closed = { url: `http://127.0.0.1:${await closedPort()}` };
  const { alerter, see } = alerterOf({ page: [webhook(hanging), webhook(closed), webhook(healthy)] });
  await see(fail);
  const { problems, queued } = await alerter.flush(1);
  expect([events(healthy), queued]).toEqual([['opened'], 2]);
  expect(problems.map((problem) => problem.split(' for ')[1]).sort()).toEqual([
    'alerts.page.0 (webhook): no answer in time.',
    'alerts.page.1 (webhook): ECONNREFUSED.',
  ]);
});

it('shows a refusal, tells the next list, and pages once the key is put right', async () => {
  const [pager, channel] = [
    await httpReceiver([{ status: 400, body: 'Invalid routing key' }]),
    await httpReceiver(),
  ];
  const { alerter, see } = alerterOf({ page: [pagerduty(pager, 'wrong')], channel: [webhook(channel)] });
  await see(fail);
  const { problems } = await alerter.flush();
  expect(problems).toEqual([
    expect.stringMatching(/^alerts.page.0 \(pagerduty\) refused .* HTTP 400 Invalid routing key.$/),
  ]);
  await see(fail);
  await alerter.flush();
  expect([pager.requests.length, events(channel)]).toEqual([1, ['opened']]);

  alerter.settings = settingsOf({ page: [pagerduty(pager)], channel: [webhook(channel)] });
  await see(fail);
  await see(pass);
  expect((await alerter.flush()).problems).toEqual([]);
  expect([events(pager), events(channel)]).toEqual([
    ['trigger', 'resolve'],
    ['opened', 'recovered'],
  ]);
});

it('follows no redirect', async () => {
  const elsewhere = await httpReceiver();
  const receiver = await httpReceiver([{ status: 307, headers: { location: elsewhere.url } }]);
  const { alerter, see } = alerterOf({ page: [webhook(receiver)] });
  await see(fail);
  expect((await alerter.flush()).problems[0]).toContain('HTTP 307');
  expect(elsewhere.requests).toEqual([]);
});

it('hands the queue and the open alerts to a rotated secret', async () => {
  const receiver = await httpReceiver([{ status: 503, headers: { 'retry-after': '600' } }]);
  const before = alerterOf({ page: [webhook(receiver, 'old')] });
  await before.see(fail);
  await before.alerter.flush();
  const after = alerterOf({ page: [webhook(receiver, 'new')] }, before.path);
  await after.see(fail);
  await after.see(pass);
  await after.alerter.flush();
  expect(receiver.requests.map(({ path }) => path)).toEqual(['/hooks/old', '/hooks/new', '/hooks/new']);
  expect(events(receiver)).toEqual(['opened', 'recovered']);
});

it("shows a removed target's messages for a day, and gives them to no one else", async () => {
  const [removed, kept] = [await httpReceiver(), await httpReceiver()];
  const { alerter, see, lines } = alerterOf({ page: [webhook(removed), webhook(kept)] });
  await see(fail);
  alerter.settings = settingsOf({ page: [webhook(kept)] });
  expect((await alerter.flush()).problems).toEqual([expect.stringContaining('no longer configured')]);
  skip(86_401);
  expect(await alerter.flush()).toMatchObject({ problems: [], queued: 0 });
  expect(lines.at(-1)).toMatch(/^Dropped a message/);
  expect([events(removed), events(kept)]).toEqual([[], ['opened']]);
});

it('sends once when two share a store', async () => {
  const receiver = await httpReceiver();
  const one = alerterOf({ page: [pagerduty(receiver)] });
  const both = [one, alerterOf({ page: [pagerduty(receiver)] }, one.path)];
  for (const state of [fail, pass]) for (const { see } of both) await see(state);
  await Promise.all(both.map(({ alerter }) => alerter.flush()));
  expect(events(receiver)).toEqual(['trigger', 'resolve']);
});

it('raises what a silence from another process held back', async () => {
  const receiver = await httpReceiver();
  const { path, see, start, status } = alerterOf({ page: [pagerduty(receiver)] });
  start();
  await withStore(path, (store) => addSilence(store, 'a', 60));
  await see(fail);
  expect((await status()).queued).toBe(0);
  skip(3600);
  await receiver.untilAccepted(1);
});

it('after a restart, lets the jobs measure before it raises an old `for`', async () => {
  const receiver = await httpReceiver();
  const lists = { page: [pagerduty(receiver)], routes: [{ match: '*', delay: 300 }] };
  const before = alerterOf(lists);
  await before.see(fail, result('b', 'fail'));
  skip(600);
  const after = alerterOf(lists, before.path);
  after.start();
  await after.see(result('b', 'pass'));
  expect((await after.status()).queued).toBe(0);
  skip(60);
  expect((await receiver.untilAccepted(1)).map(({ payload }) => payload.component)).toEqual(['a']);
});

it("closes what no command has measured for 35 days, and leaves a scheduler's alerts alone", async () => {
  const receiver = await httpReceiver();
  const lists = { page: [webhook(receiver)] };
  const { path, see } = alerterOf(lists);
  const [workspace, nothing] = [new Workspace(await loadSettings({}, {})), { load: async () => undefined }];
  const command = { series: 'command:1', kind: 'pipeline', name: 'dmf pipelines' };
  await see(fail, result('b', 'fail', 'realtime', { background: { parents: [command.series] } }));
  for (const [days, expected] of [
    [34, []],
    [2, [{ event: 'retired', name: 'b' }]],
  ]) {
    skip(days * 86_400);
    await runSuite(workspace, nothing, {}, { path, job: command, alerts: settingsOf(lists) });
    expect(receiver.accepted[1]?.alerts ?? []).toMatchObject(expected);
  }
});

it('says what nobody is told of', async () => {
  const { see, lines, status } = alerterOf({ page: [pagerduty(await httpReceiver())] });
  await see(result('b', 'fail', 'hourly'));
  await see(result('b', 'fail', 'hourly'));
  expect(lines).toEqual(['Nobody is told of b: no target in alerts takes it.']);
  expect((await status()).problems).toEqual(lines);
});

it('runs on over a damaged store, says so, and still sends', async () => {
  const receiver = await httpReceiver();
  const { alerter, state, path, lines, see, start } = alerterOf({ page: [pagerduty(receiver)] });
  writeFileSync(path, 'not a database, though long enough to be taken for one'.repeat(20));
  start();
  await see(fail);
  await new StoreHealth(state, alerter, path, (line) => lines.push(line)).check();
  expect(lines).toContainEqual(expect.stringMatching(/^Results are not stored\..* it is damaged/));
  expect(
    (await receiver.untilAccepted(2)).map(({ payload }) => [payload.component, payload.severity]),
  ).toEqual([
    ['a', 'critical'],
    ['The history store', 'critical'],
  ]);
});

it.each([
  [451, 1, 'SMTP 451'],
  [554, 0, 'refused a message'],
])('after SMTP %i, has %i queued', async (code, queued, problem) => {
  vi.setSystemTime('2026-01-05T05:00:00Z');
  const receiver = await smtpReceiver([code]);
  const { alerter, see, deliver } = alerterOf({ page: [email(receiver, 'data@example.com')] });
  await see(fail);
  const status = await deliver();
  expect([status.queued, status.problems[0]]).toEqual([queued, expect.stringContaining(problem)]);
  skip(1);
  await alerter.flush();
  expect(receiver.mails).toHaveLength(queued);
});

it('names a recipient that the mail server turned down, and does not write twice to the others', async () => {
  const receiver = await smtpReceiver();
  const { alerter, see } = alerterOf({ page: [email(receiver, 'nobody@example.com', 'data@example.com')] });
  await see(fail);
  expect(await alerter.flush()).toMatchObject({
    queued: 0,
    problems: [expect.stringContaining('nobody@example.com')],
  });
  expect(receiver.mails.map(({ to }) => to)).toEqual([['data@example.com']]);
});

it('keeps every secret out of the store, the log and the status', async () => {
  const [http, smtp] = [
    await httpReceiver([], { status: 404, body: `Cannot POST /sEcReT ${KEY}` }),
    await smtpReceiver([451]),
  ];
  const withLogin = ({ url }) => ({ url: url.replace('//', '//me:pA%40sS@') });
  const { alerter, store, lines, path } = alerterOf({
    page: [
      pagerduty(http),
      slack(http),
      webhook(withLogin(http)),
      email(withLogin(smtp), 'data@example.com'),
    ],
  });
  const results = [result('a', 'error', 'realtime', { message: 'No postgres://app:hunter2@db/shop.' })];
  await store.update((state) => alerter.decide(state, Date.now(), { results, causes: [], gone: [] }));
  const seen = JSON.stringify([await alerter.flush(), lines]) + readFileSync(path, 'latin1');
  expect(seen).toContain('HTTP 404');
  expect(seen).not.toMatch(new RegExp(`${KEY}|sEcReT|pA(%40|@)sS|hunter2|127\\.0`));
  expect(http.requests.flatMap(({ headers }) => headers.authorization ?? [])).toEqual([
    `Basic ${btoa('me:pA@sS')}`,
  ]);
  expect(smtp.mails[0].login).toBe('me:pA@sS');
});
