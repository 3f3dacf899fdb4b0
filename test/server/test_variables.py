"""A large PL/pgSQL variable whose changes are put off behaves like any other value."""

import random

import psycopg
import pytest
from widths import names_of_both_widths

from harness import value
from members import braced

pytestmark = names_of_both_widths

START = range(0, 700_000, 100)  # 14 kB
CONTEXTS = "pg_backend_memory_contexts WHERE name = 'roaringbitmap journal'"
JOURNALS = f"(SELECT count(*) FROM {CONTEXTS})"
JOURNAL_BYTES = f"(SELECT sum(total_bytes) FROM {CONTEXTS})"


def block(w, body, variables=""):
    """Runs `body` with a, b and c set to START."""
    return f"""
        DO $$
        DECLARE
          a {w.bitmap} := '{braced(START)}';
          b {w.bitmap} := a;
          c {w.bitmap} := a;
          {variables}
        BEGIN {body} END $$"""


def large(w):
    """Declares a variable of 400 kB."""
    return f"large {w.bitmap} := {w.rb}_build(ARRAY(SELECT generate_series(0, 20000000, 100)));"


def random_statement(draw, w, sets):
    """A statement on the variables, whose effect it also has on `sets`."""
    source = draw.choice("aaaabc")
    target = source if draw.random() < 0.8 else draw.choice("abc")
    member = draw.randrange(0, 3000, 50)
    some = {draw.randrange(0, 800_000, 50) for _ in range(draw.choice([0, 5, 5, 2000]))}
    literal = f"'{braced(some)}'::{w.bitmap}"
    other = draw.choice("abc")
    before = sets[source]
    expression, sets[target] = draw.choice(
        [
            (f"{source} | {member}", before | {member}),
            (f"{member} | {source}", before | {member}),
            (f"{source} - {member}", before - {member}),
            (f"{source} | {literal}", before | some),
            (f"{literal} # {source}", before ^ some),
            (f"{source} - {literal}", before - some),
            (f"{source} | {other}", before | sets[other]),
            (f"{w.rb}_add({w.rb}_add({source}, 1), {member})", before | {1, member}),
            (source, before),
        ]
    )
    return f"{target} := {expression};"


def test_random_statements_agree_with_sets(db, w):
    draw = random.Random(w.bits)
    sets = dict.fromkeys("abc", frozenset(START))
    body, expected = "", []
    for _ in range(500):
        body += random_statement(draw, w, sets)
        if draw.random() < 0.1:
            name = draw.choice("abc")
            body += f"INSERT INTO seen (bitmap) VALUES ({name});"
            expected.append(sorted(sets[name]))
    db.execute(f"CREATE TABLE seen (id serial, bitmap {w.bitmap})")
    db.execute(block(w, body))
    assert [m for (m,) in db.execute(f"SELECT {w.rb}_to_array(bitmap) FROM seen ORDER BY id")] == (
        expected
    )
    assert value(db, f"SELECT {JOURNALS}") == 0


def test_a_long_loop_keeps_one_journal_of_bounded_size(db, w):
    body = f"""
        FOR i IN 1..100000 LOOP a := a | i % 100; END LOOP;
        ASSERT {JOURNALS} = 1;
        ASSERT {JOURNAL_BYTES} < 200000;
        ASSERT a = {w.rb}_fill(b, 0, 100);"""
    db.execute(block(w, body))


