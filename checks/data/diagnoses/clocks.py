"""Looks for rivals of the time: other columns, such as `generations`, that could be the runtime.

A rival gives a doubt: a second reading of the data, under which a verdict must hold as well. A
column is unexplained if neither the format nor the user says what it holds. A group is the rows of
one experiment, and a sample its rows at one size. Rows are single if each is one run, and not a
mean of several. Codes are an integer for each row, equal for rows with the same value.
"""

import numpy as np

from neurodrift.checks.data import names
from neurodrift.checks.data.codes import encode, varies_within
from neurodrift.checks.data.dataset import Dataset
from neurodrift.checks.data.diagnoses import signs
from neurodrift.checks.data.diagnoses.signs import Doubt, format_option
from neurodrift.checks.data.groups import Column, Group
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

# A column whose name says nothing is a rival if it rises with the times at one size.
_FEWEST_DISTINCT_COUNTS = 10  # it must have this many distinct values there
_MOST_RUNS = 2000  # that are looked at
_LEAST_CORRELATION = 0.9  # of the ranks


def find_rival_times(dataset: Dataset) -> list[Column]:
    """Return the unexplained columns that could be the time as well as the chosen one."""
    return [column for column in dataset.unexplained if _could_be_the_time(dataset, column)]


def find_doubts(dataset: Dataset, group: Group, rivals: list[Column]) -> list[Doubt]:
    """Return for each rival the reading of an experiment under which that rival is the time.

    Raises `InputError` for a rival beside means, or beside times with fractions, as seconds have.
    """
    time = dataset.layouts[0].time
    doubts = []
    for rival in rivals:
        text = (
            f"Two columns of {dataset.source} could be the time, {values.quote(time)} and "
            f"{values.quote(rival.name)}. Give {format_option('time', time)} or "
            f"{format_option('time', rival.name)}."
        )
        has_fractions = any((dataset.runs.times[sample] % 1).any() for sample in group.samples)
        if not dataset.runs.are_single or has_fractions:
            raise InputError(text)
        rival_runs = dataset.runs._replace(times=rival.floats)
        doubts.append(Doubt(text, [rival_runs.select(sample) for sample in group.samples]))
    return doubts


def _could_be_the_time(dataset: Dataset, column: Column) -> bool:
    """Return whether the column's name and values would suit a runtime.

    Beside means, it must be named as a mean count of steps. Beside single runs, it must be named
    like a time, or else rise with a time that may be in seconds.
    """
    time = dataset.layouts[0].time
    if not dataset.runs.are_single:
        kind, subject = names.parse_statistic(column.name)  # "mean" and "gens" for `avg_gens`
        return kind == "mean" and bool(signs.STEPS.fullmatch(subject))
    if _is_named_like_a_time(column, time):
        # With one value at a size where the times have several, it is a setting or a limit.
        is_constant_at_each_size = not varies_within(column.codes, dataset.sample_codes)
        if is_constant_at_each_size and dataset.has_spread:
            return False
        return _holds_valid_times(column)
    if column.has_name_like(signs.MEASUREMENT) or signs.is_run_number(column):
        return False  # such as `cpu_seconds` or `seed`
    # A column called `time` may hold seconds, and then the count of steps may have any name.
    may_be_seconds = names.normalise(time).endswith("time")
    return may_be_seconds and _rises_with_the_times(dataset, column) and _holds_valid_times(column)


def _is_named_like_a_time(column: Column, time: str) -> bool:
    """Return whether its name is like `generations`, or like `evals.1` if `time` is `evals`."""
    words = names.split_words(column.name)
    if column.has_name_like(signs.LIMIT) or "per" in words:
        return False
    if column.has_name_like(signs.STEPS) or any(map(signs.STEPS.fullmatch, words)):
        return True
    return words[:-1] == names.split_words(time)


def _holds_valid_times(column: Column) -> bool:
    """Return whether every row has a number that is 0 or more, and not all of them are 0."""
    try:
        return bool(column.floats.any())
    except InputError:
        return False


def _rises_with_the_times(dataset: Dataset, column: Column) -> bool:
    """Return whether the column has whole numbers that rise with the times.

    This looks at the largest size of the first experiment.
    """
    rows = dataset.groups[0].samples[-1][:_MOST_RUNS]
    counts = column.guess_numbers(rows)
    if counts is None or (counts % 1).any() or len(set(counts)) < _FEWEST_DISTINCT_COUNTS:
        return False
    time_ranks = encode(dataset.runs.times[rows])
    if not time_ranks.any():  # all times are equal
        return False
    return bool(np.corrcoef(time_ranks, encode(counts))[0, 1] > _LEAST_CORRELATION)
