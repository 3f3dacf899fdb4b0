"""Each format of Java's RoaringBitmap library, through the library itself."""

import json
import operator

import pytest
from engines import Dialogue
from samples import pairs, samples

from members import braced, listed

# A class and call of Calculator.java, our name for what it writes, and the width of our bitmap.
FORMATS = [
    ("bitmap32", "paimon", 32),
    ("tree", "paimon", 64),
    ("tree", "java_roaring64bitmap", 32),
    ("map", "java_roaring64navigablemap", 64),
    ("map", "java_roaring64navigablemap", 32),
    ("portable_map", "portable", 64),
]
SIGNED_FORMATS = [
    ("signed_map", "java_roaring64navigablemap", 64),
    ("signed_portable_map", "portable", 64),
]

OPERATIONS = {"and": operator.and_, "xor": operator.xor, "andNot": operator.sub}


@pytest.fixture(scope="module")
def calculator(java, folder):
    with Dialogue(java.command("Calculator"), folder) as calculator:
        yield calculator


class Exchange:
    def __init__(self, db, calculator, kind, name, width):
        self.db, self.calculator, self.kind, self.name = db, calculator, kind, name
        self.width = width
        self.suffix = "64" if width == 64 else ""

    def export(self, members):
        query = f"SELECT rb{self.suffix}_export(%s::roaringbitmap{self.suffix}, %s)"
        arguments = [braced(listed(members, self.width)), self.name]
        return self.db.execute(query, arguments).fetchone()[0].hex()

    def listed(self, members):
        return ",".join(map(str, listed(members, self.width)))

    def check(self, steps, expected):
        """Java ends up with these members, and so do we from its bytes. Gives the bytes."""
        members, written = self.calculator.ask(f"{self.kind} {steps}").split("\t")
        assert sorted(json.loads(members)) == sorted(listed(expected, self.width))
        query = f"SELECT rb{self.suffix}_to_array(rb{self.suffix}_import(%s, %s))"
        found = self.db.execute(query, [bytes.fromhex(written), self.name], binary=True)
        assert found.fetchone()[0] == listed(expected, self.width)
        return written


@pytest.fixture
def exchange(request, db, calculator):
    return Exchange(db, calculator, *request.param)


def through(formats):
    return pytest.mark.parametrize("exchange", formats, indirect=True, ids=str)


@through(FORMATS)
def test_java_writes_our_bytes_back_unchanged(exchange):
    for members in samples(exchange.width):
        ours = exchange.export(members)
        assert exchange.check(f"read:{ours}", members) == ours


@through(FORMATS)
def test_java_changes_what_we_wrote(exchange):
    for ours, more in pairs(exchange.width):
        fewer = set(sorted(ours)[: len(ours) // 2 : 2])
        steps = f"read:{exchange.export(ours)} add:{exchange.listed(more)}"
        exchange.check(f"{steps} remove:{exchange.listed(fewer)}", (ours | more) - fewer)


@through(FORMATS)
def test_java_unites_as_paimon_merges(exchange):
    for first, second in pairs(exchange.width):
        merge = f"or:{exchange.export(second)} optimize"
        merged = exchange.check(f"read:{exchange.export(first)} {merge}", first | second)
        exchange.check(f"read:{merged} {merge}", first | second)


@through(FORMATS + SIGNED_FORMATS)
def test_we_read_the_leftovers_of_its_operations(exchange):
    for first, second in pairs(exchange.width):
        left = exchange.check(f"add:{exchange.listed(first)}", first)
        right = exchange.check(f"add:{exchange.listed(second)} optimize", second)
        for name, operation in OPERATIONS.items():
            exchange.check(f"read:{left} {name}:{right}", operation(first, second))
