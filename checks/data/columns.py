"""Chooses which of a table's columns hold the problem sizes, the runtimes, and their statistics.

In a table of runs, each row is one run. In a table of means, each row sums up the runs of one size
by a mean, a spread and a count. A column's name is parsed into a kind of statistic and a subject:
`evals_std` has the kind "sd" and the subject "evals".

A mark is a column that says which runs were cut off. A label is one such as `algorithm`, and a
setting one that the option `by` names. `table.roles` has the columns that the table's format
defines, as an export of `simulate` does.
"""

from typing import NamedTuple

from neurodrift.checks.data import names, shapes
from neurodrift.checks.data.choices import Choices
from neurodrift.checks.data.marks import Mark, find_marks
from neurodrift.checks.data.table import Role, Table
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

# The kinds of spread, from the most preferred on, each with what messages call it.
_SPREADS = {"sd": "deviations", "error": "standard errors", "variance": "variances"}
QUARTILES = ("25%", "median", "75%")
_KINDS_BESIDE_A_MEAN = (*_SPREADS, *QUARTILES, "count")

Statistics = dict[str, str]  # a column's name for each kind of statistic that a table has


class Layout(NamedTuple):
    """The names of the columns that are read from one table."""

    size: str
    time: str  # or the mean time
    statistics: Statistics | None  # those beside the mean. None for a table of runs.
    marks: list[Mark]  # the columns that say which runs were cut off

    @property
    def spread(self) -> str | None:
        """The kind of spread that a table of means has: "sd", "error" or "variance"."""
        return _kind_of_spread(self.statistics or {})

    def describe(self) -> str:
        """Return sentences that tell the user which columns were taken for what."""
        noun = "times" if self.statistics is None else "means"
        parts = [f"{noun} {values.quote(self.time)}"]
        for kind, name in (self.statistics or {}).items():
            if kind == self.spread:
                parts.append(f"{_SPREADS[kind]} {values.quote(name)}")
            elif kind == "count":
                parts.append(f"numbers of runs {values.quote(name)}")
        first = f"Sizes are column {values.quote(self.size)}, and {' and '.join(parts)}."
        return " ".join([first, *(mark.describe() for mark in self.marks)])


def choose_layout(table: Table, choices: Choices) -> Layout:
    """Return which columns to read, or raise `InputError` if one is missing or ambiguous."""
    sizes, times = _candidates_for_size_and_time(table, choices)
    settings = _columns_named_by(table, choices)
    statistics = None
    if Role.TIME not in table.roles.values():  # a format that defines the time has single runs
        has_one_row_per_size = _has_one_row_per_size(table, sizes[0], settings)
        if has_one_row_per_size and choices.time is None:
            means = [name for name in table.columns if names.is_mean_time(name)]
            times += [name for name in means if name not in times]
        time = _require_single(table, "time", times)
        # If the user names a column of means as the time, and a size has several rows, then each
        # row may be meant as one run.
        is_unchosen_mean = choices.time is None and names.is_mean_time(time)
        if has_one_row_per_size or is_unchosen_mean:
            statistics = _statistics_unless_plainly_runs(table, sizes[0], time)
        else:
            statistics = _statistics_if_plainly_means(table, sizes[0], time)
    if statistics:  # a column `n` that counts the runs is no size
        sizes = [name for name in sizes if name != statistics.get("count")]
    if sizes == times:
        raise InputError("The size and the time are the same column. Check `size` and `time`.")
    marks = find_marks(table, choices, settings, has_means=statistics is not None)
    return Layout(
        size=_require_single(table, "size", sizes),
        time=_require_single(table, "time", times),
        statistics=statistics,
        marks=marks,
    )


def _candidates_for_size_and_time(table: Table, choices: Choices) -> tuple[list[str], list[str]]:
    """Return the columns that could hold the sizes, and those that could hold the times.

    The user's choice comes first, then what the table's format defines, and then the usual names.
    Raises `InputError` if either list would be empty.
    """
    header = list(table.columns)
    sizes = [name for name, role in table.roles.items() if role == Role.SIZE]
    if choices.size is not None or not sizes:
        sizes = names.find_size_columns(header, choices.size)
    times = [name for name, role in table.roles.items() if role == Role.TIME]
    if choices.time is not None or not times:
        times = names.find_time_columns(header, choices.time)
    if not sizes:
        raise _missing_column_error(table, "size", choices.size)
    if not times:
        raise _missing_column_error(table, "time", choices.time)
    return sizes, times


def _columns_named_by(table: Table, choices: Choices) -> set[str]:
    """Return the columns that the option `by` may name, to keep them apart or to pool them."""
    header = list(table.columns)
    columns: set[str] = set()
    for choice in choices.by:
        columns.update(names.find_columns(header, choice.text))
        columns.update(names.find_columns(header, choice.column))
    return columns


