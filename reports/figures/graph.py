"""Writes a graph of what rests on what as SVG: a box for each node, arrows, and a legend.

A node is a statement, and its *grounds* are the nodes that it rests on. The boxes stand in layers,
which follow each other from left to right, or from top to bottom if there are many. *Depth* is
measured in that direction, and an *offset* across it. An arrow that skips a layer passes it in a
*lane*. A `Place` is a box or a lane, and a *link* joins two places in adjacent layers. All lengths
are in pixels.
"""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from neurodrift.reports.cells import one_line
from neurodrift.reports.charts import Graph, GraphNode
from neurodrift.reports.figures import graph_layout
from neurodrift.reports.figures.graph_layout import Layout, Place

# The colours of a box's edge and of its inside by the node's kind, as in the page's style sheet.
_COLOURS = {
    "proved": ("#0072b2", "#d9ecf7"),
    "argued": ("#b87f00", "#fdf2d0"),
    "verified": ("#009e73", "#dff5ec"),
    "consistent": ("#a8588a", "#f8e9f2"),
    "inconclusive": ("#777", "#eee"),
    "textbook": ("#555d66", "#fff"),
    "claim": ("#555d66", "#eee"),
}
_COLOURS_OF_FAILURE = ("#d55e00", "#fceadb")  # for the rest: "contradicted", "refuted" and "error"
_DASHES = {"textbook": "2 2", "argued": "6 2"}  # so that colour is not the only cue
_ARROW_COLOUR = "#6b737c"

_LINE_HEIGHT = 14
_LETTER_WIDTH = 6.6
_MARGIN = 6
_PAGE_WIDTH = 950
_LEAST_WIDTH = 340  # of the whole drawing, to leave room for the legend
_LEAST_LAYER_GAP = 42
_LANE_ROOM = 12  # the breadth of a lane
_MOST_LAYERS_SIDEWAYS = 5
_MOST_BOXES_SIDE_BY_SIDE = 6  # where the layers go from top to bottom

# Where in a box's depth a point lies, as a share of that depth.
_ENTRY = 0.0
_MIDDLE = 0.5
_EXIT = 1.0


class _Point(NamedTuple):
    """A point of the drawing, from its upper left corner."""

    x: int
    y: int


@dataclass(frozen=True)
class _Plan:
    """A graph's layout, with the lengths that turn it into pixels."""

    layout: Layout  # the offset of each place, and the links between places
    layers: dict[int, int]  # of each node
    label_lines: list[list[str]]  # of each node
    is_sideways: bool  # whether the layers go from left to right
    box_width: int
    box_height: int
    layer_gap: int

    def point(self, place: Place, share: float) -> _Point:
        """Return the point of a place at this share of the way from its entry to its exit."""
        box_depth = self.box_width if self.is_sideways else self.box_height
        depth = round(_MARGIN + place.layer * (box_depth + self.layer_gap) + share * box_depth)
        offset = round(_MARGIN + self.layout.offsets[place])
        return _Point(depth, offset) if self.is_sideways else _Point(offset, depth)


def render_svg(graph: Graph, with_links: bool = False) -> str:
    """Return the graph as SVG. `with_links` is about hyperlinks: from boxes into the report."""
    plan = _make_plan(graph["nodes"])
    elements = [_link_element(plan, start, end) for start, end in plan.layout.links]
    for index, node in enumerate(graph["nodes"]):
        elements.append(_node_element(plan, index, node, with_links))

    middles = [plan.point(place, _MIDDLE) for place in plan.layout.offsets]
    right_edge = max(middle.x for middle in middles) + plan.box_width // 2 + _MARGIN
    width = max(right_edge, _LEAST_WIDTH)
    legend_top = max(middle.y for middle in middles) + plan.box_height // 2 + 2 * _MARGIN

    legend = list(_legend_entries(graph, legend_top, width))
    for entry in legend:
        x, y = entry.corner
        elements.append(_rectangle(entry.kind, _Point(x + 8, y + 10), width=16, height=12))
        elements.append(f'<text x="{x + 22}" y="{y + 14}">{_escape(entry.words)}</text>')
    height = legend[-1].corner.y + 24

    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1b1f24" '
        f'aria-label="{_escape(graph["title"])}"><rect width="100%" height="100%" fill="#fff"/>'
        f"{''.join(elements)}</svg>"
    )


