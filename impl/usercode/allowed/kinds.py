"""The kinds of operands: what a value can be in Python. That is finer than its numba type.

numba has one type for `bool` and `np.bool_`, although True + True is 2 for one and True for the
other. And a variable of its type float64 holds an integer in Python after `x = 0`.

An operand has exactly one kind. The allow-list, which has the constructs that may be compiled,
names a union of kinds for each operand, such as `INT`. `kind in INT` tests for it.
"""

from enum import Flag, auto
from typing import NamedTuple

from numba import types

from neurodrift.impl.usercode.draws.draw import Draw


class Kind(Flag):
    """A kind of operand, or a union of kinds. A vector has one dimension, and a matrix has two."""

    PYTHON_BOOL = auto()
    NUMPY_BOOL = auto()
    EITHER_BOOL = auto()  # `bool` or `np.bool_`
    PYTHON_INT = auto()
    EITHER_INT = auto()  # `int` or `np.int64`
    SMALL_INT = auto()  # of a type with fewer than 64 bits, such as `np.int8`
    SURE_FLOAT = auto()  # `float` or `np.float64`
    FLOAT_OR_INT = auto()  # a float in compiled code, where Python may have an integer

    BOOL_TUPLE = auto()
    INT_TUPLE = auto()
    FLOAT_TUPLE = auto()
    MIXED_TUPLE = auto()  # of integers and floats
    SLICE_TUPLE = auto()  # of slices and integers
    VECTOR_TUPLE = auto()
    OTHER_TUPLE = auto()

    BOOL_LIST = auto()
    INT_LIST = auto()
    FLOAT_LIST = auto()
    TUPLE_LIST = auto()  # of tuples of integers or floats
    OTHER_LIST = auto()
    INT_SET = auto()

    BOOL_VECTOR = auto()
    INT_VECTOR = auto()
    SMALL_VECTOR = auto()
    FLOAT_VECTOR = auto()
    BOOL_MATRIX = auto()
    INT_MATRIX = auto()
    SMALL_MATRIX = auto()
    FLOAT_MATRIX = auto()

    BOOL_DTYPE = auto()
    INT_DTYPE = auto()
    SMALL_DTYPE = auto()
    FLOAT_DTYPE = auto()

    NONE = auto()
    TEXT = auto()
    SLICE = auto()
    RANGE = auto()
    PAIRING = auto()  # what `enumerate` and `zip` give
    DRAW = auto()  # the argument `draw` of a process or a mutation
    GENERATOR = auto()  # numpy's random generator, which an operator's sampler gets
    OTHER = auto()  # which no entry takes


# In the unions, WHOLE means a truth value or an integer, REAL an integer or a float, and NUMBER any
# of the three. None of these includes the SMALL kinds: the integer types of fewer than 64 bits.
BOOL = Kind.PYTHON_BOOL | Kind.NUMPY_BOOL | Kind.EITHER_BOOL
INT = Kind.PYTHON_INT | Kind.EITHER_INT
FLOAT = Kind.SURE_FLOAT | Kind.FLOAT_OR_INT
WHOLE = BOOL | INT
REAL = INT | FLOAT
NUMBER = BOOL | INT | FLOAT

REAL_TUPLE = Kind.INT_TUPLE | Kind.FLOAT_TUPLE | Kind.MIXED_TUPLE
NUMBER_TUPLE = Kind.BOOL_TUPLE | REAL_TUPLE
TUPLE = NUMBER_TUPLE | Kind.VECTOR_TUPLE | Kind.OTHER_TUPLE
NUMBER_LIST = Kind.BOOL_LIST | Kind.INT_LIST | Kind.FLOAT_LIST
LIST = NUMBER_LIST | Kind.TUPLE_LIST | Kind.OTHER_LIST

BOOL_ARRAY = Kind.BOOL_VECTOR | Kind.BOOL_MATRIX
INT_ARRAY = Kind.INT_VECTOR | Kind.INT_MATRIX
SMALL_ARRAY = Kind.SMALL_VECTOR | Kind.SMALL_MATRIX
FLOAT_ARRAY = Kind.FLOAT_VECTOR | Kind.FLOAT_MATRIX
WHOLE_ARRAY = BOOL_ARRAY | INT_ARRAY
NUMBER_ARRAY = BOOL_ARRAY | INT_ARRAY | FLOAT_ARRAY
ARRAY = NUMBER_ARRAY | SMALL_ARRAY
NUMBER_VECTOR = Kind.BOOL_VECTOR | Kind.INT_VECTOR | Kind.FLOAT_VECTOR
VECTOR = NUMBER_VECTOR | Kind.SMALL_VECTOR
MATRIX = ARRAY & ~VECTOR

NUMBER_DTYPE = Kind.BOOL_DTYPE | Kind.INT_DTYPE | Kind.FLOAT_DTYPE
DTYPE = NUMBER_DTYPE | Kind.SMALL_DTYPE

