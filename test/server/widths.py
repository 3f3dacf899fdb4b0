"""The SQL names that go with each width, for tests that run at both."""

from typing import NamedTuple

import pytest


class Names(NamedTuple):
    bitmap: str
    rb: str
    member: str

    @property
    def bits(self) -> int:
        return 64 if self.rb == "rb64" else 32


NAMES = {32: Names("roaringbitmap", "rb", "int"), 64: Names("roaringbitmap64", "rb64", "bigint")}

both_widths = pytest.mark.parametrize("bits", NAMES)
names_of_both_widths = pytest.mark.parametrize("w", NAMES.values(), ids=lambda w: w.rb)
