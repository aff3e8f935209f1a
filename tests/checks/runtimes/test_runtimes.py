"""The three routes to a runtime: the rational chain, the fast solver and the simulator."""

import dataclasses
import math
from fractions import Fraction as F

import cases
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurodrift import InputError, Operator, Setting, exact, simulate, trace
from neurodrift.checks.runtimes.exact import solve_chain
from neurodrift.checks.stats.runtimes import Sample, SurvivalCurve, p_value
from neurodrift.impl.chain import chain
from neurodrift.model.algorithms import parse_setting_instance
from neurodrift.theory.draws import PathEnumerator

NA = {"algorithm": "na"}
REFERENCES = [
    ({}, 8, 49.00860900, 40.10906),
    ({}, 16, 73.40635076, 49.52092),
    ({}, 20, 45.08825613, 33.93518),
    ({}, 64, 143.20978134, 78.0898),
    ({}, 256, 234.81341534, None),
    ({"problem": "half"}, 32, 102.52175783, 60.82381),
    ({"rate": "1/2"}, 32, 82.60268669, 50.34385),
    ({"operator": "local"}, 32, 250.34328870, 379.55999),
    ({"bias": "1/2"}, 32, 98.51394991, 56.58847),
    ({"angle": "optimal"}, 64, 51.97699313, 36.42529),
    ({"bias": "free", "tolerance": "1/r"}, 16, 56.02959392, 41.55298),
    (NA | {"problem": "half"}, 4, 5.11363636, 5.75969),
    (NA | {"problem": "half"}, 64, 34.42286882, 23.92789),
    (NA | {"problem": "half", "operator": "local"}, 64, 63.96923077, 39.17808),
    (NA | {"bias": "free"}, 32, 76.79431712, 45.18724),
    (NA | {"bias": "free", "tolerance": "2/r"}, 32, 32.10062025, 22.65568),
]
rates = st.sampled_from([None, 1, F(1, 10), F(3, 4)])


def assert_runs_fit_the_chain(setting, r, runs=4000, horizon=400):
    survival = 1 - np.cumsum(exact(setting, r).rows[0].distribution(horizon))
    (row,) = simulate(setting, r, runs=runs, cap=horizon + 1).rows
    assert (
        p_value(Sample(row.times, row.is_censored), SurvivalCurve.from_survival(survival))
        > cases.ERROR_RATE
    )


@pytest.mark.parametrize(("options", "r", "mean", "sd"), REFERENCES)
def test_exact_and_sampled_means_equal_the_reference_values(options, r, mean, sd):
    (solved,) = exact(Setting(**options), r).rows
    assert (solved.success, solved.mean) == (1, pytest.approx(mean, abs=1e-8))
    assert sd is None or solved.sd == pytest.approx(sd, abs=5e-5)
    runs = 100_000
    (sampled,) = simulate(Setting(**options), r, runs=runs).rows
    assert abs(sampled.mean - mean) <= cases.Z * solved.sd / math.sqrt(runs)


@pytest.mark.parametrize(("r", "mean"), [(2**20, 1230), (2**40, 4593), (2**60, 10074)])
def test_sampled_means_at_huge_sizes_are_near_the_reference_values(r, mean):
    (row,) = simulate(Setting(), r, runs=3000).rows
    assert abs(row.mean - mean) <= cases.Z * row.error + 0.01 * mean  # they are good to 1%


@given(
    cases.small_instances(70, neurons=(1, 1, 1, 2), operator=cases.operators, rate=rates).filter(
        lambda instance: instance.space.state_count <= 81
    ),
    st.sampled_from([None, None, F(1, 20), F(1, 7)]),
)
def test_three_routes_agree(instance, slack):
    if slack:
        tolerance = (
            F(math.ceil(instance.space.to_fraction(*instance.landscape.target) * 20), 20) + slack
        )
        instance = parse_setting_instance(
            dataclasses.replace(instance.algorithm, tolerance=tolerance), instance.r
        )
    plain = instance.rational_chain(PathEnumerator()).runtime()
    fast = solve_chain(instance, instance.chain())
    assert fast.success == pytest.approx(float(plain.success), rel=1e-11)
    assert fast.mean == pytest.approx(
        math.inf if plain.mean is None else float(plain.mean), rel=1e-11
    )
    assert_runs_fit_the_chain(instance.algorithm, instance.r)


@given(cases.small_instances(4000, problem=cases.one_arc, operator=cases.operators, rate=rates))
def test_skipping_keeps_the_law_of_the_runtime(instance):
    assert_runs_fit_the_chain(instance.algorithm, instance.r, runs=20_000, horizon=150)


