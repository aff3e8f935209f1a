"""Harmonic steps take Ω(log r · log(1/ε)) to a loss ε on online Half, whatever the points decide.

A neuron's angle φ lives on a cycle of r values, and takes a harmonic step with the chance p. A
growing sample of points decides which steps are accepted. L is r times the loss, ξ = L/2 the
distance from the optimum r/4, and the target is L ≤ εr.

The angle's *level* is the harmonic number of its distance D from n = ⌊r/4⌋ (`middle`). On the
target, D is at most m. By `harmonic_distance`, the level starts near the r-th harmonic number H,
and takes H/(4p) iterations to fall by 1.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `harmonic_grows(u, v)` is the fact that harmonic(u) ≤ harmonic(v) for u ≤ v.
"""

from neurodrift import Effort, Finding, claim
from neurodrift.theory import (
    ONLINE_NA, H, Statement, Theorem, all_of, angle, ceiling, cite, define, floor, have, lemma, ln,
    p, r, sum_over,
)  # fmt: skip

from ..harmonic_distance.level import level
from ..harmonic_distance.sums import distance, middle
from ..harmonic_distance.time import Descent, mean_time_is_large
from ..online_half.distance import cite_distance_formula
from ..shared.constants import HALF, QUARTER
from ..shared.explicit_bounds import check_and_report_bound
from ..shared.harmonic_numbers import harmonic, harmonic_grows
from ..shared.symbols import phi
from .claims import simulate_harmonic_na
from .proof import L, epsilon, time_to_any_loss

_HYPOTHESES = (r >= 2, p > 0, p <= 1, epsilon * r >= 2, epsilon <= 1)
_GIVEN = all_of(*_HYPOTHESES, r >= 4 * middle, r < 4 * middle + 4)
_TARGET = L <= epsilon * r
_REACH = define("m", "the target's half-width in steps, rounded up", ceiling(epsilon * r / 2))
_MEAN_TIME = 1 / (r + 1) * sum_over(phi, 0, r, ONLINE_NA.time(_TARGET))
LOWER_BOUND = _MEAN_TIME >= H * (H - harmonic(_REACH) - 3) / (4 * p)


@lemma("The level on the target")
def _level_on_target() -> Theorem:
    """There ξ ≤ εr/2. Since n is less than a step from the optimum, D is at most m."""
    given = [_GIVEN, ONLINE_NA.on_grid, _TARGET]
    # The cited formula is L = 2ξ.
    distance_is_small = have(given, distance(angle) - 1 < _REACH, cite_distance_formula())
    grows = harmonic_grows(distance(angle), _REACH)
    return have(given, level(angle) <= harmonic(_REACH), distance_is_small, grows)


# The mean time over the starts 0..r is at least H(H − Hₘ − 3)/(4p).
@lemma("The mean over all starts")
def _mean_time() -> Theorem:
    """The time is finite, so from every start it is at least U. Take n = ⌊r/4⌋."""
    descent = Descent(ONLINE_NA, angle, _GIVEN, _TARGET, target_level=harmonic(_REACH))
    for_any_middle = mean_time_is_large(descent, _level_on_target(), time_to_any_loss())
    return have(_HYPOTHESES, LOWER_BOUND, for_any_middle.at({middle: floor(r / 4)}))


_STATEMENT = Statement(
    given=_HYPOTHESES,
    then=LOWER_BOUND,
    covers=[r >= 2, p == HALF, epsilon * r >= 2, epsilon <= 1],
    # Test values, which need not meet `given`.
    cases={r: [9, 16], p: [0, HALF], epsilon: [0, QUARTER]},
)


@claim("theorem-4.2-lower-bound", source="ours, after Theorem 4.2", formula=_STATEMENT)
def harmonic_online_lower_bound(effort: Effort) -> Finding:
    """From its uniform start, the NA without bias takes at least H(H − Hₘ − 3)/(4p) to reach a loss
    ε on online Half, where m = ⌈εr/2⌉.

    H − Hₘ is about ln(2/ε). For the loss 2/ln r of Theorem 4.2 that is ln ln r, so the bound is
    positive only from about r = 2^29 on.
    """
    proof = effort.prove(_mean_time())
    parameters = {p: HALF, epsilon: 2 / ln(r)}
    simulation = simulate_harmonic_na(effort)
    beside_times = check_and_report_bound(
        effort, LOWER_BOUND, parameters, simulation, theorem="theorem-4.2"
    )
    return proof.backed_by(beside_times)


def cite_lower_bound() -> Theorem:
    """Return this claim's statement, for use in another proof."""
    return cite("theorem-4.2-lower-bound", _STATEMENT)
