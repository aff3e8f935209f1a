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
from neurodrift.theory import ONLINE_NA, H, Statement, algebra, ln, p, r, tangent, whole_numbers

from ..shared.constants import HALF, SIZES_WITHOUT_BIAS
from ..shared.explicit_bounds import check_against_runs
from ..shared.symbols import phi
from .proof import L, epsilon, time_to_any_loss

_THEOREM_4_2 = Statement(
    given=[r >= 2, p > 0, p <= 1, ONLINE_NA.on_grid],
    then=ONLINE_NA.time(L <= 2 / ln(r) * r) <= 2 * H * ln(r) / p,
    # `cases` lists test values for the variables, which need not meet `given`.
    cases={r: [2, 9, 30], p: [0, HALF, 1], phi: whole_numbers(0, r)},
)


@claim("theorem-4.2", source="Section 4, Theorem 4.2", headline=True, formula=_THEOREM_4_2)
def harmonic_online_runtime(effort: Effort) -> Finding:
    """The NA without bias reaches an error of O(1/log r) on online Half in O(log² r).

    The error is read as a loss of at most 2/ln r. The paper conditions on an event of probability
    1 − O(1/r). Our proof needs no such event, and implies the printed form, since
    E[T | A] ≤ E[T]/P(A). It does not show that selection helps, since a blind walk meets it too.
    Such a walk does not meet theorem-4.2-sharper.
    """
    # Any loss ε with εr ≥ 2 takes at most 4H/(pε).
    time_to_tolerance = time_to_any_loss().at({epsilon: 2 / ln(r)})
    bounds_on_ln = [tangent(r, 1), tangent(1, r)]  # 1 − 1/r ≤ ln r ≤ r − 1
    target_is_wide_enough = algebra(
        [r >= 2, ln(r) + (1 - r) / r >= 0, ln(r) <= r - 1], 2 / ln(r) * r >= 2
    )
    proof = effort.prove(time_to_tolerance, *bounds_on_ln, target_is_wide_enough)

    # By default, a `Setting` has harmonic steps and no bias. The NA then has the rate 1/2.
    setting = Setting(algorithm="na", problem="half", evaluation="online", tolerance="2/ln r")
    # `SIZES_WITHOUT_BIAS` is r = 2^8, 2^12, …, 2^60.
    simulation = effort.simulate(
        setting, SIZES_WITHOUT_BIAS, bound="log(r)^2", runs=max(effort.runs, 1000)
    )
    return proof.backed_by(
        check_against_runs(effort, _THEOREM_4_2.then, {p: HALF}, simulation),
        effort.judge(simulation, control="1"),
    )
