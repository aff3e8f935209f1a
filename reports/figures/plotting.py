"""What several charts share: colours, a series of points with intervals, and the axes' scales."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from numpy.typing import NDArray

from neurodrift.reports.schema.common import Interval

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE = "#0072b2"
RED = "#d55e00"
GREEN = "#009e73"
ORANGE = "#e69f00"
PINK = "#cc79a7"
SKY = "#56b4e9"
COLOURS = (BLUE, RED, GREEN, ORANGE, PINK, SKY)

WIDTH = 5.4  # of most figures, in inches
LONGEST_LABEL = 40  # characters of a user's name that a legend shows
_LEAST_RATIO_FOR_LOG_SCALE = 20  # of the largest value to the least positive one
_MARKERS = "os^DvPX"
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Point(NamedTuple):
    """A point of a series."""

    x: float
    y: float | None  # None leaves a gap
    interval: Interval | None = None  # around y
    is_censored: bool = False  # whether runs were cut off, so that y is only a lower bound


def nth_colour(index: int) -> str:
    """Return the colour of the series with this index. The colours repeat."""
    return COLOURS[index % len(COLOURS)]


def as_floats(numbers: Sequence[object] | NDArray[Any]) -> NDArray[np.float64]:
    """Return the numbers, or lists of numbers, as an array that has NaN for each None."""
    return np.array(numbers, float)


def plot_series(
    axes: Axes,
    index: int,
    points: Sequence[Point],
    label: str | None = None,
    unit: NDArray[np.float64] | float = 1.0,
) -> None:
    """Plot the points as a line with their intervals, in the style of the series with this index.

    The values are divided by `unit`, which may have an entry for each point. Censored points are
    hollow.
    """
    xs = as_floats([point.x for point in points])
    ys = as_floats([point.y for point in points]) / unit
    lows, highs = as_floats([point.interval or [None, None] for point in points]).T / unit
    is_censored = np.array([point.is_censored for point in points])

    colour = nth_colour(index)
    is_colour_repeated = index // len(COLOURS) % 2 == 1
    marker = _MARKERS[index % len(_MARKERS)]
    style: dict[str, Any] = {"marker": marker, "color": colour, "markersize": 4}
    if label:
        label = f" {label[:LONGEST_LABEL]}"  # the legend would drop a label that starts with "_"

    axes.vlines(xs, lows, highs, color=colour, linewidth=1)
    axes.plot(xs, ys, "--" if is_colour_repeated else "-", linewidth=1, label=label, **style)
    if is_censored.any():
        axes.plot(xs[is_censored], ys[is_censored], linestyle="", markerfacecolor="white", **style)


def explain_censored_points(axes: Axes) -> None:
    """Add an entry to the legend that says what a hollow point means."""
    axes.plot([], [], "o", color="0.3", markerfacecolor="white", label="censored: a lower bound")


def choose_y_scale(axes: Axes) -> None:
    """Make the y axis logarithmic if the plotted values lie far apart, or else start it at 0."""
    least_positive = axes.dataLim.minposy
    largest = axes.dataLim.ymax
    if largest > _LEAST_RATIO_FOR_LOG_SCALE * least_positive:
        use_log_y_scale(axes)
    elif 0 < largest < math.inf:  # it is infinite if there is no point, as when no mean is finite
        axes.set_ylim(0, 1.1 * largest)


def use_log_y_scale(axes: Axes) -> None:
    """Make the y axis logarithmic, with plain numbers at its ticks."""
    axes.set_yscale("log")
    spans_few_decades = axes.dataLim.ymax < 300 * axes.dataLim.minposy
    if spans_few_decades:
        axes.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter(ticker.FormatStrFormatter("%g"))
    axes.yaxis.set_minor_locator(ticker.NullLocator())


def superscript(exponent: int) -> str:
    """Return a number that is not negative in raised digits."""
    return str(exponent).translate(_SUPERSCRIPTS)


def power_of_two_label(exponent: int) -> str:
    """Return the label of the size 2^exponent, such as "2⁸"."""
    return "2" + superscript(exponent)


def use_size_axis(axes: Axes, sizes: Iterable[int]) -> None:
    """Make the x axis a logarithmic axis of the problem size r, with ticks at some of these sizes.

    If all sizes are powers of two, they are labelled as such.
    """
    distinct_sizes = sorted(set(sizes))
    least_ratio = (distinct_sizes[-1] / distinct_sizes[0]) ** 0.1  # between ticks: 1/10 of the axis
    ticks = distinct_sizes[:1]
    for size in distinct_sizes[1:]:
        if size / ticks[-1] >= least_ratio:
            ticks.append(size)

    if all(size.bit_count() == 1 for size in distinct_sizes):
        labels = [power_of_two_label(size.bit_length() - 1) for size in ticks]
    else:
        labels = [f"{size:g}" for size in ticks]
    axes.set_xscale("log")
    axes.set_xticks([float(size) for size in ticks], labels)
    axes.xaxis.set_minor_locator(ticker.NullLocator())
    axes.set_xlabel("size r")
