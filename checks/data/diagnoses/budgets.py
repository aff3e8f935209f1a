"""Signs that a budget cut runs off, in data that do not say so.

A budget flattens the means, or lends them its own growth, and so could make a false bound look
consistent. It may grow with the size, and runs may overshoot it by the rest of a generation.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from neurodrift.checks.data.dataset import Dataset
from neurodrift.checks.data.diagnoses import signs
from neurodrift.checks.data.diagnoses.signs import Doubt
from neurodrift.checks.data.groups import Group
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
    text: str
    budgets: Sequence[float | Floats]  # at each size, the time from which runs may be cut off
    budget: str = "EXPR"  # what to give as `budget`, if the sign tells


class _Pile(NamedTuple):
    start: float = math.inf
    chance: float = 1.0  # of such a pile among runs that are spread evenly


def doubts(data: Dataset, group: Group) -> list[Doubt]:
    """At most one. A table that marks its censored runs has settled the matter."""
    unmarked = [cell[~data.runs.is_marked[cell]] for cell in group.cells]
    unmarked = [rows for rows in unmarked if len(rows)]
    if not unmarked:
        return []
    cells = [data.runs.at(rows) for rows in unmarked]
    candidates = (_reached_limit(data, unmarked), _shared_cap(cells), _piles(cells), _flat(cells))
    if not (found := [sign for sign in candidates if sign]):
        return []
    remedy = f"give `budget={found[0].budget}`"
    if not data.runs.are_single:
        remedy = "give their number in a column 'censored'"
    text = (
        f"{found[0].text}, as if a budget had cut runs off. If one did, {remedy}, and if not, "
        "`budget=none`."
    )
    budgets = np.full(len(data.runs.times), np.inf)
    for sign in found:
        for rows, budget in zip(unmarked, sign.budgets, strict=True):
            budgets[rows] = np.minimum(budgets[rows], budget)
    return [Doubt(text, [data.runs.at(cell).cut_off_at(budgets[cell]) for cell in group.cells])]


def _reached_limit(data: Dataset, cells: Sequence[Ints]) -> _Sign | None:
    """The longest runs end at the value of a column such as `max_evals`."""
    rows = np.concatenate(cells)
    for column in (column for column in data.unexplained if signs.is_a_limit(column.name)):
        limits = column.numbers_in(rows)
        times = data.runs.times[rows]
        if limits is None or (times > limits * (1 + _NARROW)).any() or not data.runs.are_single:
            continue
        if reached := (times >= limits).sum():
            text = f"{reached} runs reach the value of column {values.shown(column.name)}"
            ends = np.cumsum([len(cell) for cell in cells])
            budget = column.name if column.name.isidentifier() else "EXPR"
            return _Sign(text, np.split(limits, ends[:-1]), budget)
    return None


def _shared_cap(cells: Sequence[Runs]) -> _Sign | None:
    """Runs of several sizes take exactly the longest time, and more than chance would have it."""
    times = np.concatenate([cell.times for cell in cells])
    cap = times.max()
    count = int((times == cap).sum())
    sizes = sum(cell.times.max() == cap for cell in cells)
    if cap < _LEAST_CAP or count < _FEWEST_RUNS or sizes < 2:
        return None
    if count < len(times):
        # Times without any chance in them, such as ⌈log n⌉, rest on each of their steps.
        lower = [cell.times[0] for cell in cells if cell.times[0] < cap]
        is_fixed = all(np.ptp(cell.times) == 0 for cell in cells)
        if is_fixed and len(set(lower)) < len(lower):
            return None
        share = _step(times) / (np.ptp(times) + _step(times))
        if special.bdtrc(count - 2, len(times) - 1, share) > _BY_CHANCE:
            return None
    text = f"{count} rows of {sizes} sizes have exactly the longest time, {cap:.15g}"
    return _Sign(text, [cap] * len(cells), f"{cap:.15g}")


def _piles(cells: Sequence[Runs]) -> _Sign | None:
    """The longest runs of some sizes lie close together, and far denser than the rest."""
    piles = []
    step = 1.0  # as a share of the longest time. Few distinct times do not show how fine it is.
    for cell in cells:
        if cell.are_single and np.ptp(cell.times) > 0:
            step = min(step, _step(cell.times) / cell.times.max())
            piles.append(_pile(cell.times, step))
        else:
            piles.append(_Pile())
    # One pile among many sizes may be chance. Several are not.
    if math.prod(min(pile.chance * len(cells), 1) for pile in piles) > _BY_CHANCE:
        return None
    first = next(place for place, pile in enumerate(piles) if pile.start < math.inf)
    budgets = [pile.start for pile in piles]
    for place in range(first, len(cells)):  # at a later size, one run or all may be cut off
        times = cells[place].times
        budgets[place] = min(budgets[place], times[times >= times.max() / (1 + _NARROW)].min())
    clearest = min(range(len(cells)), key=lambda place: piles[place].chance)
    cell = cells[clearest]
    start = piles[clearest].start
    text = (
        f"At r = {cell.sizes[0]}, {(cell.times >= start).sum()} of {len(cell.times)} runs pile up "
        f"at the longest time, from {start:.15g} on"
    )
    return _Sign(text, budgets)


def _pile(times: Floats, step: float) -> _Pile:
    """The least likely pile among the runs of one size. Times on a coarse step tie by chance."""
    times = np.sort(times)[::-1]
    depths = 1 - times / times[0]
    counts = np.arange(1, len(times) + 1)
    shares = (depths + step) / (depths[-1] + step)  # of the range, for the longest `counts` runs
    is_dense = counts >= _DENSER * shares * len(times)
    places = np.flatnonzero(is_dense & (counts >= _FEWEST_RUNS) & (depths <= _NARROW))
    if not len(places):
        return _Pile()
    chances = special.bdtrc(counts[places] - 2, len(times) - 1, shares[places])
    if chances.min() > _BY_CHANCE_AT_ONE_SIZE:
        return _Pile()
    return _Pile(times[places[chances.argmin()]], chances.min())


def _step(times: Floats) -> float:
    """The spacing of the grid on which these times lie. They must not all be equal."""
    gaps = np.diff(np.unique(times))
    if (gaps % 1).any() or gaps.max() > 2**53:
        return float(gaps.min())
    return float(np.gcd.reduce(gaps.astype(np.int64)))


def _flat(cells: Sequence[Runs]) -> _Sign | None:
    """From some size on, the runs lie close together, and the change came all at once.

    That is what happens once all runs are cut off. True runtimes concentrate by degrees.
    """
    first = len(cells)
    while first and _is_narrow(cells[first - 1]):
        first -= 1
    for place in range(max(first, 1), len(cells)):
        cell = cells[place]
        # Times that come in a few steps, as with 3 or 4 generations, do change all at once.
        earlier = [
            other
            for other in cells[max(place - 2, 0) : place]
            if not other.are_single or len(set(other.times)) >= 4
        ]
        if any(_drops(other, cell) for other in earlier):
            change = f"the deviation shrinks to {cell.moments().sd:.3g}"
        elif len(earlier) == 2 and _bends(earlier[0], earlier[1], cell):
            change = "the growth slows at once, and the runs lie close together"
        else:
            continue
        budgets = [math.inf] * place + [later.times.min() for later in cells[place:]]
        return _Sign(f"At r = {cell.sizes[0]}, {change}", budgets)
    return None


def _is_narrow(cell: Runs) -> bool:
    runs, mean, sd = cell.moments()
    return runs >= _FEWEST_RUNS and mean >= _LEAST_CAP and sd <= _NARROW * mean


def _drops(earlier: Runs, later: Runs) -> bool:
    """Whether the mean rises, and the deviation is under a third of what is due, by an F test."""
    if earlier.are_single and len(set(earlier.times)) < 4:  # as with 3 or 4 generations
        return False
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
