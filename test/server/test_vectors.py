"""Bitmaps that ClickHouse, Java and Paimon wrote, replayed without those engines."""

import re
from typing import NamedTuple

import psycopg
import pytest
from vector_files import expand, rows_of
from widths import NAMES

from members import signed

# How each format of the file is read and written, and the width of its members.
NAMED_FORMATS = {
    "portable32": ("portable", 32),
    "portable64": ("portable", 64),
    "java_art64": ("paimon", 64),
    "java_navigable64_legacy": ("java_roaring64navigablemap", 64),
}


class Vector(NamedTuple):
    format: str
    name: str
    members: list[int]
    data: bytes

    @property
    def element_type(self):
        return self.format.removeprefix("clickhouse_") if "clickhouse" in self.format else None

    @property
    def bits(self):
        if self.element_type:
            return 64 if self.element_type.endswith("64") else 32
        return NAMED_FORMATS[self.format][1]

    @property
    def rb(self):
        return NAMES[self.bits].rb

    def reading(self, data):
        if self.element_type:
            return f"from_clickhouse_groupbitmap{self.rb[2:]}({data}, '{self.element_type}')"
        return f"{self.rb}_import({data}, '{NAMED_FORMATS[self.format][0]}')"

    def writing(self, bitmap):
        if self.element_type:
            return f"to_clickhouse_groupbitmap({bitmap}, '{self.element_type}')"
        return f"{self.rb}_export({bitmap}, '{NAMED_FORMATS[self.format][0]}')"

    def signed_members(self):
        return [signed(member, self.bits) for member in self.members]


VECTORS = [
    Vector(row["format"], row["name"], list(expand(row["members"])), bytes.fromhex(row["hex"]))
    for row in rows_of("foreign.tsv")
]

every_vector = pytest.mark.parametrize("vector", VECTORS, ids=lambda v: f"{v.format}-{v.name}")


@pytest.fixture(scope="module")
def db(shared_db):
    shared_db.execute(
        """CREATE FUNCTION outcome(call text, input bytea) RETURNS text AS $$
           DECLARE detail text;
           BEGIN
             EXECUTE 'SELECT ' || call USING input;
             RETURN 'accepted';
           EXCEPTION WHEN invalid_binary_representation THEN
             GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
             RETURN detail;
           END $$ LANGUAGE plpgsql"""
    )
    return shared_db


def members_of(db, rb, bitmap, data):
    with db.transaction():
        return db.execute(f"SELECT {rb}_to_array({bitmap})", [data], binary=True).fetchone()[0]


@every_vector
def test_decodes_to_its_members(db, vector):
    assert members_of(db, vector.rb, vector.reading("%s"), vector.data) == vector.signed_members()


@every_vector
def test_survives_being_written_again(db, vector):
    again = vector.reading(vector.writing(vector.reading("%s")))
    assert members_of(db, vector.rb, again, vector.data) == vector.signed_members()


@every_vector
def test_every_truncation_is_named(db, vector):
    query = """SELECT DISTINCT outcome(%(call)s, substr(%(data)s, 1, size))
               FROM generate_series(0, length(%(data)s) - 1) size"""
    outcomes = db.execute(query, {"call": vector.reading("$1"), "data": vector.data}).fetchall()
    assert outcomes == [("The bytes end before the bitmap does.",)]


@every_vector
def test_every_extension_is_named(db, vector):
    tails = [bytes([byte]) for byte in range(256)] + [bytes(8), b"\r\n", vector.data]
    size = len(vector.data)
    query = "SELECT outcome(%s, %s || tail) FROM unnest(%s::bytea[]) tail"
    assert db.execute(query, [vector.reading("$1"), vector.data, tails]).fetchall() == [
        (f"The bitmap ends after {size} of the {size + len(tail)} bytes.",) for tail in tails
    ]


def calls_in(hint):
    """Each call that a hint names, with its variant for signed elements."""
    for function, name, signed_name in re.findall(
        r"(\w+)\(bytes, '(\w+)'\)(?:, or '(\w+)')?", hint
    ):
        for argument in filter(None, (name, signed_name)):
            yield "rb64" if "64" in function else "rb", f"{function}(%s, '{argument}')"


@every_vector
def test_a_wrong_call_hints_at_the_right_one(db, vector):
    wrong_calls = [
        "%s::roaringbitmap",
        "%s::roaringbitmap64",
        "rb64_import(%s, 'paimon')",
        "rb64_import(%s, 'java_roaring64navigablemap')",
        "from_clickhouse_groupbitmap(%s)",
        "from_clickhouse_groupbitmap64(%s)",
    ]
    hints = set()
    for call in wrong_calls:
        try:
            with db.transaction():
                db.execute(f"SELECT {call}", [vector.data])
        except psycopg.errors.InvalidBinaryRepresentation as error:
            hints.add(error.diag.message_hint)
    assert hints
    for hint in hints:
        # All of the calls work. Where the bytes are ambiguous, only one need give these members.
        readings = [members_of(db, rb, call, vector.data) for rb, call in calls_in(hint)]
        assert vector.members in readings or vector.signed_members() in readings, hint
