"""Finds the header and the delimiter of a table in a text, as people and programs really save it.

A title or comments may stand above the header. numpy writes the header itself as a comment, and
pandas may spread it over several rows. So each early row is a candidate under each delimiter, and
the likeliest one wins. `csv.Sniffer` misreads such files. The table holds runtimes, so the best
sign of a header is that it names a column of sizes and one of times, by their usual names or by
those in the user's `choices`.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from neurodrift.checks.data import names
from neurodrift.checks.data.choices import Choices
from neurodrift.impl.errors import InputError

# A spreadsheet's #N/A or #DIV/0! is no comment.
COMMENT = re.compile(r"#(?!(N/?[AVB]|[A-Z/0]+[!?])\s*$)")
_START_OF_NUMBER = re.compile(r"\s*['+]?[.,]?\d")
_NAMED_NUMBER = re.compile(r"[^\W\d_]\s*[ =:]\s*\d")  # as in `n=8` or `time: 23`
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}[:,.]?(?!\S)")  # of a sentence, between spaces
_DELIMITERS = ",;\t| "  # the likeliest first
_HEADER_WITHIN_ROWS = 200
_HEADER_WITHIN_CHARACTERS = 1 << 16

Row = tuple[int, list[str]]  # its last line's number, and its cells. A plain tuple is fastest.


class Header(NamedTuple):
    """A row that may be the header. Candidates compare as tuples, and the greater is likelier."""

    named_count: int  # how many of the size and the time it names
    is_above_numbers: bool  # whether the next row has numbers below those names
    is_delimited: bool  # whether it has several cells, with something other than spaces between
    has_several_cells: bool
    position_rank: int  # comments beat other rows. The last comment wins, or else the first row.
    delimiter_rank: int  # higher for a likelier delimiter
    delimiter: str
    line: int
    cells: list[str]

    @property
    def is_certain(self) -> bool:
        """Whether it names the size and the time, and has their numbers below it."""
        return self.named_count == 2 and self.is_above_numbers


def find_header(text: str, source: str, choices: Choices) -> Header:
    """Return the likeliest header, or raise `InputError` if the text is empty or is no table."""
    start = text[:_HEADER_WITHIN_CHARACTERS]
    candidates: list[Header] = []
    for delimiter in _DELIMITERS:
        candidates += _candidates(start, delimiter, choices)
        if any(candidate.is_certain for candidate in candidates):
            break
    if not candidates:
        raise InputError(f"The data file {source} is empty. Give a header, and one run per row.")
    header = max(candidates)
    if _is_a_log(start, header):
        raise InputError(
            f"The data file {source} is no table: its lines are text with numbers in it, as in a "
            "program's log. Write a header such as n,time, and below it a row for each run."
        )
    return header


def split_rows(text: str, delimiter: str, source: str = "the data") -> Iterator[Row]:
    """Yield the rows that are not blank."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    line = 0
    try:
        for cells in reader:
            line = reader.line_num
            if "".join(cells).strip():
                yield line, cells
    except csv.Error:
        raise InputError(
            f"Row {line + 1} of {source} has a cell of more than {csv.field_size_limit()} "
            "characters. Drop its column, or close the quote that it opens."
        ) from None


def _candidates(text: str, delimiter: str, choices: Choices) -> list[Header]:
    """Return the rows that could be the header under this delimiter, until the data begin."""
    candidates: list[Header] = []
    rows = list(islice(split_rows(text, delimiter), _HEADER_WITHIN_ROWS))
    for line, cells in _join_stacked_rows(rows):
        below = _next_cells_after(line, rows)
        is_comment = bool(COMMENT.match(cells[0]))
        if is_comment:
            cells = _names_in_comment(cells, below)
        elif any(candidate.is_certain for candidate in candidates):
            break
        places = _places_of_size_and_time(cells, choices)
        is_above_numbers = all(
            place < len(below) and _START_OF_NUMBER.match(below[place]) for place in places
        )
        if not cells or (is_comment and not is_above_numbers):
            continue
        candidate = Header(
            named_count=len(places),
            is_above_numbers=is_above_numbers,
            is_delimited=len(cells) > 1 and delimiter != " ",
            has_several_cells=len(cells) > 1,
            position_rank=line if is_comment else -line,
            delimiter_rank=-_DELIMITERS.index(delimiter),
            delimiter=delimiter,
            line=line,
            cells=cells,
        )
        candidates.append(candidate)
    return candidates


