import Libsql from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { BufferedState, MAX_WAITING_RESULTS } from '../../src/store/buffered.js';
import { withChanges } from '../../src/store/index.js';
import { lag, latestIn, query, recordRun, storeAt } from './support.js';

const AT = Date.parse('2020-10-20T12:00:00Z');

/** A store with one run, whose write lock another connection holds. */
async function lockedStore() {
  const store = storeAt();
  const buffered = new BufferedState(store, 0);
  await recordRun(buffered, AT, [lag('orders', 1)]);
  const other = new Libsql(store.path);
  onTestFinished(() => void other.close());
  other.exec('BEGIN IMMEDIATE');
  return { store, buffered, unlock: () => other.exec('ROLLBACK') };
}

const storedValues = ({ path }) =>
  query(path, 'SELECT value FROM results ORDER BY run').map(({ value }) => value);

function queue(buffered, id) {
  return buffered.update((state) => {
    const row = { target: 'webhook', due: AT, attempts: 0, content: { message: { id } } };
    state.outbox = withChanges(state.outbox, [[id, row]]);
    state.alerts = withChanges(state.alerts, [['last', id]]);
  });
}

test('changes that the store refuses hold in memory, and are written later in order', async () => {
  const { store, buffered, unlock } = await lockedStore();
  await recordRun(buffered, AT + 2000, [lag('orders', 2, { status: 'fail' })]);
  await queue(buffered, 'z');
  await recordRun(buffered, AT + 1000, [lag('orders', 3, { status: 'warn' })]);
  await queue(buffered, 'a');
  await buffered.flush(0);
  expect(buffered.fault?.message).toContain('another process keeps it locked');
  expect(await latestIn(buffered)).toMatchObject([{ value: 3, status: 'warn' }]);
  expect(storedValues(store)).toEqual([1]);

  unlock();
  // It must not overtake those that wait.
  await recordRun(buffered, AT + 3000, [lag('orders', 4, { status: 'warn' })]);
  await buffered.flush(0);
  await buffered.flush(0);
  expect(buffered.fault).toBeUndefined();
  expect(storedValues(store)).toEqual([1, 2, 3, 4]);
  const { latest, outbox, alerts } = await storeAt(store.path).state();
  expect(latest.get('id-orders')).toMatchObject({ value: 4, since: AT + 1000 });
  expect([...outbox.keys()]).toEqual(['z', 'a']);
  expect(alerts.get('last')).toBe('a');

  await recordRun(buffered, AT + 4000, [lag('orders', 5)]);
  expect(storedValues(store)).toEqual([1, 2, 3, 4, 5]);
});

test('changes that have waited do not undo what another process wrote meanwhile', async () => {
  const { store, buffered, unlock } = await lockedStore();
  await recordRun(buffered, AT + 1000, [lag('orders', 2)]);
  unlock();
  await recordRun(storeAt(store.path), AT + 2000, [lag('users', 7)]);
  await buffered.flush(0);
  expect(await latestIn(storeAt(store.path))).toMatchObject([
    { name: 'orders', value: 2 },
    { name: 'users', value: 7 },
  ]);
});

test('beyond the bound the oldest runs are dropped, whole, but not their latest results', async () => {
  const { buffered } = await lockedStore();
  const waitingRuns = async () => (await buffered.state()).newRuns.map(({ at }) => at - AT);
  const addRun = (at, size) =>
    buffered.update((state) => {
      state.newRuns = [...state.newRuns, { at: AT + at, results: Array(size).fill(lag('many', 1)) }];
    });
  await recordRun(buffered, AT + 1, [lag('orders', 2), lag('users', 2)]);
  await addRun(2, MAX_WAITING_RESULTS - 2);
  expect(await waitingRuns()).toEqual([1, 2]);
  await addRun(3, 1);
  expect(await waitingRuns()).toEqual([2, 3]);
  expect(await latestIn(buffered)).toMatchObject([{ value: 2 }, { value: 2 }]);
  // The newest run stays, however large it is.
  await addRun(4, MAX_WAITING_RESULTS + 1);
  expect(await waitingRuns()).toEqual([4]);
});
