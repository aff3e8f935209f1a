"""A state as its program sees it, and as a row of 64-bit integers."""

import operator
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from neurodrift.impl.arrays import Ints
from neurodrift.impl.usercode.laws import LARGEST

INTEGER, TUPLE, LIST = "an integer", "a tuple", "a list"
ARRAY, FLAGS = "an array", "an array of truth values"
LONGEST = 1 << 20
_RULE = "A state is an integer, or a tuple, list or flat array of integers"


class BadStateError(Exception):
    """The message says what is wrong with the state."""


class Shape(NamedTuple):
    kind: str
    length: int

    @staticmethod
    def of(state: Any) -> "Shape":
        kind = TUPLE if isinstance(state, tuple) else LIST if isinstance(state, list) else INTEGER
        if isinstance(state, np.ndarray) and state.ndim:
            kind = FLAGS if state.dtype == bool else ARRAY
        shape = Shape(kind, len(_integers(state)))
        if not 0 < shape.length <= LONGEST:
            raise BadStateError(f"has {shape.length} entries. A state has from 1 to 2^20")
        return shape

    def value(self, row: Ints) -> Any:
        """What the program is given. It may change that."""
        if self.kind in (ARRAY, FLAGS):
            return row.astype(bool if self.kind == FLAGS else np.int64)
        return row.tolist() if self.kind == LIST else self.key(row)

    def changes_classes_of(self, state: Any) -> bool:
        """Whether it has truth values or small integers, which `value` gives back as others."""
        if isinstance(state, np.ndarray) and state.ndim:
            given = {ARRAY: np.int64, FLAGS: np.bool_}.get(self.kind)
            return state.dtype.type not in (given, np.int64)
        items = state if _is_sequence(state) else [state]
        return any(type(item) not in (int, np.int64) for item in items)

    def key(self, row: Ints) -> Any:
        """The state as an integer or a tuple."""
        return int(row[0]) if self.kind == INTEGER else tuple(row.tolist())

    def row(self, state: Any) -> list[int]:
        integers = _integers(state)
        if _is_sequence(state) == (self.kind == INTEGER) or len(integers) != self.length:
            wanted = self.kind + f" of length {self.length}" * (self.kind != INTEGER)
            raise BadStateError(f"is not {wanted}. Keep the shape that a run starts with")
        if self.kind == FLAGS and not {0, 1}.issuperset(integers):
            raise BadStateError("has more than truth values. Start with an array of integers")
        if max(map(abs, integers)) > LARGEST:
            raise BadStateError("overflows. Keep its integers within ±2^62")
        return integers


def brief(value: Any) -> str:
    """A state or a result as a message shows it."""
    text = " ".join(repr(value.item() if isinstance(value, np.generic) else value).split())
    return text if len(text) <= 80 else text[:77] + "..."


def _is_sequence(state: Any) -> bool:
    return isinstance(state, tuple | list) or (isinstance(state, np.ndarray) and state.ndim > 0)


def _integers(state: Any) -> list[int]:
    items = state if _is_sequence(state) else [state]
    if isinstance(items, np.ndarray) and items.ndim == 1 and items.dtype.kind in "iu":
        return list(items.tolist())
    try:
        return [int(x) if isinstance(x, np.bool_) else operator.index(x) for x in items]
    except TypeError:
        hint = ": use //, int() or dtype=int where floats arise"
        raise BadStateError(f"is no state. {_RULE}{hint * (state is not None)}") from None


def _as_sequence(_: Any, state: Any) -> Any:
    """An integer or a tuple as a tuple of int64, and a flat array or a list as it is."""
    whole = types.Integer | types.Boolean
    if isinstance(state, types.Array | types.List):
        fits = isinstance(state.dtype, whole) and getattr(state, "ndim", 1) == 1
        result = state
    else:
        members = list(state) if isinstance(state, types.BaseTuple) else [state]
        fits = all(isinstance(member, whole) for member in members)
        result = types.UniTuple(types.int64, len(members))

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if isinstance(state, whole):
            word = context.cast(builder, args[0], state, types.int64)
            return context.make_tuple(builder, result, [word])
        context.nrt.incref(builder, state, args[0])
        return context.cast(builder, args[0], state, result)

    return (result(state), generate) if fits else None


def _is_single(_: Any, state: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_constant(types.boolean, isinstance(state, types.Number | types.Boolean))

    return types.boolean(state), generate


as_sequence, is_single = intrinsic(_as_sequence), intrinsic(_is_single)
