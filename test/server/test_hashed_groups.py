"""Hash aggregation puts rows off and looks ahead among its groups, and neither shows."""

import pytest

from harness import plan_of


@pytest.mark.parametrize(
    ("grouping", "work_mem"),
    [("key", "64kB"), ("key", "64MB"), ("GROUPING SETS (key, key % 7, (key, n % 2))", "64MB")],
)
def test_each_group_has_its_own_members(db, grouping, work_mem):
    db.execute(f"""
        CREATE TABLE t AS SELECT n, n % 1001 AS key,
          CASE WHEN n % 11 > 0 THEN hashint4(n / 2000) END AS id FROM generate_series(1, 5000) n;
        ANALYZE t; SET enable_sort = off; SET jit = off; SET work_mem = '{work_mem}'""")
    # The outer rows make the executor go through the groups again, and then build them again.
    query = f"""
        SELECT g.* FROM generate_series(1, 2) rebuilt, generate_series(1, 2) rescanned, LATERAL (
          SELECT array_agg(id) AS ids, rb_to_array(rb_build_agg(id)) AS built,
                 rb64_or_cardinality_agg(rb64_fill('{{}}', id, id + 2::bigint)) AS doubled
          FROM t WHERE n >= rebuilt GROUP BY {grouping}) g"""
    assert "HashAggregate" in plan_of(db, query)
    groups = db.execute(query).fetchall()
    assert len(groups) >= 4 * 1001
    for ids, built, doubled in groups:
        members = sorted(set(ids) - {None}, key=lambda member: member % 2**32)
        assert (built, doubled) == ((members, 2 * len(members)) if members else (None, None))


def test_partial_states_and_shared_states_are_looked_ahead_at(db):
    db.execute("""
        CREATE TABLE t WITH (parallel_workers = 2) AS
        SELECT n % 500 AS key, rb_build(ARRAY[n, -1]) AS b FROM generate_series(1, 20000) n;
        ANALYZE t; SET enable_sort = off;
        SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0""")
    # The first two share a state.
    query = """
        SELECT rb_min(rb_or_agg(b)) - key, rb_or_cardinality_agg(b), rb_and_cardinality_agg(b)
        FROM t WHERE key > 0 GROUP BY key"""
    plan = plan_of(db, query)
    assert "Partial HashAggregate" in plan
    assert "Finalize HashAggregate" in plan
    assert db.execute(query).fetchall() == [(0, 41, 1)] * 499
