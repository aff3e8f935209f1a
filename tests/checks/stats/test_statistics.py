import math

import cases
import numpy as np
import pytest
from scipy import stats

from neurodrift.checks.stats.laws import misfit
from neurodrift.checks.stats.summary import mean_interval, summarise


def test_intervals_cover_the_mean_of_an_exponential():
    samples = np.random.default_rng(0).exponential(size=(4000, 300))
    covered = np.mean([low <= 1 <= high for low, high in map(mean_interval, samples)])
    assert abs(covered - 0.95) <= cases.Z * math.sqrt(0.95 * 0.05 / 4000)


def test_intervals_against_scipy():
    symmetric = np.arange(-10.0, 10.0)  # no runtimes, so no long tail is allowed for
    assert mean_interval(symmetric) == pytest.approx(
        stats.ttest_1samp(symmetric, 0).confidence_interval()
    )
    assert summarise(2, [5]).to_dict()["sd"] is None


def test_misfit_is_calibrated_and_sees_a_missing_tail():
    rng, chances = np.random.default_rng(0), 1 / np.arange(1, 65) ** 2
    chances /= chances.sum()
    alarms = sum(
        misfit(rng.multinomial(20_000, chances), chances).p_value < 0.05 for _ in range(300)
    )
    assert alarms <= stats.binom.isf(cases.ERROR_RATE, 300, 0.05)
    cut = np.where(np.arange(64) < 48, chances, 0)
    worst = misfit(rng.multinomial(20_000, cut / cut.sum()), chances)
    assert (worst.first, worst.last, worst.observed) == (48, 63, 0)
    assert worst.p_value < cases.ERROR_RATE
