"""An algorithm at one size, which is what every question is asked of.

Its two kinds are `SettingInstance` and `ProcessInstance`. States are rows of integers.
"""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.chain.chain import Chain
from neurodrift.impl.errors import InputError
from neurodrift.impl.runs import Job, Runs
from neurodrift.impl.simulator.loop import Evaluation
from neurodrift.impl.usercode.explorer import FULL, Limits
from neurodrift.impl.usercode.program import Program
from neurodrift.model.process import Process
from neurodrift.model.setting import Setting
from neurodrift.model.text import values

if TYPE_CHECKING:  # these need sympy, which is slow to import
    from neurodrift.model.variables import Variables
    from neurodrift.theory import chain as reference
    from neurodrift.theory.draws import Walk
    from neurodrift.theory.geometry import Arc, Neuron

Algorithm = Setting | Process
State = tuple[int, ...]
StateLike = str | int | Iterable[Any]
Value = TypeVar("Value")
PATH_COST = 4  # a path in Python takes as long as this many offspring of a setting


class ExactMoves(NamedTuple):
    """A state's moves, each with the chance weight / total. Otherwise it stays."""

    targets: list[int]  # their indices in the chain
    weights: list[Any]
    total: int
    cost: int  # of finding them, in offspring
    is_rounded: bool = False  # whether some weight rests on a float that is no short fraction


class Instance(ABC):
    algorithm: Algorithm
    name: str  # what a table calls it: the operator's name, or the process's
    r: int

    @property
    def label(self) -> str:
        return f"{self.name}, r = {values.power_of_two(self.r)}"

    @property
    def notes(self) -> list[str]:
        """What every result about it should say."""
        return []

    @property
    def evaluation(self) -> Evaluation:
        return Evaluation()

    @property
    def runs_a_program(self) -> bool:
        """Whether every step calls a user's code, which makes its chain costly to find."""
        return True

    @property
    @abstractmethod
    def slow_because(self) -> str | None:
        """Why some of a user's code runs interpreted, if any does."""

    @property
    @abstractmethod
    def target_loss(self) -> float | None:
        """The loss at which a run ends, or None if runs end by another rule."""

    # Runs

    @abstractmethod
    def job(self, seed: int, cap: int, start: State = (), purpose: str = "") -> Job:
        """Its random numbers depend on the seed, the algorithm, r and `purpose` alone."""

    def final_columns(self, runs: Runs) -> dict[str, Any]:
        """What is known of each run's end, by name."""
        return self.observed(runs.states)

    # Successors

    def require_no_memory(self) -> None:  # noqa: B027
        """Raise if the next step depends on more than the state."""

    @abstractmethod
    def require_chain(self) -> None:
        """Raise `NoChainError` if it can be seen at once that there is no exact chain."""

    @abstractmethod
    def chain(self, limits: Limits = FULL) -> Chain: ...

    @abstractmethod
    def reference_chain(self, walk: "Walk") -> "reference.Chain":
        """The same chain in fractions."""

    @abstractmethod
    def exact_moves(self, chain: Chain, index: int) -> ExactMoves: ...

    @abstractmethod
    def by_state(self, chain: Chain, numbers: Floats) -> Any:
        """One number for each state of the chain, in a form that a state indexes."""

    # States and their variables

    @abstractmethod
    def state(self, given: StateLike) -> State:
        """A state as a user gives it."""

    @abstractmethod
    def described(self, state: Iterable[int]) -> dict[str, Any]:
        """A state as results give it: its `genes`, or its `state`."""

    @abstractmethod
    def shown(self, state: Iterable[int]) -> str:
        """A state as messages give it."""

    @abstractmethod
    def observed(self, states: Ints) -> dict[str, Floats]:
        """What a trace shows of these states: the loss, or a process's variables."""

    @property
    @abstractmethod
    def observed_names(self) -> tuple[str, ...]:
        """The keys of what `observed` returns."""

    @abstractmethod
    def user_variables_among(self, observed: dict[str, Value]) -> dict[str, Value] | None:
        """Return the entries for a user's own variables, or None if this kind has no such thing."""

    @abstractmethod
    def on_the_circle(self, state: Iterable[int]) -> "tuple[Sequence[Arc], list[Neuron]] | None":
        """Return the problem's arcs and a state's network, or None if they lie in no plane."""

    @abstractmethod
    def on_target(self, states: Ints) -> Bools: ...

    @property
    @abstractmethod
    def variable_names(self) -> tuple[str, ...]: ...

    @abstractmethod
    def variables(self, states: Ints) -> "Variables": ...


def notes_on(instances: Collection[Instance], ran: Iterable[Instance] | None = None) -> list[str]:
    """What a result about these should say. `ran` are those whose code was run, if not all."""
    working = instances if ran is None else ran
    reasons = {each.name: why for each in working if (why := each.slow_because)}
    slow = [
        f"The code of {name} runs interpreted, and slowly: {why}." for name, why in reasons.items()
    ]
    return [*dict.fromkeys(note for each in instances for note in each.notes), *slow]


def random_key(seed: int, options: dict[str, Any], r: int, purpose: str) -> int:
    identity = json.dumps([seed, options, r, purpose]).encode()
    return int.from_bytes(hashlib.blake2b(identity, digest_size=8).digest()) >> 1


def listed(given: StateLike) -> list[Any]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(given)
    return str(given).strip("()[], ").split(",")


def program_law(program: Program, walk: "Walk", state: State | None) -> dict[State, Fraction]:
    """In plain Python and fractions: the law of one step from this state, or of the start."""
    row = None if state is None else np.array(state, np.int64)

    def follow(draw: Any) -> State:
        after = program.follow(row, draw)
        wrapped = (gene % modulus for gene, modulus in zip(after, program.moduli, strict=False))
        return tuple(wrapped if program.moduli else after)

    return walk.law(follow)


def wrong_length(given: StateLike, wanted: str) -> InputError:
    return InputError(f"The state {values.shown(given)} does not fit. Give {wanted}.")
