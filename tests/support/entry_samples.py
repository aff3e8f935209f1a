"""Writes a function for an entry of the allow-list, and tries it against CPython."""

import itertools
import operator
import random
import re
from collections.abc import Callable
from typing import NamedTuple

import against_python
import numpy as np
from against_python import GAVE_UP, RAISED, any_float, any_int

from neurodrift.impl.insides.operations import (
    Attribute,
    Method,
    Syntax,
    filled_part,
    negative_power,
    require_set,
)
from neurodrift.impl.usercode.allowed.kinds import Kind
from neurodrift.impl.usercode.draw import Draw
from neurodrift.impl.usercode.tape import Tape

EXAMPLES = 400
_TAPE = Tape(2, 1, None, walking=False)


class Dice(NamedTuple):
    """What the operands of one example share."""

    rng: random.Random
    wildness: float  # the chance of a value at an edge
    length: int  # of most sequences

    def flag(self):
        return self.rng.random() < 0.5

    def integer(self):
        return any_int(self.rng, self.wildness)

    def real(self):
        return any_float(self.rng, self.wildness)

    def index(self):
        return self.rng.randint(-1, 3) if self.rng.random() > self.wildness / 2 else self.integer()

    def vector(self, item, dtype):
        length = self.length if self.rng.random() < 0.9 else self.rng.randint(0, 3)
        return np.array([item(self) for _ in range(length)]).astype(dtype)

    def matrix(self, item, dtype):
        return np.array([[item(self) for _ in range(self.length)] for _ in range(3)]).astype(dtype)


class Operand(NamedTuple):
    spelling: str  # `{}` stands for the function's argument
    argument: Callable = Dice.flag
    has_other_classes: bool = False  # whether Python may be given numpy's numbers, or 2 for 2.0


def _vector(item, dtype):
    return lambda dice: dice.vector(item, dtype)


def _matrix(item, dtype):
    return lambda dice: dice.matrix(item, dtype)


def _tuple(*items):
    return lambda dice: tuple(item(dice) for item in items)


