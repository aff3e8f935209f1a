"""Section 3.2: BINA with a free bias. The informal argument fails, but the conjectured time fits.

r is the resolution, c the problem's share of the circle and f the fitness. The neuron has the angle
gene φ, the bend gene θ and the bias b. The best bend θ* (`BEST_BEND`, in radians) depends on b. Y
is the angle's distance from its optimum, in units of π/r.
"""

from dataclasses import replace
from fractions import Fraction

from neurodrift import Effort, Finding, Setting, exact
from neurodrift.theory import Grid, Point, Statement, b, c, define, greatest, pi, r, real

from ..loss_formula.with_bias import LOSS
from ..neuron_model.best_bend import BEST_BEND
from ..shared.constants import FREE_BIAS_GENES, HALF, QUARTER, SIZES_WITH_BIAS
from ..shared.orders import Order, order_claim
from ..shared.printed_symbols import ANY_STATE, variables_at
from ..shared.refutations import refutation, search_counterexample
from ..shared.symbols import Y, alpha, beta, phi, theta
from ..shared.type_names import Case

_new_b = real("b'", "the bias after the move")
_FITNESS = define(
    r"f(<\varphi>, <b>, <\theta>)",
    "the fitness with a bias",
    1 - LOSS.at({alpha: 2 * phi / r, beta: theta / r}),
)
_BEND_ERROR = define(
    "X_{<b>}", "the bend's distance from its optimum for this bias", abs(theta - r * BEST_BEND / pi)
)
_LARGER_ERROR = greatest(_BEND_ERROR, Y)
_AFTER_MOVE = {b: _new_b}
_BIAS_MOVE = Statement(
    given=[
        *ANY_STATE,
        abs(b) < 1,
        abs(_new_b) < 1,
        _FITNESS > 1 - c,
        _FITNESS.at(_AFTER_MOVE) > _FITNESS,
    ],
    then=_LARGER_ERROR.at(_AFTER_MOVE) <= _LARGER_ERROR,
    cases={r: [8], c: [QUARTER], phi: [1], theta: [2], b: [Fraction(-3, 4)], _new_b: [0, HALF]},
)


@refutation(
    "bias-move",
    source="Section 3.2",
    fault="a gap in an informal argument",
    effect="At a fixed bias, the conjectured time O(log² r) is argued without it "
    "(fixed-bias-runtime). With a free bias, it is consistent with measurement.",
    formula=_BIAS_MOVE,
)
def bias_move(effort: Effort) -> Finding:
    """An accepted change of bias reduces the larger of the angle's and the bend's distance from
    their optimum for that bias.

    Read in the weakest way: a strict improvement, where f > 1 − c and |b| < 1, does not raise that
    distance.
    """

    def case(p: Point, new_bias: int) -> Case:
        """Return the variables for a move from the grid point `p` to the bias gene `new_bias`."""
        return variables_at(p) | {b: p.neuron.bias, _new_b: Fraction(2 * new_bias, p.r) - 1}

    size = 8
    grid = Grid([QUARTER], [size], FREE_BIAS_GENES)
    points = [point for point in grid if abs(point.neuron.bias) < 1]
    sides = ("the larger distance after the move", "that before it")
    return search_counterexample(_BIAS_MOVE, sides, case, p=points, new_bias=range(1, size))


@order_claim(
    "free-bias-runtime", Order("log^2 r", too_small="log r"), source="Section 3.2, a conjecture"
)
def free_bias_runtime(effort: Effort, order: Order) -> Finding:
    """On Half, BINA with a free bias reaches a loss of at most 2/r in O(log² r).

    The tolerance matters. The grid holds very few exact optima, and hitting one takes polynomial
    time.
    """
    setting = Setting(problem="half", bias="free", tolerance="2/r")
    without_tolerance = exact(replace(setting, tolerance=None), "8,16,32")
    rows = [
        {"r": row.r, "optima": int((row.times == 0).sum()), "mean": row.mean}
        for row in without_tolerance.rows
    ]
    finding = order.check(effort, [setting], SIZES_WITH_BIAS)
    return finding.with_table("Without a tolerance: the exact time to f = 1", rows)
