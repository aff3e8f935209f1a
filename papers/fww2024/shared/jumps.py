"""The chance that harmonic mutation takes a gene into a range of values, and that the gene stays.

A gene, the angle or the bend of a neuron, has the values 0..r and mutates with the chance p. For
each ℓ (`length`) in 1..r, the steps +ℓ and −ℓ have the chance κ/ℓ each, where κ = p/(2H) and H is
the r-th harmonic number. Steps wrap on a cycle of ν values (`gene.modulus`), which is r for the
angle and r + 1 for the bend.

    gene.value, gene.child   the gene's value in the parent, and in the offspring
    gene.mean(term)          the mean of a term in `gene.child` over the mutation
    over_steps(gene, term)   the sum of term/ℓ over all steps ±ℓ. Its factor in the mean is κ
    over_values(gene, term)  the sum of the term over the values of the cycle
    weighted(gene, term)     term · (1/d + 1/(ν − d)), where d (`way_up`) is the step to the value
    mean_from_values(…)      turns a bound on the weighted sum into κ times the bound on the mean
    harmonic_facts()         the facts that H ≥ 1, and that κ has the sign of p

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then)           proves a nonlinear fact of real numbers
    times(w > 0, u <= v)           multiplies two inequalities, here to w·u ≤ w·v
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with 0, or with
                                   partial(k) − partial(k − 1), which telescopes
    unfold(term)                   states the definition of a sum or a mean
    fact.at({u: v}), fact.then     are the fact (or a term) with v for u, and its conclusion
"""

from collections.abc import Sequence

from neurodrift.theory import (
    Gene, Term, Theorem, algebra, bend, either, greatest, harmonic_facts, have, indicator, integer,
    kappa, least, lemma, length, over_steps, p, positive_inverse, r, term_by_term, times, unfold,
)  # fmt: skip

from .values import mean_from_values, moves, over_values, way_up, weighted

_first = integer("i")
_last = integer("j")


def clamp(value: Term, low: Term | int, high: Term) -> Term:
    """Return the point of the interval [low, high] that is nearest to `value`."""
    return greatest(low, least(value, high))


def mutation_hypotheses(gene: Gene) -> list[Term]:
    """Return the hypotheses that p is a probability and that the gene lies on the grid."""
    return [r >= 1, p >= 0, p <= 1, gene.value >= 0, gene.value <= r]


def jumps_into(gene: Gene, low: Term | int, high: Term | int) -> Term:
    """Return the indicator that the gene moves, and lands in low..high."""
    return indicator((gene.child >= low) & (gene.child <= high) & moves(gene))


def stays(gene: Gene) -> Term:
    """Return the indicator that the offspring's gene equals the parent's."""
    return indicator(gene.child == gene.value)


def mean_of_jump(given: Sequence[Term], gene: Gene, term: Term, summed: Theorem) -> Theorem:
    """Prove that the term's mean is at least 4κy/ν, if by `summed` its values add up to at least y.

    The hypotheses must make the term at least 0, and 0 unless the gene moves.
    """
    cycle = gene.modulus
    way = way_up(gene)
    all_values, total = summed.then.args
    all_weighted = over_values(gene, weighted(gene, term))
    no_value_is_rare = algebra(
        [cycle > 0, term >= 0, (term == 0) | (way > 0) & (way < cycle)],
        weighted(gene, term) >= 4 / cycle * term,
        term,
        way,
    )
    by_least_weight = term_by_term(given, all_weighted >= 4 / cycle * all_values, no_value_is_rare)
    divided_by_cycle = [times(1 / cycle > 0, summed.then), positive_inverse(cycle)]
    weight_is_large = have(
        given, all_weighted >= 4 * total / cycle, by_least_weight, summed, *divided_by_cycle
    )
    return mean_from_values(given, gene, term, weight_is_large)


def _own_value(gene: Gene) -> Term:
    """Return the parent's gene on its cycle, where the angle r is 0."""
    return gene.value if gene is bend else either(gene.value < gene.modulus, gene.value, 0)


def _holds_own_value(gene: Gene, low: Term | int, high: Term | int) -> Term:
    """Return the condition that the parent's gene lies in low..high."""
    return (_own_value(gene) >= low) & (_own_value(gene) <= high)


# The gene jumps into i..j with a chance of at least 4κ/ν for each value but its own.
@lemma("A jump of the {0.name}")
def _jump_into_any_range(gene: Gene) -> Theorem:
    """On a cycle of ν values, a step d upwards and a step ν − d downwards lead to each other value.
    Its chance κ/d + κ/(ν − d) is at least 4κ/ν."""
    given = [*mutation_hypotheses(gene), _first >= 0, _first <= _last, _last < gene.modulus]
    lands = jumps_into(gene, _first, _last)
    holds_own_value = _holds_own_value(gene, _first, _last)

    def other_values_up_to(k: Term) -> Term:
        """Return how many values of the range up to k are not the gene's own, plus a constant."""
        return clamp(k, _first - 1, _last) - indicator(holds_own_value & (_own_value(gene) <= k))

    count = _last - _first + 1 - indicator(holds_own_value)
    values_count_once = term_by_term(
        given, over_values(gene, lands) >= count, partial=other_values_up_to
    )
    return mean_of_jump(given, gene, lands, values_count_once)


def jump(
    given: Sequence[Term], gene: Gene, low: Term | int, high: Term | int, count: Term | int
) -> Theorem:
    """Prove that the mean of `jumps_into` is at least 4κ · count/ν.

    The hypotheses must imply that low..high lies on the cycle, and that at least `count` of its
    values are not the gene's own.
    """
    general_fact = _jump_into_any_range(gene).at({_first: low, _last: high})
    chance = gene.mean(jumps_into(gene, low, high))
    rate = 4 * kappa / gene.modulus
    other_values = high - low + 1 - indicator(_holds_own_value(gene, low, high))
    return have(
        given,
        chance >= rate * count,
        general_fact,
        times(rate >= 0, other_values >= count),
        times(kappa >= 0, 1 / gene.modulus > 0),
        positive_inverse(gene.modulus),
        harmonic_facts(),
    )


def chance_to_stay(gene: Gene) -> Theorem:
    """Prove that the gene stays with a chance of at least 1 − p, that of no mutation."""
    given = mutation_hypotheses(gene)
    chance = gene.mean(stays(gene))
    steps_only_add = term_by_term(
        given, over_steps(gene, stays(gene)) >= 0, positive_inverse(length)
    )
    return have(
        given,
        chance >= 1 - p,
        steps_only_add,
        unfold(chance),
        harmonic_facts(),
        times(kappa >= 0, steps_only_add.then),
    )
