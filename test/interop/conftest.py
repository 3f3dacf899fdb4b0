import pytest
from engines import HERE, ClickHouse, Java

from harness import Server


@pytest.fixture(scope="session")
def server(installation):
    """ClickHouse and pgJDBC connect over TCP."""
    with Server(installation, tcp=True) as server:
        yield server


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """Where all the programs run, so that one can read what another wrote."""
    return tmp_path_factory.mktemp("interop")


@pytest.fixture(scope="session")
def clickhouse_process(folder):
    with ClickHouse(folder) as clickhouse:
        yield clickhouse


@pytest.fixture
def clickhouse(clickhouse_process, database):
    """ClickHouse, in a fresh database of the same name as PostgreSQL's."""
    clickhouse_process.query(f"CREATE DATABASE {database}")
    clickhouse_process.query(f"USE {database}")
    return clickhouse_process


@pytest.fixture(scope="session")
def java(tmp_path_factory):
    java = Java(tmp_path_factory.mktemp("classes"))
    java.compile(HERE.glob("*.java"))
    return java
