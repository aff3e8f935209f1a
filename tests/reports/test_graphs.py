"""Graphs of what rests on what are laid out legibly. A node's *grounds* are those it rests on."""

from itertools import combinations
from typing import NamedTuple
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st
from outcomes import STEPS

from neurodrift.reports.figures import graph, graph_layout


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


def test_an_arrow_that_follows_from_others_is_left_out():
    assert graph_layout.direct_grounds({2: [0, 1], 1: [0], 0: []}) == {0: [], 1: [0], 2: [1]}


def test_a_long_proof_has_few_crossings():
    all_grounds = {number: step.grounds for number, step in enumerate(STEPS, start=1)}
    grounds = graph_layout.direct_grounds(all_grounds)
    layers = graph_layout.assign_layers(grounds, most_per_layer=6)
    layout = graph_layout.arrange(grounds, layers, box_room=10, lane_room=1)

    crossings = 0
    for (start, end), (other_start, other_end) in combinations(layout.links, 2):
        gap_at_start = layout.offsets[start] - layout.offsets[other_start]
        gap_at_end = layout.offsets[end] - layout.offsets[other_end]
        if start.layer == other_start.layer and gap_at_start * gap_at_end < 0:
            crossings += 1
    assert crossings <= 5


@given(st.lists(st.lists(st.integers(0, 99), max_size=3), min_size=1, max_size=20))
def test_any_graph_is_drawn_with_its_boxes_apart_and_in_view(grounds_of_nodes):
    nodes = [
        {
            "label": "a label",
            "kind": "proved",
            "anchor": "",
            "grounds": [ground % len(grounds_of_nodes) for ground in grounds],
        }
        for grounds in grounds_of_nodes
    ]
    svg = graph.render_svg({"kind": "graph", "title": "", "nodes": nodes, "legend": {}})
    drawing = ElementTree.fromstring(svg)
    _, _, width, height = map(int, drawing.get("viewBox").split())
    boxes = [
        Box(*(int(rectangle.get(attribute)) for attribute in Box._fields))
        for rectangle in drawing.findall("{*}g/{*}rect")
    ]

    assert len(boxes) == len(nodes)
    for box in boxes:
        assert 0 <= box.x <= width - box.width
        assert 0 <= box.y <= height - box.height
    for first, second in combinations(boxes, 2):
        assert abs(first.x - second.x) > first.width or abs(first.y - second.y) > first.height
