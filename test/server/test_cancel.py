"""Calls that can run long stop for a cancel request, and leave nothing half changed."""

import re

import psycopg
import pytest

from harness import value

WIDTHS = {
    "rb": {"rb": "rb", "bitmap": "roaringbitmap", "other_width": "roaringbitmap64", "w": ""},
    "rb64": {"rb": "rb64", "bitmap": "roaringbitmap64", "other_width": "roaringbitmap", "w": "64"},
}

SETUP = """
    SET bytea_output = escape;
    CREATE TABLE stored AS
    SELECT b, {rb}_to_array(b) AS members, {bitmap}_out(b)::text AS hex,
           b::bytea::text AS escaped, {rb}_export(b, 'doris') AS doris,
           to_clickhouse_groupbitmap(b) AS clickhouse
    FROM (SELECT {rb}_build_agg(i * 3001) FROM generate_series(1, 70000) i) AS made (b)"""

# Values in memory, for the server itself looks for a request while it fetches one from TOAST.
INPUT = """(
    SELECT b >> 0 AS b, b >> 1 AS other, b::bytea || '' AS bytes, members[:] AS members,
           members::text AS list, hex || '' AS hex, doris || '' AS doris,
           clickhouse || '' AS clickhouse, escaped || '' AS escaped, 0 AS zero
    FROM stored OFFSET 0) AS input"""

# $x is x, with a cancel request on its way.
CALLS = [
    *(f"$b {operator} other" for operator in ["&", "|", "#", "-", "&&"]),
    *(f"$b {operator} b" for operator in ["=", "<>", "@>", "<@", "<="]),
    *(f"{{rb}}_{name}_cardinality($b, other)" for name in ["and", "or", "xor", "andnot"]),
    *(f"{{rb}}_{name}($b, 5, 200000000)" for name in ["fill", "flip", "range"]),
    "{rb}_jaccard_dist($b, other)",
    "$b & other | b",
    "{rb}_cardinality($b & other | b)",
    "$b >> 1",
    "$b << 65536",
    "{rb}_select($b, 60000)",
    "{rb}_runoptimize($b)",
    "{rb}_sample($b, 30000)",
    "{rb}_describe($b)",
    "{rb}_split($b, 3)",
    "{rb}_group_elements_by_source(ARRAY[$b, other])",
    "{rb}_hash($b)",
    "{rb}_to_array($b)",
    "{rb}_build($members)",
    "$b::{other_width}",
    "$bytes::{bitmap}",
    "$list::{bitmap}",
    "$hex::{bitmap}",
    "$escaped::{bitmap}",
    "$b::text",
    "{bitmap}_send($b)",
    "{rb}_import($doris, 'doris')",
    "from_clickhouse_groupbitmap{w}($clickhouse)",
    "{rb}_export($b, 'java_roaring64bitmap')",
]
AGGREGATES = [
    "{rb}_or_agg($b)",
    "{rb}_xor_agg($b)",
    "{rb}_at_least_agg($b, 2)",
    "{rb}_eval_agg('a', 'a', $b)",
]


def with_request(call):
    return re.sub(r"\$(\w+)", r"(CASE WHEN pg_cancel_backend(pg_backend_pid()) THEN \1 END)", call)


def is_stopped(db, call, next_step, source=INPUT):
    """Which error comes first shows, with no clock, whether the call looked for a request."""
    with pytest.raises((psycopg.errors.QueryCanceled, psycopg.errors.DivisionByZero)) as error:
        db.execute(f"SELECT {with_request(call)}, {next_step} FROM {source}")
    return error.type is psycopg.errors.QueryCanceled


@pytest.mark.parametrize("width", WIDTHS)
def test_long_calls_stop(db, width):
    db.execute(SETUP.format(**WIDTHS[width]))
    assert not is_stopped(db, "md5($bytes)", "1 / zero")
    assert not is_stopped(db, "count($b)", "sum(1 / zero)")
    calls = [(call, "1 / zero") for call in CALLS] + [(agg, "sum(1 / zero)") for agg in AGGREGATES]
    calls = [(call.format(**WIDTHS[width]), next_step) for call, next_step in calls]
    assert [call for call, next_step in calls if not is_stopped(db, call, next_step)] == []


