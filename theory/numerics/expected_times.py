"""The expected times of the models that proofs speak of, at a small size r, for tests on numbers.

A model is a (1+1) algorithm whose genes are whole numbers from 0 to r. Each gene mutates with the
rate p, by a step of ±ℓ around its cycle: ℓ = 1 if the gene is local, and else ℓ has the weight 1/ℓ.

The times come from a transition matrix that is built here, so they share no code with a proof. An
offline model selects by its true loss, and is solved in floats. An online model selects by its
mistakes on all the random points seen so far, so its time is the mean of seeded runs.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from neurodrift.theory.kernel import models
from neurodrift.theory.kernel.models import MODELS, Gene, Model
from neurodrift.theory.kernel.terms import Refused, Term, require
from neurodrift.theory.reals import compare

State = tuple[int, ...]  # a value from 0 to r for each gene
TimeByState = Callable[[State], float]  # the expected time from each start
_Floats = NDArray[np.float64]
_Bools = NDArray[np.bool_]

MODEL_BY_TIME_OPERATOR = {
    operator: model for model in MODELS for operator in (model.time_operator, model.finite_operator)
}
SAMPLING_ERROR = Fraction(1, 2)  # relative, and some five standard errors of an online time
_SOLVING_ERROR = Fraction(1, 10**9)  # far more than that of solving in floats
_MOST_STATES = 2000
_LEAST_CHANCE = Fraction(1, 10**50)  # so that no product of chances is lost in floats
_ONLINE_RUNS = 200
_MOST_ONLINE_ITERATIONS = 20_000


def relative_time_error(model: Model) -> Fraction:
    """Return the relative error that the model's expected times may have."""
    return SAMPLING_ERROR if model.is_online else _SOLVING_ERROR


def expected_times(
    model: Model,
    parameters: Mapping[Term, Fraction | int],
    loss: Callable[[State], Fraction | int],
    is_target: Callable[[State], bool],
) -> TimeByState:
    """Return the function from a start to the expected time until the target.

    The time is infinite where the target can be missed. `parameters` has r and the mutation rate p.
    Raise `Refused` if they make no sense, or are beyond what can be solved in floats.
    """
    r = int(parameters[models.r])
    rate = Fraction(parameters[models.p])
    require(r >= 1 and 0 <= rate <= 1, "A time needs r ≥ 1 and a rate from 0 to 1.")
    require(
        rate in (0, 1) or min(rate, 1 - rate) >= _LEAST_CHANCE,
        "A time is not tested at a rate within 10^-50 of 0 or 1. Give the statement other cases.",
    )
    state_count = (r + 1) ** len(model.genes)
    require(state_count <= _MOST_STATES, f"A time is tested on at most {_MOST_STATES} states.")
    states = list(product(range(r + 1), repeat=len(model.genes)))

    # The genes mutate independently, so the matrix for all of them is a Kronecker product.
    mutation: _Floats = np.ones((1, 1))
    for gene in model.genes:
        mutation = np.asarray(np.kron(mutation, _mutation_matrix(gene, r, rate)), np.float64)
    target = np.array([is_target(state) for state in states], bool)
    if model.is_online:
        return cache(lambda state: _sample_online_time(mutation, target, start=state[0]))

    levels = _loss_levels([loss(state) for state in states])
    is_accepted = levels[None, :] <= levels[:, None]  # by parent, and then by offspring
    times = _solve_times(mutation * is_accepted, target, levels)
    time_by_state = dict(zip(states, times.tolist(), strict=True))
    return lambda state: time_by_state[state]


def _loss_levels(losses: Sequence[Fraction | int]) -> NDArray[np.int64]:
    """Return for each loss how many distinct losses are smaller."""
    levels = np.zeros(len(losses), np.int64)
    ascending = sorted(range(len(losses)), key=lambda index: losses[index])
    for lower, higher in pairwise(ascending):
        levels[higher] = levels[lower] + compare(losses[higher], losses[lower])  # 0 on a tie, or 1
    return levels


