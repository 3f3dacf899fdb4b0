"""The hash as docs/indexes.md defines it, from a list of unsigned members."""

import itertools
import struct

WORD = 2**64


def mix(state: int, x: int, y: int) -> int:
    high, low = divmod((x ^ 0x9E3779B97F4A7C15) * (y ^ state), WORD)
    return high ^ low


def smallest_form(values: list[int]) -> bytes:
    runs = [
        [value for _, value in run]
        for _, run in itertools.groupby(enumerate(values), lambda pair: pair[1] - pair[0])
    ]
    if 2 + 4 * len(runs) < min(2 * len(values), 8192):
        return b"".join(struct.pack("<HH", run[0], len(run) - 1) for run in runs)
    if len(values) <= 4096:
        return struct.pack(f"<{len(values)}H", *values)
    return sum(1 << value for value in values).to_bytes(8192, "little")


def defined_hash(members: list[int], seed: int) -> int:
    state = 0x243F6A8885A308D3 ^ (seed % WORD)
    for key, group in itertools.groupby(sorted(members), lambda member: member >> 16):
        values = [member % 65536 for member in group]
        form = smallest_form(values)
        state = mix(state, key, len(form) * 2**32 + len(values))
        for x, y in struct.iter_unpack("<QQ", form + bytes(-len(form) % 16)):
            state = mix(state, x, y)
    return mix(state, 0, 0)
