"""Refuses a table of runtimes if a column that was not read may say which runs failed.

A failed run that counts as finished passes for a fast one. Nobody knows which way round such a
column goes, so no verdict is safe beside it.

A column is unexplained if neither the format nor the user says what it holds. A mark is a column
that is read as saying which runs were cut off, and a row is marked if its table settles that. Rows
are single if each is one run, and not a mean of several. A sample is the rows of one experiment at
one size. Codes are an integer for each row, equal for rows with the same value.
"""

import re

import numpy as np

from neurodrift.checks.data import names, numbers
from neurodrift.checks.data.codes import split_by_code, varies_within
from neurodrift.checks.data.dataset import Dataset
from neurodrift.checks.data.diagnoses import signs
from neurodrift.checks.data.diagnoses.signs import format_option
from neurodrift.checks.data.groups import Column
from neurodrift.impl.arrays import Ints
from neurodrift.impl.errors import InputError

_WORD_FOR_FINISHED = re.compile(
    r"converged|convergence|finished|completed?|done|reached|hits?|sr|found|optimal|ok|solved"
    r"|succe(ss|ssful|sses|eded)"
)
_WORD_FOR_STOPPED = re.compile(
    r"aborted|stalled|stuck|stagnated|killed|crashed|interrupted|truncated|exceeded|exhausted"
    r"|diverged|cancell?ed|fail(s|ed|ures?)?|timeouts?|timed|gave|cut|capped|censored|dnf|miss(ed)?"
    r"|un(finished|solved|converged|successful)|incomplete"
)
# These look like a yes or a no, though a column of them is not read as one.
_UNUSUAL_YES_OR_NO = {"on", "off", "x", "✓", "✔", "✗", "✘", "si", "sí", "sim", "não", -1}
_BLANKS = {"", "-", "na", "n/a", "nan", "none", "null", "<na>"}
_MOST_VALUES_OF_A_FLAG = 20  # a flag is a column of yes and no, of status words or of exit codes

# In a column such as the final fitness, all runs that met the target share its value, as a peak.
_MOST_VALUES_OF_A_SETTING = 3  # with so few, any value is common without being a target
_FEWEST_RUNS_AT_TARGET = 5
_PEAK_FACTOR = 4  # how many times as common as any other value a target is
_FEWEST_SIZES_WITH_PEAK = 2


def require_explained(dataset: Dataset) -> None:
    """Raise `InputError` if an unexplained column may say that runs taken as finished were not."""
    has_finished_runs = dataset.runs.censored < dataset.runs.counts
    for column in dataset.unexplained:
        rows = np.flatnonzero(has_finished_runs & column.is_present)
        is_file_name = column.role is not None  # no other unexplained column has a role
        if is_file_name or not len(rows):
            continue
        if remedy := _remedy_if_suspect(dataset, column, rows):
            raise InputError(
                f"Column {column.describe(rows)} of {dataset.source} may say which runs finished, "
                f"and a run that did not would pass for a fast one. {remedy} "
                f"{signs.advise_apart_or_pooled(column)}"
            )


def _remedy_if_suspect(dataset: Dataset, column: Column, rows: Ints) -> str | None:
    """Return how to mark the failed runs, if the column suggests that these rows have some."""
    unmarked_rows = rows[~dataset.runs.is_marked[rows]]
    if _may_be_a_flag(dataset, column, rows) or _may_count_failures(dataset, column, unmarked_rows):
        return _advise_mark(_suggest_mark(column) if dataset.runs.are_single else column.name)
    if blanks := _occasional_blanks(dataset, column, unmarked_rows):
        return _advise_mark(f"{column.name}={','.join(blanks)}")
    if _shows_missed_targets(dataset, column, unmarked_rows):
        return "Mark the runs that missed the target in a column 'censored'."
    return None


def _advise_mark(mark: str) -> str:
    return (
        f"Say what marks the runs that finished, as in {format_option('finished', mark)}, or those "
        f"that were cut off, as in {format_option('censored', mark)}."
    )


def _suggest_mark(column: Column) -> str:
    """Return a value for the option `finished`: `COLUMN` for yes and no, or else `COLUMN=WORD`."""
    cells = column.distinct_cells(np.flatnonzero(column.is_present))
    if all(numbers.parse_truth(cell) is not None for cell in cells):
        return column.name
    yeses = [cell for cell in cells if numbers.parse_truth(cell)]
    entries = [cell for cell in cells if not _is_blank(cell)]
    likeliest_yes = (yeses or entries or cells)[0]
    return f"{column.name}={likeliest_yes}"


def _may_be_a_flag(dataset: Dataset, column: Column, rows: Ints) -> bool:
    """Return whether the column may flag some of these rows as failed.

    It may if it holds yes and no, status words or exit codes that differ among the rows, or only
    one answer that may mean "failed".
    """
    if not column.has_at_most(_MOST_VALUES_OF_A_FLAG):
        return False
    cells = column.distinct_cells(rows)
    entries = [cell for cell in cells if not _is_blank(cell)]
    is_yes_or_no = bool(entries) and all(map(_is_yes_or_no, entries))
    is_status = _is_named_like_a_status(column)
    if len(cells) == 1:
        if is_yes_or_no:
            return _may_say_that_all_failed(dataset, column, answer=cells[0])
        return is_status and _means_finished(cells[0]) is False
    if is_yes_or_no:  # unless 0 and 1 are the numbers of two runs
        return not (signs.is_run_number(column) and dataset.is_unique_in_each_sample(column))
    if all(map(numbers.is_number, cells)):
        # An exit code differs among the runs of a sample, unlike a `result` that is always n.
        return is_status and varies_within(column.codes[rows], dataset.sample_codes[rows])
    # What is left is a column with several values, some of which are words or blanks.
    return is_status or any(_means_finished(cell) is not None for cell in cells)


