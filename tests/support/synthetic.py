"""Runtimes with a chosen mean, for testing the growth check and measuring its error rates."""

from collections.abc import Callable
from math import e, log
from typing import NamedTuple

import numpy as np

from neurodrift.checks.growth.bound import Bound
from neurodrift.checks.growth.points import Point
from neurodrift.checks.stats.summary import summarise


def doublings(first, last):
    """Return the sizes from 2^first to 2^last."""
    return [2**k for k in range(first, last + 1)]


def exact_points(mean, sizes):
    """Return the values of the function `mean` as exact means."""
    return [Point(n, mean(n)) for n in sizes]


def gamma_runs(mean, sizes, runs=100, spread=0.3):
    """Return runtimes by size, from a gamma law whose sd is `spread` times its mean."""
    rng = np.random.default_rng(0)
    return {n: mean(n) * rng.gamma(spread**-2, spread**2, runs) for n in sizes}


class HardMean(NamedTuple):
    """A mean time on which it is hard to tell a missing logarithm from a term of lower order."""

    mean: Callable[[int], float]
    sizes: list[int]
    spread: float  # the runtime's sd over its mean
    true_bound: str
    false_bound: str  # which lacks a factor of log r


CASES = {
    "1.4 r": HardMean(lambda r: 1.4 * r, doublings(6, 16), 0.6, "r", "r/log r"),
    "e n ln n - 1.9 n": HardMean(
        lambda n: e * n * log(n) - 1.9 * n, doublings(4, 9), 0.45, "r log r", "r"
    ),
    "0.86 n^2": HardMean(lambda n: 0.86 * n * n - n, doublings(4, 9), 0.3, "r^2", "r^2/log r"),
    "log^2 r - 3 log r, to 2^14": HardMean(
        lambda r: log(r) ** 2 - 3 * log(r), doublings(6, 14), 0.6, "log^2 r", "log r"
    ),
    "log^2 r - 3 log r, to 2^20": HardMean(
        lambda r: log(r) ** 2 - 3 * log(r), doublings(8, 20), 1.0, "log^2 r", "log r"
    ),
    "log^2 r - 2.5 log r, to 2^14": HardMean(
        lambda r: log(r) ** 2 - 2.5 * log(r), doublings(6, 14), 0.6, "log^2 r", "log r"
    ),
}


def verdicts(name, seed):
    """Return the verdicts on a case's true bound and on its false one, from 300 runs a size."""
    case = CASES[name]
    rng = np.random.default_rng(seed)
    shape = case.spread**-2
    rows = [summarise(r, rng.gamma(shape, case.mean(r) / shape, 300)) for r in case.sizes]
    return [Bound(bound).check(rows).verdict for bound in (case.true_bound, case.false_bound)]
