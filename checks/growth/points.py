"""What the growth check looks at: a mean or a quantile at each size, with its error."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from neurodrift.checks.growth.curves import FEWEST_SIZES, ROUGHNESS, Order, Ratios

FEWEST_RUNS = 10
_SECOND_ORDER = 3  # at tiny sizes, further terms change a mean by about this share, over r²
_TINY, _ENOUGH = 8, 6  # sizes below the first say little about growth, if there are enough others
_MOST_POINTS = 40


class Measured(Protocol):
    @property
    def r(self) -> int: ...
    @property
    def mean(self) -> float: ...
    @property
    def error(self) -> float: ...
    @property
    def runs(self) -> float: ...
    @property
    def censored(self) -> int: ...


class ExactMean:
    """Makes a row whose mean is exact `Measured`."""

    error, runs, censored = 0.0, math.inf, 0


@dataclass(frozen=True)
class Point:
    r: int
    value: float
    error: float
    runs: float
    censored: int  # the runs that make the value a mere lower bound
    fewest_runs: int = FEWEST_RUNS
    bound: float = 1.0

    @property
    def log_ratio(self) -> float:
        return math.log(self.value) - math.log(self.bound)

    @property
    def is_usable(self) -> bool:
        is_known = math.isfinite(self.error) and self.runs >= self.fewest_runs
        return self.r > 1 and 0 < self.value < math.inf and is_known


def mean_point(row: Measured) -> Point:
    return Point(row.r, row.mean, row.error, row.runs, row.censored)


def ratio_of(top: Measured, bottom: Measured) -> float | None:
    """Of the means. None if censoring hides one of them."""
    return top.mean / bottom.mean if bottom.mean and not (top.censored or bottom.censored) else None


def lacking(points: Sequence[Point], may_vanish: bool = False) -> str | None:
    """Why these points cannot bear a statement out. Only an upper bound lets the times vanish."""
    if censored := [point for point in points if point.censored]:
        return (
            f"{sum(point.censored for point in censored)} runs were censored, the first at "
            f"r = {censored[0].r}, so those values are lower bounds. Raise the cap, or ask about a "
            "quantile that lies below the censored runs."
        )
    fewest = max((point.fewest_runs for point in points), default=FEWEST_RUNS)
    usable = sum(point.is_usable for point in points)
    if usable < FEWEST_SIZES or any(math.isinf(point.value) for point in points):
        sampled = f" from {fewest} runs or more" * any(math.isfinite(each.runs) for each in points)
        return (
            f"It takes {FEWEST_SIZES} sizes or more, each with a positive, finite value{sampled}."
        )
    last = points[-1]
    if not last.value:
        return None if may_vanish else f"The value at the largest size, r = {last.r}, is 0."
    return None if last.is_usable else f"The largest size needs {fewest} runs or more."


def ratios_of(points: Sequence[Point], order: Order) -> Ratios:
    """Of at least four usable points."""
    if len(larger := [point for point in points if point.r >= _TINY]) >= _ENOUGH:
        points = larger
    ln_r = np.log([float(point.r) for point in points])
    logs = np.array([point.log_ratio for point in points])
    # A sample that misses its long runs also looks too precise. The neighbours' spreads steady it.
    runs = np.array([point.runs for point in points], float)
    variances = np.array([point.error / point.value for point in points]) ** 2
    sampled = np.isfinite(runs)
    if sampled.sum() > 1:
        spreads = np.pad(variances[sampled] * runs[sampled], 1, "reflect")
        variances[sampled] = np.convolve(spreads, np.ones(3) / 3, "valid") / runs[sampled]
    # Very many sizes are averaged with their neighbours, or roughness would pass for precision.
    stretches = np.arange(len(points))
    if len(points) > _MOST_POINTS:
        by_size = np.digitize(ln_r, np.linspace(ln_r[0], ln_r[-1], _MOST_POINTS // 2)[1:-1])
        by_rank = stretches * (_MOST_POINTS // 2) // len(points)
        stretches = np.unique(by_size + by_rank, return_inverse=True)[1]
    counts = np.bincount(stretches)
    ln_r, logs, variances = (np.bincount(stretches, x) / counts for x in (ln_r, logs, variances))
    sizes = np.exp(ln_r)
    errors = np.sqrt(variances / counts + ROUGHNESS**2 + (_SECOND_ORDER / sizes**2) ** 2)
    return Ratios(sizes, logs, errors, np.sqrt(variances / counts), order)
