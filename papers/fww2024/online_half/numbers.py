"""The quantities of the proofs on online Half, in numbers.

Some steps of those proofs are prose, and each is tested on these numbers. The test passes whole
numbers as an `int` or as a `Fraction`, so they are converted here.

A seed stands for one endless sequence of uniform points on the circle, given by their angles in
units of π. The problem Half labels positive the points up to 1. A neuron with the angle gene φ in
0..r calls positive the half circle around 2φ/r, so the optimum is r/4. Iteration t *refuses* a step
if the new angle misclassifies more of the first t points than the old one. The circle splits into
4r equal *cells*, each of which a neuron gets wholly right or wholly wrong.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neurodrift import theory

_Floats = NDArray[np.float64]
_Integers = NDArray[np.int64]
_Number = Fraction | int
StepLaw = Callable[[int], list[Fraction]]  # from r to the chances of the step lengths 1, 2, …

# An expected time is summed over at most `_HORIZON` · r iterations. The sum stops earlier once the
# chance that a run is still going is `_NEGLIGIBLE`.
_HORIZON = 256
_NEGLIGIBLE = 1e-9
_FIRST_HORIZON = 256  # in iterations. It is doubled until the rest is negligible
_MOVES_OF_WALK = 120  # the terms of the series for the last refusal, which fall like 0.87ⁿ


def first_points(seed: _Number, count: _Number) -> _Floats:
    """Return the first `count` points of the seed's sequence."""
    rounded_up = 1 << int(count).bit_length()  # so that similar counts share an entry of the cache
    return _draw_points(int(seed), rounded_up)[: int(count)]


@lru_cache(maxsize=32)
def _draw_points(seed: int, count: int) -> _Floats:
    return 2 * np.random.default_rng(seed).random(count)


def _is_misclassified(r: _Number, points: _Floats, angles: ArrayLike) -> NDArray[np.bool_]:
    """Return, by point and by angle gene, whether the neuron gets the point wrong."""
    normals = 2 * np.asarray(angles) / int(r)
    is_called_positive = np.cos(np.pi * (points[:, None] - normals)) >= 0
    is_positive = points[:, None] <= 1
    return np.asarray(is_called_positive != is_positive)


def _cell_centres(r: int) -> _Floats:
    """Return the centre of each of the 4r cells."""
    return (np.arange(4 * r) + 1 / 2) / (2 * r)


def count_mistakes(seed: _Number, r: _Number, t: _Number, angle: _Number) -> int:
    """Return how many of the first t points the neuron with this angle gene gets wrong."""
    return int(_is_misclassified(r, first_points(seed, t), [int(angle)]).sum())


def fold(points: _Floats, side: _Number) -> _Floats:
    """Return the points modulo π, mirrored first if `side` is −1.

    The side is 1 for the angles from r/4 to 3r/4, and −1 for the rest. A neuron on the given side
    errs just on the points that fold to less than its loss, the share that it gets wrong.
    """
    mirrored = int(side) * points
    return np.asarray(mirrored - np.floor(mirrored))


def count_folded(seed: _Number, r: _Number, t: _Number, side: _Number, distance: _Number) -> int:
    """Return how many of the first t points fold to less than 2 · distance/r.

    They are the mistakes of an angle on this side, at this distance from the optimum.
    """
    return int(np.searchsorted(_sort_folded(seed, t, side), float(2 * distance / r)))


@lru_cache(maxsize=16)
def _sort_folded(seed: _Number, t: _Number, side: _Number) -> _Floats:
    """Return the first t points, folded for this side, in ascending order."""
    return np.sort(fold(first_points(seed, t), side))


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
    for inner in np.flatnonzero(is_best[:r]).tolist():
        for move in (1, -1):
            outer = (inner + move) % r
            if not is_best[outer]:
                steps.append((outer, inner))
    return steps


@cache
def last_refusal(seed: _Number, r: _Number) -> int:
    """Return the last iteration whose sample would refuse a step of ±1 onto a best angle.

    It is 0 if there is none among the first 100r. A later one has a chance of less than exp(−25).
    """
    points = first_points(seed, 100 * r)
    last_refusals = []
    for outer, inner in _steps_onto_target(int(r)):
        walk = _extra_mistakes(r, points, outer, inner).cumsum()
        last_refusals.append(last_marked_iteration(walk > 0))
    return max(last_refusals, default=0)


