"""A test of the online simulator against its exact law, for the claims that rest on its runs.

The NA is a (1+1) EA on a neuron's angle in 0..r. On *online Half* it learns a half circle: each
iteration adds a uniform point, and accepts the offspring if that misclassifies no more points than
its parent. A bound on the time cannot show that this selection works, since a walk without
selection meets some bounds too. So the NA runs a few iterations from every angle of a small grid,
and the angles at which it ends are compared with their exact law.

A *cell* is one of r equal arcs of the circle. As r is a multiple of 4, a neuron's half circle ends
between cells, and it gets a cell wholly right or wholly wrong. So the law depends only on the cells
in which the points fall. A *control* is a wrong law, which the same test must reject.
"""

from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from neurodrift import Effort, Finding, Setting, theory
from neurodrift.theory import Grid

from ..shared.constants import HALF, NA_GENES

_Array = NDArray[np.float64]

_R = 16  # the resolution r
_ITERATIONS = 3  # few, since the exact law sums over r^iterations sequences of cells
_OPTIMUM = _R // 4
_STARTS = [angle for angle in range(_R) if angle != _OPTIMUM]
# For each mutation operator, the chances of the step lengths 1, 2, …
_STEP_LAWS = {"local": [Fraction(1)], "harmonic": theory.step_law(exponent=1, r=_R)}


@cache
def check_online_simulator(effort: Effort) -> Finding:
    """Check that the NA's angle after a few online iterations on Half follows its exact law.

    If it does not, the verdict is "error": a faulty simulator says nothing against a claim.
    """
    runs = effort.pick(quick=6000, standard=20_000, deep=200_000)
    counts = np.array([_count_final_angles(effort, operator, runs) for operator in _STEP_LAWS])
    mistakes = _mistakes_by_cell()
    fit = _test_counts(effort, counts, mistakes)
    if not fit.holds:
        return Finding("error", fit.summary, fit.evidence)

    no_mistakes = np.zeros_like(mistakes[:1])  # so every offspring is accepted
    most_cells = mistakes[: _R * 7 // 8]
    controls = {
        "the law without selection": _test_counts(effort, counts, no_mistakes),
        "the law with points from 7/8 of the circle": _test_counts(effort, counts, most_cells),
    }
    return fit.controlled_by(controls)


def _count_final_angles(effort: Effort, operator: str, runs: int) -> _Array:
    """Return, by start and by angle, how many simulated runs end there."""
    setting = Setting(algorithm="na", problem="half", operator=operator, evaluation="online")
    counts = []
    for start in _STARTS:
        (row,) = effort.simulate(setting, _R, runs=runs, cap=_ITERATIONS, start=[start]).rows
        counts.append(np.bincount(row.final["angle"], minlength=_R))
    return np.array(counts, float)


def _mistakes_by_cell() -> _Array:
    """Return, by cell and by angle, 1 where the neuron gets the cell wrong and else 0."""
    neurons = [point.neuron for point in Grid(shares=[HALF], sizes=[_R], free=NA_GENES)]
    mistakes = []
    for cell in range(_R):
        middle = Fraction(2 * cell + 1, _R)  # in units of π
        is_in_half = middle < 1
        mistakes.append([theory.is_positive(neuron, middle) != is_in_half for neuron in neurons])
    return np.array(mistakes, float)


def _proposal_chances(operator: str) -> _Array:
    """Return the matrix of the chances that a step leads from one angle to another.

    The chance of no mutation is left out, and no step leaves the optimum.
    """
    proposals = np.zeros((_R, _R))
    for length, chance in enumerate(_STEP_LAWS[operator], start=1):
        one_way = float(chance) / 4  # the mutation rate is 1/2, and so is the chance of each sign
        for move in (length, -length):
            proposals += one_way * np.roll(np.eye(_R), move, axis=1)
    proposals[_OPTIMUM] = 0  # a run ends there
    return proposals


def _law_of_final_angle(operator: str, mistakes_by_cell: _Array) -> _Array:
    """Return, by start and by angle, the chance that a run ends there.

    It is the mean over all sequences of cells. Each array in the loop has one entry for each
    sequence so far along its first axis.
    """
    proposals = _proposal_chances(operator)
    identity = np.eye(_R)
    mistakes = np.zeros((1, _R))  # by sequence and angle
    laws = identity[None, _STARTS]  # by sequence, start and angle
    for _ in range(_ITERATIONS):
        # Extend each sequence by each cell.
        mistakes = (mistakes[:, None] + mistakes_by_cell).reshape(-1, _R)
        is_accepted = mistakes[:, None, :] <= mistakes[:, :, None]  # by sequence, parent, child
        transitions = proposals * is_accepted
        transitions += identity * (1 - transitions.sum(axis=2, keepdims=True))
        laws = laws.repeat(len(mistakes_by_cell), axis=0) @ transitions
    return np.asarray(laws.mean(axis=0))


def _test_counts(effort: Effort, counts: _Array, mistakes_by_cell: _Array) -> Finding:
    """Test the counts, by operator, start and angle, against the law that these mistakes give.

    Each count has an exact two-sided binomial test, with Bonferroni's correction.
    """
    runs = int(counts[0, 0].sum())
    laws = [_law_of_final_angle(operator, mistakes_by_cell) for operator in _STEP_LAWS]
    chances = np.array(laws).clip(0, 1)
    lower_tails = stats.binom.cdf(counts, runs, chances)
    upper_tails = stats.binom.sf(counts - 1, runs, chances)
    tails = np.minimum(lower_tails, upper_tails)
    p_value = min(1.0, 2 * tails.size * float(tails.min()))
    fits = p_value >= effort.error_rate
    summary = (
        f"On online Half at r = {_R}, the simulated NA's angle after {_ITERATIONS} iterations "
        f"{'fits' if fits else 'does not fit'} the law, in {runs} runs from each start with local "
        f"and with harmonic steps (p = {p_value:.2g})."
    )
    verdict = "consistent" if fits else "contradicted"
    return Finding(verdict, summary, {"error_rate": effort.error_rate})
