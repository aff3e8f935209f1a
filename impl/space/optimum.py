"""Finds the point of the grid that has the least loss, which is what runs aim at by default.

A point, or state, is a row of integer genes from 0 to r that describe a network. Each neuron covers
an arc of the circle: its angle gives the centre, and its bend and bias the half-width. The problem
is a set of arcs too, and the loss is the size of the set on which the two disagree. In a `Space`,
`angles` or `bias` is None if that parameter is free, and so has a gene. An `Arc` is in units of π.
Losses and half-widths are in the grid's units, of which the circle has `grid.circle`.

There are three ways to search. One neuron is tried only where the ends of its arc are near the
problem's. A small grid is searched in full. For several neurons on a large grid, a perfect point,
one without loss, is put together from neurons that each fit an arc.
"""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from itertools import cycle, islice, product
from typing import NamedTuple

import numpy as np

from neurodrift.impl.arrays import Arc, Ints
from neurodrift.impl.space.grid import Space
from neurodrift.impl.space.loss import Loss, half_widths, losses

_Neuron = tuple[int, ...]  # its free genes, or () where no neuron was found

_STATES_AT_ONCE = 1 << 18
_NEARBY = range(-3, 5)  # what is added to an ideal angle's gene, which is rounded down
# How many losses can be computed in about two seconds.
_PLANE_BUDGET = 20_000_000
_QUADRATURE_BUDGET = 300_000  # of one neuron on a sphere, each of which is an integral
_CLOUD_BUDGET = 30_000  # of several neurons on a sphere, each of which is counted on a sample


class BestPoint(NamedTuple):
    """A grid point with its loss. These compare by loss first, so `min` picks the better one."""

    loss: Loss
    genes: tuple[int, ...]


def best_point(space: Space) -> BestPoint | None:
    """Return a point of least loss, or None if it is too costly to find."""
    if space.neurons == 1:
        best = _best_single_neuron(space)
        if best is not None:
            return best
    if space.state_count <= _evaluation_budget(space):
        return best_of_all(space)
    return _build_perfect_point(space)


def best_of_all(space: Space) -> BestPoint:
    """Return a point of least loss, by computing the loss of every point."""
    starts = range(0, space.state_count, _STATES_AT_ONCE)
    batches = (space.all_states(start, start + _STATES_AT_ONCE) for start in starts)
    return min(_best_among(space, states) for states in batches)


def _evaluation_budget(space: Space) -> int:
    """Return how many losses a search of this space may compute."""
    if space.dimension == 2:
        return _PLANE_BUDGET
    return _CLOUD_BUDGET if space.is_sampled else _QUADRATURE_BUDGET


def _best_among(space: Space, states: Ints) -> BestPoint:
    """Return the first of these states that has the least loss."""
    whole, part = losses(space, states).T
    least_in_whole = np.flatnonzero(whole == whole.min())
    index = least_in_whole[part[least_in_whole].argmin()]
    return BestPoint((int(whole[index]), int(part[index])), tuple(states[index].tolist()))


def _is_perfect(space: Space, best: BestPoint) -> bool:
    """Return whether the point's loss is no more than the grid's slack for rounding."""
    return best.loss <= (space.grid.slack, 0)


def _best_single_neuron(space: Space) -> BestPoint | None:
    """Return the best neuron, or None if a search near the problem's ends is unsure or too slow."""
    no_bias = space.r // 2  # the gene for a bias of 0, or the nearest to it
    best = _best_near_corners(space, bias_genes=np.array([no_bias]))
    if _is_perfect(space, best):
        return best
    if space.dimension > 2:
        return None
    has_free_bias = space.bias is None
    if not (has_free_bias and space.free_bend):
        return best
    # Both the bias and the bend set the half-width, so every bias has to be tried.
    # At each angle, the arc can reach to either end of each of the problem's arcs.
    corners = len(_promising_angles(space)) * 2 * len(space.arcs)
    evaluations_per_bias = corners * (space.r.bit_length() + 4)  # a bisection, and a few more
    if evaluations_per_bias * space.r > _PLANE_BUDGET:
        return None
    return _best_near_corners(space, bias_genes=np.arange(space.r + 1))


def _best_near_corners(space: Space, bias_genes: Ints) -> BestPoint:
    """Return the best neuron whose arc ends near the problem's ends.

    In the plane the loss is piecewise linear in the two ends of the neuron's arc. It has a corner
    only where one of them passes an end of the problem, so the best grid point lies near such a
    corner. If both the bias and the bend are free, only these `bias_genes` are tried.
    """
    names = space.gene_names
    states, ideal_half_widths = _corner_candidates(space, bias_genes)
    if "bend" in names:
        width_gene = names.index("bend")
    elif "bias" in names:
        width_gene = names.index("bias")
    else:
        return _best_among(space, states)
    _bisect_to_widths(space, states, width_gene, ideal_half_widths)
    one_before = states.copy()
    one_before[:, width_gene] = np.maximum(one_before[:, width_gene] - 1, 0)
    return min(_best_among(space, states), _best_among(space, one_before))