_BOOLS = _vector(Dice.flag, bool)
_INTS = _vector(Dice.integer, np.int64)
_FLOATS = _vector(Dice.real, float)
_LISTED = "[item for item in {}]"
OPERANDS = {
    Kind.PYTHON_BOOL: Operand("{}"),
    Kind.NUMPY_BOOL: Operand("{}[0]", lambda dice: np.array([dice.flag()])),
    Kind.EITHER_BOOL: Operand("same({})", Dice.flag, True),
    Kind.PYTHON_INT: Operand("{}", Dice.integer),
    Kind.EITHER_INT: Operand("same({})", Dice.integer, True),
    Kind.SMALL_INT: Operand("{}[0]", lambda dice: np.array([dice.integer()]).astype(np.uint8)),
    Kind.SURE_FLOAT: Operand("{}", Dice.real),
    Kind.FLOAT_OR_INT: Operand("same({})", Dice.real, True),
    Kind.BOOL_TUPLE: Operand("same({})", _tuple(Dice.flag, Dice.flag), True),
    Kind.INT_TUPLE: Operand("same({})", _tuple(Dice.integer, Dice.integer), True),
    Kind.FLOAT_TUPLE: Operand("same({})", _tuple(Dice.real, Dice.real), True),
    Kind.MIXED_TUPLE: Operand("same({})", _tuple(Dice.real, Dice.integer), True),
    Kind.SLICE_TUPLE: Operand("(slice({0}[0], None), {0}[1])", _tuple(Dice.index, Dice.index)),
    Kind.VECTOR_TUPLE: Operand("{}", _tuple(_INTS, _BOOLS)),
    Kind.OTHER_TUPLE: Operand("{}", _tuple(Dice.integer, _INTS)),
    Kind.BOOL_LIST: Operand(_LISTED, _BOOLS, True),
    Kind.INT_LIST: Operand(_LISTED, _INTS, True),
    Kind.FLOAT_LIST: Operand(_LISTED, _FLOATS, True),
    Kind.TUPLE_LIST: Operand("[(item // 2, item % 2) for item in {}]", _INTS, True),
    Kind.OTHER_LIST: Operand("[row for row in {}]", _matrix(Dice.integer, np.int64)),
    Kind.INT_SET: Operand("set_of({})", _INTS, True),
    Kind.BOOL_VECTOR: Operand("{}", _BOOLS),
    Kind.INT_VECTOR: Operand("{}", _INTS),
    Kind.SMALL_VECTOR: Operand("{}", _vector(Dice.integer, np.uint8)),
    Kind.FLOAT_VECTOR: Operand("{}", _FLOATS),
    Kind.BOOL_MATRIX: Operand("{}", _matrix(Dice.flag, bool)),
    Kind.INT_MATRIX: Operand("{}", _matrix(Dice.integer, np.int64)),
    Kind.SMALL_MATRIX: Operand("{}", _matrix(Dice.integer, np.int8)),
    Kind.FLOAT_MATRIX: Operand("{}", _matrix(Dice.real, float)),
    Kind.BOOL_DTYPE: Operand("np.bool_"),
    Kind.INT_DTYPE: Operand("np.int64"),
    Kind.SMALL_DTYPE: Operand("np.int8"),
    Kind.FLOAT_DTYPE: Operand("np.float64"),
    Kind.NONE: Operand("None"),
    Kind.TEXT: Operand("'mergesort'"),
    Kind.SLICE: Operand("slice({0}[0], {0}[1], {0}[2])", _tuple(*[Dice.index] * 3)),
    Kind.RANGE: Operand("range({0}[0], {0}[0] + {0}[1] % 5)", _tuple(Dice.integer, Dice.integer)),
    Kind.PAIRING: Operand("enumerate({})", _INTS),
    Kind.DRAW: Operand("{}", lambda dice: Draw(_TAPE.address)),
    Kind.GENERATOR: Operand("{}", lambda dice: np.random.default_rng(dice.rng.getrandbits(32))),
}
_SYMBOLS = {
    operator.add: "+", operator.sub: "-", operator.mul: "*", operator.truediv: "/",
    operator.floordiv: "//", operator.mod: "%", operator.pow: "**", operator.lshift: "<<",
    operator.rshift: ">>", operator.and_: "&", operator.or_: "|", operator.xor: "^",
    operator.lt: "<", operator.le: "<=", operator.gt: ">", operator.ge: ">=", operator.eq: "==",
    operator.ne: "!=",
}  # fmt: skip
_FIRST_FEW = "result = []\n    for item in {}:\n        result.append(item)\n" + (
    "        if len(result) > 5:\n            break"
)
_STATEMENTS = {
    **{function: f"result = x0 {symbol} x1" for function, symbol in _SYMBOLS.items()},
    **{
        getattr(operator, f"i{function.__name__.rstrip('_')}"): f"x0 {symbol}= x1\n    result = 0"
        for function, symbol in list(_SYMBOLS.items())[:12]
    },
    operator.neg: "result = -x0",
    operator.pos: "result = +x0",
    operator.invert: "result = ~x0",
    operator.not_: "result = not x0",
    operator.contains: "result = x1 in x0",
    operator.getitem: "result = x0[x1]",
    operator.setitem: "x0[x1] = x2\n    result = 0",
    negative_power: "result = x0 ** -1, pow(x0, -2), x0 ** -3",
    filled_part: "result = np.array([same(x0[i]) for i in range(x1 % 5) if i != 2])",
    require_set: "if x0:\n        value = 1\n    result = value + 1",
    Syntax.UNPACK: "first, second = x0\n    result = second, first",
    iter: _FIRST_FEW.format("x0"),
}
_AROUND_CALLS = {
    range: _FIRST_FEW,
    enumerate: _FIRST_FEW,
    zip: _FIRST_FEW,
    slice: "result = np.arange(4)[{0}], [5, 6, 7][{0}]",
    set: "result = {}\n    result.add(1)",
    np.empty: "result = np.zeros_like({})",
    np.empty_like: "result = np.zeros_like({})",
}
_HELPERS = """
def same(value):
    return value
def set_of(items):
    members = set()
    for item in items:
        members.add(item)
    return members
"""
_UNRETURNABLE = Kind.PAIRING | Kind.RANGE | Kind.SLICE | Kind.SLICE_TUPLE | Kind.GENERATOR
_DTYPES = Kind.BOOL_DTYPE | Kind.INT_DTYPE | Kind.SMALL_DTYPE | Kind.FLOAT_DTYPE
# These would take all memory or time in Python for a large operand, at these positions.
_SIZES = {
    **dict.fromkeys([np.zeros, np.ones, np.empty, np.full], (0,)),
    **dict.fromkeys([operator.pow, pow, operator.lshift], (1,)),
    np.arange: (0, 1),
}


