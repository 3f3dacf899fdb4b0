"""Seeded random SQL against Python's sets, over every way that a value can be stored."""

import functools
import operator
import random
from bisect import bisect_right

import pytest
from psycopg import errors
from widths import NAMES, both_widths

from members import braced, listed, signed

pytestmark = both_widths

OPERATORS = {"&": operator.and_, "|": operator.or_, "#": operator.xor, "-": operator.sub}
OPERATION_NAMES = {"&": "and", "|": "or", "#": "xor", "-": "andnot"}
STORAGES = ("external", "extended", "main")
SETS = 12


class World:
    """A table of random sets, and random expressions over two of its rows, `x` and `y`.

    Members are unsigned here. An expression is its SQL and a function of the two rows' sets.
    """

    def __init__(self, db, bits, seed):
        self.db = db
        self.bits = bits
        self.end = 2**bits
        self.rb = NAMES[bits].rb
        self.type = NAMES[bits].bitmap
        self.random = random.Random(seed)
        self.sets = [frozenset(), *(self.random_set() for _ in range(SETS - 1))]

        db.execute(f"CREATE TABLE sets (id int, {', '.join(f'{s} {self.type}' for s in STORAGES)})")
        for storage in STORAGES:
            db.execute(f"ALTER TABLE sets ALTER {storage} SET STORAGE {storage}")
        for number, members in enumerate(self.sets):
            self.insert(number, members)

    def insert(self, number, members):
        self.db.execute(
            f"INSERT INTO sets SELECT %s, b, b, b FROM CAST(%s::text AS {self.type}) b",
            [number, self.text(members)],
        )

    def listed(self, members):
        return listed(members, self.bits)

    def text(self, members):
        return braced(signed(member, self.bits) for member in members)

    def place(self):
        anchor = self.random.choice([0, 0, 0, 2**31, 2**32, 2**63])
        offset = self.random.choice([-65536, -4097, -1, 0, 1, 4096, 65535, 65536, 70000])
        return (anchor + offset) % self.end

    def random_set(self):
        members = set()
        for _ in range(self.random.randint(1, 4)):
            start = self.place()
            count = self.random.choice([1, 2, 30, 30, 700, 4096, 4097, 5000])
            if self.random.random() < 0.5:
                part = self.random.sample(range(self.random.choice([8000, 65536])), count)
            else:
                step = self.random.choice([1, 1, 2, 8])  # runs, or bytes that compress well
                part = range(0, count * step, step)
            members.update((start + offset) % self.end for offset in part)
        return frozenset(members)

    def member(self):
        if self.random.random() < 0.5:
            return self.place()
        return self.random.choice(tuple(self.random.choice(self.sets[1:])))

    def sql_member(self, member):
        return f"'{signed(member, self.bits)}'::int{self.bits // 8}"

    def span(self, longest):
        """SQL for a range's two bounds, and its positions."""
        start = self.member()
        stop = min(start + self.random.randint(1, longest), self.end)
        bounds = (f"'{signed(bound, 64)}'" for bound in (start, stop))
        return ", ".join(bounds), range(start, stop)

    def leaf(self):
        row = self.random.choice("xxyyc")
        if row == "c":
            members = self.random.choice(self.sets)
            return f"'{self.text(members)}'::{self.type}", lambda x, y: members
        return f"{row}.{self.random.choice(STORAGES)}", lambda x, y: x if row == "x" else y

    def expression(self, depth):
        if depth == 0 or self.random.random() < 0.2:
            return self.leaf()
        sql, value = self.expression(depth - 1)
        if self.random.random() < 0.3:
            sql, change = self.changed(sql)
            return sql, lambda x, y: change(value(x, y))
        other_sql, other = self.expression(depth - 1)
        symbol = self.random.choice("&||##-")
        spellings = [
            f"({sql} {symbol} {other_sql})",
            f"{self.rb}_{OPERATION_NAMES[symbol]}({sql}, {other_sql})",
        ]
        return self.random.choice(spellings), lambda x, y: OPERATORS[symbol](
            value(x, y), other(x, y)
        )

    def changed(self, b):
        """A function of one bitmap that gives another."""
        rb, member = self.rb, self.member()
        wide_sql, wide = self.span(self.random.choice([100, 100_000, self.end]))
        narrow_sql, narrow = self.span(self.random.choice([3, 5000]))
        distance = self.random.choice([1, -1, 65536, 70001, -4097, 2**31, -(2**32)])
        limit, offset = self.random.choice([1, 100, 6000]), self.random.choice([0, 1, 4096])
        reverse = self.random.random() < 0.5

        def shifted(s, by):
            return {m + by for m in s if 0 <= m + by < self.end}

        def page(s):
            return set(sorted((m for m in s if m in wide), reverse=reverse)[offset:][:limit])

        return self.random.choice(
            [
                (f"({b} | {self.sql_member(member)})", lambda s: s | {member}),
                (f"({b} - {self.sql_member(member)})", lambda s: s - {member}),
                (f"({b} >> {distance})", lambda s: shifted(s, distance)),
                (f"({b} << {distance})", lambda s: shifted(s, -distance)),
                (f"{rb}_range({b}, {wide_sql})", lambda s: {m for m in s if m in wide}),
                (f"{rb}_clear({b}, {wide_sql})", lambda s: {m for m in s if m not in wide}),
                (f"{rb}_fill({b}, {narrow_sql})", lambda s: s | set(narrow)),
                (f"{rb}_flip({b}, {narrow_sql})", lambda s: s ^ set(narrow)),
                (f"{rb}_select({b}, {limit}, {offset}, {reverse}, {wide_sql})", page),
                (f"{rb}_runoptimize({b})", lambda s: s),
                (f"{rb}_build({rb}_to_array({b}))", lambda s: s),
                (f"{b}::text::{self.type}", lambda s: s),
                (f"{b}::bytea::{self.type}", lambda s: s),
            ]
        )

    def questions(self, a, b):
        """Pairs of SQL over two bitmaps, and the answer as a function of two sets."""
        rb, member = self.rb, self.member()
        m = self.sql_member(member)
        bounds, span = self.span(self.random.choice([100_000, self.end]))
        symbol = self.random.choice("&|#-")
        return [
            (f"{rb}_to_array({a})", lambda s, t: self.listed(s)),
            (f"ARRAY(SELECT {rb}_iterate({a}) LIMIT 5000)", lambda s, t: self.listed(s)[:5000]),
            (f"{rb}_cardinality({a})", lambda s, t: len(s)),
            (f"{rb}_is_empty({a})", lambda s, t: not s),
            (f"{rb}_min({a})", lambda s, t: signed(min(s), self.bits) if s else None),
            (f"{rb}_max({a})", lambda s, t: signed(max(s), self.bits) if s else None),
            (f"{a} @> {m}", lambda s, t: member in s),
            (f"{rb}_rank({a}, {m})", lambda s, t: bisect_right(sorted(s), member)),
            (f"{rb}_index({a}, {m})", lambda s, t: sorted(s).index(member) if member in s else -1),
            (f"{rb}_range_cardinality({a}, {bounds})", lambda s, t: sum(m in span for m in s)),
            (f"{a} @> {b}", operator.ge),
            (f"{a} <@ {b}", operator.le),
            (f"{a} = {b}", operator.eq),
            (f"{a} && {b}", lambda s, t: not s.isdisjoint(t)),
            (
                f"{rb}_{OPERATION_NAMES[symbol]}_cardinality({a}, {b})",
                lambda s, t: len(OPERATORS[symbol](s, t)),
            ),
            (
                f"nullif({rb}_jaccard_dist({a}, {b}), 'NaN')",
                lambda s, t: len(s & t) / len(s | t) if s or t else None,
            ),
        ]

    def check(self, depth, xs, ys):
        """One query. Each `x` meets each `y`, so that arguments repeat from row to row."""
        (a_sql, a), (b_sql, b) = self.expression(depth), self.expression(depth // 2)
        listing, *others = self.questions(a_sql, b_sql)
        asked = [listing, *self.random.sample(others, 6)]
        rows = self.db.execute(
            f"SELECT x.id, y.id, {', '.join(sql for sql, _ in asked)} FROM sets x, sets y"
            " WHERE x.id = ANY(%s) AND y.id = ANY(%s)",
            [xs, ys],
            binary=True,
        ).fetchall()
        assert len(rows) == len(xs) * len(ys)
        for x, y, *answers in rows:
            s, t = a(self.sets[x], self.sets[y]), b(self.sets[x], self.sets[y])
            for (sql, expected), answer in zip(asked, answers, strict=True):
                agrees = answer == expected(s, t)  # pytest would take long to compare the lists
                assert agrees, f"rows {x} and {y}: {sql[:300]}"


@pytest.mark.parametrize("simd", ["none", "avx2", "avx512"])
def test_expressions(db, bits, simd):
    db.execute(f"SET roaringbitmap.max_simd = {simd}")
    world = World(db, bits, seed=f"{bits} {simd}")
    kinds = db.execute("""
        SELECT bool_or(pg_column_size(external) < 127), bool_or(pg_column_size(external) > 8192),
               bool_or(pg_column_compression(extended) IS NOT NULL) FROM sets""").fetchone()
    assert kinds == (True, True, True), "the table lacks inline, TOASTed or compressed values"

    for turn in range(40):
        world.check(turn % 4, *(world.random.sample(range(SETS), count) for count in (2, 3)))


def test_values_longer_than_a_read_window(db, bits):
    world = World(db, bits, seed=bits)
    start = 2**32 - 2**21 if bits == 64 else 0
    for number in (SETS, SETS + 1):
        world.sets.append(frozenset(start + m for m in world.random.sample(range(2**22), 140_000)))
        world.insert(number, world.sets[number])
    assert db.execute("SELECT max(pg_column_size(external)) FROM sets").fetchone()[0] > 256 * 1024
    for turn in range(4):
        world.check(turn // 2, [SETS], [SETS + 1])


def test_aggregates(db, bits):
    world = World(db, bits, seed=bits)
    rb = world.rb
    for symbol in "&|#" * 4:
        ids = world.random.sample(
            range(1, SETS), world.random.randint(1, 2 if symbol == "&" else 8)
        )
        expected = functools.reduce(OPERATORS[symbol], (world.sets[number] for number in ids))
        name, column = OPERATION_NAMES[symbol], world.random.choice(STORAGES)
        members, count = db.execute(
            f"SELECT {rb}_to_array({rb}_{name}_agg({column})),"
            f" {rb}_{name}_cardinality_agg({column}) FROM sets WHERE id = ANY(%s)",
            [ids],
            binary=True,
        ).fetchone()
        assert (members, count) == (world.listed(expected), len(expected))

    (members,) = db.execute(
        f"SELECT {rb}_to_array({rb}_build_agg(m ORDER BY hashint8(m)))"
        f" FROM sets, {rb}_iterate(external) m",
        binary=True,
    ).fetchone()
    assert members == world.listed(frozenset().union(*world.sets))


def test_binary_protocol(db, bits):
    world = World(db, bits, seed=bits)
    rows = db.execute("SELECT id, extended, extended::bytea FROM sets", binary=True).fetchall()
    assert all(sent == stored for _, sent, stored in rows)

    def copy_in(rows):
        with db.cursor().copy("COPY sets (id, main) FROM STDIN (FORMAT binary)") as copy:
            copy.set_types(["int4", "bytea"])
            for row in rows:
                copy.write_row(row)

    db.execute("TRUNCATE sets")
    copy_in(row[:2] for row in rows)
    received = db.execute(f"SELECT {world.rb}_to_array(main) FROM sets ORDER BY id", binary=True)
    assert [members for (members,) in received] == [world.listed(s) for s in world.sets]

    valid = rows[1][1]
    for bad in (b"", valid[:-1], valid + b"\0"):
        with pytest.raises(errors.InvalidBinaryRepresentation):
            copy_in([(0, bad)])
