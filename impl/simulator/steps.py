"""An operator at one resolution, in the form in which the loop draws step lengths from it."""

import math
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.errors import OperatorError
from neurodrift.impl.operators import (
    AdaptiveOperator,
    AnyOperator,
    Operator,
    PowerLaw,
    next_size,
    step_within_size,
)
from neurodrift.impl.simulator import callbacks, cells, draws
from neurodrift.impl.simulator.callbacks import Callback, Probes, called
from neurodrift.impl.simulator.draws import BY_SAMPLER, BY_STATE, BY_WEIGHT, Steps

_DRAWS_AT_ONCE = 1024


class Prepared:
    """Everything that is compiled or tabulated for one operator and one r."""

    def __init__(self, operator: AnyOperator, r: int) -> None:
        self.operator, self.r = operator, r

    @property
    def kind(self) -> int:
        if isinstance(self.operator, AdaptiveOperator):
            return BY_STATE
        return BY_SAMPLER if self.operator.sample else BY_WEIGHT

    @property
    def state_size(self) -> int:
        return len(self._steps.first_state)

    @cached_property
    def interpreted_because(self) -> str | None:
        if self.kind == BY_STATE:
            return next(filter(None, (c.interpreted_because for c in self._adaptive[1:])), None)
        if self.kind == BY_SAMPLER:
            return self._filler[1]
        return None if isinstance(self.operator, PowerLaw) else self._weight.interpreted_because

    def weights(self, lengths: Ints) -> Floats:
        assert isinstance(self.operator, Operator)
        if isinstance(self.operator, PowerLaw):
            return np.asarray(self.operator.weight(lengths.astype(float), self.r))
        values = np.empty(len(lengths))
        for start in range(0, len(lengths), 1 << 16):  # returning to Python lets Ctrl-C through
            part = slice(start, start + (1 << 16))
            draws.tabulate(
                self._weight.address, lengths[part].astype(float), float(self.r), values[part]
            )
            for length in lengths[part][~(np.isfinite(values[part]) & (values[part] >= 0))]:
                value = called("weight", self.operator.weight, float(length), float(self.r))
                raise OperatorError(
                    f"The weight of step {length} at r = {self.r} is {value!r}. "
                    "Return a finite number that is not negative for every step from 1 to r."
                )
        return values

    @cached_property
    def cells(self) -> cells.Cells:
        if isinstance(self.operator, PowerLaw):
            return cells.of_power_law(float(self.operator.exponent), self.r)
        with np.errstate(over="ignore"):
            found = cells.of_weights(self.weights, self.r)
            self.require_mass(float(2 * found.ceiling @ found.width))
        return found

    def require_valid(self) -> None:
        """Raise now what can be known to be wrong before any run."""
        if not self.draw(100, key=0).all():
            raise self.explain_bad_step(0, 0)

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

    def for_one_thread(self, key: int) -> tuple[Steps, Any]:
        """The loop's view of the operator, and what must stay alive while that is in use."""
        if self.kind != BY_SAMPLER:
            return self._steps, self
        drawn = np.zeros(_DRAWS_AT_ONCE + 2, np.int64)
        generators: list[np.random.Generator] = []

        def refill(run: int, is_first: float, _: float) -> int:
            if is_first:
                generators[:] = [np.random.default_rng([key, run])]
            count = _DRAWS_AT_ONCE // 16 if is_first else _DRAWS_AT_ONCE
            self._filler[0](generators[0], self.r, drawn[:count])
            return count

        callback = callbacks.interpreted(refill)
        return self._steps._replace(refill=callback.address, drawn=drawn), callback

    def draw(self, count: int, key: int) -> Ints:
        """Lengths as the loop would draw them, with 0 in place of an invalid one."""
        out = np.empty(count, np.int64)
        steps, _alive = self.for_one_thread(key)
        draws.draw_many(steps, key, out, np.empty((1, self.state_size)))
        return np.abs(out)

    def behaviour(self) -> bytes:
        """A fingerprint of what the operator does at this r."""
        if isinstance(self.operator, AdaptiveOperator):
            steps, _ = walk_states(self.operator, self.r)
            return repr([(probe, self.operator.step(*probe)) for probe in steps]).encode()
        law = self._steps.cells.tobytes()
        return law + self.draw(4096, key=0).tobytes()

    def explain_bad_step(self, key: int, run: int) -> OperatorError:
        """Replay a sampler in Python, to name the value or exception that the loop met."""
        where = f"at r = {self.r}"
        if isinstance(self.operator, Operator) and self.operator.sample:
            rng = np.random.default_rng([key, run])
            for _ in range(1_000_000):
                length = called("sample", self.operator.sample, rng, self.r)
                if not _is_length(length, self.r) or length != int(length):
                    return _bad_length("sample", length, self.r)
        elif self.kind == BY_WEIGHT:
            return OperatorError(
                f"The weight {where} raised, was not a number, or rose with the step. Above "
                "r = 2^22 it must never rise. Use a smaller r, or bring a sampler."
            )
        return OperatorError(
            f"In run {run} {where} the operator raised, or gave a step outside 1..r. "
            "Keep its steps within 1..r in every state."
        )

    @cached_property
    def _steps(self) -> Steps:
        blank = Steps(self.kind, self.r)
        if self.kind == BY_STATE:
            first, step, update = self._adaptive
            return blank._replace(step=step.address, update=update.address, first_state=first)
        if self.kind == BY_SAMPLER:
            return blank
        low, width, ceiling, floor, _, _ = self.cells
        sure = np.floor(floor / ceiling * draws.SLICES)
        table = np.rec.fromarrays([low, width - 1, ceiling, sure], draws.CELL)
        size = max(1 << 11, 1 << len(low).bit_length())  # of the guide, which should stay in cache
        cumulative = self.cells.envelope * size
        power = self.operator if isinstance(self.operator, PowerLaw) else None
        return blank._replace(
            cells=np.asarray(table).view(draws.CELL),
            cumulative=cumulative,
            guide=np.searchsorted(cumulative, np.arange(size), "right").astype(np.uint32),
            exponent=float(power.exponent) if power else 0.0,
            weight=0 if power else self._weight.address,
        )

    @cached_property
    def _weight(self) -> Callback:
        assert isinstance(self.operator, Operator)
        lengths = cells.probe_lengths(self.r).astype(float).tolist()
        return callbacks.weight_callback(self.operator.weight, lengths, float(self.r))

    @cached_property
    def _filler(self) -> tuple[callbacks.AnyFunction, str | None]:
        assert isinstance(self.operator, Operator)
        assert self.operator.sample
        return callbacks.filler(self.operator.sample, self.r)

    @cached_property
    def _adaptive(self) -> tuple[Floats, Callback, Callback]:
        assert isinstance(self.operator, AdaptiveOperator)
        steps, updates = walk_states(self.operator, self.r)
        first = np.array(steps[0][0], float).reshape(-1)
        if (self.operator.step, self.operator.update) == (step_within_size, next_size):
            return first, Callback(0, None), Callback(0, None)
        return (
            first,
            callbacks.step_callback(self.operator.step, steps),
            callbacks.update_callback(self.operator.update, updates),
        )


