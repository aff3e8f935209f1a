"""The loss of one neuron with the bias b on Fraction_c.

The *loss* is the share of the unit circle that the neuron gets wrong. Lengths are in units of π/r,
so the circle has the length 2r. The neuron has the angle u (`centre`) and the bend β. It calls
positive the arc with the centre u and the half-width w = β − r · arcsin(b sin(πβ/r))/π. The
problem's arc has the centre and the half-width a = cr. `mismatch` is half the length on which two
arcs differ, and so r times the loss.

`COVERED` says, by the neuron's definition as a wedge, that it calls positive the point at the angle
x from its own. There, x and the bend `theta` are in radians, and `WIDTH` is the half-width.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `times` multiplies two inequalities. docs/reference/theory.md explains all steps.
"""

from fractions import Fraction

from neurodrift import Effort, Finding, claim, for_all, theory
from neurodrift.theory import (
    Grid, Neuron, Point, Statement, Term, Theorem, a, all_of, b, c, cite, half_width, have, implies,
    lemma, mismatch, neuron_loss, pi, r, real, times,
)  # fmt: skip

from ..neuron_model.arc import (
    COVERED, OFF_AXIS, WIDTH, arcsine_is_small, check_definition_of_covered, covers_one_arc, theta,
    x,
)  # fmt: skip
from ..shared.constants import BIASES, FREE_BIAS_GENES, HALF, QUARTER, THIRD
from ..shared.sines import units_are_positive
from ..shared.symbols import alpha, beta
from ..shared.type_names import Comparison
from .two_arcs import CLOSED_FORM, centre, cite_loss_formula, width

LOSS = neuron_loss(c, alpha, b, beta)  # by its definition, for an angle and a bend in units of π

_bend = real(r"\beta", "the neuron's bend, in units of π/r")
_HALF_WIDTH = half_width(_bend)
_IN_RADIANS = {theta: pi * _bend / r}
_IS_NEURON = (r >= 1, b >= -1, b <= 1, _bend >= 0, _bend <= r)
_COVERS_THE_ARC = implies(OFF_AXIS, COVERED.at(_IN_RADIANS) == (abs(x) <= pi * _HALF_WIDTH / r))
_IS_HALF_WIDTH = (_HALF_WIDTH >= 0) & (_HALF_WIDTH <= r)

_LOSS_FORMULA = Statement(
    given=[*_IS_NEURON, c > 0, c < 1, centre >= 0, centre <= 2 * r],
    then=all_of(
        _COVERS_THE_ARC,
        _IS_HALF_WIDTH,
        mismatch(centre, _HALF_WIDTH, a, a) == CLOSED_FORM.at({width: _HALF_WIDTH}),
    ),
    covers=[
        r >= 1,
        c > 0,
        c < 1,
        abs(b) <= 1,
        abs(centre - r) <= r,
        abs(2 * _bend - r) <= r,
        OFF_AXIS,
    ],
    # b = −2 breaks the hypotheses on purpose, so that the test would notice if b ≥ −1 were lost.
    cases={
        r: [6],
        c: [Fraction(1, 4), Fraction(4, 5)],
        centre: [0, a, 8],
        b: [-2, -1, Fraction(-99, 100), 0, Fraction(19, 20), 1],
        _bend: [0, 2, 3, 5, 6],
        x: [Fraction(-5, 2), HALF],
    },
)


# The neuron calls positive just the points within w of its angle, and 0 ≤ w ≤ r.
@lemma("The arc in units of π/r")
def _arc_on_grid() -> Theorem:
    """w is r/π times the half-width in radians, at the bend πβ/r."""
    radians = WIDTH.at(_IN_RADIANS)
    return have(
        _IS_NEURON,
        _COVERS_THE_ARC & _IS_HALF_WIDTH,
        covers_one_arc().at(_IN_RADIANS),
        arcsine_is_small().at(_IN_RADIANS),  # |arcsin(b sin θ)| ≤ min(θ, π − θ)
        *(times(pi / r > 0, bound) for bound in (_bend >= 0, _bend <= r)),
        *(times(r / pi > 0, bound) for bound in (radians >= 0, radians <= pi)),
        *units_are_positive(),
    )


@claim("loss-formula", source="ours", formula=_LOSS_FORMULA)
def loss_with_bias(effort: Effort) -> Finding:
    """For |b| ≤ 1, π·loss = min{max(d, |w − cπ|), w + cπ, 2π − w − cπ}, where d is the angle's
    distance around the circle from cπ, and w = θ − arcsin(b sin θ).

    The formal statement is in units of π/r, and has two parts. The neuron calls positive just the
    arc of the half-width w, apart from two points. And half the length on which that arc and the
    problem's differ, which is the loss, is the formula's value.
    """
    proof = effort.prove(_arc_on_grid(), cite_loss_formula({width: _HALF_WIDTH}))

    sizes = effort.pick(quick=[3, 4], standard=[3, 4, 7, 8], deep=[3, 4, 7, 8, 12, 16])
    # `free` names the genes that take all their values: here the angle, the bias and the bend.
    grid = Grid(shares=[HALF, QUARTER, THIRD, Fraction(4, 5)], sizes=sizes, free=FREE_BIAS_GENES)
    return proof.backed_by(
        check_definition_of_covered(),
        for_all(_holds_on_grid, point=grid),
        for_all(_holds_off_grid, c=[QUARTER], bias=BIASES, bend=[THIRD, HALF, Fraction(5, 6)]),
    )


def cite_loss_with_bias(angle: Term, bend: Term) -> Theorem:
    """Return the claim as a fact for another proof, at this angle and bend in units of π/r."""
    return cite("loss-formula", _LOSS_FORMULA).at({centre: angle, _bend: bend})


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
