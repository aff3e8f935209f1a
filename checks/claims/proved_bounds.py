"""Reads the numbers for the table of bounds from a claim's own formal statement.

A claim's function only says which of its conclusions to show, at which parameters, and beside which
times. The bound is evaluated here, so the table cannot call a number proved that is not. A
*conclusion* is a formula that the statement asserts, perhaps under further hypotheses. The size is
the variable r.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from neurodrift.checks.claims.bounds import Contribution, parse_measurement
from neurodrift.theory.kernel.models import r
from neurodrift.theory.kernel.orders import asserted_parts
from neurodrift.theory.kernel.statement import Statement
from neurodrift.theory.kernel.terms import Refused, Term, require
from neurodrift.theory.numerics.evaluation import value
from neurodrift.theory.numerics.expected_times import MODEL_BY_TIME_OPERATOR

_LARGEST_FLOAT = 10**300


class BoundBesideTimes(NamedTuple):
    """A claim's request to show a bound. The fields are the arguments of `Finding.with_bounds`."""

    inequality: Term
    parameters: Mapping[Term, Any]
    setting: str
    times: Sequence[Mapping[str, Any]]
    theorem: str | None


def contributions(statement: Statement | None, request: BoundBesideTimes) -> list[Contribution]:
    """Return a contribution for each of the times, with the bound's value at that size.

    Raise `Refused` unless the statement concludes this bound on a time at all of those sizes.
    """
    hypotheses = [
        part.at(request.parameters) for part in _hypotheses(statement, request.inequality)
    ]
    bound = request.inequality.args[1].at(request.parameters)
    unset = ", ".join(sorted(map(repr, bound.variables - {r})))
    require(not unset, f"The table of bounds needs values for {unset}.")

    # A hypothesis with a further variable speaks of the start or of the target.
    on_size = [hypothesis for hypothesis in hypotheses if hypothesis.variables <= {r}]
    is_upper = request.inequality.op in ("<", "<=")

    rows = []
    for row in request.times:
        measurement = parse_measurement(row)
        case = {r: measurement.r}
        for hypothesis in on_size:
            require(value(hypothesis, case), f"At r = {measurement.r}, {hypothesis!r} is false.")
        number = value(bound, case)
        # A bound that is not positive, or that no float holds, says nothing to a reader.
        shown = float(number) if 0 < number < _LARGEST_FLOAT else None
        contribution = Contribution(
            theorem=request.theorem,
            setting=request.setting,
            r=measurement.r,
            lower=None if is_upper else shown,
            time=measurement.time,
            ci=measurement.ci,
            upper=shown if is_upper else None,
        )
        rows.append(contribution)
    return rows


def _hypotheses(statement: Statement | None, inequality: Term) -> list[Term]:
    """Return the single hypotheses under which the statement concludes this bound on a time."""
    conclusions = asserted_parts(statement.formula) if statement else ()
    for hypotheses, conclusion in conclusions:
        if conclusion is inequality and _bounds_a_time(inequality):
            return [part for hypothesis in hypotheses for part in _conjuncts(hypothesis)]
    raise Refused(f"The statement does not conclude {inequality!r} as a bound on an expected time.")


def _conjuncts(formula: Term) -> list[Term]:
    """Return the formulas that "and" joins into this one, at any depth."""
    if formula.op != "and":
        return [formula]
    return [conjunct for part in formula.args for conjunct in _conjuncts(part)]


def _bounds_a_time(inequality: Term) -> bool:
    """Return whether the left side is an expected time, or for a lower bound is made of some."""
    if inequality.op in ("<", "<="):
        return _is_time(inequality.args[0])
    return inequality.op in (">", ">=") and _has_time(inequality.args[0])


def _is_time(term: Term) -> bool:
    return term.op == "bound" and term.data.operator in MODEL_BY_TIME_OPERATOR


def _has_time(term: Term) -> bool:
    """Return whether an expected time occurs in the term, also within a sum."""
    parts = [*term.args, term.data.shape] if term.op == "bound" else term.args
    return _is_time(term) or any(map(_has_time, parts))
