"""Refuses to pool runs that may belong to different experiments.

A setting is something that the experimenter chose, such as a mutation rate. An outcome is something
that a run produced. Any column that could be a setting is tested for an effect on the times,
however many runs each value has and in whatever order they come. A sample is the rows of one
experiment at one size.

To pool runs is to judge them as one experiment, and `dataset.pooled` are the columns over which the
user asks for that. A column is unexplained if neither the format nor the user says what it holds.
Rows are single if each is one run, and not a mean of several. Codes are an integer for each row,
equal for rows that belong together, and `encode_pairs` splits them further.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from neurodrift.checks.data.codes import encode, encode_pairs, varies_within
from neurodrift.checks.data.dataset import Dataset
from neurodrift.checks.data.diagnoses import signs
from neurodrift.checks.data.diagnoses.rank_test import do_times_differ
from neurodrift.checks.data.diagnoses.signs import format_option
from neurodrift.checks.data.groups import Column, Group
from neurodrift.checks.data.table import Role
from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.errors import InputError

_ERROR_RATE = 0.002  # for all columns and experiments together
_MOST_VALUES = 10_000  # a column with more distinct values is no setting
# A column is an outcome if a sample has more of its values than this on average, and many are rare.
_FEW_VALUES = 4
_MOST_RUNS_OF_A_RARE_VALUE = 2
_MOST_RARE_SHARE = 1 / 4  # the largest share of a setting's values that may be rare
_DATE_OR_TIME = re.compile(r"\s*(\d{4}-\d\d-\d\d|\d+[./]\d+[./]\d{4}|\d+:\d\d:\d\d)")


def find_possible_settings(dataset: Dataset) -> list[Column]:
    """Return the unexplained columns that could be settings, those with the fewest values first.

    In that order, a setting splits the runs before a column that merely follows it is tested.
    """
    columns = [column for column in dataset.unexplained if _could_be_a_setting(dataset, column)]
    return sorted(columns, key=lambda column: len(column.spellings))


def require_no_mixture(dataset: Dataset, possible_settings: Sequence[Column]) -> None:
    """Raise `InputError` if one of these columns changes the times, or if no test could tell.

    It is also raised if several rows of means for one size disagree.
    """
    experiments = dataset.group_codes  # these are split by each setting that is found
    if not dataset.runs.are_single:
        # Rows of means that differ in a pooled column differ in all others too. So they are not
        # compared, or every column would seem to have an effect.
        for column in dataset.pooled:
            experiments = encode_pairs(experiments, column.codes)
    effective_settings = []
    for column in possible_settings:
        error_rate = _ERROR_RATE / len(possible_settings)
        if do_times_differ(
            dataset.runs, experiments, value_codes=column.codes, error_rate=error_rate
        ):
            effective_settings.append(column)
            experiments = encode_pairs(experiments, column.codes)
    if effective_settings:
        sign = "at the same size, their times differ with"
        raise _mixture_error(dataset, sign, effective_settings)
    for column in possible_settings:
        if any(_has_a_value_with_sizes_of_its_own(column, group) for group in dataset.groups):
            raise _mixture_error(dataset, "too few sizes are shared by the values of", [column])
    _require_agreeing_summaries(dataset, experiments)


def _mixture_error(dataset: Dataset, sign: str, columns: Sequence[Column]) -> InputError:
    """Return the refusal. `sign` is a clause that ends where the columns are named."""
    all_rows = np.arange(len(dataset.runs.sizes))
    descriptions = " and with ".join(column.describe(all_rows) for column in columns)
    apart = " and ".join(format_option("by", column.name) for column in columns)
    pooled = format_option("by", f"not {columns[-1].name}")
    return InputError(
        f"These runs may be of different experiments: {sign} {descriptions}. One verdict would mix "
        f"them. Check each alone with {apart}. If that is an outcome of the runs, or you ask "
        f"about the mixture, pool it with {pooled}."
    )


def _could_be_a_setting(dataset: Dataset, column: Column) -> bool:
    """Return whether the column names each row's file, or varies and seems to be no outcome."""
    if column.role == Role.FILE:
        return True
    if not column.has_at_most(_MOST_VALUES):
        return False
    is_constant = not column.codes.any()
    return not (
        is_constant
        or _is_named_as_an_outcome(dataset, column)
        or _has_many_rare_values(dataset, column)
        or _is_about_censored_runs(dataset, column)
    )


def _distinct_numbers(column: Column) -> Floats | None:
    """Return the column's distinct values in order, or None if it has words."""
    _, first_rows = np.unique(column.codes, return_index=True)
    numbers = column.guess_numbers(first_rows)
    return None if numbers is None else np.sort(numbers)


