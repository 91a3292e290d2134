import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseTableName } from '../../src/parser/index.js';
import { suggest } from '../../src/suggest/index.js';
import { folderWith } from '../config/folder.js';
import { add, open, runOnce } from '../support/session.js';
import { name, PIECES, seeded, string, TAKEN_NAMES, textOf } from './awkward.js';

const textWithout = (unwanted) => textOf(PIECES.filter((piece) => !unwanted.test(piece)));

it('reads a data file at any path', async () => {
  const part = textWithout(/[\0/]/).map((text) => `a${text}`);
  const property = fc.asyncProperty(part, part, async (folder, file) => {
    const path = `${folder}/${file}.csv`;
    const cwd = folderWith({ [path]: 'n\n1\n2\n', 'a/a.csv': 'n\n100\n' });
    const { checks } = await runOnce(add(string(join(cwd, path)), 'SUM ON (n)'));
    expect(checks).toMatchObject([{ value: 3, message: null }]);
  });
  await fc.assert(property, { ...seeded(5), examples: [["it's", 'ΟΔΟΣ İ']] });
});

it('suggests checks that accept the values seen, and no other', async () => {
  const names = fc.oneof(textWithout(/\0/), fc.constantFrom(...TAKEN_NAMES));
  const values = fc.uniqueArray(textOf(PIECES), { minLength: 8, maxLength: 8 });
  const property = fc.asyncProperty(names, names, values, async (tableName, column, [stranger, ...known]) => {
    const runner = await open();
    const insert = (texts) =>
      `INSERT INTO ${name(tableName)} VALUES ${texts.map((text) => `(${string(text)})`)};`;
    await runner.run(`CREATE TABLE ${name(tableName)} (${name(column)} VARCHAR); ${insert(known).repeat(5)}`);
    const table = parseTableName(name(tableName));
    const { text } = await suggest(runner.workspace, { table, savedAs: table });
    const before = await runner.run(text);
    const after = await runner.run(insert([stranger]) + text).finally(runner.close);

    const missed = ({ checks }) => checks.filter(({ status }) => status !== 'pass');
    expect([...before.diagnostics, ...missed(before)]).toEqual([]);
    expect(missed(after)).toMatchObject([{ metric: 'ACCEPTED_VALUES', columns: [column], value: 1 }]);
  });
  await fc.assert(property, seeded(5));
});

describe('a table that is named like an alias of ours', () => {
  const tables = (table) => `CREATE TABLE ${table} (c1 INT); INSERT INTO ${table} VALUES (1), (2);
    CREATE TABLE known (c1 INT); INSERT INTO known VALUES (1);`;

  it('loses only the rows that a subquery finds', async () => {
    const { queries } = await runOnce(`${tables('t1')}
      DELETE FROM t1 WHERE EXISTS (SELECT 1 FROM known WHERE known.c1 = t1.c1); SELECT * FROM t1;`);
    expect(queries[0].rows).toEqual([[2]]);
  });

  it.each([
    ['t1', 'strangers ON (c1)'],
    ['reference_keys', 'REFERENTIAL_INTEGRITY_COUNT ON (c1, TABLE(known(c1)))'],
  ])('shows its failing rows: %s', async (table, check) => {
    const metric = `CREATE DATA METRIC FUNCTION strangers (t TABLE(id INT)) RETURNS NUMBER
      AS 'SELECT COUNT(*) FROM t WHERE NOT EXISTS (SELECT 1 FROM known WHERE c1 = id)';`;
    const { checks } = await runOnce(tables(table) + metric + add(table, check), {}, { failingRows: 5 });
    expect(checks).toMatchObject([{ value: 1, failingRows: { rows: [[2]] } }]);
  });
});
