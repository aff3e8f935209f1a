"""A report as a list of blocks, such as headings, tables and figures.

The modules in `pages` build documents, and those in `formats` write them out. All text is plain,
and each format escapes it. A `style` is the name of a class in the HTML page's style sheet.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from neurodrift.reports.cells import DEFAULT_DIGITS, column_title, format_cell, is_numeric_cell
from neurodrift.reports.charts import Chart, Graph

Item = TypeVar("Item")
TableRow = Mapping[str, object]  # JSON values by the name of their column


@dataclass(frozen=True)
class Heading:
    """A heading. Level 1 is the report's title."""

    text: str
    level: int = 2
    anchor: str = ""  # the name by which links reach it


@dataclass(frozen=True)
class Text:
    """A paragraph of plain text."""

    text: str
    style: str = ""  # "lead" to stand out, "note" for small print, or a verdict such as "proved"


@dataclass(frozen=True)
class Code:
    """Text whose lines and spaces are kept, such as a command."""

    text: str
    folded_under: str = ""  # if given, a reader sees only these words until they open the block


@dataclass(frozen=True)
class Formula:
    """A formula. As a block it is displayed, and as a part of a `Line` it is inline."""

    latex: str


@dataclass(frozen=True)
class Link:
    """Words within a `Line` that lead elsewhere."""

    text: str
    target: str  # an anchor or a relative path, never a user's text as it came


@dataclass(frozen=True)
class Mark:
    """Words within a `Line` that stand out."""

    text: str
    style: str = ""  # a verdict or "textbook". Without one, the text is only bold.


Inline = str | Formula | Link | Mark


@dataclass(frozen=True)
class Line:
    """A paragraph that mixes text with formulas, links and marks."""

    parts: Sequence[Inline]
    style: str = ""


@dataclass(frozen=True)
class Box:
    """Blocks that belong together, such as those of a lemma. It holds no table or figure."""

    blocks: Sequence["Block"]
    style: str
    anchor: str = ""  # the name by which links reach it


@dataclass(frozen=True)
class Figure:
    """A figure, as the data to draw it from."""

    name: str  # of its files
    picture: Chart | Graph


@dataclass(frozen=True)
class Table:
    """A table. A column that is None or absent in every row is left out."""

    name: str  # of its files. A table without a name is not exported.
    title: str
    rows: Sequence[TableRow]
    digits: int = DEFAULT_DIGITS  # significant digits, to which floats are rounded

    @property
    def columns(self) -> list[str]:
        """The names of the columns that hold anything, in the order in which they first appear."""
        names = dict.fromkeys(name for row in self.rows for name in row)
        return [name for name in names if any(row.get(name) is not None for row in self.rows)]

    @property
    def header(self) -> list[str]:
        """The title of each column."""
        return [column_title(column) for column in self.columns]

    @property
    def cells(self) -> list[list[str]]:
        """The text of each cell, row by row."""
        columns = self.columns
        return [
            [format_cell(row.get(column), column, self.digits) for column in columns]
            for row in self.rows
        ]

    @property
    def is_numeric(self) -> list[bool]:
        """For each column, whether it holds only numbers, and so is aligned to the right."""
        return [
            all(is_numeric_cell(row.get(column)) for row in self.rows) for column in self.columns
        ]


Block = Heading | Text | Line | Box | Code | Formula | Figure | Table
Document = list[Block]


def slug(text: str, longest: int = 80) -> str:
    """Return the text as a name that is safe for a file or an anchor."""
    return re.sub(r"[^A-Za-z0-9.]+", "-", text).strip("-.")[:longest] or "unnamed"


def with_file_names(stem: str, items: Sequence[Item]) -> Iterator[tuple[str, Item]]:
    """Yield (file name, item) for each item. Several items get the stem with a number."""
    for number, item in enumerate(items, start=1):
        suffix = f"-{number}" if len(items) > 1 else ""
        yield slug(stem) + suffix, item