class Sample(NamedTuple):
    entry: object
    function: object
    kinds: tuple

    @property
    def item_types(self):
        """The kinds, without what numba's types of their items do not tell apart."""
        return tuple(
            re.sub("PYTHON_|NUMPY_|EITHER_|_MATRIX|_VECTOR", "", k.name) for k in self.kinds
        )

    @property
    def source(self):
        count = len(self.kinds)
        lines = [f"def tried({', '.join(f'a{index}' for index in range(count))}):"]
        for index, kind in enumerate(self.kinds):
            lines.append(f"x{index} = {OPERANDS[kind].spelling.format(f'a{index}')}")
        lines.append(_STATEMENTS.get(self.function) or self._call)
        changeable = [i for i, kind in enumerate(self.kinds) if kind not in _UNRETURNABLE | _DTYPES]
        lines.append(f"return result, {', '.join(f'x{index}' for index in changeable)}")
        return _HELPERS + "\n    ".join(lines)

    @property
    def _call(self):
        function = self.function
        operands = [f"x{index}" for index in range(len(self.kinds))]
        if self.entry.keyword:
            operands[-1] = f"{self.entry.keyword}={operands[-1]}"
        if isinstance(function, Attribute):
            reading = f"x0.{function.name}"
            return f"result = {f'np.ones(1, {reading})' if function.name == 'dtype' else reading}"
        if isinstance(function, Method):
            call = f"x0.{function.name}({', '.join(operands[1:])})"
        else:
            homes = {"np.": np, "math.": against_python.math}
            name = function.__name__
            home = [p for p, module in homes.items() if getattr(module, name, None) is function]
            call = f"{''.join(home)}{name}({', '.join(operands)})"
        return _AROUND_CALLS.get(function, "result = {}").format(call)

    def arguments(self, seed):
        """Fresh ones for compiled code, and equal ones of any fitting class for Python."""
        both = []
        for _ in range(2):
            rng = random.Random(seed)
            dice = Dice(rng, rng.choice([0, 0, 0.3, 0.8]), rng.choice([0, 1, 2, 2, 3, 4, 4, 9, 40]))
            values = [OPERANDS[kind].argument(dice) for kind in self.kinds]
            both.append(_sharing_memory([self._bounded(*pair) for pair in enumerate(values)], rng))
        for index, kind in enumerate(self.kinds):
            if OPERANDS[kind].has_other_classes:
                both[1][index] = _of_other_classes(both[1][index], rng)
        return both

    def _bounded(self, position, value):
        is_repeat = self.function is operator.mul and any("LIST" in k.name for k in self.kinds)
        if not (is_repeat or position in _SIZES.get(self.function, ())):
            return value
        if isinstance(value, tuple):
            return tuple(min(max(item, -70), 70) for item in value)
        if isinstance(value, np.ndarray) or abs(value) < 70:
            return value
        return type(value)(value % 140 - 70 if abs(value) < 1e300 else 70)


class Verdict(NamedTuple):
    refusal: str | None = None
    reaches_entry: bool = False
    agreed: int = 0  # examples on which both gave the same value
    difference: tuple | None = None


