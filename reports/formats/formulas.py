"""Typesets a formula for a web page, so that its lines can break.

Browsers break no line inside MathML. So a long formula is cut into pieces at its weakest joints,
such as first at ⇒, then at =, and then at +. Each piece becomes a `<math>` element of its own.

A *node* is a MathML element, and a *row* is nodes side by side. A *group* is an `mrow`, `mo` is an
operator or bracket, and `mspace` is a gap. *Tall* nodes, such as fractions, stack their children.
A `form` of "prefix" marks an opening bar or a unary sign, and "postfix" marks a closing bar.
`is_display` says that the formula stands on a line of its own.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from neurodrift.reports.formats import mathml
from neurodrift.reports.formats.mathml import (
    CLOSING,
    COMMAS,
    INFIX,
    OPENING,
    TALL_TAGS,
    operator_sign,
)

_SHORT_WIDTH = 16  # characters that a phone's line surely holds
_WIDEST_UNBROKEN_GROUP = 1.5 * _SHORT_WIDTH
_MOST_NESTED_CUTS = 8
_BARS = ("|", "‖")  # which may open or close
_WIDE_SPACES = ("1em", "2em")  # the widths of \quad and \qquad
_THIN_SPACE = "0.167em"  # the width of \,

# The strength of a joint is the index of its sign's set here. A wide space is weaker than all of
# these, and the joint between two factors without a sign is stronger.
_SIGNS_FROM_WEAKEST = (
    mathml.ARROWS,
    mathml.CONNECTIVES,
    COMMAS,
    mathml.RELATIONS,
    mathml.SUMS,
    mathml.PRODUCTS,
)
_STRENGTH_OF_WIDE_SPACE = -1
_STRENGTH_BETWEEN_FACTORS = len(_SIGNS_FROM_WEAKEST)


class _Joint(NamedTuple):
    """A place in a row of nodes where a line may end. Sorted as tuples, the best comes first."""

    depth: int  # within how many brackets it lies
    strength: int  # how tightly it binds its two sides
    position: int  # the index of the node that would begin the next line


@lru_cache(maxsize=4096)
def typeset(latex: str, is_display: bool = False) -> str | None:
    """Return markup that is safe to put in a page, or None if the LaTeX cannot be typeset."""
    row = mathml.parse(latex)
    if row is None:
        return None
    return _breakable_markup(list(_open_long_groups(row, is_display)), is_display)


def _width(node: Element) -> int:
    """Return about how many characters wide the node is."""
    if node.tag in TALL_TAGS:
        return max(map(_width, node), default=0) + 1
    padding = 1 if node.text in INFIX else 0
    return len(node.text or "") + padding + sum(map(_width, node))


def _open_long_groups(row: Element, is_display: bool) -> Iterator[Element]:
    """Yield the nodes of the row, with the content of each long group in place of the group.

    A bracket outside its group cannot stretch to fit, so it gets a fixed height. A group that holds
    a table stays whole.
    """
    height = "2.1em" if is_display else "1.3em"
    for node in row:
        holds_a_table = node.find(".//mtable") is not None
        if node.tag != "mrow" or holds_a_table or _width(node) <= _WIDEST_UNBROKEN_GROUP:
            yield node
            continue
        for bracket in node.findall("mo[@stretchy='true']"):
            bracket.attrib |= {"minsize": height, "maxsize": height, "symmetric": "true"}
        yield from _open_long_groups(node, is_display)


def _breakable_markup(nodes: Sequence[Element], is_display: bool, level: int = 0) -> str:
    """Return the nodes as nested spans: cut at all of their weakest joints, and each part in turn.

    A line then ends inside a part only if that part is wider than a line. `level` counts the spans
    around these nodes. Nodes that are short, or nested too deeply, are not cut.
    """
    is_long = sum(map(_width, nodes)) > _SHORT_WIDTH
    cuts = _best_cuts(nodes) if is_long and level < _MOST_NESTED_CUTS else []
    if not cuts:
        return _unbroken_markup(nodes, is_display)
    parts = [
        _breakable_markup(nodes[start:end], is_display, level + 1)
        for start, end in pairwise([0, *cuts, len(nodes)])
    ]
    return f"<span>{'<wbr>'.join(parts)}</span>"


def _unbroken_markup(nodes: Sequence[Element], is_display: bool) -> str:
    """Return the nodes as one `<math>` element. A final operator gets marked as infix."""
    # A browser would take an operator at the end for a postfix, also if a gap follows it.
    for node in nodes[-2:]:
        if node.text in INFIX:
            node.attrib.setdefault("form", "infix")
    style = ' displaystyle="true"' if is_display else ""
    return f"<math{style}>{''.join(map(mathml.to_markup, nodes))}</math>"


def _best_cuts(nodes: Sequence[Element]) -> list[int]:
    """Return, in order, the positions of the weakest joints among those in the fewest brackets."""
    joints = [joint for joint in _joints(nodes) if joint.position < len(nodes)]
    if not joints:
        return []
    best = min(joints)
    positions = {
        joint.position
        for joint in joints
        if joint.depth == best.depth and joint.strength == best.strength
    }
    return sorted(positions)


def _joints(nodes: Sequence[Element]) -> Iterator[_Joint]:
    """Yield every place between the nodes where a line may end."""
    depth = 0
    for index, (node, next_node) in enumerate(pairwise(nodes)):
        sign = operator_sign(node)
        form = node.get("form")
        after = index + 1
        if sign in OPENING or (sign in _BARS and form == "prefix"):
            depth += 1
        elif sign in CLOSING or (sign in _BARS and form == "postfix"):
            depth -= 1
        elif node.tag == "mspace" and node.get("width") in _WIDE_SPACES:
            yield _Joint(depth, _STRENGTH_OF_WIDE_SPACE, after)
        elif node.tag == "mtext" and re.search(r"\w\s$", node.text or ""):  # a word such as "else"
            yield _Joint(depth, _strength_of_sign(","), after)
        elif sign in INFIX | COMMAS and form != "prefix":
            position = after + 1 if next_node.tag == "mspace" else after  # no line starts blank
            yield _Joint(depth, _strength_of_sign(sign), position)

        if _ends_a_factor(nodes, index):
            yield _Joint(depth, _STRENGTH_BETWEEN_FACTORS, after)


def _strength_of_sign(sign: str) -> int:
    """Return how tightly an infix operator or a comma binds, from 0 for the weakest."""
    return next(strength for strength, signs in enumerate(_SIGNS_FROM_WEAKEST) if sign in signs)


def _ends_a_factor(nodes: Sequence[Element], index: int) -> bool:
    """Return whether the node at this index ends a factor of a product that has no sign.

    Such a factor ends in a thin space, or stands before something tall such as a fraction.
    """
    node = nodes[index]
    if operator_sign(node) in INFIX | OPENING | COMMAS:
        return False
    follows_a_sign = index > 0 and operator_sign(nodes[index - 1]) in INFIX | COMMAS
    if node.tag == "mspace" and follows_a_sign:  # then it only pads that sign
        return False
    return node.get("width") == _THIN_SPACE or nodes[index + 1].tag in TALL_TAGS
