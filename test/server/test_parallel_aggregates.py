"""Parallel plans give the serial answer, and are chosen where they pay."""

import pytest

from aggregation import by_team, draw_rows, find_aggregates, load_rows
from harness import plan_of

ROWS = draw_rows()


def is_parallel(db, query):
    return "Partial " in plan_of(db, query)


@pytest.mark.parametrize(
    "setting", ["enable_sort = off", "enable_hashagg = off", "parallel_leader_participation = off"]
)
def test_answers(db, setting):
    load_rows(db, ROWS)
    db.execute(f"""
        ALTER TABLE facts SET (parallel_workers = 2); ANALYZE facts;
        SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET {setting}""")
    aggregates = find_aggregates(db)
    columns = ", ".join(aggregate.shown(aggregate.call) for aggregate in aggregates)

    grouped = f"SELECT team, {columns} FROM facts GROUP BY team"
    assert is_parallel(db, grouped)
    expected = [by_team(aggregate, ROWS) for aggregate in aggregates]
    assert {team: results for team, *results in db.execute(grouped)} == {
        team: [teams[team] for teams in expected] for team in expected[0]
    }

    for lowest in (3, 9):
        whole = f"SELECT {columns} FROM facts WHERE team + 0 >= {lowest}"
        assert is_parallel(db, whole)
        rows = [row for row in ROWS if row.team >= lowest]
        assert list(db.execute(whole).fetchone()) == [each.expected(rows) for each in aggregates]


def test_many_rows_are_built_in_parallel_unless_each_is_a_group(db):
    db.execute("CREATE TABLE visits AS SELECT generate_series(1, 300000) AS id; ANALYZE visits")
    assert is_parallel(db, "SELECT rb_build_agg(id) FROM visits")
    assert is_parallel(db, "SELECT rb64_build_agg(id) FROM visits")
    assert not is_parallel(db, "SELECT rb_build_agg(id) FROM visits GROUP BY id")


@pytest.mark.parametrize("rb", ["rb", "rb64"])
class TestLargeBitmaps:
    """Too few rows for a parallel count(), and 20 MB of bitmaps."""

    def fill(self, db, rb, rows, options="", parts=""):
        members = 10_000_000 // rows
        bitmap = f"(SELECT {rb}_build_agg(n * 20) FROM generate_series(1, {members}) n)"
        db.execute(f"""
            CREATE TABLE sets (id int, bitmap roaringbitmap{rb[2:]}) {options}; {parts};
            INSERT INTO sets SELECT id, {bitmap} FROM generate_series(1, {rows}) id;
            ANALYZE sets""")
        assert not is_parallel(db, "SELECT count(bitmap) FROM sets")

    def test_in_the_row(self, db, rb):
        self.fill(db, rb, 20000)
        for op in ("or", "and", "xor", "or_cardinality"):
            assert is_parallel(db, f"SELECT {rb}_{op}_agg(bitmap) FROM sets")
        assert not is_parallel(db, f"SELECT {rb}_or_agg(bitmap) FROM sets WHERE id < 100")

    def test_in_toast(self, db, rb):
        self.fill(db, rb, 1000, "WITH (parallel_workers = 2)")
        assert is_parallel(db, f"SELECT {rb}_or_agg(bitmap) FROM sets")
        assert is_parallel(db, f"SELECT {rb}_at_least_agg(bitmap, 2) FROM sets")
        assert not is_parallel(db, f"SELECT {rb}_or_agg(bitmap) FROM sets GROUP BY id")
        assert not is_parallel(db, f"SELECT {rb}_build_agg(id) FROM sets")

    def test_in_partitions(self, db, rb):
        parts = ";".join(
            f"CREATE TABLE part{n} PARTITION OF sets FOR VALUES FROM ({n}00) TO ({n + 1}00)"
            for n in range(11)
        )
        self.fill(db, rb, 1000, "PARTITION BY RANGE (id)", parts)
        assert is_parallel(db, f"SELECT {rb}_or_agg(bitmap) FROM sets")
        assert not is_parallel(db, f"SELECT {rb}_or_agg(bitmap) FROM sets WHERE id < 200")


@pytest.mark.parametrize(
    "source",
    [
        "(SELECT bitmap FROM facts OFFSET 0) s",
        "(TABLE facts UNION ALL TABLE facts) s",
        "unnest(ARRAY(SELECT bitmap FROM facts)) bitmap",
    ],
)
def test_inputs_that_are_no_tables_are_planned(db, source):
    load_rows(db, ROWS)
    members = {member for row in ROWS for member in row.bitmap or ()}
    assert db.execute(f"SELECT rb_or_cardinality_agg(bitmap) FROM {source}").fetchall() == [
        (len(members),)
    ]
