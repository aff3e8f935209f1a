"""A user's expressions as terms of the kernel, where they are piecewise linear in X and Y."""

import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from neurodrift.model.text.expressions import RELATIONS
from neurodrift.model.text.grammar import LOGIC, Node
from neurodrift.theory.kernel.terms import Term, apply, as_term

_FOLDED: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "abs": abs, "min": min, "max": max,
}  # fmt: skip


class NotLinearError(Exception):
    """The expression is of another form."""


class Scaled(NamedTuple):
    """term · H^power."""

    term: Term
    power: int = 0


def term_of(node: Node, variables: Mapping[str, Term], power: int = 0) -> Term:
    """The piecewise-linear term that gives the expression, once it is multiplied by H^power."""
    found = _scaled(node, variables)
    if found.power != power and found.term is not as_term(0):
        raise NotLinearError
    return found.term


def conjuncts(node: Node) -> Iterator[Node]:
    if node.operation == "and":
        for argument in node.arguments:
            yield from conjuncts(argument)
    else:
        yield node


def _scaled(node: Node, variables: Mapping[str, Term]) -> Scaled:
    operation = node.operation
    if node.value is not None:
        return Scaled(as_term(node.value))
    if node.name == "H":
        return Scaled(as_term(1), 1)
    if node.name and node.name in variables:
        return Scaled(variables[node.name])
    parts = [_scaled(argument, variables) for argument in node.arguments]
    if operation in ("*", "/"):
        return _product(operation, *parts)
    powers = {part.power for part in parts if part.term is not as_term(0)} or {0}
    if len(powers) > 1 or operation not in (*_FOLDED, *RELATIONS, *LOGIC):
        raise NotLinearError
    terms = [part.term for part in parts]
    if operation in _FOLDED and all(term.op == "number" for term in terms):
        return Scaled(as_term(_FOLDED[operation](*(term.data for term in terms))), *powers)
    is_condition = operation in (*RELATIONS, *LOGIC)
    return Scaled(apply(operation, *terms), 0 if is_condition else powers.pop())


def _product(operation: str, left: Scaled, right: Scaled) -> Scaled:
    if operation == "*" and right.term.op != "number":
        left, right = right, left
    if right.term.op != "number" or (operation == "/" and not right.term.data):
        raise NotLinearError
    factor: Fraction = right.term.data if operation == "*" else 1 / right.term.data
    power = left.power + (right.power if operation == "*" else -right.power)
    if left.term.op == "number":
        return Scaled(as_term(factor * left.term.data), power)
    term = left.term
    if term.op == "*":  # made here, so its number comes first
        factor, term = factor * term.args[0].data, term.args[1]
    return Scaled(term if factor == 1 else factor * term, power)
