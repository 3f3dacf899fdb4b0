"""A bitmap that has changed is never answered from the cache of TOASTed values."""

import pytest

from harness import Server, value

# Every value has the same size, and `first` reads one often enough for it to be kept.
SETUP = """
    CREATE FUNCTION starting_at(first int) RETURNS roaringbitmap
      RETURN (SELECT rb_build_agg(first + i * 3) FROM generate_series(0, 9999) i);
    CREATE TABLE t (id int PRIMARY KEY, b roaringbitmap) WITH (autovacuum_enabled = off);
    CREATE FUNCTION first() RETURNS int AS $$
    DECLARE answers int[];
    BEGIN
      SELECT array_agg(DISTINCT rb_min(b - -i)) INTO answers FROM t, generate_series(1, 20) i;
      ASSERT cardinality(answers) = 1, answers;
      ASSERT EXISTS (SELECT FROM pg_backend_memory_contexts WHERE name = 'roaringbitmap cache');
      RETURN answers[1];
    END $$ LANGUAGE plpgsql;
"""
INSERT = "INSERT INTO t VALUES (1, starting_at({}))".format

CHANGES = [
    "UPDATE t SET b = b >> 1",
    f"{INSERT(2)} ON CONFLICT (id) DO UPDATE SET b = excluded.b",
    f"DELETE FROM t; {INSERT(2)}",
    f"TRUNCATE t; {INSERT(2)}",
    "UPDATE t SET b = b >> 1; CLUSTER t USING t_pkey",
    "ALTER TABLE t ALTER b TYPE roaringbitmap USING b >> 1",
    "DROP TABLE t; CREATE TABLE t AS SELECT starting_at(2) AS b",
]


@pytest.fixture
def db(db):
    db.execute(SETUP + INSERT(1))
    return db


def test_a_change_and_its_rollback(db):
    with db.transaction():
        for change in CHANGES:
            assert value(db, "SELECT first()") == 1
            with db.transaction(force_rollback=True):
                db.execute(change)
                assert value(db, "SELECT first()") == 2, change


def test_a_change_and_its_rollback_within_one_statement(db):
    db.execute(
        "DO $$ BEGIN"
        + "".join(
            f"""
            BEGIN
              ASSERT first() = 1; {change}; ASSERT first() = 2;
              RAISE division_by_zero;
            EXCEPTION WHEN division_by_zero THEN ASSERT first() = 1;
            END;"""
            for change in CHANGES
        )
        + "UPDATE t SET b = b >> 6; END $$"
    )
    assert value(db, "SELECT first()") == 7


def test_a_procedure_that_commits(db):
    db.execute("""
        DO $$
        DECLARE member int;
        BEGIN
          FOR member IN SELECT rb_iterate(b) FROM t LIMIT 5 LOOP
            ASSERT first() = member;
            UPDATE t SET b = b >> 1000;
            ASSERT first() = member + 1000;
            ROLLBACK;
            UPDATE t SET b = b >> 3;
            COMMIT;
          END LOOP;
        END $$""")
    assert value(db, "SELECT first()") == 16


def test_another_session_changes_it(server, db):
    with server.connect(db.info.dbname) as other:
        with db.transaction():
            assert value(db, "SELECT first()") == 1
            other.execute("UPDATE t SET b = b >> 1")
            assert value(db, "SELECT first()") == 2
        other.execute("UPDATE t SET b = b >> 1")
        other.execute("VACUUM FULL t")
        assert value(db, "SELECT first()") == 3


def test_a_variable_that_changes_in_place(db):
    db.execute("""
        DO $$
        DECLARE b roaringbitmap := (SELECT b FROM t);
        BEGIN
          FOR i IN 1..100 LOOP
            ASSERT rb_min(b) = i AND b @> i AND NOT b @> i - 1;
            b := b >> 1;
          END LOOP;
        END $$""")


class TestAfterOidsWrapAround:
    """A new value can then get the very TOAST pointer that a deleted one had."""

    @pytest.fixture
    def server(self, installation):
        with Server(installation) as server:
            yield server

    @pytest.fixture
    def db(self, server, database):
        """`replace()` fills an empty t with another value, under the id of its first."""
        with server.connect(database) as db:
            db.execute(f"{SETUP} SELECT lo_create(0) FROM generate_series(1, 50)")
            db.execute(f"SELECT lo_unlink(oid) FROM pg_largeobject_metadata; {INSERT(1)}")
            db.execute("VACUUM pg_largeobject_metadata")
            toast = value(db, "SELECT reltoastrelid::regclass FROM pg_class WHERE relname = 't'")
            value_id = value(db, f"SELECT max(chunk_id) FROM {toast}")
            db.execute(f"""
                CREATE PROCEDURE replace() AS $$ BEGIN
                  WHILE lo_create(0) < {value_id - 1} LOOP END LOOP;
                  {INSERT(2)};
                  ASSERT max(chunk_id) = {value_id} FROM {toast}, 'the id was not used again';
                END $$ LANGUAGE plpgsql""")
        server.stop()
        server.run("pg_resetwal", f"--next-oid={value_id - 50}", "data")
        server.start()
        with server.connect(database) as db:
            yield db

    def test_truncate_and_its_rollback(self, db):
        db.execute("""
            DO $$ BEGIN
              ASSERT first() = 1;
              TRUNCATE t; CALL replace();
              ASSERT first() = 2;
              RAISE division_by_zero;
            EXCEPTION WHEN division_by_zero THEN ASSERT first() = 1;
            END $$""")

    def test_vacuum_between_two_statements(self, server, db):
        with db.transaction(), server.connect(db.info.dbname) as other:
            assert value(db, "SELECT first()") == 1
            other.execute("DELETE FROM t")
            other.execute("VACUUM (INDEX_CLEANUP on, TRUNCATE off) t")
            other.execute("CALL replace()")
            assert value(db, "SELECT first()") == 2
