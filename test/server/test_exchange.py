"""The functions for other systems' formats: exact bytes, members that do not fit, and messages."""

import struct

import psycopg
import pytest

from harness import REPOSITORY


@pytest.fixture
def db(shared_db):
    return shared_db


def evaluate(db, expression, *arguments):
    with db.transaction():
        return db.execute(f"SELECT {expression}", arguments).fetchone()[0]


def refusal(db, expression, *arguments):
    with pytest.raises(psycopg.DataError) as raised:
        evaluate(db, expression, *arguments)
    return raised.value.diag


def portable(*lows):
    """A 32-bit bitmap of one array container."""
    return struct.pack(f"<IIHHI{len(lows)}H", 12346, 1, 0, len(lows) - 1, 16, *lows)


def u32(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def u64(*numbers):
    return struct.pack(f"<{len(numbers)}Q", *numbers)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("to_clickhouse_groupbitmap('{100,4,3}'::roaringbitmap)", b"\0\3" + u32(3, 4, 100)),
        ("to_clickhouse_groupbitmap('{}'::roaringbitmap)", b"\0\0"),
        ("to_clickhouse_groupbitmap('{-1}'::roaringbitmap)", b"\0\1" + u32(2**32 - 1)),
        ("to_clickhouse_groupbitmap('{-1}'::roaringbitmap, 'int64')", b"\0\1" + u64(2**64 - 1)),
        ("to_clickhouse_groupbitmap('{-128,127}'::roaringbitmap64, 'INT8')", b"\0\2\x7f\x80"),
        ("to_clickhouse_groupbitmap('{1,-1}'::roaringbitmap64)", b"\0\2" + u64(1, 2**64 - 1)),
        (
            "to_clickhouse_groupbitmap(rb_build(ARRAY(SELECT generate_series(0, 62, 2))))",
            b"\0\x20" + u32(*range(0, 64, 2)),
        ),
        (
            "to_clickhouse_groupbitmap(rb_build(ARRAY(SELECT generate_series(0, 64, 2))))",
            b"\1\x52" + portable(*range(0, 66, 2)),
        ),
        ("rb_export('{1,5}', 'Paimon')", portable(1, 5)),
        ("rb64_export('{}', 'paimon')", b"\0"),
        (
            "rb64_export('{4294967297}', 'java_roaring64navigablemap')",
            struct.pack(">BII", 0, 1, 1) + portable(1),
        ),
        ("rb_export('{}', 'doris')", b"\0"),
        ("rb_export('{-1}', 'doris')", b"\1" + u32(2**32 - 1)),
        ("rb64_export('{4294967295}', 'doris')", b"\1" + u32(2**32 - 1)),
        ("rb64_export('{4294967296}', 'starrocks')", b"\3" + u64(2**32)),
        ("rb_export('{1,5}', 'starrocks')", b"\2" + portable(1, 5)),
        ("rb64_export('{1,5}', 'doris')", b"\2" + portable(1, 5)),
        (
            "rb64_export('{1,4294967301}', 'doris')",
            b"\4\2" + u32(0) + portable(1) + u32(1) + portable(5),
        ),
    ],
    ids=lambda parameter: parameter if isinstance(parameter, str) else "",
)
def test_written_bytes(db, expression, expected):
    assert evaluate(db, expression) == expected


# Made from the layout in the two engines' source, for neither runs here.
DORIS_VALUES = {
    "empty": (b"\0", []),
    "single32": (b"\1" + u32(2**32 - 1), [2**32 - 1]),
    "bitmap32": (b"\2" + portable(1, 5), [1, 5]),
    "empty_bitmap32": (b"\2" + u32(12346, 0), []),
    "single64": (b"\3" + u64(2**64 - 1), [-1]),
    "empty_bucket": (b"\4\2" + u32(0, 12346, 0) + u32(1) + portable(5), [2**32 + 5]),
    "two_byte_count": (
        b"\4\x80\1" + b"".join(u32(high) + portable(7) for high in range(128)),
        [high * 2**32 + 7 for high in range(128)],
    ),
    "doris_set": (b"\5\3" + u64(9, 2**40, 2), [2, 9, 2**40]),
    "starrocks_set": (b"\x0a" + u32(3) + u64(9, 2**40, 2), [2, 9, 2**40]),
    "native_list": (b"\x0c\1" + u32(2, 4, 70000), [4, 70000]),
    "native_portable": (b"\x0c\2" + portable(1, 5), [1, 5]),
    "native_buckets": (
        b"\x0d\3"
        + u32(0)
        + b"\1"
        + u32(0)
        + u32(1)
        + b"\2"
        + portable(5)
        + u32(2)
        + b"\1"
        + u32(1, 6),
        [2**32 + 5, 2**33 + 6],
    ),
}


