"""Guards on numbers: where 64 bits end, and where a float stops being exact."""

import math
from typing import Any

import numpy as np

from neurodrift.impl.insides import instructions
from neurodrift.impl.usercode.allowed.entry import compiled, guard

_EXACT = 1 << 53  # floats hold all integers up to here
_LEAST = -(1 << 63)
_OUTGROWS = "an integer outgrows 64 bits"
_MAY_BE_INTEGERS = "numbers that may be integers pass 2^53 (write float(x) where floats are meant)"


@compiled
def _is_large_integer(number: Any) -> bool:
    if isinstance(number, float):
        return False
    return not -_EXACT <= number <= _EXACT


@compiled
def may_be_integer(number: Any) -> bool:
    """Whether Python may have an integer where compiled code has this number."""
    if isinstance(number, float):
        return bool(abs(number) <= _EXACT and number == np.floor(number))
    return True


@compiled
def _is_exact_float(number: Any) -> bool:
    rounded = np.float64(number)
    return bool(not _is_large_integer(number) or (rounded < 2.0**63 and int(rounded) == number))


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
def has_no_negative(number: int) -> bool:
    return number == _LEAST


@guard(_OUTGROWS)
def shift_is_too_wide(width: int) -> bool:
    return not 0 <= width < 64


@guard(_OUTGROWS)
def left_shift_overflows(number: int, width: int) -> bool:
    return (number << width) >> width != number


@guard("an integer has a negative power (write 2.0 ** -k for 2 ** -k)")
def is_negative_exponent(exponent: int) -> bool:
    return exponent < 0


@guard(_OUTGROWS)
def power_overflows(base: int, exponent: int) -> bool:
    if -1 <= base <= 1:
        return False
    power = 1
    for _ in range(exponent):  # at most 64 times
        if instructions.product_overflows(power, base):
            return True
        power *= base
    return False


@guard("an integer beyond 2^62 bounds a range or a slice")
def is_extreme(bound: int | None) -> bool:
    if bound is None:
        return False
    return not -(1 << 62) < bound < 1 << 62


@guard("a float is too large for an integer of 64 bits (cap it before you convert it)")
def is_beyond_integers(number: float) -> bool:
    return not -(2.0**63) <= number < 2.0**63


@guard("an integer beyond 2^53 has to be kept as a float (write float(x))")
def is_beyond_floats(number: Any) -> bool:
    return bool(_is_large_integer(number))


@guard("an integer beyond 2^53 is compared with a float that is next to it (write float(x))")
def comparison_rounds(left: Any, right: Any) -> bool:
    if np.float64(left) != np.float64(right):
        return False
    return not (_is_exact_float(left) and _is_exact_float(right))


@guard("integers beyond 2^53 are divided (write float(x) / y)")
def quotient_rounds_twice(dividend: Any, divisor: Any) -> bool:
    """Python rounds the exact quotient of two integers, and compiled code rounds them first."""
    if not (_is_large_integer(dividend) or _is_large_integer(divisor)):
        return False
    if not (may_be_integer(dividend) and may_be_integer(divisor)):
        return False
    is_power_of_two = divisor > 0 and int(divisor) & (int(divisor) - 1) == 0
    return not (is_power_of_two or (_is_exact_float(dividend) and _is_exact_float(divisor)))


@guard(_MAY_BE_INTEGERS)
def sum_may_round(left: Any, right: Any) -> bool:
    is_large = abs(np.float64(left)) + abs(np.float64(right)) >= _EXACT
    return bool(is_large and may_be_integer(left) and may_be_integer(right))


@guard(_MAY_BE_INTEGERS)
def product_may_round(left: Any, right: Any) -> bool:
    is_large = abs(np.float64(left) * np.float64(right)) >= _EXACT
    return bool(is_large and may_be_integer(left) and may_be_integer(right))


@guard("a power may be one of integers (write the exponent as a float, as in x ** -2.0)")
def power_may_be_of_integers(base: Any, exponent: Any) -> bool:
    """numpy refuses negative powers of integers, and Python keeps large ones exact."""
    if not (may_be_integer(base) and may_be_integer(exponent)):
        return False
    if exponent < 0 or _is_large_integer(exponent):
        return True
    return bool(abs(instructions.library_power(np.float64(base), np.float64(exponent))) >= _EXACT)


@guard(_MAY_BE_INTEGERS)
def is_last_exact_integer(number: float) -> bool:
    """The integer 2^53 + 1 differs from the integer 2^53, but an array's item equals that float."""
    return abs(number) == _EXACT


@guard("a number may be an integer, which would decide an array's dtype (write float(x))")
def may_make_integer_array(number: Any) -> bool:
    return bool(may_be_integer(number))


@guard("a float has no finite value")
def is_not_finite(number: float) -> bool:
    return not abs(number) < math.inf


@guard("a float in an array has no finite value")
def has_item_that_is_not_finite(array: Any) -> bool:
    for item in array.flat:  # noqa: SIM110
        if not abs(item) < math.inf:
            return True
    return False


@guard("a variable is read before it is set")
def is_unset(is_set: bool) -> bool:
    return not is_set
