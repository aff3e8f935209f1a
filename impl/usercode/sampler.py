"""Runs of a process. Every step is taken: nothing is assumed that would allow skipping one."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import int64

from neurodrift.impl import runs, streams
from neurodrift.impl.arrays import Ints
from neurodrift.impl.insides.instructions import is_raised, record, view
from neurodrift.impl.jit import entry
from neurodrift.impl.runs import CENSORED, LOG_STATE, LOG_TIME, STATE, TIME, Job, Log, Runs
from neurodrift.impl.usercode import migration
from neurodrift.impl.usercode.fingerprints import complete_fingerprint
from neurodrift.impl.usercode.program import Machine, Program
from neurodrift.impl.usercode.tape import TAPE, Kernel, take

_MOST_AT_ONCE = 1 << 52  # a kernel is told its steps in a float


@dataclass(frozen=True, kw_only=True)
class ProcessJob(Job):
    program: Program

    @property
    def state_length(self) -> int:
        return self.program.shape.length

    @property
    def user_code(self) -> tuple[Any, ...]:
        return self.program.functions

    def experiment(self) -> str:
        return complete_fingerprint(
            runs.STREAM_VERSION, self.r, self.cap, self.key, self.start, self.at, self.user_code
        )

    def can_use_runs_of_0_2(self) -> bool:
        return migration.ran_as_in_python(self.program.compiled.values())

    def require_valid(self) -> None:
        self.program.require_valid()

    def run(self, first: int, count: int, stop: Ints | None = None) -> Ints:
        return self._run(first, count, 0, stop)[0]

    def log(self, run: int, room: int, log_from: int = 0, stop: Ints | None = None) -> Log:
        """The log has the start, and each step that changed the state."""
        table, log, total = self._run(run, 1, room, stop)
        return Log(log[:total], total, Runs(table, moments=len(self.at)))

    def _run(self, first: int, count: int, room: int, stop: Ints | None) -> tuple[Ints, Ints, int]:
        machine, start = Machine(self.program, stop), np.array(self.start, np.int64)
        out = np.zeros((count, self.columns), np.int64)
        log = np.zeros((room and room + 1, LOG_STATE + self.state_length), np.int64)
        is_done = bool(self.start) and self.program.is_done(start)
        with self.program.watched():
            finished, total = _run_many(
                machine.address, machine.kernel("start"), machine.kernel("step"),
                self.key, self.cap, np.array(self.at, np.int64), start, is_done, machine.stop,
                first, out, log,
            )  # fmt: skip
            machine.raise_failure()
        return out[:finished], log[:room], total


@entry
def _run_many(
    tape: int,
    start: Kernel,
    step: Kernel,
    key: int,
    cap: int,
    at: Ints,
    given: Ints,
    given_is_done: bool,
    stop: Ints,
    first: int,
    out: Ints,
    log: Ints,
) -> tuple[int, int]:
    """How many runs were finished, and how many states were logged.

    The last row of `log` is overwritten once the others are full.
    """
    own = record(tape, TAPE)
    state, logged = view(own["current"], int64, own["length"]), 0
    for run in range(len(out)):
        own["stream"] = streams.seeded(key, first + run)
        for index in range(len(given)):
            state[index] = given[index]
        status = 1.0 * given_is_done if len(given) else take(start, tape, 1.0)
        own["taken"] = 0
        kept: Any = np.int64(0)
        while True:
            if math.isnan(status) or is_raised(stop):
                return run, logged
            if len(log):
                is_new, last = logged == 0, min(logged, len(log)) - 1
                for index in range(len(state)):
                    is_new |= state[index] != log[last, LOG_STATE + index]
                if is_new:
                    last, logged = min(logged, len(log) - 1), logged + 1
                    log[last, LOG_TIME] = own["taken"]
                    for index in range(len(state)):
                        log[last, LOG_STATE + index] = state[index]
            if status or own["taken"] == cap:
                break
            if kept < len(at):
                kept = runs.keep_state(out[run], state, at, kept, own["taken"] + 1)
            pause = at[kept] if kept < len(at) else cap
            most = 1 if len(log) else min(pause - own["taken"], _MOST_AT_ONCE)
            status = take(step, tape, float(most))
        out[run, TIME], out[run, CENSORED] = own["taken"], not status
        for index in range(len(state)):
            out[run, STATE + index] = state[index]
        runs.keep_state(out[run], state, at, kept, cap + 1)
    return len(out), logged
