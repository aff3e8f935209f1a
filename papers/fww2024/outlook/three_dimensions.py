"""Beyond the paper: BINA on the unit sphere, where a neuron calls a cone positive.

BINA is the paper's (1+1) EA on a neuron's direction and bend, whose genes have the values 0..r. The
problem Half labels a hemisphere positive, and the loss is the share of the sphere that the neuron
gets wrong. The paper defines these in any dimension, but analyses only the circle. The claim
simulates growing r, and holds the mean times against an `Order`: a bound, and a smaller one that
the same runs must contradict.
"""

from neurodrift import Effort, Finding, Setting

from ..shared.orders import Order, order_claim


@order_claim(
    "three-dimensions-runtime",
    Order("log^2 r", too_small="log r"),
    source="ours, after Section 2.1",
    expected="open",
)
def three_dimensions_runtime(effort: Effort, order: Order) -> Finding:
    """In three dimensions, BINA without bias reaches a loss of at most 2/r on Half in O(log² r)."""
    # By default, a `Setting` is BINA without bias. The tolerance is the loss that ends a run.
    setting = Setting(problem="half", dimension=3, tolerance="2/r")
    sizes = effort.pick(quick="2^4..2^16:2", standard="2^4..2^28:4", deep="2^4..2^32:2")
    runs = effort.pick(quick=100, standard=500, deep=2000)
    return order.check(effort, [setting], sizes, runs=runs)
