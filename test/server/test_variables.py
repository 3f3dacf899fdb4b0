"""A large PL/pgSQL variable whose changes are put off behaves like any other value."""

import random

import psycopg
import pytest
from widths import names_of_both_widths

from harness import value
from members import braced

pytestmark = names_of_both_widths

START = range(0, 700_000, 100)  # 14 kB
JOURNALS = "(SELECT count(*) FROM pg_backend_memory_contexts WHERE name = 'roaringbitmap journal')"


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
        ASSERT (SELECT sum(total_bytes) < 200000 FROM pg_backend_memory_contexts
                WHERE name = 'roaringbitmap journal');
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
