"""The harmonic number of the angle's distance starts high, and mutation lowers it only slowly.

Both lower bounds on harmonic steps rest on this: that of Theorem 3.4 and that of the sharper
Theorem 4.2. The angle gene φ lives on a cycle of r values, and D is its distance from the optimum,
rounded down. H_k is the k-th harmonic number, and H is H_r. When the distance drops from d to j,
the harmonic number has the *fall* H_d − H_j. A step ±ℓ has the chance κ/ℓ, and v is any angle.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, `algebra` proves a
nonlinear fact, and `times` multiplies two inequalities. docs/reference/theory.md explains all
steps.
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


@lemma("The expected fall")
def expected_fall() -> Theorem:
    """To go from the distance D to j takes a step of at least D − j, whose chance is at most
    κ/(D − j). Two angles have the distance j, and each is reached once in each direction."""
    given = [ON_CYCLE, *mutation_hypotheses(angle)]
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
    costs_add_up = value_by_value(
        given,
        angle,
        over_steps(angle, FALL_OF_LEVEL) <= 8,
        FALL_OF_LEVEL,
        costs_up_to_child,
        longer_steps_cost_less.at(FROM_PARENT_TO_CHILD),
        unfold(costs_up_to_child),
        unfold(costs_up_to_child.at({angle.child: -1})),
        two_angles_per_distance(cost, cost_is_not_negative).at({d: D}),
        weighted_falls_are_small().at({d: D}),
    )
    return mean_from_steps(given, angle, FALL_OF_LEVEL, costs_add_up)


@lemma("The start is far away")
def start_is_far() -> Theorem:
    """Each distance belongs to at most two of the angles 0, …, r − 1. So their harmonic numbers
    fall short of H by at most 2r in all."""
    falls_by_distance = two_angles_per_distance(FALL.at({d: r}), fall_is_not_negative().at({d: r}))
    all_falls, _ = falls_by_distance.then.args
    levels_on_cycle = sum_over(phi, 0, r - 1, LEVEL)
    falls_fill_up_to_h = term_by_term(
        ON_CYCLE, levels_on_cycle + all_falls >= r * H, partial=lambda k: k * H
    )
    h_is_at_most_r = term_by_term(
        r >= 1,
        sum_over(length, 1, r, 1 / length) <= r,
        algebra(length >= 1, 1 / length <= 1),
        partial=lambda k: k,
    )

    # A run may also start at the angle r, which is not on the cycle.
    all_levels = sum_over(phi, 0, r, LEVEL)
    last_angle_only_adds = [
        unfold(all_levels),
        harmonic_grows(0, D.at({phi: r})),
        unfold(harmonic(0)),
    ]
    return have(
        ON_CYCLE,
        all_levels >= (r + 1) * (H - 3),
        falls_by_distance,
        falls_from_the_top(),
        falls_fill_up_to_h,
        h_is_at_most_r,
        *last_angle_only_adds,
    )
