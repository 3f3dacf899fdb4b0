"""Members as SQL writes them."""

from collections.abc import Iterable


def signed(number: int, bits: int) -> int:
    """The low bits of a number, read as signed."""
    half = 1 << bits - 1
    return (number + half) % (2 * half) - half


def listed(members: Iterable[int], bits: int) -> list[int]:
    """The same bits as signed numbers, in the unsigned order in which bitmaps list them."""
    return [signed(member, bits) for member in sorted({member % 2**bits for member in members})]


def braced(members: Iterable[object]) -> str:
    """The text of a bitmap or an array: {1,2,3}."""
    return "{" + ",".join(map(str, members)) + "}"
