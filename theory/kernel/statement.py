"""What a claim says: its hypotheses, its conclusion, and the cases on which to test it.

The formulas are symbolic `Term`s, and those of the sort "bool" are true or false. A case gives a
number to each variable. `require` raises `Refused` unless its condition holds.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from neurodrift.theory.kernel.terms import Term, implies, require


@dataclass(frozen=True, eq=False, kw_only=True)
class Statement:
    """For all values of the variables: if all of `given` holds, so does `then`.

    Args:
        given: the hypotheses. If `then` is an implication, its hypotheses join them.
        then: the conclusion.
        cases: for each variable in turn, the values on which to test it. They may be terms in the
            earlier variables, or `whole_numbers` between two such terms.
    """

    given: Sequence[Term] = ()
    then: Term
    cases: Mapping[Term, Any]

    def __post_init__(self) -> None:
        require(isinstance(self.given, Iterable), "`given` is a list of formulas.")
        hypotheses = list(self.given)
        conclusion = self.then
        for part in (*hypotheses, conclusion):
            require(type(part) is Term and part.sort == "bool", f"{part!r} is no formula.")

        # Some case must meet all of `given`, so contradictory hypotheses cannot hide in `then`.
        while conclusion.op == "implies":
            hypothesis, conclusion = conclusion.args
            hypotheses.append(hypothesis)

        # These are copies, so that a caller who changes a list later does not change the statement.
        object.__setattr__(self, "given", tuple(hypotheses))
        object.__setattr__(self, "then", conclusion)
        object.__setattr__(self, "cases", MappingProxyType({**self.cases}))

    @property
    def formula(self) -> Term:
        """The implication from the hypotheses to the conclusion, which is the goal of a proof."""
        return implies(self.given, self.then)
