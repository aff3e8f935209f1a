"""The algorithm as a Markov chain. Fitness never falls, so it is solved by levels, best first."""

from collections.abc import Callable, Iterator
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.chain import proposals
from neurodrift.impl.chain.blocks import DenseBlock, Plateau
from neurodrift.impl.space.grid import Space
from neurodrift.impl.space.loss import Loss, losses, meets

SMALL_BLOCK = 96  # smaller levels are solved together, to spare Python's overhead
LARGEST_DENSE = 3000


class Times(NamedTuple):
    """For each state. The moments are infinite where the target can be missed."""

    success: Floats
    mean: Floats
    mean_square: Floats


class Chain:
    """States are numbered as `Space.all_states` lists them."""

    def __init__(self, space: Space, weights: Floats, rate: float, target: Loss) -> None:
        self.space = space
        self.shifts = [proposals.shift_law(weights, rate, modulus) for modulus in space.moduli]
        self.proposals = proposals.Proposals.of(self.shifts)
        self.genes = space.all_states()
        measured, slack = losses(space, self.genes), space.grid.slack
        self.on_target = meets(space, measured, target)
        whole, part = measured.T
        self.order = np.lexsort((part, whole))
        rises = (np.diff(whole[self.order]) > slack) | (np.diff(part[self.order]) != 0) & (
            not slack
        )
        self.ends = np.append(np.flatnonzero(rises) + 1, space.states)
        self.level = np.empty(space.states, np.int64)
        self.level[self.order] = np.append(0, np.cumsum(rises))

    @cached_property
    def start(self) -> Floats:
        r = self.space.r
        laws = [np.bincount(np.arange(r + 1) % modulus) / (r + 1) for modulus in self.space.moduli]
        return np.asarray(reduce(np.multiply.outer, laws)).ravel()

    def accepted_sums(self, *channels: Floats | Bools) -> Floats:
        """For each channel and state: Σ chance · value over accepted offspring, itself included."""
        return self._sweep(np.column_stack(channels).astype(float), self.order, self.ends)

    def accepted_from(self, states: Bools) -> Bools:
        """Where one iteration can lead from these states. Proposals are symmetric."""
        ends = self.space.states - np.append(0, self.ends[:-1])[::-1]
        return np.asarray(self._sweep(states[:, None], self.order[::-1].copy(), ends)[0] > 0)

    def _sweep(self, columns: Floats | Bools, order: Ints, ends: Ints) -> Floats:
        values = np.ascontiguousarray(columns[order], float)
        ordered, out = np.empty_like(values), np.empty_like(values)
        sums = self.proposals.empty_sums(values.shape[1])
        proposals.sweep(self.proposals, sums, order, ends, values, ordered)
        out[order] = ordered
        return out.T

    def survival(self, steps: int) -> Floats:
        """P(T > t) for t = 0..steps, from the uniform start."""
        alive = (~self.on_target).astype(float)
        rejected = np.maximum(1 - self.accepted_sums(np.ones(len(alive)))[0], 0)
        curve = [self.start @ alive]
        for _ in range(steps):
            alive = rejected * alive + self.accepted_sums(alive)[0]
            curve.append(self.start @ alive)
        return np.array(curve)

    def times(self, goal: Bools, advance: Callable[[int], None] = lambda _: None) -> Times:
        """Until `goal` is first met, which must hold the best levels and no others."""
        # Channels: one, whether the goal can be missed, success, mean and mean square.
        values = np.zeros((self.space.states, 5))
        values[:, 0], values[goal, 2] = 1, 1
        sums = self.proposals.empty_sums(5)
        proposals.push(self.proposals, sums, np.flatnonzero(goal), values[goal])
        advance(int(goal.sum()))
        for states in self._blocks(int(goal.sum())):
            inflow = np.empty((len(states), 5))
            proposals.pull(self.proposals, sums, states, inflow)
            values[states, 1:] = self._solve(states, inflow)
            proposals.push(self.proposals, sums, states, values[states])
            advance(len(states))
        _, can_miss, success, mean, mean_square = values.T
        return Times(success, *(np.where(can_miss, np.inf, x) for x in (mean, mean_square)))

    def _solve(self, states: Ints, inflow: Floats) -> Floats:
        leak, to_missing, to_success, to_mean, to_square = inflow.T
        block: DenseBlock | Plateau
        if len(states) > LARGEST_DENSE:
            block = Plateau(self.shifts, states)
        else:
            block = DenseBlock(np.empty((len(states), len(states))))
            halves = np.divmod(states, len(self.proposals.second.starts))
            proposals.moves_among(self.proposals, *halves, self.level[states], block.moves)
        trapped = ~block.reaching(leak > 0)
        can_miss = block.reaching(trapped | (to_missing > 0))
        solve = block.solver(leak + trapped)
        success = np.where(can_miss, solve(to_success), 1) if can_miss.any() else np.ones(len(leak))
        mean = mean_square = np.zeros(len(leak))
        if not can_miss.all():  # the other states never move to those that can miss
            mean = solve(1 + to_mean)
            mean_square = solve(np.maximum(2 * mean - 1, 1) + to_square)
        return np.column_stack([can_miss, success, mean, mean_square])

    def _blocks(self, start: int) -> Iterator[Ints]:
        previous = start
        for end in self.ends[self.ends > start].tolist():
            if end - start > SMALL_BLOCK and previous > start:
                yield self.order[start:previous]
                start = previous
            previous = end
        if previous > start:
            yield self.order[start:previous]
