"""Loads matplotlib and sets its style, so that no setting of the user's reaches our figures."""

import importlib
import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np


def _load_matplotlib() -> None:
    """Import matplotlib, whatever backend the variable MPLBACKEND names.

    matplotlib refuses to load if that backend is not installed, as Jupyter's may not be. Our
    figures need no backend. So the variable is hidden during the import, and is applied afterwards
    for the user's own plots.
    """
    was_loaded = "matplotlib" in sys.modules
    backend = os.environ.pop("MPLBACKEND", None)
    try:
        module = importlib.import_module("matplotlib")
    finally:
        if backend is not None:
            os.environ["MPLBACKEND"] = backend
    if backend and not was_loaded:
        with suppress(ValueError):
            module.rcParams["backend"] = backend


_load_matplotlib()

import matplotlib.style  # noqa: E402

_SETTINGS: dict[Any, Any] = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "svg.hashsalt": "neurodrift",  # or the ids in an SVG file would be random
    "text.parse_math": False,  # a $ in a user's name stays a $
}
_SETTINGS_LOCK = threading.RLock()  # all threads share matplotlib's settings


@contextmanager
def our_style() -> Iterator[None]:
    """Within the block, matplotlib has our settings, and neither it nor numpy warns."""
    with (
        _SETTINGS_LOCK,
        matplotlib.style.context(["default", _SETTINGS]),
        np.errstate(all="ignore"),
        warnings.catch_warnings(action="ignore"),
    ):
        yield


@contextmanager
def without_type_3_fonts() -> Iterator[None]:
    """Within the block, PDF and PostScript embed TrueType fonts, since publishers refuse Type 3."""
    true_type = 42  # PostScript's number for that kind of font
    with (
        _SETTINGS_LOCK,
        matplotlib.rc_context({"pdf.fonttype": true_type, "ps.fonttype": true_type}),
    ):
        yield
