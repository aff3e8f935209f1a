"""Finds where the boxes of a graph go: in layers, each in an order with few crossings.

This is the method of Sugiyama, Tagawa and Toda. The nodes are numbers, and a node's *grounds* are
the nodes that it rests on. Arrows lead from grounds to their *users*, which lie in later layers.
An arrow that skips layers passes each of them in a *lane*. A `Place` is a box or a lane, and a
*link* is the piece of an arrow between two places in adjacent layers.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations
from statistics import fmean
from typing import NamedTuple

_SWEEPS = 12  # how often the layers are gone through, both to order and to position their places
_SWAP_PASSES = 4  # over all layers, after each sweep


class Place(NamedTuple):
    """A node's box, or in a later layer than the node's own, the lane in which its arrows pass."""

    node: int
    layer: int


Grounds = Mapping[int, Sequence[int]]  # the nodes that each node rests on
_Neighbours = Mapping[Place, list[Place]]  # the places that are linked with each place
_Order = list[list[Place]]  # the places of each layer, in order


@dataclass(frozen=True)
class Layout:
    """The positions of the boxes and lanes, and the links to draw between them."""

    offsets: dict[Place, float]  # the middle of each place, along its layer
    links: list[tuple[Place, Place]]  # each from one layer to the next


def direct_grounds(grounds: Grounds) -> dict[int, list[int]]:
    """Return the graph without cycles, and without the arrows that follow from other arrows.

    In the result, every node comes after its grounds.
    """
    direct: dict[int, list[int]] = {}
    all_below: dict[int, set[int]] = {}  # all that each node rests on, directly or not

    def visit(node: int) -> None:
        if node in all_below:
            return
        all_below[node] = set()
        for ground in grounds[node]:
            visit(ground)
        # A ground whose visit has not ended would close a cycle.
        finished = [ground for ground in dict.fromkeys(grounds[node]) if ground in direct]
        implied = {further for ground in finished for further in all_below[ground]}
        direct[node] = [ground for ground in finished if ground not in implied]
        all_below[node] = implied | set(finished)

    for node in grounds:
        visit(node)
    return direct


def assign_layers(grounds: Grounds, most_per_layer: int) -> dict[int, int]:
    """Return each node's layer, from 0: as near to its users as `most_per_layer` allows.

    A node without users is near to its grounds instead. `grounds` must not be empty, and every node
    in it must come after the nodes that it rests on.
    """
    heights = _layers_from_the_end(grounds, most_per_layer)
    last_layer = max(heights.values())
    layers = {node: last_layer - heights[node] for node in grounds}

    # A node without users goes back to the layer just after its grounds, if that has room.
    used_nodes = {ground for node_grounds in grounds.values() for ground in node_grounds}
    for node, node_grounds in grounds.items():
        if node_grounds and node not in used_nodes:
            nearest = 1 + max(layers[ground] for ground in node_grounds)
            if list(layers.values()).count(nearest) < most_per_layer:
                layers[node] = nearest
    return layers


def _layers_from_the_end(grounds: Grounds, most_per_layer: int) -> dict[int, int]:
    """Return for each node how many layers before the last one it lies."""
    depths: dict[int, int] = {}  # the length of the longest chain of grounds that ends in each node
    for node, node_grounds in grounds.items():
        depths[node] = 1 + max((depths[ground] for ground in node_grounds), default=0)

    heights: dict[int, int] = {}  # layers, counted back from the last. Users are placed first.
    shallowest_first = sorted(grounds, key=lambda node: depths[node])
    for node in reversed(shallowest_first):
        heights_of_users = [heights[user] for user in heights if node in grounds[user]]
        height = 1 + max(heights_of_users, default=-1)
        while list(heights.values()).count(height) >= most_per_layer:
            height += 1
        heights[node] = height
    return heights


def arrange(grounds: Grounds, layers: dict[int, int], box_room: float, lane_room: float) -> Layout:
    """Return the layout. Along its layer, a box takes `box_room` and a lane takes `lane_room`."""
    links = _links(grounds, layers)
    neighbours: dict[Place, list[Place]] = {Place(*entry): [] for entry in layers.items()}
    for start, end in links:
        neighbours.setdefault(start, []).append(end)
        neighbours.setdefault(end, []).append(start)

    # The heuristic is run from two first orders, and the better outcome is taken.
    places = list(neighbours)
    orders = [
        _reduce_crossings(_depth_first_order(starts, neighbours), neighbours)
        for starts in (places, places[::-1])
    ]
    order = min(orders, key=lambda order: _count_crossings(order, neighbours))

    room = {place: box_room if layers[place.node] == place.layer else lane_room for place in places}
    return Layout(_offsets(order, neighbours, room), links)


def _links(grounds: Grounds, layers: Mapping[int, int]) -> list[tuple[Place, Place]]:
    """Return the arrows, cut into links between adjacent layers.

    All arrows from one node share a lane, which saves most crossings.
    """
    links = []
    for user, user_grounds in grounds.items():
        for ground in user_grounds:
            for layer in range(layers[ground], layers[user]):
                has_arrived = layer + 1 == layers[user]
                end = Place(user if has_arrived else ground, layer + 1)
                links.append((Place(ground, layer), end))
    return list(dict.fromkeys(links))


def _depth_first_order(starts: Sequence[Place], neighbours: _Neighbours) -> _Order:
    """Order each layer by a depth-first walk, which keeps together what is connected.

    The walk begins at the last of `starts`, and goes on at the one before whenever it is stuck.
    """
    visited: dict[Place, None] = {}  # as a set that keeps its order
    stack = list(starts)
    while stack:
        place = stack.pop()
        if place not in visited:
            visited[place] = None
            stack += neighbours[place]

    layer_count = 1 + max(place.layer for place in visited)
    order: _Order = [[] for _ in range(layer_count)]
    for place in reversed(visited):
        order[place.layer].append(place)
    return order


def _ranks(order: _Order) -> dict[Place, int]:
    """Return each place's index within its layer."""
    return {place: rank for layer in order for rank, place in enumerate(layer)}


