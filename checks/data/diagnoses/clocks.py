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


def rivals(data: Dataset) -> list[Column]:
    """The columns that could be the time as well. Beside means or seconds, one is refused."""
    found = [column for column in data.unexplained if _could_be_the_time(data, column)]
    is_counted = data.runs.are_single and not (data.runs.times % 1).any()
    if found and not is_counted:
        raise InputError(_question(data, found[0]))
    return found


def doubt(data: Dataset, group: Group, rival: Column) -> Doubt:
    cells = [data.runs.at(cell)._replace(times=rival.as_numbers[cell]) for cell in group.cells]
    return Doubt(_question(data, rival), cells)


def _question(data: Dataset, rival: Column) -> str:
    time = data.layouts[0].time
    return (
        f"Two columns of {data.source} could be the time, {values.shown(time)} and "
        f"{values.shown(rival.name)}. Give {option('time', time)} or {option('time', rival.name)}."
    )


def _could_be_the_time(data: Dataset, column: Column) -> bool:
    if not data.runs.are_single:
        kind, subject = names.statistic(column.name)
        return kind == "mean" and signs.counts_steps(subject)
    if signs.counts_steps(column.name):
        # With one value where the times have several, it is a setting or a limit.
        varies = groups.divides(column.codes, data.cell_codes)
        times_vary = groups.divides(groups.ranked(data.runs.times), data.cell_codes)
        return (varies or not times_vary) and _has_times(column)
    # A column called `time` may hold seconds, and the count may have any name.
    is_known = signs.is_a_clock(column.name) or signs.counts_events(column.name)
    if is_known or signs.numbers_the_runs(column) or not signs.is_a_clock(data.layouts[0].time):
        return False
    return _counts_along(data, column) and _has_times(column)


def _has_times(column: Column) -> bool:
    try:
        return bool(column.as_numbers.any())
    except InputError:
        return False


def _counts_along(data: Dataset, column: Column) -> bool:
    """Whether it has whole numbers that rise with the times, at a largest size."""
    rows = data.groups[0].cells[-1][:_MOST_RUNS]
    counts = column.numbers_in(rows)
    if counts is None or (counts % 1).any() or len(set(counts)) < _FEWEST_RUNS:
        return False
    times = groups.ranked(data.runs.times[rows])
    return bool(
        times.any() and np.corrcoef(times, groups.ranked(counts))[0, 1] > _LEAST_CORRELATION
    )
