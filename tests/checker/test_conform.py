"""How often `conform` is wrong, and whether it sees what it says that it would."""

import cases
import numpy as np
import outsider
import pytest
from scipy import stats

from neurodrift import Setting, conform, exact, simulate
from neurodrift.checks.conform import stalls
from neurodrift.checks.conform.check import FALSE_ALARM_RATE
from neurodrift.checks.conform.sensitivity import POWER, visible_changes
from neurodrift.checks.stats.runtimes import Sample, SurvivalCurve, p_value

MISTAKES = {
    "strict selection": {"strict": True},
    "the rate 1/4": {"rate": 1 / 4},
    "the operator uniform": {"steps": "uniform"},
    "not counting idle iterations": {"counts_idle": False},
    "a bend that never mutates": {"bend_mutates": False, "cap": 500},
}


@pytest.fixture
def check_outsider(tmp_path):
    """A function that tests 1000 runs a size of an outside implementation, by `conform`."""

    def check_outsider(seed, sizes=(16, 64), **mistake):
        (tmp_path / "runs.csv").write_text(outsider.table(sizes, 1000, seed, **mistake))
        return conform(tmp_path / "runs.csv", Setting())

    return check_outsider


def test_a_right_implementation_passes_on_200_seeds(figure, check_outsider):
    results = [check_outsider(seed) for seed in range(200)]
    least = min(row.p_value for result in results for row in result.rows)
    figure("conform, right BINA, 200 seeds: least p-value", f"{least:.2g}")
    assert all(result.passed for result in results)


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_rejected_and_named(figure, check_outsider, name):
    results = [check_outsider(seed, **MISTAKES[name]) for seed in range(10)]
    named = [[cause.name for cause in result.experiments[0].causes] for result in results]
    right = [] if "bend" in name else [name]
    figure(f"conform, {name}: this cause alone", f"{named.count(right)} of 10")
    assert not any(result.passed for result in results)
    missed = sum(not set(right) <= set(names) for names in named)
    assert missed <= stats.binom.isf(cases.ERROR_RATE, 10, 0.01)
    assert right or not any(named)


def draw_sample(rng, times, runs, budgets, factor=1.0):
    """Return runs drawn from `times`, multiplied by the factor, and each cut off at some budget.

    They are rounded at random, so that the mean changes by just the factor.
    """
    changed = np.floor(factor * rng.choice(times, runs) + rng.random(runs))
    budget = rng.choice(budgets, runs)
    return Sample(np.minimum(changed, budget), changed > budget)


# name: the setting, r, whether the law is exact, and the budgets at which runs are cut off
LAWS = {
    "exact": (Setting(), 16, True, [np.inf]),
    "exact, cut off at 20, 60 or 200": (Setting(), 16, True, [20, 60, 200]),
    "exact, local steps": (Setting(operator="local"), 32, True, [np.inf]),
    "sampled, r = 2^30": (Setting(), 2**30, False, [np.inf]),
    "sampled, online, cut off at 100 or 400": (Setting(evaluation="online"), 64, False, [100, 400]),
}


@pytest.mark.parametrize("runs", [10, 100, 1000])
@pytest.mark.parametrize("name", LAWS)
def test_the_stated_change_is_seen(figure, name, runs):
    setting, r, is_exact, budgets = LAWS[name]
    rng = np.random.default_rng(runs)
    trials = 200
    times = simulate(setting, r, runs=300_000).rows[0].times
    if is_exact:
        (row,) = exact(setting, r).rows
        curve = SurvivalCurve.from_survival(
            1 - row.distribution(int(4 * (row.mean + 6 * row.sd))).cumsum()
        )

    def law():
        return curve if is_exact else draw_sample(rng, times, max(5000, 20 * runs), [np.inf])

    error_rate = FALSE_ALARM_RATE * (1 if is_exact else 1 - stalls.ERROR_SHARE)

    def count_failures(factor, level=error_rate):
        samples = (draw_sample(rng, times, runs, budgets, factor) for _ in range(trials))
        return sum(p_value(sample, law()) <= level for sample in samples)

    shorter, longer = visible_changes(draw_sample(rng, times, runs, budgets), law(), error_rate)
    changes = []
    if shorter:
        changes.append(-shorter)
    if longer:
        changes.append(longer)
    full = [count_failures(1 + change) for change in changes]
    half = [count_failures((1 + change) ** (1 / 2)) for change in changes]
    alarms = count_failures(1, level=0.05)
    figure(
        f"conform, {name}, {runs} runs, of {trials} trials",
        f"{[f'{change:+.0%}' for change in changes]} seen {full}, half of it {half}, "
        f"p ≤ 0.05 with no change {alarms}",
    )
    assert all(count >= stats.binom.ppf(cases.ERROR_RATE, trials, POWER) for count in full)
    assert all(count < POWER * trials for count in half)
    assert alarms <= stats.binom.isf(cases.ERROR_RATE, trials, 0.05)
