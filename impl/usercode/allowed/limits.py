"""Guards on single numbers: where 64 bits end, and where a float stops being exact.

A guard is a test that a user's compiled function runs on the operands of an operation, or on its
result. If it returns True, the compiled run of the user's function is abandoned, and Python runs
that function again on the same input. The user is told the text in the decorator. numba compiles a
test for each type of operand, and so decides `isinstance(number, float)` at compile time.

A variable that is sometimes an `int` and sometimes a `float` in Python is always a float when
compiled. An integer becomes such a float only within ±2^53. So a whole float in that range may be
an integer in Python, which computes with it exactly.
"""

import math

import numpy as np

from neurodrift.impl.insides import instructions
from neurodrift.impl.usercode.allowed import numpy_loops
from neurodrift.impl.usercode.allowed.entry import compile_inline, guard

_EXACT_LIMIT = 1 << 53  # a float holds every integer within ± this exactly
_LEAST_INT64 = -(1 << 63)

NEGATIVE_POWER = "an integer has a negative power (write 2.0 ** -k for 2 ** -k)"
_OUTGROWS = "an integer outgrows 64 bits"
_MAY_BE_INTEGERS = "numbers that may be integers pass 2^53 (write float(x) where floats are meant)"


@compile_inline
def may_be_integer(number: float) -> bool:
    """Return whether the number has an integer type, or is a whole float within ±2^53."""
    if isinstance(number, float):
        return bool(abs(number) <= _EXACT_LIMIT and number == np.floor(number))
    return True


@compile_inline
def _is_large_integer(number: float) -> bool:
    """Return whether the number has an integer type, and lies beyond ±2^53."""
    if isinstance(number, float):
        return False
    return not -_EXACT_LIMIT <= number <= _EXACT_LIMIT


@compile_inline
def _is_exact_as_float(number: float) -> bool:
    """Return whether converting the number to a float leaves its value as it is."""
    rounded = np.float64(number)
    return bool(not _is_large_integer(number) or (rounded < 2.0**63 and int(rounded) == number))


# Integers, which have no limit in Python.


@guard(_OUTGROWS)
def sum_overflows(left: int, right: int) -> bool:
    return bool(instructions.sum_overflows(left, right))


@guard(_OUTGROWS)
def difference_overflows(left: int, right: int) -> bool:
    return bool(instructions.difference_overflows(left, right))


@guard(_OUTGROWS)
def product_overflows(left: int, right: int) -> bool:
    return bool(instructions.product_overflows(left, right))


@guard(_OUTGROWS)
def negation_overflows(number: int) -> bool:
    return number == _LEAST_INT64


@guard(_OUTGROWS)
def shift_is_too_wide(width: int) -> bool:
    """Return whether a shift is by 64 bits or more, or by a negative number of bits."""
    return not 0 <= width < 64


@guard(_OUTGROWS)
def left_shift_overflows(number: int, width: int) -> bool:
    return (number << width) >> width != number


@guard(NEGATIVE_POWER)
def is_negative_exponent(exponent: int) -> bool:
    return exponent < 0


@guard(_OUTGROWS)
def power_overflows(base: int, exponent: int) -> bool:
    """Return whether base^exponent lies beyond an int64, for an exponent that is not negative."""
    if -1 <= base <= 1:
        return False
    power = 1
    for _ in range(exponent):  # at most 64 times
        if instructions.product_overflows(power, base):
            return True
        power *= base
    return False


@guard("an integer beyond 2^62 bounds a range or a slice")
def is_extreme_bound(bound: int | None) -> bool:
    """Return whether the bound is so large that its difference from another could overflow."""
    if bound is None:
        return False
    return not -(1 << 62) < bound < 1 << 62


@guard("a float is too large for an integer of 64 bits (cap it before you convert it)")
def is_beyond_int64(number: float) -> bool:
    return not -(2.0**63) <= number < 2.0**63


# Integers that compiled code keeps or treats as floats, while Python computes with them exactly.


@guard("an integer beyond 2^53 has to be kept as a float (write float(x))")
def is_beyond_exact_floats(number: float) -> bool:
    """Return whether the number has an integer type and lies beyond ±2^53. A float never does."""
    return bool(_is_large_integer(number))


