"""Inequalities on the mean over a mutation, derived from its definition as a sum over steps.

A gene is a whole number on a cycle, and stays with the probability 1 − p. Its steps are harmonic:
for ℓ in 1..r, it takes the step +ℓ with the chance κ/ℓ, and likewise −ℓ. Here κ = p/(2H), for the
harmonic number H of r. So the mean of a term f in the offspring's gene is

    (1 − p)·f(stay) + κ·Σ (f(+ℓ) + f(−ℓ))/ℓ,

and `over_steps` is the sum in it. To bound that sum, a proof can charge each step to the value of
the gene that it reaches. The charges of successive values telescope.

`length` is ℓ. A gene's `value` is the parent's, `child` the offspring's, and `up` and `down` are
the values after +ℓ and −ℓ. `.at({x: t})` substitutes t for x. An inequality's `slack` is the side
that should be larger, less the other side. The proofs use these rules:

    have(given, then, *by)      given ⇒ then, by linear arithmetic from the theorems `by`
    algebra(given, then)        given ⇒ then, by nonlinear arithmetic
    times(w > 0, u <= v)        that these two inequalities give w·u ≤ w·v
    positive_inverse(x)         1/x > 0 if x > 0
    term_by_term(given, goal)   a bound on a sum, from comparing its k-th summand with
                                partial(k) − partial(k − 1), which by default is 0
    unfold(mean)                that the mean equals its definition, `expand_operator(mean)`
    rewrite(term, parts)        that the term keeps its value if parts are replaced by equals
"""

from collections.abc import Callable, Sequence
from functools import cache

from neurodrift.theory.kernel.models import Gene, H, Model, length, p, r
from neurodrift.theory.kernel.operators import instantiate_body, expand_operator, sum_over
from neurodrift.theory.kernel.rules import Theorem, rewrite, unfold
from neurodrift.theory.kernel.terms import (
    Term, TermLike, all_of, apply, as_term, define, either, expand_name, indicator,
)  # fmt: skip
from neurodrift.theory.proving.algebra import (
    Hypotheses, algebra, conjunction, have, is_lower_bound, positive_inverse, slack, times,
)  # fmt: skip
from neurodrift.theory.proving.sums import find_bound_terms, term_by_term

kappa = define(
    r"\kappa",
    "the chance that a gene takes the step +1. The step +ℓ has the chance κ/ℓ",
    p / (2 * H),
)


@cache
def harmonic_facts() -> Theorem:
    """Derive for r ≥ 1 that H ≥ 1 and 1/H > 0, and that κ has the sign of p."""
    first_summand = algebra(length == 1, 1 / length == 1)
    # The first summand of H is 1, and the others are positive.
    at_least_one = term_by_term(
        r >= 1,
        expand_name(H) >= 1,
        first_summand,
        positive_inverse(length),
        partial=lambda k: indicator(k >= 1),
    )
    signs = all_of(H >= 1, 1 / H > 0, (p >= 0) == (kappa >= 0), (p > 0) == (kappa > 0))
    signs_if_at_least_one = algebra(H >= 1, signs, H)  # with H as an unknown, and not as a sum
    return have(r >= 1, signs, at_least_one, signs_if_at_least_one)


def for_every_offspring(model: Model, given: Hypotheses, goal: Term, *by: Theorem) -> Theorem:
    """Derive an inequality that is linear in means, from the same one for each single offspring.

    The means are those of `model.next` and of the genes. The theorems `by` speak of the genes'
    variables `child`.
    """
    hypotheses = conjunction(given)
    iteration_means = find_bound_terms(goal, {model.next_operator, model.best_operator})
    # Each mean over an iteration is defined by nested means over the single genes.
    definitions = {mean: expand_operator(mean) for mean in iteration_means}
    on_gene_means = _average_over_genes(model.genes, hypotheses, goal.at(definitions), by)
    if not definitions:
        return on_gene_means
    return have(
        hypotheses, goal, on_gene_means, rewrite(goal, definitions), *map(unfold, iteration_means)
    )


def _average_over_genes(
    genes: Sequence[Gene], hypotheses: Term, goal: Term, by: Sequence[Theorem]
) -> Theorem:
    """Derive the goal for each single value of the first gene, and average that over its mutation.

    The other genes are averaged in the same way, by recursion.
    """
    if not genes:
        return have(hypotheses, goal, *by)
    gene, *other_genes = genes
    child = gene.child
    means = find_bound_terms(goal, {gene.operator})
    # The goal for one value of the offspring's gene: each mean gives way to its body.
    child_goal = goal.at({mean: instantiate_body(mean, child) for mean in means})
    child_hypotheses = all_of(hypotheses, child >= 0, child <= r)
    for_any_child = _average_over_genes(other_genes, child_hypotheses, child_goal, by)

    child_slack = slack(child_goal)
    either_way = [for_any_child.at({child: gene.up}), for_any_child.at({child: gene.down})]
    holds_both_ways = both_ways(gene, child_slack) >= 0
    if gene.is_local:  # its only steps are +1 and −1
        for_any_length = [*either_way, times(p >= 0, holds_both_ways)]
        if_moved = [fact.at({length: 1}) for fact in for_any_length]
    else:
        holds_over_steps = _slack_over_steps(gene, goal, means) >= 0
        weighted = [times(1 / length > 0, holds_both_ways), positive_inverse(length)]
        summed = term_by_term(hypotheses, holds_over_steps, *either_way, *weighted)
        if_moved = [summed, times(kappa >= 0, holds_over_steps), harmonic_facts()]

    definitions = {mean: expand_operator(mean) for mean in means}
    unfolded = [rewrite(goal, definitions), *map(unfold, means)]
    staying = {child: gene.value}
    if_unmoved = [for_any_child.at(staying), times(p <= 1, child_slack.at(staying) >= 0)]
    return have(hypotheses, goal, *unfolded, *if_unmoved, *if_moved)


