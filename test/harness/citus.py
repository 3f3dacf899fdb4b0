"""A Citus cluster of throwaway servers."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Self

from harness.installation import Installation
from harness.server import Server

SETTINGS = {
    "shared_preload_libraries": "citus",
    "citus.enable_statistics_collection": "off",
    "citus.node_conninfo": "sslmode=disable",
    "wal_level": "logical",  # for moving shards
}


class CitusCluster:
    """A coordinator and two workers on loopback, joined in their databases named postgres."""

    def __init__(
        self, installation: Installation, settings: Mapping[str, object] | None = None
    ) -> None:
        self.nodes = [
            Server(installation, {**SETTINGS, **(settings or {})}, tcp=True) for _ in range(3)
        ]
        self.coordinator, *self.workers = self.nodes

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            for node in self.nodes:
                with stack.enter_context(node).connect() as connection:
                    connection.execute("CREATE EXTENSION citus")
            with self.coordinator.connect() as connection:
                connection.execute(
                    "SELECT citus_set_coordinator_host('127.0.0.1', %s)", [self.coordinator.port]
                )
                for worker in self.workers:
                    connection.execute("SELECT citus_add_node('127.0.0.1', %s)", [worker.port])
            self._running = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._running.close()

    def crashes(self) -> list[str]:
        return [crash for node in self.nodes for crash in node.crashes()]
