"""Settings with too few runs to compare. That no test shows a difference is no reason to pool."""

from collections.abc import Sequence

import numpy as np

from neurodrift.checks.data import groups
from neurodrift.checks.data.dataset import Dataset
from neurodrift.checks.data.diagnoses import signs
from neurodrift.checks.data.diagnoses.signs import Doubt, option
from neurodrift.checks.data.groups import Column, Group, means_by
from neurodrift.checks.data.runs import Runs
from neurodrift.checks.data.table import Role
from neurodrift.impl.arrays import Bools, Floats, Ints

_MOST_VALUES = 6
_FEWEST_SIZES = 3  # at which a value can have a growth of its own
_DEVIATIONS = 3  # standard errors by which the runs must rule a difference out


def doubts(data: Dataset, group: Group, suspects: Sequence[Column]) -> list[Doubt]:
    """For a column one of whose values may grow by a factor of n faster or slower than the rest.

    The other readings are that the times grow as they then would for that value, or for the rest.
    """
    rows = np.concatenate(group.cells)
    runs = data.runs.at(rows)
    for column in suspects if runs.are_single else ():
        if column.role == Role.FILE or signs.is_a_machine(column.name):
            continue
        if share := _share_in_doubt(runs, column.codes[rows], signs.is_a_batch(column.name)):
            text = (
                f"The runs are too few to show that the time grows alike for each value of column "
                f"{column.examples(rows)}. If it tells experiments apart, give "
                f"{option('by', column.name)}, and if not, {option('by', 'not ' + column.name)}."
            )
            power = max(share, 1 - share)
            cells = [data.runs.at(cell) for cell in group.cells]
            return [Doubt(text, _tilted(cells, power)), Doubt(text, _tilted(cells, -power))]
    return []


def _share_in_doubt(runs: Runs, codes: Ints, are_batches: bool) -> float | None:
    """The share of the runs that such a value has. Of batches, only a rare one is suspect."""
    codes = groups.ranked(codes)
    counts = np.bincount(codes)
    if len(counts) > _MOST_VALUES or not groups.divides(codes, runs.sizes):
        return None
    sizes = groups.ranked(runs.sizes)
    log_times = np.log1p(runs.times)
    residuals = log_times - means_by(log_times, runs.counts, sizes)
    for code in np.argsort(counts):
        is_exempt = are_batches and 2 * counts[code] >= counts.max()
        if not is_exempt and _may_grow_apart(runs, sizes, residuals, codes == code):
            return float(counts[code] / len(codes))
    return None


def _may_grow_apart(runs: Runs, sizes: Ints, residuals: Floats, has_value: Bools) -> bool:
    """Whether the exponents of the runs with a value and without it could differ by 1.

    This is the regression of log time on the value times log n, within each size.
    """
    shares = means_by(has_value.astype(float), runs.counts, sizes)
    if len(np.unique(sizes[has_value & (shares < 1)])) < _FEWEST_SIZES:
        return False
    contrast = has_value - shares
    log_sizes = np.log(runs.sizes.astype(float))
    regressor = contrast * (log_sizes - np.average(log_sizes, weights=contrast**2))
    information = regressor @ regressor
    pooled = residuals @ residuals / (len(sizes) - sizes.max() - 1)
    variance = max(pooled, np.mean(residuals[has_value] ** 2))  # its runs may scatter more
    reach = abs(regressor @ residuals) + _DEVIATIONS * np.sqrt(variance * information)
    return bool(reach > information)


def _tilted(cells: Sequence[Runs], power: float) -> list[Runs]:
    """With each time multiplied by this power of its size, over that of the middle size."""
    middle = float(cells[len(cells) // 2].sizes[0])
    return [cell._replace(times=cell.times * (cell.sizes / middle) ** power) for cell in cells]
