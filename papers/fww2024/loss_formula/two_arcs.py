"""The loss of one neuron without bias, as the mismatch of its arc and the problem's.

Lengths are in units of π/r, where r is the resolution, so the circle has the length 2r. The neuron
calls positive the arc with the centre u and the half-width w. For its genes, the angle φ and the
bend θ, these are 2φ and θ. The problem Fraction_c labels positive the arc whose centre and
half-width are both a = cr.

`mismatch(u, w, a, a)` is half the length on which the two arcs differ. That is r times the *loss*,
the share of the circle that the neuron gets wrong. The *errors* are |w − a| and the distance from u
to a, the shorter way round the circle. A statement's `cases` are values on which it is also tested
in numbers.
"""

from fractions import Fraction

from neurodrift import Effort, Finding, claim, for_all, theory
from neurodrift.theory import (
    BINA, Grid, Point, Statement, Term, Theorem, a, c, cite, greatest, least, mismatch, r, real,
)  # fmt: skip

from ..shared.constants import HALF, QUARTER, THIRD
from ..shared.symbols import TEST_SHARES, around_the_circle, phi, range_of_a, theta
from ..shared.type_names import Comparison

centre = real("u", "the centre of an arc")
width = real("w", "the half-width of an arc")

_IF_OVERLAPPING = greatest(around_the_circle(centre - a), abs(width - a))
_IF_DISJOINT = width + a
_IF_COVERING = 2 * r - width - a
CLOSED_FORM = least(_IF_OVERLAPPING, _IF_DISJOINT, _IF_COVERING)
_LOSS_WITHOUT_BIAS = Statement(
    given=[r >= 1, c > 0, c < 1, centre >= 0, centre <= 2 * r, width >= 0, width <= r],
    then=mismatch(centre, width, a, a) == CLOSED_FORM,
    cases={
        r: [1, 4],
        c: TEST_SHARES,
        centre: [k * r / 4 for k in range(9)],
        width: [k * r / 5 for k in range(6)],
    },
)


@claim("loss-formula-without-bias", source="ours, after Lemma 3.2", formula=_LOSS_WITHOUT_BIAS)
def loss_without_bias(effort: Effort) -> Finding:
    """Without bias, the loss is the least of three terms: the larger error if the neuron's arc and
    the problem's overlap, one term for disjoint arcs, and one for arcs that cover the circle."""
    sizes = range(1, effort.pick(quick=7, standard=13, deep=25))
    grid = Grid(shares=[HALF, QUARTER, THIRD, Fraction(4, 5)], sizes=sizes)
    # The formula is piecewise linear, so the solver needs only the fact that 0 < a < r.
    return effort.prove(range_of_a()).backed_by(for_all(_is_the_geometric_loss, point=grid))


def _is_the_geometric_loss(point: Point) -> Comparison:
    """Return the equation that, at this grid point, the proofs' mismatch is r(1 − fitness).

    That mismatch is `BINA.loss`. The fitness comes from its geometric definition, which uses no
    closed form.
    """
    angle_gene, bend_gene = point.genes
    case = {r: point.r, c: point.c, phi: angle_gene, theta: bend_gene}
    return theory.value(BINA.loss, case), "==", point.r * (1 - point.fitness)


def cite_loss_formula(values: dict[Term, Term | Fraction]) -> Theorem:
    """Return the loss formula as a fact for another proof, with these values for its variables.

    It says that mismatch(u, w, a, a) = min(the larger error, w + a, 2r − w − a).
    The keys may be r, c, and `centre` and `width` for the neuron's arc centre ± width.
    """
    return cite("loss-formula-without-bias", _LOSS_WITHOUT_BIAS).at(values)