def _may_say_that_all_failed(dataset: Dataset, column: Column, answer: str) -> bool:
    """Return whether a yes/no column with this one answer in all rows may mean that runs failed."""
    yes_means_finished = _means_finished(column.name)
    if yes_means_finished is not None:
        return numbers.parse_truth(answer) != yes_means_finished
    # A budget that every run reaches leaves no spread, and no other trace than this column.
    return dataset.runs.are_single and not dataset.has_spread and not numbers.is_number(answer)


def _may_count_failures(dataset: Dataset, column: Column, rows: Ints) -> bool:
    """Return whether, in rows that are means, the column may show that some of the runs failed.

    It would be a number, a share or a percentage of each row's runs, such as `converged`.
    """
    rows = rows[dataset.runs.counts[rows] > 1]
    if not len(rows):
        return False
    rows_by_size = rows[np.argsort(dataset.runs.sizes[rows], kind="stable")]
    entries = column.guess_numbers(rows_by_size)
    if entries is None:
        return False
    counts = dataset.runs.counts[rows_by_size]
    # What the column would have for all of each row's runs: as a number, a share or a percentage.
    wholes = (counts, np.full_like(counts, 1), np.full_like(counts, 100))
    is_always_all = any((entries == whole).all() for whole in wholes)
    is_always_none = not entries.any()
    counts_finished_runs = _means_finished(column.name)
    if counts_finished_runs is True:
        return not is_always_all
    if counts_finished_runs is False:
        return not is_always_none and not column.has_name_like(signs.LIMIT)
    # Whatever its name, it may fall from all runs to some as the size grows, or rise from none.
    falls = any(entries[0] == whole[0] and (entries <= whole).all() for whole in wholes)
    rises = entries[0] == 0 and (entries <= counts).all()
    return bool(falls or rises) and not (is_always_all or is_always_none)


def _occasional_blanks(dataset: Dataset, column: Column, rows: Ints) -> list[str]:
    """Return the column's spellings of a blank if only some of an experiment's runs have one."""
    blanks = [cell for cell in numbers.distinct_words(column.cells) if _is_blank(cell)]
    if not (blanks and len(rows) and dataset.runs.are_single):
        return []
    is_blank = np.array([column.cells[row] in blanks for row in rows.tolist()], np.int64)
    return blanks if varies_within(is_blank, dataset.group_codes[rows]) else []


def _shows_missed_targets(dataset: Dataset, column: Column, rows: Ints) -> bool:
    """Return whether many runs share the highest or the lowest value, and others fall short of it.

    In a column such as `best_fitness`, most runs of one size must share it. Under any other name,
    the value must stand out at two sizes, far more than the zero of an ordinary count does.
    """
    is_harmless = column.has_name_like(signs.MEASUREMENT) or column.has_name_like(signs.MACHINE)
    if is_harmless or not dataset.runs.are_single or not len(rows):
        return False
    is_fitness = column.has_name_like(signs.FITNESS)
    if not is_fitness and column.has_at_most(_MOST_VALUES_OF_A_SETTING):
        return False
    sizes_with_peak = 0
    for sample in split_by_code(rows, dataset.sample_codes[rows]):
        entries = column.guess_numbers(sample)
        if entries is None:
            return False
        _, runs_by_value = np.unique(entries, return_counts=True)  # from the lowest value up
        runs_at_an_end = max(runs_by_value[0], runs_by_value[-1])
        if len(runs_by_value) == 1 or runs_at_an_end < _FEWEST_RUNS_AT_TARGET:
            continue
        if is_fitness and runs_at_an_end >= len(entries) / 2:
            return True
        runs_at_second_commonest = np.sort(runs_by_value)[-2]
        if runs_at_an_end >= _PEAK_FACTOR * runs_at_second_commonest:
            sizes_with_peak += 1
    return sizes_with_peak >= _FEWEST_SIZES_WITH_PEAK


def _is_named_like_a_status(column: Column) -> bool:
    return names.usual_role(column.name) == "status" or "exit" in names.split_words(column.name)


def _is_blank(cell: str) -> bool:
    return cell.strip().casefold() in _BLANKS


def _is_yes_or_no(cell: str) -> bool:
    return numbers.parse_truth(cell) is not None or numbers.loose_key(cell) in _UNUSUAL_YES_OR_NO


def _means_finished(text: str) -> bool | None:
    """Return True if a name or a cell suggests a finished run, False if a failed one, or None."""
    words = names.split_words(text)
    is_negated = "not" in words or "no" in words
    if any(map(_WORD_FOR_STOPPED.fullmatch, words)) or names.says_stopped(text):
        means_finished = False
    elif any(map(_WORD_FOR_FINISHED.fullmatch, words)):
        means_finished = not any(map(signs.LIMIT.fullmatch, words))  # `hit`, but not `hit_budget`
    else:
        return None
    return not means_finished if is_negated else means_finished
