"""The chain of the paper's algorithms, without its matrix.

It needs elitism, so that the states can be solved by levels of loss, and it needs genes that mutate
independently by symmetric steps, so that sums over offspring factor.
"""

from collections.abc import Iterator
from functools import cached_property, reduce

import numpy as np

from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.chain import chain, proposals
from neurodrift.impl.chain.blocks import Block, DenseBlock, Plateau
from neurodrift.impl.space.grid import Space
from neurodrift.impl.space.loss import Loss, losses, meets


def ranked(space: Space, states: Ints, target: Loss) -> tuple[Ints, Bools]:
    """Each state's level, from 0 for the best, and whether it meets the target."""
    measured, slack = losses(space, states), space.grid.slack
    whole, part = measured.T
    order, level = np.lexsort((part, whole)), np.empty(len(states), np.int64)
    rises = (np.diff(whole[order]) > slack) | (np.diff(part[order]) != 0) & (not slack)
    level[order] = np.append(0, np.cumsum(rises))
    return level, meets(space, measured, target)


def uniform_start(space: Space) -> Floats:
    r = space.r
    laws = [np.bincount(np.arange(r + 1) % modulus) / (r + 1) for modulus in space.moduli]
    return np.asarray(reduce(np.multiply.outer, laws)).ravel()


class LevelChain(chain.Chain):
    """States are numbered as `Space.all_states` lists them."""

    def __init__(self, space: Space, weights: Floats, rate: float, target: Loss) -> None:
        self.shifts = [proposals.shift_law(weights, rate, modulus) for modulus in space.moduli]
        self.proposals = proposals.Proposals.of(self.shifts)
        self.states, self.start = space.all_states(), uniform_start(space)
        self.rank, self.on_target = ranked(space, self.states, target)
        self.order = np.lexsort((~self.on_target, self.rank))
        self.ends = np.cumsum(np.bincount(self.rank))
        # Twice the longest sum's rounding, and the weights' own.
        self.rounding = 2.0**-49 * (space.r + sum(space.moduli) + 64)
        self.least_chance = 1e-280
        self.step_work = 1.5 * len(self.states) * sum(len(half.starts) for half in self.proposals)

    def moved_sums(self, *channels: Floats | Bools) -> Floats:
        return self._sweep(np.column_stack(channels).astype(float), self.order, self.ends)

    def reached_from(self, states: Bools) -> Bools:
        return np.asarray(self._sweep(states[:, None], *self._from_the_worst)[0] > 0)

    def stepped(self, law: Floats) -> Floats:
        going = np.where(self.on_target, 0, law)
        return np.asarray(self._stays * law + self._sweep(going[:, None], *self._from_the_worst)[0])

    @cached_property
    def _from_the_worst(self) -> tuple[Ints, Ints]:
        """As steps are symmetric, a sweep in this order sums over the parents of each state."""
        return self.order[::-1].copy(), len(self.order) - np.append(0, self.ends[:-1])[::-1]

    @cached_property
    def _stays(self) -> Floats:
        """The chance of a worse offspring, which is 1 − that of any other, without subtracting."""
        sums, stays = self.proposals.empty_sums(1), np.ones(len(self.states))
        order, ends = self._from_the_worst
        for level in np.split(order, ends[:-1]):
            worse = np.empty((len(level), 1))
            proposals.pull(self.proposals, sums, level, worse)
            proposals.push(self.proposals, sums, level, np.ones((len(level), 1)))
            stays[level] = worse[:, 0]
        return np.where(self.on_target, 1, stays)

    def _sweep(self, columns: Floats | Bools, order: Ints, ends: Ints) -> Floats:
        values = np.ascontiguousarray(columns[order], float)
        ordered, out = np.empty_like(values), np.empty_like(values)
        sums = self.proposals.empty_sums(values.shape[1])
        proposals.sweep(self.proposals, sums, order, ends, values, ordered)
        out[order] = ordered
        return out.T

    def _blocks(self, values: Floats) -> Iterator[tuple[Ints, Floats, Block]]:
        sums, solved = self.proposals.empty_sums(values.shape[1]), np.flatnonzero(self.on_target)
        for first, end in chain.grouped(self.ends, len(solved)):
            proposals.push(self.proposals, sums, solved, values[solved])
            states = self.order[first:end]
            inflow = np.empty((len(states), values.shape[1]))
            proposals.pull(self.proposals, sums, states, inflow)
            yield states, inflow, self._block(states)
            solved = states

    def _block(self, states: Ints) -> Block:
        if len(states) > chain.LARGEST_DENSE:
            return Plateau(self.shifts, states)
        moves = np.empty((len(states), len(states)))
        halves = np.divmod(states, len(self.proposals.second.starts))
        proposals.moves_among(self.proposals, *halves, self.rank[states], moves)
        return DenseBlock(moves)
