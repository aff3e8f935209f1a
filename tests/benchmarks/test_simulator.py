"""The simulator's speed in iterations per second, mostly against the plain C of `baseline.c`.

The machine's speed varies, so two programs take turns, and only their ratio is reported.
"""

import itertools
import math
import subprocess
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import cases
import examples
import numpy as np
import pytest
import timing

from neurodrift import Setting, simulate

TRIALS = 7
ONLINE = Setting(algorithm="na", problem="half", operator="local", evaluation="online")


class Trial(NamedTuple):
    """One timed simulation."""

    mean: float  # of the runtimes
    error: float  # the mean's standard error
    speed: float  # in iterations per second


@pytest.fixture(scope="module")
def run_c(tmp_path_factory):
    """A function that times runs of the default setting at r = 2^bits, in the C program."""
    program = tmp_path_factory.mktemp("c") / "baseline"
    source = Path(__file__).with_name("baseline.c")
    subprocess.run(["gcc", "-O3", "-march=native", source, "-o", program, "-lm"], check=True)

    def measure(bits, runs):
        output = subprocess.check_output([program, f"{bits}", f"{runs}"])
        mean, sd, speed = map(float, output.split())
        return Trial(mean, sd / math.sqrt(runs), speed)

    return measure


def run_simulator(setting, r, runs, workers=1, **options):
    (row,) = simulate(setting, r, runs=runs, workers=workers, **options).rows
    return Trial(row.mean, row.error, row.mean * row.runs / row.seconds)


def take_turns(first, second):
    """Return pairs of trials, of two functions that are called in turn."""
    return [(first(), second()) for _ in range(TRIALS)]


def speed_ratio(pairs):
    return median(first.speed / second.speed for first, second in pairs)


def assert_same_mean(first, second):
    assert abs(first.mean - second.mean) <= cases.Z * math.hypot(first.error, second.error)


@pytest.mark.parametrize(("bits", "runs"), [(20, 20_000), (60, 2500)])
@pytest.mark.parametrize(
    "operator", ["harmonic", lambda step, r: 1 / step], ids=["built-in", "user"]
)
def test_the_harmonic_operator_against_c(benchmark, figure, run_c, request, operator, bits, runs):
    pairs = []

    def trial():
        pairs.append((run_simulator(Setting(operator=operator), 2**bits, runs), run_c(bits, runs)))

    benchmark.pedantic(trial, rounds=TRIALS)
    figure(f"harmonic / C [{request.node.callspec.id}]", f"{speed_ratio(pairs):.2f}")
    assert_same_mean(*pairs[0])


@pytest.mark.parametrize("rate", [None, "3/4", 1])
def test_slowest_setting_against_c(figure, run_c, rate):
    trials = {}
    for algorithm, problem, bias, operator in itertools.product(
        ["bina", "na"],
        ["quarter", "arcs:0-60,120-180,240-330"],
        ["0", "1/2", "free"],
        ["harmonic", "local", "uniform", "power-law:1.5", "self-adjusting"],
    ):
        options = {"algorithm": algorithm, "problem": problem, "bias": bias, "operator": operator}
        setting = Setting(**options, rate=rate)
        r = 2**10 if (algorithm, bias) == ("bina", "free") else 2**20  # to find the best point
        mean_runtime = simulate(setting, r, cap=2000).rows[0].mean
        runs = int(10**6 / (mean_runtime + 1))  # so that a trial has a million iterations
        trials[" ".join(options.values())] = partial(run_simulator, setting, r, runs, cap=2000)
    pairs_by_name = {name: [] for name in trials}
    for _ in range(5):  # in turns, or a busy moment of the machine would pick the slowest
        for name, trial in trials.items():
            pairs_by_name[name].append((trial(), run_c(bits=20, runs=1000)))
    ratios = {name: speed_ratio(pairs) for name, pairs in pairs_by_name.items()}
    slowest = min(ratios, key=ratios.get)
    slow_count = sum(ratio < 0.25 for ratio in ratios.values())
    figure(
        f"slowest of {len(ratios)} settings / C, rate {rate or 'as printed'}",
        f"{ratios[slowest]:.2f} ({slowest}); {slow_count} below 0.25",
    )
    for pairs in pairs_by_name.values():
        assert len({trial.mean for trial, _ in pairs}) == 1  # each turn made the same runs


def test_two_workers_against_one(figure):
    trial = partial(run_simulator, Setting(), 2**60, runs=10_000)
    pairs = take_turns(partial(trial, workers=2), partial(trial, workers=1))
    figure("two workers / one", f"{speed_ratio(pairs):.2f}")
    assert all(two.mean == one.mean for two, one in pairs)


def test_an_online_step_with_many_points_against_few(figure):
    pairs = take_turns(
        partial(run_simulator, ONLINE, 2**12, 500), partial(run_simulator, ONLINE, 2**18, 8)
    )
    figure("online step at 2^18 / at 2^12", f"{speed_ratio(pairs):.2f}")
    assert pairs[0][1].mean > 2**16  # the points did pile up


def runtime_by_rescanning(r, rng):
    """Run the local NA on online Half, with numpy classifying all points at each comparison."""
    points = rng.uniform(0, 2 * np.pi, 40 * r)
    x = np.cos(points)
    y = np.sin(points)
    labels = points < np.pi

    def mistakes(gene, seen):
        angle = 2 * np.pi * gene / r
        is_covered = x[:seen] * np.cos(angle) + y[:seen] * np.sin(angle) >= 0
        return np.count_nonzero(is_covered != labels[:seen])

    gene = 5 * r // 8
    seen = 0  # one point for each iteration
    while gene != r // 4:
        seen += 1
        if rng.random() < 1 / 2:  # it too does nothing in an iteration that mutates nothing
            offspring = (gene + 2 * int(rng.integers(2)) - 1) % r
            if mistakes(offspring, seen) <= mistakes(gene, seen):
                gene = offspring
    return seen


def test_online_against_a_rescan(figure):
    r = 2**14
    rng = np.random.default_rng(0)
    runtimes = []

    def rescan():
        seconds = timing.seconds(lambda: runtimes.append(runtime_by_rescanning(r, rng)))
        return Trial(runtimes[-1], math.nan, runtimes[-1] / seconds)

    pairs = take_turns(partial(run_simulator, ONLINE, r, 100, start=[5 * r // 8]), rescan)
    figure("online / numpy rescan at 2^14", f"{speed_ratio(pairs):.0f}")
    assert min(runtimes) > r / 4


@pytest.mark.parametrize(("bits", "runs"), [(20, 10_000), (60, 1200)])
@pytest.mark.parametrize("name", ["bina", "from_parts", "as_a_mutation"])
def test_users_code_against_c(figure, run_c, name, bits, runs):
    algorithm = getattr(examples, name)
    run_simulator(algorithm, 2**bits, runs=1)  # which compiles
    pairs = take_turns(partial(run_simulator, algorithm, 2**bits, runs), partial(run_c, bits, runs))
    figure(f"{name} / C [r = 2^{bits}]", f"{speed_ratio(pairs):.2f}")
    assert_same_mean(*pairs[0])
