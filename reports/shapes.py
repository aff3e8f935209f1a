"""Pictures of geometry: a network on the circle, and a value over the grid of two genes."""

from typing import Any

import numpy as np
from matplotlib import colors, ticker
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Wedge

from neurodrift.reports.document import Data

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, RED, GREEN, ORANGE, PINK, SKY = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#e69f00",
    "#cc79a7",
    "#56b4e9",
)
_VIEW = 1.45


def circle(figure: Figure, picture: Data) -> None:
    figure.set_size_inches(4.6, 4.4)
    draw_network(figure.add_subplot(), picture)
    figure.legend(handles=network_legend(), loc="outside lower center", ncols=3, columnspacing=1)


def draw_network(axes: Any, picture: Data) -> None:
    def arc(start: float, end: float, radius: float, **style: Any) -> None:
        angles = np.pi * np.linspace(start, end, 120)
        axes.plot(radius * np.cos(angles), radius * np.sin(angles), solid_capstyle="butt", **style)

    for angle, bias, bend in picture["neurons"]:
        apex = (bias * np.cos(np.pi * angle), bias * np.sin(np.pi * angle))
        edges = 180 * (angle - bend), 180 * (angle + bend)
        axes.add_patch(Wedge(apex, abs(bias) + 3, *edges, facecolor=(SKY, 0.3), edgecolor=BLUE))
        axes.plot(*apex, "o", color=BLUE, markersize=4)
    arc(0, 2, 1, color="0.6", linewidth=0.8)
    for start, end in picture["problem"]:
        arc(start, end, 1, color="black", linewidth=3.5)
    for start, end in picture["wrong"]:
        arc(start, end, 1.12, color=RED, linewidth=5)
    view, ticks = (-_VIEW, _VIEW), (-1, 0, 1)
    axes.set(
        xlim=view, ylim=view, xticks=ticks, yticks=ticks, aspect="equal", xlabel="x", ylabel="y"
    )


def network_legend() -> list[Any]:
    return [
        Line2D([], [], color="black", linewidth=3.5, label="the problem"),
        Patch(facecolor=(SKY, 0.3), edgecolor=BLUE, label="called positive"),
        Line2D([], [], color=RED, linewidth=5, label="wrong"),
    ]


def grid(figure: Figure, picture: Data) -> None:
    figure.set_size_inches(5.2, 4.6)
    axes, cells = figure.add_subplot(), np.array(picture["cells"], float).T
    style: dict[str, Any] = {"origin": "lower", "interpolation": "nearest"}
    (xs,), (ys,) = (np.isfinite(cells).any(axis).nonzero() for axis in (0, 1))
    handles: list[Any] = [Patch(facecolor="0.92", label="not admitted, or the target")]
    axes.set_facecolor("0.92")
    if names := picture.get("categories"):
        palette = (BLUE, ORANGE, SKY)[: len(names)]
        axes.imshow(
            cells, cmap=colors.ListedColormap(palette), vmin=0, vmax=len(names) - 1, **style
        )
        handles += [Patch(facecolor=c, label=n) for c, n in zip(palette, names, strict=True)]
    else:
        figure.colorbar(axes.imshow(cells, cmap="cividis", **style), label=picture["label"])
        rows, columns = np.nonzero(cells < 0)
        if len(rows):
            size = min(7, 190 / (1 + max(np.ptp(xs), np.ptp(ys))))
            handles += axes.plot(columns, rows, "x", color=RED, markersize=size, label="negative")
    axes.set(xlabel=f"{picture['axes'][0]} gene", ylabel=f"{picture['axes'][1]} gene")
    axes.set(xlim=(xs[0] - 0.5, xs[-1] + 0.5), ylim=(ys[0] - 0.5, ys[-1] + 0.5), aspect="auto")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(ticker.MaxNLocator(8, integer=True))
    figure.legend(handles=handles, loc="outside lower center", ncols=2)
