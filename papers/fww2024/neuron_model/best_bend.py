"""Sections 2.3 and 3.2: at every bias b in (−1, 1), one bend θ* fits Fraction_c perfectly.

A neuron calls positive a wedge with the half-angle θ, its *bend*, whose apex is b times its
unit normal. Fraction_c labels an arc of the unit circle positive whose share of the circle is
c, and Half is c = 1/2. The neuron's normal points at the centre of that arc, and x is the angle
from there to a point of the circle. So the problem's arc is |x| ≤ cπ. The neuron calls positive
(`COVERED`) the arc |x| ≤ w, for w = θ − arcsin(b sin θ) (`WIDTH`), by the lemma `covers_one_arc`.
The proof solves w = cπ for θ.

Angles are in radians, but a `Neuron` and `theory.best_bend`, which computes θ* in numbers, have
them in units of π. `IS_BEND` is 0 ≤ θ ≤ π, and `OFF_AXIS` is 0 < |x| < π.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. `times` multiplies two inequalities. `known(title, *values)` is a textbook
theorem at these values. `signs(x)` says where sin x and cos x are positive or 0.
docs/reference/theory.md explains all steps.
"""

import math
from fractions import Fraction

from neurodrift import Effort, Finding, claim, for_all, theory
from neurodrift.theory import (
    Neuron, Statement, Term, Theorem, algebra, all_of, arccot, b, c, cos, define, have, known,
    lemma, pi, sin, times,
)  # fmt: skip

from ..shared.constants import BIASES, HALF, PROBLEM_SHARES, THIRD
from ..shared.sines import bounds_on_pi, signs
from ..shared.type_names import Comparison
from .arc import (
    COVERED, IS_BEND, OFF_AXIS, WIDTH, check_definition_of_covered, covers_one_arc,
    edge_meets_circle, theta, x,
)  # fmt: skip

_END = c * pi  # of the problem's arc
_COTANGENT = (cos(_END) - b) / sin(_END)
BEST_BEND = define(
    r"\theta^*",
    "arctan(sin cπ / (cos cπ − b)) on the branch in [0, π], which is where the arccotangent lies",
    arccot(_COTANGENT),
)


def _end_in_range() -> Theorem:
    """Prove that cπ lies strictly between 0 and π, so that its sine is positive."""
    return have(
        [c > 0, c < 1],
        all_of(_END > 0, _END < pi, sin(_END) > 0),
        times(pi > 0, c > 0),
        times(pi > 0, c < 1),
        bounds_on_pi(),
        signs(_END),
    )


def _sine_of_difference(other_angle: Term) -> Term:
    """Return sin(θ − other_angle), written out by the addition theorem."""
    return sin(theta) * cos(other_angle) - cos(theta) * sin(other_angle)


# The wedge's edge meets the circle at cπ, that is sin(θ − cπ) = b sin θ, iff θ = θ*. And
# 0 < θ* < π.
@lemma("The edge through the arc's end")
def _edge_through_the_end() -> Theorem:
    """Divided by sin cπ, the equation says that cot θ = cot θ*, or sin(θ − θ*) = 0."""
    meets_the_end = sin(theta - _END) == b * sin(theta)
    has_cotangent = cos(theta) == _COTANGENT * sin(theta)
    meeting_fixes_cotangent = algebra(
        sin(_END) > 0, (_sine_of_difference(_END) == b * sin(theta)) == has_cotangent
    )
    cotangent_fixes_bend = algebra(
        [sin(BEST_BEND) > 0, cos(BEST_BEND) == _COTANGENT * sin(BEST_BEND)],
        (_sine_of_difference(BEST_BEND) == 0) == has_cotangent,
        _COTANGENT,
    )
    return have(
        [c > 0, c < 1, IS_BEND],
        all_of(meets_the_end == (theta == BEST_BEND), BEST_BEND > 0, BEST_BEND < pi),
        meeting_fixes_cotangent,
        cotangent_fixes_bend,
        known("The sine of a difference", theta, _END),
        known("The sine of a difference", theta, BEST_BEND),
        known("The arccotangent", _COTANGENT),
        signs(BEST_BEND),
        signs(theta - BEST_BEND),
        _end_in_range(),
    )


# For |b| ≤ 1, w = cπ iff θ = θ*. And 0 < θ* < π.
@lemma("The bend that fits")
def _bend_that_fits() -> Theorem:
    """The neuron's arc is as wide as the problem's just if its edge passes through the end."""
    return have(
        [c > 0, c < 1, b >= -1, b <= 1, IS_BEND],
        all_of((WIDTH == _END) == (theta == BEST_BEND), BEST_BEND > 0, BEST_BEND < pi),
        edge_meets_circle().at({x: _END}),  # sin(θ − x) = b sin θ iff x = w
        _edge_through_the_end(),
        _end_in_range(),
    )


