"""Over many seeds, the statistical checks on growth and on operators are seldom wrong."""

from collections import Counter

import pytest
import synthetic

from neurodrift import Operator, Setting, simulate
from neurodrift.checks.growth.bound import Bound
from neurodrift.checks.operators.examination import Examination
from neurodrift.checks.operators.request import OperatorCheckRequest
from neurodrift.checks.options.algorithms import OperatorCheckOptions
from neurodrift.model.runs.runner import Runner


def assert_few_errors(figure, name, verdicts):
    """Record and judge each seed's two verdicts: on a true bound, and on one that lacks a log r."""
    on_true = Counter(verdict for verdict, _ in verdicts)
    on_false = Counter(verdict for _, verdict in verdicts)
    counts = f"true bound {dict(on_true)}, lacking log r {dict(on_false)}"
    figure(f"{name}, {len(verdicts)} seeds", counts)
    assert on_true["contradicted"] <= 0.01 * len(verdicts)
    assert on_false["contradicted"] >= 0.95 * len(verdicts)


@pytest.mark.parametrize("name", synthetic.CASES)
def test_bounds_on_synthetic_means_are_seldom_misjudged(figure, name):
    assert_few_errors(figure, name, [synthetic.verdicts(name, seed) for seed in range(1000)])


@pytest.mark.parametrize("sizes", ["2^8..2^60:4", "2^6..2^14"])
def test_bounds_on_bina_are_seldom_misjudged(figure, sizes):
    verdicts = []
    for seed in range(200):
        rows = simulate(Setting(), sizes, runs=300, seed=seed).rows
        verdicts.append([Bound(bound).check(rows).verdict for bound in ("log^2 r", "log r")])
    assert_few_errors(figure, f"BINA over {sizes}", verdicts)


@pytest.mark.parametrize(
    "operator",
    [
        "self-adjusting",
        Operator(lambda step, r: step**-0.5, name="weight"),
        Operator(lambda step, r: 1.0, lambda rng, r: rng.integers(1, r + 1), name="sampler"),
    ],
    ids=["state", "weight", "sampler"],
)
def test_sound_operators_pass_on_100_seeds(operator):
    request = OperatorCheckRequest.parse(OperatorCheckOptions(operator, r="16,1024"))
    failures = []
    for seed in range(100):
        with Runner(seed) as runner:
            examination = Examination(runner, request)
            failures += [check for check in examination.run_all_checks() if not check.passed]
        assert examination.skipped == {}, failures
    assert failures == []
