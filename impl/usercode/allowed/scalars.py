"""The entries of the allow-list for single numbers and truth values.

The allow-list has the constructs of a user's function that may be compiled.
`Entry(functions, kinds, guards)` allows each of the functions on operands of these kinds, and the
first entry that fits counts. A guard is a test of the operands at run time. If it returns True, the
compiled run of the user's function is abandoned, and Python runs that function again on the same
input. `guard.on(1)` tests the second operand alone. A `result_guard` tests the result, and a
`replacement` is compiled in place of numba's version.

Among the kinds, WHOLE is a truth value or an integer, REAL an integer or a float, and NUMBER any of
these. A SMALL_INT has a type of fewer than 64 bits. A SURE_FLOAT is a float in Python too, where a
FLOAT_OR_INT may be an `int`. The guards `is_beyond_exact_floats` and `comparison_rounds` concern
integers beyond ±2^53, which a float may not hold.
"""

import math
import operator
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numba.extending import overload

from neurodrift.impl.insides.instructions import library_power
from neurodrift.impl.insides.operations import Guard, negative_power, require_set
from neurodrift.impl.usercode.allowed import limits, numpy_loops
from neurodrift.impl.usercode.allowed.entry import Entry, compile_inline, on_each_operand
from neurodrift.impl.usercode.allowed.kinds import BOOL, FLOAT, INT, NUMBER, REAL, WHOLE, Kind

EQUALITIES = (operator.eq, operator.ne)
COMPARISONS = (operator.lt, operator.le, operator.gt, operator.ge, *EQUALITIES)
BITWISE = (operator.and_, operator.or_, operator.xor)
_POWERS = (operator.pow, pow)
_ROUNDINGS = (round, math.floor, math.ceil)
# For these, Python and compiled code call the same function of the C library.
_FROM_THE_C_LIBRARY = (
    math.sqrt, math.exp, math.expm1, math.log, math.log2, math.log10, math.log1p, math.sin,
    math.cos, math.tan, math.atan, math.tanh, math.fabs, np.sqrt,
)  # fmt: skip


@compile_inline
def _float_power(base: float, exponent: float) -> float:
    """Return the power as Python does. numba would multiply, which rounds at each product."""
    return float(library_power(np.float64(base), np.float64(exponent)))


@compile_inline
def _integer_power(base: int, exponent: int) -> int:
    """Return the exact power. numba would go through floats where the exponent is large.

    Guards have made sure that the exponent is not negative, and that the power fits an int64.
    """
    if -1 <= base <= 1 and exponent > 2:  # only the exponent's parity matters
        exponent = 2 - exponent % 2
    power = 1
    for _ in range(exponent):
        power *= base
    return power


@compile_inline
def _to_int64(number: int) -> np.int64:
    """Return the number as an int64. numba's `int` would leave an int8 an int8, and so on."""
    return np.int64(number)


@compile_inline
def _do_nothing(is_set: bool) -> None:
    """Do nothing. This is the code of `require_set`, whose guard does all the work."""


# The compiler inserts two placeholders into a user's function: `negative_power` for `x ** -2` and
# the like, and `require_set(flag)` before it reads a variable that may have no value yet. These
# overloads give numba the types of their results, and the entries below replace their code.
overload(negative_power)(lambda base, exponent: lambda base, exponent: 0.0)
overload(require_set)(lambda is_set: lambda is_set: None)


def _whole_arithmetic(function: Any, overflows: Guard) -> list[Entry]:
    """Return the entries for +, − or × of integers and truth values.

    Two truth values are allowed only where both are Python's, since numpy's True + True is True.
    """
    return [
        Entry([function], [INT, WHOLE], [overflows]),
        Entry([function], [BOOL, INT], [overflows]),
        Entry([function], [Kind.PYTHON_BOOL, Kind.PYTHON_BOOL]),
    ]


def _float_arithmetic(functions: Sequence[Any], differs_for_integers: Guard) -> list[Entry]:
    """Return the entries for arithmetic of two numbers, at least one of which is kept as a float.

    Unless one is surely a float, Python may have two integers. The guard `differs_for_integers`
    must hold wherever that would give another result.
    """
    # `entry(kinds, guards)` is an `Entry` of these functions that also guards against inf and NaN.
    entry = partial(Entry, functions, result_guard=limits.is_not_finite)
    return [
        entry([Kind.SURE_FLOAT, NUMBER]),
        entry([WHOLE | Kind.FLOAT_OR_INT, Kind.SURE_FLOAT]),
        entry([Kind.FLOAT_OR_INT, WHOLE | Kind.FLOAT_OR_INT], [differs_for_integers]),
        entry([WHOLE, Kind.FLOAT_OR_INT], [differs_for_integers]),
    ]


def _float_powers() -> list[Entry]:
    """Return the entries for a power of two numbers, at least one of which is kept as a float.

    As in `_float_arithmetic`, Python may have two integers. The last digit may also depend on
    whether an operand is an integer of numpy's.
    """
    entry = partial(Entry, _POWERS, result_guard=limits.is_not_finite, replacement=_float_power)
    plain_whole = BOOL | Kind.PYTHON_INT
    maybe_numpy_int = Kind.EITHER_INT | Kind.FLOAT_OR_INT
    on_integers = limits.power_may_be_of_integers
    on_base = limits.base_may_change_the_power
    on_exponent = limits.exponent_may_change_the_power
    return [
        entry([Kind.SURE_FLOAT, Kind.SURE_FLOAT | plain_whole]),
        entry([plain_whole, Kind.SURE_FLOAT]),
        entry([Kind.SURE_FLOAT, maybe_numpy_int], [on_exponent]),
        entry([maybe_numpy_int, Kind.SURE_FLOAT], [on_base]),
        entry([Kind.FLOAT_OR_INT, plain_whole], [on_integers]),
        entry([plain_whole, Kind.FLOAT_OR_INT], [on_integers]),
        entry([Kind.FLOAT_OR_INT, maybe_numpy_int], [on_integers, on_base, on_exponent]),
        entry([Kind.EITHER_INT, Kind.FLOAT_OR_INT], [on_integers, on_base]),
    ]