def _corner_candidates(space: Space, bias_genes: Ints) -> tuple[Ints, Ints]:
    """Return states at promising angles, and for each the half-width in units that it should get.

    That half-width takes one end of the arc to an end of the problem, or covers nothing or all.
    """
    names = space.gene_names
    grid = space.grid
    # On a sphere, the gene r/2 keeps the neuron's further angles at π/2, in the problem's plane.
    template = np.full((len(bias_genes), len(names)), space.r // 2)
    if space.bias is None:
        template[:, names.index("bias")] = bias_genes
    states = []
    ideal_half_widths = []
    for angle in _promising_angles(space):
        at_angle = template.copy()
        if "angle" in names:
            at_angle[:, names.index("angle")] = angle
        centre = 2 * angle * grid.bend_unit  # the angle 2π·gene/r, since a bend unit is π/r
        problem_ends = grid.pieces["start"][1:-1]
        offsets = {abs(int(end) - centre) for end in problem_ends}
        distances = [min(offset, grid.circle - offset) for offset in offsets]
        for half_width in {0, grid.circle // 2, *distances}:
            states.append(at_angle)
            ideal_half_widths.append(np.full(len(at_angle), half_width))
    return np.concatenate(states), np.concatenate(ideal_half_widths)


def _promising_angles(space: Space) -> set[int]:
    """Return the angle genes at which a neuron's arc can nearly end at the problem's ends."""
    if space.angles is not None:
        return {0}  # units are counted from the fixed angle
    ends = [end for arc in space.arcs for end in arc]  # in units of π, as all angles below are
    has_fixed_width = space.gene_names[-1] == "angle"  # no gene for a bias or a bend follows it
    if has_fixed_width:  # so only one end of the arc can fit
        any_state = np.zeros((1, len(space.moduli)), np.int64)
        half_width = Fraction(2 * int(half_widths(space, any_state)[0]), space.grid.circle)
        centres = {end + side * half_width for end, side in product(ends, (1, -1))}
    else:  # both ends fit halfway between two of the problem's, on either side of the circle
        centres = {(start + end) / 2 + side for start, end, side in product(ends, ends, (0, 1))}
    ideal_genes = [centre * space.r // 2 for centre in centres]
    return {(gene + shift) % space.r for gene, shift in product(ideal_genes, _NEARBY)}


def _bisect_to_widths(space: Space, states: Ints, gene: int, widths: Ints) -> None:
    """In each state, set `gene` to the first value that reaches its half-width in `widths`.

    The gene is the bend if that is free, and else the bias. If no value reaches it, the gene is r.
    """
    sign = 1 if space.free_bend else -1  # the bend widens the arc, and the bias narrows it
    low = np.zeros(len(states), np.int64)
    high = np.full(len(states), space.r)
    while (low < high).any():
        middle = (low + high) // 2
        states[:, gene] = middle
        has_reached = sign * (half_widths(space, states) - widths) >= 0
        low = np.where(has_reached, low, np.minimum(middle + 1, high))
        high = np.where(has_reached, middle, high)
    states[:, gene] = low


def _build_perfect_point(space: Space) -> BestPoint | None:
    """Return a point without loss, made of neurons that each fit an arc or a piece of one.

    Returns None if this fails, although such a point may exist.
    """
    if space.neurons == 1 or space.dimension > 2:
        return None
    neurons: list[_Neuron] = []
    if space.angles is not None:
        for arc, angle in zip(cycle(space.arcs), space.angles):
            neurons.append(_fitting_neuron(replace(space, angles=(angle,)), arc))
    else:
        for arc in space.arcs:
            neurons += _covering_neurons(space, arc)
    if not all(neurons) or len(neurons) > space.neurons:
        return None
    network = islice(cycle(neurons), space.neurons)  # spare neurons repeat the first ones
    genes = [gene for neuron in network for gene in neuron]
    best = _best_among(space, np.array([genes]))
    return best if _is_perfect(space, best) else None


def _covering_neurons(space: Space, arc: Arc) -> list[_Neuron]:
    """Return one neuron that fits the arc, or else two that cover it from its two ends.

    Either of the two is () if it was not found.
    """
    neuron = _fitting_neuron(space, arc)
    if neuron:
        return [neuron]
    start, end = arc
    # Without bias, the arcs that a neuron can cover from a given end differ in length by 4π/r, so
    # the next three shorter multiples of π/r are tried. With a fixed bend, the only length is π.
    nearly_all = [end - start - Fraction(less, space.r) for less in (1, 2, 3)]
    lengths = [length for length in (Fraction(1), *nearly_all) if 0 < length < end - start]
    from_start = [(start, start + length) for length in lengths]
    to_end = [((end - length) % 2, (end - length) % 2 + length) for length in lengths]
    return [_first_fitting_neuron(space, from_start), _first_fitting_neuron(space, to_end)]


def _first_fitting_neuron(space: Space, arcs: Iterable[Arc]) -> _Neuron:
    """Return a neuron for the first of the arcs that one fits, or ()."""
    for arc in arcs:
        neuron = _fitting_neuron(space, arc)
        if neuron:
            return neuron
    return ()


def _fitting_neuron(space: Space, arc: Arc) -> _Neuron:
    """Return the genes of a neuron that covers just this arc, or ()."""
    alone = replace(space, arcs=(arc,), neurons=1)
    best = best_point(alone)
    return best.genes if best and _is_perfect(alone, best) else ()
