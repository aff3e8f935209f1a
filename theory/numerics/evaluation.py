"""The value of a term in a case, which gives a number to each of its variables.

Rationals are exact, other reals have 130 digits, and expected times are solved in floats. What is
not exact is a `Rounded` fraction, and counts as equal to any number within `TIE`, 10^−100, of it.

A term has an operation `op` and its `args`. A "defined" term is a name for a longer one. A "bound"
term binds variables in a body: it is a sum, a mean over a mutation, or the expected time of a
model, which is a (1+1) algorithm. Its `Binding` keeps the body as a `shape`. There, numbered slots
stand for the lifted parts, which are the parts that have no bound variable.
"""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, TypeAlias

from neurodrift.theory.kernel.functions import arccot, arcsin, cos, exp, ln, power, sin, sqrt
from neurodrift.theory.kernel.models import H
from neurodrift.theory.kernel.operators import SUM, Binding, slot
from neurodrift.theory.kernel.terms import (
    RELATIONS, Definition, Function, Term, TermLike, as_term, require,
)  # fmt: skip
from neurodrift.theory.numerics.expected_times import (
    MODEL_BY_TIME_OPERATOR, State, TimeByState, expected_times, relative_time_error,
)  # fmt: skip
from neurodrift.theory.reals import (
    TIE, Mpf, Real, Rounded, is_exact, mp, to_fraction_if_rational, to_mpf, to_rounded,
)  # fmt: skip

# A bool for a formula. For a number it is an int or a Fraction, or the float inf for a time.
Value: TypeAlias = Any
Case = Mapping[Term, Value]

LONGEST_HARMONIC_SUM = 256  # a longer harmonic number comes from mpmath, and is rounded

