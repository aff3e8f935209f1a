"""Interval arithmetic in fractions, for the operations in a formula, such as "+" or "<".

A truth value is an interval too: [0, 0] is false, [1, 1] is true, and [0, 1] is not known.
"""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple, TypeAlias

End: TypeAlias = Any  # an int or a Fraction, or the float inf for an infinite expected time


class Interval(NamedTuple):
    """The numbers from `low` to `high`, with both ends."""

    low: End
    high: End

    @property
    def is_point(self) -> bool:
        """Whether it holds a single number."""
        return bool(self.low == self.high)


class NoIntervalError(Exception):
    """No interval is known to hold the value, as when a divisor may or may not be 0."""


FALSE = Interval(0, 0)
TRUE = Interval(1, 1)
UNDECIDED = Interval(0, 1)


def point(number: End) -> Interval:
    """Return the interval that holds this number alone."""
    return Interval(number, number)


def exact_value(interval: Interval) -> End:
    """Return the one number in the interval, or raise `NoIntervalError` if it has several."""
    if not interval.is_point:
        raise NoIntervalError
    return interval.low


def hull(numbers: Iterable[End]) -> Interval:
    """Return the least interval that holds the numbers, or raise `NoIntervalError` for a NaN."""
    numbers = list(numbers)
    if any(isinstance(number, float) and math.isnan(number) for number in numbers):
        raise NoIntervalError
    return Interval(min(numbers), max(numbers))


def monotone_image(function: Callable[..., End], args: Iterable[Interval]) -> Interval:
    """Return the range of a function that is monotone in each argument, over these intervals.

    It takes its extremes where every argument is at an end of its interval.
    """
    corners = product(*map(set, args))
    return hull(function(*corner) for corner in corners)


def widen(interval: Interval, *, relative: Fraction, absolute: Fraction | int = 0) -> Interval:
    """Return the interval with each end x moved outwards by absolute + relative·|x|."""
    return Interval(
        interval.low - (absolute + relative * abs(interval.low)),
        interval.high + (absolute + relative * abs(interval.high)),
    )


def logical_not(truth: Interval) -> Interval:
    """Return the opposite truth value. An undecided one stays so."""
    return Interval(1 - truth.high, 1 - truth.low)


def negative(number: Interval) -> Interval:
    """Return the range of −x."""
    return Interval(-number.high, -number.low)


def magnitude(number: Interval) -> Interval:
    """Return the range of |x|."""
    return Interval(max(number.low, -number.high, 0), max(-number.low, number.high))


def apply_relation(op: str, left: Interval, right: Interval) -> Interval:
    """Return the truth value of a comparison, such as left < right for the `op` "<"."""
    match op:
        case "<":
            surely = left.high < right.low
            possibly = left.low < right.high
            return Interval(int(surely), int(possibly))
        case "==":
            surely = left.is_point and left == right
            possibly = left.low <= right.high and right.low <= left.high
            return Interval(int(surely), int(possibly))
        case ">":
            return apply_relation("<", right, left)
        case ">=":
            return logical_not(apply_relation("<", left, right))
        case "<=":
            return logical_not(apply_relation("<", right, left))
        case "!=":
            return logical_not(apply_relation("==", left, right))
    raise AssertionError(op)


def apply_operation(op: str, args: Sequence[Interval]) -> Interval:
    """Return the range of a built-in operation, such as "+", over its arguments' intervals."""
    first = args[0]
    match op:
        case "+":
            return monotone_image(operator.add, args)
        case "-":
            return monotone_image(operator.sub, args)
        case "*":
            return monotone_image(operator.mul, args)
        case "/":
            return monotone_image(operator.mul, [first, _inverse(args[1])])
        case "^":
            exponent = int(args[1].low)
            base = first if exponent % 2 else magnitude(first)  # so that the power rises with it
            return Interval(base.low**exponent, base.high**exponent)
        case "minus":
            return negative(first)
        case "abs":
            return magnitude(first)
        case "min":
            return Interval(min(arg.low for arg in args), min(arg.high for arg in args))
        case "max":
            return Interval(max(arg.low for arg in args), max(arg.high for arg in args))
        case "floor":
            return monotone_image(math.floor, args)
        case "ceiling":
            return monotone_image(math.ceil, args)
        case "indicator":  # 1 if a formula holds, and else 0, which is its truth value
            return first
        case "not":
            return logical_not(first)
        case "iff":
            return apply_relation("==", *args)
    raise AssertionError(op)


def _inverse(divisor: Interval) -> Interval:
    """Return the range of 1/x, where 1/0 and 1/∞ are 0."""
    if divisor.is_point and (divisor.low == 0 or abs(divisor.low) == math.inf):
        return point(0)
    if divisor.low <= 0 <= divisor.high:
        raise NoIntervalError
    return Interval(1 / Fraction(divisor.high), 1 / Fraction(divisor.low))
