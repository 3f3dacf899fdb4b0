"""rb_eval_agg and rb_at_least_agg."""

import psycopg.errors as errors
import pytest
from seeded_sets import assert_same_rows, load_sets
from widths import names_of_both_widths

from harness import plan_of, value

# Each with the same condition in SQL. Tag `ghost` has no row.
EXPRESSIONS = {
    "(a or b) and c and not d": "(a OR b) AND c AND NOT d",
    "a | b & !c # d": "a OR ((b AND NOT c) <> d)",
    "NOT (not a xor b) or d and not ghost or ghost": "NOT ((NOT a) <> b) OR d",
}
HAS_TAGS = ", ".join(f"bool_or(tag = '{tag}') AS {tag}" for tag in "abcd")

PARALLEL = """
    ALTER TABLE sets SET (parallel_workers = 2); SET min_parallel_table_scan_size = 0;
    SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0"""


def load_tags(db, w):
    load_sets(db, w, 11)
    db.execute("INSERT INTO sets VALUES (12, NULL)")
    for table in ["sets", "members"]:
        db.execute(
            f"ALTER TABLE {table} ADD tag text GENERATED ALWAYS AS (chr(97 + id % 5)) STORED"
        )


@names_of_both_widths
@pytest.mark.parametrize("plan", ["serial", "parallel"])
def test_agree_with_plain_sql(db, w, plan):
    load_tags(db, w)
    cases = [
        (f"{w.rb}_eval_agg('{expression}', tag, bitmap)", condition)
        for expression, condition in EXPRESSIONS.items()
    ] + [(f"{w.rb}_at_least_agg(bitmap, {k})", f"n >= {k}") for k in [1, 2, 3, 4]]
    db.execute(f"""CREATE TABLE people AS
                   SELECT member, count(*) AS n, {HAS_TAGS} FROM members GROUP BY member""")
    if plan == "parallel":
        db.execute(PARALLEL)
    for aggregate, condition in cases:
        ours = f"SELECT {w.rb}_iterate({aggregate}) FROM sets"
        assert ("Partial" in plan_of(db, ours)) == (plan == "parallel")
        plain = f"SELECT member FROM people WHERE {condition}"
        assert sorted(db.execute(ours)) == sorted(db.execute(plain)) != []


@names_of_both_widths
@pytest.mark.parametrize("frame", ["UNBOUNDED PRECEDING", "2 PRECEDING"])
def test_windows_agree_with_plain_aggregates(db, w, frame):
    load_tags(db, w)
    reach = 2 if frame[0] == "2" else 99
    for call in [
        f"{w.rb}_eval_agg('a xor b or c & !d', tag, bitmap)",
        f"{w.rb}_at_least_agg(bitmap, 2)",
    ]:
        assert_same_rows(
            db,
            f"SELECT id, ({call} OVER (ORDER BY id ROWS {frame}))::bytea FROM sets",
            f"""SELECT id, (SELECT {call} FROM sets WHERE id BETWEEN s.id - {reach} AND s.id)::bytea
                FROM sets AS s""",
        )


@names_of_both_widths
def test_states_travel_as_text(db, w):
    """As they do between the nodes of a Citus cluster."""
    load_tags(db, w)
    for name, types, arguments in [
        ("eval", f"text, text, {w.bitmap}", "'a # b | c & !d', tag, bitmap"),
        ("at_least", f"{w.bitmap}, integer", "bitmap, 3"),
    ]:
        state, stem = f"{w.bitmap}_{name}_state", f"{w.rb}_{name}"
        db.execute(f"""
            CREATE AGGREGATE partial({types}) (SFUNC = {stem}_step, STYPE = {state});
            CREATE AGGREGATE total({state}) (
              SFUNC = {stem}_merge, STYPE = {state}, FINALFUNC = {stem}_result)""")
        assert_same_rows(
            db,
            f"""SELECT total(sent::{state})::bytea
                FROM (SELECT partial({arguments})::text AS sent FROM sets GROUP BY id % 3) AS s""",
            f"SELECT {stem}_agg({arguments})::bytea FROM sets",
        )
        sent = value(db, f"SELECT partial({arguments})::text FROM sets")
        for damaged in [sent[:-8], sent[:8], ""]:
            with pytest.raises(errors.DataError):
                db.execute(f"SELECT %s::{state}", [damaged])


@names_of_both_widths
def test_no_rows_nulls_and_bad_settings(db, w):
    rows = f"""FROM (VALUES (1, 'a', '{{1}}'::{w.bitmap}), (2, NULL, '{{1,2}}'), (3, 'b', NULL))
                    AS v (n, tag, b)"""
    calls = f"{w.rb}_eval_agg('a or b', tag, b)::integer[], {w.rb}_at_least_agg(b, 2)::integer[]"
    assert db.execute(f"SELECT {calls} {rows}").fetchone() == ([1], [1])
    assert db.execute(f"SELECT {calls} {rows} WHERE n > 2").fetchone() == (None, None)
    assert value(db, f"SELECT {w.rb}_eval_agg('z', tag, b)::integer[] {rows}") == []
    assert value(db, f"SELECT {w.rb}_at_least_agg(b, {2**31 - 1})::integer[] {rows}") == []
    for call, words in [
        ("at_least_agg(b, 0)", "k must be at least 1"),
        ("at_least_agg(b, n)", "k must be the same in all rows"),
        ("eval_agg('a' || n, 'a', b)", "expression must be the same in all rows"),
        ("eval_agg('a or not b', tag, b)", "everyone outside its tags"),
    ]:
        with pytest.raises(errors.InvalidParameterValue, match=words):
            db.execute(f"SELECT {w.rb}_{call} {rows}")


