# Every column type of every engine, as [type, low, high, options]. See README.md for what is checked.

- name: PostgreSQL's types
  only: [postgres]
  setup:
    - CREATE TYPE $mood AS ENUM ('sad', 'glad')
    - CREATE TYPE $price AS (currency TEXT, amount INTEGER)
    - CREATE TYPE $span AS RANGE (subtype = float8)
    - CREATE DOMAIN $ratio AS REAL
    - CREATE DOMAIN $share AS $ratio
    - CREATE DOMAIN $discount AS $share
    - CREATE DOMAIN $code AS CHAR(3)
    - CREATE DOMAIN $country AS $code
    - CREATE DOMAIN $temper AS $mood
    - CREATE DOMAIN $fee AS $price
    - CREATE DOMAIN $document AS JSON
    - CREATE DOMAIN $instant AS TIMESTAMPTZ
    - CREATE DOMAIN $deadline AS $instant
  numbers:
    - [smallint, -32768, 32767]
    - [integer, -2147483648, 2147483647]
    - [bigint, "9223372036854775806", "9223372036854775807"]
    - [numeric, 1, "1.00000000000000000001", { same: "1.00" }]
    - ["numeric(5, 2)", -0.01, 999.99]
    - ["numeric(2, -3)", 1000, 99000]
    - [real, 0.1, 1.2345678]
    - [double precision, 0, 0.1, { same: "-0" }]
    - [money, -0.01, 1234.5]
    - [$discount, 0.1, 0.7]
  sweep:
    - [boolean, false, true]
    - [text, A, a]
    - [varchar(3), a, "a "]
    - [char(3), A, a, { same: "A  " }]
    - ['"char"', A, a]
    - [name, A, a]
    - [uuid, 00000000-0000-0000-0000-00000000000a, ffffffff-0000-0000-0000-000000000000]
    - [$mood, glad, sad]
    - [$temper, glad, sad]
    - [$country, A, a]
    - [date, 1969-12-31, 2026-10-20]
    - [timestamp, "2026-10-20 12:00:00", "2026-10-20 12:00:00.000001"]
    - [timestamptz, "2026-10-20T12:00:00Z", "2026-10-20T12:00:01Z", { same: "2026-10-20 21:00:00+09" }]
    - [$deadline, "2026-10-20T12:00:00Z", "2026-10-20T12:00:01Z"]
    - [time, "09:00:00", "24:00:00"]
    - [timetz, "10:00:00+02", "09:00:00+00"]
    - [interval, 2 days, 10 days, { same: P2D }]
    - [bytea, '\x00', '\xff']
    - [bit(3), "001", "100"]
    - [varbit, "0", "00"]
    - [inet, 9.0.0.1, 10.0.0.1]
    - [cidr, 9.0.0.0/8, 10.0.0.0/8]
    - [macaddr, "08:00:2b:01:02:03", "f8:00:2b:01:02:03", { same: 08-00-2B-01-02-03 }]
    - [macaddr8, "08:00:2b:01:02:03:04:05", "f8:00:2b:01:02:03:04:05"]
    - [jsonb, '{"a": 9, "b": 2}', '{"a": 10, "b": 2}', { same: '{"b":2,"a":9}' }]
    - [json, '{"a": 9, "b": 2}', "[null]", { same: '{"b":2,"a":9}', lacks: [order] }]
    - [$document, '{"a": 9}', "[]", { same: '{"a":9}', lacks: [order] }]
    - ["json[]", '{"[1, 2]"}', "{NULL}", { same: '{"[1,2]"}', lacks: [order] }]
    - [jsonpath, '$."a"', '$."b"', { same: $.a, lacks: [order] }]
    - [xml, <a/>, <b/>, { lacks: [order] }]
    - ["integer[]", "{}", "{NULL}"]
    - ["text[]", "{a,NULL}", "{b}"]
    - ["$mood[]", "{sad}", "{glad}"]
    - ["$price[]", '{"(EUR,1)"}', '{"(EUR,)"}']
    - [$price, "(EUR,)", "(,)"]
    - [$fee, "(EUR,)", "(,)"]
    - [int4range, "[1,3)", "[1,10)", { same: "[1,2]" }]
    - [int8range, empty, "(,)", { same: "[1,1)" }]
    - [numrange, "[1,2)", "[1,2]"]
    - [daterange, "[2026-01-01,2026-01-03)", "[2026-01-01,)", { same: "[2026-01-01,2026-01-02]" }]
    - [tsrange, empty, '["2026-01-01 00:00:00",)']
    - [tstzrange, empty, "(,)"]
    - [$span, "[0.5,1)", "[0.5,2)"]
    - [int4multirange, "{[1,3)}", "{[1,3),[5,6)}", { same: "{[1,2),[2,3)}" }]
    - [point, "(1,2)", "(2,1)", { same: "1, 2", lacks: [order] }]
    - ["point[]", '{"(1,2)"}', '{"(2,1)"}', { lacks: [order] }]
    - [line, "{1,-1,0}", "{1,1,0}", { lacks: [order] }]
    - [lseg, "[(0,0),(1,1)]", "[(0,0),(2,2)]"]
    # The engine's own = calls each of the next three pairs equal.
    - [box, "(1,1),(0,0)", "(6,6),(5,5)", { lacks: [order] }]
    - [path, "[(0,0),(1,1)]", "[(0,0),(2,2)]", { lacks: [order] }]
    - [circle, "<(0,0),1>", "<(5,5),1>", { lacks: [order] }]
    - [polygon, "((0,0),(1,1),(1,0))", "((0,0),(2,2),(2,0))", { lacks: [order] }]
    - [tsvector, "'a' 'b'", "'a' 'c'", { same: b a, lacks: [order] }]
    - [tsquery, "'a'", "'a' & 'b'"]
    - [oid, 9, 4294967295]
    - [regclass, pg_type, pg_class, { lacks: [literals] }]
    - [pg_lsn, 9/0, 10/0]
    - [tid, "(9,1)", "(10,1)"]
    - [xid, 9, 10, { lacks: [order] }]
    - [xid8, 9, 10]
    - [pg_snapshot, "10:20:", "10:20:15", { lacks: [order] }]

