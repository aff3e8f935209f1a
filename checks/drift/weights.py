"""The weights of some terms that give the best multiplicative drift, in floats.

Drift is linear in the potential. So for a given δ, "Z > 0 and drift > δZ in every state" is a
linear program in the weights. Only the few states that turn out to matter are handed to the solver.
"""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linprog

from neurodrift.impl.arrays import Bools, Floats

_CLEAR = 1e-9  # a margin, in a row whose largest entry is 1
_AT_ONCE = 8  # rows that join the program
_PRECISION = 1e-5  # of the bisection
_ABOVE_THE_BEST = 1.001  # a share of the best δ that must be shown to be out of reach
KEPT_SHARE = 0.985  # of that, by the rounded weights
_WITHOUT_A_TERM = 0.997
_MOST_TRIED_BOTH_WAYS = 7  # terms. More are rounded to the nearest.


class Answer(NamedTuple):
    """With neither weights nor `is_out_of_reach`, floats could not tell."""

    weights: Floats | None = None
    # The rows that seem to rule out all weights, and their multipliers. With n states, the row i
    # is the drift in the state i, and the row n + i is its value.
    blocking: Mapping[int, float] = {}
    is_out_of_reach: bool = False


class Weights:
    """`values` and `drifts` have a row for each state, and a column for each term."""

    def __init__(self, values: Floats, drifts: Floats) -> None:
        self.values, self.drifts = values, drifts
        self._active = [0]
        # A term such as 2^X spans many orders of magnitude, and no one unit suits it everywhere.
        sizes = [np.abs(each[each != 0]) if each.any() else np.ones(1) for each in values.T]
        self._units = [np.array([of(own) for own in sizes]) for of in (np.max, np.median, np.min)]

    def delta(self, weights: Floats, states: slice | list[int] = slice(None)) -> float:
        potential = self.values[states] @ weights
        if potential.min() <= 0:
            return -math.inf
        return float((self.drifts[states] @ weights / potential).min())

    def reaching(self, delta: float, allowed: Bools | None = None) -> Answer:
        """Weights, none of them negative, with more than this multiplicative drift."""
        terms = np.ones(self.values.shape[1], bool) if allowed is None else allowed
        for units in self._units:
            answer = self._in_units(delta, terms / units)
            if answer.weights is not None or answer.is_out_of_reach:
                break
        return answer

    def simplest(self, first: Floats) -> tuple[list[int], bool]:
        """Small whole weights on few terms, and whether they surely have nearly the best δ.

        `first` must have some drift.
        """
        allowed = np.ones(len(first), bool)
        weights = self._best(first, allowed)
        for term in reversed(range(len(first))):
            fewer = allowed & (np.arange(len(first)) != term)
            found = self.reaching(_WITHOUT_A_TERM * self.delta(weights), fewer).weights
            if found is not None:
                allowed, first = fewer, found
        fewest = self._best(first, allowed) if not allowed.all() else weights
        limit = _ABOVE_THE_BEST * max(self.delta(weights), self.delta(fewest))
        return self._rounded(fewest, KEPT_SHARE * limit), self.reaching(limit).is_out_of_reach

    def _best(self, weights: Floats, allowed: Bools) -> Floats:
        low, high = self.delta(weights), 1.0
        while high > low * (1 + _PRECISION):
            middle = math.sqrt(low * high)
            if (found := self.reaching(middle, allowed).weights) is None:
                high = middle
            else:
                weights, low = found, max(self.delta(found), middle)
        return weights

    def _rounded(self, weights: Floats, delta: float) -> list[int]:
        telling = [row % len(self.values) for row in self._active]  # a quick first test
        for whole in sorted(set(_roundings(weights)), key=_complexity):
            candidate = np.array(whole, float)
            if self.delta(candidate, telling) >= delta and self.delta(candidate) >= delta:
                return list(whole)
        return [round(weight / weights[weights > 0].min() * 1e12) for weight in weights]

    def _in_units(self, delta: float, factors: Floats) -> Answer:
        """With each term times its factor. Those with the factor 0 are left out."""
        values, drifts = self.values * factors, self.drifts * factors
        sizes = np.vstack([np.abs(drifts) + delta * np.abs(values), np.abs(values)]).max(axis=1)
        sizes[sizes == 0] = 1
        rows = np.vstack([drifts - delta * values, values]) / sizes[:, None]
        while (solved := _widest_margin(rows[self._active], factors > 0)).success:
            weights = np.maximum(solved.x[:-1], 0)
            margins = rows @ weights
            if margins.min() > _CLEAR:
                return Answer(weights * factors)
            worst = np.argpartition(margins, min(_AT_ONCE, len(margins) - 1))[:_AT_ONCE].tolist()
            new = [row for row in worst if margins[row] <= _CLEAR and row not in self._active]
            if solved.x[-1] <= _CLEAR or not new:
                duals, active = np.maximum(-solved.ineqlin.marginals, 0), rows[self._active]
                # Term by term, so that the units do not matter.
                is_sure = (duals @ active <= _CLEAR * (duals @ np.abs(active))).all()
                blocking = zip(self._active, duals / sizes[self._active], strict=True)
                return Answer(None, {row: y for row, y in blocking if y}, bool(is_sure))
            self._active += new
        return Answer()


def _widest_margin(rows: Floats, allowed: Bools) -> Any:
    """The unknowns are weights that add up to 1, and then the least margin of any row."""
    return linprog(
        c=[0] * len(allowed) + [-1],
        A_ub=np.column_stack([-rows, np.ones(len(rows))]),
        b_ub=np.zeros(len(rows)),
        A_eq=[[1] * len(allowed) + [0]],
        b_eq=[1],
        bounds=[*((0, float(each)) for each in allowed), (None, None)],
    )


def _roundings(weights: Floats) -> Iterator[tuple[int, ...]]:
    """Whole multiples of the weights, rounded either way to one, two and more leading digits."""
    ratios = weights / weights[weights > 0].min()
    for smallest, digits in product((*range(1, 21), 50, 100, 1000, 10**6), (1, 2, 3, 7)):
        choices = []
        for target in (smallest * ratios).tolist():
            unit = 10 ** max(len(str(int(target))) - digits, 0)
            ends = {math.floor(target / unit + 1e-9), math.ceil(target / unit - 1e-9)}
            if np.count_nonzero(weights) > _MOST_TRIED_BOTH_WAYS:
                ends = {round(target / unit)}
            choices.append([end * unit for end in ends])
        yield from product(*choices)


def _complexity(weights: tuple[int, ...]) -> tuple[int, tuple[int, ...]]:
    """The smallest weight counts most, as it is the common denominator. Then the digits do."""
    used = [weight for weight in weights if weight]
    return min(used) * 4 + sum(len(str(weight).rstrip("0")) for weight in used), weights
