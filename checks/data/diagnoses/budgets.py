"""Signs that a budget cut runs off, in data that do not say so.

A budget flattens the means, or lends them its own growth, and so could make a false bound look
consistent. It may grow with the size, and runs may overshoot it by the rest of a generation.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from neurodrift.checks.data.dataset import Dataset
from neurodrift.checks.data.diagnoses import signs
from neurodrift.checks.data.diagnoses.signs import Doubt
from neurodrift.checks.data.groups import Column, Group
from neurodrift.checks.data.runs import Runs
from neurodrift.impl.arrays import Floats, Ints
from neurodrift.model.text import values

_FEWEST_RUNS = 3
_LEAST_CAP = 100  # below it, true runtimes often stay level or lose their spread
_NARROW = 0.05  # of the time: the most by which the runs at a budget differ
_DENSER = 5  # how many times as dense as the other runs a pile is
_BEND = 0.4  # in the exponent of the size
_BY_CHANCE = 1e-5
_BY_CHANCE_AT_ONE_SIZE = 0.02


class _Sign(NamedTuple):
    size: int  # the first that shows it
    text: str
    budget: str = "EXPR"  # what to give as `budget`, if the sign tells


def doubts(data: Dataset, group: Group) -> Iterator[Doubt]:
    """That runs were cut off at the value of a column, or from the first size with a sign on."""
    rows = np.concatenate(group.cells)
    if data.runs.is_marked[rows].all():
        return
    for column in data.unexplained:
        if (limits := _reached_limits(data, column, rows)) is not None:
            sign = f"The longest runs reach the value of column {values.shown(column.name)}"
            text = _advice(data, sign, column.name if column.name.isidentifier() else "EXPR")
            yield Doubt(text, [data.runs.at(cell).cut_off_at(limits[cell]) for cell in group.cells])
    cells = [data.runs.at(cell) for cell in group.cells]
    unmarked = [cell.at(~cell.is_marked) for cell in cells if not cell.is_marked.all()]
    if found := [*_shared_cap(unmarked), *_piles(unmarked), *_collapses(unmarked)]:
        first = min(sign.size for sign in found)
        text = _advice(data, f"At r = {found[0].size}, {found[0].text}", found[0].budget)
        yield Doubt(text, [_cut_off(cell) if cell.sizes[0] >= first else cell for cell in cells])


def _advice(data: Dataset, sign: str, budget: str) -> str:
    remedy = f"`budget={budget}`" if data.runs.are_single else "their number in a column 'censored'"
    return (
        f"{sign}, as if a budget had cut runs off. If one did, give {remedy}, and if not, "
        "`budget=none`."
    )


def _cut_off(cell: Runs) -> Runs:
    """With its longest unmarked runs censored, or all of them if they lie close together."""
    if cell.is_marked.all():
        return cell
    unmarked = cell.at(~cell.is_marked)
    budget = unmarked.times.min() if _is_narrow(unmarked) else unmarked.times.max() * (1 - _NARROW)
    return cell.cut_off_at(np.where(cell.is_marked, np.inf, budget))


def _reached_limits(data: Dataset, column: Column, rows: Ints) -> Floats | None:
    """For each row, the value of a column such as `max_evals`, if the longest runs end there."""
    rows = rows[~data.runs.is_marked[rows]]
    is_a_limit = data.runs.are_single and column.is_called(signs.LIMIT)
    if not is_a_limit or (found := column.numbers_in(rows)) is None:
        return None
    limits = np.full(len(data.runs.times), np.inf)
    limits[rows] = found
    is_kept = (data.runs.times <= limits * (1 + _NARROW)).all()
    return limits if is_kept and (data.runs.times >= limits).any() else None


def _shared_cap(cells: Sequence[Runs]) -> Iterator[_Sign]:
    """Runs of several sizes take exactly the longest time."""
    cap = max(cell.times.max() for cell in cells)
    sizes = np.concatenate([cell.sizes[cell.times == cap] for cell in cells])
    if cap >= _LEAST_CAP and len(sizes) >= _FEWEST_RUNS and sizes[0] < sizes[-1]:
        text = f"runs take exactly {cap:.15g}, as the longest do at r = {sizes[-1]}"
        yield _Sign(sizes[0], text, f"{cap:.15g}")


def _piles(cells: Sequence[Runs]) -> Iterator[_Sign]:
    """The longest runs of some sizes lie close together, and far denser than the rest."""
    chances = {}
    step = 1.0  # as a share of the longest time. Few distinct times do not show how fine it is.
    for cell in cells:
        if cell.are_single and np.ptp(cell.times) > 0:
            step = min(step, _step(cell.times) / cell.times.max())
            if (chance := _chance_of_pile(cell.times, step)) <= _BY_CHANCE_AT_ONE_SIZE:
                chances[cell.sizes[0]] = chance
    # One pile among many sizes may be chance. Several are not.
    if math.prod(min(chance * len(cells), 1) for chance in chances.values()) <= _BY_CHANCE:
        first = next(cell for cell in cells if cell.sizes[0] in chances)
        yield _Sign(first.sizes[0], f"runs pile up at the longest time, {first.times.max():.15g}")


def _chance_of_pile(times: Floats, step: float) -> float:
    """Among runs that are spread evenly. Times on a coarse step tie by chance."""
    depths = np.sort(1 - times / times.max())
    counts = np.arange(1, len(times) + 1)
    shares = (depths + step) / (depths[-1] + step)  # of the range, for the longest `counts` runs
    is_dense = counts >= _DENSER * shares * len(times)
    is_pile = is_dense & (counts >= _FEWEST_RUNS) & (depths <= _NARROW)
    return float(special.bdtrc(counts[is_pile] - 2, len(times) - 1, shares[is_pile]).min(initial=1))


def _step(times: Floats) -> float:
    """The spacing of the grid on which these times lie. They must not all be equal."""
    gaps = np.diff(np.unique(times))
    if (gaps % 1).any() or gaps.max() > 2**53:
        return float(gaps.min())
    return float(np.gcd.reduce(gaps.astype(np.int64)))


def _collapses(cells: Sequence[Runs]) -> Iterator[_Sign]:
    """From some size on, the runs lie close together, and the change came all at once.

    That is what happens once all runs are cut off. True runtimes concentrate by degrees.
    """
    first = len(cells)
    while first and _is_narrow(cells[first - 1]):
        first -= 1
    for place in range(first, len(cells)):
        cell = cells[place]
        # Times that come in a few steps, as with 3 or 4 generations, do change all at once.
        earlier = [
            other
            for other in cells[max(place - 2, 0) : place]
            if not other.are_single or len(set(other.times)) >= 4
        ]
        bends = len(earlier) == 2 and _bends(*earlier, cell)
        if bends or any(_drops(other, cell) for other in earlier):
            yield _Sign(cell.sizes[0], "the runs lose their spread or their growth all at once")


def _is_narrow(cell: Runs) -> bool:
    runs, mean, sd = cell.moments()
    return runs >= _FEWEST_RUNS and mean >= _LEAST_CAP and sd <= _NARROW * mean


def _drops(earlier: Runs, later: Runs) -> bool:
    """Whether the mean rises, and the deviation is under a third of what is due, by an F test."""
    before = earlier.moments()
    after = later.moments()
    factor = max(9, special.fdtri(before.runs - 1, after.runs - 1, 1 - _BY_CHANCE))
    expected = before.sd**2
    if before.sd > _NARROW * before.mean > 0:  # a wide variance grows at least as the mean does
        expected *= after.mean / before.mean
    return bool(after.mean > before.mean and after.sd**2 * factor < expected)


def _bends(*cells: Runs) -> bool:
    """Whether the exponent of the means surely falls, over three sizes whose first has a spread."""
    runs, means, sds = np.array([cell.moments() for cell in cells], float).T
    widths = np.diff(np.log([float(cell.sizes[0]) for cell in cells]))
    if not (sds[0] and means.all() and widths.all()):
        return False
    exponents = np.diff(np.log(means)) / widths
    error = 2 * (sds / means / np.sqrt(runs)).max() / widths.min()
    return bool(exponents[0] - exponents[1] > max(_BEND, 6 * error))
