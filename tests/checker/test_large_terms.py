"""The growth check where terms of lower order are large. It was tuned on none of these cases."""

from collections import Counter, defaultdict

import large_terms
import numpy as np
import random_growth
from scipy import stats

from neurodrift.checks.growth.fit import fit_growth
from neurodrift.checks.growth.points import mean_point
from neurodrift.checks.stats.summary import summarise

SEED = 161803
CASES = 500
# The relation, and by how much the bound's power and its logarithms exceed the true order's.
FALSE_BOUNDS = {
    "O, lacks a logarithm": ("O", 0, -1),
    "O, lacks a power of 1/2": ("O", -0.5, 0),
    "Ω, a logarithm too large": ("Ω", 0, 1),
    "Ω, a power of 1/2 too large": ("Ω", 0.5, 0),
    "Ω, a power of 1 too large": ("Ω", 1, 0),
}


def report_contradicted_shares(figure, verdicts):
    """Record each kind's verdicts, and return by kind the share that was contradicted."""
    shares = {}
    for kind, counts in verdicts.items():
        shares[kind] = counts["contradicted"] / counts.total()
        consistent = counts["consistent"] / counts.total()
        words = f"consistent {consistent:.1%}, contradicted {shares[kind]:.1%}"
        figure(f"{kind}, {counts.total()} cases", words)
    return shares


def test_random_formulas_seldom_get_a_wrong_verdict(figure):
    rng = np.random.default_rng(SEED)
    verdicts = defaultdict(Counter)
    for _ in range(CASES):
        large = large_terms.draw_formula(rng, is_large=True)
        verdicts["true Θ, large term, exact"][large.verdict(large.exact_points(), "Θ")] += 1
        for noise in (0.01, 0.05):
            verdict = large.verdict(large.noisy_points(rng, noise), "Θ")
            verdicts[f"true Θ, large term, error {noise:.0%}"][verdict] += 1
        moderate = large_terms.draw_formula(rng, is_large=False)
        points = moderate.exact_points()
        verdicts["true Θ, exact"][moderate.verdict(points, "Θ")] += 1
        for kind, bound in FALSE_BOUNDS.items():
            verdicts[kind][moderate.verdict(points, *bound)] += 1
    shares = report_contradicted_shares(figure, verdicts)
    assert shares["true Θ, large term, exact"] <= 0.02
    assert shares["true Θ, exact"] <= 0.01
    assert shares["true Θ, large term, error 1%"] <= 0.13  # 8.6% and three standard errors
    assert shares["O, lacks a power of 1/2"] >= 0.95
    assert shares["Ω, a power of 1/2 too large"] >= 0.8
    assert shares["Ω, a power of 1 too large"] >= 0.95


def time_by_levels(chance):
    """Return the mean time, as a function of n, to climb n levels with this chance on each."""
    return lambda n: float((1 / chance(np.arange(n), n)).sum())


def one_plus_lambda(offspring):
    """Return the (1+λ) EA's generations on OneMax from zeros, if only single flips count."""

    def chance(ones, n):
        return 1 - (1 - (n - ones) / n * (1 - 1 / n) ** (n - 1)) ** offspring

    return time_by_levels(chance)


def leading_ones(offspring):
    """Return the (1+λ) EA's generations on LeadingOnes, if each improvement gains one bit."""
    return time_by_levels(lambda ones, n: 1 - (1 - (1 - 1 / n) ** ones / n) ** offspring)


def coupons_in_packs(size):
    """Return the time to collect n coupons from packs, with at most one new coupon from each."""
    return time_by_levels(lambda have, n: 1 - stats.hypergeom.pmf(0, n + size, n - have, size))


def coupons_with_pauses(wait):
    """Return the time of a coupon collector who pauses for `wait` steps after each new coupon."""
    return lambda n: time_by_levels(lambda have, n: (n - have) / n)(n) + wait * n


# Each mean time, with the power and the logarithms of its order.
PROCESSES = [
    *((one_plus_lambda(offspring), 1, 1) for offspring in (1, 8, 40, 150, 600)),
    *((leading_ones(offspring), 2, 0) for offspring in (1, 30, 300, 3000)),
    *((coupons_in_packs(size), 1, 1) for size in (3, 25, 90)),
    *((coupons_with_pauses(wait), 1, 1) for wait in (0, 12, 75, 500)),
]


def test_exact_times_of_processes_seldom_get_a_wrong_verdict(figure):
    verdicts = defaultdict(Counter)
    bounds = {"true Θ": ("Θ", 0, 0), **FALSE_BOUNDS}
    for mean, power, logs in PROCESSES:
        for sizes in (*random_growth.EQUAL_STEPS, *random_growth.FEW_DOUBLINGS):
            formula = large_terms.Formula(mean, power, logs, sizes)
            points = formula.exact_points()
            for kind, bound in bounds.items():
                verdicts[f"processes: {kind}"][formula.verdict(points, *bound)] += 1
    shares = report_contradicted_shares(figure, verdicts)
    assert shares["processes: true Θ"] <= 0.03
    assert shares["processes: Ω, a power of 1 too large"] >= 0.95


def test_a_power_between_the_orders_gets_its_exponent_and_seldom_one_order_alone(figure):
    rng = np.random.default_rng(SEED + 1)
    fits = []
    is_covered = []
    for _ in range(CASES):
        power = rng.integers(1, 7) / 2 + rng.uniform(0.1, 0.4)
        sizes = random_growth.draw_sizes(rng)
        runs = rng.choice([30, 100, 300])
        shape = rng.uniform(0.15, 1) ** -2
        rows = [summarise(n, n**power * rng.gamma(shape, 1, runs)) for n in sizes]
        fit = fit_growth([mean_point(row) for row in rows])
        low, high = fit.exponent_ci
        fits.append(fit)
        is_covered.append(low <= power <= high)
    covered = np.mean(is_covered)
    named = np.mean([bool(fit.best) for fit in fits])
    alone = np.mean([bool(fit.best) and len(fit.orders) == 1 for fit in fits])
    figure("plain powers: the interval has the exponent", f"{covered:.1%}")
    figure("plain powers: an order is named, and alone", f"{named:.1%}, {alone:.1%}")
    assert covered >= 0.92
    assert alone <= 0.03
