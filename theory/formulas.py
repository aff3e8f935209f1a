"""Closed forms for the loss of one neuron on the problem Fraction_c.

Angles are in units of π, so the circle has the length 2. Fraction_c labels positive the arc with
the centre c and the half-width c. A neuron is a wedge that opens towards its angle. Its bend θ is
half of its opening, and its bias b is the distance of its apex from the circle's centre. It calls
positive the arc that it covers, and its loss is the share of the circle where the two arcs differ.

The piecewise-linear formulas take the minimum and the maximum as the arguments `least` and
`greatest`. So the very formula that is tested on numbers can also be built from symbolic terms, to
stand in a proof. Lemma 3.2 is that of the paper under study.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

import sympy

from neurodrift.theory.geometry import Arc, Neuron
from neurodrift.theory.reals import Real, maximum, minimum, to_fraction_if_rational, to_sympy

Extremum = Callable[..., Real]  # the minimum or the maximum, of numbers or of terms


@lru_cache(maxsize=1 << 16)
def half_width(bias: Real, bend: Real) -> Real:
    """Return the half-width w = θ − arcsin(b sin θ) of a neuron's arc, for a bias |b| ≤ 1."""
    if bias == 0:
        return bend
    if abs(bias) == 1:  # arcsin(sin θ) is the smaller of θ and π − θ
        return bend - bias * minimum(bend, 1 - bend)
    sine = to_sympy(bias) * sympy.sin(sympy.pi * to_sympy(bend))
    return to_fraction_if_rational(bend - sympy.asin(sine) / sympy.pi)


def angle_distance(left: Fraction, right: Fraction) -> Fraction:
    """Return the distance of two angles, the shorter way around the circle."""
    return min((left - right) % 2, (right - left) % 2)


def fraction_arcs(c: Fraction) -> list[Arc]:
    """Return the arcs that the problem Fraction_c labels positive: the one from 0 to 2c."""
    return [(Fraction(0), 2 * c)]


def width_and_angle_errors(arc: Arc, neuron: Neuron, r: int) -> tuple[Real, Real]:
    """Return how far the neuron's arc is from this arc, in half-width and in centre.

    The paper calls the two errors X and Y. Both are in units of π/r, for the resolution r.
    """
    start, end = arc
    excess_width = half_width(neuron.bias, neuron.bend) - (end - start) / 2
    width_error = maximum(excess_width, -excess_width)
    angle_error = angle_distance(neuron.angle, (start + end) / 2)
    return r * width_error, r * angle_error


def overlap_loss(c: Real, offset: Real, width: Real, greatest: Extremum = maximum) -> Real:
    """Return the loss as Lemma 3.2 prints it: the larger of the offset and the half-width's error.

    `offset` is the distance of the two arcs' centres, and `width` the neuron's half-width. The
    formula is right where the arcs overlap, and do not together cover the circle.
    """
    return greatest(offset, width - c, c - width)


def arc_loss(
    c: Real,
    offset: Real,
    width: Real,
    least: Extremum = minimum,
    greatest: Extremum = maximum,
) -> Real:
    """Return the loss, whether the arcs overlap, are disjoint, or together cover the circle.

    `offset` is the distance of the two arcs' centres, and `width` the neuron's half-width.
    """
    if_overlapping = overlap_loss(c, offset, width, greatest)
    if_disjoint = width + c
    if_covering = 2 - width - c
    return least(if_overlapping, if_disjoint, if_covering)


def closed_loss(c: Fraction, neuron: Neuron) -> Real:
    """Return the loss on Fraction_c of a neuron with a bias |b| ≤ 1, by `arc_loss`."""
    return arc_loss(c, angle_distance(neuron.angle, c), half_width(neuron.bias, neuron.bend))


def best_bend(c: Real, bias: Real) -> Real:
    """Return the bend that gives a neuron with the bias b the half-width c.

    That is arctan(sin cπ / (cos cπ − b)), on the branch in [0, π].
    """
    end = sympy.pi * to_sympy(c)
    return to_fraction_if_rational(
        sympy.atan2(sympy.sin(end), sympy.cos(end) - to_sympy(bias)) / sympy.pi
    )
