"""A few states that no combination of the terms can serve at once, confirmed exactly.

If a weighted sum of their drifts is at most 0 for each term, it is for every combination without a
negative weight. So that has no positive drift in one of them. A state may also take part with its
values, since a potential must be positive.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce

from neurodrift.model.text import precise
from neurodrift.model.text.precise import Precise

Rows = Sequence[Sequence[Precise]]  # for each state, a number for each term


def confirmed(rows: Rows, guess: Sequence[float]) -> tuple[list[Fraction], list[Precise]] | None:
    """Weights for the rows, whole where small ones do, and each term's weighted sum."""
    for weights in _candidates(rows, guess):
        sums = [_weighted(column, weights) for column in zip(*rows, strict=True)]
        if any(weights) and all(precise.sign(each) <= 0 for each in sums):
            return weights, sums
    return None


def _weighted(column: Sequence[Precise], weights: Sequence[Fraction]) -> Precise:
    parts = (precise.apply("*", x, w) for x, w in zip(column, weights, strict=True))
    return reduce(lambda total, part: precise.apply("+", total, part), parts)


def _candidates(rows: Rows, guess: Sequence[float]) -> Iterator[list[Fraction]]:
    for largest in (*range(1, 31), 100, 1000, 10**6):
        yield [Fraction(round(largest * weight / max(guess))) for weight in guess]
    import z3  # only sums that must be exactly 0 need it

    context = z3.Context()
    solver, unknowns = z3.Solver(ctx=context), z3.RealVector("y", len(rows), context)
    solver.add(sum(unknowns) == 1, *(each >= 0 for each in unknowns))
    for column in zip(*rows, strict=True):
        numbers = (z3.RealVal(precise.middle(number), context) for number in column)
        solver.add(sum(x * y for x, y in zip(numbers, unknowns, strict=True)) <= 0)
    if solver.check() == z3.sat:
        yield [solver.model().eval(each, True).as_fraction() for each in unknowns]
