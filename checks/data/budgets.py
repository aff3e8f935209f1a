"""The runs that a budget evidently cut off, in data that do not say so.

A budget flattens the means, or lends them its own growth, and so could make a false bound look
consistent. It may grow with the size, and runs may overshoot it by the rest of a generation.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import special

from neurodrift.checks.data.records import Moments, Records
from neurodrift.impl.arrays import Bools, Ints

_LEAST_BUDGET, _FEWEST_RUNS = 100, 3
_NARROW = 0.05  # of the time: the most by which the runs at a budget differ
_DENSER, _BY_CHANCE = 5, 1e-5
_OVERRULE = "A `censored` column overrules this."


def at_one_cap(records: Records, notes: list[str]) -> Bools:
    """The runs at a longest time that several sizes share, and far more runs than the next one."""
    times, counts = np.unique(records.times, return_counts=True)
    at_cap = np.asarray((records.times == times[-1]) & (records.runs == 1))
    is_constant = at_cap[records.sizes == records.sizes.min()].all()
    if times[-1] < _LEAST_BUDGET or at_cap.sum() < _FEWEST_RUNS or is_constant:
        return np.zeros_like(at_cap)
    seen = f"{at_cap.sum()} runs take exactly the longest time, {times[-1]:g}"
    is_shared = len(set(records.sizes[at_cap])) > 1 and counts[-1] >= 2 * counts[-2]
    # Times without any chance in them, such as ⌈log n⌉, rest on each of their steps.
    taken = set(zip(records.sizes[~at_cap].tolist(), records.times[~at_cap].tolist(), strict=True))
    is_staircase = len({size for size, _ in taken}) == len(taken) >= len(times)
    if is_shared and not is_staircase:
        notes.append(f"{seen}, so that is taken as a cap. {_OVERRULE}")
        return at_cap
    notes.append(f"{seen}. If that is a cap, mark them in a `censored` column.")
    return np.zeros_like(at_cap)


def at_a_budget(records: Records, cells: Sequence[Ints], notes: list[str]) -> Ints:
    """Those rows of one experiment. `cells` has its rows at each size, in order."""
    limits, chances = np.array(list(_piles([records.at(cell) for cell in cells]))).T
    moments = [records.at(cell).moments() for cell in cells]
    first = _collapse(records, cells, moments)
    # One pile among many sizes may be chance. Several are not.
    if np.prod(np.minimum(chances * len(cells), 1)) < _BY_CHANCE:
        first = min(first, int(np.argmax(limits < np.inf)))
    elif first == len(cells):
        return cells[0][:0]
    for at in range(first, len(cells)):
        if limits[at] == np.inf and _is_narrow(*moments[at]):
            limits[at] = records.times[cells[at]].min()
    # At a smaller size, even a lone run may have reached the same limit.
    cut, nearest = [], np.inf
    for cell, limit in zip(cells[::-1], limits[::-1], strict=True):
        times, nearest = records.times[cell], nearest if limit == np.inf else limit
        cut.append(
            cell[(times >= limit) | ((times >= nearest) & (times <= nearest * (1 + _NARROW)))]
        )
    rows = np.concatenate(cut)
    if not records.censored[rows].all():
        low, high = records.times[rows].min(), records.times[rows].max()
        where = f"just over one limit, about {low:g}"
        if high > (1 + 4 * _NARROW) * low:
            where = f"at a limit that grows with the size, from {low:g} to {high:g}"
        notes.append(
            f"{records.runs[rows].sum()} runs pile up {where}, so that is taken as a budget. "
            f"{_OVERRULE}"
        )
    return rows


def _piles(cells: Sequence[Records]) -> Iterator[tuple[float, float]]:
    """At each size, the time from which the longest runs lie far denser than the rest.

    With it comes the chance of such a pile among runs that are spread evenly. No pile is (∞, 1).
    """
    step = 1.0
    for cell in cells:
        limit, chance, times = np.inf, 1.0, np.sort(cell.times)[::-1]
        if cell.runs.max() == 1 and len(times) > _FEWEST_RUNS and times[0] > times[-1]:
            depths = 1 - times / times[0]
            gaps = np.diff(depths)
            # Times that come in steps, such as whole generations, tie by chance.
            step = min(step, gaps[gaps > 0].min(initial=1))
            counts = np.arange(1, len(times) + 1)
            density = counts / len(times) * depths[-1] / (depths + step)
            is_pile = (counts >= _FEWEST_RUNS) & (depths <= _NARROW) & (density >= _DENSER)
            if times[0] >= _LEAST_BUDGET and is_pile.any():
                last = np.argmax(is_pile * counts * np.log(np.maximum(density, 1)))
                limit, chance = times[last], special.pdtrc(last - 1, counts[last] / density[last])
        yield (limit, chance) if chance < 0.02 else (np.inf, 1.0)


def _collapse(records: Records, cells: Sequence[Ints], moments: Sequence[Moments]) -> int:
    """The first of the largest sizes at which all runs are cut off, or the number of sizes.

    True runtimes may concentrate, in that their deviation grows more slowly than their mean. But it
    does not drop from one size to the next.
    """
    first = len(cells)
    while first and _is_narrow(*moments[first - 1]):
        first -= 1
    if first in (0, len(cells)):
        return len(cells)
    before = records.at(cells[first - 1])
    runs, mean, sd = moments[first - 1]
    if before.runs.max() == 1 and len(set(before.times)) < 4:  # as with 3 or 4 generations
        return len(cells)
    for at in range(first, min(first + 2, len(cells))):  # at the first, some runs may have ended
        own_runs, own_mean, own_sd = moments[at]
        drop = max(9, special.fdtri(runs - 1, own_runs - 1, 1 - _BY_CHANCE))
        if own_mean > mean and own_sd**2 * drop < sd**2:
            return at
    return len(cells)


def _is_narrow(runs: int, mean: float, sd: float) -> bool:
    return runs >= _FEWEST_RUNS and mean >= _LEAST_BUDGET and sd <= _NARROW * mean
