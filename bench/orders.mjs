// One wide suite: a table of orders, twenty checks of it, their right values, and plain SQL for the same.
import assert from 'node:assert/strict';

export const ROWS = 2_000_000;

export const STATUSES = ['new', 'paid', 'shipped', 'returned', 'lost'];
const statusList = STATUSES.map((status) => `'${status}'`).join(', ');

/** The columns of row `g`, in SQL that PostgreSQL, DuckDB and MySQL all take. `loadedAt` is each engine's own. */
export const columnsOf = ({ id = 'g', loadedAt }) => `${id} AS id,
  CASE WHEN g % 97 <> 0 THEN g * 7919 % 200000 END AS customer_id,
  CASE WHEN g % 53 = 0 THEN NULL WHEN g % 211 = 0 THEN '' ELSE CONCAT('user', g % 150000, '@example.com') END AS email,
  CASE g % 5 ${STATUSES.map((status, index) => `WHEN ${index} THEN '${status}'`).join(' ')} END AS status,
  CASE WHEN g % 41 <> 0 THEN CASE g % 4 WHEN 0 THEN 'US' WHEN 1 THEN 'DE' WHEN 2 THEN 'JP' ELSE 'BR' END END AS country,
  CAST((g * 31 % 100000 - 50) * 0.01 AS DECIMAL(12, 2)) AS amount,
  g % 20 AS quantity,
  ${loadedAt} AS loaded_at`;

const nulls = (column, limit) => [
  `NULL_COUNT ON (${column})`,
  `VALUE <= ${limit}`,
  `count(*) - count(${column})`,
];

/** Each a metric, an expectation that holds at any size, and the aggregate that one would write by hand. */
const SUITE = [
  ['ROW_COUNT ON ()', 'VALUE > 0', 'count(*)'],
  nulls('id', 0),
  nulls('customer_id', 500_000),
  nulls('email', 500_000),
  nulls('status', 0),
  nulls('amount', 0),
  nulls('loaded_at', 0),
  ['NULL_PERCENT ON (country)', 'VALUE < 5', '100.0 * (count(*) - count(country)) / count(*)'],
  ['BLANK_COUNT ON (email)', 'VALUE < 200000', "count(*) FILTER (WHERE trim(email) = '')"],
  [
    `ACCEPTED_VALUES ON (status, status -> status IN (${statusList}))`,
    'VALUE = 0',
    `count(*) FILTER (WHERE status NOT IN (${statusList}))`,
  ],
  ['NEGATIVE_COUNT ON (amount)', 'VALUE < 20000', 'count(*) FILTER (WHERE amount < 0)'],
  ['MIN ON (amount)', 'VALUE >= -1', 'min(amount)'],
  ['MAX ON (amount)', 'VALUE <= 1000', 'max(amount)'],
  ['AVG ON (amount)', 'VALUE BETWEEN 400 AND 600', 'avg(amount)'],
  ['SUM ON (quantity)', 'VALUE > 0', 'sum(quantity)'],
  ['MAX ON (quantity)', 'VALUE < 20', 'max(quantity)'],
  ['STDDEV ON (quantity)', 'VALUE BETWEEN 5 AND 6', 'stddev_samp(quantity)'],
  ['STRING_LENGTH_MAX ON (email)', 'VALUE <= 254', 'max(length(email))'],
  ['FRESHNESS ON (loaded_at)', 'VALUE < 1e9', 'max(loaded_at)'],
  ['DUPLICATE_COUNT ON (id)', 'VALUE >= 0'],
];

export const checksOf = (table) =>
  SUITE.map(
    ([metric, rule]) => `ALTER TABLE ${table} ADD DATA METRIC FUNCTION ${metric} EXPECTATION ok (${rule});\n`,
  ).join('');

/** Two scans. */
export const floorOf = (
  table,
) => `SELECT ${SUITE.flatMap(([, , aggregate]) => aggregate ?? []).join(', ')} FROM ${table};
SELECT count(*) FROM (SELECT id FROM ${table} GROUP BY id HAVING count(*) > 1) d;\n`;

/** Worked out row by row, with no database. The freshness is left open, since it moves. */
export function rightValues(rows, duplicates = 0) {
  const count = { customer: 0, email: 0, country: 0, blank: 0, negative: 0 };
  let [cents, least, most, sum, squares] = [0, Infinity, -Infinity, 0, 0];
  for (let g = 1; g <= rows; g++) {
    const [amount, quantity] = [((g * 31) % 100_000) - 50, g % 20];
    count.customer += g % 97 === 0;
    count.email += g % 53 === 0;
    count.country += g % 41 === 0;
    count.blank += g % 53 !== 0 && g % 211 === 0;
    count.negative += amount < 0;
    [cents, least, most] = [cents + amount, Math.min(least, amount), Math.max(most, amount)];
    [sum, squares] = [sum + quantity, squares + quantity ** 2];
  }
  const deviation = Math.sqrt((squares - sum ** 2 / rows) / (rows - 1));
  return [
    ...[
      rows,
      0,
      count.customer,
      count.email,
      0,
      0,
      0,
      (100 * count.country) / rows,
      count.blank,
      0,
      count.negative,
    ],
    ...[
      least / 100,
      most / 100,
      cents / 100 / rows,
      sum,
      19,
      deviation,
      'user149999@example.com'.length,
      undefined,
      duplicates,
    ],
  ];
}

export function assertValues(found, right) {
  assert.equal(found.length, right.length);
  for (const [index, value] of right.entries()) {
    const isClose = Math.abs(found[index] - value) <= (Number.isInteger(value) ? 0 : Math.abs(value) * 1e-5);
    assert.ok(value === undefined || isClose, `${SUITE[index][0]} is ${found[index]}, not ${value}`);
  }
}

/** For what `dmf run --format json` prints. */
export const valuesIn = (stdout) => JSON.parse(stdout).checks.map(({ value }) => value);
