"""Section 3.2: an accepted change of the bias need not bring the other genes nearer their optimum.

The paper argues informally that it does, and so conjectures the time that `free_bias` measures.

BINA is the paper's (1+1) EA on a neuron's angle φ and bend θ, two genes with the values 0..r. A
*free* bias b mutates too: its gene g gives b = 2g/r − 1. The problem labels positive an arc whose
share of the circle is c, which is 1/2 for Half. The fitness f is the share that the neuron gets
right.

    LOSS          1 − f, as a term in b and in the angle `alpha` and the bend `beta`, in units of π
    BEST_BEND     the best bend θ* for the bias b, in radians
    Y             the angle's distance from its optimum, in units of π/r
    ANY_STATE     that r ≥ 1, 0 < c ≤ 1/2, and φ and θ are in 0..r
    Grid, Point   all states for some c and r, and one state. `variables_at` gives its r, c, φ, θ
"""

from fractions import Fraction

from neurodrift import Effort, Finding
from neurodrift.theory import Grid, Point, Statement, b, c, define, greatest, pi, r, real

from ..loss_formula.with_bias import LOSS
from ..neuron_model.best_bend import BEST_BEND
from ..shared.constants import FREE_BIAS_GENES, HALF, QUARTER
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
    # `cases` lists test values for the variables, which need not meet `given`.
    cases={r: [8], c: [QUARTER], phi: [1], theta: [2], b: [Fraction(-3, 4)], _new_b: [0, HALF]},
)


@refutation(
    "bias-move",
    source="Section 3.2",
    fault="a gap in an informal argument",
    effect="At a fixed bias, the conjectured time O(log² r) is proved without it "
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
    grid = Grid(shares=[QUARTER], sizes=[size], free=FREE_BIAS_GENES)
    points = [point for point in grid if abs(point.neuron.bias) < 1]
    sides = ("the larger distance after the move", "that before it")
    return search_counterexample(_BIAS_MOVE, sides, case, p=points, new_bias=range(1, size))
