- name: a TINYINT(1) is a Boolean, and beside a number a number
  only: [mysql, mariadb]
  metrics:
    - total (t TABLE(n NUMBER)) RETURNS NUMBER AS 'SELECT SUM(n) FROM t'
    - raised (t TABLE(b BOOLEAN)) RETURNS NUMBER AS 'SELECT COUNT(*) FROM t WHERE b = TRUE'
  tables:
    t:
      columns: { c: TINYINT(1), n: INTEGER, other: TINYINT(1), b: BIT(1) }
      rows: [[0, 0, 0, { sql: "0" }], [1, 1, 1, { sql: "1" }], [5, 5, 1, { sql: "1" }], [null, 7, -1, null]]
  checks:
    - ["ACCEPTED_VALUES ON (c, c -> c IN (0, 1)) EXPECTATION e (VALUE = 0)", 1, fail]
    - ["ACCEPTED_VALUES ON (c, c -> c BETWEEN 0 AND 1)", 1]
    - ["ACCEPTED_VALUES ON (c, c -> c IN (TRUE, FALSE))", 1]
    - ["ACCEPTED_VALUES ON (c, c -> COALESCE(c, FALSE) < 2)", 1]
    - ["ACCEPTED_VALUES ON (c, c -> IFF(n = 7, FALSE, c) < 2)", 1]
    - ["ROW_COUNT ON () FILTER (c = 5)", 1]
    - ["ROW_COUNT ON () FILTER (c = 1)", 1]
    - ["ROW_COUNT ON () FILTER (c = n)", 3]
    - ["ROW_COUNT ON () FILTER (c - 6 = -1)", 1]
    - ["ROW_COUNT ON () FILTER (c)", 2]
    - ["ROW_COUNT ON () FILTER (NOT c)", 1]
    - ["ROW_COUNT ON () FILTER (c = TRUE)", 1]
    - ["ROW_COUNT ON () FILTER (c = 'false')", 1]
    - ["ROW_COUNT ON () FILTER (c::BOOLEAN = TRUE)", 2]
    - ["ROW_COUNT ON () WITHIN GROUP (c)", { "false": 1, "true": 1, "5": 1, "null": 1 }]
    - ["ROW_COUNT ON () WITHIN GROUP (other)", { "false": 1, "true": 2, "-1": 1 }]
    - ["UNIQUE_COUNT ON (n) WITHIN GROUP (c)", { "false": 1, "true": 1, "5": 1, "null": 1 }]
    - ["TRUE_COUNT ON (c)", 2]
    - ["FALSE_COUNT ON (c)", 1]
    - ["UNIQUE_COUNT ON (c)", 3]
    - ["MAX ON (c)", 5]
    - ["SUM ON (c)", 6]
    - ["NEGATIVE_COUNT ON (other)", 1]
    - ["ACCURACY ON (c, other)", 66.66666666666667]
    - ["ACCURACY ON (c, b)", 66.66666666666667]
    - ["ACCURACY ON (c, n)", 100]
    - ["REFERENTIAL_INTEGRITY_COUNT ON (c, TABLE($t(other)))", 1]
    - ["REFERENTIAL_INTEGRITY_COUNT ON (n, TABLE($t(c)))", 1]
    - ["total ON (c)", 6]
    - ["raised ON (c)", 2]
  queries:
    - [
        "SELECT c, c::INT, c::VARCHAR FROM $t WHERE n < 7 ORDER BY c",
        [false, 0, "false"],
        [true, 1, "true"],
        [5, 5, "true"],
      ]
    - ["SELECT c + 1 FROM $t GROUP BY c HAVING c > 1", [6]]
    - ["SELECT SUM(v) FROM (SELECT TRUE AS v UNION ALL SELECT c FROM $t)", [7]]

- name: a composite value with a NULL field is not NULL
  only: [postgres]
  setup:
    - CREATE TYPE $price AS (currency TEXT, amount INTEGER)
  tables:
    t: { columns: { v: $price }, rows: ["(EUR,1)", "(EUR,)", null] }
    hollow: { columns: { v: $price }, rows: ["(,)", null] }
  checks:
    - ["NOT_NULL_COUNT ON (v)", 2]
    - ["NULL_COUNT ON (v)", 1]
    - ["ROW_COUNT ON () FILTER (v IS NOT NULL)", 2]
    - ["UNIQUE_PERCENT ON (v)", 100]
    - ["REFERENTIAL_INTEGRITY_COUNT ON (v, TABLE($hollow(v)))", 2]
    - ["$hollow NULL_COUNT ON (v)", 1]
    - ["$hollow UNIQUE_PERCENT ON (v)", 100]
  queries:
    - ["SELECT NULL_COUNT(SELECT v FROM $hollow), NOT_NULL_COUNT(SELECT COALESCE(v, v) FROM $t)", [1, 2]]

- name: a domain keeps the name by which a stored run knows its type
  only: [postgres]
  setup:
    - CREATE DOMAIN $code AS TEXT
    - CREATE DOMAIN $country AS $code
  tables:
    t: { columns: { v: $country }, rows: [""] }
  checks:
    - ["BLANK_COUNT ON (v)", 1]
    - ["MAX ON (v)", null, error, _code]

