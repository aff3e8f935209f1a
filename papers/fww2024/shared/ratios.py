"""Comparisons of two algorithms by the ratios of their measured times.

A `Row` sums up one algorithm's simulated runs at one resolution, which is the problem's size.
"""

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
    effort: Effort,
    pairs: Sequence[RowPair],
    low: float,
    high: float = math.inf,
    statistic: str = "mean",
) -> Finding:
    """Check that the ratio of each pair's means lies from `low` to `high`, up to sampling error.

    If they do, the same test must also reject the ranges below `low` and above `high`, or the
    finding is inconclusive. Those two are its controls, which show that it can say no.
    `statistic` only changes the wording: give "median" if the rows' `mean` fields hold medians.
    """
    finding = effort.ratios(pairs, low, high, statistic)
    if not finding.holds:
        return finding
    ratios_are_lower = effort.ratios(pairs, low=0, high=low, of=statistic)
    controls = {f"ratios of at most {low:.3g}": ratios_are_lower}
    if math.isfinite(high):
        controls[f"ratios of at least {high:.3g}"] = effort.ratios(pairs, low=high, of=statistic)
    return finding.controlled_by(controls)


def format_span(numbers: Sequence[float], digits: int = 2) -> str:
    """Return the least and the greatest number as text, such as "0.77 to 0.96"."""
    return f"{min(numbers):.{digits}f} to {max(numbers):.{digits}f}"


def format_ratios(pairs: Sequence[RowPair]) -> str:
    """Return the least and the greatest ratio as text, such as "0.77 to 0.96"."""
    return format_span([pair.ratio for pair in pairs])
