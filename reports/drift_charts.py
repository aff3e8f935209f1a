"""Pictures of drift: against the potential, against the size, and where it is obstructed."""

import numpy as np
from matplotlib import ticker
from matplotlib.figure import Figure

from neurodrift.reports import charts
from neurodrift.reports.document import Data, cell
from neurodrift.reports.shapes import BLUE


def drifts(figure: Figure, picture: Data) -> None:
    figure.set_size_inches(5.4, 3.4)
    axes = figure.add_subplot()
    potentials, values = (np.array(picture[key], float) for key in ("potentials", "drifts"))
    label = "least drift at this potential"
    if intervals := picture.get("intervals"):
        axes.vlines(potentials, *np.array(intervals, float).T, color=BLUE, linewidth=1)
        label = "sampled drift, with its 95% interval"
    axes.plot(potentials, values, "o", color=BLUE, markersize=3, label=label)
    if (delta := picture.get("delta")) and delta > 0:
        line = np.sort(potentials)
        axes.plot(line, delta * line, "k--", linewidth=1, label=f"{delta:.3g} × Z")
    if min(potentials.min(), values.min()) > 0 and potentials.max() > 20 * potentials.min():
        charts.log_scale(axes)
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
    else:
        axes.axhline(0, color="0.6", linewidth=0.8)
    axes.set(xlabel="potential Z", ylabel="one-step drift")
    figure.legend(loc="outside upper center", ncols=2)


def scaling(figure: Figure, picture: Data) -> None:
    figure.set_size_inches(5.4, 3.4)
    axes, rows = figure.add_subplot(), [row for row in picture["rows"] if (row["delta"] or 0) > 0]
    sizes = [row["r"] for row in rows]
    charts.series(axes, 0, sizes, rows, "delta", "ci", "δ = least drift/Z")
    for name, style in (("H", "--"), ("r", ":")):  # through the last point
        constant = rows[-1][f"delta_{name}"]
        line = [constant * row["delta"] / row[f"delta_{name}"] for row in rows]
        axes.plot(sizes, line, style, color="0.3", linewidth=1, label=f"{constant:.3g} / {name}")
    charts.fit_scale(axes)
    charts.size_axis(axes, sizes)
    axes.set_ylabel("δ")
    axes.legend()


def obstruction(figure: Figure, picture: Data) -> None:
    figure.set_size_inches(5.4, 3.6)
    axes, states = figure.add_subplot(), picture["states"]
    terms, width = list(states[0]["terms"]), 0.8 / len(states)
    for index, state in enumerate(states):
        place = cell(state["genes"]) if "genes" in state else cell(state["state"], "state")
        axes.bar(
            np.arange(len(terms)) + (index + 0.5) * width - 0.4,
            [state["weight"] * (number or 0) for number in state["terms"].values()],
            width,
            color=charts.COLOURS[index % len(charts.COLOURS)],
            label=f"{state['weight']:.4g} × {state['of']} at r = {state['r']}, {place[:40]}",
        )
    axes.axhline(0, color="black", linewidth=0.8)
    axes.set_xticks(range(len(terms)), terms, rotation=30 * (len(terms) > 4))
    axes.set(xlabel="term", ylabel="weighted drift")
    figure.legend(loc="outside upper center")
