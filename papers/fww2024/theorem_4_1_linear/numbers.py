"""The mean of Γ, the largest value of Theorem 4.1's potential, on samples of points.

The angle lives on a cycle of r values, which its optimum splits into two *sides* ±1. An angle's
*depth* is its number of steps from the farthest angle of its side, whose distance is `TOP`. Γ is
n = ⌊r/2⌋, plus the number of pairs of depths below n, on one side, that the first r points cannot
tell apart. A seed stands for one sequence of points. `fold` moves the points so that an angle at
the distance ξ misclassifies just those below 2ξ/r.
"""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from neurodrift.theory import r, value

from ..online_half.cases import LARGEST_SMALL_SIZE
from ..online_half.numbers import first_points, fold
from ..online_half.points import omega, s
from .potential import DEPTHS, GAMMA, TOP

_LEAST_SEQUENCES = 24
# The bound that is tested on the mean has a slack of about 1.5% at a large r. With this many points
# in all, that is some five standard errors.
_LEAST_POINTS = 100_000


def sample_mean_of_gamma(size: Fraction | int) -> Fraction:
    """Return the mean of Γ over seeded sequences of points, at the resolution r = `size`.

    At a small size Γ comes from its definition, which takes some r² steps. Else it is counted.
    """
    if size <= LARGEST_SMALL_SIZE:
        gammas = [value(GAMMA, {omega: seed, r: int(size)}) for seed in range(_LEAST_SEQUENCES)]
    else:
        sequences = max(_LEAST_SEQUENCES, _LEAST_POINTS // size)
        points = first_points(0, sequences * size).reshape(sequences, -1)
        gammas = count_gammas(points).tolist()
    return Fraction(sum(gammas), len(gammas))


def count_gammas(points: NDArray[np.float64]) -> NDArray[np.int64]:
    """Return Γ for each row of r points."""
    sequences, size = points.shape
    depths = np.arange(value(DEPTHS, {r: size}))
    rows = np.arange(sequences)[:, None]
    gammas = np.full(sequences, -len(depths))
    for side in (1, -1):
        top = float(value(TOP, {r: size, s: side}))
        distances = fold(points, side) * size / 2
        # A point tells the depth k from k − 1 if k is the first depth that gets it right.
        first_right = np.maximum(np.ceil(top - distances), 0).astype(np.int64)
        is_told_apart = np.zeros((sequences, size + 1), bool)
        is_told_apart[rows, first_right] = True
        # A depth's weight counts the depths from the start of its run of empty cells.
        run_starts = np.maximum.accumulate(depths * is_told_apart[:, depths], axis=1)
        gammas += (depths - run_starts + 1).sum(axis=1)
    return gammas
