"""The last bad iteration σ on samples of points, for the tests of the prose steps.

The *marks* ερʲ are a geometric scale of losses, from the target loss ε upwards. A seed stands for
one sequence of points. `fold` moves them so that an angle with the loss x, on the side ±1 of the
optimum, misclassifies just those below x. An iteration is *bad* if, on the points so far, some mark
has no fewer mistakes than the next one, on any two sides.
"""

import math
from fractions import Fraction
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..online_half.numbers import first_points, fold, last_marked_iteration
from .marks import ROOT_OF_RHO

# A mark x is compared with the next on the first `_HORIZON`/x points. By Ville's inequality, a
# later bad iteration has a chance of less than 3 in a million for each pair of sides.
_HORIZON = 8000
# Test values for ε. The last one takes a million points for each sequence.
SMALL_LOSSES = [Fraction(1, 21), Fraction(1, 128)]


@cache
def last_bad_iteration(seed: Fraction | int, target_loss: Fraction) -> int:
    """Return σ for one sequence of points, where ε is `target_loss`."""
    rho = float(ROOT_OF_RHO**2)
    marks = float(target_loss) * rho ** np.arange(math.log(1 / target_loss, rho))
    points = first_points(seed, math.ceil(_HORIZON / target_loss))
    # The least loss at which an angle, on either side, gets each point wrong.
    least_losses = np.abs(points - np.round(points))
    last_bad = 0
    for mark, next_mark in pairwise(marks):
        horizon = min(math.ceil(_HORIZON / mark), len(points))
        # Only these points change a count. So an iteration is as bad as the last of them left it.
        places = np.flatnonzero(least_losses[:horizon] < next_mark)
        bad_points = _last_bad_point(points[places], mark, next_mark)
        bad_until = places[bad_points] if bad_points < len(places) else horizon
        last_bad = max(last_bad, int(bad_until))
    return last_bad


def _last_bad_point(points: NDArray[np.float64], mark: float, next_mark: float) -> int:
    """Return the largest number of first points on which these two marks are bad, or else 0."""
    folded = [fold(points, side) for side in (1, -1)]
    at_mark = [(positions < mark).cumsum() for positions in folded]
    at_next_mark = [(positions < next_mark).cumsum() for positions in folded]
    return last_marked_iteration(np.maximum(*at_mark) >= np.minimum(*at_next_mark))


def sample_mean_of_sigma(target_loss: Fraction) -> Fraction:
    """Return the mean of σ over a few sequences of points."""
    sigmas = [last_bad_iteration(seed, target_loss) for seed in range(6)]
    return Fraction(sum(sigmas), len(sigmas))
