"""The half-width θ − arcsin(b sin θ) of the arc that a neuron of bend θ and bias b covers.

The bend is an angle from 0 to π, and the bias lies from −1 to 1. Unless the bias is 0, this formula
is most of the cost of a simulated iteration. So the sine and the arcsine are each looked up at a
knot, which is a nearby angle in a table, and corrected by a few terms of a series. That is faster
than libm, right to a few last places of a float, and keeps its digits where |b sin θ| nears 1.

`fused_multiply_add(a, b, c)` is a·b + c with a single rounding, which is the same on every machine.
"""

import math

import numpy as np

from neurodrift.impl.insides.instructions import fused_multiply_add
from neurodrift.impl.jit import inlined

_KNOTS = 256  # how many rows the first table has for each radian, and the second for sines 0 to 1

# Row k has the versine 1 − cos and the sine of the angle k/256.
_ANGLES = np.arange(2 * _KNOTS) / _KNOTS
_BY_ANGLE = np.column_stack([2 * np.sin(_ANGLES / 2) ** 2, np.sin(_ANGLES)])

# Row k serves the sines from k/256 to (k + 1)/256. It has the angle in the middle of theirs, with
# its sine and cosine. The angle of row 0 is 0 instead, so that a bias of 0 gives exactly θ.
_EDGES = np.arcsin(np.minimum(np.arange(_KNOTS + 2) / _KNOTS, 1))
_MIDDLES = np.append(0, _EDGES[2:] + _EDGES[1:-1]) / 2
_BY_SINE = np.column_stack([_MIDDLES, np.sin(_MIDDLES), np.cos(_MIDDLES)])


@inlined
def biased_half_width(circle: int, bend: int, bias: float, margin: float) -> int:
    """Return θ − arcsin(b sin θ). The bend and the result are in units, `circle` to a full turn.

    `margin` is 1 − |b|. With it, 1 − |b| sin θ is a sum of two positive terms, and loses no digits.
    The result is kept from 0 to half the circle, which rounding could take it past.
    """
    from_right_angle = abs((circle >> 2) - bend) * (math.tau / circle)
    versine = _versine(from_right_angle)  # 1 − sin θ
    below_one = fused_multiply_add(abs(bias), versine, margin)  # 1 − |b| sin θ
    sine = fused_multiply_add(-abs(bias), versine, abs(bias))  # |b| sin θ
    cosine = math.sqrt(fused_multiply_add(below_one, sine, below_one))  # √((1 − sine)(1 + sine))
    narrowing = int(_arcsine(sine, cosine) * math.copysign(circle / math.tau, bias))
    return min(max(bend - narrowing, 0), circle >> 1)


@inlined
def _versine(angle: float) -> float:
    """Return the versine, vers(angle) = 1 − cos(angle), for an angle from 0 to π/2.

    With the knot k just below the angle and the rest x, it is vers k + cos k·vers x + sin k·sin x.
    """
    index = np.uint64(np.int64(angle * _KNOTS))
    rest = fused_multiply_add(np.floor(angle * _KNOTS), -1 / _KNOTS, angle)
    square = rest * rest
    # sin x ≈ x − x³/3! + x⁵/5!
    rest_sine = fused_multiply_add(rest * square, fused_multiply_add(square, 1 / 120, -1 / 6), rest)
    # vers x ≈ x²/2! − x⁴/4! + x⁶/6!
    rest_versine = square * fused_multiply_add(
        square, fused_multiply_add(square, 1 / 720, -1 / 24), 1 / 2
    )
    knot_versine = _BY_ANGLE[index, 0]
    knot_sine = _BY_ANGLE[index, 1]
    return float(
        fused_multiply_add(
            knot_sine, rest_sine, fused_multiply_add(1 - knot_versine, rest_versine, knot_versine)
        )
    )


@inlined
def _arcsine(sine: float, cosine: float) -> float:
    """Return the angle from 0 to π/2 that has this sine and this cosine.

    With a knot k near the angle and x = sin(angle − k), it is k + arcsin x, where
    arcsin x = x + x³/6 + 3x⁵/40 + 5x⁷/112 + 35x⁹/1152 + ... The knot is found from the sine alone,
    while the processor still works on the cosine.
    """
    index = np.uint64(np.int64(sine * _KNOTS))
    knot_sine = _BY_SINE[index, 1]
    knot_cosine = _BY_SINE[index, 2]
    rest = fused_multiply_add(-cosine, knot_sine, sine * knot_cosine)  # x, which is at most 0.045
    square = rest * rest
    low_terms = fused_multiply_add(square, 3 / 40, 1 / 6)
    high_terms = fused_multiply_add(square, 35 / 1152, 5 / 112)
    cube = rest * square
    series = fused_multiply_add(square * square, high_terms, low_terms)  # (arcsin x − x)/x³
    knot = _BY_SINE[index, 0]
    return float(fused_multiply_add(cube, series, knot + rest))
