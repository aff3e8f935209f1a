"""What every chain answers. It is solved block by block, those nearest to the target first."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.chain.blocks import Block
from neurodrift.impl.errors import NoChainError

SMALL_BLOCK = 96  # smaller groups are solved together, to spare Python's overhead
LARGEST_DENSE = 3000
_LONGEST = 1e120  # beyond it, T² comes near the end of the floats
_FLUSHED = 1e-300  # smaller floats lose digits, and are slow
_STEP_OVERHEAD, _MOST_SQUARED_TIMES = 20_000, 2000


class Times(NamedTuple):
    """For each state. The moments are infinite where the target can be missed."""

    success: Floats
    mean: Floats
    mean_square: Floats


class Chain:
    states: Ints  # one row each
    on_target: Bools
    start: Floats  # each state's chance
    rank: Ints  # no move leads to a higher one. Under selection it is the level of loss.
    rounding: float  # a bound on the relative error of `moved_sums`
    least_chance: float  # below it, what `laws` gives may have lost digits
    step_work: float  # about how many nanoseconds `stepped` takes

    @cached_property
    def index(self) -> dict[tuple[int, ...], int]:
        return {tuple(state): index for index, state in enumerate(self.states.tolist())}

    def moved_sums(self, *channels: Floats | Bools) -> Floats:
        """For each channel and state: Σ chance · value over its moves. Otherwise it stays."""
        raise NotImplementedError

    def reached_from(self, states: Bools) -> Bools:
        """Where one step can lead from these states."""
        raise NotImplementedError

    def _blocks(self, values: Floats) -> Iterator[tuple[Ints, Floats, Block]]:
        """States off the target, Σ chance · `values` over their moves out of the block, and the
        moves within it. The caller fills in their `values`, which are 0 until then."""
        raise NotImplementedError

    def stepped(self, law: Floats) -> Floats:
        """The law of the state one step later. A run that has met the target stays where it is.

        Nothing is subtracted, so a tiny chance keeps its digits.
        """
        raise NotImplementedError

    def laws(self, times: Sequence[int], start: Floats | None = None) -> Iterator[Floats]:
        """The law of the state at each of these rising times."""
        law, gaps = self.start if start is None else start, np.diff(times, prepend=0).tolist()
        squaring, stepping = self._costs(gaps)
        if squaring < stepping:
            yield from self._laws_by_squaring(times, law)
            return
        for gap in gaps:
            for _ in range(gap):
                law = self.stepped(law)
                law[law < _FLUSHED] = 0
            yield law

    def work_to_follow(self, times: Sequence[int]) -> float:
        """About how many nanoseconds `laws` takes."""
        return min(self._costs(np.diff(times, prepend=0).tolist()))

    def survival(self, steps: int) -> Floats:
        """P(T > t) for t = 0..steps."""
        off_target = (~self.on_target).astype(float)
        return np.array([law @ off_target for law in self.laws(range(steps + 1))])

    def _costs(self, gaps: list[int]) -> tuple[float, float]:
        size, step = len(self.states), self.step_work + _STEP_OVERHEAD
        squaring = size * step + sum(gaps).bit_length() * size**2 * (size / 10 + len(gaps) + 10)
        is_fit = size <= LARGEST_DENSE and len(gaps) <= _MOST_SQUARED_TIMES
        return squaring if is_fit else math.inf, sum(gaps) * step

    def _laws_by_squaring(self, times: Sequence[int], start: Floats) -> Floats:
        laws = np.tile(start, (len(times), 1))
        power = np.array([self.stepped(row) for row in np.eye(len(start))])
        for bit in range(max(times).bit_length()):
            power = power @ power if bit else power
            power[power < _FLUSHED] = 0
            power /= power.sum(axis=1, keepdims=True)  # else the rounding doubles each time
            chosen = [bool(time >> bit & 1) for time in times]
            laws[chosen] = laws[chosen] @ power
        return laws

    def times(self, advance: Callable[[int], None] = lambda _: None) -> Times:
        # Channels: one, whether the target can be missed, success, mean and mean square.
        values = np.zeros((len(self.states), 5))
        values[self.on_target] = 1, 0, 1, 0, 0
        advance(int(self.on_target.sum()))
        with np.errstate(all="ignore"):
            for states, inflow, block in self._blocks(values):
                values[states] = _solve(block, inflow)
                advance(len(states))
        _, can_miss, success, mean, mean_square = values.T
        self._require_trusted_success(success, float(mean.max()))
        return Times(success, *(np.where(can_miss, np.inf, x) for x in (mean, mean_square)))

    def _require_trusted_success(self, success: Floats, longest: float) -> None:
        """Raise if the start's chance of success is too small for floats to hold, but is not 0.

        Each step can add an error of `least_chance`, and a run ends within `longest` on average.
        """
        least = self.least_chance * max(longest, 1)
        if self.start @ success >= least:
            return
        reached = self.start > 0
        frontier = reached
        while frontier.any():
            frontier = self.reached_from(frontier) & ~reached
            reached = reached | frontier
        if (reached & self.on_target).any():
            raise NoChainError(f"The probability of success is above 0 but below {least:.0e}")


def grouped(ends: Ints, first: int) -> Iterator[tuple[int, int]]:
    """Ranges from `first` on: each is one large group, or several small ones."""
    previous = first
    for end in ends[ends > first].tolist():
        if end - first > SMALL_BLOCK and previous > first:
            yield first, previous
            first = previous
        previous = end
    if previous > first:
        yield first, previous


def _solve(block: Block, inflow: Floats) -> Floats:
    leak, to_missing, to_success, to_mean, to_square = inflow.T
    trapped = ~block.reaching(leak > 0)
    can_miss, ones = block.reaching(trapped | (to_missing > 0)), np.ones(len(leak))
    if trapped.all():
        return np.column_stack([ones, can_miss, np.zeros((len(leak), 3))])
    solve = block.solver(leak + trapped)
    success = np.where(can_miss, solve(to_success), 1) if can_miss.any() else ones
    mean = solve(1 + to_mean)  # until the target is met or lost
    if not mean.max() < _LONGEST:
        raise NoChainError(
            f"From some state the expected time is above {_LONGEST:.0e}, or lost to rounding"
        )
    mean_square = solve(np.maximum(2 * mean - 1, 1) + to_square)
    return np.column_stack([ones, can_miss, success, mean, mean_square])
