"""Loads matplotlib and sets its style, so that no setting of the user's reaches our figures."""

import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

# matplotlib refuses to load if this names a backend that is not installed, as Jupyter's may be.
# We need none, and the user's own plots still get theirs.
_backend = os.environ.pop("MPLBACKEND", None)
try:
    _is_first = "matplotlib" not in sys.modules
    import matplotlib.style
finally:
    if _backend is not None:
        os.environ["MPLBACKEND"] = _backend
if _backend and _is_first:
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _backend

_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "svg.hashsalt": "neurodrift",
    "text.parse_math": False,  # a $ in a user's name stays a $
}
_ONE_AT_A_TIME = threading.RLock()  # all threads share matplotlib's settings


@contextmanager
def ours() -> Iterator[None]:
    with (
        _ONE_AT_A_TIME,
        matplotlib.style.context(["default", _STYLE]),
        np.errstate(all="ignore"),
        warnings.catch_warnings(action="ignore"),
    ):
        yield


@contextmanager
def without_type_3_fonts() -> Iterator[None]:
    """PDF and PostScript embed TrueType fonts in place of those that publishers refuse."""
    with _ONE_AT_A_TIME, matplotlib.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
        yield
