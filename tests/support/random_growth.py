"""Random runtimes whose order of growth is known, for measuring the growth check."""

import math
from collections.abc import Callable
from typing import NamedTuple

from neurodrift.checks.stats.summary import summarise

WIDE = [[2**k for k in range(first, first + 17)] for first in (4, 6, 10)]
SIZES = [
    range(10, 101, 10),
    range(20, 201, 20),
    range(100, 1001, 100),
    range(1000, 10_001, 1000),
    [2**k for k in range(4, 10)],
    [2**k for k in range(4, 13)],
    [2**k for k in range(6, 15)],
    *WIDE,
]
_TERMS = {
    "1/n": lambda n: 1 / n,
    "1/sqrt(n)": lambda n: n**-0.5,
    "log(n)/n": lambda n: math.log(n) / n,
    "1/log(n)": lambda n: 1 / math.log(n),
}


class Case(NamedTuple):
    mean: Callable[[float], float]
    order: tuple[float, int] | None  # None for an exponential
    rows: list
    sample: Callable  # new rows, from sizes and a number of runs

    @property
    def constant(self):
        """Of the leading term. Terms in 1/log n fade so slowly that it takes extrapolation."""
        power, logs = self.order
        near, far = (self.mean(n) / n**power / math.log(n) ** logs for n in (1e25, 1e50))
        return 2 * far - near

    def outgrows(self, power, logs):
        """Whether mean / bound grows at least like log n at the largest size."""
        n, further = self.rows[-1].r, self.rows[-1].r * 1.0001
        rise = math.log(self.mean(further) / self.mean(n)) - power * math.log(further / n)
        return rise / math.log(math.log(further, n)) - logs >= 0.999


def text(power, logs):
    return f"n^({power}) log(n)^({logs})"


def polynomial(rng, sizes=None, runs=None):
    """n^power (log n)^logs, times a lower-order factor of either sign."""
    sizes = sizes or SIZES[rng.integers(len(SIZES))]
    power, logs = float(rng.choice([0, 0.5, 1, 1, 1.5, 2, 2, 3, 4, 5])), int(rng.integers(3))
    names = list(_TERMS)[: 3 + (logs > 0)]
    # Each term's share of the leading one at the smallest size. A second term is smaller.
    shares = [rng.choice([rng.uniform(-0.8, 0), rng.uniform(0, 2)]), rng.uniform(-0.15, 0.15)]
    terms = [_TERMS[name] for name in rng.choice(names, rng.choice([0, 1, 1, 2]), replace=False)]
    roots = range(int(power)) if power >= 2 and rng.random() < 0.15 else ()  # as in C(n, k)
    constant = 10 ** rng.uniform(0, 2)

    def mean(n):
        lower = sum(s * term(n) / term(sizes[0]) for s, term in zip(shares, terms, strict=False))
        factor = math.prod(1 - root / n for root in roots) if roots else 1 + lower
        return constant * n**power * math.log(n) ** logs * factor

    return _case(rng, mean, (power, logs), sizes, runs)


def exponential(rng, roots=(1, 1, 0.5)):
    """b^n or b^√n, which grows by a factor of 10^2 to 10^8 over sizes in equal steps."""
    sizes, root = SIZES[rng.integers(4)], rng.choice(roots)
    rate = math.log(10) * rng.uniform(2, 8) / (sizes[-1] ** root - sizes[0] ** root)

    def mean(n):
        return 100 * math.exp(rate * n**root)

    return _case(rng, mean, None, sizes, None)


def _case(rng, mean, order, sizes, runs):
    runs, spread = runs or int(rng.choice([30, 50, 100, 300])), rng.uniform(0.15, 1)
    is_gamma, variance = rng.random() < 0.5, math.log1p(spread**2)

    def noise(count):
        if is_gamma:
            return rng.gamma(spread**-2, spread**2, count)
        return rng.lognormal(-variance / 2, math.sqrt(variance), count)

    def sample(sizes, runs):
        return [summarise(n, mean(n) * noise(runs)) for n in sizes]

    return Case(mean, order, sample(sizes, runs), sample)
