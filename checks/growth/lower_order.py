"""The assumption on terms of lower order, without which no data could refute an asymptotic bound.

If g is a tight bound on a mean time at size r, the assumption is that

    mean = a · g(r) · (1 + b·u(r))^k

for some a > 0 and some b of either sign, where u tends to 0 as r grows. The factor (1 + b·u)^k
stands for all terms of lower order. This module lists the factors that are allowed. A factor's
shape is its pair of u and k, and a bound's order is r^power · (log r)^logs.
"""

import math
from enum import Enum, auto
from functools import lru_cache
from typing import Any

import numpy as np

from neurodrift.checks.growth.order import Order
from neurodrift.impl.arrays import Floats

# A factor must be moderate, or noisy means could contradict nothing. These three limits are part of
# the assumption, and docs/reference/growth.md states them.
_MOST_AT_FIRST = 30  # the largest factor at the smallest size
_MOST_ONCE_SETTLED = 2  # the largest factor once the leading term has set in
_SETTLING_RANGE = 30  # it need not set in before this multiple of the smallest size

# The values of b that are tried: 0, and a geometric grid on either side.
_STEPS_PER_SIDE = 100
_LEAST_LOG_FACTOR = 0.01  # the factors next to 1 differ from it by 1% at the smallest size
_DEEPEST_LOG_BASE = 6  # at that size, 1 + b·u goes down to e^−6, as when terms all but cancel


class _Fading(Enum):
    """A choice of u(r)."""

    OVER_LOG = auto()  # 1/ln r, as in e n ln n − 1.9 n
    OVER_SIZE = auto()  # 1/r, as in n² − n
    OVER_ROOT = auto()  # 1/√r, as in (n − √n)³
    TWO_TERMS = auto()  # 1/r + r₀/r² for the smallest size r₀, as in n² + 10 n + 100

    def evaluate(self, r: Floats | float, smallest: float) -> Any:
        """Return u(r), for one size or an array of them."""
        if self is _Fading.OVER_LOG:
            return 1 / np.log(r)
        if self is _Fading.OVER_SIZE:
            return 1 / r
        if self is _Fading.OVER_ROOT:
            return r**-0.5
        return 1 / r + smallest / r**2


def settled_size(sizes: Floats) -> float:
    """Return the size by which the leading term must have set in, given all sizes in order.

    That is 30 times the smallest size or the middle on a logarithmic axis, whichever is later, but
    at most the largest size.
    """
    smallest: float = sizes[0]
    largest: float = sizes[-1]
    middle = math.sqrt(smallest * largest)
    return min(largest, max(_SETTLING_RANGE * smallest, middle))


def log_factors(order: Order, sizes: Floats, settled: float) -> Floats:
    """Return ln of each allowed factor for a bound of this order, as an array (factors, sizes).

    Each factor is positive from the smallest size on, and at most 2 from the size `settled` on.
    """
    hashable_sizes = tuple(sizes)
    return np.concatenate(
        [_log_factors_of_shape(fading, k, hashable_sizes, settled) for fading, k in _shapes(order)]
    )


def _shapes(order: Order) -> list[tuple[_Fading, float]]:
    """Return the pairs of u and k that go with a bound of this order."""
    shapes: list[tuple[_Fading, float]] = []
    logs = math.ceil(abs(order.logs))
    if logs >= 1:
        shapes.append((_Fading.OVER_LOG, 1))
    if logs >= 2:
        shapes.append((_Fading.OVER_LOG, logs))  # as in (ln n − 1)²
    return [
        *shapes,
        (_Fading.OVER_SIZE, 1),
        (_Fading.OVER_SIZE, 4),  # higher powers stand for products, as in a binomial coefficient
        (_Fading.OVER_SIZE, 16),
        (_Fading.OVER_ROOT, 1),
        (_Fading.OVER_ROOT, max(2, order.power)),
        (_Fading.TWO_TERMS, 1),
    ]


@lru_cache(maxsize=256)  # a fit asks for the same factors for each order that it tries
def _log_factors_of_shape(
    fading: _Fading, k: float, sizes: tuple[float, ...], settled: float
) -> Floats:
    """Return ln (1 + b·u)^k for one u and one k, as an array (values of b, sizes)."""
    # u is scaled to be 1 at the smallest size, so that the factor there is (1 + b)^k.
    smallest = sizes[0]
    scale = fading.evaluate(smallest, smallest)
    u = fading.evaluate(np.array(sizes), smallest) / scale
    u_once_settled = fading.evaluate(settled, smallest) / scale

    # `negative` and `positive` are values of ln(1 + b). The `highest` keeps the factor within both
    # of its limits: at the smallest size, and at the size `settled`.
    largest_b = (_MOST_ONCE_SETTLED ** (1 / k) - 1) / u_once_settled
    highest = min(np.log1p(largest_b), math.log(_MOST_AT_FIRST) / k)
    negative = -np.geomspace(_LEAST_LOG_FACTOR / k, _DEEPEST_LOG_BASE, _STEPS_PER_SIDE)
    positive = np.geomspace(_LEAST_LOG_FACTOR / k, highest, _STEPS_PER_SIDE)
    b = np.expm1(np.concatenate([negative, [0], positive]))
    return np.asarray(k * np.log1p(np.outer(b, u)))
