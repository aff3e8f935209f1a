"""`check_operator` passes what is sound, and rejects each fault by the check meant for it."""

import math
import random

import examples
import numpy as np
import pytest

import neurodrift
from neurodrift import AdaptiveOperator, Operator, Process, Setting, check_operator, exact

test_built_in_operators_pass = neurodrift.operator_tests(
    "harmonic", "local", "uniform", "power-law:1.5", "self-adjusting", r="16,32"
)
test_a_sound_mutation_and_process_pass = neurodrift.operator_tests(
    examples.one_gene, examples.onemax, r="8,16"
)

_OWN_GENERATOR = np.random.default_rng(0)


def flat(step, r):
    return 1.0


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
    (failure,) = [outcome for outcome in result.checks if not outcome.passed]
    assert not result.passed
    assert failure.name == check
    assert words in failure.detail


@pytest.mark.parametrize(
    ("subject", "check", "words"),
    [
        (examples.absorbed_walk, "reachability", "such as state"),
        (neurodrift.mutation(lambda x, draw, r: x + 2 * draw.sign()), "reachability", "missed"),
        (neurodrift.mutation(lambda x, draw, r: x[:1]), "steps", "not an array of length 2"),
        (neurodrift.mutation(lambda x, draw, r: np.random.permutation(x)), "randomness", "draw"),  # noqa: NPY002
    ],
)
def test_faulty_programs_are_rejected_for_the_right_reason(subject, check, words):
    result = check_operator(subject, r=8)
    (failure,) = [outcome for outcome in result.checks if not outcome.passed]
    assert failure.name == check
    assert words in failure.detail


def test_without_a_chain_the_checks_that_need_one_are_left_out():
    def step(k, draw, n):
        while draw.chance(1 / 2):
            k += 1
        return k

    result = check_operator(Process(lambda draw, n: 0, step, lambda k, n: k >= n), n=8)
    assert [check.name for check in result.checks] == ["randomness", "steps", "reachability"]
    assert result.passed
    assert "simulation" in result.notes[0]


def test_a_true_bound_passes_and_a_false_one_fails():
    setting = Setting(algorithm="na", problem="half")
    assert check_operator("harmonic", setting, "2^4..2^10", bound="log^2 r").passed
    assert not check_operator("local", setting, "2^4..2^10", bound="log^2 r").passed


def test_a_namesake_hides_no_built_in_operator():
    rows = check_operator(Operator(lambda step, r: 1 / step, name="uniform"), r=8).rows
    means = {row.operator: row.mean for row in rows}
    assert means["uniform"] == pytest.approx(means["harmonic"])
    assert means["uniform (built in)"] == exact(Setting(operator="uniform"), 8).rows[0].mean


def test_an_undecided_bound_is_noted():
    result = check_operator("harmonic", r="8,16", bound="O(r)")
    assert result.checks[-1].detail.startswith("O(r) is inconclusive")
    assert "neither confirmed nor contradicted" in result.notes[0]
