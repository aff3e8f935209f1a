"""BINA as a process, against the same chain written as a Python function for stormvogel."""

from collections import defaultdict
from functools import cache, partial
from itertools import product
from statistics import median

import examples
import numpy as np
import pytest
import stormvogel
import timing
from stormvogel import bird

from neurodrift import exact

R = 32


def gene_moves(r):
    """Return (change, chance) for each outcome of one gene's draws, as a user works them out."""
    total = sum(1 / length for length in range(1, r + 1))
    changes = [sign * length for length, sign in product(range(1, r + 1), (1, -1))]
    return [(0, 2 / 3), *((change, 1 / (6 * abs(change) * total)) for change in changes)]


def merge_equal_moves(moves, modulus):
    law = defaultdict(float)
    for change, chance in moves:
        law[change % modulus] += chance
    return law.items()


def times_by_stormvogel(r, tuned):
    """Return each state's expected time, by the state's text.

    Untuned, it does what the process does. Tuned, it merges equal steps and caches losses.
    """
    states = list(product(range(r), range(r + 1)))
    angle_moves = gene_moves(r)
    bend_moves = gene_moves(r)
    error = partial(examples.error, r=r)
    if tuned:
        angle_moves = merge_equal_moves(angle_moves, r)
        bend_moves = merge_equal_moves(bend_moves, r + 1)
        error = cache(error)

    def transitions(parent):
        if parent == "start":
            return [(1 / len(states), state) for state in states]
        law = defaultdict(float)
        for (turn, turn_chance), (bend, bend_chance) in product(angle_moves, bend_moves):
            offspring = (parent[0] + turn) % r, (parent[1] + bend) % (r + 1)
            survivor = offspring if error(offspring) <= error(parent) else parent
            law[survivor] += turn_chance * bend_chance
        return [(chance, state) for state, chance in law.items()]

    def labels(state):
        return ["target"] if state != "start" and error(state) == 0 else []

    model = bird.build_bird(
        transitions,
        "start",
        rewards=lambda state: {"time": 1},
        labels=labels,
        friendly_names=str,
        modeltype=stormvogel.ModelType.DTMC,
    )
    result = stormvogel.model_checking(model, 'R=? [F "target"]')
    return {state.friendly_name: result.at(state) for state in model.states}


@pytest.mark.parametrize("tuned", [False, True])
def test_speed_against_stormvogel(figure, tuned):
    (row,) = exact(examples.bina, R).rows  # which compiles
    answers = []
    peer_seconds = []
    exact_seconds = []
    for _ in range(3):
        peer_seconds.append(timing.seconds(lambda: answers.append(times_by_stormvogel(R, tuned))))
        exact_seconds.append(timing.seconds(lambda: exact(examples.bina, R)))
    ratio = median(np.divide(peer_seconds, exact_seconds))
    figure(
        f"{'tuned' if tuned else 'plain'} stormvogel / exact, BINA as a process at r = {R}",
        f"{ratio:.0f} ({median(peer_seconds):.1f} s against {median(exact_seconds):.2f} s)",
    )
    # Storm iterates, by default to a relative change of 1e-6.
    peer_times = [answers[0][str(state)] for state in row.times]
    np.testing.assert_allclose(peer_times, list(row.times.values()), rtol=1e-4)
