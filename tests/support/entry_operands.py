"""For each kind of operand on the allow-list: how a generated function gets one, and its values.

A kind says what a value can be in Python, such as an integer that may be numpy's. So an operand has
a spelling, from which the compiler infers just that kind, and a source of random arguments.
"""

import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from against_python import random_float, random_int

from neurodrift.impl.usercode.allowed.kinds import Kind
from neurodrift.impl.usercode.draws.draw import Draw
from neurodrift.impl.usercode.draws.tape import Tape

TAPE = Tape(size=2, state_length=1)  # the source of every operand `draw`

# The functions that the spellings call. The compiler does not follow a number through `same`, and
# so cannot know its class.
HELPERS = """
def same(value):
    return value
def set_of(items):
    members = set()
    for item in items:
        members.add(item)
    return members
"""


class Dice(NamedTuple):
    """The source of the random operands of one example."""

    rng: random.Random
    wildness: float  # the chance of a value at an edge
    length: int  # of most sequences, so that their shapes usually fit

    def flag(self):
        return self.rng.random() < 0.5

    def integer(self):
        return random_int(self.rng, self.wildness)

    def real(self):
        return random_float(self.rng, self.wildness)

    def index(self):
        """Return an integer that is usually a valid index."""
        return self.rng.randint(-1, 3) if self.rng.random() > self.wildness / 2 else self.integer()


class Operand(NamedTuple):
    """How a generated function makes an operand of one kind from one of its arguments."""

    spelling: str  # an expression, in which `{}` stands for the argument
    make_argument: Callable = Dice.flag  # of `Dice`
    has_other_classes: bool = False  # whether Python may be given numpy's numbers, or 2 for 2.0


def _vectors(make_item, dtype):
    def make_vector(dice):
        length = dice.length if dice.rng.random() < 0.9 else dice.rng.randint(0, 3)
        return np.array([make_item(dice) for _ in range(length)]).astype(dtype)

    return make_vector


def _matrices(make_item, dtype):
    def make_matrix(dice):
        rows = [[make_item(dice) for _ in range(dice.length)] for _ in range(3)]
        return np.array(rows).astype(dtype)

    return make_matrix


def _tuples(*item_makers):
    return lambda dice: tuple(make_item(dice) for make_item in item_makers)


def _of_any_class(make_argument, spelling="same({})"):
    """Return an operand whose numbers may be Python's or numpy's."""
    return Operand(spelling, make_argument, has_other_classes=True)


_BOOLS = _vectors(Dice.flag, bool)
_INTS = _vectors(Dice.integer, np.int64)
_FLOATS = _vectors(Dice.real, float)
_AS_LIST = "[item for item in {}]"
OPERANDS = {
    Kind.PYTHON_BOOL: Operand("{}", Dice.flag),
    Kind.NUMPY_BOOL: Operand("{}[0]", lambda dice: np.array([dice.flag()])),
    Kind.EITHER_BOOL: _of_any_class(Dice.flag),
    Kind.PYTHON_INT: Operand("{}", Dice.integer),
    Kind.EITHER_INT: _of_any_class(Dice.integer),
    Kind.SMALL_INT: Operand("{}[0]", lambda dice: np.array([dice.integer()]).astype(np.uint8)),
    Kind.SURE_FLOAT: Operand("{}", Dice.real),
    Kind.FLOAT_OR_INT: _of_any_class(Dice.real),
    Kind.BOOL_TUPLE: _of_any_class(_tuples(Dice.flag, Dice.flag)),
    Kind.INT_TUPLE: _of_any_class(_tuples(Dice.integer, Dice.integer)),
    Kind.FLOAT_TUPLE: _of_any_class(_tuples(Dice.real, Dice.real)),
    Kind.MIXED_TUPLE: _of_any_class(_tuples(Dice.real, Dice.integer)),
    Kind.SLICE_TUPLE: Operand("(slice({0}[0], None), {0}[1])", _tuples(Dice.index, Dice.index)),
    Kind.VECTOR_TUPLE: Operand("{}", _tuples(_INTS, _BOOLS)),
    Kind.OTHER_TUPLE: Operand("{}", _tuples(Dice.integer, _INTS)),
    Kind.BOOL_LIST: _of_any_class(_BOOLS, _AS_LIST),
    Kind.INT_LIST: _of_any_class(_INTS, _AS_LIST),
    Kind.FLOAT_LIST: _of_any_class(_FLOATS, _AS_LIST),
    Kind.TUPLE_LIST: _of_any_class(_INTS, "[(item // 2, item % 2) for item in {}]"),
    Kind.OTHER_LIST: Operand("[row for row in {}]", _matrices(Dice.integer, np.int64)),
    Kind.INT_SET: _of_any_class(_INTS, "set_of({})"),
    Kind.BOOL_VECTOR: Operand("{}", _BOOLS),
    Kind.INT_VECTOR: Operand("{}", _INTS),
    Kind.SMALL_VECTOR: Operand("{}", _vectors(Dice.integer, np.uint8)),
    Kind.FLOAT_VECTOR: Operand("{}", _FLOATS),
    Kind.BOOL_MATRIX: Operand("{}", _matrices(Dice.flag, bool)),
    Kind.INT_MATRIX: Operand("{}", _matrices(Dice.integer, np.int64)),
    Kind.SMALL_MATRIX: Operand("{}", _matrices(Dice.integer, np.int8)),
    Kind.FLOAT_MATRIX: Operand("{}", _matrices(Dice.real, float)),
    Kind.BOOL_DTYPE: Operand("np.bool_"),
    Kind.INT_DTYPE: Operand("np.int64"),
    Kind.SMALL_DTYPE: Operand("np.int8"),
    Kind.FLOAT_DTYPE: Operand("np.float64"),
    Kind.NONE: Operand("None"),
    Kind.TEXT: Operand("'mergesort'"),
    Kind.SLICE: Operand(
        "slice({0}[0], {0}[1], {0}[2])", _tuples(Dice.index, Dice.index, Dice.index)
    ),
    Kind.RANGE: Operand("range({0}[0], {0}[0] + {0}[1] % 5)", _tuples(Dice.integer, Dice.integer)),
    Kind.PAIRING: Operand("enumerate({})", _INTS),
    Kind.DRAW: Operand("{}", lambda dice: Draw(TAPE.address)),
    Kind.GENERATOR: Operand("{}", lambda dice: np.random.default_rng(dice.rng.getrandbits(32))),
}


def share_memory_sometimes(arguments, rng):
    """Now and then make the first array and a later one the same, or views one item apart."""
    for position in range(1, len(arguments)):
        first = arguments[0]
        later = arguments[position]
        if not (isinstance(first, np.ndarray) and isinstance(later, np.ndarray)):
            continue
        if first.dtype == later.dtype and first.ndim == later.ndim and len(first) > 1:
            shared = [(first, first), (first[1:], first[:-1]), (first[:-1], first[1:])]
            separate = [(first, later)] * 5
            arguments[0], arguments[position] = rng.choice(shared + separate)


def change_classes(value, rng):
    """Return an equal value, in which numbers may be numpy's, and whole floats integers."""
    if isinstance(value, tuple):
        return tuple(change_classes(item, rng) for item in value)
    if isinstance(value, np.ndarray):
        return [change_classes(item, rng) for item in value.tolist()]
    is_whole_float = isinstance(value, float) and abs(value) <= 2**53 and value.is_integer()
    if is_whole_float and rng.random() < 0.7:
        value = int(value)
    return np.array(value)[()] if rng.random() < 0.5 else value
