"""Random numbers inside compiled code: Wang Yi's wyrand, seeded through SplitMix64.

A stream is a pointer to one word. It depends on a key and the run's index alone, so any split of
the runs over workers gives the same numbers.
"""

from typing import Any, TypeAlias

import numpy as np

from neurodrift.impl.insides.instructions import wide_product
from neurodrift.impl.jit import inlined

Stream: TypeAlias = Any
Word: TypeAlias = Any  # uint64

_INCREMENT, _MASK = np.uint64(0x2D358DCCAA6C78A5), np.uint64(0x8BB84B93962EACC9)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@inlined
def seeded(key: int, index: int) -> Word:
    mixed = np.uint64(key) + np.uint64(index) * _GOLDEN
    mixed = (mixed ^ (mixed >> np.uint64(30))) * _FIRST
    mixed = (mixed ^ (mixed >> np.uint64(27))) * _SECOND
    return mixed ^ (mixed >> np.uint64(31))


@inlined
def word(stream: Stream) -> Word:
    stream[0] += _INCREMENT
    high, low = wide_product(stream[0], stream[0] ^ _MASK)
    return high ^ low


@inlined
def mantissa(bits: Word) -> int:
    """The first 53 bits, which a float holds exactly."""
    return int(np.int64(bits >> np.uint64(11)))


@inlined
def fraction(bits: Word) -> float:
    return mantissa(bits) * 2.0**-53


@inlined
def uniform(stream: Stream) -> float:
    """Uniform on [0, 1)."""
    return fraction(word(stream))


@inlined
def below(stream: Stream, count: int) -> int:
    """Exactly uniform on 0..count − 1, by Lemire's multiply and reject."""
    size = np.uint64(count)
    while True:
        high, low = wide_product(word(stream), size)
        if low >= size or low >= (np.uint64(0) - size) % size:
            return int(np.int64(high))
