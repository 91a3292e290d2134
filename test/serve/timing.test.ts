import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { createReport } from '../../src/core/report.js';
import { onChanges } from '../../src/serve/jobs/on-changes.js';
import { Ticker } from '../../src/serve/ticker.js';
import { cron, every } from '../../src/serve/timetable.js';

// Node's own promised timers are out of a fake clock's reach.
vi.mock('node:timers/promises', () => ({
  setTimeout: (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds)),
}));

const MINUTE = 60_000;

function runsOf(timetable, from, count) {
  const times = [Date.parse(from)];
  while (times.length <= count) times.push(timetable.next(times.at(-1), times.at(-1) + 5));
  return times.slice(1).map((time) => new Date(time).toISOString().slice(5, 16));
}

// Berlin goes from UTC+2 to UTC+1 at 01:00 UTC on 25 October 2026, and back on 28 March 2027.
test.each([
  ['keeps its local hour', '0 8 * * *', '2026-10-24T00:00Z', ['10-24T06:00', '10-25T07:00']],
  [
    'runs once in an hour that comes twice',
    '30 2 * * *',
    '2026-10-24T12:00Z',
    ['10-25T00:30', '10-26T01:30'],
  ],
  ['runs when a skipped hour is skipped', '30 2 * * *', '2027-03-27T12:00Z', ['03-28T01:00', '03-29T00:30']],
  [
    'leaves no gap in the hour that comes twice',
    '0 * * * *',
    '2026-10-24T23:30Z',
    ['10-25T00:00', '10-25T01:00', '10-25T02:00'],
  ],
  ['knows the days of the week', '0 8 * * MON-FRI', '2026-10-23T12:00Z', ['10-26T07:00', '10-27T07:00']],
])('cron %s', (_, pattern, from, expected) => {
  expect(runsOf(cron(pattern, 'Europe/Berlin'), from, expected.length)).toEqual(expected);
});

test('a cron time that never comes is refused', () => {
  expect(() => cron('0 0 31 2 *', 'UTC')).toThrow('never comes');
});

const measuredAs = (status) => ({
  report: createReport({ checks: [{ status }] }),
  results: [{ check: { status } }],
});

describe('with a fake clock', () => {
  beforeEach(() => vi.useFakeTimers({ now: 0 }));
  afterEach(() => vi.useRealTimers());

  /** A job whose runs take these many minutes, and then none. */
  function ticking(timetable, durations = []) {
    const starts = [];
    const ticker = new Ticker({ name: 'job', timetable }, 15 * MINUTE);
    void ticker.keep(async () => {
      starts.push(Date.now() / MINUTE);
      await new Promise((resolve) => setTimeout(resolve, (durations.shift() ?? 0) * MINUTE));
    }, new AbortController().signal);
    return { ticker, starts };
  }

  test('a job runs at once, keeps its beat, and skips the ticks that it outlasts', async () => {
    const { starts } = ticking(every(300), [1, 12]);
    await vi.advanceTimersByTimeAsync(26 * MINUTE);
    expect(starts).toEqual([0, 5, 20, 25]);
  });

  test('a daily job that finds its database down tries again within a minute, and then keeps its beat', async () => {
    const starts = [];
    void new Ticker({ name: 'job', timetable: every(86_400) }, MINUTE).keep(async () => {
      starts.push(Date.now() / 1000);
      return Date.now() < 3 * MINUTE ? 'down' : 'done';
    }, new AbortController().signal);
    await vi.advanceTimersByTimeAsync(1441 * MINUTE);
    expect(starts).toEqual([0, 5, 10, 20, 40, 80, 140, 200, 86_400]);
  });

  test('an interval longer than a timer can count is kept', async () => {
    const { starts } = ticking(every(30 * 86_400));
    await vi.advanceTimersByTimeAsync(60 * MINUTE);
    expect(starts).toEqual([0]);
  });

  test('a clock that is set back a day does not stop the job for a day', async () => {
    const { starts } = ticking(every(300));
    await vi.advanceTimersByTimeAsync(MINUTE);
    vi.setSystemTime(-1440 * MINUTE);
    await vi.advanceTimersByTimeAsync(6 * MINUTE);
    expect(starts).toHaveLength(2);
  });

  test('a run that hangs is first late, then stalled, and neither once it ends', async () => {
    const { ticker } = ticking(every(300), [30]);
    const states = [];
    for (const minutes of [4, 2, 11, 14]) {
      await vi.advanceTimersByTimeAsync(minutes * MINUTE);
      states.push([ticker.isLate(Date.now()), ticker.isStalled(Date.now())]);
    }
    expect(states).toEqual([
      [false, false],
      [true, false],
      [true, true],
      [false, false],
    ]);
  });

  test('a run that does not start on time is stalled', async () => {
    const { ticker } = ticking(every(300));
    await vi.advanceTimersByTimeAsync(MINUTE);
    expect([ticker.isStalled(5.5 * MINUTE), ticker.isStalled(7 * MINUTE)]).toEqual([false, true]);
  });

  test('a signal is polled less often only once it is slow twice running', async () => {
    const polls = [];
    const slowSignal = () => new Promise((resolve) => setTimeout(resolve, 2000, 'same'));
    const job = onChanges(
      () => polls.push(Date.now() / 1000) && slowSignal(),
      async () => measuredAs('pass'),
    );
    void new Ticker(job, MINUTE).keep(job.run, new AbortController().signal);
    await vi.advanceTimersByTimeAsync(MINUTE);
    expect(polls).toEqual([0, 7, 49]);
  });

  test.each([
    ['on a change, and hourly without one', (minute) => String(minute >= 10), 'pass', [0, 10, 70]],
    ['each minute while it is an error', () => 'same', 'error', [0, 1, 2]],
    ['each minute while there is no signal', () => Promise.reject(new Error('down')), 'pass', [0, 1, 2]],
  ])('a table that waits for changes is measured %s', async (_, signalAt, status, expected) => {
    const measured = [];
    const job = onChanges(
      async () => signalAt(Date.now() / MINUTE),
      async () => measured.push(Date.now() / MINUTE) && measuredAs(status),
    );
    void new Ticker(job, MINUTE).keep(job.run, new AbortController().signal);
    await vi.advanceTimersByTimeAsync(75 * MINUTE);
    expect(measured.slice(0, 3)).toEqual(expected);
  });
});
