"""Comparisons of two algorithms by the ratios of their measured times."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from neurodrift import Effort, Finding

from .type_names import Row


class RowPair(NamedTuple):
    """The runs of two algorithms at one resolution, whose mean times are to be compared."""

    label: str  # what the report calls the ratio
    numerator: Row
    denominator: Row

    @property
    def ratio(self) -> float:
        return float(self.numerator.mean / self.denominator.mean)


def pair_rows(label: str, numerators: Sequence[Row], denominators: Sequence[Row]) -> list[RowPair]:
    """Pair two algorithms' rows, which must be for the same resolutions."""
    return [
        RowPair(label, numerator, denominator)
        for numerator, denominator in zip(numerators, denominators, strict=True)
    ]


def check_ratios(
    effort: Effort, pairs: Sequence[RowPair], low: float, high: float = math.inf, of: str = "mean"
) -> Finding:
    """Check that the ratio of each pair lies from `low` to `high`.

    If the ratios fit, the same test must reject the ranges on either side, which are the controls.
    `of` is what the summary calls the compared figure.
    """
    finding = effort.ratios(pairs, low, high, of)
    if not finding.holds:
        return finding
    controls = {f"ratios of at most {low:.3g}": effort.ratios(pairs, 0, low, of)}
    if math.isfinite(high):
        controls[f"ratios of at least {high:.3g}"] = effort.ratios(pairs, high, of=of)
    return finding.controlled_by(controls)


def format_span(numbers: Sequence[float], digits: int = 2) -> str:
    """Return the least and the greatest number as text, such as "0.77 to 0.96"."""
    return f"{min(numbers):.{digits}f} to {max(numbers):.{digits}f}"


def format_ratios(pairs: Sequence[RowPair]) -> str:
    """Return the least and the greatest ratio as text, such as "0.77 to 0.96"."""
    return format_span([pair.ratio for pair in pairs])
