"""Whether runs that are about to be pooled belong to different experiments.

They plainly do if a column was set before the runs, and the times surely differ between its values.
Neither is enough alone. Batches of one experiment are set beforehand, and times differ with almost
any outcome, such as the number of restarts.
"""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import special

from neurodrift.checks.data import numbers
from neurodrift.checks.data.records import Column, Records, meaning
from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

_ERROR_RATE, _MOST_VALUES = 0.001, 10_000
# What it takes for a column with a name such as `id` or `restarts` to be a setting all the same.
_FEW_VALUES, _RUNS_OF_EACH = 20, 5
_MOMENT = re.compile(r"\s*(\d{4}-\d\d-\d\d|\d+[./]\d+[./]\d{4}|\d+:\d\d:\d\d)")


def require_alike(records: Records, groups: Ints, columns: Sequence[Column]) -> list[str]:
    """Refuses groups that one of the columns plainly splits. Gives notes on the doubtful ones."""
    # Coarse columns first: once they have split the runs, what merely follows them is constant.
    left = sorted(filter(_could_split, columns), key=lambda column: len(column.spellings))
    splitting, notes = list[Column](), list[str]()
    while left:
        cells, notes = crossed(groups, records.sizes), []
        scores = _scores(records, cells)
        for column in left:
            parts = _Parts(records, groups, cells, column.codes)
            name = values.shown(column.name)
            if column.role == "likely of a run":
                if parts.do_differ(scores) and parts.are_a_grid():
                    break
            elif parts.do_differ(scores):
                if parts.were_set_beforehand(column):
                    break
                notes.append(
                    f"The times go with column {name}, which is taken for a run's number or "
                    f"outcome. If it is a setting, give {option(column.name)}."
                )
            elif _is_pooled_on_trust(column, parts, groups):
                notes.append(
                    f"The runs are pooled over {name}, since no size shows that their times "
                    f"differ. To keep them apart, give {option(column.name)}."
                )
        else:
            break
        splitting.append(column)
        left.remove(column)
        groups = crossed(groups, column.codes)
    if splitting:
        raise _refusal(splitting)
    if records.runs.max() > 1:
        _require_like_summaries(records, groups)
    return notes


def _require_like_summaries(records: Records, groups: Ints) -> None:
    cells = crossed(groups, records.sizes)
    each_alone = np.where(records.runs > 1, np.arange(len(cells)), -1)
    parts = _Parts(records, groups, cells, each_alone)
    if parts.do_differ(_scores(records, cells)):
        raise InputError(
            f"Several rows sum up runs of one size, such as {parts.records.sizes[0]}, and their "
            "means differ too much for one experiment. Add a column that tells the experiments "
            "apart, and name it with `by`."
        )


def _could_split(column: Column) -> bool:
    most = _FEW_VALUES if column.role == "likely of a run" else _MOST_VALUES
    if len(set(column.cells[: 2 * _MOST_VALUES])) > most:  # saves reading them all
        return False
    return 1 < len(column.spellings) <= most and not _MOMENT.match(column.cells[0])


def _is_pooled_on_trust(column: Column, parts: "_Parts", groups: Ints) -> bool:
    if column.role == "file":  # also where files share no size, so that nothing could be tested
        return _count(crossed(groups, column.codes)) > _count(groups)
    return parts.freedom > 0 and parts.were_set_beforehand(column)


def option(name: str) -> str:
    return f"`by={name!r}`"


def crossed(first: Ints, second: Ints) -> Ints:
    """A number from 0 for each distinct pair."""
    distinct, codes = np.unique(second, return_inverse=True)
    pairs: Ints = np.unique(first * len(distinct) + codes, return_inverse=True)[1]
    return pairs


def _refusal(columns: Sequence[Column]) -> InputError:
    described = []
    for column in columns:
        shown = [values.shown(column.spellings[code]) for code in np.unique(column.codes)[:4]]
        listed = ", ".join(shown[:3] + ["…"] * (len(shown) > 3))
        described.append(f"{values.shown(column.name)} ({listed})")
    return InputError(
        f"These runs are of different experiments: at the same size, their times differ with "
        f"{' and with '.join(described)}. One verdict would mix them. Check each alone with "
        f"{' and '.join(option(column.name) for column in columns)}. If that is an outcome of the "
        f"runs, or you ask about the mixture, pool it with {option(f'not {columns[-1].name}')}."
    )


def _scores(records: Records, cells: Ints) -> Floats:
    """How far each row is above its cell's mean, in deviations. By rank where possible."""
    ranks = crossed(cells, np.unique(records.times, return_inverse=True)[1])
    ties = np.bincount(ranks)
    is_summed = (np.bincount(cells, records.runs > 1) > 0)[cells]
    scores = np.where(is_summed, records.times, (np.cumsum(ties) - ties / 2)[ranks])
    runs = np.bincount(cells, records.runs)
    scores = scores - (np.bincount(cells, records.runs * scores) / runs)[cells]
    squares = np.bincount(cells, records.runs * scores**2 + (records.runs - 1) * records.sds**2)
    sds = np.sqrt(squares / np.maximum(runs - 1, 1))[cells]
    return np.divide(scores, sds, out=np.zeros(len(sds)), where=sds > 0)


