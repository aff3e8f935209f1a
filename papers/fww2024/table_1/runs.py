"""The ways to read the protocol of Table 1, and our runs of each.

The paper's two (1+1) EAs, the NA and BINA, train a neuron on Quarter, the problem that labels a
quarter of the circle positive. A run at the resolution, or *size*, r has k = r/2 rounds. Each adds
one point, and lasts until the neuron has few enough errors on the points so far. The NA evolves a
bias, and BINA has none. A `Row` sums up a sample of runs by its mean, deviation and so on.

The time T counts the offspring of all rounds. Each round also evaluates the parent anew, on the
grown set of points. The paper may have counted that too, which gives the time T + k.
"""

from dataclasses import dataclass, replace
from functools import cache

from neurodrift import Effort, Setting

from ..shared.type_names import Row
from .published import PUBLISHED_RUNS, SIZES


@dataclass(frozen=True)
class Reading:
    """One way to read the protocol."""

    algorithm: str  # "na" or "bina"
    errors: int  # the misclassified points with which a round may end. The paper's text says 1.
    counts_rounds: bool = False  # whether the time is T + k, and not T

    def __str__(self) -> str:
        name = {"na": "the NA", "bina": "BINA"}[self.algorithm]
        errors = {1: "one error", 2: "two errors"}[self.errors]
        description = f"{name} with {errors}"
        if self.counts_rounds:
            description += " and T + k"
        return description


@dataclass(frozen=True)
class Columns:
    """Our runs at one size, summarised for each column of the table."""

    time: Row  # the iterations of all rounds together
    correct: Row  # the points that the final neuron gets right
    true_fitness: Row  # its fitness on the whole circle


@cache
def run_protocol(effort: Effort, reading: Reading) -> list[Columns]:
    """Return our runs under this reading, for each size of the table."""
    if reading.counts_rounds:
        uncounted = run_protocol(effort, replace(reading, counts_rounds=False))
        return [_add_rounds_to_time(effort, columns) for columns in uncounted]

    bias = "free" if reading.algorithm == "na" else "0"
    setting = Setting(
        algorithm=reading.algorithm, bias=bias, evaluation="rounds", errors=reading.errors
    )
    simulation = effort.simulate(
        setting, SIZES, runs=effort.pick(quick=2, standard=5, deep=50) * PUBLISHED_RUNS
    )
    # `row.final` has, by name, an array of the values with which the runs ended.
    return [
        Columns(
            time=row,
            correct=effort.summarise(row.r, row.final["correct"]),
            true_fitness=effort.summarise(row.r, 1 - row.final["loss"]),
        )
        for row in simulation.rows
    ]


def _add_rounds_to_time(effort: Effort, columns: Columns) -> Columns:
    """Return the same runs, with one more iteration for each of their r/2 rounds."""
    r = columns.time.r
    return replace(columns, time=effort.summarise(r, columns.time.times + r // 2))
