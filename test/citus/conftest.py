import pytest

from harness import CitusCluster


@pytest.fixture(scope="session")
def cluster(installation):
    """A coordinator and two workers, with the extension. New tables have eight shards."""
    if not installation.has_extension("citus"):
        pytest.skip("Citus is not installed: set PG_CONFIG to a PostgreSQL that has it")
    with CitusCluster(installation, {"citus.shard_count": 8}) as cluster:
        with cluster.coordinator.connect() as connection:
            connection.execute("CREATE EXTENSION roaringbitmap")
            connection.execute("CREATE EXTENSION IF NOT EXISTS citus_columnar")
        yield cluster


@pytest.fixture
def db(cluster):
    """An autocommit connection to the coordinator. New objects go to a schema of the test's own."""
    earlier_crashes = cluster.crashes()
    with cluster.coordinator.connect() as connection:
        connection.execute("CREATE SCHEMA scratch; SET search_path = scratch, public")
        yield connection
    assert cluster.crashes() == earlier_crashes
    with cluster.coordinator.connect() as connection:
        connection.execute("DROP SCHEMA scratch CASCADE")