@pytest.mark.parametrize("name", DORIS_VALUES)
def test_reads_every_doris_code(db, name):
    data, members = DORIS_VALUES[name]
    call = "rb64_to_array(rb64_import(%s, 'doris'))"
    assert evaluate(db, call, data) == members
    assert "ends after" in refusal(db, call, data + b"\0").message_detail
    for size in range(min(len(data), 100)):
        assert "end before" in refusal(db, call, data[:size]).message_detail


@pytest.mark.parametrize(
    ("call", "data", "members"),
    [
        ("rb_to_array(from_clickhouse_groupbitmap(%s))", b"\0\1" + u32(2**32 - 1), [-1]),
        ("rb_to_array(from_clickhouse_groupbitmap(%s))", b"\0\3" + u32(7, 2, 7), [2, 7]),
        ("rb_to_array(from_clickhouse_groupbitmap(%s, 'UInt8'))", b"\0\1\xff", [255]),
        ("rb_to_array(from_clickhouse_groupbitmap(%s, 'Int64'))", b"\0\1" + b"\xff" * 8, [-1]),
        ("rb64_to_array(from_clickhouse_groupbitmap64(%s, 'Int16'))", b"\0\1\xff\xff", [-1]),
        ("rb64_to_array(from_clickhouse_groupbitmap64(%s, 'Int32'))", b"\0\1" + b"\xff" * 4, [-1]),
        (
            "rb64_to_array(from_clickhouse_groupbitmap64(%s, 'UInt32'))",
            b"\0\1" + u32(2**32 - 1),
            [2**32 - 1],
        ),
        ("rb_to_array(rb_import(%s, 'doris'))", b"\5\1" + u64(2**32 - 1), [-1]),
    ],
)
def test_members_keep_their_bits_or_their_value(db, call, data, members):
    assert evaluate(db, call, data) == members


@pytest.mark.parametrize(
    ("call", "member", "type_name"),
    [
        ("to_clickhouse_groupbitmap('{1,256}'::roaringbitmap, 'UInt8')", 256, "UInt8"),
        ("to_clickhouse_groupbitmap('{-129,-1}'::roaringbitmap, 'Int8')", -129, "Int8"),
        ("to_clickhouse_groupbitmap(rb_fill('{}', 0, 32769), 'Int16')", 32768, "Int16"),
        ("to_clickhouse_groupbitmap('{-1}'::roaringbitmap, 'UInt16')", -1, "UInt16"),
        ("to_clickhouse_groupbitmap('{-1}'::roaringbitmap, 'UInt64')", -1, "UInt64"),
        ("to_clickhouse_groupbitmap('{-1}'::roaringbitmap64, 'UInt32')", -1, "UInt32"),
        ("to_clickhouse_groupbitmap('{4294967296}'::roaringbitmap64, 'UInt32')", 2**32, "UInt32"),
        ("to_clickhouse_groupbitmap('{2147483648}'::roaringbitmap64, 'Int32')", 2**31, "Int32"),
        (
            r"from_clickhouse_groupbitmap('\x0001ffffffffffffffff', 'UInt64')",
            2**64 - 1,
            "roaringbitmap",
        ),
        (
            r"from_clickhouse_groupbitmap('\x00010000008000000000', 'UInt64')",
            2**31,
            "roaringbitmap",
        ),
        (
            "rb_import(rb64_export('{2147483648}', 'paimon'), 'java_roaring64bitmap')",
            2**31,
            "roaringbitmap",
        ),
        ("rb_import(rb64_export('{1,4294967296}', 'doris'), 'doris')", 2**32, "UInt32"),
    ],
)
def test_a_member_that_does_not_fit_is_named(db, call, member, type_name):
    error = refusal(db, call)
    assert error.sqlstate == "22003"
    assert error.message_primary == f"member {member} is out of range for type {type_name}"
    assert error.message_hint


