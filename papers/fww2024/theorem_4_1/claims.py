"""Theorem 4.1, with explicit constants and no condition on the points.

The theorem says that with steps of ±1, the NA takes an expected time O(r log r) on online Half.

The NA is a (1+1) EA on a neuron's angle φ in 0..r, which mutates with the chance p, here by ±1. On
*online Half* it learns a half circle from a sample that gains a uniform point in each iteration. L
is r times the share of the circle that it gets wrong, and H the r-th harmonic number.

    TIME         the expected time from φ until L ≤ 1, which holds at the best angles
    HYPOTHESES   r ≥ 2, 0 < p ≤ 1 and 0 ≤ φ ≤ r
    BOUND        rH/2 + r/p, plus 2r if r is odd

`effort.prove` derives a claim's `formula` from facts, and `backed_by` adds checks on numbers. A
*control* is a false order of growth, which the same runs must contradict.
"""

from dataclasses import replace

from neurodrift import Effort, Finding, Setting, claim
from neurodrift.theory import Order, Statement, ln, p, r

from ..shared.constants import HALF
from ..shared.explicit_bounds import check_against_runs, check_and_report_bound
from ..shared.printed_theorems import RANGE_OF_SECTION_4, TIME_OF_THEOREM_4_1
from ..shared.type_names import Simulation
from .gap_bound import check_event_of_paper
from .proof import BOUND, FACTOR, best_points, order_of_bound, upper_bound
from .symbols import HYPOTHESES, TEST_CASES, TIME, TIME_IS_FINITE

# By default the NA has no bias, and the rate 1/2. The operator "local" steps by ±1.
LOCAL_NA = Setting(algorithm="na", problem="half", evaluation="online", operator="local")

_UPPER_BOUND = TIME <= BOUND
THEOREM_4_1 = Statement(
    given=HYPOTHESES,
    then=TIME_IS_FINITE & _UPPER_BOUND,
    covers=RANGE_OF_SECTION_4,
    orders=[Order(TIME_OF_THEOREM_4_1 <= r * ln(r), factor=FACTOR, start=4)],
    cases=TEST_CASES,
)


@claim("theorem-4.1", source="Section 4, Theorem 4.1", headline=True, formula=THEOREM_4_1)
def local_online_runtime(effort: Effort) -> Finding:
    """The local NA without bias takes O(r log r) on online Half.

    The best grid points are those with L ≤ 1. The paper conditions on an event A of probability
    1 − O(1/r): that no gap exceeds 2π/r after 4πr ln r points. Our bound needs no such event, and
    implies the printed form, since E[T | A] ≤ E[T]/P(A). It holds from every start. The claim
    theorem-4.1-linear argues that the logarithm is not needed.
    """
    proof = effort.prove(best_points(), upper_bound(), asymptotics=[order_of_bound()])

    simulation = simulate_local_na(effort, bound="r log r")
    return proof.backed_by(
        check_and_report_bound(effort, _UPPER_BOUND, {p: HALF}, simulation),
        _check_from_farthest_start(effort),
        effort.judge(simulation, control="sqrt(r)"),
        check_event_of_paper(effort),  # that A fails with a chance of at most 1/r
    )


def _check_from_farthest_start(effort: Effort) -> Finding:
    """Check the bound against runs that start opposite the optimum, for each remainder of r/4."""
    runs = effort.pick(quick=300, standard=1000, deep=5000)
    simulations = [
        effort.simulate(LOCAL_NA, size, runs=runs, start=[round(3 * size / 4)])
        for size in (16, 17, 18, 19, 256, 257, 258, 259)
    ]
    rows = tuple(simulation.rows[0] for simulation in simulations)
    all_sizes = replace(simulations[0], rows=rows)
    return check_against_runs(
        effort, _UPPER_BOUND, {p: HALF}, all_sizes, start="the farthest start"
    )


def simulate_local_na(effort: Effort, bound: str) -> Simulation:
    """Simulate the local NA on online Half, and hold the growth of its times against `bound`."""
    sizes = effort.pick(quick="2^4..2^11", standard="2^6..2^14", deep="2^6..2^16")
    runs = effort.pick(quick=300, standard=1000, deep=5000)
    return effort.simulate(LOCAL_NA, sizes, bound=bound, runs=runs)
