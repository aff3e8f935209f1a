"""Steps taken in Python. They expose hidden randomness, and compiled code has to repeat them."""

import math
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from neurodrift.impl.arrays import Ints
from neurodrift.impl.errors import InputError, OperatorError
from neurodrift.impl.usercode import references
from neurodrift.impl.usercode.callbacks import Callback
from neurodrift.impl.usercode.compiler import Compiled
from neurodrift.impl.usercode.draw import Draw
from neurodrift.impl.usercode.fingerprints import HiddenInputError, fingerprint
from neurodrift.impl.usercode.shapes import brief
from neurodrift.impl.usercode.tape import Tape

if TYPE_CHECKING:
    from neurodrift.impl.usercode.program import Program

_ALONG_RUNS, _AMONG_STATES, _REPEATS = 200, 1000, 20
_SECONDS = 0.2  # after which slow steps are given up


class ImpureError(OperatorError):
    """A program has randomness or memory besides its draws and its state."""

    @staticmethod
    def of(program: "Program", fault: str) -> "ImpureError":
        return ImpureError(
            f"The {program.subject} {fault}. Take all randomness from the argument draw, and keep "
            "all memory in the state."
        )


class Outcome(NamedTuple):
    state: list[int]
    is_done: bool
    draws: int  # a digest of their arguments


class Step(NamedTuple):
    row: Ints | None  # None for a start
    stream: int  # before the step
    outcome: Outcome


def along_runs(program: "Program") -> list[Step]:
    if source := references.impurity(*program.functions):
        raise ImpureError.of(program, source)
    steps = _taken(program, [None], _ALONG_RUNS)
    if program.start:  # a mutation is always given genes
        _require_integer_meaning(program, steps)
    return steps


def among(program: "Program", states: Ints) -> list[Step]:
    """From states all over a chain, the last found first, since runs meet those late."""
    places = np.linspace(len(states) - 1, 0, _AMONG_STATES).round().astype(int)
    return _taken(program, list(states[places]), _AMONG_STATES) if len(states) else []


def confirm(program: "Program", role: str, compiled: Compiled, steps: list[Step]) -> bool:
    """Retire the compiled code if it takes one of these steps differently. False if it does."""
    if compiled.refusal:
        return True
    tape = _trial_tape(program)
    call = Callback(compiled.code.address, compiled)
    for row, stream, outcome in steps:
        if (row is None) != (role == "start"):
            continue
        _rewind(tape, stream)
        tape.state[:] = 0 if row is None else row
        status = call(tape.address, 1.0, 0.0)
        if math.isnan(status):
            program.note_giving_up(role, compiled)
        elif Outcome(tape.state.tolist(), bool(status), int(tape.header["noted"])) != outcome:
            compiled.retire()
            return False
    return True


@contextmanager
def without_memory(program: "Program") -> Iterator[None]:
    """Raise if anything that the program's functions refer to changes meanwhile."""
    try:
        before = fingerprint(program.functions)
    except HiddenInputError as cause:
        raise ImpureError.of(program, f"{cause}, and so may have a memory") from cause
    yield
    if fingerprint(program.functions) != before:
        raise ImpureError.of(program, "changes a variable or an object outside its state")


def _taken(program: "Program", rows: list[Ints | None], count: int) -> list[Step]:
    """From each of `rows`, and then onwards from the last. Each step is taken twice."""
    tape = _trial_tape(program)
    steps: list[Step] = []
    generators, spent = _global_generators(), 0.0
    with without_memory(program):
        while len(steps) < count and (spent < _SECONDS or len(steps) < 2):
            row = rows[len(steps)] if len(steps) < len(rows) else _after(program, steps[-1])
            stream = int(tape.header["stream"])
            outcome = _outcome(program, tape, row)
            tape.header["stream"] = stream
            begun = time.perf_counter()  # only now, since a first draw loads compiled code
            if _outcome(program, tape, row) != outcome:
                fault = f"gave two results at r = {program.r} for the same state and draws"
                raise ImpureError.of(program, fault)
            spent += time.perf_counter() - begun
            steps.append(Step(row, stream, outcome))
    if _global_generators() != generators:
        # Another thread may have used one, as Dask's do, but not during every repeat of a step.
        for step in steps:
            if all(_moves_a_generator(program, tape, step) for _ in range(_REPEATS)):
                raise ImpureError.of(program, "uses a global generator")
    return steps


def _require_integer_meaning(program: "Program", steps: list[Step]) -> None:
    """Raise if the run would go on differently from a state as it was returned.

    A state is kept as integers. So an `np.bool_` in a tuple comes back as 0 or 1, and an `np.uint8`
    as an integer that does not wrap around.
    """
    tape = _trial_tape(program)
    for step, following in pairwise(steps):
        if following.row is None:
            continue
        _rewind(tape, step.stream)
        with program.explaining("step", step.row):
            state = program.next_state(step.row, Draw(tape.address))
        if program.shape.changes_classes_of(state):
            described = brief(state)
            if _goes_on_differently(program, tape, state, following):
                raise OperatorError(
                    f"The {program.subject} has the state {described}, which its step treats "
                    "otherwise than the same integers. A state is kept as integers. For truth "
                    "values, start with an array of bool, and otherwise convert them with int()."
                )


def _goes_on_differently(program: "Program", tape: Tape, state: Any, step: Step) -> bool:
    """Whether this step has another result if it is given `state` in place of its integers."""
    _rewind(tape, step.stream)
    try:
        with program.explaining("step"):
            result = program.shape.row(program.step(state, Draw(tape.address), program.r))
    except InputError:  # then only the integers give it a meaning
        return False
    return result != step.outcome.state


def _rewind(tape: Tape, stream: int) -> None:
    tape.begin_step()
    tape.header["stream"] = stream


def _trial_tape(program: "Program") -> Tape:
    tape = Tape(program.r, program.shape.length, None, walking=False)
    tape.put_on_trial()
    return tape


def _outcome(program: "Program", tape: Tape, row: Ints | None) -> Outcome:
    state, is_done = program.interpret(tape, row)
    return Outcome(state, is_done, int(tape.header["noted"]))


def _moves_a_generator(program: "Program", tape: Tape, step: Step) -> bool:
    before, tape.header["stream"] = _global_generators(), step.stream
    program.interpret(tape, step.row)
    return _global_generators() != before


def _after(program: "Program", step: Step) -> Ints | None:
    if step.outcome.is_done:
        return None
    state = np.array(step.outcome.state)
    return state % program.moduli if program.moduli else state


def _global_generators() -> tuple[Any, ...]:
    _, words, *rest = np.random.get_state()  # noqa: NPY002
    return random.getstate(), np.asarray(words).tobytes(), rest
