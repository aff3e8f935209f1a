"""Intervals that hold a term's true value, so that no rounding can make a counterexample.

A truth value is an interval too: [0, 0] is false, [1, 1] is true, and [0, 1] is not known.
"""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from neurodrift.theory import reals
from neurodrift.theory.kernel import functions
from neurodrift.theory.kernel.models import H, neuron_loss
from neurodrift.theory.kernel.operators import SUM, Binding, slot
from neurodrift.theory.kernel.terms import RELATIONS, Function, Term
from neurodrift.theory.proving import times

LONGEST_SUM = 256  # a longer harmonic number comes from mpmath
_ELEMENTARY_ERROR = Fraction(1, 10**120)  # mpmath computes with 130 digits
_IRRATIONAL_ERROR = 10**10 * reals.TIE
_FLOAT_ERROR = Fraction(1, 10**9)
_MONOTONE = (functions.exp, functions.sqrt, functions.arcsin, functions.arccot, functions.pi.data)


class Interval(NamedTuple):
    low: Any  # a rational, or infinity for a time
    high: Any

    @property
    def is_point(self) -> bool:
        return bool(self.low == self.high)


class _UnknownError(Exception):
    """No interval is known for some part of the term."""


_FALSE = Interval(0, 0)
_TRUE = Interval(1, 1)
_Case = Mapping[Term, Interval]


def is_surely_false(formula: Term, case: Mapping[Term, Any]) -> bool:
    """Whether the formula is false at these rational values, however they are rounded."""
    points = {variable: _point(Fraction(number)) for variable, number in case.items()}
    try:
        return _enclosure(formula, points) == _FALSE
    except _UnknownError:
        return False


def _enclosure(term: Term, case: _Case) -> Interval:
    match term.op:
        case "number":
            return _point(term.data)
        case "variable":
            return case[term]
        case "and":
            return _connective(term.args, case, deciding=_FALSE)
        case "or":
            return _connective(term.args, case, deciding=_TRUE)
        case "implies":
            return _connective((~term.args[0], term.args[1]), case, deciding=_TRUE)
        case "if":
            condition, then, otherwise = term.args
            truth = _enclosure(condition, case)
            branches = [then if outcome else otherwise for outcome in set(truth)]
            return _hull(end for branch in branches for end in _enclosure(branch, case))
    parts = [_enclosure(arg, case) for arg in term.args]
    if term.op in RELATIONS:
        return _relation(term.op, *parts)
    if term.op in ("defined", "function", "bound"):
        return _applied(term.op, term.data, *parts)
    return _operation(term.op, parts)


def _connective(parts: Iterable[Term], case: _Case, deciding: Interval) -> Interval:
    """An "and" is decided by one false part, and an "or" by one true part."""
    result = _negation(deciding)
    for part in parts:
        try:
            truth = _enclosure(part, case)
        except _UnknownError:
            truth = Interval(0, 1)
        if truth == deciding:
            return deciding
        if not truth.is_point:
            result = truth
    return result


def _negation(truth: Interval) -> Interval:
    return Interval(1 - truth.high, 1 - truth.low)


def _relation(op: str, left: Interval, right: Interval) -> Interval:
    match op:
        case "<":
            return Interval(int(left.high < right.low), int(left.low < right.high))
        case ">":
            return _relation("<", right, left)
        case ">=":
            return _negation(_relation("<", left, right))
        case "<=":
            return _negation(_relation("<", right, left))
        case "==":
            overlap = left.low <= right.high and right.low <= left.high
            return Interval(int(left.is_point and left == right), int(overlap))
    return _negation(_relation("==", left, right))


def _operation(op: str, parts: list[Interval]) -> Interval:
    first = parts[0]
    match op:
        case "+":
            return _at_corners(operator.add, parts)
        case "-":
            return _at_corners(operator.sub, parts)
        case "*":
            return _at_corners(operator.mul, parts)
        case "/":
            return _at_corners(operator.mul, [first, _inverse(parts[1])])
        case "^":
            exponent = int(parts[1].low)
            base = first if exponent % 2 else _operation("abs", [first])
            return Interval(base.low**exponent, base.high**exponent)
        case "minus":
            return Interval(-first.high, -first.low)
        case "abs":
            return Interval(max(first.low, -first.high, 0), max(-first.low, first.high))
        case "min":
            return Interval(min(part.low for part in parts), min(part.high for part in parts))
        case "max":
            return Interval(max(part.low for part in parts), max(part.high for part in parts))
        case "floor":
            return _at_corners(math.floor, parts)
        case "ceiling":
            return _at_corners(math.ceil, parts)
        case "indicator":
            return first
        case "not":
            return _negation(first)
        case "iff":
            return _relation("==", *parts)
    raise AssertionError(op)


def _inverse(divisor: Interval) -> Interval:
    """Division by 0 gives 0."""
    if divisor.is_point and (divisor.low == 0 or abs(divisor.low) == math.inf):
        return _point(0)
    if divisor.low <= 0 <= divisor.high:
        raise _UnknownError
    return Interval(1 / Fraction(divisor.high), 1 / Fraction(divisor.low))


@lru_cache(maxsize=1 << 14)
def _applied(op: str, data: Any, *args: Interval) -> Interval:
    if data is H.data and args[0].low > LONGEST_SUM:
        return _elementary(reals.mp.harmonic, args)
    if op == "defined":
        return _enclosure(data.body, dict(zip(data.parameters, args, strict=True)))
    if op == "function":
        return _function(data, args)
    count = len(data.operator.parameters)
    parameters = dict(zip(data.operator.parameters, args[:count], strict=True))
    lifted = args[count:]
    if data.operator in times.MODEL_OF:
        return _time(data, parameters, lifted)
    if data.operator is not SUM:
        definition = data.operator.definition(data.shape, *data.bound)
        return _enclosure(definition, _slots(lifted) | parameters)
    first, last = (int(_exactly(limit)) for limit in parameters.values())
    summands = [
        _enclosure(data.shape, _slots(lifted) | {data.bound[0]: _point(index)})
        for index in range(first, last + 1)
    ]
    return _hull([sum(part.low for part in summands), sum(part.high for part in summands)])


