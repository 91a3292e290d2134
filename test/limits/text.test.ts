import { existsSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readSource } from '../../src/config/sources.js';
import { glob } from '../../src/core/glob.js';
import { parse } from '../../src/parser/index.js';
import { nameMatcher, pathMatcher } from '../../src/suites/dbt/project/select/wildcards.js';
import { lintOffline } from '../../src/suites/sql/index.js';
import { dmf } from '../cli/dmf.js';
import { folderWith } from '../config/folder.js';
import { runOnce } from '../support/session.js';

const told = ({ span, message }) => `${span?.start.line}: ${message}`;
const steps = (count, step) =>
  Array.from({ length: count }, (_, index) => step(index + 1, index)).join(',\n');

describe('the size of a file', () => {
  it('may be 64 MB and no more', async () => {
    const path = join(folderWith({ 'a.sql': 'SELECT' }), 'a.sql');
    truncateSync(path, 64_000_000);
    expect((await readSource(path)).text).toHaveLength(64_000_000);
    truncateSync(path, 64_000_001);
    await expect(readSource(path)).rejects.toThrow('a.sql: it is over the limit of 64 MB');
  });

  it.skipIf(!existsSync('/dev/zero'))('is counted for a device too', async () => {
    await expect(readSource('/dev/zero')).rejects.toThrow('over the limit of 64 MB');
  });

  it('is counted for stdin too', async () => {
    const { stderr, code } = await dmf(['lint', '-'], { input: Buffer.alloc(64_000_001, ' ') });
    expect([code, stderr]).toEqual([2, expect.stringContaining('<stdin>: it is over the limit of 64 MB')]);
  });
});

it.each([
  ['tokens', `\n${'('.repeat(5_000_001)}`, '2: There are too many words, values and symbols', 1],
  ['statements', 'a;\n'.repeat(500_001), '500001: There are too many statements', 1],
  ['mistakes', 'a;b\n'.repeat(1010), '1000: There are too many mistakes', 1001],
])('too many %s end the reading of a file', (_, text, last, count) => {
  const { statements, diagnostics } = parse(text);
  expect([statements, diagnostics.length]).toEqual([[], count]);
  expect(told(diagnostics.at(-1))).toContain(last);
});

describe('SQL that doubles at every step', () => {
  const tables = (count, first) =>
    `WITH c0 AS (${first}),\n${steps(count, (n, before) => `c${n} AS (SELECT a FROM c${before} UNION ALL SELECT a FROM c${before})`)}\nSELECT COUNT(*) FROM c${count}`;
  const metric = (body) => `CREATE DATA METRIC FUNCTION m (t TABLE(a NUMBER)) RETURNS NUMBER AS $$${body}$$`;
  const TOO_LARGE = /^\d+: Written out in full, this is over a million/;

  it.each([
    ['common tables', tables(60, 'SELECT 1 AS a')],
    ['the body of a metric', metric(tables(60, 'SELECT a FROM t'))],
    [
      'aliases',
      `SELECT a0, ${steps(60, (n, before) => `a${before} + a${before} AS a${n}`)} FROM (SELECT 1 AS a0)`,
    ],
    ['NULLIF', `SELECT ${'NULLIF('.repeat(60)}1${', 2)'.repeat(60)}`],
  ])('is refused: %s', async (_, sql) => {
    expect((await runOnce(sql)).diagnostics.map(told)).toEqual([expect.stringMatching(TOO_LARGE)]);
  });

  it('is refused before it is built, for GREATEST, which compares every pair', async () => {
    const { diagnostics } = await runOnce(`SELECT GREATEST(${Array(10_000).fill(1)})`);
    expect(diagnostics.map(told)).toEqual([expect.stringMatching(TOO_LARGE)]);
  });

  it('or only deepens is refused too', async () => {
    const chain = steps(1001, (n, before) => `c${n} AS (SELECT a FROM c${before})`);
    const { diagnostics } = await runOnce(`WITH c0 AS (SELECT 1 AS a),\n${chain} SELECT a FROM c1001`);
    expect(diagnostics.map(told)).toEqual(['1001: Written out in full, this is over 2000 levels deep.']);
  });

  it("in one engine's SQL alone is refused", async () => {
    const filter = `${'('.repeat(40)}1 > 0${') = TRUE'.repeat(40)}`;
    const input = `ALTER TABLE t ADD DATA METRIC FUNCTION ROW_COUNT ON () FILTER (${filter})`;
    const { stderr } = await dmf(['plan', '-', '--dialect', 'mssql'], { input });
    expect(stderr).toContain('over 32000000 characters long');
  });

  it('runs while it is small', async () => {
    expect((await runOnce(tables(6, 'SELECT 1 AS a'))).queries[0].rows).toEqual([[64]]);
  });

  it('is not what a banner of dashes makes of a body', () => {
    expect(lintOffline([{ text: metric(`${'-'.repeat(200)}\n(SELECT COUNT(*) FROM t) + 1`) }])).toEqual([]);
  });
});

describe('a pattern', () => {
  it.each([glob, nameMatcher, pathMatcher])('of many stars ends, in %o', (matcher) => {
    const matches = matcher(`${'*a'.repeat(50)}*b`);
    expect([matches('a'.repeat(200)), matches(`${'a'.repeat(200)}b`)]).toEqual([false, true]);
  });

  it('of many ** folders ends', () => {
    const matches = pathMatcher(`${'**/a/'.repeat(30)}b`);
    expect([matches(`${'a/'.repeat(80)}c`), matches(`${'a/'.repeat(80)}b`)]).toEqual([false, true]);
  });

  it('matches what a plain regular expression does', () => {
    const of = (units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
    const property = fc.property(of('a1*?'), of('a1'), (pattern, name) => {
      const expected = new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`).test(name);
      expect([glob(pattern)(name), nameMatcher(pattern)(name)]).toEqual([expected, expected]);
    });
    fc.assert(property, { seed: 20261020, numRuns: 2000 });
  });
});
