import fc from 'fast-check';
import { expect, test } from 'vitest';
import { execute, HOUR, lag, query, recordRun, storeAt } from './support.js';

const START = Date.parse('2020-10-20T00:00:00Z');

const results = fc.array(
  fc.record({
    name: fc.constantFrom('orders', 'users'),
    value: fc.option(fc.integer({ min: -50, max: 50 }).map((tenths) => tenths / 10)),
    status: fc.constantFrom('pass', 'fail', 'error'),
  }),
  { minLength: 1, maxLength: 3 },
);
const hour = fc.constantFrom(0, 1, 22, 23, 24, 25, 30, 47, 48, 100, 2000);
const runs = fc.array(
  fc.record({
    hour,
    results,
    keptHours: fc.option(fc.constantFrom(1, 24, 70), { freq: 2, nil: undefined }),
    unpacks: fc.constantFrom('', '', '', 'DELETE FROM _days', 'DELETE FROM _open_hours'),
  }),
  { maxLength: 25, size: 'max' },
);

function hoursOf(kept, name, first, last) {
  const own = kept.filter((result) => result.name === name && result.hour >= first && result.hour <= last);
  return [...new Set(own.map(({ hour }) => hour))]
    .sort((one, other) => one - other)
    .map((hour) => {
      const all = own.filter((result) => result.hour === hour);
      const values = all
        .filter(({ status, value }) => status !== 'error' && value !== null)
        .map(({ value }) => value);
      const sum = values.reduce((total, value) => total + value, 0);
      return {
        hour: START + hour * HOUR,
        count: values.length,
        missing: all.length - values.length,
        failed: all.filter(({ status }) => status === 'fail').length,
        avg: values.length > 0 ? expect.closeTo(sum / values.length, 9) : null,
        max: values.length > 0 ? Math.max(...values) : null,
      };
    });
}

test('hours agree with their results and with the view, whatever the order of runs and whatever is packed', async () => {
  const property = fc.asyncProperty(runs, hour, hour, async (given, first, last) => {
    const store = storeAt();
    const at = (hour) => START + hour * HOUR;
    let kept = [];
    for (const { hour, results, keptHours, unpacks } of given) {
      const observations = results.map(({ name, value, status }) => lag(name, value, { status }));
      await recordRun(store, at(hour), observations, { retain: keptHours && keptHours * 3600 });
      if (unpacks) execute(store.path, unpacks);
      kept = [...kept, ...results.map((result) => ({ ...result, hour }))].filter(
        (result) => !keptHours || result.hour >= hour - keptHours,
      );
    }
    for (const series of await store.series()) {
      expect(await store.hours(series, at(first), at(last))).toMatchObject(
        hoursOf(kept, series.name, first, last),
      );
      const all = await store.hours(series, at(0), at(2000));
      expect(all).toMatchObject(hoursOf(kept, series.name, 0, 2000));
      expect(all.map(({ hour, ...figures }) => figures)).toEqual(
        query(
          store.path,
          `SELECT count, missing, failed, avg, max, p95 FROM hourly WHERE name = '${series.name}'`,
        ),
      );
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 40 });
});

test("a series' first run of a day packs the month before it", async () => {
  const store = storeAt();
  for (const day of [0, 20, 39]) await recordRun(store, START + day * 24 * HOUR, [lag('orders', day)]);
  execute(store.path, 'DELETE FROM _days');
  await recordRun(store, START + 40 * 24 * HOUR, [lag('orders', 40)]);
  const days = query(store.path, `SELECT day - ${START / 24 / HOUR} AS day FROM _days ORDER BY day`);
  expect(days).toEqual([{ day: 20 }, { day: 39 }, { day: 40 }]);
});

test('a store that has been read holds no lock, and sees what another adds to its hour', async () => {
  const one = storeAt();
  const other = storeAt(one.path);
  await recordRun(one, START, [lag('orders', 1)]);
  expect(await one.hours((await one.series())[0], START, START)).toMatchObject([{ avg: 1 }]);
  await recordRun(other, START, [lag('orders', 2)]);
  await recordRun(one, START, [lag('orders', 6)]);
  expect(await other.hours((await other.series())[0], START, START)).toMatchObject([{ count: 3, avg: 3 }]);
});
