import { afterEach, describe, expect, it, vi } from 'vitest';
import { incidentsIn } from '../../src/alerts/incident.js';
import { AlertState } from '../../src/alerts/state.js';
import { retire } from '../../src/store/latest.js';
import {
  addSilence,
  alerterOf,
  DATABASE,
  down,
  email,
  pagerduty,
  result,
  slack,
  webhook,
} from './support.js';

// Nothing is sent here: a step reads what the outbox was given.

const NOWHERE = { url: 'http://127.0.0.1:1' };
const [page, channel, digest] = [
  [pagerduty(NOWHERE)],
  [slack(NOWHERE)],
  [email(NOWHERE, 'data@example.com')],
];
const ALL = { page, channel, digest };

/** 06:00 in Berlin, so that the digest is due at minute 120. */
const START = Date.parse('2026-01-05T05:00:00Z');
const DAY = 1440;
const time = (minute) => START + minute * 60_000;

afterEach(() => vi.useRealTimers());

const run =
  (...results) =>
  ({ see }) =>
    see(...results);
/** A slow run, which started at that time. */
const runOf =
  (at, ...results) =>
  ({ seeAt }) =>
    seeAt(at, results);
/** A run with --now. */
const runAsOf =
  (at, ...results) =>
  ({ seeAt }) =>
    seeAt(at, results, { isAsOf: true });
const tick = ({ store, alerter }) =>
  store.update((state) => {
    const alerts = new AlertState(state, alerter.settings, Date.now());
    alerts.queueAlerts(alerts.incidents);
    alerts.digestIfDue();
  });
const drop =
  (...names) =>
  ({ recorder }) =>
    recorder.change(Date.now(), (state) => retire(state, ({ name }) => names.includes(name)));
const silence =
  (pattern, minutes) =>
  ({ store }) =>
    addSilence(store, pattern, minutes);

/** Each step is a minute, what happens, and the messages that follow. Every step starts from the store alone. */
async function play(lists, ...steps) {
  const world = alerterOf(lists);
  const { store } = world;
  for (const [minute, act, ...expected] of [[0, tick], ...steps]) {
    vi.setSystemTime(time(minute));
    await act(world);
    await store.close();
    const queued = await store.update((state) => {
      const { outbox } = state;
      state.outbox = new Map();
      return [...outbox.values()];
    });
    const told = queued.map(({ content: { title, message } }) => {
      const alerts = message.alerts.map(({ event, name }) => `${event} ${name === DATABASE ? 'db' : name}`);
      return `${/alerts\.(\S+)/.exec(title)[1].replace('.0', '')}: ${alerts.join(', ')}`;
    });
    expect(told.sort(), `minute ${minute}`).toEqual(expected.sort());
  }
  return incidentsIn(await store.state());
}

const [pass, warn, fail, error] = ['pass', 'warn', 'fail', 'error'].map(
  (status) => (name, tier, more) => result(name, status, tier, more),
);

it.each([
  ['fail', 'realtime', 'page'],
  ['error', 'realtime', 'page'],
  ['fail', 'hourly', 'channel'],
  ['fail', null, 'channel'],
  ['error', null, 'channel'],
])('tells a %s of tier %s to the %s once, and its recovery once', async (status, tier, level) => {
  const bad = run(result('a', status, tier));
  const left = await play(
    ALL,
    [0, run(pass('a', tier))],
    [1, bad, `${level}: opened a`],
    [2, bad],
    [3, run(pass('other'))],
    [4, tick],
    [5, run(pass('a', tier)), `${level}: recovered a`],
    [6, run(pass('a', tier))],
    [120, tick],
  );
  expect(left).toEqual([]);
});

const inGroup = { kind: 'check', background: { parents: ['id-check'] } };
const delayed = { ...ALL, routes: [{ match: '*', delay: 300 }] };

