"""What docs/citus.md says."""

import psycopg
import pytest

from harness import REPOSITORY, plan_of
from harness.manual import check_sql, sql_blocks

BLOCKS = sql_blocks(REPOSITORY / "docs/citus.md")


@pytest.fixture(autouse=True)
def examples(cluster, db):
    script = "\n".join(["SET search_path = scratch, public;", *BLOCKS])
    assert check_sql(cluster.coordinator, "postgres", script) == 2


def test_new_buyers_are_counted_on_the_workers(db):
    query = BLOCKS[-1].rpartition(";\n\n")[2]
    on_coordinator, _, on_workers = plan_of(db, query).partition("Task Count")
    assert "rb_" not in on_coordinator
    assert "WindowAgg" in on_workers


def test_rollup(db):
    rollup = "SELECT rb_or_cardinality_agg(bm) FROM ({}) g GROUP BY ROLLUP (day) ORDER BY day"
    groups = "SELECT day, rb_build_agg(user_id) AS bm FROM purchases GROUP BY day"
    with pytest.raises(psycopg.errors.FeatureNotSupported):
        db.execute(groups.replace("BY day", "BY ROLLUP (day)"))
    found = db.execute(rollup.format(f"{groups} OFFSET 0")).fetchall()
    assert found == [(666,), (667,), (667,), (1000,)]
