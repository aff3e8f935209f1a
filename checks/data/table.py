"""Named columns of text, from a CSV or TSV file as people and programs really save it."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from neurodrift.checks.data import names
from neurodrift.checks.data.numbers import CellError
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

# A spreadsheet's #N/A or #DIV/0! is no comment.
_COMMENT = re.compile(r"#(?!(N/?[AVB]|[A-Z/0]+[!?])\s*$)")
_NUMBER = re.compile(r"\s*['+]?[.,]?\d")
_DELIMITERS, _HEADER_WITHIN = ",;\t| ", 200

_Row = tuple[int, list[str]]  # with its line


@dataclass
class Table:
    source: str  # what messages call it
    columns: dict[str, list[str]]
    lines: Sequence[int]  # what messages call each row
    delimiter: str = ","
    header_line: int = 0
    notes: list[str] = field(default_factory=list)
    # Where the format itself says that a column is a "label" or "of a run". See `Column.role`.
    roles: dict[str, str] = field(default_factory=dict)

    def parsed(
        self, name: str, read: Callable[[Collection[str]], Mapping[str, object]], kind: type
    ) -> Any:
        """The column as an array. `read` gives the meaning of each distinct cell."""
        cells = self.columns[name]
        try:
            meaning = read(dict.fromkeys(cells))
        except CellError as error:
            raise self.error(cells.index(error.cell), name, error.cause) from None
        return np.fromiter(map(meaning.__getitem__, cells), kind, len(cells))

    def error(self, row: int, name: str, cause: str) -> InputError:
        return InputError(
            f"Row {self.lines[row]}, column {values.shown(name)} of {self.source}: "
            f"{values.shown(self.columns[name][row])} {cause}."
        )


class _Header(NamedTuple):
    delimiter: str
    line: int  # its last one
    cells: list[str]


def read(text: str, source: str, size: str | None, time: str | None) -> Table:
    try:
        return _table(text, source, _header(text, source, size, time))
    except csv.Error as error:
        raise InputError(
            f"The data file {source} is not a table: {error}. Check its quotes."
        ) from None


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader if "".join(row).strip())


def _header(text: str, source: str, size: str | None, time: str | None) -> _Header:
    """The row that names most of the needed columns. Of several, the last before the numbers."""
    candidates = []
    for rank, delimiter in enumerate(_DELIMITERS):
        rows = list(islice(_rows(text[: 1 << 16], delimiter), _HEADER_WITHIN))
        for line, cells in _possible_headers(rows):
            below = next((row for at, row in rows if at > line and not _COMMENT.match(row[0])), [])
            is_comment = bool(_COMMENT.match(cells[0]))
            cells = _uncommented(cells, below) if is_comment else cells
            named = [_place(cells, "size", size), _place(cells, "time", time)]
            found = [place for place in named if place is not None]
            above_numbers = all(i < len(below) and _NUMBER.match(below[i]) for i in found)
            if cells and (above_numbers or not is_comment):
                is_table = len(cells) > 1 and delimiter != " "
                early = line if is_comment else -line
                score = (len(found), above_numbers, is_table, len(cells) > 1, early, -rank)
                candidates.append((score, _Header(delimiter, line, cells)))
    if not candidates:
        raise InputError(f"The data file {source} is empty. Give a header, and one run per row.")
    return max(candidates)[1]


def _possible_headers(rows: list[_Row]) -> Iterator[_Row]:
    """Each row. But pandas spreads a header over up to three: subjects, statistics, the index."""
    at = 0
    while at < len(rows):
        parts = [cells for _, cells in rows[at : at + 3]]
        if len(parts) > 1 and _is_above_statistics(parts[0], parts[1]):
            if any(above and below for above, below in zip(parts[1], parts[-1], strict=False)):
                parts = parts[:2]
            at += len(parts)
            yield rows[at - 1][0], [" ".join(cells).strip() for cells in zip(*parts, strict=False)]
        else:
            at += 1
            yield rows[at - 1]


def _is_above_statistics(upper: list[str], lower: list[str]) -> bool:
    if len(upper) != len(lower) or "mean" not in lower or lower[0]:
        return False
    return all(above or not below for above, below in zip(upper, lower, strict=True))


def _uncommented(cells: list[str], below: list[str]) -> list[str]:
    """numpy writes its header as a comment. That has a name for each of the numbers below it."""
    own = [cells[0].lstrip("# "), *cells[1:]]
    words = re.findall(r"[^\s,;]+", " ".join(own))
    width = max((i + 1 for i, cell in enumerate(below) if cell), default=0)
    fitting = [each for each in (words, own) if len(each) == width]
    return fitting[-1] if fitting and any(map(_NUMBER.match, below)) else []


def _place(cells: list[str], role: str, chosen: str | None) -> int | None:
    if chosen is not None:
        found = names.called(cells, chosen) or names.means_of(cells, chosen)
    else:
        found = [cell for cell in cells if names.role(cell) == role]
        found = found or [cell for cell in cells if role == "time" and names.is_mean_time(cell)]
    return cells.index(found[0]) if found else None


def _table(text: str, source: str, header: _Header) -> Table:
    width, begins_with_label = len(header.cells), names.role(header.cells[0]) == "label"
    lines, skipped, cells = [], [], list[str]()
    for line, row in _rows(text, header.delimiter):
        if line <= header.line:
            continue
        if row == header.cells or (
            _COMMENT.match(row[0]) and not (begins_with_label and len(row) >= width)
        ):
            skipped.append(line)
            continue
        if len(row) != width:
            if "".join(row[width:]).strip():
                raise InputError(
                    f"Row {line} of {source} has {len(row)} cells, and the header has {width}. "
                    "If commas are decimal marks too, save the file with semicolons."
                )
            row = (row + [""] * width)[:width]
        lines.append(line)
        cells += row
    table = Table(source, {}, lines, header.delimiter, header.line)
    for place, cell in enumerate(header.cells):
        name, column = cell.strip() or f"column {place + 1}", cells[place::width]
        if table.columns.get(name, column) != column:
            name += f" (column {place + 1})"
        if cell.strip() or any(column):
            table.columns[name] = column
    if skipped:
        table.notes.append(
            f"Left out {len(skipped)} comments or repeated headers, from row {skipped[0]} on."
        )
    return table
