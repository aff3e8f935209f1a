"""The gaps between t uniform points on a circle, as shares of it, in floating point."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from neurodrift.impl.arrays import Floats

_POINTS_AT_ONCE = 1 << 22


def sample(rng: np.random.Generator, t: int, samples: int) -> Floats:
    """One row of t gaps for each sample. Column 0 is the gap after the first point drawn."""
    points = rng.random((samples, t))
    return np.diff(np.sort((points - points[:, :1]) % 1, axis=1), axis=1, append=1.0)


def sample_largest(rng: np.random.Generator, t: int, samples: int) -> Floats:
    rows = max(1, _POINTS_AT_ONCE // t)
    blocks = (min(rows, samples - done) for done in range(0, samples, rows))
    return np.concatenate([sample(rng, t, block).max(axis=1) for block in blocks])


def survival(t: int, share: ArrayLike) -> Floats:
    return np.asarray(np.exp(special.xlog1py(t - 1, -np.asarray(share, float))))


def largest_mean(t: int) -> float:
    return float(special.digamma(t + 1) + np.euler_gamma) / t


def largest_survival(t: int, share: float) -> float:
    """P(largest gap > share), to an absolute error below 1e-6, and to 10 digits in the tail.

    Inclusion and exclusion cancels when λ, the mean number of long gaps, is large. But gaps are
    negatively associated, so then the answer lies within e^−λ of 1.
    """
    if share >= 1:
        return 0.0
    if t * survival(t, share) > 15:
        return 1.0
    sizes = np.arange(1, min(t, 100) + 1)
    sizes = sizes[sizes * share < 1]
    log_choices = np.cumsum(np.log((t - sizes + 1) / sizes))
    terms = np.exp(log_choices + special.xlog1py(t - 1, -sizes * share))
    return min(1.0, math.fsum(np.where(sizes % 2, terms, -terms)))
