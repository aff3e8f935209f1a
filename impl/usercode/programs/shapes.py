"""Converts between a state as a user's functions see it, and its *row* of 64-bit integers.

A state is an integer, or a tuple, list or flat array of integers. Its class and length are its
`Shape`, which stays the same throughout a run.
"""

import operator
from typing import Any, NamedTuple

import numpy as np

from neurodrift.impl.arrays import Ints
from neurodrift.impl.usercode.draws.laws import LARGEST_INTEGER

# The kinds of states. Each value is what a message calls the kind.
INTEGER = "an integer"
TUPLE = "a tuple"
LIST = "a list"
ARRAY = "an array"
BOOL_ARRAY = "an array of truth values"

_LONGEST_STATE = 1 << 20
_LONGEST_TEXT = 80  # characters of a state in a message


class BadStateError(Exception):
    """A user's function gave a value that it may not give. The text is a clause for a message."""


class Shape(NamedTuple):
    """The class and the length that all states of a user's process or mutation have at one size."""

    kind: str  # one of the five kinds above
    length: int  # 1 for an integer

    @staticmethod
    def from_state(state: Any) -> "Shape":
        """Return the shape of a state, or raise `BadStateError` if the value is no state."""
        length = len(_integers(state))
        if not 0 < length <= _LONGEST_STATE:
            raise BadStateError(f"has {length} entries. A state has from 1 to 2^20")
        return Shape(_kind(state), length)

    def to_state(self, row: Ints) -> Any:
        """Return the state as the user's functions get it. It is a copy, which they may change."""
        if self.kind == ARRAY:
            return row.astype(np.int64)
        if self.kind == BOOL_ARRAY:
            return row.astype(bool)
        if self.kind == LIST:
            return row.tolist()
        return self.to_key(row)

    def to_key(self, row: Ints) -> Any:
        """Return the state as an integer or a tuple, which can be a key of a dictionary."""
        return int(row[0]) if self.kind == INTEGER else tuple(row.tolist())

    def to_row(self, state: Any) -> list[int]:
        """Return the state's integers, or raise `BadStateError` if it does not fit the shape."""
        integers = _integers(state)
        expects_sequence = self.kind != INTEGER
        if _is_sequence(state) != expects_sequence or len(integers) != self.length:
            expected = f"{self.kind} of length {self.length}" if expects_sequence else self.kind
            raise BadStateError(f"is not {expected}. Keep the shape that a run starts with")
        if self.kind == BOOL_ARRAY and not {0, 1}.issuperset(integers):
            raise BadStateError("has more than truth values. Start with an array of integers")
        if max(map(abs, integers)) > LARGEST_INTEGER:
            raise BadStateError("overflows. Keep its integers within ±2^62")
        return integers

    def loses_item_classes(self, state: Any) -> bool:
        """Return whether the state has items whose class is neither `int` nor `np.int64`.

        A row keeps only values, so a `bool`, an `np.int8` or an `np.uint64` comes back from it as
        an ordinary integer. An array of truth values loses nothing if the shape is `BOOL_ARRAY`.
        """
        if _is_array(state):
            kept_classes = (np.int64, np.bool_) if self.kind == BOOL_ARRAY else (np.int64,)
            return state.dtype.type not in kept_classes
        items = state if _is_sequence(state) else [state]
        return any(type(item) not in (int, np.int64) for item in items)


def abbreviate(value: Any) -> str:
    """Return a state or a result as a message shows it: in one short line."""
    if isinstance(value, np.generic):
        value = value.item()
    text = " ".join(repr(value).split())
    if len(text) <= _LONGEST_TEXT:
        return text
    return text[: _LONGEST_TEXT - 3] + "..."


def _is_array(state: Any) -> bool:
    """Return whether the state is an array. One of no dimensions counts as a single number."""
    return isinstance(state, np.ndarray) and state.ndim > 0


def _is_sequence(state: Any) -> bool:
    return isinstance(state, tuple | list) or _is_array(state)


def _kind(state: Any) -> str:
    """Return the kind of a valid state, such as `TUPLE`."""
    if _is_array(state):
        return BOOL_ARRAY if state.dtype == bool else ARRAY
    if isinstance(state, tuple):
        return TUPLE
    if isinstance(state, list):
        return LIST
    return INTEGER


def _integers(state: Any) -> list[int]:
    """Return the state's items as `int`s, or raise `BadStateError` if one is not an integer."""
    items = state if _is_sequence(state) else [state]
    if isinstance(items, np.ndarray) and items.ndim == 1 and items.dtype.kind in "iu":
        return list(items.tolist())  # the fast way for an array of integers
    try:
        return [int(item) if isinstance(item, np.bool_) else operator.index(item) for item in items]
    except TypeError:
        fault = "is no state. A state is an integer, or a tuple, list or flat array of integers"
        if state is not None:
            fault += ": use //, int() or dtype=int where floats arise"
        raise BadStateError(fault) from None