def _next_cells_after(line: int, rows: list[Row]) -> list[str]:
    """Return the cells of the first row after this line that is no comment, if there is one."""
    for later_line, cells in rows:
        if later_line > line and not COMMENT.match(cells[0]):
            return cells
    return []


def _places_of_size_and_time(cells: list[str], choices: Choices) -> list[int]:
    """Return the indices of the cells that name the size and the time, as far as there are any."""
    sizes = names.find_size_columns(cells, choices.size)
    times = names.find_time_columns(cells, choices.time)
    return [cells.index(matches[0]) for matches in (sizes, times) if matches]


def _join_stacked_rows(rows: list[Row]) -> Iterator[Row]:
    """Yield the rows, with a header that pandas spread over several as one."""
    first = 0
    while first < len(rows):
        stack = [cells for _, cells in rows[first : first + 3]]
        stack = stack[: _header_height(stack)]
        first += len(stack)
        last_line, _ = rows[first - 1]
        yield last_line, [" ".join(parts).strip() for parts in zip(*stack, strict=False)]


def _header_height(stack: list[list[str]]) -> int:
    """Return how many of these rows, of which there are at most three, belong together.

    pandas writes a row of subjects such as `time`, one of statistics such as `mean`, and perhaps
    one that names the index. That last one has entries only where the statistics have none.
    """
    if len(stack) == 1 or not _is_above_statistics(stack[0], stack[1]):
        return 1
    overlaps = any(above and below for above, below in zip(stack[1], stack[-1], strict=False))
    return 2 if overlaps else 3


def _is_above_statistics(upper: list[str], lower: list[str]) -> bool:
    """Return whether the lower row names statistics, each of a subject in the upper row."""
    if len(upper) != len(lower) or "mean" not in lower or lower[0]:
        return False
    return all(subject for subject, statistic in zip(upper, lower, strict=True) if statistic)


def _names_in_comment(cells: list[str], below: list[str]) -> list[str]:
    """Return a comment's column names, or [] unless it has one for each cell of the row below."""
    if not any(map(_START_OF_NUMBER.match, below)):
        return []
    width = max(place + 1 for place, cell in enumerate(below) if cell)
    without_sign = [cells[0].lstrip("# "), *cells[1:]]
    if len(without_sign) == width:
        return without_sign
    words = re.findall(r"[^\s,;]+", " ".join(without_sign))  # its delimiter may be another one
    return words if len(words) == width else []


def _is_a_log(text: str, header: Header) -> bool:
    """Return whether most lines are sentences with numbers, under nothing like a real header."""
    if header.is_certain:
        return False
    rows = [cells for line, cells in split_rows(text, header.delimiter) if line >= header.line]
    widths = {len(cells) for cells in rows[:-1]}  # the text may end within its last row
    is_regular = header.has_several_cells and len(widths) <= 1
    if is_regular and not re.search(r"\b\d", " ".join(header.cells)):
        return False
    lines_with_digits = [line for line in text.splitlines() if re.search(r"\d", line)]
    return sum(map(_is_a_sentence, lines_with_digits)) > len(lines_with_digits) / 2


def _is_a_sentence(line: str) -> bool:
    """Return whether the line has two named numbers such as `n=8`, or three plain words."""
    return len(_NAMED_NUMBER.findall(line)) >= 2 or len(_WORD.findall(line)) >= 3