def _best_bend_is_perfect(c: Fraction, bias: Fraction) -> Comparison:
    """Return the equation that the neuron with the angle cπ and the bend θ* has the fitness 1."""
    neuron = Neuron(angle=c, bias=bias, bend=theory.best_bend(c, bias))
    return theory.fitness(theory.fraction_arcs(c), [neuron]), "==", 1


_BEST_BEND_FITS = Statement(
    given=[c > 0, c < 1, b >= -1, b <= 1, IS_BEND, OFF_AXIS],
    then=all_of(
        COVERED == (abs(x) <= WIDTH),
        (WIDTH == c * pi) == (theta == BEST_BEND),
        BEST_BEND > 0,
        BEST_BEND < pi,
    ),
    # `cases` lists test values for the variables, which need not meet `given`.
    cases={
        c: [0, Fraction(1, 10), Fraction(4, 5), 1],
        b: [-2, -1, Fraction(-99, 100), 0, Fraction(19, 20), 1, 2],
        theta: [-1, 0, 1, BEST_BEND, pi, 4],
        x: [-3, 0, c * pi, 6],
    },
)


@claim("bend-optimum", source="Section 3.2", formula=_BEST_BEND_FITS)
def bend_optimum(effort: Effort) -> Finding:
    """At the bias b, the best bend is arctan(sin cπ / (cos cπ − b)), on the branch in [0, π].

    The neuron covers an arc around its normal, and that is as wide as the problem's at this bend
    alone. The branch is that of atan2. The principal one is wrong when b > cos cπ.
    """

    def is_the_bend_of_the_proof(share: Fraction, bias: Fraction) -> bool:
        in_proof = theory.value(BEST_BEND / pi, {c: share, b: bias})
        return math.isclose(theory.best_bend(share, bias), in_proof)

    finding = effort.prove(covers_one_arc(), _bend_that_fits()).backed_by(
        for_all(_best_bend_is_perfect, c=PROBLEM_SHARES, bias=BIASES),
        for_all(is_the_bend_of_the_proof, share=PROBLEM_SHARES, bias=BIASES),
    )
    degrees = 180 * float(theory.best_bend(c=HALF, bias=HALF))
    principal = math.degrees(math.atan(math.tan(math.radians(degrees))))
    return finding.saying(
        f"On Half at b = 1/2 it is {degrees:.2f}°, "
        f"where the principal branch gives {principal:.2f}°."
    )


_PERFECT = Statement(
    given=[c > 0, c < 1, b > -1, b < 1, OFF_AXIS],
    then=all_of(
        BEST_BEND > 0, BEST_BEND < pi, COVERED.at({theta: BEST_BEND}) == (abs(x) <= c * pi)
    ),
    covers=[c > 0, 2 * c <= 1, abs(b) < 1, x != 0, abs(x) < pi],
    cases={
        c: [0, Fraction(1, 10), HALF, Fraction(9, 10), 1],
        b: [-2, *BIASES, 2],
        x: [-3, -c * pi, Fraction(1, 100), c * pi - Fraction(1, 100), c * pi + Fraction(1, 100), 6],
    },
)


@claim("optimum-at-any-bias", source="Section 2.3, Figure 3", formula=_PERFECT)
def optimum_at_any_bias(effort: Effort) -> Finding:
    """For every bias in (−1, 1), some real angle and bend are perfect on Fraction_c.

    Take the angle cπ. Then the problem's arc is |x| ≤ cπ, and at the bend θ* the neuron calls just
    those points positive. The two points on its axis are left out, as they have no length.
    Figure 3's two examples are rounded, as its caption says, so they are not quite perfect.
    """
    proof = effort.prove(
        covers_one_arc().at({theta: BEST_BEND}),
        _bend_that_fits().at({theta: BEST_BEND}),
        _bend_that_fits().at({theta: 0}),  # any bend serves to show that θ* lies in (0, π)
        bounds_on_pi(),
    )
    finding = proof.backed_by(
        for_all(_best_bend_is_perfect, c=PROBLEM_SHARES, bias=BIASES), check_definition_of_covered()
    )
    examples = [
        Neuron(angle=HALF, bias=HALF, bend=2 * THIRD),
        Neuron(angle=HALF, bias=-HALF, bend=THIRD),
    ]
    scores = [float(theory.fitness(theory.fraction_arcs(HALF), [neuron])) for neuron in examples]
    return finding.saying(
        f"Figure 3's examples score {scores[0]:.6f} and {scores[1]:.6f}.", figure_3=scores
    )