- name: the types of MySQL and MariaDB
  only: [mysql, mariadb]
  numbers:
    - [tinyint, -128, 127]
    - [tinyint unsigned, 1, 255]
    - [smallint, -32768, 32767]
    - [mediumint unsigned, 9, 16777215]
    - [int(5) zerofill, 9, 10]
    - [bigint, "-9223372036854775808", "-9223372036854775807"]
    - [bigint unsigned, "18446744073709551614", "18446744073709551615"]
    - [bit(8), 9, 255, { stored: ["9", "255"] }]
    - [bit(64), 1, "18446744073709551615", { stored: ["1", "18446744073709551615"] }]
    - [year, 1999, 2026]
    - ["decimal(65, 30)", 1, "1.000000000000000000000000000001"]
    - [float, 1.2345678, 1.2345679]
    - [float unsigned, 0.1, 16777216]
    - ["float(20, 10)", 0.1, 0.7]
    - [double, 0, 0.1, { same: "-0" }]
    - ["double(20, 10)", 0.1, 1234567.123456789]
  sweep:
    - [tinyint(1), false, true, { stored: ["0", "1"] }]
    - [bit(1), false, true, { stored: ["0", "1"] }]
    - [char(3), A, a, { same: "A  " }]
    - [varchar(3), a, "a "]
    - [varchar(3) character set latin1, e, é]
    - [varchar(3) character set utf16, A, a]
    - [tinytext, A, a]
    - [longtext, A, a]
    - ["enum('z', 'a')", a, z]
    - ["enum('2', '1')", "1", "2"]
    - ["set('z', 'a')", "", "z,a"]
    - [json, '{"a": "A"}', '{"a": "a"}']
    - [date, 1969-12-31, 2026-10-20]
    - [datetime(6), "2026-10-20 12:00:00", "2026-10-20 12:00:00.000001"]
    - [
        ZONED,
        "2026-10-20T12:00:00Z",
        "2026-10-20T12:00:01Z",
        { stored: [FROM_UNIXTIME(1792497600), FROM_UNIXTIME(1792497601)] },
      ]
    - [time, "99:00:00", "100:00:00"]
    - [time(6), "-00:00:00.000002", "-00:00:00.000001"]
    - [binary(2), AB, ab]
    - [varbinary(3), a, "a "]
    - [blob, A, a]
    - [longblob, "0xfe", "0xff", { stored: ["X'FE'", "X'FF'"], lacks: [literals] }]
    # A spatial value is shown as its bytes: the SRID, then well-known binary.
    - - point
      - "0x000000000101000000000000000000f03f000000000000f03f"
      - "0x000000000101000000000000000000f03f000000000000f83f"
      - &points { stored: ["POINT(1, 1)", "POINT(1, 1.5)"], lacks: [order, literals] }
    - - geometry
      - "0x000000000101000000000000000000f03f000000000000f03f"
      - "0x000000000101000000000000000000f03f000000000000f83f"
      - *points

