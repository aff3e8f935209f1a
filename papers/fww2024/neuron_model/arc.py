"""Which points a V-neuron calls positive: a wedge in the plane, and one arc of the unit circle.

The neuron has the unit normal n, the bias b and the bend θ. Its wedge has the apex P = bn and the
half-angle θ around n. A point X has the coordinates u along n and v across n, counted from P. A
point of the circle is given by its angle x from n. For |b| ≤ 1, the arc has the half-width
w = θ − arcsin(b sin θ). All angles are in radians.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. `times` multiplies two inequalities. `rewrite` replaces parts of a term by
their equals. `known(title, *values)` is a textbook theorem at these values.
docs/reference/theory.md explains all steps.

`signs(x)` says where sin x and cos x are positive or 0, and `symmetries(x)` has identities such as
sin(π − x) = sin x. `compare_sines(x, y)` says for which x in [−π, π] sin x ≥ sin y, given
|y| ≤ π/2.
"""

from fractions import Fraction

from neurodrift import Finding, for_all, theory
from neurodrift.theory import (
    Neuron, Term, Theorem, algebra, all_of, arcsin, b, cos, define, have, known, least, lemma, pi,
    real, rewrite, sin, sqrt, times,
)  # fmt: skip

from ..shared.constants import BIASES
from ..shared.sines import compare_sines, signs, symmetries
from ..shared.symbols import alpha, beta

theta = real(r"\theta", "the neuron's bend, in radians")
u = real("u", "the part of X − P along the neuron's normal n, for a point X and the apex P = bn")
v = real("v", "the part of X − P across n")
x = real("x", "the angle from the neuron's normal n to a point of the circle")

_DISTANCE = sqrt(u**2 + v**2)  # from the apex
IN_WEDGE = define(
    r"\mathcal{V}_{<\theta>}(<u>,\ <v>)",
    "the neuron calls the point X positive: the angle between n and X − P is at most θ",
    u >= _DISTANCE * cos(theta),
)
COVERED = define(
    r"\mathcal{P}_{<b>,\,<\theta>}(<x>)",
    "the neuron calls positive the point of the circle at the angle x from n",
    IN_WEDGE.at({u: cos(x) - b, v: sin(x)}),
)
_ARCSINE = arcsin(b * sin(theta))
WIDTH = define(
    r"w_{<b>}(<\theta>)",
    "the half-width of the arc that the neuron calls positive",
    theta - _ARCSINE,
)

IS_BEND = (theta >= 0) & (theta <= pi)
OFF_AXIS = (abs(x) > 0) & (abs(x) < pi)  # all points of the circle but n and −n
_IS_NEURON = all_of(b >= -1, b <= 1, IS_BEND)


def for_either_sign(term: Term, part: Term) -> list[Theorem]:
    """Prove that |part| in `term` can be written as part if part ≥ 0, and as −part if not."""
    return [rewrite(term, {abs(part): signed}) for signed in (part, -part)]


# A point is in the wedge iff u sin θ ≥ |v| cos θ, unless both v and sin θ are 0.
@lemma("The wedge")
def wedge() -> Theorem:
    """Let X − P make the angle γ in [0, π] with n. Then u sin θ − |v| cos θ is |X − P| sin(θ − γ),
    which has the sign of θ − γ, as cos γ − cos θ does. The solver shows this by algebra alone."""
    across = abs(v)
    sine = sin(theta)
    cosine = cos(theta)
    then = IN_WEDGE == (u * sine >= across * cosine)

    lengths = [_DISTANCE >= 0, _DISTANCE**2 == u**2 + across**2, sine**2 + cosine**2 == 1]
    is_not_degenerate = (across > 0) | (sine > 0)
    follows_from_lengths = algebra([*lengths, across >= 0, sine >= 0, is_not_degenerate], then)
    return have(
        [IS_BEND, (v != 0) | (sine != 0)],
        then,
        follows_from_lengths,
        known("The square root", u**2 + v**2),
        algebra([], u**2 + v**2 >= 0),
        known("The theorem of Pythagoras", theta),
        signs(theta),
        *for_either_sign(across**2, v),
    )


