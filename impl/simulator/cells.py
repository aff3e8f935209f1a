"""A law of step lengths on 1..r as a few hundred cells, so that memory does not grow with r.

A cell is a range of lengths, with bounds on their weights. To draw a length: pick a cell by its
width times its largest weight, pick a length in it, and accept that by its weight. The cells are in
order of how far their steps move a gene, which is an integer that wraps around at about r. That
distance is min(ℓ, r − ℓ) for the length ℓ, and its octave is its bit length. So "only the steps
that do not move far" is a prefix of the cells.
"""

import math
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from neurodrift.impl.arrays import Floats, Ints

TABLE_LIMIT = 1 << 22  # up to this r every weight is looked at, so any law works
_MOST_BOUNDED_CELLS = 20_000  # for a larger r, where cells are made from bounds on the weights
_CELLS_PER_OCTAVE = 16
_LEAST_ACCEPTANCE = 1 / 4  # a cell that would accept a length less often than this is split
_MOST_SUMMED_TERMS = 256  # a longer sum of powers is taken by a formula

Weights = Callable[[Ints], Floats]  # gives the weight of each of some lengths
# For a first and a last length: the least and the largest weight, or None if they cannot be told.
Bounds = Callable[[int, int], tuple[float, float] | None]


class ShapelessError(Exception):
    """No small number of cells can be shown to bound the weights. The text says why."""


class Outline(NamedTuple):
    """The ranges of lengths with which every law's cells begin. The fields are as in `Cells`."""

    low: Ints
    width: Ints
    octave: Ints


class Cells(NamedTuple):
    """A law of step lengths. Each array has one entry for each cell."""

    low: Ints  # its first length
    width: Ints  # how many lengths it has: a power of two, so that some random bits pick one
    ceiling: Floats  # no weight in the cell is larger
    floor: Floats  # no weight in the cell is less
    mass: Floats | None  # the sum of its weights, if that is known
    octave: Ints  # the bit length of min(ℓ, r − ℓ): its steps move a gene by 2^(octave − 1) or more

    @property
    def envelope(self) -> Floats:
        """The cumulative chances with which cells are picked, before rejection. The last is 1."""
        cumulative = np.cumsum(self.ceiling * self.width)
        return np.asarray(cumulative / cumulative[-1])


def power_law_cells(exponent: float, r: int) -> Cells:
    """Return the cells of the weights ℓ^−exponent, for any r."""
    low, width, octave = outline(r)
    last = low + width - 1
    ceiling = np.power(low.astype(float), -exponent)
    floor = np.power(last.astype(float), -exponent)
    mass = np.array([_power_sum(exponent, *cell) for cell in zip(low, width, strict=True)])
    return _drop_empty(Cells(low, width, ceiling, floor, mass, octave))


def tabulated_cells(weights: Weights, r: int) -> Cells:
    """Return cells made from a table of all r weights, for r up to `TABLE_LIMIT`.

    A range with very uneven weights becomes one cell for each of its lengths.
    """
    ranges = outline(r)
    table = weights(np.arange(1, r + 1))
    parts = []
    for low, width, octave in zip(*ranges, strict=True):
        in_range = table[low - 1 : low - 1 + width]
        if in_range.mean() >= _LEAST_ACCEPTANCE * in_range.max():
            parts.append(_one_cell(low, in_range, octave))
        else:
            parts.append(_cell_per_length(low, in_range, octave))
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    return _drop_empty(Cells(*columns))


def bounded_cells(bounds: Bounds, r: int) -> Cells:
    """Return cells made from bounds on the weights.

    A range is halved until its floor is at least `_LEAST_ACCEPTANCE` of its ceiling. Raises
    `ShapelessError` if that takes too many cells.
    """
    lows, widths, octaves = outline(r)
    waiting = list(zip(lows.tolist(), widths.tolist(), octaves.tolist(), strict=True))
    waiting.reverse()  # a stack, with the next range last
    rows = []
    while waiting:
        low, width, octave = waiting.pop()
        weight_range = bounds(low, low + width - 1)
        if weight_range is not None:
            floor, ceiling = weight_range
            if floor >= _LEAST_ACCEPTANCE * ceiling:
                rows.append((low, width, ceiling, floor, octave))
                continue
        if len(rows) >= _MOST_BOUNDED_CELLS:
            raise ShapelessError(f"it changes more than {_MOST_BOUNDED_CELLS} times")
        half = width // 2
        waiting.append((low + half, half, octave))
        waiting.append((low, half, octave))
    lows, widths, ceilings, floors, octaves = map(np.array, zip(*rows, strict=True))
    return _drop_empty(Cells(lows, widths, ceilings, floors, mass=None, octave=octaves))


