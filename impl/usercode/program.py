"""A user's functions at one size, tried in Python and made ready for the compiled engines."""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from neurodrift.impl.arrays import Ints
from neurodrift.impl.errors import InputError, NoChainError, OperatorError
from neurodrift.impl.threads import shared_property
from neurodrift.impl.usercode import kernels, references, trial
from neurodrift.impl.usercode.callbacks import interpreted
from neurodrift.impl.usercode.compiler import Compiled
from neurodrift.impl.usercode.draw import DRAWS, BadDrawError, Draw
from neurodrift.impl.usercode.shapes import ARRAY, BadStateError, Shape, brief
from neurodrift.impl.usercode.tape import (
    DEEPEST,
    EndlessError,
    Kernel,
    Tape,
    TooWideError,
)


@dataclass(frozen=True, eq=False)
class Program:
    """A process; or a mutation, which has its genes' moduli in place of a start and an end."""

    subject: str  # what messages call it
    r: int
    step: Callable[..., Any]
    start: Callable[..., Any] | None = None
    done: Callable[..., Any] | None = None
    moduli: tuple[int, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:  # without the compiled code
        return Program, tuple(getattr(self, field.name) for field in fields(self))

    @property
    def functions(self) -> tuple[Callable[..., Any], ...]:
        return tuple(filter(None, (self.start, self.step, self.done)))

    @shared_property
    def shape(self) -> Shape:
        if self.start is None:
            return Shape(ARRAY, len(self.moduli))
        tape = Tape(self.r, 0, None, walking=False)
        tape.begin_step()
        with self.explaining("start"):
            state = self.start(Draw(tape.address), self.r)
            return self._checked(Shape.of, state)  # type: ignore[no-any-return]

    def follow(self, row: Ints | None, draw: Any) -> list[int]:
        """In Python: the state after one step from `row`, or else the start. It is not wrapped."""
        shape = self.shape
        with self.explaining("step" if row is not None else "start", row):
            return self._checked(shape.row, self.next_state(row, draw))  # type: ignore[no-any-return]

    def next_state(self, row: Ints | None, draw: Any) -> Any:
        """The same, as the user's function returns it."""
        if row is not None:
            return self.step(self.shape.value(row), draw, self.r)
        if self.start is None:
            return [draw.below(modulus) for modulus in self.moduli]
        return self.start(draw, self.r)

    def is_done(self, row: Ints) -> bool:
        if self.done is None:
            return False
        with self.explaining("done", row):
            state = self.shape.value(row)
            answer = self.done(state, self.r)
            if isinstance(state, list | np.ndarray) and not np.array_equal(state, row):
                raise BadStateError("it changes the state. Let it work on a copy")
            if not isinstance(answer, int | np.bool_ | np.integer):
                raise BadStateError(f"it returned {brief(answer)}. Return True or False")
            return bool(answer)

    def interpret(self, tape: Tape, row: Ints | None) -> tuple[list[int], bool]:
        """In Python, with the tape's draws: the next state, and whether it meets the target."""
        tape.begin_step()
        result = self.follow(row, Draw(tape.address))
        return result, self.is_done(np.array(result))

    def require_valid(self) -> None:
        _ = self._first_steps

    @shared_property
    def compiled(self) -> dict[str, Compiled]:
        """The machine code of "step" and of "start", each tried against Python along runs."""
        self.require_valid()
        roles = {"step": self.step}
        if self.start:
            roles["start"] = self.start
        compiled = {}
        for role, function in roles.items():
            compiled[role] = kernels.kernel(function, self.done, self.shape, role == "start")
            trial.confirm(self, role, compiled[role], self._first_steps)
        return compiled

    def is_confirmed_at(self, states: Ints) -> bool:
        """Try steps from these states in Python. If compiled code differs, it is retired."""
        return trial.confirm(self, "step", self.compiled["step"], trial.among(self, states))

    def watched(self) -> AbstractContextManager[None]:
        """A context for work with the program. Only Python could change anything outside it."""
        is_interpreted = any(compiled.refusal for compiled in self.compiled.values())
        return trial.without_memory(self) if is_interpreted else nullcontext()

    @shared_property
    def gave_up(self) -> dict[str, str]:
        """Why Python had to repeat single steps, so far."""
        return {}

    @property
    def slow_because(self) -> str | None:
        causes = dict(self.gave_up)
        for role, compiled in self.compiled.items():
            if compiled.refusal:
                causes[role] = compiled.refusal
        if "start" in causes and "step" not in causes:
            return f"at the start, {causes['start']}"
        return causes.get("step")

    @contextmanager
    def explaining(self, role: str, row: Ints | None = None) -> Iterator[None]:
        """Turn what a user's function raises into a message that names its line and state."""
        try:
            with np.errstate(all="ignore", over="raise"):
                yield
        except (Exception, SystemExit) as error:
            where = references.where_raised(error, *self.functions)
            state = "" if row is None else f" from the state {brief(self.shape.key(row))}"
            head = f"The {self.subject} fails in its {role}{state} at r = {self.r}{where}"
            raise self._explained(error, head, where) from error

    def _explained(self, error: BaseException, head: str, where: str) -> InputError:
        if isinstance(error, TooWideError):
            return NoChainError(
                f"At r = {self.r} the draws of the {self.subject} have over 2^22 outcomes{where}"
            )
        if isinstance(error, EndlessError):
            return EndlessDrawsError(f"{head}: it has drawn 2^22 times. Make sure that it ends.")
        if isinstance(error, BadDrawError | BadStateError | InputError):
            return OperatorError(f"{head}: {str(error).rstrip('.')}.")
        if isinstance(error, OverflowError | FloatingPointError):
            return OperatorError(f"{head}: a number overflows ({error}). Keep it within ±2^62.")
        if isinstance(error, AttributeError) and type(error.obj).__name__ == "Draw":
            draws = ", ".join(DRAWS)
            return OperatorError(f"{head}: there is no draw.{error.name}. The draws are {draws}.")
        cause = f"{type(error).__name__}: {str(error).rstrip('.')}"
        is_import = isinstance(error, ImportError)
        advice = "Import at the top of the file" if is_import else "Make it return a value there"
        return OperatorError(f"{head}: it raised {cause}. {advice}.")

    def _checked(self, read: Callable[[Any], Any], state: Any) -> Any:
        try:
            return read(state)
        except BadStateError as error:
            raise BadStateError(f"it returned {brief(state)}, which {error}") from None

    @shared_property
    def _first_steps(self) -> list[trial.Step]:
        return trial.along_runs(self)

    def note_giving_up(self, role: str, compiled: Compiled) -> None:
        if cause := compiled.note_giving_up(self.shape.length):
            self.gave_up.setdefault(role, cause)


class EndlessDrawsError(OperatorError):
    """A step drew too often."""


class Machine(Tape):
    """One thread's means to run a program: a tape, and kernels that work on it."""

    def __init__(self, program: Program, stop: Ints | None = None, walking: bool = False) -> None:
        super().__init__(program.r, program.shape.length, stop, walking)
        self.program = program
        self._failure: Exception | None = None
        self._alive: list[Any] = []  # the code behind the kernels' addresses

    def kernel(self, role: str) -> Kernel:
        compiled = self.program.compiled[role]
        is_compiled = compiled.refusal is None

        def step(*_: float) -> float:
            try:
                row, is_done = self.program.interpret(self, self.state if role == "step" else None)
            except Exception as error:
                self._failure = error
                return math.nan
            if is_compiled:
                self.program.note_giving_up(role, compiled)
            self.state[:] = row
            self.header["taken"] += 1
            self.header["interpreted"] = 1
            return is_done

        slow = interpreted(step)
        self._alive += [compiled, slow]
        return Kernel(compiled.code.address if is_compiled else 0, slow.address)

    def raise_failure(self) -> None:
        if isinstance(self._failure, EndlessDrawsError) and not self.header["allowance"]:
            raise NoChainError(
                f"At r = {self.program.r} the {self.program.subject} can draw without end, or "
                f"more than {DEEPEST} times in one step"
            )
        if self._failure:
            raise self._failure
