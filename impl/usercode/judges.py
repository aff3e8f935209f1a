"""A setting's loss and target at any size, for users' code that is compiled only once.

Python puts each size's `Judge` into a table. Compiled code that misses one gives up its step, and
Python, which repeats the step, then adds it.
"""

import hashlib
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import float64, int64, types
from numba.extending import intrinsic

from neurodrift.impl.arrays import Ints
from neurodrift.impl.insides.instructions import call, local_words, pointer, reshaped, view
from neurodrift.impl.jit import c_function, constant, inlined, primitive
from neurodrift.impl.simulator.skipping import MOST_GENES
from neurodrift.impl.space.grid import Grid, Space
from neurodrift.impl.space.loss import Loss, Scratch, at_most, loss
from neurodrift.impl.space.sphere import CLOUD_POINTS
from neurodrift.impl.threads import shared_property
from neurodrift.impl.usercode.references import Native
from neurodrift.impl.usercode.tape import wrap


class Judge(NamedTuple):
    grid: Grid
    moduli: Ints
    target: Loss
    measure: int = 0  # the address of `network_measure()`, if `any_networks_loss` is to be used


_JUDGE = numba.typeof(Judge(Space(2, ((Fraction(0), Fraction(1)),)).grid, np.ones(1, int), (0, 0)))
_WORDS, _SLOTS = 256, 1 << 16  # an entry is a key, a size and a judge
_SPAN_WORDS, _HEIGHT_WORDS, _CALL_WORDS = 4 * 32, 2 * CLOUD_POINTS, 2 + MOST_GENES
_table = np.zeros(_SLOTS, np.int64)  # the address of an entry, by a hash of its key and size
_entries: dict[tuple[int, int], tuple[Ints, Judge]] = {}


def _loading(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(builder.inttoptr(args[0], context.get_value_type(_JUDGE).as_pointer()))

    return _JUDGE(types.int64), generate


def _storing(_: Any, address: Any, judge: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[1], builder.inttoptr(args[0], args[1].type.as_pointer()))

    return types.none(types.int64, _JUDGE), generate


_judge_at, _store = intrinsic(_loading), intrinsic(_storing)


class Judges(Native):
    """Called with a size, it gives the address of that size's judge."""

    def __init__(self, identity: str, make: Callable[[int], Judge]) -> None:
        """`identity` says all that the judges depend on."""
        self._make = make
        self._key = int.from_bytes(hashlib.sha256(identity.encode()).digest()[:7])

    def __call__(self, r: int) -> int:
        if (self._key, r) not in _entries:
            entry, judge = np.zeros(_WORDS, np.int64), self._make(r)
            entry[:2] = self._key, r
            _put(entry[2:].ctypes.data, judge)
            _entries.setdefault((self._key, r), (entry, judge))
        _table[_slot(self._key, r)] = address = _entries[self._key, r][0].ctypes.data
        return int(address) + 16

    @shared_property
    def compiled_twin(self) -> Any:
        table, key = constant(_table.ctypes.data), constant(self._key)
        return inlined(lambda r: _found(table, key, r))


@primitive
def one_neurons_loss(judge: int, genes: Ints) -> Loss:
    own = _judge_at(judge)
    wrapped = view(local_words(3), int64, len(own.moduli))
    _copy(genes, own.moduli, wrapped)
    return loss(own.grid, wrapped, None)


@primitive
def any_networks_loss(judge: int, genes: Ints) -> Loss:
    """It calls through a pointer, or each function above it would compile the large loss anew."""
    own, words = _judge_at(judge), view(local_words(_CALL_WORDS), int64, _CALL_WORDS)
    words[0] = judge
    _copy(genes, own.moduli, words[2:])
    call(own.measure, np.int64(words.ctypes.data), 0.0, 0.0)
    return words[0], words[1]


@cache
def network_measure() -> Any:
    def measure(address: int, _: float, __: float) -> float:
        """The words at this address are a judge, a gap and the genes. The loss replaces two."""
        words = view(address, int64, _CALL_WORDS)
        own = _judge_at(words[0])
        spans = reshaped(view(local_words(_SPAN_WORDS), int64, _SPAN_WORDS), 2)
        heights = reshaped(view(local_words(_HEIGHT_WORDS), float64, _HEIGHT_WORDS), CLOUD_POINTS)
        genes = view(address + 16, int64, len(own.moduli))
        words[0], words[1] = loss(own.grid, genes, Scratch(spans, heights))
        return 0.0

    return c_function(measure)


@primitive
def as_share(judge: int, measured: Loss) -> float:
    """As `Space.to_floats`."""
    grid = _judge_at(judge).grid
    units = measured[0] + measured[1] / grid.denominator
    return 0.0 if units <= grid.slack else float(units / grid.circle)


@primitive
def order(judge: int, left: Loss, right: Loss) -> int:
    slack = _judge_at(judge).grid.slack
    return int(at_most(right, left, slack)) - int(at_most(left, right, slack))


@primitive
def meets_target(judge: int, measured: Loss) -> bool:
    own = _judge_at(judge)
    return at_most(measured, own.target, own.grid.slack)


@inlined
def _copy(genes: Ints, moduli: Ints, wrapped: Ints) -> None:
    if len(genes) != len(moduli):
        raise ValueError("this is not one integer for each free gene of the setting")
    for gene in range(len(moduli)):
        wrapped[gene] = genes[gene] | 0  # which a float does not survive
    wrap(wrapped, moduli)


@primitive
def _put(address: int, judge: Judge) -> None:
    _store(address, judge)


@primitive
def _slot(key: int, r: int) -> int:
    return int(np.int64((np.uint64(key + r) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(48)))


@primitive
def _found(table: int, key: int, r: int) -> int:
    address = pointer(table, int64)[_slot(key, r)]
    if not address or pointer(address, int64)[0] != key or pointer(address, int64)[1] != r:
        raise LookupError
    return int(address + 16)
