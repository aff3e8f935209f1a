"""Online fitness, literally: every point is classified again at every comparison."""

from collections.abc import Sequence

from neurodrift.theory.geometry import Arc, Neuron, contains, is_positive
from neurodrift.theory.reals import Real


def mistakes(problem: Sequence[Arc], network: Sequence[Neuron], points: Sequence[Real]) -> int:
    return sum(
        contains(problem, point) != any(is_positive(neuron, point) for neuron in network)
        for point in points
    )


def accepts(
    problem: Sequence[Arc],
    parent: Sequence[Neuron],
    offspring: Sequence[Neuron],
    points: Sequence[Real],
) -> bool:
    return mistakes(problem, offspring, points) <= mistakes(problem, parent, points)
