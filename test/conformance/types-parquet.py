"""Writes the Parquet files with pyarrow, for cases/types_sweep.yml. Run it in this folder."""

from datetime import date, datetime, time
from decimal import Decimal
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq

NOON = 1792497600  # 2026-10-20 12:00:00 UTC
MONEY = pa.struct([("currency", pa.string()), ("amount", pa.int32())])

TYPES = {
    **{f"int{n}": (pa.type_for_alias(f"int{n}"), -(2 ** (n - 1)), 2 ** (n - 1) - 1) for n in (8, 16, 32, 64)},
    **{f"uint{n}": (pa.type_for_alias(f"uint{n}"), 1, 2**n - 1) for n in (8, 16, 32, 64)},
    "float16": (pa.float16(), -0.5, 2048.0),
    "float32": (pa.float32(), 0.1, 1.2345678),
    "float64": (pa.float64(), 0.1, 0.10000000000000002),
    "decimal9": (pa.decimal128(9, 2), Decimal("-0.01"), Decimal("9999999.99")),
    "decimal38": (pa.decimal128(38, 0), Decimal(10**37 + 1), Decimal(10**37 + 2)),
    "decimal76": (pa.decimal256(76, 2), Decimal("-1.5"), Decimal("2.25")),
    "flag": (pa.bool_(), False, True),
    "utf8": (pa.string(), "A", "a"),
    "dictionary": (pa.dictionary(pa.int8(), pa.string()), "A", "a"),
    "json": (pa.json_(), '{"a": 1}', '{"a":1}'),
    "uuid": (pa.uuid(), UUID(int=10).bytes, UUID(int=2**128 - 1).bytes),
    "bytes": (pa.binary(), b"a", b"\xff"),
    "fixed_bytes": (pa.binary(2), b"ab", b"\xff\x00"),
    "date32": (pa.date32(), date(1969, 12, 31), date(2026, 10, 20)),
    "time_ms": (pa.time32("ms"), time(9), time(10, 0, 0, 1000)),
    "time_us": (pa.time64("us"), time(9), time(9, 0, 0, 1)),
    "time_ns": (pa.time64("ns"), 0, 1),
    "naive_ms": (pa.timestamp("ms"), datetime(2026, 10, 20, 12), datetime(2026, 10, 20, 12, 0, 0, 1000)),
    "naive_ns": (pa.timestamp("ns"), NOON * 10**9, NOON * 10**9 + 1000),
    "zoned_us": (pa.timestamp("us", "Asia/Tokyo"), NOON * 10**6, NOON * 10**6 + 1),
    "zoned_ns": (pa.timestamp("ns", "UTC"), NOON * 10**9, NOON * 10**9 + 1000),
    "duration": (pa.duration("s"), -1, 90),
    "list": (pa.list_(pa.int32()), [], [None]),
    "struct": (MONEY, {"currency": "EUR", "amount": None}, {"currency": None, "amount": None}),
    "map": (pa.map_(pa.string(), pa.int32()), [("a", 1)], [("a", None)]),
    "nested": (pa.list_(MONEY), [{"currency": "EUR", "amount": 1}], [{"currency": "eur", "amount": 1}]),
}

columns = {}
for name, (kind, low, high) in TYPES.items():
    columns[name] = pa.array([low, low, high, None], kind)
    columns[f"{name}_low"] = pa.array([low] * 4, kind)
pq.write_table(pa.table(columns), "types.parquet", store_schema=False)

decimals = {f"decimal{digits}": pa.array([Decimal("2.25")], pa.decimal256(digits, 2)) for digits in (50, 76)}
pq.write_table(pa.table(decimals), "long-decimals.parquet", store_schema=False)
