// A check measures the table that it names, and says which that was.
import { beforeAll, describe, expect, it } from 'vitest';
import { parse } from '../../src/parser/index.js';
import { lintOffline } from '../../src/suites/sql/index.js';
import { dmf } from '../cli/dmf.js';
import { folderWith } from '../config/folder.js';
import { SERVERS } from '../engines/servers.js';
import { metadata } from '../pipelines/support.js';
import { closedPort } from '../support/network.js';
import { ask, freshDatabase, POSTGRES } from '../support/postgres.js';
import { add, open, runOnce } from '../support/session.js';
import { TRINO } from '../support/trino.js';

const rows = (table, most = 1) => add(table, `ROW_COUNT ON () EXPECTATION few (VALUE <= ${most})`);
const verdicts = ({ checks }) => checks.map(({ value, status }) => [value, status]);
const ids = ({ checks }) => checks.map(({ id }) => id);

for (const { name, admin, ask, freshDatabase } of SERVERS) {
  describe.skipIf(!admin)(`two tables whose names differ only in case, on ${name}`, () => {
    const twin = name === 'postgres' ? '"ORDERS"' : 'Orders';
    const schema = name === 'postgres' ? 'public' : 'subjects_twins';
    let db;
    beforeAll(async () => {
      db = await freshDatabase('subjects_twins');
      await ask(
        db,
        `CREATE TABLE orders (a INT); INSERT INTO orders VALUES (1);
        CREATE TABLE ${twin} (a INT); INSERT INTO ${twin} VALUES (1), (2)`,
      );
    });

    it('are both measured, and the first keeps the id that it has alone', async () => {
      const both = await runOnce(rows('orders') + rows(twin), { db });
      expect(verdicts(both)).toEqual([
        [1, 'pass'],
        [2, 'fail'],
      ]);
      expect(ids(both)[0]).toBe(ids(await runOnce(rows('orders'), { db }))[0]);
      expect(ids(both)[1]).not.toBe(ids(both)[0]);
    });

    it('each have their own expectation of one name, and their own DROP', async () => {
      const text = rows('orders') + rows(twin, 2);
      expect(verdicts(await runOnce(text, { db }))).toEqual([
        [1, 'pass'],
        [2, 'pass'],
      ]);
      const drop = 'ALTER TABLE orders DROP DATA METRIC FUNCTION ROW_COUNT ON ();';
      expect(verdicts(await runOnce(text + drop, { db }))).toEqual([[2, 'pass']]);
    });

    it.each(['', rows(twin)])('are both reached by an association on their schema %s', async (own) => {
      const onSchema = `ALTER SCHEMA ${schema} ADD DATA METRIC FUNCTION ROW_COUNT ON () EXPECTATION few (VALUE <= 1);`;
      const report = await runOnce(onSchema + own, { db });
      expect(new Set(verdicts(report).map(String))).toEqual(new Set(['1,pass', '2,fail']));
      expect(new Set(ids(report)).size).toBe(report.checks.length);
    });

    it('keep their ids while the server is down', async () => {
      const down = Object.assign(new URL(db), { port: await closedPort() }).href;
      const report = await runOnce(rows('orders') + rows(twin), { db: down });
      expect(verdicts(report)).toEqual([
        [null, 'error'],
        [null, 'error'],
      ]);
      expect(new Set(ids(report)).size).toBe(2);
    });
  });
}

it('joins two spellings of one table into one result, with the expectations of both', async () => {
  const table = 'CREATE TABLE t (a INT); INSERT INTO t VALUES (1), (NULL);';
  const first = add('t', 'NULL_COUNT ON (a) EXPECTATION e (VALUE < 5)');
  const report = await runOnce(
    `${table}${first}${add('"T"', 'NULL_COUNT ON ("A") EXPECTATION e (VALUE < 5), f (VALUE = 0)')}`,
  );
  expect(report.checks).toMatchObject([{ status: 'fail', expectations: [{ name: 'e' }, { name: 'f' }] }]);
  expect(ids(report)).toEqual(ids(await runOnce(table + first)));
});

