import itertools

import pytest

from harness import Installation, Server, clear_libpq_environment

clear_libpq_environment()
database_numbers = itertools.count(1)


@pytest.fixture(scope="session")
def installation():
    """A copy of the PostgreSQL that PG_CONFIG names, with this checkout installed."""
    with Installation() as installation:
        installation.install_extension()
        yield installation


@pytest.fixture(scope="session")
def server(installation):
    """A server that tests share. A test that stops or reconfigures a server makes its own."""
    with Server(installation) as server:
        yield server


@pytest.fixture
def database(server):
    """The name of a fresh database, with the extension, on the shared server."""
    name = f"test_{next(database_numbers)}"
    earlier_crashes = len(server.crashes())
    with server.connect() as admin:
        admin.execute(f"CREATE DATABASE {name}")
    with server.connect(name) as connection:
        connection.execute("CREATE EXTENSION roaringbitmap")
    yield name
    server.wait_until_ready()
    with server.connect() as admin:
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    assert server.crashes()[earlier_crashes:] == []


@pytest.fixture
def db(server, database):
    """An autocommit connection to `database`, as a superuser."""
    with server.connect(database) as connection:
        yield connection


@pytest.fixture(scope="module")
def shared_db(server):
    """One transaction with the extension, for a file of many small tests. It is rolled back."""
    with server.connect() as connection, connection.transaction(force_rollback=True):
        connection.execute("CREATE EXTENSION roaringbitmap")
        yield connection
