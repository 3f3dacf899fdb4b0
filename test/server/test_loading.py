"""Bitmaps in COPY files, as other programs and people spell them."""

import psycopg
import pytest

HEX = "3a300000010000000000020010000000030004006400"
HEX64 = f"010000000000000000000000{HEX}"


def load(db, name, style, line):
    with db.transaction(force_rollback=True):
        db.execute(f"CREATE TABLE t (bm {name})")
        with db.cursor().copy(f"COPY t FROM STDIN (FORMAT {style})") as copy:
            copy.write(line)
        return db.execute("SELECT rb64_to_array(bm::roaringbitmap64) FROM t").fetchone()[0]


@pytest.mark.parametrize(
    ("style", "line"),
    [
        ("csv", '"{3,4,100}"\r\n'),
        ("csv", ' "{100, 3,\n4, 4}" \n'),
        ("csv", f"\\x{HEX.upper()} \r\n"),
        ("csv", f'"\\x{HEX[:20]}\n{HEX[20:]}"\n'),
        ("text", f"\\\\x{HEX}"),
    ],
)
def test_spellings_of_one_set(shared_db, style, line):
    assert load(shared_db, "roaringbitmap", style, line) == [3, 4, 100]


@pytest.mark.parametrize(
    ("name", "style", "line", "advice"),
    [
        ("roaringbitmap", "csv", f" \\x{HEX}", "no space before it"),
        ("roaringbitmap", "csv", f"0x{HEX}", "exactly \\x"),
        ("roaringbitmap", "csv", HEX, "put \\x in front"),
        ("roaringbitmap", "csv", f"\\\\x{HEX}", "backslash is doubled"),
        ("roaringbitmap", "text", f"\\x{HEX}", "write \\\\x"),
        ("roaringbitmap64", "text", f"\\x{HEX64}", "write \\\\x"),
        ("roaringbitmap", "csv", "OjAAAAEAAAAAAAIAEAAAAAMABABkAA==", "decode(text, 'base64')"),
        ("roaringbitmap", "csv", "AAA=", "decode(text, 'base64')"),
        ("roaringbitmap", "text", "[3, 4, 100]", "translate(text, '[]', '{}')"),
        ("roaringbitmap", "text", "3,4,100", "such as {1,2,3}"),
        ("roaringbitmap", "csv", "users", "such as {1,2,3}"),
        ("roaringbitmap", "csv", '""', "such as {1,2,3}"),
    ],
)
def test_other_spellings_get_advice(shared_db, name, style, line, advice):
    with pytest.raises(psycopg.errors.InvalidTextRepresentation) as raised:
        load(shared_db, name, style, line + "\n")
    assert advice in raised.value.diag.message_hint


@pytest.mark.parametrize(
    ("line", "detail"),
    [
        ("{3;4}", 'Expected "," or "}" at character 3, but found ";4".'),
        ("{3.0}", 'Expected "," or "}" at character 3, but found ".0".'),
        ("{3,4", 'The input ends where "," or "}" is due.'),
        ("\ufeff{3}", 'Expected "{" at character 1, but found the byte 0xef.'),
        ("\\\\x3a30...", "Character 7 is not a hex digit."),
    ],
)
def test_a_mistake_is_located(shared_db, line, detail):
    with pytest.raises(psycopg.errors.InvalidTextRepresentation) as raised:
        load(shared_db, "roaringbitmap", "text", line + "\n")
    assert raised.value.diag.message_detail == detail
