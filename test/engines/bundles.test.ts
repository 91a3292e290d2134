import pg from 'pg';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Server } from '../../src/connections/server.js';
import { ask, freshDatabase, POSTGRES } from '../support/postgres.js';
import { add, runOnce } from '../support/session.js';

describe.skipIf(!POSTGRES)('the scans of small tables', () => {
  let db: string;
  beforeAll(async () => {
    db = await freshDatabase('bundles');
    const small = ['a', 'b', 'c'].map((name, index) => `CREATE TABLE ${name} AS SELECT ${index} AS v;`);
    await ask(
      db,
      `${small.join('')} CREATE VIEW seen AS TABLE c; CREATE TABLE big AS SELECT generate_series(1, 50000) AS v; ANALYZE`,
    );
  });

  const outcomes = async (tables, check = 'MAX ON (v)') =>
    (await runOnce(tables.map((table) => add(table, check)).join(''), { db, timeout: 2 })).checks.map(
      ({ value, status }) => value ?? status,
    );

  it('share a query, which views and large tables stay out of', async () => {
    const [together, alone] = [vi.spyOn(Server.prototype, 'selectAll'), vi.spyOn(Server.prototype, 'select')];
    expect(await outcomes(['a', 'big', 'b', 'seen', 'c'])).toEqual([0, 50000, 1, 2, 2]);
    expect([together.mock.calls.map(([queries]) => queries.length), alone.mock.calls.length]).toEqual([
      [3],
      2,
    ]);
  });

  it('do not share a fault', async () => {
    expect(await outcomes(['a', 'b', 'c'], 'MAX ON (v) FILTER (1 / v > 0)')).toEqual(['error', 1, 2]);
  });

  it('do not share a lock', async () => {
    const locker = new pg.Client(db);
    await locker.connect();
    onTestFinished(() => locker.end());
    await locker.query('BEGIN; LOCK TABLE b');
    expect(await outcomes(['a', 'b', 'c'])).toEqual([0, 'error', 2]);
  });
});
