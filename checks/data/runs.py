"""Reads the rows of a table of runtimes as numbers.

A row is one run, or in a table of means it sums up several. A run is censored if it was cut off
before it ended, and a mark is a column that says so. T is a run's number of iterations.

The layout names the columns to read. For a table of means, its `statistics` name the column for
each kind of statistic beside the mean, such as "count" or "median". Its `spread` is the kind that
gives the scatter: "sd", "error" (the standard error) or "variance".
"""

import math
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from neurodrift.checks.data import names, numbers
from neurodrift.checks.data.columns import QUARTILES, Layout, Statistics
from neurodrift.checks.data.marks import Mark
from neurodrift.checks.data.table import Table
from neurodrift.checks.stats.summary import Summary, moments_interval, summarise
from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values


class Moments(NamedTuple):
    """How many runs there are, and the mean and the standard deviation of their times."""

    runs: int
    mean: float
    sd: float


class Runs(NamedTuple):
    """Some rows of the data. Each array has one entry for each row."""

    sizes: Ints
    times: Floats  # the run's time, or the mean of the row's runs
    counts: Ints  # how many runs the row sums up
    sds: Floats  # their standard deviation, which is 0 for one run
    quartiles: Floats  # of the shape (rows, 3), and NaN where the table has none
    censored: Ints  # how many of the row's runs were cut off
    budgets: Floats  # the time from which runs count as cut off, or infinity
    is_marked: Bools  # whether the table settles which of the row's runs were cut off
    counts_start: Bools  # whether the time counts the first evaluation, and so is T + 1
    is_exact: Bools  # whether the time is a mean with no sampling error to go with it

    @classmethod
    def concatenate(cls, parts: Sequence["Runs"]) -> "Runs":
        """Return the rows of all parts, one part after the other."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def are_single(self) -> bool:
        """Whether each row is one run."""
        return bool(self.counts.max() == 1 and not self.is_exact.any())

    def select(self, rows: Ints | Bools) -> "Runs":
        """Return the rows with these indices, or those where this mask is true."""
        return Runs._make(array[rows] for array in self)

    def censor(self, budgets: Floats) -> "Runs":
        """Return the rows with those runs censored too that took their budget or longer."""
        censored = np.where(self.times >= budgets, self.counts, self.censored)
        return self._replace(censored=censored, budgets=budgets)

    def as_iterations(self) -> "Runs":
        """Return the rows with their times converted to T, so that a censored run has T > its time.

        A time that counts the first evaluation loses 1.

        A run at its budget may have ended just then, so only T > budget − 1 is known.
        """
        times = np.where(self.times >= self.budgets, np.ceil(self.budgets) - 1, self.times)
        return self._replace(times=np.maximum(times - self.counts_start, 0))

    def moments(self) -> Moments:
        """Return the moments of all runs that these rows sum up."""
        runs = sum(self.counts.tolist())  # in Python's integers, which cannot overflow
        mean = float(np.average(self.times, weights=self.counts.astype(float)))
        squares_between_rows = self.counts @ (self.times - mean) ** 2
        squares_within_rows = (self.counts - 1) @ self.sds**2
        variance = (squares_between_rows + squares_within_rows) / max(runs - 1, 1)
        return Moments(runs, mean, math.sqrt(variance))

    def summarise(self) -> Summary:
        """Return the statistics of rows of one size, with each run's time if the rows are runs."""
        size = int(self.sizes[0])
        if self.are_single:
            return summarise(size, self.times, self.censored > 0)
        runs, mean, sd = self.moments()
        low, high = moments_interval(runs, mean, sd)
        censored = int(self.censored.sum())
        # The quartiles of several rows do not determine those of all their runs.
        quartiles = self.quartiles[0].tolist() if len(self.counts) == 1 else [math.nan] * 3
        first_quartile, median, third_quartile = quartiles
        return Summary(
            r=size,
            runs=runs,
            censored=censored,
            mean=mean,
            sd=sd,
            median=median,
            quartiles=(first_quartile, third_quartile),
            ci=(max(low, 0.0), math.inf if censored else high),
        )


def read_runs(table: Table, layout: Layout, *, allows_bare_means: bool) -> Runs:
    """Return the table's rows as numbers, or raise `InputError` if a cell is unreadable.

    With `allows_bare_means`, means without a spread or a count are taken as exact.
    """
    if not table.lines:
        raise InputError(f"The data in {table.source} have no runs. Add one per row.")
    row_count = len(table.lines)
    runs = Runs(
        sizes=table.read_whole_numbers(layout.size),
        times=_read_times(table, layout.time),
        counts=np.ones(row_count, np.int64),
        sds=np.zeros(row_count),
        quartiles=np.broadcast_to(np.nan, (row_count, len(QUARTILES))),
        censored=np.zeros(row_count, np.int64),
        budgets=np.full(row_count, np.inf),
        is_marked=np.full(row_count, bool(layout.marks)),
        counts_start=np.full(row_count, table.counts_start),
        is_exact=np.zeros(row_count, bool),
    )
    if layout.statistics is not None:
        return _add_statistics(runs, table, layout, layout.statistics, allows_bare_means)
    for mark in layout.marks:  # a yes means either that the run finished, or that it was cut off
        is_cut_off = _read_mark(table, mark) != mark.means_finished
        runs.censored[is_cut_off] = 1
    if any(mark.is_complete for mark in layout.marks):  # it covers every way to be cut off
        return runs
    # A run that no mark calls censored may have been cut off in another way.
    return runs._replace(is_marked=runs.censored > 0)


