import json
import math
import pickle
import random
from pathlib import Path

import numpy as np
import pytest

import neurodrift
from neurodrift import AdaptiveOperator, Operator, Setting, check_operator, exact, simulate

test_built_in = neurodrift.operator_tests(
    "harmonic", "local", "uniform", "power-law:1.5", "self-adjusting", r="16,32"
)
_OWN_GENERATOR = np.random.default_rng(0)


def flat(step, r):
    return 1.0


def adaptive():
    def step(size, u, r):
        return 1 + u * size

    def update(size, outcome, r):
        return min(max(size * (2.0 if outcome >= 0 else 0.8), 2.0), r / 2)

    return AdaptiveOperator(lambda r: r / 4, step, update)


@pytest.mark.parametrize(
    ("operator", "check", "words"),
    [
        (lambda step, r: 3 - step, "weights", "step 4 at r = 16 is -1.0"),
        (lambda step, r: math.nan, "weights", "nan"),
        (lambda step, r: 0.0, "weights", "all zero"),
        (lambda step, r: 1 / (step - 5) ** 2, "weights", "ZeroDivisionError"),
        (lambda step, r: None, "weights", "None"),
        (lambda step, r: step % 2 == 0, "reachability", "can be missed"),
        (Operator(flat, lambda rng, r: rng.integers(0, r + 1)), "range", "returned 0"),
        (Operator(flat, lambda rng, r: rng.integers(1, r + 2)), "range", "returned 17"),
        (Operator(flat, lambda rng, r: rng.integers(1, r) + 0.5), "range", "whole number"),
        (
            Operator(flat, lambda rng, r: rng.integers(1, r // 2 + 1)),
            "law",
            "0 of 200000 steps had a length from 9 to 16",
        ),
        (
            Operator(lambda s, r: s**-3, lambda rng, r: min(rng.zipf(3.0), r)),
            "law",
            "from 16 to 16",
        ),
        (Operator(flat, lambda rng, r: np.random.randint(1, r + 1)), "randomness", "global"),  # noqa: NPY002
        (Operator(flat, lambda rng, r: random.randint(1, r)), "randomness", "global"),
        (Operator(flat, lambda rng, r: _OWN_GENERATOR.integers(1, r + 1)), "randomness", "its own"),
        (
            AdaptiveOperator(lambda r: 2.0, lambda s, u, r: s, lambda s, o, r: s),
            "reachability",
            "missed",
        ),
        (
            AdaptiveOperator(lambda r: 1.0, lambda s, u, r: s, lambda s, o, r: 2 * s),
            "range",
            "returned 32",
        ),
    ],
)
def test_faulty_operators_are_rejected_for_the_right_reason(operator, check, words):
    result = check_operator(operator, r=16)
    (failure,) = [each for each in result.checks if not each.passed]
    assert not result.passed
    assert failure.name == check
    assert words in failure.detail


def test_a_bound_is_checked():
    setting = Setting(algorithm="na", problem="half")
    verdicts = [
        check_operator(name, setting, "2^4..2^10", bound="log^2 r").passed
        for name in ("harmonic", "local")
    ]
    assert verdicts == [True, False]


def test_an_exact_baseline(tmp_path):
    def idle(share):  # a step of r leaves the angle where it is
        return lambda step, r: share if step == r else 1.0 * (step == 1)

    path, setting = tmp_path / "baseline.json", Setting(algorithm="na", problem="half")
    assert check_operator(idle(0.1), setting, "16,32", baseline=path, update=True).passed
    written = path.read_text()
    same, slower, faster = (
        check_operator(idle(s), setting, baseline=path).checks[-1] for s in (0.1, 0.21, 0)
    )
    assert (same.passed, slower.passed, faster.passed) == (True, False, True)
    assert "+10.00%" in slower.detail
    assert faster.detail.startswith("Improved")
    assert path.read_text() == written


def test_a_sampled_baseline_sees_10_percent(tmp_path):
    path = tmp_path / "baseline.json"
    check_operator(adaptive(), r=64, baseline=path, update=True)
    assert check_operator(adaptive(), baseline=path, seed=1).passed
    record = json.loads(path.read_text())
    record["rows"][0]["mean"] /= 1.1
    path.write_text(json.dumps(record))
    assert "Slower" in check_operator(adaptive(), baseline=path, seed=1).checks[-1].detail


def test_a_failing_operator_writes_no_baseline(tmp_path):
    assert not check_operator(lambda s, r: -1.0, baseline=tmp_path / "b.json", update=True).passed
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("content", "words"),
    [("{", "not JSON"), ('{"format": 2}', "Upgrade"), ('{"format": 1, "rows": 3}', "malformed")],
)
@pytest.mark.parametrize("update", ["", "--update"])
def test_a_bad_baseline_is_left_as_it_is(run, content, words, update):
    Path("b.json").write_text(content)
    answer = run(f"operator check harmonic --baseline b.json {update}")
    assert (answer.status, Path("b.json").read_text()) == (2, content)
    assert words in answer.err


def test_an_edit_takes_effect_at_once_even_in_a_helper(tmp_path):
    (tmp_path / "my.py").write_text("from helper import BETA\ndef w(step, r): return step**-BETA\n")
    setting = Setting(operator=f"{tmp_path}/my.py:w")
    for beta in (1, 2):
        (tmp_path / "helper.py").write_text(f"BETA = {beta}\n")
        expected = exact(Setting(operator=f"power-law:{beta}"), 16).rows[0].mean
        assert exact(setting, 16).rows[0].mean == pytest.approx(expected)


@pytest.mark.parametrize("name", ["weight", "factory", "whole"])
def test_parameters(tmp_path, name):
    (tmp_path / "my.py").write_text(
        "import neurodrift\n"
        "def weight(step, r, beta=1): return step**-beta\n"
        "def factory(beta): return neurodrift.Operator(lambda step, r: step**-beta)\n"
        "whole = neurodrift.Operator(weight)\n"
    )
    setting = Setting(operator=f"{tmp_path}/my.py:{name}:beta=2")
    assert exact(setting, 16).rows[0].mean == pytest.approx(
        exact(Setting(operator="power-law:2"), 16).rows[0].mean
    )
    assert simulate(setting, 16, runs=30).notes == ()


@pytest.mark.parametrize("evaluation", ["standard", "online", "rounds"])
def test_one_definition_serves_every_evaluation(evaluation):
    def harmonic(step, r):
        return 1 / step

    own, built_in = (
        simulate(Setting(operator=op, evaluation=evaluation), 32).rows[0]
        for op in (harmonic, "harmonic")
    )
    assert own.times.tolist() == built_in.times.tolist()


def test_capped_runs_give_no_ratio_and_no_blind_baseline(tmp_path):
    setting, slow = Setting(algorithm="na", problem="half"), lambda step, r: 1.0 * (step == 1)
    result = check_operator(slow, setting, 2**22)
    assert result.rows[0].censored
    assert {row.ratio for row in result.rows} == {None}
    with pytest.raises(neurodrift.InputError, match="would not see a slowdown"):
        check_operator(slow, setting, 2**22, baseline=tmp_path / "b.json", update=True)
    assert list(tmp_path.iterdir()) == []


def test_a_namesake_hides_no_built_in_operator():
    rows = check_operator(Operator(lambda step, r: 1 / step, name="uniform"), r=8).rows
    means = {row.operator: row.mean for row in rows}
    assert means["uniform"] == pytest.approx(means["harmonic"])
    assert means["uniform (built in)"] == exact(Setting(operator="uniform"), 8).rows[0].mean


def test_an_undecided_bound_is_noted():
    result = check_operator("harmonic", r="8,16", bound="O(r)")
    assert result.checks[-1].detail.startswith("O(r) is inconclusive")
    assert "neither confirmed nor contradicted" in result.notes[0]


def falling(step, r, draw=1.0):
    return step**-draw


def test_a_result_with_a_users_operator_can_be_sent_to_another_process():
    result = simulate(Setting(operator=falling), 16, runs=3)
    copied = pickle.loads(pickle.dumps(result))
    assert copied.to_dict() == result.to_dict()
    with pytest.raises(ValueError, match="read-only"):
        result.rows[0].final["loss"][0] = 9
