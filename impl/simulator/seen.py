"""The random points that an online run has seen, kept so that counting mistakes is fast.

Such a run judges a network by its mistakes on labelled points of a circle, and draws more as it
goes. A position is a whole number of units below `grid.circle` ≤ 2^62. The network, which is given
by its genes, calls the points in some spans of positions positive: it covers these spans.

A point has the sign +1 if its label is negative, and −1 if it is positive. A network then makes as
many mistakes as there are positive points, plus the sum of the signs over the spans that it covers.
So all it takes is the sum of the signs before a position, in time logarithmic in the points.

The circle is cut into buckets. A Fenwick tree sums whole buckets, and each bucket is a binary
search tree, which uniform points keep balanced. Nothing is ever rebuilt.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurodrift.impl import streams
from neurodrift.impl.arrays import Ints
from neurodrift.impl.jit import compiled_helper, inlined
from neurodrift.impl.space.grid import Grid
from neurodrift.impl.space.loss import find_covered_spans, find_piece

# A point, as a node of its bucket's search tree. Node 0 stands for none.
_NODE = np.dtype(
    [
        ("position", "i8"),  # it lies in the middle of this unit, so never on the end of a span
        ("children", "i4", 2),  # the left one and the right one
        ("sum", "i8"),  # of the signs of the point and of its left subtree
    ]
)
BYTES_PER_POINT = _NODE.itemsize
MOST_POINTS = 2**31 - 2  # nodes are numbered in 32 bits
_POSITION_BITS = 62
_MOST_BUCKET_BITS = 20
# The entries of `SeenPoints.totals`.
_ALL = 0
_POSITIVE = 1


class SeenPoints(NamedTuple):
    """The points of one run. Its counters are arrays too, so that compiled code can change them."""

    nodes: NDArray[Any]  # the points in the order of drawing, from index 1 on
    roots: NDArray[np.int32]  # for each bucket: the root of its search tree
    fenwick: NDArray[np.int32]  # entry i sums the signs in the last (i & −i) of the first i buckets
    totals: Ints  # how many points there are, and how many of them are positive
    bucket_shift: int  # a position's bucket is position >> bucket_shift
    spans: Ints  # working memory for what a network covers

    def positions(self, count: int) -> Ints:
        """Return the positions of the first `count` points, in the order of drawing."""
        return self.nodes["position"][1 : count + 1]


def make_seen_points(capacity: int, grid: Grid) -> SeenPoints:
    """Return room for `capacity` points. The system commits the memory only as they arrive."""
    bucket_bits = min(grid.r.bit_length(), capacity.bit_length(), _MOST_BUCKET_BITS)
    roots, fenwick = np.zeros((2, (1 << bucket_bits) + 2), np.int32)
    return SeenPoints(
        nodes=np.empty(capacity + 1, _NODE),
        roots=roots,
        fenwick=fenwick,
        totals=np.zeros(2, np.int64),
        bucket_shift=_POSITION_BITS - bucket_bits,
        spans=np.empty((2 * grid.neurons, 2), np.int64),
    )


@compiled_helper
def clear(points: SeenPoints) -> None:
    """Forget all points. After a short run, it is faster to reset only what they touched."""
    if 256 * count_points(points) < len(points.roots):
        for node in range(1, count_points(points) + 1):
            bucket = points.nodes[node]["position"] >> points.bucket_shift
            points.roots[bucket] = 0
            index = bucket + 1
            while index < len(points.fenwick):
                points.fenwick[index] = 0
                index += index & -index  # the next entry that holds this bucket
    else:
        for bucket in range(len(points.roots)):
            points.roots[bucket] = 0
            points.fenwick[bucket] = 0
    points.totals[_ALL] = 0
    points.totals[_POSITIVE] = 0


@inlined
def count_points(points: SeenPoints) -> int:
    return int(points.totals[_ALL])


@compiled_helper
def draw_point(points: SeenPoints, grid: Grid, stream: streams.Stream) -> None:
    """Draw a uniform point of the circle, and add it to the Fenwick tree and to its bucket.

    The caller ensures that `points` has room for it.
    """
    position = streams.integer_below(stream, grid.circle)
    sign = find_piece(grid, position)["slope"]  # −1 where the true label is positive, else +1
    points.totals[_ALL] += 1
    points.totals[_POSITIVE] += sign < 0
    new_node = points.totals[_ALL]
    nodes = points.nodes
    nodes[new_node]["position"] = position
    nodes[new_node]["sum"] = sign
    nodes[new_node]["children"][0] = 0
    nodes[new_node]["children"][1] = 0

    bucket = position >> points.bucket_shift
    index = bucket + 1
    while index < len(points.fenwick):
        points.fenwick[index] += sign
        index += index & -index  # the next entry that holds this bucket

    node = points.roots[bucket]
    if not node:
        points.roots[bucket] = new_node
    while node:
        side = int(position >= nodes[node]["position"])  # 0 for left, and 1 for right
        nodes[node]["sum"] += sign * (1 - side)  # a product, since a branch would be a coin toss
        parent = node
        node = nodes[parent]["children"][side]
        if not node:
            nodes[parent]["children"][side] = new_node


@compiled_helper
def count_mistakes(points: SeenPoints, grid: Grid, genes: Ints) -> int:
    """Return how many of the points the network with these genes misclassifies."""
    mistakes = points.totals[_POSITIVE]  # those of a network that covers nothing
    spans = points.spans  # `find_covered_spans` writes rows (start, end) here, and counts them
    for span in range(find_covered_spans(grid, genes, spans)):
        mistakes += _sum_before(points, spans[span, 1]) - _sum_before(points, spans[span, 0])
    return int(mistakes)


@inlined
def _sum_before(points: SeenPoints, position: int) -> int:
    """Return the sum of the signs of the points before a position: whole buckets, then its own."""
    total = 0
    index = position >> points.bucket_shift
    node = points.roots[index]
    while index:
        total += points.fenwick[index]
        index &= index - 1  # drops the buckets that this entry sums
    while node:
        side = int(points.nodes[node]["position"] < position)  # 0 for left, and 1 for right
        total += side * points.nodes[node]["sum"]  # a product, since a branch would be a coin toss
        node = points.nodes[node]["children"][side]
    return total
