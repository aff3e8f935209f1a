"""Quick checks of the intervals. `tests/checker/test_intervals.py` measures their coverage."""

import dataclasses
import math

import cases
import numpy as np
import pytest
from scipy import stats

from neurodrift.checks.stats.summary import few_runs_notes, mean_interval, ratio_interval, summarise

TRIALS = 2000
SLACK = cases.Z * math.sqrt(0.95 * 0.05 / TRIALS)


def summaries(runs, seed, trials=TRIALS):
    """Return the summaries of samples of log-normal runtimes with a mean of 1."""
    samples = np.random.default_rng(seed).lognormal(-0.5, 1, (trials, runs))
    return [summarise(2, times) for times in samples]


def test_intervals_cover_the_mean_of_an_exponential():
    samples = np.random.default_rng(0).exponential(size=(4000, 300))
    covered = np.mean([low <= 1 <= high for low, high in map(mean_interval, samples)])
    assert abs(covered - 0.95) <= cases.Z * math.sqrt(0.95 * 0.05 / 4000)


def test_a_symmetric_sample_gets_students_interval():
    symmetric = np.arange(-10.0, 10.0)  # no runtimes, so no long tail is allowed for
    assert mean_interval(symmetric) == pytest.approx(
        stats.ttest_1samp(symmetric, 0).confidence_interval()
    )


def test_a_single_run_has_no_deviation():
    assert summarise(2, [5]).to_dict()["sd"] is None


def test_ten_skewed_runs_cover_their_mean_and_a_ratio():
    tops = summaries(10, seed=0)
    constant = summarise(2, [1] * 10)
    for intervals in ([row.ci for row in tops], [ratio_interval(row, constant) for row in tops]):
        assert np.mean([low <= 1 <= high for low, high in intervals]) >= 0.95 - SLACK


def test_the_inverse_ratio_has_the_inverse_interval():
    top, bottom = summaries(12, seed=1, trials=2)
    bottom = dataclasses.replace(bottom, times=None)
    low, high = ratio_interval(top, bottom)
    assert ratio_interval(bottom, top) == pytest.approx((1 / high, 1 / low))


def test_few_runs_and_summaries_get_a_note():
    five, ten, enough = (summaries(runs, seed=2, trials=1)[0] for runs in (5, 10, 30))
    assert few_runs_notes([enough]) == []
    assert "only 5 to 10 runs" in few_runs_notes([ten, enough, five])[0]
    assert "summary" in few_runs_notes([dataclasses.replace(enough, times=None)])[0]
