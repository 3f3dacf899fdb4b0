"""Runs a job in ClickHouse, on one thread and on rows that PostgreSQL exports."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engines import ClickHouse

from bench.catalog import Job
from bench.postgres import Database
from bench.timing import Runner, Sample


class Mirror:
    """Keeps its tables in `folder`."""

    def __init__(self, engine: ClickHouse, folder: Path, source: Database) -> None:
        self.engine = engine
        self.folder = folder
        self.source = source
        self.loaded: set[str] = set()
        engine.query("SET max_threads = 1")

    def load(self, sql: str) -> None:
        catalog = self.source.catalog
        for name in catalog.needed_by(sql):
            if name.endswith("_in_clickhouse") and name not in self.loaded:
                for table in re.findall(r"'(\w+)\.csv'", catalog.definitions[name]):
                    (self.folder / f"{table}.csv").write_bytes(self.source.as_csv(table))
                self.engine.query(catalog.definitions[name])
                self.engine.query(f"OPTIMIZE TABLE {name} FINAL")
                self.loaded.add(name)

    @contextmanager
    def runner(self, job: Job) -> Iterator[Runner]:
        def run() -> Sample:
            start = time.perf_counter()
            rows = self.engine.query(job.timed)
            seconds = time.perf_counter() - start
            return Sample(" ".join(value for row in rows for value in row), seconds)

        self.load(job.timed)
        yield run
