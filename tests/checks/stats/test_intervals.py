"""Quick checks of the intervals. `tests/checker/test_intervals.py` measures their coverage."""

import dataclasses
import math

import cases
import numpy as np
import pytest

from neurodrift.checks.stats.summary import few_runs_notes, ratio_interval, summarise

TRIALS = 2000
SLACK = cases.Z * math.sqrt(0.95 * 0.05 / TRIALS)


def rows(runs, seed, trials=TRIALS):
    """Log-normal runtimes with a mean of 1."""
    times = np.random.default_rng(seed).lognormal(-0.5, 1, (trials, runs))
    return [summarise(2, each) for each in times]


def test_ten_skewed_runs_cover_their_mean_and_a_ratio():
    tops, constant = rows(10, 0), summarise(2, [1] * 10)
    for intervals in ([row.ci for row in tops], [ratio_interval(row, constant) for row in tops]):
        assert np.mean([low <= 1 <= high for low, high in intervals]) >= 0.95 - SLACK


def test_the_inverse_ratio_has_the_inverse_interval():
    top, bottom = rows(12, 1, trials=2)
    bottom = dataclasses.replace(bottom, times=None)
    low, high = ratio_interval(top, bottom)
    assert ratio_interval(bottom, top) == pytest.approx((1 / high, 1 / low))


def test_few_runs_and_summaries_get_a_note():
    (five,), (ten,), (enough,) = (rows(runs, 2, trials=1) for runs in (5, 10, 30))
    assert few_runs_notes([enough]) == []
    assert "only 5 to 10 runs" in few_runs_notes([ten, enough, five])[0]
    assert "summary" in few_runs_notes([dataclasses.replace(enough, times=None)])[0]