@pytest.mark.parametrize(
    "setting",
    [
        Setting(operator=lambda step, r: 1 / min(step, r + 1 - step)),
        Setting(operator=Operator(lambda step, r: 1.0, lambda rng, r: rng.integers(1, r + 1))),
        Setting(dimension=3, problem="half"),
        Setting(dimension=3, algorithm="na", bias="free"),
    ],
)
def test_runs_fit_the_chain_for_users_operators_and_on_the_sphere(setting):
    assert_runs_fit_the_chain(setting, 12, runs=3000, horizon=300)


def test_the_distribution_has_the_solvers_moments():
    (row,) = exact(Setting(), 12).rows
    chances, times = row.distribution(3000), np.arange(3001)
    assert chances @ times == pytest.approx(row.mean)
    assert chances @ (times - row.mean) ** 2 == pytest.approx(row.sd**2)


def test_the_mean_is_a_fraction_only_if_the_weights_are_rational():
    setting = Setting(**NA, problem="half")
    assert exact(setting, 4, rational=True).rows[0].exact == F(225, 44)
    assert exact(setting, 4, rational=True, operator=[lambda step, r: 1 / step]).rows[0].exact == F(
        225, 44
    )
    with pytest.raises(InputError, match="not rational"):
        exact(Setting(operator="power-law:1.5"), 4, rational=True)


def test_a_target_that_can_be_missed_has_an_infinite_mean():
    setting = Setting(**NA, problem="half", operator=lambda step, r: step == 2)
    result = exact(setting, 8)
    assert (result.rows[0].success, result.rows[0].mean) == (pytest.approx(5 / 9), math.inf)
    assert result.to_dict()["rows"][0]["mean"] is None
    assert np.isinf(result.rows[0].times).tolist() == [False, True] * 4


def test_a_very_rare_escape_keeps_its_digits():
    def shy(step, r):
        return 1 if step == 1 else F(1, 10**20)

    setting = Setting(**NA, problem="arcs:0-60,170-210", bias="3/4", operator=shy)
    (row,) = exact(setting, 24, rational=True).rows
    assert row.mean > 1e18
    assert row.mean == pytest.approx(float(row.exact), rel=1e-10)


@pytest.mark.parametrize(
    ("setting", "r"),
    [(Setting(bias=1), 24), (Setting(neurons=2, problem="two-quarters", operator="local"), 7)],
)
def test_large_plateaus_are_solved_as_small_ones_are(setting, r, monkeypatch):
    (dense,) = exact(setting, r).rows
    monkeypatch.setattr(chain, "SMALL_BLOCK", 0)
    monkeypatch.setattr(chain, "LARGEST_DENSE", 0)
    (iterative,) = exact(setting, r).rows
    assert iterative.success == pytest.approx(dense.success, rel=1e-8)
    np.testing.assert_allclose(iterative.times, dense.times, rtol=1e-8)


def test_a_start_state_has_its_exact_time():
    expected = exact(Setting(), 16).rows[0].times[9, 3]
    (row,) = simulate(Setting(), 16, start="9,3", runs=20_000).rows
    assert abs(row.mean - expected) <= cases.Z * row.error
    assert simulate(Setting(), 16, start=(2, 4), runs=3).rows[0].times.tolist() == [0, 0, 0]


def test_a_cap_censors_and_changes_nothing_else():
    (free,), (capped,) = (simulate(Setting(), 64, cap=cap).rows for cap in (None, 120))
    assert capped.times.tolist() == np.minimum(free.times, 120).tolist()
    assert capped.censored == (free.times > 120).sum() > 0
    assert capped.ci[1] == math.inf


def test_a_tolerance_includes_equality_even_through_a_root():
    for tolerance in ("1/4", "1/sqrt(r)"):
        assert simulate(Setting(tolerance=tolerance), 16, start="2,0", runs=1).rows[0].mean == 0


@pytest.mark.parametrize("options", [{}, {"evaluation": "online"}, {"operator": "self-adjusting"}])
def test_trace_replays_a_run(options):
    times = simulate(Setting(**options), 64, runs=8, seed=3).rows[0].times
    replay = trace(Setting(**options), 64, run=7, seed=3)
    assert replay.time == replay.moves[-1].time == times[7]
    assert (replay.final.genes, replay.final.loss) == (({"angle": 8, "bend": 16},), 0)


def test_operators_are_compared_with_the_first():
    operators = ["harmonic", "uniform"]
    truth = exact(Setting(), 32, operator=operators).rows
    first, second = simulate(Setting(), 32, operator=operators, runs=5000).rows
    assert truth[1].ratio == truth[1].mean / truth[0].mean
    assert first.ratio is None
    error = (second.ratio_ci[1] - second.ratio_ci[0]) / (2 * 1.96)
    assert abs(second.ratio - truth[1].ratio) <= cases.Z * error < 0.1 * truth[1].ratio


def test_where_no_run_ends_a_note_says_how_far_they_got():
    result = simulate(Setting(algorithm="na", neurons=2, tolerance="4/r"), 2**20, runs=5, cap=9999)
    assert "least final loss is 0.25, and the target 3.815e-06" in result.notes[1]
