"""The order and the leading term of a bound, read off its expression."""

from collections.abc import Mapping
from fractions import Fraction

from neurodrift.checks.growth.curves import Order
from neurodrift.model.text.expressions import Expression
from neurodrift.model.text.grammar import Node

_LOGARITHMS = ("log", "ln", "log2", "H")
_ITERATED = 1e-3  # log log r counts as this power of log r: above 0, and below any that is written


class NoOrderError(Exception):
    """The size stands in an exponent."""


def leading(bound: Expression, constants: Mapping[str, Fraction]) -> tuple[Order, Expression]:
    """Every variable but the `constants` is the size."""

    def term(node: Node) -> tuple[Order, Node]:
        operation = node.operation
        if not node.arguments:
            return Order(node.name is not None and node.name not in constants, 0), node
        orders, terms = zip(*map(term, node.arguments), strict=True)
        (power, logs), last = orders[0], orders[-1]
        simpler = node._replace(arguments=terms)
        if operation in _LOGARITHMS:
            return Order(0, 1 if power else _ITERATED * bool(logs)), node
        if operation in ("*", "/"):
            sign = 1 if operation == "*" else -1
            return Order(power + sign * last.power, logs + sign * last.logs), simpler
        if operation in ("^", "sqrt"):
            if operation == "^" and any(last):
                raise NoOrderError
            times = float(bound.part(node.arguments[1]).value(1, constants)) if terms[1:] else 1 / 2
            return Order(power * times, logs * times), simpler
        chosen = min(orders) if operation == "min" else max(orders)
        if orders.count(chosen) > 1 or (operation == "-" and orders[0] != chosen):
            return chosen, node  # the terms may cancel
        return chosen, terms[orders.index(chosen)] if terms[1:] else simpler

    order, tree = term(bound.tree)
    return order, bound.part(tree)
