"""Holds the online simulator against its exact law, for the claims that rest on its runs.

A bound on the time cannot show that selection works, since a blind walk meets some of them too.
"""

from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from neurodrift import Effort, Finding, Setting, theory
from neurodrift.theory import Grid

from .one_neuron import HALF, NA

_R, _ITERATIONS = 16, 3
_OPTIMUM = _R // 4
_STARTS = [angle for angle in range(_R) if angle != _OPTIMUM]
_LENGTHS = {"local": [Fraction(1)], "harmonic": theory.step_law(1, _R)}
_Table = NDArray[np.float64]


@cache
def online_engine_is_sound(effort: Effort) -> Finding:
    """Whether the NA's angle after a few online iterations on Half follows its exact law.

    If it does not, that is an error of the simulator, which says nothing against a claim.
    """
    runs = effort.pick(6000, 20_000, 200_000)
    counts = np.array([_final_angles(effort, operator, runs) for operator in _LENGTHS])
    wrong = _mistakes()
    fit = _fit(effort, counts, wrong)
    if not fit.holds:
        return Finding("error", fit.summary, fit.evidence)
    return fit.controlled_by(
        {
            "the law without selection": _fit(effort, counts, np.zeros_like(wrong[:1])),
            "the law with points from 7/8 of the circle": _fit(
                effort, counts, wrong[: _R * 7 // 8]
            ),
        }
    )


def _final_angles(effort: Effort, operator: str, runs: int) -> _Table:
    """How often the runs from each start end at each angle."""
    setting = Setting(algorithm="na", problem="half", operator=operator, evaluation="online")
    rows = (
        effort.simulate(setting, _R, runs=runs, cap=_ITERATIONS, start=[start]).rows[0]
        for start in _STARTS
    )
    return np.array([np.bincount(row.final["angle"], minlength=_R) for row in rows], float)


def _mistakes() -> _Table:
    """By cell and angle, 1 where the neuron errs. A cell is 1/r of a turn, so no edge cuts one."""
    middles = [Fraction(2 * cell + 1, _R) for cell in range(_R)]
    neurons = [p.neuron for p in Grid([HALF], [_R], NA)]
    return np.array(
        [[theory.is_positive(neuron, x) != (x < 1) for neuron in neurons] for x in middles], float
    )


def _law(operator: str, wrong: _Table) -> _Table:
    """The chance of each last angle from each start, as a mean over all sequences of cells."""
    stay, proposals = np.eye(_R), np.zeros((_R, _R))
    for length, chance in enumerate(_LENGTHS[operator], start=1):
        for move in (length, -length):
            proposals += float(chance) / 4 * np.roll(stay, move, axis=1)  # the rate and the sign
    proposals[_OPTIMUM] = 0  # a run ends there
    mistakes, laws = np.zeros((1, _R)), stay[None, _STARTS]
    for _ in range(_ITERATIONS):
        mistakes = (mistakes[:, None] + wrong).reshape(-1, _R)
        moves = proposals * (mistakes[:, None, :] <= mistakes[:, :, None])
        moves += stay * (1 - moves.sum(axis=2, keepdims=True))
        laws = laws.repeat(len(wrong), axis=0) @ moves
    return np.asarray(laws.mean(axis=0))


def _fit(effort: Effort, counts: _Table, wrong: _Table) -> Finding:
    """An exact binomial test of every count, with Bonferroni's correction."""
    runs = int(counts[0, 0].sum())
    chances = np.array([_law(operator, wrong) for operator in _LENGTHS]).clip(0, 1)
    tails = np.minimum(
        stats.binom.cdf(counts, runs, chances), stats.binom.sf(counts - 1, runs, chances)
    )
    p_value = min(1.0, 2 * tails.size * float(tails.min()))
    fits = p_value >= effort.error_rate
    summary = (
        f"On online Half at r = {_R}, the simulated NA's angle after {_ITERATIONS} iterations "
        f"{'fits' if fits else 'does not fit'} the law, in {runs} runs from each start with local "
        f"and with harmonic steps (p = {p_value:.2g})."
    )
    verdict = "consistent" if fits else "contradicted"
    return Finding(verdict, summary, {"error_rate": effort.error_rate})
