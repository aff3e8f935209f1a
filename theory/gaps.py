"""The laws of the gaps between t independent uniform points on a circle.

A gap is the stretch from one point to the next. Its length is given as a share of the circle.
"""

import math
from fractions import Fraction

import mpmath

from neurodrift.theory.reals import Mpf, Real, approximate
from neurodrift.theory.steps import harmonic_number


def gap_survival(t: Real, share: Real) -> Real:
    """Return P(gap ≥ share): each of the other t − 1 points misses the stretch after one point."""
    return (1 - share) ** (t - 1)


def gap_moment(t: int, order: int) -> Fraction:
    """Return E[gap^order]. A gap has the law Beta(1, t − 1)."""
    return Fraction(1, math.comb(t + order - 1, order))


def largest_gap_mean(t: int) -> Fraction:
    """Return the expected length of the largest gap, which is the harmonic number H_t over t."""
    return harmonic_number(t) / t


def largest_gap_survival(t: int, share: Real, digits: int = 30) -> Mpf:
    """Return P(largest gap > share) to `digits` significant digits, by inclusion and exclusion.

    It is the sum of (−1)^(k − 1) C(t, k) (1 − k·share)^(t − 1) over all k with k·share < 1.

    With λ gaps above `share` on average, the k-th term is at most λ^k/k!, so the sum cancels no
    more than λ/ln 10 digits. And gaps are negatively associated, so none is above `share` with
    probability at most e^−λ: for a large λ the answer is 1, and nothing needs summing.
    """
    exact_share = approximate(share)  # a Fraction, which is rounded only if the share is irrational
    mp = mpmath.MPContext()
    mp.dps = 2 * digits + len(str(t)) + 20  # with room for the digits that cancel
    if exact_share >= 1:
        return mp.zero
    rounded_share = mp.mpf(exact_share.numerator) / exact_share.denominator
    mean_count = t * gap_survival(t, rounded_share)  # λ
    if mean_count > (digits + 2) * mp.ln10:  # e^−λ is below 10^−(digits + 2)
        return mp.one

    precision = mp.mpf(10) ** -(digits + 2)
    total = mp.zero
    for k in range(1, t + 1):
        if k * exact_share >= 1:
            break
        term = math.comb(t, k) * gap_survival(t, k * rounded_share)
        total += term if k % 2 else -term
        if term <= abs(total) * precision:  # the partial sums bracket the value
            break
    return total
