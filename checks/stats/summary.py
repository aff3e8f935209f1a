"""A sample of runtimes in a few numbers, and intervals for means and ratios."""

import math
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from neurodrift.checks.results import HIDDEN, Record
from neurodrift.impl.arrays import Bools

Interval = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Summary(Record):
    """With censored runs, `mean` and the quartiles are lower bounds, and `ci` has no upper end."""

    r: int
    runs: int
    censored: int
    mean: float
    sd: float
    median: float
    quartiles: Interval
    ci: Interval
    # Each run's time, and whether it was cut off then. None if only a summary is known.
    times: Any = field(default=None, metadata=HIDDEN, repr=False, compare=False)
    is_censored: Any = field(default=None, metadata=HIDDEN, repr=False, compare=False)

    @property
    def error(self) -> float:
        """The mean's standard error."""
        return self.sd / math.sqrt(self.runs)


def summarise(r: int, times: ArrayLike, is_censored: Bools | None = None) -> Summary:
    sample = np.asarray(times, float)
    is_censored = np.zeros(len(sample), bool) if is_censored is None else is_censored
    censored = int(is_censored.sum())
    low, high = mean_interval(sample)
    first, median, third = np.quantile(sample, [0.25, 0.5, 0.75]).tolist()
    return Summary(
        r=r,
        runs=len(sample),
        censored=censored,
        mean=float(sample.mean()),
        sd=float(sample.std(ddof=1)) if len(sample) > 1 else math.nan,
        median=median,
        quartiles=(first, third),
        ci=(max(low, 0.0), math.inf if censored else high),
        times=np.asarray(times),
        is_censored=is_censored,
    )


def z_score(error_rate: float) -> float:
    """The normal quantile that is exceeded with this probability."""
    return -NormalDist().inv_cdf(error_rate)


def mean_interval(values: ArrayLike, error_rate: float = 0.05) -> Interval:
    """Student's interval, with the end on the side of the long tail moved out for skewness.

    That end comes from Hall's transformation (J. R. Stat. Soc. B 54, 1992).
    """
    sample = np.asarray(values, float)
    count, mean = len(sample), float(sample.mean())
    if count < 2:
        return -math.inf, math.inf
    sd = float(sample.std(ddof=1))
    if not sd:
        return mean, mean
    skew = float((((sample - mean) / sd) ** 3).mean())
    quantile = -float(special.stdtrit(count - 1, error_rate / 2)) / math.sqrt(count)
    far = quantile
    if abs(skew) > 1e-6:
        far = 3 / abs(skew) * (1 - math.cbrt(1 - abs(skew) * (quantile + abs(skew) / (6 * count))))
    below, above = (quantile, far) if skew > 0 else (far, quantile)
    return mean - sd * below, mean + sd * above


def ratio_interval(top: Summary, bottom: Summary, error_rate: float = 0.05) -> Interval:
    """For the ratio of two independent means. Censoring leaves an end open."""
    if not (top.mean and bottom.mean and min(top.runs, bottom.runs) > 1):
        return 0.0, math.inf
    quantile = -float(special.stdtrit(min(top.runs, bottom.runs) - 1, error_rate / 2))
    spread = quantile * math.hypot(top.error / top.mean, bottom.error / bottom.mean)
    ratio, factor = top.mean / bottom.mean, math.exp(min(spread, 700))
    return 0.0 if bottom.censored else ratio / factor, math.inf if top.censored else ratio * factor