def _slack_over_steps(gene: Gene, goal: Term, means: Sequence[Term]) -> Term:
    """Return the goal's slack, summed over all harmonic steps ±ℓ with the weights 1/ℓ.

    `means` are the gene's means in the goal. Each gives way to the `over_steps` of its body.
    """
    constant_part = slack(goal).at(dict.fromkeys(means, 0))
    sums = {mean: over_steps(gene, instantiate_body(mean, gene.child)) for mean in means}
    # The part without a mean gets the weight of all steps together, which is 2H.
    return slack(goal).at(sums) - constant_part + 2 * constant_part * expand_name(H)


def over_steps(gene: Gene, term: Term) -> Term:
    """Return the sum of both_ways(gene, term)/ℓ over ℓ = 1..r, as it stands in the gene's mean."""
    return sum_over(length, 1, r, both_ways(gene, term) / length)


def both_ways(gene: Gene, term: Term) -> Term:
    """Return a term in the gene's `child` after the step +ℓ, plus the same after the step −ℓ."""
    return term.at({gene.child: gene.up}) + term.at({gene.child: gene.down})


def mean_from_steps(given: Hypotheses, gene: Gene, term: Term, summed: Theorem) -> Theorem:
    """Derive from `summed`, over_steps(gene, term) ≥ y, that the term's mean is at least κy.

    The term must be at least 0 if the gene stays. The same holds with ≤ in all three places.
    """
    bound_on_sum = summed.then  # the theorem's conclusion, whose right side is y
    mean = gene.mean(term)
    bound = kappa * bound_on_sum.args[1]
    if_staying = term.at({gene.child: gene.value})
    if is_lower_bound(bound_on_sum):
        goal = mean >= bound
        sign_if_staying = if_staying >= 0
    else:
        goal = mean <= bound
        sign_if_staying = if_staying <= 0
    weighted = [times(kappa >= 0, bound_on_sum), times(p <= 1, sign_if_staying)]
    return have(given, goal, summed, unfold(mean), harmonic_facts(), *weighted)


def around(gene: Gene, cumulative: Callable[[Term], TermLike]) -> Callable[[Term], Term]:
    """Return the `partial` with which `term_by_term` bounds a sum over steps by their charges.

    A step that reaches the value v has the charge cumulative(v) − cumulative(v − 1).
    """
    return lambda k: _charges_upwards(gene, cumulative, k) + _charges_downwards(gene, cumulative, k)


def _charges_upwards(gene: Gene, cumulative: Callable[[Term], TermLike], k: Term) -> Term:
    """Return the total charge of the steps +1, ..., +k, plus a part that has no k."""
    return _unroll(gene, cumulative, gene.value + k)


def _charges_downwards(gene: Gene, cumulative: Callable[[Term], TermLike], k: Term) -> Term:
    """Return the total charge of the steps −1, ..., −k, plus a part that has no k."""
    return -_unroll(gene, cumulative, gene.value - k - 1)


def _unroll(gene: Gene, cumulative: Callable[[Term], TermLike], v: Term) -> Term:
    """Return cumulative(v), continued past the ends of the gene's cycle.

    Each turn around the cycle adds the charges of all its values. The cycle has at least r values
    and a step at most the length r, so one turn back or two turns on are enough.
    """
    n = gene.modulus
    full_turn = as_term(cumulative(n - 1)) - cumulative(as_term(-1))
    one_turn_back = cumulative(v + n) - full_turn
    one_turn_on = cumulative(v - n) + full_turn
    two_turns_on = cumulative(v - 2 * n) + 2 * full_turn
    past_the_end = either(v < 2 * n, then=one_turn_on, otherwise=two_turns_on)
    from_zero_on = either(v < n, then=cumulative(v), otherwise=past_the_end)
    return either(v < 0, then=one_turn_back, otherwise=from_zero_on)


def value_by_value(
    given: Hypotheses, gene: Gene, goal: Term, term: Term, cumulative: Term, *by: Theorem
) -> Theorem:
    """Bound a multiple of over_steps(gene, term), by charging each value that a step reaches.

    The charge is what `cumulative`, a term in the gene's `child`, rises from child − 1 to child.
    The theorems `by` must compare it with term/ℓ, for a child that the step ±ℓ reaches. The goal
    has that multiple of the sum on its left side.
    """
    child = gene.child
    for_a_step = [conjunction(given), length >= 1, length <= r]
    charge = cumulative - cumulative.at({child: child - 1})
    # The goal's left side, with one step's term/ℓ in the place of the whole sum.
    share_of_one_step = goal.args[0].at({over_steps(gene, term): term / length})
    charge_bounds_the_share = apply(goal.op, share_of_one_step, charge)

    def cumulative_at(v: Term) -> Term:
        return cumulative.at({child: v})

    # In either direction: the charge bounds the step's share, and is the rise of the total charge.
    facts = []
    for destination, charges in ((gene.up, _charges_upwards), (gene.down, _charges_downwards)):
        arrived = {child: destination}
        premises = [theorem.at(arrived) for theorem in by]
        facts.append(have(for_a_step, charge_bounds_the_share.at(arrived), *premises))
        increase = charges(gene, cumulative_at, length) - charges(gene, cumulative_at, length - 1)
        facts.append(have(for_a_step, charge.at(arrived) == increase))
    about_sums = [theorem for theorem in by if child not in theorem.formula.variables]
    return term_by_term(given, goal, *facts, *about_sums, partial=around(gene, cumulative_at))
