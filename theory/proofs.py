"""Single proof steps that z3 or sympy decides, each with the text of what was asked."""

from functools import reduce
from typing import Any, NamedTuple

import sympy
import z3

# z3's own count of work, not seconds, so that a busy machine gives the same answer.
_WORK_LIMIT = 200_000_000


class Step(NamedTuple):
    says: str
    tool: str
    query: str
    holds: bool | None  # None where the tool could not decide
    counterexample: str | None = None


def least(*terms: Any) -> Any:
    return reduce(lambda a, b: z3.If(a <= b, a, b), terms)


def greatest(*terms: Any) -> Any:
    return reduce(lambda a, b: z3.If(a >= b, a, b), terms)


def implies(says: str, given: list[Any], then: Any) -> Step:
    """Whether `then` follows. Hypotheses that contradict each other prove nothing."""
    solver = z3.Solver()
    solver.set(rlimit=_WORK_LIMIT, ctrl_c=False)  # else z3 takes Ctrl-C for "unknown"
    solver.add(*given)
    possible = solver.check() == z3.sat
    solver.reset()
    solver.add(*given, z3.Not(then))
    query, answer = solver.sexpr(), solver.check()
    if answer == z3.sat:
        return Step(says, "z3", query, False, str(solver.model()))
    return Step(says, "z3", query, True if possible and answer == z3.unsat else None)


def identity(says: str, left: Any, right: Any) -> Step:
    """Whether two expressions or sets are equal. Sums, integrals and limits may be unevaluated."""
    if isinstance(left, sympy.Set):
        return Step(says, "sympy", f"{left} = {right}", bool(left == right))
    return Step(says, "sympy", f"{left} = {right}", sympy.simplify((left - right).doit()).is_zero)


def nonnegative(says: str, value: Any) -> Step:
    return Step(says, "sympy", f"{value} >= 0", sympy.simplify(value.doit()).is_nonnegative)