- name: the types of MariaDB alone
  only: [mariadb]
  sweep:
    - [uuid, 00000000-0000-1000-8000-ffffffffffff, ffffffff-0000-1000-8000-000000000000]
    - [inet4, 10.0.0.1, 9.0.0.1]
    - [inet6, "10::1", "9::1", { same: "0010:0::1" }]

- name: Trino's types
  only: [trino]
  once: true
  numbers:
    - [tinyint, -128, 127]
    - [bigint, "9223372036854775806", "9223372036854775807"]
    - ["decimal(38, 20)", 1, "1.00000000000000000001"]
    - [real, 1.2345678, 100000000000]
    - [double, 0.1, 0.10000000000000002]
  sweep:
    - [boolean, false, true]
    - [varchar(3), a, "a "]
    - [char(3), A, a, { same: "A  " }]
    - [uuid, 00000000-0000-0000-0000-00000000000a, ffffffff-0000-0000-0000-000000000000]
    - [date, 1969-12-31, 2026-10-20]
    - [timestamp(9), "2026-10-20 12:00:00", "2026-10-20 12:00:00.000001"]
    - - timestamp(3) with time zone
      - "2026-10-20T12:00:00Z"
      - "2026-10-20T13:00:00Z"
      - stored: ["TIMESTAMP '2026-10-20 21:00:00 Asia/Tokyo'", "TIMESTAMP '2026-10-20 13:00:00 UTC'"]
    - [time(3), "09:00:00.000", "09:00:00.001"]
    - [time(0) with time zone, "10:00:00+02:00", "09:00:00+00:00"]
    - [
        interval day to second,
        "9 00:00:00.000",
        "10 00:00:00.000",
        { stored: ["INTERVAL '9' DAY", "INTERVAL '10' DAY"], lacks: [literals] },
      ]
    - [
        interval year to month,
        0-9,
        0-10,
        { stored: ["INTERVAL '9' MONTH", "INTERVAL '10' MONTH"], lacks: [literals] },
      ]
    - [ipaddress, 9.0.0.1, 10.0.0.1]
    - [varbinary, AA==, /w==, { stored: ["X'00'", "X'FF'"], lacks: [literals] }]
    - [
        json,
        '{"a":1,"b":2}',
        "[null]",
        { stored: ['JSON ''{"b": 2, "a": 1}''', "JSON '[null]'"], lacks: [order] },
      ]
    - - array(bigint)
      - '["9007199254740992"]'
      - '["9007199254740993"]'
      - { stored: ["ARRAY[9007199254740992]", "ARRAY[9007199254740993]"], lacks: [literals] }
    - [
        "map(varchar, integer)",
        '{"a":1}',
        "{}",
        { stored: ["MAP(ARRAY['a'], ARRAY[1])", MAP()], lacks: [order, literals] },
      ]
    - [
        "row(currency varchar, amount integer)",
        '["EUR",1]',
        '["USD",null]',
        { stored: ["ROW('EUR', 1)", "ROW('USD', NULL)"], lacks: [order, literals] },
      ]

