"""A parsed expression, evaluated precisely at one point or in floats at many."""

import copy
import numbers
import operator
from collections.abc import Callable, Collection, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from neurodrift.impl.errors import InputError
from neurodrift.model.text import grammar, precise, values
from neurodrift.model.text.grammar import Node
from neurodrift.model.text.names import HARMONIC, NO_USER_NAMES, UserNames, Vocabulary
from neurodrift.model.text.precise import Precise

EPSILON = 2.0**-51

RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne,
}  # fmt: skip
_NUMPY: dict[str, Callable[..., Any]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power,
    "log": np.log, "ln": np.log, "log2": np.log2, "sqrt": np.sqrt, "abs": np.abs,
    "min": np.minimum, "max": np.maximum, "pi": lambda: np.pi, "e": lambda: np.e,
    "and": np.logical_and, "or": np.logical_or, "not": np.logical_not,
}  # fmt: skip


class Rounded(NamedTuple):
    """Floats and how far off they may be. For a condition: truth values, and which are in doubt."""

    value: Any
    error: Any


class Expression:
    def __init__(
        self,
        text: object,
        what: str,
        variables: Collection[str],
        condition: bool = False,
        user: UserNames = NO_USER_NAMES,
    ) -> None:
        """`what` names it in messages. The `user`'s names come before these `variables`."""
        if not isinstance(text, str | numbers.Real):
            raise InputError(f"{what} is a {type(text).__name__}. Give it as text, such as '2/r'.")
        text = values.number(text, what) if isinstance(text, float) else text
        self.text, self.what = str(text).strip(), what
        self.tree = grammar.parse(self.text, what, Vocabulary(variables, user))
        self.variables = sorted({node.name for node in _nodes(self.tree) if node.name})
        if self.tree.is_condition != condition:
            wanted = (
                "a comparison such as f > 1 - c" if condition else "a number, with no comparison"
            )
            raise InputError(f"{what} {values.shown(text)} is of the wrong kind. Give {wanted}.")

    def precisely(self, variable: Callable[[str], Precise], place: str) -> Precise:
        try:
            return _precisely(self.tree, variable)
        except ArithmeticError as error:
            raise self.undefined(place, str(error)) from None

    def value(self, r: int | None = None, others: Mapping[str, Fraction] = {}) -> Fraction:
        """Exact if rational, else to 80 digits. Any variable but the `others` is the size."""
        place = "at all" if r is None else f"at r = {r}"
        value = precise.middle(
            self.precisely(lambda name: others.get(name, Fraction(r or 0)), place)
        )
        if value and not 1e-300 < abs(value) < 1e300:
            raise self.undefined(place, "it is too large or too small for a float")
        return value

    def part(self, tree: Node) -> "Expression":
        """With this tree in place of its own. Messages still quote the whole text."""
        part = copy.copy(self)
        part.tree = tree
        return part

    def rounded(self, variable: Callable[[str], Rounded]) -> Rounded:
        with np.errstate(all="ignore"):
            return _rounded(self.tree, variable)

    def undefined(self, place: str, cause: str) -> InputError:
        return InputError(
            f"{self.what} {values.shown(self.text)} has no value {place}: {cause}. "
            "Change it so that it is a finite number."
        )


def _nodes(node: Node) -> Iterator[Node]:
    yield node
    for argument in node.arguments:
        yield from _nodes(argument)


def _precisely(node: Node, variable: Callable[[str], Precise]) -> Precise:
    operation = node.operation
    if node.value is not None:
        return node.value
    if node.name:
        return variable(node.name)
    arguments = (_precisely(argument, variable) for argument in node.arguments)
    if operation in grammar.LOGIC:  # lazily, so that `X > 0 and Y/X < 2` is fine
        return any(arguments) if operation == "or" else all(arguments) == (operation == "and")
    if operation in RELATIONS:
        return RELATIONS[operation](precise.sign(precise.apply("-", *arguments)), 0)
    return precise.apply(operation, *arguments)


def _rounded(node: Node, variable: Callable[[str], Rounded]) -> Rounded:
    operation = node.operation
    if node.value is not None:
        value = np.float64(node.value)
        return Rounded(value, 0.0 if Fraction(value) == node.value else EPSILON * abs(value))
    if node.name:
        return variable(node.name)
    arguments = [_rounded(argument, variable) for argument in node.arguments]
    if operation in RELATIONS:
        left, right = arguments
        is_clear = np.abs(left.value - right.value) > left.error + right.error
        return Rounded(RELATIONS[operation](left.value, right.value), ~is_clear)
    if operation == HARMONIC:
        return _harmonic(*arguments)
    function = _NUMPY[operation]
    value = function(*(argument.value for argument in arguments))
    if operation in grammar.LOGIC:
        return Rounded(value, reduce(np.logical_or, (argument.error for argument in arguments)))
    corners = product(*((a.value - a.error, a.value + a.error) for a in arguments))
    spread = reduce(np.fmax, (np.abs(function(*corner) - value) for corner in corners))
    return Rounded(value, 2 * spread + EPSILON * np.abs(value))


def _harmonic(argument: Rounded) -> Rounded:
    from scipy import special  # which is slow to import

    value = special.digamma(argument.value + 1) + np.euler_gamma
    value = np.where(argument.value >= argument.error, value, np.nan)
    steepest = 2 / (1 + argument.value - argument.error)
    return Rounded(value, steepest * argument.error + 4 * EPSILON * (1 + value))
