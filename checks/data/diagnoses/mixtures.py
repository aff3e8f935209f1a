"""Whether runs that are about to be pooled belong to different experiments.

Any column that could be a setting is tested, however many runs each value has and in whatever order
they come.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import special

from neurodrift.checks.data import groups
from neurodrift.checks.data.dataset import Dataset
from neurodrift.checks.data.diagnoses import signs
from neurodrift.checks.data.diagnoses.signs import option
from neurodrift.checks.data.groups import Column, crossed, divides, means_by
from neurodrift.checks.data.runs import Runs
from neurodrift.checks.data.table import Role
from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.errors import InputError

_ERROR_RATE = 0.002  # for all columns and experiments together
_MOST_VALUES = 10_000
_FEW_VALUES = 4  # at a size. With more, a column that has many rare values was measured.
_MOMENT = re.compile(r"\s*(\d{4}-\d\d-\d\d|\d+[./]\d+[./]\d{4}|\d+:\d\d:\d\d)")


def possible_settings(data: Dataset) -> list[Column]:
    """Coarse columns first: once they have split the runs, what merely follows them is constant."""
    found = [column for column in data.unexplained if _could_be_a_setting(data, column)]
    return sorted(found, key=lambda column: len(column.spellings))


def require_alike(data: Dataset, suspects: Sequence[Column]) -> None:
    experiments = data.group_codes
    if not data.runs.are_single:
        for column in data.pooled:  # rows of means that differ in it differ in all else too
            experiments = crossed(experiments, column.codes)
    splitting = []
    for column in suspects:
        if _do_differ(data.runs, experiments, column.codes, _ERROR_RATE / len(suspects)):
            splitting.append(column)
            experiments = crossed(experiments, column.codes)
    if splitting:
        raise _refusal(data, splitting, "at the same size, their times differ with")
    for column in suspects:
        if any(_keeps_to_its_sizes(data, column, group.cells) for group in data.groups):
            raise _refusal(data, [column], "too few sizes are shared by the values of")
    _require_like_means(data, experiments)


def _refusal(data: Dataset, columns: Sequence[Column], sign: str) -> InputError:
    rows = np.arange(len(data.runs.sizes))
    described = " and with ".join(column.examples(rows) for column in columns)
    apart = " and ".join(option("by", column.name) for column in columns)
    return InputError(
        f"These runs may be of different experiments: {sign} {described}. One verdict would mix "
        f"them. Check each alone with {apart}. If that is an outcome of the runs, or you ask "
        f"about the mixture, pool it with {option('by', 'not ' + columns[-1].name)}."
    )


def _could_be_a_setting(data: Dataset, column: Column) -> bool:
    if column.role == Role.FILE:
        return True
    if not column.has_at_most(_MOST_VALUES) or not column.codes.any():
        return False
    return not (
        _is_named_as_an_outcome(data, column)
        or _has_rare_values(data, column)
        or _is_about_censored_runs(data, column)
    )


def _distinct_numbers(column: Column) -> Floats | None:
    """In order. None if the column has words."""
    found = column.numbers_in(np.unique(column.codes, return_index=True)[1])
    return None if found is None else np.sort(found)


def _is_named_as_an_outcome(data: Dataset, column: Column) -> bool:
    """Whether it is a seed, a run's number, a date, a duration or something that a run counts."""
    if _MOMENT.match(column.cells[0]):
        return True
    if signs.numbers_the_runs(column):
        return "seed" in column.name.casefold() or data.is_unique_at_each_size(column)
    if not (column.is_called(signs.MEASURED) or column.is_called(signs.STEPS)):
        return False
    found = _distinct_numbers(column)
    return found is not None and bool((np.diff(found) <= 1).any())  # no setting like 0, 5 and 10


def _has_rare_values(data: Dataset, column: Column) -> bool:
    """Whether it has many values at a size, and rare ones, as a measurement has and no plan."""
    parts = crossed(data.cell_codes, column.codes).max() + 1
    if parts <= _FEW_VALUES * len(data.cells):
        return False
    runs_by_value = np.bincount(groups.ranked(column.codes), data.runs.counts)
    if (runs_by_value <= 2).mean() > 1 / 4:
        return True
    found = _distinct_numbers(column)
    is_a_count = found is not None and (np.diff(found) == 1).mean() > 1 / 2
    return bool(is_a_count and runs_by_value.min() < len(data.groups[0].cells))


def _is_about_censored_runs(data: Dataset, column: Column) -> bool:
    """Whether it differs only among the censored runs of a size, as a final fitness does."""
    is_open = data.runs.censored < data.runs.counts
    open_codes = column.codes[is_open]
    if len(np.unique(open_codes)) == 1:
        return True
    if divides(open_codes, data.cell_codes[is_open]) or not divides(column.codes, data.cell_codes):
        return False
    return _distinct_numbers(column) is not None


