"""Drawing one signed step, compiled. A step of 0 reports a fault of the operator."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurodrift.impl import operators, streams
from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.insides.instructions import call, local_words, rarely
from neurodrift.impl.jit import ONE, entry, helper, inlined

BY_WEIGHT, BY_SAMPLER, BY_STATE = range(3)
# A height's first bits put it in one of these slices of `ceiling`. In the lowest `sure` of them it
# is accepted without computing the weight.
SLICES = 1 << 10
CELL = np.dtype([("low", "i8"), ("mask", "i8"), ("ceiling", "f8"), ("sure", "i8")])
# The self-adjusting operator is compiled in, since numba cannot cache what `callbacks` makes.
_step_within_size, _next_size = inlined(operators.step_within_size), inlined(operators.next_size)


class Steps(NamedTuple):
    kind: int
    r: int
    # BY_WEIGHT
    cells: NDArray[np.void] = np.empty(0, CELL)
    cumulative: Floats = np.ones(1)  # ends at the guide's length
    guide: NDArray[np.uint32] = np.empty(0, np.uint32)  # where to start looking in `cumulative`
    exponent: float = 0.0
    weight: int = 0  # an address, or 0 for a power law
    # BY_SAMPLER: `refill(run, is_first)` renews `drawn`, and returns how many it drew.
    refill: int = 0
    drawn: Ints = np.zeros(2, np.int64)  # ends with the next index to use, and the count
    # BY_STATE: addresses, or 0 for the self-adjusting operator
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
def move(steps: Steps, stream: streams.Stream, share: float, run: int) -> int:
    """A step from the cells that make up the first `share` of `cumulative`.

    An operator with state gets a ticket instead, which becomes a step when it is due.
    """
    bits = streams.word(stream)  # 53 for the cell or the ticket, 10 for the height, 1 for the sign
    if rarely(steps.kind == BY_SAMPLER):
        return _signed(_next_drawn(steps.refill, steps.drawn, run), bits)
    if steps.kind == BY_STATE:
        return _signed(streams.mantissa(bits) + 1, bits)
    while True:
        u = streams.mantissa(bits) * (share * len(steps.guide) * 2.0**-53)
        index = np.uint64(steps.guide[np.uint64(np.int64(u))])
        index += np.uint64(steps.cumulative[index] <= u)  # spares a badly predicted branch
        while rarely(steps.cumulative[index] <= u):
            index += ONE
        cell = steps.cells[index]
        length = cell["low"] + (np.int64(streams.word(stream)) & cell["mask"])
        height = np.int64(bits >> ONE) & (SLICES - 1)
        if not rarely(height >= cell["sure"]):
            return _signed(length, bits)
        chance = _weight(steps.weight, steps.exponent, length, steps.r) / cell["ceiling"]
        if not 0 <= chance <= 1 + 1e-9:
            return 0
        if height + streams.uniform(stream) < chance * SLICES:
            return _signed(length, bits)
        bits = streams.word(stream)


@inlined
def resolve_tickets(steps: Steps, states: Floats, moves: Ints, size: streams.Word) -> bool:
    """Turn each gene's ticket, if it has one, into a step. False if the operator failed."""
    r = float(steps.r)
    for gene in range(size):
        ticket = moves[gene]
        u = (abs(ticket) - 1) * 2.0**-53
        if rarely(steps.step != 0):
            length = call(steps.step, _address(states, gene), u, r) if ticket else 1.0
            if not (length >= 1 and length - r < 1):
                return False
        else:
            length = _step_within_size(states[gene, 0], u, r)
        moves[gene] = min(int(length), steps.r) * np.sign(ticket)
    return True


@inlined
def learn(steps: Steps, states: Floats, moves: Ints, size: streams.Word, outcome: int) -> bool:
    """Tell an operator with state how its steps went. False if it raised."""
    r = float(steps.r)
    for gene in range(size):
        if rarely(steps.update != 0):
            address = _address(states, gene)
            if moves[gene] and math.isnan(call(steps.update, address, float(outcome), r)):
                return False
        else:
            sizes = states[gene, 0], _next_size(states[gene, 0], float(outcome), r)
            states[gene, 0] = sizes[np.uint64(moves[gene] != 0)]  # a branch would be a coin toss
    return True


@entry
def draw_many(steps: Steps, key: int, out: Ints, states: Floats) -> None:
    """Moves of one gene, whose state stays as it begins."""
    stream = local_words(1)
    stream[0] = streams.seeded(key, 0)
    begin_run(steps, states)
    for index in range(len(out)):
        out[index] = move(steps, stream, 1.0, 0)
        if steps.kind == BY_STATE and not resolve_tickets(
            steps, states, out[index : index + 1], ONE
        ):
            out[index] = 0


@entry
def tabulate(weight: int, lengths: Floats, r: float, out: Floats) -> None:
    for index in range(len(out)):
        out[index] = call(weight, 0, lengths[index], r)


@inlined
def _signed(length: int, bits: streams.Word) -> int:
    """Negative if the last bit is set, without a branch."""
    sign = -(np.int64(bits) & 1)
    return int((length ^ sign) - sign)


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
