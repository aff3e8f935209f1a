"""Pictures of measurements."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from neurodrift.reports import parts, shapes
from neurodrift.reports.document import Data
from neurodrift.reports.shapes import BLUE, GREEN, ORANGE, PINK, RED, SKY

COLOURS, MARKERS = (BLUE, RED, GREEN, ORANGE, PINK, SKY), "os^DvPX"
_MOST_LABELS = 16  # more would crowd the axes out
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def growth(figure: Figure, picture: Data) -> None:
    (key, groups), what = parts.measured(picture), parts.statistic(picture.get("quantile"))
    growths = {growth["operator"]: growth for growth in picture["growths"]}
    fitted = {fit["operator"]: fit["best"] for fit in picture.get("fits", ()) if fit["best"]}
    is_own_bound = len({tuple(growth["values"]) for growth in growths.values()}) > 1  # as n^k is
    figure.set_size_inches(5.4, 4.6 if growths or fitted else 3.4)
    above, *below = figure.subplots(1 + bool(growths or fitted), sharex=True, squeeze=False)[:, 0]
    for index, (name, rows) in enumerate(groups.items()):
        sizes, colour = np.array([row["r"] for row in rows], float), COLOURS[index % len(COLOURS)]
        series(above, index, sizes, rows, key, "ci", label=name or "measured")
        if own := growths.get(name):
            series(below[0], index, sizes, rows, key, "ci", unit=own["values"])
            ratios = [ratio for ratio in own["ratios"] if ratio]
            if ratios and (index == 0 or is_own_bound):
                touching = {"Ω": min(ratios), "Θ": ratios[-1]}.get(own.get("relation"), max(ratios))
                label = f"{touching:.3g} × {own['bound'][:30]}"
                style = {"color": colour if is_own_bound else "k", "linewidth": 1, "label": label}
                above.plot(sizes, touching * np.array(own["values"]), "--", **style)
        if best := fitted.get(name):
            leading = best["constant"] * sizes ** best["power"] * np.log(sizes) ** best["logs"]
            label = f"fit: {best['constant']:.3g} × {best['text']}"
            above.plot(sizes, leading, ":", color=colour, linewidth=1.5, label=label)
            if not growths:
                series(below[0], index, sizes, rows, key, "ci", unit=leading)
                below[0].axhline(1, color="0.6", linewidth=1, linestyle=":")
    explain_censoring(above, [row for rows in groups.values() for row in rows])
    above.set_ylabel(f"{what} time")
    labels = len(above.get_legend_handles_labels()[0])
    if labels <= 2:
        above.legend()
    elif labels <= _MOST_LABELS:
        figure.legend(loc="outside upper center", ncols=2)
    fit_scale(above)
    for axes in below:
        axes.set_ylabel(f"{what} / {'bound' if growths else 'fit'}")
        fit_scale(axes)
    size_axis([above, *below][-1], [row["r"] for row in picture["rows"]])


def quartiles(figure: Figure, picture: Data) -> None:
    _panels(figure, picture, "median", "quartiles", "median time, and quartiles", log_sizes=True)


def means(figure: Figure, picture: Data) -> None:
    _panels(figure, picture, "mean", "ci", "mean time", log_sizes=False)


def histogram(figure: Figure, picture: Data) -> None:
    figure.set_size_inches(5.4, 3.2)
    axes, edges = figure.add_subplot(), np.array(picture["edges"])
    axes.stairs(picture["observed"], edges, fill=True, color=SKY, label="sampled")
    axes.plot((edges[1:] + edges[:-1]) / 2, picture["expected"], "k.-", label="exact law")
    axes.set(xlabel=picture["label"], ylabel="share of the samples")
    axes.legend()


def trace(figure: Figure, picture: Data) -> None:
    network = picture["picture"]
    figure.set_size_inches(8.4 if network else 5.4, 3.8)
    axes, *others = figure.subplots(1, 1 + bool(network), squeeze=False)[0]
    moves = [*picture["moves"], picture["final"]]
    times = [move["time"] for move in moves]
    axes.set(xlabel="iteration", title=f"Run {picture['run']}")
    if variables := picture["final"]["variables"]:
        for index, name in enumerate(variables):
            series = np.array([move["variables"][name] for move in moves], float)
            colour = COLOURS[index % len(COLOURS)]
            axes.step(times, series, where="post", color=colour, label=f" {name}")
        axes.legend()
        return
    losses = [move["loss"] for move in moves]
    axes.step(times, losses, where="post", color=BLUE)
    if positive := [loss for loss in losses if loss > 0]:
        floor = min(positive) / 4  # a logarithmic axis has no 0
        log_scale(axes)
        axes.set_ylim(floor, 1)
    axes.set_ylabel("loss")
    for other in others:
        shapes.draw_network(other, network)
        other.set_title("Its final network")
        figure.legend(handles=shapes.network_legend(), loc="outside lower right", ncols=3)


def _panels(
    figure: Figure, picture: Data, key: str, spread: str, label: str, log_sizes: bool
) -> None:
    panels = picture["panels"]
    figure.set_size_inches(5.4, 2.6 * len(panels) + 0.8)
    variants = list(_grouped([row for rows in panels.values() for row in rows], "variant"))
    column = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    for axes, (title, rows) in zip(column, panels.items(), strict=True):
        for name, own in _grouped(rows, "variant").items():
            index = variants.index(name)
            nudge = 1.05 ** (index - len(variants) // 2) if log_sizes else 1  # keeps bars apart
            series(axes, index, [nudge * row["r"] for row in own], own, key, spread, name)
        axes.set(title=title, ylabel=label)
        log_scale(axes)
    sizes = sorted({row["r"] for rows in panels.values() for row in rows})
    if log_sizes:
        size_axis(column[-1], sizes)
    column[-1].set_xlabel("size r")
    figure.legend(*column[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)


def _grouped(rows: Sequence[Data], key: str) -> dict[str, list[Data]]:
    groups: dict[str, list[Data]] = {}
    for row in rows:
        groups.setdefault(row[key], []).append(row)
    return groups


def series(
    axes: Any,
    index: int,
    places: ArrayLike,
    rows: Sequence[Data],
    key: str,
    spread: str,
    label: str | None = None,
    unit: Any = 1.0,
) -> str:
    """Each row's value with its interval. Returns the colour."""
    xs, values = np.array(places, float), np.array([row[key] for row in rows], float) / unit
    low, high = np.array([row.get(spread) or [None, None] for row in rows], float).T / unit
    colour, marker = COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]
    censored = np.array([bool(row.get("censored")) for row in rows])
    style = {"marker": marker, "color": colour, "markersize": 4}
    axes.vlines(xs, low, high, color=colour, linewidth=1)
    # The legend drops a label that starts with an underscore.
    dashes = "--" if index // len(COLOURS) % 2 else "-"  # once the colours repeat
    axes.plot(xs, values, dashes, linewidth=1, label=label and f" {label[:40]}", **style)
    if censored.any():
        axes.plot(xs[censored], values[censored], linestyle="", markerfacecolor="white", **style)
    return colour


