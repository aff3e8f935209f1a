"""Runs of the paper's algorithms: what the loop is given, and what is read from it."""

import hashlib
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from neurodrift.impl import operators, runs
from neurodrift.impl.arrays import Ints
from neurodrift.impl.runs import BETTER, EQUAL, LOG_STATE, Job, Log, Runs
from neurodrift.impl.simulator import cells, lengths, loop, skipping
from neurodrift.impl.simulator.mutations import ROWS, Block
from neurodrift.impl.simulator.seen import SeenPoints
from neurodrift.impl.simulator.steps import BY_WEIGHT, Steps
from neurodrift.impl.space.grid import Space
from neurodrift.impl.space.loss import Loss, Scratch
from neurodrift.impl.threads import shared_property
from neurodrift.impl.usercode import faults, migration
from neurodrift.impl.usercode.fingerprints import complete_fingerprint
from neurodrift.impl.usercode.program import Machine, Program

NEVER: Loss = (-(1 << 61), 0)  # a target that no run meets


@dataclass(frozen=True, kw_only=True)
class LoopJob(Job):
    space: Space
    operator: operators.AnyOperator
    rate: Fraction
    target: Loss
    evaluation: loop.Evaluation = loop.Evaluation()  # noqa: RUF009

    @property
    def source(self) -> lengths.Lengths | Program:
        """Where offspring come from."""
        return lengths.prepare(self.operator, self.r, self.space.moduli)

    @property
    def state_length(self) -> int:
        return len(self.space.moduli)

    @property
    def most_points(self) -> int:
        return self.evaluation.rounds or self.evaluation.batch * self.cap

    @property
    def user_code(self) -> tuple[Any, ...]:
        is_ours = operators.is_built_in(self.operator)
        return () if is_ours else tuple(operators.functions_of(self.operator).values())

    def experiment(self) -> str:
        if not self.user_code:
            return str(self._digest().hexdigest())
        return complete_fingerprint(self._digest().hexdigest(), self.user_code)

    def can_use_runs_of_0_2(self) -> bool:
        if isinstance(self.source, Program):
            return migration.ran_as_in_python(self.source.compiled.values())
        was_only_probed = type(self.source) is lengths.ByWeight and self.r > cells.TABLE_LIMIT
        return not was_only_probed and migration.ran_as_in_python(self.source.compiled)

    def _digest(self) -> Any:
        """Stored runs are found by this text, so it is spelt out and must stay as it is."""
        keys = ("r", "arcs", "neurons", "dimension", "angles", "bias", "free_bend")
        space = ", ".join(f"{key}={getattr(self.space, key)!r}" for key in keys)
        rest = ", ".join(map(repr, (self.rate, self.target, self.cap, self.key, self.start)))
        rest += f", {self.at}" if self.at else ""
        return hashlib.sha256(f"{runs.STREAM_VERSION}(Space({space}), {rest})".encode())

    def require_valid(self) -> None:
        self.source.require_valid()

    def run(self, first: int, count: int, stop: Ints | None = None) -> Ints:
        return self._run(first, count, self._memory(0, stop), self._sample(), BETTER)

    def log(self, run: int, room: int, log_from: int = EQUAL, stop: Ints | None = None) -> Log:
        memory, sample = self._memory(room, stop), self._sample()
        done = Runs(self._run(run, 1, memory, sample, log_from), moments=len(self.at))
        total = int(memory.logged[0])
        positions = None if sample is None else sample.nodes["position"][1 : done.points.sum() + 1]
        return Log(memory.log[:total], total, done, positions)

    def _run(
        self, first: int, count: int, memory: loop.Memory, sample: SeenPoints | None, log_from: int
    ) -> Ints:
        grid, scratch, moduli = self.space.grid, Scratch.of(self.space.grid), self.space.moduli
        is_unrolled = scratch is None and sample is None
        rules = loop.Rules(
            key=self.key,
            cap=self.cap,
            target=self.target,
            start=np.array(self.start, np.int64),
            at=np.array(self.at, np.int64),
            moduli=moduli if is_unrolled else np.array(moduli, np.int64),
            evaluation=self.evaluation,
            log_from=log_from,
        )
        out = np.empty((count, self.columns), np.int64)

        def run(steps: Steps, mutator: loop.Mutator | None) -> int:
            arguments = grid, steps, self._levels, rules, memory, scratch, sample, mutator
            return loop.run_many(*arguments, first, out)

        if isinstance(self.source, Program):
            machine = Machine(self.source, memory.stop)
            mutator = loop.Mutator(machine.kernel("step"), machine.address)
            with machine.program.watched():
                done = run(Steps(BY_WEIGHT, self.r), mutator)
                machine.raise_failure()
            return out[:done]
        steps, _alive = self.source.for_one_thread(self.key)
        faults.forget()
        if (done := run(steps, None)) < count and not memory.stop[0]:
            raise self.source.explain_bad_step(self.key, first + done)
        return out[:done]

    @shared_property
    def _levels(self) -> skipping.Levels:
        # On a sample, a step of any length can be accepted.
        source = self.source
        law = None if self.most_points or isinstance(source, Program) else source.skippable
        return skipping.levels(self.space, float(self.rate), law)

    def _sample(self) -> SeenPoints | None:
        return SeenPoints.with_room(self.most_points, self.space.grid) if self.most_points else None

    def _memory(self, room: int, stop: Ints | None) -> loop.Memory:
        size = self.state_length
        numbers = len(self.source.first_state) if isinstance(self.source, lengths.ByState) else 0
        # The padding keeps two threads' numbers out of one cache line.
        genes, offspring, logged = np.zeros((5, size + 16), np.int64)[1:4, :size]
        skipped, moves, places = np.zeros((3, ROWS * size + 32), np.int64)[:, 16:-16]
        return loop.Memory(
            genes=genes,
            offspring=offspring,
            block=Block(skipped, moves.reshape(ROWS, size), places),
            states=np.empty((size + 32, numbers))[16:-16],
            log=np.empty((room, LOG_STATE + size), np.int64),
            logged=logged[:1],
            stop=np.zeros(1, np.int64) if stop is None else stop,
        )