@pytest.mark.parametrize(
    "passage",
    [
        "c := a",
        "c := a::text",
        "c := a::bytea",
        "c := (ARRAY[a])[1]",
        "list[2] := a | 1; c := list[2]",
        "pair.bitmap := a | 1; c := pair.bitmap",
        "checked := a | 1; c := checked",
        "c := grown(a) - 7",
        "EXECUTE 'SELECT $1 | 1' INTO c USING a",
        "SELECT {rb}_and_agg(a | i) INTO c FROM generate_series(1, 3) i",
        "SELECT folded(a) INTO c FROM generate_series(1, 3)",
        "SELECT {rb}_build_agg(m) INTO c FROM {rb}_iterate(a) m",
        "SELECT DISTINCT a | 1 INTO STRICT c FROM generate_series(1, 3) ORDER BY 1",
        "UPDATE pairs SET bitmap = a | 2 RETURNING bitmap INTO c",
        "COMMIT; c := a",
        "ROLLBACK; c := a",
        "BEGIN c := a | 5; c := c | 1 / 0; EXCEPTION WHEN OTHERS THEN c := c - 5; END",
        "FOR member IN SELECT {rb}_iterate(a) LOOP a := a - member; c := c | member; END LOOP",
    ],
)
@pytest.mark.parametrize("plans", ["force_generic_plan", "force_custom_plan"])
def test_a_value_with_changes_put_off_goes_anywhere(db, w, passage, plans):
    db.execute(f"""
        SET plan_cache_mode = {plans};
        CREATE TABLE pairs AS SELECT 1 AS id, NULL::{w.bitmap} AS bitmap;
        CREATE DOMAIN filled AS {w.bitmap} CHECK (NOT {w.rb}_is_empty(VALUE));
        CREATE AGGREGATE folded({w.bitmap}) (sfunc = {w.rb}_or, stype = {w.bitmap});
        CREATE FUNCTION grown(x {w.bitmap}) RETURNS {w.bitmap} LANGUAGE plpgsql
          AS 'BEGIN x := x | 7; RETURN x; END'""")
    body = f"""
        FOR i IN 1..3 LOOP a := a | i; END LOOP;
        {passage.format(rb=w.rb)};
        ASSERT c = {w.rb}_fill(b, 1, 4);"""
    variables = f"list {w.bitmap}[]; pair pairs; checked filled; member {w.member};"
    db.execute(block(w, body, variables))
    assert value(db, f"SELECT {JOURNALS}") == 0


def test_an_error_frees_the_journals(db, w):
    body = f"a := a | 1; b := a | 2; ASSERT {JOURNALS} = 1; c := b | 1 / 0;"
    with pytest.raises(psycopg.errors.DivisionByZero):
        db.execute(block(w, body))
    assert value(db, f"SELECT {JOURNALS}") == 0


def test_edits_that_fail_leave_little_behind(db, w):
    db.execute(
        f"CREATE FUNCTION unchecked(bytea) RETURNS {w.bitmap} LANGUAGE internal AS 'byteasend'"
    )
    body = rf"""
        damaged := unchecked(overlay(bytes PLACING '\x0000' FROM length(bytes) - 1));
        a := a | 1; a := a | 2;
        FOR i IN 1..1000 LOOP
          BEGIN a := a | damaged; EXCEPTION WHEN data_corrupted THEN failures := failures + 1; END;
          COMMIT;
        END LOOP;
        ASSERT failures = 1000;
        ASSERT {JOURNAL_BYTES} < 200000;
        ASSERT a = {w.rb}_fill(b, 1, 3);"""
    variables = f"""
        bytes bytea := '{braced(START[:500])}'::{w.bitmap}::bytea;
        damaged {w.bitmap};
        failures int := 0;"""
    db.execute(block(w, body, variables))


@pytest.mark.parametrize("expression", ["large | a", "a | large", "a # large"])
def test_the_larger_of_two_variables_keeps_its_journal(db, w, expression):
    body = f"large := large | 1; c := {expression}; ASSERT {JOURNALS} = 1;"
    db.execute(block(w, body, large(w)))


def test_a_small_result_keeps_no_room_for_a_large_one(db, w):
    body = f"c := large - large; ASSERT {JOURNAL_BYTES} < 10000;"
    db.execute(block(w, body, large(w)))


def test_a_query_gets_plain_values_for_its_rows(db, w):
    db.execute(f"""
        SET plan_cache_mode = force_generic_plan;
        CREATE TABLE t AS SELECT '{{1}}'::{w.bitmap} AS bitmap""")
    body = f"ASSERT (SELECT CASE WHEN a | bitmap IS NOT NULL THEN {JOURNALS} END FROM t) = 0;"
    db.execute(block(w, body))
