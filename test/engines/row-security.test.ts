import { beforeAll, describe, expect, it } from 'vitest';
import { dmf } from '../cli/dmf.js';
import { folderWith } from '../config/folder.js';
import { changed } from '../support/network.js';
import { ask, freshDatabase, POSTGRES } from '../support/postgres.js';
import { add, runOnce } from '../support/session.js';

const secured = (table, ...policies) => `
  CREATE TABLE ${table} AS SELECT id, now() AS at FROM generate_series(1, 1000) AS id;
  ALTER TABLE ${table} ENABLE ROW LEVEL SECURITY;
  ${policies.map((policy, index) => `CREATE POLICY p${index} ON ${table} ${policy};`).join('')}`;

describe.skipIf(!POSTGRES)('row-level security', () => {
  let admin;
  let db;
  beforeAll(async () => {
    admin = await freshDatabase('row_security');
    db = changed(admin, { username: 'narrow' });
    await ask(
      admin,
      `DROP ROLE IF EXISTS narrow, narrow_owner;
      CREATE ROLE narrow LOGIN PASSWORD '${new URL(admin).password}' IN ROLE pg_read_all_data;
      CREATE ROLE narrow_owner IN ROLE pg_read_all_data;
      ${secured('one', 'USING (id = 1)')}
      ${secured('all_rows', 'USING (id = 1)', 'FOR SELECT TO narrow USING (true)')}
      ${secured('all_for_others', 'USING (id = 1)', 'TO narrow_owner USING (true)', 'FOR DELETE USING (true)')}
      ${secured('narrowed', 'USING (true)', 'AS RESTRICTIVE USING (id = 1)')}
      ${secured('owned', 'USING (id = 1)')} ALTER TABLE owned OWNER TO narrow;
      ${secured('forced', 'USING (id = 1)')} ALTER TABLE forced OWNER TO narrow, FORCE ROW LEVEL SECURITY;
      CREATE TABLE plain AS SELECT 1 AS id;
      CREATE VIEW of_admin AS TABLE one;
      CREATE VIEW of_invoker WITH (security_invoker) AS TABLE one;
      CREATE VIEW over_invoker AS TABLE of_invoker;
      CREATE VIEW of_owner AS TABLE one; ALTER VIEW of_owner OWNER TO narrow_owner;
      CREATE MATERIALIZED VIEW kept AS TABLE one WITH NO DATA;
      ALTER MATERIALIZED VIEW kept OWNER TO narrow_owner; REFRESH MATERIALIZED VIEW kept;
      CREATE TABLE pipeline_metadata AS SELECT text 'load' AS pipeline_name, now() AS last_run_timestamp,
        now() AS last_successful_timestamp, 1 AS rows_processed_last_run, text 'success' AS status_last_run,
        600 AS sla_minutes, text 'team' AS owner_team;
      ALTER TABLE pipeline_metadata ENABLE ROW LEVEL SECURITY;
      CREATE POLICY own ON pipeline_metadata USING (owner_team = 'team')`,
    );
  });

  const some = (table) => add(table, 'ROW_COUNT ON () EXPECTATION some (VALUE > 0)');

  it.each([
    ['one', 'one'],
    ['all_rows', null],
    ['all_for_others', 'all_for_others'],
    ['narrowed', 'narrowed'],
    ['owned', null],
    ['forced', 'forced'],
    ['of_admin', null],
    ['of_invoker', 'one'],
    ['over_invoker', 'one'],
    ['of_owner', 'one'],
    ['kept', 'one'],
  ])('on %s is a warning just when the server hides rows', async (table, policyTable) => {
    expect(await ask(db, `SELECT count(*)::int FROM ${table}`)).toEqual([[policyTable ? 1 : 1000]]);
    expect((await runOnce(some(table), { db })).checks).toMatchObject([
      policyTable
        ? { value: 1, status: 'warn', message: expect.stringContaining(`security on public.${policyTable} `) }
        : { value: 1000, status: 'pass', message: null },
    ]);
  });

  it('counts for every table that a check reads', async () => {
    const lookup = `CREATE DATA METRIC FUNCTION m (t TABLE(id NUMBER)) RETURNS NUMBER
      AS 'SELECT COUNT(*) FROM t WHERE id NOT IN (SELECT id FROM one)';`;
    const checks = ['ROW_COUNT_DIFFERENCE ON (id, TABLE(one(id)))', 'm ON (id)', 'NULL_COUNT ON (id)'];
    const text = lookup + checks.map((check) => add('plain', `${check} EXPECTATION e (VALUE = 0)`)).join('');
    expect((await runOnce(text, { db })).checks.map(({ status }) => status)).toEqual([
      'warn',
      'warn',
      'pass',
    ]);
  });

  it('does not concern a login that bypasses it, and can be accepted', async () => {
    expect((await runOnce(some('one'), { db: admin })).checks).toMatchObject([{ status: 'pass' }]);
    const cwd = folderWith({
      'dmf.yml': JSON.stringify({ connections: { default: { url: db, accept_row_security: true } } }),
    });
    const { checks } = await runOnce(some('one'), { config: `${cwd}/dmf.yml` });
    expect(checks).toMatchObject([{ value: 1, status: 'pass', message: null }]);
  });

  it('is a warning of pipelines and of dbt sources too', async () => {
    const cwd = folderWith({
      'dbt_project.yml': 'name: shop\nprofile: shop',
      'models/sources.yml': JSON.stringify({
        sources: [
          {
            name: 'public',
            loaded_at_field: 'at',
            freshness: { error_after: { count: 1, period: 'day' } },
            tables: [{ name: 'one' }],
          },
        ],
      }),
    });
    const json = async (...command) =>
      JSON.parse((await dmf([...command, '--db', db, '--format', 'json'], { cwd })).stdout);
    expect((await json('pipelines')).pipelines).toMatchObject([
      { status: 'WARN', findings: ['rows_hidden'] },
    ]);
    expect((await json('source', 'freshness')).checks).toMatchObject([
      { status: 'warn', message: expect.stringContaining('public.one') },
    ]);
  });
});
