"""The loop skips steps that are too long to be accepted, by a table with levels of loss.

The table is held against every pair of states, since runs rarely take the steps at its edge.
"""

import numpy as np
import pytest

from neurodrift import Setting
from neurodrift.impl.simulator import cells, skipping
from neurodrift.impl.space.loss import are_at_most, losses
from neurodrift.model.algorithms import parse_setting_instance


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
    space = parse_setting_instance(Setting(**options, problem=problem), r).space
    law = cells.power_law_cells(exponent=1, r=r)
    states = space.all_states()
    moduli = np.array(space.moduli)
    state_losses = losses(space, states)
    levels = skipping.make_levels(space, rate=1 / 3, cells=law)
    narrowed_levels = levels[1:-1]  # the first admits every step, and the last is never reached
    assert len(narrowed_levels) >= 4
    for level in narrowed_levels:
        is_left_out = law.envelope > level["envelope_share"]
        shortest_left_out = 2 ** (law.octave[is_left_out].min() - 1)
        for parent in np.flatnonzero(state_losses[:, 0] < level["loss_limit"]):
            accepted = states[are_at_most(space, state_losses, state_losses[parent])]
            shifts = abs(accepted - states[parent])
            distances = np.minimum(shifts, moduli - shifts)
            assert distances.max() < shortest_left_out
