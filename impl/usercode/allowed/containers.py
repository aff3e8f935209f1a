"""The entries of the allow-list for tuples, lists, sets, ranges and slices, and loops over them.

The allow-list has the constructs of a user's function that may be compiled.
`Entry(functions, kinds, guards)` allows each of the functions on operands of these kinds, and the
first entry that fits counts. A guard is a test of the operands at run time. If it returns True, the
compiled run of the user's function is abandoned, and Python runs that function again on the same
input. `guard.on(1)` tests the second operand alone, and a method's object is operand 0. An entry
may also have:

- a `result_guard`, which tests the result,
- a `keyword`, under which the last operand may be given,
- a `condition` on the operands' numba types,
- a `stored_operand`, the position of an operand that goes into the list and must keep its value.

Among the kinds, REAL means integers or floats, and NUMBER adds truth values. A VECTOR is a flat
array, and a PAIRING is what `zip` or `enumerate` gives. `is_extreme_bound` returns True for a
magnitude of 2^62 or more.
"""

import operator
from collections.abc import Iterable
from typing import Any

from numba import types

from neurodrift.impl.insides import instructions
from neurodrift.impl.insides.operations import Method, Syntax
from neurodrift.impl.usercode.allowed import limits
from neurodrift.impl.usercode.allowed.entry import Entry, guard, on_each_operand
from neurodrift.impl.usercode.allowed.kinds import (
    ARRAY,
    FLOAT,
    INT,
    LIST,
    NUMBER,
    NUMBER_LIST,
    NUMBER_TUPLE,
    NUMBER_VECTOR,
    REAL_TUPLE,
    TUPLE,
    VECTOR,
    Kind,
    held_type,
)
from neurodrift.impl.usercode.allowed.scalars import COMPARISONS, EQUALITIES

_ITERABLE = TUPLE | LIST | ARRAY | Kind.RANGE
_LIST_ITEM = NUMBER | TUPLE | LIST | ARRAY
_SLICE_BOUND = INT | Kind.NONE
_BOOL_SEQUENCE = Kind.BOOL_TUPLE | Kind.BOOL_LIST | Kind.BOOL_VECTOR
_INT_SEQUENCE = Kind.INT_TUPLE | Kind.INT_LIST | Kind.INT_VECTOR
_FLOAT_SEQUENCE = Kind.FLOAT_TUPLE | Kind.FLOAT_LIST | Kind.FLOAT_VECTOR
_SORTABLE_LIST = Kind.INT_LIST | Kind.FLOAT_LIST | Kind.TUPLE_LIST
_SORTABLE = _SORTABLE_LIST | _INT_SEQUENCE | _FLOAT_SEQUENCE


@guard("a sum outgrows 64 bits")
def _total_overflows(integers: Iterable[int]) -> bool:
    total = 0
    for integer in integers:
        if instructions.sum_overflows(total, integer):
            return True
        total += integer
    return False


@guard("sum() rounds, which versions of Python do differently (add in a loop, or use an array)")
def _total_rounds(floats: Iterable[float]) -> bool:
    """Return whether a partial sum is rounded. From Python 3.12 on, `sum` corrects such errors.

    A partial sum of 2^53 or more counts too, since Python may be adding integers exactly.
    """
    total = 0.0
    for addend in floats:
        new_total = total + addend
        if new_total - total != addend or new_total - addend != total or abs(new_total) >= 2.0**53:
            return True
        total = new_total
    return False


@guard("a list is extended by itself")
def _is_same_list(first: list[Any], second: list[Any]) -> bool:
    return first is second


@guard("a list is repeated more than 2^31 times")
def _is_huge_count(count: int) -> bool:
    return count > 1 << 31


def _has_items_of_type(container: types.List, item_type: types.Type) -> bool:
    """Return whether the list's items have the type of the value that is searched for in it."""
    return bool(held_type(container.dtype) == item_type)


def _have_same_item_types(first: types.Type, second: types.Type) -> bool:
    """Return whether two tuples, or two lists, have items of the same types."""
    if isinstance(first, types.BaseTuple):
        return list(map(types.unliteral, first)) == list(map(types.unliteral, second))
    return bool(first.dtype == second.dtype)


