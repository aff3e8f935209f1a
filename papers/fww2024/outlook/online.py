"""Section 4: the paper's conjectures on online evaluation, for further problems and for BINA.

The paper's two (1+1) EAs train a neuron, with genes in 0..r, that calls a wedge positive.
The NA evolves the wedge's direction, and BINA also its *bend*, which is half its opening angle. A
*free* bias, the place of its apex, evolves as well. The problem Fraction_c labels the share c of
the circle positive, and Quarter has c = 1/4. *Online*, selection counts the mistakes on the points
seen so far, and each iteration adds one. The *loss* is the share of the whole circle that the
neuron gets wrong, and a run ends once it is at most the *tolerance*.

Each claim simulates growing r, and holds the mean times against an `Order`: a bound, and a smaller
one that the same runs must contradict.
"""

from dataclasses import replace

from neurodrift import Effort, Finding, Setting

from ..shared.constants import SIZES_WITHOUT_BIAS
from ..shared.orders import Order, order_claim

_CONJECTURE = "Section 4, a conjecture"
_MADE_PRECISE = "Section 4, a conjecture that we made precise"

_SIZES = "2^8..2^32:4"  # r = 2^8, 2^12, …, 2^32
# By default, a `Setting` is BINA with harmonic steps and without bias, on Quarter.
_NA = Setting(algorithm="na", bias="free", evaluation="online", tolerance="1/ln(r)^2")
_BINA = Setting(evaluation="online", tolerance="1/(2 ln r)")
# These tolerances shrink so slowly that the times grow only a little faster than log r. The runs
# could not be relied on to contradict O(log r), so the bound that they must contradict is O(1).
_LOG_SQUARED = Order("log^2 r", too_small="1")
_LOG_CUBED = Order("log^3 r", too_small="1")


@order_claim("online-quarter", _LOG_CUBED, source=_CONJECTURE)
def online_quarter(effort: Effort, order: Order) -> Finding:
    """The NA with a free bias reaches a loss of at most 1/ln² r on online Quarter in O(log³ r)."""
    return order.check(effort, [_NA], _SIZES)


@order_claim("online-fraction", _LOG_CUBED, source=_CONJECTURE)
def online_fraction(effort: Effort, order: Order) -> Finding:
    """The NA with a free bias reaches a loss of at most 1/ln² r on online Fraction_c in O(log³ r),
    for c = 1/10 and 2/5.

    The paper expects this for every c < 1/2.
    """
    settings = [replace(_NA, problem=f"fraction:{share}") for share in ("1/10", "2/5")]
    runs = effort.pick(quick=150, standard=1000, deep=10_000)
    return order.check(effort, settings, _SIZES, runs=runs)


@order_claim("online-bina", _LOG_SQUARED, source=_MADE_PRECISE)
def online_bina(effort: Effort, order: Order) -> Finding:
    """BINA without bias reaches a loss of at most 1/(2 ln r) on online Quarter in O(log² r)."""
    # `SIZES_WITHOUT_BIAS` is r = 2^8, 2^12, …, 2^60.
    return order.check(effort, [_BINA], SIZES_WITHOUT_BIAS)


@order_claim("online-bina-bias", _LOG_SQUARED, source=_MADE_PRECISE)
def online_bina_with_bias(effort: Effort, order: Order) -> Finding:
    """At the biases 1/2 and −1/2, BINA reaches a loss of at most 1/(2 ln r) on online Quarter in
    O(log² r)."""
    settings = [replace(_BINA, bias=bias) for bias in ("1/2", "-1/2")]
    runs = effort.pick(quick=150, standard=1000, deep=10_000)
    return order.check(effort, settings, _SIZES, runs=runs)
