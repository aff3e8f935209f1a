"""With the points fixed, steps of ±1 lower the potential Φ by p/2 on average.

In iteration t, a neuron's angle φ mutates with the chance p to a neighbour on a cycle of r values.
The offspring is accepted if it misclassifies no more of the first t *points* of a fixed sequence on
the circle. ξ is the distance from the optimum, and the target is ξ ≤ 1/2. The *top* of a side
s = ±1 of the optimum is its farthest angle, at the distance `TOP`. An angle's *depth* k counts its
steps from there. The *cell* between two neighbours is *empty* if they misclassify equally many of
the first r points. A depth's *weight* is 1, plus the weight above it if their cell is empty.

    WEIGHT                the weight of the depth k on the side s
    WEIGHTS_ABOVE         the sum of the weights of the depths 0..k − 1 on the side s
    POTENTIAL             Φ: a constant Γ (`GAMMA`) less that sum at φ's depth, or 0 on the target
    SIDE, DEPTH, HERE     the side and the depth of φ, and their substitution for s and k
    INNER, OUTER          the neighbours of φ, towards the optimum and away from it
    child, new_xi         the offspring's angle and distance. TO_CHILD puts `child` for φ
    ON_GRID, ON_SIDE      that 0 ≤ φ ≤ r, and that φ lies on the side s
    OFF_TARGET            that r ≥ 2, ON_GRID and ξ > 1/2
    ℰ (_CAN_ENTER)        that a step from φ onto the target would be accepted
    IS_ACCEPTED           that iteration t accepts the offspring
    either(cond, u, v)    u if the condition holds, and else v
    points_within(r, ξ)   how many of the first r points are misclassified at the distance ξ on s

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    times(w > 0, u <= v)           multiplies two inequalities, here to w·u ≤ w·v
    unfold(term)                   states the definition of a sum or a mean
    rewrite(term, {u: v})          states that v may replace u in the term, if u = v
    fact.at({u: v}), fact.then     are the fact (or a term) with v for u, and its conclusion
"""

from neurodrift.theory import (
    Theorem, all_of, define, either, have, implies, integer, lemma, p, r, rewrite, times, unfold,
)  # fmt: skip

from ..online_half.distance import xi
from ..online_half.points import (
    IS_ACCEPTED, ON_GRID, ON_SIDE, SIDE, TO_CHILD, child, earlier, inward_is_accepted, new_xi,
    outward_is_blocked, points_within, s, t,
)  # fmt: skip
from ..shared.constants import HALF
from ..shared.symbols import phi
from ..theorem_4_1.symbols import INNER, LOCAL_ANGLE, OUTER, STEP_DOWN, STEP_UP
from .potential import (
    DEPTH, GAMMA, HERE, OFF_TARGET, POTENTIAL, TOP, WEIGHT, WEIGHTS_ABOVE, j, k, potential_in_range,
    sides_and_depths, sums_in_range, weight_recurrence,
)  # fmt: skip

_FALL = define(
    r"\delta",
    "how far the potential falls in iteration t",
    either(IS_ACCEPTED, POTENTIAL - POTENTIAL.at(TO_CHILD), 0),
)
_CAN_ENTER = define(
    r"\mathcal{E}",
    "if the inner neighbour is on the target, iteration t would accept it",
    implies(new_xi <= HALF, IS_ACCEPTED).at({child: INNER}),
)

_NEW_SIDE = SIDE.at(TO_CHILD)
_NEW_DEPTH = DEPTH.at(TO_CHILD)
_STAYS_ON_SIDE = all_of(ON_GRID, ON_SIDE).at(TO_CHILD).at({s: SIDE})


@lemma("The inner neighbour")
def _inner_neighbour() -> Theorem:
    """Unless it is on the target, it lies on the same side, and one step deeper."""
    then = all_of(_STAYS_ON_SIDE, _NEW_SIDE == SIDE, new_xi == xi - 1, _NEW_DEPTH == DEPTH + 1)
    return have([OFF_TARGET, child == INNER, new_xi > HALF], then)


@lemma("The outer neighbour")
def _outer_neighbour() -> Theorem:
    """Below the top, it lies on the same side, and one step less deep."""
    is_one_step_higher = all_of(_STAYS_ON_SIDE, new_xi == xi + 1, _NEW_DEPTH == DEPTH - 1)
    keeps_its_side = implies(_NEW_DEPTH > 0, _NEW_SIDE == SIDE)
    return have([OFF_TARGET, child == OUTER, DEPTH > 0], is_one_step_higher & keeps_its_side)