def test_rows_of_other_tags_are_not_read(db):
    db.execute("""
        CREATE TABLE tags AS
        SELECT tag, rb_build_agg(3 * n) AS bitmap
        FROM unnest('{a,b}'::text[]) AS tag, generate_series(1, 50000) AS n GROUP BY tag""")
    toast = value(db, "SELECT reltoastrelid FROM pg_class WHERE relname = 'tags'")
    reads = f"SELECT pg_stat_get_xact_blocks_fetched({toast})"
    with db.transaction():
        before = value(db, reads)
        db.execute("SELECT rb_eval_agg('c', tag, bitmap) FROM tags")
        assert value(db, reads) == before
        db.execute("SELECT rb_eval_agg('a', tag, bitmap) FROM tags")
        assert value(db, reads) > before


TAGS = ["vip", "gold", "金卡", "été", "high value", 'say "hi"', "and", "", "می\u200cخرد", "VIP"]


def audience(db, expression, tags=TAGS):
    """The tags that an expression selects, where each has one member."""
    query = """SELECT rb_eval_agg(%s, tag, rb_build(ARRAY[n::int]))::integer[]
               FROM unnest(%s::text[]) WITH ORDINALITY AS t (tag, n)"""
    return [tags[n - 1] for n in db.execute(query, [expression, tags]).fetchone()[0]]


def refusal(db, expression):
    with pytest.raises(errors.SyntaxError) as raised:
        audience(db, expression, ["vip"])
    found = raised.value.diag
    assert found.internal_query == expression
    return int(found.internal_position), f"{found.message_detail} {found.message_hint}"


def test_expressions_as_people_type_them(db):
    assert (
        audience(db, '金卡|été or "high value" OR"say ""hi"""|"and"|""|می\u200cخرد') == TAGS[2:-1]
    )
    assert audience(db, 'e\u0301te\u0301 or "high\u00a0value"') == ["été", "high value"]
    assert audience(db, 'é or "a b"', ["e", "e\u0301", "a\u202fb"]) == ["e\u0301", "a\u202fb"]
    for space in "\t\r\n\u00a0\u2009\u200b\u200e\u202f\u3000\ufeff":
        assert audience(db, f"{space}vip{space}or{space}gold{space}") == ["vip", "gold"]
    for expression, position, words in [
        ("金卡 or \u201chigh value\u201d", 7, "U+201C, a quotation mark"),
        ("vip or 'gold'", 8, "straight double quote"),
        ("vip\u2019s", 4, "U+2019"),
        ("\uff08vip or gold\uff09", 1, "full-width"),
        ("vip\uff0cgold", 4, "full-width"),
        ("vip\u2013gold", 4, "a dash"),
        ("vip - gold", 5, '"and not"'),
        ("vip not gold", 5, '"and not"'),
        ("vip\u2227gold", 4, "mathematical"),
        ("v\u00adip", 2, "invisible"),
        ("high value", 6, "has a space"),
        ("vip && gold", 6, "Expected a tag"),
        ("(vip or gold", 13, "the expression ends"),
        ("vip)", 4, "Expected an operator"),
        ('vip or "gold', 8, "no closing quote"),
        (" ", 2, "the expression ends"),
    ]:
        at, explanation = refusal(db, expression)
        assert (at, words in explanation) == (position, True), (expression, explanation)


def test_expressions_in_another_encoding(server):
    with server.connect() as admin:
        admin.execute("CREATE DATABASE western ENCODING 'WIN1252' TEMPLATE template0")
    with server.connect("western") as db:
        db.execute("CREATE EXTENSION roaringbitmap")
        assert audience(db, "été\u00a0or\u00a0vip", ["vip", "gold", "été"]) == ["vip", "été"]
        assert refusal(db, "été or \u201cvip\u201d")[0] == 8


def test_limits_of_expressions(db):
    assert audience(db, "(" * 100 + "vip" + ")" * 100) == ["vip"]
    assert audience(db, "!!" * 50000 + "vip") == ["vip"]
    assert audience(db, "|".join(f"t{n}" for n in range(30000)) + "|gold") == ["gold"]
    for expression, words in [
        ("(" * 101 + "vip" + ")" * 101, "100 levels"),
        ("a" * 262145, "256 kB"),
    ]:
        with pytest.raises(errors.ProgramLimitExceeded, match=words):
            audience(db, expression)
