"""The chance that harmonic mutation takes a gene into a range of values, and that the gene stays.

A gene, the angle or the bend of a neuron, has the values 0..r and mutates with the chance p. For
each ℓ (`length`) in 1..r, the steps +ℓ and −ℓ have the chance κ/ℓ each, where κ = p/(2H) and H is
the r-th harmonic number. Steps wrap at `gene.modulus`, which is r for the angle and r + 1 for the
bend. The range is `first`..`last`.

    gene.value, gene.child   the gene's value in the parent, and in the offspring
    gene.mean(term)          the mean of a term in `gene.child` over the mutation
    over_steps(gene, term)   the sum of term/ℓ over all steps ±ℓ. Its factor in the mean is κ
    mean_from_steps(…)       turns a bound on that sum into κ times the bound on the term's mean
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

from neurodrift.theory import (
    Gene, Term, Theorem, algebra, bend, greatest, harmonic_facts, have, indicator, integer, kappa,
    least, lemma, length, mean_from_steps, over_steps, p, positive_inverse, r, term_by_term, times,
    unfold, value_by_value,
)  # fmt: skip

first = integer("i")
last = integer("j")


def clamp(value: Term, low: Term | int, high: Term) -> Term:
    """Return the point of the interval [low, high] that is nearest to `value`."""
    return greatest(low, least(value, high))


def mutation_hypotheses(gene: Gene) -> list[Term]:
    """Return the hypotheses that p is a probability and that the gene lies on the grid."""
    return [r >= 1, p >= 0, p <= 1, gene.value >= 0, gene.value <= r]


def lands(gene: Gene, low: Term | int, high: Term | int) -> Term:
    """Return the indicator that the offspring's gene lies in low..high."""
    return indicator((gene.child >= low) & (gene.child <= high))


def stays(gene: Gene) -> Term:
    """Return the indicator that the offspring's gene equals the parent's."""
    return indicator(gene.child == gene.value)


def reachable_values(gene: Gene) -> Term:
    """Return how many values from `first` to `last` one step of the gene can lead to.

    The angle reaches all of them, as the step r is a full turn of its cycle. The bend's cycle has
    r + 1 values, so no step returns to the present bend, and that value does not count.
    """
    count = last - first + 1
    if gene is not bend:
        return count
    present_is_in_range = lands(gene, first, last).at({gene.child: gene.value})
    return count - present_is_in_range


# The offspring's gene lands in `first`..`last` with a chance of at least 2κ/r times the number of
# `reachable_values`. The 2 is there because a step up and a step down lead to each of them.
@lemma("A jump of the {0.name}")
def jump(gene: Gene) -> Theorem:
    """In each direction, the steps 1, …, r reach every value once, except that the bend, with its
    r + 1 values, does not return to its own. Each step has a chance of at least κ/r."""
    given = [*mutation_hypotheses(gene), first >= 0, first <= last, last < gene.modulus]
    lands_in_range = lands(gene, first, last)
    weight = over_steps(gene, lands_in_range)
    count = reachable_values(gene)

    # This counts the range's values that are at most `gene.child`, plus a constant. So it rises
    # by 1 at each of them. `value_by_value` compares a step's r/ℓ with the rise at the value which
    # the step reaches, and adds up over both directions.
    values_up_to_child = clamp(gene.child, first - 1, last)
    no_step_is_rare = algebra([length >= 1, length <= r], r / length >= 1)
    each_value_counts_twice = value_by_value(
        given, gene, r * weight >= 2 * count, lands_in_range, values_up_to_child, no_step_is_rare
    )
    divided_by_r = [times(1 / r > 0, each_value_counts_twice.then), positive_inverse(r)]
    weight_is_large = have(given, weight >= 2 * count / r, each_value_counts_twice, *divided_by_r)
    return mean_from_steps(given, gene, lands_in_range, weight_is_large)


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
