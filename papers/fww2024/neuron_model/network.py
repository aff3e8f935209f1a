"""Sections 2.1 and 2.2: the V-neuron as a ReLU network, and with a straight bend as a perceptron.

The neuron has the angle φ, the unit normal n, the bias b and the bend θ in [0, π] (`IS_BEND`). It
calls positive (`IN_WEDGE`) a wedge with the apex P = bn and the half-angle θ around n. A point
X = (x₁, x₂) has the coordinates u along n and v across n, counted from P. Each edge of the wedge
bounds a half-plane, in which h₁ or h₂ is positive. The *straight* bend π/2 makes the wedge itself a
half-plane, which is the perceptron that the algorithm NA evolves.

Angles are in radians, but in units of π for `theory.is_positive`, the test that the fitness
function applies to a point of the circle.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. `times` multiplies two inequalities. `rewrite` replaces parts of a term by
their equals. `known(title, *values)` is a textbook theorem at these values. `signs(x)` says where
sin x and cos x are positive or 0. `either(cond, u, v)` is u if the condition holds, and else v.
docs/reference/theory.md explains all steps.
"""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from neurodrift import Effort, Finding, claim, for_all, theory
from neurodrift.theory import (
    Neuron, Statement, Term, Theorem, algebra, all_of, b, cos, define, either, greatest, have,
    known, least, lemma, pi, real, rewrite, sin, sqrt, times,
)  # fmt: skip

from ..shared.constants import BIASES, HALF
from ..shared.sines import bounds_on_pi, signs
from .arc import IN_WEDGE, IS_BEND, for_either_sign, theta, u, v, wedge

# The neurons and points on which both claims are also checked, in units of π.
_ANGLES = [Fraction(k, 7) for k in (0, 3, 11)]
_POSITIONS = [Fraction(2 * k + 1, 23) for k in range(23) if k != 11]  # on no neuron's edge


def _relu(value: Term) -> Term:
    return greatest(value, 0)


_H_1 = define("h_1", "positive on the inner side of one edge", u * sin(theta) + v * cos(theta))
_H_2 = define("h_2", "the same for the other edge", u * sin(theta) - v * cos(theta))
_G_1 = define("g_1", "an output of the first layer", _relu(_H_1))
_G_2 = define("g_2", "its other output", _relu(_H_2))
_SUM = _relu(_G_1 + _G_2)
_GAP = define(
    "g", "the sum of two outputs of the second layer", _relu(_G_1 - _G_2) + _relu(_G_2 - _G_1)
)
_SIGNED_GAP = define(
    r"g_\pm", "the same, with the sign of its two weights", either(theta <= pi / 2, -_GAP, _GAP)
)
_OUTPUT = define("z", "the output of the network in Figure 1", _relu((_SUM + _SIGNED_GAP) / 2))
_EXTREME = define(
    "m",
    "the minimum of the two half-planes, or their maximum",
    either(theta <= pi / 2, least(_H_1, _H_2), greatest(_H_1, _H_2)),
)


# The network's output is z = max(m, 0).
@lemma("What the network computes")
def _network_is_extreme() -> Theorem:
    """As g = |g₁ − g₂|, the minimum of g₁ and g₂ is (g₁ + g₂ − g)/2. With +g it is the maximum."""
    return have([], _OUTPUT == _relu(_EXTREME))


# Where h₁ and h₂ are not 0, m > 0 iff the point is in the wedge.
@lemma("The wedge from two half-planes")
def _extreme_is_wedge() -> Theorem:
    """The cosine changes its sign at θ = π/2, so m is u sin θ − |v| cos θ on both sides."""
    cosine = cos(theta)
    signs_of_product = [
        times(sign_of_v, sign_of_cosine)
        for sign_of_v in (v >= 0, v <= 0)
        for sign_of_cosine in (cosine >= 0, cosine <= 0)
    ]
    return have(
        [IS_BEND, _H_1 != 0, _H_2 != 0],
        (_EXTREME > 0) == IN_WEDGE,
        wedge(),  # a point is in the wedge iff u sin θ ≥ |v| cos θ
        *for_either_sign(abs(v) * cosine, v),  # |v| cos θ is ±v cos θ, by the sign of v
        *signs_of_product,
        rewrite(u * sin(theta), {sin(theta): 0}),  # `wedge` excludes v = sin θ = 0, where h₁ = 0
        signs(theta),
    )


_NETWORK = Statement(
    given=[IS_BEND, _H_1 != 0, _H_2 != 0],
    then=all_of(_OUTPUT == greatest(_EXTREME, 0), (_OUTPUT > 0) == IN_WEDGE),
    # `cases` lists test values for the variables, which need not meet `given`.
    cases={theta: [k * pi / 6 for k in range(-1, 8)], u: [-3, -1, 0, 1, 3], v: [-2, 0, 1]},
)


