"""Draws the move of one gene, in compiled code: a step length with a fair sign.

A gene is an integer of a (1+1) algorithm's search point. The length is from 1 to r, and comes from
one of three kinds of mutation operator:

- By weight, it is drawn by rejection from cells, which are ranges of lengths with bounds on their
  weights. A cell is picked in proportion to its width times its ceiling, the upper bound.
- By sampler, it is read from a buffer that a user's sampler fills.
- By state, it depends on how the gene's earlier steps went, so it cannot be drawn ahead. The gene
  gets a ticket instead: a signed random number, which becomes a move when its iteration is due.

A user's function is called by `call_c_function(address, integer, float, float)`, which gives NaN if
it raised. Compiled code cannot raise, so a move of 0 or a result of False reports such a fault.
A word is a uint64. `rarely(x)` is x, with a hint to the compiler that it is seldom true.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurodrift.impl import operators, streams
from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.insides.instructions import call_c_function, rarely, stack_words
from neurodrift.impl.jit import ONE, compiled_helper, entry_point, inlined
from neurodrift.impl.simulator.cells import Cells

# The kinds of operator.
BY_WEIGHT = 0
BY_SAMPLER = 1
BY_STATE = 2

# A length is accepted if a uniform height up to its cell's ceiling is below its weight. The height
# is drawn in two stages: first one of this many slices, and the place in the slice only if needed.
_SLICES = 1 << 10
_CELL = np.dtype(
    [
        ("low", "i8"),  # its first length
        ("mask", "i8"),  # its width less 1, which picks a length from a random word
        ("ceiling", "f8"),  # no weight in it is larger
        ("sure_slices", "i8"),  # how many of the lowest slices are below all of its weights
    ]
)
_LEAST_GUIDE_SIZE = 1 << 11  # small enough to stay in the processor's cache

# The last two entries of a sampler's buffer.
_NEXT = -2  # the index of the next length to use
_FILLED = -1  # how many lengths the buffer has, which is 0 when a run begins

# The built-in self-adjusting operator, whose state is a step size. It is compiled in and not called
# through an address, since numba cannot cache the functions that are made for such calls.
_step_within_size = inlined(operators.step_within_size)
_next_size = inlined(operators.next_size)


class Steps(NamedTuple):
    """An operator as compiled code reads it. One type serves all kinds, so one loop does too."""

    kind: int
    r: int  # the longest step

    # BY_WEIGHT
    cells: NDArray[np.void] = np.empty(0, _CELL)
    cumulative: Floats = np.ones(1)  # the cells' cumulative chances, times the guide's length
    guide: NDArray[np.uint32] = np.empty(0, np.uint32)  # at i: the first cell that ends above i
    exponent: float = 0.0  # of a power law
    weight_address: int = 0  # of the user's weight, or 0 for a power law

    # BY_SAMPLER
    refill_address: int = 0  # of `refill(run, is_new_run)`, which returns how many lengths it drew
    buffer: Ints = np.zeros(2, np.int64)  # those lengths, and the entries _NEXT and _FILLED

    # BY_STATE. The addresses are 0 for the built-in self-adjusting operator.
    step_address: int = 0
    update_address: int = 0
    first_state: Floats = np.empty(0)  # with which each gene begins a run


def weighted_steps(law: Cells, r: int, exponent: float, weight_address: int) -> Steps:
    """Return the tables from which `draw_move` draws lengths with the law of these cells.

    The weights are those of the user's function at `weight_address`, or ℓ^−exponent if that is 0.
    """
    sure_slices = np.floor(law.floor / law.ceiling * _SLICES)
    records = np.rec.fromarrays([law.low, law.width - 1, law.ceiling, sure_slices], _CELL)
    guide_size = max(_LEAST_GUIDE_SIZE, 1 << len(records).bit_length())
    cumulative = law.envelope * guide_size
    return Steps(
        BY_WEIGHT,
        r,
        cells=np.asarray(records).view(_CELL),
        cumulative=cumulative,
        guide=np.searchsorted(cumulative, np.arange(guide_size), "right").astype(np.uint32),
        exponent=exponent,
        weight_address=weight_address,
    )


@inlined
def reset_operator(steps: Steps, states: Floats) -> None:
    """Begin a run: empty a sampler's buffer, and give each gene's row of `states` its start."""
    if steps.kind == BY_SAMPLER:
        steps.buffer[_NEXT] = 0
        steps.buffer[_FILLED] = 0
    for gene in range(len(states)):
        for slot in range(len(steps.first_state)):
            states[gene, slot] = steps.first_state[slot]


@inlined
def draw_move(steps: Steps, stream: streams.Stream, envelope_share: float, run: int) -> int:
    """Return a signed step, or a ticket for an operator with state, or 0 if the operator failed.

    By weight, the step comes from the first cells only, which together are picked with the chance
    `envelope_share`. They hold the steps that move a gene least. `run` seeds a user's sampler.
    """
    # The word's top 53 bits give the cell or the ticket, 10 the slice, and the last one the sign.
    bits = streams.next_word(stream)
    if rarely(steps.kind == BY_SAMPLER):
        return _apply_sign(_next_from_buffer(steps.refill_address, steps.buffer, run), bits)
    if steps.kind == BY_STATE:
        return _apply_sign(streams.top_53_bits(bits) + 1, bits)  # + 1, since a ticket is never 0
    while True:
        # Pick a cell by inversion. The guide nearly always points at it, or at the one before.
        u = streams.top_53_bits(bits) * (envelope_share * len(steps.guide) * 2.0**-53)
        index = np.uint64(steps.guide[np.uint64(np.int64(u))])
        index += np.uint64(steps.cumulative[index] <= u)  # spares a badly predicted branch
        while rarely(steps.cumulative[index] <= u):
            index += ONE
        cell = steps.cells[index]

        # Pick a length in the cell, and accept it with the chance weight/ceiling.
        length = cell["low"] + (np.int64(streams.next_word(stream)) & cell["mask"])
        height = np.int64(bits >> ONE) & (_SLICES - 1)  # in slices, rounded down
        if not rarely(height >= cell["sure_slices"]):
            return _apply_sign(length, bits)
        chance = _weight(steps.weight_address, steps.exponent, length, steps.r) / cell["ceiling"]
        if not 0 <= chance <= 1 + 1e-9:  # the weight failed, or is above the ceiling
            return 0
        if height + streams.uniform(stream) < chance * _SLICES:
            return _apply_sign(length, bits)
        bits = streams.next_word(stream)


@inlined
def resolve_tickets(steps: Steps, states: Floats, moves: Ints, gene_count: streams.Word) -> bool:
    """Turn each ticket in `moves` into a signed step, by its gene's row of `states`.

    The operator's length is rounded down, and is at most r. A gene that does not mutate has a 0,
    which stays. Returns False if the operator failed.
    """
    r = float(steps.r)
    for gene in range(gene_count):
        ticket = moves[gene]
        u = (abs(ticket) - 1) * 2.0**-53
        if rarely(steps.step_address != 0):
            length = (
                call_c_function(steps.step_address, _row_address(states, gene), u, r)
                if ticket
                else 1.0
            )
            if not (length >= 1 and length - r < 1):  # NaN fails too, and r + 1 could round to r
                return False
        else:
            length = _step_within_size(states[gene, 0], u, r)
        moves[gene] = min(int(length), steps.r) * np.sign(ticket)
    return True


@inlined
def update_operator(
    steps: Steps, states: Floats, moves: Ints, gene_count: streams.Word, outcome: int
) -> bool:
    """Update the state of each gene that moved, by how the offspring compared with its parent.

    `outcome` is 1, 0 or −1 for better, equal or worse. Returns False if the operator failed.
    """
    r = float(steps.r)
    for gene in range(gene_count):
        if rarely(steps.update_address != 0):
            state = _row_address(states, gene)  # which the user's function overwrites
            if moves[gene] and math.isnan(
                call_c_function(steps.update_address, state, float(outcome), r)
            ):
                return False
        else:
            # Both sizes are computed and one is picked, since a branch would be a coin toss.
            old_and_new = (states[gene, 0], _next_size(states[gene, 0], float(outcome), r))
            states[gene, 0] = old_and_new[np.uint64(moves[gene] != 0)]
    return True


@entry_point
def draw_many(steps: Steps, key: int, out: Ints, states: Floats) -> None:
    """Fill `out` with moves of one gene whose state stays as it begins, and 0 for each fault.

    `key` is the seed, and `states` is room for the one row of the gene's state.
    """
    stream = stack_words(1)  # a pointer to one word, the state of the random generator
    stream[0] = streams.initial_state(key, 0)
    reset_operator(steps, states)
    for index in range(len(out)):
        out[index] = draw_move(steps, stream, 1.0, 0)  # from all cells, as in run 0
        has_ticket = steps.kind == BY_STATE
        if has_ticket and not resolve_tickets(steps, states, out[index : index + 1], ONE):
            out[index] = 0


@entry_point
def tabulate(weight_address: int, lengths: Floats, r: float, out: Floats) -> None:
    """Fill `out` with the user's weight of each of the lengths, or NaN where it fails."""
    for index in range(len(out)):
        out[index] = call_c_function(weight_address, 0, lengths[index], r)