class _Parts:
    """How a column divides the cells. A cell is the runs of one group at one size."""

    def __init__(self, records: Records, groups: Ints, cells: Ints, codes: Ints) -> None:
        parts = crossed(cells, codes)
        self.rows = np.flatnonzero(np.bincount(_owners(parts, cells))[cells] > 1)
        self.records = records.at(self.rows)
        # From here on, only the cells that it does divide.
        self.groups, self.cells, self.parts = (
            np.unique(each[self.rows], return_inverse=True)[1] for each in (groups, cells, parts)
        )
        self.values = crossed(self.groups, codes[self.rows])
        self.runs = np.bincount(self.parts, self.records.runs)
        self.freedom = _count(self.parts) - _count(self.cells)

    def do_differ(self, scores: Floats) -> bool:
        """Kruskal and Wallis's test: size by size, and for a difference that all sizes share."""
        weighted = scores[self.rows] * self.records.runs
        for units, wholes in ((self.parts, self.cells), (self.values, self.groups)):
            sums, runs = np.bincount(units, weighted), np.bincount(units, self.records.runs)
            chance = special.chdtrc(_count(units) - _count(wholes), (sums**2 / runs).sum())
            if self.freedom and chance < _ERROR_RATE / 2:
                return True
        return False

    def were_set_beforehand(self, column: Column) -> bool:
        """An outcome has rare values, in any number and in any order. A plan leaves a pattern."""
        if self.records.runs.max() > 1:  # someone summed these runs up apart
            return True
        sizes = np.bincount(_owners(self.cells, self.groups))[_owners(self.values, self.groups)]
        coverage = (np.bincount(_owners(self.parts, self.values)) / sizes).mean()
        if self.runs.max() == 1:  # as for a seed under some other name
            return bool(coverage == 1 and sizes.max() > 1 and not _does_number_the_runs(column))
        is_flag = all(numbers.truth(cell) is not None for cell in column.spellings)
        is_crossed = self.runs.min() >= 3 and coverage > 2 / 3 and not is_flag
        return column.role == "file" or is_crossed or self._are_even() or self._are_in_order()

    def are_a_grid(self) -> bool:
        return bool(self.runs.min() >= _RUNS_OF_EACH) and self._are_even()

    def _are_even(self) -> bool:
        """Whether most cells have the same number of runs for each value, and hardly by chance."""
        cell_of = _owners(self.parts, self.cells)
        count = np.bincount(cell_of)
        each = np.bincount(cell_of, self.runs) / count
        is_even = (np.bincount(cell_of, self.runs != each[cell_of]) == 0) & (each > 1)
        log_chances = (np.log(count) - (count - 1) * np.log(2 * np.pi * each)) / 2
        return bool(is_even.mean() > 2 / 3 and log_chances[is_even].sum() < math.log(0.01))

    def _are_in_order(self) -> bool:
        """Whether the values come in blocks or in turns, as the loops of a script write them."""
        order = np.argsort(self.cells, kind="stable")
        stays = np.diff(self.parts[order]) == 0
        steps = np.sign(np.diff(self.records.times[order]))
        steps = steps[np.diff(self.cells[order]) == 0]
        if abs(steps.sum()) > np.abs(steps).sum() / 2:  # sorted by time, which sorts outcomes too
            return False
        in_cell = np.bincount(self.cells)[_owners(self.parts, self.cells)]
        expected = (self.runs * (self.runs - 1) / in_cell).sum()
        if stays.sum() > expected:  # in blocks, it is the changes that are rare
            return _is_far_below(len(steps) - stays.sum(), len(steps) - expected, len(steps))
        return _is_far_below(stays.sum(), expected, len(steps))


def _does_number_the_runs(column: Column) -> bool:
    found = [meaning(cell) for cell in column.spellings]
    whole = [each for each in found if isinstance(each, float) and each.is_integer()]
    is_counting = len(whole) == len(found) and max(whole) - min(whole) < len(whole)
    return is_counting or column.role == "file"


def _is_far_below(seen: Any, expected: Any, trials: int) -> bool:
    deviation = math.sqrt(expected * (1 - expected / trials))
    return bool(seen < expected / 2 and seen < expected - 3.5 * deviation)


def _count(codes: Ints) -> int:
    return int(codes.max(initial=-1)) + 1


def _owners(units: Ints, wholes: Ints) -> Ints:
    """For each unit, the whole that it lies in."""
    owners = np.zeros(_count(units), np.int64)
    owners[units] = wholes
    return owners
