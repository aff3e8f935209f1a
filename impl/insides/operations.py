"""A typed function as a list of operations, and what the compiler is told to do about each.

These plain values are all that passes between numba's private classes and the allow-list.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple, Protocol


class NotAllowedError(Exception):
    """A construct is not on the allow-list. The text names its line, and what would compile."""


class Syntax(Enum):
    """The operations that Python has no function for."""

    CONSTANT = "a constant"
    ARGUMENT = "an argument"
    COPY = "an assignment"
    RETURN = "a return"
    TUPLE = "a tuple"
    LIST = "a list"
    ADVANCE = "a loop's next item"
    UNPACK = "unpacking"
    CALL = "a call of compiled code"
    UNKNOWN = "this statement"


@dataclass(frozen=True)
class Method:
    """Its first operand is the object that it is called on."""

    name: str


@dataclass(frozen=True)
class Attribute:
    name: str


class Variable(NamedTuple):
    name: str
    type: Any  # one of `numba.types`


class Operation(NamedTuple):
    function: Any  # a function such as `operator.add`, or a `Syntax`, `Method` or `Attribute`
    operands: tuple[Variable, ...]
    result: Variable | None
    place: str  # such as "line 7 of my.py"
    keywords: tuple[str, ...] = ()  # the names of the last operands, where they have any
    value: Any = None  # of a constant, or of an argument that was left at its default


class Guard(NamedTuple):
    """A test at run time. Where it holds, compiled code gives up, and Python takes the step."""

    cause: str
    test: Any  # a compiled function
    positions: tuple[int, ...] | None = None  # of the operands that it is given; None for all

    def on(self, *positions: int) -> "Guard":
        return self._replace(positions=positions)


class Plan(NamedTuple):
    """How to compile one operation."""

    guards: Sequence[Guard] = ()
    result_guard: Guard | None = None
    instead: Any = None  # a compiled function of the operands, in place of numba's version
    # Operands that numba converts without being asked: each one's position, and its new type.
    conversions: Sequence[tuple[int, Any]] = ()
    takes_none: bool = False  # otherwise Python takes the step if an operand is None


class Rules(Protocol):
    """What one function is compiled by. Each method may raise `NotAllowedError`."""

    def admit(self, constant: Any, place: str) -> None:
        """Check a global, a literal or a module's attribute, before any type is known."""

    def plans(self, operations: Sequence[Operation]) -> list[Plan]:
        """One plan for each operation of the function."""

    def conversion_guards(self, source: Any, target: Any, place: str) -> Sequence[Guard]:
        """The guards under which a value stays the same when it is stored as another type."""


def negative_power(base: Any, exponent: int) -> float:
    """Stands for `base ** -2` and the like, of which numba would make an integer."""
    raise NotImplementedError("only compiled code calls this")


def filled_part(array: Any, count: int) -> Any:
    """Stands for `np.array` of a comprehension, whose `count` items went straight into an array."""
    raise NotImplementedError("only compiled code calls this")


def require_set(is_set: bool) -> None:
    """Stands before each reading of a local variable that may not have a value yet."""
    raise NotImplementedError("only compiled code calls this")
