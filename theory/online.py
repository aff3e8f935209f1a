"""Online fitness from its definition: a network is judged by its mistakes on the points seen.

A point is a position on the unit circle, and a problem is given by the arcs that it labels
positive. A network is a list of neurons, each of which calls some arcs positive.

Every point is classified again at every comparison. That is slow and plainly right, so the tests
compare the simulator with it.
"""

from collections.abc import Sequence

from neurodrift.theory.geometry import Arc, Neuron, contains, is_positive
from neurodrift.theory.reals import Real


def count_mistakes(
    problem: Sequence[Arc], network: Sequence[Neuron], points: Sequence[Real]
) -> int:
    """Return how many points the network gets wrong. It says positive if any neuron does."""
    count = 0
    for point in points:
        label = contains(problem, point)
        prediction = any(is_positive(neuron, point) for neuron in network)
        if prediction != label:
            count += 1
    return count


def is_accepted(
    problem: Sequence[Arc],
    parent: Sequence[Neuron],
    offspring: Sequence[Neuron],
    points: Sequence[Real],
) -> bool:
    """Return whether the offspring makes no more mistakes on the points than its parent."""
    return count_mistakes(problem, offspring, points) <= count_mistakes(problem, parent, points)
