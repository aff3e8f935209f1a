"""Theorem 4.1 with no condition on the points, and without its logarithm.

The theorem says that with steps of ±1, the NA takes an expected time O(r log r) on online Half.

The NA is a (1+1) EA on a neuron's angle φ in 0..r, which mutates with the chance p, here by ±1. On
*online Half* it learns a half circle from a sample that gains a uniform point in each iteration. L
is r times the share of the circle that it gets wrong.

    TIME                 the expected time from φ until L ≤ 1, which holds at the best angles
    HYPOTHESES           r ≥ 2, 0 < p ≤ 1 and 0 ≤ φ ≤ r
    UPPER_BOUND          TIME ≤ 3r + 4r/(3p)
    FROM_ANY_START       TIME ≥ (L − 3)/p
    FROM_UNIFORM_START   the mean of TIME over all φ is at least (r − 10)/(2p)

`effort.prove` derives a claim's `formula` from facts, and `backed_by` adds checks on numbers. A
*control* is a false order of growth, which the same runs must contradict.
"""

from neurodrift import Effort, Finding, Setting, claim
from neurodrift.theory import (
    Statement, algebra, all_of, cite, ln, ln_is_monotone, p, r, tangent, whole_numbers,
)  # fmt: skip

from ..shared.constants import HALF
from ..shared.explicit_bounds import check_against_runs
from ..shared.symbols import phi
from ..shared.type_names import Simulation
from .gap_bound import check_event_of_paper
from .lower_bound import (
    FROM_ANY_START, FROM_UNIFORM_START, best_points, lower_bound, mean_lower_bound,
)  # fmt: skip
from .upper_bound import HYPOTHESES, TIME, UPPER_BOUND, upper_bound

_CASES = {r: [2, 7, 12], p: [0, HALF, 1], phi: whole_numbers(0, r)}  # for a test on numbers
_PRINTED_ORDER = 9 * r * ln(r) / p
# `cases` lists test values for the variables, which need not meet `given`.
_THEOREM_4_1 = Statement(given=HYPOTHESES, then=TIME <= _PRINTED_ORDER, cases=_CASES)
_LINEAR = Statement(
    given=HYPOTHESES, then=all_of(UPPER_BOUND, FROM_ANY_START, FROM_UNIFORM_START), cases=_CASES
)


@claim("theorem-4.1", source="Section 4, Theorem 4.1", headline=True, formula=_THEOREM_4_1)
def local_online_runtime(effort: Effort) -> Finding:
    """The local NA without bias takes O(r log r) on online Half.

    The best grid points are those with L ≤ 1. The paper conditions on an event A of probability
    1 − O(1/r): that no gap exceeds 2π/r after 4πr ln r points. Our bound needs no such event, and
    implies the printed form, since E[T | A] ≤ E[T]/P(A). It follows from theorem-4.1-linear, which
    shows that the logarithm is not needed either.
    """
    _, linear_order = UPPER_BOUND.args  # its right side
    linear_is_smaller = algebra(
        [r >= 2, p > 0, p <= 1, ln(r) >= HALF], linear_order <= _PRINTED_ORDER
    )
    # The tangent at 2 gives ln 2 ≥ 1/2.
    ln_is_at_least_half = [tangent(2, 1), ln_is_monotone(2, r)]
    proof = effort.prove(
        cite("theorem-4.1-linear", _LINEAR), linear_is_smaller, *ln_is_at_least_half
    )

    simulation = _simulate(effort, bound="r log r")
    return proof.backed_by(
        check_against_runs(effort, _THEOREM_4_1.then, {p: HALF}, simulation),
        effort.judge(simulation, control="sqrt(r)"),
        check_event_of_paper(effort),  # that A fails with a chance of at most 1/r
    )


@claim("theorem-4.1-linear", source="ours, after Theorem 4.1", formula=_LINEAR)
def local_online_is_linear(effort: Effort) -> Finding:
    """The local NA without bias takes Θ(r) on online Half, with no condition on the points.

    Steps towards the optimum are accepted on every sample, but for one that crosses it. A cell
    between two neighbouring angles blocks the step outwards for ever, once it holds a point. After
    r points some cells are still empty, but their runs are short on average. So there is no need to
    wait until the largest gap has closed, which is what costs the paper a logarithm. The upper
    bound holds from every start, and the last lower bound is for the uniform one.
    """
    proof = effort.prove(best_points(), upper_bound(), lower_bound(), mean_lower_bound())

    simulation = _simulate(effort, bound="Theta(r)")
    upper_check = check_against_runs(effort, UPPER_BOUND, {p: HALF}, simulation)
    lower_check = check_against_runs(effort, FROM_UNIFORM_START, {p: HALF}, simulation)
    return proof.backed_by(
        upper_check,
        lower_check.saying("That is the lower one."),
        effort.judge(simulation, control=["sqrt(r)", "Omega(r^1.5)"]),
    )


def _simulate(effort: Effort, bound: str) -> Simulation:
    """Simulate the local NA on online Half, and hold the growth of its times against `bound`."""
    # By default the NA has no bias, and the rate 1/2. The operator "local" steps by ±1.
    setting = Setting(algorithm="na", problem="half", evaluation="online", operator="local")
    sizes = effort.pick(quick="2^4..2^11", standard="2^6..2^14", deep="2^6..2^16")
    runs = effort.pick(quick=300, standard=1000, deep=5000)
    return effort.simulate(setting, sizes, bound=bound, runs=runs)
