"""The loss of a grid point, compiled. The simulator and the chain solver share it."""

import math
from typing import Any, NamedTuple

import numpy as np

from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.insides.instructions import rarely
from neurodrift.impl.jit import ONE, entry, helper, inlined
from neurodrift.impl.space.grid import FIXED, SECTOR_BITS, Grid, Space
from neurodrift.impl.space.sphere import cap_loss
from neurodrift.impl.space.widths import biased_width

Loss = tuple[int, int]  # whole units, and a part of one


class Scratch(NamedTuple):
    spans: Ints  # what the network covers: disjoint (start, end) in order
    heights: Floats  # for each point of the cloud: its height along a normal, and whether covered

    @staticmethod
    def of(grid: Grid) -> "Scratch | None":
        """None for one neuron in the plane, for which numba then compiles a faster version."""
        if grid.neurons == 1 and grid.dimension == 2:
            return None
        spans = np.empty((2 * grid.neurons, 2), np.int64)
        return Scratch(spans, np.empty((2, grid.cloud.shape[1])))


def losses(space: Space, states: Ints) -> Ints:
    """(whole, part) for each row of genes."""
    return _measured(space, states)[:, :2]


def meets(space: Space, measured: Ints, target: Loss) -> Bools:
    """`at_most`, for many losses at once."""
    whole, part = measured.T
    return np.asarray(whole - space.grid.slack < target[0] + (part <= target[1]))


def half_widths(space: Space, states: Ints) -> Ints:
    """The first neuron's half-width in units, for each row of genes."""
    return _measured(space, states)[:, 2]


def _measured(space: Space, states: Ints) -> Ints:
    out = np.empty((len(states), 3), np.int64)
    _measure(space.grid, np.ascontiguousarray(states, np.int64), Scratch.of(space.grid), out)
    return out


@entry
def _measure(grid: Grid, states: Ints, scratch: Scratch | None, out: Ints) -> None:
    for row in range(len(states)):
        out[row, 0], out[row, 1] = loss(grid, states[row], scratch)
        out[row, 2] = _half_width(grid, states[row], 0)


@inlined
def loss(grid: Grid, genes: Ints, scratch: Scratch | None) -> Loss:
    if scratch is not None:
        return _general_loss(grid, genes, scratch)
    if not grid.closed_form:
        start, end = _ends(grid, genes, 0)
        total = grid.inside
        if end > grid.circle:  # an arc through 0 is another's complement
            total, end = grid.outside, end - grid.circle
        return _plus_span(grid, total, start, end)
    width = _half_width(grid, genes, 0)
    offset = abs(_centre(grid, genes, 0) - grid.centre)
    overlapping = max(min(offset, grid.circle - offset), abs(width - grid.half))
    return 2 * min(overlapping, width + grid.half, grid.circle - width - grid.half), 0


@inlined
def at_most(left: Loss, right: Loss, slack: int) -> bool:
    return left[0] - slack < right[0] + (left[1] <= right[1])


@helper
def cover(grid: Grid, genes: Ints, spans: Ints) -> int:
    """Write what the network covers into `spans`, and return how many there are."""
    count = 0
    for neuron in range(grid.neurons):
        start, end = _ends(grid, genes, neuron)
        count = _insert(spans, count, start, min(end, grid.circle))
        if end > grid.circle:
            count = _insert(spans, count, 0, end - grid.circle)
    last = 0
    for index in range(1, count):
        if spans[index, 0] > spans[last, 1]:
            last += 1
            spans[last, 0], spans[last, 1] = spans[index, 0], spans[index, 1]
        spans[last, 1] = max(spans[last, 1], spans[index, 1])
    return last + 1


@inlined
def piece_at(grid: Grid, position: int) -> Any:
    pieces, index = grid.pieces, np.uint64(grid.first_pieces[np.uint64(position >> SECTOR_BITS)])
    index += np.uint64(pieces[index + ONE]["start"] <= position)  # spares a badly predicted branch
    while rarely(grid.is_crowded) and pieces[index + ONE]["start"] <= position:
        index += ONE
    return pieces[index]


