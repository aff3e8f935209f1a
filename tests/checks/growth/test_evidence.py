"""A verdict on drift or growth says no more than its evidence."""

import math

import numpy as np
import pytest

import neurodrift
from neurodrift import InputError, Process, Setting, check_bound, drift
from neurodrift.checks.claims.measuring import as_finding
from neurodrift.checks.drift import outcomes
from neurodrift.checks.drift.question import Question
from neurodrift.checks.growth.bound import Bound
from neurodrift.checks.growth.fit import fit
from neurodrift.checks.growth.points import Point
from neurodrift.checks.operators import baseline
from neurodrift.model import algorithms

DOUBLING = [2**k for k in range(4, 14)]


def countdown(step):
    return Process(lambda draw, n: n, step, lambda left, n: left <= 0, {"left": lambda x, n: x})


def relapse(left, draw, n):
    return left + 10**9 if draw.chance(2**-27) else left - 2


def test_a_rare_relapse_is_found_where_the_chain_is_endless():
    result = drift(countdown(relapse), 10, "left", at_least="1", samples=100)
    (row,) = result.rows
    assert (row.holds, row.violations, result.failed) == (False, 5, True)
    assert row.min_drift == pytest.approx(2 - (10**9 + 2) / 2**27)
    assert "violated at r = 10" in str(result)


def hidden_relapse(left, draw, n):
    return left + 2**50 if draw.below(2**40) == 0 else left - 2


def test_samples_decide_nothing_where_a_step_cannot_be_listed():
    result = drift(countdown(hidden_relapse), 10, "left", at_least="1", samples=100)
    (row,) = result.rows
    assert (row.holds, row.undecided, row.estimates[0].exact) == (None, 5, None)
    assert as_finding(result).verdict == "inconclusive"


def test_a_sample_of_states_never_holds():
    result = drift(Setting(angle="optimal"), 2**20, "X", at_least="Z/(60H)", samples=20_000)
    (row,) = result.to_dict()["rows"]
    assert (row["holds"], row["violations"], row["bounds"]) == (None, 0, [])
    assert "holds" not in str(result)


def test_a_violation_that_the_chain_shows_is_not_missed():
    setting, threshold = Setting(angle="optimal"), "1/100 + 100 max(0, 1 - abs(X - 402))"
    (row,) = drift(setting, 1024, "X", at_least=threshold, samples=10).rows
    assert (row.holds, row.violation["potential"]) == (False, 402)


@neurodrift.mutation
def nudge(x, draw, r):
    x[draw.below(len(x))] += draw.sign() * (1 + draw.below(3))
    return x


def test_a_mutations_outcomes_give_the_drift_of_its_chain():
    setting = Setting(operator=nudge)
    (row,) = drift(setting, 8, "X + Y").rows
    states = [tuple(state) for state in np.argwhere(~np.isnan(row.drifts)).tolist()]
    instance = algorithms.at_size(setting, 8)
    found = outcomes.drifts(instance, Question.of(instance, "X + Y", None, None), states)
    assert found.value == pytest.approx([row.drifts[state] for state in states], abs=1e-12)


def test_a_chance_too_small_for_the_chain_is_not_overstated():
    def unlikely(left, draw, n):
        return 0 if draw.chance(2.0**-700) else left - 1

    (row,) = drift(countdown(unlikely), 3, "1", where="left > 1", at_least="2^-600").rows
    assert row.holds is False


def exactly(mean, sizes=DOUBLING):
    return [Point(n, mean(n), 0.0, math.inf, 0) for n in sizes]


def best_of_thirty(n):
    """Each step finds one of the missing coupons if one of 30 draws does."""
    return float((1 / (1 - (np.arange(n) / n) ** 30)).sum())


@pytest.mark.parametrize(
    ("mean", "bound", "verdict"),
    [
        (best_of_thirty, "Ω(n log n)", "inconclusive"),
        (best_of_thirty, "n log n", "consistent"),
        (lambda n: n * math.log(n) + 400 * n, "Θ(n log n)", "inconclusive"),
        (lambda n: n * math.log(n) + 400 * n, "n", "inconclusive"),
        (lambda n: n**3 + 5000 * n**2, "Ω(n^3)", "inconclusive"),
        (lambda n: n - 2 * n / math.log(n), "n", "inconclusive"),
        (lambda n: n**1.52, "n^1.5", "inconclusive"),
        (lambda n: 3 * n - 1, "Ω(n log n)", "contradicted"),
        (lambda n: n - math.sqrt(n), "Ω(n log n)", "contradicted"),
        (lambda n: n * math.log(n) + n, "Ω(n^2)", "contradicted"),
        (lambda n: n * math.log(n) - n, "n", "contradicted"),
    ],
)
def test_exact_means_with_large_terms_of_lower_order(mean, bound, verdict):
    growth = Bound(bound).check_points(exactly(mean), None)
    assert (growth.verdict, growth.loose) == (verdict, False)


def sampled(mean, runs=300, spread=0.2):
    rng = np.random.default_rng(0)
    return {n: mean(n) * rng.gamma(spread**-2, spread**2, runs) for n in DOUBLING}


def test_sampled_means_that_level_off_late_contradict_no_lower_bound():
    assert (
        check_bound(sampled(lambda n: n * n + 4000 * n), "Ω(n^2)").growth.verdict == "inconclusive"
    )
    assert check_bound(sampled(lambda n: 4000 * n), "Ω(n^2)").growth.verdict == "contradicted"


@pytest.mark.parametrize("sizes", [DOUBLING, DOUBLING[:6], range(100, 1001, 100)])
@pytest.mark.parametrize("power", [4 / 3, 1.88, 2.15])
def test_an_exact_power_between_the_orders_gets_its_exponent_and_no_order(sizes, power):
    found = fit(exactly(lambda n: 7 * n**power, sizes), None, None)
    assert (found.best, found.orders) == (None, ())
    assert found.exponent == pytest.approx(power)
    assert f"r^{power:.3f} (95% interval" in found.reason


def test_a_sampled_power_between_the_orders_gets_no_best_order():
    found = check_bound(sampled(lambda n: n**1.87, runs=100), fit=True).fit
    assert found.best is None
    assert 1.85 < found.exponent_ci[0] < found.exponent_ci[1] < 1.89


@pytest.mark.parametrize("error", [0.0, math.nan])
def test_means_without_a_spread_can_be_fitted(error):
    points = [Point(n, 3 * n * math.log(n) + n, error, 1, 0) for n in DOUBLING]
    found = fit(points, None, None)
    assert found.best.text == "r log r"
    assert found.best.ci[0] < 3 < found.best.ci[1]


def test_two_sizes_give_an_exponent_and_no_order():
    found = fit(exactly(lambda n: n * n, [16, 64]), None, None)
    assert (found.best, found.exponent) == (None, pytest.approx(2))


def test_a_capped_mean_is_no_improvement_on_an_exact_baseline():
    before, now = [baseline.Timing(8, 2e6, 0, None)], [baseline.Timing(8, 9e5, 1e4, 100)]
    assert baseline.compare(before, now).startswith("Improved")
    with pytest.raises(InputError, match="could hide a slowdown"):
        baseline.compare(before, now, capped=[8])
