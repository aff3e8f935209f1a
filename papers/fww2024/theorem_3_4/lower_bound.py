"""Theorem 3.4 is tight: from its uniform start, BINA without bias takes Ω(log² r).

Theorem 3.4 says that BINA reaches the loss of any given grid point in an expected time O(log² r),
from every start.

BINA is a (1+1) algorithm whose genes are a neuron's angle φ and bend θ, in 0..r. The angle is
optimal at a/2, where a = cr for the problem's share c of the circle. D is its distance from
n = ⌊a/2⌋ (`middle`), and the *level* is the harmonic number of D. The level starts near H, the r-th
harmonic number, and its mean fall in an iteration is at most 8κ = 4p/H, where p is the mutation
rate. So the additive drift theorem applies to the potential U = (level − 1) · H/(4p).

    HYPOTHESES            r ≥ 1, 0 < c ≤ 1/2 and 0 < p < 1. SETTING joins them in one formula
    L                     r times the loss
    BEST_LOSS             L at a given grid point (φ*, θ*), to which `TO_BEST` moves any term
    TIME                  the expected time from the state (φ, θ) until L ≤ BEST_LOSS
    BINA.next(x)          the mean of x after one iteration, selection included
    angle.mean(x)         the mean of x over the mutation of the angle
    NEW_D                 D in the offspring
    FALL_OF_LEVEL         how far the offspring's level is below the parent's, or else 0
    box()                 the fact that L = max(|2φ − a|, |θ − a|) if either side is below a
    harmonic_grows(i, j)  the fact that the harmonic number of i is at most that of j, for i ≤ j
    range_of_a()          the fact that 0 < a ≤ r/2
    harmonic_facts()      the facts that H ≥ 1 and κ > 0

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `times` multiplies two inequalities.
`for_every_offspring` derives an inequality of means from the same one for each single offspring.
`term_by_term` bounds a sum by comparing its k-th term with partial(k) − partial(k − 1). `unfold`
splits off a sum's last term. docs/reference/theory.md explains all steps.
"""

from neurodrift import Effort, Finding, Setting, claim, exact
from neurodrift.theory import (
    BINA, H, Statement, Theorem, a, algebra, all_of, angle, c, ceiling, cite, define, floor,
    for_every_offspring, harmonic_facts, have, implies, kappa, lemma, p, r, sum_over, term_by_term,
    time_at_least, times, unfold,
)  # fmt: skip

from ..shared.constants import QUARTER, SIZES_WITHOUT_BIAS, THIRD
from ..shared.explicit_bounds import check_against_exact_times, check_against_runs
from ..shared.symbols import (
    HYPOTHESES, NEAR_THE_BEST, QUARTER_AT_PRINTED_RATE, SETTING, TO_BEST, L, phi, range_of_a, theta,
)  # fmt: skip
from .claims import BEST_LOSS, THEOREM_3_4, TIME
from .entry import box
from .harmonic_distance import (
    FALL_OF_LEVEL, FROM_PARENT_TO_CHILD, LEVEL, NEW_D, expected_fall, start_is_far,
)  # fmt: skip
from .harmonic_sums import D, fall_is_not_negative, harmonic, harmonic_grows, middle

_GIVEN = define(
    r"\mathcal{G}",
    "the theorem's hypotheses, and the choice of n",
    all_of(
        SETTING,
        a > 1,
        BINA.on_grid.at(TO_BEST),
        BEST_LOSS <= 1,
        a >= 2 * middle,
        a < 2 * middle + 2,
    ),
)
_IN_ANY_STATE = [_GIVEN, BINA.on_grid]
_SCALE = H / (4 * p)
_U = define("U", "the potential", _SCALE * (LEVEL - 1))

_TIMES_OF_ALL_BENDS = sum_over(theta, 0, r, TIME)
_TIMES_OF_ALL_STARTS = sum_over(phi, 0, r, _TIMES_OF_ALL_BENDS)
_MEAN_TIME_IS_LARGE = 1 / (r + 1) ** 2 * _TIMES_OF_ALL_STARTS >= H * (H - 4) / (4 * p)


# If a > 1, the grid point (⌈(a − 1)/2⌉, ⌈a⌉) has L ≤ 1. So the best one meets BEST_LOSS ≤ 1.
@lemma("The best grid point")
def _best_is_close() -> Theorem:
    """If a > 1, some grid point has L ≤ 1. So the best grid point is one of those that the theorem
    speaks of."""
    point = {phi: ceiling((a - 1) / 2), theta: ceiling(a)}
    is_close = all_of(BINA.on_grid, L <= 1).at(point)
    return have([SETTING, a > 1], is_close, box().at(point), range_of_a())


def _scale_is_positive() -> Theorem:
    """Prove that H/(4p) > 0."""
    return have(SETTING, _SCALE > 0, algebra([H > 0, p > 0], _SCALE > 0, H), harmonic_facts())


