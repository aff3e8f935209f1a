"""Translates a user's expression into a term of the proof kernel, if it is piecewise linear.

Such an expression is made of variables, rational multiples, sums, min, max and abs, and of
conditions on these. It may also be multiplied by a power of the harmonic number H, which is kept
apart from the term.

An expression is a tree of `Node`s, each a number (`value`), a variable (`name`) or an operation. A
`Term` is the symbolic formula with which proofs work, and `apply` builds one from an operation.
"""

import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from neurodrift.model.text.expressions import RELATIONS
from neurodrift.model.text.grammar import Node
from neurodrift.model.text.names import LOGIC
from neurodrift.theory.kernel.terms import Term, apply, as_term

# The operations that keep a term piecewise linear, and how to compute them on plain numbers.
_ARITHMETIC: dict[str, Callable[..., Fraction]] = {
    "+": operator.add, "-": operator.sub, "abs": abs, "min": min, "max": max,
}  # fmt: skip


class _NotLinearError(Exception):
    """The expression is not piecewise linear, or mixes different powers of H."""


class _Scaled(NamedTuple):
    """The value term · H^power."""

    term: Term
    power: int = 0


def linear_term(node: Node, variables: Mapping[str, Term], power_of_h: int = 0) -> Term | None:
    """Return the piecewise-linear term for which the expression is term · H^power_of_h.

    `variables` has the term for each name that may occur. Returns None if there is no such term.
    """
    try:
        scaled = _translate(node, variables)
    except _NotLinearError:
        return None
    return scaled.term if scaled.power == power_of_h or _is_zero(scaled.term) else None


def conjuncts(condition: Node) -> Iterator[Node]:
    """Yield the parts of a condition that are joined by `and`."""
    if condition.operation == "and":
        for argument in condition.arguments:
            yield from conjuncts(argument)
    else:
        yield condition


def _translate(node: Node, variables: Mapping[str, Term]) -> _Scaled:
    """Return an expression as a term times a power of H, or raise `_NotLinearError`."""
    if node.value is not None:
        return _Scaled(as_term(node.value))
    if node.name == "H":
        return _Scaled(as_term(1), power=1)
    if node.name and node.name in variables:
        return _Scaled(variables[node.name])

    operation = node.operation
    arguments = [_translate(argument, variables) for argument in node.arguments]
    if operation == "*":
        return _product(*arguments)
    if operation == "/":
        return _quotient(*arguments)
    power = _common_power(arguments)
    terms = [argument.term for argument in arguments]
    # In a comparison or a logical operation, a common power of H cancels, since H is positive.
    if operation in RELATIONS or operation in LOGIC:
        return _Scaled(apply(operation, *terms))
    if operation not in _ARITHMETIC:
        raise _NotLinearError
    if all(_is_number(term) for term in terms):
        return _Scaled(as_term(_ARITHMETIC[operation](*(term.data for term in terms))), power)
    return _Scaled(apply(operation, *terms), power)


def _common_power(arguments: list[_Scaled]) -> int:
    """Return the power of H that all arguments must share. The number 0 goes with any power."""
    powers = {argument.power for argument in arguments if not _is_zero(argument.term)}
    if len(powers) > 1:
        raise _NotLinearError
    return powers.pop() if powers else 0


def _product(left: _Scaled, right: _Scaled) -> _Scaled:
    """Return the product, which is linear only if one of the terms is a number."""
    power = left.power + right.power
    if _is_number(right.term):
        return _Scaled(_multiple(right.term.data, left.term), power)
    if _is_number(left.term):
        return _Scaled(_multiple(left.term.data, right.term), power)
    raise _NotLinearError


def _quotient(dividend: _Scaled, divisor: _Scaled) -> _Scaled:
    """Return the quotient, which is linear only if the divisor's term is a number."""
    if not _is_number(divisor.term) or divisor.term.data == 0:
        raise _NotLinearError
    term = _multiple(1 / divisor.term.data, dividend.term)
    return _Scaled(term, dividend.power - divisor.power)


def _multiple(factor: Fraction, term: Term) -> Term:
    """Return factor · term, with all numeric factors folded into one."""
    if _is_number(term):
        return as_term(factor * term.data)
    if term.op == "*":  # this function made it, so its number comes first
        number, term = term.args
        factor *= number.data
    return term if factor == 1 else factor * term


def _is_number(term: Term) -> bool:
    """Return whether the term is a plain number, which is then its `data`."""
    return term.op == "number"


def _is_zero(term: Term) -> bool:
    return term is as_term(0)  # equal terms are one object, and `==` would build a formula