def explain_censoring(axes: Any, rows: Sequence[Data]) -> None:
    if any(row.get("censored") for row in rows):
        axes.plot(
            [], [], "o", color="0.3", markerfacecolor="white", label="censored: a lower bound"
        )


def fit_scale(axes: Any) -> None:
    low, high = axes.dataLim.minposy, axes.dataLim.ymax
    if high > 20 * low:
        log_scale(axes)
    elif high > 0:
        axes.set_ylim(0, 1.1 * high)


def log_scale(axes: Any) -> None:
    axes.set_yscale("log")
    if axes.dataLim.ymax < 300 * axes.dataLim.minposy:
        axes.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
    axes.yaxis.set_minor_locator(ticker.NullLocator())


def size_axis(axes: Any, sizes: Sequence[int]) -> None:
    distinct = sorted(set(sizes))
    if all(size.bit_count() == 1 for size in distinct):
        labels = {s: "2" + str(s.bit_length() - 1).translate(_SUPERSCRIPTS) for s in distinct}
    else:
        labels = {size: f"{size:g}" for size in distinct}
    shown = [distinct[0]]
    for size in distinct[1:]:  # no two labels closer than a tenth of the axis
        if size / shown[-1] >= (distinct[-1] / distinct[0]) ** 0.1:
            shown.append(size)
    axes.set_xscale("log")
    axes.set_xticks([float(size) for size in shown], [labels[size] for size in shown])
    axes.xaxis.set_minor_locator(ticker.NullLocator())
    axes.set_xlabel("size r")
