"""Which faults a sample is large enough to show."""

import math
from bisect import bisect_left

import numpy as np

from neurodrift.checks.stats import runtimes
from neurodrift.checks.stats.runtimes import TILTS, Law, Sample
from neurodrift.checks.stats.summary import z_score

POWER = 0.9
_FACTORS = 1 + np.geomspace(1e-3, 99, 256)
_POINTS = 4000  # that stand for the law


def visible_changes(
    sample: Sample, law: Law, error_rate: float
) -> tuple[float | None, float | None]:
    """The least shares by which all times could be shorter, and longer, to be seen with `POWER`.

    None if not even a factor of 100 would be. The evidence of the whole stretch is a sum over the
    runs, so it is about normal. The test has other stretches too, and so sees somewhat more.
    """
    curve, runs, tilts = runtimes.curve_of(law), float(len(sample.times)), TILTS
    if isinstance(law, Sample):  # whose own noise costs runs, and limits what one run can show
        tilts = TILTS[np.abs(TILTS) <= math.log1p(len(law.times) / runs)]
        runs = 1 / (1 / runs + 1 / len(law.times))
    costs = runtimes.cumulant(np.append(0, curve.hazards)[:, None], tilts).cumsum(axis=0)
    needed = math.log(len(TILTS) / runtimes.WHOLE_WEIGHT / error_rate)
    rng, shares = np.random.default_rng(0), (np.arange(_POINTS) + 0.5) / _POINTS
    times, rounding = curve.quantiles(shares), rng.random(_POINTS)
    budgets = Sample(sample.times, ~sample.is_censored).curve.quantiles(rng.permutation(shares))
    if sample.is_censored.any():  # a budget that no run reached may lie just past the longest
        budgets = np.minimum(budgets, sample.times.max())
    budgets = np.minimum(budgets, curve.times[-1])

    def is_seen(factor: float) -> bool:
        changed = np.floor(factor * times + rounding)
        reached = np.searchsorted(curve.times, np.minimum(changed, budgets), "right")
        terms = np.outer(changed <= budgets, tilts) - costs[reached]
        least = runs * terms.mean(axis=0) - z_score(1 - POWER) * math.sqrt(runs) * terms.std(axis=0)
        return bool((least >= needed).any())

    def least_change(factors: list[float]) -> float | None:
        index = bisect_left(factors, True, key=is_seen)
        return abs(factors[index] - 1) if index < len(factors) else None

    return least_change((1 / _FACTORS).tolist()), least_change(_FACTORS.tolist())


def runs_to_miss_zero(chance: float, error_rate: float) -> float:
    """After this many runs, it is a mismatch if none has T = 0, which has this chance."""
    steep = int((TILTS <= -4).sum())  # the tilts under which next to no run ends
    needed = math.log(len(TILTS) / steep / runtimes.FIRST_WEIGHT / error_rate)
    return needed / chance
