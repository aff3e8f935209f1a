"""Measured runtimes beside their law, as survival curves."""

import math

from matplotlib.figure import Figure

from neurodrift.reports.document import Data, cell
from neurodrift.reports.shapes import BLUE, RED

_MOST_PANELS = 6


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
