"""Every aggregate over growing and sliding frames."""

import pytest

from aggregation import draw_rows, find_aggregates, load_rows

ROWS = [row for row in draw_rows(40) if len(row.bitmap or ()) < 100]

FRAMES = [
    "ORDER BY number",
    "ORDER BY team",
    "ORDER BY number ROWS 1 PRECEDING",
    "ORDER BY number ROWS 6 PRECEDING",
    "ORDER BY number ROWS 29 PRECEDING",
    "ORDER BY team, number ROWS 3 PRECEDING",  # passes through frames of only NULLs
    "ORDER BY team DESC, number ROWS 3 PRECEDING",
    "ORDER BY number ROWS BETWEEN 5 PRECEDING AND 2 PRECEDING",
    "ORDER BY number ROWS BETWEEN 2 FOLLOWING AND 12 FOLLOWING",
    "ORDER BY number ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING",
    "ORDER BY number / 5 RANGE 2 PRECEDING",
    "ORDER BY number * number / 100 RANGE BETWEEN 1 PRECEDING AND 4 FOLLOWING",
    "ORDER BY team GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING",
    "ORDER BY number ROWS BETWEEN 2 PRECEDING AND 2 FOLLOWING EXCLUDE CURRENT ROW",
    "PARTITION BY team ORDER BY number ROWS 2 PRECEDING",
]


@pytest.mark.parametrize("condition", ["true", "tag <> 'c'"])
def test_results_are_those_of_the_rows_in_the_frame(db, condition):
    load_rows(db, ROWS)
    aggregates = find_aggregates(db)
    over = f"FILTER (WHERE {condition}) OVER frame"
    columns = ", ".join(aggregate.shown(f"{aggregate.call} {over}") for aggregate in aggregates)
    for frame in FRAMES:
        query = f"SELECT array_agg(number) {over}, {columns} FROM facts WINDOW frame AS ({frame})"
        for numbers, *results in db.execute(query, binary=True):
            rows = [row for row in ROWS if row.number in (numbers or [])]
            assert results == [each.expected(rows) for each in aggregates], (frame, numbers)


def test_a_row_is_not_read_again_for_every_frame(db):
    load_rows(db, ROWS)
    db.execute("""
        SET track_functions = pl;
        CREATE FUNCTION counted(value anyelement) RETURNS anyelement STABLE LANGUAGE plpgsql
          AS 'BEGIN RETURN value; END'""")
    reads = "SELECT coalesce(pg_stat_get_xact_function_calls('counted'::regproc), 0)"
    with db.transaction():
        for aggregate in find_aggregates(db):
            first, *others = aggregate.arguments
            arguments = ", ".join([f"counted(coalesce({first}))", *others])
            [(before,)] = db.execute(reads)
            db.execute(f"SELECT {aggregate.name}({arguments}) OVER (ROWS 9 PRECEDING) FROM facts")
            [(after,)] = db.execute(reads)
            assert len(ROWS) < after - before <= 3 * len(ROWS), aggregate.name


def test_a_row_that_leaves_without_having_entered(db):
    db.execute("""
        CREATE SEQUENCE calls;
        CREATE FUNCTION fickle(n int) RETURNS int STABLE LANGUAGE plpgsql
          AS $$ BEGIN RETURN CASE WHEN nextval('calls') > 3 THEN n END; END $$""")
    found = db.execute("""
        SELECT rb_to_array(rb_build_agg(fickle(n)) OVER (ROWS 2 PRECEDING))
        FROM generate_series(1, 5) n""")
    assert [members for (members,) in found] == [None, None, None, [2, 3, 4], [3, 4, 5]]
