"""The entries for single numbers and truth values."""

import math
import operator
from typing import Any

import numpy as np
from numba.extending import overload

from neurodrift.impl.insides.instructions import library_power
from neurodrift.impl.insides.operations import Guard, negative_power, require_set
from neurodrift.impl.usercode.allowed import limits, numpy_loops
from neurodrift.impl.usercode.allowed.entry import Entry, compiled
from neurodrift.impl.usercode.allowed.kinds import BOOL, FLOAT, INT, NUMBER, REAL, WHOLE, Kind

ORDERINGS = (operator.lt, operator.le, operator.gt, operator.ge)
EQUALITIES = (operator.eq, operator.ne)
COMPARISONS = (*ORDERINGS, *EQUALITIES)
BITWISE = (operator.and_, operator.or_, operator.xor)
_POWERS = (operator.pow, pow)
_ROUNDINGS = (round, math.floor, math.ceil)
_OF_THE_C_LIBRARY = (
    math.sqrt, math.exp, math.expm1, math.log, math.log2, math.log10, math.log1p, math.sin,
    math.cos, math.tan, math.atan, math.tanh, math.fabs, np.sqrt,
)  # fmt: skip


@compiled
def _float_power(base: Any, exponent: Any) -> float:
    """numba would multiply, which rounds at each product."""
    return float(library_power(np.float64(base), np.float64(exponent)))


@compiled
def _integer_power(base: int, exponent: int) -> int:
    """numba would go through floats where the exponent is large."""
    if -1 <= base <= 1 and exponent > 2:
        exponent = 2 - exponent % 2
    power = 1
    for _ in range(exponent):
        power *= base
    return power


@compiled
def _nothing(is_set: bool) -> None:
    pass


# These two give numba the types of functions that stand only in compiled code.
overload(negative_power)(lambda base, exponent: lambda base, exponent: 0.0)
overload(require_set)(lambda is_set: lambda is_set: None)


def _whole_arithmetic(function: Any, overflows: Guard) -> list[Entry]:
    """Two truth values only where both are Python's, since numpy's True + True is True."""
    return [
        Entry([function], [INT, WHOLE], [overflows]),
        Entry([function], [BOOL, INT], [overflows]),
        Entry([function], [Kind.PYTHON_BOOL, Kind.PYTHON_BOOL]),
    ]


def _float_arithmetic(functions: list[Any], of_integers: Guard, instead: Any = None) -> list[Entry]:
    """`of_integers` holds where the result would differ if both operands were integers."""
    finite = limits.is_not_finite
    doubtful = Kind.FLOAT_OR_INT
    return [
        Entry(functions, [Kind.SURE_FLOAT, NUMBER], [], finite, instead),
        Entry(functions, [WHOLE | doubtful, Kind.SURE_FLOAT], [], finite, instead),
        Entry(functions, [doubtful, WHOLE | doubtful], [of_integers], finite, instead),
        Entry(functions, [WHOLE, doubtful], [of_integers], finite, instead),
    ]


def _extremes(count: int) -> list[Entry]:
    """`min` and `max` of this many numbers."""
    exact = [limits.is_beyond_floats.on(position) for position in range(count)]
    return [
        Entry([min, max], [BOOL] * count),
        Entry([min, max], [INT] * count),
        Entry([min, max], [REAL] * count, exact),
    ]


_ARITHMETIC = [
    *_whole_arithmetic(operator.add, limits.sum_overflows),
    *_whole_arithmetic(operator.sub, limits.difference_overflows),
    *_whole_arithmetic(operator.mul, limits.product_overflows),
    Entry([operator.floordiv, operator.mod, divmod], [INT, INT], [limits.has_no_negative.on(0)]),
    Entry([operator.truediv], [WHOLE, WHOLE], [limits.quotient_rounds_twice]),
    Entry(
        _POWERS,
        [INT, INT],
        [limits.is_negative_exponent.on(1), limits.power_overflows],
        instead=_integer_power,
    ),
    Entry([operator.neg, abs, np.abs], [INT], [limits.has_no_negative]),
    Entry([operator.neg, abs, np.abs], [FLOAT]),
    Entry([operator.pos, np.sign], [REAL]),
    *_float_arithmetic(
        [operator.add, operator.sub, operator.floordiv, operator.mod], limits.sum_may_round
    ),
    *_float_arithmetic([operator.mul], limits.product_may_round),
    *_float_arithmetic([operator.truediv], limits.quotient_rounds_twice),
    *_float_arithmetic([*_POWERS], limits.power_may_be_of_integers, _float_power),
    Entry(
        [negative_power],
        [Kind.PYTHON_INT | Kind.SURE_FLOAT, INT],
        result_guard=limits.is_not_finite,
        instead=_float_power,
    ),
    Entry(
        [negative_power],
        [Kind.FLOAT_OR_INT, INT],
        [limits.power_may_be_of_integers],
        limits.is_not_finite,
        _float_power,
    ),
]

_BITS = [
    Entry(BITWISE, [WHOLE, WHOLE]),
    Entry([operator.invert], [INT | Kind.NUMPY_BOOL]),
    Entry([operator.rshift], [INT, INT], [limits.shift_is_too_wide.on(1)]),
    Entry(
        [operator.lshift], [INT, INT], [limits.shift_is_too_wide.on(1), limits.left_shift_overflows]
    ),
]

_COMPARISONS = [
    Entry(COMPARISONS, [WHOLE | Kind.SMALL_INT, WHOLE | Kind.SMALL_INT]),
    Entry(COMPARISONS, [FLOAT, FLOAT]),
    Entry(COMPARISONS, [REAL, REAL], [limits.comparison_rounds]),
    Entry(EQUALITIES, [Kind.TEXT, Kind.TEXT]),
    *_extremes(2),
    *_extremes(3),
    *_extremes(4),
    Entry([np.minimum, np.maximum], [INT, INT]),
    Entry([np.minimum, np.maximum], [FLOAT, FLOAT]),
]

_CONVERSIONS = [
    Entry([bool, operator.not_], [NUMBER | Kind.SMALL_INT | Kind.NONE]),
    Entry([int, np.int64], [WHOLE | Kind.SMALL_INT], instead=compiled(lambda x: np.int64(x))),
    Entry([int, np.int64, *_ROUNDINGS], [FLOAT], [limits.is_beyond_integers]),
    Entry(_ROUNDINGS, [INT], [limits.is_beyond_floats]),
    Entry([float], [REAL | Kind.SMALL_INT]),
    Entry([np.float64], [NUMBER | Kind.SMALL_INT]),
    Entry([np.floor, np.ceil], [FLOAT]),
    Entry([require_set], [BOOL], [limits.is_unset], instead=_nothing),
]

_FUNCTIONS = [
    Entry(_OF_THE_C_LIBRARY, [REAL], result_guard=limits.is_not_finite),
    Entry([math.pow], [REAL, REAL], result_guard=limits.is_not_finite, instead=_float_power),
    Entry([math.isinf, math.isfinite, math.isnan], [REAL]),
    Entry([math.gcd], [INT, INT], [limits.has_no_negative.on(0), limits.has_no_negative.on(1)]),
    *(
        Entry([ufunc], [REAL], [], limits.is_not_finite, numpy_loops.of_one_number(ufunc))
        for ufunc in (np.exp, np.log, np.log2, np.log10, np.log1p)
    ),
]

ENTRIES = [*_ARITHMETIC, *_BITS, *_COMPARISONS, *_CONVERSIONS, *_FUNCTIONS]
