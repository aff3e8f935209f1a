"""Arithmetic that rounding cannot mislead.

A precise number is a `Fraction` for as long as that is possible. After a logarithm, a root or the
like, it is an mpmath interval of 90 digits that holds the true value. A difference of huge
numbers can lose those digits. An interval that has become too wide is never read as a number.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from mpmath.ctx_iv import MPIntervalContext
from mpmath.ctx_mp import MPContext
from mpmath.libmp import to_rational

from neurodrift.impl.errors import InputError

Interval: TypeAlias = Any  # of `_intervals`. mpmath has no types.
Precise: TypeAlias = Any  # a Fraction or an Interval

# These contexts are our own, so that the caller's precision in mpmath stays as it is.
_intervals = MPIntervalContext()
_intervals.dps = 90
_floats = MPContext()
_floats.dps = 110

# An interval stands for one number if its width is at most this, or at most this share of it.
_WIDEST = 1e-20
# A power is refused if it is above about 2 to this many bits, or below the inverse of that. It
# becomes an interval if its numerator or denominator would have more bits.
_MOST_BITS = 20_000
_LEAST_BITS_OF_A_BASE = 2.0**-64  # even a base near 1 counts for so many, which limits exponents
_MOST_HARMONIC_TERMS = 256  # that are summed as fractions
_ARITHMETIC: dict[str, Callable[[Precise, Precise], Precise]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}


def interval_around(value: Fraction) -> Interval:
    """Return the interval value ± 10^−85.

    If |x| < 10^14, and `value` equals x to 100 significant digits, then the interval holds x.
    """
    return _to_interval(value) + _intervals.mpf([-1, 1]) / 10**85


def midpoint(value: Precise) -> Fraction:
    """Return a fraction as it is, and an interval's midpoint. Raises if that is too wide."""
    if isinstance(value, Fraction):
        return value
    _require_narrow(value)
    centre, _ = value.mid._mpi_  # the two ends, which are equal, in mpmath's raw form
    numerator, denominator = to_rational(centre)
    return Fraction(int(numerator), int(denominator))


def sign(value: Precise) -> int:
    """Return 1, 0 or −1. An interval that holds 0 counts as 0, or raises if it is too wide."""
    if isinstance(value, Fraction):
        return (value > 0) - (value < 0)
    if value.a > 0:  # a and b are the interval's lower and upper end
        return 1
    if value.b < 0:
        return -1
    _require_narrow(value)
    return 0


def apply(operation: str, left: Precise = None, right: Precise = None) -> Precise:
    """Return the result of a constant, a function or an operator, such as "pi" or "+".

    A constant takes no operand, and a function of one argument only `left`. "H" is the harmonic
    number, and "log" and "ln" are both natural. Raises `ArithmeticError` where the result is
    undefined or absurdly large. The error's text is a clause for a message.
    """
    if operation in ("pi", "e"):
        return +getattr(_intervals, operation)  # the + turns mpmath's constant into an interval
    if operation in _ARITHMETIC:
        return _arithmetic(operation, left, right)
    if operation == "min":
        return left if _is_less(left, right) else right
    if operation == "max":
        return right if _is_less(left, right) else left
    if operation == "abs":
        return abs(left)
    if operation == "H":
        return _harmonic(left)
    if operation == "^":
        return _power(left, right)
    if operation == "sqrt":
        return _power(left, Fraction(1, 2))
    return _logarithm(left, is_binary=operation == "log2")  # "log", "ln" or "log2"


def _require_narrow(interval: Interval) -> None:
    """Raise `InputError` if the interval is too wide to stand for one number."""
    width = interval.delta.b
    if width > _WIDEST and width > (_WIDEST * abs(interval)).a:
        raise InputError(
            "A formula subtracts or compares irrational numbers that are huge and nearly equal, "
            "and 90 digits cannot tell the result. Drop the huge term that they share, or use a "
            "smaller size."
        )


def _to_interval(value: Precise) -> Interval:
    if isinstance(value, Fraction):
        return _intervals.mpf(value.numerator) / value.denominator
    return value


def _arithmetic(operation: str, left: Precise, right: Precise) -> Precise:
    """Return the result of +, -, * or /, which is a fraction if both operands are."""
    if operation == "/" and sign(right) == 0:
        raise ArithmeticError("it divides by zero")
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return _ARITHMETIC[operation](left, right)
    return _ARITHMETIC[operation](_to_interval(left), _to_interval(right))


def _is_less(left: Precise, right: Precise) -> bool:
    return sign(_arithmetic("-", left, right)) < 0


def _logarithm(value: Precise, is_binary: bool) -> Interval:
    """Return the natural logarithm, or that to the base 2."""
    if sign(value) <= 0:
        raise ArithmeticError("it takes the logarithm of a number that is not positive")
    return _intervals.log(_to_interval(value)) / (_intervals.log(2) if is_binary else 1)


@lru_cache(maxsize=1024)
def _harmonic(count: Precise) -> Precise:
    """Return 1 + 1/2 + ... + 1/count. In general it is digamma(count + 1) + Euler's γ."""
    if sign(count) < 0:
        raise ArithmeticError("it takes the harmonic number of a negative number")
    if sign(count) == 0:
        return Fraction(0)
    if isinstance(count, Fraction) and count.denominator == 1 and count <= _MOST_HARMONIC_TERMS:
        return sum(Fraction(1, term) for term in range(1, count.numerator + 1))
    # mpmath has no interval form of it. So take it at the centre, and bound the change from there
    # by the mean value theorem: the slope is between 0 and 2/(1 + count).
    centre = midpoint(count)
    at_centre = _floats.harmonic(_floats.mpf(centre.numerator) / centre.denominator)
    slope = _intervals.mpf([0, 2]) / (1 + _to_interval(count))
    return interval_around(Fraction(str(at_centre))) + slope * (
        _to_interval(count) - _to_interval(centre)
    )


def _power(base: Precise, exponent: Precise) -> Precise:
    """Return base^exponent, with 0^0 = 1. A whole power of a fraction is exact, unless huge."""
    if sign(base) == 0:
        if sign(exponent) < 0:
            raise ArithmeticError("it divides by zero")
        return Fraction(1 if sign(exponent) == 0 else 0)
    base_size = abs(midpoint(base))
    exponent_size = abs(midpoint(exponent))
    if exponent_size > _MOST_BITS / _bits_of_a_base(base_size):
        raise ArithmeticError("a power in it is too large")
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        fraction_bits = exponent_size * max(base_size.as_integer_ratio()).bit_length()
        if fraction_bits > _MOST_BITS:
            base = _to_interval(base)
        return base ** int(exponent)
    if sign(base) < 0:
        raise ArithmeticError("it takes a root of a negative number")
    return _intervals.exp(_intervals.log(_to_interval(base)) * _to_interval(exponent))


def _bits_of_a_base(base: Fraction) -> float:
    """Return about |log₂ base|, for a positive base: the bits that a power gains by each factor."""
    if Fraction(1, 2) < base < 2:
        return max(abs(math.log2(base)), _LEAST_BITS_OF_A_BASE)
    return abs(base.numerator.bit_length() - base.denominator.bit_length())  # at least 1
