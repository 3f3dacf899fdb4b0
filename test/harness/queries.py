"""Short ways for a test to ask a server."""

import time
from typing import Any, LiteralString

import psycopg

PATIENCE_SECONDS = 60


def value(connection: psycopg.Connection[Any], query: LiteralString) -> Any:
    """The one value that a query gives."""
    ((only,),) = connection.execute(query).fetchall()
    return only


def wait_until(connection: psycopg.Connection[Any], query: LiteralString) -> None:
    """Repeats a query until it gives true."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not value(connection, query):
        if time.monotonic() > deadline:
            raise TimeoutError(f"this never became true: {query}")
        time.sleep(0.02)
