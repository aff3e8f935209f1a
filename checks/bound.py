"""Anyone's measured runtimes, held against a bound."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from neurodrift.checks.data import ioh, table
from neurodrift.checks.growth.question import Bounded, GrowthQuestion, Series
from neurodrift.checks.stats.summary import Summary, summarise
from neurodrift.impl.arrays import Bools
from neurodrift.impl.errors import InputError

_MOST_ROWS = 5000
_LEAST_CAP, _FEWEST_AT_A_CAP = 100, 3


@dataclass(frozen=True, kw_only=True)
class DataRow(Summary):
    operator: str | None  # the group, if the data name any
    seconds: None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class BoundCheck(Bounded):
    command = "bound"
    data: str
    rows: tuple[DataRow, ...]


def check(
    path: Path, question: GrowthQuestion, size: str | None, time: str | None, target: object
) -> BoundCheck:
    is_ioh = path.is_dir() or (path.suffix == ".json" and path.exists())
    if is_ioh and (size or time):
        raise InputError("`size` and `time` do not apply to an IOH folder. Drop them.")
    if not is_ioh and target is not None and path.exists():
        raise InputError("`target` does not apply to a table. Use a success column instead.")
    data = ioh.read(path, target) if is_ioh else table.read(path, size, time)
    order = np.lexsort((data.sizes, data.groups))
    changes = (np.diff(data.sizes[order]) != 0) | (np.diff(data.groups[order]) != 0)
    if changes.sum() >= _MOST_ROWS:
        raise InputError(
            f"{path} has more than {_MOST_ROWS} different sizes. Check that `size` is the size."
        )
    notes = data.notes
    censored = _at_a_cap(data, notes) if data.censored is None else data.censored
    groups: dict[str, list[DataRow]] = {}
    for runs in np.split(order, np.flatnonzero(changes) + 1):
        name = data.group_names[data.groups[runs[0]]]
        summary = summarise(int(data.sizes[runs[0]]), data.times[runs], censored[runs])
        groups.setdefault(name, []).append(DataRow(**vars(summary), operator=name or None))
    if censored.any():
        notes.append(f"{censored.sum()} runs are censored: their rows' means are lower bounds.")
    return BoundCheck(
        data=path.name,
        rows=tuple(row for rows in groups.values() for row in rows),
        **question.answer([Series(name or None, rows) for name, rows in groups.items()]),
        notes=tuple(notes),
    )


def _at_a_cap(data: table.RunData, notes: list[str]) -> Bools:
    """The runs that were evidently cut off, in data that do not say so.

    A cap flattens the means, which would make any bound look consistent. Its mark is one longest
    time that several sizes share, and that the smallest size does not always take.
    """
    longest = data.times.max()
    at_cap = np.asarray(data.times == longest)
    sizes = np.unique(data.sizes[at_cap])
    is_constant = at_cap[data.sizes == data.sizes.min()].all()
    if longest < _LEAST_CAP or at_cap.sum() < _FEWEST_AT_A_CAP or is_constant:
        return np.zeros_like(at_cap)
    seen = f"{at_cap.sum()} runs take exactly the longest time, {longest:g}"
    if len(sizes) > 1:
        notes.append(f"{seen}, so that is taken as a cap. A `censored` column overrules this.")
        return at_cap
    notes.append(f"{seen}. If that is a cap, mark them in a `censored` column.")
    return np.zeros_like(at_cap)
