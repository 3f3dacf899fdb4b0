"""Updating a database that has pg_roaringbitmap, as docs/migration.md describes."""

import re

import old_catalog
import psycopg
import pytest

from harness import REPOSITORY, plan_of, value

MANUAL = (REPOSITORY / "docs/migration.md").read_text()
UPDATE = "ALTER EXTENSION roaringbitmap UPDATE"

every_version = pytest.mark.parametrize("version", old_catalog.VERSIONS)


@pytest.fixture(scope="module", autouse=True)
def _leftovers(installation):
    """The old scripts, which stay on a server that has had pg_roaringbitmap, and a dependant."""
    files = {
        f"roaringbitmap--{version}.sql": old_catalog.install_script(version)
        for version in old_catalog.VERSIONS
    } | {
        "roaringbitmap--1.1--1.2.sql": "SELECT 1 / 0;",
        "dependant.control": "default_version = '1'\nrequires = 'roaringbitmap'\n",
        "dependant--1.sql": "CREATE VIEW seven AS SELECT rb_build_agg(7) AS b;",
    }
    folder = installation.sharedir / "extension"
    for name, text in files.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o644)
    yield
    for name in files:
        (folder / name).unlink()


def go_back(db, version, schema="public"):
    db.execute("DROP EXTENSION roaringbitmap")
    db.execute(f"CREATE EXTENSION roaringbitmap VERSION '{version}' SCHEMA {schema}")
    db.execute("COMMENT ON EXTENSION roaringbitmap IS 'of the old release'")


def from_manual(word):
    (block,) = (block for block in re.findall(r"```sql\n(.*?)```", MANUAL, re.S) if word in block)
    return block


def catalog(server, db):
    """The definition of every member of the extension, and every dependency that they have."""
    dump = server.run("pg_dump", "--binary-upgrade", "--schema-only", db.info.dbname)
    dump = re.sub(
        r"^(--|\\(un)?restrict|SELECT pg_catalog.binary_upgrade_set).*", "", dump, flags=re.M
    )
    dependencies = db.execute("""
        SELECT concat_ws(' ', pg_describe_object(d.classid, d.objid, 0), d.deptype,
                              pg_describe_object(d.refclassid, d.refobjid, 0))
        FROM pg_depend d JOIN pg_depend member USING (classid, objid)
        JOIN pg_extension e ON e.oid = member.refobjid AND extname = 'roaringbitmap'
    """)
    return {part.strip() for part in dump.split(";\n")} | {text for (text,) in dependencies}


@every_version
def test_catalog_ends_up_as_that_of_a_fresh_install(server, db, version):
    db.execute('CREATE SCHEMA "off the path"')
    db.execute('ALTER EXTENSION roaringbitmap SET SCHEMA "off the path"')
    fresh = catalog(server, db)
    go_back(db, version, '"off the path"')
    assert len(fresh - catalog(server, db)) > 100
    db.execute(UPDATE)
    assert catalog(server, db) == fresh
    assert value(db, "SELECT extversion FROM pg_extension WHERE extname = 'roaringbitmap'") == "2.0"


@every_version
def test_what_users_built_survives(db, version):
    go_back(db, version)
    db.execute("""
        CREATE EXTENSION dependant;
        CREATE TABLE t (
          id int, b roaringbitmap CHECK (1 <@ b),
          lower roaringbitmap GENERATED ALWAYS AS (b << 1) STORED);
        CREATE INDEX by_size ON t (rb_cardinality(b | 0));
        CREATE VIEW everyone AS SELECT rb_or_agg(1 | b) AS b FROM t WHERE b <> '{}';
        REVOKE EXECUTE ON FUNCTION rb_or_agg(roaringbitmap), rb_min(roaringbitmap) FROM public;
        GRANT EXECUTE ON FUNCTION rb_min(roaringbitmap) TO pg_monitor;
        INSERT INTO t VALUES (1, '{1,5}');
    """)
    files_and_grants = """
        SELECT array_agg(relfilenode::text ORDER BY oid) || ARRAY(
          SELECT proacl::text FROM pg_proc WHERE proname IN ('rb_or_agg', 'rb_min') ORDER BY oid)
        FROM pg_class WHERE relname IN ('t', 'by_size')"""
    before = value(db, files_and_grants)

    db.execute(UPDATE)

    assert value(db, files_and_grants) == before
    db.execute("INSERT INTO t VALUES (2, '{1,8,9}'); SET enable_seqscan = off")
    assert value(db, "SELECT rb_to_array(b) FROM everyone") == [1, 5, 8, 9]
    assert value(db, "SELECT rb_to_array(b) FROM seven") == [7]
    by_size = "SELECT rb_to_array(lower) FROM t WHERE rb_cardinality(b | 0) = "
    assert "by_size" in plan_of(db, f"{by_size} 3")
    assert (value(db, f"{by_size} 3"), value(db, f"{by_size} 4")) == ([0, 4], [0, 7, 8])
    with pytest.raises(psycopg.errors.CheckViolation):
        db.execute("INSERT INTO t VALUES (3, '{2}')")


