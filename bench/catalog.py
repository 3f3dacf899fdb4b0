"""Reads the SQL files, whose format README.md describes."""

import itertools
import re
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

HERE = Path(__file__).resolve().parent
SUITES = {path.stem: path for path in sorted(HERE.glob("queries/*.sql"))}

BLOCK = re.compile(r"^-- (for|define|query) ", re.MULTILINE)
VARIANT = re.compile(r"^-- (plain|peer|floor|clickhouse)\n", re.MULTILINE)
STEP = re.compile(r"^-- (setup|answer)\n", re.MULTILINE)

T = TypeVar("T")

# The values that placeholders take together, by the placeholders' names.
Loops = dict[tuple[str, ...], list[tuple[str, ...]]]


@dataclass(frozen=True)
class Job:
    """One way to get a query's answer. Only `timed` is timed."""

    timed: str
    setup: str = ""
    answer: str = ""

    def text(self) -> str:
        return f"{self.setup} {self.timed} {self.answer}"


@dataclass
class Catalog:
    definitions: dict[str, str] = field(default_factory=dict)
    # By suite, then query, then variant: "ours", "plain", "peer", "floor" or "clickhouse".
    suites: dict[str, dict[str, dict[str, Job]]] = field(default_factory=dict)

    def needed_by(self, sql: str, known: frozenset[str] = frozenset()) -> list[str]:
        """The definitions that `sql` mentions, each after those that it mentions in turn."""
        needed: list[str] = []
        for word in re.findall(r"\w+", sql):
            if word in self.definitions and word not in known and word not in needed:
                needed += [*self.needed_by(self.definitions[word], known | {word, *needed}), word]
        return needed


def read_catalog(files: list[Path], **variables: int) -> Catalog:
    catalog = Catalog()
    loops: Loops = {}
    for path in files:
        text = subprocess.check_output([HERE.parent / "scripts/expand-sql", path], text=True)
        for name, value in variables.items():
            text = re.sub(rf"(?<!:):{name}\b", str(value), text)

        queries = catalog.suites[path.stem] = {}
        for keyword, block in _split(BLOCK, text)[1:]:
            if keyword == "for":
                _add_loop(loops, block)
                continue
            for instance in _expand(block, loops):
                name, _, body = instance.partition("\n")
                if keyword == "define":
                    _add_once(catalog.definitions, name, _without_comments(body))
                else:
                    jobs = {kind or "ours": _job(part) for kind, part in _split(VARIANT, body)}
                    _add_once(queries, name, jobs)
    return catalog


def _split(heading: re.Pattern[str], text: str) -> list[tuple[str, str]]:
    """Pairs of keyword and text. What comes before the first heading has an empty keyword."""
    pieces = ["", *heading.split(text)]
    return list(zip(pieces[::2], pieces[1::2], strict=True))


def _without_comments(sql: str) -> str:
    return re.sub(r"^\s*--.*", "", sql, flags=re.MULTILINE).strip()


def _job(text: str) -> Job:
    return Job(**{step or "timed": _without_comments(sql) for step, sql in _split(STEP, text)})


def _add_once(known: dict[str, T], name: str, value: T) -> None:
    # A block with no width in it comes twice, the same both times.
    if known.setdefault(name, value) != value:
        raise ValueError(f"{name} names two different blocks: is a placeholder missing from it?")


def _add_loop(loops: Loops, block: str) -> None:
    words = shlex.split(re.split(r"\n(?!--  )", block)[0].replace("\n--", " "))
    names = tuple(words[: words.index("in")])
    for earlier in [earlier for earlier in loops if set(earlier) & set(names)]:
        del loops[earlier]
    loops[names] = list(itertools.batched(words[len(names) + 1 :], len(names)))


def _expand(block: str, loops: Loops) -> Iterator[str]:
    used = [names for names in loops if any(f"@{name}@" in block for name in names)]
    for rows in itertools.product(*(loops[names] for names in used)):
        instance = block
        for name, value in zip(itertools.chain(*used), itertools.chain(*rows), strict=True):
            instance = instance.replace(f"@{name}@", value)
        yield instance