_LONGEST_SUM = 10**8  # terms, which would take hours
_MPMATH_FUNCTIONS = (arccot, arcsin, cos, exp, ln, power, sin, sqrt)
# The signs of left − right with which each relation holds.
_SIGNS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
_OPERATIONS: dict[str, Callable[..., Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda dividend, divisor: dividend * Fraction(1) / divisor if divisor else 0,
    "^": operator.pow,
    "minus": operator.neg,
    "abs": abs,
    "min": lambda *numbers: min(numbers),
    "max": lambda *numbers: max(numbers),
    "floor": lambda number: math.floor(number + _tolerance(number)),
    "ceiling": lambda number: math.ceil(number - _tolerance(number)),
    "indicator": int,
    "not": operator.not_,
    "iff": operator.eq,
}


def value(term: TermLike, case: Case) -> Value:
    """Return the value of a term, given those of its variables."""
    return _compile(as_term(term))(case)


@cache
def relative_error(term: Term) -> Fraction:
    """Return the largest relative error of any function's value or expected time in the term."""
    if term.op == "bound" and term.data.operator in MODEL_BY_TIME_OPERATOR:
        return relative_time_error(MODEL_BY_TIME_OPERATOR[term.data.operator])
    parts = list(term.args)
    if term.op == "defined":
        parts.append(term.data.body)
    elif term.op == "bound":
        parts.append(term.data.shape)
    error_of_operation = TIE if term.op == "function" else Fraction(0)
    return max([error_of_operation, *map(relative_error, parts)])


def compare_values(left: Value, right: Value) -> int:
    """Return the sign of left − right. A rounded difference below `TIE` counts as 0."""
    if left == right:  # this covers two infinite times, which have no difference
        return 0
    difference = left - right
    if abs(difference) < _tolerance(difference):
        return 0
    return 1 if left > right else -1


def to_int_if_whole(number: Value) -> Value:
    """Return an exact whole `Fraction` as an int, which is much faster, and all else unchanged."""
    return number.numerator if type(number) is Fraction and number.denominator == 1 else number


@cache
def _compile(term: Term) -> Callable[[Case], Value]:
    """Return the function from a case to the term's value, so that a tree is inspected once."""
    op = term.op
    parts = [_compile(arg) for arg in term.args]
    if op in RELATIONS:
        left, right = parts
        return lambda case: compare_values(left(case), right(case)) in _SIGNS[op]
    match op:
        case "number":
            constant = to_int_if_whole(term.data)
            return lambda case: constant
        case "variable":
            return lambda case: case[term]
        case "and":
            return lambda case: all(part(case) for part in parts)
        case "or":
            return lambda case: any(part(case) for part in parts)
        case "implies":
            hypothesis, conclusion = parts
            return lambda case: not hypothesis(case) or conclusion(case)
        case "if":
            condition, then, otherwise = parts
            return lambda case: then(case) if condition(case) else otherwise(case)
        case "defined" | "function" | "bound":
            return lambda case: _call(term.data, *[part(case) for part in parts])
    return lambda case: _OPERATIONS[op](*[part(case) for part in parts])


# The cache tells types apart, so a `Rounded` argument never gets the result of an equal exact one.
@lru_cache(maxsize=1 << 16, typed=True)
def _call(callee: Definition | Function | Binding, *args: Value) -> Value:
    """Return the value of a defined name, a function or a bound term at these arguments."""
    is_harmonic_number = callee is H.data
    if is_harmonic_number and args[0] > LONGEST_HARMONIC_SUM:
        return to_rounded(mp.harmonic(args[0]))
    if isinstance(callee, Definition):
        parameters = dict(zip(callee.parameters, args, strict=True))
        return to_int_if_whole(value(callee.body, parameters))
    if isinstance(callee, Function):
        return _function_value(callee, args)
    return _bound_term_value(callee, args)


def _function_value(function: Function, args: tuple[Value, ...]) -> Value:
    """Return the function's value, as a `Rounded` if it is inexact or if an argument is."""
    if function in _MPMATH_FUNCTIONS:
        return _round_if_finite(function.value(*map(to_mpf, args)))
    fractions = [arg * Fraction(1) for arg in args]  # so that the function divides exactly
    result = to_fraction_if_rational(function.value(*fractions))
    if all(map(is_exact, (result, *args))):
        return to_int_if_whole(result)
    return _round_if_finite(result)


def _bound_term_value(binding: Binding, args: tuple[Value, ...]) -> Value:
    """Return a sum, a mean or a time. `args` are its parameters, and then its lifted parts."""
    parameters = dict(zip(binding.operator.parameters, args, strict=False))
    lifted_parts = args[len(parameters) :]
    if binding.operator in MODEL_BY_TIME_OPERATOR:
        return _time_value(binding, parameters, lifted_parts)
    case = _fill_slots(lifted_parts)
    if binding.operator is SUM:
        first, last = parameters.values()
        require(last - first < _LONGEST_SUM, f"A sum is tested on at most {_LONGEST_SUM} terms.")
        (index,) = binding.bound
        return sum(value(binding.shape, {**case, index: k}) for k in range(first, last + 1))
    return value(_definition(binding), case | parameters)


@cache
def _definition(binding: Binding) -> Term:
    """Return the definition of a mean, as a term in its parameters and its slots."""
    assert binding.operator.definition
    return binding.operator.definition(binding.shape, *binding.bound)


def _time_value(binding: Binding, parameters: Case, lifted_parts: tuple[Value, ...]) -> Value:
    """Return an expected time, or for `model.is_finite` whether that time is finite."""
    model = MODEL_BY_TIME_OPERATOR[binding.operator]
    genes = set(model.state)
    constants = tuple((name, number) for name, number in parameters.items() if name not in genes)
    start = tuple(parameters[gene] for gene in model.state)
    time = _time_by_state(binding, constants, lifted_parts)(start)
    return time < math.inf if binding.operator.sort == "bool" else _round_if_finite(time)


@lru_cache(maxsize=256)
def _time_by_state(
    binding: Binding, constants: tuple[tuple[Term, Value], ...], lifted_parts: tuple[Value, ...]
) -> TimeByState:
    """Return the expected time from each start, until the condition `binding.shape` holds.

    `constants` has the model's parameters, such as the size r and the mutation rate p.
    """
    model = MODEL_BY_TIME_OPERATOR[binding.operator]
    case = dict(constants) | _fill_slots(lifted_parts)

    def value_in_state(term: Term, state: State) -> Value:
        return value(term, case | dict(zip(model.state, state, strict=True)))

    return expected_times(
        model,
        dict(constants),
        loss=lambda state: value_in_state(model.loss, state),
        is_target=lambda state: value_in_state(binding.shape, state),
    )


def _fill_slots(lifted_parts: tuple[Value, ...]) -> dict[Term, Value]:
    """Return the case that gives these values to the slots of a bound term's shape."""
    return {
        slot(position, is_formula=isinstance(part, bool)): part
        for position, part in enumerate(lifted_parts)
    }


def _tolerance(number: Value) -> Fraction | int:
    """Return how far the number may be from another one, and still count as equal to it."""
    return TIE if isinstance(number, Rounded) else 0


def _round_if_finite(number: Real | Mpf | float) -> Rounded | float:
    """Return the number as a `Rounded` fraction, but an infinite float or a NaN as it is."""
    if isinstance(number, float) and not math.isfinite(number):
        return number
    return to_rounded(number)
