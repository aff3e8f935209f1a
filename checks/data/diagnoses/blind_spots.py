"""Settings with too few runs to compare. That no test shows a difference is no reason to pool."""

from collections.abc import Iterator, Sequence

import numpy as np

from neurodrift.checks.data import groups
from neurodrift.checks.data.dataset import Dataset
from neurodrift.checks.data.diagnoses import signs
from neurodrift.checks.data.diagnoses.signs import Doubt
from neurodrift.checks.data.groups import Column, Group, means_by
from neurodrift.checks.data.runs import Runs
from neurodrift.impl.arrays import Bools

_MOST_VALUES = 6
_FEWEST_SIZES = 3  # at which a value can have a growth of its own
_DEVIATIONS = 3  # standard errors by which the runs must rule a difference out


def doubts(data: Dataset, group: Group, suspects: Sequence[Column]) -> Iterator[Doubt]:
    """For a column where some of the values may grow by a factor of n faster than the others.

    The other readings are that the times grow as they then would for the former, or the latter.
    A contradiction needs neither: a bound that fails for a mixture fails for a part of it.
    """
    rows = np.concatenate(group.cells)
    runs = data.runs.at(rows)
    for column in suspects if runs.are_single else ():
        codes = column.codes[rows]
        present = np.unique(codes)
        if column.role or column.is_called(signs.MACHINE) or len(present) > _MOST_VALUES:
            continue
        if shares := [share for code in present for share in _faster_shares(runs, codes == code)]:
            text = (
                "The runs are too few to show that the time grows alike for each value of column "
                f"{column.examples(rows)}. {signs.apart_or_pooled(column)}"
            )
            for power in (1 - min(shares), -max(shares)):
                yield Doubt(text, _tilted(data, group, power), spares_contradictions=True)


def _faster_shares(runs: Runs, has_value: Bools) -> list[float]:
    """The share of the runs with a value if these may grow faster, and of the rest if they may.

    They may if their exponent seems larger by 1/2, or if the runs do not rule out that it is by 1.
    This is a regression on the value times log n, within each size. It takes relative cube roots
    for logarithms, whose long lower tail would waste a quarter of the runs of an exponential law.
    """
    sizes = groups.ranked(runs.sizes)
    shares = means_by(has_value.astype(float), runs.counts, sizes)
    if len(np.unique(sizes[has_value & (shares < 1)])) < _FEWEST_SIZES:
        return []
    roots = np.cbrt(runs.times + 1)
    residuals = 3 * (roots / means_by(roots, runs.counts, sizes) - 1)
    contrast = has_value - shares
    log_sizes = np.log(runs.sizes.astype(float))
    regressor = contrast * (log_sizes - np.average(log_sizes, weights=contrast**2))
    information = regressor @ regressor
    pooled = residuals @ residuals / (len(sizes) - sizes.max() - 1)
    variance = max(pooled, np.mean(residuals[has_value] ** 2))  # its runs may scatter more
    difference = regressor @ residuals / information
    suspect = min(1 / 2, 1 - _DEVIATIONS * np.sqrt(variance / information))
    sides = [(has_value, difference), (~has_value, -difference)]
    return [side.mean() for side, lead in sides if lead > suspect]


def _tilted(data: Dataset, group: Group, power: float) -> list[Runs]:
    """With each time multiplied by this power of its size, over that of the middle size."""
    cells = [data.runs.at(cell) for cell in group.cells]
    middle = float(cells[len(cells) // 2].sizes[0])
    return [cell._replace(times=cell.times * (cell.sizes / middle) ** power) for cell in cells]
