"""A document for the terminal."""

import textwrap

from tabulate import tabulate

from neurodrift.reports.document import Block, Code, Document, Heading, Table, Text, cell

_WIDTH, _WIDEST_CELL = 100, 66


def render(document: Document) -> str:
    return "\n\n".join(filter(None, map(_block, document)))


def tabulated(table: Table, header: list[str], cells: list[list[str]], style: str) -> str:
    alignment = ["right" if numeric else "left" for numeric in table.is_numeric]
    # Left to itself, tabulate would read "2^60" and "1e6" as numbers, and round them.
    return tabulate(cells, header, style, disable_numparse=True, colalign=alignment)


def _block(block: Block) -> str:
    match block:
        case Heading(text=text) | Text(text=text):
            return _wrapped(cell(text), _WIDTH)
        case Code(text=text):
            return textwrap.indent(text, "    ")
        case Table(rows=[_, *_]):
            cells = [[_wrapped(text, _WIDEST_CELL) for text in row] for row in block.cells]
            return f"{cell(block.title)}\n\n".lstrip() + tabulated(
                block, block.header, cells, "simple"
            )
    return ""


def _wrapped(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    return textwrap.fill(text, width, break_on_hyphens=False, break_long_words=False)
