"""Draws a picture's plain data, and saves it in any format that matplotlib knows."""

import io
from collections.abc import Iterable
from typing import Any

from neurodrift.reports import style  # it must be the first to load matplotlib

# isort: split
from matplotlib import patheffects
from matplotlib.figure import Figure
from matplotlib.text import Text

from neurodrift.reports import charts, drift_charts, graphs, shapes, survival, sweep_charts
from neurodrift.reports.document import Data

_DRAWERS = {
    "circle": shapes.circle,
    "drifts": drift_charts.drifts,
    "grid": shapes.grid,
    "growth": charts.growth,
    "histogram": charts.histogram,
    "means": charts.means,
    "obstruction": drift_charts.obstruction,
    "over time": survival.over_time,
    "quartiles": charts.quartiles,
    "scaling": drift_charts.scaling,
    "survival": survival.curves,
    "sweep": sweep_charts.sweep,
    "trace": charts.trace,
}
# The same data give the same bytes, so stored figures change only when their data do.
_METADATA: dict[str, dict[str, str | None]] = {
    "png": {"Software": "neurodrift"},
    "svg": {"Creator": "neurodrift", "Date": None},
    "pdf": {"Creator": "neurodrift", "CreationDate": None},
}


class _Figure(Figure):
    def savefig(self, *args: Any, **options: Any) -> None:
        with style.without_type_3_fonts():
            super().savefig(*args, **options)

    def _repr_png_(self) -> bytes:
        """A notebook would show a plain figure only once pyplot has been used."""
        buffer = io.BytesIO()
        with style.ours():
            self.savefig(buffer, format="png")
        return buffer.getvalue()


def drawn(picture: Data) -> Figure:
    with style.ours():
        figure = _Figure(layout="constrained")
        _DRAWERS[picture["kind"]](figure, picture)
    return figure


def render(picture: Data, formats: Iterable[str]) -> dict[str, bytes]:
    if picture["kind"] == "graph":  # only as SVG: matplotlib takes seconds over so much text
        return {"svg": graphs.svg(picture).encode(errors="replace")}
    images, figure = {}, drawn(picture)
    with style.ours():
        for name in formats:
            if name == "pdf":  # publishers refuse Type 3 fonts, and Type 42 is slow to embed
                for text in figure.findobj(Text):
                    text.set_path_effects([patheffects.Normal()])
            buffer = io.BytesIO()
            figure.savefig(buffer, format=name, dpi=150, metadata=_METADATA[name])
            figure.set_layout_engine(None)  # once is enough, and it is the slow part
            images[name] = buffer.getvalue()
    return images
