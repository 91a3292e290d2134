- name: NULLs and blanks
  tables:
    t:
      columns: { v: TEXT, n: INTEGER, b: BOOLEAN }
      rows:
        [
          [a, 1, true],
          ["", 2, false],
          ["   ", null, null],
          ["\t", 4, true],
          ["\u00a0", 5, true],
          [null, null, false],
          [" a", 7, null],
          [null, 8, null],
        ]
  checks:
    - ["ROW_COUNT ON () EXPECTATION some (VALUE > 0)", 8, pass]
    - ["NULL_COUNT ON (v) EXPECTATION none (VALUE = 0)", 2, fail]
    - ["NULL_COUNT ON (n) EXPECTATION none (VALUE = 0) SEVERITY WARN", 2, warn]
    - ["NULL_COUNT ON (b)", 3]
    - ["NULL_PERCENT ON (b) EXPECTATION exactly (VALUE = 37.5)", "37.5", pass]
    - ["BLANK_COUNT ON (v)", 2]
    - ["BLANK_PERCENT ON (v)", 25]
    - ["BLANK_COUNT ON (n)", null, error, "needs text, but n is"]
    - ["NULL_COUNT ON (v) FILTER (b)", 0]
    - ["NULL_COUNT ON (v) FILTER (NOT b OR b IS NULL)", 2]
    - ["ROW_COUNT ON () FILTER (b = TRUE AND n > 1)", 2]
    - ["ROW_COUNT ON () FILTER (b = 0)", 2]
    - ["ROW_COUNT ON () WITHIN GROUP (b)", { "true": 3, "false": 2, "null": 3 }]
    - ["NULL_COUNT ON (nowhere)", null, error, "There is no column nowhere"]
    - ["$missing ROW_COUNT ON ()", null, error, "There is no table"]

- name: a percent keeps more digits than any engine's division
  tables:
    t: { columns: { v: INTEGER }, rows: [1, 2, null] }
  checks:
    - [
        "NULL_PERCENT ON (v) EXPECTATION tight (VALUE > 33.33333333333333333333 AND VALUE < 33.33333333333333333334)",
        33.333333333333,
        pass,
      ]

- name: no rows is never a pass
  tables:
    t: { columns: { v: TEXT, n: INTEGER, at: ZONED } }
    r: { columns: { v: TEXT } }
  checks:
    - ["NULL_COUNT ON (v) EXPECTATION e (VALUE = 0)", 0, warn, no rows]
    - ["BLANK_COUNT ON (v) EXPECTATION e (VALUE = 0)", 0, warn, no rows]
    - ["DUPLICATE_COUNT ON (v) EXPECTATION e (VALUE = 0)", 0, warn, no rows]
    - ["UNIQUE_COUNT ON (v) EXPECTATION e (VALUE < 5)", 0, warn, no rows]
    - ["OUTLIER_COUNT ON (n) EXPECTATION e (VALUE = 0)", 0, warn, no rows]
    - ["ACCEPTED_VALUES ON (v, v -> v = 'a') EXPECTATION e (VALUE = 0)", 0, warn, no rows]
    - ["REFERENTIAL_INTEGRITY_COUNT ON (v, TABLE($r(v))) EXPECTATION e (VALUE = 0)", 0, warn, no rows]
    - ["NULL_PERCENT ON (v) EXPECTATION e (VALUE < 5)", null, fail, no rows]
    - ["BLANK_PERCENT ON (v) EXPECTATION e (VALUE < 5)", null, fail, no rows]
    - ["FRESHNESS ON (at) EXPECTATION e (VALUE < 5)", null, fail, no rows]
    - ["MIN ON (n) EXPECTATION e (VALUE IS NULL OR VALUE > 0)", null, warn, no rows]
    - ["MAX ON (n) EXPECTATION e (VALUE < 5)", null, fail, no rows]
    - ["SUM ON (n) EXPECTATION e (VALUE < 5)", null, fail, no rows]
    - ["AVG ON (n) EXPECTATION e (VALUE < 5)", null, fail, no rows]
    - ["STDDEV ON (n) EXPECTATION e (VALUE < 5)", null, fail, no rows]
    - ["MEDIAN ON (n) EXPECTATION e (VALUE < 5)", null, fail, no rows]
    - ["NULL_COUNT ON (n) WITHIN GROUP (v) EXPECTATION e (VALUE = 0)", null, fail, no rows]
    - ["ROW_COUNT ON ()", 0]

- name: a ROW_COUNT check of the same rows says whether none is fine
  tables:
    t: { columns: { v: TEXT, n: INTEGER }, rows: [[a, 1]] }
  checks:
    - ["ROW_COUNT ON () FILTER (n > 5) EXPECTATION e (VALUE >= 0)", 0, pass]
    - ["NULL_COUNT ON (v) FILTER (n > 5) EXPECTATION e (VALUE = 0)", 0, pass]
    - ["NULL_COUNT ON (v) FILTER (n > 6) EXPECTATION e (VALUE = 0)", 0, warn, no rows]

