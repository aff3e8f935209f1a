"""Makes a user's functions callable from the loop: compiled if that changes nothing, else as is.

Each becomes a C function `double f(int64 pointer, double, double)`, which gives NaN if it raises.
"""

import ctypes
import math
import warnings
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.np.unsafe.ndarray import to_fixed_tuple

from neurodrift.impl.arrays import Floats
from neurodrift.impl.jit import C_SIGNATURE, call
from neurodrift.impl.jit import view as view_of
from neurodrift.impl.programs import compiler
from neurodrift.impl.simulator import faults

C_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64, ctypes.c_double, ctypes.c_double)
_CHANGED = "compiling changed its values"
AnyFunction = Callable[..., Any]
Probes = list[tuple[Any, float, float]]  # a state, and the two other arguments


class Callback(NamedTuple):
    address: int
    owner: Any  # keeps the code at `address` alive
    interpreted_because: str | None = None

    def __call__(self, pointer: int, first: float, second: float) -> float:
        return float(C_FUNCTION(self.address)(pointer, first, second))


def interpreted(
    function: Callable[[int, float, float], Any], because: str | None = None
) -> Callback:
    def guarded(pointer: int, first: float, second: float) -> float:
        try:
            return float(function(pointer, first, second))
        except (Exception, SystemExit):  # an exception cannot cross compiled code
            return math.nan

    owner = C_FUNCTION(guarded)
    return Callback(ctypes.cast(owner, ctypes.c_void_p).value or 0, owner, because)


def weight_callback(weight: AnyFunction, lengths: Iterable[float], r: float) -> Callback:
    return _best_callback("weight", weight, [(0.0, length, r) for length in lengths])


def step_callback(step: AnyFunction, probes: Probes) -> Callback:
    return _best_callback("step", step, probes)


def update_callback(update: AnyFunction, probes: Probes) -> Callback:
    return _best_callback("update", update, probes)


def filler(sample: AnyFunction, r: int) -> tuple[AnyFunction, str | None]:
    """`fill(rng, r, out)`, which draws many lengths at once, and why it is not compiled."""

    def draws(fill: AnyFunction) -> list[int]:
        out = np.zeros(500, np.int64)
        fill(np.random.default_rng(0), r, out)
        return list(out)

    slow = _filling(faults.watched("sample", sample))
    try:
        with warnings.catch_warnings(action="ignore"):
            same = draws(_compiled_filler(sample)) == draws(_filling(sample))
    except Exception as error:
        return slow, compiler.reason(error, sample)
    return (_compiled_filler(sample), None) if same else (slow, _CHANGED)


def _filling(sample: AnyFunction) -> AnyFunction:
    def fill(rng: np.random.Generator, r: int, out: Any) -> None:
        for index in range(len(out)):
            length = sample(rng, r)
            out[index] = length if 1 <= length <= r and length == int(length) else 0

    return fill


@lru_cache(maxsize=16)
def _compiled_filler(sample: AnyFunction) -> Any:
    return numba.njit(_filling(compiler.compiled(sample)), nogil=True)


# An adapter gives a user's function the C signature. `view` turns a pointer into an array, and
# `size` is the length of a state that is a tuple, or 0 for a float.


def _weighing(weight: AnyFunction, view: AnyFunction, size: int) -> AnyFunction:
    return lambda pointer, step, r: weight(step, r)


def _stepping(step: AnyFunction, view: AnyFunction, size: int) -> AnyFunction:
    load = _loader(view, size)
    return lambda pointer, u, r: step(load(pointer), u, r)


def _updating(update: AnyFunction, view: AnyFunction, size: int) -> AnyFunction:
    load = _loader(view, size)

    def store_float(pointer: int, outcome: float, r: float) -> float:
        view(pointer, 1)[0] = update(load(pointer), outcome, r)
        return 0.0

    def store_tuple(pointer: int, outcome: float, r: float) -> float:
        values = update(load(pointer), outcome, r)
        for index in range(size):
            view(pointer, size)[index] = values[index]
        return 0.0

    return store_tuple if size else store_float


def _loader(view: AnyFunction, size: int) -> Any:
    if view is _python_view:
        return lambda pointer: tuple(view(pointer, size)) if size else view(pointer, 1)[0]
    if size:
        return numba.njit(lambda pointer: to_fixed_tuple(view(pointer, size), size))
    return numba.njit(lambda pointer: view(pointer, 1)[0])


_ADAPTERS = {"weight": _weighing, "step": _stepping, "update": _updating}


def _best_callback(role: str, function: AnyFunction, probes: Probes) -> Callback:
    size = len(probes[0][0]) if isinstance(probes[0][0], tuple) else 0
    slow, made = _in_python(role, function, size), _compiled_callback(role, function, size)
    if isinstance(made, str):
        return slow._replace(interpreted_because=made)
    fast, unaided = made  # Python's help would hide an overflow from the probes
    with np.errstate(all="ignore"):
        compiled, plain = ([_probe(each, *p) for p in probes] for each in (unaided, slow))
    same = np.allclose(compiled, plain, rtol=1e-12, atol=0, equal_nan=True)
    return fast if same else slow._replace(interpreted_because=_CHANGED)


def _in_python(role: str, function: AnyFunction, size: int) -> Callback:
    return interpreted(_ADAPTERS[role](faults.watched(role, function), _python_view, size))


@lru_cache(maxsize=16)
def _compiled_callback(
    role: str, function: AnyFunction, size: int
) -> tuple[Callback, Callback] | str:
    """Two callbacks, or why there are none.

    In the first, Python repeats a call that fails, and so can say why. The second has no such help.
    """
    slow = _in_python(role, function, size)
    address, is_step = slow.address, role == "step"
    try:
        with warnings.catch_warnings(action="ignore"):
            inner = numba.njit(_ADAPTERS[role](compiler.compiled(function), _compiled_view, size))

            def guarded(pointer: int, first: float, r: float) -> Any:
                try:
                    value = 1.0 * inner(pointer, first, r)  # None fails here
                except Exception:
                    value = math.nan
                if (value >= 1 and value - r < 1) if is_step else 0 <= value < math.inf:
                    return value
                return call(address, pointer, first, r)

            owner = numba.cfunc(C_SIGNATURE)(guarded)
    except Exception as error:
        return compiler.reason(error, function)
    return Callback(owner.address, (owner, slow)), interpreted(inner)


def _probe(callback: Callback, state: Any, first: float, second: float) -> Floats:
    memory = np.array(state, float).reshape(-1)
    result = callback(memory.ctypes.data, first, second)
    return np.append(memory, result)


def _python_view(pointer: int, size: int) -> Any:
    return (ctypes.c_double * size).from_address(pointer)


_compiled_view = numba.njit(lambda at, size: view_of(at, numba.float64, size))
