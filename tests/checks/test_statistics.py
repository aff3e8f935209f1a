import dataclasses
import math
from itertools import combinations

import cases
import numpy as np
import pytest
import synthetic
from scipy import stats

from neurodrift import Setting, exact, simulate
from neurodrift.checks.growth.bound import Bound
from neurodrift.checks.stats.laws import misfit
from neurodrift.checks.stats.summary import mean_interval, summarise


@pytest.fixture(scope="module")
def bina():
    return simulate(Setting(), "2^8..2^60:4").rows


@pytest.mark.parametrize(
    ("bound", "verdict", "loose"),
    [
        ("log(r)^2", "consistent", False),
        ("log(r)", "contradicted", False),
        ("log(r)^1.5", "contradicted", False),
        ("log(r)^3", "consistent", True),
        ("r", "consistent", True),
        ("1", "contradicted", False),
    ],
)
def test_bounds_on_bina(bina, bound, verdict, loose):
    growth = Bound(bound).check(bina)
    assert (growth.verdict, growth.loose) == (verdict, loose)


@pytest.mark.parametrize("sizes", ["64,128", "64,100,128", "2^20..2^24"])
@pytest.mark.parametrize("bound", ["1", "log^2 r"])
def test_close_sizes_are_inconclusive(sizes, bound):
    assert simulate(Setting(), sizes, bound=bound).growth.verdict == "inconclusive"


def test_a_change_of_grid_is_no_growth():
    """On Quarter, runs are a third shorter when r ≡ 4 (mod 8) than when 8 divides r."""
    rows = exact(Setting(), "10,12,16,20,24,30,40,50,60,64,80,100,120").rows
    for count in (4, 5, 6):
        verdicts = {Bound("log^2 r").check(some).verdict for some in combinations(rows, count)}
        assert "contradicted" not in verdicts
    sampled = simulate(Setting(), "100,300,500,1000,2000", runs=2000, bound="log^2 r")
    assert sampled.growth.verdict == "inconclusive"


@pytest.mark.parametrize("runs", [30, 3000])
@pytest.mark.parametrize(
    ("mean", "sizes"),
    [(lambda n: 2.0**n, [4, 8, 12, 16, 20]), (lambda n: n * n + 5 * n, [10, 100, 1000, 10_000])],
)
def test_growth_too_steep_for_the_fit_is_contradicted(mean, sizes, runs):
    rng = np.random.default_rng(0)
    rows = [summarise(n, rng.gamma(6, mean(n) / 6, runs)) for n in sizes]
    assert Bound("r").check(rows).verdict == "contradicted"


def test_censored_runs_can_contradict_but_never_agree():
    def verdict(bound):
        setting = Setting(algorithm="na", problem="half", operator="local")
        return simulate(setting, "2^3..2^20", cap=2000, bound=bound).growth.verdict

    assert (verdict("log^2 r"), verdict("r")) == ("contradicted", "inconclusive")


def test_censoring_at_small_sizes_cannot_fake_a_rise(bina):
    shrunk = [
        dataclasses.replace(row, mean=row.mean * math.log(row.r) / 42, censored=1) for row in bina
    ]
    assert Bound("log^2 r").check(shrunk).verdict == "inconclusive"


def test_exact_means_take_a_bound():
    setting = Setting(algorithm="na", problem="half")
    verdicts = [exact(setting, "2^5..2^12", bound=b).growth.verdict for b in ("log^2 r", "log r")]
    assert verdicts == ["consistent", "contradicted"]


@pytest.mark.parametrize("name", synthetic.CASES)
def test_error_rates_on_hard_means(name):
    seeds = 100
    true, false = np.array([synthetic.verdicts(name, seed) for seed in range(seeds)]).T
    assert (true == "contradicted").sum() <= stats.binom.isf(cases.ERROR_RATE, seeds, 0.01)
    assert (false != "contradicted").sum() <= stats.binom.isf(cases.ERROR_RATE, seeds, 0.05)
    assert "consistent" not in false


def test_intervals_cover_the_mean_of_an_exponential():
    samples = np.random.default_rng(0).exponential(size=(4000, 300))
    covered = np.mean([low <= 1 <= high for low, high in map(mean_interval, samples)])
    assert abs(covered - 0.95) <= cases.Z * math.sqrt(0.95 * 0.05 / 4000)


def test_intervals_against_scipy():
    symmetric = np.arange(-10.0, 10.0)  # no runtimes, so no long tail is allowed for
    assert mean_interval(symmetric) == pytest.approx(
        stats.ttest_1samp(symmetric, 0).confidence_interval()
    )
    assert summarise(2, [5]).to_dict()["sd"] is None


def test_misfit_is_calibrated_and_sees_a_missing_tail():
    rng, chances = np.random.default_rng(0), 1 / np.arange(1, 65) ** 2
    chances /= chances.sum()
    alarms = sum(
        misfit(rng.multinomial(20_000, chances), chances).p_value < 0.05 for _ in range(300)
    )
    assert alarms <= stats.binom.isf(cases.ERROR_RATE, 300, 0.05)
    cut = np.where(np.arange(64) < 48, chances, 0)
    worst = misfit(rng.multinomial(20_000, cut / cut.sum()), chances)
    assert (worst.first, worst.last, worst.observed) == (48, 63, 0)
    assert worst.p_value < cases.ERROR_RATE


@pytest.mark.parametrize(
    ("written", "text"),
    [("O(log(r)^2)", "log(r)^2"), ("O (r) log(r)", "(r) log(r)"), ("r", "r"), ("log(r)", "log(r)")],
)
def test_a_bound_is_named_without_its_o(written, text):
    assert Bound(written).check([]).bound == text
