"""Runs that evaluate on random points, online or in rounds, against the plain definitions."""

import math
from fractions import Fraction as F

import cases
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurodrift import InputError, Setting, simulate
from neurodrift.checks.growth.bound import Bound
from neurodrift.checks.stats.histograms import find_worst_misfit
from neurodrift.impl.runs import WORSE
from neurodrift.impl.simulator.job import UNREACHABLE_TARGET
from neurodrift.model.algorithms import parse_setting_instance
from neurodrift.theory import online

ONLINE_NA = {"algorithm": "na", "problem": "half", "evaluation": "online"}
operators = cases.operators | st.just("self-adjusting")


def endless_instance(setting, r):
    """Return the instance with a target that is never met, so that a run lasts until its cap."""
    instance = parse_setting_instance(setting, r)
    vars(instance.landscape)["target"] = UNREACHABLE_TARGET
    return instance


def replay(instance, seed, cap):
    """Return the log of all offspring of run 0, and its points as exact angles in units of π."""
    log = instance.job(seed, cap).log(run=0, room=cap + 1, log_from=WORSE)
    space = instance.space
    middles = [F(2 * position + 1, space.grid.circle) for position in log.positions.tolist()]
    return log, [space.origin + middle for middle in middles]


def assert_same_decisions(instance, log, points):
    """Assert that the loop accepted just those offspring that the definition accepts."""
    arcs = instance.space.arcs
    parent = log.states[0]
    iterations = zip(log.states[1:], log.points[1:], log.outcomes[1:], strict=True)
    for offspring, point_count, outcome in iterations:
        networks = instance.network(parent), instance.network(offspring)
        is_accepted = online.is_accepted(arcs, *networks, points[:point_count])
        assert is_accepted == (outcome != WORSE)
        if is_accepted:
            parent = offspring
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
def test_online_decisions_are_those_of_classifying_every_point_again(setting, r, seed):
    instance = endless_instance(setting, r)
    log, points = replay(instance, seed, cap=14)
    assert (log.points == setting.batch * log.times).all()
    assert_same_decisions(instance, log, points)


@given(
    cases.settings(
        neurons=(1, 2), operator=operators, evaluation=st.just("rounds"), errors=st.integers(0, 2)
    ),
    st.integers(4, 20),
    st.integers(0, 1000),
)
def test_decisions_in_rounds_are_those_of_classifying_every_point_again(setting, r, seed):
    instance = parse_setting_instance(setting, r)
    log, points = replay(instance, seed, cap=25)
    assert_same_decisions(instance, log, points)
    mistakes = online.count_mistakes(
        instance.space.arcs, instance.network(log.run.states[0]), points
    )
    assert mistakes == log.run.wrong[0]
    if not log.run.censored[0]:
        assert len(points) == r // 2
        assert mistakes <= setting.errors


def test_buckets_with_many_points_count_right():
    setting = Setting(evaluation="online", batch=150, problem="arcs:10-17,100-250")
    instance = endless_instance(setting, 6)
    assert_same_decisions(instance, *replay(instance, seed=0, cap=10))


def test_points_are_uniform():
    instance = parse_setting_instance(Setting(evaluation="rounds", errors=10**6), 200_001)
    positions = instance.job(seed=0, cap=10).log(run=0, room=0).positions
    counts, _ = np.histogram(positions / instance.space.grid.circle, bins=64, range=(0, 1))
    assert find_worst_misfit(counts, np.ones(64)).p_value > cases.ERROR_RATE


def test_a_round_that_cannot_succeed_ends_at_its_limit_and_counts():
    setting = Setting(algorithm="na", problem="two-quarters", evaluation="rounds", errors=0)
    result = simulate(setting, 40, runs=20)
    _, runs = result.batches[0]
    round_limit = int(10 * 40 * math.log(40))
    assert runs.stalled.min() > 0
    assert (runs.times >= round_limit * runs.stalled).all()
    assert result.rows[0].censored == 0
    assert "rounds ended at their limit" in result.notes[0]


@pytest.mark.parametrize(
    ("options", "r", "mean", "standard_error"),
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
def test_means_are_those_of_a_literal_implementation(options, r, mean, standard_error):
    (row,) = simulate(Setting(**options), r, runs=20_000).rows
    assert abs(row.mean - mean) <= cases.Z * math.hypot(row.error, standard_error)


@pytest.mark.parametrize(
    ("options", "median", "correct", "fitness"),
    [
        ({"algorithm": "na", "bias": "free"}, 168, 199.27, 0.9890),
        ({}, 243, 199.27, 0.9887),
        ({"errors": 2}, None, 198.51, 0.9848),
    ],
)
def test_rounds_end_as_in_a_literal_implementation(options, median, correct, fitness):
    runs = 4000  # the references are taken to rest on no fewer
    (row,) = simulate(Setting(evaluation="rounds", **options), 400, runs=runs).rows
    margin = cases.Z * math.sqrt(2 / runs)  # for a difference of two means, in standard deviations
    correct_sd = 1  # at most, since the count has a range of 2
    fitness_sd = 1 - fitness  # at most, since a loss's sd is below its mean
    assert abs(row.correct - correct) <= margin * correct_sd
    assert abs(row.true_fitness - fitness) <= margin * fitness_sd
    if median is not None:
        assert abs((row.times <= median).mean() - 0.5) <= margin * 0.5


def test_the_local_na_takes_linear_time_online():
    setting = Setting(**ONLINE_NA, operator="local")
    result = simulate(setting, "2^6..2^16", runs=300, bound="r log r")
    assert (result.growth.verdict, result.growth.loose) == ("consistent", True)
    assert Bound("sqrt(r)").check(result.rows).verdict == "contradicted"


@pytest.mark.parametrize(
    ("options", "r", "cap"),
    [({"evaluation": "online"}, 64, 10**12), ({"evaluation": "rounds"}, 2**40, 9)],
)
def test_points_that_would_not_fit_into_memory_are_refused(options, r, cap):
    with pytest.raises(InputError, match="GiB"):
        simulate(Setting(**options), r, cap=cap)


@pytest.mark.parametrize("r", [2**6, 2**30])
def test_a_run_sees_none_of_the_points_of_the_one_before(r):
    job = parse_setting_instance(Setting(evaluation="online", tolerance="1/20"), r).job(
        seed=0, cap=10**6
    )
    together = job.run(first=0, count=200).tolist()
    one_by_one = [job.run(first=run, count=1)[0].tolist() for run in range(200)]
    assert together == one_by_one
