"""An operator at one resolution, in the form in which the loop draws step lengths from it."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from neurodrift.impl import operators
from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.errors import OperatorError
from neurodrift.impl.operators import AdaptiveOperator, Mutation, Operator, PowerLaw
from neurodrift.impl.simulator import cells, steps
from neurodrift.impl.simulator.cells import Cells
from neurodrift.impl.simulator.steps import BY_SAMPLER, BY_STATE, BY_WEIGHT, Steps
from neurodrift.impl.threads import shared_property
from neurodrift.impl.usercode import callbacks, faults, intervals
from neurodrift.impl.usercode.callbacks import OperatorFunction, Probes, Sampler
from neurodrift.impl.usercode.compiler import Compiled
from neurodrift.impl.usercode.faults import called
from neurodrift.impl.usercode.program import Program

_DRAWS_AT_ONCE = 1024


class Lengths:
    """Everything that is compiled or tabulated for one operator and one r."""

    r: int

    @property
    def functions(self) -> list[OperatorFunction | Sampler]:
        """The user's functions that the loop calls."""
        raise NotImplementedError

    @property
    def compiled(self) -> list[Compiled]:
        return [function.compiled for function in self.functions]

    @property
    def slow_because(self) -> str | None:
        causes = [function.slow_because for function in self.functions]
        return next(filter(None, causes), None)

    @property
    def skippable(self) -> Cells | None:
        """The law by cells, if the loop draws from those. Only then can it skip long steps."""
        return None

    def for_one_thread(self, key: int) -> tuple[Steps, Any]:
        """The loop's view of the operator, and what must stay alive while that is in use."""
        raise NotImplementedError

    def draw(self, count: int, key: int) -> Ints:
        """Lengths as the loop would draw them, with 0 in place of an invalid one."""
        out = np.empty(count, np.int64)
        law, _alive = self.for_one_thread(key)
        faults.forget()
        steps.draw_many(law, key, out, np.empty((1, len(law.first_state))))
        return np.abs(out)

    def require_valid(self) -> None:
        if not self.draw(100, key=0).all():
            raise self.explain_bad_step(0, 0)

    def explain_bad_step(self, key: int, run: int) -> OperatorError:
        """In the thread that met it."""
        return faults.taken() or OperatorError(
            f"In run {run} at r = {self.r} the operator gave a step outside 1..r, or a state of "
            "another form than its first. Keep both as they must be in every state."
        )


class ByWeight(Lengths):
    def __init__(self, operator: Operator, r: int) -> None:
        self.operator, self.r = operator, r
        self._exponent = float(operator.exponent) if isinstance(operator, PowerLaw) else None

    @property
    def functions(self) -> list[OperatorFunction | Sampler]:
        return [self._weight] if self._weight else []

    @property
    def skippable(self) -> Cells | None:
        return None if self.operator.sample else self.cells

    def weights(self, lengths: Ints) -> Floats:
        if self._exponent is not None:
            return np.asarray(self.operator.weight(lengths.astype(float), self.r))
        assert self._weight
        values = np.empty(len(lengths))
        address = self._weight.address
        faults.forget()
        for start in range(0, len(lengths), 1 << 16):  # returning to Python lets Ctrl-C through
            part = slice(start, start + (1 << 16))
            steps.tabulate(address, lengths[part].astype(float), float(self.r), values[part])
            if fault := faults.taken():
                raise fault
        return values

    def all_weights(self) -> Floats:
        weights = self.weights(np.arange(1, self.r + 1))
        with np.errstate(over="ignore"):
            self.require_mass(float(weights.sum()))
        return weights

    def require_mass(self, total: float) -> None:
        if not 0 < total < math.inf:
            raise OperatorError(
                f"The weights at r = {self.r} are all zero. Give some step a positive weight."
                if total == 0
                else f"The weights at r = {self.r} overflow when added. Scale them down."
            )

    @shared_property
    def cells(self) -> Cells:
        if self._exponent is not None:
            return cells.of_power_law(self._exponent, self.r)
        with np.errstate(over="ignore"):
            if self.r <= cells.TABLE_LIMIT:
                found = cells.of_weights(self.weights, self.r)
            else:
                found = self._bounded_cells()
            self.require_mass(float(2 * found.ceiling @ found.width))
        return found

    def _bounded_cells(self) -> Cells:
        """Cells without a table, where the weight can be bounded on intervals of steps."""
        self.weights(cells.probe_lengths(self.r))  # a weight that fails is explained first
        weight = intervals.on_intervals(self.operator.weight)

        def bounds(first: int, last: int) -> tuple[float, float] | None:
            if float(first) == float(last):
                (value,) = self.weights(np.array([first]))
                return value, value
            return intervals.bounds(weight, first, last, self.r)

        try:
            return cells.of_bounds(bounds, self.r)
        except (cells.ShapelessError, intervals.NoIntervalError) as cause:
            raise OperatorError(
                f"Above r = 2^22 not every weight can be looked at, and the shape of "
                f"{self.operator.name} at r = {self.r} cannot be shown: {cause}. Write it with "
                "arithmetic, powers, logarithms and comparisons, use a smaller r, or bring a "
                "sampler: Operator(weight=..., sample=...)."
            ) from None

    def for_one_thread(self, key: int) -> tuple[Steps, Any]:
        return self._steps, self

    def explain_bad_step(self, key: int, run: int) -> OperatorError:
        return faults.taken() or OperatorError(
            f"In run {run} at r = {self.r}, the weight of a step was higher than expected. It must "
            "depend on the step and r alone."
        )

    @shared_property
    def _steps(self) -> Steps:
        low, width, ceiling, floor, _, _ = self.cells
        sure = np.floor(floor / ceiling * steps.SLICES)
        table = np.rec.fromarrays([low, width - 1, ceiling, sure], steps.CELL)
        size = max(1 << 11, 1 << len(low).bit_length())  # of the guide, which should stay in cache
        cumulative = self.cells.envelope * size
        return Steps(
            BY_WEIGHT,
            self.r,
            cells=np.asarray(table).view(steps.CELL),
            cumulative=cumulative,
            guide=np.searchsorted(cumulative, np.arange(size), "right").astype(np.uint32),
            exponent=self._exponent or 0.0,
            weight=self._weight.address if self._weight else 0,
        )

    @shared_property
    def _weight(self) -> OperatorFunction | None:
        if self._exponent is not None:
            return None
        lengths = cells.probe_lengths(self.r).astype(float).tolist()
        probes = [(0.0, length, float(self.r)) for length in lengths]
        return OperatorFunction("weight", self.operator.weight, probes)


