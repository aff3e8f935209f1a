"""The rows of a table as numbers. Each row sums up some runs, and most rows just one."""

import math
import re
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from neurodrift.checks.data import names, numbers
from neurodrift.checks.data.columns import QUARTILES, Layout, Mark
from neurodrift.checks.data.table import Table
from neurodrift.checks.stats.summary import Summary, moments_interval, summarise
from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values


class Moments(NamedTuple):
    runs: int
    mean: float
    sd: float


class Runs(NamedTuple):
    """Arrays with an entry for each row."""

    sizes: Ints
    times: Floats  # or their mean
    counts: Ints  # how many runs the row sums up
    sds: Floats
    quartiles: Floats  # three for each row, NaN where no table has them
    censored: Ints  # how many of its runs were cut off
    budgets: Floats  # the time from which runs count as cut off, or infinity
    is_marked: Bools  # whether its table settles which of its runs were cut off
    counts_start: Bools  # whether its time counts the first evaluation, and so is T + 1
    is_exact: Bools  # whether it is a mean with no sampling error to go with it

    @classmethod
    def joined(cls, parts: Sequence["Runs"]) -> "Runs":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def are_single(self) -> bool:
        """Whether each row is one run."""
        return bool(self.counts.max() == 1 and not self.is_exact.any())

    def at(self, rows: Any) -> "Runs":
        return Runs(*(array[rows] for array in self))

    def cut_off_at(self, budgets: Floats) -> "Runs":
        """With the runs censored that took their budget or longer."""
        censored = np.where(self.times >= budgets, self.counts, self.censored)
        return self._replace(censored=censored, budgets=budgets)

    def as_iterations(self) -> "Runs":
        """With times as the law of T has them, where a censored run took longer than its time.

        A run at its budget may have ended just then, so only T > budget − 1 is known.
        """
        times = np.where(self.times >= self.budgets, np.ceil(self.budgets) - 1, self.times)
        return self._replace(times=np.maximum(times - self.counts_start, 0))

    def moments(self) -> Moments:
        count = sum(self.counts.tolist())
        mean = float(np.average(self.times, weights=self.counts.astype(float)))
        squares = self.counts @ (self.times - mean) ** 2 + (self.counts - 1) @ self.sds**2
        return Moments(count, mean, math.sqrt(squares / max(count - 1, 1)))

    def summary(self) -> Summary:
        """Of rows that have one size."""
        size = int(self.sizes[0])
        if self.are_single:
            return summarise(size, self.times, self.censored > 0)
        count, mean, sd = self.moments()
        low, high = moments_interval(count, mean, sd)
        censored = int(self.censored.sum())
        quartiles = self.quartiles[0].tolist() if len(self.counts) == 1 else [math.nan] * 3
        return Summary(
            r=size,
            runs=count,
            censored=censored,
            mean=mean,
            sd=sd,
            median=quartiles[1],
            quartiles=(quartiles[0], quartiles[2]),
            ci=(max(low, 0.0), math.inf if censored else high),
        )


def read(table: Table, layout: Layout, allows_bare_means: bool) -> Runs:
    if not table.lines:
        raise InputError(f"The data in {table.source} have no runs. Add one per row.")
    length = len(table.lines)
    sizes = table.numbers(layout.size, whole=True)
    try:
        times = table.numbers(layout.time)
    except InputError as error:
        raise InputError(
            f"{error} A run that failed needs a time too: enter the time at which it was stopped, "
            "and mark it in a column 'censored'. To leave it out would bias the means."
        ) from None
    runs = Runs(
        sizes=sizes,
        times=times,
        counts=np.ones(length, np.int64),
        sds=np.zeros(length),
        quartiles=np.broadcast_to(np.nan, (length, 3)),
        censored=np.zeros(length, np.int64),
        budgets=np.full(length, np.inf),
        is_marked=np.full(length, bool(layout.marks)),
        counts_start=np.full(length, table.counts_start),
        is_exact=np.zeros(length, bool),
    )
    if layout.statistics is not None:
        return _as_means(runs, table, layout, layout.statistics, allows_bare_means)
    for mark in layout.marks:
        runs.censored[_says_yes(table, mark) != mark.means_finished] = 1
    if any(mark.is_complete for mark in layout.marks):
        return runs
    return runs._replace(is_marked=runs.censored > 0)


