"""The entries for tuples, lists, sets, ranges and slices, and for loops over them."""

import operator
from typing import Any

from neurodrift.impl.insides import instructions
from neurodrift.impl.insides.operations import Method, Syntax
from neurodrift.impl.usercode.allowed import limits
from neurodrift.impl.usercode.allowed.entry import Entry, alike, guard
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
_ITEM = NUMBER | TUPLE | LIST | ARRAY
_BOUND = INT | Kind.NONE
_OF_BOOLS = Kind.BOOL_TUPLE | Kind.BOOL_LIST | Kind.BOOL_VECTOR
_OF_INTS = Kind.INT_TUPLE | Kind.INT_LIST | Kind.INT_VECTOR
_OF_FLOATS = Kind.FLOAT_TUPLE | Kind.FLOAT_LIST | Kind.FLOAT_VECTOR
_SORTABLE = Kind.INT_LIST | Kind.FLOAT_LIST | Kind.TUPLE_LIST


@guard("a sum outgrows 64 bits")
def _total_overflows(integers: Any) -> bool:
    total = 0
    for integer in integers:
        if instructions.sum_overflows(total, integer):
            return True
        total += integer
    return False


@guard("sum() rounds, which versions of Python do differently (add in a loop, or use an array)")
def _total_rounds(floats: Any) -> bool:
    total = 0.0
    for addend in floats:
        larger = total + addend
        if larger - total != addend or larger - addend != total or abs(larger) >= 2.0**53:
            return True
        total = larger
    return False


@guard("a list is extended by itself")
def _is_same_list(first: Any, second: Any) -> bool:
    return first is second


@guard("a list is repeated more than 2^31 times")
def _is_many(count: int) -> bool:
    return count > 1 << 31


def _holds(container: Any, item: Any) -> bool:
    """Whether the item has the type of the container's items."""
    return bool(held_type(container.dtype) == item)


def _moderate(count: int) -> list[Any]:
    """Guards against bounds so large that their differences overflow."""
    return [limits.is_extreme.on(position) for position in range(count)]


_LOOPS = [
    Entry([range], [INT], _moderate(1)),
    Entry([range], [INT, INT], _moderate(2)),
    Entry([range], [INT, INT, INT], _moderate(3)),
    Entry([iter], [_ITERABLE | Kind.PAIRING]),
    Entry([enumerate], [_ITERABLE]),
    Entry([enumerate], [_ITERABLE, INT], [limits.is_extreme.on(1)]),
    Entry([zip], [_ITERABLE, _ITERABLE]),
    Entry([zip], [_ITERABLE, _ITERABLE, _ITERABLE]),
    Entry([Syntax.UNPACK], [TUPLE | NUMBER_LIST | VECTOR]),
]

_SEQUENCES = [
    Entry([len], [_ITERABLE | Kind.INT_SET]),
    Entry([bool], [TUPLE | LIST]),
    Entry([slice], [_BOUND, _BOUND], _moderate(2)),
    Entry([slice], [_BOUND, _BOUND, _BOUND], _moderate(3)),
    Entry([operator.getitem], [TUPLE | LIST, INT | Kind.SLICE]),
    Entry([operator.contains], [_OF_INTS | Kind.INT_SET, INT]),
    Entry([operator.contains], [_OF_FLOATS, FLOAT]),
    Entry([operator.contains], [Kind.TUPLE_LIST, REAL_TUPLE], provided=_holds),
    Entry([min, max], [_OF_INTS | _OF_FLOATS]),
    Entry([sum], [_OF_BOOLS]),
    Entry([sum], [_OF_INTS | Kind.RANGE], [_total_overflows]),
    Entry([sum], [Kind.FLOAT_VECTOR], result_guard=limits.is_not_finite),
    Entry([sum], [Kind.FLOAT_TUPLE | Kind.FLOAT_LIST], [_total_rounds]),
    Entry([operator.add], [TUPLE, TUPLE]),
    Entry(COMPARISONS, [NUMBER_TUPLE, NUMBER_TUPLE], provided=alike),
]

_LISTS = [
    Entry([list], [LIST | NUMBER_VECTOR | Kind.INT_TUPLE | Kind.RANGE]),
    Entry([sorted], [_SORTABLE | _OF_INTS | _OF_FLOATS | Kind.INT_SET]),
    Entry([sorted], [_SORTABLE | _OF_INTS | _OF_FLOATS, Kind.PYTHON_BOOL], keyword="reverse"),
    Entry([Method("sort")], [_SORTABLE]),
    Entry([Method("sort")], [_SORTABLE, Kind.PYTHON_BOOL], keyword="reverse"),
    Entry([Method("copy"), Method("pop"), Method("reverse")], [LIST]),
    Entry([Method("pop")], [LIST, INT]),
    Entry([Method("append")], [LIST, _ITEM], stores=1),
    Entry([operator.setitem], [LIST, INT, _ITEM], stores=2),
    Entry([Method("insert")], [LIST, INT, _ITEM], stores=2),
    Entry([Method("count"), Method("index"), Method("remove")], [Kind.INT_LIST, INT]),
    Entry([Method("count"), Method("index"), Method("remove")], [Kind.FLOAT_LIST, FLOAT]),
    Entry([operator.add], [LIST, LIST], provided=alike),
    Entry([operator.iadd, Method("extend")], [LIST, LIST], [_is_same_list], provided=alike),
    Entry([Method("extend")], [Kind.INT_LIST, Kind.INT_TUPLE]),
    Entry([operator.mul], [LIST, INT], [_is_many.on(1)]),
    Entry([operator.mul], [INT, LIST], [_is_many.on(0)]),
    Entry(EQUALITIES, [NUMBER_LIST, NUMBER_LIST], provided=alike),
]

# Nothing here depends on the order of a set, which differs between numba and Python.
_SETS = [
    Entry([set], []),
    Entry([Method("add"), Method("discard")], [Kind.INT_SET, INT]),
]

ENTRIES = [*_LOOPS, *_SEQUENCES, *_LISTS, *_SETS]
