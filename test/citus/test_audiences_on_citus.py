"""The aggregates with several arguments, on distributed rows."""

import pytest

from harness import value


@pytest.mark.parametrize("rb", ["rb", "rb64"])
def test_workers_make_the_partial_results(db, rb):
    db.execute(f"""
        CREATE TABLE tags AS
        SELECT n % 7 AS shard, 'by' || d AS tag, {rb}_build_agg(n) AS bitmap
        FROM generate_series(1, 3000) n JOIN generate_series(2, 5) d ON n % d = 0 GROUP BY 1, 2;
        SELECT create_distributed_table('tags', 'tag')""")
    for aggregate, holds in [
        (
            "eval_agg('(by2 or by3) and not by5', tag, bitmap)",
            lambda n: (n % 2 * (n % 3) == 0) and n % 5,
        ),
        ("at_least_agg(bitmap, 3)", lambda n: sum(n % d == 0 for d in range(2, 6)) >= 3),
    ]:
        query = f"SELECT {rb}_{aggregate}::integer[] FROM tags"
        assert value(db, query) == [n for n in range(1, 3001) if holds(n)]
        assert "worker_partial_agg" in str(db.execute(f"EXPLAIN VERBOSE {query}").fetchall())
