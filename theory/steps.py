"""The exact laws of a mutation's step: of its length ℓ in 1..r, and of the shift of one gene.

A gene is a whole number on a cycle, and a step adds +ℓ or −ℓ to it. A `Real` is a `Fraction`, or a
sympy expression if it is irrational.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

import sympy

from neurodrift.theory.reals import Real, to_fraction_if_rational, to_sympy


def harmonic_number(r: int, first: int = 1) -> Fraction:
    """Return 1/first + ... + 1/r. It is summed by halves, which keeps most fractions short."""
    if first > r:
        return Fraction(0)
    if first == r:
        return Fraction(1, r)
    middle = (first + r) // 2
    return harmonic_number(middle, first) + harmonic_number(r, middle + 1)


def power_weights(exponent: Fraction | float, r: int) -> list[Real]:
    """Return the weights ℓ^−exponent of the lengths ℓ = 1..r.

    The exponent 1 gives harmonic steps, 0 uniform ones, and infinity only steps of length 1.
    """
    lengths = range(1, r + 1)
    if exponent == math.inf:
        return [Fraction(1 if length == 1 else 0) for length in lengths]
    power = -to_sympy(Fraction(exponent))
    return [to_fraction_if_rational(sympy.Integer(length) ** power) for length in lengths]


def step_law(exponent: Fraction | float, r: int) -> list[Real]:
    """Return the chances of the lengths 1..r under the weight ℓ^−exponent."""
    weights = power_weights(exponent, r)
    total = sum(weights)
    return [weight / total for weight in weights]


def shift_counts(weights: Sequence[Fraction], rate: Fraction, modulus: int) -> list[int]:
    """Return whole numbers proportional to the chances that a gene shifts by 0, 1, 2, ...

    The gene mutates with the probability `rate`. It then moves by +ℓ or −ℓ modulo `modulus`, where
    the lengths ℓ = 1, 2, ... have these weights.
    """
    denominator = math.lcm(*(weight.denominator for weight in weights))
    whole_weights = [weight.numerator * (denominator // weight.denominator) for weight in weights]
    # The counts add up to 2 · sum(whole_weights) · rate.denominator, where 2 is for the two signs.
    counts = [0] * modulus
    counts[0] = 2 * sum(whole_weights) * (rate.denominator - rate.numerator)  # no mutation
    for length, weight in enumerate(whole_weights, start=1):
        for sign in (1, -1):
            counts[sign * length % modulus] += weight * rate.numerator
    return counts
