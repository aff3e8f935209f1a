"""A potential Φ that weighs the cells which the first r points leave empty.

A neuron learns to classify the circle by moving its angle φ in steps of ±1, on a cycle of r values.
Each iteration adds a uniform *point* of the circle to a sample, and a step is accepted if it
misclassifies no more of the sample. ξ is the angle's distance from the optimum r/4, and the target
is ξ ≤ 1/2. A *cell* lies between two neighbouring angles. It is *empty* if both misclassify equally
many of the first r points, so that selection cannot tell them apart.

    s, SIDE, ON_SIDE      a side ±1 of the optimum, the side of φ, and that φ lies on the side s
    ON_GRID               that 0 ≤ φ ≤ r
    points_within(r, ξ)   how many of the first r points are misclassified at the distance ξ on s
    top, depth            a side's farthest angle, and an angle's number of steps from there
    weight of a depth     1, plus 1 for each empty cell in an unbroken row from it towards the top

Φ is Γ at the top, falls by a depth's weight with the step inwards from it, and is 0 on the target.
The angles of the side 1 rise from r/4 to ⌊3r/4⌋. Those of the side −1 fall from r/4, through 0, to
⌈3r/4⌉.

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with 0, or with
                                   partial(k) − partial(k − 1), which telescopes
    unfold(term)                   states the definition of a sum or a mean
    fact.at({u: v})                puts v for u in a fact or a term
"""

from neurodrift.theory import (
    Theorem, all_of, ceiling, define, either, floor, have, implies, indicator, integer, lemma, r,
    sum_grows, sum_over, term_by_term, unfold,
)  # fmt: skip

from ..online_half.distance import xi
from ..online_half.points import ON_GRID, ON_SIDE, SIDE, points_within, s, x, y
from ..shared.constants import HALF
from ..shared.symbols import phi

k = integer("k")  # a depth
i = integer("i")  # two more depths, over which sums run
j = integer("j")

TOP = define(
    r"\tau_{<s>}",
    "the distance of the top of the side s, which is its farthest angle",
    either(s == 1, floor(3 * r / 4) - r / 4, 5 * r / 4 - ceiling(3 * r / 4)),
)
DEPTH = define(
    r"k_{\varphi}", "the angle's depth: its steps from the top of its side", floor(r / 2 - xi)
)
DEPTHS = define("n", "a bound on the number of depths off the target", floor(r / 2))

_CANNOT_TELL_APART = indicator(points_within(r, TOP - i) == points_within(r, TOP - k))
WEIGHT = define(
    "h_{<s>}(<k>)",
    "the weight of the depth k: how many angles from there to the top the first r points cannot "
    "tell from it",
    sum_over(i, 0, k, _CANNOT_TELL_APART),
)
WEIGHTS_ABOVE = define(
    "g_{<s>}(<k>)", "the weights of the first k depths", sum_over(j, 0, k - 1, WEIGHT.at({k: j}))
)
GAMMA = define(
    r"\Gamma",
    "the potential at the top of both sides",
    WEIGHTS_ABOVE.at({s: 1, k: DEPTHS}) + WEIGHTS_ABOVE.at({s: -1, k: DEPTHS}) - DEPTHS,
)

# `term.at(HERE)` is a term in a side and a depth, taken at those of the present angle.
HERE = {s: SIDE, k: DEPTH}
POTENTIAL = define(r"\Phi", "the potential", either(xi > HALF, GAMMA - WEIGHTS_ABOVE.at(HERE), 0))
OFF_TARGET = all_of(r >= 2, ON_GRID, xi > HALF)


