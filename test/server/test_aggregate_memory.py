"""What aggregates hold while they run."""

import re

import pytest

from aggregation import find_aggregates
from harness import plan_of

MB = 1024 * 1024


@pytest.fixture
def aggregates(db):
    db.execute("""
        SET max_parallel_workers_per_gather = 0; SET jit = off;
        CREATE FUNCTION held() RETURNS bigint VOLATILE LANGUAGE plpgsql
          AS 'BEGIN RETURN (SELECT sum(total_bytes) FROM pg_backend_memory_contexts); END';
        SELECT held()""")
    return [each for each in find_aggregates(db) if not each.counts]


def rows(count, member, members):
    """Rows that are made as they are read, so that nothing else grows with their number."""
    return f"""(SELECT n, (ARRAY['a', 'b', 'c'])[n % 3 + 1] AS tag,
                       {member} AS member, ({member})::bigint AS member64,
                       rb_build({members}) AS bitmap, rb64_build({members}) AS bitmap64
                FROM (SELECT generate_series(1, {count}) AS n) numbers) facts"""


@pytest.mark.parametrize(
    "member",
    ["n % 5", "n % 3000", "n % 1000 * 2000003"],
    ids=["few", "one container", "scattered"],
)
def test_state_grows_with_its_set_and_not_with_the_rows(db, aggregates, member):
    # Keeping as little as four bytes for each row would show.
    source = rows(100_000, member, f"ARRAY[{member}, 7]")
    for aggregate in aggregates:
        [(_, early, late)] = db.execute(f"""
            SELECT {aggregate.call}, max(held()) FILTER (WHERE n = 10000),
                   max(held()) FILTER (WHERE n = 100000) FROM {source}""")
        assert late - early < MB / 4, aggregate.name


def test_sliding_frame_does_not_keep_the_rows_that_left(db, aggregates):
    source = rows(8000, "n", "ARRAY[n, n * 1000, 7]")
    for aggregate in aggregates:
        [(early, late)] = db.execute(f"""
            SELECT max(held()) FILTER (WHERE n = 1000), max(held()) FILTER (WHERE n = 8000)
            FROM (SELECT n, {aggregate.call} OVER (ROWS 6 PRECEDING) AS result FROM {source}) frames
            WHERE result IS NOT NULL""")
        assert late - early < MB / 16, aggregate.name


def test_groups_share_a_memory_context(db, aggregates):
    # Hash aggregation visits every context at each new group, which would take quadratic time.
    db.execute("SET enable_sort = off; SET work_mem = '256MB'")
    contexts = "(SELECT count(*) FROM pg_backend_memory_contexts WHERE n = n)"
    for aggregate in aggregates:
        [(_, most)] = db.execute(f"""
            SELECT count(result), max(seen)
            FROM (SELECT {aggregate.call} AS result, max({contexts}) FILTER (WHERE n = 2000) AS seen
                  FROM {rows(2000, "n", "ARRAY[n]")} GROUP BY n) groups""")
        assert most < 500, aggregate.name


def test_new_groups_spill_once_the_states_fill_work_mem(db, aggregates):
    # The hash table for 500 groups takes under 200 kB, and their sets 2 MB.
    db.execute("""
        SET enable_sort = off; SET work_mem = '1MB'; SET hash_mem_multiplier = 1;
        CREATE TABLE sets AS
        SELECT n / 3 AS team, 'a' AS tag, bitmap, bitmap::roaringbitmap64 AS bitmap64
        FROM generate_series(0, 1499) n,
             (SELECT rb_build_agg(2 * m) AS bitmap FROM generate_series(1, 2000) m) evens;
        CREATE VIEW members AS
        SELECT team, member, member::bigint AS member64
        FROM (SELECT team, generate_series(2, 4000, 2) AS member
              FROM generate_series(0, 499) team) m;
        ANALYZE sets""")
    for aggregate in aggregates:
        rb = aggregate.name.partition("_")[0]
        source = "members" if "_build_" in aggregate.name else "sets"
        query = f"SELECT {rb}_cardinality({aggregate.call}) FROM {source} GROUP BY team"
        plan = plan_of(db, query, "ANALYZE, TIMING OFF")
        [(batches, kilobytes)] = re.findall(r"Batches: (\d+)  Memory Usage: (\d+)kB", plan)
        assert int(batches) > 1, plan
        assert int(kilobytes) < 1536, plan
        assert db.execute(query).fetchall() == [(2000,)] * 500