@claim("relu-network", source="Section 2.1, Figure 1", formula=_NETWORK)
def relu_network(effort: Effort) -> Finding:
    """A ReLU network computes the V-neuron: the minimum of two half-planes for θ ≤ π/2, and their
    maximum above.

    Checked off the two half-planes' boundaries, which have measure 0.
    """

    def network_agrees(angle: Fraction, bias: Fraction, bend: Fraction, x: Fraction) -> bool:
        output = _run_network(
            position=np.pi * x, angle=np.pi * angle, bend=np.pi * bend, bias=float(bias)
        )
        is_positive = bool(output > 1e-12)  # a smaller output is a rounded 0
        return is_positive == theory.is_positive(Neuron(angle, bias, bend), x)

    biases = [Fraction(-4), *BIASES[::3]]
    bends = [Fraction(k, 6) for k in range(7)]
    return effort.prove(_network_is_extreme(), _extreme_is_wedge()).backed_by(
        for_all(network_agrees, angle=_ANGLES, bias=biases, bend=bends, x=_POSITIONS)
    )


def _run_network(position: float, angle: float, bend: float, bias: float) -> float:
    """Return the output z of Figure 1's network at the circle's point with the angle `position`."""
    edge_normals = np.stack(
        [_unit_vector(angle + side * (np.pi / 2 - bend)) for side in (1, -1)], axis=1
    )
    from_apex = _unit_vector(position) - bias * _unit_vector(angle)
    first_layer = np.maximum(from_apex @ edge_normals, 0)  # g₁ and g₂
    # Its three units take g₁ + g₂, g₁ − g₂ and g₂ − g₁.
    second_layer = np.maximum(first_layer @ np.array([[1, 1, -1], [1, -1, 1]]), 0)
    sign = -1 if bend <= np.pi / 2 else 1  # the minimum of the half-planes, or their maximum
    return float(max(second_layer @ np.array([1, sign, sign]) / 2, 0))


def _unit_vector(angle: float) -> NDArray[np.float64]:
    return np.array([np.cos(angle), np.sin(angle)])


phi = real(r"\varphi", "the neuron's angle, so that its normal is n = (cos φ, sin φ)")
x_1 = real("x_1", "the first coordinate of a point X")
x_2 = real("x_2", "the second coordinate of X")
_FROM_APEX_1 = x_1 - b * cos(phi)
_FROM_APEX_2 = x_2 - b * sin(phi)
_ALONG = define("u_X", "u for this point", _FROM_APEX_1 * cos(phi) + _FROM_APEX_2 * sin(phi))
_ACROSS = define("v_X", "v for this point", _FROM_APEX_2 * cos(phi) - _FROM_APEX_1 * sin(phi))
_PROJECTION = x_1 * cos(phi) + x_2 * sin(phi)  # of X onto n, which a perceptron compares with b


# At θ = π/2, a point is in the wedge iff u ≥ 0.
@lemma("A straight wedge")
def _straight_wedge() -> Theorem:
    """The cosine of π/2 is 0."""
    right_side_vanishes = algebra(cos(pi / 2) == 0, sqrt(u**2 + v**2) * cos(pi / 2) == 0)
    is_half_plane = IN_WEDGE.at({theta: pi / 2}) == (u >= 0)
    return have([], is_half_plane, right_side_vanishes, signs(pi / 2), bounds_on_pi())


# The coordinate u of the point X is X·n − b.
@lemma("Along the normal")
def _along_the_normal() -> Theorem:
    """The normal has the length 1."""
    norm = sin(phi) ** 2 + cos(phi) ** 2
    norm_is_one = known("The theorem of Pythagoras", phi)
    return have([], _ALONG == _PROJECTION - b, norm_is_one, rewrite(b * norm, {norm: 1}))


_PERCEPTRON = Statement(
    then=IN_WEDGE.at({theta: pi / 2, u: _ALONG, v: _ACROSS}) == (_PROJECTION >= b),
    cases={phi: [0, 1, pi, 4], b: [-2, -HALF, 0, 1], x_1: [-1, 0, HALF, 1], x_2: [-1, 0, 2]},
)


@claim("bina-contains-na", source="Section 2.2", formula=_PERCEPTRON)
def bina_contains_na(effort: Effort) -> Finding:
    """With the bend π/2, a V-neuron is the perceptron of the (1+1) NA."""

    def perceptron_agrees(angle: Fraction, bias: Fraction, x: Fraction) -> bool:
        is_positive = np.cos(np.pi * float(x - angle)) >= bias
        return bool(is_positive) == theory.is_positive(Neuron(angle, bias, bend=HALF), x)

    proof = effort.prove(_straight_wedge().at({u: _ALONG, v: _ACROSS}), _along_the_normal())
    return proof.backed_by(for_all(perceptron_agrees, angle=_ANGLES, bias=BIASES, x=_POSITIONS))