def samples_of(entry):
    kinds = list(itertools.product(*map(list, entry.kinds)))
    return [Sample(entry, function, mix) for function in entry.functions for mix in kinds]


def is_likely_to_compile(sample):
    """False where the kinds alone show that a sample is of no use, which spares compiling it."""
    names = [kind.name for kind in sample.kinds]
    dimensions = {name[-6:] for name in names if name.endswith(("VECTOR", "MATRIX"))}
    if sample.entry.stores or (sample.entry.provided and "VECTOR" not in names[-1] + names[0]):
        return names[0].split("_")[0] in names[-1].replace("PYTHON_", "").split("_")
    return len(dimensions) < 2 and not (dimensions == {"VECTOR"} and "TUPLE" in "".join(names))


def verdict_on(sample):
    function = against_python.function_of(sample.source)
    compiled = against_python.compiled_for(function, sample.arguments(0)[0])
    if compiled.refusal:
        return Verdict(compiled.refusal)
    agreed = 0
    for seed in range(EXAMPLES):
        for_compiled, for_python = sample.arguments(seed)
        found = _on_fresh_tape(compiled.code, for_compiled, GAVE_UP, seed)
        if found != GAVE_UP:
            expected = _on_fresh_tape(function, for_python, RAISED, seed)
            if found != expected:
                return Verdict(difference=(sample.arguments(seed)[1], found, expected))
            agreed += 1
    return Verdict(None, sample.entry in compiled.usage.entries, agreed)


def _on_fresh_tape(function, arguments, failure, seed):
    _TAPE.begin_step()
    _TAPE.header["stream"] = seed
    return against_python.result_of(function, arguments, failure)


def _sharing_memory(values, rng):
    """Now and then the first array and a later one are the same, or one item apart."""
    for later in range(1, len(values)):
        first, other = values[0], values[later]
        are_arrays = isinstance(first, np.ndarray) and isinstance(other, np.ndarray)
        if are_arrays and (first.dtype, first.ndim) == (other.dtype, other.ndim) and len(first) > 1:
            choices = [(first, first), (first[1:], first[:-1]), (first[:-1], first[1:])]
            values[0], values[later] = rng.choice(choices + [(first, other)] * 5)
    return values


def _of_other_classes(value, rng):
    if isinstance(value, tuple):
        return tuple(_of_other_classes(item, rng) for item in value)
    if isinstance(value, np.ndarray):
        return [_of_other_classes(item, rng) for item in value.tolist()]
    if (
        isinstance(value, float)
        and abs(value) <= 2**53
        and value.is_integer()
        and rng.random() < 0.7
    ):
        value = int(value)
    return np.array(value)[()] if rng.random() < 0.5 else value


def name_of(entry):
    function = entry.functions[0]
    name = getattr(function, "name", None) or function.__name__
    return "-".join([name, *(next(iter(kinds)).name.lower() for kinds in entry.kinds)])


def assert_agrees(entry, function, rng, samples):
    """Try mixes of the operands' kinds, until this many have reached the entry and given values."""
    candidates = [sample for sample in samples_of(entry) if sample.function == function]
    rng.shuffle(candidates)
    candidates.sort(key=is_likely_to_compile, reverse=True)
    confirmed = 0
    for sample in candidates[:40]:
        verdict = verdict_on(sample)
        assert verdict.difference is None, (sample.source, verdict.difference)
        confirmed += verdict.reaches_entry and verdict.agreed > 0
        if confirmed == samples:
            return
    assert confirmed, f"No sample tests this entry. The last one gave: {verdict}"


def assert_each_mix_of_types_agrees(entry, function, rng, most):
    """numba and numpy each choose their own loop, and so their result's type, by these."""
    candidates = [sample for sample in samples_of(entry) if sample.function == function]
    rng.shuffle(candidates)
    candidates.sort(key=is_likely_to_compile)
    mixes = list({sample.item_types: sample for sample in candidates}.values())
    for sample in rng.sample(mixes, min(most, len(mixes))):
        assert verdict_on(sample).difference is None, sample.source