@inlined
def _insert(spans: Ints, count: int, start: int, end: int) -> int:
    index = count
    while index and spans[index - 1, 0] > start:
        spans[index, 0], spans[index, 1] = spans[index - 1, 0], spans[index - 1, 1]
        index -= 1
    spans[index, 0], spans[index, 1] = start, end
    return count + 1


@inlined
def _ends(grid: Grid, genes: Ints, neuron: int) -> tuple[int, int]:
    """The arc starts on the circle, and may end beyond it."""
    width = _half_width(grid, genes, neuron)
    start = _centre(grid, genes, neuron) - width
    start += grid.circle if start < 0 else 0
    return start, start + 2 * width


@inlined
def _centre(grid: Grid, genes: Ints, neuron: int) -> int:
    if grid.angle_at == FIXED:
        return int(grid.fixed_angles[neuron])
    return int(genes[np.uint64(neuron * grid.width + grid.angle_at)] * 2 * grid.bend_unit)


@inlined
def _half_width(grid: Grid, genes: Ints, neuron: int) -> int:
    first, bend = neuron * grid.width, grid.circle >> 2
    if grid.bend_at != FIXED:
        bend = genes[np.uint64(first + grid.bend_at)] * grid.bend_unit
    elif grid.bias_at == FIXED:
        return grid.straight_width
    bias, margin = grid.bias, grid.bias_margin
    if grid.bias_at != FIXED:
        steps = 2 * genes[np.uint64(first + grid.bias_at)] - grid.r
        bias, margin = steps * (1 / grid.r), (grid.r - abs(steps)) * (1 / grid.r)
    elif not bias:
        return bend
    return biased_width(grid.circle, bend, bias, margin)


@helper
def _general_loss(grid: Grid, genes: Ints, scratch: Scratch) -> Loss:
    """The problem's size, plus what the network covers outside it, less what it covers inside."""
    if grid.dimension > 2:
        return int(_sphere_loss(grid, genes, scratch.heights) * grid.circle), 0
    total, spans = grid.inside, scratch.spans
    for span in range(cover(grid, genes, spans)):
        total = _plus_span(grid, total, spans[span, 0], spans[span, 1])
    return total


@inlined
def _plus_span(grid: Grid, total: Loss, start: int, end: int) -> Loss:
    low, high = piece_at(grid, start), piece_at(grid, end)
    to_start = low["whole"] + low["slope"] * (start - low["start"])
    to_end = high["whole"] + high["slope"] * (end - high["start"])
    whole = total[0] + (to_end - to_start)
    if grid.denominator == 1:
        return whole, 0
    part = total[1] + high["part"] - low["part"]
    carry = (part >= grid.denominator) - (part < 0)
    return whole + carry, part - carry * grid.denominator


@helper
def _sphere_loss(grid: Grid, genes: Ints, heights: Floats) -> float:
    radians, cloud = 2 * math.pi / grid.circle, grid.cloud
    for point in range(cloud.shape[1]):
        heights[0, point] = heights[1, point] = 0
    for neuron in range(grid.neurons):
        angle = _centre(grid, genes, neuron) * radians
        width = _half_width(grid, genes, neuron) * radians
        spread = 1.0
        for axis in range(grid.dimension - 2 if grid.angle_at != FIXED else 0):
            tilt = genes[neuron * grid.width + axis] * math.pi / grid.r
            _raise(heights, cloud, axis, spread * math.cos(tilt))
            spread *= math.sin(tilt)
        if grid.neurons == 1:
            return cap_loss(grid.dimension, grid.arcs, abs(spread), angle, width)
        _raise(heights, cloud, grid.dimension - 2, spread * math.cos(angle))
        _raise(heights, cloud, grid.dimension - 1, spread * math.sin(angle))
        lowest = math.cos(width)
        for point in range(cloud.shape[1]):
            heights[1, point] += heights[0, point] >= lowest
            heights[0, point] = 0
    wrong = 0
    for point in range(cloud.shape[1]):
        wrong += (heights[1, point] > 0) != (cloud[grid.dimension, point] > 0)
    return float(wrong / cloud.shape[1])


@inlined
def _raise(heights: Floats, cloud: Floats, axis: int, component: float) -> None:
    for point in range(cloud.shape[1]):
        heights[0, point] += component * cloud[axis, point]
