"""Section 3.2: BINA with a free bias is fast up to a tolerance, and slow to the exact optimum.

BINA is the paper's (1+1) EA on a neuron's angle and bend, two genes with the values 0..r. A *free*
bias is a third such gene. The problems Half and Quarter label positive an arc with that share of
the circle. The fitness f is the share that the neuron gets right, and the *loss* is 1 − f. A run
ends once the loss is at most the *tolerance*, or without one at the best point of the grid.

    Order     a bound on the growth of the mean time, and a smaller one that must be rejected
    control   a false statement that the same check must reject, or else it shows nothing

Both claims are measured. docs/free-bias.md has their proofs on paper, which raise no verdict.
"""

from dataclasses import replace

from neurodrift import Effort, Finding, Setting, exact

from ..shared.constants import SIZES_WITH_BIAS
from ..shared.orders import Order, order_claim
from ..shared.words import measured_claim

# By default, a `Setting` is BINA with harmonic steps.
_WITHOUT_TOLERANCE = Setting(problem="half", bias="free")
_WITH_TOLERANCE = replace(_WITHOUT_TOLERANCE, tolerance="2/r")
_LOWER_BOUND = "Omega(r log r)"
_CAP = 10**9  # in iterations. The usual cap would cut off some runs to f = 1 at r = 512


@order_claim(
    "free-bias-runtime", Order("log^2 r", too_small="log r"), source="Section 3.2, a conjecture"
)
def free_bias_runtime(effort: Effort, order: Order) -> Finding:
    """On Half, BINA with a free bias reaches a loss of at most 2/r in O(log² r).

    The paper names no tolerance, so this one is our reading. Some tolerance is needed, as
    free-bias-exact-optimum shows. The page docs/free-bias.md has a proof on paper, for every
    Fraction_c with c ≤ 1/2. It is model-written and not checked by machine, so the verdict rests on
    the measurement alone.
    """
    # `SIZES_WITH_BIAS` is r = 2^8, 2^10, …, 2^32.
    return order.check(effort, [_WITH_TOLERANCE], SIZES_WITH_BIAS)


@measured_claim(
    "free-bias-exact-optimum",
    source="ours, after Section 3.2",
    formula=r"E[T_{f = 1}] = \Omega(r \log r)",
)
def time_to_exact_optimum(effort: Effort) -> Finding:
    """On Half, BINA with a free bias needs Ω(r log r) to reach f = 1, where the grid holds such an
    optimum.

    Only the biases −1, 0 and 1 have their best bend on the grid, and selection does not lead the
    bias there. This shows that the tolerance in free-bias-runtime is needed, and does not refute
    the authors. They speak of the globally optimal solution at a fixed bias too, where it mostly
    lies between the grid's points, so they can hardly mean f = 1. The bound is probably not
    tight, as the measured times grow roughly like r². The page docs/free-bias.md has a proof on
    paper. It is model-written and not checked by machine, so the verdict rests on the measurement
    alone.
    """
    # These are powers of 2. The grid holds an optimum whenever 4 divides r.
    sizes = effort.pick(quick="8..128", standard="8..256", deep="8..512")
    runs = effort.pick(quick=300, standard=400, deep=1000)
    to_optimum = effort.simulate(_WITHOUT_TOLERANCE, sizes, bound=_LOWER_BOUND, runs=runs, cap=_CAP)
    # Runs with the tolerance are short. Over so few sizes, rejecting the bound takes more of them.
    to_tolerance = effort.simulate(_WITH_TOLERANCE, sizes, bound=_LOWER_BOUND, runs=20 * runs)
    control = {"the same lower bound with a tolerance of 2/r": effort.judge(to_tolerance)}

    # `row.times` has the expected time from each state, which is 0 just at the optima.
    exact_rows = [
        {"r": row.r, "optima": int((row.times == 0).sum()), "mean": row.mean}
        for row in exact(_WITHOUT_TOLERANCE, r="8,16,32").rows
    ]
    simulated_rows = [
        {"r": slow.r, "to_optimum": slow.mean, "to_tolerance": fast.mean}
        for slow, fast in zip(to_optimum.rows, to_tolerance.rows, strict=True)
    ]
    return (
        effort.judge(to_optimum, control="Omega(r^4)")
        .controlled_by(control)
        .with_table("Without a tolerance: the exact time to f = 1", exact_rows)
        .with_table("The simulated times to f = 1, and to a loss of at most 2/r", simulated_rows)
    )
