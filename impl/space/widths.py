"""The half-width θ − arcsin(b sin θ) in whole units, to a few last places of a float.

With bias this is most of an iteration's cost. A table and three terms of a series take half the
time of libm's sine and arcsine, and keep their digits where the arcsine's argument nears ±1.
"""

import math

import numpy as np

from neurodrift.impl.jit import inlined

_STEPS = 256  # to a unit, so that what the series get is below 0.003
_KNOTS = np.arange(2 * _STEPS) / _STEPS
_SINES, _COSINES = np.sin(_KNOTS), np.cos(_KNOTS)
_ARCSINES, _ROOTS = np.arcsin(_KNOTS[:_STEPS]), np.sqrt(1 - _KNOTS[:_STEPS] ** 2)


@inlined
def biased_width(circle: int, bend: int, bias: float, one_less_bias_squared: float) -> int:
    quarter = circle >> 2
    from_straight = abs(quarter - bend)
    small, large = _sine_and_cosine(
        min(from_straight, quarter - from_straight) * (math.tau / circle)
    )
    is_near_straight = 2 * from_straight < quarter
    sine, cosine = (large, small) if is_near_straight else (small, large)
    opposite = abs(bias) * sine
    adjacent = math.sqrt(cosine * cosine + one_less_bias_squared * sine * sine)
    angle = _arcsine(min(opposite, adjacent), max(opposite, adjacent))
    units = int(angle * (circle / math.tau))
    turn = units if opposite < adjacent else quarter - units
    return min(max(bend - turn if bias > 0 else bend + turn, 0), circle >> 1)


@inlined
def _sine_and_cosine(angle: float) -> tuple[float, float]:
    knot = np.uint64(np.int64(angle * _STEPS + 0.5))
    rest = angle - _KNOTS[knot]
    square = rest * rest
    sine = rest - rest * square * (1 / 6 - square * (1 / 120))
    versine = square * (1 / 2 - square * (1 / 24))
    return (
        _SINES[knot] + (_COSINES[knot] * sine - _SINES[knot] * versine),
        _COSINES[knot] - (_SINES[knot] * sine + _COSINES[knot] * versine),
    )


@inlined
def _arcsine(sine: float, cosine: float) -> float:
    """For an angle of at most π/4."""
    knot = np.uint64(np.int64(sine * _STEPS + 0.5))
    rest = sine * _ROOTS[knot] - cosine * _KNOTS[knot]
    square = rest * rest
    return float(_ARCSINES[knot] + (rest + rest * square * (1 / 6 + square * (3 / 40))))
