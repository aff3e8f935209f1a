"""Comparisons of two algorithms' measured times."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from neurodrift import Effort, Finding


def ratios_within(
    effort: Effort,
    pairs: Sequence[tuple[str, Any, Any]],
    low: float,
    high: float = math.inf,
    of: str = "mean",
) -> Finding:
    """As `effort.ratios`. If they fit, the ranges on either side are the controls."""
    finding = effort.ratios(pairs, low, high, of)
    if not finding.holds:
        return finding
    controls = {f"ratios of at most {low:.3g}": effort.ratios(pairs, 0, low, of)}
    if math.isfinite(high):
        controls[f"ratios of at least {high:.3g}"] = effort.ratios(pairs, high, of=of)
    return finding.controlled_by(controls)


def median_of(row: Any) -> Any:
    """The median in the mean's place, with its standard error from order statistics."""
    low, high = np.quantile(row.times, 0.5 + np.array([-1, 1]) / math.sqrt(row.runs))
    width = high - low + 1  # times are whole, so many can tie with the median
    sd = width / 4 * math.sqrt(row.runs)
    return dataclasses.replace(row, mean=row.median, sd=sd, times=None)  # their tail is no matter


def span(values: Sequence[float], digits: int = 2) -> str:
    return f"{min(values):.{digits}f} to {max(values):.{digits}f}"
