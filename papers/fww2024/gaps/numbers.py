"""The laws of the gaps between t uniform points on the circle, in exact numbers and on samples.

A *gap* is the arc between two neighbouring points. A length is a *share* of the circle, unless it
is called radians. The exact values for one gap are *volumes*: integrals of the points' density. So
they are independent of the closed formulas that they test. The integrands are polynomials in y, the
share of the circle that lies beyond a point.
"""

import math
from fractions import Fraction
from functools import cache
from typing import TypeAlias

import numpy as np
import sympy
from numpy.typing import NDArray

from neurodrift import theory

_Polynomial: TypeAlias = dict[int, Fraction]  # the coefficient of each power of y

_LONGEST_EXACT_POWER = 10_000  # in bits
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
    """Return P(gap ≥ share): the chance that the other t − 1 points all lie beyond `share`.

    It is exact unless that takes thousands of digits, and then it is rounded to 130.
    """
    if share > 1:
        return Fraction(0)
    beyond = 1 - max(share, Fraction(0))
    terms = [coefficient * _power(beyond, exponent) for exponent, coefficient in _volume(t).items()]
    return sum(terms, Fraction(0))


def mean_gap_by_volume(t: int, k: int) -> Fraction:
    """Return the mean of the k-th gap, counted from a given one of the t points."""
    return _mean_position(t, k) - _mean_position(t, k - 1)


@cache
def _mean_position(t: int, k: int) -> Fraction:
    """Return the mean length from a given point to the k-th after it, a full turn for k = t."""
    if k == 0:
        return Fraction(0)
    if k == t:
        return Fraction(1)
    over_later_points = _integrate(_density(t), times=t - 1 - k)
    over_all_points = _integrate(_times_position(over_later_points), times=k)
    return sum(over_all_points.values(), Fraction(0))  # the value at y = 1


@cache
def _volume(t: int) -> _Polynomial:
    """Return the chance that t − 1 points all lie within the last share y of the circle."""
    return _integrate(_density(t), times=t - 1)


def _density(t: int) -> _Polynomial:
    """Return the joint density of t − 1 sorted points, which is constant."""
    return {0: Fraction(math.factorial(t - 1))}


def _integrate(polynomial: _Polynomial, times: int) -> _Polynomial:
    """Return the polynomial after so many integrations from 0 to y, one for each sorted point."""
    return {
        exponent + times: coefficient / math.perm(exponent + times, times)
        for exponent, coefficient in polynomial.items()
    }


def _times_position(polynomial: _Polynomial) -> _Polynomial:
    """Return the polynomial times the point's position, which is 1 − y."""
    product = dict(polynomial)
    for exponent, coefficient in polynomial.items():
        product[exponent + 1] = product.get(exponent + 1, 0) - coefficient
    return product


def _power(base: Fraction, exponent: int) -> Fraction:
    """Return base^exponent, which is rounded if it would be longer than `_LONGEST_EXACT_POWER`."""
    if base.denominator.bit_length() * exponent <= _LONGEST_EXACT_POWER:
        return base**exponent
    rounded: Fraction = theory.value(theory.power(base, exponent), {})
    return rounded
