"""Numbers that an engine gives, beside those that the literal algorithm says it must give.

No chance is involved here, so a true engine never fails a match.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike

from neurodrift import Finding

from ..shared.type_names import TableRow

ROUNDING = 1e-8  # a relative error that is far above that of floats


@dataclass(frozen=True)
class Match:
    """A number or an array of them, and what it should be.

    Args:
        place: the setting and its size.
        quantity: what the numbers are.
        found: what the engine gives.
        expected: what it should give.
        tolerance: the largest error that is allowed, relative to the largest expected number.
    """

    place: str
    quantity: str
    found: ArrayLike
    expected: ArrayLike
    tolerance: float = ROUNDING

    @property
    def error(self) -> float:
        """The largest relative error. It is infinite for a NaN, or for arrays of unlike shapes."""
        found = np.asarray(self.found, float)
        expected = np.asarray(self.expected, float)
        if found.shape != expected.shape or np.isnan(found - expected).any():
            return np.inf
        scale = abs(expected).max() or 1
        return float(abs(found - expected).max() / scale)

    @property
    def holds(self) -> bool:
        return self.error <= self.tolerance

    def scaled(self, factor: float) -> "Match":
        """Return the match of an engine whose numbers are off by this factor."""
        return replace(self, found=factor * np.asarray(self.found, float))


def judge_matches(engine: str, matches: Sequence[Match]) -> Finding:
    """Return whether all the matches hold. `engine` is the plural that the summary speaks of."""
    failures = [match for match in matches if not match.holds]
    if not failures:
        return Finding("consistent", f"{engine} pass all {len(matches)} comparisons.")
    first = failures[0]
    return Finding(
        "contradicted",
        f"{engine} fail {len(failures)} of {len(matches)} comparisons. The first is for "
        f"{first.place}: {first.quantity}, with a relative error of {first.error:.2g}.",
    )


def tabulate_matches(matches: Sequence[Match]) -> list[TableRow]:
    """Return a row for each stretch of matches that share their place and their tolerance."""
    table = []
    for (place, tolerance), group in groupby(matches, lambda match: (match.place, match.tolerance)):
        members = list(group)
        table.append(
            {
                "setting": place,
                "compared": ", ".join(match.quantity for match in members),
                "detectable_error": tolerance,
                "agrees": all(match.holds for match in members),
            }
        )
    return table
