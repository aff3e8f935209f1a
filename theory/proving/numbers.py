"""Statements on numbers. Rationals are exact, other reals have 130 digits, and times are floats.

What is not exact is `Rounded`. A case that fails here refutes only if `enclosures` confirms it.
"""

import math
import operator
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

from neurodrift.theory import reals
from neurodrift.theory.kernel import functions
from neurodrift.theory.kernel.models import H
from neurodrift.theory.kernel.operators import SUM, Binding, slot
from neurodrift.theory.kernel.statement import Statement
from neurodrift.theory.kernel.terms import (
    RELATIONS, Function, Like, Term, all_of, as_term, require, spelled_out, variables_of,
)  # fmt: skip
from neurodrift.theory.proving import enclosures, times

Case = Mapping[Term, Any]
_SIGNS = {"<": (-1,), "<=": (-1, 0), "==": (0,), "!=": (-1, 1), ">=": (0, 1), ">": (1,)}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda top, bottom: top * Fraction(1) / bottom if bottom else 0,
    "^": operator.pow,
    "minus": operator.neg,
    "abs": abs,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "floor": lambda value: math.floor(value + _tie(value)),
    "ceiling": lambda value: math.ceil(value - _tie(value)),
    "indicator": int,
    "not": operator.not_,
    "iff": operator.eq,
}


class WholeNumbers(NamedTuple):
    first: Like
    last: Like


class Trial(NamedTuple):
    cases: int  # that meet the hypotheses
    witness: Case | None  # the last of them, since the first is often degenerate
    counterexample: Case | None = None
    false_part: Term | None = None  # of the conclusion
    suspect: Case | None = None  # one that seems to fail, though rounding could be why
    unmet: Term | None = None  # hypotheses within the conclusion that no case meets


def whole_numbers(first: Like, last: Like) -> WholeNumbers:
    """For a statement's `cases`: all from `first` to `last`, which may be terms."""
    return WholeNumbers(first, last)


def tried(statement: Statement) -> Trial:
    """What the statement's cases show. It stops at the first counterexample."""
    _require_cases(statement)
    count = 0
    witness = suspect = None
    unmet = list(_inner_hypotheses(statement.then, ()))
    for case in cases(statement):
        count += 1
        witness = case
        unmet = [hypotheses for hypotheses in unmet if not value(hypotheses, case)]
        for part in _false_parts(statement.then, case):
            if _is_within_error(part, case):
                continue
            if all(enclosures.is_surely_false(false, case) for false in (part, statement.formula)):
                return Trial(count, witness, case, part)
            suspect = case
    return Trial(count, witness, suspect=suspect, unmet=unmet[0] if unmet else None)


def _inner_hypotheses(formula: Term, outer: tuple[Term, ...]) -> Iterator[Term]:
    """Those of each implication in a conclusion, together with those that it stands under."""
    if formula.op == "defined":
        yield from _inner_hypotheses(spelled_out(formula), outer)
    elif formula.op == "implies":
        hypotheses = (*outer, formula.args[0])
        yield all_of(*hypotheses)
        yield from _inner_hypotheses(formula.args[1], hypotheses)
    elif formula.op in ("and", "or", "iff"):
        for part in formula.args:
            yield from _inner_hypotheses(part, outer)


def _require_cases(statement: Statement) -> None:
    known: set[Term] = set()
    for variable, domain in statement.cases.items():
        require(isinstance(domain, Collection), f"The cases of {variable!r} must be a list.")
        later = variables_of(map(as_term, domain)) - known
        require(not later, f"The cases of {variable!r} must come after those of {_names(later)}.")
        known.add(variable)
    missing = statement.formula.variables - known
    require(not missing, f"The statement's cases give no values for {_names(missing)}.")


def _names(variables: Iterable[Term]) -> str:
    return ", ".join(sorted(map(repr, variables)))


def _false_parts(formula: Term, case: Case) -> Iterator[Term]:
    if formula.op == "and":
        for part in formula.args:
            yield from _false_parts(part, case)
    elif not value(formula, case):
        yield from _false_parts(formula.args[1], case) if formula.op == "implies" else [formula]


def _is_within_error(comparison: Term, case: Case) -> bool:
    """Whether rounding or sampling could be why it fails."""
    if comparison.op not in RELATIONS or not (error := relative_error(comparison)):
        return False
    left, right = (value(side, case) for side in comparison.args)
    return _sign(left, right) == 0 or abs(left - right) < error * min(abs(left), abs(right))


def cases(statement: Statement) -> Iterator[Case]:
    """Those that meet the hypotheses."""
    domains = list(statement.cases.items())

    def extended(case: Case, waiting: list[Term]) -> Iterator[Case]:
        if not all(value(given, case) for given in waiting if given.variables <= case.keys()):
            return
        if len(case) == len(domains):
            yield case
            return
        variable, domain = domains[len(case)]
        later = [given for given in waiting if not given.variables <= case.keys()]
        if isinstance(domain, WholeNumbers):
            first, last = (value(limit, case) for limit in domain)
            domain = range(math.ceil(first), math.floor(last) + 1)
        for number in (value(each, case) for each in domain):
            if variable.sort == "real":
                yield from extended({**case, variable: _tidy(number)}, later)
            elif number.denominator == 1:
                yield from extended({**case, variable: int(number)}, later)

    return extended({}, list(statement.given))


