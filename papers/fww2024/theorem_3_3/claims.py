"""Theorem 3.3, with explicit constants and for every resolution r.

The theorem says that with the optimal angle, BINA finds the best bend in expected time O(log² r).

`FIXED_ANGLE` is the (1+1) algorithm BINA with the neuron's angle held at its optimum, so that only
the bend θ in 0..r evolves. c is the problem's share of the circle, p the mutation rate and H the
r-th harmonic number. `HYPOTHESES` are r ≥ 1, 0 < c < 1 and 0 < p ≤ 1. L is r times the loss.

`FIXED_ANGLE.time(target)` is the expected time from the bend θ until the target holds. The
theorem's target is an L as small as at the bend θ*, which may be any bend of the grid, such as the
best one. A statement's `cases` are values on which it is also tested in numbers.
"""

from neurodrift import Effort, Finding, Setting, claim
from neurodrift.theory import FIXED_ANGLE, Order, Statement, c, ln, p, r, whole_numbers

from ..shared.constants import SIZES_WITHOUT_BIAS
from ..shared.explicit_bounds import check_and_report_bound
from ..shared.printed_theorems import RANGE_OF_THEOREM_3_3, TIME_OF_THEOREM_3_3
from ..shared.symbols import (
    NEAR_THE_BEST, QUARTER_AT_PRINTED_RATE, TEST_RATES, TEST_SHARES, best_theta, t, theta,
)  # fmt: skip
from .proof import BOUND, FACTOR, HYPOTHESES, L, loss_is_error, order_of_bound, time_bound

BEST_LOSS = L.at({theta: best_theta})
TIME = FIXED_ANGLE.time(L <= BEST_LOSS)
_UPPER_BOUND = TIME <= BOUND
THEOREM_3_3 = Statement(
    given=[*HYPOTHESES, FIXED_ANGLE.on_grid, best_theta >= 0, best_theta <= r],
    then=FIXED_ANGLE.is_finite(L <= BEST_LOSS) & _UPPER_BOUND,
    covers=RANGE_OF_THEOREM_3_3,
    orders=[Order(TIME_OF_THEOREM_3_3 <= ln(r) ** 2, factor=FACTOR, start=4)],
    cases={
        r: [1, 2, 7, 24],
        c: TEST_SHARES,
        p: TEST_RATES,
        best_theta: NEAR_THE_BEST[best_theta],
        theta: whole_numbers(0, r),
    },
)


@claim("theorem-3.3", source="Section 3.1, Theorem 3.3", headline=True, formula=THEOREM_3_3)
def fixed_angle_runtime(effort: Effort) -> Finding:
    """With the angle fixed at its optimum, BINA without bias takes O(log² r) on Fraction_c.

    The bound holds from every start, for every c and rate, and whether or not the grid holds the
    optimum. The constants and the proof are ours, along the lines that the paper indicates.
    """
    # L is the bend's error X = |θ − cr|, and the bound holds for each target L ≤ t that some bend
    # attains.
    proof = effort.prove(
        loss_is_error().at({theta: best_theta}),
        time_bound().at({t: BEST_LOSS}),
        asymptotics=[order_of_bound()],
    )

    # Hold the bound against exact and simulated times, at c = 1/4 and the paper's rate p = 1/3.
    # A `Setting` is BINA without bias on Quarter, unless it says otherwise.
    setting = Setting(angle="optimal")
    sizes = exact_sizes(effort)
    # `SIZES_WITHOUT_BIAS` is r = 2^8, 2^12, …, 2^60.
    simulation = effort.simulate(setting, SIZES_WITHOUT_BIAS, bound="log(r)^2")
    # The potential Z is how far X is above its least value on the grid, r · best_loss. Its drift
    # should be at least pZ/(2H), as in the proof.
    exact_drift = effort.drift(setting, sizes, "X - r best_loss", at_least="Z/(6H)")
    return proof.backed_by(
        check_and_report_bound(
            effort,
            _UPPER_BOUND,
            QUARTER_AT_PRINTED_RATE,
            simulation,
            exact_sizes=sizes,
        ),
        effort.judge(simulation, control="log r"),  # the runs must contradict O(log r)
        effort.judge(exact_drift),
    )


def exact_sizes(effort: Effort) -> list[int]:
    """Return the resolutions at which the theorem and its lower bound meet the exact time."""
    return [7, 64, effort.pick(quick=2**10, standard=2**12, deep=2**14)]
