"""What databases hold on disk must mean the same to every release: see test/vectors/README.md."""

import random

from defined_hash import defined_hash
from vector_files import expand, rows_of
from widths import NAMES, both_widths

from harness import value
from members import braced, signed

# The one that the server gives to hash partitioning.
PARTITION_SEED = 0x7A5B22367996DCFD


def fixture_rows(bits):
    return [row for row in rows_of("stored.tsv") if row["bits"] == str(bits)]


def load(db, bits):
    """Puts the bytes in a table as they are, as if an earlier release had written them."""
    bitmap = NAMES[bits].bitmap
    db.execute(f"""
        CREATE TABLE t (line int, b {bitmap});
        CREATE FUNCTION pg_temp.stored(bytea) RETURNS {bitmap} LANGUAGE internal AS 'byteasend';
    """)
    rows = fixture_rows(bits)
    for line, row in reversed(list(enumerate(rows))):
        stored = bytes.fromhex(row["hex"])
        db.execute("INSERT INTO t VALUES (%s, pg_temp.stored(%s))", [line, stored])
    return rows


@both_widths
def test_fixture_follows_the_definitions(bits):
    rows = fixture_rows(bits)
    sets = [list(expand(row["members"])) for row in rows]
    assert len(sets) > 15
    assert sets == sorted(sorted(set(members)) for members in sets)
    for row, members in zip(rows, sets, strict=True):
        assert int(row["hash"]) == signed(defined_hash(members, 0), 32)
        assert int(row["partition_hash"]) == signed(defined_hash(members, PARTITION_SEED), 64)


@both_widths
def test_stored_values_keep_their_members_and_hashes(db, bits):
    rows = load(db, bits)
    rb = NAMES[bits].rb
    found = db.execute(f"""
        SELECT {rb}_to_array(b), {rb}_hash(b), {rb}_hash_extended(b, {PARTITION_SEED})
        FROM t ORDER BY line""")
    for row, (members, plain, seeded) in zip(rows, found, strict=True):
        assert [member % 2**bits for member in members] == list(expand(row["members"]))
        assert (plain, seeded) == (int(row["hash"]), int(row["partition_hash"]))


@both_widths
def test_stored_values_keep_their_order(db, bits):
    sets = [row["members"] for row in load(db, bits)]
    places = [sets.index(members) for members in sets]  # one set may stand in several forms
    assert value(db, "SELECT array_agg(line ORDER BY b, line) FROM t") == list(range(len(sets)))
    for x, y, order in db.execute(f"""
        SELECT x.line, y.line, {NAMES[bits].rb}_cmp(x.b, y.b) FROM t x, t y"""):
        assert order == (places[x] > places[y]) - (places[x] < places[y])


@both_widths
def test_hash_follows_its_definition_on_random_sets(db, bits):
    dice = random.Random(bits)
    rb = NAMES[bits].rb
    for _ in range(60):
        members = set()
        for _ in range(dice.randrange(4)):
            base = dice.getrandbits(dice.choice([1, 17, bits]))
            length = dice.choice([1, 2, 3, 40])
            count = dice.choice([1, 2, 5, 9, 2047, 2048, 4096, 4097]) // (length // 40 * 20 + 1)
            for first in dice.sample(range(0, 65000, length + 1), count):
                members |= {(base + first + i) % 2**bits for i in range(length)}
        seed = signed(dice.getrandbits(64), 64)
        text = braced(signed(member, bits) for member in members)
        found = value(db, f"SELECT {rb}_hash_extended('{text}', '{seed}')")
        assert found == signed(defined_hash(list(members), seed), 64)