@guard("an integer beyond 2^53 is compared with a float that is next to it (write float(x))")
def comparison_rounds(left: float, right: float) -> bool:
    """Return whether the two are equal as floats, but perhaps only because one was rounded."""
    if np.float64(left) != np.float64(right):
        return False
    return not (_is_exact_as_float(left) and _is_exact_as_float(right))


@guard("integers beyond 2^53 are divided (write float(x) / y)")
def quotient_rounds_twice(dividend: float, divisor: float) -> bool:
    """Return whether it can matter that compiled code rounds two integers before it divides them.

    Python rounds only their exact quotient. Dividing by a power of 2 adds no second rounding.
    """
    if not (_is_large_integer(dividend) or _is_large_integer(divisor)):
        return False
    if not (may_be_integer(dividend) and may_be_integer(divisor)):
        return False
    is_power_of_two = divisor > 0 and int(divisor) & (int(divisor) - 1) == 0
    return not (is_power_of_two or (_is_exact_as_float(dividend) and _is_exact_as_float(divisor)))


@guard(_MAY_BE_INTEGERS)
def sum_may_round(left: float, right: float) -> bool:
    """Return whether Python may add or subtract two integers whose result no float holds.

    The test is |left| + |right| ≥ 2^53, which also serves `//` and `%`.
    """
    is_large = abs(np.float64(left)) + abs(np.float64(right)) >= _EXACT_LIMIT
    return bool(is_large and may_be_integer(left) and may_be_integer(right))


@guard(_MAY_BE_INTEGERS)
def product_may_round(left: float, right: float) -> bool:
    """Return whether Python may multiply two integers whose product no float holds."""
    is_large = abs(np.float64(left) * np.float64(right)) >= _EXACT_LIMIT
    return bool(is_large and may_be_integer(left) and may_be_integer(right))


@guard("a power may be one of integers (write the exponent as a float, as in x ** -2.0)")
def power_may_be_of_integers(base: float, exponent: float) -> bool:
    """Return whether Python may have two integers whose power differs from that of floats.

    numpy refuses negative powers of integers, and Python keeps large ones exact.
    """
    if not (may_be_integer(base) and may_be_integer(exponent)):
        return False
    if exponent < 0 or _is_large_integer(exponent):
        return True
    power = instructions.library_power(np.float64(base), np.float64(exponent))
    return bool(abs(power) >= _EXACT_LIMIT)


# A power of a Python float and a numpy integer, in either order, is numpy's `power`. Any other
# power of floats is the C library's. With AVX-512 the two can differ in the last digit.
@compile_inline
def _two_powers_differ(base: float, exponent: float) -> bool:
    """Return whether numpy and the C library give different results for this power."""
    library_power = instructions.library_power(np.float64(base), np.float64(exponent))
    return bool(numpy_loops.power(base, exponent) != library_power)


@guard("a power's base may be numpy's integer (write float(k) ** x)")
def base_may_change_the_power(base: float, exponent: float) -> bool:
    """Return whether the last digit depends on whether the base is an integer of numpy's."""
    return bool(may_be_integer(base) and _two_powers_differ(base, exponent))


@guard("a power's exponent may be numpy's integer (write x ** float(k))")
def exponent_may_change_the_power(base: float, exponent: float) -> bool:
    """Return whether the last digit depends on whether the exponent is an integer of numpy's."""
    return bool(may_be_integer(exponent) and _two_powers_differ(base, exponent))


@guard(_MAY_BE_INTEGERS)
def is_last_exact_integer(number: float) -> bool:
    """Return whether the number is ±2^53, which compares differently as a float and as an integer.

    An array's item 2^53 + 1 differs from the integer 2^53, but equals the float.
    """
    return abs(number) == _EXACT_LIMIT


@guard("a number may be an integer, which would decide an array's dtype (write float(x))")
def may_make_integer_array(number: float) -> bool:
    return bool(may_be_integer(number))


# Places where Python may raise, and compiled code would go on.


@guard("a float has no finite value")
def is_not_finite(number: float) -> bool:
    return not abs(number) < math.inf


@guard("a variable is read before it is set")
def is_unset(is_set: bool) -> bool:
    """Return whether a variable has no value yet, by the flag that compiled code keeps for it."""
    return not is_set