- name: DuckDB's types that Parquet lacks
  only: [duckdb]
  numbers:
    - [hugeint, "-170141183460469231731687303715884105727", "99999999999999999999999999999999999999"]
    - [uhugeint, "99999999999999999999999999999999999998", "99999999999999999999999999999999999999"]
  sweep:
    - [bignum, 9, 10]
    - ["enum('z', 'a')", a, z]
    - [timestamp_s, "2026-10-20 12:00:00", "2026-10-20 12:00:01"]
    - [timetz, "10:00:00+02", "09:00:00+00"]
    - [interval, 2 days, 10 days]
    - [bit, "001", "100"]
    - ["integer[2]", "[9, 1]", "[10, NULL]"]
    - ["union(n integer, s varchar)", A, a]

# types-parquet.py wrote the file, and the first field is the name of a column.
- name: Parquet's types
  only: [duckdb]
  file: types.parquet
  numbers:
    - [int8, -128, 127]
    - [int16, -32768, 32767]
    - [int32, -2147483648, 2147483647]
    - [int64, "-9223372036854775808", "9223372036854775807"]
    - [uint8, 1, 255]
    - [uint16, 1, 65535]
    - [uint32, 1, 4294967295]
    - [uint64, 1, "18446744073709551615"]
    - [float16, -0.5, 2048]
    - [float32, 0.1, 1.2345678]
    - [float64, 0.1, 0.10000000000000002]
    - [decimal9, -0.01, 9999999.99]
    - [decimal38, "10000000000000000000000000000000000001", "10000000000000000000000000000000000002"]
    - [decimal76, -1.5, 2.25]
    - [duration, -1, 90]
  sweep:
    - [flag, false, true]
    - [utf8, A, a]
    - [dictionary, A, a]
    - [json, '{"a": 1}', '{"a":1}']
    - [uuid, 00000000-0000-0000-0000-00000000000a, ffffffff-ffff-ffff-ffff-ffffffffffff]
    - [bytes, a, '\xFF']
    - [fixed_bytes, ab, '\xFF\x00']
    - [date32, 1969-12-31, 2026-10-20]
    - [time_ms, "09:00:00", "10:00:00.001"]
    - [time_us, "09:00:00", "09:00:00.000001"]
    - [time_ns, "00:00:00", "00:00:00.000000001"]
    - [naive_ms, "2026-10-20 12:00:00", "2026-10-20 12:00:00.001"]
    - [naive_ns, "2026-10-20 12:00:00", "2026-10-20 12:00:00.000001"]
    - [zoned_us, "2026-10-20T12:00:00Z", "2026-10-20T12:00:00.000001Z"]
    - [zoned_ns, "2026-10-20T12:00:00Z", "2026-10-20T12:00:00.000001Z"]
    - [list, "[]", "[NULL]"]
    - [struct, "{'currency': EUR, 'amount': NULL}", "{'currency': NULL, 'amount': NULL}"]
    - [map, "{a=1}", "{a=NULL}"]
    - [nested, "[{'currency': EUR, 'amount': 1}]", "[{'currency': eur, 'amount': 1}]"]

- name: a Parquet decimal that DuckDB would misread is an error
  only: [duckdb]
  file: long-decimals.parquet
  checks:
    - ["MAX ON (decimal50) EXPECTATION e (VALUE > 100)", null, error, would misread]
    - ["ROW_COUNT ON () FILTER (decimal50 > 100)", null, error, would misread]
    - ["MAX ON (decimal76)", 2.25]
