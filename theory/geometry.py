"""Fitness from its definition: cut the circle into pieces, and classify each piece.

Positions and angles are in units of π, so the circle has the length 2. A problem is a list of the
arcs that it labels positive. A network calls a point positive if any of its neurons does.

Nothing here assumes a closed form. A cut too many does no harm, because each piece is classified
by the definition of a neuron, `is_positive`.

A `Real` is a fraction, for which `is_exact` holds, or a sympy expression. `approximate` turns
either into a fraction, with 130 digits. Irrationals within `TIE`, 10^−100, count as equal.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import sympy

from neurodrift.theory.reals import (
    TIE, Real, approximate, compare, is_exact, mp, to_fraction_if_rational, to_sympy, to_mpf,
)  # fmt: skip

Arc = tuple[Real, Real]  # anticlockwise, from its start to its end


class Neuron(NamedTuple):
    """A wedge in the plane, which calls positive the points of the unit circle that it covers."""

    angle: Real  # the direction in which the wedge opens
    bias: Real  # how far its apex lies from the centre, in that direction
    bend: Real  # half of its opening, so 1/2 gives a half-plane


class _Cut(NamedTuple):
    """A position in [0, 2] at which the circle is cut."""

    approximate: Fraction
    exact: Real


def is_positive(neuron: Neuron, position: Real) -> bool:
    """Return whether the circle's point at `position` is within the bend, seen from the apex."""
    if neuron.bias == 0 and all(map(is_exact, (position, neuron.angle, neuron.bend))):
        signed_distance = (position - neuron.angle + 1) % 2 - 1
        return bool(abs(signed_distance) <= neuron.bend)
    offset = to_mpf(position) - to_mpf(neuron.angle)
    seen_at = mp.atan2(mp.sinpi(offset), mp.cospi(offset) - to_mpf(neuron.bias)) / mp.pi
    return bool(abs(seen_at) <= to_mpf(neuron.bend))


def contains(arcs: Iterable[Arc], position: Real) -> bool:
    """Return whether the position lies on one of the arcs, whose ends belong to them."""
    point = approximate(position)
    return any((point - start) % 2 <= end - start for start, end in map(_approximate_arc, arcs))


def positive_arcs(network: Iterable[Neuron]) -> list[Arc]:
    """Return arcs whose union is what the network calls positive."""
    return [
        (neuron.angle + start, neuron.angle + end)
        for neuron in network
        for start, end in _unrotated_arcs(neuron.bias, neuron.bend)
    ]


def wrong_arcs(problem: Sequence[Arc], network: Iterable[Neuron]) -> list[Arc]:
    """Return the arcs on which the network and the problem disagree."""
    predicted = positive_arcs(network)
    # The ends are approximated once here, and not again for every piece.
    labelled_positive = [_approximate_arc(arc) for arc in problem]
    called_positive = [_approximate_arc(arc) for arc in predicted]

    def is_wrong(position: Fraction) -> bool:
        return contains(labelled_positive, position) != contains(called_positive, position)

    ends = [end for arc in (*problem, *predicted) for end in arc]
    return _arcs_where(is_wrong, ends)


def loss(problem: Sequence[Arc], network: Iterable[Neuron]) -> Real:
    """Return the share of the circle that the network gets wrong."""
    lengths = (end - start for start, end in wrong_arcs(problem, network))
    share = sum(lengths, Fraction()) / 2
    return _recognise_rational(to_fraction_if_rational(share))


def fitness(problem: Sequence[Arc], network: Iterable[Neuron]) -> Real:
    """Return the share of the circle that the network gets right."""
    return 1 - loss(problem, network)


@lru_cache(maxsize=1 << 16)
def _unrotated_arcs(bias: Real, bend: Real) -> list[Arc]:
    """Return the arcs that a neuron with the angle 0 calls positive."""
    neuron = Neuron(Fraction(), bias, bend)
    cuts = []
    for crossing in _crossings(bias, bend):
        cuts += [crossing, -crossing]  # the wedge's other side is the mirror image
    cuts.append(Fraction(1))  # the point opposite the neuron's direction
    return _arcs_where(lambda position: is_positive(neuron, position), cuts)


def _crossings(bias: Real, bend: Real) -> list[Real]:
    """Return where the line along one side of the wedge meets the circle, if the angle is 0.

    These are the positions x with sin(θ − x) = b sin θ, for the bend θ and the bias b.
    """
    if bias == 0:
        return [bend, bend - 1]
    if abs(bias) == 1:  # the apex lies on the circle
        return [(1 - bias) / 2, 2 * bend - (1 + bias) / 2]
    sine = to_sympy(bias) * sympy.sin(sympy.pi * to_sympy(bend))
    misses_the_circle = compare(abs(approximate(sine)), 1 + TIE) > 0
    if misses_the_circle:
        return []
    arcsine = to_fraction_if_rational(sympy.asin(sine) / sympy.pi)
    return [bend - arcsine, bend + arcsine - 1]


def _arcs_where(condition: Callable[[Fraction], bool], changes: Iterable[Real]) -> list[Arc]:
    """Return the maximal arcs of [0, 2] that meet a condition, which changes only at `changes`."""
    arcs: list[Arc] = []
    continues_an_arc = False
    for start, end in pairwise(_sorted_cuts(changes)):
        resolution = 0 if is_exact(start.exact) and is_exact(end.exact) else TIE
        if end.approximate - start.approximate <= resolution:  # the piece is empty
            continue
        holds = condition((start.approximate + end.approximate) / 2)
        if holds and continues_an_arc:
            earlier_start, _ = arcs.pop()
            arcs.append((earlier_start, end.exact))
        elif holds:
            arcs.append((start.exact, end.exact))
        continues_an_arc = holds
    return arcs


def _sorted_cuts(positions: Iterable[Real]) -> list[_Cut]:
    """Return cuts at 0, at 2, and at each of the positions modulo 2, in order."""
    cuts = [_Cut(Fraction(0), Fraction(0)), _Cut(Fraction(2), Fraction(2))]
    for position in positions:
        turns, remainder = divmod(approximate(position), 2)
        exact_remainder = position - 2 * turns if turns else position
        cuts.append(_Cut(remainder, exact_remainder))
    return sorted(cuts, key=lambda cut: cut.approximate)


def _approximate_arc(arc: Arc) -> tuple[Fraction, Fraction]:
    start, end = arc
    return approximate(start), approximate(end)


def _recognise_rational(value: Real) -> Real:
    """Return a `Fraction` for a sum of arcsines that is rational, and any other value unchanged.

    sympy does not see that asin(3/5) + asin(4/5) is π/2.
    """
    if isinstance(value, Fraction) or len(value.atoms(sympy.asin)) < 2:
        return value
    rational, rest = value.as_coeff_Add()  # value = rational + rest
    candidate = approximate(rest).limit_denominator(10**6)
    return to_fraction_if_rational(rational) + candidate if compare(rest, candidate) == 0 else value
