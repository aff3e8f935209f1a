"""One line of the allow-list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numba
from numba import types

from neurodrift.impl.insides.operations import Guard, Operation
from neurodrift.impl.jit import INNER
from neurodrift.impl.usercode.allowed.kinds import Kind, held_type


@dataclass(frozen=True, eq=False)
class Entry:
    functions: Sequence[Any]  # the same holds for each of them
    kinds: Sequence[Kind]  # for each operand, the kinds that it may be of
    guards: Sequence[Guard] = ()
    result_guard: Guard | None = None
    instead: Any = None  # a compiled function of the operands, where numba's own version differs
    keyword: str | None = None  # the name under which the last operand may be given
    stores: int | None = None  # the position of an operand that is put into the first one
    provided: Callable[..., bool] | None = None  # a further condition on the operands' types

    def fits(self, operation: Operation, kinds: Sequence[Kind]) -> bool:
        if len(kinds) != len(self.kinds) or not self.takes_keywords(operation.keywords):
            return False
        if not all(kind in allowed for kind, allowed in zip(kinds, self.kinds, strict=True)):
            return False
        operand_types = [held_type(operand.type) for operand in operation.operands]
        return self.provided is None or self.provided(*operand_types)

    def takes_keywords(self, keywords: tuple[str, ...]) -> bool:
        return keywords in ((), (self.keyword,))


def compiled(function: Callable[..., Any]) -> Any:
    """A guard's test, or what an entry runs instead. It may allocate, and checks its indices."""
    return numba.njit(function, forceinline=True, boundscheck=True, **INNER)


def guard(cause: str) -> Callable[[Callable[..., Any]], Guard]:
    """Make a guard of a test. `cause` tells the user what happened, and how to avoid it."""
    return lambda test: Guard(cause, compiled(test))


def alike(first: Any, second: Any) -> bool:
    """Whether two containers have items of the same types."""
    if isinstance(first, types.BaseTuple):
        return list(map(types.unliteral, first)) == list(map(types.unliteral, second))
    return bool(first.dtype == second.dtype)
