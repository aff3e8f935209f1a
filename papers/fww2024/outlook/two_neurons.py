"""Section 3.2: two neurons on TwoQuarters, which labels two opposite quadrants positive.

BINA, the paper's (1+1) EA, evolves each neuron's angle and bend, which are genes with the values
0..r. A run succeeds once the network gets at most the share 4/r of the circle wrong. One neuron can
block the other's progress, so a run may stall. The paper conjectures that runs still succeed
quickly with a constant probability. Restarts turn that into an expected time.

A *control* is a false order of growth, which the same runs must contradict. The methods of a
`Setting` are the parts of BINA: `compare(x, y, r)` is the sign of the loss of x less that of y.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from neurodrift import Draw, Effort, Finding, Process, Setting

from ..shared.words import measured_claim

# By default, a `Setting` is BINA with harmonic steps and without bias.
TWO_NEURONS = Setting(problem="two-quarters", neurons=2, tolerance="4/r")

_SOURCE = "Section 3.2, a conjecture"
_CONSTANT_CHANCE = r"P(T = O(\log^2 r)) \geq 1/8"
_CAP = 10_000  # the iterations after which a run counts as stalled


@measured_claim("two-neurons", source=_SOURCE, formula=_CONSTANT_CHANCE)
def two_neurons_without_bias(effort: Effort) -> Finding:
    """Two neurons solve TwoQuarters quickly with constant probability.

    Read as: without bias, an eighth of the runs reach a loss of at most 4/r within O(log² r)
    iterations. So the bound is on that quantile of T, whatever the other runs take.
    """
    runs = effort.pick(quick=600, standard=2000, deep=20_000)
    return _check_an_eighth_is_fast(effort, TWO_NEURONS, runs=runs)


@measured_claim("two-neurons-bias", source=_SOURCE, formula=_CONSTANT_CHANCE)
def two_neurons_with_bias(effort: Effort) -> Finding:
    """Two neurons solve TwoQuarters quickly with constant probability at the bias 1/2, and with a
    free bias.

    The paper expects this at any fixed or free bias. As in two-neurons, an eighth of the runs must
    succeed within O(log² r) iterations.
    """
    runs = effort.pick(quick=400, standard=1000, deep=10_000)
    fixed_bias = _check_an_eighth_is_fast(effort, replace(TWO_NEURONS, bias="1/2"), runs)
    free_bias = _check_an_eighth_is_fast(effort, replace(TWO_NEURONS, bias="free"), runs)
    return fixed_bias.backed_by(free_bias)


def _check_an_eighth_is_fast(effort: Effort, setting: Setting, runs: int) -> Finding:
    """Check that the time by which an eighth of the runs have succeeded is O(log² r)."""
    simulation = effort.simulate(
        setting, "2^7..2^28:3", bound="log^2 r", quantile=1 / 8, runs=runs, cap=_CAP
    )
    # For each r, the share of the runs that were not cut off at the cap.
    shares = [1 - row.censored / row.runs for row in simulation.rows]
    return effort.judge(simulation, control="log r").saying(
        f"Within {_CAP} iterations, {min(shares):.0%} to {max(shares):.0%} of the runs succeed."
    )


# With restarts, the state is the genes followed by a clock: the iterations since the last start.
_State = NDArray[np.int64]


def _start_with_clock(draw: Draw, r: int) -> _State:
    """Return uniform genes, with the clock at 0."""
    genes = TWO_NEURONS.start(draw, r)
    state = np.zeros(len(genes) + 1, np.int64)
    for gene in range(len(genes)):  # np.append takes a second to compile
        state[gene] = genes[gene]
    return state


def _step_or_restart(state: _State, draw: Draw, r: int) -> _State:
    """Return a new start after 30 ln² r iterations, and else the state after one more."""
    if state[-1] >= 30 * math.log(r) ** 2:
        return _start_with_clock(draw, r)
    offspring = TWO_NEURONS.mutate(state[:-1], draw, r)
    if TWO_NEURONS.compare(offspring, state[:-1], r) <= 0:
        for gene in range(len(offspring)):
            state[gene] = offspring[gene]
    state[-1] += 1
    return state


WITH_RESTARTS = Process(
    start=_start_with_clock,
    step=_step_or_restart,
    done=lambda state, r: TWO_NEURONS.done(state[:-1], r),
    name="two neurons with restarts",
)


@measured_claim(
    "two-neurons-restarts",
    source="ours, after Section 3.2",
    expected="open",
    formula=r"E[T] = O(\log^2 r)",
)
def two_neurons_restarts(effort: Effort) -> Finding:
    """With a restart after every 30 ln² r iterations, two neurons solve TwoQuarters in an expected
    time of O(log² r).

    The paper conjectures a constant probability of success, which two-neurons measures. As there,
    the neurons have no bias, and a run ends at a loss of at most 4/r.
    """
    return check_polylogarithmic_time(effort, WITH_RESTARTS, power=2)


def check_polylogarithmic_time(effort: Effort, process: Process, power: int) -> Finding:
    """Check that the mean time is O((log r)^power) but not O(log r), for the power 2 or 3.

    The summary also gives the verdict on each smaller power.
    """
    bounds = ("1", "log r", "log^2 r", "log^3 r")  # by power
    sizes = effort.pick(quick="2^6..2^24:3", standard="2^8..2^32:4", deep="2^8..2^32:2")
    simulation = effort.simulate(
        process, sizes, bound=bounds[power], runs=effort.pick(quick=150, standard=400, deep=4000)
    )
    verdicts = [
        f"O({bound}) is {effort.growth(bound, simulation.rows).verdict}"
        for bound in reversed(bounds[:power])
    ]
    return effort.judge(simulation, control="log r").saying(f"{'; '.join(verdicts)}.")
