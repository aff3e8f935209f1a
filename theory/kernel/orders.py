"""An order of growth, such as O(log² r), and the formula that ties it to an explicit bound.

The formulas are symbolic `Term`s, and `is` compares two of them. `require` raises `Refused` unless
its condition holds.
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import reduce
from operator import or_

from neurodrift.theory.kernel.terms import (
    Term, TermLike, all_of, apply, as_term, free_variables, require,
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Order:
    """The order of growth of a bound in a statement's conclusion.

    Args:
        inequality: `quantity <= term` for O(term), or `quantity >= term` for Ω(term). The
            conclusion must have a bound with the same left side and the same sign. The term has one
            variable, the size.
        factor: a positive constant, so that the bound is at most (for Ω, at least) factor · term.
        start: the size from which on that holds.
    """

    inequality: Term
    _: KW_ONLY
    factor: TermLike
    start: TermLike = 1

    def __post_init__(self) -> None:
        # They are read once, so that what is checked is what is used.
        object.__setattr__(self, "factor", as_term(self.factor))
        object.__setattr__(self, "start", as_term(self.start))
        is_inequality = type(self.inequality) is Term and self.inequality.op in ("<=", ">=")
        require(is_inequality, "An order is written as quantity <= term, or quantity >= term.")
        require(len(self.term.variables) == 1, "The term of an order has one variable, the size.")
        require(self.size not in self.constants, "The factor and start must not have the size.")

    @property
    def term(self) -> Term:
        """What stands in the brackets of O(·) or Ω(·)."""
        return self.inequality.args[1]

    @property
    def is_upper(self) -> bool:
        """Whether the order is O(·), and not Ω(·)."""
        return self.inequality.op == "<="

    @property
    def size(self) -> Term:
        """The variable that grows."""
        (size,) = self.term.variables
        return size

    @property
    def constants(self) -> frozenset[Term]:
        """The variables that must stay fixed while the size grows."""
        return free_variables([as_term(self.factor), as_term(self.start)])

    def is_met_by(self, conclusion: Term) -> Term:
        """Return the formula that some bound in the conclusion applies, and has this order."""
        quantity = self.inequality.args[0]
        sign = self.inequality.op
        ways = [
            all_of(*hypotheses, apply(sign, part.args[1], self.factor * self.term))
            for hypotheses, part in asserted_parts(conclusion)
            if part.op == sign and part.args[0] is quantity
        ]
        require(ways, "The conclusion has no bound on the quantity that its order speaks of.")
        some_way: Term = reduce(or_, ways)
        return (as_term(self.factor) > 0) & some_way


def asserted_parts(
    formula: Term, hypotheses: tuple[Term, ...] = ()
) -> Iterator[tuple[tuple[Term, ...], Term]]:
    """Yield what the formula asserts, from within conjunctions, each with its inner hypotheses."""
    if formula.op == "and":
        for part in formula.args:
            yield from asserted_parts(part, hypotheses)
    elif formula.op == "implies":
        hypothesis, conclusion = formula.args
        yield from asserted_parts(conclusion, (*hypotheses, hypothesis))
    else:
        yield hypotheses, formula
