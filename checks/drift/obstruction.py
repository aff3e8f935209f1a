"""Confirms, in exact arithmetic, that no combination of some terms drifts in a few states at once.

A term is a function of the state. A combination is a sum of terms with coefficients that are not
negative, and it drifts in a state if it is expected to fall there.

Give the states weights that are not negative. If the weighted sum of the drifts is at most 0 for
each term, then it is so for every combination, which therefore lacks a positive drift in one of the
states. A state may also take part with the terms' values in place of their drifts, since a
potential must be positive. A `Precise` number is a fraction or an `Irrational`.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from neurodrift.model.text import precise
from neurodrift.model.text.enclosures import Irrational, Precise

Rows = Sequence[Sequence[Precise]]  # for each state, a drift or a value for each term

# Before a guess is rounded, it is scaled so that its largest weight is each of these in turn.
_LARGEST_WEIGHTS = (*range(1, 31), 100, 1000, 10**6)


class Certificate(NamedTuple):
    """Weights that are not all 0, and under which no term has a positive sum."""

    weights: list[Fraction]  # for each row
    sums: list[Precise]  # for each term


def confirm(rows: Rows, guess: Sequence[float]) -> Certificate | None:
    """Return a certificate for these rows, or None if none is found.

    `guess` has a weight for each row, from a linear program in floats. Its roundings to small
    whole numbers are tried first, since those are easy to read.
    """
    for weights in _candidate_weights(rows, guess):
        sums = [precise.weighted_sum(column, weights) for column in zip(*rows, strict=True)]
        if any(weights) and all(precise.sign(total) <= 0 for total in sums):
            return Certificate(weights, sums)
    return None


def _candidate_weights(rows: Rows, guess: Sequence[float]) -> Iterator[list[Fraction]]:
    """Yield ever finer roundings of the guess, and at last what an exact solver finds."""
    for largest in _LARGEST_WEIGHTS:
        yield [Fraction(round(largest * weight / max(guess))) for weight in guess]
    if weights := _solve_exactly(rows):
        yield weights


def _rational_column(column: Sequence[Precise]) -> list[Fraction]:
    """Return fractions such that weights which leave their sum at most 0 do so for the column too.

    The column is divided by the size of an irrational entry, so that multiples of π, say, become
    exact. What is still irrational is rounded up.
    """
    irrationals = (number for number in column if isinstance(number, Irrational))
    unit = next((number for number in irrationals if precise.sign(number)), Fraction(1))
    fractions = []
    for number in column:
        ratio = precise.apply("/", number, precise.apply("abs", unit))
        rounded = precise.to_fraction(ratio)
        error = precise.midpoint(precise.apply("-", ratio, rounded))
        fractions.append(rounded + 2 * abs(error))
    return fractions


def _solve_exactly(rows: Rows) -> list[Fraction] | None:
    """Return weights that add up to 1 and leave no term's sum positive, if there are any."""
    import z3  # slow to import, and only sums that must be exactly 0 need it

    context = z3.Context()
    solver = z3.Solver(ctx=context)
    weights = z3.RealVector("y", len(rows), context)
    solver.add(sum(weights) == 1, *(weight >= 0 for weight in weights))
    for column in zip(*rows, strict=True):
        numbers = (z3.RealVal(number, context) for number in _rational_column(column))
        products = (number * weight for number, weight in zip(numbers, weights, strict=True))
        solver.add(sum(products) <= 0)
    if solver.check() != z3.sat:
        return None
    return [solver.model().eval(weight, model_completion=True).as_fraction() for weight in weights]
