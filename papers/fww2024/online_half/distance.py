"""Section 4: the distance ξ of the NA's angle from its optimum on Half, as printed and corrected.

The NA evolves only the angle gene φ of a neuron that calls a half circle positive. The problem Half
labels one fixed half circle positive. φ lives on a cycle of r values, and its optimum is r/4.
`ONLINE_NA.loss` is r times the share of the circle that the neuron gets wrong.

A `Statement` says that `given` implies `then`, and is tested on its `cases`. A `Grid` lists the
states, each a `Point`, for some problems and resolutions r. Its share 1/2 means the problem Half.
"""

from fractions import Fraction

from neurodrift import Effort, Finding, claim, for_all
from neurodrift.theory import (
    ONLINE_NA, Grid, Point, Statement, Theorem, c, cite, define, least, r, value, whole_numbers,
)  # fmt: skip

from ..loss_formula.two_arcs import centre, cite_loss_formula, width
from ..shared.constants import HALF, NA_GENES
from ..shared.printed_symbols import ANY_ANGLE_ON_HALF, best_angle, variables_at
from ..shared.refutations import refutation, search_counterexample
from ..shared.symbols import phi
from ..shared.type_names import NamedComparison

xi = define(
    r"\xi",
    "the angle's distance from its optimum r/4, in steps around the cycle",
    least(abs(r / 4 - phi), 5 * r / 4 - phi),
)

_PRINTED_DISTANCE = Statement(
    given=ANY_ANGLE_ON_HALF,  # 0 ≤ φ < r, and r/4 is the whole number `best_angle`
    then=least(abs(r / 4 - phi), 5 * r / 4 - 1 - phi) == xi,
    cases={r: [8], best_angle: [r / 4], phi: whole_numbers(0, r)},
)


@refutation(
    "theorem-4.1-distance",
    source="Section 4, proof of Theorem 4.1",
    fault="a misprint",
    effect="Harmless: the far side is off by one.",
    formula=_PRINTED_DISTANCE,
)
def printed_distance(effort: Effort) -> Finding:
    """ξ = min(|r/4 − φ|, 5r/4 − 1 − φ) is the angle's distance from the optimum, wrapped."""
    sides = ("the printed ξ", "the distance")
    grid = Grid(shares=[HALF], sizes=[8, 16], free=NA_GENES)
    # Try each point p of the grid. `variables_at` gives its values of r, φ and the best angle.
    return search_counterexample(_PRINTED_DISTANCE, sides, case=variables_at, p=grid)


_DISTANCE = Statement(
    given=[r >= 1, ONLINE_NA.on_grid],
    then=ONLINE_NA.loss == 2 * xi,
    cases={r: whole_numbers(1, 16), phi: whole_numbers(0, r + 1)},
)


@claim(
    "theorem-4.1-distance-corrected", source="Section 4, proof of Theorem 4.1", formula=_DISTANCE
)
def corrected_distance(effort: Effort) -> Finding:
    """ξ = min(|r/4 − φ|, 5r/4 − φ) is the angle's distance from the optimum, wrapped.

    That is, the share of the circle that the NA gets wrong on Half is 2ξ/r.
    """
    grid = Grid(shares=[HALF], sizes=range(2, 17), free=NA_GENES)
    return effort.prove(loss_formula_on_half()).backed_by(for_all(_distance_is_loss, point=grid))


def _distance_is_loss(point: Point) -> NamedComparison:
    """Return the equation of 2ξ/r with the point's loss by the definition, for `for_all`."""
    distance = value(xi, {r: point.r, phi: point.genes[0]})
    return "2ξ/r", Fraction(2 * distance, point.r), "==", "the loss", 1 - point.fitness


def loss_formula_on_half() -> Theorem:
    """Return the fact that the loss on Half is the distance of 2φ from r/2, around the circle.

    It is a case of the loss formula for any two arcs. That measures in units of π/r, in which the
    neuron's arc has the `centre` 2φ and the half-width (`width`) r/2.
    """
    return cite_loss_formula({centre: 2 * phi, width: r / 2, c: HALF})


def cite_distance_formula() -> Theorem:
    """Return the corrected claim, that r times the loss is 2ξ, for use in another proof."""
    return cite("theorem-4.1-distance-corrected", _DISTANCE)
