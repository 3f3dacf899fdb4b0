"""COPY, pg_dump and pg_upgrade keep every member."""

import os

import pytest
from sample_table import (
    add_samples,
    all_samples,
    check_indexes,
    create_samples,
    index_samples,
    sound_samples,
)

from harness import Installation, Server, value

every_output = pytest.mark.parametrize(
    ("output_format", "bytea_output"), [("bytea", "hex"), ("bytea", "escape"), ("array", "escape")]
)

# Each of these is written into a dump as SQL, which a restore runs with an empty search_path.
DEPENDANTS = """
    CREATE TABLE dependants (
      b roaringbitmap DEFAULT '{1,92,-1}' CHECK (1 <@ b),
      lower roaringbitmap GENERATED ALWAYS AS (b << 1) STORED,
      wider roaringbitmap64 GENERATED ALWAYS AS (7 | b::roaringbitmap64) STORED,
      several roaringbitmap[] DEFAULT ARRAY['{3}', '{}']::roaringbitmap[]);
    CREATE INDEX ON dependants (rb_cardinality(b & lower | '{5}')) WHERE b @> 92;
    CREATE MATERIALIZED VIEW shared AS
      SELECT rb_or_agg(narrow - '{3}') & '{1,2,3,4,5}' AS b FROM samples;
    INSERT INTO dependants DEFAULT VALUES;
"""


def fill(db):
    create_samples(db)
    add_samples(db)
    db.execute(DEPENDANTS)


def check(db):
    assert sound_samples(db) == all_samples(0)
    db.execute("INSERT INTO dependants DEFAULT VALUES; SET roaringbitmap.output_format = 'array'")
    rows = db.execute("SELECT b::text, lower::text, wider::text, several::text FROM dependants")
    assert rows.fetchall() == [("{1,92,-1}", "{0,91,-2}", "{1,7,92,-1}", '{"{3}","{}"}')] * 2
    assert value(db, "SELECT b::text FROM shared") == "{2,4}"


@every_output
@pytest.mark.parametrize("copy_format", ["text", "csv", "binary"])
def test_copy(db, copy_format, output_format, bytea_output):
    create_samples(db)
    add_samples(db)
    db.execute(f"""
        CREATE TABLE copied (LIKE samples);
        SET roaringbitmap.output_format = '{output_format}'; SET bytea_output = {bytea_output}""")
    with db.cursor().copy(f"COPY samples TO STDOUT (FORMAT {copy_format})") as copy:
        data = b"".join(copy)
    assert (b"\\x3b30" in data) == (output_format == "bytea" and copy_format != "binary")
    db.execute("RESET ALL")
    with db.cursor().copy(f"COPY copied FROM STDIN (FORMAT {copy_format})") as copy:
        copy.write(data)
    assert sound_samples(db, "copied") == all_samples(0)


@every_output
@pytest.mark.parametrize(("schema", "options"), [("public", []), ('"odd.One"', ["--inserts"])])
def test_dump_and_restore(server, db, schema, options, output_format, bytea_output):
    name = db.info.dbname
    db.execute(f"""
        CREATE SCHEMA IF NOT EXISTS {schema};
        ALTER EXTENSION roaringbitmap SET SCHEMA {schema};
        SET search_path = public, {schema};
        ALTER DATABASE {name} SET search_path = pg_catalog;
        ALTER DATABASE {name} SET roaringbitmap.output_format = '{output_format}';
        ALTER DATABASE {name} SET bytea_output = {bytea_output}""")
    fill(db)
    server.run("pg_dump", "--format=custom", "--compress=0", f"--file={name}.dump", *options, name)
    db.execute("DROP TABLE samples, dependants CASCADE; DROP EXTENSION roaringbitmap")
    db.execute(f"DROP SCHEMA IF EXISTS {schema}; CREATE SCHEMA IF NOT EXISTS public")
    server.run("pg_restore", "--exit-on-error", f"--dbname={name}", f"{name}.dump")
    check(db)


@pytest.fixture
def earlier_installation(installation, monkeypatch):
    """The PostgreSQL that UPGRADE_FROM_PG_CONFIG names, or else the one under test."""
    pg_config = os.environ.get("UPGRADE_FROM_PG_CONFIG")
    if not pg_config:
        yield installation
        return
    monkeypatch.delenv("CXX", raising=False)  # its usual build will do
    with Installation(pg_config) as earlier:
        earlier.install_extension()
        yield earlier


def test_pg_upgrade(earlier_installation, installation):
    alike = ["--data-checksums"]  # the default changed in PostgreSQL 18
    with (
        Server(earlier_installation, initdb_options=alike) as old,
        Server(installation, initdb_options=alike) as new,
    ):
        with old.connect() as db:
            db.execute("CREATE EXTENSION roaringbitmap")
            fill(db)
            index_samples(db)
            no_sync = ["--no-sync"] if db.info.server_version >= 150000 else []
        old.stop()
        new.stop()
        new.run(
            "pg_upgrade",
            "--username=postgres",
            f"--old-bindir={earlier_installation.bindir}",
            f"--old-datadir={old.data_directory}",
            f"--new-datadir={new.data_directory}",
            "--old-options=-c fsync=off",
            "--new-options=-c fsync=off",
            *no_sync,
        )
        new.start()
        with new.connect() as db:
            check(db)
            check_indexes(db)
