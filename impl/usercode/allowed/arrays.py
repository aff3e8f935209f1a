"""The entries that make arrays, index them and reduce them."""

import operator
from typing import Any

import numpy as np
from numba.extending import overload

from neurodrift.impl.insides.operations import Attribute, Method, filled_part
from neurodrift.impl.usercode.allowed import limits, numpy_loops, wrapping
from neurodrift.impl.usercode.allowed.entry import Entry, compiled, guard
from neurodrift.impl.usercode.allowed.kinds import (
    ARRAY,
    BOOL,
    BOOL_ARRAY,
    DTYPE,
    FLOAT,
    FLOAT_ARRAY,
    INT,
    INT_ARRAY,
    NUMBER,
    NUMBER_ARRAY,
    NUMBER_VECTOR,
    SMALL_ARRAY,
    VECTOR,
    WHOLE,
    WHOLE_ARRAY,
    WIDE_DTYPE,
    Kind,
)

_SHAPE = INT | Kind.INT_TUPLE
_BASIC_INDEX = INT | Kind.SLICE | Kind.INT_TUPLE | Kind.SLICE_TUPLE
_MAKERS = (np.zeros, np.ones, np.empty)
_IMITATORS = (np.zeros_like, np.ones_like, np.empty_like)
_WHOLE_ITEMS = Kind.BOOL_TUPLE | Kind.INT_TUPLE | Kind.BOOL_LIST | Kind.INT_LIST
_FLOAT_ITEMS = Kind.FLOAT_TUPLE | Kind.MIXED_TUPLE | Kind.FLOAT_LIST
_SORTABLE = Kind.INT_VECTOR | Kind.FLOAT_VECTOR
_SETITEM = [operator.setitem]


@compiled
def _extent(array: Any) -> tuple[Any, Any]:
    """The first address of the array's memory, and the one after its last."""
    first = last = np.int64(array.ctypes.data)
    for axis in range(array.ndim):
        reach = (array.shape[axis] - 1) * array.strides[axis]
        first += min(reach, 0)
        last += max(reach, 0)
    return first, last + array.itemsize


@compiled
def _share_memory(left: Any, right: Any) -> bool:
    left_first, left_end = _extent(left)
    right_first, right_end = _extent(right)
    return bool(left_first < right_end and right_first < left_end)


@compiled
def overlap_partly(left: Any, right: Any) -> bool:
    """Whether two arrays of one shape share memory, other than item by item."""
    is_same_view = left.ctypes.data == right.ctypes.data and left.strides == right.strides
    return bool(_share_memory(left, right) and not is_same_view)


OVERLAP = "parts of one array overlap (copy the right side first)"


@guard(OVERLAP)
def _overlap(left: Any, right: Any) -> bool:
    return bool(_share_memory(left, right))


@guard(OVERLAP)
def _source_overlaps(array: Any, index: Any, source: Any) -> bool:
    return bool(overlap_partly(array[index], source))


@guard("an array is assigned to a part of another shape")
def _source_does_not_fit(array: Any, index: Any, source: Any) -> bool:
    return bool(array[index].shape != source.shape)


@guard("an index is out of range")
def _some_index_is_outside(array: Any, indices: Any) -> bool:
    for index in indices:  # noqa: SIM110
        if not -len(array) <= index < len(array):
            return True
    return False


@guard("a mask has another length than its array")
def _mask_does_not_fit(array: Any, mask: Any) -> bool:
    return len(array) != len(mask)


@guard("an integer does not fit the array's dtype")
def _is_too_large_for(array: Any, integer: int) -> bool:
    return not np.iinfo(array.dtype).min <= integer <= np.iinfo(array.dtype).max


