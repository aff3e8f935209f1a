"""Which iterations the loop can skip without changing the law of the run.

An iteration changes nothing if it mutates no gene, or if one of its steps is too long to be
accepted. The loop counts a stretch of those with one geometric draw, and then simulates an
iteration conditioned on being neither. How long is too long depends on the loss, by levels.
"""

import math

import numpy as np
from numpy.typing import NDArray

from neurodrift.impl.simulator.cells import Cells
from neurodrift.impl.space.grid import Space

TABLE_BITS, MOST_GENES = 10, 32 * 17
# A level may be used below the loss `most_loss`, and its steps make up `share` of the cells'
# envelope. For a uniform u it skips ⌊wait · ln(1 − u)⌋ iterations. `skips` has that number by the
# first bits of u, or −1 where they do not settle it. mutated[k] is the chance that at most k + 1
# genes mutate, if any does.
LEVEL = np.dtype(
    [
        ("most_loss", "i8"),
        ("share", "f8"),
        ("wait", "f8"),
        ("mutated", "f8", MOST_GENES),
        ("skips", "i1", 1 << TABLE_BITS),
    ]
)
Levels = NDArray[np.void]  # the first admits every step, and the last is never reached


def levels(space: Space, rate: float, cells: Cells | None, by_loss: bool) -> Levels:
    rows = [(2**63 - 1, 1.0, 1.0)]
    stretch = _stretch(space)
    if cells is not None and cells.mass is not None and by_loss and stretch:
        grid = space.grid
        envelope, mass = cells.envelope, np.cumsum(cells.mass)
        size = float(space.arcs[0][1] - space.arcs[0][0]) / 2
        overlapping = int(min(size, 1 - size) * grid.circle * 0.999) - 2 * grid.slack
        for octave in range(int(cells.octave[-1]) - 1, int(cells.octave[0]) - 1, -1):
            # Below 2^octave by half a step, which is more than the ties' slack can add.
            most = min(int((2**octave - 0.5) * grid.bend_unit / stretch * (1 - 1e-12)), overlapping)
            last = np.searchsorted(cells.octave, octave, "right") - 1
            rows.append((most, envelope[last], mass[last] / mass[-1]))
    laws = np.array([_mutated_law(len(space.moduli), rate, short) for _, _, short in rows])
    live = laws.sum(axis=1)
    table = np.zeros(len(rows) + 1, LEVEL)
    used = table[:-1]
    used["most_loss"], used["share"], _ = zip(*rows, strict=True)
    table["most_loss"][-1] = -(2**63)
    used["mutated"] = np.inf
    with np.errstate(divide="ignore", invalid="ignore"):
        used["mutated"][:, : len(space.moduli) - 1] = (
            np.cumsum(laws, axis=1)[:, :-1] / live[:, None]
        )
        used["wait"] = 1 / np.log1p(-np.clip(live, 1e-300, 1))
        ends = np.floor(used["wait"][:, None] * np.log1p(-np.linspace(0, 1, 2**TABLE_BITS + 1)))
    used["skips"] = np.where((ends[:, :-1] == ends[:, 1:]) & (ends[:, 1:] < 128), ends[:, 1:], -1)
    return table


def _stretch(space: Space) -> float | None:
    """How far an accepted step can move a gene, in multiples of loss / bend_unit.

    On one arc, once the loss is below both the arc's size and its complement's, it is twice the
    larger of the centre's and the half-width's error. An accepted offspring has both errors within
    half the loss, so neither the centre nor the half-width moves by more than the loss.
    """
    if not (space.neurons == len(space.arcs) == 1 and space.dimension == 2):
        return None
    if not space.free_bend:
        return 2.0 if space.bias is None else 0.5  # arccos has slope 1 or more
    if space.bias is None or abs(space.bias) == 1:
        return None  # the bend can move far and leave the half-width as it is
    return float(1 / (1 - abs(space.bias)))


def _mutated_law(genes: int, rate: float, short: float) -> list[float]:
    """The chance that exactly 1, 2, ... genes mutate, all by short steps."""
    counts = range(1, genes + 1)
    return [math.comb(genes, k) * (rate * short) ** k * (1 - rate) ** (genes - k) for k in counts]
