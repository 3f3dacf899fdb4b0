"""Seeded sets with every kind of container, at the sizes where a format changes course."""

import random
from collections.abc import Iterable, Iterator
from functools import cache


@cache
def samples(bits: int) -> list[frozenset[int]]:
    """Sets of unsigned numbers of 8, 16, 32 or 64 bits."""
    return [frozenset(member % 2**bits for member in found) for found in _draw(bits)]


def pairs(bits: int) -> list[tuple[frozenset[int], frozenset[int]]]:
    """Each sample beside a set that has part of it, and all of another sample."""
    sets = samples(bits)
    return [(one, sets[i - 3].union(sorted(one)[::3])) for i, one in enumerate(sets)]


def _draw(bits: int) -> Iterator[Iterable[int]]:
    rng = random.Random(bits)
    edges = [0, 2**16, 2**31, 2**32, 2 ** (bits - 1)]

    def scattered(count: int, base: int = 0) -> list[int]:
        return [base + low for low in rng.sample(range(2**16), count)]

    def runs(count: int, base: int = 0) -> list[int]:
        starts = rng.sample(range(0, 2**16, 32), count)
        return [base + start + i for start in starts for i in range(rng.randint(3, 30))]

    def any_container() -> list[int]:
        base = rng.choice([*edges, rng.getrandbits(bits) >> 16 << 16]) - rng.choice([0, 2**16])
        return rng.choice([scattered, runs])(rng.choice([1, 20, 400]), base)

    yield from ([], [0], [-1], [edge + step for edge in edges for step in (-1, 0)])
    # ClickHouse's small form ends at 32 members.
    for count in (2, 32, 33):
        yield range(-count // 2, count // 2)
        yield [rng.getrandbits(bits) for _ in range(count)]
    # An array ends at 4096, and a bitmap with runs has offsets from four containers on.
    yield from (scattered(4096), scattered(4097, 2 ** (bits - 1)), range(2**16))
    for count in (3, 4):
        yield [member for key in range(count) for member in runs(5, key << 16)]
    # Java's tree has a type of node for up to 4, 16, 48 and 256 children, at each byte of a key.
    for count, shift in ((4, 16), (5, 24), (16, 32), (17, 40), (48, 48), (49, 56), (256, 16)):
        yield [(branch << shift) + 7 for branch in rng.sample(range(256), count)]
    yield [rng.getrandbits(bits) for _ in range(1000)]
    for _ in range(4):
        yield scattered(5000, rng.choice(edges)) + [m for _ in range(6) for m in any_container()]
