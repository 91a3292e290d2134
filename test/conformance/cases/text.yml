- name: case, accents and trailing spaces all matter
  tables:
    t: { columns: { v: TEXT }, rows: [a, A, "a ", á] }
    r: { columns: { v: TEXT }, rows: [a] }
  checks:
    - ["UNIQUE_COUNT ON (v)", 4]
    - ["DUPLICATE_COUNT ON (v)", 0]
    - ["ACCEPTED_VALUES ON (v, v -> v = 'a')", 3]
    - ["ACCEPTED_VALUES ON (v, v -> v IN ('a', 'á'))", 2]
    - ["ACCEPTED_VALUES ON (v, v -> v NOT IN ('A'))", 1]
    - ["ACCEPTED_VALUES ON (v, x -> x LIKE 'a')", 3]
    - ["ACCEPTED_VALUES ON (v, v -> v ILIKE 'a%')", 1]
    - ["ACCEPTED_VALUES ON (v, v -> LENGTH(v) = 1)", 1]
    - ["ROW_COUNT ON () FILTER (v = 'a')", 1]
    - ["ROW_COUNT ON () FILTER (v IN ('A', 'b') OR v = 'á')", 2]
    - ["ROW_COUNT ON () FILTER (v <> 'a')", 3]
    - ["ROW_COUNT ON () FILTER (NOT (v = 'a'))", 3]
    - ["ROW_COUNT ON () FILTER (v < 'a')", 1]
    - ["ROW_COUNT ON () FILTER (v > 'a')", 2]
    - ["ROW_COUNT ON () WITHIN GROUP (v)", { a: 1, A: 1, "a ": 1, á: 1 }]
    - ["REFERENTIAL_INTEGRITY_COUNT ON (v, TABLE($r(v)))", 3]
  queries:
    - ["SELECT v FROM $t ORDER BY v", [A], [a], ["a "], [á]]
    - ["SELECT COUNT(DISTINCT v), MIN(v), MAX(v) FROM $t", [4, A, á]]
    - ["SELECT COUNT(*) FROM (SELECT DISTINCT v FROM $t)", [4]]
    - ["SELECT COUNT(*) FROM $t WHERE v IN (SELECT v FROM $r)", [1]]
    - ["SELECT COUNT(*) FROM $t x WHERE NOT EXISTS (SELECT 1 FROM $r r WHERE r.v = x.v)", [3]]
    - ["SELECT SUM(n) FROM (SELECT (SELECT COUNT(*) FROM $r r WHERE r.v = x.v) AS n FROM $t x)", [1]]
    - ["SELECT COUNT(*) FROM $t JOIN $r USING (v)", [1]]
    - ["SELECT 'a' = 'A', 'a' = 'a ', 'B' < 'a'", [false, false, true]]

- name: quotes, backslashes and wildcards stay text
  tables:
    t: { columns: { v: TEXT }, rows: ["it's", 'a\b', "50%", "5!0", "[x]", "日本😀", "a;--", "?", null] }
  checks:
    - ["ROW_COUNT ON () FILTER (v = 'it''s')", 1]
    - ["ROW_COUNT ON () FILTER (v = 'a\\\\b')", 1]
    - ["ROW_COUNT ON () FILTER (v LIKE '%\\\\%')", 1]
    - ["ROW_COUNT ON () FILTER (v LIKE '5%^%' ESCAPE '^')", 1]
    - ["ROW_COUNT ON () FILTER (v LIKE '5!_')", 1]
    - ["ROW_COUNT ON () FILTER (v LIKE '[x]')", 1]
    - ["ROW_COUNT ON () FILTER (v IN ('日本😀', 'a;--', '?'))", 3]
    - ["ROW_COUNT ON () FILTER (LENGTH(v) = 3 AND v || '!' = '日本😀!')", 1]
    - ["ACCEPTED_VALUES ON (v, v -> v <> '?')", 1]
    - ["ACCEPTED_VALUES ON (v, v -> v <> '?' AND v IS NOT NULL)", 2]

- name: a regular expression matches the whole text
  except: [mssql]
  tables:
    t: { columns: { v: TEXT }, rows: [ab1, AB1, "ab1\n", xab1, "ab٣", "a.b"] }
  checks:
    - ["ROW_COUNT ON () FILTER (v REGEXP 'ab\\\\d')", 1]
    - ["ROW_COUNT ON () FILTER (v RLIKE 'ab1|x')", 1]
    - ["ROW_COUNT ON () FILTER (REGEXP_LIKE(v, 'ab[[:digit:]]', 'i'))", 2]
    - ["ROW_COUNT ON () FILTER (v REGEXP 'ab1.*')", 1]
    - ["ROW_COUNT ON () FILTER (REGEXP_LIKE(v, 'ab1.*', 's'))", 2]
    - ["ROW_COUNT ON () FILTER (v REGEXP '^a\\\\.b$')", 1]
    - ["ROW_COUNT ON () FILTER (v REGEXP 'ab1$\\\\s*')", 1]
  queries:
    - - >-
        SELECT '😁' REGEXP '[😀-😎]', 'é' REGEXP '\\é', '{a}' REGEXP '{a}', 'aa]' REGEXP 'a{2}]', ',' REGEXP '[+--]',
        '-' REGEXP '[\\d-x]', ':' REGEXP '[:a:]', '.' REGEXP '[.a.]', '$' REGEXP '[$]', ']' REGEXP '[^]a]', 'a' LIKE NULL
      - [true, true, true, true, true, true, true, true, true, false, null]

- name: types that compare their own way
  only: [postgres]
  setup:
    - CREATE TYPE $mood AS ENUM ('sad', 'ok')
    - CREATE DOMAIN $price AS NUMERIC(8, 2)
    - CREATE COLLATION $any_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false)
    - CREATE TABLE $t (m $mood, p $price, v TEXT COLLATE $any_case, id UUID, c CHAR(3), j JSONB)
    - >-
      INSERT INTO $t VALUES ('sad', 1.25, 'a', '00000000-0000-0000-0000-000000000001', 'x', '{}'),
      ('ok', 2, 'A', '00000000-0000-0000-0000-000000000001', '', NULL)
  checks:
    - ["ACCEPTED_VALUES ON (m, m -> m IN ('ok', 'glad'))", 1]
    - ["SUM ON (p) FILTER (m = 'sad')", "1.25"]
    - ["UNIQUE_COUNT ON (v)", 2]
    - ["ROW_COUNT ON () FILTER (v = 'a')", 1]
    - ["DUPLICATE_COUNT ON (id)", 1]
    - ["BLANK_COUNT ON (c)", 1]
    - ["NULL_COUNT ON (j)", 1]

- name: a collation that ignores case
  only: [duckdb]
  tables:
    t: { columns: { v: VARCHAR COLLATE NOCASE }, rows: [a, A] }
  checks:
    - ["UNIQUE_COUNT ON (v)", 2]
    - ["ROW_COUNT ON () FILTER (v = 'a')", 1]
