"""Real numbers for exact work: a `Fraction` where possible, and else a sympy expression.

Rationals are compared exactly. An irrational number is evaluated to `DIGITS` digits, and counts as
equal to any number within `TIE` of it. A `Rounded` is a fraction that only approximates a number.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import mpmath
import sympy

# Neither sympy nor mpmath ships types, so these names only tell the reader.
Real: TypeAlias = Any  # a Fraction or a sympy.Expr
Mpf: TypeAlias = Any  # a floating-point number of mpmath

DIGITS = 130
TIE = Fraction(1, 10**100)

mp = mpmath.MPContext()  # a context of our own, so that the caller's precision stays as it is
mp.dps = DIGITS
_FIXED_POINT_DENOMINATOR = 2**450  # a little more than 10^DIGITS


def _rounded_method(name: str) -> Callable[..., Any]:
    """Return `Fraction`'s method of this name, changed so that a rational result is `Rounded`."""
    operation = getattr(Fraction, name)

    def method(*operands: object) -> object:
        result = operation(*operands)
        return Rounded(result) if type(result) is Fraction else result

    return method


class Rounded(Fraction):
    """A fraction that only approximates a number, as does all that is computed from it."""

    __slots__ = ()
    __add__ = _rounded_method("__add__")
    __radd__ = _rounded_method("__radd__")
    __sub__ = _rounded_method("__sub__")
    __rsub__ = _rounded_method("__rsub__")
    __mul__ = _rounded_method("__mul__")
    __rmul__ = _rounded_method("__rmul__")
    __truediv__ = _rounded_method("__truediv__")
    __rtruediv__ = _rounded_method("__rtruediv__")
    __pow__ = _rounded_method("__pow__")
    __neg__ = _rounded_method("__neg__")
    __abs__ = _rounded_method("__abs__")


def is_exact(value: object) -> bool:
    """Return whether the value is an integer, or a fraction that is not `Rounded`."""
    return isinstance(value, Fraction | int) and not isinstance(value, Rounded)


def is_symbolic(value: object) -> bool:
    """Return whether the value is a sympy expression with no float in it."""
    return isinstance(value, sympy.Expr) and not value.has(sympy.Float)


def to_rounded(value: Real | Mpf | float) -> Rounded:
    """Return a finite number of Python, numpy, mpmath or sympy as a `Rounded`."""
    is_mpf = hasattr(value, "man_exp")  # each context of mpmath has its own class
    if is_mpf:  # a fixed denominator keeps the fraction for a number such as exp(-10^12) short
        numerator = int(mp.nint(mp.mpf(value) * _FIXED_POINT_DENOMINATOR))
        return Rounded(numerator, _FIXED_POINT_DENOMINATOR)
    if isinstance(value, Fraction | int | sympy.Expr):
        return Rounded(approximate(value))
    return Rounded(float(value))


def to_fraction_if_rational(value: Real) -> Real:
    """Return an integer or a rational of sympy as a `Fraction`, and any other value unchanged."""
    if isinstance(value, sympy.Rational):
        return Fraction(int(value.p), int(value.q))
    return Fraction(value) if isinstance(value, int) else value


def to_sympy(value: Real) -> sympy.Expr:
    """Return an integer or a `Fraction` as a rational of sympy, and any other value unchanged."""
    if isinstance(value, Fraction | int):
        return sympy.Rational(value.numerator, value.denominator)
    return value


def approximate(value: Real) -> Fraction:
    """Return a rational exactly, and a sympy expression to `DIGITS` digits.

    A sum is evaluated term by term, since the same few arcsines recur and are slow to evaluate.
    """
    if isinstance(value, Fraction | int):
        return Fraction(value)
    total = Fraction()
    for term, coefficient in value.as_coefficients_dict().items():
        total += _approximate_term(coefficient) * _approximate_term(term)
    return total


@lru_cache(maxsize=1 << 16)
def _approximate_term(term: sympy.Expr) -> Fraction:
    """Return a rational of sympy exactly, and any other expression to `DIGITS` digits."""
    if term.is_Rational:
        return Fraction(int(term.p), int(term.q))
    digits = term.evalf(DIGITS, chop=True)
    return Fraction(to_fraction_if_rational(sympy.Rational(digits)))


def to_mpf(value: Real) -> Mpf:
    """Return the value as a number of mpmath, with `DIGITS` digits."""
    rational = approximate(value)
    return mp.mpf(rational.numerator) / rational.denominator


def compare(left: Real, right: Real) -> int:
    """Return the sign of left − right. It is 0 within 10^−100, unless both sides are exact."""
    difference = approximate(left) - approximate(right)
    are_exact = is_exact(left) and is_exact(right)
    if difference == 0 or (not are_exact and abs(difference) < TIE):
        return 0
    return 1 if difference > 0 else -1


def minimum(*values: Real) -> Real:
    """Return the least of the values, in its exact form."""
    return min(values, key=approximate)


def maximum(*values: Real) -> Real:
    """Return the greatest of the values, in its exact form."""
    return max(values, key=approximate)
