"""Fitness from its definition: cut the circle, and classify each piece.

Nothing here assumes a closed form. A cut too many does no harm, because each piece is classified
by the angle that defines the neuron.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import sympy

from neurodrift.theory.reals import (
    TIE, Real, approximate, compare, is_exact, mp, simplest, symbolic, to_mpf,
)  # fmt: skip

Arc = tuple[Real, Real]  # anticlockwise, from its start to its end


class Neuron(NamedTuple):
    angle: Real
    bias: Real
    bend: Real


def is_positive(neuron: Neuron, position: Real) -> bool:
    """Whether the point of the circle at `position` is within the bend, seen from the apex."""
    if neuron.bias == 0 and all(map(is_exact, (position, neuron.angle, neuron.bend))):
        return bool(abs((position - neuron.angle + 1) % 2 - 1) <= neuron.bend)
    offset = to_mpf(position) - to_mpf(neuron.angle)
    seen_at = mp.atan2(mp.sinpi(offset), mp.cospi(offset) - to_mpf(neuron.bias)) / mp.pi
    return bool(abs(seen_at) <= to_mpf(neuron.bend))


def contains(arcs: Iterable[Arc], position: Real) -> bool:
    point = approximate(position)
    ends = ((approximate(start), approximate(end)) for start, end in arcs)
    return any((point - start) % 2 <= end - start for start, end in ends)


def positive_arcs(network: Iterable[Neuron]) -> list[Arc]:
    """Arcs whose union is what the network calls positive."""
    return [
        (neuron.angle + start, neuron.angle + end)
        for neuron in network
        for start, end in _unrotated_arcs(neuron.bias, neuron.bend)
    ]


def wrong_arcs(problem: Sequence[Arc], network: Iterable[Neuron]) -> list[Arc]:
    """Where the network and the problem disagree."""
    positive = positive_arcs(network)
    labelled, called = _approximated(problem), _approximated(positive)
    cuts = [end for arc in (*problem, *positive) for end in arc]
    return _arcs_where(lambda x: contains(labelled, x) != contains(called, x), cuts)


def loss(problem: Sequence[Arc], network: Iterable[Neuron]) -> Real:
    lengths = (end - start for start, end in wrong_arcs(problem, network))
    return _recognised(simplest(sum(lengths, Fraction()) / 2))


def fitness(problem: Sequence[Arc], network: Iterable[Neuron]) -> Real:
    return 1 - loss(problem, network)


@lru_cache(maxsize=1 << 16)
def _unrotated_arcs(bias: Real, bend: Real) -> list[Arc]:
    neuron = Neuron(Fraction(), bias, bend)
    cuts = [side * crossing for crossing in _crossings(bias, bend) for side in (1, -1)]
    return _arcs_where(lambda x: is_positive(neuron, x), [*cuts, Fraction(1)])


def _crossings(bias: Real, bend: Real) -> list[Real]:
    """The line through the apex at angle θ meets the circle at x where sin(θ − x) = b sin θ."""
    if bias == 0:
        return [bend, bend - 1]
    if abs(bias) == 1:
        return [(1 - bias) / 2, 2 * bend - (1 + bias) / 2]
    sine = symbolic(bias) * sympy.sin(sympy.pi * symbolic(bend))
    if compare(abs(approximate(sine)), 1 + TIE) > 0:
        return []
    turn = simplest(sympy.asin(sine) / sympy.pi)
    return [bend - turn, bend + turn - 1]


def _arcs_where(inside: Callable[[Fraction], bool], cuts: Iterable[Real]) -> list[Arc]:
    """The maximal arcs of [0, 2] on which `inside` holds, if it changes only at the cuts."""
    marks: list[tuple[Fraction, Real]] = [(Fraction(0), Fraction(0)), (Fraction(2), Fraction(2))]
    for cut in cuts:
        turns, position = divmod(approximate(cut), 2)
        marks.append((position, cut - 2 * turns if turns else cut))
    marks.sort(key=lambda mark: mark[0])
    arcs: list[Arc] = []
    was_inside = False
    for (low, start), (high, end) in pairwise(marks):
        if high - low > (0 if is_exact(start) and is_exact(end) else TIE):
            is_inside = inside((low + high) / 2)
            if is_inside:
                arcs.append((arcs.pop()[0] if was_inside else start, end))
            was_inside = is_inside
    return arcs


def _approximated(arcs: Iterable[Arc]) -> list[Arc]:
    return [(approximate(start), approximate(end)) for start, end in arcs]


def _recognised(value: Real) -> Real:
    """Find the rational in a sum of arcsines such as asin(3/5) + asin(4/5), which sympy leaves."""
    if isinstance(value, Fraction) or len(value.atoms(sympy.asin)) < 2:
        return value
    rational, rest = value.as_coeff_Add()
    candidate = approximate(rest).limit_denominator(10**6)
    return simplest(rational) + candidate if compare(rest, candidate) == 0 else value
