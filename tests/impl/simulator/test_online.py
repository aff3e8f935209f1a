import math
from fractions import Fraction as F

import cases
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurodrift import InputError, Setting, simulate
from neurodrift.checks.growth.bound import Bound
from neurodrift.checks.stats.laws import misfit
from neurodrift.impl.runs import WORSE
from neurodrift.model.algorithms import of_setting
from neurodrift.theory import online

ONLINE_NA = {"algorithm": "na", "problem": "half", "evaluation": "online"}
operators = cases.operators | st.just("self-adjusting")


def replayed(instance, seed, cap):
    log = instance.job(seed, cap).log(0, cap + 1, WORSE)
    circle = instance.space.grid.circle
    return log, [instance.space.turn + F(2 * p + 1, circle) for p in log.positions.tolist()]


def assert_same_decisions(instance, log, points):
    arcs, parent = instance.space.arcs, log.states[0]
    for offspring, count, outcome in list(zip(log.states, log.points, log.outcomes, strict=True))[
        1:
    ]:
        networks = instance.network(parent), instance.network(offspring)
        accepted = online.accepts(arcs, *networks, points[:count])
        assert accepted == (outcome != WORSE)
        parent = offspring if accepted else parent
    assert parent.tolist() == log.run.states[0].tolist()


@given(
    cases.settings(
        neurons=(1, 2),
        operator=operators,
        evaluation=st.just("online"),
        batch=st.integers(1, 2),
        tolerance=st.just("1"),
    ),
    st.integers(5, 200),
    st.integers(0, 1000),
)
def test_online_decisions_against_classifying_every_point_again(setting, r, seed):
    instance = of_setting(setting, r)
    vars(instance.landscape)["target"] = (-(2**61), 0)  # never met, so that the run lasts
    log, points = replayed(instance, seed, cap=14)
    assert (log.points == setting.batch * log.times).all()
    assert_same_decisions(instance, log, points)


@given(
    cases.settings(
        neurons=(1, 2), operator=operators, evaluation=st.just("rounds"), errors=st.integers(0, 2)
    ),
    st.integers(4, 20),
    st.integers(0, 1000),
)
def test_rounds_against_classifying_every_point_again(setting, r, seed):
    instance = of_setting(setting, r)
    log, points = replayed(instance, seed, cap=25)
    assert_same_decisions(instance, log, points)
    wrong = online.mistakes(instance.space.arcs, instance.network(log.run.states[0]), points)
    assert wrong == log.run.wrong[0]
    if not log.run.censored[0]:
        assert len(points) == r // 2
        assert wrong <= setting.errors


def test_deep_buckets_count_right():
    instance = of_setting(Setting(evaluation="online", batch=150, problem="arcs:10-17,100-250"), 6)
    vars(instance.landscape)["target"] = (-(2**61), 0)
    assert_same_decisions(instance, *replayed(instance, 0, cap=10))


def test_points_are_uniform():
    instance = of_setting(Setting(evaluation="rounds", errors=10**6), 200_001)
    shares = instance.job(0, 10).log(0, 0).positions / instance.space.grid.circle
    assert misfit(np.histogram(shares, 64, (0, 1))[0], np.ones(64)).p_value > cases.ERROR_RATE


def test_a_round_that_cannot_succeed_ends_at_its_limit_and_counts():
    setting = Setting(algorithm="na", problem="two-quarters", evaluation="rounds", errors=0)
    result = simulate(setting, 40, runs=20)
    runs, limit = result.batches[0][1], int(400 * math.log(40))
    assert runs.stalled.min() > 0
    assert (runs.times >= limit * runs.stalled).all()
    assert result.rows[0].censored == 0
    assert "rounds ended at their limit" in result.notes[0]


@pytest.mark.parametrize(
    ("options", "r", "mean", "error"),
    [
        (ONLINE_NA | {"operator": "local"}, 64, 86.9, 0.3),
        (ONLINE_NA | {"operator": "local"}, 256, 360, 3),
        (ONLINE_NA, 256, 75.4, 0.3),
        (ONLINE_NA | {"tolerance": "2/ln r"}, 2**16, 26.3, 0.2),
        ({"evaluation": "online"}, 64, 242, 2),
        ({"evaluation": "rounds"}, 400, 364, 2),
        ({"evaluation": "rounds", "errors": 2}, 400, 265, 5),
    ],
)
def test_means_against_a_literal_implementation(options, r, mean, error):
    (row,) = simulate(Setting(**options), r, runs=20_000).rows
    assert abs(row.mean - mean) <= cases.Z * math.hypot(row.error, error)


@pytest.mark.parametrize(
    ("options", "median", "correct", "fitness"),
    [
        ({"algorithm": "na", "bias": "free"}, 168, 199.27, 0.9890),
        ({}, 243, 199.27, 0.9887),
        ({"errors": 2}, None, 198.51, 0.9848),
    ],
)
def test_rounds_against_a_literal_implementation(options, median, correct, fitness):
    runs = 4000  # the references are taken to rest on no fewer
    (row,) = simulate(Setting(evaluation="rounds", **options), 400, runs=runs).rows
    margin = cases.Z * math.sqrt(2 / runs)
    assert abs(row.correct - correct) <= margin * 1  # the count has a range of 2, so sd ≤ 1
    assert abs(row.true_fitness - fitness) <= margin * (
        1 - fitness
    )  # a loss's sd is below its mean
    assert median is None or abs((row.times <= median).mean() - 0.5) <= margin * 0.5


def test_local_na_is_linear():
    result = simulate(
        Setting(**ONLINE_NA, operator="local"), "2^6..2^16", runs=300, bound="r log r"
    )
    assert (result.growth.verdict, result.growth.loose) == ("consistent", True)
    assert Bound("sqrt(r)").check(result.rows).verdict == "contradicted"


@pytest.mark.parametrize(
    ("options", "r", "cap"),
    [({"evaluation": "online"}, 64, 10**12), ({"evaluation": "rounds"}, 2**40, 9)],
)
def test_what_would_not_fit_is_refused(options, r, cap):
    with pytest.raises(InputError, match="GiB"):
        simulate(Setting(**options), r, cap=cap)


@pytest.mark.parametrize("r", [2**6, 2**30])
def test_a_run_sees_none_of_the_points_of_the_one_before(r):
    job = of_setting(Setting(evaluation="online", tolerance="1/20"), r).job(0, 10**6)
    assert job.run(0, 200).tolist() == [job.run(run, 1)[0].tolist() for run in range(200)]