@pytest.mark.parametrize(("version", "rb"), [("0.5", "rb"), ("1.2", "rb"), ("1.2", "rb64")])
def test_old_catalog_works_until_the_update(db, version, rb):
    go_back(db, version)
    db.execute(f"""
        CREATE TABLE t WITH (parallel_workers = 2) AS
        SELECT i, i % 3 AS g, {rb}_build(ARRAY[-1, i / 4, i % 3 + 9000]) AS b
        FROM generate_series(0, 29999) i;
        INSERT INTO t VALUES (NULL, 0, NULL), (NULL, 3, NULL);
        SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; ANALYZE t;
    """)
    results = [f"{rb}_to_array({rb}_build_agg(i) {{0}})"]
    for op in ["or", "and", "xor"]:
        results += [f"{rb}_to_array({rb}_{op}_agg(b) {{0}})", f"{rb}_{op}_cardinality_agg(b) {{0}}"]
    aggregates = ", ".join(results)
    queries = [
        f"SELECT {aggregates.format('')} FROM t GROUP BY g ORDER BY g",
        f"SELECT {aggregates.format('')} FROM t WHERE false",
        f"SELECT {aggregates.format('OVER (ORDER BY i ROWS 5 PRECEDING)')} FROM t WHERE i < 50",
        "SELECT count(*) FROM t WHERE b @> 9001 AND 5 <@ (b << 1)",
    ]
    assert "Partial" in plan_of(db, queries[0])
    before = [db.execute(query).fetchall() for query in queries]
    assert before[0][1][3] == [9001, -1]
    assert before[0][3] == (None,) * 7
    assert before[3] == [(1,)]  # i = 25

    db.execute(UPDATE)
    assert [db.execute(query).fetchall() for query in queries] == before


def test_another_session_keeps_its_prepared_statements(server, db):
    go_back(db, "1.2")
    with server.connect(db.info.dbname) as other:
        other.execute("""
            PREPARE sizes AS SELECT rb_or_cardinality_agg(rb_fill('{}', 0, i) << 1)
            FROM generate_series(1, 9) i""")
        assert value(other, "EXECUTE sizes") == 8
        db.execute(UPDATE)
        assert value(other, "EXECUTE sizes") == 8


@pytest.fixture
def owner(server, db):
    """A connection as the owner of the database, who is no superuser."""
    name = f"owner_of_{db.info.dbname}"
    db.execute(f"CREATE ROLE {name} LOGIN; ALTER DATABASE {db.info.dbname} OWNER TO {name}")
    with server.connect(db.info.dbname, name) as connection:
        yield connection


@every_version
def test_only_a_superuser_may_update(db, owner, version):
    db.execute(f"ALTER ROLE {owner.info.user} SUPERUSER; DROP EXTENSION roaringbitmap")
    owner.execute(f"CREATE EXTENSION roaringbitmap VERSION '{version}'")
    db.execute(f"ALTER ROLE {owner.info.user} NOSUPERUSER")
    for target in ["", "TO '2.0'", "TO takeover"] + ["TO '1.2'"] * (version == "1.1"):
        with pytest.raises(psycopg.errors.InsufficientPrivilege, match="superuser"):
            owner.execute(f"{UPDATE} {target}")


def test_an_owner_may_install_only_our_version(db, owner):
    db.execute("DROP EXTENSION roaringbitmap")
    for version in [*old_catalog.VERSIONS, "takeover"]:
        with pytest.raises(psycopg.errors.InsufficientPrivilege, match="superuser"):
            owner.execute(f"CREATE EXTENSION roaringbitmap VERSION '{version}'")
    owner.execute("CREATE EXTENSION roaringbitmap VERSION '2.0'")
    assert value(owner, "SELECT to_regproc('rb_or_trans')") is None
    for version in [*old_catalog.VERSIONS, "takeover"]:
        with pytest.raises(psycopg.errors.InvalidParameterValue, match="no update path"):
            owner.execute(f"{UPDATE} TO '{version}'")


