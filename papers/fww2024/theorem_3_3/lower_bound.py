"""Theorem 3.3 is tight: from its uniform start, the bend alone takes Ω(log² r).

`FIXED_ANGLE` is the (1+1) algorithm BINA with the neuron's angle held at its optimum, so that only
the bend θ in 0..r evolves. The bend is optimal at a = cr, for the problem's share c of the circle.
Its *level* is the harmonic number of its distance from n = ⌊a⌋ (`middle`). By `harmonic_distance`,
the level starts near the r-th harmonic number H, and takes H/(4p) iterations to fall by 1, where p
is the mutation rate.

    L                 r times the loss
    BEST_LOSS         L at a given bend θ*, such as the best one
    TIME              the expected time from θ until L ≤ BEST_LOSS
    loss_is_error()   the fact that L = |θ − a|
    range_of_a()      the fact that 0 < a ≤ r/2

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. docs/reference/theory.md explains all steps.
"""

from neurodrift import Effort, Finding, Setting, claim
from neurodrift.theory import (
    FIXED_ANGLE, Statement, Theorem, a, all_of, bend, c, cite, floor, have, lemma, p, r, sum_over,
)  # fmt: skip

from ..harmonic_distance.level import level
from ..harmonic_distance.sums import middle
from ..harmonic_distance.time import (
    TIME_TO_NEXT_VALUE, Descent, is_log_squared, mean_time_is_large, next_value_is_low,
    order_of_lower_bound,
)  # fmt: skip
from ..shared.constants import HALF, QUARTER, SIZES_WITHOUT_BIAS, THIRD
from ..shared.explicit_bounds import check_and_report_bound
from ..shared.printed_theorems import BEST_BEND_OF_GRID, RANGE_OF_SECTION_3
from ..shared.symbols import NEAR_THE_BEST, QUARTER_AT_PRINTED_RATE, best_theta, range_of_a, theta
from .claims import BEST_LOSS, THEOREM_3_3, TIME, exact_sizes
from .proof import L, loss_is_error

_HYPOTHESES = (r >= 1, c > 0, c <= HALF, p > 0, p <= 1, best_theta >= 0, best_theta <= r)
_BEST_IS_CLOSE = BEST_LOSS <= 1
_GIVEN = all_of(
    *_HYPOTHESES, _BEST_IS_CLOSE, middle >= 0, 2 * middle <= r, a >= middle, a < middle + 1
)
_MEAN_TIME = 1 / (r + 1) * sum_over(theta, 0, r, TIME)
_MEAN_TIME_IS_LARGE = _MEAN_TIME >= TIME_TO_NEXT_VALUE


@lemma("The level on the target")
def _level_on_target() -> Theorem:
    """There θ is within 1 of a, and so within one step of n."""
    given = [_GIVEN, FIXED_ANGLE.on_grid, L <= BEST_LOSS]
    return have(given, level(bend) <= 1, loss_is_error(), *next_value_is_low(bend))


# The mean of TIME over the starts 0..r is at least H(H − 4)/(4p).
@lemma("The mean over all starts")
def _mean_time() -> Theorem:
    """The time is finite by Theorem 3.3, so from every start it is at least U. Take n = ⌊a⌋."""
    descent = Descent(FIXED_ANGLE, bend, _GIVEN, target=L <= BEST_LOSS, target_level=1)
    for_any_middle = mean_time_is_large(
        descent, _level_on_target(), cite("theorem-3.3", THEOREM_3_3)
    )
    rounded_down = for_any_middle.at({middle: floor(a)})
    return have([*_HYPOTHESES, _BEST_IS_CLOSE], _MEAN_TIME_IS_LARGE, rounded_down, range_of_a())


_LOWER_BOUND = Statement(
    given=[*_HYPOTHESES, _BEST_IS_CLOSE],
    then=_MEAN_TIME_IS_LARGE,
    covers=[*RANGE_OF_SECTION_3, *BEST_BEND_OF_GRID],
    orders=[is_log_squared(_MEAN_TIME)],
    # Test values. θ* is ⌊a⌋, ⌈a⌉ or r.
    cases={r: [5, 63], c: [QUARTER, HALF], p: [THIRD], best_theta: NEAR_THE_BEST[best_theta]},
)


@claim("theorem-3.3-lower-bound", source="ours, after Theorem 3.3", formula=_LOWER_BOUND)
def fixed_angle_lower_bound(effort: Effort) -> Finding:
    """From its uniform start, BINA with the optimal angle takes Ω(log² r) on Fraction_c. So
    Theorem 3.3 is tight.

    As in the paper, c ≤ 1/2. The best bend is within 1 of cr, so it has L ≤ 1.
    """
    best_loss_is_error = loss_is_error().at({theta: best_theta})
    proof = effort.prove(_mean_time(), asymptotics=[order_of_lower_bound(), best_loss_is_error])

    # By default, a `Setting` is BINA without bias on Quarter, at the paper's rate p = 1/3.
    simulation = effort.simulate(Setting(angle="optimal"), SIZES_WITHOUT_BIAS)
    beside_times = check_and_report_bound(
        effort,
        _MEAN_TIME_IS_LARGE,
        QUARTER_AT_PRINTED_RATE,
        simulation,
        exact_sizes=exact_sizes(effort),
        theorem="theorem-3.3",
    )
    return proof.backed_by(beside_times)
