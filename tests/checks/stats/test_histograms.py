"""The test of a histogram keeps its false-alarm rate, and says where counts are missing."""

import cases
import numpy as np
from scipy import stats

from neurodrift.checks.stats.histograms import find_worst_misfit


def test_misfit_is_calibrated_and_sees_a_missing_tail():
    rng = np.random.default_rng(0)
    chances = 1 / np.arange(1, 65) ** 2
    chances /= chances.sum()
    alarms = sum(
        find_worst_misfit(rng.multinomial(20_000, chances), chances).p_value < 0.05
        for _ in range(300)
    )
    assert alarms <= stats.binom.isf(cases.ERROR_RATE, 300, 0.05)
    without_tail = np.where(np.arange(64) < 48, chances, 0)
    worst = find_worst_misfit(rng.multinomial(20_000, without_tail / without_tail.sum()), chances)
    assert (worst.first, worst.last, worst.observed) == (48, 63, 0)
    assert worst.p_value < cases.ERROR_RATE
