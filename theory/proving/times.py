"""A model's expected times at a small r, for tests on numbers. They share no code with a proof."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurodrift.theory import reals
from neurodrift.theory.kernel import models
from neurodrift.theory.kernel.models import MODELS, Gene, Model
from neurodrift.theory.kernel.terms import Refused, Term, require

State = tuple[int, ...]
Times = Callable[[State], float]
_MOST_STATES, _ONLINE_RUNS, _ONLINE_CAP = 2000, 200, 20_000
_LEAST_CHANCE = Fraction(1, 10**50)  # so that no product of chances is lost in floats
MODEL_OF = {
    operator: model for model in MODELS for operator in (model.time_operator, model.finite_operator)
}
SAMPLING_ERROR = Fraction(1, 2)  # some five standard errors of an online time
_SOLVING_ERROR = Fraction(1, 10**9)  # far more than that of solving in floats


def relative_error(model: Model) -> Fraction:
    return SAMPLING_ERROR if model.is_online else _SOLVING_ERROR


def expected(
    model: Model,
    parameters: Mapping[Term, Any],
    loss: Callable[[State], Any],
    is_target: Callable[[State], bool],
) -> Times:
    """Solved in floats. Online, where the state holds every point, it is a seeded sample's mean."""
    r = int(parameters[models.r])
    rate = Fraction(parameters[models.p])
    require(r >= 1 and 0 <= rate <= 1, "A time needs r ≥ 1 and a rate from 0 to 1.")
    require(
        rate in (0, 1) or min(rate, 1 - rate) >= _LEAST_CHANCE,
        "A time is not tested at a rate within 10^-50 of 0 or 1. Give the statement other cases.",
    )
    states = list(product(range(r + 1), repeat=len(model.genes)))
    require(len(states) <= _MOST_STATES, f"A time is tested on at most {_MOST_STATES} states.")
    proposals: Any = np.ones((1, 1))
    for gene in model.genes:
        proposals = np.kron(proposals, _proposals(gene, r, rate))
    target = np.array(list(map(is_target, states)), bool)
    if model.is_online:
        return cache(lambda state: _sampled(proposals, target, state[0]))
    levels = _levels(list(map(loss, states)))
    moves = proposals * (levels[None, :] <= levels[:, None])
    return dict(zip(states, _solved(moves, target, levels).tolist(), strict=True)).__getitem__


def _levels(losses: list[Any]) -> NDArray[np.int64]:
    """For each loss, how many distinct ones are smaller."""
    levels = np.zeros(len(losses), np.int64)
    for lower, higher in pairwise(sorted(range(len(losses)), key=losses.__getitem__)):
        levels[higher] = levels[lower] + reals.compare(losses[higher], losses[lower])
    return levels


def _proposals(gene: Gene, r: int, rate: Fraction) -> NDArray[np.float64]:
    modulus = r + (gene is models.bend)
    weights = np.ones(1) if gene.is_local else 1 / np.arange(1, r + 1)
    matrix = float(1 - rate) * np.eye(r + 1)
    values = np.arange(r + 1)
    for (index, weight), sign in product(enumerate(weights / weights.sum()), (1, -1)):
        matrix[values, (values + sign * (index + 1)) % modulus] += float(rate) * weight / 2
    return matrix


def _leading_to(states: NDArray[np.bool_], edges: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """These states, and all from which a path leads to one of them."""
    while (more := states | edges[:, states].any(axis=1)).sum() > states.sum():
        states = more
    return states


def _solved(
    moves: NDArray[np.float64], target: NDArray[np.bool_], levels: NDArray[np.int64]
) -> NDArray[np.float64]:
    """The expected times. States are eliminated without subtracting, so rare moves keep their
    digits (after Grassmann, Taksar and Heyman)."""
    edges = (moves > 0) & ~target[:, None]
    can_miss = _leading_to(~_leading_to(target, edges), edges)
    is_left = ~(can_miss | target)
    order = [state for state in np.argsort(-levels) if is_left[state]]
    moves = moves.copy()
    waits = np.ones(len(moves))  # until the next move to a state that is not eliminated
    for state in order:
        is_left[state] = False
        moves[state, state] = 0
        leaving = moves[state].sum()
        moves[state] /= leaving
        waits[state] /= leaving
        (sources,) = np.nonzero(is_left & (moves[:, state] > 0))
        waits[sources] += moves[sources, state] * waits[state]
        moves[sources] += np.outer(moves[sources, state], moves[state])
        moves[sources, state] = 0
    times = np.zeros(len(moves))
    for state in reversed(order):
        times[state] = waits[state] + moves[state] @ times
    return np.where(can_miss, np.inf, times)


def _sampled(proposals: NDArray[np.float64], target: NDArray[np.bool_], start: int) -> float:
    """The NA on Half, with one new point in each iteration."""
    if not _leading_to(target, proposals > 0)[start]:
        return np.inf
    rng, r = np.random.default_rng(start), len(target) - 1
    normals, cumulative = 2 * np.pi * np.arange(r + 1) / r, proposals.cumsum(axis=1)
    angles, mistakes = np.full(_ONLINE_RUNS, start), np.zeros((_ONLINE_RUNS, r + 1), np.int64)
    total = 0
    for _ in range(_ONLINE_CAP):
        angles, mistakes = angles[~target[angles]], mistakes[~target[angles]]
        if not len(angles):
            return total / _ONLINE_RUNS
        total, runs = total + len(angles), np.arange(len(angles))
        points = 2 * np.pi * rng.random((len(angles), 1))
        mistakes += (np.cos(points - normals) >= 0) != (points <= np.pi)
        children = (cumulative[angles, :-1] < rng.random((len(angles), 1))).sum(axis=1)
        angles = np.where(mistakes[runs, children] <= mistakes[runs, angles], children, angles)
    raise Refused(
        f"An online time is not tested where a run takes over {_ONLINE_CAP} iterations. Give the "
        "statement other cases."
    )
