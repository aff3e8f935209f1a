"""The harmonic number of the angle's distance starts high, and mutation lowers it only slowly.

Both lower bounds on harmonic steps rest on this: that of Theorem 3.4 and that of the sharper
Theorem 4.2. The angle gene φ lives on a cycle of r values. D is its distance from a whole number n,
the optimal angle rounded down, and `ON_CYCLE` says that 0 ≤ n ≤ r/2. H_k (`harmonic(k)`) is the
k-th harmonic number, and H is H_r. The *level* is H_D. When the distance goes from d to j, the
level has the *fall* max(H_d − H_j, 0), which is `FALL`.

Mutation takes the step ±ℓ (`length`) with the chance κ/ℓ each, and `angle.child` is the offspring's
angle. So the mean of a term that is 0 without a step is κ times `over_steps`, the sum over all
steps of the term divided by ℓ. v is any angle.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. `times` multiplies two inequalities. `term_by_term` bounds a sum by comparing
its k-th term with partial(k) − partial(k − 1). `value_by_value` bounds a sum over the steps by
charging each step to the angle that it reaches. `unfold` splits off a sum's last term.
`two_angles_per_distance(cost, …)` is the fact that a cost ≥ 0 of the distance j, summed over all
angles, is at most twice its sum over all j. docs/reference/theory.md explains all steps.
"""

from neurodrift.theory import (
    H, Theorem, algebra, angle, have, lemma, length, mean_from_steps, over_steps, positive_inverse,
    r, sum_over, term_by_term, times, unfold, value_by_value,
)  # fmt: skip

from ..shared.jumps import mutation_hypotheses
from ..shared.symbols import phi
from .harmonic_sums import (
    FALL, ON_CYCLE, D, d, fall_is_not_negative, falls_from_the_top, harmonic, harmonic_grows, j,
    two_angles_per_distance, v, weighted_falls_are_small,
)  # fmt: skip

LEVEL = harmonic(D)
NEW_D = D.at({phi: angle.child})
FROM_PARENT_TO_CHILD = {d: D, j: NEW_D}
FALL_OF_LEVEL = FALL.at(FROM_PARENT_TO_CHILD)


# Over one mutation of the angle, the mean fall of the level is at most 8κ.
@lemma("The expected fall")
def expected_fall() -> Theorem:
    """To go from the distance D to j takes a step of at least D − j, whose chance is at most
    κ/(D − j). Two angles have the distance j, and each is reached once in each direction."""
    given = [ON_CYCLE, *mutation_hypotheses(angle)]  # 0 ≤ p ≤ 1 for the rate p, and 0 ≤ φ ≤ r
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
    costs_up_to_child = sum_over(v, 0, angle.child, cost.at({d: D, j: D.at({phi: v})}))
    # The 8 is 2 directions, times 2 angles per distance, times the cost 2 of all distances.
    costs_add_up = value_by_value(
        given,
        angle,
        over_steps(angle, FALL_OF_LEVEL) <= 8,  # the goal
        FALL_OF_LEVEL,  # what a step adds, before it is divided by ℓ
        costs_up_to_child,  # the running total of the charges, followed by the facts
        longer_steps_cost_less.at(FROM_PARENT_TO_CHILD),
        unfold(costs_up_to_child),
        unfold(costs_up_to_child.at({angle.child: -1})),
        two_angles_per_distance(cost, cost_is_not_negative).at({d: D}),
        weighted_falls_are_small().at({d: D}),  # the costs of all distances add up to at most 2
    )
    return mean_from_steps(given, angle, FALL_OF_LEVEL, costs_add_up)  # multiplies the bound by κ


# The mean level of the starting angles 0, …, r is at least H − 3.
@lemma("The start is far away")
def start_is_far() -> Theorem:
    """Each distance belongs to at most two of the angles 0, …, r − 1. So their harmonic numbers
    fall short of H by at most 2r in all."""
    # The falls from H to the levels of all angles are at most twice those to H₀, H₁, and so on.
    falls_by_distance = two_angles_per_distance(FALL.at({d: r}), fall_is_not_negative().at({d: r}))
    all_falls, _ = falls_by_distance.then.args  # the left side of that inequality
    levels_on_cycle = sum_over(phi, 0, r - 1, LEVEL)
    # Each angle's level and its fall from H add up to at least H.
    falls_fill_up_to_h = term_by_term(
        ON_CYCLE, levels_on_cycle + all_falls >= r * H, partial=lambda k: k * H
    )
    # So the levels add up to at least rH − 2r. That is at least (r + 1)(H − 3), since H ≤ r.
    h_is_at_most_r = term_by_term(
        r >= 1,
        sum_over(length, 1, r, 1 / length) <= r,
        algebra(length >= 1, 1 / length <= 1),
        partial=lambda k: k,  # each term is at most 1
    )

    # A run may also start at the angle r, which is not on the cycle.
    all_levels = sum_over(phi, 0, r, LEVEL)
    last_angle_only_adds = [
        unfold(all_levels),
        harmonic_grows(0, D.at({phi: r})),  # its level is at least H₀ = 0
        unfold(harmonic(0)),
    ]
    return have(
        ON_CYCLE,
        all_levels >= (r + 1) * (H - 3),
        falls_by_distance,
        falls_from_the_top(),  # the falls from H to H₀, H₁, H₂, … add up to at most r
        falls_fill_up_to_h,
        h_is_at_most_r,
        *last_angle_only_adds,
    )
