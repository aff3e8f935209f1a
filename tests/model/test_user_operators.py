"""A user's operator can stand wherever a built-in one can."""

import math
import pickle

import cases
import examples
import pytest

from neurodrift import Setting, simulate


@pytest.mark.parametrize("evaluation", ["standard", "online", "rounds"])
def test_one_definition_serves_every_evaluation(evaluation):
    def harmonic(step, r):
        return 1 / step

    (users,) = simulate(Setting(operator=harmonic, evaluation=evaluation), 32).rows
    (built_in,) = simulate(Setting(operator="harmonic", evaluation=evaluation), 32).rows
    assert users.times.tolist() == built_in.times.tolist()


@pytest.mark.parametrize(
    "options",
    [
        {"evaluation": "online"},
        {"evaluation": "rounds"},
        {"problem": "half", "neurons": 2, "tolerance": "4/r", "rate": "1/3"},
    ],
)
def test_a_mutation_runs_wherever_step_lengths_do(options):
    operators = ["harmonic", examples.every_gene]
    result = simulate(Setting(**options), 32, operator=operators, runs=5000, cap=3000)
    built_in, mutation = result.rows
    assert abs(mutation.mean - built_in.mean) <= cases.Z * math.hypot(
        mutation.error, built_in.error
    )


def falling(step, r, draw=1.0):
    """A weight whose parameter is called draw, and which is still no mutation."""
    return step**-draw


def test_a_result_with_a_users_operator_can_be_sent_to_another_process():
    result = simulate(Setting(operator=falling), 16, runs=3)
    copied = pickle.loads(pickle.dumps(result))
    assert copied.to_dict() == result.to_dict()
    with pytest.raises(ValueError, match="read-only"):
        result.rows[0].final["loss"][0] = 9
