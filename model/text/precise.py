"""Arithmetic that rounding cannot mislead: rationals while possible, then narrow intervals."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from mpmath.ctx_iv import MPIntervalContext
from mpmath.ctx_mp import MPContext
from mpmath.libmp import to_rational

Precise: TypeAlias = Any  # Fraction, or an interval of `iv`

iv = MPIntervalContext()  # private, so that the caller's precision stays as it is
iv.dps = 90
_floats = MPContext()
_floats.dps = 110
_MOST_BITS = 20_000
_MOST_TERMS = 256  # of a harmonic number that is given as a fraction
_BASIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
}  # fmt: skip


def interval(value: Precise) -> Any:
    return iv.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else value


def around(value: Fraction) -> Any:
    """An interval for a real number of modest size that is known to 100 digits."""
    return interval(value) + iv.mpf([-1, 1]) / 10**85


def middle(value: Precise) -> Fraction:
    if isinstance(value, Fraction):
        return value
    return Fraction(*map(int, to_rational(value.mid._mpi_[0])))


def sign(value: Precise) -> int:
    """An interval that holds 0 counts as 0: the two sides then agree to some 80 digits."""
    if isinstance(value, Fraction):
        return (value > 0) - (value < 0)
    return 1 if value.a > 0 else -1 if value.b < 0 else 0


def apply(operation: str, left: Precise = None, right: Precise = None) -> Precise:
    """Raises `ArithmeticError` where the result is undefined or absurdly large."""
    if operation in ("pi", "e"):
        return +getattr(iv, operation)
    if operation in _BASIC:
        if operation == "/" and not sign(right):
            raise ArithmeticError("it divides by zero")
        if isinstance(left, Fraction) and isinstance(right, Fraction):
            return _BASIC[operation](left, right)
        return _BASIC[operation](interval(left), interval(right))
    if operation in ("min", "max"):
        return left if (sign(apply("-", left, right)) < 0) == (operation == "min") else right
    if operation == "abs":
        return abs(left)
    if operation == "H":
        return _harmonic(left)
    if operation in ("^", "sqrt"):
        return _power(left, Fraction(1, 2) if right is None else right)
    if sign(left) <= 0:
        raise ArithmeticError("it takes the logarithm of a number that is not positive")
    return iv.log(interval(left)) / (iv.log(2) if operation == "log2" else 1)


@lru_cache(maxsize=1024)
def _harmonic(count: Precise) -> Precise:
    """1 + 1/2 + ... + 1/count. Between whole numbers it is ψ(count + 1) + γ."""
    if sign(count) < 0:
        raise ArithmeticError("it takes the harmonic number of a negative number")
    if not sign(count):
        return Fraction(0)
    if isinstance(count, Fraction) and count.denominator == 1 and count <= _MOST_TERMS:
        return sum(Fraction(1, term) for term in range(1, count.numerator + 1))
    centre = middle(count)
    value = _floats.harmonic(_floats.mpf(centre.numerator) / centre.denominator)
    slope = iv.mpf([0, 2]) / (1 + interval(count))
    return around(Fraction(str(value))) + slope * (interval(count) - interval(centre))


def _power(base: Precise, exponent: Precise) -> Precise:
    rational = middle(base)
    bits = max(rational.numerator.bit_length(), rational.denominator.bit_length())
    size = abs(middle(exponent))
    if size * max(1, abs(rational.numerator.bit_length() - rational.denominator.bit_length())) > (
        _MOST_BITS
    ):
        raise ArithmeticError("a power in it is too large")
    if not sign(base):
        if sign(exponent) < 0:
            raise ArithmeticError("it divides by zero")
        return Fraction(not sign(exponent))
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        return (base if size * bits <= _MOST_BITS else interval(base)) ** int(exponent)
    if sign(base) < 0:
        raise ArithmeticError("it takes a root of a negative number")
    return iv.exp(iv.log(interval(base)) * interval(exponent))
