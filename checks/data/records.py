"""The rows of all tables as numbers. Each row sums up some runs, and most rows just one."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from neurodrift.checks.data import layout, names, numbers
from neurodrift.checks.data.layout import QUARTILES, SPREADS, Layout
from neurodrift.checks.data.table import Table
from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

_TOTALS = {"total", "totals", "grandtotal", "subtotal", "sum", "mean", "average", "summe"}
_OUR_HEADER = ["operator", "r", "run", "time", "censored"]
_NO_TIME = re.compile(r"|-1?(\.0)?|n/?a|nan|none|null|<na>|inf(inity)?|∞|dnf|fail.*|time.*out")


Moments = tuple[int, float, float]


class Records(NamedTuple):
    sizes: Ints
    times: Floats  # or their mean
    runs: Ints
    sds: Floats
    quartiles: Floats  # three for each row, NaN where no table has them
    censored: Ints
    is_marked: Bools  # whether its table says which runs are censored

    def at(self, rows: Any) -> "Records":
        return Records(*(each[rows] for each in self))

    def moments(self) -> Moments:
        """The number, the mean and the standard deviation of all these runs."""
        runs = sum(self.runs.tolist())
        mean = float(np.average(self.times, weights=self.runs.astype(float)))
        squares = self.runs @ (self.times - mean) ** 2 + (self.runs - 1) @ self.sds**2
        return runs, mean, math.sqrt(squares / max(runs - 1, 1))


@dataclass
class Column:
    """One of the other columns, through all tables."""

    name: str
    tables: Sequence[Table]

    @property
    def role(self) -> str | None:
        """One of "size", "label", "file", "row number", "of a run" or "likely of a run"."""
        return next((t.roles[self.name] for t in self.tables if self.name in t.roles), None)

    @cached_property
    def cells(self) -> list[str]:
        parts = (table.columns.get(self.name) or [""] * len(table.lines) for table in self.tables)
        return list(chain.from_iterable(parts))

    @cached_property
    def spellings(self) -> list[str]:
        return list(dict.fromkeys(self.cells))

    @cached_property
    def codes(self) -> Ints:
        """For each row, the first of the `spellings` that means the same as its cell."""
        first: dict[object, int] = {}
        code_of = {
            cell: first.setdefault(meaning(cell), i) for i, cell in enumerate(self.spellings)
        }
        return np.fromiter(map(code_of.__getitem__, self.cells), np.int64, len(self.cells))

    def label(self, row: int) -> str:
        text = " ".join(self.spellings[self.codes[row]].split())
        return text if self.role else re.sub(r"^(\d+)\.0+$", r"\1", text)

    def number(self, row: int) -> Fraction:
        return values.number(float(self._numbers[row]), self.name)

    @cached_property
    def _numbers(self) -> Floats:
        for table in self.tables:
            if self.name not in table.columns:
                raise InputError(
                    f"The bound names {values.shown(self.name)}, and {table.source} has no such "
                    "column. Add it there."
                )
        return np.concatenate([_numbers(table, self.name) for table in self.tables])


def meaning(cell: str) -> object:
    """`2` is `2.0`, and letter case and spacing do not matter."""
    try:
        if abs(number := float(cell)) < 2**53 and "_" not in cell:
            return number
    except ValueError:
        pass
    return unicodedata.normalize("NFKC", " ".join(cell.split())).casefold().rstrip(".")


def read(
    tables: Sequence[Table], size: str | None, time: str | None, notes: list[str]
) -> tuple[Records, dict[str, Column]]:
    parts, others = [], list[str]()
    labels: dict[str, str] = {}
    for table in tables:
        for name in [name for name in table.columns if names.role(name) == "label"]:
            # One file's `Algorithm` is another's `algorithm`.
            if (usual := labels.setdefault(names.plain(name), name)) not in table.columns:
                table.columns[usual] = table.columns.pop(name)
        found = layout.find(table, size, time)
        if not table.lines:
            raise InputError(f"The data in {table.source} have no runs. Add one per row.")
        parts.append(_summaries(table, found) if found.statistics else _runs(table, found))
        notes += [_described(found), *table.notes]
        others += _other_columns(table, found)
    if len(tables) > 1:
        name = "data file" if "file" in others else "file"
        for table in tables:
            table.columns[name], table.roles[name] = [table.source] * len(table.lines), "file"
        others.append(name)
    records = Records(*map(np.concatenate, zip(*parts, strict=True)))
    return records, {name: Column(name, tables) for name in others}


def _described(found: Layout) -> str:
    roles = {"sd": "deviations", "error": "standard errors", "variance": "variances"}
    parts = [f"{'means' if found.statistics else 'times'} {values.shown(found.time)}"]
    if found.statistics:
        kind = next(each for each in SPREADS if each in found.statistics)
        parts.append(f"{roles[kind]} {values.shown(found.statistics[kind])}")
        parts.append(f"numbers of runs {values.shown(found.statistics['count'])}")
    listed = ", ".join([f"Sizes are column {values.shown(found.size)}", *parts[:-1]])
    return f"{listed}, and {parts[-1]}."


def _other_columns(table: Table, found: Layout) -> list[str]:
    """Also notes the role of those that have one."""
    used = {found.time, *found.flags, *found.statistics.values()}
    table.roles[found.size] = "size"
    header = list(table.columns)
    if header[:5] == _OUR_HEADER:  # then the final states follow, unless files were joined
        runs = set(zip(*(table.columns[name] for name in header[:3]), strict=True))
        table.roles |= dict.fromkeys(
            header[5:] if len(runs) == len(table.lines) else (), "of a run"
        )
    for name in header:
        if name in used or name in table.roles:
            continue
        cells = table.columns[name]
        is_label = names.role(name) == "label"
        # Elsewhere such a word may be a setting's value, unless it stands in the last row alone.
        for cell in dict.fromkeys(cells) if is_label else cells[-1:]:
            if names.plain(cell) in _TOTALS and (is_label or cells.count(cell) == 1):
                raise InputError(
                    f"Row {table.lines[cells.index(cell)]} of {table.source} is called "
                    f"{values.shown(cell)}, so it looks like a summary of others. Remove it."
                )
        if is_label:
            table.roles[name] = "label"
        elif _is_an_index(name, cells[:100]):
            table.roles[name] = "row number"
        elif names.is_of_a_run(name, cells[:100]):
            table.roles[name] = "of a run" if "seed" in names.plain(name) else "likely of a run"
    is_variable = found.size in ("n", "r")  # any other name for the size may serve in a bound
    return [name for name in header if name not in used and (name != found.size or not is_variable)]


def _is_an_index(name: str, cells: Sequence[str]) -> bool:
    """pandas and R number the rows in a column without a name."""
    is_nameless = re.fullmatch(r"column \d+|Unnamed: \d+", name)
    return (
        bool(is_nameless)
        and all(map(str.isdigit, cells))
        and all(a != b for a, b in pairwise(cells))
    )


def _numbers(table: Table, name: str, whole: bool = False) -> Any:
    read = partial(numbers.read_column, delimiter=table.delimiter, whole=whole)
    return table.parsed(name, read, np.int64 if whole else float)


def _runs(table: Table, found: Layout) -> Records:
    count = len(table.lines)
    censored = np.zeros(count, bool)
    sizes = _numbers(table, found.size, whole=True)
    for name, role in found.flags.items():
        censored |= table.parsed(name, numbers.read_truths, bool) == (role == "censored")
    if not found.flags:
        censored = _stopped_by_status(table)
    try:
        times = _numbers(table, found.time)
    except InputError as error:
        raise _without_a_time(table, found.time, censored) or error from None
    return Records(
        sizes=sizes,
        times=times,
        runs=np.ones(count, np.int64),
        sds=np.zeros(count),
        quartiles=np.broadcast_to(np.nan, (count, 3)),
        censored=censored.astype(np.int64),
        is_marked=np.full(count, bool(found.flags)),
    )


def _stopped_by_status(table: Table) -> Bools:
    is_stopped = np.zeros(len(table.lines), bool)
    for name, cells in table.columns.items():
        if words := names.stopped_among(name, cells):
            is_stopped |= np.isin(cells, words)
            table.notes.append(
                f"Runs whose {values.shown(name)} is {' or '.join(map(values.shown, words))} are "
                "taken as censored. A `censored` column overrules this."
            )
    return is_stopped


def _without_a_time(table: Table, name: str, censored: Bools) -> InputError | None:
    cells = table.columns[name]
    blanks = {cell for cell in set(cells) if _NO_TIME.fullmatch(cell.strip().casefold())}
    rows = [row for row, cell in enumerate(cells) if cell in blanks]
    if not rows:
        return None
    advice = "the time at which it was stopped, such as the budget"
    cause = f"is no time. If the run failed, enter {advice}, and mark it in a `censored` column"
    if censored[rows[0]]:
        cause = (
            f"is no time, so this failed run is censored at an unknown time, as "
            f"{censored[rows].sum()} are in all. For each, enter {advice}"
        )
    return table.error(rows[0], name, f"{cause}. To leave such runs out would bias the means")


def _summaries(table: Table, found: Layout) -> Records:
    statistics = found.statistics
    sizes, means = _numbers(table, found.size, whole=True), _numbers(table, found.time)
    runs = _numbers(table, statistics["count"], whole=True)
    kind = next(each for each in SPREADS if each in statistics)
    for row in np.flatnonzero(runs == 1):  # one run has no deviation, and its cell may be empty
        table.columns[statistics[kind]][row] = "0"
    spreads = _numbers(table, statistics[kind])
    censored = np.zeros(len(runs), np.int64)
    for name, role in found.flags.items():
        censored = np.maximum(censored, _censored(table, name, role, runs))
    unknown = np.full(len(runs), np.nan)
    return Records(
        sizes=sizes,
        times=means,
        runs=runs,
        sds={"sd": spreads, "error": spreads * np.sqrt(runs), "variance": np.sqrt(spreads)}[kind],
        quartiles=np.column_stack(
            [_numbers(table, statistics[q]) if q in statistics else unknown for q in QUARTILES]
        ),
        censored=censored,
        is_marked=np.full(len(runs), bool(found.flags)),
    )


def _censored(table: Table, name: str, role: str, runs: Ints) -> Any:
    """How many of each row's runs, from a column that has their number or their share."""
    cells, kind = table.columns[name], names.statistic(name).kind
    if not numbers.is_number(cells[0]) and numbers.truth(cells[0]) is not None:
        marked = runs * table.parsed(name, numbers.read_truths, bool)
    elif re.search("%|percent|pct", name, re.IGNORECASE):
        marked = runs * _numbers(table, name) / 100
    else:
        marked = _numbers(table, name)
        could_be_shares = marked.max() <= 1 and (role == "success" or (marked % 1).any())
        if kind in ("mean", "share") or (kind is None and could_be_shares):
            marked = marked * runs
    if (marked > runs).any():
        cause = "is more than all runs. Give their number, or a share from 0 to 1"
        raise table.error(int(np.argmax(marked > runs)), name, cause)
    censored = marked if role == "censored" else runs - marked
    return np.where(censored > 0, np.maximum(1, np.rint(censored)), 0).astype(np.int64)
