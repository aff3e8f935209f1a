"""Precise means that show a large term of lower order, or a steady rise, withhold a verdict."""

import math

import numpy as np
import pytest
from synthetic import doublings, exact_points, gamma_runs

from neurodrift import check_bound
from neurodrift.checks.growth.bound import Bound

SIZES = doublings(4, 13)


def best_of_thirty(n):
    """Return the mean time to collect n coupons, if a step gains one when any of 30 draws does."""
    return float((1 / (1 - (np.arange(n) / n) ** 30)).sum())


@pytest.mark.parametrize(
    ("mean", "bound", "verdict"),
    [
        (best_of_thirty, "Ω(n log n)", "inconclusive"),
        (best_of_thirty, "n log n", "consistent"),
        (lambda n: n * math.log(n) + 400 * n, "Θ(n log n)", "inconclusive"),
        (lambda n: n * math.log(n) + 400 * n, "n", "inconclusive"),
        (lambda n: n**3 + 5000 * n**2, "Ω(n^3)", "inconclusive"),
        (lambda n: n - 2 * n / math.log(n), "n", "inconclusive"),
        (lambda n: n**1.52, "n^1.5", "inconclusive"),
        (lambda n: 3 * n - 1, "Ω(n log n)", "contradicted"),
        (lambda n: n - math.sqrt(n), "Ω(n log n)", "contradicted"),
        (lambda n: n * math.log(n) + n, "Ω(n^2)", "contradicted"),
        (lambda n: n * math.log(n) - n, "n", "contradicted"),
    ],
)
def test_exact_means_withhold_only_the_verdicts_that_a_large_term_could_make_wrong(
    mean, bound, verdict
):
    growth = Bound(bound).check_points(exact_points(mean, SIZES))
    assert (growth.verdict, growth.loose) == (verdict, False)


def test_sampled_means_that_level_off_late_contradict_no_lower_bound():
    def verdict(mean):
        return check_bound(gamma_runs(mean, SIZES, runs=300, spread=0.2), "Ω(n^2)").growth.verdict

    assert verdict(lambda n: n * n + 4000 * n) == "inconclusive"
    assert verdict(lambda n: 4000 * n) == "contradicted"
