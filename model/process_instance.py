"""A user's process at one size."""

import math
import numbers
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.chain.chain import Chain
from neurodrift.impl.errors import InputError
from neurodrift.impl.usercode import explorer, references
from neurodrift.impl.usercode.explorer import FULL, Limits
from neurodrift.impl.usercode.laws import LARGEST
from neurodrift.impl.usercode.program import Program
from neurodrift.impl.usercode.sampler import ProcessJob
from neurodrift.impl.usercode.shapes import FLAGS, BadStateError
from neurodrift.model import instance, progress
from neurodrift.model.instance import ExactMoves, Instance, State, StateLike, Value
from neurodrift.model.process import Process
from neurodrift.model.text import values

if TYPE_CHECKING:
    from neurodrift.model.variables import Variables
    from neurodrift.theory import chain as reference
    from neurodrift.theory.draws import Walk


@dataclass(frozen=True)
class ProcessInstance(Instance):
    algorithm: Process
    name: str
    r: int

    def __post_init__(self) -> None:
        process = self.algorithm
        for toolbox in references.toolboxes(process.start, process.step, process.done):
            toolbox._forget_files()  # so that an edit to an operator's file takes effect

    @cached_property
    def program(self) -> Program:
        process = self.algorithm
        return Program(f"process {self.name}", self.r, process.step, process.start, process.done)

    @property
    def slow_because(self) -> str | None:
        return self.program.slow_because

    @property
    def target_loss(self) -> None:
        return None

    def job(self, seed: int, cap: int, start: State = (), purpose: str = "") -> ProcessJob:
        key = instance.random_key(seed, {"process": self.name}, self.r, purpose)
        return ProcessJob(
            name=self.name, r=self.r, cap=cap, key=key, start=start, program=self.program
        )

    def observed(self, states: Ints) -> dict[str, Floats]:
        distinct, index = np.unique(states, axis=0, return_inverse=True)
        return {
            name: np.array([self._or_nan(name, state) for state in distinct], float)[index.ravel()]
            for name in self.algorithm.variables
        }

    @property
    def observed_names(self) -> tuple[str, ...]:
        return tuple(self.algorithm.variables)

    def user_variables_among(self, observed: dict[str, Value]) -> dict[str, Value]:
        return observed

    def on_the_circle(self, state: Iterable[int]) -> None:
        return None

    def require_chain(self) -> None:
        """Nothing is refused here, since only the search for the states can tell."""

    def chain(self, limits: Limits = FULL) -> Chain:
        from neurodrift.impl.chain.sparse import SparseChain  # scipy.sparse is slow to import

        with progress.task(f"Finding states: {self.label}", None) as advance:
            return SparseChain.of_process(explorer.explore(self.program, limits, advance))

    def reference_chain(self, walk: "Walk") -> "reference.Chain":
        from neurodrift.theory.chain import Chain

        return Chain(
            instance.program_law(self.program, walk, None),
            lambda state: instance.program_law(self.program, walk, state),
            lambda state: self.program.is_done(np.array(state)),
        )

    def exact_moves(self, chain: Chain, index: int) -> ExactMoves:
        from neurodrift.theory.draws import Walk

        law = instance.program_law(self.program, walk := Walk(), tuple(chain.states[index]))
        targets = [chain.index[state] for state in law]
        cost = instance.PATH_COST * walk.paths
        return ExactMoves(targets, list(law.values()), 1, cost, bool(walk.inexact))

    def by_state(self, chain: Chain, numbers: Floats) -> Any:
        return dict(zip(map(self.program.shape.key, chain.states), numbers.tolist(), strict=True))

    def state(self, given: StateLike) -> State:
        items, (kind, length) = instance.listed(given), self.program.shape
        if len(items) != length:
            raise instance.wrong_length(
                given, f"{length} integers" if length > 1 else "one integer"
            )
        least, most = (0, 1) if kind == FLAGS else (-LARGEST, LARGEST)
        items = [int(item) if isinstance(item, bool | np.bool_) else item for item in items]
        return tuple(values.whole(item, "The state's entry", least, most) for item in items)

    def described(self, state: Iterable[int]) -> dict[str, Any]:
        return {"state": self.program.shape.key(np.array(state))}

    def shown(self, state: Iterable[int]) -> str:
        return f"state {values.shown(','.join(map(str, state)))[1:-1]}"

    def on_target(self, states: Ints) -> Bools:
        return np.fromiter(map(self.program.is_done, states), bool, len(states))

    @property
    def variable_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(["r", "n", "H", *self.algorithm.variables]))

    def variables(self, states: Ints) -> "Variables":
        from neurodrift.model.variables import ProcessVariables

        return ProcessVariables(self, states)

    def variable(self, name: str, state: Ints) -> Any:
        """An integer, a fraction or a float."""
        with self.program.explaining(f"variable {name}", state):
            value = self.algorithm.variables[name](self.program.shape.value(state), self.r)
            value = value.item() if isinstance(value, np.generic) else value
            if not (isinstance(value, numbers.Real) and abs(float(value)) < 1e300):
                raise BadStateError(f"it returned {values.shown(value)}. Return a finite number")
        return value

    def _or_nan(self, name: str, state: Ints) -> Any:
        """A variable need not be defined on the target, as the logarithm of a distance is not."""
        try:
            return self.variable(name, state)
        except InputError:
            if self.program.is_done(state):
                return math.nan
            raise
