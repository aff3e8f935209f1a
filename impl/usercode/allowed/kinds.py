"""What an operand can be in Python. That is finer than its numba type.

numba has one type for `bool` and `np.bool_`, although True + True is 2 for one and True for the
other. And a variable of its type float64 holds an integer in Python after `x = 0`.
"""

from enum import Flag, auto
from typing import Any

from numba import types

from neurodrift.impl.usercode.draw import Draw


class Kind(Flag):
    PYTHON_BOOL = auto()
    NUMPY_BOOL = auto()
    EITHER_BOOL = auto()
    PYTHON_INT = auto()
    EITHER_INT = auto()  # `int` or `np.int64`
    SMALL_INT = auto()  # such as `np.int8`
    SURE_FLOAT = auto()  # `float` or `np.float64`
    FLOAT_OR_INT = auto()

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
    DRAW = auto()
    GENERATOR = auto()
    OTHER = auto()


BOOL = Kind.PYTHON_BOOL | Kind.NUMPY_BOOL | Kind.EITHER_BOOL
INT = Kind.PYTHON_INT | Kind.EITHER_INT
FLOAT = Kind.SURE_FLOAT | Kind.FLOAT_OR_INT
WHOLE = BOOL | INT
REAL = INT | FLOAT
NUMBER = BOOL | REAL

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
NUMBER_ARRAY = WHOLE_ARRAY | FLOAT_ARRAY
ARRAY = NUMBER_ARRAY | SMALL_ARRAY
NUMBER_VECTOR = Kind.BOOL_VECTOR | Kind.INT_VECTOR | Kind.FLOAT_VECTOR
VECTOR = NUMBER_VECTOR | Kind.SMALL_VECTOR
MATRIX = ARRAY & ~VECTOR

WIDE_DTYPE = Kind.BOOL_DTYPE | Kind.INT_DTYPE | Kind.FLOAT_DTYPE
DTYPE = WIDE_DTYPE | Kind.SMALL_DTYPE

_SMALL_INTEGERS = (types.int8, types.int16, types.int32, types.uint8, types.uint16, types.uint32)
# By the type of the items: the kinds of one item, a vector, a matrix and the dtype.
_OF_ITEMS = {
    types.boolean: (Kind.EITHER_BOOL, Kind.BOOL_VECTOR, Kind.BOOL_MATRIX, Kind.BOOL_DTYPE),
    types.int64: (Kind.EITHER_INT, Kind.INT_VECTOR, Kind.INT_MATRIX, Kind.INT_DTYPE),
    types.float64: (Kind.FLOAT_OR_INT, Kind.FLOAT_VECTOR, Kind.FLOAT_MATRIX, Kind.FLOAT_DTYPE),
    **dict.fromkeys(
        _SMALL_INTEGERS, (Kind.SMALL_INT, Kind.SMALL_VECTOR, Kind.SMALL_MATRIX, Kind.SMALL_DTYPE)
    ),
}
_LISTS = {
    Kind.EITHER_BOOL: Kind.BOOL_LIST,
    Kind.EITHER_INT: Kind.INT_LIST,
    Kind.FLOAT_OR_INT: Kind.FLOAT_LIST,
    **dict.fromkeys(REAL_TUPLE, Kind.TUPLE_LIST),
}
_TUPLES = {  # the first that has room for the kinds of all members
    Kind.EITHER_BOOL: Kind.BOOL_TUPLE,
    Kind.EITHER_INT: Kind.INT_TUPLE,
    Kind.FLOAT_OR_INT: Kind.FLOAT_TUPLE,
    REAL: Kind.MIXED_TUPLE,
    INT | Kind.SLICE: Kind.SLICE_TUPLE,
    NUMBER_VECTOR: Kind.VECTOR_TUPLE,
}
_BY_CLASS = {
    types.NoneType: Kind.NONE,
    types.UnicodeType: Kind.TEXT,
    types.SliceType: Kind.SLICE,
    types.RangeType: Kind.RANGE,
    types.EnumerateType: Kind.PAIRING,
    types.ZipType: Kind.PAIRING,
    types.NumPyRandomGeneratorType: Kind.GENERATOR,
}


def held_type(numba_type: Any) -> Any:
    """The type of the value itself, where the variable may also be None or is a literal."""
    if isinstance(numba_type, types.Optional):
        numba_type = numba_type.type
    return types.unliteral(numba_type)


def kind_of(numba_type: Any) -> Kind:
    """The kind that the type alone shows. `Origins` can often tell more about a number."""
    held = held_type(numba_type)
    if held in _OF_ITEMS:
        return _OF_ITEMS[held][0]
    if isinstance(held, types.Array) and held.dtype in _OF_ITEMS and held.ndim in (1, 2):
        return _OF_ITEMS[held.dtype][held.ndim]
    if isinstance(held, types.DTypeSpec) and held.dtype in _OF_ITEMS:
        return _OF_ITEMS[held.dtype][3]
    if isinstance(held, types.BaseNamedTuple):
        return Kind.DRAW if held.instance_class is Draw else Kind.OTHER
    if isinstance(held, types.BaseTuple):
        return _kind_of_tuple([_kind_of_item(member) for member in held])
    if isinstance(held, types.List):
        return _LISTS.get(_kind_of_item(held.dtype), Kind.OTHER_LIST)
    if isinstance(held, types.Set) and held.dtype == types.int64:
        return Kind.INT_SET
    matching = (kind for cls, kind in _BY_CLASS.items() if isinstance(held, cls))
    return next(matching, Kind.OTHER)


def _kind_of_item(numba_type: Any) -> Kind:
    return Kind.OTHER if isinstance(numba_type, types.Optional) else kind_of(numba_type)


def _kind_of_tuple(members: list[Kind]) -> Kind:
    for room, kind in _TUPLES.items():
        if members and all(member in room for member in members):
            return kind
    return Kind.OTHER_TUPLE
