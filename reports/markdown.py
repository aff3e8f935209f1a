"""A document in Markdown. Its figures are the SVG files beside it."""

import re

from neurodrift.reports.document import Block, Code, Document, Figure, Heading, Table, Text, cell
from neurodrift.reports.text import tabulated

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def render(document: Document) -> str:
    return "\n\n".join(filter(None, map(_block, document))) + "\n"


def escaped(text: str) -> str:
    text = re.sub(r"[\\`*_|~$]|\](?=[(\[:])|^[#+=-](?=[\s#=-])", r"\\\g<0>", cell(text))
    return re.sub("[&<>]", lambda match: _ENTITIES[match[0]], text)


def _block(block: Block) -> str:
    match block:
        case Heading(text=text, level=level):
            return f"{'#' * level} {escaped(text)}"
        case Text(text=text):
            return escaped(text)
        case Code(folded_under=""):
            fence = "`" * max(3, 1 + max(map(len, re.findall("`+", block.text)), default=0))
            return f"{fence}\n{block.text}\n{fence}"
        case Code(folded_under=label):
            return f"- {escaped(label)}"
        case Figure(name=name, picture=picture):
            return f"![{re.sub(r'[][]', '', escaped(picture['title']))}](figures/{name}.svg)"
        case Table(rows=[_, *_]):
            cells = [list(map(escaped, row)) for row in block.cells]
            table = tabulated(block, list(map(escaped, block.header)), cells, "pipe")
            return f"**{escaped(block.title)}**\n\n{table}" if block.title else table
    return ""
