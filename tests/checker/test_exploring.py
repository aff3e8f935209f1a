"""How often a sweep rules out the true best, and the intervals at fixed times miss.

Neither rule was tuned. The truth comes from the exact chain.
"""

import math

import cases
import examples
import numpy as np
import pytest

from neurodrift import Setting, exact, simulate

TRIALS = 1000
LEAST = 0.95 - cases.Z * math.sqrt(0.95 * 0.05 / TRIALS)


@pytest.mark.parametrize("runs", [30, 300])
@pytest.mark.parametrize(
    ("setting", "sweep"),
    [
        (Setting(), "rate=0.5..0.8:7"),
        (Setting(), "rate=0.64,0.66"),
        (Setting(operator="local"), "rate=0.3..0.7:5"),
        (Setting(algorithm="na", problem="half"), "beta=0.5..1.5:9"),
    ],
)
def test_the_true_best_is_kept(figure, setting, sweep, runs):
    (truth,) = exact(setting, 32, sweep=sweep).best
    found = (simulate(setting, 32, sweep=sweep, runs=runs, seed=s).best[0] for s in range(TRIALS))
    kept = np.mean([truth.sweep in (best.sweep, *best.rivals) for best in found])
    figure(f"true best kept, {sweep}, {runs} runs", f"{kept:.1%}")
    assert kept >= LEAST


@pytest.mark.parametrize("runs", [30, 300])
@pytest.mark.parametrize(
    ("algorithm", "times"),
    [
        (Setting(), "10,100,200,300,500"),
        (Setting(operator="local"), "10,100,300,1000,3000"),
        (examples.onemax, "10,100,300,500,800"),
    ],
    ids=["harmonic", "local", "onemax"],
)
def test_fixed_times_are_covered(figure, request, algorithm, times, runs):
    def covered(moment, truth):
        intervals = moment.tail_ci, moment.loss_ci or moment.variables_ci["zeros"]
        values = truth.tail, truth.loss or truth.variables["zeros"]
        return [low <= value <= high for (low, high), value in zip(intervals, values, strict=True)]

    truths = exact(algorithm, 32, at=times).rows[0].at
    rows = (simulate(algorithm, 32, at=times, runs=runs, seed=s).rows[0] for s in range(TRIALS))
    tails, means = np.mean([list(map(covered, row.at, truths)) for row in rows], axis=0).T
    figure(f"covered, {request.node.callspec.id}", f"tails {tails}, means {means}")
    assert min(*tails, *means) >= LEAST