def _make_plan(nodes: list[GraphNode]) -> _Plan:
    """Choose the graph's direction and the size of its boxes, and lay it out."""
    all_grounds = {index: node["grounds"] for index, node in enumerate(nodes)}
    grounds = graph_layout.direct_grounds(all_grounds)  # without arrows that others imply
    layers = graph_layout.assign_layers(grounds, most_per_layer=len(nodes))
    layer_count = 1 + max(layers.values())

    # Labels are wide, so a graph of few layers reads best from left to right.
    is_sideways = layer_count <= _MOST_LAYERS_SIDEWAYS
    if is_sideways:
        box_width = min(200, _PAGE_WIDTH // layer_count - _LEAST_LAYER_GAP)
        spare_width = _PAGE_WIDTH - layer_count * box_width
        layer_gap = min(110, spare_width // max(layer_count - 1, 1))
    else:
        layers = graph_layout.assign_layers(grounds, most_per_layer=_MOST_BOXES_SIDE_BY_SIDE)
        box_width = 132
        layer_gap = _LEAST_LAYER_GAP

    label_lines = [_wrap_label(node["label"], box_width) for node in nodes]
    box_height = _LINE_HEIGHT * max(map(len, label_lines)) + 8
    box_room = box_height + 8 if is_sideways else box_width + 10  # with a gap to the next box
    layout = graph_layout.arrange(grounds, layers, box_room=box_room, lane_room=_LANE_ROOM)
    return _Plan(layout, layers, label_lines, is_sideways, box_width, box_height, layer_gap)


def _wrap_label(label: str, box_width: int) -> list[str]:
    """Return the label as one to three lines that fit into a box."""
    letters_per_line = int((box_width - 6) / _LETTER_WIDTH)
    return textwrap.wrap(one_line(label), letters_per_line, max_lines=3, placeholder=" …") or [""]


def _link_element(plan: _Plan, start: Place, end: Place) -> str:
    """Return the SVG of a link. It ends in an arrowhead at a box, or runs on through a lane."""
    x0, y0 = plan.point(start, _EXIT)
    x1, y1 = plan.point(end, _ENTRY)
    # The curve stops 6 short of its end, which is the length of the head.
    if plan.is_sideways:
        curve = f"M{x0} {y0}C{x0 + (x1 - x0) // 3} {y0} {(x0 + x1) // 2} {y1} {x1 - 6} {y1}"
        head = f"M{x1} {y1}l-6 -3v6z"
    else:
        curve = f"M{x0} {y0}C{x0} {y0 + (y1 - y0) // 3} {x1} {(y0 + y1) // 2} {x1} {y1 - 6}"
        head = f"M{x1} {y1}l-3 -6h6z"

    stroke = f'fill="none" stroke="{_ARROW_COLOUR}"'
    ends_at_a_box = plan.layers[end.node] == end.layer
    if ends_at_a_box:
        return f'<path d="{curve}" {stroke}/><path d="{head}" fill="{_ARROW_COLOUR}"/>'
    lane_exit = plan.point(end, _EXIT)
    return f'<path d="{curve}L{lane_exit.x} {lane_exit.y}" {stroke}/>'


def _node_element(plan: _Plan, index: int, node: GraphNode, with_links: bool) -> str:
    """Return a node's box with its label, and with the whole label as a tooltip."""
    middle = plan.point(Place(index, plan.layers[index]), _MIDDLE)
    content = f"<title>{_escape(node['label'])}</title>"
    content += _rectangle(node["kind"], middle, plan.box_width, plan.box_height)

    lines = plan.label_lines[index]
    first_baseline = middle.y + 4 - _LINE_HEIGHT * (len(lines) - 1) // 2
    for line_index, line in enumerate(lines):
        baseline = first_baseline + _LINE_HEIGHT * line_index
        content += (
            f'<text x="{middle.x}" y="{baseline}" text-anchor="middle">{_escape(line)}</text>'
        )

    if with_links and node["anchor"]:
        return f'<a href="#{escape(node["anchor"])}">{content}</a>'
    return f"<g>{content}</g>"


def _rectangle(kind: str, middle: _Point, width: int, height: int) -> str:
    """Return a rectangle in the colours and dashes of this kind of node."""
    edge, fill = _COLOURS.get(kind, _COLOURS_OF_FAILURE)
    dashes = f' stroke-dasharray="{_DASHES[kind]}"' if kind in _DASHES else ""
    left = middle.x - width // 2
    top = middle.y - height // 2
    return (
        f'<rect x="{left}" y="{top}" width="{width}" height="{height}" '
        f'rx="3" fill="{fill}" stroke="{edge}"{dashes}/>'
    )


class _LegendEntry(NamedTuple):
    """The words for one kind of node, and where they stand."""

    kind: str
    words: str
    corner: _Point  # the upper left one


def _legend_entries(graph: Graph, top: int, width: int) -> Iterator[_LegendEntry]:
    """Yield an entry for each kind of node that the graph has, set in lines of this width."""
    x = _MARGIN
    y = top
    for kind in dict.fromkeys(node["kind"] for node in graph["nodes"]):
        words = graph["legend"].get(kind, kind)
        entry_width = 36 + round(_LETTER_WIDTH * len(words))
        if x + entry_width > width and x > _MARGIN:
            x = _MARGIN
            y += 20
        yield _LegendEntry(kind, words, _Point(x, y))
        x += entry_width


def _escape(text: str) -> str:
    return escape(one_line(text))
