"""The Storm model checker finds the same hitting times, on a chain written out from `theory`."""

import math
from functools import reduce
from statistics import median

import numpy as np
import pytest
import stormpy
import timing

from neurodrift import Setting, exact
from neurodrift.model.algorithms import parse_setting_instance
from neurodrift.model.setting import effective_rate
from neurodrift.theory import geometry, reals, steps


def losses_and_target(instance):
    """Return each state's loss, rounded so that ties are equal, and whether it is on the target."""
    space = instance.space
    networks = [instance.network(genes) for genes in space.all_states().tolist()]
    exact_losses = [reals.approximate(geometry.loss(space.arcs, network)) for network in networks]
    losses = np.array([float(round(loss, 14)) for loss in exact_losses])
    tolerance = instance.landscape.tolerance
    return losses, losses <= (float(tolerance) if tolerance else losses.min())


def shift_laws(instance):
    """Return, for each gene, the chances that an iteration shifts it by 0, 1, 2, ..."""
    weights = list(map(reals.approximate, instance.exact_weights()))
    laws = []
    for modulus in instance.space.moduli:
        counts = steps.shift_counts(weights, effective_rate(instance.algorithm), modulus)
        laws.append(np.array([count / sum(counts) for count in counts]))
    return laws


def write_chain(instance, path):
    """Write the instance's chain in Storm's DRN format, and return the number of transitions."""
    states = instance.space.all_states()
    losses, on_target = losses_and_target(instance)
    laws = shift_laws(instance)
    transitions = 0
    with path.open("w") as file:
        file.write("@type: DTMC\n@value_type: double\n@parameters\n\n@reward_models\ntime\n")
        file.write(f"@nr_states\n{len(states)}\n@nr_choices\n{len(states)}\n@model\n")
        for index, genes in enumerate(states):
            offspring_chances = reduce(np.kron, map(np.roll, laws, genes))
            is_accepted = (losses <= losses[index]) & ~on_target[index]
            row = np.where(is_accepted, offspring_chances, 0)
            row[index] += 1 - row.sum()
            labels = "init target" if on_target[index] else "init"
            file.write(f"state {index} [1] {labels}\n\taction 0 [0]\n")
            successors = np.flatnonzero(row)
            for successor, chance in zip(
                successors.tolist(), row[successors].tolist(), strict=True
            ):
                file.write(f"\t\t{successor} : {chance!r}\n")
            transitions += len(successors)
    return transitions


def ask_storm(path, question):
    """Return each state's expected time to the target for "R", or its chance of success for "P"."""
    model = stormpy.build_model_from_drn(str(path))
    (formula,) = stormpy.parse_properties(f'{question}=? [F "target"]')
    return np.array(stormpy.model_checking(model, formula).get_value_vector())


@pytest.mark.parametrize(
    ("setting", "r"),
    [
        (Setting(), 20),
        (Setting(problem="half", rate="1/2", operator="power-law:1.5"), 16),
        (Setting(operator="local"), 32),
        (Setting(bias="1/2"), 16),
        (Setting(bias="free", tolerance="1/r"), 8),
        (Setting(algorithm="na", bias="free"), 20),
        (Setting(angle="optimal", operator="uniform"), 64),
        (Setting(problem="two-quarters", neurons=2), 4),
        (Setting(problem="two-quarters", operator="local"), 16),
        (Setting(algorithm="na", problem="half", operator=lambda step, r: step == 2), 8),
    ],
)
def test_storm_agrees_in_every_state(tmp_path, setting, r):
    instance = parse_setting_instance(setting, r)
    path = tmp_path / "chain.drn"
    write_chain(instance, path)
    times = instance.chain().hitting_times()
    # Storm iterates, by default to a relative change of 1e-6.
    np.testing.assert_allclose(ask_storm(path, "R"), times.mean, rtol=1e-4)
    np.testing.assert_allclose(ask_storm(path, "P"), times.success, atol=1e-4)


def test_speed_against_storm(tmp_path, figure):
    path = tmp_path / "chain.drn"
    transitions = write_chain(parse_setting_instance(Setting(), 64), path)
    (row,) = exact(Setting(), 64).rows
    np.testing.assert_allclose(ask_storm(path, "R"), row.times.ravel(), rtol=1e-4)
    storm_seconds = []
    exact_seconds = []
    for _ in range(3):
        storm_seconds.append(timing.seconds(lambda: ask_storm(path, "R")))
        exact_seconds.append(timing.seconds(lambda: exact(Setting(), 64)))
    ratio = median(np.divide(storm_seconds, exact_seconds))
    figure(
        f"Storm's load and solve / exact, BINA at r = 64, {transitions} transitions",
        f"{ratio:.0f} ({median(storm_seconds):.2f} s against {median(exact_seconds):.3f} s)",
    )
    assert math.isclose(transitions, 8.9e6, rel_tol=0.01)
