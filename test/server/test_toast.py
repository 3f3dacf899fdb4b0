"""The extension's own reader of TOAST pages gives what the server's usual call does."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import Server, value, wait_until

# A bitset of 8 kB for each key, and no two alike in any place, so that a misplaced chunk shows.
MAKE = """
    CREATE FUNCTION make(seed int, keys int) RETURNS roaringbitmap IMMUTABLE PARALLEL SAFE RETURN (
      SELECT rb_or_agg(pattern >> (key * 65536 + (seed * 101 + key * 7) % 4999))
      FROM (SELECT rb_build_agg(i * 6 + abs(hashint4(i) % 5)) FROM generate_series(0, 9999) i)
           AS p (pattern),
           generate_series(0, keys - 1) AS key)"""

# Concatenation fetches the bytes by the usual call. The tests read whole, in steps and in jumps.
AGREES = """
    CREATE FUNCTION agrees(stored roaringbitmap) RETURNS boolean PARALLEL SAFE AS $$
    DECLARE usual roaringbitmap := (stored::bytea || '')::roaringbitmap;
    BEGIN
      RETURN roaringbitmap_send(stored) = usual::bytea
        AND rb_max(stored) = rb_max(usual)
        AND rb_rank(stored, 1000000) = rb_rank(usual, 1000000)
        AND rb_range(stored, 70000, 2900000)::bytea = rb_range(usual, 70000, 2900000)::bytea
        AND stored = usual;
    END $$ LANGUAGE plpgsql"""

ROWS = 8
FEW_BUFFERS = {"shared_buffers": "512kB"}  # less than the largest value
AGREEING = "SELECT count(*) FROM t WHERE agrees(b)"


def create_table(db, kind=""):
    db.execute(f"{MAKE}; {AGREES}")
    db.execute(f"""
        CREATE {kind} TABLE t (id int, seed int, b roaringbitmap)
        WITH (autovacuum_enabled = off, parallel_workers = 2)""")
    return value(db, "SELECT reltoastrelid::regclass::text FROM pg_class WHERE oid = 't'::regclass")


def add_rows(db):
    db.execute(f"INSERT INTO t SELECT i, i, make(i, i * i) FROM generate_series(1, {ROWS}) i")


def chunks_fetched_as_usual(db, toast_table, query):
    """The server counts each chunk that the usual call fetches."""
    counter = f"""
        SELECT pg_stat_get_xact_tuples_fetched(indexrelid)
        FROM pg_index WHERE indrelid = '{toast_table}'::regclass"""
    with db.transaction():
        before = value(db, counter)
        db.execute(query)
        return value(db, counter) - before


@pytest.mark.parametrize("kind", ["", "UNLOGGED", "TEMPORARY"])
def test_each_kind_of_table(db, kind):
    db.execute("SET temp_buffers = 100")  # the least, and less than the table
    toast_table = create_table(db, kind)
    with db.transaction():
        add_rows(db)
        assert value(db, AGREEING) == ROWS
    assert value(db, AGREEING) == ROWS
    assert chunks_fetched_as_usual(db, toast_table, "SELECT md5(b::bytea) FROM t") > 800
    assert chunks_fetched_as_usual(db, toast_table, "SELECT md5(roaringbitmap_send(b)) FROM t") == 0


def test_every_length_of_the_last_chunk(db):
    create_table(db)
    db.execute("""
        INSERT INTO t SELECT count, 0, rb_select(spaced, count)
        FROM (SELECT rb_build_agg(i * 2) FROM generate_series(1, 3000) i) AS s (spaced),
             generate_series(1980, 2999) AS count""")
    assert value(db, AGREEING) == 1020


def test_scattered_chunks(db):
    toast_table = create_table(db)
    db.execute("""
        INSERT INTO t SELECT i, 0, rb_select(spaced, 1100 + i * 37 % 1500)
        FROM (SELECT rb_build_agg(i * 2) FROM generate_series(1, 3000) i) AS s (spaced),
             generate_series(1, 900) AS i""")
    for remainder in [2, 1]:
        db.execute(f"DELETE FROM t WHERE id % 3 = {remainder} AND seed = 0")
        db.execute("VACUUM t")
        add_rows(db)
    steps = f"""
        SELECT array_agg(DISTINCT least(greatest(step, -1), 2)::int) FROM (
          SELECT (ctid::text::point)[0]
                 - lag((ctid::text::point)[0]) OVER (PARTITION BY chunk_id ORDER BY chunk_seq)
          FROM {toast_table}) AS s (step) WHERE step IS NOT NULL"""
    assert value(db, steps) == [-1, 0, 1, 2]  # back, same page, next page, further
    assert value(db, AGREEING) == 300 + 2 * ROWS


def index_scans(db, toast_table, query):
    counter = f"""
        SELECT pg_stat_get_xact_numscans(indexrelid)
        FROM pg_index WHERE indrelid = '{toast_table}'::regclass"""
    before = value(db, counter)
    db.execute(query)
    return value(db, counter) - before


def test_only_live_values_are_found_without_the_index(server, db):
    toast_table = create_table(db)
    db.execute("INSERT INTO t VALUES (1, 1, make(1, 60))")
    read = "SELECT md5(roaringbitmap_send(b)), rb_max(b) FROM t"
    with db.transaction():
        db.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        assert index_scans(db, toast_table, read) > 0
        assert index_scans(db, toast_table, read) == 0
        with server.connect(db.info.dbname) as other:
            other.execute("DELETE FROM t")
        assert index_scans(db, toast_table, read) > 0
        assert value(db, AGREEING) == 1


def test_values_that_have_moved_since_they_were_read(db):
    """A rewrite keeps the ids of values, so what is remembered of them points past the end."""
    create_table(db)
    add_rows(db)
    for gone in [7, 2, 6, 1]:
        assert value(db, f"{AGREEING} AND b = make(id, id * id)") == value(
            db, "SELECT count(*) FROM t"
        )
        db.execute(f"DELETE FROM t WHERE id = {gone}")
        db.execute("VACUUM FULL t")
    assert value(db, AGREEING) == ROWS - 4


@pytest.mark.parametrize("storage", ["extended", "main"])
def test_compressed_values(db, storage):
    create_table(db)
    db.execute(f"""
        ALTER TABLE t ALTER b SET STORAGE {storage};
        INSERT INTO t SELECT keys, 0, rb_build_agg(i * 8)
        FROM unnest(ARRAY[1, 100]) AS keys, generate_series(1, keys * 8000) i GROUP BY keys""")
    assert value(db, f"{AGREEING} AND pg_column_compression(b) IS NOT NULL") == 2


def test_after_the_table_or_its_index_is_rebuilt(db):
    create_table(db)
    add_rows(db)
    for command in ["VACUUM FULL t", "REINDEX TABLE CONCURRENTLY t", "ALTER TABLE t SET UNLOGGED"]:
        db.execute(command)
        assert value(db, AGREEING) == ROWS


def test_an_old_snapshot_reads_what_others_have_replaced(server, db):
    create_table(db)
    add_rows(db)
    with server.connect(db.info.dbname) as reader:
        reader.execute("""
            BEGIN ISOLATION LEVEL REPEATABLE READ;
            DECLARE members CURSOR FOR SELECT rb_iterate(b) FROM t WHERE id = 3;
            MOVE 1 IN members""")
        db.execute("UPDATE t SET seed = -1, b = make(0, 2)")
        db.execute("VACUUM t")
        assert value(reader, f"{AGREEING} AND b = make(id, id * id)") == ROWS
        rest = [member for (member,) in reader.execute("FETCH ALL FROM members")]
        assert rest == value(db, "SELECT rb_to_array(make(3, 9))")[1:]


def test_under_concurrent_updates_and_vacuum(server, db):
    create_table(db)
    add_rows(db)
    db.execute("CREATE TABLE versions AS SELECT seed, b FROM t")

    def churn():
        with server.connect(db.info.dbname) as writer:
            for turn in range(40):
                with writer.transaction(force_rollback=turn % 3 == 0):
                    writer.execute(f"""
                        UPDATE t SET seed = v.seed, b = v.b FROM versions v
                        WHERE v.seed = t.seed % {ROWS} + 1 AND id % 2 = {turn % 2}""")
                writer.execute("VACUUM (INDEX_CLEANUP on, TRUNCATE off) t")

    check = """
        SELECT count(*) FROM t JOIN versions v USING (seed)
        WHERE roaringbitmap_send(t.b) = v.b::bytea AND t.b = v.b"""
    with ThreadPoolExecutor() as pool:
        writing = pool.submit(churn)
        counts = {value(db, check)}
        while not writing.done():
            counts.add(value(db, check))
        writing.result()
    assert counts == {ROWS}


def test_in_parallel_workers(db):
    create_table(db)
    db.execute("""
        SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0;
        SET parallel_leader_participation = off""")
    with db.transaction():  # the workers read what the leader has yet to commit
        add_rows(db)
        plan = value(db, f"EXPLAIN (ANALYZE, FORMAT json) {AGREEING}")
        assert plan[0]["Plan"]["Plans"][0]["Workers Launched"] > 0
        assert value(db, AGREEING) == ROWS


def test_on_a_standby(server, db):
    create_table(db)
    add_rows(db)
    with (
        Server(server.installation, FEW_BUFFERS, standby_of=server) as standby,
        standby.connect(db.info.dbname) as reader,
    ):
        assert value(reader, AGREEING) == ROWS
        db.execute("DELETE FROM t WHERE id % 2 = 0")
        db.execute("VACUUM t")
        add_rows(db)
        wait_until(reader, f"SELECT count(*) = {ROWS // 2 + ROWS} FROM t")
        assert value(reader, f"{AGREEING} AND b = make(id, id * id)") == ROWS // 2 + ROWS
