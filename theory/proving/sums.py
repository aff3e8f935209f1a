"""Inequalities between sums, derived by induction over their last index.

A sum is a symbolic term. Its first two `args` are its limits, its `data.bound` holds its index, and
`instantiate_body(total, k)` is its k-th summand. `.at({x: t})` substitutes t for x. An inequality's
`slack` is the side that should be larger, less the other side. The proofs use these rules:

    have(given, then, *by)        given ⇒ then, by linear arithmetic from the theorems `by`
    induction(n, start, A, *by)   n ≥ start ⇒ A, if `by` gives the base case and the step
    unfold(total)                 that a sum is 0 if empty, and else its last summand plus the rest
    rewrite(term, parts)          that the term keeps its value if parts are replaced by equals
"""

from collections.abc import Callable, Container, Sequence

from neurodrift.theory.kernel.operators import SUM, Operator, instantiate_body, sum_over
from neurodrift.theory.kernel.rules import Theorem, induction, rewrite, unfold
from neurodrift.theory.kernel.terms import (
    Term, TermLike, as_term, expand_outer_names, implies, integer, require,
)  # fmt: skip
from neurodrift.theory.proving.algebra import (
    INEQUALITIES, Hypotheses, conjunction, have, is_lower_bound, slack,
)  # fmt: skip

_n = integer("n", "the index up to which a sum has been compared")


def term_by_term(
    given: Hypotheses, goal: Term, *by: Theorem, partial: Callable[[Term], TermLike] = lambda _: 0
) -> Theorem:
    """Derive an inequality that is linear in sums over one range, from one for their summands.

    Think of all sums as moved to the left side, and merged. Their k-th summand is compared, in the
    goal's direction, with partial(k) − partial(k − 1), which telescopes. The theorems `by` must
    give that comparison, with the first sum's index for k.
    """
    hypotheses = conjunction(given)
    goal_slack = slack(goal)
    sums = _sums_over_first_range(goal)
    (index,) = sums[0].data.bound
    first, last = sums[0].args[:2]
    sign = 1 if is_lower_bound(goal) else -1

    def margin(values: Sequence[Term]) -> Term:
        """Return the part of the goal's slack that comes from the sums, at these values of them."""
        with_values = goal_slack.at(dict(zip(sums, values, strict=True)))
        return with_values - goal_slack.at(dict.fromkeys(sums, 0))

    def needed_margin(start: Term, end: Term) -> Term:
        """Return the margin that the summands from `start` to `end` must give."""
        return sign * (as_term(partial(end)) - partial(start - 1))

    def sums_up_to(end: Term) -> list[Term]:
        return [_with_last_index(total, end) for total in sums]

    summands = [instantiate_body(total, index) for total in sums]
    holds_for_summands = margin(summands) >= needed_margin(index, index)
    for_one_index = have([hypotheses, index >= first, index <= last], holds_for_summands, *by)

    empty_sums = sums_up_to(first - 1)
    sums_so_far = sums_up_to(_n)
    longer_sums = sums_up_to(_n + 1)
    last_summand_split_off = {
        longer: so_far + instantiate_body(total, _n + 1)
        for longer, so_far, total in zip(longer_sums, sums_so_far, sums, strict=True)
    }
    invariant = implies([hypotheses, _n <= last], margin(sums_so_far) >= needed_margin(first, _n))
    for_all_indices = induction(
        _n,
        first - 1,
        invariant,
        for_one_index.at({index: _n + 1}),
        *map(unfold, empty_sums + longer_sums),
        rewrite(margin(empty_sums), dict.fromkeys(empty_sums, 0)),
        rewrite(margin(longer_sums), last_summand_split_off),
    )
    return have(hypotheses, goal, for_all_indices.at({_n: last}), *by)


def _sums_over_first_range(goal: Term) -> list[Term]:
    """Return the goal's first sum, and all its other sums that have the same limits."""
    sums = find_bound_terms(goal, {SUM})
    require(sums, "The goal has no sum to compare.")
    first, last = sums[0].args[:2]
    return [total for total in sums if total.args[0] is first and total.args[1] is last]


def _with_last_index(total: Term, last: Term) -> Term:
    """Return the same sum, but with `last` as its last index."""
    (index,) = total.data.bound
    return sum_over(index, total.args[0], last, instantiate_body(total, index))


def sum_grows(given: Hypotheses, shorter: Term, longer: Term, *by: Theorem) -> Theorem:
    """Derive that of two sums that differ only in their last index, the longer is no smaller.

    The theorems `by` must give that the summand, as a term in the sum's index, is not negative.
    """
    hypotheses = conjunction(given)
    shorter = expand_outer_names(shorter)  # it may be a name for a sum, such as a harmonic number
    longer = expand_outer_names(longer)
    (index,) = shorter.data.bound
    first, shorter_last = shorter.args[:2]
    longer_last = longer.args[1]

    summand_sign = have([hypotheses, index >= first], instantiate_body(shorter, index) >= 0, *by)
    sum_so_far = _with_last_index(shorter, _n)
    never_smaller = induction(
        _n,
        shorter_last,
        implies(hypotheses, shorter <= sum_so_far),
        unfold(sum_so_far),
        unfold(sum_so_far.at({_n: _n + 1})),
        summand_sign.at({index: _n + 1}),
    )
    is_longer = shorter_last <= longer_last
    return have([hypotheses, is_longer], shorter <= longer, never_smaller.at({_n: longer_last}))


def find_bound_terms(term: Term, operators: Container[Operator]) -> list[Term]:
    """Return the distinct sums or means in an inequality that have one of these operators.

    Such a term is called bound, as it binds a variable. Only + − · / are searched, and not the
    inside of a defined name, a function or another bound term.
    """
    if term.op == "bound" and term.data.operator in operators:
        return [term]
    if term.op not in (*INEQUALITIES, "+", "-", "*", "/", "minus"):
        return []
    parts = [part for arg in term.args for part in find_bound_terms(arg, operators)]
    return list(dict.fromkeys(parts))
