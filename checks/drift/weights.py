"""The weights of some terms that give the best multiplicative drift, in floats.

Drift is linear in the potential. So for a given δ, "Z > 0 and drift > δZ in every state" is a
linear program in the weights. Only the few states that turn out to matter are handed to the solver.
"""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog

from neurodrift.impl.arrays import Bools, Floats

_CLEAR = 1e-9  # a margin, in a row whose largest entry is 1
_AT_ONCE = 8  # rows that join the program
_PRECISION = 1e-5
KEPT_SHARE = 0.985  # of the best δ, by the rounded weights
_WITHOUT_A_TERM = 0.997


class Answer(NamedTuple):
    weights: Floats | None
    # Without weights: rows that rule out all, and their multipliers. Those of the values follow
    # those of the drifts.
    blocking: dict[int, float]


class Weights:
    """`values` and `drifts` have a row for each state, and a column for each term."""

    def __init__(self, values: Floats, drifts: Floats) -> None:
        self.values, self.drifts = values, drifts
        self._units = np.array([_typical(column) for column in values.T])
        self._active = [0]

    def delta(self, weights: Floats, states: slice | list[int] = slice(None)) -> float:
        potential = self.values[states] @ weights
        if potential.min() <= 0:
            return -math.inf
        return float((self.drifts[states] @ weights / potential).min())

    def reaching(self, delta: float, allowed: Bools | None = None) -> Answer:
        """Weights, none of them negative, with more than this multiplicative drift."""
        values, drifts = self.values / self._units, self.drifts / self._units
        sizes = np.vstack([np.abs(drifts) + delta * np.abs(values), np.abs(values)]).max(axis=1)
        sizes[sizes == 0] = 1
        rows, count = np.vstack([drifts - delta * values, values]) / sizes[:, None], values.shape[1]
        limits = [(0, float(each)) for each in (np.ones(count) if allowed is None else allowed)]
        while True:
            # The weights add up to 1, and the last unknown is the least margin.
            solved = linprog(
                [0] * count + [-1],
                np.column_stack([-rows[self._active], np.ones(len(self._active))]),
                np.zeros(len(self._active)),
                [[1] * count + [0]],
                [1],
                [*limits, (None, None)],
            )
            if not solved.success:
                return Answer(None, {})
            weights = np.maximum(solved.x[:-1], 0)
            margins = rows @ weights
            if margins.min() > _CLEAR:
                return Answer(weights / self._units, {})
            worst = np.argpartition(margins, min(_AT_ONCE, len(margins) - 1))[:_AT_ONCE]
            new = [
                row for row in worst.tolist() if margins[row] <= _CLEAR and row not in self._active
            ]
            if solved.x[-1] <= _CLEAR or not new:
                duals = zip(self._active, -solved.ineqlin.marginals, strict=True)
                return Answer(None, {row: dual / sizes[row] for row, dual in duals if dual > 0})
            self._active += new

    def simplest(self, first: Floats) -> list[int]:
        """Small whole weights, on few terms, with nearly the best δ. `first` has some drift."""
        allowed = np.ones(len(first), bool)
        weights = self._best(first, allowed)
        best = self.delta(weights)
        for term in reversed(range(len(first))):
            fewer = allowed & (np.arange(len(first)) != term)
            if fewer.any():
                found = self.reaching(_WITHOUT_A_TERM * best, fewer).weights
                allowed, weights = (allowed, weights) if found is None else (fewer, found)
        weights = self._best(weights, allowed)
        telling = [row % len(self.values) for row in self._active]
        for whole in sorted(set(_roundings(weights)), key=_complexity):
            candidate = np.array(whole, float)
            if all(self.delta(candidate, s) >= KEPT_SHARE * best for s in (telling, slice(None))):
                return list(whole)
        return [round(weight / weights[weights > 0].min() * 1e12) for weight in weights]

    def _best(self, weights: Floats, allowed: Bools) -> Floats:
        low, high = self.delta(weights), 1.0
        while high > low * (1 + _PRECISION):
            middle = math.sqrt(low * high)
            if (found := self.reaching(middle, allowed).weights) is None:
                high = middle
            else:
                weights, low = found, max(self.delta(found), middle)
        return weights


def _typical(column: Floats) -> float:
    return float(np.median(np.abs(column[column != 0]))) if column.any() else 1.0


def _roundings(weights: Floats) -> Iterator[tuple[int, ...]]:
    """Whole multiples of the weights, rounded either way to one, two and more leading digits."""
    ratios = weights / weights[weights > 0].min()
    for smallest, digits in product((*range(1, 21), 50, 100, 1000, 10**6), (1, 2, 3, 7)):
        choices = []
        for target in (smallest * ratios).tolist():
            unit = 10 ** max(len(str(int(target))) - digits, 0)
            ends = {math.floor(target / unit + 1e-9), math.ceil(target / unit - 1e-9)}
            # With many terms, trying both ways for each would take too long.
            ends = ends if np.count_nonzero(weights) <= 7 else {round(target / unit)}
            choices.append([end * unit for end in ends])
        yield from product(*choices)


def _complexity(weights: tuple[int, ...]) -> tuple[int, tuple[int, ...]]:
    """The smallest weight counts most, as it is the common denominator. Then the digits do."""
    used = [weight for weight in weights if weight]
    return min(used) * 4 + sum(len(str(weight).rstrip("0")) for weight in used), weights
