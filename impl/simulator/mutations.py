"""Draws the mutations of the (1+1) loop, a block of iterations ahead.

Mutations do not depend on the search point, so they are drawn in short loops of their own, which
keep their values in registers and have no branch that a coin toss decides.

An iteration is live if it mutates some gene, and none by a step too long to be accepted. Only live
iterations are drawn, and the others are skipped. `level` is a record with their law at the present
fitness. A word is a uint64, and a threshold t stands for the chance that a random word is ≤ t.

- `later_threshold`: the chance that a gene mutates, once an earlier gene has.
- `first_threshold`: for each gene, the higher chance that it mutates if no earlier gene has.
- `envelope_share`: the part of the law of step lengths to which `draw_move` keeps, the short steps.
- `wait_scale`: 1/ln(1 − p), for the chance p that an iteration is live.
- `skip_table`: how many iterations to skip by a word's first bits, or −1 if these do not settle it.

`rarely(x)` is x, with a hint to the compiler that it is seldom true.
"""

import math
from typing import NamedTuple

import numpy as np

from neurodrift.impl import streams
from neurodrift.impl.arrays import Ints
from neurodrift.impl.insides.instructions import rarely
from neurodrift.impl.jit import ONE, ZERO, inlined
from neurodrift.impl.simulator.skipping import SKIP_TABLE_BITS
from neurodrift.impl.simulator.steps import Steps, draw_move

BLOCK_ROWS = 16  # with more, `level` lags behind the fitness, and a run's end wastes more draws


class Block(NamedTuple):
    """The mutations of the next `BLOCK_ROWS` iterations that are not skipped."""

    skipped: Ints  # for each row: how many iterations are skipped before it
    # By row and gene: a signed step, or 0 if the gene stays. For an operator with state it is a
    # signed random number, from which the step is made when its iteration is due.
    moves: Ints
    mutated: Ints  # working memory, which begins with the flat indices of the moves that are not 0


@inlined
def fill_block(
    block: Block,
    gene_count: streams.Word,
    level: np.void,
    steps: Steps,
    stream: streams.Stream,
    run: int,
) -> bool:
    """Draw a new block, in which each row mutates some gene. Returns False if the operator failed.

    The three passes draw the numbers of skipped iterations, the genes that mutate, and their moves.
    `steps` is the mutation operator, and `run` the run's number, which seeds a user's sampler.
    """
    for row in range(BLOCK_ROWS):
        block.skipped[row] = _iterations_to_skip(level, streams.next_word(stream))

    flat_moves = block.moves.flat
    envelope_share = level["envelope_share"]
    later_threshold = level["later_threshold"]
    place = ZERO  # in `flat_moves`
    mutated_count = ZERO
    for _ in range(BLOCK_ROWS):
        none_mutated = True
        for gene in range(gene_count):
            # To spare all branches, every place is written down, and counted only if it mutates.
            bits = streams.next_word(stream)
            mutates_anyway = bits <= later_threshold
            mutates_as_first = none_mutated & (bits <= level["first_threshold"][gene])
            mutates = mutates_anyway | mutates_as_first
            flat_moves[place] = 0
            block.mutated[mutated_count] = place
            place = place + ONE
            mutated_count = mutated_count + np.uint64(mutates)
            none_mutated = none_mutated & ~mutates

    for index in range(mutated_count):
        move = draw_move(steps, stream, envelope_share, run)
        if not move:
            return False
        flat_moves[np.uint64(block.mutated[index])] = move
    return True


@inlined
def _iterations_to_skip(level: np.void, bits: streams.Word) -> int:
    """Return how many iterations come before the next live one, given a random word.

    That is the geometric number ⌊wait_scale · ln(1 − u)⌋, for the word as a uniform u, but at most
    2^62. The word's first bits usually settle the number, and then a table spares the logarithm.
    """
    tabulated = level["skip_table"][bits >> np.uint64(64 - SKIP_TABLE_BITS)]
    if rarely(tabulated < 0):
        return int(min(level["wait_scale"] * math.log(1 - streams.to_uniform(bits)), 2.0**62))
    return int(np.int64(tabulated))
