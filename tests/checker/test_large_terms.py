"""The growth check where terms of lower order are large. It was tuned on none of these cases."""

import math
from collections import Counter, defaultdict

import large_terms
import numpy as np
import random_growth
from scipy import stats

from neurodrift.checks.growth.bound import Bound
from neurodrift.checks.growth.fit import fit
from neurodrift.checks.growth.points import Point, mean_point
from neurodrift.checks.stats.summary import summarise

SEED, CASES = 161803, 500
FALSE_BOUNDS = {
    "O, lacks a logarithm": ("O", 0, -1),
    "O, lacks a power of 1/2": ("O", -0.5, 0),
    "Ω, a logarithm too large": ("Ω", 0, 1),
    "Ω, a power of 1/2 too large": ("Ω", 0.5, 0),
    "Ω, a power of 1 too large": ("Ω", 1, 0),
}


def contradicted(figure, verdicts):
    shares = {}
    for kind, counts in verdicts.items():
        shares[kind] = counts["contradicted"] / counts.total()
        consistent = counts["consistent"] / counts.total()
        words = f"consistent {consistent:.1%}, contradicted {shares[kind]:.1%}"
        figure(f"{kind}, {counts.total()} cases", words)
    return shares


def test_random_curves(figure):
    rng, verdicts = np.random.default_rng(SEED), defaultdict(Counter)
    for _ in range(CASES):
        large = large_terms.curve(rng, is_large=True)
        order = large.power, large.logs
        verdicts["true Θ, large term, exact"][large.verdict("Θ", *order)] += 1
        for noise in (0.01, 0.05):
            verdict = large.verdict("Θ", *order, rng, noise)
            verdicts[f"true Θ, large term, error {noise:.0%}"][verdict] += 1
        usual = large_terms.curve(rng, is_large=False)
        verdicts["true Θ, exact"][usual.verdict("Θ", usual.power, usual.logs)] += 1
        for kind, (relation, power, logs) in FALSE_BOUNDS.items():
            verdicts[kind][usual.verdict(relation, usual.power + power, usual.logs + logs)] += 1
    shares = contradicted(figure, verdicts)
    assert shares["true Θ, large term, exact"] <= 0.02
    assert shares["true Θ, exact"] <= 0.01
    assert shares["true Θ, large term, error 1%"] <= 0.13  # 8.6% and three standard errors
    assert shares["O, lacks a power of 1/2"] >= 0.95
    assert shares["Ω, a power of 1/2 too large"] >= 0.8
    assert shares["Ω, a power of 1 too large"] >= 0.95


def by_levels(chance):
    """The exact mean time of a process that climbs n levels, with this chance on each."""
    return lambda n: float((1 / chance(np.arange(n), n)).sum())


def one_plus_lambda(offspring):
    """Generations on OneMax from all zeros, where only the gain of one bit by one flip counts."""

    def chance(ones, n):
        return 1 - (1 - (n - ones) / n * (1 - 1 / n) ** (n - 1)) ** offspring

    return by_levels(chance)


def leading_ones(offspring):
    """Generations of the (1+λ) EA on LeadingOnes, where each improvement gains one bit."""
    return by_levels(lambda ones, n: 1 - (1 - (1 - 1 / n) ** ones / n) ** offspring)


def coupons_in_packs(size):
    """Collecting n coupons from packs, with one new coupon at most from each."""
    return by_levels(lambda have, n: 1 - stats.hypergeom.pmf(0, n + size, n - have, size))


def with_a_wait(wait):
    """The coupon collector, who pauses for this many steps after each new coupon."""
    return lambda n: by_levels(lambda have, n: (n - have) / n)(n) + wait * n


PROCESSES = [
    *((one_plus_lambda(offspring), 1, 1) for offspring in (1, 8, 40, 150, 600)),
    *((leading_ones(offspring), 2, 0) for offspring in (1, 30, 300, 3000)),
    *((coupons_in_packs(size), 1, 1) for size in (3, 25, 90)),
    *((with_a_wait(wait), 1, 1) for wait in (0, 12, 75, 500)),
]


def test_exact_times_of_processes(figure):
    verdicts = defaultdict(Counter)
    for mean, power, logs in PROCESSES:
        for sizes in random_growth.SIZES[:7]:
            points = [Point(n, mean(n), 0.0, math.inf, 0) for n in sizes]
            for kind, (relation, more, more_logs) in {
                "true Θ": ("Θ", 0, 0),
                **FALSE_BOUNDS,
            }.items():
                bound = Bound(f"{relation}({random_growth.text(power + more, logs + more_logs)})")
                verdicts[f"processes: {kind}"][bound.check_points(points, None).verdict] += 1
    shares = contradicted(figure, verdicts)
    assert shares["processes: true Θ"] <= 0.03
    assert shares["processes: Ω, a power of 1 too large"] >= 0.95


def test_the_fit_on_powers_between_the_orders(figure):
    rng, fits = np.random.default_rng(SEED + 1), []
    for _ in range(CASES):
        power = rng.integers(1, 7) / 2 + rng.uniform(0.1, 0.4)
        sizes = random_growth.SIZES[rng.integers(len(random_growth.SIZES))]
        runs, shape = rng.choice([30, 100, 300]), rng.uniform(0.15, 1) ** -2
        rows = [summarise(n, n**power * rng.gamma(shape, 1, runs)) for n in sizes]
        fits.append((power, fit([mean_point(row) for row in rows], None, None)))
    covered = np.mean([found.exponent_ci[0] <= p <= found.exponent_ci[1] for p, found in fits])
    named = np.mean([bool(found.best) for _, found in fits])
    alone = np.mean([bool(found.best) and len(found.orders) == 1 for _, found in fits])
    figure("plain powers: the interval has the exponent", f"{covered:.1%}")
    figure("plain powers: an order is named, and alone", f"{named:.1%}, {alone:.1%}")
    assert covered >= 0.92
    assert alone <= 0.03
