"""The limits of docs/limits.md, in a backend that has too little memory and time to reach them."""

import re
from pathlib import Path

import psycopg
import pytest

from harness import value

SPARE_MEMORY = 32 << 20
EVERY_MEMBER = "rb_fill('{}', 0, 4294967296)"


def cap_memory(server, db, spare):
    pid = db.info.backend_pid
    used = re.search(r"VmData:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    server.run("prlimit", f"--pid={pid}", f"--data={int(used[1]) * 1024 + spare}")


@pytest.fixture(scope="module")
def capped(server):
    with server.connect() as admin:
        admin.execute("CREATE DATABASE limits")
    with server.connect("limits") as db:
        db.execute("CREATE EXTENSION roaringbitmap; SET statement_timeout = '20s'; SET jit = off")
        cap_memory(server, db, SPARE_MEMORY)
        yield db


def test_the_cap_holds(capped):
    with pytest.raises(psycopg.errors.OutOfMemory):
        capped.execute("SELECT rb_to_array(rb_fill('{}', 0, 20000000))")


@pytest.mark.parametrize(
    "call",
    [
        "rb64_fill('{}', 0, 0)",
        "rb64_fill('{}', 0, 9223372036854775807)",
        "rb64_fill('{1}', -9223372036854775808, -1)",
        "rb64_fill('{}', 0, 5000000000000)",
        "rb64_flip('{}', 0, 0)",
        "rb64_flip('{1,-1}', 7, 5000000000007)",
    ],
)
def test_vast_range(capped, call):
    with pytest.raises(psycopg.errors.ProgramLimitExceeded, match="1 GB"):
        capped.execute(f"SELECT {call} IS NULL")


def test_an_aggregate_takes_only_its_state(server, db):
    """The state takes 1.1 GB here, and a result would double that."""
    db.execute("""
        CREATE TABLE t AS SELECT rb64_or_agg(tile >> key * 65536) AS b
        FROM (SELECT rb64_build_agg(n * 8) FROM generate_series(0, 8191) n) AS s (tile),
             generate_series(0, 1023) key""")
    cap_memory(server, db, 1300 << 20)
    with pytest.raises(psycopg.errors.ProgramLimitExceeded, match="1 GB"):
        db.execute("SELECT rb64_or_agg(b >> (n::int8 << 32)) FROM t, generate_series(1, 129) n")


def test_a_range_that_adds_nothing_may_be_vast(capped):
    assert capped.execute("""
        SELECT rb64_to_array(rb64_range(b, 2, 0)), rb64_to_array(rb64_clear(b, 2, 0)),
               rb64_range_cardinality(b, 2, 0), rb64_to_array(rb64_select(b, 1, 0, true))
        FROM roaringbitmap64('{1,5,-1}') AS b""").fetchone() == ([5, -1], [1], 2, [-1])


def test_a_range_within_the_limit(capped):
    assert value(capped, "SELECT rb64_cardinality(rb64_fill('{}', 0, 5000000000))") == 5 * 10**9


@pytest.mark.parametrize(
    "call",
    [
        f"rb_to_array({EVERY_MEMBER})",
        "rb_to_array(rb_fill('{}', 0, 134217728))",
        "rb64_to_array(rb64_fill('{}', 0, 134217725))",
    ],
)
def test_array(capped, call):
    with pytest.raises(psycopg.errors.ProgramLimitExceeded, match="array size"):
        capped.execute(f"SELECT {call} IS NULL")


@pytest.mark.parametrize(
    "call",
    [
        "rb_to_array(rb_fill('{}', 0, 134217727))",
        "rb64_to_array(rb64_fill('{}', 0, 134217724))",
    ],
)
def test_the_longest_array_passes_the_limit_and_meets_the_cap(capped, call):
    with pytest.raises(psycopg.errors.OutOfMemory):
        capped.execute(f"SELECT {call} IS NULL")


@pytest.mark.parametrize(
    "bitmap",
    [
        EVERY_MEMBER,
        "rb_fill('{}', 0, 120000000)",
        "rb64_fill('{}', 1::int8 << 62, (1::int8 << 62) + 54000000)",
    ],
)
def test_list_text(capped, bitmap):
    with capped.transaction(force_rollback=True):
        capped.execute("SET LOCAL roaringbitmap.output_format = 'array'")
        with pytest.raises(psycopg.errors.ProgramLimitExceeded, match="1 GB"):
            capped.execute(f"SELECT {bitmap}")


@pytest.mark.parametrize(
    "call",
    [
        f"rb_split({EVERY_MEMBER}, 1000)",
        "rb_split('{1}', 65537)",
        "rb64_split(rb64_fill('{}', 0, 20000000000), 2)",
        "rb64_sample(rb64_fill('{}', 0, 20000000000), 10000000000)",
    ],
)
def test_runs_that_would_fall_apart(capped, call):
    with pytest.raises(psycopg.errors.ProgramLimitExceeded):
        capped.execute(f"SELECT {call}")


def test_gin_index(capped):
    capped.execute("CREATE TABLE t (b roaringbitmap); CREATE INDEX ON t USING gin (b)")
    with pytest.raises(psycopg.errors.ProgramLimitExceeded, match="GIN"):
        capped.execute("INSERT INTO t VALUES (rb_fill('{}', 0, 10000001))")
    capped.execute("INSERT INTO t VALUES ('{7}'), ('{7,8}'); SET enable_seqscan = off")
    for operator, rows in {"&&": 2, "<@": 2, "@>": 0, "=": 0}.items():
        assert value(capped, f"SELECT count(*) FROM t WHERE b {operator} {EVERY_MEMBER}") == rows


def test_statistics_of_every_member(capped):
    capped.execute(f"CREATE TABLE u AS SELECT {EVERY_MEMBER} - i FROM generate_series(1, 3) i")
    capped.execute("ANALYZE u")
    assert value(capped, "SELECT null_frac FROM pg_stats WHERE tablename = 'u'") == 0


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("rb_cardinality(b >> 1)", 2**32 - 1),
        ("rb_to_array(rb_select(b, 2, 0, true))", [-2, -1]),
        ("rb64_cardinality(b::roaringbitmap64)", 2**32),
        ("b::text::roaringbitmap = b", True),
        ("b - 5 > b AND rb_hash((b - 5) | 5) = rb_hash(b)", True),
        ("ARRAY(SELECT rb_iterate(b) LIMIT 2)", [0, 1]),
        ("SELECT rb_xor_cardinality_agg(b - i) FROM generate_series(1, 3) i", 2**32 - 3),
        (
            "SELECT rb_cardinality(rb_at_least_agg(b - i, 3)) FROM generate_series(1, 3) i",
            2**32 - 3,
        ),
    ],
)
def test_every_member_is_no_burden_unless_listed(capped, expression, expected):
    assert value(capped, f"SELECT ({expression}) FROM {EVERY_MEMBER} AS b") == expected


# What a count of buckets, containers, runs, members or bytes would be, in each place of a header.
CLAIMS = ["ffffff7f", "7fffffff", "ffffffffffffff7f", "ffffffff07", "00000100", "ffffffffff"]
FORMATS = ["doris", "java_roaring64bitmap", "java_roaring64navigablemap"]
HEADS = ["", "00", "01", "02", "04", "05", "0a", "3a300000", "3b30", "3b30000001000000"]
HEADS += ["0100000000000000000000003a300000", "d1d33964", "5e43f2d0"]


@pytest.mark.parametrize(
    "call",
    [
        "bytes::roaringbitmap",
        "bytes::roaringbitmap64",
        "from_clickhouse_groupbitmap(bytes)",
        "from_clickhouse_groupbitmap64(bytes)",
        *(f"rb64_import(bytes, '{name}')" for name in FORMATS),
    ],
)
def test_small_input_that_claims_a_huge_size(capped, call):
    for head in HEADS:
        for claim in CLAIMS:
            with pytest.raises(psycopg.errors.InvalidBinaryRepresentation):
                capped.execute(f"SELECT {call} FROM decode('{head}{claim}eeee', 'hex') bytes")
