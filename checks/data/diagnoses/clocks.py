"""A second column that could be the time."""

import numpy as np

from neurodrift.checks.data import groups, names
from neurodrift.checks.data.dataset import Dataset
from neurodrift.checks.data.diagnoses import signs
from neurodrift.checks.data.diagnoses.signs import Doubt, option
from neurodrift.checks.data.groups import Column, Group
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

_FEWEST_RUNS = 10
_MOST_RUNS = 2000  # that are looked at
_LEAST_CORRELATION = 0.9  # of the ranks at one size


def doubts(data: Dataset, group: Group, rivals: list[Column]) -> list[Doubt]:
    """For each rival, that it is the time. Beside means or seconds, a rival is refused."""
    time = data.layouts[0].time
    found = []
    for rival in rivals:
        text = (
            f"Two columns of {data.source} could be the time, {values.shown(time)} and "
            f"{values.shown(rival.name)}. Give {option('time', time)} or "
            f"{option('time', rival.name)}."
        )
        cells = [data.runs.at(cell) for cell in group.cells]
        if not data.runs.are_single or any((cell.times % 1).any() for cell in cells):
            raise InputError(text)
        steps = [rival.as_numbers[cell] for cell in group.cells]
        cells = [cell._replace(times=times) for cell, times in zip(cells, steps, strict=True)]
        found.append(Doubt(text, cells))
    return found


def could_be_the_time(data: Dataset, column: Column) -> bool:
    if not data.runs.are_single:
        kind, subject = names.statistic(column.name)
        return kind == "mean" and bool(signs.STEPS.fullmatch(subject))
    if _is_named_like_a_time(column, data.layouts[0].time):
        # With one value where the times have several, it is a setting or a limit.
        varies = groups.divides(column.codes, data.cell_codes)
        return (varies or not data.has_spread) and _has_times(column)
    # A column called `time` may hold seconds, and then the count may have any name.
    if column.is_called(signs.MEASURED) or signs.numbers_the_runs(column):
        return False
    may_be_seconds = names.plain(data.layouts[0].time).endswith("time")
    return may_be_seconds and _counts_along(data, column) and _has_times(column)


def _is_named_like_a_time(column: Column, time: str) -> bool:
    """Whether it is called `generations`, or `evals_EA` or `evals.1` beside the time `evals`."""
    words = names.words(column.name)
    if column.is_called(signs.LIMIT) or "per" in words:
        return False
    if column.is_called(signs.STEPS) or any(map(signs.STEPS.fullmatch, words)):
        return True
    return words[:-1] == names.words(time)


def _has_times(column: Column) -> bool:
    try:
        return bool(column.as_numbers.any())
    except InputError:
        return False


def _counts_along(data: Dataset, column: Column) -> bool:
    """Whether it has whole numbers that rise with the times, at a largest size."""
    rows = data.groups[0].cells[-1][:_MOST_RUNS]
    counts = column.numbers_in(rows)
    times = groups.ranked(data.runs.times[rows])
    if counts is None or (counts % 1).any() or len(set(counts)) < _FEWEST_RUNS or not times.any():
        return False
    return bool(np.corrcoef(times, groups.ranked(counts))[0, 1] > _LEAST_CORRELATION)