it.each([
  ['DROP DATA METRIC FUNCTION ROW_COUNT ON ()', 0],
  ['MODIFY DATA METRIC FUNCTION ROW_COUNT ON () SUSPEND', 0],
  [
    'MODIFY DATA METRIC FUNCTION ROW_COUNT ON () SUSPEND; ALTER TABLE t MODIFY DATA METRIC FUNCTION ROW_COUNT ON () RESUME',
    1,
  ],
])('%s reaches both spellings of one table', async (change, count) => {
  const { checks } = await runOnce(
    `CREATE TABLE t (a INT); ${rows('t')}${rows('T')} ALTER TABLE t ${change}`,
  );
  expect(checks).toHaveLength(count);
});

describe.skipIf(!POSTGRES)('on PostgreSQL', () => {
  let db;
  beforeAll(async () => {
    db = await freshDatabase('subjects_schemas');
    await ask(
      db,
      `CREATE SCHEMA dev;
      CREATE TABLE public.customer AS SELECT 1 AS id, NULL::int AS "ID";
      CREATE TABLE dev.customer AS SELECT generate_series(1, 2) AS id;
      CREATE TABLE rental AS SELECT 1 AS id`,
    );
  });

  it.each([
    ['NULL_COUNT ON (%)', [0, 1]],
    ['ROW_COUNT ON () FILTER (% = 1)', [1, 0]],
    ['NULL_COUNT ON (id) WITHIN GROUP (%)', [0, 0]],
  ])('two columns that differ only in case are both measured by %s', async (check, values) => {
    const text = ['id', '"ID"'].map((column) => add('customer', check.replace('%', column))).join('');
    const report = await runOnce(text, { db });
    expect(report.checks.map(({ value }) => value)).toEqual(values);
    expect(new Set(ids(report)).size).toBe(2);
  });

  it('a USE in another file is told of, and every report names the table that was measured', async () => {
    const cwd = folderWith({ 'checks/a.sql': 'USE SCHEMA dev;', 'checks/b.sql': rows('customer') });
    const run = (format) => dmf(['run', 'checks', '--db', db, '--format', format], { cwd });
    const { checks, diagnostics } = JSON.parse((await run('json')).stdout);
    expect(checks).toMatchObject([{ table: 'customer', measuredTable: 'dev.customer', value: 2 }]);
    expect(diagnostics).toMatchObject([
      {
        severity: 'notice',
        file: 'checks/b.sql',
        message: expect.stringMatching(/dev\.customer.*USE in checks\/a\.sql/),
      },
    ]);
    for (const format of ['text', 'markdown', 'junit'])
      expect((await run(format)).stdout).toContain('customer (dev.customer)');
    expect((await dmf(['report'], { cwd })).stdout).toContain('"measuredTable":"dev.customer"');
  });

  it('a file with its own USE, or with full names, gets no notice', async () => {
    const runner = await open({ db });
    const texts = ['USE SCHEMA dev;', rows('public.customer'), `USE SCHEMA public; ${rows('rental')}`];
    const report = await runner.session().run(texts.map((text, index) => ({ text, file: `${index}.sql` })));
    await runner.close();
    expect(report.diagnostics).toEqual([]);
  });

  it('each search path has its own ids, for the names that depend on it', async () => {
    const paths = ['', '?search_path=dev', '?search_path=public', '?options=-c%20search_path%3Ddev'];
    const text = rows('customer') + rows('public.rental');
    const reports = await Promise.all(paths.map((path) => runOnce(text, { db: db + path })));
    const [none, dev, inPublic, byOptions] = reports.map((report) => ids(report)[0]);
    expect(new Set([none, dev, inPublic]).size).toBe(3);
    expect(byOptions).toBe(dev);
    expect(new Set(reports.map((report) => ids(report)[1])).size).toBe(1);
    expect(reports.map(({ checks }) => checks[0].measuredTable)).toEqual([
      'public.customer',
      'dev.customer',
      'public.customer',
      'dev.customer',
    ]);
  });

  it('each search path has its own pipelines', async () => {
    const [header, row] = metadata({}).split('\n');
    const types = ['text', 'timestamptz', 'timestamptz', 'int', 'text', 'int', 'text'];
    const columns = header
      .split(',')
      .map((name, index) => `'${row.split(',')[index]}'::${types[index]} AS ${name}`);
    const idIn = async (schema) => {
      await ask(db, `CREATE TABLE ${schema}.pipeline_metadata AS SELECT ${columns}`);
      const { stdout } = await dmf(['pipelines', '--db', `${db}?search_path=${schema}`, '--format', 'json']);
      return JSON.parse(stdout).pipelines[0].id;
    };
    expect(await idIn('dev')).not.toBe(await idIn('public'));
  });

  it.each([
    ['public.rental', '', ['rental']],
    ['subjects_schemas.public.rental', '', ['rental']],
    ['public.*', '', ['rental', 'customer']],
    ['dev.*', '?search_path=dev,public', ['customer']],
    ['dev.rental', '', []],
  ])('--select %s finds a check by the table that its name means %s', async (pattern, path, tables) => {
    const report = await runOnce(rows('rental') + rows('customer'), { db: db + path }, { select: [pattern] });
    expect(report.checks.map(({ table }) => table)).toEqual(tables);
    expect(report.diagnostics.map(({ code }) => code)).toEqual(tables.length > 0 ? [] : ['nothing-to-run']);
  });

  it('a group of a 32-bit float has the id of its exact value', async () => {
    const idOf = async (type) => {
      await ask(db, `DROP TABLE IF EXISTS scores; CREATE TABLE scores AS SELECT 0.1::real::${type} AS r`);
      return ids(await runOnce(add('scores', 'ROW_COUNT ON () WITHIN GROUP (r)'), { db }));
    };
    expect(await idOf('real')).toEqual(await idOf('float8'));
  });

  it('SCHEMA_CHANGE_COUNT needs no rows', async () => {
    await ask(
      db,
      'CREATE TABLE empty (a int); CREATE MATERIALIZED VIEW unfilled AS SELECT 1 AS a WITH NO DATA',
    );
    const text = ['empty', 'unfilled'].map((table) =>
      add(table, 'SCHEMA_CHANGE_COUNT ON () EXPECTATION e (VALUE = 0)'),
    );
    const { stdout } = await dmf(['run', '-e', text.join(''), '--db', db, '--format', 'json']);
    expect(verdicts(JSON.parse(stdout))).toEqual([
      [0, 'pass'],
      [0, 'pass'],
    ]);
  });
});

