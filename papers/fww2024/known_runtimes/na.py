"""Sections 3 and 4: what the paper says of the (1+1) NA under the standard evaluation of fitness.

The NA evolves a half-plane: its angle and, if that is *free*, its bias. Each gene is in 0..r, and
takes harmonic steps, or steps of ±1 in the *local* NA. The problem Fraction_c labels the share c of
a circle positive. Half is c = 1/2, and Quarter c = 1/4. The *standard evaluation* is the exact
share of the circle that the half-plane gets right, and not that of a sample.

Each claim simulates the NA at growing resolutions r. `order.check` holds the mean times against an
`Order`: an upper bound, and one that is `too_small`, which the same runs must contradict. Sizes
such as "2^4..2^14" double, and "2^8..2^32:4" takes every fourth doubling.
"""

from neurodrift import Effort, Finding, Setting

from ..shared.constants import SIZES_WITH_BIAS, SIZES_WITHOUT_BIAS
from ..shared.orders import Order, order_claim

_EARLIER_PAPER = "after Fischer, Larsen and Witt (FOGA 2023)"
_LOG_CUBED = Order("log^3 r", too_small="log r")  # the times grow like log² r
_SMALL_FRACTIONS = ("fraction:1/10", "fraction:1/3", "fraction:2/5")


# By default, a `Setting` has harmonic steps, no bias, and the standard evaluation.
@order_claim(
    "na-half-harmonic", Order("log^2 r", too_small="log r"), source=f"Section 4, {_EARLIER_PAPER}"
)
def na_half_harmonic(effort: Effort, order: Order) -> Finding:
    """The NA without bias takes O(log² r) on Half."""
    # `SIZES_WITHOUT_BIAS` is r = 2^8, 2^12, …, 2^60.
    return order.check(effort, [Setting(algorithm="na", problem="half")], SIZES_WITHOUT_BIAS)


@order_claim(
    "na-half-local", Order("r", too_small="r / log r"), source=f"Section 4, {_EARLIER_PAPER}"
)
def na_half_local(effort: Effort, order: Order) -> Finding:
    """The local NA without bias takes O(r) on Half."""
    setting = Setting(algorithm="na", problem="half", operator="local")
    sizes = effort.pick(quick="2^4..2^14", standard="2^4..2^14", deep="2^4..2^16")
    return order.check(effort, [setting], sizes)


@order_claim("na-quarter", _LOG_CUBED, source=f"Section 3.1, {_EARLIER_PAPER}")
def na_quarter(effort: Effort, order: Order) -> Finding:
    """The NA with a free bias takes O(log³ r) on Quarter."""
    setting = Setting(algorithm="na", problem="quarter", bias="free")
    # `SIZES_WITH_BIAS` is r = 2^8, 2^10, …, 2^32.
    return order.check(effort, [setting], SIZES_WITH_BIAS)


@order_claim("na-fraction", _LOG_CUBED, source="Section 3.1, a conjecture")
def na_fraction(effort: Effort, order: Order) -> Finding:
    """The NA with a free bias takes O(log³ r) on Fraction_c, for c = 1/10, 1/3 and 2/5.

    The paper expects this for every c < 1/2. The target is the best point of the grid.
    """
    settings = [
        Setting(algorithm="na", bias="free", problem=problem) for problem in _SMALL_FRACTIONS
    ]
    sizes = effort.pick(quick="2^8..2^32:4", standard="2^8..2^32:4", deep=SIZES_WITH_BIAS)
    return order.check(effort, settings, sizes)


@order_claim(
    "na-local-optimum", Order("log^2 r", too_small="1"), source=f"Section 3.1, {_EARLIER_PAPER}"
)
def na_local_optimum(effort: Effort, order: Order) -> Finding:
    """The NA without bias reaches its best fitness on Fraction_c in O(log² r), for c = 1/4, 1/10,
    1/3 and 2/5.

    The paper says this of every c < 1/2. The best angles fill a constant share of the circle, so
    the times grow like log r.
    """
    runs = max(effort.runs, 1500)  # many runs start on the target, so the means are noisy
    problems = ("quarter", *_SMALL_FRACTIONS)
    settings = [Setting(algorithm="na", problem=problem) for problem in problems]
    return order.check(effort, settings, SIZES_WITHOUT_BIAS, runs)
