"""States of every element type, through a real ClickHouse and back."""

import json
import operator

import pytest
from samples import pairs

from members import braced, listed

ELEMENT_TYPES = [f"{sign}Int{bits}" for sign in ("U", "") for bits in (8, 16, 32, 64)]

OPERATIONS = {
    "bitmapOr": operator.or_,
    "bitmapAnd": operator.and_,
    "bitmapXor": operator.xor,
    "bitmapAndnot": operator.sub,
}


def values_for(element_type, width):
    """Pairs of sets that both the element type and a bitmap of the width can hold."""
    element_bits = int(element_type.removeprefix("U").removeprefix("Int"))
    bits = min(element_bits, width)

    def values(members):
        if element_type.startswith("Int"):
            return set(listed(members, bits))
        return {member // 2 for member in members} if element_bits > width else set(members)

    return [(values(ours), values(theirs)) for ours, theirs in pairs(bits)]


@pytest.mark.parametrize("width", [32, 64])
@pytest.mark.parametrize("element_type", ELEMENT_TYPES)
def test_states_merge_and_combine_with_its_own(server, db, clickhouse, element_type, width):
    suffix = "64" if width == 64 else ""
    cases = values_for(element_type, width)

    def members_in(state):
        call = f"rb{suffix}_to_array(from_clickhouse_groupbitmap{suffix}(%s, %s))"
        arguments = [bytes.fromhex(state), element_type]
        return db.execute(f"SELECT {call}", arguments, binary=True).fetchone()[0]

    db.execute("CREATE TABLE sets (id int, ours bytea, theirs text)")
    db.cursor().executemany(
        f"INSERT INTO sets SELECT %s, to_clickhouse_groupbitmap(%s::roaringbitmap{suffix}, %s), %s",
        [
            (i, braced(listed(ours, width)), element_type, json.dumps(list(theirs)))
            for i, (ours, theirs) in enumerate(cases)
        ],
    )
    state_type = f"AggregateFunction(groupBitmap, {element_type})"
    clickhouse.query(
        f"""CREATE TABLE sets ENGINE = MergeTree ORDER BY id AS
            SELECT assumeNotNull(id) AS id,
                   CAST(unhex(substring(assumeNotNull(s.ours), 3)) AS {state_type}) AS ours,
                   bitmapBuild(CAST(assumeNotNull(s.theirs) AS Array({element_type}))) AS theirs
            FROM postgresql('127.0.0.1:{server.port}', '{db.info.dbname}', 'sets',
                            'postgres', '') s"""
    )

    seen = clickhouse.query(
        "SELECT bitmapCardinality(ours), arraySort(bitmapToArray(ours)) FROM sets ORDER BY id"
    )
    for (count, members), (ours, _) in zip(seen, cases, strict=True):
        assert (int(count), json.loads(members)) == (len(ours), sorted(ours))

    for function, operation in OPERATIONS.items():
        states = clickhouse.query(f"SELECT hex({function}(ours, theirs)) FROM sets ORDER BY id")
        for (state,), case in zip(states, cases, strict=True):
            assert members_in(state) == listed(operation(*case), width), function

    clickhouse.query(
        f"CREATE TABLE merged (id Int32, bm {state_type}) ENGINE = AggregatingMergeTree ORDER BY id"
    )
    clickhouse.query("INSERT INTO merged SELECT id, ours FROM sets")
    clickhouse.query("INSERT INTO merged SELECT id, theirs FROM sets")
    clickhouse.query("OPTIMIZE TABLE merged FINAL")
    states = clickhouse.query("SELECT hex(bm) FROM merged ORDER BY id")
    for (state,), (ours, theirs) in zip(states, cases, strict=True):
        assert members_in(state) == listed(ours | theirs, width)