- name: json is compared as jsonb, and otherwise read as it was written
  only: [postgres]
  tables:
    t: { columns: { v: JSON }, rows: ['{"a":1,"b":2}', '{"b": 2, "a": 1.0}', "null", null] }
    # jsonb cannot hold this.
    nul: { columns: { v: JSON }, rows: ['"\u0000"', null] }
  checks:
    - ["UNIQUE_COUNT ON (v)", 2]
    - ["DUPLICATE_PERCENT ON (v)", 66.66666666666667]
    - ['ROW_COUNT ON () FILTER (v::VARCHAR LIKE ''{"a":1,%'')', 1]
    - ["$nul NULL_COUNT ON (v)", 1]
  queries:
    - ['SELECT v FROM $t WHERE v::VARCHAR LIKE ''{"b%''', ['{"b": 2, "a": 1.0}']]
    - ["SELECT COUNT(DISTINCT v) FROM $t", [2]]
    - ["SELECT COUNT(*) FROM (SELECT DISTINCT v FROM $t ORDER BY v)", [3]]
    - ["SELECT COUNT(*) FROM $t WHERE v IN (SELECT v FROM $t)", [3]]

- name: NaN and infinity in a numeric
  only: [postgres]
  tables:
    t: { columns: { v: NUMERIC }, rows: [{ from: 1, to: 100 }, 1000, NaN] }
    far: { columns: { v: NUMERIC }, rows: [1, 1e400, Infinity] }
  checks:
    - ["OUTLIER_ZSCORE_COUNT ON (v) EXPECTATION e (VALUE = 0)", 1, fail]
    - ["OUTLIER_IQR_COUNT ON (v) EXPECTATION e (VALUE = 1)", 1, warn, NaN]
    - ["MEDIAN ON (v) EXPECTATION e (VALUE > 0)", 51.5, warn, NaN]
    - ["NAN_COUNT ON (v)", 1]
    - ["$far NAN_COUNT ON (v)", 0]

- name: a decimal that cannot be NaN has none
  tables:
    t: { columns: { v: "DECIMAL(8, 2)" }, rows: [1.5, null] }
  checks:
    - ["NAN_COUNT ON (v)", 0]

- name: a 32-bit float stands for its shortest decimal
  tables:
    t:
      columns: { v: SINGLE, wide: FLOAT }
      rows: [[0.1, 0.1], [0.3, 0.3], [0.7, 0.7], [null, null]]
  checks:
    - ["ACCEPTED_VALUES ON (v, v -> v IN (0.1, 0.3, 0.7))", 0]
    - ["ACCEPTED_VALUES ON (v, v -> v = wide)", 0]
    - ["MAX ON (v) EXPECTATION e (VALUE >= 0.7)", "0.7", pass]
    - ["MEDIAN ON (v)", "0.3"]
    - ["NULL_COUNT ON (v)", 1]
    - ["REFERENTIAL_INTEGRITY_COUNT ON (v, TABLE($t(wide)))", 0]
    - ["ROW_COUNT ON () WITHIN GROUP (v)", { "0.1": 1, "0.3": 1, "0.7": 1, "null": 1 }]
    - ["ROW_COUNT ON () FILTER (v IN (0.1, 0.7))", 2]
    - ["ROW_COUNT ON () FILTER (v BETWEEN 0.3 AND 0.3 OR 0.7 <= v)", 2]
    - ["ROW_COUNT ON () FILTER (v > 0.1 AND v < 0.7)", 1]
    # Both bounds are stored as 0.3 is.
    - ["ROW_COUNT ON () FILTER (v > 0.299999999 AND v < 0.300000001)", 1]
    - ["ROW_COUNT ON () FILTER (v = 0.300000001 OR v > 1e39)", 0]

- name: a 32-bit float beside integers, at its ends and beside its widened copy
  tables:
    t:
      columns: { g: INTEGER, v: SINGLE, wide: FLOAT }
      rows:
        [
          [1, -0.1234567, 0],
          [1, 0, 1],
          [1, 0.1, 0.10000000149011612],
          [2, 3, 1],
          [2, 1.1e10, 1],
          [2, null, 1],
        ]
  checks:
    - ["MIN ON (v) WITHIN GROUP (g)", { "1": "-0.1234567", "2": 3 }]
    - ["MAX ON (v) WITHIN GROUP (g)", { "1": "0.1", "2": 11000000000 }]
    - ["NEGATIVE_COUNT ON (v)", 1]
    - ["UNIQUE_COUNT ON (v)", 5]
    - ["ROW_COUNT ON () FILTER (v IN (0, 3))", 2]
    - ["ROW_COUNT ON () FILTER (v IN (3, 0.1))", 2]
    # It is stored as 11000000512.
    - ["ROW_COUNT ON () FILTER (v = 11000000000)", 1]
    - ["ROW_COUNT ON () FILTER (v = 11000000512)", 0]
    - ["ROW_COUNT ON () FILTER (v = wide)", 0]
