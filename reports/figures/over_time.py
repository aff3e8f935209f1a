"""The charts over the time t: P(T > t) beside its law or alone, and expected values.

A *snapshot* is a row's values at one of the fixed times that the user asked for. Only snapshots
have confidence intervals.
"""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurodrift.reports.cells import format_size
from neurodrift.reports.charts import OverTimeChart, SurvivalChart
from neurodrift.reports.figures import plotting
from neurodrift.reports.figures.plotting import as_floats
from neurodrift.reports.schema.common import Interval
from neurodrift.reports.schema.conform import ConformRowJson
from neurodrift.reports.schema.runtimes import ComputedRowJson, SnapshotJson
from neurodrift.reports.series import series_name

_MOST_PANELS = 6
_MOST_CURVES = 12
_LONGEST_EXPERIMENT_NAME = 24  # characters that a legend shows


def draw_survival(figure: Figure, chart: SurvivalChart) -> None:
    """Draw a panel for each row of `conform`, or for those that fit their law worst."""
    rows = sorted(chart["rows"], key=lambda row: row["p_value"])[:_MOST_PANELS]
    rows.sort(key=lambda row: row["r"])
    panels_across = min(len(rows), 2)
    panels_down = math.ceil(len(rows) / panels_across)
    figure.set_size_inches(3.2 + 2.2 * panels_across, 2.6 * panels_down + 0.6)
    for number, row in enumerate(rows, start=1):
        _plot_runs_beside_law(figure.add_subplot(panels_down, panels_across, number), row)


def _plot_runs_beside_law(axes: Axes, row: ConformRowJson) -> None:
    """Plot P(T > t) in the user's runs, in red if they do not fit, and under the law."""
    measured_times, measured_tail = row["curves"]["measured"]
    experiment = (row["experiment"] or "yours")[:_LONGEST_EXPERIMENT_NAME]
    label = f"{row['runs']} runs of {experiment}"
    colour = plotting.BLUE if row["passed"] else plotting.RED
    axes.step(measured_times, measured_tail, where="post", color=colour, linewidth=2, label=label)

    law_times, law_tail = row["curves"]["law"]
    label = f"{row['own_runs']} runs of ours" if row["own_runs"] else "exact law"
    axes.step(law_times, law_tail, where="post", color="black", linewidth=1, label=label)

    title = f"r = {format_size(row['r'])}"
    if not row["passed"]:
        title += ": a mismatch"
    axes.set(title=title, xlabel="time t", ylabel="P(T > t)", ylim=(0, 1.02))
    # On a linear axis, runs that take far longer would squeeze the law into a line.
    if measured_times[-1] > 30 * (_median(law_times, law_tail) + 1):
        axes.set_xscale("symlog", linthresh=1)
    axes.set_xlim(left=0)
    axes.legend()


def _median(times: Sequence[float], tail: Sequence[float]) -> float:
    """Return the first time at which P(T > t) is at most 1/2, or else the last time."""
    for time, chance in zip(times, tail, strict=True):
        if chance <= 0.5:
            return time
    return times[-1]


def draw_over_time(figure: Figure, chart: OverTimeChart) -> None:
    """Draw each row's curve twice: linearly for its bulk, and logarithmically for its far end."""
    variable = chart["variable"]
    has_several_series = len({series_name(row) for row in chart["rows"]}) > 1
    rows = _rows_to_draw(chart["rows"])
    figure.set_size_inches(7.6, 3.3 + 0.2 * (len(rows) // 2))
    linear, logarithmic = figure.subplots(1, 2, sharex=True)

    for index, row in enumerate(rows):
        label = f" r = {format_size(row['r'])}"
        if has_several_series:
            label = f" {str(series_name(row))[: plotting.LONGEST_LABEL]},{label}"
        _plot_curve(linear, index, row, variable, label, hides_zeros=False)
        _plot_curve(logarithmic, index, row, variable, label, hides_zeros=True)

    has_positive_values = math.isfinite(logarithmic.dataLim.minposy)
    if has_positive_values:
        plotting.use_log_y_scale(logarithmic)
    for axes in (linear, logarithmic):
        axes.set(xlabel="time t", ylabel=f"expected {variable}" if variable else "P(T > t)")
    figure.legend(*linear.get_legend_handles_labels(), loc="outside upper center", ncols=2)


def _rows_to_draw(rows: Sequence[ComputedRowJson]) -> Sequence[ComputedRowJson]:
    """Return all rows if they are few, or else the largest sizes, of a sweep only its best."""
    if len(rows) <= _MOST_CURVES:
        return rows
    best_rows = [row for row in rows if row["rivals"] is not None]
    return sorted(best_rows or rows, key=lambda row: row["r"])[-_MOST_CURVES:]


def _plot_curve(
    axes: Axes,
    index: int,
    row: ComputedRowJson,
    variable: str | None,
    label: str,
    *,
    hides_zeros: bool,
) -> None:
    """Plot the row's expected variable, or else P(T > t), with a dot and a bar at each snapshot.

    With `hides_zeros`, what a logarithmic axis cannot show is left out.
    """
    curves = row["curves"]
    if curves is None or (variable and variable not in curves["means"]):
        return  # the variable is one of another process
    times = as_floats(curves["t"])
    values = as_floats(curves["means"][variable] if variable else curves["tail"])
    if hides_zeros:
        values = np.where(values > 0, values, np.nan)

    colour = plotting.nth_colour(index)
    dashes = "-" if index < len(plotting.COLOURS) else "--"
    axes.plot(times, values, linewidth=1.2, label=label, color=colour, linestyle=dashes)

    is_snapshot = np.isin(curves["t"], [snapshot["t"] for snapshot in row["at"]])
    axes.plot(times[is_snapshot], values[is_snapshot], "o", color=colour, markersize=3.5)
    lows, highs = as_floats([_interval(snapshot, variable) for snapshot in row["at"]]).T
    has_dot = np.isfinite(values[is_snapshot])
    axes.vlines(times[is_snapshot][has_dot], lows[has_dot], highs[has_dot], color=colour)


def _interval(snapshot: SnapshotJson, variable: str | None) -> Interval:
    """Return the snapshot's interval for the variable, or else for P(T > t)."""
    if not variable:
        interval = snapshot["tail_ci"]
    elif snapshot["variables_ci"]:
        interval = snapshot["variables_ci"].get(variable)
    else:
        interval = snapshot["loss_ci"] if variable == "loss" else None
    return interval or [None, None]  # which draws no bar
