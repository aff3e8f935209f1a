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
from neurodrift.impl.errors import OperatorError

TABLE_LIMIT = 1 << 22  # up to here every weight is looked at, so any law works
_CELLS_PER_OCTAVE = 16
_SPARSE = 1 / 4  # a cell that would accept less often than this is split into its lengths

Weights = Callable[[Ints], Floats]


class Cells(NamedTuple):
    low: Ints
    width: Ints  # a power of two, so that some bits of a random word pick a length
    ceiling: Floats  # the largest weight in the cell
    floor: Floats  # the least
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
    """Any weights up to `TABLE_LIMIT`, and beyond it those that never increase."""
    low, width, octave = outline(r)
    if r > TABLE_LIMIT:
        _require_decreasing(weights, r)
        ceiling, floor = weights(low), weights(low + width - 1)
        return _without_empty(Cells(low, width, ceiling, floor, None, octave))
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


def _require_decreasing(weights: Weights, r: int) -> None:
    lengths = probe_lengths(r)
    values = weights(lengths)
    (rises,) = np.nonzero(values[1:] > values[:-1] * (1 + 1e-9))
    if len(rises):
        raise OperatorError(
            f"The weight rises from step {lengths[rises[0]]} to step {lengths[rises[0] + 1]} at "
            f"r = {r}. Above r = 2^22 a weight must never rise. Use a smaller r, or bring a "
            "sampler: Operator(weight=..., sample=...)."
        )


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
