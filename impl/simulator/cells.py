"""A step law as a few hundred cells of lengths, so that memory does not grow with r.

To draw a length: pick a cell by its width times its largest weight, pick a length in it, and
accept that by its weight. The cells are in order of how far their steps move a gene, since a step
near r wraps around to a short one. So "only short steps" is a prefix of the cells.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from neurodrift.impl.arrays import Floats, Ints

TABLE_LIMIT = 1 << 22  # up to here every weight is looked at, so any law works
MOST_BOUNDED = 20_000  # cells, beyond it
_CELLS_PER_OCTAVE = 16
_SPARSE = 1 / 4  # a cell that would accept less often than this is split into its lengths

Weights = Callable[[Ints], Floats]
# For a first and a last length: the least and the largest weight, or None if they cannot be told.
Bounds = Callable[[int, int], tuple[float, float] | None]


class ShapelessError(Exception):
    """No few cells can be shown to bound the weights. The text says why."""


class Cells(NamedTuple):
    low: Ints
    width: Ints  # a power of two, so that some bits of a random word pick a length
    ceiling: Floats  # no weight in the cell is larger
    floor: Floats  # and none is less
    mass: Floats | None  # the sum, if it is known
    octave: Ints  # steps of this cell move a gene by 2^(octave − 1) or more

    @property
    def envelope(self) -> Floats:
        """Cumulative, and ending at 1."""
        total = np.cumsum(self.ceiling * self.width)
        return np.asarray(total / total[-1])


def of_power_law(exponent: float, r: int) -> Cells:
    low, width, octave = outline(r)
    ceiling, floor = (np.power(ends.astype(float), -exponent) for ends in (low, low + width - 1))
    mass = np.array([_power_sum(exponent, *cell) for cell in zip(low, width, strict=True)])
    return _without_empty(Cells(low, width, ceiling, floor, mass, octave))


def of_weights(weights: Weights, r: int) -> Cells:
    """From a table of all weights, for r up to `TABLE_LIMIT`."""
    low, width, octave = outline(r)
    table = weights(np.arange(1, r + 1))
    parts = []
    for start, size, distance in zip(low, width, octave, strict=True):
        cell = table[start - 1 : start - 1 + size]
        if cell.mean() >= _SPARSE * cell.max():
            parts.append(([start], [size], [cell.max()], [cell.min()], [cell.sum()], [distance]))
        else:
            (inside,) = cell.nonzero()
            ones, single = np.ones_like(inside), cell[inside]
            parts.append((start + inside, ones, single, single, single, ones * distance))  # type: ignore[arg-type]
    return _without_empty(Cells(*map(np.concatenate, zip(*parts, strict=True))))


def of_bounds(bounds: Bounds, r: int) -> Cells:
    """From bounds on the weights of each cell. A cell is halved until they are close."""
    lows, widths, octaves = outline(r)
    waiting = list(zip(lows.tolist(), widths.tolist(), octaves.tolist(), strict=True))
    waiting.reverse()
    rows = []
    while waiting:
        low, width, octave = waiting.pop()
        found = bounds(low, low + width - 1)
        if found and found[0] >= _SPARSE * found[1]:
            rows.append((low, width, found[1], found[0], octave))
        elif len(rows) < MOST_BOUNDED:
            half = width // 2
            waiting += [(low + half, half, octave), (low, half, octave)]
        else:
            raise ShapelessError(f"it changes more than {MOST_BOUNDED} times")
    lows, widths, ceilings, floors, octaves = map(np.array, zip(*rows, strict=True))
    return _without_empty(Cells(lows, widths, ceilings, floors, None, octaves))


def outline(r: int) -> tuple[Ints, Ints, Ints]:
    """Each cell's first length, width and octave."""
    cells = [(r, 1, 0)]
    for octave in range(1, (r // 2).bit_length() + 1):
        nearest, farthest = 1 << (octave - 1), (1 << octave) - 1
        direct = nearest, min(farthest, r // 2), max(1, nearest // _CELLS_PER_OCTAVE)
        wrapped = max(r - farthest, r // 2 + 1), r - nearest, nearest
        for low, last, widest in (direct, wrapped):
            while low <= last:
                width = min(widest, 1 << (last - low + 1).bit_length() - 1)
                cells.append((low, width, octave))
                low += width
    lows, widths, octaves = np.array(cells, np.int64).T.copy()
    return lows, widths, octaves


def probe_lengths(r: int) -> Ints:
    """Lengths of every scale, in order, with their neighbours."""
    low, width, _ = outline(r)
    lengths = np.concatenate([low + width // 7 * k + j for k in range(7) for j in (-1, 0, 1)])
    return np.unique(np.clip(lengths, 1, r))


def _without_empty(cells: Cells) -> Cells:
    keep = cells.ceiling > 0
    return Cells(*(None if column is None else column[keep] for column in cells))  # type: ignore[arg-type]


def _power_sum(exponent: float, low: int, width: int) -> float:
    if width <= 256 or math.isinf(exponent):
        return float(np.power(low + np.arange(min(width, 256), dtype=float), -exponent).sum())
    # Euler and Maclaurin's midpoint formula. From here on its next term is below rounding.
    start = float(low) - 0.5
    growth = math.log1p(width / start)
    rest = 1 - exponent
    integral = start**rest * (math.expm1(rest * growth) / rest if rest else growth)
    slopes = -exponent * start ** (-exponent - 1) * math.expm1((-exponent - 1) * growth)
    return float(integral - slopes / 24)