def _is_named_as_an_outcome(dataset: Dataset, column: Column) -> bool:
    """Return whether it is a seed, a run's number, a date, a duration or what a run counts."""
    if _DATE_OR_TIME.match(column.cells[0]):
        return True
    if signs.is_run_number(column):
        return "seed" in column.name.casefold() or dataset.is_unique_in_each_sample(column)
    if not (column.has_name_like(signs.MEASUREMENT) or column.has_name_like(signs.STEPS)):
        return False
    # Values as far apart as 0, 5 and 10 restarts were chosen, and not counted.
    numbers = _distinct_numbers(column)
    return numbers is not None and bool((np.diff(numbers) <= 1).any())


def _has_many_rare_values(dataset: Dataset, column: Column) -> bool:
    """Return whether it has many values at a size, and rare ones, as no planned setting has."""
    values_over_all_samples = encode_pairs(dataset.sample_codes, column.codes).max() + 1
    if values_over_all_samples <= _FEW_VALUES * len(dataset.samples):
        return False
    runs_by_value = np.bincount(encode(column.codes), dataset.runs.counts)
    if (runs_by_value <= _MOST_RUNS_OF_A_RARE_VALUE).mean() > _MOST_RARE_SHARE:
        return True
    # A count has mostly consecutive values. If it were planned, each would occur at every size.
    numbers = _distinct_numbers(column)
    is_a_count = numbers is not None and (np.diff(numbers) == 1).mean() > 1 / 2
    size_count = len(dataset.groups[0].samples)
    return bool(is_a_count and runs_by_value.min() < size_count)


def _is_about_censored_runs(dataset: Dataset, column: Column) -> bool:
    """Return whether, at a size, it varies only with runs that were cut off, as a fitness does."""
    has_finished_runs = dataset.runs.censored < dataset.runs.counts
    finished_codes = column.codes[has_finished_runs]
    if len(np.unique(finished_codes)) == 1:
        return True
    if varies_within(finished_codes, dataset.sample_codes[has_finished_runs]):
        return False
    if not varies_within(column.codes, dataset.sample_codes):
        return False
    return _distinct_numbers(column) is not None


def _has_a_value_with_sizes_of_its_own(column: Column, group: Group) -> bool:
    """Return whether some value is the only one at most of its sizes, so no test can compare it.

    That is harmless for a number that follows the size, as λ may, and for files that each hold a
    range of sizes. Such a column is suspect only if an earlier value comes back at a later size,
    and it has at most half as many values as sizes. A column with words or with just two values is
    not taken to follow the size.
    """
    codes_by_size = [set(column.codes[sample].tolist()) for sample in group.samples]
    # These are the values of the sizes that have only one, in order of size.
    lone_codes = [min(codes) for codes in codes_by_size if len(codes) == 1]
    size_count_by_code = Counter(code for codes in codes_by_size for code in codes)
    lone_count_by_code = Counter(lone_codes)
    value_count = len(size_count_by_code)
    has_sizes_of_its_own = any(
        lone_count > max(1, size_count_by_code[code] / 2)
        for code, lone_count in lone_count_by_code.items()
    )
    if value_count < 2 or not has_sizes_of_its_own:
        return False
    if column.role != Role.FILE and (value_count == 2 or _distinct_numbers(column) is None):
        return True
    # If each of k values keeps to one range of sizes, the value changes only k − 1 times.
    comes_back = np.count_nonzero(np.diff(lone_codes)) >= len(lone_count_by_code)
    return bool(comes_back and value_count <= len(group.samples) / 2)


def _require_agreeing_summaries(dataset: Dataset, experiments: Ints) -> None:
    """Refuse several rows of means for one size, unless they could come from the same law.

    A mean that is taken as exact is always refused beside another row.
    """
    runs = dataset.runs
    samples_with_several_means = [
        sample
        for sample in dataset.samples
        if len(sample) > 1 and not runs.select(sample).are_single
    ]
    if not samples_with_several_means:
        return
    # The test compares each row of means with the others, and with all single runs as one more set.
    row_codes = np.where(runs.counts > 1, np.arange(len(runs.counts)), -1)
    has_exact_means = any(runs.is_exact[sample].any() for sample in samples_with_several_means)
    if has_exact_means or do_times_differ(
        runs, experiments, value_codes=row_codes, error_rate=_ERROR_RATE
    ):
        size = runs.sizes[samples_with_several_means[0][0]]
        raise InputError(
            f"Several rows sum up runs of one size, such as {size}, and their means do not fit one "
            "experiment. Name a column that tells the experiments apart with `by`."
        )
