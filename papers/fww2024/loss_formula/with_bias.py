"""The loss of one neuron with the bias b on Fraction_c.

The *loss* is the share of the unit circle that the neuron gets wrong. Lengths are in units of π, so
the circle has the length 2. The neuron has the angle α and the bend β, and calls positive the arc
with the centre α and the half-width W (`HALF_WIDTH`). In radians, the bend is θ = πβ and the
half-width w = πW (`WIDTH`, despite the name). The problem's arc has the centre and the half-width
c, and `OFFSET` is the distance d between the two centres. By the formula for two arcs, the loss is
min(max(d, |W − c|), W + c, 2 − W − c). Its terms are for arcs that overlap, that are disjoint, and
that together cover the circle.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `times` multiplies two inequalities. `argue` takes a step in prose on trust, and tests
its statement on the `cases`. docs/reference/theory.md explains all steps.
"""

from fractions import Fraction

from neurodrift import Effort, Finding, claim, for_all, theory
from neurodrift.theory import (
    Grid, Neuron, Point, Statement, Theorem, all_of, arcsin, argue, b, c, define, greatest, have,
    least, lemma, mismatch, neuron_loss, pi, positive_inverse, r, sin, times,
)  # fmt: skip

from ..neuron_model.arc import WIDTH, arcsine_is_small, covers_one_arc, theta
from ..shared.constants import BIASES, FREE_BIAS_GENES, HALF, QUARTER, THIRD
from ..shared.sines import bounds_on_pi
from ..shared.symbols import alpha, beta
from ..shared.type_names import Comparison
from .fitness import OFFSET
from .two_arcs import centre, cite_loss_formula, width

HALF_WIDTH = define(
    r"W_{<b>}(<\beta>)",
    "the half-width of the arc that the neuron calls positive, in units of π",
    beta - arcsin(b * sin(pi * beta)) / pi,
)
LOSS = neuron_loss(c, alpha, b, beta)  # by its definition, with no closed form

LOSS_FORMULA = Statement(
    given=[c > 0, c < 1, alpha >= 0, alpha <= 2, b >= -1, b <= 1, beta >= 0, beta <= 1],
    then=LOSS == least(greatest(OFFSET, abs(HALF_WIDTH - c)), HALF_WIDTH + c, 2 - HALF_WIDTH - c),
    # b = −2 breaks the hypotheses on purpose, so that the test would notice if b ≥ −1 were lost.
    cases={
        c: [Fraction(1, 4), Fraction(4, 5)],
        alpha: [0, c, Fraction(4, 3)],
        b: [-2, -1, Fraction(-99, 100), 0, Fraction(19, 20), 1],
        beta: [0, Fraction(1, 3), Fraction(1, 2), Fraction(5, 6), 1],
    },
)


# For |b| ≤ 1 and 0 ≤ β ≤ 1, W = w/π lies between 0 and 1.
@lemma("The half-width in units of π")
def _half_width_in_range() -> Theorem:
    """W is w/π at θ = πβ."""
    radians = WIDTH.at({theta: pi * beta})
    bend_in_radians = [times(pi > 0, bound) for bound in (beta >= 0, beta <= 1)]
    divided_by_pi = [times(1 / pi > 0, bound) for bound in (radians >= 0, radians <= pi)]
    return have(
        [b >= -1, b <= 1, beta >= 0, beta <= 1],
        all_of(HALF_WIDTH == radians / pi, HALF_WIDTH >= 0, HALF_WIDTH <= 1),
        arcsine_is_small().at({theta: pi * beta}),  # |arcsin(b sin θ)| ≤ min(θ, π − θ)
        *bend_in_radians,
        *divided_by_pi,
        positive_inverse(pi),
        bounds_on_pi(),
    )


def _loss_is_mismatch() -> Theorem:
    """Argue in prose that the loss is half the length on which the two arcs differ.

    The neuron's positive points are its arc except at two points, which have no length.
    """
    return argue(
        "From points to lengths",
        "But for two points, the neuron calls positive just the arc with the centre α and the "
        "half-width W. So it is wrong where that arc and the problem's differ. The loss is the "
        "length of this set over 2, the length of the circle.",
        Statement(
            given=LOSS_FORMULA.given,
            # `mismatch` is that half-length for the arcs α ± W and c ± c, on a circle of length 2r.
            then=LOSS == mismatch(alpha, HALF_WIDTH, c, c).at({r: 1}),
            cases=LOSS_FORMULA.cases,
        ),
        covers_one_arc(),  # a point is positive iff it is within w of the neuron's angle
        _half_width_in_range(),
    )


@claim("loss-formula", source="ours", formula=LOSS_FORMULA)
def loss_with_bias(effort: Effort) -> Finding:
    """For |b| ≤ 1, π·loss = min{max(d, |w − cπ|), w + cπ, 2π − w − cπ}, where d is the angle's
    distance around the circle from cπ, and w = θ − arcsin(b sin θ).

    The formal statement has all of these in units of π.
    """
    # The cited fact is mismatch = min(max(d, |W − c|), W + c, 2 − W − c). Its variables for the
    # neuron's arc are `centre` and the half-width `width`, and r = 1 gives units of π.
    two_arcs = cite_loss_formula({r: Fraction(1), centre: alpha, width: HALF_WIDTH})
    proof = effort.prove(_loss_is_mismatch(), _half_width_in_range(), two_arcs)

    sizes = effort.pick(quick=[3, 4], standard=[3, 4, 7, 8], deep=[3, 4, 7, 8, 12, 16])
    # `free` names the genes that take all their values: here the angle, the bias and the bend.
    grid = Grid(shares=[HALF, QUARTER, THIRD, Fraction(4, 5)], sizes=sizes, free=FREE_BIAS_GENES)
    return proof.backed_by(
        for_all(_holds_on_grid, point=grid),
        for_all(_holds_off_grid, c=[QUARTER], bias=BIASES, bend=[THIRD, HALF, Fraction(5, 6)]),
    )


def _holds_on_grid(point: Point) -> Comparison:
    """Return the equation that a grid point's loss, by its definition, is the formula's value.

    `theory.closed_loss` computes min(max(d, |W − c|), W + c, 2 − W − c) for a given neuron.
    """
    return 1 - point.fitness, "==", theory.closed_loss(point.c, point.neuron)


def _holds_off_grid(c: Fraction, bias: Fraction, bend: Fraction) -> Comparison:
    """Return the same equation for the neuron with the angle π/3 and any bias and bend."""
    neuron = Neuron(angle=THIRD, bias=bias, bend=bend)
    loss = 1 - theory.fitness(theory.fraction_arcs(c), [neuron])
    return loss, "==", theory.closed_loss(c, neuron)
