"""Harmonic steps take Ω(log r · log(1/ε)) to a loss ε on online Half, whatever the points decide.

A neuron's angle φ lives on a cycle of r values. With the mutation rate p and the r-th harmonic
number H, the step ±ℓ has the chance κ/ℓ each, where κ = p/(2H). A growing sample of points decides
which steps are accepted. L is r times the loss, ξ = L/2 the distance from the optimum r/4, and
`TIME` the expected time until the target L ≤ εr.

D is the distance of φ from n = ⌊r/4⌋ (`middle`), and the *level* is its harmonic number,
`harmonic(D)`. On the target, D is at most m. So the additive drift theorem applies to the potential
U = (level − Hₘ) · H/(4p).

    NEW_D, FALL_OF_LEVEL   the offspring's D, and by how much its level is lower, or else 0
    expected_fall()        the fact that the mean of that fall is at most 8κ = 4p/H
    harmonic_grows(u, v)   the fact that the u-th harmonic number is at most the v-th, if u ≤ v
    start_is_far()         the fact that the mean level of the angles 0..r is at least H − 3
    angle.mean(term)       the term's mean over the mutation
    harmonic_facts()       the facts that H ≥ 1, and that κ has the sign of p
    PARAMETERS_IN_RANGE    r ≥ 2, 0 < p ≤ 1 and 2/r ≤ ε ≤ 1. ON_GRID is 0 ≤ φ ≤ r

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then, *terms)   proves a nonlinear fact, taking those terms as arbitrary reals
    times(w > 0, u <= v)           multiplies two inequalities, here to w·u ≤ w·v
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with 0, or with
                                   partial(k) − partial(k − 1), which telescopes
    fact.at({u: v}), fact.then     are the fact (or a term) with v for u, and its conclusion
"""

from neurodrift.theory import (
    ONLINE_NA, H, Theorem, algebra, all_of, angle, ceiling, define, floor, for_every_offspring,
    harmonic_facts, have, implies, kappa, lemma, p, r, sum_over, term_by_term, time_at_least, times,
)  # fmt: skip

from ..online_half.distance import cite_distance_formula
from ..online_half.points import ON_GRID, TO_CHILD
from ..shared.symbols import phi
from ..theorem_3_4.harmonic_distance import (
    FALL_OF_LEVEL, FROM_PARENT_TO_CHILD, LEVEL, NEW_D, expected_fall, start_is_far,
)  # fmt: skip
from ..theorem_3_4.harmonic_sums import D, fall_is_not_negative, harmonic, harmonic_grows, middle
from ..theorem_4_2.proof import L, epsilon
from .upper_bound import PARAMETERS_IN_RANGE, TIME, upper_bound

_REACH = define("m", "the target's half-width in steps, rounded up", ceiling(epsilon * r / 2))
_LEVEL_OF_TARGET = harmonic(_REACH)
_SCALE = H / (4 * p)
_U = define("U", "the potential for the lower bound", _SCALE * (LEVEL - _LEVEL_OF_TARGET))

_GIVEN = all_of(*PARAMETERS_IN_RANGE, r >= 4 * middle, r < 4 * middle + 4)
_IN_ANY_STATE = [_GIVEN, ON_GRID]
_TIMES_OF_ALL_STARTS = sum_over(phi, 0, r, TIME)
LOWER_BOUND = 1 / (r + 1) * _TIMES_OF_ALL_STARTS >= H * (H - _LEVEL_OF_TARGET - 3) / (4 * p)


def _scale_is_positive() -> Theorem:
    """Prove that H/(4p) > 0."""
    return have(_GIVEN, _SCALE > 0, algebra([H > 0, p > 0], _SCALE > 0, H), harmonic_facts())


@lemma("The potential falls slowly")
def _potential_falls_slowly() -> Theorem:
    """Whatever the points decide, the next angle is the present one or the offspring's. So U falls
    by at most 8κ·H/(4p) = 1."""
    mean_fall = angle.mean(FALL_OF_LEVEL)  # the mean over the mutation
    # The mean of U after one iteration, if selection always keeps the angle with the smaller U.
    next_u = ONLINE_NA.best_next(_U)
    # An inequality between means follows from the same one for each offspring.
    u_falls_by_mutation = for_every_offspring(
        ONLINE_NA,
        _IN_ANY_STATE,
        next_u >= _U - _SCALE * mean_fall,
        harmonic_grows(D, NEW_D),
        fall_is_not_negative().at(FROM_PARENT_TO_CHILD),  # FALL_OF_LEVEL ≥ 0
        times(_SCALE > 0, FALL_OF_LEVEL >= 0),
        times(_SCALE > 0, FALL_OF_LEVEL >= LEVEL - LEVEL.at(TO_CHILD)),  # the offspring's level
        _scale_is_positive(),
    )
    return have(
        _IN_ANY_STATE,
        next_u >= _U - 1,
        u_falls_by_mutation,
        expected_fall(),
        times(_SCALE > 0, mean_fall <= 8 * kappa),
        _scale_is_positive(),
        harmonic_facts(),
    )


# U ≤ 0 on the target.
@lemma("The potential on the target")
def _potential_on_target() -> Theorem:
    """There ξ ≤ εr/2. Since n is less than a step from the optimum, D is at most m."""
    # The cited formula is L = 2ξ.
    distance_is_small = have(
        [*_IN_ANY_STATE, L <= epsilon * r], D - 1 < _REACH, cite_distance_formula()
    )
    return have(
        _IN_ANY_STATE,
        implies(L <= epsilon * r, _U <= 0),
        distance_is_small,
        harmonic_grows(D, _REACH),
        times(_SCALE > 0, LEVEL <= _LEVEL_OF_TARGET),
        _scale_is_positive(),
    )


# The mean of TIME over the starts 0..r is at least H(H − Hₘ − 3)/(4p).
@lemma("The mean over all starts")
def mean_lower_bound() -> Theorem:
    """The time is finite, so from every start it is at least U. Take n = ⌊r/4⌋."""
    # The additive drift theorem, for the target L ≤ εr and the potential U.
    time_is_at_least_u = time_at_least(
        ONLINE_NA, _GIVEN, L <= epsilon * r, _U, _potential_falls_slowly(), _potential_on_target()
    )
    offset = _SCALE * _LEVEL_OF_TARGET
    summed_over_starts = term_by_term(
        _GIVEN,
        _TIMES_OF_ALL_STARTS - _SCALE * sum_over(phi, 0, r, LEVEL) >= -(r + 1) * offset,
        time_is_at_least_u,
        upper_bound(),  # for the fact that the time is finite
        partial=lambda start: -start * offset,  # each start's term is at least −offset
    )
    divided_by_starts = algebra(
        [r >= 1, H > 0, p > 0, summed_over_starts.then, start_is_far().then],
        LOWER_BOUND,
        H,
        _LEVEL_OF_TARGET,
    )
    for_any_middle = have(
        _GIVEN, LOWER_BOUND, summed_over_starts, start_is_far(), divided_by_starts, harmonic_facts()
    )
    return have(PARAMETERS_IN_RANGE, LOWER_BOUND, for_any_middle.at({middle: floor(r / 4)}))
