"""Citus sends the planner's replacements for calls to its workers as text."""

import pytest

from harness import plan_of

A, B, C = {1, 2, 3, 70000, -1}, {2, 3, 4, 70000}, {3, 5, -1}

CASES = [
    ("{rb}_cardinality(a & b)", "_and_cardinality(", len(A & B)),
    ("{rb}_cardinality({rb}_andnot(a, b))", "_andnot_cardinality(", len(A - B)),
    ("{rb}_cardinality((a & b) | c)", "_formula_cardinality(", len(A & B | C)),
    ("{rb}_or_cardinality(a # b, c - '{{5}}')", "_formula_cardinality(", len(A ^ B | C - {5})),
    ("{rb}_min(((a | b) - c) # (a & c))", "_formula(", 1),
    ("{rb}_max({rb}_build(ARRAY[id]))", "_singleton(", 7),
]


@pytest.fixture(params=[("rb", "", "integer"), ("rb64", "64", "bigint")], ids=["32", "64"])
def rb(request, db):
    prefix, bits, member = request.param
    columns = ", ".join(f"{name} roaringbitmap{bits}" for name in "abc")
    db.execute(f"CREATE TABLE sets (key int, id {member}, {columns})")
    db.execute("SELECT create_distributed_table('sets', 'key')")
    db.execute(
        f"INSERT INTO sets SELECT key, 7, '{A}', '{B}', '{C}' FROM generate_series(1, 9) key"
    )
    return prefix


def test_in_every_part_of_a_query(db, rb):
    for pattern, replacement, expected in CASES:
        call = pattern.format(rb=rb)
        assert rb + replacement in plan_of(db, f"SELECT {call} FROM sets")
        for query, rows in [
            (f"SELECT {call} FROM sets", [(expected,)] * 9),
            (f"SELECT {call} FROM sets WHERE key = 1", [(expected,)]),
            (f"SELECT count(*) FROM sets WHERE {call} = {expected}", [(9,)]),
            (f"SELECT sum({call}) FROM sets", [(9 * expected,)]),
            (f"SELECT {call}, count(*) FROM sets GROUP BY 1", [(expected, 9)]),
            (f"SELECT key FROM sets ORDER BY {call}, key LIMIT 1", [(1,)]),
            (f"SELECT max(n) FROM (SELECT {call} AS n FROM sets LIMIT 3) s", [(expected,)]),
            (f"UPDATE sets SET id = id WHERE key = 1 RETURNING {call}", [(expected,)]),
        ]:
            assert db.execute(query).fetchall() == rows, query


def test_with_parameters(db, rb):
    # Often enough to reach a generic plan.
    query = (
        f"SELECT {rb}_cardinality((a & b) | {rb}_build(ARRAY[%s + id])) FROM sets WHERE key = %s"
    )
    for n in range(-7, 5):
        found = db.execute(query, [n, n % 9 + 1], prepare=True).fetchall()
        assert found == [(len(A & B | {n + 7}),)]


def test_in_stored_results(db, rb):
    db.execute("UPDATE sets SET a = (a & b) | c")
    db.execute(f"INSERT INTO sets SELECT key, 8, (a - c) | {rb}_build(ARRAY[id]) FROM sets")
    found = db.execute(f"SELECT id, {rb}_to_array(a) FROM sets WHERE key = 2")
    assert {id: set(members) for id, members in found} == {7: A & B | C, 8: (A & B) - C | {7}}
