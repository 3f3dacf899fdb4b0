"""Loads a PostgreSQL database with what a job needs, and runs the job there."""

import re
import subprocess
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg
from psycopg.conninfo import make_conninfo

from bench.catalog import Catalog, Job
from bench.timing import Runner, Sample

SETTINGS = {"max_parallel_workers_per_gather": "0", "jit": "off", "work_mem": "256MB"}
PGBENCH_TRANSACTIONS = 2000

Connection = psycopg.Connection[tuple[Any, ...]]


class Database:
    """Keeps its tables in `schema`, where later runs find them."""

    def __init__(self, conninfo: str, schema: str, catalog: Catalog, data: Path | None) -> None:
        settings = {**SETTINGS, "search_path": f"{schema},public"}
        options = " ".join(f"-c {name}={value}" for name, value in settings.items())
        self.conninfo = make_conninfo(conninfo, options=options)
        self.catalog = catalog
        self.data = data
        with self.connect() as connection:
            connection.execute("CREATE EXTENSION IF NOT EXISTS roaringbitmap SCHEMA public")
            self.loaded = _open_schema(connection, schema)
            if not self.loaded.items() <= catalog.definitions.items():
                connection.execute(f"DROP SCHEMA {schema} CASCADE")
                self.loaded = _open_schema(connection, schema)

    def connect(self) -> Connection:
        return psycopg.connect(self.conninfo, autocommit=True, prepare_threshold=None)

    def load(self, sql: str) -> None:
        for name in self.catalog.needed_by(sql, frozenset(self.loaded)):
            definition = self.catalog.definitions[name]
            with self.connect() as connection:
                earlier_tables = _tables(connection)
                with connection.transaction():
                    connection.execute(definition)
                    if name == "real_sets" and self.data:
                        _copy_in(connection, "COPY real_sets FROM STDIN", _real_sets(self.data))
                    connection.execute("INSERT INTO loaded VALUES (%s, %s)", [name, definition])
                for table in _tables(connection) - earlier_tables:
                    connection.execute(f"VACUUM (FREEZE, ANALYZE) {table}")
                connection.execute("CHECKPOINT")
            self.loaded[name] = definition

    def as_csv(self, table: str) -> bytes:
        self.load(table)
        with self.connect() as connection:
            return _copy_out(connection, f"COPY {table} TO STDOUT (FORMAT csv)")

    @contextmanager
    def runner(self, job: Job) -> Iterator[Runner]:
        self.load(job.text())
        # A new backend for each job: what malloc kept from earlier ones can halve a time.
        with self.connect() as connection:
            if job.timed.startswith("\\set"):
                yield lambda: _run_pgbench(connection, self.conninfo, job)
            else:
                idle = _memory(connection)["RssAnon"]
                yield lambda: _run(connection, job, idle)


def _open_schema(connection: Connection, schema: str) -> dict[str, str]:
    connection.execute(f"CREATE SCHEMA IF NOT EXISTS {schema}")
    connection.execute("CREATE TABLE IF NOT EXISTS loaded (name text, definition text)")
    return dict(connection.execute("TABLE loaded").fetchall())


def _tables(connection: Connection) -> set[str]:
    listing = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema"
    return {name for (name,) in connection.execute(listing)}


def _real_sets(folder: Path) -> bytes:
    rows = []
    for path in sorted(folder.glob("*.zip")):
        with zipfile.ZipFile(path) as archive:
            for number, name in enumerate(sorted(archive.namelist())):
                rows.append(f"{path.stem}\t{number}\t{{{archive.read(name).decode().strip()}}}\n")
    return "".join(rows).encode()


def _copy_in(connection: Connection, statement: str, data: bytes) -> None:
    with connection.cursor().copy(statement) as copy:
        copy.write(data)


def _copy_out(connection: Connection, statement: str) -> bytes:
    with connection.cursor().copy(statement) as rows:
        return b"".join(rows)


def _memory(connection: Connection) -> dict[str, int]:
    """The backend's own account of its memory, in kB."""
    [(status,)] = connection.execute("SELECT pg_read_file('/proc/self/status')")
    return {name: int(size) for name, size in re.findall(r"(\w+):\s+(\d+) kB", status)}


def _answer(cursor: psycopg.Cursor[tuple[Any, ...]]) -> str:
    if cursor.description is None:
        return str(cursor.statusmessage)
    return " ".join(str(value) for row in cursor for value in row)


def _run(connection: Connection, job: Job, idle_kb: int) -> Sample:
    with connection.transaction(force_rollback=True):
        if copies := "FROM STDIN" in job.timed:
            setup, _, source = job.setup.rpartition("COPY ")
            connection.execute(setup)
            data = _copy_out(connection, f"COPY {source}")
        else:
            connection.execute(job.setup)

        start = time.perf_counter()
        if copies:
            _copy_in(connection, job.timed, data)
        elif "TO STDOUT" in job.timed:
            _copy_out(connection, job.timed)
        else:
            result = connection.execute(job.timed)
        seconds = time.perf_counter() - start

        # Linux has no high-water mark for private pages alone. The others only grow, and a second
        # run touches the same ones.
        memory = _memory(connection)
        peak_kb = memory["VmHWM"] - memory["RssShmem"] - memory["RssFile"] - idle_kb
        answer = _answer(connection.execute(job.answer) if job.answer else result)
    return Sample(answer, seconds, max(peak_kb, 0) / 1024)


def _run_pgbench(connection: Connection, conninfo: str, job: Job) -> Sample:
    connection.execute(job.setup)
    options = ["--no-vacuum", "--protocol=prepared", "--random-seed=1", "--file=-"]
    report = subprocess.run(
        ["pgbench", *options, f"--transactions={PGBENCH_TRANSACTIONS}", conninfo],
        input=job.timed,
        capture_output=True,
        text=True,
        check=False,
    )
    if report.returncode != 0:
        raise psycopg.OperationalError(report.stderr)
    [rate] = re.findall(r"^tps = ([\d.]+)", report.stdout, re.MULTILINE)
    return Sample(_answer(connection.execute(job.answer)), PGBENCH_TRANSACTIONS / float(rate))