def test_an_unknown_name_lists_the_known_ones(db):
    formats = (
        "portable, paimon, java_roaring64bitmap, java_roaring64navigablemap, doris, starrocks."
    )
    for call in ("rb_export('{}', 'hive')", "rb64_import('', 'hive')"):
        error = refusal(db, call)
        assert (error.sqlstate, error.message_primary) == ("22023", 'unknown bitmap format "hive"')
        assert formats in error.message_hint
    error = refusal(db, "from_clickhouse_groupbitmap('', 'UInt128')")
    assert error.sqlstate == "22023"
    assert "UInt32, UInt64, UInt16, UInt8, Int32, Int64, Int16, Int8." in error.message_hint


@pytest.mark.parametrize(
    ("element_type", "data", "cause"),
    [
        ("UInt32", b"\2\0", "neither 0 (small form) nor 1 (large form)"),
        ("UInt32", b"\0\x21" + u32(*range(33)), "more than 32 members"),
        ("UInt32", b"\1" + b"\x80" * 10, "more than 9 bytes"),
        ("UInt32", b"\1\x13" + portable(1) + b"\0", "states 19 bytes, but the bitmap takes 18"),
        ("UInt32", b"\1\x14" + portable(2, 1), "repeated or out of order"),
        ("UInt8", b"\1\x12" + portable(300), "Member 300 is out of range for type UInt8"),
    ],
)
def test_states_that_clickhouse_would_misread_are_refused(db, element_type, data, cause):
    error = refusal(db, "from_clickhouse_groupbitmap(%s, %s)", data, element_type)
    assert error.sqlstate == "22P03"
    assert cause in error.message_detail


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (b"\1" + b"\0\2" + u32(1, 2), "substring(bytes FROM 2)"),
        (b"1" + b"\0\2" + u32(1, 2), "substring(bytes FROM 2)"),
        (b"AAMDAAAABAAAAGQAAAA=", "decode(text, 'base64')"),
        (b"0003030000000400000064000000", "decode(text, 'hex')"),
    ],
)
def test_a_wrapped_state_is_recognized(db, data, advice):
    assert advice in refusal(db, "from_clickhouse_groupbitmap(%s)", data).message_hint


def test_the_manual_quotes_a_real_error(db):
    page = (REPOSITORY / "docs" / "interop.md").read_text()
    query, *lines = page.split("```text\nSELECT ")[1].split("\n```")[0].splitlines()
    error = refusal(db, query)
    assert lines == [
        f"ERROR:  {error.message_primary}",
        f"DETAIL:  {error.message_detail}",
        f"HINT:  {error.message_hint}",
    ]


@pytest.mark.parametrize("storage", ["external", "extended"])
@pytest.mark.parametrize("name", ["portable", "paimon", "java_roaring64navigablemap", "doris"])
def test_values_longer_than_a_window_are_read_from_toast(db, name, storage):
    with db.transaction(force_rollback=True):
        db.execute("CREATE TABLE t (bm roaringbitmap64, bytes bytea)")
        db.execute(
            f"ALTER TABLE t ALTER bm SET STORAGE {storage}, ALTER bytes SET STORAGE {storage}"
        )
        db.execute(
            """INSERT INTO t SELECT rb64_build_agg((n % 3 << 32) + n * 17)
               FROM generate_series(1::bigint, 300000) n"""
        )
        db.execute("UPDATE t SET bytes = rb64_export(bm, %s)", [name])
        assert evaluate(db, "length(bytes) > 500000 AND rb64_import(bytes, %s) = bm FROM t", name)
