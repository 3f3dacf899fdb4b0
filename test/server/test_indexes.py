"""Seeded random queries give the rows that Python's sets do, with and without each index."""

import operator
import random

import psycopg
import pytest
from widths import NAMES, both_widths

from harness import plan_of, value
from members import braced


def literal(members):
    return "NULL" if members is None else f"'{braced(members)}'"


def edges(bits):
    top = 2 ** (bits - 1)
    return [-top, -top + 1, -65537, -2, -1, 0, 65535, 65536, 2**31 - 1, top - 2, top - 1]


def random_set(dice, bits, sizes=(0, 1, 1, 2, 2, 3, 5, 8, 20, 31, 32, 33, 45)):
    return set(dice.sample([*range(1, 41), *edges(bits)], dice.choice(sizes)))


def variant(dice, members, bits):
    """The set, or one that is nearly it."""
    change = dice.choice([set(), random_set(dice, bits, [1]), random_set(dice, bits)])
    return dice.choice([operator.or_, operator.sub, operator.xor])(members, change)


def insert(db, sets, start=0):
    rows = (f"({start + i}, {literal(members)})" for i, members in enumerate(sets))
    db.execute(f"INSERT INTO t VALUES {','.join(rows)}")


def check(db, condition, expected, *, index="the_index"):
    query = f"SELECT id FROM t WHERE {condition}"
    for indexed in (False, True):
        db.execute(f"""SET enable_seqscan = {not indexed}; SET enable_indexscan = {indexed};
                       SET enable_bitmapscan = {indexed}""")
        plan = plan_of(db, query)
        assert (index in plan) == indexed, condition[:500]
        found = sorted(row for (row,) in db.execute(query, prepare=False))
        assert found == sorted(expected), (indexed, condition[:500])


def rows_where(sets, test):
    return [i for i, members in enumerate(sets) if members is not None and test(members)]


def gin_condition(dice, sets, bits):
    bitmap, rb, member = NAMES[bits]
    if dice.random() < 0.2:
        (x,) = random_set(dice, bits, [1])
        form = dice.choice(
            ["b @> {}", "{} <@ b", f"{rb}_contains(b, {{}})", f"{rb}_containedby({{}}, b)"]
        )
        return form.format(f"'{x}'::{member}"), lambda row: x in row
    query = variant(dice, dice.choice(sets) or set(), bits)
    if dice.random() < 0.1:
        query |= set(range(1000, 5200))  # too many to look up
    test, forms = dice.choice(
        [
            (query.issubset, ["b @> {}", "{} <@ b", f"{rb}_contains(b, {{}})"]),
            (query.issuperset, ["b <@ {}", "{} @> b", f"{rb}_contains({{}}, b)"]),
            (query.intersection, ["b && {}", "{} && b", f"{rb}_intersect({{}}, b)"]),
            (query.__eq__, ["b = {}", "{} = b"]),
        ]
    )
    return dice.choice(forms).format(f"{literal(query)}::{bitmap}"), test


@both_widths
def test_gin(db, bits):
    dice = random.Random(bits)
    sets = [None if dice.random() < 0.05 else random_set(dice, bits) for _ in range(400)]
    sets[::100] = [set(range(1000, 5200 + extra, step)) for extra in (0, 2) for step in (1, 2)]
    db.execute(f"CREATE TABLE t (id int, b {NAMES[bits].bitmap}) WITH (autovacuum_enabled = off)")
    insert(db, sets[:200])
    db.execute("CREATE INDEX the_index ON t USING gin (b)")
    insert(db, sets[200:], 200)

    for step in range(300):
        if step == 150:  # until now, half of the rows were in the pending list
            db.execute("VACUUM ANALYZE t")
        conditions = [gin_condition(dice, sets, bits) for _ in range(dice.choice([1, 1, 2]))]
        if sum(" = " in text for text, _ in conditions) == 2:
            continue  # the planner sees that they contradict, and scans nothing
        expected = set.intersection(*(set(rows_where(sets, test)) for _, test in conditions))
        check(db, " AND ".join(text for text, _ in conditions), expected)


