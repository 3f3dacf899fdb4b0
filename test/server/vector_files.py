"""Reads the files of test/vectors, which the README there describes."""

import csv
import re
from collections.abc import Iterator

from harness import REPOSITORY


def rows_of(name: str) -> list[dict[str, str]]:
    with (REPOSITORY / "test/vectors" / name).open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def expand(members: str) -> Iterator[int]:
    for first, last, step in re.findall(r"(\d+)(?:-(\d+))?(?:/(\d+))?", members):
        yield from range(int(first), int(last or first) + 1, int(step or 1))
