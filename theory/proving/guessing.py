"""Guesses the constants of a piecewise-linear inequality. Nothing here is trusted."""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import z3

from neurodrift.theory.kernel.terms import Term, in_order, variables_of
from neurodrift.theory.proving.algebra import slack

_MOST_ROUNDS, _WORK_LIMIT = 100, 5_000_000
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne, "and": z3.And, "or": z3.Or, "not": z3.Not,
    "minus": operator.neg, "abs": z3.Abs,
    "min": lambda *parts: reduce(lambda x, y: z3.If(x <= y, x, y), parts),
    "max": lambda *parts: reduce(lambda x, y: z3.If(x >= y, x, y), parts),
}  # fmt: skip


def guess(
    unknowns: Sequence[Term], given: Term, goals: Sequence[Term]
) -> dict[Term, Fraction] | None:
    """Values for the unknowns with which the inequalities `goals` should follow from `given`.

    None of the values is negative, and the first is as large as it can be, up to 1. The formulas
    must be piecewise linear in the other variables, and linear in the unknowns. A linear program
    proposes values, and each point at which they fail most becomes a further constraint of it.
    """
    context = z3.Context()
    own = {each: z3.Real(f"k{index}", context) for index, each in enumerate(unknowns)}
    others = in_order(variables_of([given, *goals]) - own.keys())
    point = {each: z3.Real(f"x{index}", context) for index, each in enumerate(others)}
    unit = z3.Real("unit", context)

    def scaled(term: Term, unit: Any = unit) -> Any:
        """With constants times `unit`, all points fit into a cube, where a worst one exists."""
        if unit is not None and point.keys().isdisjoint(term.variables) and term.sort != "bool":
            return scaled(term, None) * unit
        if term.op in ("number", "variable"):
            return (own | point)[term] if term.variables else z3.RealVal(term.data, context)
        is_product = term.op in ("*", "/")
        parts = (
            scaled(part, None if is_product and point.keys().isdisjoint(part.variables) else unit)
            for part in term.args
        )
        return _OPERATIONS[term.op](*parts)

    coordinates = [*point.values(), unit]
    region = [scaled(given), unit >= 0, *(z3.And(x >= -1, x <= 1) for x in coordinates)]
    slacks, first = [scaled(slack(goal)) for goal in goals], own[unknowns[0]]
    demands = [first <= 1, *(each >= 0 for each in own.values())]
    for _ in range(_MOST_ROUNDS):
        if (proposal := _least(-first, demands, list(own.values()))) is None:
            return None
        known = len(demands)
        for each in slacks:
            margin = z3.simplify(z3.substitute(each, *proposal))
            if worst := _least(margin, [*region, margin < 0], coordinates):
                demands.append(z3.simplify(z3.substitute(each, *worst)) >= 0)
        if len(demands) == known:
            return {key: value.as_fraction() for key, (_, value) in zip(own, proposal, strict=True)}
    return None


def _least(term: Any, conditions: list[Any], variables: list[Any]) -> list[tuple[Any, Any]] | None:
    search = z3.Optimize(ctx=term.ctx)
    search.set(rlimit=_WORK_LIMIT, ctrl_c=False)
    search.add(*conditions)
    search.minimize(term)
    if search.check() != z3.sat:
        return None
    return [(each, search.model().eval(each, True)) for each in variables]
