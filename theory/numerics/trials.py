"""Tries a statement on its cases, in search of a counterexample or of vacuous hypotheses.

A case gives a number to each variable. Terms are evaluated with rounding, so a case that seems to
fail is a counterexample only if interval arithmetic confirms it, by `is_surely_false`.

A statement has the hypotheses `given` and the conclusion `then`. Its `cases` has a domain of test
values for each variable in turn. `value(term, case)` is a term's number, or its truth value.
"""

import math
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from neurodrift.theory.kernel.statement import Statement
from neurodrift.theory.kernel.terms import (
    RELATIONS, Term, TermLike, all_of, as_term, expand_name, free_variables, require,
)  # fmt: skip
from neurodrift.theory.numerics.enclosures import is_surely_false
from neurodrift.theory.numerics.evaluation import (
    Case, Value, compare_values, relative_error, to_int_if_whole, value,
)  # fmt: skip


class WholeNumbers(NamedTuple):
    """The integers from `first` to `last`, as a variable's values in a statement's cases."""

    first: TermLike
    last: TermLike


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


def _values_in_domain(variable: Term, domain: Iterable[TermLike], case: Case) -> Iterator[Value]:
    """Yield the variable's values, given those of the earlier variables in `case`.

    An integer variable skips the values that are not whole.
    """
    if isinstance(domain, WholeNumbers):
        first = math.ceil(value(domain.first, case))
        last = math.floor(value(domain.last, case))
        domain = range(first, last + 1)
    for term in domain:
        number = value(term, case)
        if variable.sort == "real":
            yield to_int_if_whole(number)
        elif number.denominator == 1:
            yield int(number)


def _require_complete_cases(statement: Statement) -> None:
    """Refuse the statement unless each variable has values, which use only earlier variables."""
    earlier: set[Term] = set()
    for variable, domain in statement.cases.items():
        require(isinstance(domain, Collection), f"The cases of {variable!r} must be a list.")
        later = free_variables(map(as_term, domain)) - earlier
        require(not later, f"The cases of {variable!r} must come after those of {_names(later)}.")
        earlier.add(variable)
    missing = statement.formula.variables - earlier
    require(not missing, f"The statement's cases give no values for {_names(missing)}.")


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
