"""Seeded sets in a table, beside the same sets as rows, for comparing functions with plain SQL."""

import random

from widths import Names

from harness import Connection
from members import braced, signed


def unsigned_sql(expression: str, width: Names) -> str:
    return f"mod({expression} + {2**width.bits}::numeric, {2**width.bits})"


def random_set(draw: random.Random, width: Names) -> list[int]:
    """Arrays, bitsets and runs, at the bottom, the sign change and the top of the range."""
    members: set[int] = set()
    for base in draw.sample([0, 2 ** (width.bits - 1) - 4000, 2**width.bits - 9000], k=2):
        kind = draw.choice(["few", "array", "array", "bitset", "runs"])
        if kind == "runs":
            for start in draw.sample(range(8500), k=4):
                members.update(range(base + start, base + start + draw.randrange(500)))
        else:
            count = {"few": 3, "array": 700, "bitset": 4500}[kind]
            members.update(draw.sample(range(base, base + 9000), k=count))
    members.update(draw.getrandbits(width.bits) for _ in range(10))
    return [signed(member, width.bits) for member in members]


def load_sets(db: Connection, width: Names, count: int) -> None:
    """Makes sets (id, bitmap) and members (id, member). Ids are from 1; the last set is empty."""
    draw = random.Random(width.bits)
    db.execute(f"CREATE TABLE lists (id int, list {width.member}[])")
    for number in range(1, count + 1):
        members = random_set(draw, width) if number < count else []
        db.execute("INSERT INTO lists VALUES (%s, %s)", [number, braced(members)])
    db.execute(f"""
        CREATE TABLE sets AS SELECT id, {width.rb}_build(list) AS bitmap FROM lists;
        CREATE TABLE members AS SELECT id, unnest(list) AS member FROM lists;
        ANALYZE sets, members""")


def assert_same_rows(db: Connection, ours: str, plain: str) -> None:
    """The queries give the same rows, and some, in any order."""
    ((missing, extra, count),) = db.execute(f"""
        WITH ours AS ({ours}), plain AS ({plain})
        SELECT ARRAY(SELECT r::text FROM (TABLE plain EXCEPT ALL TABLE ours) r LIMIT 5),
               ARRAY(SELECT r::text FROM (TABLE ours EXCEPT ALL TABLE plain) r LIMIT 5),
               (SELECT count(*) FROM plain)""").fetchall()
    assert (missing, extra) == ([], [])
    assert count > 0
