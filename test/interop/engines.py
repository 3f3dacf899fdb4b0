"""The other systems, each in a child process. `make test-interop` installs them."""

import json
import os
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from harness import REPOSITORY

HERE = Path(__file__).parent


class Dialogue:
    """A program that answers each line with a line, and ends with its input."""

    def __init__(self, command: list[str], folder: Path) -> None:
        self._process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()

    def ask(self, line: str) -> str:
        print(line, file=self._process.stdin, flush=True)
        assert self._process.stdout
        answer: str = self._process.stdout.readline()
        if not answer:
            raise RuntimeError(f"{self._process.args!r} ended with status {self._process.wait()}")
        return answer.removesuffix("\n")


class ClickHouse(Dialogue):
    """Its data, and the files that its statements name, are in `folder`."""

    def __init__(self, folder: Path) -> None:
        super().__init__(["node", str(HERE / "clickhouse.js")], folder)

    def query(self, statement: str) -> list[list[str]]:
        answer = json.loads(self.ask(json.dumps(statement)))
        if "error" in answer:
            raise RuntimeError(answer["error"])
        return [line.split("\t") for line in answer["output"].splitlines()]


class Java:
    """Compiles into `folder`, against Spark, its copy of RoaringBitmap, and pgJDBC."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        [roaring] = (REPOSITORY / ".deps" / "spark").rglob("RoaringBitmap-*.jar")
        jars = [roaring, REPOSITORY / os.environ["JDBC_JAR"], roaring.with_name("*")]
        self._class_path = ["-cp", os.pathsep.join(map(str, [folder, *jars]))]

    def compile(self, sources: Iterable[Path]) -> None:
        options = ["-J-XX:TieredStopAtLevel=1", "-proc:none", "-d", str(self._folder)]
        subprocess.run(["javac", *self._class_path, *options, *sources], check=True)

    def command(self, *arguments: str) -> list[str]:
        # These programs end before the optimizing compiler would pay.
        return ["java", "-XX:TieredStopAtLevel=1", *self._class_path, *arguments]
