"""Drawing one step length, compiled. A length of 0 reports a fault of the operator."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.jit import call, entry, helper, inlined, local_word
from neurodrift.impl.simulator import streams

BY_WEIGHT, BY_SAMPLER, BY_STATE = range(3)
# A height below `sure`, as a share of `ceiling`, is accepted without computing the weight.
CELL = np.dtype([("low", "i8"), ("width", "i8"), ("mask", "i8"), ("ceiling", "f8"), ("sure", "f8")])


class Steps(NamedTuple):
    kind: int
    r: int
    # BY_WEIGHT
    cells: NDArray[np.void] = np.empty(0, CELL)
    cumulative: Floats = np.ones(1)
    guide: NDArray[np.uint32] = np.empty(0, np.uint32)  # where to start looking in `cumulative`
    exponent: float = 0.0
    weight: int = 0  # an address, or 0 for a power law
    # BY_SAMPLER: `refill(run, is_first)` renews `drawn`, and returns how many it drew.
    refill: int = 0
    drawn: Ints = np.zeros(2, np.int64)  # ends with the next index to use, and the count
    # BY_STATE
    step: int = 0
    update: int = 0
    first_state: Floats = np.empty(0)


@inlined
def begin_run(steps: Steps, states: Floats) -> None:
    if steps.kind == BY_SAMPLER:
        steps.drawn[-2] = steps.drawn[-1] = 0
    for gene in range(len(states)):
        for slot in range(len(steps.first_state)):
            states[gene, slot] = steps.first_state[slot]


@inlined
def length(
    steps: Steps, stream: streams.Stream, share: float, run: int, states: Floats, gene: streams.Word
) -> int:
    """A length from the cells that make up the first `share` of `cumulative`."""
    if steps.kind == BY_SAMPLER:
        return _next_drawn(steps.refill, steps.drawn, run)
    if steps.kind == BY_STATE:
        value = call(steps.step, _address(states, gene), streams.uniform(stream), float(steps.r))
        return min(int(value), steps.r) if value >= 1 and value - 1 < steps.r else 0
    while True:
        u = streams.uniform(stream) * share
        index = np.uint64(steps.guide[np.uint64(np.int64(u * len(steps.guide)))])
        index += np.uint64(steps.cumulative[index] <= u)  # spares a badly predicted branch
        while steps.cumulative[index] <= u:
            index += np.uint64(1)
        cell = steps.cells[index]
        offset, height = np.int64(streams.word(stream)) & cell["mask"], streams.uniform(stream)
        if offset >= cell["width"]:
            continue
        drawn = cell["low"] + offset
        if height < cell["sure"]:
            return int(drawn)
        weight = _weight(steps.weight, steps.exponent, drawn, steps.r) / cell["ceiling"]
        if not 0 <= weight <= 1 + 1e-9:
            return 0
        if height < weight:
            return int(drawn)


@inlined
def learn(steps: Steps, states: Floats, gene: streams.Word, outcome: int) -> bool:
    """Tell an operator with state how its step went. False if it raised."""
    return not math.isnan(
        call(steps.update, _address(states, gene), float(outcome), float(steps.r))
    )


@entry
def draw_many(steps: Steps, key: int, out: Ints, states: Floats) -> None:
    stream = local_word()
    stream[0] = streams.seeded(key, 0)
    begin_run(steps, states)
    for index in range(len(out)):
        out[index] = length(steps, stream, 1.0, 0, states, 0)


@entry
def tabulate(weight: int, lengths: Floats, r: float, out: Floats) -> None:
    for index in range(len(out)):
        out[index] = call(weight, 0, lengths[index], r)


@inlined
def _address(states: Floats, gene: streams.Word) -> int:
    return int(np.int64(states.ctypes.data) + np.int64(gene) * states.strides[0])


@helper
def _weight(address: int, exponent: float, step: int, r: int) -> float:
    if address:
        return float(call(address, 0, float(step), float(r)))
    return 1 / step if exponent == 1 else float(float(step) ** -exponent)


@helper
def _next_drawn(refill: int, drawn: Ints, run: int) -> int:
    if drawn[-2] == drawn[-1]:
        count = call(refill, run, 1.0 if drawn[-1] == 0 else 0.0, 0.0)
        if math.isnan(count):
            return 0
        drawn[-2], drawn[-1] = 0, int(count)
    drawn[-2] += 1
    return int(drawn[drawn[-2] - 1])
