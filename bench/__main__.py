"""Times queries beside a rival and checks that the answers agree. See bench/README.md."""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
from engines import ClickHouse
from psycopg.errors import CannotCoerce, UndefinedFunction, UndefinedObject

from bench import report
from bench.catalog import HERE, SUITES, Job, read_catalog
from bench.chart import chart
from bench.clickhouse import Mirror
from bench.postgres import SETTINGS, Database
from bench.report import Result
from bench.timing import time_in_turn
from harness import CitusCluster, Installation, Server, clear_libpq_environment


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)}; by default yardstick")
    add("--only", default="", metavar="REGEX", help="run only the queries whose names match")
    add("--ours", metavar="CONNINFO", help="our database; by default on a throwaway server")
    add("--peer", metavar="CONNINFO", help="the database to compare with; by default plain SQL")
    add("--users", type=int, help="size of the data; 20,000,000 with --peer, else 1,000,000")
    add("--seed", type=int, default=1)
    add(
        "--runs", type=int, default=5, help="timed runs; more of a quick query, fewer of a slow one"
    )
    add("--growth", action="store_true", help="also time a tenth of the input")
    add("--data", type=Path, metavar="FOLDER", help="zipped real data sets")
    add("--chart", type=Path, metavar="FILE", help="draw the ratios as SVG")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no suite is named {min(unknown)}; there are {', '.join(SUITES)}")
    arguments.users = arguments.users or (20_000_000 if arguments.peer else 1_000_000)
    return arguments


@contextmanager
def throwaway_server(citus: bool) -> Iterator[str]:
    clear_libpq_environment()
    with Installation() as installation:
        installation.install_extension()
        os.environ["PATH"] = f"{installation.bindir}:{os.environ['PATH']}"
        settings = {**SETTINGS, "shared_buffers": "2GB", "max_wal_size": "8GB"}
        if not citus:
            with Server(installation, settings) as server:
                yield server.conninfo()
        elif installation.has_extension("citus"):
            with CitusCluster(installation, settings) as cluster:
                yield cluster.coordinator.conninfo()
        else:
            sys.exit("Citus is not installed: set PG_CONFIG to a PostgreSQL that has it")


class Benchmark:
    def __init__(self, arguments: argparse.Namespace, conninfo: str, stack: ExitStack) -> None:
        def database(conninfo: str, users: int) -> Database:
            files = [HERE / "tables.sql", *SUITES.values()]
            catalog = read_catalog(files, seed=arguments.seed, users=users)
            schema = f"bench_{arguments.seed}_{users}".replace("-", "minus")
            return Database(conninfo, schema, catalog, arguments.data)

        self.runs: int = arguments.runs
        self.ours = database(conninfo, arguments.users)
        self.peer = database(arguments.peer, arguments.users) if arguments.peer else None
        self.tenth = database(conninfo, arguments.users // 10) if arguments.growth else None
        if "clickhouse" in arguments.suites:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            self.mirror = Mirror(stack.enter_context(ClickHouse(folder)), folder, self.ours)

    def measure(self, suite: str, name: str) -> Result:
        jobs = self.ours.catalog.suites[suite][name]
        if "clickhouse" in jobs:
            return self._beside(suite, name, "clickhouse", self.mirror, jobs["clickhouse"])
        if self.peer:
            try:
                return self._beside(suite, name, "peer", self.peer, jobs.get("peer", jobs["ours"]))
            except (UndefinedFunction, UndefinedObject, CannotCoerce):
                pass  # The peer lacks the feature. If we do, the error comes again below.
        return self._beside(suite, name, "plain", self.ours, jobs.get("plain"))

    def _beside(
        self, suite: str, name: str, rival: str, place: Database | Mirror, job: Job | None
    ) -> Result:
        jobs = self.ours.catalog.suites[suite][name]
        with ExitStack() as stack:
            runners = {"theirs": stack.enter_context(place.runner(job))} if job else {}
            runners["ours"] = stack.enter_context(self.ours.runner(jobs["ours"]))
            if "floor" in jobs:
                runners["floor"] = stack.enter_context(self.ours.runner(jobs["floor"]))
            if self.tenth:
                smaller = self.tenth.catalog.suites[suite][name]["ours"]
                runners["tenth"] = stack.enter_context(self.tenth.runner(smaller))
            samples = time_in_turn(list(runners.values()), self.runs)
        return Result(name, rival=rival if job else "", **dict(zip(runners, samples, strict=True)))


def main() -> int:
    arguments = parse_arguments()
    results: list[Result] = []
    failures = 0
    with ExitStack() as stack:
        ours = arguments.ours or stack.enter_context(throwaway_server("citus" in arguments.suites))
        benchmark = Benchmark(arguments, ours, stack)
        catalog = benchmark.ours.catalog
        print(report.HEADER)
        for suite in arguments.suites or ["yardstick"]:
            for name, jobs in catalog.suites[suite].items():
                if not re.search(arguments.only, name):
                    continue
                if not arguments.data and "real_sets" in catalog.needed_by(jobs["ours"].text()):
                    print(f"{name:34} skipped: needs --data")
                    continue
                try:
                    results.append(benchmark.measure(suite, name))
                    print(report.row(results[-1]), flush=True)
                except psycopg.Error as error:
                    failures += 1
                    print(f"{name:34} FAILED: {error}", flush=True)

    print(report.summary(results))
    if arguments.chart:
        arguments.chart.write_text(chart(results, "peer" if arguments.peer else "plain"))
    return int(failures > 0 or not results or any(result.wrong for result in results))


if __name__ == "__main__":
    sys.exit(main())
