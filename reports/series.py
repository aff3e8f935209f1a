"""Reads rows of runtimes in one way, whichever command made them, and groups them into series.

A *series* is the rows of one algorithm at all sizes. Both the pages and the figures use these.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeGuard

from neurodrift.reports.schema.common import Interval
from neurodrift.reports.schema.pictures import GrowthPicture
from neurodrift.reports.schema.runtimes import ComputedRowJson, RuntimeRowJson


class Measurement(NamedTuple):
    """The mean, or a quantile, of the runtime of one algorithm at one size."""

    r: int
    time: float | None  # None if it is infinite
    ci: Interval | None = None  # a 95% interval, unless the time is exact
    runs: int | None = None  # None if the time is exact
    censored: int = 0  # how many runs were cut off. If any, the time is only a lower bound.


def measured_mean(row: RuntimeRowJson) -> Measurement:
    """Return the row's mean, with what is known about the runs behind it."""
    if "success" in row:  # a row of `exact`, which has no runs
        return Measurement(row["r"], row["mean"])
    return Measurement(row["r"], row["mean"], row["ci"], row["runs"], row["censored"])


def is_computed_row(row: RuntimeRowJson | dict[str, Any]) -> TypeGuard[ComputedRowJson]:
    """Return whether the row is one of `simulate` or `exact`, and so may belong to a sweep."""
    return "sweep" in row and "label" in row


def operator_names(rows: Iterable[RuntimeRowJson]) -> set[str]:
    """Return the names of the operators, processes or groups of data that the rows are about."""
    return {row["operator"] for row in rows if row["operator"]}


def has_several_operators(rows: Iterable[RuntimeRowJson]) -> bool:
    return len(operator_names(rows)) > 1


def series_name(row: RuntimeRowJson | dict[str, Any]) -> str | None:
    """Return the name of the row's series: its label in a sweep, and otherwise its operator.

    The row is JSON, or the fields of a result's row by name.
    """
    if is_computed_row(row) and row["label"]:
        return row["label"]
    return row["operator"]


def measurements_by_series(picture: GrowthPicture) -> dict[str | None, list[Measurement]]:
    """Return the picture's quantiles if it has any, or else its means, by the series' name."""
    by_series: dict[str | None, list[Measurement]] = {}
    if picture["quantiles"]:
        for entry in picture["quantiles"]:
            quantile = Measurement(
                entry["r"], entry["quantile"], entry["ci"], entry["runs"], entry["censored"]
            )
            by_series.setdefault(entry["operator"], []).append(quantile)
    else:
        for row in picture["rows"]:
            by_series.setdefault(series_name(row), []).append(measured_mean(row))
    return by_series


def statistic_name(quantile: float | None) -> str:
    """Return the name of the quantile with this share, or "mean" if there is none."""
    if quantile is None:
        return "mean"
    if quantile == 0.5:
        return "median"
    return f"{quantile:.4g}-quantile"
