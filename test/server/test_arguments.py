"""Arrays, rows and escaped text, which the extension reads and makes without the server's calls."""

import psycopg
import pytest
from widths import NAMES, both_widths

from harness import value


def run(db, bits, sql):
    return db.execute(sql.format(**NAMES[bits]._asdict()))


@both_widths
@pytest.mark.parametrize("storage", ["extended", "external"])
def test_stored_arrays_of_any_shape(db, bits, storage):
    run(db, bits, "CREATE TABLE t (a {member}[])")
    db.execute(f"""
        ALTER TABLE t ALTER a SET STORAGE {storage};
        INSERT INTO t SELECT ARRAY(SELECT n / 50 - 9 FROM generate_series(1, count) n)
        FROM unnest(ARRAY[0, 1, 20, 3000, 200000]) count;
        INSERT INTO t SELECT ARRAY[a, a] FROM t
        UNION ALL SELECT (a || NULL::int)[:cardinality(a)] FROM t;
        INSERT INTO t VALUES ('[-3:-2]={{5,-6}}'), ('{{{{{{{{{{{{7}}}}}}}}}}}}')""")
    assert run(
        db,
        bits,
        """
        SELECT count(*) FROM t
        WHERE {rb}_build(a) = coalesce((SELECT {rb}_build_agg(m) FROM unnest(a) m), '{{}}')""",
    ).fetchone() == (17,)

    db.execute("DELETE FROM t WHERE cardinality(a) <> 200000; UPDATE t SET a[150000] = NULL")
    with pytest.raises(psycopg.errors.NullValueNotAllowed):
        run(db, bits, "SELECT {rb}_build(a) FROM t")


@both_widths
def test_array_variables_before_and_after_a_change(db, bits):
    run(
        db,
        bits,
        """
        CREATE FUNCTION seen(changed {member}) RETURNS text[] LANGUAGE plpgsql AS $$
        DECLARE
          members {member}[] := '{{3,-1,2}}';
          sets {bitmap}[] := ARRAY['{{1}}', NULL];
          seen text[] := ARRAY[{rb}_build(members)::text];
        BEGIN
          members[1] := NULL;
          members[1] := changed;
          sets[3] := {rb}_build(members);
          RETURN seen || ARRAY(SELECT sources::text || r.members::text
                               FROM {rb}_group_elements_by_source(sets) r ORDER BY 1);
        END $$;
        SET roaringbitmap.output_format = 'array'""",
    )
    assert value(db, "SELECT seen(1)") == ["{2,3,-1}", "{1,3}{1}", "{3}{2,-1}"]
    with pytest.raises(psycopg.errors.NullValueNotAllowed):
        db.execute("SELECT seen(NULL)")


@both_widths
def test_rows_with_large_bitmaps(db, bits):
    run(
        db,
        bits,
        """
        CREATE TABLE t AS SELECT {rb}_build_agg(n * 13) AS b FROM generate_series(1, 1400000) n""",
    )
    assert run(
        db,
        bits,
        """
        SELECT (SELECT s = ROW(0::bigint, b) FROM {rb}_shards(b, 1 << 30) s),
               (SELECT {rb}_split(b, 1)) = ROW(0, b),
               (SELECT r = ROW(ARRAY[1, 2], b) FROM {rb}_group_elements_by_source(ARRAY[b, b]) r)
        FROM t WHERE pg_column_size(b) > 2000000""",
    ).fetchone() == (True, True, True)


@both_widths
def test_every_byte_in_the_escape_form(db, bits):
    db.execute("SET bytea_output = escape")
    assert run(
        db,
        bits,
        """
        SELECT b::bytea::text::{bitmap} = b
        FROM (SELECT {rb}_build_agg(n * 257) FROM generate_series(0, 255) n) AS s (b)""",
    ).fetchone() == (True,)
    for bad in ["\\", "\\0", "\\08", "\\400", "\\x"]:
        with pytest.raises(psycopg.errors.InvalidTextRepresentation, match="character 7"):
            run(db, bits, f"SELECT ':0\\000{bad}'::{{bitmap}}")
