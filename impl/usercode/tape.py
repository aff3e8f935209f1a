"""The memory through which one thread runs a program: its state, and the source of its draws.

When sampling, draws come from a random stream. When walking, the same step is run again and again,
while an odometer goes through the outcomes of its draws and multiplies their chances. Compiled code
knows a tape by its address, so that passing it costs nothing.
"""

import math
from typing import NamedTuple

import numba
import numpy as np
from numba import float64

from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.insides.instructions import call, pointer, rarely, record, view
from neurodrift.impl.jit import constant, entry, helper, inlined, primitive

MOST_DRAWS = 1 << 22  # in one step; and when walking, the outcomes of the draws on one path
DEEPEST = 10_000  # draws on one path
TINY = 1e-300  # a rarer path counts as this likely, so that it stays possible
UNIFORM, POWER_LAW, BINOMIAL, WEIGHTS = map(constant, range(4))
NO_SOURCE, TWO = constant(0), constant(2)

HEADER = np.dtype(
    [
        ("stream", "u8"),  # first, so that a pointer to the tape is one to its stream
        ("saved", "u8"),  # the stream as the current step found it
        ("allowance", "i8"),  # draws that a step samples directly: 0 when walking or on trial
        ("left", "i8"),
        ("on_trial", "i8"),  # set if draws are sampled, and their arguments are noted
        ("noted", "u8"),  # a digest of those arguments, in this step
        ("taken", "i8"),  # steps
        ("interpreted", "i8"),  # set when Python takes a step
        ("size", "i8"),
        ("length", "i8"),  # of a state
        ("depth", "i8"),  # draws made on this path
        ("opened", "i8"),  # wheels of the odometer
        # The rest are addresses. A step works on a copy of the current state, and its result
        # counts only once `done` has seen it. So a step that fails can be repeated.
        ("current", "i8"),
        ("copy", "i8"),
        ("result", "i8"),
        ("stop", "i8"),
        ("wheels", "i8"),
        ("weights", "i8"),
    ]
)
# A wheel's outcomes have the weights from `first` to `end`, and `at` is the one that it shows.
# `chance` is that of the path up to here. Wheel 0 stands for the empty path.
WHEEL = np.dtype([("first", "i8"), ("end", "i8"), ("at", "i8"), ("total", "f8"), ("chance", "f8")])
TAPE, _WHEEL = numba.from_dtype(HEADER), numba.from_dtype(WHEEL)
_WHEEL_BYTES = WHEEL.itemsize
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class EndlessError(Exception):
    """A step drew more often than it may."""


class TooWideError(Exception):
    """The draws on a path have more outcomes than can be listed."""


class Kernel(NamedTuple):
    """The addresses of two C functions that do the same. `compiled` is 0 if there is none.

    Given a tape and a number, each takes that many steps, or fewer if the target is met. It returns
    1 at the target, 0 elsewhere, and NaN if a step failed.
    """

    compiled: int
    interpreted: int


class Tape:
    def __init__(self, size: int, length: int, stop: Ints | None, walking: bool) -> None:
        # The padding keeps two threads' numbers out of one cache line.
        headers, words = np.zeros(3, HEADER), np.zeros(3 * length + 32, np.int64)
        self.header, self.address = headers[1], headers[1:].ctypes.data
        self.state, *_ = rows = words[16:-16].reshape(3, length)
        self.stop = np.zeros(1, np.int64) if stop is None else stop
        self._wheels = np.zeros(walking * DEEPEST + 1, WHEEL)
        self._weights = np.empty(walking * MOST_DRAWS)
        self._wheels["chance"][0] = 1
        self.header["allowance"] = 0 if walking else MOST_DRAWS
        self.header["size"], self.header["length"] = size, length
        arrays = (*rows, self.stop, self._wheels, self._weights)
        for name, array in zip(HEADER.names[-len(arrays) :], arrays, strict=True):  # type: ignore[index]
            self.header[name] = array.ctypes.data

    def begin_step(self) -> None:
        self.header["left"] = self.header["allowance"]
        self.header["depth"] = 0
        self.header["noted"] = 0

    def put_on_trial(self) -> None:
        self.header["allowance"] = 0
        self.header["on_trial"] = 1


@inlined
def samples(tape: int, law: int, count: int, parameter: float) -> bool:
    """Count a draw with these arguments, and say whether it is to be sampled."""
    header = record(tape, TAPE)
    header["left"] -= 1
    if not rarely(header["left"] < 0):
        return True
    if not header["on_trial"] or header["left"] < -MOST_DRAWS:
        return False
    note(tape, law)
    note(tape, count)
    note(tape, np.float64(parameter + 0.0).view(np.int64))  # −0.0 becomes 0.0
    return True


