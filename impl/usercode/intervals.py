"""Bounds on a weight over a whole range of steps, by calling it on an interval.

Rounding keeps the order of floats, so bounds that are computed in floats hold for the floats that
the weight returns. The library's `pow`, `log` and `exp` keep it up to their last digit.
"""

import builtins
import math
import operator
from collections.abc import Callable
from types import FunctionType
from typing import Any, NoReturn, Self

import numpy as np

from neurodrift.impl.usercode import copies
from neurodrift.impl.usercode.references import is_own

Function = Callable[..., Any]


# Neither is an `Exception`, so that a weight's own `except` does not catch them.
class TooWideError(BaseException):
    """The interval holds numbers that the weight treats differently. A part of it may do."""


class NoIntervalError(BaseException):
    """The weight does something that intervals cannot follow. The text names it."""


class Interval:
    """Stands for any one number from `low` to `high`."""

    def __init__(self, low: Any, high: Any) -> None:
        self.low = low
        self.high = high

    @classmethod
    def of(cls, value: Any) -> Self:
        if isinstance(value, cls):
            return value
        if not isinstance(value, int | float | np.integer | np.floating | np.bool_):
            raise NoIntervalError(f"it uses a value of the class {type(value).__name__}")
        return cls(value, value)

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    def __abs__(self) -> "Interval":
        return -self if self < 0 else self

    def __lt__(self, other: Any) -> bool:
        other = Interval.of(other)
        return _decided(self.high < other.low, self.low >= other.high)

    def __gt__(self, other: Any) -> bool:
        return Interval.of(other) < self

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __eq__(self, other: object) -> bool:
        other = Interval.of(other)
        are_one_point = self.low == self.high == other.low == other.high
        return _decided(are_one_point, self.high < other.low or other.high < self.low)

    def __bool__(self) -> bool:
        return self != 0

    def __hash__(self) -> NoReturn:
        raise NoIntervalError("it uses a table")

    def __float__(self) -> NoReturn:
        raise NoIntervalError("it uses a function that is not known to rise or to fall")

    __index__ = __float__

    def __mod__(self, other: Any) -> NoReturn:
        raise NoIntervalError("it uses %")

    __rmod__ = __mod__

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any) -> Any:
        if method != "__call__" or ufunc not in _ON_INTERVALS:
            raise NoIntervalError(f"it uses np.{ufunc.__name__}")
        return _ON_INTERVALS[ufunc](*map(Interval.of, operands))


def _decided(is_always: bool, is_never: bool) -> bool:
    if not (is_always or is_never):
        raise TooWideError
    return bool(is_always)


def _hull(function: Function, *arguments: Any) -> Interval:
    """The bounds of a function that is monotone in each argument, which it takes at corners."""
    corners: list[tuple[float, ...]] = [()]
    for interval in map(Interval.of, arguments):
        corners = [(*corner, end) for corner in corners for end in (interval.low, interval.high)]
    try:
        values = [function(*corner) for corner in corners]
    except (ArithmeticError, ValueError):
        raise TooWideError from None
    if any(isinstance(value, complex) or math.isnan(value) for value in values):
        raise TooWideError
    return Interval(min(values), max(values))


def _monotone(function: Function) -> Function:
    """The same function, for intervals too."""

    def extended(*arguments: Any) -> Any:
        if any(isinstance(argument, Interval) for argument in arguments):
            return _hull(function, *arguments)
        return function(*arguments)

    return extended


def _away_from_zero(function: Function, position: int) -> Function:
    """The same for a function that is monotone while one argument keeps its sign."""

    def extended(*arguments: Any) -> Any:
        signed = Interval.of(arguments[position])
        if signed.low < signed.high and signed.low <= 0 <= signed.high:
            raise TooWideError
        return _monotone(function)(*arguments)

    return extended


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(exponent, Interval) and Interval.of(base).low <= 0:
        raise TooWideError
    return _away_from_zero(operator.pow, 0)(base, exponent)


def _logarithm(number: Any, *base: Any) -> Any:
    if base and isinstance(base[0], Interval):
        return _logarithm(number) / _logarithm(*base)
    return _monotone(math.log)(number, *base)


def _refusing(name: str) -> Function:
    def refuse(*_: Any) -> NoReturn:
        raise NoIntervalError(f"it uses {name}")

    return refuse


_OPERATORS = {
    "add": _monotone(operator.add),
    "sub": _monotone(operator.sub),
    "mul": _monotone(operator.mul),
    "truediv": _away_from_zero(operator.truediv, 1),
    "floordiv": _away_from_zero(operator.floordiv, 1),
    "pow": _power,
}
for _name, _function in _OPERATORS.items():
    setattr(Interval, f"__{_name}__", lambda left, right, f=_function: f(left, right))
    setattr(Interval, f"__r{_name}__", lambda right, left, f=_function: f(left, right))

_RISING = (
    math.sqrt, math.exp, math.expm1, math.log2, math.log10, math.log1p, math.atan, math.tanh,
    math.floor, math.ceil, np.sqrt, np.exp, np.log, np.log2, np.log10, np.log1p, np.floor, np.ceil,
    np.minimum, np.maximum, min, max, int, float, round,
)  # fmt: skip
_ON_INTERVALS: dict[Any, Function] = {
    **{function: _monotone(function) for function in _RISING},
    math.log: _logarithm,
    math.pow: _power,
    np.power: _power,
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.abs: abs,
    isinstance: _refusing("isinstance"),
    type: _refusing("type"),
}


def on_intervals(weight: Function) -> Function:
    """A copy of the weight whose helpers, and whose functions of `math`, take intervals."""
    copied: dict[Any, Any] = {}

    def replace(value: Any) -> Any:
        function = copies.unwrapped(value)
        if isinstance(function, FunctionType) and is_own(function):
            return copy(function)
        return next((new for old, new in _ON_INTERVALS.items() if old is value), value)

    def copy(function: FunctionType) -> Any:
        if function not in copied:
            copied[function] = _refusing("recursion")
            twin = copies.with_replacements(function, replace)
            for name in ("min", "max", "int", "float", "round", "isinstance", "type"):
                twin.__globals__.setdefault(name, _ON_INTERVALS[getattr(builtins, name)])
            copied[function] = twin
        return copied[function]

    return replace(weight)  # type: ignore[no-any-return]


def bounds(weight: Function, first: int, last: int, r: int) -> tuple[float, float] | None:
    """The least and the largest value of `on_intervals`' weight, or None if they cannot be told."""
    try:
        with np.errstate(all="ignore"):
            values = Interval.of(weight(Interval(float(first), float(last)), float(r)))
    except TooWideError:
        return None
    except Exception as error:
        raise NoIntervalError(f"on a range of steps it raises {type(error).__name__}") from None
    is_valid = 0 <= values.low <= values.high < math.inf
    return (float(values.low), float(values.high)) if is_valid else None
