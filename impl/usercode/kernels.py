"""A user's `start` or `step`, with `done`, compiled into one C function: see `tape.Kernel`."""

import math
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import boolean, int64

from neurodrift.impl.insides.instructions import is_raised, record, to_fixed_tuple, view
from neurodrift.impl.insides.operations import NotAllowedError
from neurodrift.impl.jit import C_SIGNATURE, INNER, constant, inlined
from neurodrift.impl.usercode import compiler
from neurodrift.impl.usercode.compiler import Compiled
from neurodrift.impl.usercode.draw import Draw
from neurodrift.impl.usercode.laws import LARGEST
from neurodrift.impl.usercode.shapes import (
    FLAGS,
    INTEGER,
    LIST,
    TUPLE,
    Shape,
    as_sequence,
    is_single,
)
from neurodrift.impl.usercode.tape import TAPE
from neurodrift.impl.usercode.writes import may_write

Function = Callable[..., Any]
_LONGEST_TUPLE = 64


def kernel(function: Function, done: Function | None, shape: Shape, starts: bool) -> Compiled:
    """Its code is a `numba.cfunc`, which serves every size."""
    length = shape.length if shape.kind == TUPLE else 0

    def build(compiled: Compiled) -> Any:
        if length > _LONGEST_TUPLE:
            raise NotAllowedError(
                f"its state is a tuple of more than {_LONGEST_TUPLE} integers (use an array)"
            )
        is_done = compiled.twin(done) if done else _never
        is_off = constant(compiled.is_off.ctypes.data)
        act = compiled.twin(function)
        can_change = shape.kind not in (INTEGER, TUPLE) and done is not None and may_write(done)
        return _c_function(act, is_done, is_off, shape.kind, length, starts, can_change)

    functions = [function, done] if done else [function]
    return compiler.compiled(functions, build, shape.kind, length, starts)


def _c_function(
    act: Any, is_done: Any, is_off: int, kind: str, length: int, starts: bool, can_change: bool
) -> Any:
    """`is_off` is the address of `Compiled.is_off`. With `can_change`, `is_done` is watched."""
    load = _loader(kind, length)
    single = kind == INTEGER
    least, most = (0, 1) if kind == FLAGS else (-LARGEST, LARGEST)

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
            tested = load(own, own["result"])
            finished = (is_done(tested, own["size"]) | 0) != 0  # but no float
            if can_change and _differs(as_sequence(tested), result):
                return math.nan
            for index in range(size):
                current[index] = result[index]
            own["taken"] += 1
            if finished or is_raised(stop):
                return 1.0 if finished else 0.0
        return 0.0

    def guarded(tape: int, count: float, _: float) -> Any:
        header = record(tape, TAPE)
        header["saved"] = header["stream"]
        if is_raised(view(is_off, int64, 1)):
            return math.nan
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


@_counted
def _differs(state: Any, row: Any) -> bool:
    if len(state) != len(row):
        return True
    differences = 0
    for index in range(len(row)):
        differences |= state[np.uint64(index)] ^ row[np.uint64(index)]
    return differences != 0


@inlined
def _never(state: Any, size: int) -> bool:
    return False
