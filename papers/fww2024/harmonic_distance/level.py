"""The harmonic number of a gene's distance starts high, and mutation lowers it only slowly.

The angle lives on a cycle of r values, and the bend on one of r + 1. D is a gene's distance from n,
its optimal value rounded down, and `ON_CYCLE` says that 0 ≤ n ≤ r/2. H_k (`harmonic(k)`) is the
k-th harmonic number, and H is H_r. The *level* is H_D. When the distance goes from d to j, the
level has the *fall* max(H_d − H_j, 0), which is `FALL`.

Mutation takes the step ±ℓ (`length`) with the chance κ/ℓ each, and `gene.child` is the offspring's
gene. So the mean of a term that is 0 without a step is κ times `over_steps`, the sum over all
steps of the term divided by ℓ. v is any value.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. `times` multiplies two inequalities. `term_by_term` bounds a sum by comparing
its k-th term with partial(k) − partial(k − 1). `value_by_value` bounds a sum over the steps by
charging each step to the value that it reaches. `unfold` splits off a sum's last term.
`two_values_per_distance(…)` is the fact that a cost ≥ 0 of the distance j, summed over all
values, is at most twice its sum over all j. docs/reference/theory.md explains all steps.
"""

from neurodrift.theory import (
    Gene, H, Term, Theorem, algebra, have, lemma, length, mean_from_steps, over_steps,
    positive_inverse, r, sum_over, term_by_term, times, unfold, value_by_value,
)  # fmt: skip

from ..shared.harmonic_numbers import harmonic, harmonic_grows
from ..shared.jumps import mutation_hypotheses
from .sums import (
    FALL, ON_CYCLE, d, distance, fall_is_not_negative, falls_from_the_top, j,
    two_values_per_distance, v, weighted_falls_are_small,
)  # fmt: skip


def level(gene: Gene) -> Term:
    """Return the gene's level in the parent."""
    return harmonic(distance(gene))


def new_distance(gene: Gene) -> Term:
    """Return D in the offspring."""
    return distance(gene).at({gene.value: gene.child})


def fall_of_level(gene: Gene) -> Term:
    """Return by how much the offspring's level is below the parent's, or else 0."""
    return FALL.at({d: distance(gene), j: new_distance(gene)})


# Over one mutation of the gene, the mean fall of the level is at most 8κ.
@lemma("The expected fall")
def expected_fall(gene: Gene) -> Theorem:
    """To go from the distance D to j takes a step of at least D − j, whose chance is at most
    κ/(D − j). Two values have the distance j, and each is reached once in each direction."""
    given = [ON_CYCLE, *mutation_hypotheses(gene)]
    D = distance(gene)
    cost = FALL / (d - j)  # of reaching the distance j: its fall over the shortest step there
    cost_is_not_negative = have(
        [],
        cost >= 0,
        fall_is_not_negative(),
        positive_inverse(d - j),
        times(FALL >= 0, 1 / (d - j) > 0),
    )
    longer_steps_cost_less = have(
        [length >= 1, length >= d - j],
        FALL / length <= cost,
        fall_is_not_negative(),
        times(FALL >= 0, 1 / length <= 1 / (d - j)),
        algebra([d - j > 0, length >= d - j], 1 / length <= 1 / (d - j)),
    )
    costs_up_to_child = sum_over(v, 0, gene.child, cost.at({d: D, j: D.at({gene.value: v})}))
    # The 8 is 2 directions, times 2 values per distance, times the cost 2 of all distances.
    costs_add_up = value_by_value(
        given,
        gene,
        over_steps(gene, fall_of_level(gene)) <= 8,  # the goal
        fall_of_level(gene),  # what a step adds, before it is divided by ℓ
        costs_up_to_child,  # the running total of the charges, followed by the facts
        longer_steps_cost_less.at({d: D, j: new_distance(gene)}),
        unfold(costs_up_to_child),
        unfold(costs_up_to_child.at({gene.child: -1})),
        unfold(costs_up_to_child.at({gene.child: gene.value})),  # which no step of the bend reaches
        two_values_per_distance(gene, cost, cost_is_not_negative).at({d: D}),
        weighted_falls_are_small().at({d: D}),  # the costs of all distances add up to at most 2
    )
    return mean_from_steps(given, gene, fall_of_level(gene), costs_add_up)


# The mean level of the starting values 0, …, r is at least H − 3.
@lemma("The start is far away")
def start_is_far(gene: Gene) -> Theorem:
    """Each distance belongs to at most two values on the cycle. So their harmonic numbers fall
    short of H by at most 2r in all."""
    # The falls from H to the levels of all values are at most twice those to H₀, H₁, and so on.
    falls_by_distance = two_values_per_distance(
        gene, FALL.at({d: r}), fall_is_not_negative().at({d: r})
    )
    all_falls, _ = falls_by_distance.then.args  # the left side of that inequality
    levels_on_cycle = sum_over(gene.value, 0, gene.modulus - 1, level(gene))
    # Each value's level and its fall from H add up to at least H.
    falls_fill_up_to_h = term_by_term(
        ON_CYCLE, levels_on_cycle + all_falls >= gene.modulus * H, partial=lambda k: k * H
    )
    # So the levels add up to at least rH − 2r. That is at least (r + 1)(H − 3), since H ≤ r.
    h_is_at_most_r = term_by_term(
        r >= 1,
        sum_over(length, 1, r, 1 / length) <= r,
        algebra(length >= 1, 1 / length <= 1),
        partial=lambda k: k,  # each term is at most 1
    )

    # A run may also start at the angle r, which is not on the angle's cycle.
    all_levels = sum_over(gene.value, 0, r, level(gene))
    last_value_only_adds = [
        unfold(all_levels),
        harmonic_grows(0, distance(gene).at({gene.value: r})),  # its level is at least H₀ = 0
        unfold(harmonic(0)),
    ]
    return have(
        ON_CYCLE,
        all_levels >= (r + 1) * (H - 3),
        falls_by_distance,
        falls_from_the_top(),  # the falls from H to H₀, H₁, H₂, … add up to at most r
        falls_fill_up_to_h,
        h_is_at_most_r,
        *last_value_only_adds,
    )
