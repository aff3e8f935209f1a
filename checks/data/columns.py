"""Which of a table's columns hold the sizes, the times, and what else is known of the times."""

from collections.abc import Collection
from typing import NamedTuple

from neurodrift.checks.data import names, numbers, shapes
from neurodrift.checks.data.choices import Choices
from neurodrift.checks.data.table import Role, Table
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

SPREADS = {"sd": "deviations", "error": "standard errors", "variance": "variances"}
QUARTILES = ("25%", "median", "75%")
_COUNTED_RUNS = {"failures": "censored", "timeouts": "censored", "successes": "finished"}
_ALWAYS_MARKS = ("censored", "capped", "timedout", "success", "successful", "solved")


class Mark(NamedTuple):
    """A column that says which runs were cut off, or in a table of means how many."""

    column: str
    means_finished: bool  # if not, a yes means that the run was cut off
    words: tuple[str, ...] = ()  # the cells that count as a yes, in a column of words
    is_complete: bool = True  # unlike a `timeout`, which is only one way to be cut off


class Layout(NamedTuple):
    size: str
    time: str
    statistics: dict[str, str] | None  # in a table of means, its other columns by their kind
    marks: list[Mark]

    @property
    def spread(self) -> str | None:
        """The kind of spread that a table of means has."""
        return next((kind for kind in SPREADS if kind in (self.statistics or {})), None)

    def description(self) -> str:
        """Which columns were taken for what."""
        taken = {"times" if self.statistics is None else "means": self.time}
        for kind, name in (self.statistics or {}).items():
            if kind in (self.spread, "count"):
                taken[SPREADS.get(kind, "numbers of runs")] = name
        parts = [f"{what} {values.shown(name)}" for what, name in taken.items()]
        text = f"Sizes are column {values.shown(self.size)}, and {' and '.join(parts)}."
        for column, means_finished, words, _ in self.marks:
            which = "finished" if means_finished else "were cut off"
            how = f", by {' or '.join(map(values.shown, words))}" if words else ""
            text += f" Column {values.shown(column)} marks the runs that {which}{how}."
        return text


def choose(table: Table, choices: Choices) -> Layout:
    header = list(table.columns)
    named = [*choices.by_texts, *(text.removeprefix("not ") for text in choices.by_texts)]
    settings = [name for text in named for name in names.called(header, text)]
    sizes = _defined(table, Role.SIZE, choices.size) or names.sizes_among(header, choices.size)
    times = _defined(table, Role.TIME, choices.time) or names.times_among(header, choices.time)
    if not sizes:
        raise _missing(table, "size", choices.size)
    if not times:
        raise _missing(table, "time", choices.time)
    statistics = None
    if Role.TIME not in table.roles.values():
        keys = [name for name in header if name in settings or names.role(name) == "label"]
        distinct = set(zip(*(table.columns[name] for name in (sizes[0], *keys)), strict=True))
        is_one_a_size = len(distinct) == len(table.lines)
        if is_one_a_size and choices.time is None:
            times += [name for name in header if names.is_mean_time(name) and name not in times]
        time = _only(table, "time", times)
        # Of several rows a size, the user may take a mean over inner runs as each row's time.
        may_be_runs = not is_one_a_size and not (choices.time is None and names.is_mean_time(time))
        statistics = _statistics(table, sizes[0], time, may_be_runs)
    if statistics:
        sizes = [name for name in sizes if name != statistics.get("count")]
    if sizes == times:
        raise InputError("The size and the time are the same column. Check `size` and `time`.")
    marks = _chosen_marks(table, choices) or _usual_marks(table, statistics is not None, settings)
    return Layout(_only(table, "size", sizes), _only(table, "time", times), statistics, marks)


def _defined(table: Table, role: Role, chosen: str | None) -> list[str]:
    """The column to which the table's format gives this role, unless the user chose one."""
    return [name for name, known in table.roles.items() if known == role and chosen is None]


def _only(table: Table, role: str, found: list[str]) -> str:
    if len(found) > 1:
        raise InputError(
            f"The data in {table.source} have several {role} columns: "
            f"{', '.join(map(values.shown, found))}. Name one with `{role}`."
        )
    return found[0]


def _missing(table: Table, role: str, chosen: str | None) -> InputError:
    if error := shapes.header_error(table):
        return error
    header = list(table.columns)
    if chosen is not None:
        return values.unknown(chosen, f"column of {table.source}:", header)
    message = (
        f"The data in {table.source} have no {role} column among "
        f"{', '.join(map(values.shown, header[:20]))}. Name one with `{role}`."
    )
    if blank := list(filter(names.is_blank, header)):
        message += (
            f" The header has blank cells above {', '.join(blank[:10])}: write their names in, "
            "or name a DataFrame's index with rename_axis('n')."
        )
    return InputError(message)


