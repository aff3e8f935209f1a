"""Tries a statement on its cases, in search of a counterexample or of vacuous hypotheses.

A case gives a number to each variable. Terms are evaluated with rounding, so a case that seems to
fail is a counterexample only if interval arithmetic confirms it, by `is_surely_false`.

A statement has the hypotheses `given` and the conclusion `then`. Its `cases` has a domain of test
values for each variable in turn. A domain is a *range*, from `whole_numbers` or `log_spread`, or a
list of terms and ranges. `value(term, case)` is a term's number, or its truth value.
"""

import math
import random
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from neurodrift.theory.kernel.statement import Statement
from neurodrift.theory.kernel.terms import (
    RELATIONS, Term, TermLike, all_of, as_term, expand_name, free_variables, require,
)  # fmt: skip
from neurodrift.theory.numerics.enclosures import is_surely_false
from neurodrift.theory.numerics.evaluation import (
    Case, Value, compare_values, relative_error, to_int_if_whole, value,
)  # fmt: skip
from neurodrift.theory.reals import mp


class WholeNumbers(NamedTuple):
    """The integers from `first` to `last`, as a variable's values in a statement's cases."""

    first: TermLike
    last: TermLike


class LogSpread(NamedTuple):
    """A seeded sample of the integers from `first` to `last`, which thins out towards `last`."""

    first: TermLike
    last: TermLike
    draws: int  # how many are drawn between the two limits


_Range: TypeAlias = WholeNumbers | LogSpread
_Entry: TypeAlias = "TermLike | _Range"
_Domain: TypeAlias = _Range | Iterable[_Entry]


class Trial(NamedTuple):
    """What a statement's cases show."""

    cases: int  # how many meet the hypotheses
    witness: Case | None  # the last of those, since the first is often degenerate
    counterexample: Case | None = None
    false_part: Term | None = None  # the part of the conclusion that the counterexample breaks
    suspect: Case | None = None  # a case that seems to fail, though rounding could be why
    unmet: Term | None = None  # hypotheses within the conclusion that no case meets


def whole_numbers(first: TermLike, last: TermLike) -> WholeNumbers:
    """Return the integers from `first` to `last`, for a statement's `cases`.

    The limits may be terms in the earlier variables.
    """
    return WholeNumbers(first, last)


def log_spread(first: TermLike, last: TermLike, draws: int) -> LogSpread:
    """Return a seeded sample of the integers from `first` to `last`, for a statement's `cases`.

    It has both limits, and `draws` integers between them, or all if there are no more. Their
    distances from `first` are spread evenly on a logarithmic scale, so every order of magnitude is
    tried. The limits may be terms in the earlier variables, and `last` may be the smaller one.
    The same limits give the same sample in every run.
    """
    require(isinstance(draws, int) and draws >= 0, "`draws` must be a whole number, at least 0.")
    return LogSpread(first, last, draws)


def try_statement(statement: Statement) -> Trial:
    """Evaluate the statement case by case, and stop at the first counterexample.

    A comparison that fails by no more than rounding or sampling error is passed over.
    """
    _require_complete_cases(statement)
    count = 0
    witness = None
    suspect = None
    unmet = list(_inner_hypotheses(statement.then, outer=()))
    for case in admissible_cases(statement):
        count += 1
        witness = case
        unmet = [hypotheses for hypotheses in unmet if not value(hypotheses, case)]
        for part in _false_parts(statement.then, case):
            if _is_within_error(part, case):
                continue
            # The whole formula is tested too, since rounding may have let a hypothesis pass.
            if is_surely_false(part, case) and is_surely_false(statement.formula, case):
                return Trial(count, witness, counterexample=case, false_part=part)
            suspect = case
    return Trial(count, witness, suspect=suspect, unmet=unmet[0] if unmet else None)


def admissible_cases(statement: Statement) -> Iterator[Case]:
    """Yield the statement's cases that meet its hypotheses.

    The variables get their values one by one. Each hypothesis is tested as soon as its variables
    have values, which prunes the search.
    """
    domains = list(statement.cases.items())

    def complete(case: Case, untested: list[Term]) -> Iterator[Case]:
        """Yield each way to give the remaining variables values that meet `untested`."""
        still_untested = []
        for hypothesis in untested:
            if not hypothesis.variables <= case.keys():
                still_untested.append(hypothesis)
            elif not value(hypothesis, case):
                return
        if len(case) == len(domains):
            yield case
            return
        variable, domain = domains[len(case)]
        for number in _values_in_domain(variable, domain, case):
            yield from complete({**case, variable: number}, still_untested)

    return complete({}, list(statement.given))


def few_values(domain: _Domain) -> list[Term]:
    """Return the domain's terms, with only the two values at each end of a range."""
    terms: list[TermLike] = []
    for entry in _entries(domain):
        if isinstance(entry, _Range):
            terms += [entry.first, entry.first + 1, entry.last - 1, entry.last]
        else:
            terms.append(entry)
    return [as_term(term) for term in terms]


