"""The chart of how a runtime grows with the size.

The upper panel has the times of each series, which is one algorithm at all sizes, beside its bound
and its best fit. The lower panel has the times divided by the bound, or else by the fit. There a
curve is flat if the order of growth is right.

The times are means or quantiles. The chart's `growths` have each series' asymptotic bound, with its
`values` at the sizes r and the `ratios` time / bound. Its `fits` have each series' `best` order of
growth, if one stands out. In both, the key `operator` names the series. A run is *censored* if it
was cut off.
"""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from neurodrift.reports.charts import GrowthChart
from neurodrift.reports.figures import plotting
from neurodrift.reports.figures.plotting import Point, as_floats
from neurodrift.reports.schema.growth import BestOrderJson, GrowthJson
from neurodrift.reports.series import Measurement, measurements_by_series, statistic_name

_MOST_LABELS_INSIDE = 2
_MOST_LABELS = 16  # more would crowd the axes out
_LONGEST_FORMULA = 30  # characters of a bound that the legend shows


def draw_growth(figure: Figure, chart: GrowthChart) -> None:
    """Draw the times against the size, and below them their ratios to any bound or fit."""
    has_lower_panel = bool(chart["growths"]) or any(fit["best"] for fit in chart["fits"])
    figure.set_size_inches(plotting.WIDTH, 4.6 if has_lower_panel else 3.4)
    panels = figure.subplots(2 if has_lower_panel else 1, sharex=True, squeeze=False)[:, 0]
    upper = panels[0]
    lower = panels[-1]
    _plot_all_series(upper, lower, chart)

    measured_quantity = statistic_name(chart["quantile"])  # such as "mean" or "median"
    upper.set_ylabel(f"{measured_quantity} time")
    _add_legend(figure, upper)
    plotting.choose_y_scale(upper)
    if has_lower_panel:
        lower.set_ylabel(f"{measured_quantity} / {'bound' if chart['growths'] else 'fit'}")
        plotting.choose_y_scale(lower)
    plotting.use_size_axis(panels[-1], [row["r"] for row in chart["rows"]])


def _plot_all_series(upper: Axes, lower: Axes, chart: GrowthChart) -> None:
    """Plot each series with its bound and its fit. Their ratios, if any, go on `lower`."""
    by_series = measurements_by_series(chart)
    growths = {growth["operator"]: growth for growth in chart["growths"]}
    best_orders = {fit["operator"]: fit["best"] for fit in chart["fits"] if fit["best"]}
    # A bound such as n^k differs between series. A common one is drawn once, in black.
    do_bounds_differ = len({tuple(growth["values"]) for growth in growths.values()}) > 1

    for index, (name, measurements) in enumerate(by_series.items()):
        points = [_as_point(measurement) for measurement in measurements]
        sizes = as_floats([measurement.r for measurement in measurements])
        colour = plotting.nth_colour(index)
        plotting.plot_series(upper, index, points, label=name or "measured")

        if growth := growths.get(name):
            plotting.plot_series(lower, index, points, unit=as_floats(growth["values"]))
            if do_bounds_differ or index == 0:
                _plot_bound(upper, sizes, growth, colour=colour if do_bounds_differ else "k")

        if order := best_orders.get(name):
            fitted_times = _leading_term(order, sizes)
            label = f"fit: {order['constant']:.3g} × {order['text']}"
            upper.plot(sizes, fitted_times, ":", color=colour, linewidth=1.5, label=label)
            if not growths:
                plotting.plot_series(lower, index, points, unit=fitted_times)
                lower.axhline(1, color="0.6", linewidth=1, linestyle=":")

    if any(map(_has_censored_runs, by_series.values())):
        plotting.explain_censored_points(upper)


def _as_point(measurement: Measurement) -> Point:
    return Point(
        measurement.r, measurement.time, measurement.ci, is_censored=bool(measurement.censored)
    )


def _has_censored_runs(measurements: Sequence[Measurement]) -> bool:
    return any(measurement.censored for measurement in measurements)


def _leading_term(order: BestOrderJson, sizes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return constant · r^power · (ln r)^logs at each size r."""
    return as_floats(order["constant"] * sizes ** order["power"] * np.log(sizes) ** order["logs"])


def _plot_bound(axes: Axes, sizes: NDArray[np.float64], growth: GrowthJson, colour: str) -> None:
    """Plot the bound, times the constant that makes it touch the measured times.

    An upper bound touches from above, a lower one from below, and a tight one at the last size.
    Ratios of 0 or None are ignored, and if no other is left, nothing is plotted.
    """
    ratios = [ratio for ratio in growth["ratios"] if ratio]
    if not ratios:
        return
    constant = {"O": max(ratios), "Ω": min(ratios), "Θ": ratios[-1]}[growth["relation"]]
    label = f"{constant:.3g} × {growth['bound'][:_LONGEST_FORMULA]}"
    scaled_bound = constant * as_floats(growth["values"])
    axes.plot(sizes, scaled_bound, "--", color=colour, linewidth=1, label=label)


def _add_legend(figure: Figure, axes: Axes) -> None:
    """Put a short legend inside the axes and a longer one above them. Leave a very long one out."""
    _, labels = axes.get_legend_handles_labels()
    if len(labels) <= _MOST_LABELS_INSIDE:
        axes.legend()
    elif len(labels) <= _MOST_LABELS:
        figure.legend(loc="outside upper center", ncols=2)