# Off the target, φ lies on its side, its depth k has 0 ≤ k < n, and ξ is the top's distance less k.
@lemma("Sides and depths")
def sides_and_depths() -> Theorem:
    """The angles of a side are one step apart, and none is farther than r/2 from the optimum."""
    top_is_near_opposite = have([], (TOP > r / 2 - 1) & (TOP <= r / 2))
    # For any reals x and y. They will be the top's distance and ξ.
    rounding_gives_steps = have([x > r / 2 - 1, x <= r / 2, y == x - k], floor(r / 2 - y) == k)

    # The top of the side −1, less r if the way from there to φ wraps around the cycle.
    top_of_side_below = ceiling(3 * r / 4) - either(4 * phi >= 3 * r, 0, r)
    steps_from_top = either(SIDE == 1, floor(3 * r / 4) - phi, phi - top_of_side_below)
    distance_counts_steps = have(
        OFF_TARGET, all_of(ON_SIDE, xi == TOP - steps_from_top, xi <= r / 2).at({s: SIDE})
    )
    depth_in_range = have([k > -1, 2 * k < r - 1], (k >= 0) & (k < DEPTHS))
    return have(
        OFF_TARGET,
        all_of(ON_SIDE, xi == TOP - k, k >= 0, k < DEPTHS).at(HERE),
        top_is_near_opposite.at({s: SIDE}),
        rounding_gives_steps.at({x: TOP.at({s: SIDE}), y: xi, k: steps_from_top}),
        distance_counts_steps,
        depth_in_range.at({k: DEPTH}),
    )


# For k ≥ 0 the weight h(k) is at least 1, and h(k) = 1 + h(k − 1) if the cell above k is empty.
@lemma("The weights")
def weight_recurrence() -> Theorem:
    """A weight counts its own angle. If no point lies in the cell between the depths k and k − 1,
    it also counts all that the weight of k − 1 does."""
    other_angles_only_add = term_by_term(k >= 0, sum_over(i, 0, k - 1, _CANNOT_TELL_APART) >= 0)
    cell_is_empty = points_within(r, TOP - k) == points_within(r, TOP - (k - 1))
    empty_cell_adds_one = implies(cell_is_empty, WEIGHT == 1 + WEIGHT.at({k: k - 1}))
    return have(k >= 0, (WEIGHT >= 1) & empty_cell_adds_one, unfold(WEIGHT), other_angles_only_add)


# On each side and for 0 ≤ k ≤ n, the sum of the first k weights lies from 0 to Γ.
@lemma("The sums of the weights")
def sums_in_range() -> Theorem:
    """Every weight is at least 1. So one side's sum is at least n, and Γ at least the other's."""
    weights_are_positive = weight_recurrence().at({k: j})
    first_k_weights = sum_over(j, 0, k - 1, WEIGHT.at({k: j}))
    # `partial` rises by 1 with each index, so each weight is compared with 1.
    sum_is_at_least_k = term_by_term(
        k >= 0, first_k_weights >= k, weights_are_positive, partial=lambda index: index
    )
    # With no hypothesis: for k ≤ n, the first k weights add up to at most the first n.
    whole_side_is_larger = sum_grows(
        [], WEIGHTS_ABOVE, WEIGHTS_ABOVE.at({k: DEPTHS}), weights_are_positive
    )
    each_side_is_at_least_n = [sum_is_at_least_k.at({s: side, k: DEPTHS}) for side in (1, -1)]
    return have(
        [(s == 1) | (s == -1), k >= 0, k <= DEPTHS],
        (WEIGHTS_ABOVE >= 0) & (WEIGHTS_ABOVE <= GAMMA),
        sum_is_at_least_k,
        whole_side_is_larger,
        *each_side_is_at_least_n,
    )


# 0 ≤ Φ ≤ Γ at every angle.
@lemma("The range of the potential")
def potential_in_range() -> Theorem:
    """Off the target the depth is less than n, and on the target Φ is 0."""
    return have(
        [r >= 2, ON_GRID],
        (POTENTIAL >= 0) & (POTENTIAL <= GAMMA),
        sums_in_range().at(HERE),
        sums_in_range().at({s: 1, k: 0}),
        sides_and_depths(),
    )
