"""Samples runs of a user's process, which is given by its `start`, `step` and `done`.

Every step is taken, since nothing is assumed about a process that would allow skipping one. The
steps are taken by a *kernel*, which is a pair of C functions: compiled code, and Python for the
steps that compiled code cannot take. A `tape` is the address of the memory on which they work. Its
header has the random stream, the address of the current state, and the count of steps.

A run's result is one row of integers: its TIME, whether it was CENSORED (cut off at the cap), its
last STATE, and then its state at each snapshot time.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import int64

from neurodrift.impl import runs, streams
from neurodrift.impl.arrays import Ints
from neurodrift.impl.insides.instructions import is_flag_set, record, view
from neurodrift.impl.jit import entry_point, inlined
from neurodrift.impl.runs import CENSORED, LOG_STATE, LOG_TIME, STATE, TIME, Job, Log, Runs
from neurodrift.impl.usercode import migration
from neurodrift.impl.usercode.draws.tape import TAPE_HEADER, Kernel, run_kernel
from neurodrift.impl.usercode.inspection.fingerprints import complete_fingerprint
from neurodrift.impl.usercode.programs.program import Machine, Program

_MOST_STEPS_AT_ONCE = 1 << 52  # a kernel is told its steps in a float


@dataclass(frozen=True, kw_only=True)
class ProcessJob(Job):
    """The simulation of a process at one size.

    It inherits the size `r`, the `cap` on a run's steps, the seed `key`, a fixed `start` (empty if
    the process draws its own), and the snapshot times `at`.
    """

    program: Program  # the process's functions at this size

    @property
    def state_length(self) -> int:
        return self.program.shape.length

    @property
    def user_code(self) -> tuple[Any, ...]:
        return self.program.functions

    def experiment_digest(self) -> str:
        """Return the digest of the job and the user's code, under which its runs are stored.

        These values and their order must stay as they are, or users lose their stored runs.
        """
        return complete_fingerprint(
            runs.STREAM_VERSION, self.r, self.cap, self.key, self.start, self.at, self.user_code
        )

    def can_use_runs_of_0_2(self) -> bool:
        """Return whether the runs that release 0.2.0 stored for this code are surely right."""
        return migration.is_sound_in_0_2(self.program.compilations.values())

    def require_valid(self) -> None:
        """Raise for what the first steps in Python show to be wrong with the process."""
        self.program.require_valid()

    def run(self, first: int, count: int, stop: Ints | None = None) -> Ints:
        """Return one row for each of `count` runs from the index `first`, or fewer after a stop."""
        no_log = np.zeros((0, LOG_STATE + self.state_length), np.int64)
        results, _ = self._simulate(first, count, no_log, stop)
        return results

    def log(self, run: int, room: int, log_from: int = 0, stop: Ints | None = None) -> Log:
        """Replay the run with this index, and log its start and each step that changed the state.

        The table has the first `room` of these, and `total` counts them all. `log_from` is for
        algorithms that reject offspring. A process does not, so it has no effect.
        """
        rows = room + 1 if room else 0  # a spare row holds the latest state once the rest are full
        log = np.zeros((rows, LOG_STATE + self.state_length), np.int64)
        results, logged = self._simulate(run, 1, log, stop)
        ending = Runs(results, snapshot_count=len(self.at))
        return Log(table=log[: min(room, logged)], total=logged, run=ending)

    def _simulate(self, first: int, count: int, log: Ints, stop: Ints | None) -> tuple[Ints, int]:
        """Return the rows of the runs that were finished, and how many states were logged."""
        machine = Machine(self.program, stop)  # this thread's tape and kernels
        fixed_start = np.array(self.start, np.int64)
        starts_on_target = bool(self.start) and self.program.is_done(fixed_start)
        results = np.zeros((count, self.columns), np.int64)
        with self.program.watch_for_memory():  # raises if a step changes anything outside its state
            finished, logged = _simulate_runs(
                tape=machine.address,
                start_kernel=machine.kernel("start"),
                step_kernel=machine.kernel("step"),
                key=self.key,
                cap=self.cap,
                snapshot_times=np.array(self.at, np.int64),
                fixed_start=fixed_start,
                starts_on_target=starts_on_target,
                stop=machine.stop,
                first_run=first,
                results=results,
                log=log,
            )
            machine.raise_failure()
        return results[:finished], logged


@entry_point
def _simulate_runs(
    tape: int,
    start_kernel: Kernel,
    step_kernel: Kernel,
    key: int,
    cap: int,
    snapshot_times: Ints,
    fixed_start: Ints,
    starts_on_target: bool,
    stop: Ints,
    first_run: int,
    results: Ints,
    log: Ints,
) -> tuple[int, int]:
    """Fill one row of `results` for each run, and return the counts of runs and of logged states.

    This ends early if a step fails or `stop` is set. `fixed_start` is empty if the process draws
    its own start, and `log` has no rows if nothing is to be logged. Each run's state is kept at the
    rising `snapshot_times`.
    """
    header = record(tape, TAPE_HEADER)
    state = view(header["current"], int64, header["state_length"])
    # For a plain 0, numba would compile a further version of each function that gets it.
    zero: Any = np.int64(0)
    logged = zero
    for run in range(len(results)):
        header["stream"] = streams.initial_state(key, first_run + run)
        for index in range(len(fixed_start)):
            state[index] = fixed_start[index]
        # The status is a float: 1 on the target, 0 elsewhere, and NaN after a failure.
        status = 1.0 * starts_on_target if len(fixed_start) else run_kernel(start_kernel, tape, 1.0)
        header["steps_taken"] = 0
        snapshots = zero
        while True:
            if math.isnan(status) or is_flag_set(stop):
                return run, logged
            time = header["steps_taken"]
            if len(log):
                logged = _log_if_changed(log, logged, state, time)
            if status or time == cap:
                break
            if snapshots < len(snapshot_times):
                # Write the state for each snapshot time ≤ `time`, and count those written.
                snapshots = runs.record_state(
                    results[run], state, snapshot_times, snapshots, time + 1
                )
            next_pause = snapshot_times[snapshots] if snapshots < len(snapshot_times) else cap
            most_steps = 1 if len(log) else min(next_pause - time, _MOST_STEPS_AT_ONCE)
            status = run_kernel(step_kernel, tape, float(most_steps))
        results[run, TIME] = header["steps_taken"]
        results[run, CENSORED] = not status
        for index in range(len(state)):
            results[run, STATE + index] = state[index]
        # The last state also stands for the snapshots after the run's end.
        runs.record_state(results[run], state, snapshot_times, snapshots, cap + 1)
    return len(results), logged


@inlined
def _log_if_changed(log: Ints, logged: int, state: Ints, time: int) -> int:
    """Log the state unless it equals the one before, and return the new count of logged states.

    The last row of `log` is overwritten once the others are full.
    """
    previous_row = min(logged, len(log)) - 1
    is_new = logged == 0
    for index in range(len(state)):
        is_new |= state[index] != log[previous_row, LOG_STATE + index]
    if not is_new:
        return logged
    row = min(logged, len(log) - 1)
    log[row, LOG_TIME] = time
    for index in range(len(state)):
        log[row, LOG_STATE + index] = state[index]
    return logged + 1
