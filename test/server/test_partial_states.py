"""What lets Citus split an aggregate, without Citus: states travel as text and are merged."""

import psycopg
import pytest

from aggregation import by_team, draw_rows, find_aggregates, load_rows

ROWS = draw_rows()


def split_in_two(db, aggregate):
    """Makes `begun`, which gives the aggregate's state, and `ended`, which merges such states."""
    [(arguments, state, step, merge, final)] = db.execute(
        """SELECT pg_get_function_arguments(aggfnoid), aggtranstype::regtype::text,
                  aggtransfn::text, aggcombinefn::text, aggfinalfn::text
           FROM pg_aggregate WHERE aggfnoid = %s::oid""",
        [aggregate.oid],
    )
    db.execute(f"""
        CREATE AGGREGATE {aggregate.name}_begun({arguments}) (STYPE = {state}, SFUNC = {step});
        CREATE AGGREGATE {aggregate.name}_ended({state})
          (STYPE = {state}, SFUNC = {merge}, FINALFUNC = {final})""")
    return aggregate.call.replace("(", "_begun(", 1), f"{aggregate.name}_ended", state


def test_catalog_meets_the_conditions_of_citus(db):
    unfit = db.execute(
        """SELECT aggfnoid::text FROM pg_aggregate JOIN pg_type t ON t.oid = aggtranstype
           WHERE aggfnoid = ANY(%s::oid[]) AND (typtype = 'p' OR aggcombinefn = 0)""",
        [[aggregate.oid for aggregate in find_aggregates(db)]],
    )
    assert unfit.fetchall() == []


@pytest.mark.parametrize("output_format", ["bytea", "array"])
def test_states_merge_after_a_trip_as_text(db, output_format):
    load_rows(db, ROWS)
    db.execute(f"SET roaringbitmap.output_format = '{output_format}'")
    for aggregate in find_aggregates(db):
        begun, ended, state = split_in_two(db, aggregate)
        found = db.execute(f"""
            SELECT team, {aggregate.shown(f"{ended}(sent::{state})")}
            FROM (SELECT team, {begun}::text AS sent FROM facts GROUP BY team, number % 8) shards
            GROUP BY team""")
        assert dict(found.fetchall()) == by_team(aggregate, ROWS), aggregate.name


def test_text_of_a_state_is_a_third_longer_than_the_set(db):
    load_rows(db, ROWS)
    for aggregate in find_aggregates(db):
        if aggregate.name.endswith(("_build_agg", "_or_agg")):
            begun, _, _ = split_in_two(db, aggregate)
            sizes = f"length({begun}::text), length({aggregate.call}::bytea)"
            [(characters, size)] = db.execute(f"SELECT {sizes} FROM facts")
            assert characters == -(-4 * size // 3)


def test_text_that_is_no_state_is_refused(db):
    load_rows(db, ROWS)
    for aggregate in find_aggregates(db):
        begun, _, state = split_in_two(db, aggregate)
        [(sent,)] = db.execute(f"SELECT {begun}::text FROM facts WHERE team = 1")
        for text in ("", "{1}", sent[:-1], sent[:-4], sent + "0000", f" {sent}", sent[:-1] + "é"):
            with pytest.raises(psycopg.DataError) as refusal:
                db.execute(f"SELECT %s::text::{state}", [text])
            assert refusal.value.sqlstate in ("22P02", "22P03"), (state, text)
