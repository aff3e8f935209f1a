"""Columns that may say which runs failed, and that were not taken as saying so.

Nobody knows which way round such a column goes, so no verdict is safe beside it.
"""

import re

import numpy as np

from neurodrift.checks.data import groups, names, numbers
from neurodrift.checks.data.dataset import Dataset
from neurodrift.checks.data.diagnoses import signs
from neurodrift.checks.data.diagnoses.signs import option
from neurodrift.checks.data.groups import Column
from neurodrift.impl.arrays import Ints
from neurodrift.impl.errors import InputError

_FINISHED = re.compile(
    r"converged|convergence|finished|completed?|done|reached|hits?|sr|found|optimal|ok|solved"
    r"|succe(ss|ssful|sses|eded)"
)
_STOPPED = re.compile(
    r"aborted|stalled|stuck|stagnated|killed|crashed|interrupted|truncated|exceeded|exhausted"
    r"|diverged|cancell?ed|fail(s|ed|ures?)?|timeouts?|timed|gave|cut|capped|censored|dnf|miss(ed)?"
    r"|un(finished|solved|converged|successful)|incomplete"
)
_ALSO_YES_OR_NO = {"on", "off", "x", "✓", "✔", "✗", "✘", "si", "sí", "sim", "não", -1}
_MISSING = {"", "-", "na", "n/a", "nan", "none", "null", "<na>"}
_MOST_WORDS = 20
_FEWEST_AT_THE_TARGET = 5
_PEAK = 4  # how many times as common as any other value the target is
_VALUES_OF_A_SETTING = 3


def require_explained(data: Dataset) -> None:
    is_open = data.runs.censored < data.runs.counts  # rows with runs that are taken as finished
    for column in data.unexplained:
        rows = np.flatnonzero(is_open & column.is_present)
        if column.role is not None or not len(rows):
            continue
        unmarked = rows[~data.runs.is_marked[rows]]
        if _may_be_a_flag(data, column, rows) or _may_count_failures(data, column, unmarked):
            remedy = _how_to_mark(_as_mark(column) if data.runs.are_single else column.name)
        elif blanks := _occasional_blanks(data, column, unmarked):
            remedy = _how_to_mark(f"{column.name}={','.join(blanks)}")
        elif _shows_missed_targets(data, column, unmarked):
            remedy = "Mark the runs that missed the target in a column 'censored'."
        else:
            continue
        raise InputError(
            f"Column {column.examples(rows)} of {data.source} may say which runs finished, and a "
            f"run that did not would pass for a fast one. {remedy} {signs.apart_or_pooled(column)}"
        )


def _how_to_mark(mark: str) -> str:
    return (
        f"Say what marks the runs that finished, as in {option('finished', mark)}, or those that "
        f"were cut off, as in {option('censored', mark)}."
    )


def _as_mark(column: Column) -> str:
    """What to give as `finished`. A column with blanks or unusual words needs its yes named."""
    cells = column.values_in(np.flatnonzero(column.is_present))
    if all(numbers.truth(cell) is not None for cell in cells):
        return column.name
    likeliest = max(cells, key=lambda cell: (bool(numbers.truth(cell)), _is_an_answer(cell)))
    return f"{column.name}={likeliest}"


def _may_be_a_flag(data: Dataset, column: Column, rows: Ints) -> bool:
    """Whether it has answers that differ among these rows, or one that may mean "failed"."""
    if not column.has_at_most(_MOST_WORDS):
        return False
    cells = column.values_in(rows)
    answers = list(filter(_is_an_answer, cells))
    is_yes_or_no = bool(answers) and all(map(_is_yes_or_no, answers))
    is_status = names.role(column.name) == "status" or "exit" in names.words(column.name)
    if len(cells) == 1 and is_yes_or_no:
        if (means_finished := _means_finished(column.name)) is not None:
            return numbers.truth(cells[0]) != means_finished
        # A budget that every run reaches leaves no spread, and no other trace than this column.
        return data.runs.are_single and not data.has_spread and not numbers.is_number(cells[0])
    if len(cells) == 1:
        return is_status and _means_finished(cells[0]) is False
    if is_yes_or_no:
        return not (signs.numbers_the_runs(column) and data.is_unique_at_each_size(column))
    if all(map(numbers.is_number, cells)):  # such as an exit code, or else a result of n
        return is_status and groups.divides(column.codes[rows], data.cell_codes[rows])
    return is_status or any(_means_finished(cell) is not None for cell in cells)


