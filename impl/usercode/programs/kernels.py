"""Compiles a user's `start` or `step`, together with `done`, into one C function: a *kernel*.

The user's functions are `start(draw, r)`, `step(state, draw, r)` and `done(state, r)`, which says
whether the target is met. A *tape* is the memory of one thread. Its `header` has the random stream,
the size r, counters, and the addresses of three rows of integers: the "current" state, a "copy" of
it that the user's function may change, and the step's "result".

`kernel(tape, count, 0.0)` takes `count` steps on the current state, or fewer if the target is met
or another thread asks it to stop. It ignores its last argument. It returns 1 at the target and 0
elsewhere. It returns NaN if it *gives up* a step, which it does wherever it might differ from
Python. The tape then still has the state and the saved stream from before that step, with which
Python repeats it.

The nested functions here are compiled with the variables around them as constants, so a test of
such a variable costs nothing.
"""

import math
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import boolean, int64, types

from neurodrift.impl.arrays import Ints
from neurodrift.impl.insides.instructions import (
    Definition,
    instruction,
    is_flag_set,
    record,
    to_fixed_tuple,
    view,
)
from neurodrift.impl.insides.operations import NotAllowedError
from neurodrift.impl.jit import C_SIGNATURE, HELPER_OPTIONS, as_int64, inlined
from neurodrift.impl.usercode.compiling.compiler import Compilation, compile_once
from neurodrift.impl.usercode.draws.draw import Draw
from neurodrift.impl.usercode.draws.laws import LARGEST_INTEGER
from neurodrift.impl.usercode.draws.tape import TAPE_HEADER
from neurodrift.impl.usercode.programs.shapes import BOOL_ARRAY, INTEGER, LIST, TUPLE, Shape
from neurodrift.impl.usercode.programs.writes import may_write

Function = Callable[..., Any]
_LONGEST_TUPLE = 64


def compile_kernel(
    function: Function, done: Function | None, shape: Shape, *, is_start: bool
) -> Compilation:
    """Return the compilation of a `start` or a `step`: a `numba.cfunc`, or why there is none.

    `shape` has the class and the length of the states. The code serves every size, except that a
    tuple's length is part of its type.
    """
    tuple_length = shape.length if shape.kind == TUPLE else 0

    def build(compilation: Compilation) -> Any:
        if tuple_length > _LONGEST_TUPLE:
            raise NotAllowedError(
                f"its state is a tuple of more than {_LONGEST_TUPLE} integers (use an array)"
            )
        is_done = compilation.compiled_copy(done) if done else _is_never_done
        load_state = _state_loader(shape.kind, tuple_length)
        next_state = _state_maker(compilation.compiled_copy(function), load_state, is_start)
        is_mutable = shape.kind not in (INTEGER, TUPLE)
        done_may_write = is_mutable and done is not None and may_write(done)
        take_steps = _step_loop(
            next_state=next_state,
            is_done=is_done,
            load_state=load_state,
            kind=shape.kind,
            tuple_length=tuple_length,
            done_may_write=done_may_write,
        )
        return _as_c_function(take_steps, compilation.off_flag)

    functions = [function, done] if done else [function]
    return compile_once(functions, build, variant=(shape.kind, tuple_length, is_start))


def _compile_with_memory(function: Function) -> Function:
    """Compile an inlined helper that may allocate and free memory, as arrays and lists need."""
    dispatcher: Function = numba.njit(function, forceinline=True, **HELPER_OPTIONS)
    return dispatcher


def _state_loader(kind: str, tuple_length: int) -> Function:
    """Return `load(header, address)`, which gives the state at that address as the user sees it.

    `kind` is the state's class, such as `LIST`. `tuple_length` is 0 unless that is `TUPLE`. An
    array is given in the tape's "copy" row, which the next load overwrites.
    """
    item_type = boolean if kind == BOOL_ARRAY else int64

    def load_integer(header: Any, address: int) -> Any:
        return view(address, int64, 1)[0]

    def load_tuple(header: Any, address: int) -> Any:
        return to_fixed_tuple(view(address, int64, tuple_length), tuple_length)

    def load_list(header: Any, address: int) -> Any:
        return list(view(address, int64, header["state_length"]))

    def load_array(header: Any, address: int) -> Any:
        row = view(address, int64, header["state_length"])
        copy = view(header["copy"], item_type, header["state_length"])
        for index in range(len(row)):
            copy[index] = row[index]
        return copy

    if kind == INTEGER:
        return inlined(load_integer)
    if kind == TUPLE:
        return inlined(load_tuple)
    return _compile_with_memory(load_list if kind == LIST else load_array)


