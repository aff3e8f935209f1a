"""Finds the Markov chain of a user's process or mutation: its states, and the moves among them.

From each state the step is run once for every *path*, which is a sequence of outcomes of its draws.
The chances of the paths that end in the same state add up to one *move*. States are expanded in the
order in which they are found, and the search ends with `NoChainError` once it passes a limit.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.errors import NoChainError
from neurodrift.impl.threads import run_interruptibly
from neurodrift.impl.usercode.draws.tape import Kernel, Tape
from neurodrift.impl.usercode.programs import expansion
from neurodrift.impl.usercode.programs.expansion import FROM_START, INTEGERS_PER_WORK, Tables
from neurodrift.impl.usercode.programs.interpreter import EndlessDrawsError
from neurodrift.impl.usercode.programs.program import Machine, Program

_MOST_INTEGERS = 1 << 25  # in all states together


class Limits(NamedTuple):
    """How large a chain may be."""

    states: int
    moves: int
    work: int  # each path counts once, and once more for each of its draws


FULL_LIMITS = Limits(states=10**6, moves=3 * 10**7, work=3 * 10**9)
QUICK_LIMITS = Limits(
    states=20_000, moves=3 * 10**6, work=10**8
)  # for a caller that can do without


class Graph(NamedTuple):
    """A chain's states, and its moves in compressed rows.

    The moves from state i are those from ends[i] up to ends[i + 1]. The moves before ends[0] are
    the law of the start.
    """

    states: Ints  # one row of integers for each
    is_done: Bools  # by state. No moves are listed from a state in which a run ends.
    ends: NDArray[np.int32]
    targets: NDArray[np.int32]  # by move: the index of the state that it leads to
    chances: Floats  # by move
    rounding: float  # a bound on the relative error of a sum over one state's moves


def explore(
    program: Program, limits: Limits, advance: Callable[[int], None], all_states: Ints | None = None
) -> Graph:
    """Return the chain of a process from its start, or that of a mutation on `all_states`.

    `advance(1)` is called after each state, for a progress bar.
    """

    def search(stop: Ints) -> Graph:
        return _Search(Machine(program, stop, walking=True), limits).run(all_states, advance)

    while True:  # at most twice: if compiled code differs, the second search is Python's
        with program.watch_for_memory():
            graph = run_interruptibly(search)
        if program.confirm_on_states(graph.states[~graph.is_done]):
            return graph


def law_of_one_step(
    program: Program, state: tuple[int, ...], most_work: int
) -> tuple[dict[tuple[int, ...], float], int]:
    """Return the chance of each result of one step in Python, and the work that this took.

    Raises `NoChainError` if the step has too many outcomes to list.
    """
    tape = Tape(program.r, len(state), walking=True)
    law: dict[tuple[int, ...], float] = defaultdict(float)
    work = 0
    while work <= most_work:
        try:
            new_row, _ = program.take_step(tape, np.array(state, np.int64))
        except EndlessDrawsError:
            break
        work += 1 + int(tape.header["depth"]) + len(state) // INTEGERS_PER_WORK
        chance, has_next_path = expansion.finish_path(tape.address)
        law[tuple(new_row)] += chance
        if not has_next_path:
            return law, work
    raise NoChainError(f"At r = {program.r} a step of the {program.subject} has too many paths")


class _Search:
    """One breadth-first search through a program's states, on a machine that walks all paths."""

    def __init__(self, machine: Machine, limits: Limits) -> None:
        self._machine = machine
        self._limits = limits
        state_length = machine.program.shape.length
        self._most_states = min(limits.states, _MOST_INTEGERS // state_length)
        self._tables = Tables.allocate(self._most_states, state_length, limits.moves)
        self._moduli = np.array(machine.program.moduli, np.int64)

    def run(self, all_states: Ints | None, advance: Callable[[int], None]) -> Graph:
        """Expand the start or take `all_states`, and then expand each state until none is left."""
        tables = self._tables
        step_kernel = self._machine.kernel("step")
        if all_states is None:
            self._expand(self._machine.kernel("start"), FROM_START)
        else:
            expansion.add_states(tables, all_states)

        ends = [tables.move_count]
        source = 0
        expanded = 0
        total_work = 0
        heaviest_work = 0
        while source < tables.state_count and not self._machine.stop[0]:
            if not tables.is_done[source]:
                work = self._expand(step_kernel, source)
                expanded += 1
                total_work += work
                heaviest_work = max(heaviest_work, work)
                # The states that are still waiting will take about as much as those before them.
                waiting = tables.state_count - source - 1
                if total_work / expanded * (expanded + waiting) > self._limits.work:
                    raise self._refusal(
                        f"too many paths from its {tables.state_count} or more states"
                    )
            ends.append(tables.move_count)
            source += 1
            advance(1)
        return self._graph(ends, heaviest_work)

    def _expand(self, kernel: Kernel, source: int) -> int:
        """Add the moves from the state with the index `source`, and return the work for that."""
        machine = self._machine
        most_work = self._limits.work // 10  # for a single state
        work = expansion.add_moves(
            machine.address, kernel, self._tables, source, self._moduli, most_work, machine.stop
        )
        machine.raise_failure()
        if self._tables.state_count > self._most_states:
            raise self._refusal(f"more than {self._most_states} states")
        if self._tables.move_count > self._limits.moves:
            raise self._refusal(f"more than {self._limits.moves:.0e} moves among its states")
        if work > most_work:
            role = "start" if source == FROM_START else "step"
            raise self._refusal(f"too many paths through one {role}")
        return work

    def _graph(self, ends: list[int], heaviest_work: int) -> Graph:
        """Return the filled part of the tables. `heaviest_work` is the most that one state took."""
        tables = self._tables
        return Graph(
            states=tables.states[: tables.state_count],
            is_done=tables.is_done[: tables.state_count],
            ends=np.array(ends, np.int32),
            targets=tables.targets[: tables.move_count],
            chances=tables.chances[: tables.move_count],
            rounding=2.0**-49 * (heaviest_work + 64),  # each path and each draw rounds a few times
        )

    def _refusal(self, excess: str) -> NoChainError:
        program = self._machine.program
        return NoChainError(f"At r = {program.r} the {program.subject} has {excess}")
