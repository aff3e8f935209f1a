"""A user's `start` or `step`, with `done`, compiled into one C function: see `tape.Kernel`."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numba
from numba import boolean, int64
from numba.np.unsafe.ndarray import to_fixed_tuple

from neurodrift.impl.jit import C_SIGNATURE, INNER, inlined, is_raised, record, view
from neurodrift.impl.programs import compiler
from neurodrift.impl.programs.draw import Draw
from neurodrift.impl.programs.fingerprints import fingerprint
from neurodrift.impl.programs.laws import LARGEST
from neurodrift.impl.programs.references import user_codes
from neurodrift.impl.programs.shapes import (
    FLAGS,
    INTEGER,
    LIST,
    TUPLE,
    Shape,
    as_sequence,
    is_single,
)
from neurodrift.impl.programs.tape import TAPE

Function = Callable[..., Any]
_MOST_KEPT, _LONGEST_TUPLE = 64, 64
_kept: dict[Any, Any] = {}


def kernel(function: Function, done: Function | None, shape: Shape, starts: bool) -> Any:
    """A `numba.cfunc`, or the reason why there is none. It serves every size."""
    if shape.kind == TUPLE and shape.length > _LONGEST_TUPLE:
        return f"its state is a tuple of more than {_LONGEST_TUPLE} integers (use an array)"
    lines = [(code.co_filename, code.co_firstlineno) for code in user_codes(function, done)]
    length = shape.length if shape.kind == TUPLE else 0
    key = fingerprint(function, done, shape.kind, length, starts, lines)
    found = _kept.get(key)
    if found is None:
        try:
            with warnings.catch_warnings(action="ignore"):
                found = _build(function, done, shape.kind, length, starts)
        except Exception as error:
            found = compiler.reason(error, function, *filter(None, [done]))
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        if key:
            _kept[key] = found
    return found


def _build(function: Function, done: Function | None, kind: str, length: int, starts: bool) -> Any:
    act, load = compiler.compiled(function), _loader(kind, length)
    is_done = compiler.compiled(done) if done else _never
    single, (least, most) = kind == INTEGER, (0, 1) if kind == FLAGS else (-LARGEST, LARGEST)

    def first(tape: int, own: Any) -> Any:
        return act(Draw(tape), own["size"])

    def following(tape: int, own: Any) -> Any:
        return act(load(own, own["current"]), Draw(tape), own["size"])

    advance = _counted(first if starts else following)

    @_counted
    def steps(tape: int, count: float) -> float:
        own = record(tape, TAPE)
        size, stop = length or own["length"], view(own["stop"], int64, 1)
        current, result = view(own["current"], int64, size), view(own["result"], int64, size)
        for _ in range(int(count)):
            own["saved"], own["left"], own["depth"] = own["stream"], own["allowance"], 0
            state = advance(tape, own)
            integers = as_sequence(state)
            fits = is_single(state) == single and len(integers) == size
            for index in range(size if fits else 0):
                result[index] = integers[index]
                fits &= least <= result[index] <= most
            if not fits:
                return math.nan
            finished = bool(is_done(load(own, own["result"]), own["size"]))
            for index in range(size):
                current[index] = result[index]
            own["taken"] += 1
            if finished or is_raised(stop):
                return 1.0 if finished else 0.0
        return 0.0

    def guarded(tape: int, count: float, _: float) -> Any:
        try:
            return steps(tape, count)
        except Exception:
            return math.nan

    return numba.cfunc(C_SIGNATURE)(guarded)


def _counted(function: Function) -> Function:
    """Compile with reference counts, which the arrays that users' code makes need."""
    return numba.njit(function, forceinline=True, **INNER)  # type: ignore[no-any-return]


def _loader(kind: str, length: int) -> Function:
    """`load(header, address)` gives the state at that address, as the program sees it."""
    if kind == INTEGER:
        return inlined(lambda own, at: view(at, int64, 1)[0])
    if kind == TUPLE:
        return inlined(lambda own, at: to_fixed_tuple(view(at, int64, length), length))
    if kind == LIST:
        return _counted(lambda own, at: list(view(at, int64, own["length"])))
    entry = boolean if kind == FLAGS else int64

    def load(own: Any, at: int) -> Any:
        source, copy = view(at, int64, own["length"]), view(own["copy"], entry, own["length"])
        for place in range(len(source)):
            copy[place] = source[place]
        return copy

    return _counted(load)


@inlined
def _never(state: Any, size: int) -> bool:
    return False
