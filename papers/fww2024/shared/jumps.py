"""The chance that harmonic mutation takes a gene into a range of values, and that the gene stays.

A gene has the values 0..r, and mutates with the chance p. It then takes the step +ℓ, and likewise
−ℓ, with the chance κ/ℓ, where κ = p/(2H) and H is the r-th harmonic number. `gene.value` is its
value in the parent, and `gene.child` that in the offspring. The range is i..j, or `first`..`last`.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, `algebra` proves a
nonlinear fact, and `times` multiplies two inequalities. docs/reference/theory.md explains all
steps.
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

    The bend has r + 1 values and the longest step is r, so no step returns to the present bend.
    """
    count = last - first + 1
    if gene is not bend:
        return count
    present_is_in_range = lands(gene, first, last).at({gene.child: gene.value})
    return count - present_is_in_range


@lemma("A jump of the {0.name}")
def jump(gene: Gene) -> Theorem:
    """In each direction, the steps 1, …, r reach every value once, except that the bend, with its
    r + 1 values, does not return to its own. Each step has a chance of at least κ/r."""
    given = [*mutation_hypotheses(gene), first >= 0, first <= last, last < gene.modulus]
    lands_in_range = lands(gene, first, last)
    weight = over_steps(gene, lands_in_range)
    count = reachable_values(gene)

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
