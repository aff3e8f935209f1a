"""Random runtimes whose order of growth is known, for measuring the growth check's error rates."""

import math
from collections.abc import Callable
from typing import NamedTuple

from neurodrift.checks.stats.summary import summarise

# The ranges of sizes that papers use.
EQUAL_STEPS = [
    range(10, 101, 10),
    range(20, 201, 20),
    range(100, 1001, 100),
    range(1000, 10_001, 1000),
]
FEW_DOUBLINGS = [
    [2**k for k in range(4, 10)],
    [2**k for k in range(4, 13)],
    [2**k for k in range(6, 15)],
]
MANY_DOUBLINGS = [[2**k for k in range(first, first + 17)] for first in (4, 6, 10)]
SIZE_RANGES = [*EQUAL_STEPS, *FEW_DOUBLINGS, *MANY_DOUBLINGS]

# Terms of lower order, each as a share of the leading term. The last needs a logarithm in that.
_LOWER_TERMS = (
    lambda n: 1 / n,
    lambda n: n**-0.5,
    lambda n: math.log(n) / n,
    lambda n: 1 / math.log(n),
)


class Case(NamedTuple):
    """A formula for the mean time, with runs that were drawn from it."""

    mean: Callable[[float], float]
    order: tuple[float, int] | None  # (p, q) for n^p (log n)^q, or None for an exponential
    rows: list  # the summary of the runs at each size
    draw_rows: Callable  # makes further rows, from sizes and a number of runs

    @property
    def constant(self):
        """The leading term's constant. Terms in 1/log n fade so slowly that it is extrapolated."""
        power, logs = self.order
        near, far = (self.mean(n) / n**power / math.log(n) ** logs for n in (1e25, 1e50))
        return 2 * far - near

    def outgrows(self, power, logs):
        """Return whether mean / (n^power log^logs n) grows at least like log n at the last size."""
        n = self.rows[-1].r
        further = n * 1.0001
        log_rise = math.log(self.mean(further) / self.mean(n)) - power * math.log(further / n)
        return log_rise / math.log(math.log(further, n)) - logs >= 0.999


def format_order(power, logs):
    """Return n^power (log n)^logs as the text of a bound."""
    return f"n^({power}) log(n)^({logs})"


def draw_sizes(rng, ranges=SIZE_RANGES):
    return ranges[rng.integers(len(ranges))]


def lower_terms(logs):
    """Return the terms of lower order that go with a leading term with so many logarithms."""
    return _LOWER_TERMS if logs else _LOWER_TERMS[:-1]


def draw_polynomial(rng, sizes=None, runs=None):
    """Return a case with the mean c · n^p (log n)^q, times a lower-order factor of either sign."""
    sizes = sizes or draw_sizes(rng)
    power = float(rng.choice([0, 0.5, 1, 1, 1.5, 2, 2, 3, 4, 5]))
    logs = int(rng.integers(3))
    # Each term's share of the leading one at the smallest size. A second term is smaller.
    first_share = rng.choice([rng.uniform(-0.8, 0), rng.uniform(0, 2)])
    second_share = rng.uniform(-0.15, 0.15)
    term_count = rng.choice([0, 1, 1, 2])
    terms = rng.choice(lower_terms(logs), term_count, replace=False)
    is_binomial = power >= 2 and rng.random() < 0.15  # as n (n − 1) (n − 2) is
    constant = 10 ** rng.uniform(0, 2)

    def mean(n):
        if is_binomial:
            factor = math.prod(1 - root / n for root in range(int(power)))
        else:
            shares_and_terms = zip((first_share, second_share), terms, strict=False)
            factor = 1 + sum(share * term(n) / term(sizes[0]) for share, term in shares_and_terms)
        return constant * n**power * math.log(n) ** logs * factor

    return _draw_runs(rng, mean, (power, logs), sizes, runs)


def draw_exponential(rng, powers=(1, 1, 0.5)):
    """Return a case with the mean b^n or b^√n, which grows by 10^2 to 10^8 over its sizes."""
    sizes = draw_sizes(rng, EQUAL_STEPS)
    power = rng.choice(powers)
    rate = math.log(10) * rng.uniform(2, 8) / (sizes[-1] ** power - sizes[0] ** power)

    def mean(n):
        return 100 * math.exp(rate * n**power)

    return _draw_runs(rng, mean, order=None, sizes=sizes)


def _draw_runs(rng, mean, order, sizes, runs=None):
    """Return the case with gamma or log-normal runtimes, whose sd is 0.15 to 1 times the mean."""
    runs = runs or int(rng.choice([30, 50, 100, 300]))
    spread = rng.uniform(0.15, 1)
    is_gamma = rng.random() < 0.5
    log_variance = math.log1p(spread**2)

    def draw_noise(count):
        if is_gamma:
            return rng.gamma(spread**-2, spread**2, count)
        return rng.lognormal(-log_variance / 2, math.sqrt(log_variance), count)

    def draw_rows(sizes, runs):
        return [summarise(n, mean(n) * draw_noise(runs)) for n in sizes]

    return Case(mean, order, draw_rows(sizes, runs), draw_rows)