_LOOPS = [
    Entry([range], [INT], on_each_operand(limits.is_extreme_bound, count=1)),
    Entry([range], [INT, INT], on_each_operand(limits.is_extreme_bound, count=2)),
    Entry([range], [INT, INT, INT], on_each_operand(limits.is_extreme_bound, count=3)),
    Entry([iter], [_ITERABLE | Kind.PAIRING]),  # the beginning of a `for` loop
    Entry([enumerate], [_ITERABLE]),
    Entry([enumerate], [_ITERABLE, INT], [limits.is_extreme_bound.on(1)]),
    Entry([zip], [_ITERABLE, _ITERABLE]),
    Entry([zip], [_ITERABLE, _ITERABLE, _ITERABLE]),
    Entry([Syntax.UNPACK], [TUPLE | NUMBER_LIST | VECTOR]),
]

_SEQUENCES = [
    Entry([len], [_ITERABLE | Kind.INT_SET]),
    Entry([bool], [TUPLE | LIST]),
    Entry([slice], [_SLICE_BOUND] * 2, on_each_operand(limits.is_extreme_bound, count=2)),
    Entry([slice], [_SLICE_BOUND] * 3, on_each_operand(limits.is_extreme_bound, count=3)),
    Entry([operator.getitem], [TUPLE | LIST, INT | Kind.SLICE]),
    Entry([operator.contains], [_INT_SEQUENCE | Kind.INT_SET, INT]),
    Entry([operator.contains], [_FLOAT_SEQUENCE, FLOAT]),
    Entry([operator.contains], [Kind.TUPLE_LIST, REAL_TUPLE], condition=_has_items_of_type),
    Entry([min, max], [_INT_SEQUENCE | _FLOAT_SEQUENCE]),
    Entry([sum], [_BOOL_SEQUENCE]),
    Entry([sum], [_INT_SEQUENCE | Kind.RANGE], [_total_overflows]),
    Entry([sum], [Kind.FLOAT_VECTOR], result_guard=limits.is_not_finite),
    Entry([sum], [Kind.FLOAT_TUPLE | Kind.FLOAT_LIST], [_total_rounds]),
    Entry([operator.add], [TUPLE, TUPLE]),
    Entry(COMPARISONS, [NUMBER_TUPLE, NUMBER_TUPLE], condition=_have_same_item_types),
]

_LISTS = [
    Entry([list], [LIST | NUMBER_VECTOR | Kind.INT_TUPLE | Kind.RANGE]),
    Entry([sorted], [_SORTABLE | Kind.INT_SET]),
    Entry([sorted], [_SORTABLE, Kind.PYTHON_BOOL], keyword="reverse"),
    Entry([Method("sort")], [_SORTABLE_LIST]),
    Entry([Method("sort")], [_SORTABLE_LIST, Kind.PYTHON_BOOL], keyword="reverse"),
    Entry([Method("copy"), Method("pop"), Method("reverse")], [LIST]),
    Entry([Method("pop")], [LIST, INT]),
    Entry([Method("append")], [LIST, _LIST_ITEM], stored_operand=1),
    Entry([operator.setitem], [LIST, INT, _LIST_ITEM], stored_operand=2),
    Entry([Method("insert")], [LIST, INT, _LIST_ITEM], stored_operand=2),
    Entry([Method("count"), Method("index"), Method("remove")], [Kind.INT_LIST, INT]),
    Entry([Method("count"), Method("index"), Method("remove")], [Kind.FLOAT_LIST, FLOAT]),
    Entry([operator.add], [LIST, LIST], condition=_have_same_item_types),
    Entry(
        [operator.iadd, Method("extend")],
        [LIST, LIST],
        [_is_same_list],
        condition=_have_same_item_types,
    ),
    Entry([Method("extend")], [Kind.INT_LIST, Kind.INT_TUPLE]),
    Entry([operator.mul], [LIST, INT], [_is_huge_count.on(1)]),
    Entry([operator.mul], [INT, LIST], [_is_huge_count.on(0)]),
    Entry(EQUALITIES, [NUMBER_LIST, NUMBER_LIST], condition=_have_same_item_types),
]

# Nothing here depends on the order of a set, which differs between numba and Python.
_SETS = [
    Entry([set], []),
    Entry([Method("add"), Method("discard")], [Kind.INT_SET, INT]),
]

ENTRIES = [*_LOOPS, *_SEQUENCES, *_LISTS, *_SETS]
