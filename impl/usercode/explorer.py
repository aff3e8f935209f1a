"""Finds a program's states, and the chances of the moves among them, by walking every path."""

import math
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numba import int64
from numpy.typing import NDArray

from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.errors import NoChainError
from neurodrift.impl.insides.instructions import is_raised, record, view
from neurodrift.impl.jit import entry, inlined
from neurodrift.impl.threads import interruptibly
from neurodrift.impl.usercode.program import EndlessDrawsError, Machine, Program
from neurodrift.impl.usercode.tape import TAPE, Kernel, Tape, path_chance, take, turn, wrap

_MOST_CELLS = 1 << 25  # integers in all states
_INTERPRETED_COST = 1000  # of a path that Python walks
_STATES, _MOVES = range(2)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Limits(NamedTuple):
    states: int
    moves: int
    work: int  # each path counts once, and once more for each of its draws


FULL, QUICK = Limits(10**6, 3 * 10**7, 3 * 10**9), Limits(20_000, 3 * 10**6, 10**8)


class Graph(NamedTuple):
    """The moves from state i are those from ends[i] to ends[i + 1]. Those before are the start."""

    states: Ints
    is_done: Bools
    ends: NDArray[np.int32]
    targets: NDArray[np.int32]
    chances: Floats
    rounding: float  # a bound on the relative error of a sum over one state's moves


class _Memory(NamedTuple):
    """The system commits these arrays only as they fill."""

    states: Ints
    is_done: Bools
    slots: NDArray[np.int32]  # a hash table of states' indices, plus 1
    last_move: NDArray[np.int32]  # for each state: the latest move to it, plus 1
    targets: NDArray[np.int32]
    chances: Floats
    counts: Ints
    moduli: Ints
    stop: Ints


def explore(
    program: Program, limits: Limits, advance: Callable[[int], None], every: Ints | None = None
) -> Graph:
    """From the start of a process, or from `every` state that a mutation can be given."""
    while True:  # at most twice, as the second search is Python's
        with program.watched():
            graph = interruptibly(
                lambda stop: _explore(Machine(program, stop, True), limits, advance, every)
            )
        if program.is_confirmed_at(graph.states[~graph.is_done]):
            return graph


def law_of_one_step(
    program: Program, state: tuple[int, ...], most_work: int
) -> tuple[dict[tuple[int, ...], float], int]:
    """The chance of each result of one step in Python, and the work that it took.

    Raises `NoChainError` if the step has too many outcomes to list.
    """
    tape = Tape(program.r, len(state), None, walking=True)
    law: dict[tuple[int, ...], float] = defaultdict(float)
    work = 0
    while work <= most_work:
        try:
            after, _ = program.interpret(tape, np.array(state, np.int64))
        except EndlessDrawsError:
            break
        work += 1 + int(tape.header["depth"]) + len(state) // 8
        chance, has_next = _finish_path(tape.address)
        law[tuple(after)] += chance
        if not has_next:
            return law, work
    raise NoChainError(f"At r = {program.r} a step of the {program.subject} has too many paths")


@entry
def _finish_path(tape: int) -> tuple[float, bool]:
    """The chance of the path just walked, and whether the tape has turned to another."""
    chance = path_chance(tape)
    return chance, turn(tape)


