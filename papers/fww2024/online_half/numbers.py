"""The quantities of the proofs on online Half, in numbers.

Some steps of those proofs are prose, and each is tested on these numbers. The test passes whole
numbers as an `int` or as a `Fraction`, so they are converted here.

A seed stands for one endless sequence of uniform points on the circle, given by their angles in
units of π. The problem Half labels positive the points up to 1. A neuron with the angle gene φ in
0..r calls positive the half circle around 2φ/r, so the optimum is r/4. Iteration t *refuses* a step
if the new angle misclassifies more of the first t points than the old one.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from neurodrift import theory

_Floats = NDArray[np.float64]
_Number = Fraction | int
StepLaw = Callable[[int], list[Fraction]]  # from r to the chances of the step lengths 1, 2, …

# An expected time is summed over at most `_HORIZON` · r iterations. The sum stops earlier once the
# chance that a run is still going is `_NEGLIGIBLE`.
_HORIZON = 256
_NEGLIGIBLE = 1e-9


def first_points(seed: _Number, count: _Number) -> _Floats:
    """Return the first `count` points of the seed's sequence."""
    rounded_up = 1 << int(count).bit_length()  # so that similar counts share an entry of the cache
    return _draw_points(int(seed), rounded_up)[: int(count)]


@lru_cache(maxsize=64)
def _draw_points(seed: int, count: int) -> _Floats:
    return 2 * np.random.default_rng(seed).random(count)


def _is_misclassified(r: _Number, points: _Floats) -> NDArray[np.bool_]:
    """Return, by point and by angle 0..r, whether the neuron gets the point wrong."""
    normals = 2 * np.arange(int(r) + 1) / int(r)
    is_called_positive = np.cos(np.pi * (points[:, None] - normals)) >= 0
    is_positive = points[:, None] <= 1
    return np.asarray(is_called_positive != is_positive)


def count_mistakes(seed: _Number, r: _Number, t: _Number, angle: _Number) -> int:
    """Return how many of the first t points the neuron with this angle gene gets wrong."""
    return int(_mistakes_by_angle(seed, r, t)[int(angle)])


@cache
def _mistakes_by_angle(seed: _Number, r: _Number, t: _Number) -> NDArray[np.int64]:
    """Return, for each angle 0..r, how many of the first t points it gets wrong."""
    return np.asarray(_is_misclassified(r, first_points(seed, t)).sum(axis=0))


def fold(points: _Floats, side: _Number) -> _Floats:
    """Return the points modulo π, mirrored first if `side` is −1.

    The side is 1 for the angles from r/4 to 3r/4, and −1 for the rest. A neuron on the given side
    errs just on the points that fold to less than its loss, the share that it gets wrong.
    """
    return int(side) * points % 1


def count_folded(seed: _Number, r: _Number, t: _Number, side: _Number, distance: _Number) -> int:
    """Return how many of the first t points fold to less than 2 · distance/r.

    They are the mistakes of an angle on this side, at this distance from the optimum.
    """
    is_counted = fold(first_points(seed, t), side) < float(2 * distance / r)
    return int(is_counted.sum())


def last_marked_iteration(is_marked: NDArray[np.bool_]) -> int:
    """Return the place of the last true entry, counting from 1, or 0 if there is none."""
    return int(np.flatnonzero(is_marked).max(initial=-1)) + 1


def mean_last_visit(level: _Number, up: Fraction, down: Fraction) -> Fraction:
    """Return the mean last time at which a walk from 0 is at `level` or above, for level 0 or 1.

    The walk steps +1 with the chance `up`, and −1 with the larger chance `down`. The mean is exact,
    from the generating function of the walk's returns, and so is independent of the proof's bound.
    """
    at_zero = (up + down) / (down - up) ** 2 - 1
    if level == 0:
        return at_zero
    return up / down * (1 / (down - up) + at_zero)


def distances_from_optimum(r: _Number) -> _Floats:
    """Return the distance of each angle 0..r from the optimum, in steps around the cycle."""
    offsets = (np.arange(int(r) + 1) - int(r) / 4) % int(r)
    return np.asarray(np.minimum(offsets, int(r) - offsets))


def _steps_onto_target(r: int) -> list[tuple[int, int]]:
    """Return the steps of ±1 that lead onto a best angle from elsewhere, as (from, to)."""
    is_best = distances_from_optimum(r) <= 1 / 2
    steps = []
    for outer, move in product(range(r), (1, -1)):
        inner = (outer + move) % r
        if is_best[inner] and not is_best[outer]:
            steps.append((outer, inner))
    return steps


