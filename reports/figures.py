"""Draws a picture's plain data, and saves it in any format that matplotlib knows."""

import io
import warnings
from collections.abc import Iterable

import matplotlib
from matplotlib import patheffects
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.text import Text
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from neurodrift.reports import charts, shapes
from neurodrift.reports.document import Data

_DRAWERS = {
    "circle": shapes.circle,
    "grid": shapes.grid,
    "growth": charts.growth,
    "histogram": charts.histogram,
    "means": charts.means,
    "quartiles": charts.quartiles,
    "trace": charts.trace,
}
# The same data give the same bytes, so stored figures change only when their data do.
_NO_DATES = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def render(picture: Data, formats: Iterable[str]) -> dict[str, bytes]:
    images = {}
    with matplotlib.rc_context(), warnings.catch_warnings(action="ignore"):
        matplotlib.rcParams.update(
            {
                "font.size": 10,
                "axes.spines.top": False,
                "axes.spines.right": False,
                "legend.frameon": False,
                "legend.fontsize": 9,
                "svg.hashsalt": "neurodrift",
                "text.parse_math": False,  # a $ in a user's name stays a $
                "text.usetex": False,
            }
        )
        figure = Figure(layout="constrained")
        _DRAWERS[picture["kind"]](figure, picture)
        for name in formats:
            if name == "pdf":  # publishers refuse Type 3 fonts, and Type 42 is slow to embed
                for text in figure.findobj(Text):
                    text.set_path_effects([patheffects.Normal()])
            buffer = io.BytesIO()
            figure.savefig(buffer, format=name, dpi=150, metadata=_NO_DATES.get(name))
            figure.set_layout_engine("none")  # once is enough, and it is the slow part
            images[name] = buffer.getvalue()
    return images


def formula(latex: str) -> bytes | None:
    """As SVG, or None if it uses LaTeX that matplotlib cannot typeset."""
    font, buffer = FontProperties(size=14, math_fontfamily="cm"), io.BytesIO()
    try:
        outline = TextPath((0, 0), f"${latex}$", prop=font)
    except (ValueError, RecursionError):
        return None
    # From the outline, since laying out a figure's text parses the formula several times.
    low, high = (
        outline.vertices.min(axis=0, initial=0) - 1,
        outline.vertices.max(axis=0, initial=0) + 1,
    )
    figure = Figure(figsize=(high - low) / 72)
    place = Affine2D().translate(*-low).scale(1 / 72) + figure.dpi_scale_trans
    figure.add_artist(PathPatch(outline, transform=place, color="black", linewidth=0))
    with matplotlib.rc_context({"svg.hashsalt": "neurodrift"}):
        figure.savefig(buffer, format="svg", metadata=_NO_DATES["svg"])
    return buffer.getvalue()
