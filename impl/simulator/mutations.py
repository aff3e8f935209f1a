"""Mutations, drawn a block of iterations ahead.

They do not depend on the search point, so they are drawn in short loops of their own, which keep
their values in registers and have no branch that a coin toss decides.
"""

import math
from typing import NamedTuple

import numpy as np

from neurodrift.impl import streams
from neurodrift.impl.arrays import Ints
from neurodrift.impl.insides.instructions import rarely
from neurodrift.impl.jit import ONE, ZERO, inlined
from neurodrift.impl.simulator.skipping import TABLE_BITS
from neurodrift.impl.simulator.steps import Steps, move

ROWS = 16  # with more, the level lags behind the loss, and more is wasted at a run's end


class Block(NamedTuple):
    """One row for each iteration that is not skipped."""

    skipped: Ints  # how many are skipped before it
    moves: Ints  # for each gene: what `steps.move` gave, or 0 if it stays
    places: Ints  # begins with the flat indices of the moves that are not 0


@inlined
def draw(
    block: Block, size: streams.Word, level: np.void, steps: Steps, stream: streams.Stream, run: int
) -> bool:
    """Fill the block. False if the operator failed."""
    for row in range(ROWS):
        block.skipped[row] = _skipped(level, streams.word(stream))
    flat, share, later = block.moves.flat, level["share"], level["later"]
    place = count = ZERO
    for _ in range(ROWS):
        is_first = True
        for gene in range(size):
            bits = streams.word(stream)
            mutates = (bits <= later) | (is_first & (bits <= level["first"][gene]))
            flat[place], block.places[count] = 0, place
            place, count, is_first = place + ONE, count + np.uint64(mutates), is_first & ~mutates
    for index in range(count):
        step = move(steps, stream, share, run)
        if not step:
            return False
        flat[np.uint64(block.places[index])] = step
    return True


@inlined
def _skipped(level: np.void, bits: streams.Word) -> int:
    tabulated = level["skips"][bits >> np.uint64(64 - TABLE_BITS)]
    if rarely(tabulated < 0):
        return int(min(level["wait"] * math.log(1 - streams.fraction(bits)), 2.0**62))
    return int(np.int64(tabulated))
