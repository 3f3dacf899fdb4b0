"""Throwaway PostgreSQL servers, for the tests and the demo."""

from harness.citus import CitusCluster
from harness.installation import REPOSITORY, Installation
from harness.queries import Connection, plan_of, value, wait_until
from harness.server import Server, clear_libpq_environment

__all__ = [
    "REPOSITORY",
    "CitusCluster",
    "Connection",
    "Installation",
    "Server",
    "clear_libpq_environment",
    "plan_of",
    "value",
    "wait_until",
]