prepare = lru_cache(maxsize=64)(Prepared)


def walk_states(operator: AdaptiveOperator, r: int) -> tuple[Probes, Probes]:
    """Arguments of `step` and of `update` along streaks of failure, of success, and of both."""
    rng, size = np.random.default_rng(0), float(r)
    state = first = _state("start", called("start", operator.start, size), None)
    steps, updates = [], []
    for outcome in (*[-1.0] * 300, *[1.0] * 150, *rng.integers(-1, 2, 300).astype(float).tolist()):
        u = rng.random()
        steps.append((state, u, size))
        updates.append((state, outcome, size))
        length = called("step", operator.step, *steps[-1])
        if not _is_length(length, r):
            raise _bad_length(f"step({state}, {u:.3f}, r)", length, r)
        state = _state("update", called("update", operator.update, *updates[-1]), first)
    return steps, updates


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


def _is_length(length: Any, r: int) -> bool:
    is_number = isinstance(length, int | float | np.integer | np.floating)
    return is_number and bool(length >= 1 and length - r < 1)  # a float may have rounded r up


def _bad_length(role: str, length: Any, r: int) -> OperatorError:
    return OperatorError(
        f"The operator's {role} returned {length} at r = {r}. "
        + ("Return a whole number" if role == "sample" else "Keep it")
        + " from 1 to r, both included."
    )
