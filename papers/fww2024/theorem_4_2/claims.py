"""Theorem 4.2, with explicit constants and no condition on the points.

The theorem says that on online Half, the NA reaches a loss O(1/log r) in expected time O(log² r).

The NA is a (1+1) EA on a neuron's angle φ in 0..r, which takes a harmonic step with the chance p.
On *online Half* it learns a half circle from a sample that gains a uniform point in each iteration.
The *loss* is the share of the circle that it gets wrong, L is r times the loss, and H the r-th
harmonic number. `ONLINE_NA.time(target)` is the expected time from φ until the target holds.

`effort.prove` derives the claim's `formula` from facts, and `backed_by` adds checks on numbers. The
*control* is a false order of growth, which the same runs must contradict.
"""

from neurodrift import Effort, Finding, Setting, claim
from neurodrift.theory import (
    ONLINE_NA, H, Order, Statement, Theorem, algebra, have, lemma, ln, p, r, tangent, whole_numbers,
)  # fmt: skip

from ..shared.constants import HALF, SIZES_WITHOUT_BIAS
from ..shared.explicit_bounds import check_and_report_bound
from ..shared.harmonic_numbers import harmonic_is_like_ln
from ..shared.printed_theorems import RANGE_OF_SECTION_4, TIME_OF_THEOREM_4_2
from ..shared.symbols import phi
from ..shared.type_names import Simulation
from .proof import L, epsilon, time_to_any_loss

_BOUND = H * ln(r) / p
_FACTOR = 2 / p  # of ln² r
_THEOREM_4_2 = Statement(
    given=[r >= 2, p > 0, p <= 1, ONLINE_NA.on_grid],
    then=ONLINE_NA.time(L <= 2 / ln(r) * r) <= _BOUND,
    covers=RANGE_OF_SECTION_4,
    orders=[Order(TIME_OF_THEOREM_4_2 <= ln(r) ** 2, factor=_FACTOR, start=4)],
    # `cases` lists test values for the variables, which need not meet `given`.
    cases={r: [2, 9, 30], p: [0, HALF, 1], phi: whole_numbers(0, r)},
)


# From r = 4 on, the bound is at most 2 ln² r/p.
@lemma("The order of the bound")
def _order_of_bound() -> Theorem:
    """There H is at most 2 ln r."""
    then = (_FACTOR > 0) & (_BOUND <= _FACTOR * ln(r) ** 2)
    by_algebra = algebra([p > 0, ln(r) >= 1, H <= 2 * ln(r)], then, H)
    return have([r >= 4, p > 0], then, by_algebra, harmonic_is_like_ln())


@claim("theorem-4.2", source="Section 4, Theorem 4.2", headline=True, formula=_THEOREM_4_2)
def harmonic_online_runtime(effort: Effort) -> Finding:
    """The NA without bias reaches a loss of 2/ln r on online Half in O(log² r).

    That loss is our reading of the paper's error O(1/log r). The paper conditions on an event A of
    probability 1 − O(1/r). Our proof needs no such event, and implies the printed form, since
    E[T | A] ≤ E[T]/P(A). It does not show that selection helps, since a blind walk meets it too.
    Such a walk does not meet theorem-4.2-sharper.
    """
    # Any loss ε with εr ≥ 2 takes at most 2H/(pε).
    time_to_tolerance = time_to_any_loss().at({epsilon: 2 / ln(r)})
    bounds_on_ln = [tangent(r, 1), tangent(1, r)]  # 1 − 1/r ≤ ln r ≤ r − 1
    target_is_wide_enough = algebra(
        [r >= 2, ln(r) + (1 - r) / r >= 0, ln(r) <= r - 1], 2 / ln(r) * r >= 2
    )
    proof = effort.prove(
        time_to_tolerance, *bounds_on_ln, target_is_wide_enough, asymptotics=[_order_of_bound()]
    )

    simulation = simulate_harmonic_na(effort)
    return proof.backed_by(
        check_and_report_bound(effort, _THEOREM_4_2.then, {p: HALF}, simulation),
        effort.judge(simulation, control="1"),
    )


def simulate_harmonic_na(effort: Effort) -> Simulation:
    """Simulate the NA on online Half until the loss 2/ln r, and hold its times against log² r."""
    # By default, a `Setting` has harmonic steps and no bias. The NA then has the rate 1/2.
    setting = Setting(algorithm="na", problem="half", evaluation="online", tolerance="2/ln r")
    runs = max(effort.runs, 1000)
    # `SIZES_WITHOUT_BIAS` is r = 2^8, 2^12, …, 2^60.
    return effort.simulate(setting, SIZES_WITHOUT_BIAS, bound="log(r)^2", runs=runs)
