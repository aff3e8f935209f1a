"""Skipping is held against every pair of states, since runs rarely take the steps at its edge."""

import numpy as np
import pytest

from neurodrift import Setting
from neurodrift.impl.simulator import cells, skipping
from neurodrift.impl.space.loss import losses, meets
from neurodrift.model.algorithms import of_setting


@pytest.mark.parametrize("problem", ["half", "quarter", "fraction:7/10"])
@pytest.mark.parametrize(
    ("options", "r"),
    [
        ({}, 61),
        ({}, 64),
        ({"bias": "1/2"}, 90),
        ({"bias": "-1/3"}, 90),
        ({"algorithm": "na"}, 200),
        ({"algorithm": "na", "bias": "free"}, 90),
    ],
)
def test_no_step_that_a_level_leaves_out_could_be_accepted(options, r, problem):
    space = of_setting(Setting(**options, problem=problem), r).space
    law = cells.of_power_law(1, r)
    states, moduli = space.all_states(), np.array(space.moduli)
    measured = losses(space, states)
    narrowed = skipping.levels(space, 1 / 3, law)[1:-1]
    assert len(narrowed) >= 4
    for level in narrowed:
        left_out = law.envelope > level["share"]
        shortest = 2 ** (law.octave[left_out].min() - 1)
        for parent in np.flatnonzero(measured[:, 0] < level["most_loss"]):
            moved = abs(states[meets(space, measured, measured[parent])] - states[parent])
            assert np.minimum(moved, moduli - moved).max() < shortest
