"""The printed proof of Theorem 4.1: an iteration moves closer with a chance of at least 1/4.

The NA is a (1+1) EA on a neuron's angle in 0..r, which here moves by ±1 with the chance 1/2. On
*online Half* it learns a half circle, and selection counts the mistakes on a sample of uniform
points. ξ is the distance of the angle from the optimum r/4. The chance to move closer is measured
by single iterations from chosen angles. A *control* is a false variant, which the same check must
reject.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from neurodrift import Effort, Finding, Setting, claim

from ..shared.confidence import share_interval
from ..shared.type_names import TableRow
from .gap_bound import points_of_proof

# By default the NA has no bias, and the rate 1/2. The operator "local" steps by ±1.
_LOCAL_NA = Setting(algorithm="na", problem="half", evaluation="online", operator="local")


class _Moves(NamedTuple):
    """How many single iterations from the distance ξ moved closer, and how many further away."""

    r: int
    xi: int
    trials: int
    closer: int
    further: int

    def table_row(self) -> TableRow:
        return {
            "r": self.r,
            "xi": self.xi,
            "runs": self.trials,
            "closer": self.closer / self.trials,
            "ci": share_interval(self.closer, self.trials),
            "further": self.further / self.trials,
        }


@claim(
    "theorem-4.1-drift",
    source="Section 4, proof of Theorem 4.1",
    expected="open",
    formula=r"P(\xi_{t+1} = \xi_t - 1) \geq 1/4",
)
def chance_to_move_closer(effort: Effort) -> Finding:
    """After 4πr ln r points, an iteration reduces ξ with probability at least 1/4.

    Each trial draws a fresh sample. A step towards the optimum is accepted on any sample, so the
    rate and the sign make the chance exactly 1/4. What the proof needs the points for is that a
    step away is rejected, with probability 1 − O(1/r). Both are measured, and decide the verdict. A
    last table has the net drift, which the rare steps away can only lower from 1/4.
    """
    trials = effort.pick(quick=1500, standard=10_000, deep=100_000)
    measurements = _count_moves(effort, trials, points=points_of_proof)  # ⌈4πr ln r⌉
    with_one_point = _count_moves(effort, trials, points=lambda r: 1)
    controls = {
        "the chance 1/3 in place of 1/4": _check_moves(effort, measurements, chance=1 / 3),
        "one point in place of 4πr ln r": _check_moves(effort, with_one_point, chance=1 / 4),
    }
    finding = _check_moves(effort, measurements, chance=1 / 4).controlled_by(controls)
    finding = finding.with_table(
        "The share of iterations that move closer, and further away",
        [moves.table_row() for moves in measurements],
    )

    # In the formulas of `effort.drift`, Y is the angle's error in units of π/r, which is 2ξ.
    net_drift = effort.drift(
        _LOCAL_NA, r=16, potential="Y/2", at_least="1/4", samples=trials, points="4 pi r ln r"
    )
    tables = [*finding.evidence["tables"], *effort.judge(net_drift).evidence["tables"]]
    return finding.saying("", tables=tables)


def _count_moves(effort: Effort, trials: int, points: Callable[[int], int]) -> list[_Moves]:
    """Simulate single iterations at several distances, each on `points(r)` fresh points."""
    measurements = []
    for r in (16, 64):
        setting = replace(_LOCAL_NA, batch=points(r))  # the points that an iteration adds
        for distance in (1, 2, r // 4, r // 2 - 1):
            start = r // 4 + distance
            # Each run is cut off after one iteration, and `row.final` has its last angle.
            (row,) = effort.simulate(setting, r, runs=trials, cap=1, start=[start]).rows
            closer = int((row.final["angle"] == start - 1).sum())
            further = int((row.final["angle"] == start + 1).sum())
            measurements.append(_Moves(r, distance, trials, closer, further))
    return measurements


def _check_moves(effort: Effort, measurements: list[_Moves], chance: float) -> Finding:
    """Check that the chance to move closer may be at least `chance`, and to move away at most 1/r.

    Each measurement is judged by confidence intervals, with Bonferroni's correction.
    """
    error_rate = effort.error_rate / len(measurements)

    def is_plausible(moves: _Moves) -> bool:
        _, most_closer = share_interval(moves.closer, moves.trials, error_rate)
        least_further, _ = share_interval(moves.further, moves.trials, error_rate)
        return most_closer >= chance and least_further <= 1 / moves.r

    fits = all(is_plausible(moves) for moves in measurements)
    closer = [moves.closer / moves.trials for moves in measurements]
    further = [moves.further / moves.trials for moves in measurements]
    return Finding(
        "consistent" if fits else "contradicted",
        f"In {len(measurements)} states, {min(closer):.3f} to {max(closer):.3f} of "
        f"{measurements[0].trials} trials reduced ξ, and at most {max(further):.3f} raised it.",
        {"error_rate": effort.error_rate},
    )
