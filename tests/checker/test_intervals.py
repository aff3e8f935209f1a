"""How often the 95% intervals hold. They were tuned on the first five laws only."""

import math
from functools import cache

import cases
import numpy as np
import pytest
from scipy import stats

from neurodrift import Setting, simulate
from neurodrift.checks.stats.summary import (
    few_runs_notes,
    moments_interval,
    ratio_interval,
    summarise,
)

TRIALS = 4000  # samples of each law and size
POPULATION = 300_000  # runtimes that stand for a law
SLACK = cases.Z * math.sqrt(0.95 * 0.05 / TRIALS)
RUNS = (5, 10, 30, 300)


def setting_law(r, **options):
    """Return a function that makes the population of a setting's runtimes at size r."""
    return lambda rng: simulate(Setting(**options), r, runs=POPULATION).rows[0].times


def coupons(rng):
    return sum(rng.geometric(missing / 50, POPULATION) for missing in range(1, 51))


def rare_stalls(rng):
    """Return runtimes of which one in 100 is 100 times as long."""
    return rng.gamma(4, 25, POPULATION) * np.where(rng.random(POPULATION) < 0.01, 100, 1)


LAWS = {
    "BINA, r = 32": setting_law(32),
    "BINA, local steps, r = 32": setting_law(32, operator="local"),
    "exponential": lambda rng: rng.exponential(size=POPULATION),
    "log-normal, σ = 1": lambda rng: rng.lognormal(0, 1, POPULATION),
    "gamma, shape 20": lambda rng: rng.gamma(20, size=POPULATION),
    "coupon collector, n = 50": coupons,
    "NA, free bias, r = 32": setting_law(32, algorithm="na", bias="free"),
    "BINA, online, r = 64": setting_law(64, evaluation="online"),
    "BINA, power law 3, r = 32": setting_law(32, operator="power-law:3"),
    "Weibull, shape 0.6": lambda rng: rng.weibull(0.6, POPULATION),
    "inverse Gaussian, sd = 1.4 mean": lambda rng: rng.wald(1, 0.5, POPULATION),
    "Pareto, index 3.5": lambda rng: 1 + rng.pareto(3.5, POPULATION),
}


@cache
def population(law):
    """Return the runtimes that samples are drawn from, whose mean is thus the true one."""
    return LAWS.get(law, rare_stalls)(np.random.default_rng(1))


def samples(law, runs, seed=2):
    drawn = np.random.default_rng(seed).choice(population(law), (TRIALS, runs))
    return [summarise(2, times) for times in drawn]


def coverage(intervals, truth):
    return np.mean([low <= truth <= high for low, high in intervals])


def require_coverage(figure, name, covered, is_noted, least=0.95):
    """Record the coverage by number of runs. It must reach `least`, unless a note warns."""
    figure(name, ", ".join(f"{runs} runs {share:.1%}" for runs, share in covered.items()))
    assert [runs for runs in RUNS if covered[runs] < least - SLACK and not is_noted[runs]] == []
    assert covered[300] <= 0.965 + SLACK  # and it is not bought with width


@pytest.mark.parametrize("law", LAWS)
def test_a_mean_is_covered_or_noted(figure, law):
    mean = population(law).mean()
    rows = {runs: samples(law, runs) for runs in RUNS}
    is_noted = {runs: bool(few_runs_notes(rows[runs][:1])) for runs in RUNS}
    covered = {runs: coverage((row.ci for row in rows[runs]), mean) for runs in RUNS}
    require_coverage(
        figure, f"mean, {law} (skewness {stats.skew(population(law)):.1f})", covered, is_noted
    )
    covered = {
        runs: coverage((moments_interval(runs, row.mean, row.sd) for row in rows[runs]), mean)
        for runs in RUNS
    }
    # A summary has a note of its own, since it hides the tail.
    require_coverage(figure, f"mean from a summary table, {law}", covered, is_noted, least=0.9)


@pytest.mark.parametrize("law", LAWS)
def test_a_ratio_is_covered_or_noted(figure, law):
    truth = population(law).mean() / population("BINA, r = 32").mean()
    covered = {}
    is_noted = {}
    for runs in RUNS:
        tops = samples(law, runs)
        bottoms = samples("BINA, r = 32", runs, seed=3)
        covered[runs] = coverage(map(ratio_interval, tops, bottoms), truth)
        is_noted[runs] = bool(few_runs_notes(tops[:1]))
    require_coverage(figure, f"ratio, {law} to BINA", covered, is_noted)


def test_no_interval_knows_of_runs_that_the_sample_lacks(figure):
    """One run in 100 is 100 times as long, and three samples of 30 in four have none."""
    rows = samples("rare stalls", 30)
    covered = coverage((row.ci for row in rows), population("rare stalls").mean())
    figure("mean, 1% of runs 100 times as long, 30 runs", f"{covered:.1%}")
    assert covered < 0.5
