"""Bound terms: symbolic terms that bind variables in a body, such as sums and expectations.

Each largest part of the body that has no bound variable is lifted out, and becomes an argument of
the term. A slot, a variable named #0, #1 and so on, takes its place. What is left of the body is
its shape: the sum of k·(x + 1) over k has the shape k·#0, and the argument x + 1. So a sum is a
function of ordinary terms, like any other, and substitution never meets a bound variable.

`term.at({x: t})` substitutes t for x. `require` raises `Refused` unless its condition holds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from neurodrift.theory.kernel.terms import (
    Sort, Term, TermLike, Variable, as_term, either, make_term, replace_args, require, substitute,
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Operator:
    """A way to bind integer variables in a body, such as Σ or the mean over a mutation.

    Attributes:
        symbol: LaTeX, with <body>, <bound>, and <x> for the parameter x.
        meaning: words for a report's list of symbols.
        parameters: the variables that it depends on besides its body, such as a sum's limits.
        sort: that of its result.
        definition: takes the body and the bound variables, and returns a term in the parameters
            that is equal to the result. An expected time has none.
        binds: the variables that it binds, or None if it may bind any one variable.
        body_is_formula: whether its body is a formula, such as a target, or else a number.
    """

    symbol: str
    meaning: str
    parameters: tuple[Term, ...]
    sort: Sort = "real"
    definition: Callable[..., Term] | None = None
    binds: tuple[Term, ...] | None = None
    body_is_formula: bool = False

    def over(self, bound: tuple[Term, ...], body: TermLike) -> Term:
        """Return the term that binds these variables in the body.

        Its `args` are the operator's parameters, and then the lifted parts.
        """
        for variable in bound:
            require(variable.op == "variable" and variable.sort == "int", "Bind an integer.")
        require(self._can_bind(bound), "This operator binds other variables.")
        is_formula = as_term(body).sort == "bool"
        require(is_formula == self.body_is_formula, f"{body!r} mixes up a formula and a number.")
        lifted_parts: list[Term] = []

        def shape(part: Term) -> Term:
            """Return the part with slots for its lifted parts, which join `lifted_parts`."""
            if part.variables.isdisjoint(bound):
                lifted_parts.append(part)
                return slot(len(lifted_parts) - 1, is_formula=part.sort == "bool")
            return replace_args(part, tuple(map(shape, part.args)))

        binding = Binding(self, bound, shape(as_term(body)))
        return make_term("bound", (*self.parameters, *lifted_parts), data=binding, sort=self.sort)

    def _can_bind(self, variables: tuple[Term, ...]) -> bool:
        if self.binds is None:
            return len(variables) == 1
        return list(map(id, variables)) == list(map(id, self.binds))  # == would build equations


class Binding(NamedTuple):
    """The `data` of a term that binds variables."""

    operator: Operator
    bound: tuple[Term, ...]  # the variables that it binds
    shape: Term  # the body, with a slot for each lifted part


def slot(position: int, *, is_formula: bool) -> Term:
    """Return the variable that stands in a shape for the lifted part at this position.

    A number's slot is an integer, since an integer fits wherever a number can stand.
    """
    sort: Sort = "bool" if is_formula else "int"
    return make_term("variable", args=(), data=Variable(f"#{position}", meaning=""), sort=sort)


def _parts_by_slot(term: Term) -> dict[Term, Term]:
    """Return the lifted part that each slot of a bound term's shape stands for."""
    lifted_parts = term.args[len(term.data.operator.parameters) :]
    return {
        slot(position, is_formula=part.sort == "bool"): part
        for position, part in enumerate(lifted_parts)
    }


def instantiate_body(term: Term, *values: Term) -> Term:
    """Return the body of a bound term, with these values for the variables that it binds."""
    binding: Binding = term.data
    bound_values = dict(zip(binding.bound, values, strict=True))
    return substitute(binding.shape, bound_values | _parts_by_slot(term))


def expand_operator(term: Term) -> Term:
    """Return what a bound term is equal to by its operator's definition."""
    operator, bound, shape = term.data
    parameter_values = dict(zip(operator.parameters, term.args, strict=False))
    return substitute(operator.definition(shape, *bound), parameter_values | _parts_by_slot(term))


# The parameters of a sum: its limits.
_FIRST = make_term("variable", args=(), data=Variable("#first", meaning=""), sort="int")
_LAST = make_term("variable", args=(), data=Variable("#last", meaning=""), sort="int")


def sum_over(index: Term, first: TermLike, last: TermLike, summand: TermLike) -> Term:
    """Return the sum of the summand for index = first, ..., last. It is 0 if last < first."""
    without_limits = SUM.over((index,), summand)  # it runs from #first to #last
    lifted_parts = without_limits.args[len(SUM.parameters) :]
    limits = (as_term(first), as_term(last))
    require(all(limit.sort == "int" for limit in limits), "A sum's limits must be integers.")
    return make_term("bound", (*limits, *lifted_parts), data=without_limits.data, sort="real")


def _split_off_last_summand(summand: Term, index: Term) -> Term:
    """Return the definition of a sum: 0 if it is empty, and else a shorter sum plus one summand."""
    shorter_sum = sum_over(index, _FIRST, _LAST - 1, summand)
    last_summand = summand.at({index: _LAST})
    return either(_LAST < _FIRST, then=0, otherwise=shorter_sum + last_summand)


SUM = Operator(
    symbol=r"\sum_{<bound>=<#first>}^{<#last>} <body>",
    meaning="",
    parameters=(_FIRST, _LAST),
    definition=_split_off_last_summand,
)