class BySampler(ByWeight):
    """The weights serve the exact chain, and the sampler the loop."""

    @property
    def functions(self) -> list[OperatorFunction | Sampler]:
        return [self._sampler]

    def sampled(self, rng: np.random.Generator) -> Any:
        return called("sample", self.operator.sample, rng, self.r)  # type: ignore[arg-type]

    def for_one_thread(self, key: int) -> tuple[Steps, Any]:
        drawn = np.zeros(_DRAWS_AT_ONCE + 2, np.int64)
        generators: list[np.random.Generator] = []

        def refill(run: int, is_first: float, _: float) -> int:
            if is_first:
                generators[:] = [np.random.default_rng([key, run])]
            count = _DRAWS_AT_ONCE // 16 if is_first else _DRAWS_AT_ONCE
            self._sampler.fill(generators[0], self.r, drawn[:count])
            return count

        callback = callbacks.interpreted(refill)
        return Steps(BY_SAMPLER, self.r, refill=callback.address, drawn=drawn), callback

    def explain_bad_step(self, key: int, run: int) -> OperatorError:
        """A compiled sampler is replayed in Python, to name the value or exception it gave."""
        if fault := faults.taken():
            return fault
        rng = np.random.default_rng([key, run])
        for _ in range(1_000_000):
            if not faults.is_allowed("sample", length := self.sampled(rng), self.r):
                return faults.refused("sample", (rng, self.r), length)
        return Lengths.explain_bad_step(self, key, run)

    @shared_property
    def _sampler(self) -> Sampler:
        assert self.operator.sample
        return Sampler(self.operator.sample, self.r)


class ByState(Lengths):
    def __init__(self, operator: AdaptiveOperator, r: int) -> None:
        self.operator, self.r = operator, r

    @property
    def functions(self) -> list[OperatorFunction | Sampler]:
        return [*self._step_and_update]

    @shared_property
    def first_state(self) -> Floats:
        return np.array(self._probes()[0][0][0], float).reshape(-1)

    def for_one_thread(self, key: int) -> tuple[Steps, Any]:
        step, update = [function.address for function in self._step_and_update] or (0, 0)
        return Steps(BY_STATE, self.r, step=step, update=update, first_state=self.first_state), self

    def behaviour(self) -> bytes:
        """A sample of what the operator does."""
        return repr([(probe, self.operator.step(*probe)) for probe in self._probes()[0]]).encode()

    @shared_property
    def _step_and_update(self) -> list[OperatorFunction]:
        """Empty for the built-in operator, which is part of the loop."""
        step, update = self.operator.step, self.operator.update
        if (step, update) == (operators.step_within_size, operators.next_size):
            return []
        of_step, of_update = self._probes()
        return [
            OperatorFunction("step", step, of_step),
            OperatorFunction("update", update, of_update),
        ]

    def _probes(self) -> tuple[Probes, Probes]:
        """Arguments of `step` and of `update` along streaks of failure, of success, and of both."""
        rng, operator, size = np.random.default_rng(0), self.operator, float(self.r)
        state = first = _state("start", called("start", operator.start, size), None)
        of_step, of_update = [], []
        mixed = rng.integers(-1, 2, 300).astype(float).tolist()
        for outcome in (*[-1.0] * 300, *[1.0] * 150, *mixed):
            u = rng.random()
            of_step.append((state, u, size))
            of_update.append((state, outcome, size))
            length = called("step", operator.step, *of_step[-1])
            if not faults.is_allowed("step", length, self.r):
                raise faults.refused("step", (state, u, self.r), length)
            state = _state("update", called("update", operator.update, *of_update[-1]), first)
        return of_step, of_update


@lru_cache(maxsize=64)
def prepare(
    operator: operators.AnyOperator, r: int, moduli: tuple[int, ...] = ()
) -> Lengths | Program:
    if isinstance(operator, Mutation):
        return Program(f"mutation {operator.name}", r, operator.py_func, moduli=moduli)
    if isinstance(operator, AdaptiveOperator):
        return ByState(operator, r)
    return (BySampler if operator.sample else ByWeight)(operator, r)


def _state(role: str, value: Any, like: Any) -> Any:
    try:
        state = tuple(map(float, value)) if isinstance(value, tuple) else float(value)
        if np.size(state) and (like is None or np.shape(state) == np.shape(like)):
            return state
    except (TypeError, ValueError):
        pass
    raise OperatorError(
        f"The operator's {role} returned {value!r}. Return a float, or a tuple of floats "
        "that always has the same length."
    )