def _says_yes(table: Table, mark: Mark) -> Any:
    def read_words(cells: Collection[str]) -> dict[str, bool]:
        return {cell: any(numbers.are_alike(word, cell) for word in mark.words) for cell in cells}

    return table.parsed(mark.column, read_words if mark.words else numbers.read_truths, bool)


def _as_means(
    runs: Runs, table: Table, layout: Layout, statistics: dict[str, str], allows_bare_means: bool
) -> Runs:
    """With what the other columns of a table of means say about each row."""
    counts = runs.counts
    if "count" in statistics:
        counts = table.numbers(statistics["count"], whole=True)
    sds = _deviations(table, layout, statistics, counts)
    for mark in layout.marks:
        runs = runs._replace(censored=np.maximum(runs.censored, _censored(table, mark, counts)))
    quartiles = runs.quartiles.copy()
    for place, kind in enumerate(QUARTILES):
        if kind in statistics:
            quartiles[:, place] = table.numbers(statistics[kind])
    runs = runs._replace(sds=sds, quartiles=quartiles)
    if layout.spread and "count" in statistics:
        return runs._replace(counts=counts)
    is_stated_exact = layout.spread and not sds.any()
    if runs.censored.any() or not (is_stated_exact or allows_bare_means):
        raise _incomplete(table, layout, statistics)
    return runs._replace(is_exact=np.ones(len(counts), bool))


def _deviations(table: Table, layout: Layout, statistics: dict[str, str], counts: Ints) -> Any:
    if layout.spread is None:
        return np.zeros(len(counts))
    name = statistics[layout.spread]
    if "count" in statistics:
        for row in np.flatnonzero(counts == 1):  # one run has no deviation: its cell may be empty
            table.columns[name][row] = "0"
    spreads = table.numbers(name)
    if layout.spread == "error":
        return spreads * np.sqrt(counts)
    return np.sqrt(spreads) if layout.spread == "variance" else spreads


def _incomplete(table: Table, layout: Layout, statistics: dict[str, str]) -> InputError:
    lacking = [] if layout.spread else ["standard deviation (`sd`)"]
    if "count" not in statistics:
        lacking.append("number of runs (`count`)")
    sign = layout.time
    if names.statistic(sign).kind != "mean":
        sign = statistics[layout.spread or "count"]
    return InputError(
        f"Column {values.shown(layout.time)} of {table.source} holds means, but no column has "
        f"their {' or '.join(lacking)}, so nothing says how far to trust them. Add that. If the "
        "means are exact, give them a column 'sd' of zeros and no count, or ask for `fit` alone. "
        f"If each row is one run, give column {values.shown(sign)} another name."
    )


def _censored(table: Table, mark: Mark, counts: Ints) -> Any:
    """How many of each row's runs, from a column that has their number or their share."""
    name = mark.column
    kind = names.statistic(name).kind
    if mark.words or not numbers.is_number(table.columns[name][0]):
        marked = counts * _says_yes(table, mark)
    elif re.search("%|percent|pct", name, re.IGNORECASE):
        marked = counts * table.numbers(name) / 100
    else:
        marked = table.numbers(name)
        could_be_shares = marked.max() <= 1 and (mark.means_finished or (marked % 1).any())
        if kind in ("mean", "share") or (kind is None and could_be_shares):
            marked = marked * counts
    if (marked > counts).any():
        cause = (
            "is more than all runs. Give the number of all runs in a column 'count', and here "
            "a number up to that, or a share from 0 to 1"
        )
        raise table.error(int(np.argmax(marked > counts)), name, cause)
    censored = counts - marked if mark.means_finished else marked
    return np.where(censored > 0, np.maximum(1, np.rint(censored)), 0).astype(np.int64)
