"""Which faults a sample of runtimes T is large enough to show, in the test of whether it has a law.

The law is an exact curve of P(T > t), or a second `Sample`. Its hazard at time t is
P(T = t | T ≥ t). A run's budget is the time at which it would be cut off.

The test averages likelihood ratios over tilts, which multiply the odds that a run ends by e^tilt,
and over stretches of time. The tilts have equal weights, and the stretches "all time" and "the
first time at which a run can end" have large ones. The test fails a sample if the average exceeds
1 / error rate. So it surely does if a single ratio, times its weight in the average, exceeds that.
This gives cautious figures. Evidence is the logarithm of a likelihood ratio.
"""

import math
from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from neurodrift.checks.stats import runtimes
from neurodrift.checks.stats.runtimes import TILTS, Law, Sample
from neurodrift.checks.stats.summary import z_score
from neurodrift.impl.arrays import Floats

POWER = 0.9  # a change counts as visible if the test sees it with this probability
_FACTORS = 1 + np.geomspace(1e-3, 99, 256)  # that are tried on all times, from 1.001 to 100
_MODEL_RUNS = 4000  # a model run is one of this many evenly spaced quantiles of the law
_STEEP_TILT = -4  # at or below it, next to no run ends: the odds are under 2% of the law's


class VisibleChanges(NamedTuple):
    """The least shares by which all times could change, and be seen with the probability `POWER`.

    Each is None if not even a factor of 100 would be seen.
    """

    shorter: float | None
    longer: float | None


def visible_changes(sample: Sample, law: Law, error_rate: float) -> VisibleChanges:
    """Return the least changes of all times that a sample as large and as censored would show."""
    model = _PowerModel(sample, law, error_rate)

    def least_visible_share(factors: list[float]) -> float | None:
        """Return |factor − 1| for the first visible one of these ever larger changes, or None."""
        index = bisect_left(factors, True, key=model.is_visible)
        return abs(factors[index] - 1) if index < len(factors) else None

    return VisibleChanges(
        shorter=least_visible_share((1 / _FACTORS).tolist()),
        longer=least_visible_share(_FACTORS.tolist()),
    )


class _PowerModel:
    """Predicts whether the test would fail runs whose times are all changed by one factor.

    It looks at the stretch of all time alone. There the log likelihood ratio is a sum over the
    runs, and so about normal. A run that reaches time t adds

        tilt · (1 if it ends there, else 0) − Σ ln(1 − hazard(s) + hazard(s) · e^tilt), over s ≤ t.
    """

    def __init__(self, sample: Sample, law: Law, error_rate: float) -> None:
        curve = runtimes.survival_curve(law)
        self._law_times = curve.times
        self._runs = float(len(sample.times))
        self._tilts = TILTS
        if isinstance(law, Sample):
            # With m runs against a law of n runs, one run shows a tilt of at most ln(1 + n/m). And
            # both samples together are as noisy as 1 / (1/m + 1/n) runs against an exact law.
            law_runs = len(law.times)
            self._tilts = TILTS[np.abs(TILTS) <= math.log1p(law_runs / self._runs)]
            self._runs = 1 / (1 / self._runs + 1 / law_runs)
        # Row k has the docstring's Σ over the law's first k times, with a column for each tilt.
        hazards = np.append(0, curve.hazards)
        self._costs = runtimes.cumulant(hazards[:, None], self._tilts).cumsum(axis=0)
        self._needed_evidence = math.log(len(TILTS) / runtimes.ALL_TIME_WEIGHT / error_rate)

        # Each model run has a time from the law, and an independent budget like the sample's.
        rng = np.random.default_rng(0)
        shares = (np.arange(_MODEL_RUNS) + 0.5) / _MODEL_RUNS
        self._times = curve.quantiles(shares)
        # A changed time is rounded up or down at random, so that rounding does not bias the mean.
        self._rounding = rng.random(_MODEL_RUNS)
        budgets = _budget_quantiles(sample, rng.permutation(shares))
        self._budgets = np.minimum(budgets, curve.times[-1])  # nothing is tested beyond the law

    def is_visible(self, factor: float) -> bool:
        """Return whether, for some tilt, the evidence is enough with the probability `POWER`."""
        times = np.floor(factor * self._times + self._rounding)
        has_ended = times <= self._budgets
        times_passed = np.searchsorted(self._law_times, np.minimum(times, self._budgets), "right")
        terms = np.outer(has_ended, self._tilts) - self._costs[times_passed]  # (model runs, tilts)
        mean_evidence = self._runs * terms.mean(axis=0)
        bad_luck = z_score(1 - POWER) * math.sqrt(self._runs) * terms.std(axis=0)
        return bool((mean_evidence - bad_luck >= self._needed_evidence).any())


def _budget_quantiles(sample: Sample, shares: Floats) -> Floats:
    """Return quantiles of the times at which the sample's runs would have been cut off.

    This is Kaplan and Meier's estimate with the roles swapped: a run that ends hides its budget.
    """
    budgets = Sample(sample.times, ~sample.is_censored).curve.quantiles(shares)
    if sample.is_censored.any():  # a budget that no run reached may lie just past the longest
        return np.asarray(np.minimum(budgets, sample.times.max()))
    return budgets


def runs_to_show_missing_zeros(chance_of_zero: float, error_rate: float) -> float:
    """Return how many runs, none of them with T = 0, fail a law with P(T = 0) = `chance_of_zero`.

    Under each steep tilt, a run that does not end at time 0 adds
    −ln(1 − chance + chance · e^tilt), or about that chance, to the evidence of the first stretch.
    """
    # The steep tilts together have the weight steep_count / len(TILTS).
    steep_count = int((TILTS <= _STEEP_TILT).sum())
    needed_evidence = math.log(len(TILTS) / steep_count / runtimes.FIRST_TIME_WEIGHT / error_rate)
    return needed_evidence / chance_of_zero
