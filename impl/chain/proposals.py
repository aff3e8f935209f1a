"""Sums over a state's offspring, without the matrix of all pairs of states.

Genes mutate independently, so with the genes split in two halves, the chance to go from (a, b) to
(a′, b′) is A[a, a′]·B[b, b′]. `push` spreads a state's values along the first half, and `pull`
gathers them along the second. Each takes about √n operations for n states, and neither subtracts,
so an impossible move stays exactly impossible.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.jit import entry


class Half(NamedTuple):
    """A symmetric matrix, whose row i is values[starts[i]:][:len(starts)]."""

    values: Floats
    starts: Ints


class Proposals(NamedTuple):
    first: Half
    second: Half

    @staticmethod
    def of(shifts: Sequence[Floats]) -> "Proposals":
        middle = (len(shifts) + 1) // 2
        return Proposals(_half(shifts[:middle]), _half(shifts[middle:]))

    def empty_sums(self, channels: int) -> Floats:
        return np.zeros((len(self.first.starts), len(self.second.starts), channels))


def shift_law(weights: Floats, rate: float, modulus: int) -> Floats:
    """The chance that an iteration shifts a gene by 0, 1, 2, ..."""
    lengths = np.arange(1, len(weights) + 1)
    each_way = rate / 2 * weights / weights.sum()
    law = sum(np.bincount(sign * lengths % modulus, each_way, modulus) for sign in (1, -1))
    return np.asarray(law + (1 - rate) * (np.arange(modulus) == 0))


def _half(shifts: Sequence[Floats]) -> Half:
    size = math.prod(map(len, shifts))
    if len(shifts) == 1:  # the rows of a circulant matrix overlap
        return Half(np.tile(shifts[0], 2), size - np.arange(size))
    circulants = [np.array([np.roll(law, row) for row in range(len(law))]) for law in shifts]
    matrix: Floats = np.ones((1, 1))
    for circulant in circulants:
        matrix = np.kron(matrix, circulant).astype(float)
    return Half(matrix.ravel(), size * np.arange(size))


@entry
def push(proposals: Proposals, sums: Floats, states: Ints, values: Floats) -> None:
    for index in range(len(states)):
        a, b = divmod(states[index], sums.shape[1])
        row = proposals.first.values[proposals.first.starts[a] :]
        for other in range(sums.shape[0]):
            if row[other]:
                for channel in range(sums.shape[2]):
                    sums[other, b, channel] += row[other] * values[index, channel]


@entry
def pull(proposals: Proposals, sums: Floats, states: Ints, out: Floats) -> None:
    """For each state: Σ chance · values, over the states pushed so far."""
    for index in range(len(states)):
        a, b = divmod(states[index], sums.shape[1])
        row = proposals.second.values[proposals.second.starts[b] :]
        for channel in range(sums.shape[2]):
            total = 0.0
            for other in range(sums.shape[1]):
                total += row[other] * sums[a, other, channel]
            out[index, channel] = total


@entry
def sweep(
    proposals: Proposals, sums: Floats, states: Ints, ends: Ints, values: Floats, out: Floats
) -> None:
    """For states in order of level: Σ chance · values, over the offspring that are accepted."""
    start = 0
    for end in ends:
        push(proposals, sums, states[start:end], values[start:end])
        pull(proposals, sums, states[start:end], out[start:end])
        start = end


@entry
def moves_among(
    proposals: Proposals, firsts: Ints, seconds: Ints, level: Ints, out: Floats
) -> None:
    """The matrix of accepted moves among a few states, with a zero diagonal."""
    for i in range(len(level)):
        first = proposals.first.values[proposals.first.starts[firsts[i]] :]
        second = proposals.second.values[proposals.second.starts[seconds[i]] :]
        for j in range(len(level)):
            out[i, j] = first[firsts[j]] * second[seconds[j]] if level[j] <= level[i] else 0.0
        out[i, i] = 0
