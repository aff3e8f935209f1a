"""A quantile of T at one size: the least t with P(T ≤ t) ≥ Q."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from scipy import special

from neurodrift.checks.growth.points import FEWEST_RUNS, Point
from neurodrift.checks.results import Record
from neurodrift.checks.stats.summary import Interval, Summary
from neurodrift.impl.errors import InputError

_ROUNDING = 12**-0.5  # the standard deviation of rounding to whole iterations


@dataclass(frozen=True, kw_only=True)
class QuantileRow(Record):
    operator: str | None
    r: int
    runs: int | None  # None if it is exact
    censored: int  # those that make it a mere lower bound
    quantile: float
    ci: Interval | None


def quantile_of(row: Any, level: Fraction, operator: str | None) -> tuple[Point, QuantileRow]:
    """`row` is a `Summary`, or exact."""
    if isinstance(row, Summary):
        point, interval = _sampled(row, level)
    else:
        point, interval = Point(row.r, row.quantile(level), _ROUNDING, math.inf, 0), None
    return point, QuantileRow(
        operator=operator,
        r=row.r,
        runs=row.runs if interval else None,
        censored=point.censored,
        quantile=point.value,
        ci=interval,
    )


def _sampled(row: Summary, level: Fraction) -> tuple[Point, Interval]:
    if row.times is None:
        raise InputError(
            "`quantile` needs the single runs, and these data only sum them up. "
            "Drop it, or give one run in each row."
        )
    order = np.lexsort((row.is_censored, row.times))  # a run cut off at t takes longer than t
    times, is_censored = row.times[order].astype(float), row.is_censored[order]
    count, share = row.runs, float(level)
    rank = math.ceil(level * count) - 1
    below, above = (_binomial_quantile(tail, count, share) for tail in (0.025, 0.975))
    is_closed = above < count and not is_censored[: above + 1].any()
    interval = times[below - 1] if below else 0.0, times[above] if is_closed else math.inf

    # The rank's standard deviation, times the time that one rank is worth near there.
    spread = math.sqrt(count * share * (1 - share))
    complete = int(np.argmax(np.append(is_censored, True)))
    first = max(math.floor(rank - 2 * spread), 0)
    last = min(math.ceil(rank + 2 * spread), max(complete - 1, rank))
    error = spread * (times[last] - times[first]) / (last - first) if last > first else math.inf
    point = Point(
        r=row.r,
        value=float(times[rank]),
        error=math.hypot(error, _ROUNDING * bool((times % 1 == 0).all())),
        runs=count,
        censored=int(is_censored.sum()) * bool(complete <= rank),
        fewest_runs=math.ceil(FEWEST_RUNS / 2 / min(level, 1 - level)),
    )
    return point, (float(interval[0]), float(interval[1]))


def _binomial_quantile(level: float, count: int, share: float) -> int:
    return bisect_left(range(count), level, key=lambda k: special.bdtr(k, count, share))
