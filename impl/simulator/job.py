"""A simulation in plain values, which can be run in any thread or sent to another machine."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neurodrift.impl.arrays import Ints
from neurodrift.impl.operators import AnyOperator
from neurodrift.impl.simulator import loop, skipping, steps
from neurodrift.impl.simulator.draws import BY_WEIGHT
from neurodrift.impl.simulator.mutations import ROWS, Block
from neurodrift.impl.simulator.points import Points
from neurodrift.impl.space.grid import Space
from neurodrift.impl.space.loss import Loss, Scratch

NEVER: Loss = (-(1 << 61), 0)  # a target that no run meets


class Log(NamedTuple):
    result: Ints
    proposals: Ints  # the start, then one row for each; see `loop.LOG_TIME`
    total: int  # how many there were, if more than fitted
    positions: Ints  # of the points drawn, in order


@dataclass(frozen=True)
class Job:
    space: Space
    operator: AnyOperator
    rate: Fraction
    target: Loss
    cap: int
    key: int
    start: tuple[int, ...] = ()
    batch: int = 0  # online evaluation if positive
    errors: int | None = None  # evaluation in rounds if given

    @property
    def prepared(self) -> steps.Prepared:
        return steps.prepare(self.operator, self.space.r)

    @property
    def rounds(self) -> int:
        return 0 if self.errors is None else self.space.r // 2

    @property
    def most_points(self) -> int:
        return self.rounds or self.batch * self.cap

    def run(self, first: int, count: int, stop: Ints | None = None) -> Ints:
        """One row for each run: see `loop.TIME`. Fewer rows if stop[0] is set meanwhile."""
        return self._run(first, count, self._memory(0, stop), self._sample(), loop.BETTER)

    def log(self, run: int, room: int, log_from: int = loop.EQUAL, stop: Ints | None = None) -> Log:
        """Replay one run, and keep its first `room` proposals with an outcome of `log_from` up."""
        memory, sample = self._memory(room, stop), self._sample()
        result = self._run(run, 1, memory, sample, log_from).reshape(-1)
        total = int(memory.logged[0])
        positions = np.empty(0, np.int64)
        if sample is not None and len(result):
            positions = sample.nodes["position"][1 : result[loop.POINTS] + 1]
        return Log(result, memory.log[:total], total, positions)

    def _run(
        self, first: int, count: int, memory: loop.Memory, sample: Points | None, log_from: int
    ) -> Ints:
        r, moduli = self.space.r, self.space.moduli
        grid, scratch = self.space.grid, Scratch.of(self.space.grid)
        rules = loop.Rules(
            key=self.key,
            cap=self.cap,
            target=self.target,
            start=np.array(self.start, np.int64),
            moduli=moduli if scratch is None and sample is None else np.array(moduli, np.int64),
            batch=self.batch,
            rounds=self.rounds,
            errors=self.errors or 0,
            round_limit=min(int(10 * r * math.log(r)), self.cap),
            log_from=log_from,
        )
        law, _alive = self.prepared.for_one_thread(self.key)
        out = np.empty((count, loop.RESULT_GENES + len(rules.moduli)), np.int64)
        done = loop.run_many(grid, law, self._levels, rules, memory, scratch, sample, first, out)
        if done < count and not memory.stop[0]:
            raise self.prepared.explain_bad_step(self.key, first + done)
        return out[:done]

    @cached_property
    def _levels(self) -> skipping.Levels:
        # On a sample, a step of any length can be accepted.
        by_loss = self.prepared.kind == BY_WEIGHT and not self.most_points
        return skipping.levels(
            self.space, float(self.rate), self.prepared.cells if by_loss else None
        )

    def _sample(self) -> Points | None:
        return Points.with_room(self.most_points, self.space.grid) if self.most_points else None

    def _memory(self, room: int, stop: Ints | None) -> loop.Memory:
        size = len(self.space.moduli)
        # The padding keeps two threads' numbers out of one cache line.
        genes, offspring, logged = np.zeros((5, size + 16), np.int64)[1:4, :size]
        skipped, moves, places = np.zeros((3, ROWS * size + 32), np.int64)[:, 16:-16]
        return loop.Memory(
            genes=genes,
            offspring=offspring,
            block=Block(skipped, moves.reshape(ROWS, size), places),
            states=np.empty((size + 32, self.prepared.state_size))[16:-16],
            log=np.empty((room, loop.LOG_GENES + size), np.int64),
            logged=logged[:1],
            stop=np.zeros(1, np.int64) if stop is None else stop,
        )