- name: duplicates count values, and NULL is one
  tables:
    t:
      columns: { v: TEXT, n: INTEGER }
      rows: [[a, 1], [a, 1], [a, 2], [b, 2], [null, 3], [null, 3]]
  checks:
    - ["DUPLICATE_COUNT ON (v)", 2]
    - ["DUPLICATE_COUNT ON (n)", 3]
    - ["DUPLICATE_COUNT ON (v, n)", 2]
    - ["UNIQUE_COUNT ON (v)", 2]
    - ["DUPLICATE_COUNT ON (v) FILTER (n < 3)", 1]
    - ["DUPLICATE_COUNT ON (v) WITHIN GROUP (n)", { 1: 1, 2: 0, 3: 1 }]
    - ["UNIQUE_COUNT ON (v) WITHIN GROUP (n)", { 1: 1, 2: 2, 3: 0 }]
    - ["UNIQUE_COUNT ON (n) WITHIN GROUP (n)", { 1: 1, 2: 1, 3: 1 }]
    - ["ROW_COUNT ON () WITHIN GROUP (v, n)", { a|1: 2, a|2: 1, b|2: 1, null|3: 2 }]
    - ["ROW_COUNT ON () WITHIN GROUP (n) GROUP LIMIT 2", null, error, more than 2 groups]
    - [
        "NULL_COUNT ON (v) WITHIN GROUP (n) GROUP LIMIT 3 EXPECTATION e (VALUE = 0)",
        { 1: 0, 2: 0, 3: 2 },
        { 1: pass, 2: pass, 3: fail },
      ]
  queries:
    - [
        "SELECT DUPLICATE_COUNT(SELECT v FROM $t), SNOWFLAKE.CORE.NULL_COUNT(SELECT v FROM $t WHERE n > 2) AS nulls",
        [2, 2],
      ]
    - ["SELECT MAX(SELECT a.n + b.n FROM $t a JOIN $t b ON a.v = b.v) * 10", [40]]

- name: more groups than the limit is an error, never a cut
  tables:
    t: { columns: { n: INTEGER }, rows: [{ from: 1, to: 1001 }] }
  checks:
    - ["ROW_COUNT ON () WITHIN GROUP (n)", null, error, more than 1000 groups]

- name: referential integrity counts rows and skips NULL keys
  tables:
    t:
      columns: { a: INTEGER, b: TEXT }
      rows: [[1, x], [2, y], [9, x], [9, x], [null, x], [7, null], [1, y]]
    r:
      columns: { a: "DECIMAL(10, 2)", b: TEXT }
      rows: [[1, x], [1, x], [2, y], [null, null]]
    none: { columns: { a: BIGINT } }
  checks:
    - ["REFERENTIAL_INTEGRITY_COUNT ON (a, TABLE($r(a)))", 3]
    - ["REFERENTIAL_INTEGRITY_COUNT ON (a, b, TABLE $r(a, b))", 3]
    - ["REFERENTIAL_INTEGRITY_COUNT ON (b, TABLE($r(b)))", 0]
    - ["REFERENTIAL_INTEGRITY_COUNT ON (a, TABLE($none(a)))", 6]
    - ["REFERENTIAL_INTEGRITY_COUNT ON (a, TABLE($r(b)))", null, error, cannot be compared]

- name: keywords as names, and names in mixed case
  tables:
    t:
      columns: { order: INTEGER, group: TEXT, value: INTEGER, createdAt: ZONED, a b$: INTEGER, c1: INTEGER }
      rows: [[1, g, 5, "2026-10-20 11:00:00", 3, 1], [2, g, null, null, 4, 2]]
  checks:
    - ["SUM ON (order)", 3]
    - ["NULL_COUNT ON (value) WITHIN GROUP (group)", { g: 1 }]
    - ["ACCEPTED_VALUES ON (value, value -> value < 5) FILTER (order = 1)", 1]
    - ["FRESHNESS ON (createdAt)", 3600]
    - ['MAX ON ("a b$")', 4]
    - ['MIN ON ("ORDER") WITHIN GROUP (c1)', { 1: 1, 2: 2 }]

- name: one bad expression spoils only its own check
  tables:
    t: { columns: { n: INTEGER, v: TEXT }, rows: [[0, "1"], [5, x], [null, "2"]] }
  checks:
    - ["NULL_COUNT ON (n)", 1]
    - ["ACCEPTED_VALUES ON (n, n -> 10 / n > 1) EXPECTATION e (VALUE = 0)", null, error]
    - ["ACCEPTED_VALUES ON (n, n -> 10 % n = 0) EXPECTATION e (VALUE = 0)", null, error]
    - ["ACCEPTED_VALUES ON (v, v -> v::NUMBER > 0) EXPECTATION e (VALUE = 0)", null, error]
    - ["MAX ON (n)", 5]

- name: a quoted name is exact
  except: [trino] # It keeps every name in lower case.
  tables:
    t: { columns: { createdAt: ZONED } }
  checks:
    - ['NULL_COUNT ON ("createdat")', null, error, "Did you mean createdAt?"]

- name: duplicates beyond the first ten thousand rows
  only: [duckdb, postgres, mysql, mariadb]
  tables:
    t:
      columns: { v: INTEGER, g: INTEGER }
      rows:
        - { from: 1, to: 10000, rest: [0] }
        - [null, 1]
        - [null, 2]
        - [7, 3]
        - [7, 3]
        - [9999, 3]
  checks:
    - ["DUPLICATE_COUNT ON (v) FILTER (g = 0)", 0]
    - ["DUPLICATE_COUNT ON (v) FILTER (g <= 1)", 0]
    - ["DUPLICATE_COUNT ON (v) FILTER (g <= 2)", 1]
    - ["DUPLICATE_COUNT ON (v) FILTER (g IN (0, 3))", 2]
    - ["DUPLICATE_COUNT ON (v) FILTER (v > 2)", 2]
    - ["DUPLICATE_COUNT ON (v) FILTER (g = 4)", 0]
    - ["DUPLICATE_COUNT ON (v)", 3]
    - ["DUPLICATE_COUNT ON (g) EXPECTATION two (VALUE = 2)", 2, pass]
