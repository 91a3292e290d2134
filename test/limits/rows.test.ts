import { describe, expect, it } from 'vitest';
import { renderBox } from '../../src/report/layout.js';
import { dmf } from '../cli/dmf.js';
import { freshDatabase, POSTGRES } from '../support/postgres.js';
import { serverUrl } from '../support/servers.js';
import { native, runOnce } from '../support/session.js';

const DIGITS = `(${[...'0123456789'].map((digit) => `SELECT ${digit} AS n`).join(' UNION ALL ')})`;

/** Ten to this power of rows, in SQL that we and every engine read alike. */
const rowsOf = (items, power) =>
  `SELECT ${items} FROM ${Array.from({ length: power }, (_, index) => `${DIGITS} AS d${index}`).join(' CROSS JOIN ')}`;

const sizes = ({ queries }) => queries.map(({ columns, rows }) => [columns.length, rows.length]);
const remarks = ({ diagnostics }) =>
  diagnostics.map(({ severity, span, message }) => `${span?.start.line} ${severity}: ${message}`);

const SERVER_URLS = ['postgres', 'mysql', 'mariadb', 'trino'].map((name) => [name, serverUrl(name)]);

for (const [name, db] of SERVER_URLS) {
  it.skipIf(!db)(`${name} gives the first of a million rows within a small heap, and goes on`, async () => {
    const sql = `${rowsOf('d0.n', 6)};\n${native(rowsOf(`d0.n, '${'x'.repeat(999)}' AS wide`, 6))}SELECT 1`;
    const env = { NODE_OPTIONS: '--max-old-space-size=100' };
    const { stdout, code } = await dmf(['run', '-', '--db', db, '--format', 'json'], { input: sql, env });
    const report = JSON.parse(stdout);
    expect(remarks(report)).toEqual([
      '1 notice: Only the first 50000 rows are shown.',
      '2 notice: Only the first 5000 rows are shown.',
    ]);
    expect([code, ...sizes(report)]).toEqual([0, [1, 50_000], [2, 5000], [1, 1]]);
  });
}

describe.skipIf(!POSTGRES)('on a server', () => {
  const series = (count, items = '1') => `SELECT ${items} FROM generate_series(1, ${count})`;

  it.each([
    ['as many rows as there is room for', native(series(50_000)), [1, 50_000], 0],
    ['many columns', rowsOf(Array(100).fill('d0.n').join(), 4), [100, 1250], 1],
    ['a LIMIT', `${rowsOf(Array(100).fill('d0.n').join(), 4)} LIMIT 1300`, [100, 1300], 0],
    ['a native LIMIT', native(`${series(99_000)} LIMIT 51000`), [1, 51_000], 0],
    ['one huge row', native(series(2, "repeat('x', 6000000)")), [1, 1], 1],
  ])('%s', async (_, sql, size, notices) => {
    const report = await runOnce(sql, { db: POSTGRES });
    expect([sizes(report), report.diagnostics.length]).toEqual([[size], notices]);
  });

  it('a write is whole, though not all the rows that it returns are shown', async () => {
    const insert = native(`INSERT INTO t ${series(60_000)} RETURNING a`);
    const options = { db: await freshDatabase('limits_rows'), allowWrites: true };
    const { queries } = await runOnce(`CREATE TABLE t (a INT); ${insert} SELECT COUNT(*) FROM t`, options);
    expect([queries[0].rows.length, queries[1].rows]).toEqual([50_000, [[60_000]]]);
  });
});

describe('the embedded engine', () => {
  it('gives the first million of a billion rows', async () => {
    const report = await runOnce(rowsOf("'x'", 9));
    expect([sizes(report), remarks(report)]).toEqual([
      [[1, 1_000_000]],
      ['1 notice: Only the first 1000000 rows are shown.'],
    ]);
  });

  it('reports an error in a late row', async () => {
    const report = await runOnce(
      native(`SELECT IF(range = 900000, error('late'), range) FROM range(1000000)`),
    );
    expect([report.queries, remarks(report)]).toEqual([[], [expect.stringContaining('late')]]);
  });
});

it('one long value does not widen every row of a large box', () => {
  const box = renderBox({ columns: ['A'], rows: [['x'.repeat(100_000)], ...Array(10_000).fill(['y'])] });
  expect(box.split('\n').at(-2)).toBe('| y |');
});
