"""The laws of the gaps between t uniform points on a circle."""

import math
from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from neurodrift.theory import gaps, reals

EULER_GAMMA = 0.5772157


def inclusion_exclusion_term(t, k, share):
    """Return the k-th term of P(largest gap > share), which counts while k·share < 1."""
    return (-1) ** (k - 1) * math.comb(t, k) * (1 - k * share) ** (t - 1)


@given(st.integers(1, 120), st.fractions(F(1, 200), 1, max_denominator=200))
def test_the_largest_gaps_law_agrees_with_rationals_to_30_digits(t, share):
    terms = [inclusion_exclusion_term(t, k, share) for k in range(1, t + 1) if k * share < 1]
    exact = reals.to_mpf(sum(terms, F()))
    assert abs(gaps.largest_gap_survival(t, share) - exact) <= 1e-29 * exact


@pytest.mark.parametrize("t", [2, 3, 5])
def test_means_are_integrals_of_the_laws(t):
    x = sympy.Symbol("x")
    integrals = [
        sympy.integrate(inclusion_exclusion_term(t, k, x), (x, 0, F(1, k))) for k in range(1, t + 1)
    ]
    assert sum(integrals) == gaps.largest_gap_mean(t)
    assert sympy.integrate(2 * x * gaps.gap_survival(t, x), (x, 0, 1)) == gaps.gap_moment(t, 2)


def test_largest_gap_among_100000_points_nears_gumbels_law():
    t = 10**5
    limit_mean = (math.log(t) + EULER_GAMMA) / t
    assert float(gaps.largest_gap_mean(t)) == pytest.approx(limit_mean, rel=1e-6)
    for shift in (-4, -2, 0, 3):
        survival = float(gaps.largest_gap_survival(t, F((math.log(t) + shift) / t)))
        assert survival == pytest.approx(1 - math.exp(-math.exp(-shift)), abs=1e-3)
