"""Repeats jobs and sums up their samples."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

# Once the runs of a query have taken this long, they stop early.
PATIENCE_SECONDS = 8

# A few runs of a short query would measure the scheduler, so they go on for this long.
LEAST_SECONDS = 0.1


@dataclass(frozen=True)
class Sample:
    answer: str
    seconds: float
    peak_mb: float | None = None


Runner = Callable[[], Sample]


def time_in_turn(runners: list[Runner], runs: int) -> list[Sample]:
    """Each runner's median time after a run to warm up. Taking turns spreads the noise evenly."""
    rounds = [[run() for run in runners]]
    start = time.monotonic()
    while (elapsed := time.monotonic() - start) < LEAST_SECONDS or (
        len(rounds) <= runs and elapsed < PATIENCE_SECONDS
    ):
        rounds.append([run() for run in runners])
    return [
        replace(
            samples[-1],
            answer=" or ".join(sorted({sample.answer for sample in samples})),
            seconds=statistics.median(sample.seconds for sample in samples[1:]),
        )
        for samples in zip(*rounds, strict=True)
    ]
