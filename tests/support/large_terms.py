"""Random means whose terms of lower order may dwarf the leading one, with true and false bounds."""

import math
from collections.abc import Callable
from typing import NamedTuple

import random_growth

from neurodrift.checks.growth.bound import Bound
from neurodrift.checks.growth.points import Point

# Each as a share of the leading term. The last needs a logarithm in that term.
_TERMS = (
    lambda n: 1 / n,
    lambda n: n**-0.5,
    lambda n: math.log(n) / n,
    lambda n: 1 / math.log(n),
)


class Curve(NamedTuple):
    mean: Callable[[float], float]
    power: float
    logs: int
    sizes: list[int]

    def verdict(self, relation, power, logs, rng=None, noise=0.0):
        """On exact means, or on means with this relative standard error."""
        points = []
        for n in self.sizes:
            if rng is None:
                points.append(Point(n, self.mean(n), 0.0, math.inf, 0))
            else:
                value = self.mean(n) * rng.lognormal(0, noise)
                points.append(Point(n, value, noise * value, 300, 0))
        bound = Bound(f"{relation}({random_growth.text(power, logs)})")
        return bound.check_points(points, None).verdict


def curve(rng, is_large):
    """If `is_large`, a term of lower order is 1 to 20 times the leading one at the middle size.

    Otherwise it is between −0.6 and 2 times the leading one at the smallest size. A second term
    that fades faster is up to 15% of the mean there.
    """
    sizes = list(random_growth.SIZES[rng.integers(len(random_growth.SIZES))])
    power = float(rng.choice([0.5, 1, 1, 1.5, 2, 2, 3]))
    logs = int(rng.integers(3))
    term = _TERMS[rng.integers(4 if logs else 3)]
    if is_large:
        middle = math.sqrt(sizes[0] * sizes[-1])
        weight = 20 ** rng.random() / term(middle)
    else:
        weight = rng.uniform(-0.6, 2) / term(sizes[0])
    second = rng.choice([0, rng.uniform(-0.15, 0.15)]) * (1 + weight * term(sizes[0]))
    fading = rng.choice([0.5, 1])

    def mean(n):
        faster = term(n) / term(sizes[0]) * (sizes[0] / n) ** fading
        return n**power * math.log(n) ** logs * (1 + weight * term(n) + second * faster)

    return Curve(mean, power, logs, sizes)
