"""Named columns of text, from a CSV or TSV file as people and programs really save it."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from neurodrift.checks.data import names, numbers
from neurodrift.checks.data.choices import Choices
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

# A spreadsheet's #N/A or #DIV/0! is no comment.
_COMMENT = re.compile(r"#(?!(N/?[AVB]|[A-Z/0]+[!?])\s*$)")
_RULE = re.compile(r"[-=:+ ]{3,}")  # under a header, as in Markdown
_NUMBER = re.compile(r"\s*['+]?[.,]?\d")
_NAMED_NUMBER = re.compile(r"[^\W\d_]\s*[ =:]\s*\d")
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}[:,.]?(?!\S)")
_DELIMITERS = ",;\t| "
_HEADER_WITHIN_ROWS = 200
_HEADER_WITHIN_CHARACTERS = 1 << 16


class Role(Enum):
    """What a column is known to hold."""

    SIZE = auto()
    TIME = auto()
    CENSORED = auto()
    LABEL = auto()  # the name of an experiment
    FILE = auto()  # or a block of rows in a file
    DETAIL = auto()  # of a run, such as its number or its final state


@dataclass
class Table:
    source: str  # what messages call it
    columns: dict[str, list[str]]
    lines: Sequence[int]  # what messages call each row
    delimiter: str = ","
    header_line: int = 0
    notes: list[str] = field(default_factory=list)
    roles: dict[str, Role] = field(default_factory=dict)  # those that its format defines
    counts_start: bool = False  # whether its format counts the first evaluation, and so T + 1
    is_export: bool = False  # whether `simulate` wrote it

    @property
    def has_blocks(self) -> bool:
        """Whether blank lines, comments or repeated headers stand between some of its rows."""
        gaps = np.count_nonzero(np.diff(self.lines) > 1)
        return bool(0 < gaps < len(self.lines) / 2)

    def block_names(self) -> list[str]:
        """For each row, where the block of adjacent rows begins that it is in."""
        found: list[str] = []
        for before, line in pairwise([-2, *self.lines]):
            found.append(found[-1] if line == before + 1 else f"{self.source} from row {line}")
        return found

    def numbers(self, name: str, whole: bool = False) -> Any:
        """The column as an array of floats, or of whole numbers from 1 on."""
        return self.parsed(
            name,
            lambda cells: numbers.read_column(cells, self.delimiter, whole),
            np.int64 if whole else float,
        )

    def parsed(
        self, name: str, read: Callable[[Collection[str]], Mapping[str, object]], kind: type
    ) -> Any:
        """The column as an array. `read` gives the meaning of each distinct cell."""
        cells = self.columns[name]
        try:
            meaning = read(dict.fromkeys(cells))
        except numbers.CellError as error:
            raise self.error(cells.index(error.cell), name, error.cause) from None
        return np.fromiter(map(meaning.__getitem__, cells), kind, len(cells))

    def error(self, row: int, name: str, cause: str) -> InputError:
        return InputError(
            f"Row {self.lines[row]}, column {values.shown(name)} of {self.source}: "
            f"{values.shown(self.columns[name][row])} {cause}."
        )


class _Row(NamedTuple):
    line: int  # its last one
    cells: list[str]


class _Header(NamedTuple):
    """A row that may be the header. Of two, the greater is the likelier."""

    named: int  # how many of the size and the time it names
    is_above_numbers: bool
    is_delimited: bool  # by something other than spaces
    has_several_cells: bool
    place: int  # the first row wins, but the last of the comments
    preference: int  # for its delimiter
    delimiter: str
    row: _Row

    @property
    def is_plain(self) -> bool:
        """Whether it names the size and the time, and has their numbers below it."""
        return self.named == 2 and self.is_above_numbers


def read(text: str, source: str, choices: Choices) -> Table:
    start = text[:_HEADER_WITHIN_CHARACTERS]
    headers: list[_Header] = []
    for delimiter in _DELIMITERS:
        if not any(header.is_plain for header in headers):
            headers += _headers(start, delimiter, choices)
    if not headers:
        raise InputError(f"The data file {source} is empty. Give a header, and one run per row.")
    header = max(headers)
    if _is_a_log(start, header):
        raise InputError(
            f"The data file {source} is no table: its lines are text with numbers in it, as in a "
            "program's log. Write a header such as n,time, and below it a row for each run."
        )
    return _table(text, source, header)


def _rows(text: str, delimiter: str, source: str = "the data") -> Iterator[_Row]:
    """Those that are not blank."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    line = 0
    try:
        for cells in reader:
            line = reader.line_num
            if "".join(cells).strip():
                yield _Row(line, cells)
    except csv.Error:
        raise InputError(
            f"Row {line + 1} of {source} has a cell of more than {csv.field_size_limit()} "
            "characters. Drop its column, or close the quote that it opens."
        ) from None