def _statistics(table: Table, size: str, time: str, may_be_runs: bool) -> dict[str, str] | None:
    """The columns that go with a mean, by their kind. None if each row is a run."""
    kind = names.statistic(time).kind
    found = _statistics_of(table, size, time)
    spread = next((found[name] for name in SPREADS if name in found), None)
    counts = set(table.columns[found["count"]]) if "count" in found else set()
    if may_be_runs:
        # The scatter among the rows of a size tells the error, whatever each of them sums up.
        varies = spread is not None and 2 * len(set(table.columns[spread])) > len(table.lines)
        if spread and counts and (kind == "mean" or (kind is None and varies)):
            return found
        if kind or varies:
            table.notes.append("Each row is taken as one run.")
        return None
    if kind in QUARTILES:
        raise InputError(
            f"Column {values.shown(time)} of {table.source} is neither a run's time nor a mean. "
            "Name the column of means with `time`, or give one run in each row."
        )
    return found if kind == "mean" or spread or counts - {"1"} else None


def _statistics_of(table: Table, size: str, time: str) -> dict[str, str]:
    """The columns whose names say that they are statistics of the times."""
    subject = names.statistic(time).subject
    others = {name: names.statistic(name) for name in table.columns if name != time}
    # A bare `sd` beside several means could belong to any of them.
    is_alone = not subject or all(other.kind != "mean" for other in others.values())
    found: dict[str, str] = {}
    for name, other in sorted(others.items(), key=lambda item: item[1].subject != subject):
        is_about = other.subject == subject or (not subject and names.role(other.subject) == "time")
        is_bare = not other.subject and (is_alone or other.kind == "count")
        if other.kind in (*SPREADS, *QUARTILES, "count") and (is_about or is_bare):
            found.setdefault(other.kind, name)
    # R calls the count `n`, and pandas `size`. Both put it after the mean, and the size before.
    header = list(table.columns)
    if found and header.index(size) < header.index(time):
        for name in header[header.index(time) :]:
            if names.plain(name) in ("n", "size", f"{subject}size"):
                found.setdefault("count", name)
    return found


def _chosen_marks(table: Table, choices: Choices) -> list[Mark]:
    """Those of `finished` and `censored` that this table has. `status=ok` names words."""
    header = list(table.columns)
    marks = []
    for option, text in choices.marks.items():
        name, words = split_mark(text, header)
        found = names.called(header, name)
        marks += [Mark(column, option == "finished", words) for column in found]
    if len({mark.column for mark in marks}) < len(marks):
        raise InputError(
            f"`finished` and `censored` both name {values.shown(marks[0].column)}. Drop one."
        )
    return marks


def split_mark(text: str, header: list[str]) -> tuple[str, tuple[str, ...]]:
    """The column's name in `COLUMN` or `COLUMN=WORD,WORD`, and the words."""
    if "=" not in text or text in header:
        return text, ()
    name, _, words = text.partition("=")
    return name, tuple(words.split(","))


def _usual_marks(table: Table, is_summary: bool, settings: Collection[str]) -> list[Mark]:
    """Those that the format defines, or else those with a usual name."""
    if defined := _defined(table, Role.CENSORED, None):
        return [Mark(defined[0], means_finished=False)]
    free = {name: cells for name, cells in table.columns.items() if name not in settings}
    marks = [
        Mark(name, means_finished=role == "finished", is_complete=_is_complete(name, cells))
        for name, cells in free.items()
        if (role := _role_as_mark(name, cells, is_summary)) in ("censored", "finished")
    ]
    if marks:
        return marks
    for name in (name for name in free if names.role(name) == "status"):
        if stopped := tuple(filter(names.says_stopped, dict.fromkeys(free[name]))):
            marks.append(Mark(name, means_finished=False, words=stopped, is_complete=False))
    return marks


def _is_complete(name: str, cells: list[str]) -> bool:
    """Whether a column with a usual name surely marks every run that was cut off.

    A `success` that is always true may only say that the program did not crash.
    """
    if names.role(name) == "finished":
        return not all(map(numbers.truth, set(cells)))
    return names.plain(name) == "censored"


def _role_as_mark(name: str, cells: list[str], is_summary: bool) -> str | None:
    kind, subject = names.statistic(name) if is_summary else (None, names.plain(name))
    if kind not in (None, "mean", "share", "sum"):
        return None
    role = names.role(subject) or (_COUNTED_RUNS.get(subject) if is_summary else None)
    if role is None or subject in _ALWAYS_MARKS:
        return role
    # A `timeout` may also be a limit, and `failed` something that a run counts.
    is_yes_or_no = all(numbers.truth(cell) is not None for cell in set(cells))
    is_limit = subject == "timeout" and kind is None and len(set(cells)) == 1
    return role if is_yes_or_no or (is_summary and not is_limit) else None
