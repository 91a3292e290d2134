import { beforeAll, describe, expect, it } from 'vitest';
import { exitCodeOf } from '../../src/core/report.js';
import { lintOffline } from '../../src/script/prepare.js';
import { freshDatabase, POSTGRES } from '../support/postgres.js';
import { add, runOnce } from '../support/session.js';

const TABLE = "CREATE TABLE t (a INT, b TEXT); INSERT INTO t VALUES (3, 'x'), (NULL, 'y');\n";

describe.each(['duckdb', 'postgres'])('queries and filters, on %s', (engine) => {
  const test = it.skipIf(engine === 'postgres' && !POSTGRES);
  let db = ':memory:';
  beforeAll(async () => {
    if (engine === 'postgres' && POSTGRES) db = await freshDatabase('expressions');
  });

  const run = (text, options = {}) =>
    runOnce(`CREATE OR REPLACE SCHEMA s;\n${TABLE}${text}`, { db, allowWrites: true, ...options });
  async function rowsOf(text) {
    const report = await run(text);
    expect(report.diagnostics).toEqual([]);
    return report.queries.at(-1).rows;
  }

  test('a direct call reads a common table, not the stored table that it hides', async () => {
    const rows = await rowsOf(
      `WITH first AS (SELECT * FROM t WHERE b = 'x'), t AS (SELECT * FROM first)
       SELECT NULL_COUNT(SELECT a FROM t), ROW_COUNT(SELECT * FROM s.t)`,
    );
    expect(rows).toEqual([[0, 2]]);
  });

  test('a direct call inside a common table sees only those before it', async () => {
    const rows = await rowsOf(
      'WITH m AS (SELECT NULL_COUNT(SELECT a FROM t) AS n), t AS (SELECT 1 AS a) SELECT n FROM m',
    );
    expect(rows).toEqual([[1]]);
  });

  test('a constant key makes one group of some rows, and none of none', async () => {
    expect(await rowsOf("SELECT 'k' AS k, COUNT(*) FROM t GROUP BY k")).toEqual([['k', 2]]);
    expect(await rowsOf("SELECT 'k' AS k, COUNT(*) FROM t WHERE a = 9 GROUP BY k")).toEqual([]);
  });

  test('arithmetic does not overflow where NUMBER would not', async () => {
    const rows = await rowsOf(
      `CREATE TABLE n (v NUMBER(18, 3)); INSERT INTO n VALUES (999999999999999.999);
       SELECT COALESCE(a, 0) * 9223372036854775807, v * 4, v + v, -v - v FROM t, n WHERE a = 3`,
    );
    expect(rows).toEqual([
      ['27670116110564327421', '3999999999999999.996', '1999999999999999.998', '-1999999999999999.998'],
    ]);
  });

  test('OUTLIER_COUNT takes decimals that fill their type', async () => {
    const values = Array.from({ length: 100 }, (_, index) => `(${300 + index})`).join(', ');
    const { checks } = await run(
      `CREATE TABLE n (v NUMBER(18, 15)); INSERT INTO n VALUES ${values}, (999);${add('n', 'OUTLIER_COUNT ON (v)')}`,
    );
    expect(checks).toMatchObject([{ value: 1 }]);
  });

  test('a date or a naive time equals its literal, even one that a clock change skips', async () => {
    // Santiago's clocks go from midnight to one o'clock on this day.
    const { checks } = await run(
      "CREATE TABLE e (d DATE, ts TIMESTAMP_NTZ); INSERT INTO e VALUES ('2026-09-06', '2026-09-06 00:30:00');" +
        add('e', "ROW_COUNT ON () FILTER (d = '2026-09-06')") +
        add('e', "ROW_COUNT ON () FILTER (ts = '2026-09-06 00:30:00')"),
      { timezone: 'America/Santiago' },
    );
    expect(checks.map(({ value }) => value)).toEqual([1, 1]);
  });

  test('a time beyond the calendar is refused in plain words', async () => {
    for (const step of ['year, 999999', 'day, 1e30']) {
      const { diagnostics } = await run(`SELECT DATEADD(${step}, CURRENT_DATE)`);
      expect(diagnostics).toMatchObject([{ code: 'type', message: expect.stringMatching(/10000 years/) }]);
    }
  });

  test('a refusal that comes after statements have run is exit code 3', async () => {
    expect(exitCodeOf(await run('SELECT b RLIKE b FROM t'))).toBe(3);
  });
});

describe('with no database', () => {
  const lint = (text) => lintOffline([{ text }]);

  it.each([
    ['DATEADD(dayz, 1, d) > d', /dayz is not a supported unit/],
    ["DATE_PART('fortnight', d) = 1", /fortnight is not a supported unit/],
    ["b RLIKE '('", /not a regular expression/],
    ["REGEXP_LIKE(b, '(?=x)')", /engines read it differently/],
  ])('%s is refused', (predicate, message) => {
    expect(lint(add('t', `ROW_COUNT ON () FILTER (${predicate})`))).toMatchObject([
      { severity: 'error', message: expect.stringMatching(message) },
    ]);
  });

  it('a metric inside a metric is refused by name', () => {
    expect(lint('SELECT NULL_COUNT(SELECT a FROM t WHERE a > AVG(SELECT a FROM t))')).toMatchObject([
      { message: 'The query of NULL_COUNT cannot call another metric.' },
    ]);
  });

  it('a NULL among accepted values, which lets every value by, is a warning', () => {
    const accepting = (list) => lint(add('t', `ACCEPTED_VALUES ON (b, b -> b ${list})`));
    expect(accepting("IN ('x', NULL)")).toMatchObject([{ severity: 'warning', code: 'never-false' }]);
    expect(accepting("IN ('x')")).toEqual([]);
  });

  it('IF EXISTS excuses a DROP of no association, but does not lose the expectation of a MODIFY', () => {
    const altering = (action) => lint(`${add('t', 'NULL_COUNT ON (a)')}ALTER TABLE IF EXISTS t ${action}`);
    expect(altering('DROP DATA METRIC FUNCTION NULL_COUNT ON (b)')).toEqual([]);
    expect(
      altering('MODIFY DATA METRIC FUNCTION NULL_COUNT ON (b) ADD EXPECTATION e (VALUE = 0)'),
    ).toMatchObject([{ severity: 'error', message: 't has no association NULL_COUNT ON (b).' }]);
  });
});

it('a count of no rows needs no remark when nothing is expected of it', async () => {
  const { checks } = await runOnce(TABLE + add('t', 'ROW_COUNT ON () FILTER (a = 9)'));
  expect(checks).toMatchObject([{ value: 0, status: 'measured', message: null }]);
});
