"""Runtimes with a chosen mean, for measuring the growth check."""

from math import e, log

import numpy as np

from neurodrift.checks.growth.bound import Bound
from neurodrift.checks.stats.summary import summarise


def powers(first, last, stride=1):
    return [2**k for k in range(first, last + 1, stride)]


# name: the mean, sizes, the runtime's sd/mean, a true bound, and one that lacks a factor of log r
CASES = {
    "1.4 r": (lambda r: 1.4 * r, powers(6, 16), 0.6, "r", "r/log r"),
    "e n ln n - 1.9 n": (lambda n: e * n * log(n) - 1.9 * n, powers(4, 9), 0.45, "r log r", "r"),
    "0.86 n^2": (lambda n: 0.86 * n * n - n, powers(4, 9), 0.3, "r^2", "r^2/log r"),
    "log^2 r - 3 log r, to 2^14": (
        lambda r: log(r) ** 2 - 3 * log(r),
        powers(6, 14),
        0.6,
        "log^2 r",
        "log r",
    ),
    "log^2 r - 3 log r, to 2^20": (
        lambda r: log(r) ** 2 - 3 * log(r),
        powers(8, 20),
        1.0,
        "log^2 r",
        "log r",
    ),
    "log^2 r - 2.5 log r, to 2^14": (
        lambda r: log(r) ** 2 - 2.5 * log(r),
        powers(6, 14),
        0.6,
        "log^2 r",
        "log r",
    ),
}


def rows(name, seed, runs=300):
    mean, sizes, spread, *_ = CASES[name]
    rng, shape = np.random.default_rng(seed), spread**-2
    return [summarise(r, rng.gamma(shape, mean(r) / shape, runs)) for r in sizes]


def verdicts(name, seed):
    """For the true bound, and for the false one."""
    sample = rows(name, seed)
    return [Bound(bound).check(sample).verdict for bound in CASES[name][3:]]
