"""What a claim says: its hypotheses, its conclusion, and the cases on which to test it.

The formulas are symbolic `Term`s, and those of the sort "bool" are true or false. A case gives a
number to each variable. `require` raises `Refused` unless its condition holds.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from types import MappingProxyType
from typing import Any

from neurodrift.theory.kernel.orders import Order, asserted_parts
from neurodrift.theory.kernel.terms import Term, all_of, implies, require


@dataclass(frozen=True, eq=False, kw_only=True)
class Statement:
    """For all values of the variables: if all of `given` holds, so does `then`.

    Args:
        given: the hypotheses. If `then` is an implication, its hypotheses join them.
        then: the conclusion.
        cases: for each variable in turn, the values on which to test it. They may be terms in the
            earlier variables, or `whole_numbers` between two such terms.
        covers: the range on which the statement must apply, such as that of a paper's theorem. A
            proof has to show that these formulas imply `given`, and the hypotheses of some
            implication within `then`, if it has any.
        orders: the orders of growth of the bounds in `then`. A proof has to show them on all of
            that range, which by default is `given`.
    """

    given: Sequence[Term] = ()
    then: Term
    cases: Mapping[Term, Any]
    covers: Sequence[Term] = ()
    orders: Sequence[Order] = ()

    def __post_init__(self) -> None:
        require(isinstance(self.given, Iterable), "`given` is a list of formulas.")
        require(isinstance(self.covers, Iterable), "`covers` is a list of formulas.")
        require(isinstance(self.orders, Iterable), "`orders` is a list.")
        hypotheses = list(self.given)
        covered = tuple(self.covers)
        orders = tuple(self.orders)
        conclusion = self.then
        for part in (*hypotheses, *covered, conclusion):
            require(type(part) is Term and part.sort == "bool", f"{part!r} is no formula.")
        for order in orders:
            require(type(order) is Order, f"{order!r} is no Order.")

        # Some case must meet all of `given`, so contradictory hypotheses cannot hide in `then`.
        while conclusion.op == "implies":
            hypothesis, conclusion = conclusion.args
            hypotheses.append(hypothesis)

        # These are copies, so that a caller who changes a list later does not change the statement.
        object.__setattr__(self, "given", tuple(hypotheses))
        object.__setattr__(self, "then", conclusion)
        object.__setattr__(self, "cases", MappingProxyType({**self.cases}))
        object.__setattr__(self, "covers", covered)
        object.__setattr__(self, "orders", orders)

    @property
    def formula(self) -> Term:
        """The implication from the hypotheses to the conclusion, which is the goal of a proof."""
        return implies(self.given, self.then)

    @property
    def range(self) -> Sequence[Term]:
        """The formulas that say where the statement must apply."""
        return self.covers or self.given

    @property
    def range_goal(self) -> Term:
        """The formula that the statement applies on the whole range.

        Its hypotheses must hold there. If parts of its conclusion have hypotheses of their own,
        then those of one such part must hold too.
        """
        cases = [all_of(*inner) for inner, _ in asserted_parts(self.then) if inner]
        some_case = [reduce(or_, cases)] if cases else []
        return implies(self.range, all_of(*self.given, *some_case))

    @property
    def side_goals(self) -> list[Term]:
        """What a proof must show besides the formula: the range if it names one, and the orders."""
        goals = [self.range_goal] if self.covers else []
        return goals + [self.order_goal(order) for order in self.orders]

    def order_goal(self, order: Order) -> Term:
        """Return the formula that, on the whole range, a bound in `then` has this order."""
        return implies([*self.range, order.size >= order.start], order.is_met_by(self.then))
