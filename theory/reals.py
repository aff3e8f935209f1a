"""Exact real numbers: a `Fraction` where possible, else a sympy expression."""

from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import mpmath
import sympy

Real: TypeAlias = Any  # Fraction | sympy.Expr; sympy ships no types

DIGITS = 130
# Irrational numbers that agree this far are taken as equal. Rationals are compared exactly.
TIE = Fraction(1, 10**100)

mp = mpmath.MPContext()  # private, so that the caller's precision stays as it is
mp.dps = DIGITS


def simplest(value: Real) -> Real:
    """The value as a `Fraction` if it is written as a rational, else unchanged."""
    if isinstance(value, sympy.Rational):
        return Fraction(int(value.p), int(value.q))
    return Fraction(value) if isinstance(value, int) else value


def symbolic(value: Real) -> Any:
    if isinstance(value, Fraction | int):
        return sympy.Rational(value.numerator, value.denominator)
    return value


def approximate(value: Real) -> Fraction:
    """A rational itself, and anything else to `DIGITS` digits."""
    if isinstance(value, Fraction | int):
        return Fraction(value)
    terms = value.as_coefficients_dict().items()
    return sum((_evaluated(factor) * _evaluated(term) for term, factor in terms), Fraction())


@lru_cache(maxsize=1 << 16)
def _evaluated(term: Any) -> Fraction:
    if term.is_Rational:
        return Fraction(int(term.p), int(term.q))
    return Fraction(simplest(sympy.Rational(term.evalf(DIGITS, chop=True))))


def to_mpf(value: Real) -> Any:
    rational = approximate(value)
    return mp.mpf(rational.numerator) / rational.denominator


def compare(left: Real, right: Real) -> int:
    """The sign of left − right."""
    difference = approximate(left) - approximate(right)
    rational = isinstance(left, Fraction | int) and isinstance(right, Fraction | int)
    if not rational and abs(difference) < TIE:
        return 0
    return (difference > 0) - (difference < 0)


def least(*values: Real) -> Real:
    return min(values, key=approximate)


def greatest(*values: Real) -> Real:
    return max(values, key=approximate)
