import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { Alerter } from '../../src/alerts/index.js';
import { Recorder } from '../../src/app/recorder.js';
import { BufferedState } from '../../src/store/buffered.js';
import { record } from '../../src/store/latest.js';
import { storeAt } from '../../src/store/open.js';
import { folderWith } from '../config/folder.js';
import { lag } from '../store/support.js';

export const DATABASE = 'postgres://ops.example.com:5432/ops';

/** A pipeline's result. */
export const result = (name, status, tier = 'realtime', more = {}) =>
  lag(name, status === 'error' ? null : 20, {
    status,
    details: { tier, owner: more.owner ?? null },
    ...more,
  });

export const down = (name, tier = 'realtime', more = {}) =>
  result(name, 'error', tier, { message: 'Refused.', background: { unreachable: DATABASE }, ...more });

/** Labels the targets of each list, as the config reader does. */
export const settingsOf = ({ routes = [], ...lists }) => ({
  targets: Object.entries(lists).flatMap(([level, targets]) =>
    targets.map((target, index) => ({ ...target, level, label: `alerts.${level}.${index}` })),
  ),
  digestAt: { pattern: '0 8 * * *', zone: 'Europe/Berlin' },
  routes,
});

export const KEY = 'R0UT1NGKEY0123456789abcdefghijkl';
export const pagerduty = ({ url }, key = KEY) => ({ service: 'pagerduty', url, key });
export const slack = ({ url }, secret = 'sEcReT') => ({ service: 'slack', url: `${url}/services/${secret}` });
export const webhook = ({ url }, secret = 'sEcReT') => ({
  service: 'webhook',
  url: `${url}/hooks/${secret}`,
});
export const email = ({ url }, ...to) => ({ service: 'email', url, to, from: 'dmf@example.com' });

/** Moves the date, and leaves timers alone. */
export const skip = (seconds) => vi.setSystemTime(Date.now() + seconds * 1000);

export function alerterOf(lists, path = join(folderWith(), 'history.db')) {
  const lines = [];
  const store = storeAt(path);
  const state = new BufferedState(store);
  const alerter = new Alerter(state, settingsOf(lists), (line) => lines.push(line));
  onTestFinished(() => alerter.stop(0).then(() => store.close()));
  // Only `flush` and `start` deliver, so that a test can look at what is queued.
  const recorder = new Recorder(store, state, {
    alerter: { decide: (...args) => alerter.decide(...args), dispatch() {} },
    onChange: (_, __, logged) => lines.push(...logged),
  });
  const seeAt = (at, results, more) => recorder.change(at, (now) => record(now, { at, results, ...more }));
  const see = (...results) => seeAt(Date.now(), results);
  const status = async () => alerter.status(await state.state());
  /** Makes each attempt that is due, however slow the machine is. */
  const deliver = async () => {
    while ((await alerter.dispatch()) === 0) await alerter.stop(10_000);
    return status();
  };
  const start = () => {
    const controller = new AbortController();
    const running = alerter.run(controller.signal);
    const stop = () => Promise.all([controller.abort(), running]);
    onTestFinished(stop);
    return stop;
  };
  return { alerter, store, state, recorder, path, lines, see, seeAt, status, deliver, start };
}

export const addSilence = (store, pattern, minutes) =>
  store.update((state) => {
    const since = Date.now();
    state.silences = [...state.silences, { pattern, reason: null, since, until: since + minutes * 60_000 }];
  });
