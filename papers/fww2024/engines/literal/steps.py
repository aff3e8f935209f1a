"""The steps by which a gene mutates: +ℓ or −ℓ, where the length ℓ in 1..r has the weight ℓ^−β.

The *exponent* β is 1 for harmonic steps, and infinite for local ones, whose length is always 1. A
gene's *move* in an iteration is such a step with the chance `rate`, and else 0.
"""

import math

import numpy as np

from ..arrays import Floats, Ints

_EXPONENTS = {"harmonic": 1.0, "local": math.inf}
_MOVES_AT_ONCE = 1 << 16


def exponent_of(operator: object) -> float:
    """Return the exponent of "harmonic", "local" or "power-law:β"."""
    name = str(operator)
    return _EXPONENTS.get(name) or float(name.removeprefix("power-law:"))


def shift_chances(r: int, exponent: float, rate: float, modulus: int) -> Floats:
    """Return the chances that a move shifts a gene by 0, 1, 2, … around its cycle."""
    lengths = np.arange(1, r + 1)
    weights = lengths**-exponent
    chances = np.zeros(modulus)
    chances[0] = 1 - rate
    for sign in (1, -1):
        np.add.at(chances, sign * lengths % modulus, rate / 2 * weights / weights.sum())
    return chances


def draw_lengths(rng: np.random.Generator, r: int, exponent: float, count: int) -> Ints:
    """Return this many lengths. They are drawn as integers, and so are exact in their last bits.

    A length is proposed uniformly from an octave 2^k ≤ ℓ < 2^(k+1), as if it had the weight of the
    octave's first length. It is kept with the ratio of its own weight to that one.
    """
    if math.isinf(exponent):
        return np.ones(count, np.int64)
    octaves = 2 ** np.arange(r.bit_length())
    octave_weights = octaves ** (1 - exponent)
    lengths = np.empty(0, np.int64)
    while len(lengths) < count:
        proposal_count = 3 * (count - len(lengths)) // 2 + 1
        counts = rng.multinomial(proposal_count, octave_weights / octave_weights.sum())
        firsts = octaves.repeat(counts)
        proposals = firsts + rng.integers(0, 2**62, proposal_count) % firsts
        is_kept = rng.random(proposal_count) < (firsts / proposals) ** exponent
        kept = proposals[is_kept & (proposals <= r)]
        lengths = np.concatenate([lengths, rng.permutation(kept)])
    return lengths[:count]


class Moves:
    """An endless supply of independent moves, which draws many of them at a time."""

    def __init__(self, rng: np.random.Generator, r: int, exponent: float, rate: float) -> None:
        self.rng = rng
        self.r = r
        self.exponent = exponent
        self.rate = rate
        self.unused: Ints = np.empty(0, np.int64)

    def take(self, shape: tuple[int, ...]) -> Ints:
        """Return an array of new moves."""
        count = math.prod(shape)
        if len(self.unused) < count:
            self.unused = np.concatenate([self.unused, self.draw(max(count, _MOVES_AT_ONCE))])
        moves = self.unused[:count]
        self.unused = self.unused[count:]
        return moves.reshape(shape)

    def draw(self, count: int) -> Ints:
        """Return this many moves, which are drawn now."""
        (mutating,) = np.nonzero(self.rng.random(count) < self.rate)
        signs = 2 * self.rng.integers(0, 2, len(mutating)) - 1
        moves = np.zeros(count, np.int64)
        moves[mutating] = signs * draw_lengths(self.rng, self.r, self.exponent, len(mutating))
        return moves
