"""Curves over time: P(T > t), measured beside its law or alone, and the expected loss."""

import math

import numpy as np
from matplotlib.figure import Figure

from neurodrift.reports import charts
from neurodrift.reports.document import Data, cell
from neurodrift.reports.parts import series_name
from neurodrift.reports.shapes import BLUE, RED

_MOST_PANELS, _MOST_CURVES = 6, 12


def curves(figure: Figure, picture: Data) -> None:
    worst = sorted(picture["rows"], key=lambda row: row["p_value"])[:_MOST_PANELS]
    columns = min(len(worst), 2)
    lines = math.ceil(len(worst) / columns)
    figure.set_size_inches(3.2 + 2.2 * columns, 2.6 * lines + 0.6)
    for index, row in enumerate(sorted(worst, key=lambda row: row["r"])):
        axes, own = figure.add_subplot(lines, columns, index + 1), row["curves"]
        law = f"{row['own_runs']} runs of ours" if row["own_runs"] else "exact law"
        measured = f"{row['runs']} runs of {(row['experiment'] or 'yours')[:24]}"
        colour = BLUE if row["passed"] else RED
        axes.step(*own["measured"], where="post", color=colour, linewidth=2, label=measured)
        axes.step(*own["law"], where="post", color="black", linewidth=1, label=law)
        title = f"r = {cell(row['r'], 'r')}" + ("" if row["passed"] else ": a mismatch")
        axes.set(title=title, xlabel="time t", ylabel="P(T > t)", ylim=(0, 1.02))
        times, survival = own["law"]
        median = next((t for t, s in zip(times, survival, strict=True) if s <= 0.5), times[-1])
        if own["measured"][0][-1] > 30 * (median + 1):  # which would squeeze the law into a line
            axes.set_xscale("symlog", linthresh=1)
        axes.set_xlim(left=0)
        axes.legend()


def over_time(figure: Figure, picture: Data) -> None:
    """On a linear scale for the bulk, and on a logarithmic one for the far end."""
    name, rows = picture["of"], picture["rows"]
    are_several = len(set(map(series_name, rows))) > 1
    if len(rows) > _MOST_CURVES:  # then the best of a sweep, at the largest sizes
        best = [row for row in rows if row["rivals"] is not None]
        rows = sorted(best or rows, key=lambda row: row["r"])[-_MOST_CURVES:]
    figure.set_size_inches(7.6, 3.3 + 0.2 * (len(rows) // 2))
    linear, logarithmic = figure.subplots(1, 2, sharex=True)
    for index, row in enumerate(rows):
        curves = row["curves"]
        values = np.array(curves["means"].get(name) if name else curves["tail"], float)
        if not values.ndim:  # another process's variable
            continue
        colour = charts.COLOURS[index % len(charts.COLOURS)]
        label = f" {series_name(row)[:40]}," * are_several + f" r = {cell(row['r'], 'r')}"
        style = {"color": colour, "linestyle": "-" if index < len(charts.COLOURS) else "--"}
        times, asked = (
            np.array(curves["t"], float),
            np.isin(curves["t"], [m["t"] for m in row["at"]]),
        )
        low, high = np.array([_interval(moment, name) for moment in row["at"]], float).T
        for axes, shown in ((linear, values), (logarithmic, np.where(values > 0, values, np.nan))):
            axes.plot(times, shown, linewidth=1.2, label=label, **style)
            axes.plot(times[asked], shown[asked], "o", color=colour, markersize=3.5)
            is_drawn = np.isfinite(shown[asked])
            axes.vlines(times[asked][is_drawn], low[is_drawn], high[is_drawn], color=colour)
    if math.isfinite(logarithmic.dataLim.minposy):
        charts.log_scale(logarithmic)
    for axes in (linear, logarithmic):
        axes.set(xlabel="time t", ylabel=f"expected {name}" if name else "P(T > t)")
    figure.legend(*linear.get_legend_handles_labels(), loc="outside upper center", ncols=2)


def _interval(moment: Data, name: str | None) -> list[float | None]:
    intervals = moment["variables_ci"] or {"loss": moment["loss_ci"]}
    return (intervals.get(name) if name else moment["tail_ci"]) or [None, None]