it.skipIf(!TRINO)("the schema of Trino's URL is a search path", async () => {
  const inSchema = (schema) => Object.assign(new URL(TRINO), { pathname: `/memory/${schema}` }).href;
  const [one, other] = await Promise.all(
    ['a', 'b'].map((schema) => runOnce(rows('t') + rows('c.t'), { db: inSchema(schema) })),
  );
  expect(ids(one).map((id, index) => id === ids(other)[index])).toEqual([false, true]);
});

it.each([
  ['public.t', ''],
  ['d.s.t', 'CREATE DATABASE d; CREATE SCHEMA s;'],
])('--select %s finds a table that the script has yet to make', async (pattern, use) => {
  const report = await runOnce(`${use} CREATE TABLE t (a INT); ${rows('t')}`, {}, { select: [pattern] });
  expect(verdicts(report)).toEqual([[0, 'pass']]);
});

describe('a syntax error is the only error that it causes', () => {
  const create =
    "CREATE DATA METRIC FUNCTION m (t TABLE(a NUMBER)) RETURNS NUMBER AS 'SELECT COUNT(*) FROM t';\n";
  const steps = [
    create,
    add('t', 'm ON (a)'),
    'ALTER TABLE t DROP DATA METRIC FUNCTION m ON (a);\n',
    'DROP FUNCTION m (TABLE(NUMBER));\n',
    create,
  ];

  it.each([
    ['elsewhere', ['SELEC 1;\n', ...steps]],
    ['in the CREATE', steps.with(0, create.replace('RETURNS', 'RETRUNS'))],
    ['in the ADD', steps.with(1, 'ALTER TABLE t ADD DATA METRIC FUNCTION m ON a;\n')],
    ['in the DROP of the association', steps.with(2, 'ALTER TABLE t DROP DATA METRIC FUNCTION m ON a;\n')],
    ['in the DROP of the metric', steps.with(3, 'DROP FUNCTION m (TABLE(NUMBER);\n')],
  ])('%s', (_, statements) => {
    const text = statements.join('');
    expect(parse(text).diagnostics).toHaveLength(1);
    expect(lintOffline([{ text }]).map(({ code }) => code)).toEqual(['syntax']);
  });
});
