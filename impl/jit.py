"""How this package compiles: numba's options, its cache, and a few machine instructions."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])

SOURCE_DIGEST = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
).hexdigest()[:16]

C_SIGNATURE = "float64(int64, float64, float64)"
# Indices on the hot path are unsigned, which spares numba its test for negative ones.
ZERO, ONE = np.uint64(0), np.uint64(1)

# Python allocates every buffer, so compiled code can do without reference counts, which are slow.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def helper(function: Function) -> Function:
    """Compile a function that only other compiled functions call."""
    return cast(Function, numba.njit(function, no_cpython_wrapper=True, **_OPTIONS))


def inlined(function: Function) -> Function:
    """A helper on the hot path."""
    options = {"no_cpython_wrapper": True, "forceinline": True, **_OPTIONS}
    return cast(Function, numba.njit(function, **options))


def entry(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    # numba notices edits to the function's own file only. It names cache files by __qualname__.
    function.__qualname__ += f"_{SOURCE_DIGEST}"
    try:
        return cast(Function, numba.njit(function, nogil=True, cache=True, **_OPTIONS))
    except RuntimeError:  # no folder to cache in
        return cast(Function, numba.njit(function, nogil=True, **_OPTIONS))


def _wide_product(_: Any, left: Any, right: Any) -> Any:
    """The high and the low word of a product of two uint64."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide, word = ir.IntType(128), ir.IntType(64)
        product = builder.mul(*(builder.zext(arg, wide) for arg in args))
        words = (builder.lshr(product, wide(64)), product)
        halves = [builder.trunc(value, word) for value in words]
        return context.make_tuple(builder, signature.return_type, halves)

    return types.UniTuple(types.uint64, 2)(types.uint64, types.uint64), generate


def _fused(_: Any, left: Any, right: Any, addend: Any) -> Any:
    """left · right + addend with one rounding, which is the same on every machine."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fma(*args)

    return types.float64(types.float64, types.float64, types.float64), generate


def _rarely(_: Any, condition: Any) -> Any:
    """The condition, with a hint to LLVM that the registers are better spent on its opposite."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.VoidType(), [])
        with builder.if_then(args[0], likely=False):  # an empty branch would be dropped
            builder.call(
                cgutils.get_or_insert_function(builder.module, kind, "llvm.sideeffect"), []
            )
        return args[0]

    return types.boolean(types.boolean), generate


def _local_word(_: Any) -> Any:
    """A pointer to a uint64 on the caller's stack, which LLVM can keep in a register."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.alloca_once(builder, ir.IntType(64))

    return types.CPointer(types.uint64)(), generate


def _is_raised(_: Any, flag: Any) -> Any:
    """Read flag[0] afresh, since another thread sets it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        value = builder.load_atomic(data, "monotonic", 8, typ=ir.IntType(64))
        return builder.icmp_signed("!=", value, value.type(0))

    return types.boolean(flag), generate


def _float_pointer(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(signature.return_type))

    return types.CPointer(types.float64)(types.int64), generate


def _call(_: Any, address: Any, word: Any, first: Any, second: Any) -> Any:
    """Call `double f(int64, double, double)` at an address.

    Users' functions reach the loop this way, as data, so that its cached code serves them all.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [arg.type for arg in args[1:]])
        return builder.call(builder.inttoptr(args[0], kind.as_pointer()), args[1:])

    return types.float64(types.int64, types.int64, types.float64, types.float64), generate


wide_product = intrinsic(_wide_product)
fused = intrinsic(_fused)
rarely = intrinsic(_rarely)
local_word = intrinsic(_local_word)
is_raised = intrinsic(_is_raised)
float_pointer = intrinsic(_float_pointer)
call = intrinsic(_call)
