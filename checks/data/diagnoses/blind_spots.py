"""Doubts a verdict on runtimes if a column could be a setting, and runs are too few to tell.

A setting is something that the experimenter chose, such as a mutation rate. That no test shows a
difference between its values is no reason to pool their runs. The runs must also rule out that the
times for one value grow faster than those for the others by a factor of n, the problem size.

A doubt is a second reading of the data, under which the verdict must hold as well. A group is the
rows of one experiment. Codes are an integer for each row, equal for rows with the same value.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from neurodrift.checks.data.codes import encode, mean_by_code
from neurodrift.checks.data.dataset import Dataset
from neurodrift.checks.data.diagnoses import signs
from neurodrift.checks.data.diagnoses.signs import Doubt
from neurodrift.checks.data.groups import Column, Group
from neurodrift.checks.data.runs import Runs
from neurodrift.impl.arrays import Bools

_MOST_VALUES = 6  # a column with more distinct values is passed over
_FEWEST_SIZES = 3  # that a value must share with others, for their growth to be compared
_Z = 3  # standard errors by which the runs must rule a difference out


def find_doubts(
    dataset: Dataset, group: Group, possible_settings: Sequence[Column]
) -> Iterator[Doubt]:
    """Yield two doubts for each column where some runs may grow faster by a factor of n.

    If a share s of the runs does, the pooled exponent of n lies about s above that of the slower
    runs, and 1 − s below that of the faster ones. The two readings shift the exponent by that much.
    A contradiction stands under both: a bound that fails for a mixture fails for a part of it.
    """
    rows = np.concatenate(group.samples)
    runs = dataset.runs.select(rows)
    if not runs.are_single:  # some rows are means
        return
    for column in possible_settings:
        codes = column.codes[rows]
        distinct_codes = np.unique(codes)
        # A column with a role here is one that names each row's file.
        is_about_origin = column.role or column.has_name_like(signs.MACHINE)
        if is_about_origin or len(distinct_codes) > _MOST_VALUES:
            continue
        shares = []
        for code in distinct_codes:
            shares += _shares_that_may_grow_faster(runs, has_value=codes == code)
        if not shares:
            continue
        text = (
            "The runs are too few to show that the time grows alike for each value of column "
            f"{column.describe(rows)}. {signs.advise_apart_or_pooled(column)}"
        )
        for power in (1 - min(shares), -max(shares)):
            tilted_runs = _tilt(dataset.runs_by_size(group), power)
            yield Doubt(text, tilted_runs, spares_contradictions=True)


def _shares_that_may_grow_faster(runs: Runs, has_value: Bools) -> list[float]:
    """Return, for each of two sides whose times may grow faster, its share of all runs.

    The two sides are the runs that have some value of a column, and the rest. A side may grow
    faster if its exponent of n seems larger by 1/2, or if the data do not rule out that it is
    larger by 1. The difference of the exponents is the coefficient in a regression of ln(time) on
    has_value · ln n, within each size. The list is empty if the sides share too few sizes.
    """
    size_codes = encode(runs.sizes)
    # For each row, this is the share of the runs at its size that have the value.
    share_at_size = mean_by_code(has_value.astype(float), runs.counts, size_codes)
    shared_sizes = np.unique(size_codes[has_value & (share_at_size < 1)])
    if len(shared_sizes) < _FEWEST_SIZES:
        return []
    # For a time x relative to its size's mean, 3 (∛x − 1) stands in for ln x. Under an exponential
    # law, the long lower tail of ln x would cost as much precision as a quarter of the runs.
    roots = np.cbrt(runs.times + 1)
    residuals = 3 * (roots / mean_by_code(roots, runs.counts, size_codes) - 1)
    # The regressor is centred so that neither the size nor a constant factor for the value counts.
    contrast = has_value - share_at_size
    log_sizes = np.log(runs.sizes.astype(float))
    regressor = contrast * (log_sizes - np.average(log_sizes, weights=contrast**2))
    information = regressor @ regressor
    difference = regressor @ residuals / information

    size_count = size_codes.max() + 1
    pooled_variance = residuals @ residuals / (len(residuals) - size_count)
    variance_with_value = np.mean(residuals[has_value] ** 2)  # these runs may scatter more
    error = np.sqrt(max(pooled_variance, variance_with_value) / information)
    suspect_difference = min(1 / 2, 1 - _Z * error)
    shares = []
    if difference > suspect_difference:
        shares.append(has_value.mean())
    if -difference > suspect_difference:
        shares.append((~has_value).mean())
    return shares


def _tilt(runs_by_size: list[Runs], power: float) -> list[Runs]:
    """Return the runs with each time multiplied by (its size / the middle size)^power."""
    middle_size = float(runs_by_size[len(runs_by_size) // 2].sizes[0])
    return [
        runs._replace(times=runs.times * (runs.sizes / middle_size) ** power)
        for runs in runs_by_size
    ]
