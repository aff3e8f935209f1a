"""The laws that a program can draw from, compiled. Each is sampled, or walked through."""

import math

import numpy as np
from numba import uint64

from neurodrift.impl import streams
from neurodrift.impl.arrays import Floats
from neurodrift.impl.insides.instructions import leading_zeros, pointer
from neurodrift.impl.jit import entry, helper, primitive
from neurodrift.impl.usercode.tape import (
    BINOMIAL,
    NO_SOURCE,
    POWER_LAW,
    TWO,
    UNIFORM,
    WEIGHTS,
    samples,
    walk,
)

LARGEST = 1 << 62
STEEPEST = 16  # beyond it, the weight of a step of 2^60 underflows
_SMALL_MEAN = 30


@primitive
def chance(tape: int, p: float) -> bool:
    if not 0 < p < 1:
        if p != 0 and p != 1:
            raise ValueError
        return p == 1
    if samples(tape, BINOMIAL, TWO, p):
        return streams.uniform(pointer(tape, uint64)) < p
    return walk(tape, BINOMIAL, TWO, p, NO_SOURCE) == 1


@primitive
def below(tape: int, n: int) -> int:
    if not 1 <= n <= LARGEST:
        raise ValueError
    if samples(tape, UNIFORM, n, 0.0):
        return streams.below(pointer(tape, uint64), n)
    return walk(tape, UNIFORM, n, 0.0, NO_SOURCE)


@primitive
def sign(tape: int) -> int:
    return 2 * below(tape, TWO) - 1


@primitive
def harmonic(tape: int, r: int) -> int:
    """An octave, a length in it, and a rejection that bends the octave to 1/length."""
    if not 1 <= r <= LARGEST:
        raise ValueError
    if not samples(tape, POWER_LAW, r, 1.0):
        return 1 + walk(tape, POWER_LAW, r, 1.0, NO_SOURCE)
    stream = pointer(tape, uint64)
    while True:
        first = 1 << streams.below(stream, 64 - leading_zeros(r))
        length = first + (np.int64(streams.word(stream)) & (first - 1))
        if (streams.uniform(stream) * length < first) & (length <= r):
            return int(length)


@primitive
def power_law(tape: int, r: int, beta: float) -> int:
    """As `harmonic`, with the octaves in a geometric law."""
    if not (1 <= r <= LARGEST and 0 <= beta <= STEEPEST):
        raise ValueError
    if not samples(tape, POWER_LAW, r, beta):
        return 1 + walk(tape, POWER_LAW, r, beta, NO_SOURCE)
    stream = pointer(tape, uint64)
    octaves, growth = 64 - leading_zeros(r), (1 - beta) * math.log(2)
    while True:
        u = streams.uniform(stream)
        octave = math.log1p(u * math.expm1(growth * octaves)) / growth if growth else u * octaves
        first = 1 << min(int(octave), octaves - 1)
        length = first + (np.int64(streams.word(stream)) & (first - 1))
        if length <= r and streams.uniform(stream) < (first / length) ** beta:
            return int(length)


@primitive
def binomial(tape: int, n: int, p: float) -> int:
    if not (0 <= n <= LARGEST and 0 <= p <= 1):
        raise ValueError
    if p == 0 or p == 1:
        return n if p else 0
    if samples(tape, BINOMIAL, n + 1, p):
        return _successes(pointer(tape, uint64), n, p)
    return walk(tape, BINOMIAL, n + 1, p, NO_SOURCE)


@entry
def choice(tape: int, weights: Floats) -> int:
    total = 0.0
    moment = 0.0  # which tells the weights apart for a trial
    for weight in weights:
        total += weight if weight >= 0 else math.nan
        moment += total
    if not 0 < total < math.inf:
        raise ValueError
    if not samples(tape, WEIGHTS, len(weights), moment):
        return walk(tape, WEIGHTS, len(weights), 0.0, int(np.int64(weights.ctypes.data)))
    while True:  # again only if rounding left something over
        rest = streams.uniform(pointer(tape, uint64)) * total
        for index in range(len(weights)):
            rest -= weights[index]
            if rest < 0:
                return index


@helper
def _successes(stream: streams.Stream, n: int, p: float) -> int:
    """How many of n uniform numbers lie below p.

    While many are expected, their median settles half of them (Devroye 1986, X.4.3). It has a
    symmetric beta law, which Ulrich's formula draws (1984). The rest is counted by inversion.
    """
    count = 0
    while n * p > _SMALL_MEAN and n * (1 - p) > _SMALL_MEAN:
        if n % 2 == 0:
            count, n = count + (streams.uniform(stream) < p), n - 1
        radius = math.sqrt(-math.expm1(2 / n * math.log1p(-streams.uniform(stream))))
        median = (1 + radius * math.cos(math.tau * streams.uniform(stream))) / 2
        n //= 2
        if median < p:
            count, p = count + n + 1, (p - median) / (1 - median)
        else:
            p /= median
    rare = p if p <= 0.5 else 1 - p
    while True:
        rest, weight, k = streams.uniform(stream), math.exp(n * math.log1p(-rare)), 0
        while rest >= weight > 0:
            rest, weight, k = rest - weight, weight * rare / (1 - rare) * (n - k) / (k + 1), k + 1
        if weight > 0:
            return count + (k if p <= 0.5 else n - k)
