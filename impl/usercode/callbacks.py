"""An operator's weight, sampler, step and update, in the form in which the loop calls them.

All but the sampler become C functions `double f(int64 address, double, double)`, which give NaN if
they fail. Python repeats a call on which compiled code gives up.
"""

import ctypes
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import float64, int64

from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.insides.instructions import call, is_raised, to_fixed_tuple, view
from neurodrift.impl.jit import C_SIGNATURE, constant
from neurodrift.impl.usercode import compiler, faults
from neurodrift.impl.usercode.compiler import Compiled

C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64, ctypes.c_double, ctypes.c_double)
Function = Callable[..., Any]
Probes = list[tuple[Any, float, float]]  # a state, and the two other arguments
_PROBED_DRAWS = 500


class Callback(NamedTuple):
    address: int
    owner: Any  # keeps the code at `address` alive

    def __call__(self, address: int, first: float, second: float) -> float:
        return float(C_FUNCTION(self.address)(address, first, second))


def interpreted(function: Callable[[int, float, float], Any]) -> Callback:
    def guarded(address: int, first: float, second: float) -> float:
        try:
            return float(function(address, first, second))
        except (Exception, SystemExit):  # an exception cannot cross compiled code
            return math.nan

    owner = C_FUNCTION(guarded)
    return Callback(ctypes.cast(owner, ctypes.c_void_p).value or 0, owner)


class _Code(NamedTuple):
    """What is compiled of a weight, a step or an update."""

    c_function: Any
    fallback: Callback  # which the C function calls where it gives up
    causes: dict[float, str]  # by r: why it gave up


class OperatorFunction:
    """A weight, a step or an update at one r. Compiled code must match Python on the probes."""

    def __init__(self, role: str, function: Function, probes: Probes) -> None:
        state, _, self._r = probes[0]
        size = len(state) if isinstance(state, tuple) else 0
        self._in_python = _in_python(role, function, size)

        def build(compiled: Compiled) -> _Code:
            return _code(compiled, role, function, size)

        self.compiled = compiler.compiled([function], build, role, size)
        if self.compiled.refusal is None and not all(map(self._agrees_at, probes)):
            self.compiled.retire()

    @property
    def address(self) -> int:
        if self.compiled.refusal:
            return self._in_python.address
        return int(self.compiled.code.c_function.address)

    @property
    def slow_because(self) -> str | None:
        return self.compiled.refusal or self.compiled.code.causes.get(self._r)

    def _agrees_at(self, probe: tuple[Any, float, float]) -> bool:
        with np.errstate(all="ignore"):
            found = _result_and_state(Callback(self.address, self), *probe)
            expected = _result_and_state(self._in_python, *probe)
        return np.array_equal(found, expected, equal_nan=True)


class Sampler:
    """A sampler at one r, which draws many lengths at once."""

    def __init__(self, sample: Function, r: int) -> None:
        self._r = r
        self._in_python = _filling(faults.watched("sample", sample))
        self._gave_up: str | None = None

        def build(compiled: Compiled) -> Any:
            fill = numba.njit(_filling(compiled.twin(sample)), nogil=True)
            fill(np.random.default_rng(0), r, np.zeros(0, np.int64))
            return fill

        self.compiled = compiler.compiled([sample], build, "sample")
        if self.compiled.refusal is None and _draws(self.fill, r) != _draws(self._in_python, r):
            self.compiled.retire()

    @property
    def slow_because(self) -> str | None:
        return self.compiled.refusal or self._gave_up

    def fill(self, rng: np.random.Generator, r: int, lengths: Ints) -> None:
        if self.compiled.refusal is None and not self.compiled.is_off[0]:
            before = rng.bit_generator.state
            try:
                return self.compiled.code(rng, r, lengths)  # type: ignore[no-any-return]
            except Exception:
                self._gave_up = self.compiled.note_giving_up() or self._gave_up
                rng.bit_generator.state = before
        return self._in_python(rng, r, lengths)


