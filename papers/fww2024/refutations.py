"""Statements that are expected to have a counterexample."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import wraps
from typing import Any

import sympy

from neurodrift import Effort, Finding, claim, for_all
from neurodrift.theory import Statement, Term, value

_Check = Callable[[Effort], Finding]


def refutation(id: str, **options: Any) -> Callable[[_Check], Any]:
    """As `claim`, for a search whose witness is replayed by printing both sides of the statement.

    A command that only shows the witness's state moves to the key `inspect`.
    """

    def decorate(search: _Check) -> Any:
        @wraps(search)
        def check(effort: Effort) -> Finding:
            finding = search(effort)
            if finding.witness is None:
                return finding
            witness = dict(finding.witness)
            if "replay" in witness:
                witness["inspect"] = witness["replay"]
            witness["replay"] = f"neurodrift verify {id} --profile {effort.profile}"
            return dataclasses.replace(finding, witness=witness)

        return claim(id, expected="fails", **options)(check)

    return decorate


def search(
    statement: Statement,
    sides: tuple[str, str],
    case: Callable[..., Mapping[Term, Any]],
    **domains: Iterable[Any],
) -> Finding:
    """`for_all`, with the hypotheses and both sides taken from the statement.

    Args:
        statement: it concludes one equation or inequality.
        sides: what the summary calls the left and the right one.
        case: takes one value of each domain by name, and gives those of the statement's variables.
        domains: the values to try, by the names that a witness gives them.
    """

    def meets_hypotheses(**values: Any) -> bool:
        variables = case(**values)
        return all(value(given, variables) for given in statement.given)

    def holds(**values: Any) -> Any:
        left, right = (_number(value(side, case(**values))) for side in statement.then.args)
        return sides[0], left, statement.then.op, sides[1], right

    finding = for_all(holds, meets_hypotheses, **domains)
    if finding.witness is None:
        return finding
    short = {k: v.evalf(30) for k, v in finding.witness.items() if isinstance(v, sympy.Float)}
    return dataclasses.replace(finding, witness={**finding.witness, **short})


def _number(number: Any) -> Any:
    """A fraction that is too long to read becomes a decimal, which `for_all` takes as rounded."""
    if number.denominator > 10**100:
        return sympy.Rational(number).evalf(120)
    return number * Fraction(1)
