"""Finds a table's marks: the columns that say which runs were cut off before they ended.

Such runs are censored. A name's usual role is what columns of that name hold, such as "censored"
for `timed_out`, "finished" for `success`, or "status" for `outcome`. A table of means has a row for
each size, where other tables have one for each run.
"""

from collections.abc import Collection
from typing import NamedTuple

from neurodrift.checks.data import names, numbers
from neurodrift.checks.data.choices import Choices
from neurodrift.checks.data.table import Role, Table
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

# In a table of means, columns with these names are marks too. They hold a number of runs.
_ROLES_OF_COUNTS = {"failures": "censored", "timeouts": "censored", "successes": "finished"}
# A column with one of these names is a mark whatever its cells are.
_SURE_NAMES = ("censored", "capped", "timedout", "success", "successful", "solved")


class Mark(NamedTuple):
    """A column that says which runs were cut off, or in a table of means how many."""

    column: str
    means_finished: bool  # if not, a yes means that the run was cut off
    words: tuple[str, ...] = ()  # the cells that count as a yes, in a column of words
    is_complete: bool = True  # whether it marks every censored run, which a `timeout` may not

    def describe(self) -> str:
        """Return a sentence that tells the user how the column is read."""
        outcome = "finished" if self.means_finished else "were cut off"
        sentence = f"Column {values.quote(self.column)} marks the runs that {outcome}"
        if self.words:
            sentence += f", by {' or '.join(map(values.quote, self.words))}"
        return f"{sentence}."


def find_marks(
    table: Table, choices: Choices, settings: Collection[str], *, has_means: bool
) -> list[Mark]:
    """Return the marks that the user chose, or else those of the format, or else by usual names.

    The `settings` are the columns that the option `by` names. They never count as marks by their
    names alone. `has_means` says whether it is a table of means.
    """
    if marks := _chosen_marks(table, choices):
        return marks
    for name, role in table.roles.items():
        if role == Role.CENSORED:
            return [Mark(name, means_finished=False)]
    candidates = {name: cells for name, cells in table.columns.items() if name not in settings}
    return _marks_by_name(candidates, has_means) or _marks_by_status(candidates)


def _chosen_marks(table: Table, choices: Choices) -> list[Mark]:
    """Return the columns of this table that the options `finished` and `censored` name."""
    header = list(table.columns)
    marks = []
    for choice in choices.marks:
        resolved = choice.resolve(header)
        for column in names.find_columns(header, resolved.column):
            marks.append(
                Mark(column, means_finished=choice.option == "finished", words=resolved.words)
            )
    if len({mark.column for mark in marks}) < len(marks):
        raise InputError(
            f"`finished` and `censored` both name {values.quote(marks[0].column)}. Drop one."
        )
    return marks


def _marks_by_name(columns: dict[str, list[str]], has_means: bool) -> list[Mark]:
    """Return the columns with a name such as `censored` or `success`."""
    marks = []
    for name, cells in columns.items():
        role = _role_as_mark(name, cells, has_means)
        if role in ("censored", "finished"):
            is_complete = _is_complete(name, cells)
            marks.append(Mark(name, means_finished=role == "finished", is_complete=is_complete))
    return marks


def _marks_by_status(columns: dict[str, list[str]]) -> list[Mark]:
    """Return the columns with a name such as `status` that have words such as `timeout`."""
    marks = []
    for name, cells in columns.items():
        if names.usual_role(name) != "status":
            continue
        if words := tuple(cell for cell in dict.fromkeys(cells) if names.says_stopped(cell)):
            marks.append(Mark(name, means_finished=False, words=words, is_complete=False))
    return marks


def _role_as_mark(name: str, cells: list[str], has_means: bool) -> str | None:
    """Return the usual role of the column's name, unless its cells show that it is no mark."""
    if has_means:  # where a mark may be called `success_rate` or `failures`
        kind, subject = names.parse_statistic(name)  # such as "share" and "success"
        if kind not in (None, "mean", "share", "sum"):
            return None
        role = names.usual_role(subject) or _ROLES_OF_COUNTS.get(subject)
    else:
        kind = None
        subject = names.normalise(name)
        role = names.usual_role(subject)
    if role is None or subject in _SURE_NAMES:
        return role
    # Any other name may mislead: `timeout` may be a limit, and `failed` something that a run
    # counts. So the cells must be yes or no, except in a table of means, where numbers are usual.
    distinct_cells = set(cells)
    if all(numbers.parse_truth(cell) is not None for cell in distinct_cells):
        return role
    is_limit = subject == "timeout" and kind is None and len(distinct_cells) == 1
    return role if has_means and not is_limit else None


def _is_complete(name: str, cells: list[str]) -> bool:
    """Return whether a column with a usual name surely marks every run that was cut off.

    A `success` that is always true may only say that the program did not crash.
    """
    if names.usual_role(name) == "finished":
        return not all(map(numbers.parse_truth, set(cells)))
    return names.normalise(name) == "censored"