# If ℰ holds, the step to the inner neighbour lowers Φ by at least the present weight.
@lemma("The inward step gains")
def _inward_step_gains() -> Theorem:
    """The step is accepted. It lowers Φ by the weight of the present depth, or by more if it
    reaches the target."""
    one_deeper = {s: SIDE, k: DEPTH + 1}
    return have(
        [OFF_TARGET, t >= 0, _CAN_ENTER, child == INNER],
        _FALL >= WEIGHT.at(HERE),
        sides_and_depths(),  # φ lies on its side, at the distance TOP − DEPTH
        _inner_neighbour(),
        inward_is_accepted().at({s: SIDE}),  # by every sample, if it stays on the side
        unfold(WEIGHTS_ABOVE.at(one_deeper)),
        sums_in_range().at(one_deeper),  # 0 ≤ WEIGHTS_ABOVE ≤ Γ
    )


@lemma("The potential one step out")
def _potential_one_step_out() -> Theorem:
    """Below the top, Φ grows by that angle's weight. At the top Φ is Γ, and cannot rise."""
    given = [OFF_TARGET, child == OUTER]
    new_potential = POTENTIAL.at(TO_CHILD)
    outer_weight = WEIGHT.at({s: SIDE, k: DEPTH - 1})

    # The angle opposite the optimum lies on both sides, and at the top the side does not matter.
    other_side = integer("s'")
    shorter_sum = WEIGHTS_ABOVE.at({s: other_side, k: j})
    sum_loses_last_weight = have(
        [k >= 1, j == k - 1, (j <= 0) | (other_side == s)],
        WEIGHTS_ABOVE == shorter_sum + WEIGHT.at({k: k - 1}),
        unfold(WEIGHTS_ABOVE),
        unfold(WEIGHTS_ABOVE.at({k: k - 1})),
        unfold(shorter_sum),
    )
    below_top = have(
        [*given, DEPTH > 0],
        new_potential == POTENTIAL + outer_weight,
        sum_loses_last_weight.at(HERE | {other_side: _NEW_SIDE, j: _NEW_DEPTH}),
        _outer_neighbour(),
    )
    at_top = have([OFF_TARGET, DEPTH <= 0], POTENTIAL == GAMMA, unfold(WEIGHTS_ABOVE.at(HERE)))
    then = new_potential <= POTENTIAL + either(DEPTH > 0, outer_weight, 0)
    # The last fact is 0 ≤ Φ ≤ Γ, for the offspring.
    return have(given, then, below_top, at_top, potential_in_range().at(TO_CHILD))


# From iteration r on, proposing the outer neighbour raises Φ by at most the present weight less 1.
@lemma("The outward step loses less")
def _outward_step_loses_less() -> Theorem:
    """After r points, the step is accepted only across an empty cell. Then the next weight is 1
    less than the present one."""
    given = [OFF_TARGET, t >= r, child == OUTER]
    cell_is_empty = points_within(r, xi) == points_within(r, new_xi)
    accepted_only_if_empty = have(
        [*given, DEPTH > 0, IS_ACCEPTED],
        all_of(cell_is_empty, xi == TOP - k, new_xi == TOP - (k - 1)).at(HERE),
        sides_and_depths(),
        _outer_neighbour(),
        # If one of the first r (`earlier`) points were in the cell, it would block the step.
        outward_is_blocked().at({s: SIDE, earlier: r}),
    )
    cell_in_depths = rewrite(cell_is_empty, {xi: TOP - k, new_xi: TOP - (k - 1)}).at(HERE)
    return have(
        given,
        _FALL >= 1 - WEIGHT.at(HERE),
        accepted_only_if_empty,
        cell_in_depths,
        _potential_one_step_out(),
        weight_recurrence().at(HERE),  # a weight is at least 1, and grows by 1 over an empty cell
        sides_and_depths(),
    )


# Off the target, from iteration r on and if ℰ holds, Φ falls by at least p/2 in expectation.
@lemma("The drift")
def drift_of_potential() -> Theorem:
    """Each neighbour is proposed with the chance p/2, and the two falls add up to at least 1."""
    given = [OFF_TARGET, p >= 0, p <= 1, t >= r, _CAN_ENTER]
    neighbours = (STEP_UP, STEP_DOWN)
    falls_add_up = have(
        given,
        _FALL.at({child: STEP_UP}) + _FALL.at({child: STEP_DOWN}) >= 1,
        *(_inward_step_gains().at({child: neighbour}) for neighbour in neighbours),
        *(_outward_step_loses_less().at({child: neighbour}) for neighbour in neighbours),
    )
    drift = LOCAL_ANGLE.mean(_FALL)  # the mean over the mutation
    weighted_by_chances = [
        times(p >= 0, falls_add_up.then),
        times(p <= 1, _FALL.at({child: phi}) >= 0),
    ]
    return have(given, drift >= p / 2, falls_add_up, unfold(drift), *weighted_by_chances)