def _has_one_row_per_size(table: Table, size: str, settings: set[str]) -> bool:
    """Return whether no two rows agree in their size, their labels and these settings."""
    keys = [name for name in table.columns if name in settings or names.usual_role(name) == "label"]
    distinct_rows = set(zip(*(table.columns[name] for name in (size, *keys)), strict=True))
    return len(distinct_rows) == len(table.lines)


def _require_single(table: Table, option: str, candidates: list[str]) -> str:
    """Return the only candidate for the `option` "size" or "time", or raise `InputError`."""
    if len(candidates) > 1:
        raise InputError(
            f"The data in {table.source} have several {option} columns: "
            f"{', '.join(map(values.quote, candidates))}. Name one with `{option}`."
        )
    return candidates[0]


def _missing_column_error(table: Table, option: str, chosen: str | None) -> InputError:
    """Return the error for a table that has no column for the `option` "size" or "time"."""
    if error := shapes.header_error(table):
        return error
    header = list(table.columns)
    if chosen is not None:
        return values.unknown_name_error(chosen, f"column of {table.source}:", header)
    message = (
        f"The data in {table.source} have no {option} column among "
        f"{', '.join(map(values.quote, header[:20]))}. Name one with `{option}`."
    )
    if blank_names := [name for name in header if names.is_blank(name)]:
        message += (
            f" The header has blank cells above {', '.join(blank_names[:10])}: write their names "
            "in, or name a DataFrame's index with rename_axis('n')."
        )
    return InputError(message)


def _statistics_unless_plainly_runs(table: Table, size: str, time: str) -> Statistics | None:
    """Return the statistics of a table that is likely one of means, or None if it is one of runs.

    Any one sign of means is enough: the time's name, a spread, or a count other than 1. Raises
    `InputError` if the time is a median or a quartile.
    """
    kind_of_time = names.parse_statistic(time).kind
    if kind_of_time in QUARTILES:
        raise InputError(
            f"Column {values.quote(time)} of {table.source} is neither a run's time nor a mean. "
            "Name the column of means with `time`, or give one run in each row."
        )
    statistics = _find_statistics(table, size, time)
    counts = set(table.columns[statistics["count"]]) if "count" in statistics else set()
    sums_up_several_runs = bool(counts - {"1"})
    if kind_of_time == "mean" or _kind_of_spread(statistics) or sums_up_several_runs:
        return statistics
    return None


def _statistics_if_plainly_means(table: Table, size: str, time: str) -> Statistics | None:
    """Return the statistics of a table with several rows for a size, or None for a table of runs.

    Only rows with a mean, a spread and a count are taken as summaries. To take any others as single
    runs is safe, since the scatter among the rows of a size tells the error, whatever each of them
    sums up. The table gets a note if its names suggest otherwise.
    """
    kind_of_time = names.parse_statistic(time).kind
    statistics = _find_statistics(table, size, time)
    spread = _kind_of_spread(statistics)
    # A column `sd` with few values may be a setting, such as the strength of some noise.
    is_spread_measured = False
    if spread:  # a measured one has more than half as many distinct values as rows
        is_spread_measured = 2 * len(set(table.columns[statistics[spread]])) > len(table.lines)
    is_mean = kind_of_time == "mean" or (kind_of_time is None and is_spread_measured)
    if is_mean and spread and "count" in statistics:
        return statistics
    if kind_of_time or is_spread_measured:
        table.notes.append("Each row is taken as one run.")
    return None


def _kind_of_spread(statistics: Statistics) -> str | None:
    """Return the most preferred kind of spread among the statistics, if there is one."""
    return next((kind for kind in _SPREADS if kind in statistics), None)


def _find_statistics(table: Table, size: str, time: str) -> Statistics:
    """Return the columns whose names say that they are statistics of the times."""
    subject = names.parse_statistic(time).subject  # such as `evals` for `evals_mean`
    parsed = {name: names.parse_statistic(name) for name in table.columns if name != time}
    # A bare `sd` beside several means could belong to any of them.
    owns_bare_names = not subject or all(statistic.kind != "mean" for statistic in parsed.values())
    statistics: Statistics = {}
    same_subject_first = sorted(parsed, key=lambda name: parsed[name].subject != subject)
    for name in same_subject_first:
        kind, its_subject = parsed[name]
        if kind is None or kind not in _KINDS_BESIDE_A_MEAN:
            continue
        if its_subject == subject:
            is_about_the_time = True
        elif its_subject:  # such as `evals_sd` beside a bare `mean`
            is_about_the_time = not subject and names.usual_role(its_subject) == "time"
        else:  # a bare name, such as `sd` beside `evals_mean`
            is_about_the_time = owns_bare_names or kind == "count"
        if is_about_the_time:
            statistics.setdefault(kind, name)

    # R calls the count `n`, and pandas `size`. Both put it after the mean, and the size before.
    header = list(table.columns)
    if statistics and header.index(size) < header.index(time):
        for name in header[header.index(time) :]:
            if names.normalise(name) in ("n", "size", f"{subject}size"):
                statistics.setdefault("count", name)
    return statistics
