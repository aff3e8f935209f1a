"""The local NA takes Θ(r) on online Half, with explicit constants.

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

from neurodrift import Effort, Finding, claim
from neurodrift.theory import Order, Statement, algebra, all_of, cite, p, r

from ..shared.constants import HALF
from ..shared.explicit_bounds import check_against_runs
from ..shared.printed_theorems import RANGE_OF_SECTION_4, TIME_OF_THEOREM_4_1
from ..theorem_4_1.claims import simulate_local_na
from ..theorem_4_1.lower_bound import (
    AT_LEAST_LINEAR, FROM_ANY_START, FROM_UNIFORM_START, LOWER_BOUNDS, order_of_lower_bound,
)  # fmt: skip
from ..theorem_4_1.symbols import HYPOTHESES, TEST_CASES
from .upper_bound import UPPER_BOUND, upper_bound

_FACTOR = 3 + 4 / (3 * p)  # of r
_LINEAR = Statement(
    given=HYPOTHESES,
    then=all_of(UPPER_BOUND, FROM_ANY_START, FROM_UNIFORM_START),
    covers=RANGE_OF_SECTION_4,
    orders=[Order(TIME_OF_THEOREM_4_1 <= r, factor=_FACTOR), AT_LEAST_LINEAR],
    cases=TEST_CASES,
)


@claim("theorem-4.1-linear", source="ours, after Theorem 4.1", formula=_LINEAR)
def local_online_is_linear(effort: Effort) -> Finding:
    """The local NA without bias takes O(r) on online Half, with no condition on the points. From
    its uniform start it takes Ω(r), so that order is tight.

    Steps towards the optimum are accepted on every sample, but for one that crosses it. A cell
    between two neighbouring angles blocks the step outwards for ever, once it holds a point. After
    r points some cells are still empty, but their runs are short on average. So there is no need to
    wait until the largest gap has closed, which is what costs the paper a logarithm. The upper
    bound holds from every start, and the last lower bound is for the uniform one.
    """
    proof = effort.prove(
        upper_bound(),
        cite("theorem-4.1-lower-bound", LOWER_BOUNDS),
        asymptotics=[algebra(p > 0, _FACTOR > 0), order_of_lower_bound()],
    )

    simulation = simulate_local_na(effort, bound="Theta(r)")
    return proof.backed_by(
        check_against_runs(effort, UPPER_BOUND, {p: HALF}, simulation),
        effort.judge(simulation, control=["sqrt(r)", "Omega(r^1.5)"]),
    )
