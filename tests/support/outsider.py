"""BINA on Quarter as someone else might write it, with the usual mistakes as options.

It shares no code with neurodrift. Lengths on the circle are whole numbers, in units of π/(4r).
"""

import random
from functools import cache
from itertools import accumulate


@cache
def losses(r):
    """For each angle and bend, how much of the circle is classified wrongly."""

    def loss(angle, bend):
        left, right = 8 * angle - 4 * bend, 8 * angle + 4 * bend
        turns = (-8 * r, 0, 8 * r)
        both = sum(max(0, min(right, turn + 2 * r) - max(left, turn)) for turn in turns)
        return (right - left) + 2 * r - 2 * both

    return [[loss(angle, bend) for bend in range(r + 1)] for angle in range(r)]


@cache
def _tables(r, steps):
    weight = {"harmonic": lambda j: 1 / j, "uniform": lambda j: 1, "local": lambda j: j == 1}[steps]
    return min(map(min, losses(r))), list(accumulate(map(weight, range(1, r + 1))))


def bina(
    r,
    seed,
    cap=5000,
    rate=1 / 3,
    steps="harmonic",
    strict=False,
    bend_mutates=True,
    counts_idle=True,
    first=0,
):
    """The runtime, or the cap. A run that is cut off is one that takes longer than cap − 1."""
    rng, loss, (best, weights) = random.Random(seed), losses(r), _tables(r, steps)

    def step():
        return rng.choice((-1, 1)) * rng.choices(range(1, r + 1), cum_weights=weights)[0]

    angle, bend, time = rng.randint(0, r) % r, rng.randint(0, r), first
    while loss[angle][bend] > best and time < cap:
        turn = step() if rng.random() < rate else 0
        widen = step() if rng.random() < rate and bend_mutates else 0
        time += bool(counts_idle or turn or widen)
        new_angle, new_bend = (angle + turn) % r, (bend + widen) % (r + 1)
        if loss[new_angle][new_bend] <= loss[angle][bend] - strict:
            angle, bend = new_angle, new_bend
    return time


def table(sizes, runs, seed=0, cap=5000, **options):
    """Its runs as the text of a CSV file."""
    lines = ["r,time,censored"]
    for r in sizes:
        times = (bina(r, f"{seed} {r} {run}", cap, **options) for run in range(runs))
        lines += [f"{r},{min(time, cap - 1)},{time >= cap}" for time in times]
    return "\n".join(lines)
