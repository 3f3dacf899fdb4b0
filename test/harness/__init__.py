"""Throwaway PostgreSQL servers, for the tests and the demo."""

from harness.citus import CitusCluster
from harness.installation import Installation
from harness.queries import value, wait_until
from harness.server import Server, clear_libpq_environment

__all__ = [
    "CitusCluster",
    "Installation",
    "Server",
    "clear_libpq_environment",
    "value",
    "wait_until",
]
