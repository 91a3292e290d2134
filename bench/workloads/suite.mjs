import mysql from 'mysql2/promise';
import { assertValues, checksOf, columnsOf, floorOf, ROWS, rightValues, valuesIn } from '../orders.mjs';
import { verified } from '../race.mjs';
import { sodaOn } from '../soda.mjs';

/** The rows' ids, and how many of them repeat. The second repeats only after the rows that a sample would see. */
const IDS = { unique: ['g', 0], repeated: ['g % 500000', 500_000] };

async function ordersOn(lab, table, rows, [id, duplicates]) {
  const columns = columnsOf({ id, loadedAt: "now() - g % 500000 * interval '1 second'" });
  await lab.once(table, async () => {
    await lab.query(`CREATE SCHEMA IF NOT EXISTS bench; DROP TABLE IF EXISTS bench.${table};
      CREATE TABLE bench.${table} AS SELECT ${columns} FROM generate_series(1::bigint, ${rows}) g`);
    await lab.query(`VACUUM ANALYZE bench.${table}`);
  });
  const cwd = lab.folder(table, {
    'checks.sql': checksOf(`bench.${table}`),
    'floor.sql': floorOf(`bench.${table}`),
  });
  const right = rightValues(rows, duplicates);
  const check = (stdout) => assertValues(stdout.trim().split(/[|\n]/).map(Number), right);
  return {
    psql: lab.psql('floor.sql', { cwd, check }),
    run: await verified(lab.dmf(['run', 'checks.sql', '--db', lab.url], { cwd }), (stdout) =>
      assertValues(valuesIn(stdout), right),
    ),
  };
}

export async function w3(lab) {
  const { psql, run } = await ordersOn(lab, 'orders', ROWS, IDS.unique);
  const tenth = await ordersOn(lab, 'orders_tenth', ROWS / 10, IDS.unique);
  return {
    title: '20 checks on 2 million rows',
    contenders: { psql, 'dmf run': run, 'dmf run, a tenth of the rows': tenth.run, soda: sodaOn(lab) },
    ratios: [
      ['dmf run', 'psql', 0.7],
      ['dmf run', 'dmf run, a tenth of the rows', 12],
      ['soda', 'dmf run'],
    ],
  };
}

export async function duplicates(lab) {
  const { psql, run } = await ordersOn(lab, 'orders_repeated', ROWS, IDS.repeated);
  return {
    title: 'the same, with every id there four times',
    contenders: { psql, 'dmf run': run },
    ratios: [['dmf run', 'psql']],
  };
}

/** Makes the database dmf_bench on that server anew. */
async function onMysql(lab) {
  const { mysql: url } = lab.options;
  if (!url) return { title: 'left out, since there is no --mysql URL' };
  const columns = columnsOf({ loadedAt: 'UTC_TIMESTAMP() - INTERVAL g % 500000 SECOND' });
  await lab.once('mysql', async () => {
    const connection = await mysql.createConnection({ uri: url, multipleStatements: true });
    await connection.query(`DROP DATABASE IF EXISTS dmf_bench; CREATE DATABASE dmf_bench;
      CREATE TABLE dmf_bench.orders AS
      WITH RECURSIVE k (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM k WHERE n < 999)
      SELECT ${columns} FROM (SELECT a.n * 2000 + b.n * 2 + c.n + 1 AS g FROM k a, k b, k c WHERE c.n < 2) s`);
    await connection.end();
  });
  const floor = floorOf('dmf_bench.orders').replace(
    /count\(\*\) FILTER \(WHERE (.*?)\), (?=count|min)/g,
    'sum($1), ',
  );
  const cwd = lab.folder('mysql', { 'checks.sql': checksOf('dmf_bench.orders'), 'floor.sql': floor });
  const right = rightValues(ROWS);
  const check = (stdout) => assertValues(JSON.parse(stdout).flat().map(Number), right);
  return {
    title: '20 checks on 2 million rows of MySQL',
    runs: 3,
    contenders: {
      'bare script': lab.node('bench/floors/mysql.mjs', [url, 'floor.sql'], { cwd, check }),
      'dmf run': await verified(lab.dmf(['run', 'checks.sql', '--db', url], { cwd }), (stdout) =>
        assertValues(valuesIn(stdout), right),
      ),
    },
    ratios: [['dmf run', 'bare script']],
  };
}

export { onMysql as mysql };