const STORIES = {
  'changes of state': {
    'one message a run, worst first, but an event for each page': [
      ALL,
      [
        0,
        run(fail('a'), fail('b'), fail('c', 'hourly')),
        'page: opened a',
        'page: opened b',
        'channel: opened c',
      ],
      [
        1,
        run(pass('c'), fail('d', 'hourly', { ratio: 2 }), fail('e', 'hourly', { ratio: 9 })),
        'channel: opened e, opened d, recovered c',
      ],
    ],
    'a warning that grows pages, and resolves when it eases': [
      ALL,
      [0, run(warn('a'))],
      [1, run(fail('a')), 'page: opened a'],
      [2, run(warn('a')), 'page: eased a'],
      [3, run(fail('a')), 'page: opened a'],
      [4, run(warn('a')), 'page: eased a'],
      [5, run(pass('a'))],
    ],
    'a channel hears of each change, to the end': [
      ALL,
      [0, run(fail('a', 'hourly')), 'channel: opened a'],
      [1, run(error('a', 'hourly')), 'channel: changed a'],
      [2, run(warn('a', 'hourly')), 'channel: eased a'],
      [3, run(pass('a', 'hourly')), 'channel: recovered a'],
      [4, run(fail('a', 'hourly')), 'channel: opened a'],
    ],
    'a higher tier pages, and all who were told hear of the recovery': [
      ALL,
      [0, run(fail('a', 'hourly')), 'channel: opened a'],
      [1, run(fail('a')), 'page: opened a'],
      [2, run(pass('a')), 'page: recovered a', 'channel: recovered a'],
    ],
    'what is no longer checked or graded has not recovered': [
      ALL,
      [0, run(fail('a'), fail('b')), 'page: opened a', 'page: opened b'],
      [1, drop('a'), 'page: retired a'],
      [2, run(result('b', 'measured')), 'page: retired b'],
      [3, drop('a', 'b')],
    ],
    'a check that takes over the id of its namesake is no recovery': [
      ALL,
      [0, run(fail('a')), 'page: opened a'],
      [1, run(pass('a', 'realtime', { name: 'A' })), 'page: retired a'],
    ],
    'a run as of an earlier time changes nothing': [
      ALL,
      [5, run(fail('a')), 'page: opened a'],
      [6, runAsOf(time(4), pass('a'))],
    ],
    'a run that reports late counts when it arrives': [
      ALL,
      [5, run(fail('a')), 'page: opened a'],
      [6, runOf(time(4), pass('a')), 'page: recovered a'],
    ],
    'a run as of a time far ahead hides no later failure': [
      ALL,
      [0, runAsOf(time(36 * 365 * DAY), pass('a'))],
      [1, run(fail('a')), 'page: opened a'],
    ],
    'a check that fails as a whole is one alert, and leaves those of its groups alone': [
      ALL,
      [0, run(fail('eu', null, inGroup)), 'channel: opened eu'],
      [
        1,
        run(error('eu', null, inGroup), error('us', null, inGroup), error('check', null)),
        'channel: opened check',
      ],
      [2, run(fail('eu', null, inGroup), pass('us', null, inGroup)), 'channel: recovered check'],
    ],
  },
  'a database that is down': {
    'is one alert at the highest tier, whichever jobs report it': [
      ALL,
      [0, run(down('a'), down('b', 'hourly')), 'page: opened db'],
      [1, run(down('c', null))],
      [2, run(down('a'), down('b', 'hourly'))],
      [3, run(pass('c', null)), 'page: recovered db'],
      [4, run(pass('a'), pass('b', 'hourly'))],
    ],
    'rises when a more urgent job finds it, even one that started earlier': [
      ALL,
      [1, run(down('b', 'hourly')), 'channel: opened db'],
      [2, runOf(time(0), down('a')), 'page: opened db'],
      [3, run(pass('a')), 'page: recovered db', 'channel: recovered db'],
    ],
    'neither resolves nor repeats what was open': [
      ALL,
      [0, run(fail('a'), fail('b')), 'page: opened a', 'page: opened b'],
      [1, run(down('a'), down('b')), 'page: opened db'],
      [2, tick],
      [3, run(fail('a'), pass('b')), 'page: recovered db', 'page: recovered b'],
    ],
    'takes no tier from the error of a job as a whole': [
      ALL,
      [
        0,
        run(
          down('job', null),
          down('a', 'daily', { background: { unreachable: DATABASE, parents: ['id-job'] } }),
        ),
      ],
      [120, tick, 'digest: opened db'],
    ],
    'is not reopened by a run as of a time before its recovery': [
      ALL,
      [0, run(down('a')), 'page: opened db'],
      [2, run(pass('a'), pass('b')), 'page: recovered db'],
      [3, runAsOf(time(1), down('b'))],
      [4, run(down('b')), 'page: opened db'],
    ],
    'is reopened by a run that reports late': [
      ALL,
      [0, run(down('a')), 'page: opened db'],
      [2, run(pass('a')), 'page: recovered db'],
      [3, runOf(time(1), down('b')), 'page: opened db'],
      [4, run(down('b'))],
    ],
    'is not ended by a job that never found it down': [
      ALL,
      [0, run(down('a')), 'page: opened db'],
      [1, run(pass('b'))],
    ],
    'is closed when nothing depends on it any more': [
      ALL,
      [0, run(down('a'), down('b')), 'page: opened db'],
      [1, drop('a')],
      [2, drop('b'), 'page: retired db'],
    ],
    'pages only the owners of what is realtime': [
      { page: ['x', 'y'].map((owner) => ({ ...pagerduty(NOWHERE, owner), owner })) },
      [
        0,
        run(down('a', 'daily', { owner: 'x' }), down('b', 'realtime', { owner: 'y' })),
        'page.1: opened db',
      ],
    ],
    'is silenced only with all that depends on it, or by its name': [
      ALL,
      [0, silence('a', 60)],
      [1, run(down('a'))],
      [2, run(down('b', 'hourly')), 'channel: opened db'],
      [3, silence('postgres://ops*', 60)],
      [4, run(down('c'))],
    ],
  },
  targets: {
    'an owner hears only of its own, and the rest falls to the next list': [
      { page: [{ ...page[0], owner: 'payments' }], channel, routes: [{ match: 'c', owner: 'payments' }] },
      [
        0,
        run(fail('a', 'realtime', { owner: 'payments' }), fail('b'), fail('c')),
        'page: opened a',
        'page: opened c',
        'channel: opened b',
      ],
    ],
    'with only a digest, everything waits for it': [
      { digest },
      [0, run(fail('a'))],
      [120, tick, 'digest: opened a'],
    ],
    'with no digest, the channel gets one': [
      { page, channel },
      [0, run(warn('a'), warn('b', 'hourly'))],
      [1, run(fail('b', 'hourly')), 'channel: opened b'],
      [2, run(warn('b', 'hourly')), 'channel: eased b'],
      [120, tick, 'channel: opened a, ongoing b'],
    ],
    'one address in two lists hears once': [
      { page: [webhook(NOWHERE)], channel: [webhook(NOWHERE)] },
      [0, run(fail('a'), fail('b', 'hourly')), 'page: opened a, opened b'],
    ],
    'PagerDuty as a digest is triggered then, not reminded, and resolved at once': [
      { digest: page },
      [0, run(warn('a'), warn('b'))],
      [1, run(pass('b'))],
      [120, tick, 'digest: opened a'],
      [120 + DAY, tick],
      [121 + DAY, run(pass('a')), 'digest: recovered a'],
    ],
  },
  for: {
    'waits until the trouble has lasted': [
      delayed,
      [0, run(fail('a'))],
      [4, run(fail('a'))],
      [4.9, tick],
      [5, tick, 'page: opened a'],
    ],
    'starts again after a recovery, of which nobody hears': [
      delayed,
      [0, run(fail('a'))],
      [3, run(pass('a'))],
      [4, run(fail('a'))],
      [8, tick],
      [9, run(fail('a')), 'page: opened a'],
    ],
    'does not count a warning towards a page': [
      delayed,
      [0, run(warn('a'))],
      [30, run(fail('a'))],
      [35, tick, 'page: opened a'],
    ],
    'is not put off by a clock that was 2 h ahead': [
      delayed,
      [120, run(fail('a'))],
      [0, run(fail('a'))],
      [4.9, tick],
      [5, tick, 'page: opened a'],
    ],
    'raises an outage, and not what it hides': [
      delayed,
      [0, run(fail('a'))],
      [1, run(down('a'))],
      [5, tick],
      [6, tick, 'page: opened db'],
    ],
  },
  'a silence': {
    'alerts at its end of what has not healed': [
      ALL,
      [0, silence('orders*', 30)],
      [1, run(fail('orders_eu'), fail('orders_us'), fail('b')), 'page: opened b'],
      [2, run(pass('orders_us'))],
      [29, tick],
      [30, tick, 'page: opened orders_eu'],
    ],
    'lets an open page resolve, and does not repeat one': [
      ALL,
      [0, run(fail('a'), fail('b'), fail('c')), 'page: opened a', 'page: opened b', 'page: opened c'],
      [1, silence('*', 30)],
      [2, run(pass('a'), warn('b'), fail('c')), 'page: recovered a', 'page: eased b'],
      [31, tick],
    ],
    'keeps it out of the digest': [
      ALL,
      [0, run(warn('a'))],
      [1, silence('a', 600)],
      [120, tick],
      [120 + DAY, tick, 'digest: opened a'],
    ],
  },
  'the digest': {
    'comes at its time in its zone, reminds, tells the recovery, and is never empty': [
      ALL,
      [0, run(warn('a'), fail('b', 'daily'))],
      [119, tick],
      [120, tick, 'digest: opened b, opened a'],
      [121, tick],
      [200, run(pass('a'))],
      [120 + DAY, tick, 'digest: ongoing b, recovered a'],
      [200 + DAY, run(pass('b', 'daily'))],
      [120 + 2 * DAY, tick, 'digest: recovered b'],
      [120 + 3 * DAY, tick],
    ],
    'tells of a miss that came and went': [
      ALL,
      [0, run(fail('a', 'daily'))],
      [1, run(pass('a'))],
      [60, tick],
      [120, tick, 'digest: recovered a'],
    ],
    'lists what was told elsewhere and is still open': [
      ALL,
      [0, run(fail('a')), 'page: opened a'],
      [120, tick, 'digest: opened a'],
    ],
    'is sent once for all that were missed': [
      ALL,
      [0, run(warn('a'))],
      [3 * DAY, tick, 'digest: opened a'],
      [3 * DAY + 1, tick],
    ],
  },
};

describe.each(Object.entries(STORIES))('%s', (_, stories) => {
  it.each(Object.entries(stories))('%s', async (_, story) => void (await play(...story)));
});

it('pages for nothing lesser when there are only pages, and marks what nobody hears', async () => {
  const left = await play(
    { page },
    [0, run(fail('a'), fail('b', 'hourly'), warn('c')), 'page: opened a'],
    [120, tick],
  );
  expect(
    left
      .filter(({ isUnheard }) => isUnheard)
      .map(({ key }) => key)
      .sort(),
  ).toEqual(['id-b', 'id-c']);
});