def _min_and_max(count: int) -> list[Entry]:
    """Return the entries for `min` and `max` of this many numbers."""
    return [
        Entry([min, max], [BOOL] * count),
        Entry([min, max], [INT] * count),
        Entry([min, max], [REAL] * count, on_each_operand(limits.is_beyond_exact_floats, count)),
    ]


_ARITHMETIC = [
    *_whole_arithmetic(operator.add, limits.sum_overflows),
    *_whole_arithmetic(operator.sub, limits.difference_overflows),
    *_whole_arithmetic(operator.mul, limits.product_overflows),
    # The only quotient that overflows is −2^63 // −1.
    Entry([operator.floordiv, operator.mod, divmod], [INT, INT], [limits.negation_overflows.on(0)]),
    Entry([operator.truediv], [WHOLE, WHOLE], [limits.quotient_rounds_twice]),
    Entry(
        _POWERS,
        [INT, INT],
        [limits.is_negative_exponent.on(1), limits.power_overflows],
        replacement=_integer_power,
    ),
    Entry([operator.neg, abs, np.abs], [INT], [limits.negation_overflows]),
    Entry([operator.neg, abs, np.abs], [FLOAT]),
    Entry([operator.pos, np.sign], [REAL]),
    *_float_arithmetic(
        [operator.add, operator.sub, operator.floordiv, operator.mod], limits.sum_may_round
    ),
    *_float_arithmetic([operator.mul], limits.product_may_round),
    *_float_arithmetic([operator.truediv], limits.quotient_rounds_twice),
    *_float_powers(),
    # A power with a negative literal as its exponent. numpy refuses that for its own integers.
    Entry(
        [negative_power],
        [Kind.PYTHON_INT | Kind.SURE_FLOAT, INT],
        result_guard=limits.is_not_finite,
        replacement=_float_power,
    ),
    Entry(
        [negative_power],
        [Kind.FLOAT_OR_INT, INT],
        [limits.power_may_be_of_integers],
        result_guard=limits.is_not_finite,
        replacement=_float_power,
    ),
]

_BITS = [
    Entry(BITWISE, [WHOLE, WHOLE]),
    Entry([operator.invert], [INT | Kind.NUMPY_BOOL]),  # Python's ~True is −2
    Entry([operator.rshift], [INT, INT], [limits.shift_is_too_wide.on(1)]),
    Entry(
        [operator.lshift], [INT, INT], [limits.shift_is_too_wide.on(1), limits.left_shift_overflows]
    ),
]

_COMPARING = [
    Entry(COMPARISONS, [WHOLE | Kind.SMALL_INT, WHOLE | Kind.SMALL_INT]),
    Entry(COMPARISONS, [FLOAT, FLOAT]),
    Entry(COMPARISONS, [REAL, REAL], [limits.comparison_rounds]),
    Entry(EQUALITIES, [Kind.TEXT, Kind.TEXT]),
    *_min_and_max(2),
    *_min_and_max(3),
    *_min_and_max(4),
    Entry([np.minimum, np.maximum], [INT, INT]),
    Entry([np.minimum, np.maximum], [FLOAT, FLOAT]),
]

_CONVERSIONS = [
    Entry([bool, operator.not_], [NUMBER | Kind.SMALL_INT | Kind.NONE]),
    Entry([int, np.int64], [WHOLE | Kind.SMALL_INT], replacement=_to_int64),
    Entry([int, np.int64, *_ROUNDINGS], [FLOAT], [limits.is_beyond_int64]),
    Entry(_ROUNDINGS, [INT], [limits.is_beyond_exact_floats]),
    Entry([float], [REAL | Kind.SMALL_INT]),
    Entry([np.float64], [NUMBER | Kind.SMALL_INT]),
    Entry([np.floor, np.ceil], [FLOAT]),
    Entry([require_set], [BOOL], [limits.is_unset], replacement=_do_nothing),
]

_FUNCTIONS = [
    Entry(_FROM_THE_C_LIBRARY, [REAL], result_guard=limits.is_not_finite),
    Entry([math.pow], [REAL, REAL], result_guard=limits.is_not_finite, replacement=_float_power),
    Entry([math.isinf, math.isfinite, math.isnan], [REAL]),
    Entry([math.gcd], [INT, INT], on_each_operand(limits.negation_overflows, count=2)),
    *(
        Entry(
            [ufunc],
            [REAL],
            result_guard=limits.is_not_finite,
            replacement=numpy_loops.compile_for_number(ufunc),  # calls numpy's own code
        )
        for ufunc in (np.exp, np.log, np.log2, np.log10, np.log1p)
    ),
]

ENTRIES = [*_ARITHMETIC, *_BITS, *_COMPARING, *_CONVERSIONS, *_FUNCTIONS]
