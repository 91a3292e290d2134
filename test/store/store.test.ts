import { expect, test } from 'vitest';
import { lag, query, storeAt } from './support.js';

const at = (time: string) => new Date(`2020-10-${time}Z`);

test('an hour has the average, maximum and PERCENTILE_CONT(0.95) of its values and ratios', () => {
  const store = storeAt();
  for (const [minute, value] of [
    ['45', 40],
    ['00', 10],
    ['30', 100],
    ['15', 20],
  ] as const) {
    store.record(at(`20T11:${minute}`), [
      lag('orders', value, { ratio: value / 50, status: value > 75 ? 'fail' : 'pass' }),
    ]);
  }
  store.record(at('20T11:59:59.999'), [lag('orders', null, { status: 'fail' })]);
  store.record(at('20T12:00'), [lag('orders', 1, { status: 'error' })]);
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
  expect(store.points(['id-orders', 'other'], at('20T11:15'), at('20T13:00'))).toEqual(
    new Map([
      [
        'id-orders',
        [
          { at: at('20T11:15'), value: 20 },
          { at: at('20T11:30'), value: 100 },
          { at: at('20T11:45'), value: 40 },
        ],
      ],
    ]),
  );
});

test('a result comes back whole', () => {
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
  store.record(at('20T11:00:00.123'), [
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

test('only a retention deletes, and by whole hours', () => {
  const store = storeAt();
  store.record(at('01T00:00'), [lag('retired', 1), lag('orders', 1)]);
  store.record(at('19T11:05'), [lag('orders', 2)]);
  expect(query(store.path, 'SELECT * FROM results')).toHaveLength(3);
  store.record(at('20T11:30'), [lag('orders', 3)], 86_400);
  expect(query(store.path, 'SELECT value FROM results')).toEqual([{ value: 2 }, { value: 3 }]);
  expect(query(store.path, 'SELECT avg FROM hourly')).toEqual([{ avg: 2 }, { avg: 3 }]);
  expect(query(store.path, 'SELECT name FROM series')).toEqual([{ name: 'orders' }]);
});

test('a run that is dated in the future does not wipe the present', () => {
  const store = storeAt();
  store.record(new Date(), [lag('orders', 1)]);
  store.record(new Date('2999-01-01'), [lag('orders', 2)], 86_400);
  expect(query(store.path, 'SELECT * FROM results')).toHaveLength(2);
});

test('the latest result of a series says since when it has had its status', () => {
  const store = storeAt();
  const details = { owner: 'payments', lag: 30, rows: 7, ratio: 1.5, at: '2026-10-20', isLate: true };
  const background = { sql: 'SELECT 1' };
  store.record(at('20T10:00'), [lag('orders', 10)]);
  store.record(at('20T11:10'), [lag('orders', 20, { status: 'fail' })], undefined, 'serve');
  store.record(at('20T11:30'), [lag('orders', 30, { status: 'fail', ratio: 1.5, details, background })]);
  store.record(at('20T11:20'), [lag('orders', 5)]);
  expect(store.latest()).toMatchObject([
    { value: 30, status: 'fail', since: at('20T11:10').getTime(), details, background, watcher: 'serve' },
  ]);
});

test('a retired series is left out until it is measured again, and keeps its history', () => {
  const store = storeAt();
  store.record(at('20T10:00'), [lag('orders', 10), lag('users', 1)], undefined, 'serve');
  store.retire('another', ['id-users']);
  store.retire('serve', ['id-orders']);
  expect(store.latest()).toMatchObject([{ name: 'users' }]);
  store.record(at('20T11:00'), [lag('orders', 20)]);
  expect(store.latest()).toMatchObject([{ name: 'orders' }, { name: 'users' }]);
  expect(query(store.path, 'SELECT * FROM results')).toHaveLength(3);
});