@inlined
def _apply_sign(length: int, bits: streams.Word) -> int:
    """Return −length if the word's last bit is set, and else the length, without a branch."""
    mask = -(np.int64(bits) & 1)  # all ones or 0. In two's complement, −x is ~x + 1.
    return int((length ^ mask) - mask)


@inlined
def _row_address(states: Floats, gene: streams.Word) -> int:
    """Return the address in memory of a gene's row of `states`."""
    return int(np.int64(states.ctypes.data) + np.int64(gene) * states.strides[0])


@compiled_helper
def _weight(address: int, exponent: float, length: int, r: int) -> float:
    """Return the user's weight of a length, or the power law's if the address is 0."""
    if address:
        return float(call_c_function(address, 0, float(length), float(r)))
    return 1 / length if exponent == 1 else float(float(length) ** -exponent)


@compiled_helper
def _next_from_buffer(refill_address: int, buffer: Ints, run: int) -> int:
    """Return the sampler's next length, or 0 if it failed. An exhausted buffer is refilled."""
    if buffer[_NEXT] == buffer[_FILLED]:
        is_new_run = 1.0 if buffer[_FILLED] == 0 else 0.0
        count = call_c_function(refill_address, run, is_new_run, 0.0)
        if math.isnan(count):
            return 0
        buffer[_NEXT] = 0
        buffer[_FILLED] = int(count)
    buffer[_NEXT] += 1
    return int(buffer[buffer[_NEXT] - 1])
