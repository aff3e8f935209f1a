"""Confirms that a formula is false in a case, so that no rounding can make a counterexample.

Each part of the formula is enclosed in an interval that holds its true value. A truth value is an
interval too: [0, 0] is false, [1, 1] is true, and [0, 1] is not known. A part for which no interval
is known raises `NoIntervalError`, and confirms nothing. A case gives each variable a number, and a
box gives each an interval. `exact_value` raises that error unless its interval is a single point.

A term has an operation `op` and its `args`. A "defined" term is a name for a longer one. A "bound"
term binds variables in a body: it is a sum, a mean over a mutation, or the expected time of a
model, which is a (1+1) algorithm. Its `Binding` keeps the body as a `shape`. There, numbered slots
stand for the lifted parts, which are the parts that have no bound variable.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import product

from neurodrift.theory.kernel.functions import arccot, arcsin, cos, exp, ln, pi, power, sin, sqrt
from neurodrift.theory.kernel.models import H, neuron_loss
from neurodrift.theory.kernel.operators import SUM, Binding, slot
from neurodrift.theory.kernel.terms import RELATIONS, Definition, Function, Term
from neurodrift.theory.numerics.evaluation import LONGEST_HARMONIC_SUM, Case
from neurodrift.theory.numerics.expected_times import (
    MODEL_BY_TIME_OPERATOR, State, TimeByState, expected_times, relative_time_error,
)  # fmt: skip
from neurodrift.theory.numerics.intervals import (
    FALSE, TRUE, UNDECIDED, End, Interval, NoIntervalError, apply_operation, apply_relation,
    exact_value, hull, logical_not, magnitude, monotone_image, negative, point, widen,
)  # fmt: skip
from neurodrift.theory.reals import (
    TIE, Mpf, is_exact, is_symbolic, mp, to_fraction_if_rational, to_mpf, to_rounded,
)  # fmt: skip

_Box = Mapping[Term, Interval]  # an interval for each variable

# The errors that are allowed for in a function's value, by how it is computed.
_MPMATH_ERROR = Fraction(1, 10**120)  # mpmath computes with 130 digits
_SYMPY_ERROR = 10**10 * TIE  # well above the 10^−100 within which numbers count as equal
_FLOAT_ERROR = Fraction(1, 10**9)

_MONOTONE_FUNCTIONS = (exp, sqrt, arcsin, arccot, pi.data)  # π is a function of no arguments


def is_surely_false(formula: Term, case: Case) -> bool:
    """Return whether the formula is false at these rational values, however it is rounded."""
    box = {variable: point(Fraction(number)) for variable, number in case.items()}
    try:
        return _enclose(formula, box) == FALSE
    except NoIntervalError:
        return False


def _enclose(term: Term, box: _Box) -> Interval:
    """Return an interval that holds the term's value, wherever in the box its variables are."""
    match term.op:
        case "number":
            return point(term.data)
        case "variable":
            return box[term]
        case "and":
            return _enclose_connective(term.args, box, deciding=FALSE)
        case "or":
            return _enclose_connective(term.args, box, deciding=TRUE)
        case "implies":
            hypothesis, conclusion = term.args
            return _enclose_connective((~hypothesis, conclusion), box, deciding=TRUE)
        case "if":
            condition, then, otherwise = term.args
            possible_truths = set(_enclose(condition, box))
            branches = [then if truth else otherwise for truth in possible_truths]
            return hull(end for branch in branches for end in _enclose(branch, box))
    args = [_enclose(arg, box) for arg in term.args]
    if term.op in RELATIONS:
        return apply_relation(term.op, *args)
    if term.op in ("defined", "function", "bound"):
        return _enclose_call(term.data, *args)
    return apply_operation(term.op, args)


def _enclose_connective(parts: Iterable[Term], box: _Box, deciding: Interval) -> Interval:
    """Enclose an "and", which one false part decides, or an "or", which one true part decides."""
    result = logical_not(deciding)
    for part in parts:
        try:
            truth = _enclose(part, box)
        except NoIntervalError:
            truth = UNDECIDED
        if truth == deciding:
            return deciding
        if not truth.is_point:
            result = truth
    return result


@lru_cache(maxsize=1 << 14)
def _enclose_call(callee: Definition | Function | Binding, *args: Interval) -> Interval:
    """Enclose a defined name, a function or a bound term at these arguments."""
    is_harmonic_number = callee is H.data
    if is_harmonic_number and args[0].low > LONGEST_HARMONIC_SUM:
        return _enclose_monotone(mp.harmonic, args)
    if isinstance(callee, Definition):
        return _enclose(callee.body, dict(zip(callee.parameters, args, strict=True)))
    if isinstance(callee, Function):
        return _enclose_function(callee, args)
    return _enclose_bound_term(callee, args)


def _enclose_function(function: Function, args: tuple[Interval, ...]) -> Interval:
    """Enclose an elementary function by its known shape, and any other by its values at probes."""
    if function in _MONOTONE_FUNCTIONS:
        return _enclose_monotone(function.value, args)
    if function is sin or function is cos:
        return _enclose_sine_or_cosine(function, *args)
    if function is ln:
        (argument,) = args
        if argument.low <= 0 < argument.high:  # its value jumps there, from 0 to −∞
            raise NoIntervalError
        return _enclose_monotone(ln.value, args)
    if function is power:
        return _enclose_power(*args)
    probes = product(*map(_probe_points, args))
    return hull(end for probe in probes for end in _enclose_opaque_value(function, probe))


