"""A sweep as curves over its parameter, or as heat maps over its two."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colors, ticker
from matplotlib.figure import Figure

from neurodrift.reports import charts
from neurodrift.reports.document import Data, cell
from neurodrift.reports.parts import operators

_MOST_CURVES, _MOST_MAPS, _MOST_TICKS = 12, 6, 7
_STAR: dict[str, Any] = {
    "marker": "*",
    "markersize": 13,
    "linestyle": "",
    "markeredgecolor": "black",
}
_RING: dict[str, Any] = {
    "marker": "o",
    "markersize": 10,
    "linestyle": "",
    "markerfacecolor": "none",
}


def sweep(figure: Figure, picture: Data) -> None:
    rows, contests = picture["rows"], dict[str, list[Data]]()
    for row in sorted(rows, key=lambda row: row["r"]):
        operator = f"{row['operator'][:30]}, " * (len(operators(rows)) > 1)
        contests.setdefault(f"{operator}r = {cell(row['r'], 'r')}", []).append(row)
    names = list(rows[0]["sweep"])
    # If there are too many, those of the largest sizes are shown.
    if len(names) == 1:
        _curves(figure, dict(list(contests.items())[-_MOST_CURVES:]), *names)
    else:
        _maps(figure, dict(list(contests.items())[-_MOST_MAPS:]), *names)


def _leaders(rows: Sequence[Data]) -> tuple[list[Data], list[Data]]:
    """The best row, if one is known to be, and those that cannot be told from it."""
    (best,) = (row for row in rows if row["rivals"] is not None)
    if best["mean"] is None or best.get("censored"):
        return [], []
    return [best], [row for row in rows if row["sweep"] in best["rivals"]]


def _key(figure: Figure, handles: list[Any], axes: Any, rows: Sequence[Sequence[Data]]) -> None:
    if any(_leaders(own)[0] for own in rows):
        handles += axes.plot([], [], **_STAR, color="white", label="best")
    if any(_leaders(own)[1] for own in rows):
        handles += axes.plot([], [], **_RING, color="black", label="may be as good")
    figure.legend(handles=handles, loc="outside upper center", ncols=3)


def _curves(figure: Figure, contests: dict[str, list[Data]], name: str) -> None:
    figure.set_size_inches(5.4, 3.6 + 0.2 * (len(contests) // 3))
    axes = figure.add_subplot()

    def points(rows: Sequence[Data]) -> tuple[list[float], list[float]]:
        return [row["sweep"][name] for row in rows], [row["mean"] for row in rows]

    for index, (label, rows) in enumerate(contests.items()):
        colour = charts.series(axes, index, points(rows)[0], rows, "mean", "ci", label)
        best, rivals = _leaders(rows)
        axes.plot(*points(best), **_STAR, color=colour)
        axes.plot(*points(rivals), **_RING, color="black")
        if endless := [row["sweep"][name] for row in rows if row["mean"] is None]:
            top: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "clip_on": False}
            axes.plot(endless, np.ones(len(endless)), "^", color=colour, **top)
    every = [row for rows in contests.values() for row in rows]
    charts.explain_censoring(axes, every)
    if any(row["mean"] is None for row in every):
        axes.plot([], [], "^", color="0.3", label="infinite")
    values = points(rows)[0]
    spreads_out = 4 * (values[1] - values[0]) < values[-1] - values[-2]
    if spreads_out and values[0] > 0:
        axes.set_xscale("log")
        axes.set_xticks(*_ticks(values, values))
        axes.xaxis.set_minor_locator(ticker.NullLocator())
    elif all(isinstance(value, int) for value in values):
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    if 0 < 8 * axes.dataLim.ymin < axes.dataLim.ymax:
        charts.log_scale(axes)
    axes.set(xlabel=name, ylabel="mean time")
    _key(figure, axes.get_legend_handles_labels()[0], axes, list(contests.values()))


def _maps(figure: Figure, contests: dict[str, list[Data]], across: str, up: str) -> None:
    columns = min(len(contests), 2)
    lines = math.ceil(len(contests) / columns)
    figure.set_size_inches(1.4 + 3.6 * columns, 0.6 + 3.2 * lines)
    for index, (label, rows) in enumerate(contests.items(), start=1):
        axes = figure.add_subplot(lines, columns, index)
        xs, ys = (sorted({row["sweep"][name] for row in rows}) for name in (across, up))
        cells = [(xs.index(row["sweep"][across]), ys.index(row["sweep"][up])) for row in rows]
        means = np.full((len(ys), len(xs)), np.nan)
        for (x, y), row in zip(cells, rows, strict=True):
            means[y, x] = np.nan if row["mean"] is None or row.get("censored") else row["mean"]
        is_wide = 0 < 8 * np.fmin.reduce(means, axis=None) < np.fmax.reduce(means, axis=None)
        norm = colors.LogNorm() if is_wide else None
        image = axes.imshow(means, cmap="cividis_r", norm=norm, origin="lower", aspect="auto")
        unknown = " (blank: not known)" * bool(np.isnan(means).any())
        ticks = ticker.LogLocator(subs=(1, 2, 5)) if is_wide else None
        bar = figure.colorbar(image, label=f"mean time{unknown}", format="%g", ticks=ticks)
        bar.minorticks_off()
        best, rivals = _leaders(rows)
        for (x, y), row in zip(cells, rows, strict=True):
            if row in best:
                axes.plot(x, y, **_STAR, color="white")
            elif row in rivals:
                axes.plot(x, y, **_RING, color="black")
        axes.set(title=label, xlabel=across, ylabel=up)
        axes.set_xticks(*_ticks(range(len(xs)), xs))
        axes.set_yticks(*_ticks(range(len(ys)), ys))
    _key(figure, [], axes, list(contests.values()))


def _ticks(places: Sequence[float], values: Sequence[float]) -> tuple[list[float], list[str]]:
    stride = math.ceil(len(values) / _MOST_TICKS)
    return list(places[::stride]), [f"{value:.4g}" for value in values[::stride]]