@cache
def relative_error(term: Term) -> Fraction:
    """The largest that a value within the term may have."""
    inner = list(term.args)
    if term.op == "bound" and term.data.operator in times.MODEL_OF:
        return times.relative_error(times.MODEL_OF[term.data.operator])
    if term.op in ("defined", "bound"):
        inner.append(term.data.body if term.op == "defined" else term.data.shape)
    return max([reals.TIE * (term.op == "function"), *map(relative_error, inner)])


def value(term: Like, case: Case) -> Any:
    """The value of a term, given those of its variables."""
    return _evaluator(as_term(term))(case)


@cache
def _evaluator(term: Term) -> Callable[[Case], Any]:
    op, data, parts = term.op, term.data, [_evaluator(arg) for arg in term.args]
    if op in RELATIONS:
        left, right = parts
        return lambda case: _sign(left(case), right(case)) in _SIGNS[op]
    match op:
        case "number":
            constant = _tidy(data)
            return lambda case: constant
        case "variable":
            return lambda case: case[term]
        case "and":
            return lambda case: all(part(case) for part in parts)
        case "or":
            return lambda case: any(part(case) for part in parts)
        case "implies":
            return lambda case: not parts[0](case) or parts[1](case)
        case "if":
            return lambda case: parts[1 if parts[0](case) else 2](case)
        case "defined" | "function" | "bound":
            return lambda case: _applied(op, data, *(part(case) for part in parts))
    return lambda case: _OPERATIONS[op](*[part(case) for part in parts])


@lru_cache(maxsize=1 << 16, typed=True)
def _applied(op: str, data: Any, *args: Any) -> Any:
    if data is H.data and args[0] > enclosures.LONGEST_SUM:
        return reals.rounded(reals.mp.harmonic(args[0]))
    if op == "defined":
        return _tidy(value(data.body, dict(zip(data.parameters, args, strict=True))))
    if op == "function":
        return _function_value(data, args)
    own = len(data.operator.parameters)
    if data.operator in times.MODEL_OF:
        model = times.MODEL_OF[data.operator]
        given = dict(zip(data.operator.parameters, args, strict=False))
        fixed = tuple((key, number) for key, number in given.items() if key not in set(model.state))
        time = _times(data, fixed, args[own:])(tuple(given[gene] for gene in model.state))
        return time < math.inf if data.operator.sort == "bool" else _rounded(time)
    case = _slots(args[own:])
    if data.operator is SUM:
        indices = range(args[0], args[1] + 1)
        return sum(value(data.shape, {**case, data.bound[0]: index}) for index in indices)
    return value(_definition(data), case | dict(zip(data.operator.parameters, args, strict=False)))


def _function_value(function: Function, args: tuple[Any, ...]) -> Any:
    if any(function is elementary for elementary in vars(functions).values()):
        return _rounded(function.value(*map(reals.to_mpf, args)))
    result = reals.simplest(function.value(*(arg * Fraction(1) for arg in args)))
    is_exact = all(map(reals.is_exact, (result, *args)))
    return _tidy(result) if is_exact else _rounded(result)


@cache
def _definition(binding: Binding) -> Term:
    assert binding.operator.definition
    return binding.operator.definition(binding.shape, *binding.bound)


@lru_cache(maxsize=256)
def _times(binding: Binding, fixed: tuple[Any, ...], lifted: tuple[Any, ...]) -> times.Times:
    model, case = times.MODEL_OF[binding.operator], dict(fixed) | _slots(lifted)

    def of_state(term: Term) -> Callable[[tuple[int, ...]], Any]:
        return lambda state: value(term, case | dict(zip(model.state, state, strict=True)))

    return times.expected(model, dict(fixed), of_state(model.loss), of_state(binding.shape))


def _slots(values: tuple[Any, ...]) -> dict[Term, Any]:
    return {slot(place, isinstance(each, bool)): each for place, each in enumerate(values)}


def _sign(left: Any, right: Any) -> int:
    if left == right:
        return 0
    difference = left - right
    if abs(difference) < _tie(difference):
        return 0
    return 1 if left > right else -1


def _tie(number: Any) -> Fraction | int:
    """How far from another number it may be, and still count as equal to it."""
    return reals.TIE if isinstance(number, reals.Rounded) else 0


def _rounded(number: Any) -> Any:
    is_infinite = isinstance(number, float) and not math.isfinite(number)
    return number if is_infinite else reals.rounded(number)


def _tidy(number: Any) -> Any:
    """Integers are much faster than whole fractions."""
    return number.numerator if type(number) is Fraction and number.denominator == 1 else number