def _read_times(table: Table, column: str) -> Floats:
    try:
        return table.read_floats(column)
    except InputError as error:
        raise InputError(
            f"{error} A run that failed needs a time too: enter the time at which it was stopped, "
            "and mark it in a column 'censored'. To leave it out would bias the means."
        ) from None


def _read_mark(table: Table, mark: Mark) -> Bools:
    """Return whether the mark says yes in each row."""

    def read_words(cells: Collection[str]) -> dict[str, bool]:
        return {cell: any(numbers.are_alike(word, cell) for word in mark.words) for cell in cells}

    read_cells = read_words if mark.words else numbers.read_truths
    return table.read_column(mark.column, read_cells, np.bool_)


def _add_statistics(
    runs: Runs, table: Table, layout: Layout, statistics: Statistics, allows_bare_means: bool
) -> Runs:
    """Return the rows of a table of means, with their counts, deviations, quartiles and censoring.

    Means that lack a spread or a count are taken as exact if their spread is all 0, or under
    `allows_bare_means`. Otherwise, or if such a row has censored runs, this raises `InputError`.
    """
    counts = runs.counts
    if "count" in statistics:
        counts = table.read_whole_numbers(statistics["count"])
    sds = _read_deviations(table, layout.spread, statistics, counts)
    censored = runs.censored
    for mark in layout.marks:
        censored = np.maximum(censored, _count_censored(table, mark, counts))
    quartiles = runs.quartiles.copy()
    for place, kind in enumerate(QUARTILES):
        if kind in statistics:
            quartiles[:, place] = table.read_floats(statistics[kind])
    runs = runs._replace(sds=sds, censored=censored, quartiles=quartiles)

    if layout.spread and "count" in statistics:
        return runs._replace(counts=counts)
    is_stated_exact = layout.spread and not sds.any()
    if censored.any() or not (is_stated_exact or allows_bare_means):
        raise _incomplete_summary_error(table, layout, statistics)
    return runs._replace(is_exact=np.ones(len(counts), bool))


def _read_deviations(
    table: Table, spread: str | None, statistics: Statistics, counts: Ints
) -> Floats:
    """Return each row's standard deviation, from the column with this kind of `spread`."""
    if spread is None:
        return np.zeros(len(counts))
    column = statistics[spread]
    if "count" in statistics:
        for row in np.flatnonzero(counts == 1):  # one run has no deviation: its cell may be empty
            table.columns[column][row] = "0"
    spreads = table.read_floats(column)
    if spread == "error":
        return np.asarray(spreads * np.sqrt(counts))
    return np.sqrt(spreads) if spread == "variance" else spreads


def _incomplete_summary_error(table: Table, layout: Layout, statistics: Statistics) -> InputError:
    """Return the error for means that lack a spread or a count."""
    missing = []
    if not layout.spread:
        missing.append("standard deviation (`sd`)")
    if "count" not in statistics:
        missing.append("number of runs (`count`)")
    telltale = layout.time  # the column whose name made this a table of means
    if names.parse_statistic(layout.time).kind != "mean":
        telltale = statistics[layout.spread or "count"]
    return InputError(
        f"Column {values.quote(layout.time)} of {table.source} holds means, but no column has "
        f"their {' or '.join(missing)}, so nothing says how far to trust them. Add that. If the "
        "means are exact, give them a column 'sd' of zeros and no count, or ask for `fit` alone. "
        f"If each row is one run, give column {values.quote(telltale)} another name."
    )


def _count_censored(table: Table, mark: Mark, counts: Ints) -> Ints:
    """Return how many of each row's runs were cut off. Any positive share makes at least one."""
    marked = _count_marked(table, mark, counts)
    if (marked > counts).any():
        cause = (
            "is more than all runs. Give the number of all runs in a column 'count', and here "
            "a number up to that, or a share from 0 to 1"
        )
        raise table.cell_error(int(np.argmax(marked > counts)), mark.column, cause)
    censored = counts - marked if mark.means_finished else marked
    return np.where(censored > 0, np.maximum(1, np.rint(censored)), 0).astype(np.int64)


def _count_marked(table: Table, mark: Mark, counts: Ints) -> Floats | Ints:
    """Return to how many of each row's runs the mark applies.

    Its cells may be yes or no for all the runs, or a number, a share or a percentage of them.
    """
    if mark.words or not numbers.is_number(table.columns[mark.column][0]):
        return counts * _read_mark(table, mark)
    entries = table.read_floats(mark.column)
    if re.search("%|percent|pct", mark.column, re.IGNORECASE):
        return counts * entries / 100
    kind = names.parse_statistic(mark.column).kind  # "share" for a name such as `success_rate`
    are_shares = kind in ("mean", "share")
    if kind is None and entries.max() <= 1:
        # In a column of finished runs, 1 means all of them. In one of censored runs, it means one
        # run, unless other entries are fractions.
        are_shares = mark.means_finished or bool((entries % 1).any())
    return entries * counts if are_shares else entries
