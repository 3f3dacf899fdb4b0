"""Standbys and logical subscribers hold the same sets."""

import pytest
from sample_table import (
    add_samples,
    all_samples,
    check_indexes,
    create_samples,
    index_samples,
    sound_samples,
)

from harness import Server, wait_until

# Each leaves one of the two bitmaps alone, and an unchanged TOASTed value is not sent again.
CHANGES = """
    UPDATE samples SET narrow = narrow | -1, members = array_remove(members, -1) || -1;
    UPDATE samples SET wide = wide | -1;
    DELETE FROM samples WHERE id < 100 AND id % 2 = 0;
"""
REMAINING = [number for number in all_samples(0, 100) if number >= 100 or number % 2 == 1]


@pytest.fixture(scope="module")
def server(installation):
    settings = {"wal_level": "logical", "wal_retrieve_retry_interval": "200ms"}
    with Server(installation, settings) as server:
        yield server


def test_standby(server, db):
    create_samples(db)
    add_samples(db)
    index_samples(db)
    with (
        Server(server.installation, standby_of=server) as standby,
        standby.connect(db.info.dbname) as reader,
    ):
        assert sound_samples(reader) == all_samples(0)
        add_samples(db, 100)
        db.execute(CHANGES)
        wait_until(reader, f"SELECT count(*) = {len(REMAINING)} FROM samples")
        assert sound_samples(reader) == REMAINING
        check_indexes(reader)


@pytest.mark.parametrize(
    ("output_format", "binary", "identity"),
    [("bytea", False, "FULL"), ("array", False, "DEFAULT"), ("bytea", True, "FULL")],
)
def test_logical_subscriber(server, db, output_format, binary, identity):
    name = f"subscriber_of_{db.info.dbname}"
    create_samples(db)
    add_samples(db)
    db.execute(f"""
        ALTER DATABASE {db.info.dbname} SET roaringbitmap.output_format = '{output_format}';
        ALTER DATABASE {db.info.dbname} SET bytea_output = escape;
        ALTER TABLE samples REPLICA IDENTITY {identity};
        CREATE PUBLICATION everything FOR TABLE samples""")
    db.execute(f"CREATE DATABASE {name}")
    # A subscription cannot make its own slot on the server where it is.
    db.execute(f"SELECT pg_create_logical_replication_slot('{name}', 'pgoutput')")

    with server.connect(name) as subscriber:
        subscriber.execute("CREATE EXTENSION roaringbitmap")
        create_samples(subscriber)
        if identity == "FULL":  # so that rows are found by comparing their bitmaps
            subscriber.execute("ALTER TABLE samples DROP CONSTRAINT samples_pkey")
        subscriber.execute(f"""
            CREATE SUBSCRIPTION {name} CONNECTION '{server.conninfo(db.info.dbname)}'
            PUBLICATION everything WITH (create_slot = false, binary = {binary})""")
        wait_until(subscriber, "SELECT srsubstate IN ('s', 'r') FROM pg_subscription_rel")
        assert sound_samples(subscriber) == all_samples(0)

        add_samples(db, 100)
        db.execute(CHANGES)
        wait_until(subscriber, f"SELECT count(*) = {len(REMAINING)} FROM samples")
        assert sound_samples(subscriber) == REMAINING
        subscriber.execute(f"DROP SUBSCRIPTION {name}")
