"""What was found for each query, and the table that shows it."""

import statistics
from dataclasses import dataclass

from bench.timing import Sample

HEADER = (
    f"{'query':34}{'against':>11}{'their ms':>11}{'our ms':>10}{'ratio':>9}"
    f"{'floor ms':>10}{'their MB':>10}{'our MB':>8}{'growth':>8}"
)


@dataclass
class Result:
    name: str
    ours: Sample
    rival: str = ""
    theirs: Sample | None = None
    floor: Sample | None = None
    tenth: Sample | None = None  # ours, on a tenth of the input

    @property
    def ratio(self) -> float:
        assert self.theirs
        return self.theirs.seconds / self.ours.seconds

    @property
    def sized(self) -> bool:
        return self.ours.answer.endswith(" bytes")

    @property
    def wrong(self) -> bool:
        return self.theirs is not None and not self.sized and self.theirs.answer != self.ours.answer

    @property
    def short(self) -> bool:
        near_floor = self.floor and self.ours.seconds <= 1.25 * self.floor.seconds
        return self.theirs is not None and self.ratio < 2 and not near_floor

    @property
    def growth(self) -> float | None:
        return self.ours.seconds / self.tenth.seconds if self.tenth else None


def _cell(value: float | None, width: int, decimals: int = 2) -> str:
    return " " * width if value is None else f"{value:{width}.{decimals}f}"


def row(result: Result) -> str:
    ours, theirs, floor = result.ours, result.theirs, result.floor
    cells = [
        f"{result.name:34}{result.rival:>11}",
        _cell(1000 * theirs.seconds if theirs else None, 11),
        _cell(1000 * ours.seconds, 10),
        _cell(result.ratio if theirs else None, 9),
        _cell(1000 * floor.seconds if floor else None, 10),
        _cell(theirs.peak_mb if theirs else None, 10, 1),
        _cell(ours.peak_mb, 8, 1),
        _cell(result.growth, 8, 1),
    ]
    if theirs and result.wrong:
        cells.append(f"  ANSWERS DIFFER: theirs {theirs.answer}, ours {ours.answer}")
    elif result.short:
        cells.append("  slower" if result.ratio < 1 else "  short")
    if theirs and result.sized:
        cells.append(f"  theirs {theirs.answer}, ours {ours.answer}")
    if (result.growth or 0) > 12:
        cells.append("  steep")
    return "".join(cells).rstrip()


def summary(results: list[Result]) -> str:
    lines = []
    for rival in sorted({result.rival for result in results}):
        group = [result for result in results if result.rival == rival]
        if not rival:
            lines.append(f"{len(group)} timed alone, with answers unchecked")
            continue
        ratios = [result.ratio for result in group]
        worst = min(group, key=lambda result: result.ratio)
        lines.append(
            f"{len(group)} against {rival}: geomean {statistics.geometric_mean(ratios):.2f}, "
            f"median {statistics.median(ratios):.2f}, worst {worst.ratio:.2f} ({worst.name}), "
            f"short {sum(result.short for result in group)}, "
            f"wrong {sum(result.wrong for result in group)}"
        )
    return "\n".join(lines)
