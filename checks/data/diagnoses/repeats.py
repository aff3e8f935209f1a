"""Refuses a table of runtimes whose rows are not separate runs: copies, or lines of a run's log.

A log has a line for every improvement, so the times of its lines rise within each run. A sample is
the rows of one experiment at one size. Rows are single if each is one run, and not a mean of
several. A column is unexplained if neither the format nor the user says what it holds. Codes are an
integer for each row, equal for rows that belong together.
"""

import numpy as np

from neurodrift.checks.data.codes import encode_pairs, split_by_code
from neurodrift.checks.data.dataset import Dataset
from neurodrift.checks.data.diagnoses import signs
from neurodrift.checks.data.diagnoses.signs import format_option
from neurodrift.checks.data.groups import Column
from neurodrift.checks.data.table import Role
from neurodrift.impl.arrays import Ints
from neurodrift.impl.errors import InputError

_COMPARED_RUNS = 12  # two files are copies if this many first times of a sample agree
_FEWEST_RISES = 12  # the chance that so many pairs of independent runs all rise is 2^−12
_LEAST_RISING_SHARE = 2 / 3  # of a log's lines. Independent runs rise half of the time.
# With this many lines for each run number on average, it is a log even if they are not adjacent.
_LINES_PER_RUN = 3


def require_distinct_runs(dataset: Dataset) -> None:
    """Raise `InputError` if two files hold the same runs, or if the rows look like a log."""
    for column in dataset.unexplained:
        if column.role == Role.FILE:  # it names the file that each row comes from
            _refuse_copies(dataset, column)
        elif dataset.runs.are_single and signs.is_run_number(column):
            _refuse_numbered_log(dataset, column)
    # With an option such as `by="not run"`, the user has said that each row is a run.
    if dataset.runs.are_single and not any(map(signs.is_run_number, dataset.pooled)):
        for column in dataset.unexplained:
            if column.has_name_like(signs.FITNESS):
                _refuse_unnumbered_log(dataset, column)


def _refuse_copies(dataset: Dataset, files: Column) -> None:
    """Refuse files that begin with the same times, as when one seed was used twice."""
    for sample in dataset.samples:
        file_by_first_times: dict[tuple[float, ...], str] = {}
        for rows in split_by_code(sample, files.codes[sample]):
            first_times = tuple(dataset.runs.times[rows[:_COMPARED_RUNS]])
            if len(set(first_times)) <= _COMPARED_RUNS / 2:  # so few values may agree by chance
                continue
            file = files.label(rows[0])
            earlier_file = file_by_first_times.setdefault(first_times, file)
            if earlier_file != file:
                raise InputError(
                    f"{earlier_file} and {file} begin with the same times at size "
                    f"{dataset.runs.sizes[rows[0]]}, so these runs would count twice. Drop one, "
                    f"use another seed, or keep them apart with {format_option('by', files.name)}."
                )


def _refuse_numbered_log(dataset: Dataset, run_numbers: Column) -> None:
    """Refuse the data if the lines that share a run's number have rising times."""
    line_count = len(run_numbers.cells)
    if not run_numbers.has_at_most(line_count - _FEWEST_RISES):
        return  # too few lines repeat a number
    run_codes = encode_pairs(dataset.sample_codes, run_numbers.codes)
    run_count = run_codes.max() + 1
    rows_by_run = np.argsort(run_codes, kind="stable")
    is_same_run = np.diff(run_codes[rows_by_run]) == 0  # for each row and the next one
    rises = np.diff(dataset.runs.times[rows_by_run])[is_same_run]
    do_times_only_rise = (rises > 0).sum() >= _FEWEST_RISES and not (rises < 0).any()
    is_one_run_per_sample = run_count == len(dataset.samples)  # then the rows are merely sorted
    if not do_times_only_rise or is_one_run_per_sample:
        return
    # Two experiments with the same seeds rise too, but mostly come one after the other.
    are_lines_adjacent = (np.diff(rows_by_run)[is_same_run] == 1).all()
    if are_lines_adjacent or line_count >= _LINES_PER_RUN * run_count:
        keys = [*(key.name for key in dataset.keys), dataset.layouts[0].size, run_numbers.name]
        raise InputError(
            f"{_describe_log(dataset, run_numbers, run_codes)} If each run's last line met the "
            f"target, pass this as the data in Python: frame.groupby({keys!r}).last()"
        )


def _refuse_unnumbered_log(dataset: Dataset, fitness: Column) -> None:
    """Refuse the data if times mostly rise from row to row, and the fitness then moves one way."""
    rows = np.argsort(dataset.sample_codes, kind="stable")
    is_same_sample = np.diff(dataset.sample_codes[rows]) == 0  # for each row and the next one
    continues_run = is_same_sample & (np.diff(dataset.runs.times[rows]) > 0)
    if continues_run.sum() < _FEWEST_RISES or continues_run.mean() < _LEAST_RISING_SHARE:
        return
    fitness_values = fitness.guess_numbers(rows)
    if fitness_values is None:
        return
    directions = np.sign(np.diff(fitness_values)[continues_run])
    change_count = np.abs(directions).sum()
    moves_one_way = abs(directions.sum()) == change_count
    if moves_one_way and change_count >= max(_FEWEST_RISES, len(directions) / 2):
        run_codes = np.zeros_like(rows)
        run_codes[rows[1:]] = np.cumsum(~continues_run)
        raise InputError(_describe_log(dataset, fitness, run_codes))


def _describe_log(dataset: Dataset, telltale: Column, run_codes: Ints) -> str:
    """Return the message that the data look like a log, as the column `telltale` suggests.

    `run_codes` says to which run each row seems to belong.
    """
    sample = dataset.samples[0]
    size = dataset.runs.sizes[sample[0]]
    run_count = len(set(run_codes[sample]))
    pooling = format_option("by", f"not {telltale.name}")
    return (
        f"The data in {dataset.source} look like a log with a line for every improvement: at size "
        f"{size}, {len(sample)} lines belong to {run_count} runs. If the lines are separate runs "
        f"after all, give {pooling}. If not, keep one line for each run: the first that meets the "
        "target, or else the time at which it was stopped, marked in a column 'censored'."
    )
