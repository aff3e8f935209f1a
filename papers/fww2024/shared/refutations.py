"""Claims that are expected to fail, and the search for their counterexample, the *witness*."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import wraps
from typing import Any

import sympy

from neurodrift import Effort, Finding, claim, for_all
from neurodrift.theory import Statement, Term, value

from .type_names import NamedComparison

_Check = Callable[[Effort], Finding]

_WITNESS_DIGITS = 30
_LONGEST_DENOMINATOR = 10**100
_DECIMAL_DIGITS = 120  # more than the 100 to which `for_all` compares


def refutation(id: str, **options: Any) -> Callable[[_Check], object]:
    """Return a decorator like `claim`, for a statement that a search is expected to refute.

    If the search finds a witness, which is a dictionary, its entry "replay" is set to the shell
    command that verifies this claim. That command prints both sides of the statement. An earlier
    "replay", which only shows the witness's state, is kept under "inspect".
    """

    def decorate(search: _Check) -> object:
        @wraps(search)
        def check(effort: Effort) -> Finding:
            finding = search(effort)
            if finding.witness is None:
                return finding
            witness = dict(finding.witness)
            if "replay" in witness:
                witness["inspect"] = witness["replay"]
            witness["replay"] = f"neurodrift verify {id} --profile {effort.profile}"
            return replace(finding, witness=witness)

        return claim(id, expected="fails", **options)(check)

    return decorate


def search_counterexample(
    statement: Statement,
    sides: tuple[str, str],
    case: Callable[..., Mapping[Term, Any]],
    **domains: Iterable[Any],
) -> Finding:
    """Test the statement on every combination of the domains' values that meets its hypotheses.

    The finding has a witness if the conclusion fails on one of them.

    Args:
        statement: its conclusion must be one equation or inequality.
        sides: what the summary calls the left and the right side of the conclusion.
        case: takes one value of each domain by name, and returns the values of the statement's
            variables.
        domains: the values to try, by the names that a witness gives them.
    """
    left_name, right_name = sides

    def meets_hypotheses(**values: Any) -> bool:
        variables = case(**values)
        return all(value(hypothesis, variables) for hypothesis in statement.given)

    def conclusion(**values: Any) -> NamedComparison:
        variables = case(**values)
        left, right = (_readable_number(value(side, variables)) for side in statement.then.args)
        return left_name, left, statement.then.op, right_name, right

    finding = for_all(conclusion, where=meets_hypotheses, **domains)
    if finding.witness is None:
        return finding
    witness = {
        name: entry.evalf(_WITNESS_DIGITS) if isinstance(entry, sympy.Float) else entry
        for name, entry in finding.witness.items()
    }
    return replace(finding, witness=witness)


def _readable_number(number: Fraction | int) -> Fraction | sympy.Float:
    """Return the number as a fraction, or as a decimal if the fraction is too long to read.

    `for_all` knows that a decimal is rounded, and refutes nothing by its last digits.
    """
    if number.denominator > _LONGEST_DENOMINATOR:
        return sympy.Rational(number).evalf(_DECIMAL_DIGITS)
    return number * Fraction(1)  # so that an int becomes a Fraction too
