"""The algorithm BINA on the problem Quarter as someone else might write it, mistakes included.

It shares no code with neurodrift. A neuron's two genes, its angle and its bend, give the middle and
the width of an arc, which should cover the first quarter of the circle. Lengths on the circle are
whole numbers, in units of π/(4r).
"""

import random
from functools import cache
from itertools import accumulate

_STEP_WEIGHTS = {
    "harmonic": lambda length: 1 / length,
    "uniform": lambda length: 1,
    "local": lambda length: 1 if length == 1 else 0,
}


@cache
def _losses(r):
    """Return how much of the circle is classified wrongly, by angle and then by bend."""
    circle = 8 * r
    quarter = 2 * r

    def loss(angle, bend):
        left = 8 * angle - 4 * bend
        right = 8 * angle + 4 * bend
        starts = (-circle, 0, circle)  # of the quarter, as the arc may wrap around
        overlap = sum(max(0, min(right, start + quarter) - max(left, start)) for start in starts)
        return (right - left) + quarter - 2 * overlap

    return [[loss(angle, bend) for bend in range(r + 1)] for angle in range(r)]


@cache
def _least_loss(r):
    return min(map(min, _losses(r)))


@cache
def _cumulative_weights(r, steps):
    return list(accumulate(map(_STEP_WEIGHTS[steps], range(1, r + 1))))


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
    """Return the runtime, or else the cap. A run that is cut off takes longer than cap − 1.

    The defaults are right, and any other value from `rate` on is a mistake. `strict` keeps only
    offspring that are better, an idle iteration mutates no gene, and the count begins at `first`.
    """
    rng = random.Random(seed)
    loss = _losses(r)
    least_loss = _least_loss(r)
    weights = _cumulative_weights(r, steps)

    def draw_step():
        return rng.choice((-1, 1)) * rng.choices(range(1, r + 1), cum_weights=weights)[0]

    angle = rng.randint(0, r) % r
    bend = rng.randint(0, r)
    time = first
    while loss[angle][bend] > least_loss and time < cap:
        angle_step = draw_step() if rng.random() < rate else 0
        bend_step = draw_step() if rng.random() < rate and bend_mutates else 0
        if counts_idle or angle_step or bend_step:
            time += 1
        new_angle = (angle + angle_step) % r
        new_bend = (bend + bend_step) % (r + 1)
        gain = loss[angle][bend] - loss[new_angle][new_bend]
        if gain > 0 or (gain == 0 and not strict):
            angle = new_angle
            bend = new_bend
    return time


def table(sizes, runs, seed=0, cap=5000, **mistake):
    """Return runs of `bina` at these sizes as the text of a CSV file."""
    lines = ["r,time,censored"]
    for r in sizes:
        times = (bina(r, f"{seed} {r} {run}", cap, **mistake) for run in range(runs))
        lines += [f"{r},{min(time, cap - 1)},{time >= cap}" for time in times]
    return "\n".join(lines)
