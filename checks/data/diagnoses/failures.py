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
from neurodrift.model.text import values

_FINISHED = re.compile(
    r"converged|convergence|finished|completed?|done|reached|hit|found|optimal|ok|solved"
    r"|succe(ss|ssful|sses|eded)"
)
_STOPPED = re.compile(
    r"aborted|stalled|stuck|stagnated|killed|crashed|interrupted|truncated|exceeded|exhausted"
    r"|diverged|cancell?ed|fail(ed|ures?)?|timeouts?|timed|gave|cut|capped|censored|dnf|miss(ed)?"
    r"|un(finished|solved|converged|successful)|incomplete"
)
_ALSO_YES_OR_NO = {"on", "off", "x", "✓", "✔", "✗", "✘", "si", "sí", "sim", "não", -1}
_MISSING = {"", "-", "na", "n/a", "nan", "none", "null", "<na>"}
_MOST_WORDS = 20
_FEWEST_AT_THE_TARGET = 5


def require_explained(data: Dataset) -> None:
    is_open = data.runs.censored < data.runs.counts  # rows with runs that are taken as finished
    for column in data.unexplained:
        rows = np.flatnonzero(is_open & column.is_present)
        if column.role is not None or not len(rows):
            continue
        if _may_be_a_flag(data, column, rows) or _may_count_failures(data, column, rows):
            mark = _as_mark(column) if data.runs.are_single else column.name
            raise InputError(
                f"Column {column.examples(rows)} of {data.source} may say which runs finished, "
                f"and a run that did not would pass for a fast one. If it marks the runs that "
                f"finished, give {option('finished', mark)}, and if those that were cut off, "
                f"{option('censored', mark)}. {_otherwise(column.name)}"
            )
        if _may_be_a_status(data, column, rows):
            raise InputError(
                f"Column {column.examples(rows)} of {data.source} may say how each run ended, "
                "and a run that did not finish would pass for a fast one. Name the values of "
                f"the runs that finished, as in {option('finished', column.name + '=A,B')}. "
                f"{_otherwise(column.name)}"
            )
        if size := _size_with_missed_target(data, column, rows):
            raise InputError(
                f"At size {size} of {data.source}, most runs end at one value of column "
                f"{values.shown(column.name)} and some do not, so some may have missed the "
                f"target. Mark those in a column 'censored'. {_otherwise(column.name)}"
            )


def _as_mark(column: Column) -> str:
    """What to give as `finished`. A column with blanks or unusual words needs its yes named."""
    cells = column.values_in(np.flatnonzero(column.is_present))
    if all(numbers.truth(cell) is not None for cell in cells):
        return column.name
    answers = [cell for cell in cells if cell.strip().casefold() not in _MISSING]
    return f"{column.name}={max(answers, key=lambda cell: bool(numbers.truth(cell)))}"


def _otherwise(name: str) -> str:
    return (
        f"If it tells experiments apart, give {option('by', name)}, and if it does not matter, "
        f"{option('by', 'not ' + name)}."
    )


def _may_be_a_flag(data: Dataset, column: Column, rows: Ints) -> bool:
    """Whether it is a yes/no column that differs among these rows, or says that all failed."""
    if not column.has_at_most(_MOST_WORDS):
        return False
    cells = column.values_in(rows)
    answers = [cell for cell in cells if cell.strip().casefold() not in _MISSING]
    if not answers or not all(map(_is_yes_or_no, answers)):
        return False
    if len(cells) > 1:
        repeats = groups.divides(rows, groups.crossed(data.cell_codes[rows], column.codes[rows]))
        return repeats or not signs.numbers_the_runs(column)
    means_finished = _means_finished(column.name)
    if means_finished is not None:
        return numbers.truth(answers[0]) != means_finished
    # A budget that every run reaches leaves no spread, and no other trace than this column.
    has_spread = groups.divides(groups.ranked(data.runs.times), data.cell_codes)
    return data.runs.are_single and not has_spread and not numbers.is_number(answers[0])


def _is_yes_or_no(cell: str) -> bool:
    return numbers.truth(cell) is not None or numbers.meaning(cell) in _ALSO_YES_OR_NO


def _means_finished(text: str) -> bool | None:
    """Whether these words suggest that a run finished, or that it did not. None if neither."""
    words = names.words(text)
    is_negated = "not" in words or "no" in words
    if any(map(_STOPPED.fullmatch, words)):
        return is_negated
    if any(map(_FINISHED.fullmatch, words)):
        return is_negated == any(map(signs.is_a_limit, words))  # as in `hit_budget`
    return None


def _may_count_failures(data: Dataset, column: Column, rows: Ints) -> bool:
    """Whether a table of means has a number or a share such as `converged`, short of perfect."""
    rows = rows[(data.runs.counts[rows] > 1) & ~data.runs.is_marked[rows]]
    means_finished = _means_finished(column.name)
    if means_finished is None or not len(rows) or (found := column.numbers_in(rows)) is None:
        return False
    if not means_finished:
        return bool(found.any()) and not signs.is_a_limit(column.name)
    return not any((found == perfect).all() for perfect in (data.runs.counts[rows], 1, 100))


def _may_be_a_status(data: Dataset, column: Column, rows: Ints) -> bool:
    if not column.has_at_most(_MOST_WORDS):
        return False
    cells = column.values_in(rows)
    is_status = names.role(column.name) == "status" or "exit" in names.words(column.name)
    if any(names.says_stopped(cell) or _means_finished(cell) is False for cell in cells):
        return is_status or len(cells) > 1
    if column.numbers_in(rows) is not None:  # such as an exit code, or else a result of n
        return is_status and groups.divides(column.codes[rows], data.cell_codes[rows])
    return len(cells) > 1 and (is_status or any(map(_means_finished, cells)))


def _size_with_missed_target(data: Dataset, column: Column, rows: Ints) -> int | None:
    """A size at which most runs share the highest or the lowest fitness, though not all do."""
    rows = rows[~data.runs.is_marked[rows]]
    if not (signs.is_a_fitness(column.name) and data.runs.are_single and len(rows)):
        return None
    for cell in groups.split(rows, data.cell_codes[rows]):
        if (fitness := column.numbers_in(cell)) is None:
            return None
        shared = max((fitness == fitness.max()).sum(), (fitness == fitness.min()).sum())
        if max(_FEWEST_AT_THE_TARGET, len(cell) / 2) <= shared < len(cell):
            return int(data.runs.sizes[cell[0]])
    return None
