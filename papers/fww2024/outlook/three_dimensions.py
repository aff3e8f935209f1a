"""Beyond the paper: BINA on the unit sphere, where a neuron calls a cone positive.

The paper defines its neurons and problems in any dimension, but analyses only the circle. The claim
simulates growing resolutions r, and holds the mean times against an order of growth.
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
    setting = Setting(problem="half", dimension=3, tolerance="2/r")
    sizes = effort.pick("2^4..2^16:2", "2^4..2^28:4", "2^4..2^32:2")
    return order.check(effort, [setting], sizes, runs=effort.pick(100, 500, 2000))
