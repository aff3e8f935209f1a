"""Anyone's data, as the experiments that they hold."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from neurodrift.checks.data import ioh, table
from neurodrift.checks.growth.question import GrowthQuestion, Series
from neurodrift.checks.stats.summary import Summary, summarise
from neurodrift.impl.arrays import Bools
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

_MOST_ROWS = 5000
_LEAST_CAP, _FEWEST_AT_A_CAP = 100, 3


class Frame(Protocol):
    """A DataFrame."""

    def to_csv(self) -> str: ...


Source = str | os.PathLike[str] | Frame | Mapping[Any, Any]
DataLike = Source | Sequence[Source]


class Measurements(NamedTuple):
    label: str
    notes: list[str]
    experiments: list[Series]  # their rows are `Summary`s


def read(
    data: DataLike,
    question: GrowthQuestion,
    size: str | None = None,
    time: str | None = None,
    by: str | Sequence[str] | None = None,
    target: values.Number | None = None,
) -> Measurements:
    if isinstance(data, Mapping):
        rows = [summarise(int(r), data[r]) for r in sorted(data)]
        return Measurements("the mapping", [], [Series(None, rows)])
    path = values.path(data[0] if isinstance(data, list) else data, "The data")
    is_ioh = path.is_dir() or (path.suffix == ".json" and path.exists())
    if is_ioh and (size or time):
        raise InputError("`size` and `time` do not apply to an IOH folder. Drop them.")
    if not is_ioh and target is not None and path.exists():
        raise InputError("`target` does not apply to a table. Use a success column instead.")
    found = ioh.read(path, target) if is_ioh else table.read(path, size, time)
    order = np.lexsort((found.sizes, found.groups))
    changes = (np.diff(found.sizes[order]) != 0) | (np.diff(found.groups[order]) != 0)
    if changes.sum() >= _MOST_ROWS:
        raise InputError(
            f"{path} has more than {_MOST_ROWS} different sizes. Check that `size` is the size."
        )
    notes = found.notes
    censored = _at_a_cap(found, notes) if found.censored is None else found.censored
    groups: dict[str, list[Summary]] = {}
    for runs in np.split(order, np.flatnonzero(changes) + 1):
        name = found.group_names[found.groups[runs[0]]]
        summary = summarise(int(found.sizes[runs[0]]), found.times[runs], censored[runs])
        groups.setdefault(name, []).append(summary)
    if censored.any():
        notes.append(f"{censored.sum()} runs are censored: their rows' means are lower bounds.")
    return Measurements(
        path.name, notes, [Series(name or None, rows) for name, rows in groups.items()]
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