def _values_in_domain(variable: Term, domain: _Domain, case: Case) -> Iterator[Value]:
    """Yield the variable's values, given those of the earlier variables in `case`.

    An integer variable skips the values that are not whole.
    """
    for entry in _entries(domain):
        if isinstance(entry, _Range):
            yield from _integers_in_range(entry, case)
            continue
        number = value(entry, case)
        if variable.sort == "real":
            yield to_int_if_whole(number)
        elif number.denominator == 1:
            yield int(number)


def _entries(domain: _Domain) -> Iterable[_Entry]:
    """Return the terms and the ranges of which the domain consists."""
    return [domain] if isinstance(domain, _Range) else domain


def _integers_in_range(limits: _Range, case: Case) -> Iterable[int]:
    """Return the range's integers from its first limit on, with both limits rounded inwards."""
    first = value(limits.first, case)
    last = value(limits.last, case)
    if isinstance(limits, WholeNumbers):
        return range(math.ceil(first), math.floor(last) + 1)
    if first <= last:
        return _draw_ascending(math.ceil(first), math.floor(last), limits.draws)
    mirrored = _draw_ascending(math.ceil(-first), math.floor(-last), limits.draws)
    return [-number for number in mirrored]


@lru_cache(maxsize=1024)
def _draw_ascending(first: int, last: int, draws: int) -> tuple[int, ...]:
    """Return both limits and `draws` distinct integers between them, or all if there are no more.

    The logarithm of the distance from `first` is cut into `draws` equal parts, and each part gets
    one uniform draw. mpmath computes the powers, so that they are the same on every processor.
    """
    span = last - first
    if span <= draws + 1:
        return tuple(range(first, last + 1))
    rng = random.Random(f"{first} {last}")
    numbers = [first]
    for part in range(draws):
        exponent = (part + rng.random()) / draws
        drawn = first + int(mp.power(span, exponent))
        lowest = numbers[-1] + 1
        highest = last - (draws - part)  # this leaves room for the later draws
        numbers.append(min(max(drawn, lowest), highest))
    return (*numbers, last)


def _require_complete_cases(statement: Statement) -> None:
    """Refuse the statement unless each variable has values, which use only earlier variables."""
    earlier: set[Term] = set()
    for variable, domain in statement.cases.items():
        require(isinstance(domain, Collection), f"The cases of {variable!r} must be a list.")
        later = free_variables(_terms_in_domain(domain)) - earlier
        require(not later, f"The cases of {variable!r} must come after those of {_names(later)}.")
        earlier.add(variable)
    missing = free_variables([statement.formula, *statement.side_goals]) - earlier
    require(not missing, f"The statement's cases give no values for {_names(missing)}.")


def _terms_in_domain(domain: _Domain) -> Iterator[Term]:
    """Yield the domain's terms, and the limits of its ranges."""
    for entry in _entries(domain):
        if isinstance(entry, _Range):
            yield as_term(entry.first)
            yield as_term(entry.last)
        else:
            yield as_term(entry)


def _names(variables: Iterable[Term]) -> str:
    return ", ".join(sorted(map(repr, variables)))


def _inner_hypotheses(formula: Term, outer: tuple[Term, ...]) -> Iterator[Term]:
    """Yield the hypothesis of each implication in the formula, joined to the `outer` hypotheses.

    For A ⇒ (B ⇒ C), these are A, and A ∧ B.
    """
    if formula.op == "defined":  # a name for a longer formula
        yield from _inner_hypotheses(expand_name(formula), outer)
    elif formula.op == "implies":
        hypothesis, conclusion = formula.args
        yield all_of(*outer, hypothesis)
        yield from _inner_hypotheses(conclusion, (*outer, hypothesis))
    elif formula.op in ("and", "or", "iff"):
        for part in formula.args:
            yield from _inner_hypotheses(part, outer)


def _false_parts(formula: Term, case: Case) -> Iterator[Term]:
    """Yield the parts that make the formula false, from within conjunctions and conclusions."""
    if formula.op == "and":
        for part in formula.args:
            yield from _false_parts(part, case)
    elif not value(formula, case):
        if formula.op == "implies":
            yield from _false_parts(formula.args[1], case)
        else:
            yield formula


def _is_within_error(formula: Term, case: Case) -> bool:
    """Return whether the formula compares sides that agree within rounding or sampling error."""
    if formula.op not in RELATIONS:
        return False
    error = relative_error(formula)
    if not error:
        return False
    left, right = (value(side, case) for side in formula.args)
    if compare_values(left, right) == 0:
        return True
    return bool(abs(left - right) < error * min(abs(left), abs(right)))
