"""The laws of the gaps between t uniform points on the circle, in exact numbers and on samples.

A *gap* is the arc between two neighbouring points. A length is a *share* of the circle, unless it
is called radians. The exact values for one gap are *volumes*: integrals of the points' density. So
they are independent of the closed formulas that they test.
"""

import math
from fractions import Fraction
from functools import cache

import numpy as np
import sympy
from numpy.typing import NDArray

from neurodrift import theory

_POINTS_PER_BATCH = 2**22  # limits the memory that sampling takes


def long_gap_chance(t: int, radians: sympy.Expr) -> sympy.Float:
    """Return the chance that some gap among t points exceeds this angle, to 30 digits."""
    chance = theory.largest_gap_survival(t, radians / (2 * sympy.pi))
    return sympy.Float(str(chance), 30)


def sample_largest_gaps(rng: np.random.Generator, t: int, samples: int) -> NDArray[np.float64]:
    """Draw t points `samples` times, and return the largest gap of each draw."""
    batch_size = max(1, _POINTS_PER_BATCH // t)
    largest = []
    for start in range(0, samples, batch_size):
        draws = min(batch_size, samples - start)
        points = np.sort(rng.random((draws, t)))
        first_after_a_turn = points[:, :1] + 1  # where the last gap ends
        gaps = np.diff(points, append=first_after_a_turn)
        largest.append(gaps.max(axis=1))
    return np.concatenate(largest)


def survival_by_volume(t: int, share: Fraction) -> Fraction:
    """Return P(gap ≥ share): the chance that the other t − 1 points all lie beyond `share`."""
    if share > 1:
        return Fraction(0)
    return _evaluate(_volume(t, weighted_point=None), max(share, Fraction(0)))


def mean_gap_by_volume(t: int, k: int) -> Fraction:
    """Return the mean of the k-th gap, counted from a given one of the t points."""
    return _mean_position(t, k) - _mean_position(t, k - 1)


def _mean_position(t: int, k: int) -> Fraction:
    """Return the mean length from a given point to the k-th after it, a full turn for k = t."""
    if k == 0:
        return Fraction(0)
    if k == t:
        return Fraction(1)
    return _evaluate(_volume(t, weighted_point=k), share=Fraction(0))


@cache
def _volume(t: int, weighted_point: int | None) -> sympy.Poly:
    """Integrate the density of t − 1 sorted points over x < x₁ < … < xₜ₋₁ < 1.

    The result is a polynomial in x: the chance that all of the points lie beyond x. With
    `weighted_point` k, the integrand is multiplied by xₖ, so the value at 0 is the mean of xₖ.
    """
    x = sympy.Poly(sympy.Symbol("x"), domain="QQ")
    volume = x**0 * math.factorial(t - 1)  # the density, as a constant polynomial
    for point in range(t - 1, 0, -1):
        integrand = volume * x if point == weighted_point else volume
        primitive = integrand.integrate()
        volume = primitive(1) - primitive
    return volume


def _evaluate(polynomial: sympy.Poly, share: Fraction) -> Fraction:
    """Return the polynomial's exact value at x = share."""
    numerator, denominator = polynomial(sympy.Rational(share)).as_numer_denom()
    return Fraction(int(numerator), int(denominator))
