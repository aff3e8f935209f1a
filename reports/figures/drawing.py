"""Draws any chart with matplotlib, and saves it as PNG, SVG or PDF.

A *chart* is a dictionary with the data of one figure, and its `kind` says how it is drawn.
"""

import io
from collections.abc import Iterable
from typing import Any

from neurodrift.reports.figures import style  # it must be the first to load matplotlib

# isort: split
from matplotlib import patheffects
from matplotlib.figure import Figure
from matplotlib.text import Text

from neurodrift.reports.charts import Chart, TraceChart
from neurodrift.reports.figures import (
    bounds,
    drift,
    geometry,
    growth,
    measurements,
    over_time,
    sweep,
    trace,
)

# Without a date or a version, the same data give the same bytes. So stored figures change only
# when their data do.
_METADATA_BY_FORMAT: dict[str, dict[str, str | None]] = {
    "png": {"Software": "neurodrift"},
    "svg": {"Creator": "neurodrift", "Date": None},
    "pdf": {"Creator": "neurodrift", "CreationDate": None},
}


class _Figure(Figure):
    """A figure that a notebook shows by itself, and that is saved without Type 3 fonts."""

    def savefig(self, *args: Any, **options: Any) -> None:
        with style.without_type_3_fonts():
            super().savefig(*args, **options)

    def _repr_png_(self) -> bytes:
        """Return the image for a notebook, which shows a plain figure only after using pyplot."""
        buffer = io.BytesIO()
        with style.our_style():
            self.savefig(buffer, format="png")
        return buffer.getvalue()


def make_figure(chart: Chart | TraceChart) -> Figure:
    """Return a new matplotlib figure that shows the chart."""
    with style.our_style():
        figure = _Figure(layout="constrained")
        _draw(figure, chart)
    return figure


def render_images(chart: Chart | TraceChart, image_formats: Iterable[str]) -> dict[str, bytes]:
    """Return the content of the chart's file in each of these formats: "png", "svg" or "pdf"."""
    figure = make_figure(chart)
    images = {}
    with style.our_style():
        for image_format in image_formats:
            # Publishers refuse Type 3 fonts, and TrueType is slow to embed.
            if image_format == "pdf":
                _turn_text_into_outlines(figure)
            buffer = io.BytesIO()
            metadata = _METADATA_BY_FORMAT[image_format]
            figure.savefig(buffer, format=image_format, dpi=150, metadata=metadata)
            images[image_format] = buffer.getvalue()
            figure.set_layout_engine(None)  # one layout is enough, and it is the slow part
    return images


def _turn_text_into_outlines(figure: Figure) -> None:
    """Have all text drawn as paths, so that the file needs no font. Any path effect does that."""
    for text in figure.findobj(Text):
        text.set_path_effects([patheffects.Normal()])


def _draw(figure: Figure, chart: Chart | TraceChart) -> None:
    """Draw the chart into an empty figure, by the function for its kind."""
    match chart["kind"]:
        case "growth":
            growth.draw_growth(figure, chart)
        case "bounds":
            bounds.draw_bounds(figure, chart)
        case "means":
            measurements.draw_means(figure, chart)
        case "quartiles":
            measurements.draw_quartiles(figure, chart)
        case "histogram":
            measurements.draw_histogram(figure, chart)
        case "sweep":
            sweep.draw_sweep(figure, chart)
        case "over time":
            over_time.draw_over_time(figure, chart)
        case "survival":
            over_time.draw_survival(figure, chart)
        case "drifts":
            drift.draw_drifts(figure, chart)
        case "scaling":
            drift.draw_scaling(figure, chart)
        case "obstruction":
            drift.draw_obstruction(figure, chart)
        case "circle":
            geometry.draw_circle(figure, chart)
        case "grid":
            geometry.draw_grid(figure, chart)
        case "trace":
            trace.draw_trace(figure, chart)