def _extra_mistakes(r: _Number, points: _Floats, outer: int, inner: int) -> _Integers:
    """Return, for each point, the inner angle's mistakes on it less the outer angle's."""
    is_wrong = _is_misclassified(r, points, [inner, outer])
    return np.asarray(is_wrong[:, 0].astype(np.int64) - is_wrong[:, 1])


def mean_last_refusal(r: _Number) -> float:
    """Return the mean of `last_refusal` over all sequences of points.

    Only a step across the optimum can be refused, and at most one leads onto a best angle, so the
    steps' means are added. A sample mean would not do, since the bound that is tested on it holds
    with equality.
    """
    total = 0.0
    for outer, inner in _steps_onto_target(int(r)):
        # The inner angle's mistakes less the outer one's are a walk. It refuses at 1 or above.
        change = _extra_mistakes(r, _cell_centres(int(r)), outer, inner)
        total += _mean_last_positive(up=(change > 0).mean(), down=(change < 0).mean())
    return total


def _mean_last_positive(up: float, down: float) -> float:
    """Return the mean last time at which a walk from 0 is above 0, from the start of a series.

    The walk *moves* by +1 with the chance `up`, and by −1 with the larger chance `down`. The mean
    number of moves until it leaves 1 for good is the sum over n ≥ 0 of the chance that it is above
    0 after n or more moves. A move takes 1/(up + down) iterations on average. The iteration of the
    last one does not count, if there is one.
    """
    chance_to_move = up + down
    law_of_move = np.array([down, 0, up]) / chance_to_move
    law_of_walk = np.ones(1)  # after n moves, over the positions −n..n
    mean_moves = 0.0
    for n in range(_MOVES_OF_WALK):
        way_to_one = np.maximum(1 - np.arange(-n, n + 1), 0)
        chance_to_reach_one = (up / down) ** way_to_one  # ever, as in the gambler's ruin
        mean_moves += float(law_of_walk @ chance_to_reach_one)
        law_of_walk = np.convolve(law_of_walk, law_of_move)
    return float(mean_moves / chance_to_move - up / down)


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
    horizon = _FIRST_HORIZON
    while True:
        times, chances_to_outlast = _times_within(law, seed, r, rate, target, t, horizon)
        has_ended = chances_to_outlast < _NEGLIGIBLE
        if has_ended.all() or horizon >= _HORIZON * r:
            rounded_down = times * (1 - _NEGLIGIBLE)  # a bound can be tight, so never round up
            return np.where(has_ended, rounded_down, np.inf)
        horizon *= 2


def _times_within(
    law: StepLaw, seed: _Number, r: int, rate: float, target: float, t: int, horizon: int
) -> tuple[_Floats, _Floats]:
    """Return two values by angle: `time_left`, cut off at the horizon, and the chance of that cut.

    Both are computed backwards from the horizon, for all angles at once.
    """
    angles = np.arange(r + 1)
    is_off_target = distances_from_optimum(r) > target
    chance_of_shift = proposal_chances(law, r, rate)[0]
    shifts = np.flatnonzero(chance_of_shift)
    offspring = (angles[:, None] + shifts) % r  # by parent and shift

    is_wrong = _is_misclassified(r, _cell_centres(r), angles)  # by cell and angle
    cells = (2 * r * first_points(seed, t + horizon)).astype(np.int64)
    mistakes = np.bincount(cells, minlength=4 * r) @ is_wrong

    times = np.zeros(r + 1)
    chances_to_outlast = is_off_target.astype(np.float64)
    for cell in cells[t:][::-1]:
        is_accepted = mistakes[offspring] <= mistakes[:, None]
        moves = is_accepted * chance_of_shift[shifts]
        times = is_off_target * (1 + _mean_after_move(times, moves, offspring))
        chances_to_outlast = is_off_target * _mean_after_move(chances_to_outlast, moves, offspring)
        mistakes -= is_wrong[cell]
    return times, chances_to_outlast


def _mean_after_move(values: _Floats, moves: _Floats, offspring: _Integers) -> _Floats:
    """Return, by parent, the mean of the angles' values after one iteration.

    `moves` has the chance that the parent is replaced by each of its `offspring`.
    """
    changes = values[offspring] - values[:, None]
    return np.asarray(values + np.einsum("ij,ij->i", moves, changes))
