"""Steps taken in Python. They expose hidden randomness, and compiled code has to repeat them."""

import math
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from neurodrift.impl.arrays import Ints
from neurodrift.impl.errors import OperatorError
from neurodrift.impl.programs import references
from neurodrift.impl.programs.fingerprints import HiddenInputError, fingerprint
from neurodrift.impl.programs.tape import Tape
from neurodrift.impl.simulator.callbacks import Callback

if TYPE_CHECKING:
    from neurodrift.impl.programs.program import Program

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


class Step(NamedTuple):
    row: Ints | None  # None for a start
    stream: int  # before the step
    result: list[int]
    is_done: bool


def along_runs(program: "Program") -> list[Step]:
    if source := references.impurity(*program.functions):
        raise ImpureError.of(program, source)
    return _taken(program, [None], _ALONG_RUNS)


def among(program: "Program", states: Ints) -> list[Step]:
    """From states all over a chain, the last found first, since runs meet those late."""
    places = np.linspace(len(states) - 1, 0, _AMONG_STATES).round().astype(int)
    return _taken(program, list(states[places]), _AMONG_STATES) if len(states) else []


def agrees(program: "Program", role: str, kernel: Any, steps: list[Step]) -> bool:
    """Whether the compiled kernel takes these steps as Python did, or else gives up on them."""
    tape = Tape(program.r, program.shape.length, None, walking=False)
    call = Callback(kernel.address, kernel)
    for row, stream, result, is_done in steps:
        if (row is None) == (role == "start"):
            tape.header["stream"], tape.state[:] = stream, 0 if row is None else row
            status = call(tape.address, 1.0, 0.0)
            if math.isnan(status):
                program.note_giving_up(role)
            elif (tape.state.tolist(), bool(status)) != (result, is_done):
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
    tape = Tape(program.r, program.shape.length, None, walking=False)
    steps: list[Step] = []
    generators, spent = _global_generators(), 0.0
    with without_memory(program):
        while len(steps) < count and (spent < _SECONDS or len(steps) < 2):
            row = rows[len(steps)] if len(steps) < len(rows) else _after(program, steps[-1])
            stream = int(tape.header["stream"])
            result = program.interpret(tape, row)
            tape.header["stream"] = stream
            begun = time.perf_counter()  # only now, since a first draw loads compiled code
            if program.interpret(tape, row) != result:
                fault = f"gave two results at r = {program.r} for the same state and draws"
                raise ImpureError.of(program, fault)
            spent += time.perf_counter() - begun
            steps.append(Step(row, stream, *result))
    if _global_generators() != generators:
        # Another thread may have used one, as Dask's do, but not during every repeat of a step.
        for step in steps:
            if all(_moves_a_generator(program, tape, step) for _ in range(_REPEATS)):
                raise ImpureError.of(program, "uses a global generator")
    return steps


def _moves_a_generator(program: "Program", tape: Tape, step: Step) -> bool:
    before, tape.header["stream"] = _global_generators(), step.stream
    program.interpret(tape, step.row)
    return _global_generators() != before


def _after(program: "Program", step: Step) -> Ints | None:
    if step.is_done:
        return None
    return np.array(step.result) % program.moduli if program.moduli else np.array(step.result)


def _global_generators() -> tuple[Any, ...]:
    _, words, *rest = np.random.get_state()  # noqa: NPY002
    return random.getstate(), np.asarray(words).tobytes(), rest