@both_widths
@pytest.mark.parametrize("method", ["btree", "hash"])
def test_btree_and_hash(db, bits, method):
    dice = random.Random(bits)
    sets = [None if dice.random() < 0.05 else random_set(dice, bits) for _ in range(600)]
    db.execute(f"CREATE TABLE t (id int, b {NAMES[bits].bitmap})")
    insert(db, sets[:300])
    db.execute(f"CREATE INDEX the_index ON t USING {method} (b)")
    insert(db, sets[300:], 300)

    def key(members):
        return sorted(member % 2**bits for member in members)

    tests = {"=": operator.eq}
    if method == "btree":
        tests |= {"<": operator.lt, "<=": operator.le, ">=": operator.ge, ">": operator.gt}
    keys = [None if members is None else key(members) for members in sets]
    for _ in range(60):
        query = variant(dice, dice.choice(sets) or set(), bits)
        sign, test = dice.choice(list(tests.items()))
        expected = rows_where(keys, lambda row, test=test, other=query: test(row, key(other)))
        check(db, f"b {sign} {literal(query)}", expected)

    in_order = sorted(rows_where(keys, lambda _: True), key=keys.__getitem__)
    assert value(db, "SELECT array_agg(id ORDER BY b, id) FROM t WHERE b IS NOT NULL") == in_order


@both_widths
@pytest.mark.parametrize("columns", ["id", "id DESC", "one, id"])
def test_btree_on_the_members(db, bits, columns):
    bitmap, rb, member = NAMES[bits]
    dice = random.Random(bits)
    ids = [*edges(bits), *range(-1500, 1500, 2), 7, 7]
    db.execute(f"""
        CREATE DOMAIN identifier AS {member};
        CREATE TABLE t AS SELECT 1 AS one, unnest({literal([*ids, "NULL"])}::identifier[]) AS id;
        CREATE INDEX the_index ON t ({columns}); ANALYZE t;
    """)
    for _ in range(40):
        first = dice.randrange(-3000, 1000)
        step = dice.choice([1, 3])
        query = set(range(first, first + step * dice.choice([0, 1, 2, 50, 1100]), step))
        query |= random_set(dice, bits, [0, 0, 1, 2, 51])
        form = dice.choice(["id <@ {}", "{} @> id", f"{rb}_contains({{}}, id)"])
        condition = "one = 1 AND " * ("one" in columns) + form.format(f"{literal(query)}::{bitmap}")
        check(db, condition, [row for row in ids if row in query])


@both_widths
def test_gin_refuses_a_vast_value_but_not_a_vast_query(db, bits):
    bitmap, rb, _ = NAMES[bits]
    db.execute(f"CREATE TABLE t (id int, b {bitmap}); CREATE INDEX the_index ON t USING gin (b)")
    insert(db, [set(), {5}, {5, -1}, None])
    with pytest.raises(psycopg.errors.ProgramLimitExceeded, match="10000001 members") as refusal:
        db.execute(f"INSERT INTO t VALUES (9, {rb}_fill('{{}}', 0, 10000001))")
    assert f"partial index on {rb}_cardinality" in refusal.value.diag.message_hint

    for sign, expected in {"<@": [0, 1], "&&": [1, 2], "@>": [], "=": []}.items():
        check(db, f"b {sign} {rb}_fill('{{}}', 0, 200000000)", expected)


def test_an_updated_value_is_indexed_afresh(db):
    db.execute("""
        CREATE TABLE t AS
        SELECT 1 AS id, rb_build_agg(n * 3) AS b FROM generate_series(1, 3000) n;
        CREATE INDEX the_index ON t USING gin (b); CREATE INDEX by_hash ON t USING hash (b);
    """)
    with db.transaction():
        for member in range(1, 20, 3):
            db.execute(f"UPDATE t SET b = b | {member}")
            check(db, f"b @> {member}", [1])
            check(db, f"b @> {member + 3}", [])
    db.execute("DROP INDEX the_index")
    check(db, "b = (SELECT b | 3 FROM t)", [1], index="by_hash")


def test_sorts_keep_nothing_of_toasted_values(db):
    # The values are alike up to their last member, so that every comparison reads two whole.
    db.execute("""
        CREATE TABLE t AS SELECT n AS id, b | (1000000 + n * 37 % 300) AS b
        FROM generate_series(1, 300) n,
             (SELECT rb_build_agg(m * 7) AS b FROM generate_series(1, 60000) m) base;
    """)
    assert value(db, "SELECT sum(pg_column_size(b)) FROM t") > 15e6
    in_use = "(SELECT sum(used_bytes) FROM pg_backend_memory_contexts WHERE id > 0)"
    before = value(db, f"SELECT {in_use} FROM t LIMIT 1")
    # The memory is measured while the sort is still there.
    during = value(db, f"SELECT {in_use} FROM (SELECT * FROM t ORDER BY b OFFSET 299) sorted")
    assert during < before + 1_000_000