def _occasional_blanks(data: Dataset, column: Column, rows: Ints) -> list[str]:
    """Its cells that say nothing, if only some runs of an experiment have an entry."""
    blanks = [cell for cell in column.spellings if not _is_an_answer(cell)]
    if not (blanks and len(rows) and data.runs.are_single):
        return []
    is_blank = np.array([column.cells[row] in blanks for row in rows.tolist()], np.int64)
    return blanks if groups.divides(is_blank, data.group_codes[rows]) else []


def _is_an_answer(cell: str) -> bool:
    return cell.strip().casefold() not in _MISSING


def _is_yes_or_no(cell: str) -> bool:
    return numbers.truth(cell) is not None or numbers.look(cell) in _ALSO_YES_OR_NO


def _means_finished(text: str) -> bool | None:
    """Whether these words suggest that a run finished, or that it did not. None if neither."""
    words = names.words(text)
    is_negated = "not" in words or "no" in words
    if any(map(_STOPPED.fullmatch, words)) or names.says_stopped(text):
        return is_negated
    if any(map(_FINISHED.fullmatch, words)):
        return is_negated == any(map(signs.LIMIT.fullmatch, words))  # as in `hit_budget`
    return None


def _may_count_failures(data: Dataset, column: Column, rows: Ints) -> bool:
    """Whether a table of means has a number or a share such as `converged`, short of perfect."""
    rows = rows[data.runs.counts[rows] > 1]
    rows = rows[np.argsort(data.runs.sizes[rows], kind="stable")]
    if not len(rows) or (found := column.numbers_in(rows)) is None:
        return False
    counts = data.runs.counts[rows]
    all_runs = (counts, 1, 100)  # as a number, a share and a percentage
    means_finished = _means_finished(column.name)
    if means_finished:
        return not any((found == whole).all() for whole in all_runs)
    if means_finished is not None:
        return bool(found.any()) and not column.is_called(signs.LIMIT)
    # Whatever its name, it may fall from all runs to some, or rise from none.
    falls = any(found[0] == np.ravel(whole)[0] and (found <= whole).all() for whole in all_runs)
    rises = found[0] == 0 and (found <= counts).all()
    is_constant = any((found == whole).all() for whole in (*all_runs, 0))
    return bool((falls or rises) and not is_constant)


def _shows_missed_targets(data: Dataset, column: Column, rows: Ints) -> bool:
    """Whether many runs share the highest or the lowest value, and the others lie beyond it.

    In a column such as `best_fitness`, most runs of one size must share it. Under any other name,
    the value must stand out at two sizes, far more than the zero of an ordinary count does.
    """
    is_harmless = column.is_called(signs.MEASURED) or column.is_called(signs.MACHINE)
    if is_harmless or not (data.runs.are_single and len(rows)):
        return False
    if not column.is_called(signs.FITNESS) and column.has_at_most(_VALUES_OF_A_SETTING):
        return False
    sizes_with_peak = 0
    for cell in groups.split(rows, data.cell_codes[rows]):
        if (found := column.numbers_in(cell)) is None:
            return False
        tally = np.unique(found, return_counts=True)[1]
        at_an_end = max(tally[0], tally[-1])
        if len(tally) == 1 or at_an_end < _FEWEST_AT_THE_TARGET:
            continue
        if column.is_called(signs.FITNESS) and at_an_end >= len(found) / 2:
            return True
        sizes_with_peak += at_an_end >= _PEAK * np.sort(tally)[-2]
    return sizes_with_peak >= 2
