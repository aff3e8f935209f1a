"""The best point of a sweep, and the others that the data cannot tell from it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from neurodrift.checks.stats.summary import Summary, ratio_interval

ERROR_RATE = 0.05  # that the point with the least true mean is neither the best nor a rival
_TIE = 1e-7  # exact means have seven digits at least


def marked(rows: Sequence[Any]) -> tuple[Any, ...]:
    """The same rows. The best one of each operator and size has its `rivals` and `at_edge`."""
    contests = defaultdict(list)
    for index, row in enumerate(rows):
        if row.sweep:
            contests[row.operator, row.r].append(index)
    result = list(rows)
    for indices in contests.values():
        # A censored mean is only a lower bound, so it cannot win against a whole one.
        winner = min(indices, key=lambda index: (rows[index].censored > 0, rows[index].mean))
        best, others = rows[winner], [rows[index] for index in indices if index != winner]
        result[winner] = replace(
            best,
            rivals=tuple(row.sweep for row in others if not _is_worse(row, best, len(others))),
            at_edge=tuple(name for name in best.sweep if _is_at_edge(name, best, others)),
        )
    return tuple(result)


def _is_worse(row: Any, best: Any, comparisons: int) -> bool:
    """The true best is ruled out only if one of the others seems surely faster than it."""
    if not isinstance(row, Summary):
        return math.isfinite(best.mean) and bool(row.mean > best.mean * (1 + _TIE))
    return ratio_interval(row, best, 2 * ERROR_RATE / comparisons)[0] > 1


def _is_at_edge(name: str, best: Any, others: Sequence[Any]) -> bool:
    tried = [row.sweep[name] for row in others]
    return not min(tried) < best.sweep[name] < max(tried)