@guard("an integer does not fit the array's dtype")
def _some_item_is_too_large_for(items: Any, dtype: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not np.iinfo(dtype).min <= item <= np.iinfo(dtype).max:
            return True
    return False


@guard("an array is made of no items, and so of floats (give a dtype)")
def is_empty(items: Any) -> bool:
    return len(items) == 0


_MAY_BE_INTEGERS = "an array is made of numbers that may all be integers (give a dtype)"


@guard(_MAY_BE_INTEGERS)
def _has_only_whole_items(array: Any) -> bool:
    return bool(np.all(array == np.floor(array)))


_BAD_SHAPE = "an array is given a length of 0, or one that it cannot have"


@compiled
def _can_be_length_of(array: Any, length: int) -> bool:
    """numba multiplies the lengths without a check, and takes any negative one for −1."""
    return bool(array.size > 0 and (length == -1 or 1 <= length <= array.size))


@guard(_BAD_SHAPE)
def _is_no_length_of(array: Any, length: int) -> bool:
    return not _can_be_length_of(array, length)


@guard(_BAD_SHAPE)
def _is_no_shape_of(array: Any, shape: Any) -> bool:
    for length in shape:  # noqa: SIM110
        if not _can_be_length_of(array, length):
            return True
    return False


@guard(_MAY_BE_INTEGERS)
def _may_all_be_integers(floats: Any) -> bool:
    for number in floats:  # noqa: SIM110
        if not limits.may_be_integer(number):
            return False
    return True


@guard("a float is too large for an integer of 64 bits")
def _some_item_is_beyond_integers(array: Any) -> bool:
    return not np.all(np.abs(array) < 2.0**63)


@guard('argsort meets a tie, which numpy settles in its own way (add kind="mergesort")')
def _has_ties(vector: Any) -> bool:
    return len(np.unique(vector)) < len(vector)


@guard('argsort is not told kind="mergesort"')
def _is_unstable(kind: str) -> bool:
    return kind not in ("mergesort", "stable")


@guard("searchsorted is given an array that is not sorted")
def _is_unsorted(vector: Any) -> bool:
    return bool(np.any(vector[1:] < vector[:-1]))


@guard("bincount is given no integers, a negative one, or one beyond 2^20")
def _has_no_small_range(vector: Any) -> bool:
    return bool(len(vector) == 0 or vector.min() < 0 or vector.max() > 1 << 20)


@guard("a mean is taken of no integers, or of very large ones")
def _mean_may_round(array: Any) -> bool:
    return array.size == 0 or not np.abs(array.astype(np.float64)).sum() < 2.0**53


@guard("more than 8192 floats are added, or they lie backwards in memory")
def _is_added_in_pieces(vector: Any) -> bool:
    return bool(len(vector) > 8192 or vector.strides[0] < 0)


@compiled
def _float_mean(vector: Any) -> float:
    return float(numpy_loops.float_sum(vector) / len(vector))


overload(filled_part)(lambda array, count: lambda array, count: array[:count])


def _is_contiguous(array: Any, *_: Any) -> bool:
    """Then numba gives a view, as numpy does."""
    return bool(array.layout == "C")


def _is_writable(array: Any, *_: Any) -> bool:
    """A global array is a constant in compiled code."""
    return bool(array.mutable)


def _both_ways(*names: str) -> list[Any]:
    """Each as a function of numpy and as a method of an array."""
    return [form for name in names for form in (getattr(np, name), Method(name))]


def _exact(count: int) -> list[Any]:
    return [limits.is_beyond_floats.on(position) for position in range(count)]


_MAKING = [
    Entry(_MAKERS, [_SHAPE]),
    Entry(_MAKERS, [_SHAPE, DTYPE], keyword="dtype"),
    Entry(_IMITATORS, [ARRAY]),
    Entry(_IMITATORS, [ARRAY, DTYPE], keyword="dtype"),
    Entry([np.full], [_SHAPE, WHOLE | Kind.SURE_FLOAT]),
    Entry([np.full], [_SHAPE, Kind.FLOAT_OR_INT], [limits.may_make_integer_array.on(1)]),
    Entry([np.full], [_SHAPE, WHOLE, WIDE_DTYPE], keyword="dtype"),
    Entry([np.full], [_SHAPE, FLOAT, Kind.FLOAT_DTYPE], keyword="dtype"),
    Entry([np.arange], [INT], _exact(1)),
    Entry([np.arange], [INT, INT], _exact(2)),
    Entry([np.arange], [INT, INT, INT], _exact(3)),
    Entry([np.array, np.asarray], [_WHOLE_ITEMS], [is_empty]),
    Entry([np.array, np.asarray], [Kind.FLOAT_TUPLE | Kind.FLOAT_LIST], [_may_all_be_integers]),
    Entry([np.array], [Kind.MIXED_TUPLE], result_guard=_has_only_whole_items),
    Entry([filled_part], [Kind.BOOL_VECTOR | Kind.INT_VECTOR, INT], result_guard=is_empty),
    Entry([filled_part], [Kind.FLOAT_VECTOR, INT], result_guard=_may_all_be_integers),
    Entry([np.array], [_WHOLE_ITEMS, WIDE_DTYPE], keyword="dtype"),
    Entry([np.array], [_FLOAT_ITEMS, Kind.FLOAT_DTYPE], keyword="dtype"),
    Entry(
        [np.array],
        [Kind.INT_TUPLE | Kind.INT_LIST, Kind.SMALL_DTYPE],
        [_some_item_is_too_large_for],
        keyword="dtype",
    ),
    Entry([np.asarray, *_both_ways("copy"), Method("flatten")], [ARRAY]),
    Entry([Method("astype")], [WHOLE_ARRAY | SMALL_ARRAY, DTYPE]),
    Entry([Method("astype")], [FLOAT_ARRAY, Kind.BOOL_DTYPE | Kind.FLOAT_DTYPE]),
    Entry([Method("astype")], [FLOAT_ARRAY, Kind.INT_DTYPE], [_some_item_is_beyond_integers.on(0)]),
    Entry(_both_ways("ravel"), [ARRAY], provided=_is_contiguous),
    Entry(_both_ways("reshape"), [ARRAY, INT], [_is_no_length_of], provided=_is_contiguous),
    Entry(
        _both_ways("reshape"), [ARRAY, Kind.INT_TUPLE], [_is_no_shape_of], provided=_is_contiguous
    ),
    Entry(
        [Method("reshape")],
        [ARRAY, INT, INT],
        [_is_no_length_of.on(0, 1), _is_no_length_of.on(0, 2)],
        provided=_is_contiguous,
    ),
    Entry([np.append], [NUMBER_VECTOR, WHOLE | Kind.SURE_FLOAT | NUMBER_VECTOR | Kind.INT_TUPLE]),
    Entry([np.append], [Kind.FLOAT_VECTOR, Kind.FLOAT_OR_INT]),
    Entry([np.concatenate, np.hstack], [Kind.VECTOR_TUPLE]),
    Entry([np.flip], [NUMBER_VECTOR]),
    Entry([np.roll, np.delete], [NUMBER_VECTOR, INT], [limits.is_extreme.on(1)]),
    Entry([Attribute(name) for name in ("shape", "size", "ndim", "dtype")], [ARRAY]),
]

_IN_RANGE = _some_index_is_outside.on(0, 1)
_MASK_FITS = _mask_does_not_fit.on(0, 1)
_READING = [
    Entry([operator.getitem], [ARRAY, _BASIC_INDEX]),
    Entry([operator.getitem], [ARRAY, Kind.INT_VECTOR], [_IN_RANGE]),
    Entry([operator.getitem], [ARRAY, Kind.BOOL_VECTOR], [_MASK_FITS]),
]


def _assignments(index: Kind, array: Kind, guards: list[Any]) -> list[Entry]:
    """`array[index] = number`, under further guards on the index."""
    return [
        Entry(_SETITEM, [array & (BOOL_ARRAY | FLOAT_ARRAY), index, NUMBER], guards),
        Entry(_SETITEM, [array & INT_ARRAY, index, WHOLE | Kind.SMALL_INT], guards),
    ]


_FITS = [_source_does_not_fit]
_WRITING = [
    *_assignments(_BASIC_INDEX, ARRAY, []),
    *_assignments(Kind.INT_VECTOR, VECTOR, [_IN_RANGE, _overlap.on(0, 1)]),
    *_assignments(Kind.BOOL_VECTOR, VECTOR, [_MASK_FITS, _overlap.on(0, 1)]),
    Entry(_SETITEM, [INT_ARRAY, _BASIC_INDEX, FLOAT], [limits.is_beyond_integers.on(2)]),
    Entry(_SETITEM, [SMALL_ARRAY, _BASIC_INDEX, BOOL]),
    Entry(_SETITEM, [SMALL_ARRAY, _BASIC_INDEX, INT], [_is_too_large_for.on(0, 2)]),
    Entry(_SETITEM, [NUMBER_ARRAY, _BASIC_INDEX, WHOLE_ARRAY], [*_FITS, _source_overlaps]),
    Entry(_SETITEM, [FLOAT_ARRAY, _BASIC_INDEX, FLOAT_ARRAY], [*_FITS, _source_overlaps]),
    Entry(
        _SETITEM,
        [NUMBER_VECTOR, Kind.INT_VECTOR, Kind.BOOL_VECTOR | Kind.INT_VECTOR],
        [_IN_RANGE, *_FITS, _overlap.on(0, 1), _overlap.on(0, 2)],
    ),
    Entry(
        _SETITEM,
        [NUMBER_VECTOR, Kind.BOOL_VECTOR, Kind.BOOL_VECTOR | Kind.INT_VECTOR],
        [_MASK_FITS, *_FITS, _overlap.on(0, 1), _overlap.on(0, 2)],
    ),
    Entry([Method("fill")], [NUMBER_ARRAY, WHOLE], provided=_is_writable),
    Entry([Method("fill")], [FLOAT_ARRAY, FLOAT], provided=_is_writable),
]

_FINITE = limits.is_not_finite
_REDUCING = [
    Entry([*_both_ways("any", "all"), np.count_nonzero], [ARRAY]),
    Entry(_both_ways("min", "max", "argmin", "argmax"), [NUMBER_ARRAY]),
    Entry(_both_ways("sum", "cumsum", "prod"), [BOOL_ARRAY]),
    Entry(_both_ways("sum"), [INT_ARRAY], instead=wrapping.total),
    Entry(_both_ways("cumsum"), [INT_ARRAY], instead=wrapping.running_totals),
    Entry(_both_ways("prod"), [INT_ARRAY], instead=wrapping.product),
    Entry(_both_ways("cumsum"), [Kind.FLOAT_VECTOR], [], limits.has_item_that_is_not_finite),
    Entry(_both_ways("sum"), [Kind.BOOL_MATRIX, INT], keyword="axis"),
    Entry(_both_ways("sum"), [Kind.INT_MATRIX, INT], instead=wrapping.totals_along, keyword="axis"),
    Entry(
        _both_ways("sum"),
        [Kind.FLOAT_VECTOR],
        [_is_added_in_pieces],
        _FINITE,
        numpy_loops.float_sum,
    ),
    Entry(_both_ways("mean"), [WHOLE_ARRAY], [_mean_may_round]),
    Entry(_both_ways("mean"), [Kind.FLOAT_VECTOR], [_is_added_in_pieces], _FINITE, _float_mean),
    Entry([*_both_ways("nonzero"), np.where, np.flatnonzero], [NUMBER_VECTOR]),
    Entry([np.array_equal], [WHOLE_ARRAY, WHOLE_ARRAY]),
    Entry([np.bincount], [Kind.INT_VECTOR], [_has_no_small_range]),
    Entry([np.searchsorted], [Kind.INT_VECTOR, INT], [_is_unsorted.on(0)]),
    Entry([np.searchsorted], [Kind.FLOAT_VECTOR, FLOAT], [_is_unsorted.on(0)]),
    Entry([np.sort, np.unique], [_SORTABLE]),
    Entry([Method("sort")], [_SORTABLE], provided=_is_writable),
    Entry(_both_ways("argsort"), [_SORTABLE], [_has_ties]),
    Entry(_both_ways("argsort"), [_SORTABLE, Kind.TEXT], [_is_unstable.on(1)], keyword="kind"),
]

ENTRIES = [*_MAKING, *_READING, *_WRITING, *_REDUCING]