def _do_differ(runs: Runs, experiments: Ints, codes: Ints, error_rate: float) -> bool:
    """Van der Waerden's rank test of whether the times go with the codes, in some experiment.

    It looks for a difference at each size, for one that all sizes share, and for one that grows.
    """
    cells = crossed(experiments, runs.sizes)
    parts = crossed(cells, codes)
    rows = np.flatnonzero(np.bincount(_owners(parts, cells))[cells] > 1)
    if not len(rows):
        return False
    # From here on, only the cells that the codes divide.
    runs = runs.at(rows)
    experiments = groups.ranked(experiments[rows])
    cells = groups.ranked(cells[rows])
    parts = groups.ranked(parts[rows])
    settings = crossed(experiments, codes[rows])
    scores = _scores(runs, cells)
    log_sizes = np.log(runs.sizes.astype(float))
    level = np.ones(len(rows))
    slope = log_sizes - means_by(log_sizes, runs.counts, settings)
    tests = [(parts, cells, level), (settings, experiments, level), (settings, experiments, slope)]
    least = error_rate / len(tests) / (experiments.max() + 1)
    for units, wholes, weights in tests:
        sums = np.bincount(units, runs.counts * weights * scores)
        variances = np.bincount(units, runs.counts * weights**2)
        squares = np.divide(sums**2, variances, out=np.zeros(len(sums)), where=variances > 1e-12)
        of_units = _owners(units, experiments)
        freedom = np.bincount(of_units) - np.bincount(_owners(wholes, experiments))
        if (special.chdtrc(freedom, np.bincount(of_units, squares)) < least).any():
            return True
    return False


def _scores(runs: Runs, cells: Ints) -> Floats:
    """How far each row is above its cell's mean, in deviations. By rank where rows are runs."""
    ranks = crossed(cells, runs.times)
    ties = np.bincount(ranks)
    lengths = np.bincount(cells)
    before = (np.cumsum(lengths) - lengths)[cells]
    mid_ranks = (np.cumsum(ties) - (ties - 1) / 2)[ranks] - before
    is_summed = (np.bincount(cells, runs.counts > 1) > 0)[cells]
    scores = np.where(is_summed, runs.times, special.ndtri(mid_ranks / (lengths[cells] + 1)))
    scores = scores - means_by(scores, runs.counts, cells)
    squares = np.bincount(cells, runs.counts * scores**2 + (runs.counts - 1) * runs.sds**2)
    sds = np.sqrt(squares / np.maximum(np.bincount(cells, runs.counts) - 1, 1))[cells]
    has_spread = sds > 1e-12 * np.where(is_summed, runs.times, 1)
    return np.divide(scores, sds, out=np.zeros(len(sds)), where=has_spread)


def _owners(units: Ints, wholes: Ints) -> Ints:
    """For each unit, the whole that it lies in."""
    owners = np.zeros(units.max() + 1, np.int64)
    owners[units] = wholes
    return owners


def _keeps_to_its_sizes(data: Dataset, column: Column, cells: Sequence[Ints]) -> bool:
    """Whether some value has most of its sizes to itself, so that no test could vouch for it.

    A number may follow the size, as λ does, and a file may hold a range of sizes. Those are
    suspect only if they come back to an earlier value.
    """
    present = [set(column.codes[cell].tolist()) for cell in cells]
    alone = [min(codes) for codes in present if len(codes) == 1]
    sizes_with = Counter(code for codes in present for code in codes)
    sizes_alone = Counter(alone)
    has_own_sizes = any(count > max(1, sizes_with[code] / 2) for code, count in sizes_alone.items())
    if len(sizes_with) < 2 or not has_own_sizes:
        return False
    if column.role != Role.FILE and (len(sizes_with) == 2 or _distinct_numbers(column) is None):
        return True
    changes = np.count_nonzero(np.diff(alone))
    return bool(len(sizes_with) <= len(cells) / 2 and changes >= len(sizes_alone))


def _require_like_means(data: Dataset, experiments: Ints) -> None:
    runs = data.runs
    crowded = [cell for cell in data.cells if len(cell) > 1 and not runs.at(cell).are_single]
    if not crowded:
        return
    rows_apart = np.where(runs.counts > 1, np.arange(len(runs.counts)), -1)
    has_exact = any(runs.is_exact[cell].any() for cell in crowded)
    if has_exact or _do_differ(runs, experiments, rows_apart, _ERROR_RATE):
        raise InputError(
            f"Several rows sum up runs of one size, such as {runs.sizes[crowded[0][0]]}, and "
            "their means do not fit one experiment. Name a column that tells the experiments "
            "apart with `by`."
        )
