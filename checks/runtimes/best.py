"""Finds the best point of a sweep, and its rivals: the points that the data cannot tell from it.

A point gives a value to each swept name. The best one has the least mean time.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from neurodrift.checks.runtimes.rows import Row, SimulationRow
from neurodrift.checks.stats.summary import ratio_interval
from neurodrift.model.sweeps import SweepPoint

ERROR_RATE = 0.05  # the chance that the point with the least true mean is neither best nor a rival
_EXACT_TIE = 1e-7  # exact means that are relatively closer may differ by rounding alone


def mark_best_rows(rows: Sequence[Row]) -> tuple[Row, ...]:
    """Return the rows, with `rivals` and `at_edge` set in the best of each operator and size."""
    contests: dict[tuple[str, int], list[int]] = defaultdict(list)
    for index, row in enumerate(rows):
        if row.sweep:
            contests[row.operator, row.r].append(index)

    marked_rows = list(rows)
    for indices in contests.values():
        # A censored mean is only a lower bound, so it cannot win against one that is not.
        winner = min(indices, key=lambda index: (rows[index].censored > 0, rows[index].mean))
        losers = [rows[index] for index in indices if index != winner]
        marked_rows[winner] = _mark_as_best(rows[winner], losers)
    return tuple(marked_rows)


def _mark_as_best(best: Row, losers: list[Row]) -> Row:
    """Return the row with its rivals, and the names whose best value is an end of their range."""
    rivals = [_point(row) for row in losers if not _is_surely_slower(row, best, len(losers))]
    names_at_edge = []
    for name, best_value in _point(best).items():
        other_values = [_point(row)[name] for row in losers]
        if not min(other_values) < best_value < max(other_values):
            names_at_edge.append(name)
    return replace(best, rivals=tuple(rivals), at_edge=tuple(names_at_edge))


def _is_surely_slower(row: Row, best: Row, comparisons: int) -> bool:
    """Return whether the row's true mean lies above the best row's.

    The true best is ruled out only if one of the other points seems surely faster than it. So each
    of these one-sided comparisons gets an equal share of the error rate.
    """
    if isinstance(row, SimulationRow):
        least_ratio, _ = ratio_interval(row, best, 2 * ERROR_RATE / comparisons)
        return least_ratio > 1
    return math.isfinite(best.mean) and row.mean > best.mean * (1 + _EXACT_TIE)


def _point(row: Row) -> SweepPoint:
    assert row.sweep is not None
    return row.sweep
