"""Exact real numbers: a `Fraction` where possible, else a sympy expression."""

from collections.abc import Callable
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
_UNITS = 2**450  # a little more than 10^DIGITS


def _staying_rounded(name: str) -> Callable[..., Any]:
    operation = getattr(Fraction, name)

    def method(*operands: Any) -> Any:
        result = operation(*operands)
        return Rounded(result) if type(result) is Fraction else result

    return method


class Rounded(Fraction):
    """A fraction that only approximates a number, as does all that is computed from it."""

    __slots__ = ()
    __add__ = _staying_rounded("__add__")
    __radd__ = _staying_rounded("__radd__")
    __sub__ = _staying_rounded("__sub__")
    __rsub__ = _staying_rounded("__rsub__")
    __mul__ = _staying_rounded("__mul__")
    __rmul__ = _staying_rounded("__rmul__")
    __truediv__ = _staying_rounded("__truediv__")
    __rtruediv__ = _staying_rounded("__rtruediv__")
    __pow__ = _staying_rounded("__pow__")
    __neg__ = _staying_rounded("__neg__")
    __abs__ = _staying_rounded("__abs__")


def is_exact(value: Any) -> bool:
    """Whether it is a rational that stands for itself."""
    return isinstance(value, Fraction | int) and not isinstance(value, Rounded)


def is_symbolic(value: Any) -> bool:
    """Whether it is a sympy expression with no float in it."""
    return isinstance(value, sympy.Expr) and not value.has(sympy.Float)


def rounded(value: Any) -> Rounded:
    """A finite number of Python, numpy, mpmath or sympy."""
    if hasattr(value, "man_exp"):  # of mpmath. A fixed point keeps exp(-10^12) short.
        return Rounded(int(mp.nint(mp.mpf(value) * _UNITS)), _UNITS)
    if isinstance(value, Fraction | int | sympy.Expr):
        return Rounded(approximate(value))
    return Rounded(float(value))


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
    if not (is_exact(left) and is_exact(right)) and abs(difference) < TIE:
        return 0
    return (difference > 0) - (difference < 0)


def least(*values: Real) -> Real:
    return min(values, key=approximate)


def greatest(*values: Real) -> Real:
    return max(values, key=approximate)
