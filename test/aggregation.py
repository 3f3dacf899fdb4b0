"""The extension's aggregates as the catalog lists them, rows for them, and their right results."""

import operator
import random
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce

from harness import Connection
from members import braced

Members = frozenset[int]


@dataclass(frozen=True)
class Row:
    number: int
    team: int
    tag: str
    member: int | None
    bitmap: Members | None


# What to pass, by an argument's name or else its type. The 64-bit columns hold the same values.
ARGUMENTS = {
    "integer": "member",
    "bigint": "member64",
    "roaringbitmap": "bitmap",
    "roaringbitmap64": "bitmap64",
    "expression": "'(a & !b) | (b & c)'",
    "tag": "tag",
    "k": "2",
}


def _fold(operation: Callable[[Members, Members], Members]) -> Callable[[list[Row]], Members]:
    return lambda rows: reduce(operation, (row.bitmap or frozenset() for row in rows))


def _selected(rows: list[Row]) -> Members:
    a, b, c = ({m for row in rows if row.tag == tag for m in row.bitmap or ()} for tag in "abc")
    return frozenset((a - b) | (b & c))


def _at_least_twice(rows: list[Row]) -> Members:
    counts = Counter(member for row in rows for member in row.bitmap or ())
    return frozenset(member for member, count in counts.items() if count >= 2)


# By the middle of the name. A new aggregate fails every test until it is here.
MODELS: dict[str, Callable[[list[Row]], Members]] = {
    "build": lambda rows: frozenset(row.member for row in rows if row.member is not None),
    "or": _fold(operator.or_),
    "and": _fold(operator.and_),
    "xor": _fold(operator.xor),
    "eval": _selected,
    "at_least": _at_least_twice,
}


@dataclass(frozen=True)
class Aggregate:
    oid: int
    name: str
    arguments: tuple[str, ...]

    @property
    def call(self) -> str:
        return f"{self.name}({', '.join(self.arguments)})"

    @property
    def counts(self) -> bool:
        return self.name.endswith("_cardinality_agg")

    def shown(self, result: str) -> str:
        """SQL that turns a result of this aggregate into what `expected` gives."""
        return result if self.counts else f"{self.name.partition('_')[0]}_to_array({result})"

    def expected(self, rows: Iterable[Row]) -> list[int] | int | None:
        present = [row for row in rows if row.bitmap is not None]
        if not present:
            return None
        kind = self.name.partition("_")[2].removesuffix("_agg").removesuffix("_cardinality")
        members = MODELS[kind](present)
        return len(members) if self.counts else sorted(members, key=lambda member: member % 2**64)


def find_aggregates(db: Connection) -> list[Aggregate]:
    listing = db.execute("""
        SELECT p.oid, proname, proargnames, proargtypes::regtype[]::text[]
        FROM pg_proc p JOIN pg_depend ON classid = p.tableoid AND objid = p.oid AND deptype = 'e'
        JOIN pg_extension e ON e.oid = refobjid
        WHERE extname = 'roaringbitmap' AND prokind = 'a' ORDER BY proname""")
    found = []
    for oid, name, names, types in listing:
        keys = zip(names or types, types, strict=True)
        found.append(Aggregate(oid, name, tuple(ARGUMENTS.get(n) or ARGUMENTS[t] for n, t in keys)))
    assert {"rb_build_agg", "rb64_xor_agg"} <= {aggregate.name for aggregate in found}
    return found


def draw_rows(count: int = 120) -> list[Row]:
    """Team 0 has only NULLs, 1 has one row, and 2 has every kind of container and an empty set."""
    draw = random.Random(1)
    shared = [0, 7, 65535, 65536, 2**31 - 1, -(2**31), -1]
    large = [range(0, 9000, 2), range(4000, 9000), range(60000, 75000, 3)]
    rows = []
    for number in range(count):
        team = 1 if number == 5 else draw.choice([0, 2, 3, 3, 4, 4])
        members = {*shared, *draw.sample(range(-100, 100), 30), draw.randrange(-(2**31), 2**31)}
        if team == 2:
            members = {*members, *large.pop()} if large else members if number % 7 else set()
        tag = draw.choice("abcd")
        if team == 0 or (team != 1 and draw.random() < 0.1):
            rows.append(Row(number, team, tag, None, None))
        else:
            rows.append(Row(number, team, tag, draw.choice([*shared, number]), frozenset(members)))
    return rows


def load_rows(db: Connection, rows: list[Row]) -> None:
    """Makes the table `facts`."""
    db.execute("""
        CREATE TABLE facts (number int, team int, tag text, member int, member64 bigint,
                            bitmap roaringbitmap, bitmap64 roaringbitmap64)""")
    with db.cursor().copy("COPY facts FROM STDIN") as copy:
        for row in rows:
            text = None if row.bitmap is None else braced(row.bitmap)
            copy.write_row((row.number, row.team, row.tag, row.member, row.member, text, text))


def by_team(aggregate: Aggregate, rows: list[Row]) -> dict[int, object]:
    teams = {row.team for row in rows}
    return {team: aggregate.expected(row for row in rows if row.team == team) for team in teams}
