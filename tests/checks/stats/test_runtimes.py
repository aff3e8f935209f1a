"""The test of a law of runtimes keeps its false-alarm rate under censoring, and sees faults."""

import cases
import numpy as np
import pytest
from scipy import stats

from neurodrift.checks.stats.runtimes import Sample, SurvivalCurve, p_value

GEOMETRIC = SurvivalCurve.from_survival(
    0.9 ** np.arange(400)
)  # T = 1, 2, ..., each with a hazard of 0.1


def geometric_sample(rng, hazard, runs, budgets):
    """Return runs with this hazard, each of which is cut off at one of the budgets."""
    full_times = rng.geometric(hazard, runs)
    run_budgets = rng.choice(budgets, runs)
    return Sample(np.minimum(full_times, run_budgets), is_censored=full_times > run_budgets)


@pytest.mark.parametrize("is_exact", [True, False])
def test_unequal_censoring_and_ties_raise_no_alarm_and_hide_no_fault(is_exact):
    rng = np.random.default_rng(0)
    trials = 50

    def p_values(hazard):
        for _ in range(trials):
            law = GEOMETRIC if is_exact else geometric_sample(rng, 0.1, runs=1000, budgets=[12])
            yield p_value(geometric_sample(rng, hazard, runs=500, budgets=[1, 5, 30]), law)

    assert sum(p < 0.05 for p in p_values(0.1)) <= stats.binom.isf(cases.ERROR_RATE, trials, 0.05)
    assert max(p_values(0.25)) < 1e-4


def test_a_shape_is_seen_that_keeps_the_mean():
    uniform_times = np.random.default_rng(0).integers(1, 20, 500)
    sample = Sample(uniform_times, is_censored=np.zeros(500, bool))
    assert p_value(sample, GEOMETRIC) < cases.ERROR_RATE
