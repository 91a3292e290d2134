import { expect, test } from 'vitest';
import { trendOf } from '../../src/report/trend/model.js';

const HOUR = 3_600_000;
const NOW = Date.parse('2026-10-20T12:00:00Z');

/** Of a series that ran in those hours of the last three weeks for which `ran` holds. */
function stoppedAt(ran: (hoursAgo: number) => boolean) {
  const hours = Array.from({ length: 21 * 24 }, (_, index) => 21 * 24 - index)
    .filter(ran)
    .map((ago) => ({ hour: NOW - ago * HOUR, count: 1, missing: 0, avg: 10, max: 10, p95: 10 }));
  const window = { since: new Date(NOW - 7 * 24 * HOUR), now: new Date(NOW) };
  return trendOf({ kind: 'pipeline', name: 'load', unit: 'minutes', hours }, window).stoppedAt;
}

test('one old outage does not hide that a series has stopped', () => {
  expect(stoppedAt((ago) => ago >= 96 && (ago < 300 || ago > 372))).toBe(NOW - 96 * HOUR);
});

test('a series that rests for two days every week has not stopped', () => {
  expect(stoppedAt((ago) => ago % 168 >= 48)).toBeUndefined();
});
