"""Random formulas for a mean time, whose terms of lower order may dwarf the leading one."""

import math
from collections.abc import Callable
from typing import NamedTuple

import random_growth
from synthetic import exact_points

from neurodrift.checks.growth.bound import Bound
from neurodrift.checks.growth.points import Point


class Formula(NamedTuple):
    """A mean time of the order n^power (log n)^logs, and the sizes at which it is seen."""

    mean: Callable[[float], float]
    power: float
    logs: int
    sizes: list[int]

    def exact_points(self):
        return exact_points(self.mean, self.sizes)

    def noisy_points(self, rng, noise):
        """Return means as if from 300 runs, with this relative standard error."""
        means = {n: self.mean(n) * rng.lognormal(0, noise) for n in self.sizes}
        return [Point(n, mean, error=noise * mean, runs=300) for n, mean in means.items()]

    def verdict(self, points, relation, extra_power=0, extra_logs=0):
        """Return the verdict on a bound whose exponents exceed the true ones by these amounts."""
        order = random_growth.format_order(self.power + extra_power, self.logs + extra_logs)
        return Bound(f"{relation}({order})").check_points(points).verdict


def draw_formula(rng, is_large):
    """Return a formula with one or two terms of lower order.

    If `is_large`, the first is 1 to 20 times the leading term at the middle size. Otherwise it is
    between −0.6 and 2 times the leading term at the smallest size. The second fades faster, and is
    up to 15% of the mean at the smallest size.
    """
    sizes = list(random_growth.draw_sizes(rng))
    smallest = sizes[0]
    power = float(rng.choice([0.5, 1, 1, 1.5, 2, 2, 3]))
    logs = int(rng.integers(3))
    terms = random_growth.lower_terms(logs)
    term = terms[rng.integers(len(terms))]
    if is_large:
        middle = math.sqrt(smallest * sizes[-1])
        weight = 20 ** rng.random() / term(middle)
    else:
        weight = rng.uniform(-0.6, 2) / term(smallest)
    second_weight = rng.choice([0, rng.uniform(-0.15, 0.15)]) * (1 + weight * term(smallest))
    fading_power = rng.choice([0.5, 1])

    def mean(n):
        second_term = term(n) / term(smallest) * (smallest / n) ** fading_power
        return n**power * math.log(n) ** logs * (1 + weight * term(n) + second_weight * second_term)

    return Formula(mean, power, logs, sizes)