MUTABLE_TYPES = (types.Array, types.List, types.Set)


class _Family(NamedTuple):
    """The kinds that are built on one type of number."""

    scalar: Kind
    vector: Kind
    matrix: Kind
    dtype: Kind


_SMALL_INTEGERS = (types.int8, types.int16, types.int32, types.uint8, types.uint16, types.uint32)
_SMALL_FAMILY = _Family(Kind.SMALL_INT, Kind.SMALL_VECTOR, Kind.SMALL_MATRIX, Kind.SMALL_DTYPE)
_FAMILIES = {
    types.boolean: _Family(Kind.EITHER_BOOL, Kind.BOOL_VECTOR, Kind.BOOL_MATRIX, Kind.BOOL_DTYPE),
    types.int64: _Family(Kind.EITHER_INT, Kind.INT_VECTOR, Kind.INT_MATRIX, Kind.INT_DTYPE),
    types.float64: _Family(
        Kind.FLOAT_OR_INT, Kind.FLOAT_VECTOR, Kind.FLOAT_MATRIX, Kind.FLOAT_DTYPE
    ),
    **dict.fromkeys(_SMALL_INTEGERS, _SMALL_FAMILY),
}
# The kind of a list, by the kind of its items.
_LIST_KINDS = {
    Kind.EITHER_BOOL: Kind.BOOL_LIST,
    Kind.EITHER_INT: Kind.INT_LIST,
    Kind.FLOAT_OR_INT: Kind.FLOAT_LIST,
    **dict.fromkeys(REAL_TUPLE, Kind.TUPLE_LIST),
}
# The kind of a tuple, by the first union that includes the kinds of all its members.
_TUPLE_KINDS = {
    Kind.EITHER_BOOL: Kind.BOOL_TUPLE,
    Kind.EITHER_INT: Kind.INT_TUPLE,
    Kind.FLOAT_OR_INT: Kind.FLOAT_TUPLE,
    REAL: Kind.MIXED_TUPLE,
    INT | Kind.SLICE: Kind.SLICE_TUPLE,
    NUMBER_VECTOR: Kind.VECTOR_TUPLE,
}
# The remaining kinds, by the class of the numba type.
_KINDS_BY_CLASS = {
    types.NoneType: Kind.NONE,
    types.UnicodeType: Kind.TEXT,
    types.SliceType: Kind.SLICE,
    types.RangeType: Kind.RANGE,
    types.EnumerateType: Kind.PAIRING,
    types.ZipType: Kind.PAIRING,
    types.NumPyRandomGeneratorType: Kind.GENERATOR,
}


def held_type(numba_type: types.Type) -> types.Type:
    """Return the type of the value itself, where the variable may also be None or is a literal.

    So `Optional(int64)` and `Literal[int](3)` both give `int64`.
    """
    if isinstance(numba_type, types.Optional):
        numba_type = numba_type.type
    return types.unliteral(numba_type)


def infer_kind(numba_type: types.Type) -> Kind:
    """Return the kind that the type alone shows, or OTHER if the type fits none.

    A number gets EITHER_BOOL, EITHER_INT, SMALL_INT or FLOAT_OR_INT, and never one of the narrower
    kinds, which need to know how it was computed.
    """
    held = held_type(numba_type)
    if held in _FAMILIES:
        return _FAMILIES[held].scalar
    if isinstance(held, types.Array) and held.dtype in _FAMILIES and held.ndim in (1, 2):
        family = _FAMILIES[held.dtype]
        return family.vector if held.ndim == 1 else family.matrix
    if isinstance(held, types.DTypeSpec) and held.dtype in _FAMILIES:
        return _FAMILIES[held.dtype].dtype
    if isinstance(held, types.BaseNamedTuple):
        return Kind.DRAW if held.instance_class is Draw else Kind.OTHER
    if isinstance(held, types.BaseTuple):
        return _tuple_kind([_item_kind(member) for member in held])
    if isinstance(held, types.List):
        return _LIST_KINDS.get(_item_kind(held.dtype), Kind.OTHER_LIST)
    if isinstance(held, types.Set) and held.dtype == types.int64:
        return Kind.INT_SET
    for type_class, kind in _KINDS_BY_CLASS.items():
        if isinstance(held, type_class):
            return kind
    return Kind.OTHER


def _item_kind(numba_type: types.Type) -> Kind:
    """Return the kind of a container's item. One that may be None does not count as a number."""
    return Kind.OTHER if isinstance(numba_type, types.Optional) else infer_kind(numba_type)


def _tuple_kind(member_kinds: list[Kind]) -> Kind:
    """Return the kind of a tuple whose members are of these kinds."""
    for union, tuple_kind in _TUPLE_KINDS.items():
        if member_kinds and all(kind in union for kind in member_kinds):
            return tuple_kind
    return Kind.OTHER_TUPLE
