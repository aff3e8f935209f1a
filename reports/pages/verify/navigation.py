"""The ways through `verify`'s report: its contents, links to claims, and the way back.

A *part* of the report begins with a heading that has a short title, which the contents list. The
*index* is the part that lists all claims, each with a link to its section. The anchors of parts
have an underscore, which no claim's anchor has.
"""

from neurodrift.reports.document import Box, Document, Heading, Line, Link, Mark, slug
from neurodrift.reports.phrases import join_inline

INDEX = "Index of claims"  # the short title of that part

_CONTENTS_ANCHOR = "part_contents"


def part_heading(text: str, short_title: str) -> Heading:
    """Return the heading of a part, which the contents will list under the short title."""
    return Heading(text, anchor=_part_anchor(short_title), short_title=short_title)


def contents(blocks: Document) -> Document:
    """Return a line with links to the top and to each of the parts among these blocks."""
    links = [Link("Overview", f"#{_CONTENTS_ANCHOR}")]
    for block in blocks:
        if isinstance(block, Heading) and block.short_title:
            links.append(Link(block.short_title, f"#{block.anchor}"))
    listing = join_inline(([link] for link in links), separator=" · ")
    # The line follows the reader down a wide screen, so it cannot itself be the target of a link.
    target = Box([], style="top", anchor=_CONTENTS_ANCHOR)
    return [target, Line([Mark("Contents:"), " ", *listing], style="contents")]


def way_back() -> Line:
    """Return the line that leads from a claim's section to the contents and to the index."""
    to_contents = Link("contents", f"#{_CONTENTS_ANCHOR}")
    to_index = Link(INDEX.lower(), f"#{_part_anchor(INDEX)}")
    return Line(["Back to the ", to_contents, " or the ", to_index, "."], style="note back")


def link_to_claim(claim_id: str) -> Link:
    """Return a link to the claim's section."""
    return Link(claim_id, f"#{slug(claim_id)}")


def _part_anchor(short_title: str) -> str:
    return f"part_{slug(short_title).lower()}"
