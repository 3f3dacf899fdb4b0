"""Short ways for a test to ask a server."""

import time
from typing import Any, LiteralString

import psycopg

Connection = psycopg.Connection[Any]

PATIENCE_SECONDS = 60


def value(connection: Connection, query: LiteralString) -> Any:
    """The one value that a query gives."""
    ((only,),) = connection.execute(query).fetchall()
    return only


def plan_of(connection: Connection, query: str, options: str = "VERBOSE") -> str:
    """What EXPLAIN prints, without costs."""
    lines = connection.execute(f"EXPLAIN (COSTS OFF, {options}) {query}")
    return "\n".join(line for (line,) in lines)


def wait_until(connection: Connection, query: LiteralString) -> None:
    """Repeats a query until it gives true."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not value(connection, query):
        if time.monotonic() > deadline:
            raise TimeoutError(f"this never became true: {query}")
        time.sleep(0.02)
