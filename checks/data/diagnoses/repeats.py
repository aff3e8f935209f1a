"""Rows that are no runs of their own: the lines of one run's log, and copies."""

import numpy as np

from neurodrift.checks.data import groups
from neurodrift.checks.data.dataset import Dataset
from neurodrift.checks.data.diagnoses import signs
from neurodrift.checks.data.diagnoses.signs import option
from neurodrift.checks.data.groups import Column
from neurodrift.checks.data.table import Role
from neurodrift.impl.arrays import Ints
from neurodrift.impl.errors import InputError

_COMPARED = 12  # runs that show two files to repeat each other
_FEWEST_RISES = 12  # all of which independent runs show less than once in 4000 times


def require_distinct_runs(data: Dataset) -> None:
    for column in data.unexplained:
        if column.role == Role.FILE:
            _refuse_copies(data, column)
        elif data.runs.are_single and signs.numbers_the_runs(column):
            _refuse_numbered_log(data, column)
    if data.runs.are_single and not any(map(signs.numbers_the_runs, data.pooled)):
        for column in data.unexplained:
            if column.is_called(signs.FITNESS):
                _refuse_plain_log(data, column)


def _refuse_copies(data: Dataset, files: Column) -> None:
    """A program that is started twice with one seed makes the same runs twice."""
    for cell in data.cells:
        seen: dict[tuple[float, ...], str] = {}
        for rows in groups.split(cell, files.codes[cell]):
            start = tuple(data.runs.times[rows[:_COMPARED]])
            file = files.label(rows[0])
            if len(set(start)) > _COMPARED / 2 and seen.setdefault(start, file) != file:
                raise InputError(
                    f"{seen[start]} and {file} begin with the same times at size "
                    f"{data.runs.sizes[rows[0]]}, so these runs would count twice. Drop one, "
                    f"use another seed, or keep them apart with {option('by', files.name)}."
                )


def _refuse_numbered_log(data: Dataset, numbering: Column) -> None:
    """The lines that share a run's number have rising times."""
    if not numbering.has_at_most(len(numbering.cells) - _FEWEST_RISES):
        return
    run_codes = groups.crossed(data.cell_codes, numbering.codes)
    order = np.argsort(run_codes, kind="stable")
    is_within = np.diff(run_codes[order]) == 0
    rises = np.diff(data.runs.times[order])[is_within]
    count = run_codes.max() + 1
    if (rises > 0).sum() < _FEWEST_RISES or (rises < 0).any() or count == len(data.cells):
        return
    # Two experiments with the same seeds rise too, but mostly come one after the other.
    if (np.diff(order)[is_within] == 1).all() or len(order) >= 3 * count:
        keys = [*(key.name for key in data.keys), data.layouts[0].size, numbering.name]
        raise InputError(
            f"{_about_log(data, numbering, run_codes)} If each run's last line met the target, "
            f"pass this as the data in Python: frame.groupby({keys!r}).last()"
        )


def _refuse_plain_log(data: Dataset, fitness: Column) -> None:
    """Without numbers for the runs, a log shows in a fitness that moves one way as times rise."""
    order = np.argsort(data.cell_codes, kind="stable")
    goes_on = (np.diff(data.cell_codes[order]) == 0) & (np.diff(data.runs.times[order]) > 0)
    if goes_on.sum() < _FEWEST_RISES or goes_on.mean() < 2 / 3:
        return
    if (found := fitness.numbers_in(order)) is None:
        return
    changes = np.sign(np.diff(found)[goes_on])
    if abs(changes.sum()) == np.abs(changes).sum() >= max(_FEWEST_RISES, len(changes) / 2):
        run_codes = np.zeros_like(order)
        run_codes[order[1:]] = np.cumsum(~goes_on)
        raise InputError(_about_log(data, fitness, run_codes))


def _about_log(data: Dataset, sign: Column, run_codes: Ints) -> str:
    cell = data.cells[0]
    return (
        f"The data in {data.source} look like a log with a line for every improvement: at size "
        f"{data.runs.sizes[cell[0]]}, {len(cell)} lines belong to {len(set(run_codes[cell]))} "
        f"runs. If the lines are separate runs after all, give {option('by', 'not ' + sign.name)}. "
        "If not, keep one line for each run: the first that meets the target, or else the time "
        "at which it was stopped, marked in a column 'censored'."
    )