def _mutation_matrix(gene: Gene, r: int, rate: Fraction) -> _Floats:
    """Return the chances that mutation takes the gene from a row's value to a column's."""
    # An angle of r is a full turn, and so the same as 0. The bend has r + 1 distinct values.
    modulus = r + 1 if gene is models.bend else r
    weights = np.ones(1) if gene.is_local else 1 / np.arange(1, r + 1)  # of the lengths 1, 2, ...
    matrix = float(1 - rate) * np.eye(r + 1)
    values = np.arange(r + 1)
    for length, chance in enumerate(weights / weights.sum(), start=1):
        for step in (length, -length):
            matrix[values, (values + step) % modulus] += float(rate) * chance / 2
    return matrix


def _can_reach(goals: _Bools, edges: _Bools) -> _Bools:
    """Return for each state whether it is one of the goals, or has a path to one of them.

    `edges[i, j]` says whether the state i can move to the state j.
    """
    reaches = goals
    while True:
        extended = reaches | edges[:, reaches].any(axis=1)
        if extended.sum() == reaches.sum():
            return reaches
        reaches = extended


def _solve_times(moves: _Floats, target: _Bools, levels: NDArray[np.int64]) -> _Floats:
    """Return the expected time from each state, given the chances of the accepted moves.

    `moves[i, j]` is the chance to go from i to j, and `levels` ranks the states by loss. States are
    eliminated one by one, the worst first. Nothing is subtracted, so rare moves keep their digits
    (after Grassmann, Taksar and Heyman).
    """
    edges = (moves > 0) & ~target[:, None]
    is_trapped = ~_can_reach(target, edges)
    can_miss = _can_reach(is_trapped, edges)
    remains = ~(can_miss | target)
    order = [state for state in np.argsort(-levels) if remains[state]]

    moves = moves.copy()
    waits = np.ones(len(moves))  # the expected time until a move to a state that is not eliminated
    for state in order:
        remains[state] = False
        # Condition on leaving the state.
        moves[state, state] = 0
        chance_to_leave = moves[state].sum()
        moves[state] /= chance_to_leave
        waits[state] /= chance_to_leave
        # A move into the state becomes its wait, and then one of the moves out of it.
        (sources,) = np.nonzero(remains & (moves[:, state] > 0))
        waits[sources] += moves[sources, state] * waits[state]
        moves[sources] += np.outer(moves[sources, state], moves[state])
        moves[sources, state] = 0

    times = np.zeros(len(moves))
    for state in reversed(order):
        times[state] = waits[state] + moves[state] @ times
    return np.where(can_miss, np.inf, times)


def _sample_online_time(mutation: _Floats, target: _Bools, start: int) -> float:
    """Return the mean time of seeded runs of the online algorithm, from the angle gene `start`.

    The problem labels the upper half of the circle positive, and the neuron is a half-plane. Each
    iteration draws one new point, and selection counts the mistakes on all points so far. The time
    is infinite if no mutations lead to the target. Raise `Refused` if a run takes too long.
    """
    if not _can_reach(target, mutation > 0)[start]:
        return np.inf
    rng = np.random.default_rng(start)
    r = len(target) - 1
    directions = 2 * np.pi * np.arange(r + 1) / r  # of the neuron, for each value of the gene
    cumulative_chances = mutation.cumsum(axis=1)
    angles = np.full(_ONLINE_RUNS, start)  # the gene of each unfinished run
    mistakes = np.zeros((_ONLINE_RUNS, r + 1), np.int64)  # by run, and by value of the gene
    total_time = 0
    for _ in range(_MOST_ONLINE_ITERATIONS):
        is_unfinished = ~target[angles]
        angles = angles[is_unfinished]
        mistakes = mistakes[is_unfinished]
        if not len(angles):
            return total_time / _ONLINE_RUNS
        total_time += len(angles)

        points = 2 * np.pi * rng.random((len(angles), 1))
        mistakes += (np.cos(points - directions) >= 0) != (points <= np.pi)
        # Draw each offspring by inverting the cumulative chances in its parent's row.
        children = (cumulative_chances[angles, :-1] < rng.random((len(angles), 1))).sum(axis=1)
        runs = np.arange(len(angles))
        angles = np.where(mistakes[runs, children] <= mistakes[runs, angles], children, angles)
    raise Refused(
        f"An online time is not tested where a run takes over {_MOST_ONLINE_ITERATIONS} "
        "iterations. Give the statement other cases."
    )
