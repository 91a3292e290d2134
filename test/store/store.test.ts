import { expect, test } from 'vitest';
import { retire } from '../../src/store/latest.js';
import { lag, latestIn, query, recordRun, storeAt } from './support.js';

const at = (time: string) => Date.parse(`2020-10-${time}Z`);

test('an hour has the average, maximum and PERCENTILE_CONT(0.95) of its values and ratios', async () => {
  const store = storeAt();
  for (const [minute, value] of [
    ['45', 40],
    ['00', 10],
    ['30', 100],
    ['15', 20],
  ] as const) {
    await recordRun(store, at(`20T11:${minute}`), [
      lag('orders', value, { ratio: value / 50, status: value > 75 ? 'fail' : 'pass' }),
    ]);
  }
  await recordRun(store, at('20T11:59:59.999'), [lag('orders', null, { status: 'fail' })]);
  await recordRun(store, at('20T12:00'), [lag('orders', 1, { status: 'error' })]);
  // The rank is 0.95 × 3 = 2.85, so 40 + 0.85 × (100 - 40).
  expect(query(store.path, 'SELECT * FROM hourly')).toMatchObject([
    {
      hour: '2020-10-20T11:00:00.000Z',
      count: 4,
      missing: 1,
      failed: 2,
      avg: 42.5,
      max: 100,
      p95: expect.closeTo(91, 9),
      ratio_avg: expect.closeTo(0.85, 9),
      ratio_max: 2,
      ratio_p95: expect.closeTo(1.82, 9),
    },
    { hour: '2020-10-20T12:00:00.000Z', count: 0, missing: 1, avg: null, max: null, p95: null },
  ]);
  const [series] = await store.series();
  const range = [at('20T11:15'), at('20T13:00')];
  expect(await store.points(series, ...range)).toEqual([
    { at: at('20T11:15'), status: 'pass', value: 20 },
    { at: at('20T11:30'), status: 'fail', value: 100 },
    { at: at('20T11:45'), status: 'pass', value: 40 },
    { at: at('20T11:59:59.999'), status: 'fail', value: null },
    { at: at('20T12:00'), status: 'error', value: 1 },
  ]);
  expect(await store.points({ ...series, id: 'other' }, ...range)).toEqual([]);
  // Neither the NULL nor the value beside the error counts.
  expect(await store.extent(series, ...range)).toEqual({
    count: 3,
    least: 20,
    first: { at: at('20T11:15'), value: 20 },
  });
});

test('a result comes back whole', async () => {
  const store = storeAt();
  const details = {
    owner: 'Zoë "ops"',
    rows: 12,
    lag: 2 ** 53,
    share: 0.25,
    latest: '2020-10-20T10:00:00Z',
    late: true,
    early: false,
    tier: null,
    json: '[1]',
  };
  const more = {
    exactValue: '9007199254740993',
    ratio: 0.25,
    status: 'warn',
    message: 'Late.',
    thresholds: 'VALUE < 5',
    details,
  } as const;
  await recordRun(store, at('20T11:00:00.123'), [
    lag('orders', 2 ** 53, more),
    lag('orders', Number.NaN, { exactValue: 'NaN' }),
  ]);
  const [first, second] = query(store.path, 'SELECT * FROM results');
  expect(first).toMatchObject({
    id: 'id-orders',
    measured_at: '2020-10-20T11:00:00.123Z',
    status: 'warn',
    value: 2 ** 53,
    exact_value: '9007199254740993',
    message: 'Late.',
    thresholds: 'VALUE < 5',
  });
  expect(JSON.parse(String(first?.details))).toEqual({ ...details, lag: expect.closeTo(2 ** 53, -2) });
  expect(second).toMatchObject({ value: null, exact_value: 'NaN', details: '{}' });
});

test('only a retention deletes, and by whole hours', async () => {
  const store = storeAt();
  await recordRun(store, at('01T00:00'), [lag('retired', 1), lag('orders', 1)]);
  await recordRun(store, at('19T11:05'), [lag('orders', 2)]);
  expect(query(store.path, 'SELECT * FROM results')).toHaveLength(3);
  await recordRun(store, at('20T11:30'), [lag('orders', 3)], { retain: 86_400 });
  expect(query(store.path, 'SELECT value FROM results')).toEqual([{ value: 2 }, { value: 3 }]);
  expect(query(store.path, 'SELECT avg FROM hourly')).toEqual([{ avg: 2 }, { avg: 3 }]);
  expect(query(store.path, 'SELECT name FROM series')).toEqual([{ name: 'orders' }]);
});

test('a run that is dated in the future does not wipe the present', async () => {
  const store = storeAt();
  await recordRun(store, new Date(), [lag('orders', 1)]);
  await recordRun(store, new Date('2999-01-01'), [lag('orders', 2)], { retain: 86_400 });
  expect(query(store.path, 'SELECT * FROM results')).toHaveLength(2);
});

test('the latest result of a series says since when it has had its status', async () => {
  const store = storeAt();
  const details = { owner: 'payments', lag: 30, rows: 7, ratio: 1.5, at: '2026-10-20', isLate: true };
  const background = { sql: 'SELECT 1' };
  await recordRun(store, at('20T10:00'), [lag('orders', 10)]);
  await recordRun(store, at('20T11:10'), [lag('orders', 20, { status: 'fail' })], { watcher: 'serve' });
  await recordRun(store, at('20T11:30'), [
    lag('orders', 30, { status: 'fail', ratio: 1.5, details, background }),
  ]);
  await recordRun(store, at('20T11:20'), [lag('orders', 5)], { isAsOf: true });
  for (const reader of [store, storeAt(store.path)])
    expect(await latestIn(reader)).toMatchObject([
      { value: 30, status: 'fail', since: at('20T11:10'), details, background, watcher: 'serve' },
    ]);
  expect(query(store.path, 'SELECT * FROM results')).toHaveLength(4);
});

test('the latest result is the one that arrived last, though the clock was set back', async () => {
  const store = storeAt();
  await recordRun(store, at('20T11:30'), [lag('orders', 5)]);
  await recordRun(store, at('20T09:00'), [lag('orders', 30, { status: 'fail' })]);
  for (const reader of [store, storeAt(store.path)])
    expect(await latestIn(reader)).toMatchObject([{ value: 30, status: 'fail', since: at('20T09:00') }]);
});

test('a retired series is left out until it is measured again, and keeps its history', async () => {
  const store = storeAt();
  await recordRun(store, at('20T10:00'), [lag('orders', 10), lag('users', 1)], { watcher: 'serve' });
  for (const [owner, id] of [
    ['another', 'id-users'],
    ['serve', 'id-orders'],
  ])
    await store.update((state) => retire(state, ({ watcher, series }) => watcher === owner && series === id));
  expect(await latestIn(storeAt(store.path))).toMatchObject([{ name: 'users' }]);
  await recordRun(store, at('20T11:00'), [lag('orders', 20)]);
  expect(await latestIn(storeAt(store.path))).toMatchObject([{ name: 'orders' }, { name: 'users' }]);
  expect(query(store.path, 'SELECT * FROM results')).toHaveLength(3);
});