def _headers(text: str, delimiter: str, choices: Choices) -> list[_Header]:
    """The rows that could be the header if this is the delimiter, up to the first plain data."""
    headers: list[_Header] = []
    rows = list(islice(_rows(text, delimiter), _HEADER_WITHIN_ROWS))
    for line, cells in _with_stacked_rows_joined(rows):
        later = (row.cells for row in rows if row.line > line and not _COMMENT.match(row.cells[0]))
        below = next(later, [])
        is_comment = bool(_COMMENT.match(cells[0]))
        if is_comment:
            cells = _names_in_comment(cells, below)
        elif any(header.is_plain for header in headers):
            break
        found = [names.sizes_among(cells, choices.size), names.times_among(cells, choices.time)]
        places = [cells.index(fitting[0]) for fitting in found if fitting]
        is_above_numbers = all(i < len(below) and _NUMBER.match(below[i]) for i in places)
        if cells and (is_above_numbers or not is_comment):
            header = _Header(
                named=len(places),
                is_above_numbers=is_above_numbers,
                is_delimited=len(cells) > 1 and delimiter != " ",
                has_several_cells=len(cells) > 1,
                place=line if is_comment else -line,
                preference=-_DELIMITERS.index(delimiter),
                delimiter=delimiter,
                row=_Row(line, cells),
            )
            headers.append(header)
    return headers


def _with_stacked_rows_joined(rows: list[_Row]) -> Iterator[_Row]:
    """pandas spreads a header over up to three rows: the subjects, the statistics and the index."""
    at = 0
    while at < len(rows):
        parts = [row.cells for row in rows[at : at + 3]]
        if len(parts) == 1 or not _is_above_statistics(parts[0], parts[1]):
            parts = parts[:1]
        elif any(above and below for above, below in zip(parts[1], parts[-1], strict=False)):
            parts = parts[:2]
        at += len(parts)
        joined = [" ".join(cells).strip() for cells in zip(*parts, strict=False)]
        yield _Row(rows[at - 1].line, joined)


def _is_above_statistics(upper: list[str], lower: list[str]) -> bool:
    if len(upper) != len(lower) or "mean" not in lower or lower[0]:
        return False
    return all(above or not below for above, below in zip(upper, lower, strict=True))


def _names_in_comment(cells: list[str], below: list[str]) -> list[str]:
    """numpy writes its header as a comment. That has a name for each of the numbers below it."""
    if not any(map(_NUMBER.match, below)):
        return []
    width = max(place + 1 for place, cell in enumerate(below) if cell)
    bare = [cells[0].lstrip("# "), *cells[1:]]
    words = re.findall(r"[^\s,;]+", " ".join(bare))
    return next((found for found in (bare, words) if len(found) == width), [])


def _is_a_log(text: str, header: _Header) -> bool:
    """Whether most lines are sentences with numbers, under nothing that looks like a header."""
    if header.is_plain:
        return False
    rows = [row.cells for row in _rows(text, header.delimiter) if row.line >= header.row.line]
    is_regular = header.has_several_cells and len(set(map(len, rows[:-1]))) <= 1
    if is_regular and not re.search(r"\b\d", " ".join(header.row.cells)):
        return False
    lines = [line for line in text.splitlines() if re.search(r"\d", line)]
    sentences = sum(
        len(_NAMED_NUMBER.findall(line)) >= 2 or len(_WORD.findall(line)) >= 3 for line in lines
    )
    return sentences > len(lines) / 2


def _table(text: str, source: str, header: _Header) -> Table:
    titles = [cell.strip() for cell in header.row.cells]
    width = len(titles)
    begins_with_label = names.role(titles[0]) == "label"
    lines: list[int] = []
    skipped: list[int] = []
    cells: list[str] = []
    for line, row in _rows(text, header.delimiter, source):
        if line <= header.row.line:
            continue
        is_comment = _COMMENT.match(row[0]) and not (begins_with_label and len(row) >= width)
        is_header = row[0].strip() == titles[0] and list(map(str.strip, row)) == titles
        is_rule = not lines and _RULE.fullmatch("".join(row))
        if is_comment or is_header or is_rule:
            skipped.append(line)
            continue
        if len(row) != width:
            if "".join(row[width:]).strip():
                raise InputError(
                    f"Row {line} of {source} has {len(row)} cells, and the header has {width}. "
                    "Give each column a name, as R does with row.names = FALSE. If commas are "
                    "decimal marks too, save the file with semicolons."
                )
            row = (row + [""] * width)[:width]
        lines.append(line)
        cells += row
    table = Table(source, {}, lines, header.delimiter, header.row.line)
    for place, title in enumerate(titles):
        name = title or f"column {place + 1}"
        column = cells[place::width]
        if table.columns.get(name, column) != column:
            name += f" (column {place + 1})"
        if title or any(column):
            table.columns[name] = column
    if skipped:
        table.notes.append(
            f"Left out {len(skipped)} comments or repeated headers, from row {skipped[0]} on."
        )
    return table
