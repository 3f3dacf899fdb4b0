"""A dictionary as a reference table."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from harness import value, wait_until


def encode(db, keys):
    return value(db, f"SELECT rb_dictionary_encode('scratch.ids', '{keys}')::integer[]")


@pytest.mark.parametrize("rb", ["rb", "rb64"])
def test_loads_join_to_it_on_the_workers(db, rb):
    db.execute(f"""
        SELECT create_reference_table({rb}_dictionary_create('ids'));
        CREATE TABLE facts (day int, buyer text);
        SELECT create_distributed_table('facts', 'buyer');
        INSERT INTO facts SELECT n % 2, 'b' || n % 500 FROM generate_series(1, 2000) n""")
    encoded = f"{rb}_dictionary_encode('ids', '{{z,b7,z}}')"
    assert value(db, f"SELECT ARRAY(SELECT {rb}_dictionary_decode('ids', {encoded}))") == [
        "z",
        "b7",
    ]
    add = f"SELECT {rb}_dictionary_add('ids', 'facts', 'buyer')"
    assert [value(db, add), value(db, add)] == [499, 0]

    load = f"SELECT {rb}_build_agg(id)::bigint[] FROM facts JOIN ids ON key = buyer"
    assert value(db, load) == list(range(1, 501))
    assert "Task Count: 8" in str(db.execute(f"EXPLAIN {load}").fetchall())
    assert value(db, f"SELECT {rb}_dictionary_decode('ids', '{{1,9999}}')") == "b7"


@pytest.fixture
def other(cluster, db):
    db.execute("SELECT create_reference_table(rb_dictionary_create('ids'))")
    with cluster.coordinator.connect() as connection:
        yield connection


def test_loaders_queue_until_commit(db, other):
    with ThreadPoolExecutor() as pool:
        with db.transaction():
            assert encode(db, "{a,b}") == [0, 1]
            second = pool.submit(encode, other, "{b,c}")
            wait_until(db, "SELECT bool_or(NOT granted) FROM pg_locks")
        assert second.result() == [1, 2]


def test_a_stale_snapshot_gives_no_id_twice(db, other):
    db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
    assert value(db, "SELECT count(*) FROM ids") == 0
    encode(other, "{a}")
    with pytest.raises(psycopg.errors.SerializationFailure):
        encode(db, "{b}")
    db.execute("ROLLBACK")
    assert encode(db, "{b}") == [1]
