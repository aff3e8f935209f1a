"""Bounds on an operator's weight over a whole range of step lengths, by interval arithmetic.

The user's `weight(length, r)` is in proportion to the chance that a gene moves by that length, from
1 to r. Where r is too large for a table of all weights, the simulator draws lengths by rejection,
and needs such bounds. They come from calling a copy of the weight on an `Interval` in place of a
number.

Rounding keeps the order of floats, so bounds that are computed in floats hold for the floats that
the weight returns. The C library's `pow`, `log` and `exp` keep the order too, except perhaps in
their last digit.
"""

import builtins
import itertools
import math
import operator
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any, NoReturn

import numpy as np

from neurodrift.impl.usercode.inspection import copies
from neurodrift.impl.usercode.inspection.authors import is_users_code

Function = Callable[..., Any]


# Neither error is an `Exception`, so that a weight's own `except` does not catch them.
class _TooWideError(BaseException):
    """The interval holds numbers that the weight treats differently. A narrower one may work."""


class NoIntervalError(BaseException):
    """The weight does something that intervals cannot follow. The text names it."""


class Interval:
    """Stands for any one number from `low` to `high`.

    Arithmetic gives an interval that holds every possible result. A comparison gives a truth value
    if that is the same for all the numbers, and otherwise raises `_TooWideError`.
    """

    def __init__(self, low: Any, high: Any) -> None:
        self.low = low
        self.high = high

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    def __abs__(self) -> "Interval":
        return -self if self < 0 else self

    def __add__(self, right: Any) -> Any:
        return _apply_monotone(operator.add, self, right)

    def __radd__(self, left: Any) -> Any:
        return _apply_monotone(operator.add, left, self)

    def __sub__(self, right: Any) -> Any:
        return _apply_monotone(operator.sub, self, right)

    def __rsub__(self, left: Any) -> Any:
        return _apply_monotone(operator.sub, left, self)

    def __mul__(self, right: Any) -> Any:
        return _apply_monotone(operator.mul, self, right)

    def __rmul__(self, left: Any) -> Any:
        return _apply_monotone(operator.mul, left, self)

    def __truediv__(self, divisor: Any) -> Any:
        return _quotient(operator.truediv, self, divisor)

    def __rtruediv__(self, dividend: Any) -> Any:
        return _quotient(operator.truediv, dividend, self)

    def __floordiv__(self, divisor: Any) -> Any:
        return _quotient(operator.floordiv, self, divisor)

    def __rfloordiv__(self, dividend: Any) -> Any:
        return _quotient(operator.floordiv, dividend, self)

    def __pow__(self, exponent: Any) -> Any:
        return _power(self, exponent)

    def __rpow__(self, base: Any) -> Any:
        return _power(base, self)

    def __lt__(self, right: Any) -> bool:
        right = _as_interval(right)
        return _decide(is_always=self.high < right.low, is_never=self.low >= right.high)

    def __gt__(self, right: Any) -> bool:
        return _as_interval(right) < self

    def __le__(self, right: Any) -> bool:
        return not self > right

    def __ge__(self, right: Any) -> bool:
        return not self < right

    def __eq__(self, right: object) -> bool:
        right = _as_interval(right)
        are_one_point = self.low == self.high == right.low == right.high
        are_disjoint = self.high < right.low or right.high < self.low
        return _decide(is_always=are_one_point, is_never=are_disjoint)

    def __bool__(self) -> bool:
        return self != 0

    def __hash__(self) -> NoReturn:
        raise NoIntervalError("it uses a table")

    def __float__(self) -> NoReturn:
        raise NoIntervalError("it uses a function that is not known to rise or to fall")

    __index__ = __float__

    def __mod__(self, divisor: Any) -> NoReturn:
        raise NoIntervalError("it uses %")

    __rmod__ = __mod__

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any) -> Any:
        """Take over a function of numpy's that is called on an interval."""
        if method != "__call__" or ufunc not in _INTERVAL_VERSIONS:
            raise NoIntervalError(f"it uses np.{ufunc.__name__}")
        return _INTERVAL_VERSIONS[ufunc](*map(_as_interval, operands))


def _as_interval(value: Any) -> Interval:
    """Return an interval as it is, and a number as an interval of one point."""
    if isinstance(value, Interval):
        return value
    if not isinstance(value, int | float | np.integer | np.floating | np.bool_):
        raise NoIntervalError(f"it uses a value of the class {type(value).__name__}")
    return Interval(value, value)


def _decide(*, is_always: bool, is_never: bool) -> bool:
    """Return the outcome of a comparison, or raise if it differs within the intervals."""
    if not (is_always or is_never):
        raise _TooWideError
    return bool(is_always)