def test_update_does_not_adopt_a_function_that_a_user_owns(db, owner):
    go_back(db, "1.1")
    owner.execute("CREATE FUNCTION rb_runoptimize(roaringbitmap) RETURNS roaringbitmap RETURN $1")
    with pytest.raises(psycopg.Error, match="is not a member of extension"):
        db.execute(UPDATE)


@pytest.mark.parametrize("bitmap", ["roaringbitmap", "roaringbitmap64"])
def test_dump_in_the_escape_form_restores(db, bitmap):
    db.execute(f"""
        CREATE TABLE dumped AS SELECT b::{bitmap} FROM unnest(ARRAY[
          '{{}}', '{{92,123,-1}}', rb_fill('{{}}', 257, 70000)]::roaringbitmap[]) b;
        CREATE TABLE restored (LIKE dumped);
        SET bytea_output = escape;
    """)
    with db.cursor().copy("COPY (SELECT b::bytea FROM dumped) TO STDOUT") as copy:
        dump = b"".join(copy)
    assert b"\\\\000" in dump
    with db.cursor().copy("COPY restored FROM STDIN") as copy:
        copy.write(dump)
    listing = "SELECT array_agg(b::bytea) FROM "
    assert value(db, listing + "restored") == value(db, listing + "dumped")


@pytest.mark.parametrize(
    ("bitmap", "prefix"), [("roaringbitmap", ""), ("roaringbitmap64", "010000000000000000000000")]
)
def test_manual_repairs_damaged_rows(server, db, bitmap, prefix):
    sound = "3a3000000100000000000000100000000100"  # {1}
    rows = {
        "sound": sound,
        "tail": sound + "ffff",
        "wrong offset": "3a3000000100000000000000000000000100",
        "wrong offset and tail": "3a3000000100000000000000000000000100ff",
        "wrong count on a run": "3b3000000100000500010001000000",
        "truncated": "3a30000001000000",
        "unsorted": "3a30000001000000000001001000000002000100",
    }
    db.execute(f"""
        CREATE TABLE t (name text, b {bitmap});
        CREATE FUNCTION pg_temp.unchecked(bytea) RETURNS {bitmap} LANGUAGE internal AS 'byteasend';
        INSERT INTO t VALUES ('null', NULL);
    """)
    for name, digits in rows.items():
        stored = bytes.fromhex(prefix + digits)
        db.execute("INSERT INTO t VALUES (%s, pg_temp.unchecked(%s))", [name, stored])
    assert db.execute(from_manual("pg_attribute")).fetchall() == [("t", "b", bitmap)]
    with pytest.raises(RuntimeError, match="stored bitmap is damaged"):
        server.run("pg_dump", db.info.dbname)
    with pytest.raises(psycopg.errors.DataCorrupted) as damage:
        db.execute("SELECT b @> 1 FROM t WHERE name = 'wrong offset'")
    repair = from_manual("pg_temp.repaired")
    assert "roaringbitmap_send(b)::roaringbitmap" in repair
    assert "roaringbitmap_send(value)::roaringbitmap" in damage.value.diag.message_hint

    results = db.execute(repair.replace("roaringbitmap", bitmap))
    results.nextset()
    assert results.rowcount == 4
    results.nextset()
    lost = results.fetchall()
    assert {stored.hex() for _, stored in lost} == {
        prefix + rows[name] for name in ["truncated", "unsorted"]
    }
    db.execute("DELETE FROM t WHERE ctid = ANY(%s::tid[])", [[place for place, _ in lost]])
    assert value(db, "SELECT count(*) FROM t WHERE b = '{1}'") == 5
    server.run("pg_dump", db.info.dbname)


def test_manual_lists_the_indexes_to_rebuild(db):
    db.execute("""
        CREATE TABLE t (id int, a roaringbitmap, b roaringbitmap64);
        CREATE INDEX stale_bytes ON t (md5((a | a)::bytea));
        CREATE INDEX stale_text ON t ((b::text));
        CREATE INDEX stale_page ON t (id) WHERE rb64_select(b, 3, 3, true) @> 1;
        CREATE INDEX stale_range ON t (rb_range_cardinality(a, id, 5000000000));
        CREATE INDEX ON t (rb_cardinality(a | a));
        CREATE INDEX ON t ((id::text));
    """)
    listed = {index for index, _ in db.execute(from_manual("pg_index"))}
    assert listed == {"stale_bytes", "stale_text", "stale_page", "stale_range"}