def outline(r: int) -> Outline:
    """Cut the lengths 1..r into ranges, in order of how far their steps move a gene.

    Each octave of distances has the lengths that cover it directly, and those near r that wrap
    around to it. The direct ones are cut finer, since weights change fastest at short lengths.
    """
    rows = [(r, 1, 0)]  # each is (low, width, octave). The length r has the distance 0.
    for octave in range(1, (r // 2).bit_length() + 1):
        nearest = 1 << (octave - 1)
        farthest = (1 << octave) - 1
        direct_width = max(1, nearest // _CELLS_PER_OCTAVE)
        direct = _cut(nearest, min(farthest, r // 2), widest=direct_width)
        wrapped = _cut(max(r - farthest, r // 2 + 1), r - nearest, widest=nearest)
        rows += [(low, width, octave) for low, width in direct + wrapped]
    return Outline(*np.array(rows, np.int64).T.copy())


def probe_lengths(r: int) -> Ints:
    """Return rising lengths of every scale, on which to try a user's weight function.

    They are seven places in each range of the outline, with their neighbours.
    """
    low, width, _ = outline(r)
    places = product(range(7), (-1, 0, 1))
    lengths = np.concatenate([low + width // 7 * seventh + shift for seventh, shift in places])
    return np.unique(np.clip(lengths, 1, r))


def _cut(first: int, last: int, widest: int) -> list[tuple[int, int]]:
    """Cut first..last into ranges (low, width), whose widths are powers of two up to `widest`."""
    ranges = []
    low = first
    while low <= last:
        remaining = last - low + 1
        width = min(widest, 1 << (remaining.bit_length() - 1))
        ranges.append((low, width))
        low += width
    return ranges


def _one_cell(low: int, weights: Floats, octave: int) -> Cells:
    """Return a single cell for the lengths from `low` on, which have these weights."""
    return Cells(
        low=np.array([low]),
        width=np.array([len(weights)]),
        ceiling=np.array([weights.max()]),
        floor=np.array([weights.min()]),
        mass=np.array([weights.sum()]),
        octave=np.array([octave]),
    )


def _cell_per_length(low: int, weights: Floats, octave: int) -> Cells:
    """Return a cell of width 1 for each of the lengths from `low` on whose weight is not 0."""
    offsets = np.flatnonzero(weights)
    positive = weights[offsets]
    return Cells(
        low=low + offsets,
        width=np.ones_like(offsets),
        ceiling=positive,
        floor=positive,
        mass=positive,
        octave=np.full_like(offsets, octave),
    )


def _drop_empty(cells: Cells) -> Cells:
    """Return the cells that can have a positive weight."""
    has_weight = cells.ceiling > 0
    return Cells(
        low=cells.low[has_weight],
        width=cells.width[has_weight],
        ceiling=cells.ceiling[has_weight],
        floor=cells.floor[has_weight],
        mass=None if cells.mass is None else cells.mass[has_weight],
        octave=cells.octave[has_weight],
    )


def _power_sum(exponent: float, low: int, width: int) -> float:
    """Return Σ ℓ^−exponent over the `width` lengths ℓ from `low` on.

    A long sum is taken by Euler and Maclaurin's midpoint formula: for f(x) = x^−exponent it is
    ∫ f from a to b, less (f′(b) − f′(a))/24, with a = low − 1/2 and b = a + width. The formula's
    next term is then below rounding. `log1p` and `expm1` keep the differences from cancelling.
    """
    if width <= _MOST_SUMMED_TERMS or math.isinf(exponent):  # if infinite, only ℓ = 1 adds anything
        lengths = low + np.arange(min(width, _MOST_SUMMED_TERMS), dtype=float)
        return float(np.power(lengths, -exponent).sum())
    a = float(low) - 0.5
    log_ratio = math.log1p(width / a)  # ln(b/a)
    power = 1 - exponent  # of the antiderivative
    integral = a**power * (math.expm1(power * log_ratio) / power if power else log_ratio)
    slope_change = -exponent * a ** (-exponent - 1) * math.expm1((-exponent - 1) * log_ratio)
    return float(integral - slope_change / 24)
