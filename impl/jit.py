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
from numba.core.ccallback import CFunc
from numba.core.sigutils import normalize_signature
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from neurodrift.impl import cache, linking
from neurodrift.impl.errors import InputError

if numba.config.DISABLE_JIT:
    raise InputError(
        "NUMBA_DISABLE_JIT is set, but neurodrift's loops run only compiled. Unset it. To follow "
        "your own function in a debugger, call it from Python."
    )

Function = TypeVar("Function", bound=Callable[..., Any])

SOURCE_DIGEST = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
).hexdigest()[:16]

C_SIGNATURE = "float64(int64, float64, float64)"
# Indices on the hot path are unsigned, which spares numba its test for negative ones.
ZERO, ONE = np.uint64(0), np.uint64(1)

# Python allocates every buffer, so compiled code can do without reference counts, which are slow.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
# For a function that only other compiled functions call.
INNER = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "pipeline_class": linking.Pipeline}


def constant(value: int) -> int:
    """For an argument. numba would compile a version of the function for each plain integer."""
    return cast(int, np.int64(value))


def helper(function: Function) -> Function:
    """Compile a function that only other compiled functions call."""
    return cast(Function, numba.njit(function, **(_OPTIONS | INNER)))


def inlined(function: Function) -> Function:
    """A helper on the hot path."""
    return cast(Function, numba.njit(function, forceinline=True, **(_OPTIONS | INNER)))


def entry(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    return cast(Function, _cached(numba.njit(function, nogil=True, **_OPTIONS), function))


def primitive(function: Function) -> Function:
    """A short function that users' code calls, compiled or not. It is inlined, and cached."""
    return cast(Function, _cached(numba.njit(function, forceinline=True, **_OPTIONS), function))


def c_function(function: Callable[[int, float, float], float]) -> Any:
    """Compile it now, or load it, for `call`. It must stay alive while its `address` is in use."""
    options = _OPTIONS | {"no_cfunc_wrapper": False}
    compiled = _cached(CFunc(function, normalize_signature(C_SIGNATURE), {}, options), function)
    compiled.compile()
    return compiled


def _cached(compilable: Any, function: Callable[..., Any]) -> Any:
    # numba notices edits to the function's own file only. It names cache files by __qualname__.
    function.__qualname__ += f"_{SOURCE_DIGEST}"
    cache.enable(compilable, function)
    return compilable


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


def _local_words(_: Any, count: Any) -> Any:
    """A pointer to a fixed number of uint64 on the caller's stack. LLVM keeps one in a register."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.alloca_once(builder, ir.IntType(64), size=count.literal_value)

    return types.CPointer(types.uint64)(count), generate


def _is_raised(_: Any, flag: Any) -> Any:
    """Read flag[0] afresh, since another thread sets it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        value = builder.load_atomic(data, "monotonic", 8, typ=ir.IntType(64))
        return builder.icmp_signed("!=", value, value.type(0))

    return types.boolean(flag), generate


def _pointer(_: Any, address: Any, kind: Any) -> Any:
    """An address, as a pointer to values of this numba type."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(signature.return_type))

    return types.CPointer(kind.instance_type)(types.int64, kind), generate


def _view(_: Any, address: Any, kind: Any, length: Any) -> Any:
    """The memory at an address or a pointer, as a flat array that does not own it."""
    entry_type = kind.instance_type

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(signature.return_type)(context, builder)
        convert = builder.inttoptr if isinstance(address, types.Integer) else builder.bitcast
        size = ir.IntType(64)(context.get_abi_sizeof(context.get_data_type(entry_type)))
        populate_array(array, convert(args[0], array.data.type), [args[2]], [size], size, None)
        return array._getvalue()

    return types.Array(entry_type, 1, "C")(address, kind, types.int64), generate


def _reshaped(_: Any, flat: Any, width: Any) -> Any:
    """A flat `view` as a matrix with rows of this width."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        source = context.make_array(flat)(context, builder, args[0])
        array = context.make_array(signature.return_type)(context, builder)
        shape, size = [builder.udiv(source.nitems, args[1]), args[1]], source.itemsize
        populate_array(array, source.data, shape, [builder.mul(args[1], size), size], size, None)
        return array._getvalue()

    return flat.copy(ndim=2)(flat, types.int64), generate


def _record(_: Any, address: Any, kind: Any) -> Any:
    """The record of this numba type that lies at an address."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(signature.return_type))

    return kind.instance_type(types.int64, kind), generate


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
local_words = intrinsic(prefer_literal=True)(_local_words)
is_raised = intrinsic(_is_raised)
pointer = intrinsic(_pointer)
view = intrinsic(_view)
reshaped = intrinsic(_reshaped)
record = intrinsic(_record)
call = intrinsic(_call)
