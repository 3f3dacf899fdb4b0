"""Users may call the aggregates' support functions, and make aggregates of their own from them."""

import pytest
from psycopg import errors
from widths import names_of_both_widths

from harness import value


@names_of_both_widths
def test_functions_of_a_frame_refuse_other_callers(db, w):
    rows = {
        "build_enter": "1",
        "or_enter": f"'{{1}}'::{w.bitmap}",
        "window_leave": f"1::{w.member}",
        "eval_leave": "'a', 'a', '{1}'",
        "at_least_leave": "'{1}', 1",
    }
    for function, row in [*rows.items(), ("window_leave", f"NULL::{w.bitmap}")]:
        # Some releases of the server refuse to call them at all.
        with pytest.raises((errors.FeatureNotSupported, errors.UndefinedFunction)):
            db.execute(f"SELECT {w.rb}_{function}(NULL, {row}) IS NULL")


@names_of_both_widths
@pytest.mark.parametrize(
    ("state", "step", "types", "row"),
    [
        ("state", "build_step", "{w.member}", "n"),
        ("at_least_state", "at_least_step", "{w.bitmap}, int", "'{1}', 1"),
    ],
)
def test_steps_refuse_moving_mode(db, w, state, step, types, row):
    """An inverse in PL/pgSQL would take over the state's memory, and free it."""
    state, step, types = f"{w.bitmap}_{state}", f"{w.rb}_{step}", types.format(w=w)
    db.execute(f"""
        CREATE FUNCTION forget({state}, {types}) RETURNS {state} LANGUAGE plpgsql
          AS 'BEGIN RETURN $1::text; END';
        CREATE AGGREGATE own({types}) (
          STYPE = {state}, SFUNC = {step}, MSTYPE = {state}, MSFUNC = {step}, MINVFUNC = forget)""")
    query = f"SELECT own({row}) OVER (ROWS {{frame}} PRECEDING) FROM generate_series(1, 9) n"
    assert len(db.execute(query.replace("{frame}", "UNBOUNDED")).fetchall()) == 9
    with pytest.raises(errors.FeatureNotSupported, match="moving"):
        db.execute(query.replace("{frame}", "2"))


@names_of_both_widths
def test_aggregate_without_arguments_can_be_planned(db, w):
    state = f"{w.bitmap}_state"
    db.execute(f"""
        CREATE AGGREGATE state_of({w.member}) (STYPE = {state}, SFUNC = {w.rb}_build_step);
        CREATE FUNCTION seven({state}) RETURNS {state} LANGUAGE sql AS 'SELECT state_of(7)';
        CREATE AGGREGATE own(*) (STYPE = {state}, SFUNC = seven, COMBINEFUNC = {w.rb}_or_merge,
                                 FINALFUNC = {w.rb}_state_bitmap);
        CREATE TABLE t (n int) PARTITION BY HASH (n);
        CREATE TABLE t0 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0);
        CREATE TABLE t1 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1);
        INSERT INTO t SELECT generate_series(1, 9);
        SET enable_partitionwise_aggregate = on""")
    assert value(db, f"SELECT {w.rb}_to_array(own(*)) FROM t") == [7]


@names_of_both_widths
def test_aggregate_named_like_ours_is_not_rewritten(db, w):
    db.execute(f"""
        CREATE AGGREGATE {w.rb}_andnot_agg({w.bitmap}) (STYPE = {w.bitmap}, SFUNC = {w.rb}_andnot);
        CREATE AGGREGATE {w.rb}_andnot_cardinality_agg({w.bitmap})
          (STYPE = {w.bitmap}, SFUNC = {w.rb}_or)""")
    rows = f"unnest(ARRAY['{{1,2,3}}', '{{2}}']::{w.bitmap}[]) b"
    assert value(db, f"SELECT {w.rb}_cardinality({w.rb}_andnot_agg(b)) FROM {rows}") == 2