@inlined
def note(tape: int, word: int | np.int64) -> None:
    """Mix a draw's argument into the digest that a trial compares."""
    header = record(tape, TAPE)
    mixed = (header["noted"] ^ np.uint64(word)) * _MIXER + _MIXER
    header["noted"] = mixed ^ (mixed >> np.uint64(29))


@inlined
def take(kernel: Kernel, tape: int, most: float) -> float:
    """Run a kernel. Python has the last word: it repeats a step on which compiled code gave up."""
    if kernel.compiled:
        status = call(kernel.compiled, tape, most, 0.0)
        if not rarely(math.isnan(status)):
            return float(status)
        own = record(tape, TAPE)
        own["stream"] = own["saved"]
    return float(call(kernel.interpreted, tape, 1.0, 0.0))


@inlined
def wrap(genes: Ints, moduli: Ints) -> None:
    for gene in range(len(moduli)):
        if not 0 <= genes[gene] < moduli[gene]:
            genes[gene] %= moduli[gene]


@primitive
def walk(tape: int, law: int, count: int, parameter: float, source: int) -> int:
    """The outcome, from 0 to count − 1, that the odometer shows for the next draw."""
    own = record(tape, TAPE)
    own["depth"] += 1
    if own["depth"] > own["opened"]:
        _open_wheel(tape, law, count, parameter, source)
    wheel = record(own["wheels"] + own["depth"] * _WHEEL_BYTES, _WHEEL)
    return int(wheel["at"] - wheel["first"])


@entry
def _open_wheel(tape: int, law: int, count: int, parameter: float, source: int) -> None:
    own = record(tape, TAPE)
    if own["allowance"] or own["on_trial"] or own["depth"] > DEEPEST:
        raise EndlessError
    place = own["wheels"] + own["opened"] * _WHEEL_BYTES
    before, wheel = record(place, _WHEEL), record(place + _WHEEL_BYTES, _WHEEL)
    if count > MOST_DRAWS - before["end"]:
        raise TooWideError
    weights = view(own["weights"] + 8 * before["end"], float64, count)
    wheel["total"] = _fill(weights, law, parameter, source)
    wheel["first"], wheel["end"] = before["end"], before["end"] + count
    wheel["at"] = wheel["first"] - 1
    own["opened"] += 1
    turn(tape)


@inlined
def turn(tape: int) -> bool:
    """Go on to the next path that is possible. False if there is none."""
    own = record(tape, TAPE)
    weights = pointer(own["weights"], float64)
    while own["opened"]:
        place = own["wheels"] + own["opened"] * _WHEEL_BYTES
        wheel, before = record(place, _WHEEL), record(place - _WHEEL_BYTES, _WHEEL)
        wheel["at"] += 1
        if wheel["at"] == wheel["end"]:
            own["opened"] -= 1
        elif weights[wheel["at"]] > 0:
            share = weights[wheel["at"]] / wheel["total"]
            least_share = TINY / before["chance"]  # a product that underflows would be slow
            wheel["chance"] = before["chance"] * max(share, least_share)
            return True
    return False


@inlined
def path_chance(tape: int) -> float:
    own = record(tape, TAPE)
    return float(record(own["wheels"] + own["opened"] * _WHEEL_BYTES, _WHEEL)["chance"])


@helper
def _fill(weights: Floats, law: int, parameter: float, source: int) -> float:
    """Write a law's weights, and return their sum."""
    last, total = len(weights) - 1, 0.0
    if law == BINOMIAL:  # outwards from the mode, by the ratio of neighbours
        mode, odds = int(parameter * last + 0.5), parameter / (1 - parameter)
        weights[mode] = 1
        for k in range(mode, last):
            weight = weights[k] * odds * (last - k) / (k + 1)
            weights[k + 1] = weight if weight > TINY else TINY
        for k in range(mode, 0, -1):
            weight = weights[k] / odds * k / (last - k + 1)
            weights[k - 1] = weight if weight > TINY else TINY
    for k in range(last + 1):
        if law == UNIFORM:
            weights[k] = 1
        elif law == POWER_LAW:
            weights[k] = 1 / (k + 1) if parameter == 1 else (k + 1.0) ** -parameter
        elif law == WEIGHTS:
            weights[k] = pointer(source, float64)[k]
        total += weights[k]
    return total
