"""Reads a table from the text of a CSV or TSV file, or of a table in Markdown.

Rows above the header are passed over. Below it, comments and repeated headers are left out with a
note, and every other row counts.
"""

import re
from typing import NamedTuple

from neurodrift.checks.data import names
from neurodrift.checks.data.choices import Choices
from neurodrift.checks.data.header import COMMENT, Header, find_header, split_rows
from neurodrift.checks.data.table import Table
from neurodrift.impl.errors import InputError

_RULE = re.compile(r"[-=:+ ]{3,}")  # a line under the header, as in Markdown


class _Body(NamedTuple):
    """The rows below a header."""

    cells: list[str]  # of all rows, one after the other. A list for each row would be slow.
    lines: list[int]  # the line number of each row
    skipped_lines: list[int]


def read(text: str, source: str, choices: Choices) -> Table:
    """Return the table in this text, or raise `InputError`. Messages call it `source`.

    The user's `choices` may name the columns of sizes and times, which helps to find the header.
    """
    header = find_header(text, source, choices)
    titles = [cell.strip() for cell in header.cells]
    body = _read_body(text, source, header, titles)
    table = Table(
        source=source,
        columns=_columns(titles, body.cells),
        lines=body.lines,
        delimiter=header.delimiter,
        header_line=header.line,
    )
    if skipped := body.skipped_lines:
        table.notes.append(
            f"Left out {len(skipped)} comments or repeated headers, from row {skipped[0]} on."
        )
    return table


def _read_body(text: str, source: str, header: Header, titles: list[str]) -> _Body:
    """Return the rows below the header, each with as many cells as there are titles."""
    width = len(titles)
    header_line = header.line
    begins_with_label = names.usual_role(titles[0]) == "label"  # a column such as `algorithm`
    cells: list[str] = []
    lines: list[int] = []
    skipped_lines: list[int] = []
    for line, row in split_rows(text, header.delimiter, source):  # there may be millions
        if line <= header_line:
            continue
        # In a full row, a label such as `# 1` starts no comment.
        is_comment = COMMENT.match(row[0]) and not (begins_with_label and len(row) >= width)
        is_header = row[0].strip() == titles[0] and list(map(str.strip, row)) == titles
        is_rule = not lines and _RULE.fullmatch("".join(row))
        if is_comment or is_header or is_rule:
            skipped_lines.append(line)
            continue
        lines.append(line)
        cells += row if len(row) == width else _fit_to_width(row, width, line, source)
    return _Body(cells, lines, skipped_lines)


def _fit_to_width(row: list[str], width: int, line: int, source: str) -> list[str]:
    """Return the row with blank cells added or dropped, or refuse it if it has too many entries."""
    if "".join(row[width:]).strip():
        raise InputError(
            f"Row {line} of {source} has {len(row)} cells, and the header has {width}. "
            "Give each column a name, as R does with row.names = FALSE. If commas are "
            "decimal marks too, save the file with semicolons."
        )
    return (row + [""] * width)[:width]


def _columns(titles: list[str], cells: list[str]) -> dict[str, list[str]]:
    """Return the columns by name, from the cells of all rows one after the other.

    A column without a title, or with that of another column, is named by its number. Empty columns
    without a title are dropped, and so are exact copies.
    """
    columns: dict[str, list[str]] = {}
    for place, title in enumerate(titles):
        column = cells[place :: len(titles)]
        name = title or f"column {place + 1}"
        if name in columns and columns[name] != column:
            name += f" (column {place + 1})"
        if title or any(column):
            columns[name] = column
    return columns
