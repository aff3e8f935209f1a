"""The entries for arithmetic on whole arrays. Integers wrap around there, in numpy and here."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from neurodrift.impl.insides.operations import Guard
from neurodrift.impl.usercode.allowed import limits, numpy_loops, wrapping
from neurodrift.impl.usercode.allowed.arrays import OVERLAP, overlap_partly
from neurodrift.impl.usercode.allowed.entry import Entry, compiled, guard
from neurodrift.impl.usercode.allowed.kinds import (
    BOOL,
    BOOL_ARRAY,
    FLOAT_ARRAY,
    INT,
    INT_ARRAY,
    NUMBER,
    NUMBER_ARRAY,
    REAL,
    SMALL_ARRAY,
    WHOLE,
    WHOLE_ARRAY,
    Kind,
)
from neurodrift.impl.usercode.allowed.scalars import BITWISE, COMPARISONS

_RING = (operator.add, operator.sub, operator.mul)
_RING_IN_PLACE = (operator.iadd, operator.isub, operator.imul)
_BITWISE_IN_PLACE = (operator.iand, operator.ior, operator.ixor)
_LOGICAL = (np.logical_and, np.logical_or, np.logical_xor)
_EXTREMES = (np.minimum, np.maximum)


@guard("two arrays have different shapes")
def shapes_differ(left: Any, right: Any) -> bool:
    return bool(left.shape != right.shape)


@guard(OVERLAP)
def _overlap(left: Any, right: Any) -> bool:
    return bool(overlap_partly(left, right))


@guard("an array is divided by an integer that is not positive")
def _is_not_positive(divisor: int) -> bool:
    return divisor <= 0


@guard("an array has another power than 2 (multiply instead)")
def _is_not_two(exponent: int) -> bool:
    return exponent != 2


@guard("a function is applied to a slice with a step (copy it first)")
def _has_gaps(vector: Any) -> bool:
    """numpy may choose another loop for these, whose last digit differs."""
    return bool(len(vector) > 0 and vector.strides[0] != vector.itemsize)


@compiled
def _square(array: Any, exponent: int) -> Any:
    return array * array


@guard("an integer has a negative power (write 2.0 ** -k for 2 ** -k)")
def _has_negative_item(exponents: Any) -> bool:
    return bool(np.any(exponents < 0))


@compiled
def _clip(array: Any, low: Any, high: Any) -> Any:
    return np.minimum(np.maximum(array, low), high)


def _of_arrays(
    functions: Sequence[Any],
    kinds: Sequence[Kind],
    result_guard: Guard | None = None,
    further_guards: Sequence[Guard] = (),
) -> Entry:
    """An entry for operands among which two or more are arrays. They must have one shape."""
    first, *others = [position for position, kind in enumerate(kinds) if kind in NUMBER_ARRAY]
    guards = [*(shapes_differ.on(first, other) for other in others), *further_guards]
    return Entry(functions, kinds, guards, result_guard, provided=_have_equal_dimensions)


def _have_equal_dimensions(*operand_types: Any) -> bool:
    return len({operand.ndim for operand in operand_types if hasattr(operand, "ndim")}) == 1


_FINITE = limits.has_item_that_is_not_finite


def _either_way(
    functions: Sequence[Any],
    arrays: Kind,
    other_arrays: Kind,
    numbers: Kind,
    result_guard: Guard | None = None,
) -> list[Entry]:
    """Entries for an array with another array or with a number, on either side."""
    entries = [
        _of_arrays(functions, [arrays, other_arrays], result_guard),
        Entry(functions, [arrays, numbers], [], result_guard),
        Entry(functions, [numbers, arrays], [], result_guard),
    ]
    if other_arrays not in arrays:
        swapped = [other_arrays & ~arrays, arrays]
        entries.append(_of_arrays(functions, swapped, result_guard))
    return entries


def _in_place(
    functions: Sequence[Any],
    arrays: Kind,
    other_arrays: Kind,
    numbers: Kind,
    result_guard: Guard | None = None,
) -> list[Entry]:
    return [
        _of_arrays(functions, [arrays, other_arrays], result_guard, [_overlap]),
        Entry(functions, [arrays, numbers], [], result_guard),
    ]


_DOUBTFUL = Kind.FLOAT_OR_INT
_ARITHMETIC = [
    *_either_way([*_RING, *_EXTREMES], INT_ARRAY, WHOLE_ARRAY, WHOLE),
    *_either_way([*_RING, *_EXTREMES], FLOAT_ARRAY, NUMBER_ARRAY, NUMBER, _FINITE),
    # Not truth values by truth values, where numba would give floats of 32 bits.
    *_either_way([operator.truediv], INT_ARRAY | FLOAT_ARRAY, NUMBER_ARRAY, NUMBER, _FINITE),
    Entry([operator.truediv], [BOOL_ARRAY, REAL], [], _FINITE),
    Entry([operator.truediv], [REAL, BOOL_ARRAY], [], _FINITE),
    Entry(_RING, [BOOL_ARRAY, INT]),
    Entry(_RING, [INT, BOOL_ARRAY]),
    Entry(_RING, [WHOLE_ARRAY, Kind.SURE_FLOAT], [], _FINITE),
    Entry(_RING, [Kind.SURE_FLOAT, WHOLE_ARRAY], [], _FINITE),
    Entry(_RING, [WHOLE_ARRAY, _DOUBTFUL], [limits.may_make_integer_array.on(1)], _FINITE),
    Entry(_RING, [_DOUBTFUL, WHOLE_ARRAY], [limits.may_make_integer_array.on(0)], _FINITE),
    Entry(
        [operator.floordiv, operator.mod, operator.ifloordiv, operator.imod],
        [INT_ARRAY, INT],
        [_is_not_positive.on(1)],
    ),
    Entry([operator.pow], [INT_ARRAY, INT], [_is_not_two.on(1)], instead=wrapping.squares),
    Entry([operator.pow], [FLOAT_ARRAY, INT], [_is_not_two.on(1)], _FINITE, _square),
    Entry(
        [operator.pow], [INT, Kind.INT_VECTOR], [_has_negative_item.on(1)], instead=wrapping.powers
    ),
    Entry([np.clip], [INT_ARRAY, INT, INT], instead=_clip),
    Entry([np.clip], [FLOAT_ARRAY, REAL, REAL], instead=_clip),
    *(
        Entry([ufunc], [Kind.FLOAT_VECTOR], [_has_gaps], _FINITE, numpy_loops.of_vector(ufunc))
        for ufunc in (np.exp, np.log)
    ),
    Entry([operator.neg, np.abs, np.sign], [INT_ARRAY | FLOAT_ARRAY]),
    Entry([np.floor, np.ceil, np.sqrt], [FLOAT_ARRAY], [], _FINITE),
    *_in_place(_RING_IN_PLACE, INT_ARRAY, WHOLE_ARRAY, WHOLE),
    *_in_place([*_RING_IN_PLACE, operator.itruediv], FLOAT_ARRAY, NUMBER_ARRAY, NUMBER, _FINITE),
]

_LOGIC = [
    *_either_way(BITWISE, WHOLE_ARRAY, WHOLE_ARRAY, WHOLE),
    *_in_place(_BITWISE_IN_PLACE, BOOL_ARRAY, BOOL_ARRAY, BOOL),
    *_in_place(_BITWISE_IN_PLACE, INT_ARRAY, WHOLE_ARRAY, WHOLE),
    Entry([operator.invert, np.logical_not], [WHOLE_ARRAY]),
    _of_arrays(_LOGICAL, [WHOLE_ARRAY, WHOLE_ARRAY]),
    *_either_way(COMPARISONS, WHOLE_ARRAY, WHOLE_ARRAY, WHOLE | Kind.SURE_FLOAT),
    *_either_way(COMPARISONS, FLOAT_ARRAY, NUMBER_ARRAY, NUMBER),
    Entry(COMPARISONS, [WHOLE_ARRAY, _DOUBTFUL], [limits.is_last_exact_integer.on(1)]),
    Entry(COMPARISONS, [SMALL_ARRAY, INT]),
    _of_arrays([np.where], [BOOL_ARRAY, NUMBER_ARRAY, NUMBER_ARRAY]),
    _of_arrays([np.where], [BOOL_ARRAY, NUMBER_ARRAY, INT]),
    _of_arrays([np.where], [BOOL_ARRAY, INT, NUMBER_ARRAY]),
    Entry([np.where], [BOOL_ARRAY, INT, INT]),
]

ENTRIES = [*_ARITHMETIC, *_LOGIC]
