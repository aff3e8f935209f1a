"""Guesses the constants with which a piecewise-linear inequality holds.

The unknowns are those constants, and a point gives values to all the other variables. Nothing here
is trusted: a proof still has to derive the inequality with the constants that were guessed.

An inequality's slack is the side that should be larger, less the other side.
"""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce

import z3

from neurodrift.theory.kernel.terms import Term, free_variables, sort_by_name
from neurodrift.theory.proving.algebra import slack

_Assignment = list[tuple[z3.ArithRef, z3.RatNumRef]]  # variables, each with its value

_MOST_ROUNDS = 100
_WORK_LIMIT = 5_000_000  # for one optimisation, in z3's own count of work
_Z3_OPERATIONS: dict[str, Callable[..., z3.ExprRef]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "and": z3.And,
    "or": z3.Or,
    "not": z3.Not,
    "minus": operator.neg,
    "abs": z3.Abs,
    "min": lambda *parts: reduce(lambda x, y: z3.If(x <= y, x, y), parts),
    "max": lambda *parts: reduce(lambda x, y: z3.If(x >= y, x, y), parts),
}


def guess(
    unknowns: Sequence[Term], given: Term, goals: Sequence[Term]
) -> dict[Term, Fraction] | None:
    """Return values for the unknowns with which the inequalities `goals` follow from `given`.

    None of the values is negative, and the first is as large as it can be without exceeding 1. The
    result is None if the search finds none. The formulas must be piecewise linear in the other
    variables, and linear in the unknowns.

    A linear program proposes values. For each goal, the point at which they fail most becomes a
    further constraint of that program, until they fail nowhere.
    """
    translator = _Translator(unknowns, free_variables([given, *goals]))
    coordinates = [*translator.point.values(), translator.unit]
    # The points that meet the hypothesis, scaled into the unit cube.
    region = [translator.translate(given), translator.unit >= 0]
    region += [z3.And(coordinate >= -1, coordinate <= 1) for coordinate in coordinates]
    slacks = [translator.translate(slack(goal)) for goal in goals]

    constants = list(translator.unknowns.values())
    constraints = [constants[0] <= 1, *(constant >= 0 for constant in constants)]
    for _ in range(_MOST_ROUNDS):
        proposal = _minimise(-constants[0], constraints, variables=constants)
        if proposal is None:
            return None
        new_constraints = []
        for goal_slack in slacks:
            margin = _substitute(goal_slack, proposal)
            worst_point = _minimise(margin, [*region, margin < 0], variables=coordinates)
            if worst_point:
                new_constraints.append(_substitute(goal_slack, worst_point) >= 0)
        if not new_constraints:
            values = [value.as_fraction() for _, value in proposal]
            return dict(zip(translator.unknowns, values, strict=True))
        constraints += new_constraints
    return None


class _Translator:
    """Translates terms to z3, with each constant summand multiplied by the variable `unit`.

    That makes the formulas homogeneous. So every point can be scaled into the unit cube, in which
    a worst point exists.

    Attributes:
        unknowns: z3's variable for each unknown.
        point: z3's variable for each of the other variables.
    """

    def __init__(self, unknowns: Sequence[Term], variables: frozenset[Term]) -> None:
        self._context = z3.Context()
        self.unknowns = self._declare("k", unknowns)
        self.point = self._declare("x", sort_by_name(variables - self.unknowns.keys()))
        self.unit = z3.Real("unit", self._context)

    def translate(self, term: Term) -> z3.ExprRef:
        """Return the term in z3, made homogeneous."""
        if term.sort != "bool" and self._is_constant(term):
            return self._translate_constant(term) * self.unit
        if term.op == "variable":
            return self.point[term]
        parts = []
        for part in term.args:
            is_coefficient = term.op in ("*", "/") and self._is_constant(part)
            parts.append(self._translate_constant(part) if is_coefficient else self.translate(part))
        return _Z3_OPERATIONS[term.op](*parts)

    def _translate_constant(self, term: Term) -> z3.ExprRef:
        """Return a term in numbers and unknowns in z3, without the factor `unit`."""
        if term.op == "number":
            return z3.RealVal(term.data, self._context)
        if term.op == "variable":
            return self.unknowns[term]
        return _Z3_OPERATIONS[term.op](*map(self._translate_constant, term.args))

    def _is_constant(self, term: Term) -> bool:
        """Return whether the term is the same at every point. It may have unknowns."""
        return self.point.keys().isdisjoint(term.variables)

    def _declare(self, stem: str, variables: Sequence[Term]) -> dict[Term, z3.ArithRef]:
        """Return a real variable of z3 for each of these, named by the stem and a number."""
        return {
            variable: z3.Real(f"{stem}{index}", self._context)
            for index, variable in enumerate(variables)
        }


def _substitute(expression: z3.ArithRef, assignment: _Assignment) -> z3.ArithRef:
    return z3.simplify(z3.substitute(expression, *assignment))


def _minimise(
    objective: z3.ArithRef, constraints: Sequence[z3.BoolRef], variables: Sequence[z3.ArithRef]
) -> _Assignment | None:
    """Return values of the variables that minimise the objective, or None if z3 finds none."""
    search = z3.Optimize(ctx=objective.ctx)
    search.set(rlimit=_WORK_LIMIT, ctrl_c=False)
    search.add(*constraints)
    search.minimize(objective)
    if search.check() != z3.sat:
        return None
    model = search.model()
    return [(variable, model.eval(variable, model_completion=True)) for variable in variables]