def _filling(sample: Function) -> Callable[[np.random.Generator, int, Ints], None]:
    def fill(rng: np.random.Generator, r: int, lengths: Ints) -> None:
        for index in range(len(lengths)):
            length = sample(rng, r)
            is_valid = 1 <= length <= r and length == int(length) <= r
            lengths[index] = length if is_valid else 0

    return fill


def _draws(fill: Function, r: int) -> list[int] | None:
    """The first lengths from a fixed seed, or None if the sampler fails."""
    lengths = np.zeros(_PROBED_DRAWS, np.int64)
    try:
        fill(np.random.default_rng(0), r, lengths)
    except (Exception, SystemExit):
        return None
    return list(lengths)


# An adapter gives a user's function the C signature. `load` reads the state at an address, and
# `floats` turns an address into an array. `size` is the length of a tuple state, or 0 for a float.


def _weighing(weight: Function, load: Function, floats: Function, size: int) -> Function:
    return lambda address, step, r: weight(step, r)


def _stepping(step: Function, load: Function, floats: Function, size: int) -> Function:
    return lambda address, u, r: step(load(address), u, r)


def _updating(update: Function, load: Function, floats: Function, size: int) -> Function:
    def store_float(address: int, outcome: float, r: float) -> float:
        floats(address, 1)[0] = update(load(address), outcome, r)
        return 0.0

    def store_tuple(address: int, outcome: float, r: float) -> float:
        values = update(load(address), outcome, r)
        for index in range(size):
            floats(address, size)[index] = values[index]
        return 0.0

    return store_tuple if size else store_float


_ADAPTERS = {"weight": _weighing, "step": _stepping, "update": _updating}


def _in_python(role: str, function: Function, size: int) -> Callback:
    def floats(address: int, count: int) -> Any:
        return (ctypes.c_double * count).from_address(address)

    def load(address: int) -> Any:
        return tuple(floats(address, size)) if size else floats(address, 1)[0]

    return interpreted(_ADAPTERS[role](faults.watched(role, function), load, floats, size))


def _code(compiled: Compiled, role: str, function: Function, size: int) -> _Code:
    in_python = _in_python(role, function, size)
    causes: dict[float, str] = {}

    def repeat_in_python(address: int, first: float, r: float) -> float:
        if cause := compiled.note_giving_up():
            causes.setdefault(r, cause)
        return in_python(address, first, r)

    fallback = interpreted(repeat_in_python)
    fallback_address = constant(fallback.address)
    is_off = constant(compiled.is_off.ctypes.data)
    is_step = role == "step"
    adapted = numba.njit(_ADAPTERS[role](compiled.twin(function), _loader(size), _floats, size))

    def guarded(address: int, first: float, r: float) -> Any:
        value = math.nan
        if not is_raised(view(is_off, int64, 1)):
            try:  # noqa: SIM105
                value = 1.0 * adapted(address, first, r)  # None fails here
            except Exception:
                pass
        is_valid = (value >= 1 and value - r < 1) if is_step else 0 <= value < math.inf
        return value if is_valid else call(fallback_address, address, first, r)

    return _Code(numba.cfunc(C_SIGNATURE)(guarded), fallback, causes)


def _loader(size: int) -> Any:
    if size:
        return numba.njit(lambda address: to_fixed_tuple(_state_at(address, size), size))
    return numba.njit(lambda address: _state_at(address, 1)[0])


@numba.njit  # type: ignore[untyped-decorator]
def _floats(address: int, count: int) -> Any:
    return view(address, float64, count)


@numba.njit  # type: ignore[untyped-decorator]
def _state_at(address: int, count: int) -> Any:
    state = view(address, float64, count)
    for number in state:
        if math.isnan(number):  # only Python can have put it there, and only Python may see it
            raise ValueError
    return state


def _result_and_state(callback: Callback, state: Any, first: float, second: float) -> Floats:
    memory = np.array(state, float).reshape(-1)
    result = callback(memory.ctypes.data, first, second)
    return np.append(memory, result)