# The circle's point at x is positive iff sin(θ − |x|) ≥ b sin θ, for 0 < |x| < π.
@lemma("A point of the circle")
def on_the_circle() -> Theorem:
    """Put u = cos x − b and |v| = sin |x| in the wedge's inequality."""
    margin = (cos(x) - b) * sin(theta) - abs(sin(x)) * cos(theta)
    return have(
        [IS_BEND, OFF_AXIS],
        COVERED == (sin(theta - abs(x)) >= b * sin(theta)),
        wedge().at({u: cos(x) - b, v: sin(x)}),
        rewrite(margin, {cos(x): cos(abs(x)), abs(sin(x)): sin(abs(x))}),
        known("The sine of a difference", theta, abs(x)),
        symmetries(x),
        signs(abs(x)),
    )


# For |b| ≤ 1, |arcsin(b sin θ)| ≤ min(θ, π − θ), and its sine is b sin θ.
@lemma("The arcsine is small")
def arcsine_is_small() -> Theorem:
    """Its sine b sin θ is at most sin θ in size, so it is no larger than θ or π − θ."""
    acute = least(theta, pi - theta)
    sine_is_at_most_one = algebra(sin(theta) ** 2 + cos(theta) ** 2 == 1, sin(theta) <= 1)
    bias_shrinks_the_sine = [times(bound, sin(theta) >= 0) for bound in (b >= -1, b <= 1)]
    sines_order_the_angles = [compare_sines(_ARCSINE, level) for level in (acute, -acute)]
    return have(
        _IS_NEURON,
        (abs(_ARCSINE) <= acute) & (sin(_ARCSINE) == b * sin(theta)),
        known("The arcsine", b * sin(theta)),
        known("The theorem of Pythagoras", theta),
        sine_is_at_most_one,
        *bias_shrinks_the_sine,
        *sines_order_the_angles,
        signs(theta),
        symmetries(theta),
        symmetries(acute),
    )


# For 0 < x < π, sin(θ − x) ≥ b sin θ iff x ≤ w, with equality just at x = w. For
# y = arcsin(b sin θ), the three solutions of the equation are θ − x = y, π − y and −π − y.
@lemma("Where the edge meets the circle")
def edge_meets_circle() -> Theorem:
    """Compare the sines of θ − x and of the arcsine. As the arcsine is small, only one of the
    three solutions has 0 < x < π."""
    is_inside = sin(theta - x) >= b * sin(theta)
    is_on_edge = sin(theta - x) == b * sin(theta)
    return have(
        [_IS_NEURON, x > 0, x < pi],
        all_of(is_inside == (x <= WIDTH), is_on_edge == (x == WIDTH)),
        arcsine_is_small(),
        compare_sines(theta - x, _ARCSINE),
    )


# For |b| ≤ 1 and 0 < |x| < π, the point at x is positive iff |x| ≤ w. And 0 ≤ w ≤ π.
@lemma("A neuron covers one arc")
def covers_one_arc() -> Theorem:
    """It is centred on n, and has the half-width w."""
    return have(
        [_IS_NEURON, OFF_AXIS],
        all_of(COVERED == (abs(x) <= WIDTH), WIDTH >= 0, WIDTH <= pi),
        on_the_circle(),
        edge_meets_circle().at({x: abs(x)}),
        arcsine_is_small(),
    )


def check_definition_of_covered() -> Finding:
    """Check on sample neurons and points that `COVERED` agrees with the fitness function.

    The proofs use the first, and the fitness function uses `theory.is_positive`.
    """
    covered = COVERED.at({x: pi * alpha, theta: pi * beta})  # α and β are in units of π

    def definitions_agree(bias: Fraction, bend: Fraction, position: Fraction) -> bool:
        in_proofs: bool = theory.value(covered, {b: bias, beta: bend, alpha: position})
        neuron = Neuron(angle=Fraction(0), bias=bias, bend=bend)
        return in_proofs == theory.is_positive(neuron, position)

    return for_all(
        definitions_agree,
        bias=[Fraction(-4), *BIASES[::3]],  # −4, −0.99, 0 and 0.99
        bend=[Fraction(k, 20) for k in (1, 7, 13, 19)],
        position=[Fraction(k, 7) for k in (-6, -3, 1, 4)],
    )