def _explore(
    machine: Machine, limits: Limits, advance: Callable[[int], None], every: Ints | None
) -> Graph:
    program, length = machine.program, machine.program.shape.length
    room = min(limits.states, _MOST_CELLS // length)
    memory = _Memory(
        states=np.empty((room + 1, length), np.int64),
        is_done=np.zeros(room + 1, bool),
        slots=np.zeros(2 << room.bit_length(), np.int32),
        last_move=np.zeros(room + 1, np.int32),
        targets=np.empty(limits.moves + 1, np.int32),
        chances=np.empty(limits.moves + 1),
        counts=np.zeros(2, np.int64),
        moduli=np.array(program.moduli, np.int64),
        stop=machine.stop,
    )
    counts, step, ends = memory.counts, machine.kernel("step"), []

    def refusal(what: str) -> NoChainError:
        return NoChainError(f"At r = {program.r} the {program.subject} has {what}")

    def expand(kernel: Kernel, source: int) -> int:
        """Returns the work that it took."""
        allowed = limits.work // 10
        work = _expand(machine.address, kernel, memory, source, allowed)
        machine.raise_failure()
        if counts[_STATES] > room:
            raise refusal(f"more than {room} states")
        if counts[_MOVES] > limits.moves:
            raise refusal(f"more than {limits.moves:.0e} moves among its states")
        if work > allowed:
            raise refusal(f"too many paths through one {'start' if source < 0 else 'step'}")
        return work

    if every is None:
        expand(machine.kernel("start"), -1)
    else:
        _list(memory, every)
    ends.append(int(counts[_MOVES]))
    work = expanded = heaviest = 0
    while (source := len(ends) - 1) < counts[_STATES] and not machine.stop[0]:
        if not memory.is_done[source]:
            own_work = expand(step, source)
            work, expanded, heaviest = work + own_work, expanded + 1, max(heaviest, own_work)
            # The states that are still waiting will take about as much as those before them.
            if work / expanded * (expanded + counts[_STATES] - source - 1) > limits.work:
                raise refusal(f"too many paths from its {counts[_STATES]} or more states")
        ends.append(int(counts[_MOVES]))
        advance(1)
    states, moves = slice(counts[_STATES]), slice(counts[_MOVES])
    return Graph(
        memory.states[states],
        memory.is_done[states],
        np.array(ends, np.int32),
        memory.targets[moves],
        memory.chances[moves],
        2.0**-49 * (heaviest + 64),  # each path and each draw rounds a few times
    )


@entry
def _expand(tape: int, kernel: Kernel, memory: _Memory, source: int, allowed: int) -> int:
    """Add the moves from one state, or until some limit is passed. Returns the work done."""
    own = record(tape, TAPE)
    state, counts = view(own["current"], int64, own["length"]), memory.counts
    first_move = counts[_MOVES]
    work: int = 0
    while True:
        for index in range(len(state) if source >= 0 else 0):
            state[index] = memory.states[source, index]
        own["interpreted"] = 0
        status = take(kernel, tape, 1.0)
        if math.isnan(status) or is_raised(memory.stop):
            return work
        wrap(state, memory.moduli)
        target = _index(memory, state)
        memory.is_done[target] = status > 0
        if memory.last_move[target] <= first_move:
            memory.targets[counts[_MOVES]], memory.chances[counts[_MOVES]] = target, 0.0
            counts[_MOVES] += 1
            memory.last_move[target] = counts[_MOVES]
        memory.chances[memory.last_move[target] - 1] += path_chance(tape)
        work += int(1 + own["depth"] + len(state) // 8 + _INTERPRETED_COST * own["interpreted"])
        is_full = counts[_STATES] == len(memory.states) or counts[_MOVES] == len(memory.targets)
        if is_full or work > allowed or not turn(tape):
            return work


@entry
def _list(memory: _Memory, states: Ints) -> None:
    for index in range(len(states)):
        _index(memory, states[index])


@inlined
def _index(memory: _Memory, state: Ints) -> int:
    """The state's index. A new state gets the next one."""
    mixed = np.uint64(0)
    for index in range(len(state)):
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ np.uint64(state[index])) * _MIXER
    slot = np.int64(mixed >> np.uint64(32))
    while True:
        slot = (slot + 1) & (len(memory.slots) - 1)
        known = memory.slots[slot] - 1
        if known < 0:
            known = memory.counts[_STATES]
            memory.slots[slot] = memory.counts[_STATES] = known + 1
            for index in range(len(state)):
                memory.states[known, index] = state[index]
        is_same = True
        for index in range(len(state)):
            is_same &= memory.states[known, index] == state[index]
        if is_same:
            return int(known)
