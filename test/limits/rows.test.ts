import { describe, expect, it, onTestFinished } from 'vitest';
import { renderBox } from '../../src/report/layout.js';
import { dmf } from '../cli/dmf.js';
import { SERVERS } from '../engines/servers.js';
import { serverUrl } from '../support/servers.js';
import { native, open, runOnce } from '../support/session.js';

const DIGITS = `(${[...'0123456789'].map((digit) => `SELECT ${digit} AS n`).join(' UNION ALL ')})`;

/** Ten to this power of rows, in SQL that we and every engine read alike. */
const rowsOf = (items, power) =>
  `SELECT ${items} FROM ${Array.from({ length: power }, (_, index) => `${DIGITS} AS d${index}`).join(' CROSS JOIN ')}`;

const sizes = ({ queries }) => queries.map(({ columns, rows }) => [columns.length, rows.length]);
const remarks = ({ diagnostics }) =>
  diagnostics.map(({ severity, span, message }) => `${span?.start.line} ${severity}: ${message}`);

const SERVER_URLS = ['postgres', 'mysql', 'mariadb', 'trino'].map((name) => [name, serverUrl(name)]);

for (const [name, db] of SERVER_URLS) {
  it.skipIf(!db)(`${name} gives the first of a billion rows within a small heap, and goes on`, async () => {
    const sql = `${rowsOf('d0.n', 9)};\n${native(rowsOf(`d0.n, '${'x'.repeat(999)}' AS wide`, 9))}SELECT 1`;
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

describe('on the embedded engine', () => {
  it.each([
    ['as many rows as there is room for', native('FROM range(50000)'), [1, 50_000], 0],
    ['one more', native('FROM range(50001)'), [1, 50_000], 1],
    ['many columns', rowsOf(Array(100).fill('d0.n').join(), 9), [100, 2500], 1],
    ['a LIMIT', `${rowsOf('d0.n', 9)} LIMIT 60000`, [1, 60_000], 0],
    ['one huge row', native(`SELECT repeat('x', 6000000) FROM range(2)`), [1, 1], 1],
  ])('%s', async (_, sql, size, notices) => {
    const report = await runOnce(sql);
    expect([sizes(report), report.diagnostics.length]).toEqual([[size], notices]);
  });

  it('an error in a late row is reported', async () => {
    const report = await runOnce(native(`SELECT IF(range = 40000, error('late'), 1) FROM range(50000)`));
    expect([report.queries, remarks(report)]).toEqual([[], [expect.stringContaining('late')]]);
  });
});

it.for([
  ['duckdb', async () => ':memory:'],
  ['postgres', SERVERS[0].admin && (() => SERVERS[0].freshDatabase('limits_rows'))],
])(
  'a write on %s is whole, though not all the rows that it returns are shown',
  async ([, database], { skip }) => {
    if (!database) skip();
    const runner = await open({ db: await database(), allowWrites: true });
    onTestFinished(runner.close);
    const insert = native('INSERT INTO t SELECT * FROM generate_series(1, 60000) RETURNING a');
    const { queries } = await runner.run(`CREATE TABLE t (a INT); ${insert} SELECT COUNT(*) FROM t`);
    expect([queries[0].rows.length, queries[1].rows]).toEqual([50_000, [[60_000]]]);
  },
);

it('one long value does not widen every row of a large box', () => {
  const box = renderBox({ columns: ['A'], rows: [['x'.repeat(100_000)], ...Array(10_000).fill(['y'])] });
  expect(box.split('\n').at(-2)).toBe('| y |');
});