def _apply_monotone(function: Function, *arguments: Any) -> Any:
    """Apply a function that is monotone in each argument, to numbers or to intervals.

    Such a function takes its extremes at the corners of the box that the intervals span. Raises
    `_TooWideError` if it has no real value at a corner.
    """
    if not any(isinstance(argument, Interval) for argument in arguments):
        return function(*arguments)
    ends = [(interval.low, interval.high) for interval in map(_as_interval, arguments)]
    try:
        values = [function(*corner) for corner in itertools.product(*ends)]
    except (ArithmeticError, ValueError):
        raise _TooWideError from None
    if any(isinstance(value, complex) or math.isnan(value) for value in values):
        raise _TooWideError
    return Interval(min(values), max(values))


def _require_one_sign(value: Any) -> None:
    """Raise if the value is an interval that holds 0 among other numbers."""
    interval = _as_interval(value)
    if interval.low < interval.high and interval.low <= 0 <= interval.high:
        raise _TooWideError


def _quotient(divide: Function, dividend: Any, divisor: Any) -> Any:
    """Divide numbers or intervals. A quotient is monotone while the divisor keeps its sign."""
    _require_one_sign(divisor)
    return _apply_monotone(divide, dividend, divisor)


def _power(base: Any, exponent: Any) -> Any:
    """Return a power of numbers or intervals.

    It is monotone in a base that keeps its sign, and in the exponent if the base is positive. Where
    that does not cover the intervals, this raises `_TooWideError`.
    """
    if isinstance(exponent, Interval) and _as_interval(base).low <= 0:
        raise _TooWideError
    _require_one_sign(base)
    return _apply_monotone(operator.pow, base, exponent)


def _logarithm(number: Any, *base: Any) -> Any:
    """Return `math.log` of numbers or intervals, with its optional base."""
    if base and isinstance(base[0], Interval):
        return _logarithm(number) / _logarithm(*base)
    return _apply_monotone(math.log, number, *base)


def _refuse(construct: str, *_: Any) -> NoReturn:
    """Raise `NoIntervalError` for this construct, whatever its arguments are."""
    raise NoIntervalError(f"it uses {construct}")


# Functions that never fall as one of their arguments rises.
_RISING = (
    math.sqrt, math.exp, math.expm1, math.log2, math.log10, math.log1p, math.atan, math.tanh,
    math.floor, math.ceil, np.sqrt, np.exp, np.log, np.log2, np.log10, np.log1p, np.floor, np.ceil,
    np.minimum, np.maximum, min, max, int, float, round,
)  # fmt: skip
# For each function that a weight may call: its version that takes intervals too.
_INTERVAL_VERSIONS: dict[Any, Function] = {
    **{function: partial(_apply_monotone, function) for function in _RISING},
    math.log: _logarithm,
    math.pow: _power,
    np.power: _power,
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.abs: abs,
    # With these, a weight could treat an interval otherwise than a number.
    isinstance: partial(_refuse, "isinstance"),
    type: partial(_refuse, "type"),
}
_REPLACED_BUILTINS = ("min", "max", "int", "float", "round", "isinstance", "type")


def extend_to_intervals(weight: Function) -> Function:
    """Return a copy of the weight whose helpers, and whose functions of `math`, take intervals."""
    interval_copies: dict[FunctionType, Function] = {}

    def replace(value: Any) -> Any:
        """Return what a copy sees in place of this global: its version for intervals, if any."""
        function = copies.unwrap(value)  # without a cache, a `partial` or the like
        if isinstance(function, FunctionType) and is_users_code(function):
            return interval_copy(function)
        for original, interval_version in _INTERVAL_VERSIONS.items():
            if value is original:  # a user's value need not be hashable
                return interval_version
        return value

    def interval_copy(function: FunctionType) -> Function:
        """Return the one copy of a user's function in which globals and built-ins are replaced."""
        if function not in interval_copies:
            interval_copies[function] = partial(_refuse, "recursion")  # if it refers to itself
            copy = copies.copy_function(function, replace)
            for name in _REPLACED_BUILTINS:
                copy.__globals__.setdefault(name, _INTERVAL_VERSIONS[getattr(builtins, name)])
            interval_copies[function] = copy
        return interval_copies[function]

    interval_weight: Function = replace(weight)
    return interval_weight


def weight_bounds(weight: Function, first: int, last: int, r: int) -> tuple[float, float] | None:
    """Return a lower and an upper bound on the weights of the lengths from `first` to `last`.

    `weight` must take intervals. The result is None if the range is too wide to give finite bounds
    that are not negative. Raises `NoIntervalError` if a narrower range would not help.
    """
    lengths = Interval(float(first), float(last))
    try:
        with np.errstate(all="ignore"):
            weights = _as_interval(weight(lengths, float(r)))
    except _TooWideError:
        return None
    except Exception as error:
        raise NoIntervalError(f"on a range of steps it raises {type(error).__name__}") from None
    if not 0 <= weights.low <= weights.high < math.inf:
        return None
    return float(weights.low), float(weights.high)