# In every state, U has a drift of at most 1.
@lemma("The potential falls slowly")
def _potential_falls_slowly() -> Theorem:
    """Whatever selection does, the next angle is the present one or the offspring's. So U falls by
    at most 8κ·H/(4p) = 1."""
    next_level = BINA.next(LEVEL)
    level_falls_by_mutation = for_every_offspring(
        BINA,
        _IN_ANY_STATE,
        next_level >= LEVEL - angle.mean(FALL_OF_LEVEL),
        harmonic_grows(D, NEW_D),
        fall_is_not_negative().at(FROM_PARENT_TO_CHILD),  # from D to NEW_D: FALL_OF_LEVEL ≥ 0
    )
    mean_is_linear = for_every_offspring(
        BINA, _IN_ANY_STATE, BINA.next(_U) >= _SCALE * (next_level - 1)
    )
    return have(
        _IN_ANY_STATE,
        BINA.next(_U) >= _U - 1,
        level_falls_by_mutation,
        mean_is_linear,
        expected_fall(),  # the mean of FALL_OF_LEVEL is at most 8κ
        times(_SCALE > 0, next_level >= LEVEL - 8 * kappa),
        _scale_is_positive(),
        harmonic_facts(),
        range_of_a(),
    )


# U ≤ 0 wherever L ≤ BEST_LOSS. Such a state has L ≤ 1 < a, so `box()` applies.
@lemma("The potential on the target")
def _potential_on_target() -> Theorem:
    """There 2φ is within 1 of a, so the angle is n or n + 1, and D is at most 1."""
    level_is_at_most_one = [harmonic_grows(D, 1), unfold(harmonic(1)), unfold(harmonic(0))]
    return have(
        _IN_ANY_STATE,
        implies(L <= BEST_LOSS, _U <= 0),
        box(),
        range_of_a(),
        *level_is_at_most_one,
        times(_SCALE > 0, LEVEL <= 1),
        _scale_is_positive(),
    )


# The mean of TIME over all (r + 1)² starts is at least H(H − 4)/(4p).
@lemma("The mean over all starts")
def _mean_time() -> Theorem:
    """The time is finite by Theorem 3.4, so from every start it is at least U. The mean of U is at
    least (H − 4)·H/(4p)."""
    target = L <= BEST_LOSS
    conditions_of_additive_drift = [_potential_falls_slowly(), _potential_on_target()]
    # U drifts by at most 1 and ends at most 0, so the expected time, if finite, is at least U.
    time_is_at_least_u = time_at_least(BINA, _GIVEN, target, _U, *conditions_of_additive_drift)
    time_is_finite = cite("theorem-3.4", THEOREM_3_4)
    summed_over_bends = term_by_term(
        [_GIVEN, phi >= 0, phi <= r],
        _TIMES_OF_ALL_BENDS >= (r + 1) * _U,
        time_is_at_least_u,
        time_is_finite,
        partial=lambda k: k * _U,  # each bend adds at least U, which depends on the angle alone
    )
    weight = (r + 1) * _SCALE
    summed_over_angles = term_by_term(
        _GIVEN,
        _TIMES_OF_ALL_STARTS - weight * sum_over(phi, 0, r, LEVEL) >= -(r + 1) * weight,
        summed_over_bends,
        # Each angle adds at least −weight, since (r + 1)·U = weight·(level − 1).
        partial=lambda k: -k * weight,
    )
    # `start_is_far()` says that the levels of the angles 0..r add up to at least (r + 1)(H − 3).
    divided_by_starts = algebra(
        [r >= 1, H > 0, p > 0, summed_over_angles.then, start_is_far().then], _MEAN_TIME_IS_LARGE, H
    )
    return have(
        _GIVEN,
        _MEAN_TIME_IS_LARGE,
        summed_over_angles,
        start_is_far(),
        divided_by_starts,
        range_of_a(),
        harmonic_facts(),
    )


_LOWER_BOUND = Statement(
    given=[*HYPOTHESES, a > 1, BINA.on_grid.at(TO_BEST), BEST_LOSS <= 1],
    then=_MEAN_TIME_IS_LARGE,
    # Test values. `NEAR_THE_BEST` has φ* = ⌈(a − 1)/2⌉, and θ* = ⌊a⌋, ⌈a⌉ or r.
    cases={r: [5, 31], c: [QUARTER], p: [THIRD], **NEAR_THE_BEST},
)


@claim("theorem-3.4-lower-bound", source="ours, after Theorem 3.4", formula=_LOWER_BOUND)
def bina_lower_bound(effort: Effort) -> Finding:
    """From its uniform start, BINA without bias takes Ω(log² r) on Fraction_c. So Theorem 3.4 is
    tight.

    As there, c ≤ 1/2 and the rate is below 1. The best grid point has L ≤ 1 whenever cr > 1.
    The argument needs the angle alone, and holds
    whatever selection does.
    """
    proof = effort.prove(_best_is_close(), _mean_time().at({middle: floor(a / 2)}))

    # Hold the bound against exact and simulated times, at c = 1/4 and the paper's rate p = 1/3.
    setting = Setting(problem="quarter")  # by default BINA without bias

    def exact_mean_time(size: int) -> float:
        return float(exact(setting, size).rows[0].mean)

    sizes = effort.pick(quick=[32, 64], standard=[32, 64, 128], deep=[32, 64, 256, 512])
    # `SIZES_WITHOUT_BIAS` is r = 2^8, 2^12, …, 2^60.
    simulation = effort.simulate(setting, SIZES_WITHOUT_BIAS)
    return proof.backed_by(
        check_against_exact_times(
            _MEAN_TIME_IS_LARGE, QUARTER_AT_PRINTED_RATE, exact_mean_time, sizes
        ),
        check_against_runs(effort, _MEAN_TIME_IS_LARGE, QUARTER_AT_PRINTED_RATE, simulation),
    )
