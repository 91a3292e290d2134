import { expect, test } from 'vitest';
import { dmf } from '../cli/dmf.js';
import { folderWith } from '../config/folder.js';

const NOW = '2026-10-20T12:00:00Z';

async function check(metric: string, files: Record<string, string | Buffer>) {
  const text = `ALTER TABLE t ADD DATA METRIC FUNCTION ${metric}`;
  const args = ['run', '-e', text, '--now', NOW, '--format', 'json'];
  const { code, stdout, stderr } = await dmf(args, { cwd: folderWith(files) });
  return { code, stderr, ...(stdout && JSON.parse(stdout)) };
}

test('the error for serial dates names the settings, and those read them', async () => {
  const file = { 't.csv': 'id,at\n1,46315.25\n' };
  const before = await check('FRESHNESS ON (at)', { ...file, 'dmf.yml': 'tables: { t: t.csv }' });
  expect(before.checks[0].message).toContain('date_format: spreadsheet and columns: { at: TIMESTAMP }');
  const settled = 'tables: { t: { path: t.csv, date_format: spreadsheet, columns: { at: TIMESTAMP } } }';
  const after = await check('FRESHNESS ON (at)', { ...file, 'dmf.yml': settled });
  expect(after.checks[0].value).toBe(6 * 3600);
});

test('a guess at the encoding is told, until the setting makes it certain', async () => {
  const withEncoding = (setting: string) =>
    check("ROW_COUNT ON () FILTER (name = 'Dvořák')", {
      't.csv': Buffer.from('name\nDvo\xf8\xe1k\n', 'latin1'),
      'dmf.yml': `tables: { t: { path: t.csv${setting} } }`,
    });
  expect((await withEncoding('')).diagnostics).toMatchObject([
    { severity: 'notice', message: expect.stringContaining('"Dvoøák"') },
  ]);
  expect(await withEncoding(', encoding: cp1250')).toMatchObject({ checks: [{ value: 1 }], diagnostics: [] });
  expect(JSON.stringify(await withEncoding(', encoding: czech'))).toContain('must be an encoding');
});

test('a value that is not finite leaves the JSON valid, and is named', async () => {
  const { code, checks } = await check('MAX ON (n) EXPECTATION e (VALUE > 0)', {
    't.csv': 'n\n1.5\ninf\n',
    'dmf.yml': 'tables: { t: t.csv }',
  });
  expect([code, checks[0].value, checks[0].exactValue]).toEqual([1, null, 'Infinity']);
  expect(checks[0].message).toContain('Infinity');
});
