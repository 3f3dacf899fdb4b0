"""Drivers that know nothing of the types: psycopg and pgJDBC."""

import struct
import subprocess

import psycopg
import pytest
from psycopg.adapt import Dumper
from psycopg.pq import Format
from psycopg.types import TypeInfo
from samples import samples

from members import braced, listed

# {1, -1} in the portable format, by its specification.
NARROW = struct.pack("<II4H2I2H", 12346, 2, 0, 0, 0xFFFF, 0, 24, 26, 1, 0xFFFF)
WIDE = (
    struct.pack("<Q", 2)
    + struct.pack("<III2HIH", 0, 12346, 1, 0, 0, 16, 1)
    + struct.pack("<III2HIH", 0xFFFFFFFF, 12346, 1, 0xFFFF, 0, 16, 0xFFFF)
)

both_types = pytest.mark.parametrize(
    ("name", "rb", "data"),
    [("roaringbitmap", "rb", NARROW), ("roaringbitmap64", "rb64", WIDE)],
    ids=["32", "64"],
)


def send_bytes_as(db, name):
    """Has binary parameters of type bytes go to the type's own receive function."""

    class BitmapDumper(Dumper):
        format = Format.BINARY
        oid = TypeInfo.fetch(db, name).oid

        def dump(self, data):
            return data

    db.adapters.register_dumper(bytes, BitmapDumper)
    return BitmapDumper.oid


@both_types
def test_psycopg_parameters(db, name, rb, data):
    def members(argument, value):
        return db.execute(f"SELECT {rb}_to_array({argument})", [value]).fetchone()[0]

    assert members("%t", "{1,-1}") == [1, -1]
    assert members("%t", "\\x" + data.hex()) == [1, -1]
    for style in ("%t", "%b"):
        assert members(f"{style}::{name}", data) == [1, -1]
        assert members(f"{rb}_build({style})", [1, -1]) == [1, -1]
    send_bytes_as(db, name)
    assert members("%b", data) == [1, -1]
    with pytest.raises(psycopg.errors.InvalidBinaryRepresentation, match="end before the bitmap"):
        members("%b", data[:-1])


@both_types
def test_psycopg_results(db, name, rb, data):
    query = f"SELECT bm, bm::bytea FROM CAST('{{1,-1}}' AS {name}) bm"
    assert db.execute(query).fetchone() == ("\\x" + data.hex(), data)
    assert db.execute(query, binary=True).fetchone() == (data, data)
    db.execute("SET roaringbitmap.output_format = 'array'")
    assert db.execute(query).fetchone() == ("{1,-1}", data)
    assert db.execute(query, binary=True).fetchone() == (data, data)


@pytest.fixture
def sets(db):
    """The rows of a table of both types, with members as lists."""
    rows = [
        (i, listed(narrow, 32), listed(wide, 64))
        for i, (narrow, wide) in enumerate(zip(samples(32), samples(64), strict=True))
    ]
    db.execute("CREATE TABLE sets (id int, bm roaringbitmap, bm64 roaringbitmap64)")
    db.execute("CREATE TABLE results (LIKE sets)")
    with db.cursor().copy("COPY sets FROM STDIN") as copy:
        for i, narrow, wide in rows:
            copy.write_row((i, braced(narrow), braced(wide)))
    return rows


def results(db):
    query = "SELECT id, rb_to_array(bm), rb64_to_array(bm64) FROM results ORDER BY id"
    return db.execute(query, binary=True).fetchall()


@pytest.mark.parametrize("style", ["text", "binary"])
def test_psycopg_copy(db, sets, style):
    with db.cursor().copy(f"COPY sets TO STDOUT (FORMAT {style})") as copy:
        rows = list(copy.rows())
    with db.cursor().copy(f"COPY results FROM STDIN (FORMAT {style})") as copy:
        for row in rows:
            copy.write_row(row)
    assert results(db) == sets


def test_jdbc(server, db, sets, java):
    # Text throughout, and binary from the first execution on.
    modes = ["binaryTransfer=false", "prepareThreshold=-1"]
    url = f"jdbc:postgresql://127.0.0.1:{server.port}/{db.info.dbname}?user=postgres"
    subprocess.run(java.command("JdbcClient", *(f"{url}&{mode}" for mode in modes)), check=True)
    assert results(db) == [
        (i, listed([*narrow, 42], 32), listed([*wide, 42], 64))
        for i, narrow, wide in sets
        for _ in range(2 * len(modes))
    ]