def _enclose_monotone(function: Callable[..., Mpf], args: tuple[Interval, ...]) -> Interval:
    """Enclose a function of mpmath that is monotone in each argument."""

    def rounded_value(*corner: Fraction) -> Fraction:
        return Fraction(to_rounded(function(*map(to_mpf, corner))))

    rounded_args = [widen(arg, relative=_MPMATH_ERROR) for arg in args]
    image = monotone_image(rounded_value, rounded_args)
    return widen(image, relative=_MPMATH_ERROR, absolute=_MPMATH_ERROR)


def _enclose_sine_or_cosine(function: Function, angle: Interval) -> Interval:
    """Enclose the function around its value at the lower end. Its slope is at most 1."""
    centre = to_rounded(function.value(to_mpf(angle.low)))
    radius = angle.high - angle.low + _MPMATH_ERROR * (1 + abs(angle.low))
    return Interval(Fraction(centre - radius), Fraction(centre + radius))


def _enclose_power(base: Interval, exponent: Interval) -> Interval:
    """Enclose base^exponent, which is 0 where there is no real power.

    No interval is known if the base may or may not be 0, or is negative with an inexact exponent.
    """
    if base.low > 0:
        return _enclose_monotone(power.value, (base, exponent))
    if base == point(0):  # 0^0 is 1, and any other power of 0 is 0
        return apply_relation("==", exponent, point(0))
    if base.high >= 0:
        raise NoIntervalError
    if exact_value(exponent) % 1:  # a fractional power of a negative number
        return point(0)
    size = _enclose_power(magnitude(base), exponent)
    return negative(size) if exponent.low % 2 else size


def _probe_points(argument: Interval) -> set[Fraction]:
    """Return where to evaluate a user's function, whose argument must be known to 18 digits.

    These are the interval's ends, and the short fraction between them, if there is one. At such a
    fraction the function may jump.
    """
    is_narrow = argument.high - argument.low < _FLOAT_ERROR**2 * (1 + abs(argument.low))
    if not is_narrow:
        raise NoIntervalError
    low, high = map(Fraction, argument)
    short_fraction = ((low + high) / 2).limit_denominator(10**30)
    return {low, high, short_fraction} if low <= short_fraction <= high else {low, high}


def _enclose_opaque_value(function: Function, args: tuple[Fraction, ...]) -> Interval:
    """Enclose a function of which only `value` is known. The result's type tells its precision."""
    result = to_fraction_if_rational(function.value(*args))
    if isinstance(result, float) and not math.isfinite(result):
        return hull([result])
    # `neuron_loss` settles ties to 100 digits, so even a rational value of it is not sure.
    if is_exact(result) and function is not neuron_loss:
        return point(result)
    is_precise = isinstance(result, Fraction) or is_symbolic(result)
    error = _SYMPY_ERROR if is_precise else _FLOAT_ERROR
    return widen(point(Fraction(to_rounded(result))), relative=error, absolute=error)


def _enclose_bound_term(binding: Binding, args: tuple[Interval, ...]) -> Interval:
    """Enclose a sum, a mean or a time. `args` are its parameters, and then its lifted parts."""
    operator = binding.operator
    parameters = dict(zip(operator.parameters, args, strict=False))
    lifted_parts = args[len(operator.parameters) :]
    if operator in MODEL_BY_TIME_OPERATOR:
        return _enclose_time(binding, parameters, lifted_parts)
    box = _fill_slots(lifted_parts)
    if operator is SUM:
        first, last = (int(exact_value(limit)) for limit in parameters.values())
        (index,) = binding.bound
        terms = [_enclose(binding.shape, box | {index: point(k)}) for k in range(first, last + 1)]
        return hull([sum(term.low for term in terms), sum(term.high for term in terms)])
    assert operator.definition
    return _enclose(operator.definition(binding.shape, *binding.bound), box | parameters)


def _fill_slots(lifted_parts: tuple[Interval, ...]) -> dict[Term, Interval]:
    """Return the box that gives these intervals to the slots of a bound term's shape.

    An interval does not say whether it is a number or a truth value, so it fills both slots.
    """
    box = {}
    for position, part in enumerate(lifted_parts):
        box[slot(position, is_formula=False)] = part
        box[slot(position, is_formula=True)] = part
    return box


def _enclose_time(
    binding: Binding, parameters: _Box, lifted_parts: tuple[Interval, ...]
) -> Interval:
    """Enclose an expected time, or for `model.is_finite` whether that time is finite."""
    model = MODEL_BY_TIME_OPERATOR[binding.operator]
    start = tuple(int(exact_value(parameters[gene])) for gene in model.state)
    genes = set(model.state)
    constants = tuple((name, number) for name, number in parameters.items() if name not in genes)
    time = _time_by_state(binding, constants, lifted_parts)(start)
    if binding.operator.sort == "bool":
        return TRUE if time < math.inf else FALSE
    if time == math.inf:
        return point(time)
    factor = 1 + relative_time_error(model)
    return Interval(Fraction(time) / factor, Fraction(time) * factor)


@lru_cache(maxsize=64)
def _time_by_state(
    binding: Binding,
    constants: tuple[tuple[Term, Interval], ...],
    lifted_parts: tuple[Interval, ...],
) -> TimeByState:
    """Return the expected time from each start, until the condition `binding.shape` holds.

    `constants` has the model's parameters, such as the size r and the mutation rate p. They, the
    losses and the target must all be exact, or else the Markov chain itself would be in doubt.
    """
    model = MODEL_BY_TIME_OPERATOR[binding.operator]
    box = dict(constants) | _fill_slots(lifted_parts)

    def value_in_state(term: Term, state: State) -> End:
        genes = dict(zip(model.state, map(point, state), strict=True))
        return exact_value(_enclose(term, box | genes))

    return expected_times(
        model,
        {variable: exact_value(number) for variable, number in constants},
        loss=lambda state: value_in_state(model.loss, state),
        is_target=lambda state: value_in_state(binding.shape, state),
    )