@cache
def last_refusal(seed: _Number, r: _Number) -> int:
    """Return the last iteration whose sample would refuse a step of ±1 onto a best angle.

    It is 0 if there is none among the first 100r. A later one has a chance of less than exp(−25).
    """
    mistakes = _is_misclassified(r, first_points(seed, 100 * r)).cumsum(axis=0)
    last_refusals = [
        last_marked_iteration(mistakes[:, inner] > mistakes[:, outer])
        for outer, inner in _steps_onto_target(int(r))
    ]
    return max(last_refusals, default=0)


def mean_last_refusal(r: _Number) -> float:
    """Return the mean of `last_refusal` over all sequences of points, from a series of 60r terms.

    It is the sum over t of the chance that a refusal comes at t or later. Only a step across the
    optimum can be refused, and at most one leads onto a best angle, so the steps' means are added.
    A sample mean would not do, since the bound that is tested on it holds with equality.
    """
    size = int(r)
    # Split the circle into 4r equal cells. A neuron gets each of them wholly right or wholly wrong.
    cell_centres = (np.arange(4 * size) + 1 / 2) / (2 * size)
    is_wrong = _is_misclassified(size, cell_centres)
    total = 0.0
    for outer, inner in _steps_onto_target(size):
        # The inner angle's mistakes less the outer one's are a walk. It refuses at 1 or above.
        change = is_wrong[:, inner].astype(int) - is_wrong[:, outer]
        up = (change > 0).mean()
        down = (change < 0).mean()
        law_of_walk = np.ones(1)  # over the positions −t..t
        for t in range(1, 60 * size):
            law_of_walk = np.convolve(law_of_walk, [down, 1 - up - down, up])
            way_to_one = np.maximum(1 - np.arange(-t, t + 1), 0)
            chance_to_reach_one = (up / down) ** way_to_one  # ever, as in the gambler's ruin
            total += law_of_walk @ chance_to_reach_one
    return float(total)


def local_law(r: int) -> list[Fraction]:
    """Return the chances of the step lengths under local mutation, whose one length is 1."""
    return [Fraction(1)]


def harmonic_law(r: int) -> list[Fraction]:
    """Return the chances of the step lengths 1..r, which are proportional to 1/length."""
    return list(theory.step_law(1, r))


def proposal_chances(law: StepLaw, r: int, rate: float) -> _Floats:
    """Return the matrix of the chances that a step leads from one angle 0..r to another.

    The angle mutates with the chance `rate`, in a fair direction. The chance that it does not
    mutate is left out. Steps wrap modulo r, so the angle r can be a start but is never reached.
    """
    angles = np.arange(r + 1)
    chances = np.zeros((r + 1, r + 1))
    for length, chance in enumerate(law(r), start=1):
        for move in (length, -length):
            chances[angles, (angles + move) % r] += rate * float(chance) / 2
    return chances


def time_left(
    law: StepLaw,
    seed: _Number,
    r: _Number,
    rate: _Number,
    target: _Number,
    t: _Number,
    angle: _Number,
) -> float:
    """Return the expected time from this angle after iteration t to a distance of at most `target`.

    The angle mutates with the chance `rate`, by a length from `law`. The points are fixed by the
    seed, so the mean is over the mutations alone. It is infinite if runs outlast the `_HORIZON`.
    """
    times = _times_left(law, seed, int(r), float(rate), float(target), int(t))
    return float(times[int(angle)])


@cache
def _times_left(law: StepLaw, seed: _Number, r: int, rate: float, target: float, t: int) -> _Floats:
    """Return `time_left` from every angle, or infinity where the runs outlast the horizon."""
    proposals = proposal_chances(law, r, rate)
    is_off_target = distances_from_optimum(r) > target
    later_points = first_points(seed, t + _HORIZON * r)[t:]
    later_mistakes = _is_misclassified(r, later_points).cumsum(axis=0)

    # By start and present angle, the chance that a run is there and has not ended.
    running = np.diag(is_off_target * 1.0)
    times = np.zeros(r + 1)
    for mistakes in _mistakes_by_angle(seed, r, t) + later_mistakes:
        if running.sum() < _NEGLIGIBLE:
            return times * (1 - _NEGLIGIBLE)  # a bound can be tight, so never round up
        times += running.sum(axis=1)
        is_accepted = mistakes[None, :] <= mistakes[:, None]
        moves = proposals * is_accepted
        chance_to_stay = 1 - moves.sum(axis=1)
        running = (running @ moves + running * chance_to_stay) * is_off_target
    return np.where(running.sum(axis=1) < _NEGLIGIBLE, times, np.inf)
