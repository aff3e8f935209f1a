"""The best point of the grid."""

from dataclasses import replace
from fractions import Fraction
from itertools import cycle, islice, product
from typing import NamedTuple

import numpy as np

from neurodrift.impl.arrays import Ints
from neurodrift.impl.space.grid import Space
from neurodrift.impl.space.loss import Loss, half_widths, losses

_Arc = tuple[Fraction, Fraction]
_AT_ONCE = 1 << 18
_NEARBY = range(-3, 5)
# Evaluations that take about two seconds: in the plane, by quadrature, and on the cloud.
_PLANE_BUDGET, _QUADRATURE_BUDGET, _CLOUD_BUDGET = 20_000_000, 300_000, 30_000


class Best(NamedTuple):
    loss: Loss
    genes: tuple[int, ...]


def best_point(space: Space) -> Best | None:
    """A point of least loss, or None if it is too costly to find."""
    if space.neurons == 1:
        middle = np.array([space.r // 2])
        best = _near_corners(space, middle)
        both_widen = space.bias is None and space.free_bend
        if _is_perfect(space, best) or (space.dimension == 2 and not both_widen):
            return best
        searches = len(_angles(space)) * 2 * len(space.arcs) * (space.r.bit_length() + 4)
        if space.dimension == 2 and searches * space.r <= _PLANE_BUDGET:
            return _near_corners(space, np.arange(space.r + 1))
    return best_of_all(space) if space.states <= _budget(space) else _built(space)


def _built(space: Space) -> Best | None:
    """A point without loss, put together from neurons that each fit an arc or a piece of one."""
    if space.neurons == 1 or space.dimension > 2:
        return None
    if space.angles is not None:
        centred = zip(cycle(space.arcs), space.angles)
        neurons = [_fitting(replace(space, angles=(angle,)), arc) for arc, angle in centred]
    else:
        neurons = [neuron for arc in space.arcs for neuron in _covering(space, arc)]
    if not all(neurons) or len(neurons) > space.neurons:
        return None
    genes = [gene for neuron in islice(cycle(neurons), space.neurons) for gene in neuron]
    best = _least(space, np.array([genes]))
    return best if _is_perfect(space, best) else None


def _covering(space: Space, arc: _Arc) -> list[tuple[int, ...]]:
    """One neuron for the arc, or else one from each of its ends."""
    if whole := _fitting(space, arc):
        return [whole]
    start, end = arc
    # Without bias, a V-neuron with a given end has every fourth length, and a perceptron just one.
    lengths = [Fraction(1), *(end - start - Fraction(less, space.r) for less in (1, 2, 3))]
    lengths = [length for length in lengths if 0 < length < end - start]
    from_start = (_fitting(space, (start, start + length)) for length in lengths)
    to_end = (
        _fitting(space, ((end - length) % 2, (end - length) % 2 + length)) for length in lengths
    )
    return [next(filter(None, neurons), ()) for neurons in (from_start, to_end)]


def _fitting(space: Space, arc: _Arc) -> tuple[int, ...]:
    """The genes of a neuron that covers just this arc, or none."""
    alone = replace(space, arcs=(arc,), neurons=1)
    best = best_point(alone)
    return best.genes if best and _is_perfect(alone, best) else ()


def _is_perfect(space: Space, best: Best) -> bool:
    return best.loss <= (space.grid.slack, 0)


def best_of_all(space: Space) -> Best:
    starts = range(0, space.states, _AT_ONCE)
    return min(_least(space, space.all_states(start, start + _AT_ONCE)) for start in starts)


def _budget(space: Space) -> int:
    if space.dimension == 2:
        return _PLANE_BUDGET
    return _CLOUD_BUDGET if space.is_sampled else _QUADRATURE_BUDGET


def _least(space: Space, states: Ints) -> Best:
    whole, part = losses(space, states).T
    (least,) = np.nonzero(whole == whole.min())
    index = least[part[least].argmin()]
    return Best((int(whole[index]), int(part[index])), tuple(states[index].tolist()))


def _near_corners(space: Space, biases: Ints) -> Best:
    """The best neuron whose arc ends near the problem's ends.

    In the plane the loss is piecewise linear in the two ends of the neuron's arc, and bends only
    where one passes an end of the problem, so the best grid point lies near such a corner.
    """
    names, grid = space.gene_names, space.grid
    template = np.full((len(biases), len(names)), space.r // 2)  # tilts stay on the equator
    if space.bias is None:
        template[:, names.index("bias")] = biases
    widener = next((names.index(name) for name in ("bend", "bias") if name in names), None)
    candidates = []
    for angle in _angles(space):
        states = template.copy()
        if "angle" in names:
            states[:, names.index("angle")] = angle
        centre = 2 * angle * grid.bend_unit
        offsets = {abs(int(end) - centre) for end in grid.pieces["start"][1:-1]}
        for width in {0, grid.circle // 2, *(min(o, grid.circle - o) for o in offsets)}:
            candidates.append(np.column_stack([states, np.full(len(states), width)]))
    table = np.concatenate(candidates)
    states, widths = table[:, :-1].copy(), table[:, -1]
    if widener is None:
        return _least(space, states)
    _bisect(space, states, widener, widths)
    below = states.copy()
    below[:, widener] = np.maximum(below[:, widener] - 1, 0)
    return min(_least(space, states), _least(space, below))


def _angles(space: Space) -> set[int]:
    if space.angles is not None:
        return {0}
    ends = [end for arc in space.arcs for end in arc]
    if space.gene_names[-1] == "angle":  # the width is fixed: one end of the arc can fit
        state = np.zeros((1, len(space.moduli)), np.int64)
        width = Fraction(2 * int(half_widths(space, state)[0]), space.grid.circle)
        centres = {end + side * width for end in ends for side in (1, -1)}
    else:
        centres = {(a + b) / 2 + turn for a, b in product(ends, ends) for turn in (0, 1)}
    return {(centre * space.r // 2 + shift) % space.r for centre in centres for shift in _NEARBY}


def _bisect(space: Space, states: Ints, gene: int, widths: Ints) -> None:
    """Set `gene` to the first value at which the half-width has passed `widths`."""
    sign = 1 if space.free_bend else -1  # the bend widens the arc, and the bias narrows it
    low, high = np.zeros(len(states), np.int64), np.full(len(states), space.r)
    while (low < high).any():
        states[:, gene] = middle = (low + high) // 2
        passed = sign * (half_widths(space, states) - widths) >= 0
        low, high = (
            np.where(passed, low, np.minimum(middle + 1, high)),
            np.where(passed, middle, high),
        )
    states[:, gene] = low