def _slots(lifted: tuple[Interval, ...]) -> dict[Term, Interval]:
    """A lifted part may be a number or a formula, and the shape reads the slot of its sort."""
    return {
        slot(place, is_formula): part
        for place, part in enumerate(lifted)
        for is_formula in (False, True)
    }


def _function(function: Function, args: tuple[Interval, ...]) -> Interval:
    if function in _MONOTONE:
        return _elementary(function.value, args)
    if function is functions.sin or function is functions.cos:  # their slope is at most 1
        (angle,) = args
        value = reals.rounded(function.value(reals.to_mpf(angle.low)))
        error = angle.high - angle.low + _ELEMENTARY_ERROR * (1 + abs(angle.low))
        return Interval(Fraction(value - error), Fraction(value + error))
    if function is functions.ln:
        if args[0].low <= 0 < args[0].high:  # it jumps there
            raise _UnknownError
        return _elementary(function.value, args)
    if function is functions.power:
        return _power(*args)
    return _hull(end for point in product(*map(_probes, args)) for end in _opaque(function, point))


def _power(base: Interval, exponent: Interval) -> Interval:
    """0 where there is no real power."""
    if base.low > 0:
        return _elementary(functions.power.value, (base, exponent))
    if base == _point(0):
        return _relation("==", exponent, _point(0))
    if base.high >= 0:
        raise _UnknownError
    if _exactly(exponent) % 1:
        return _point(0)
    size = _power(_operation("abs", [base]), exponent)
    return _operation("minus", [size]) if exponent.low % 2 else size


def _elementary(function: Callable[..., Any], args: tuple[Interval, ...]) -> Interval:
    """For a function of mpmath that is monotone in each argument."""

    def value(*corner: Fraction) -> Fraction:
        return Fraction(reals.rounded(function(*map(reals.to_mpf, corner))))

    widened = [_widened(arg, _ELEMENTARY_ERROR, floor=0) for arg in args]
    return _widened(_at_corners(value, widened), _ELEMENTARY_ERROR)


def _probes(argument: Interval) -> set[Fraction]:
    """Its ends, and the short fraction between them, at which a user's function may jump."""
    if not argument.high - argument.low < _FLOAT_ERROR**2 * (1 + abs(argument.low)):
        raise _UnknownError
    ends = set(map(Fraction, argument))
    short = (sum(ends, Fraction()) / len(ends)).limit_denominator(10**30)
    return ends | {short} if argument.low <= short <= argument.high else ends


def _opaque(function: Function, args: tuple[Fraction, ...]) -> Interval:
    """A function of which only its `value` is known. The type of that tells its precision."""
    value = reals.simplest(function.value(*args))
    if isinstance(value, float) and not math.isfinite(value):
        return _hull([value])
    if reals.is_exact(value) and function is not neuron_loss:
        return _point(value)
    is_precise = isinstance(value, Fraction) or reals.is_symbolic(value)
    error = _IRRATIONAL_ERROR if is_precise else _FLOAT_ERROR
    return _widened(_point(Fraction(reals.rounded(value))), error)


def _time(binding: Binding, parameters: _Case, lifted: tuple[Interval, ...]) -> Interval:
    model = times.MODEL_OF[binding.operator]
    state = tuple(int(_exactly(parameters[gene])) for gene in model.state)
    fixed = tuple(item for item in parameters.items() if item[0] not in set(model.state))
    time = _times(binding, fixed, lifted)(state)
    if binding.operator.sort == "bool":
        return _point(int(time < math.inf))
    if time == math.inf:
        return _point(time)
    factor = 1 + times.relative_error(model)
    return Interval(Fraction(time) / factor, Fraction(time) * factor)


@lru_cache(maxsize=64)
def _times(
    binding: Binding, fixed: tuple[tuple[Term, Interval], ...], lifted: tuple[Interval, ...]
) -> times.Times:
    """The chain is known only if its target is, and which of two losses is the smaller."""
    model = times.MODEL_OF[binding.operator]
    case = dict(fixed) | _slots(lifted)

    def of_state(term: Term) -> Callable[[times.State], Any]:
        def value(state: times.State) -> Any:
            genes = dict(zip(model.state, map(_point, state), strict=True))
            return _exactly(_enclosure(term, case | genes))

        return value

    parameters = {variable: _exactly(number) for variable, number in fixed}
    return times.expected(model, parameters, of_state(model.loss), of_state(binding.shape))


def _point(number: Any) -> Interval:
    return Interval(number, number)


def _exactly(interval: Interval) -> Any:
    if not interval.is_point:
        raise _UnknownError
    return interval.low


def _hull(numbers: Iterable[Any]) -> Interval:
    listed = list(numbers)
    if any(isinstance(number, float) and math.isnan(number) for number in listed):
        raise _UnknownError
    return Interval(min(listed), max(listed))


def _at_corners(function: Callable[..., Any], args: Iterable[Interval]) -> Interval:
    return _hull(function(*corner) for corner in product(*map(set, args)))


def _widened(interval: Interval, error: Fraction, floor: int = 1) -> Interval:
    """By this share of each end's size, and by `floor` times as much."""
    return Interval(
        interval.low - error * (floor + abs(interval.low)),
        interval.high + error * (floor + abs(interval.high)),
    )
