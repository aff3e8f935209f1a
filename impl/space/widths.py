"""The half-width θ − arcsin(b sin θ) in whole units, to a few last places of a float.

With bias this is most of an iteration's cost. A table and a few terms of a series are faster than
libm's sine and arcsine, and keep their digits where the arcsine's argument nears ±1.
"""

import math

import numpy as np

from neurodrift.impl.insides.instructions import fused
from neurodrift.impl.jit import inlined

_STEPS = 256  # knots to a radian, and to a unit of sine
_ANGLES = np.arange(2 * _STEPS) / _STEPS
_BY_ANGLE = np.column_stack([2 * np.sin(_ANGLES / 2) ** 2, np.sin(_ANGLES)])  # versine and sine
_EDGES = np.arcsin(np.minimum(np.arange(_STEPS + 2) / _STEPS, 1))
_MIDDLES = np.append(0, _EDGES[2:] + _EDGES[1:-1]) / 2  # from 0, so that no bias is exactly no turn
_BY_SINE = np.column_stack([_MIDDLES, np.sin(_MIDDLES), np.cos(_MIDDLES)])


@inlined
def biased_width(circle: int, bend: int, bias: float, margin: float) -> int:
    """`margin` is 1 − |bias|."""
    versine = _versine(abs((circle >> 2) - bend) * (math.tau / circle))  # 1 − sin θ
    below_one, sine = fused(abs(bias), versine, margin), fused(-abs(bias), versine, abs(bias))
    angle = _arcsine(sine, math.sqrt(fused(below_one, sine, below_one)))
    turn = int(angle * math.copysign(circle / math.tau, bias))
    return min(max(bend - turn, 0), circle >> 1)


@inlined
def _versine(angle: float) -> float:
    """1 − cos, for an angle from 0 to π/2."""
    index = np.uint64(np.int64(angle * _STEPS))
    rest = fused(np.floor(angle * _STEPS), -1 / _STEPS, angle)
    square = rest * rest
    odd = fused(rest * square, fused(square, 1 / 120, -1 / 6), rest)
    even = square * fused(square, fused(square, 1 / 720, -1 / 24), 1 / 2)
    versine, sine = _BY_ANGLE[index, 0], _BY_ANGLE[index, 1]
    return float(fused(sine, odd, fused(1 - versine, even, versine)))


@inlined
def _arcsine(sine: float, cosine: float) -> float:
    """The knot is found from the sine alone, while the processor still works on the cosine."""
    index = np.uint64(np.int64(sine * _STEPS))
    rest = fused(-cosine, _BY_SINE[index, 1], sine * _BY_SINE[index, 2])  # at most 0.045
    square = rest * rest
    low, high = fused(square, 3 / 40, 1 / 6), fused(square, 35 / 1152, 5 / 112)
    return float(fused(rest * square, fused(square * square, high, low), _BY_SINE[index, 0] + rest))
