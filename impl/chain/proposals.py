"""Sums over a state's offspring, without the matrix of all pairs of states.

A state of the (1+1) algorithm is a row of integer genes, each of which wraps around at its modulus.
Genes mutate independently, so with the genes split in two halves, the chance that (a, b) proposes
the offspring (a′, b′) is A[a, a′]·B[b, b′]. A state's index is a·len(B) + b. `push` spreads a
state's values along the first half, and `pull` gathers them along the second:

    sums[a, b′] = Σ A[a, a′]·values[a′, b′], over the states (a′, b′) pushed so far,
    total[a, b] = Σ B[b, b′]·sums[a, b′].

Each takes about √n operations for one of n states, and neither subtracts, so an impossible move
stays exactly impossible. A state may have several values, the channels, which are summed apart.
A level is a set of equally fit states. The best level is 0.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.jit import entry_point


class Half(NamedTuple):
    """The symmetric matrix A or B. Its row i begins at entries[row_starts[i]]."""

    entries: Floats
    row_starts: Ints

    @property
    def size(self) -> int:
        """How many rows and columns it has."""
        return len(self.row_starts)


class Proposals(NamedTuple):
    """The chances of all offspring of all states, as the two factors A and B."""

    first: Half
    second: Half

    def zero_sums(self, channels: int) -> Floats:
        """Return the array `sums` as it is before any state has been pushed."""
        return np.zeros((self.first.size, self.second.size, channels))


def shift_law(weights: Floats, rate: float, modulus: int) -> Floats:
    """Return the chances that an iteration shifts a gene by 0, 1, ..., modulus − 1.

    The gene mutates with the chance `rate`, by ±ℓ with a fair sign. ℓ = 1, 2, ... has `weights`.
    """
    lengths = np.arange(1, len(weights) + 1)
    per_sign = rate / 2 * weights / weights.sum()
    upwards = np.bincount(lengths % modulus, per_sign, minlength=modulus)
    downwards = np.bincount(-lengths % modulus, per_sign, minlength=modulus)
    law: Floats = np.add(upwards, downwards, dtype=float)
    law[0] += 1 - rate
    return law


def factor_proposals(shift_laws: Sequence[Floats]) -> Proposals:
    """Return A and B for genes with these laws of shifts."""
    middle = (len(shift_laws) + 1) // 2
    return Proposals(_half(shift_laws[:middle]), _half(shift_laws[middle:]))


def _half(shift_laws: Sequence[Floats]) -> Half:
    """Return the Kronecker product of the genes' circulant matrices of shifts."""
    size = math.prod(map(len, shift_laws))
    if len(shift_laws) == 1:  # all rows of a circulant matrix are found in its first row, doubled
        return Half(np.tile(shift_laws[0], 2), row_starts=size - np.arange(size))
    matrix: Floats = np.ones((1, 1))
    for law in shift_laws:
        circulant = np.array([np.roll(law, row) for row in range(len(law))])
        matrix = np.kron(matrix, circulant).astype(float)
    return Half(matrix.ravel(), row_starts=size * np.arange(size))


@entry_point
def push(proposals: Proposals, sums: Floats, states: Ints, values: Floats) -> None:
    """Add these states to `sums`, each with its row of `values`."""
    for index in range(len(states)):
        a, b = divmod(states[index], sums.shape[1])
        chances = proposals.first.entries[proposals.first.row_starts[a] :]
        for other_a in range(sums.shape[0]):
            if chances[other_a]:
                for channel in range(sums.shape[2]):
                    sums[other_a, b, channel] += chances[other_a] * values[index, channel]


@entry_point
def pull(proposals: Proposals, sums: Floats, states: Ints, out: Floats) -> None:
    """Fill each state's row of `out` with Σ chance · values, over the offspring pushed so far."""
    for index in range(len(states)):
        a, b = divmod(states[index], sums.shape[1])
        chances = proposals.second.entries[proposals.second.row_starts[b] :]
        for channel in range(sums.shape[2]):
            total = 0.0
            for other_b in range(sums.shape[1]):
                total += chances[other_b] * sums[a, other_b, channel]
            out[index, channel] = total


@entry_point
def sweep(
    proposals: Proposals, sums: Floats, states: Ints, level_ends: Ints, values: Floats, out: Floats
) -> None:
    """Fill `out` with Σ chance · values over each state's offspring in its own or earlier levels.

    `states`, `values` and `out` are sorted by level, and `level_ends` has the index at which each
    level ends. With the best level first, the sum is over the offspring that selection accepts.
    """
    start = 0
    for end in level_ends:
        push(proposals, sums, states[start:end], values[start:end])
        pull(proposals, sums, states[start:end], out[start:end])
        start = end


@entry_point
def fill_moves(
    proposals: Proposals, firsts: Ints, seconds: Ints, levels: Ints, out: Floats
) -> None:
    """Fill `out` with the chances of the accepted moves among a few states, and a zero diagonal.

    State i has the halves (firsts[i], seconds[i]), and accepts the offspring of no higher level.
    """
    for parent in range(len(levels)):
        first_row = proposals.first.entries[proposals.first.row_starts[firsts[parent]] :]
        second_row = proposals.second.entries[proposals.second.row_starts[seconds[parent]] :]
        for child in range(len(levels)):
            if levels[child] <= levels[parent]:
                out[parent, child] = first_row[firsts[child]] * second_row[seconds[child]]
            else:
                out[parent, child] = 0.0
        out[parent, parent] = 0