@pytest.mark.parametrize("padding", [" ", "0"])
def test_a_long_text_of_one_member_stops(db, padding):
    source = f"(VALUES ('{{' || repeat('{padding}', 3000000) || '1}}', 0) OFFSET 0) v (list, zero)"
    assert is_stopped(db, "$list::roaringbitmap", "1 / zero", source)


def test_long_white_space_in_hex_stops(db):
    source = (
        "(VALUES ('\\x3a' || repeat(' ', 3000000) || '30000000000000', 0) OFFSET 0) v (hex, zero)"
    )
    assert is_stopped(db, "$hex::roaringbitmap", "1 / zero", source)


def test_statement_timeout(db):
    db.execute("SET statement_timeout = '20ms'")
    with pytest.raises(psycopg.errors.QueryCanceled, match="statement timeout"):
        db.execute("SELECT count(*) FROM (SELECT rb_iterate(rb_fill('{}', 0, 4294967296))) AS s")


@pytest.mark.parametrize("width", WIDTHS)
def test_a_cancel_at_each_use_of_a_value_leaves_the_cache_sound(db, width):
    db.execute(SETUP.format(**WIDTHS[width]))
    db.execute(f"""
        CREATE FUNCTION cancels_after(uses int) RETURNS boolean AS $$
        DECLARE stopped boolean := false;
        BEGIN
          PERFORM b = b >> 0 FROM stored, generate_series(1, uses);
          BEGIN
            PERFORM {width}_runoptimize({with_request("$b")}) FROM stored;
          EXCEPTION WHEN query_canceled THEN stopped := true;
          END;
          RETURN stopped AND (
            SELECT bool_and({width}_to_array(b) = members) FROM stored, generate_series(1, 4));
        END $$ LANGUAGE plpgsql""")
    assert all(value(db, f"SELECT cancels_after({uses})") for uses in range(5))


def test_timeouts_at_any_moment_leave_no_trace(db):
    """Aggregates and operators share scratch space, which must be usable wherever one stops."""
    db.execute("""
        CREATE TABLE t AS SELECT i % 40 AS g, hashint4(i) & 1048575 AS m
        FROM generate_series(1, 30000) i;
        CREATE TABLE sets AS SELECT g, rb_build_agg(m) AS b FROM t GROUP BY g""")
    work = """
        SELECT rb_cardinality(rb_or_agg(b)), rb_xor_cardinality_agg(b),
               rb_cardinality(rb_at_least_agg(b, 2)),
               (SELECT rb_cardinality(rb_build_agg(m)) FROM t)
        FROM sets, generate_series(1, {})"""
    expected = db.execute("""
        SELECT count(*), count(*) FILTER (WHERE n % 2 = 1), count(*) FILTER (WHERE n > 1), count(*)
        FROM (SELECT count(DISTINCT g) FROM t GROUP BY m) AS counts (n)""").fetchone()
    for milliseconds in range(1, 25):
        with pytest.raises(psycopg.errors.QueryCanceled):
            db.execute(f"SET LOCAL statement_timeout = {milliseconds}; {work.format(100000)}")
        assert db.execute(work.format(1)).fetchone() == expected


def test_an_error_halfway_leaves_a_variable_as_it_was(db):
    db.execute("""
        CREATE FUNCTION survivor() RETURNS bigint[] AS $$
        DECLARE b roaringbitmap64 := '{1,2}';
        BEGIN
          FOR i IN 3..5 LOOP
            b := b | i::bigint;
            BEGIN
              b := rb64_flip(b, 0, 0);
            EXCEPTION WHEN program_limit_exceeded THEN NULL;
            END;
            BEGIN
              SELECT rb64_xor_agg(b | (6 / (2 - n))::bigint) INTO b FROM generate_series(0, 2) n;
            EXCEPTION WHEN division_by_zero THEN NULL;
            END;
          END LOOP;
          RETURN rb64_to_array(b);
        END $$ LANGUAGE plpgsql""")
    assert value(db, "SELECT survivor()") == [1, 2, 3, 4, 5]
