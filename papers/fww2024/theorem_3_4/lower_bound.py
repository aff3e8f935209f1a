"""Theorem 3.4 is tight: from its uniform start, BINA without bias takes Ω(log² r).

Theorem 3.4 says that BINA reaches the loss of any given grid point in an expected time O(log² r),
from every start.

BINA is a (1+1) algorithm whose genes are a neuron's angle φ and bend θ, in 0..r. The angle is
optimal at a/2, where a = cr for the problem's share c of the circle. Its *level* is the harmonic
number of its distance from n = ⌊a/2⌋ (`middle`). By `harmonic_distance`, the level starts near the
r-th harmonic number H, and takes H/(4p) iterations to fall by 1, where p is the mutation rate.

    HYPOTHESES     r ≥ 1, 0 < c ≤ 1/2 and 0 < p < 1.
    L              r times the loss
    BEST_LOSS      L at a given grid point (φ*, θ*), to which `TO_BEST` moves any term
    TIME           the expected time from the state (φ, θ) until L ≤ BEST_LOSS
    box(…)         the fact that L = max(|2φ − a|, |θ − a|) if either side is below a
    range_of_a()   the fact that 0 < a ≤ r/2

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `term_by_term` bounds a sum by comparing
its k-th term with partial(k) − partial(k − 1). docs/reference/theory.md explains all steps.
"""

from neurodrift import Effort, Finding, Setting, claim
from neurodrift.theory import (
    BINA, H, Statement, Theorem, a, algebra, all_of, angle, c, cite, floor, have, lemma, p, r,
    sum_over, term_by_term,
)  # fmt: skip

from ..harmonic_distance.level import level
from ..harmonic_distance.sums import middle
from ..harmonic_distance.time import (
    TIME_TO_NEXT_VALUE, Descent, is_log_squared, mean_time_is_large, next_value_is_low,
    order_of_lower_bound,
)  # fmt: skip
from ..shared.constants import QUARTER, SIZES_WITHOUT_BIAS, THIRD
from ..shared.explicit_bounds import check_and_report_bound
from ..shared.printed_theorems import BEST_ANGLE_OF_GRID, BEST_BEND_OF_GRID, RANGE_OF_SECTION_3
from ..shared.symbols import (
    HYPOTHESES, NEAR_THE_BEST, QUARTER_AT_PRINTED_RATE, TO_BEST, L, phi, range_of_a, theta,
)  # fmt: skip
from ..two_phases.box import box
from ..two_phases.without_bias import WITHOUT_BIAS
from .claims import BEST_LOSS, THEOREM_3_4, TIME, exact_sizes

_HYPOTHESES = (*HYPOTHESES, a > 1, BINA.on_grid.at(TO_BEST), BEST_LOSS <= 1)
_GIVEN = all_of(*_HYPOTHESES, middle >= 0, 2 * middle <= r, a >= 2 * middle, a < 2 * middle + 2)
_ALL_TIMES = sum_over(theta, 0, r, sum_over(phi, 0, r, TIME))
_MEAN_TIME = 1 / (r + 1) ** 2 * _ALL_TIMES
_MEAN_TIME_IS_LARGE = _MEAN_TIME >= TIME_TO_NEXT_VALUE


@lemma("The level on the target")
def _level_on_target() -> Theorem:
    """There 2φ is within 1 of a, so the angle is n or n + 1."""
    facts = [box(WITHOUT_BIAS), range_of_a(), *next_value_is_low(angle)]
    return have([_GIVEN, BINA.on_grid, L <= BEST_LOSS], level(angle) <= 1, *facts)


# The mean of TIME over all (r + 1)² starts is at least H(H − 4)/(4p).
@lemma("The mean over all starts")
def _mean_time() -> Theorem:
    """The time is finite by Theorem 3.4, so from every start it is at least U. For each bend, the
    mean of U over the angles is at least (H − 4)·H/(4p)."""
    descent = Descent(BINA, angle, _GIVEN, target=L <= BEST_LOSS, target_level=1)
    for_each_bend = mean_time_is_large(
        descent, _level_on_target(), cite("theorem-3.4", THEOREM_3_4)
    )
    summed_over_bends = term_by_term(
        _GIVEN,
        1 / (r + 1) * _ALL_TIMES >= (r + 1) * TIME_TO_NEXT_VALUE,
        for_each_bend,
        partial=lambda k: k * TIME_TO_NEXT_VALUE,
    )
    divided_by_bends = algebra([r >= 1, summed_over_bends.then], _MEAN_TIME_IS_LARGE, H)
    for_any_middle = have(_GIVEN, _MEAN_TIME_IS_LARGE, summed_over_bends, divided_by_bends)
    rounded_down = for_any_middle.at({middle: floor(a / 2)})
    return have(_HYPOTHESES, _MEAN_TIME_IS_LARGE, rounded_down, range_of_a())


_LOWER_BOUND = Statement(
    given=_HYPOTHESES,
    then=_MEAN_TIME_IS_LARGE,
    covers=[*RANGE_OF_SECTION_3, a > 1, *BEST_ANGLE_OF_GRID, *BEST_BEND_OF_GRID],
    orders=[is_log_squared(_MEAN_TIME)],
    # Test values. `NEAR_THE_BEST` has φ* = ⌈(a − 1)/2⌉, and θ* = ⌊a⌋, ⌈a⌉ or r.
    cases={r: [5, 31], c: [QUARTER], p: [THIRD], **NEAR_THE_BEST},
)


@claim("theorem-3.4-lower-bound", source="ours, after Theorem 3.4", formula=_LOWER_BOUND)
def bina_lower_bound(effort: Effort) -> Finding:
    """From its uniform start, BINA without bias takes Ω(log² r) on Fraction_c. So Theorem 3.4 is
    tight.

    As there, c ≤ 1/2 and the rate is below 1. The best grid point has L ≤ 1 whenever cr > 1.
    The argument needs the angle alone, and holds whatever selection does.
    """
    best_is_in_box = [box(WITHOUT_BIAS).at(TO_BEST), range_of_a()]
    proof = effort.prove(_mean_time(), asymptotics=[order_of_lower_bound(), *best_is_in_box])

    # By default, a `Setting` is BINA without bias on Quarter, at the paper's rate p = 1/3.
    simulation = effort.simulate(Setting(), SIZES_WITHOUT_BIAS)
    beside_times = check_and_report_bound(
        effort,
        _MEAN_TIME_IS_LARGE,
        QUARTER_AT_PRINTED_RATE,
        simulation,
        exact_sizes=exact_sizes(effort),
        theorem="theorem-3.4",
    )
    return proof.backed_by(beside_times)
