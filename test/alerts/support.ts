import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Alerter } from '../../src/alerts/index.js';
import { folderWith } from '../config/folder.js';
import { lag, storeAt } from '../store/support.js';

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

export function alerterOf(lists, path = join(folderWith(), 'history.db')) {
  const lines = [];
  const store = storeAt(path);
  const alerter = new Alerter(store, settingsOf(lists), (line) => lines.push(line));
  const see = (...results) => alerter.observe(Date.now(), results);
  const start = () => {
    const controller = new AbortController();
    const running = alerter.run(controller.signal);
    const stop = () => Promise.all([controller.abort(), running]);
    onTestFinished(stop);
    return stop;
  };
  return { alerter, store, path, lines, see, start };
}