def _crossings_of_pair(
    first: Place, second: Place, neighbours: _Neighbours, ranks: Mapping[Place, int]
) -> int:
    """Return how many links of two places in one layer cross if they stand in this order."""
    return sum(
        end_of_first.layer == end_of_second.layer and ranks[end_of_first] > ranks[end_of_second]
        for end_of_first in neighbours[first]
        for end_of_second in neighbours[second]
    )


def _count_crossings(order: _Order, neighbours: _Neighbours) -> int:
    """Return how many pairs of links cross if the places stand in this order."""
    ranks = _ranks(order)
    count = 0
    for layer in order:
        for first, second in combinations(layer, 2):
            count += _crossings_of_pair(first, second, neighbours, ranks)
    return count // 2  # each crossing was seen from both of its layers


def _reduce_crossings(order: _Order, neighbours: _Neighbours) -> _Order:
    """Return the order with the fewest crossings that some sweeps reach. `order` is changed."""
    best_order = [list(layer) for layer in order]
    fewest_crossings = _count_crossings(order, neighbours)
    ranks = _ranks(order)
    for sweep in range(_SWEEPS):
        if fewest_crossings == 0:
            break
        direction = 1 if sweep % 2 == 0 else -1
        for layer in order[::direction]:
            _sort_by_neighbours(layer, direction, neighbours, ranks)
        # Now and then ties are swapped too, which may open a way out of a local minimum.
        swaps_ties = sweep % 4 == 2
        for layer in order * _SWAP_PASSES:
            _swap_adjacent_places(layer, neighbours, ranks, swaps_ties=swaps_ties)

        crossings = _count_crossings(order, neighbours)
        if crossings < fewest_crossings:
            best_order = [list(layer) for layer in order]
            fewest_crossings = crossings
    return best_order


def _sort_by_neighbours(
    layer: list[Place], direction: int, neighbours: _Neighbours, ranks: dict[Place, int]
) -> None:
    """Sort the layer by the mean rank of each place's neighbours in the sweep's previous layer.

    `direction` is 1 in a sweep towards later layers, and otherwise -1. A place without such
    neighbours stays where it is. `layer` and `ranks` are changed.
    """
    mean_ranks = {}
    for place in layer:
        previous = [near for near in neighbours[place] if near.layer == place.layer - direction]
        if previous:
            mean_ranks[place] = fmean(ranks[near] for near in previous)
    in_new_order = iter(sorted(mean_ranks, key=lambda place: mean_ranks[place]))
    layer[:] = [next(in_new_order) if place in mean_ranks else place for place in layer]
    ranks.update(_ranks([layer]))


def _swap_adjacent_places(
    layer: list[Place], neighbours: _Neighbours, ranks: dict[Place, int], *, swaps_ties: bool
) -> None:
    """Go along the layer, swap two places where that saves crossings, and update `ranks`."""
    for index in range(len(layer) - 1):
        first, second = layer[index : index + 2]
        as_they_stand = _crossings_of_pair(first, second, neighbours, ranks)
        if_swapped = _crossings_of_pair(second, first, neighbours, ranks)
        if if_swapped < as_they_stand or (swaps_ties and if_swapped == as_they_stand):
            layer[index : index + 2] = [second, first]
            ranks[second] = index
            ranks[first] = index + 1


def _offsets(
    order: _Order, neighbours: _Neighbours, room: Mapping[Place, float]
) -> dict[Place, float]:
    """Return the middle of each place: near its neighbours, within the fullest layer's length."""
    length = max(sum(room[place] for place in layer) for layer in order)
    offsets = dict.fromkeys(neighbours, length / 2)
    there_and_back = [*order, *reversed(order)]
    for layer in there_and_back * _SWEEPS:
        # Each place is shifted from where it would be if the layer were packed from its start.
        ends = list(accumulate(room[place] for place in layer))
        packed_middles = [end - room[place] / 2 for place, end in zip(layer, ends, strict=True)]
        wanted_shifts = []
        for place, packed_middle in zip(layer, packed_middles, strict=True):
            wanted_middle = fmean(offsets[near] for near in neighbours[place] or [place])
            wanted_shifts.append(wanted_middle - packed_middle)

        # Shifts that ascend cause no overlap, and those from 0 to `spare_room` stay in `length`.
        shifts = _nearest_ascending(wanted_shifts)
        for place, packed_middle, shift in zip(layer, packed_middles, shifts, strict=True):
            spare_room = length - ends[-1]
            offsets[place] = packed_middle + min(max(shift, 0), spare_room)
    return offsets


def _nearest_ascending(values: Sequence[float]) -> list[float]:
    """Return the ascending sequence that is nearest to the values, by least squares.

    Adjacent runs of values that descend are pooled, and each run gets its mean.
    """
    runs: list[list[float]] = []
    for value in values:
        runs.append([value])
        while len(runs) > 1 and fmean(runs[-2]) > fmean(runs[-1]):
            last_run = runs.pop()
            runs[-1] += last_run
    return [fmean(run) for run in runs for _ in run]