def _state_maker(function: Function, load_state: Function, is_start: bool) -> Function:
    """Return `next_state(tape, header)`, which calls the user's compiled `start` or `step`."""

    def start(tape: int, header: Any) -> Any:
        return function(Draw(tape), header["size"])

    def step(tape: int, header: Any) -> Any:
        return function(load_state(header, header["current"]), Draw(tape), header["size"])

    return _compile_with_memory(start if is_start else step)


def _step_loop(
    next_state: Function,
    is_done: Function,
    load_state: Function,
    kind: str,
    tuple_length: int,
    done_may_write: bool,
) -> Function:
    """Return `take_steps(tape, count)`, the body of the kernel.

    It gives up a step if the new state is a sequence in place of an integer or the reverse, if it
    has the wrong length, if one of its integers is out of range, or if `done` changes it. Python
    then finds the same fault, and explains it. The last test is made only if `done_may_write`,
    which means that its bytecode does not rule a change out.
    """
    expects_integer = kind == INTEGER
    least = 0 if kind == BOOL_ARRAY else -LARGEST_INTEGER
    most = 1 if kind == BOOL_ARRAY else LARGEST_INTEGER

    def take_steps(tape: int, count: float) -> float:
        header = record(tape, TAPE_HEADER)
        length = tuple_length or header["state_length"]
        stop = view(header["stop"], int64, 1)
        current = view(header["current"], int64, length)
        result = view(header["result"], int64, length)
        for _ in range(int(count)):
            header["saved_stream"] = header["stream"]
            header["draws_left"] = header["allowed_draws"]
            header["depth"] = 0  # the count of draws, where their outcomes are enumerated

            state = next_state(tape, header)
            integers = _as_sequence(state)
            fits = _is_single_number(state) == expects_integer and len(integers) == length
            for index in range(length if fits else 0):  # without a branch in its body
                result[index] = integers[index]
                fits &= least <= result[index] <= most
            if not fits:
                return math.nan

            new_state = load_state(header, header["result"])
            # `| 0` keeps this from compiling if `done` returns a float.
            has_ended = (is_done(new_state, header["size"]) | 0) != 0
            if done_may_write and _differs(_as_sequence(new_state), result):
                return math.nan

            for index in range(length):
                current[index] = result[index]
            header["steps_taken"] += 1
            if has_ended or is_flag_set(stop):  # another thread sets `stop`
                return 1.0 if has_ended else 0.0
        return 0.0

    return _compile_with_memory(take_steps)


def _as_c_function(take_steps: Function, off_flag: Ints) -> Any:
    """Compile the kernel, which gives NaN if a step raises, and at once if `off_flag` is set.

    The flag can switch the code off later, as when it is found to be wrong.
    """
    off_flag_address = as_int64(off_flag.ctypes.data)

    def kernel(tape: int, count: float, _: float) -> Any:
        header = record(tape, TAPE_HEADER)
        header["saved_stream"] = header["stream"]
        if is_flag_set(view(off_flag_address, int64, 1)):
            return math.nan
        try:
            return take_steps(tape, count)
        except Exception:
            return math.nan

    return numba.cfunc(C_SIGNATURE)(kernel)


@_compile_with_memory
def _differs(state: Any, row: Any) -> bool:
    """Return whether two sequences of integers differ.

    The loop has no branch, not even numba's test for a negative index.
    """
    if len(state) != len(row):
        return True
    differing_bits = 0
    for index in range(len(row)):
        differing_bits |= state[np.uint64(index)] ^ row[np.uint64(index)]
    return differing_bits != 0


@inlined
def _is_never_done(state: Any, size: int) -> bool:
    """Return False. This stands in where there is no `done`, as for a mutation."""
    return False


@instruction
def _as_sequence(_: Any, state: types.Type) -> Definition | None:
    """Return an integer or a tuple as a tuple of int64, and a flat array or a list as it is.

    This does not compile for anything but integers and truth values.
    """
    whole = types.Integer | types.Boolean
    if isinstance(state, types.Array | types.List):
        is_state = isinstance(state.dtype, whole) and getattr(state, "ndim", 1) == 1
        sequence = state
    else:
        members = list(state) if isinstance(state, types.BaseTuple) else [state]
        is_state = all(isinstance(member, whole) for member in members)
        sequence = types.UniTuple(types.int64, len(members))
    if not is_state:
        return None

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if isinstance(state, whole):
            word = context.cast(builder, args[0], state, types.int64)
            return context.make_tuple(builder, sequence, [word])
        context.nrt.incref(builder, state, args[0])  # the result is a new reference
        return context.cast(builder, args[0], state, sequence)

    return sequence(state), generate


@instruction
def _is_single_number(_: Any, state: types.Type) -> Definition:
    """Return whether the state is one number and no sequence, which is known at compile time."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_constant(types.boolean, isinstance(state, types.Number | types.Boolean))

    return types.boolean(state), generate
