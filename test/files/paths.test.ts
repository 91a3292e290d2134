import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fault } from '../../src/core/diagnostic.js';
import { loadDataFile } from '../../src/dialects/duckdb/files/index.js';
import { folderOf, load, refusal } from './support.js';

test('a glob is one table, typed from all of its files', async () => {
  const folder = folderOf({
    'in [1]/a.csv': 'id,n\nx,1\n',
    'in [1]/b.csv': 'id,n\n',
    'in [1]/c.csv': '\ufeffN;ID\r\n2,5;y\r\n;\r\n',
  });
  expect(await load(join(folder, 'in [1]/*.csv'))).toMatchObject({
    names: ['id', 'n'],
    rows: [
      ['x', '1.0'],
      ['y', '2.5'],
    ],
  });
});

test('a misfit is placed in its own file', async () => {
  const folder = folderOf({ 'a.csv': 'id,n\nx,1\n,\n', 'b.csv': 'id,n\ny,2\n\nz,?\n' });
  expect(await refusal(load(join(folder, '*.csv'), { columns: { n: 'INT' } }))).toMatch(/^b\.csv, line 4: /);
});

test.each([
  ['order.csv', /order\.csv does not exist\. Did you mean orders\.csv\?/],
  ['*.tsv', /No file matches \*\.tsv/],
  ['mixed', /mixed is a folder/],
  ['mixed/*', /are different kinds of file/],
  ['differ/*.csv', /differ.a\.csv lacks the column "c", which differ.b\.csv has/],
  ['book.xlsx', /how to read book\.xlsx.*\.parquet/],
  ['cut.csv.gz', /Cannot read cut\.csv\.gz: unexpected end of file/],
  ['cut.jsonl.gz', /Cannot read cut\.jsonl\.gz: unexpected end of file/],
])('%s is refused', async (path, message) => {
  const folder = folderOf({
    'orders.csv': 'a\n1\n',
    'mixed/a.csv': 'a\n1\n',
    'mixed/b.json': '[{"a": 1}]',
    'differ/a.csv': 'a,b\n1,2\n',
    'differ/b.csv': 'a,b,c\n1,2,3\n',
    'book.xlsx': '',
    'cut.csv.gz': gzipSync('a\n1\n'.repeat(1_000_000)).subarray(0, -20),
    'cut.jsonl.gz': gzipSync('{"a": 1}\n'.repeat(1_000_000)).subarray(0, -20),
  });
  expect(await refusal(load(join(folder, path)))).toMatch(message);
});

test.each([
  ['t.csv', 'timeout'],
  ['t.json', 'cancelled'],
] as const)('while %s is copied, %s is not taken for a fault of the file', async (name, code) => {
  const path = join(folderOf({ 't.csv': 'a\n1\n', 't.json': '[{"a": 1}]' }), name);
  const run = async (sql: string) =>
    sql.startsWith('INSERT') ? Promise.reject(fault(code, 'Stopped.')) : [];
  await expect(
    loadDataFile({ path }, { schema: 's', name: 't', timezone: 'UTC' }, run, new AbortController().signal),
  ).rejects.toMatchObject({ code });
});
