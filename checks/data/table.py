"""A CSV or TSV file with one run per row, as people and spreadsheets really save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from neurodrift.checks.data.numbers import CellError, read_column
from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.errors import InputError
from neurodrift.model.text import files, values

_USUAL_NAMES = {
    "size": ("r", "n", "size", "dimension", "dim", "resolution", "problemsize"),
    "time": ("time", "runtime", "iterations", "evaluations", "evals"),
    "censored": ("censored", "capped", "timedout"),
    "success": ("success", "successful", "solved"),
    "group": ("operator", "algorithm", "problem", "function"),
}
_TRUTH = {
    **dict.fromkeys(["1", "true", "t", "yes", "y", "wahr", "ja", "vrai", "oui", "verdadero"], True),
    **dict.fromkeys(
        ["0", "false", "f", "no", "n", "falsch", "nein", "faux", "non", "falso"], False
    ),
}
_TOTALS = {"total", "totals", "grandtotal", "subtotal", "sum", "mean", "average", "summe"}
# A spreadsheet's #N/A or #DIV/0! is no comment.
_COMMENT = re.compile(r"#(?!(N/?[AVB]|[A-Z/0]+[!?])\s*$)")
_DELIMITERS, _HEADER_WITHIN = ",;\t| ", 200


class RunData(NamedTuple):
    sizes: Ints
    times: Floats
    censored: Bools | None  # None if the data do not say
    groups: Ints  # indices into `group_names`
    group_names: list[str]
    notes: list[str]


class _Header(NamedTuple):
    delimiter: str
    line: int
    cells: list[str]


def read(path: Path, size: str | None, time: str | None) -> RunData:
    is_workbook = files.read_bytes(path, "data file").startswith((b"PK\x03\x04", b"\xd0\xcf"))
    text = "" if is_workbook else files.read_text(path, "data file")
    if is_workbook or "\0" in text[:1000]:
        raise InputError(f"The data file {path} is not text. Save it as CSV.")
    try:
        header = _header(path, text, size, time)
        return _Reader(path, header, size, time).read(text)
    except csv.Error as error:
        raise InputError(
            f"The data file {path} is not a table: {error}. Check its quotes."
        ) from None


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader)


def _plain(name: str) -> str:
    """`Run time (s)` is `runtime`."""
    return re.sub(r"\s*[(\[].*[)\]]\s*$|[\W_]", "", name).casefold()


def _matching(cells: Sequence[str], role: str, chosen: str | None) -> list[int]:
    if chosen is None:
        return [i for i, cell in enumerate(cells) if _plain(cell) in _USUAL_NAMES[role]]
    same = [i for i, cell in enumerate(cells) if cell.strip() == chosen.strip()]
    return same or [i for i, cell in enumerate(cells) if _plain(cell) == _plain(chosen) != ""]


def _header(path: Path, text: str, size: str | None, time: str | None) -> _Header:
    """The row that names most of the needed columns. Of several, the last before the numbers."""
    candidates = []
    for rank, delimiter in enumerate(_DELIMITERS):
        rows = [
            row for row in islice(_rows(text[: 1 << 16], delimiter), _HEADER_WITHIN) if any(row[1])
        ]
        for (line, cells), (_, below) in zip(rows, [*rows[1:], (0, [])], strict=False):
            named = [_matching(cells, "size", size), _matching(cells, "time", time)]
            above_numbers = all(
                own[0] < len(below) and any(map(str.isdigit, below[own[0]])) for own in named if own
            )
            is_table = len(cells) > 1 and delimiter != " "
            score = (sum(map(bool, named)), above_numbers, is_table, -line, -rank)
            candidates.append((score, _Header(delimiter, line, cells)))
    if not candidates:
        raise InputError(f"The data file {path} is empty. Give a header, and one run per row.")
    return max(candidates)[1]


class _Reader:
    def __init__(self, path: Path, header: _Header, size: str | None, time: str | None) -> None:
        self.path, self.header = path, header
        self.size, self.time = self._column("size", size), self._column("time", time)
        if self.size == self.time:
            raise InputError("The size and the time are the same column. Check `size` and `time`.")
        self.flags = {
            i: role for role in ("censored", "success") for i in _matching(header.cells, role, None)
        }
        self.labels = [
            i for i in _matching(header.cells, "group", None) if i not in (self.size, self.time)
        ]
        self.lines: list[int] = []

    def read(self, text: str) -> RunData:
        columns: dict[int, list[str]] = {
            i: [] for i in (self.size, self.time, *self.flags, *self.labels)
        }
        width, header, skipped = len(self.header.cells), self.header, []
        for line, row in _rows(text, header.delimiter):
            if line <= header.line or not "".join(row).strip():
                continue
            if row == header.cells or (_COMMENT.match(row[0]) and self.labels[:1] != [0]):
                skipped.append(line)
                continue
            if len(row) != width:
                row = self._padded(line, row)
            self.lines.append(line)
            for index, cells in columns.items():
                cells.append(row[index])
        if not self.lines:
            raise InputError(
                f"The data file {self.path} has a header but no runs. Add one per row."
            )
        censored = np.zeros(len(self.lines), bool)
        for index, role in self.flags.items():
            flags = self._parsed(index, columns[index], _truths, bool)
            censored |= flags if role == "censored" else ~flags
        sizes, times = (
            self._parsed(
                i, columns[i], lambda c, w=whole: read_column(c, header.delimiter, w), kind
            )
            for i, whole, kind in ((self.size, True, np.int64), (self.time, False, float))
        )
        notes = [f"Sizes are column {self._name(self.size)}, and times {self._name(self.time)}."]
        unused = [i for i, cell in enumerate(header.cells) if cell.strip() and i not in columns]
        if unused:
            more = ", …" * (len(unused) > 10)
            notes[0] += f" Not used: {', '.join(map(self._name, unused[:10]))}{more}."
        groups, names = self._groups([columns[index] for index in self.labels], notes)
        if skipped:
            notes.append(
                f"Left out {len(skipped)} comments or repeated headers, from row {skipped[0]} on."
            )
        return RunData(sizes, times, censored if self.flags else None, groups, names, notes)

    def _groups(self, columns: list[list[str]], notes: list[str]) -> tuple[Ints, list[str]]:
        """Labels that differ only in letter case or spacing name one group."""
        labels = list(zip(*columns, strict=True)) or [()] * len(self.lines)
        names: dict[str, str] = {}
        indices: dict[str, int] = {}
        index_of = {}
        for label in dict.fromkeys(labels):
            name = ", ".join(" ".join(part.split()) for part in label)
            key = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
            if _TOTALS.intersection(map(_plain, label)):
                raise InputError(
                    f"Row {self.lines[labels.index(label)]} of {self.path} is called "
                    f"{values.shown(name)}, so it looks like a summary and not a run. Remove it."
                )
            if names.setdefault(key, name) != name:
                notes.append(f"{values.shown(name)} is taken as {values.shown(names[key])}.")
            index_of[label] = indices.setdefault(key, len(indices))
        return np.array([index_of[label] for label in labels]), list(names.values())

    def _column(self, role: str, chosen: str | None) -> int:
        found = _matching(self.header.cells, role, chosen)
        names = [cell.strip() for cell in self.header.cells]
        if len(found) == 1:
            return found[0]
        if chosen is not None and not found:
            raise values.unknown(chosen, f"column of {self.path}:", names)
        if not any(map(str.isalpha, "".join(names))):
            raise InputError(f"The data file {self.path} has no header. Add a first row: n,time.")
        among = ", ".join(values.shown(names[i]) for i in found or range(min(len(names), 20)))
        cause = f"several {role} columns:" if found else f"no {role} column among"
        raise InputError(f"The data file {self.path} has {cause} {among}. Name one with `{role}`.")

    def _padded(self, line: int, row: list[str]) -> list[str]:
        width = len(self.header.cells)
        if "".join(row[width:]).strip():
            raise InputError(
                f"Row {line} of {self.path} has {len(row)} cells, and the header has {width}. "
                "If commas are decimal marks too, save the file with semicolons."
            )
        return row + [""] * width

    def _parsed(self, index: int, cells: list[str], read: Callable[..., Any], kind: type) -> Any:
        try:
            meaning = read(dict.fromkeys(cells))
        except CellError as error:
            raise InputError(
                f"Row {self.lines[cells.index(error.cell)]}, column {self._name(index)} of "
                f"{self.path}: {values.shown(error.cell)} {error.cause}."
            ) from None
        return np.fromiter(map(meaning.__getitem__, cells), kind, len(cells))

    def _name(self, index: int) -> str:
        return values.shown(self.header.cells[index].strip())


def _truths(cells: Sequence[str]) -> dict[str, bool]:
    words = {cell: re.sub(r"[.,]0+$", "", cell.strip().casefold()) for cell in cells}
    for cell, word in words.items():
        if word not in _TRUTH:
            raise CellError(cell, "is neither true nor false. Write true, false, 1 or 0")
    return {cell: _TRUTH[word] for cell, word in words.items()}
