"""Machine instructions for compiled code, which Python has no way to write."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array
from numba.np.unsafe import ndarray


def _wide_product(_: Any, left: Any, right: Any) -> Any:
    """The high and the low word of a product of two uint64."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        word = ir.IntType(64)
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
        shape = [builder.udiv(source.nitems, args[1]), args[1]]
        size = source.itemsize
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


def _overflow_test(instruction: str) -> Any:
    """`overflows(left, right)`, which says whether an instruction on two int64 wraps around."""

    def overflows(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.extract_value(getattr(builder, instruction)(*args), 1)

        return types.boolean(types.int64, types.int64), generate

    return intrinsic(overflows)


def _library_power(_: Any, base: Any, exponent: Any) -> Any:
    """The C library's `pow`, which Python calls. LLVM would replace some powers by products."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType(), ir.DoubleType()])
        power = cgutils.get_or_insert_function(builder.module, kind, "pow")
        power.attributes.add("nobuiltin")
        return builder.call(power, args)

    return types.float64(types.float64, types.float64), generate


def _call_loop(_: Any, address: Any, pointers: Any, count: Any, strides: Any) -> Any:
    """Call the inner loop of a numpy ufunc, with tuples of its operands' addresses and strides."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        loop, *values = args
        in_memory = [cgutils.alloca_once_value(builder, value) for value in values]
        arguments = [builder.bitcast(value, cgutils.voidptr_t) for value in in_memory]
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t] * 4)
        builder.call(
            builder.inttoptr(loop, kind.as_pointer()), [*arguments, cgutils.voidptr_t(None)]
        )

    words = types.UniTuple(types.int64, len(pointers))
    return types.none(types.int64, words, types.int64, words), generate


sum_overflows = _overflow_test("sadd_with_overflow")
difference_overflows = _overflow_test("ssub_with_overflow")
product_overflows = _overflow_test("smul_with_overflow")
library_power = intrinsic(_library_power)
call_loop = intrinsic(_call_loop)
leading_zeros = numbers.leading_zeros
to_fixed_tuple = ndarray.to_fixed_tuple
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
