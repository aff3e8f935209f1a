"""A sample of runtimes in a few numbers, and intervals for means and ratios."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from neurodrift.checks.results import HIDDEN, Record
from neurodrift.impl.arrays import Bools, Floats

Interval = tuple[float, float]
_ENOUGH_RUNS = 30  # from here on, the intervals were measured to keep their word
_UNSEEN_SKEWNESS = 8  # times sd / mean, over √runs
_MOST_STRETCH = 5  # of Student's half-width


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
    sample = np.asarray(values, float)
    if len(sample) < 2:
        return -math.inf, math.inf
    mean, sd = float(sample.mean()), float(sample.std(ddof=1))
    return moments_interval(len(sample), mean, sd, _skewness(sample, mean, sd), error_rate)


def moments_interval(
    runs: int, mean: float, sd: float, skewness: float | None = None, error_rate: float = 0.05
) -> Interval:
    """Student's interval for a mean, with the end towards a long tail moved out.

    A small sample of runtimes often lacks the long runs, and then its mean, deviation and skewness
    are all too low at once. So the upper end allows for more skewness than was seen. A skewness
    that is not known is taken to be a gamma law's.
    """
    if runs < 2:
        return -math.inf, math.inf
    spread = sd / mean if mean > 0 else 0.0
    seen = 2 * spread if skewness is None else skewness
    unseen = _UNSEEN_SKEWNESS * min(spread, 1) / math.sqrt(runs)
    student = -float(special.stdtrit(runs - 1, error_rate / 2)) / math.sqrt(runs)

    def reach(skew: float) -> float:
        # Hall's transformation (J. R. Stat. Soc. B 54, 1992), as a series. Its closed form would
        # shrink again for a large skewness.
        shifted = student + skew / (6 * runs)
        bend = skew * shifted / 3
        return min(shifted * (1 + bend + 5 / 3 * bend**2), _MOST_STRETCH * student)

    return mean - sd * reach(max(-seen, 0)), mean + sd * reach(max(seen, 0) + unseen)


def ratio_interval(top: Summary, bottom: Summary, error_rate: float = 0.05) -> Interval:
    """For the ratio of two independent means. Censoring leaves an end open.

    On the logarithm, each end adds in quadrature how far the two means could err towards it.
    """
    if not (top.mean and bottom.mean and min(top.runs, bottom.runs) > 1):
        return 0.0, math.inf
    top_down, top_up = _log_reach(top, error_rate)
    bottom_down, bottom_up = _log_reach(bottom, error_rate)
    ratio = top.mean / bottom.mean
    low = ratio / math.exp(min(math.hypot(top_down, bottom_up), 700))
    high = ratio * math.exp(min(math.hypot(top_up, bottom_down), 700))
    return 0.0 if bottom.censored else low, math.inf if top.censored else high


def few_runs_notes(rows: Sequence[Summary]) -> list[str]:
    """What the intervals of these rows cannot promise."""
    notes = []
    if few := [row.runs for row in rows if 1 < row.runs < _ENOUGH_RUNS]:
        counts = f"{min(few)}" + f" to {max(few)}" * (max(few) > min(few))
        notes.append(
            f"An interval from only {counts} runs can hold less often than 95%, since rare long "
            f"runs may be missing. Make at least {_ENOUGH_RUNS} runs at each size."
        )
    if any(row.times is None for row in rows):
        notes.append(
            "A summary does not show how long the tail is. Its intervals assume a gamma law's, "
            "and can hold less often than 95% under a longer one."
        )
    return notes


def _skewness(sample: Floats, mean: float, sd: float) -> float:
    return float((((sample - mean) / sd) ** 3).mean()) if sd else 0.0


def _log_reach(row: Summary, error_rate: float) -> tuple[float, float]:
    """How far the true mean's logarithm could lie below this one's, and above."""
    skewness = None if row.times is None else _skewness(row.times, row.mean, row.sd)
    low, high = moments_interval(row.runs, row.mean, row.sd, skewness, error_rate)
    # The lower end may be negative, so that side is the delta method's.
    return 1 - low / row.mean, math.log(high / row.mean)
