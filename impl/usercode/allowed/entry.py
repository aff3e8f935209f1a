"""One entry of the allow-list, and the decorators with which its guards are written.

The allow-list has the constructs of a user's function that may be compiled. A *kind* is what an
operand can be in Python, and a *guard* is a test at run time for a case in which compiled code
might differ from Python. For example, `Entry([operator.add], [INT, INT], [sum_overflows])` says
that the sum of two integers is compiled. Whenever the guard `sum_overflows` returns True for the
two, the compiled run of the user's function is abandoned, and Python runs that function again on
the same input.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numba

from neurodrift.impl.insides.operations import Guard, Operation
from neurodrift.impl.jit import HELPER_OPTIONS
from neurodrift.impl.usercode.allowed.kinds import Kind, held_type


@dataclass(frozen=True, eq=False)
class Entry:
    """Some functions that are compiled for operands of certain kinds, under the same guards."""

    functions: Sequence[Any]  # such as `operator.add`, `np.sum` or `Method("sum")`
    kinds: Sequence[Kind]  # for each operand, the kinds that it may be of
    guards: Sequence[Guard] = ()  # on the operands
    _: KW_ONLY
    result_guard: Guard | None = None  # on the result
    replacement: Any = None  # a compiled function of the operands, where numba's version differs
    keyword: str | None = None  # the name under which the last operand may be given
    stored_operand: int | None = None  # the position of an operand that is put into the first one
    condition: Callable[..., bool] | None = None  # a further test of the operands' numba types

    def fits(self, operation: Operation, operand_kinds: Sequence[Kind]) -> bool:
        """Return whether the entry covers this call of one of its functions."""
        if len(operand_kinds) != len(self.kinds) or not self.takes_keywords(operation.keywords):
            return False
        for kind, allowed_kinds in zip(operand_kinds, self.kinds, strict=True):
            if kind not in allowed_kinds:
                return False
        # The condition sees each type without "or None", and without the value of a literal.
        operand_types = [held_type(operand.type) for operand in operation.operands]
        return self.condition is None or self.condition(*operand_types)

    def takes_keywords(self, keywords: tuple[str, ...]) -> bool:
        """Return whether a call may have these keywords: none, or just the entry's `keyword`."""
        return keywords in ((), (self.keyword,))


def compile_inline(function: Callable[..., Any]) -> Any:
    """Compile a guard's test or a replacement, which may make arrays. A bad index raises in it."""
    return numba.njit(function, forceinline=True, boundscheck=True, **HELPER_OPTIONS)


def guard(cause: str) -> Callable[[Callable[..., Any]], Guard]:
    """Return a decorator that makes a guard of a test, which holds where Python must take over.

    `cause` tells the user what happened, and how to avoid it.
    """
    return lambda test: Guard(cause, compile_inline(test))


def on_each_operand(single_guard: Guard, count: int) -> list[Guard]:
    """Return `count` copies of a guard that tests one value: one for each operand's position."""
    return [single_guard.on(position) for position in range(count)]
