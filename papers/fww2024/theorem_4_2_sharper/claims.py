"""The sharper form of Theorem 4.2: upper and lower bounds on the time to a loss ε on online Half.

The NA is a (1+1) EA on a neuron's angle φ in 0..r, which takes a harmonic step with the chance p.
On *online Half* it learns a half circle from a sample that gains a uniform point in each iteration.
The *loss* is the share of the circle that it gets wrong. H is the r-th harmonic number, and T the
expected time until the loss is at most ε.

    HYPOTHESES    r ≥ 2, 0 < p ≤ 1, 2/r ≤ ε ≤ 1, and 0 ≤ φ ≤ r
    UPPER_BOUND   T ≤ 33200/ε + 13H(1 + ln(1/ε))/p
    SHARP_BOUND   T ≤ 33200 ln² r + 26H ln r/p, if IS_SHARP: if ε is the SHARP_LOSS 1/ln² r
    LOWER_BOUND   from a uniform start, T ≥ H(H − Hₘ − 3)/(4p) with m = ⌈εr/2⌉

The checks on numbers are for ε = 1/ln² r. A *control* is a case that the same check must reject.
One is a *blind walk*: the same mutation, with every offspring accepted. If that met the bound, the
bound would not show that selection helps.
"""

from fractions import Fraction

import numpy as np

from neurodrift import Effort, Finding, Setting, claim, for_all
from neurodrift.theory import (
    ONLINE_NA, H, Order, Statement, Theorem, algebra, all_of, floor, have, implies, lemma, ln, p, r,
    value, whole_numbers,
)  # fmt: skip

from ..online_half.numbers import distances_from_optimum, harmonic_law, proposal_chances
from ..shared.constants import HALF, QUARTER, SIZES_WITHOUT_BIAS
from ..shared.explicit_bounds import check_against_runs
from ..shared.harmonic_numbers import harmonic_is_like_ln
from ..shared.symbols import phi
from ..shared.type_names import NamedComparison, Simulation
from ..theorem_4_2.lower_bound import LOWER_BOUND, cite_lower_bound
from ..theorem_4_2.proof import epsilon
from .upper_bound import (
    HYPOTHESES, IS_SHARP, SHARP_BOUND, SHARP_LOSS, UPPER_BOUND, sharp_bound, upper_bound,
)  # fmt: skip

_FACTOR = 33200 + 52 / p  # of ln² r
_SHARPER = Statement(
    given=HYPOTHESES,
    then=all_of(UPPER_BOUND, implies(IS_SHARP, SHARP_BOUND), LOWER_BOUND),
    covers=[*HYPOTHESES, IS_SHARP],
    orders=[
        Order(ONLINE_NA.time(ONLINE_NA.loss <= epsilon * r) <= ln(r) ** 2, factor=_FACTOR, start=4)
    ],
    # `cases` lists test values for the variables, which need not meet `given`.
    cases={r: [9, 16], p: [0, HALF], epsilon: [0, SHARP_LOSS, QUARTER], phi: whole_numbers(0, r)},
)


@lemma("The order of the bound")
def _order_of_bound() -> Theorem:
    """From r = 4 on, H is at most 2 ln r."""
    _, bound = SHARP_BOUND.args
    then = (_FACTOR > 0) & (bound <= _FACTOR * ln(r) ** 2)
    by_algebra = algebra([p > 0, ln(r) >= 1, H <= 2 * ln(r)], then, H)
    return have([r >= 4, p > 0], then, by_algebra, harmonic_is_like_ln())


@claim("theorem-4.2-sharper", source="ours, after Theorem 4.2", formula=_SHARPER)
def sharper_online_runtime(effort: Effort) -> Finding:
    """On online Half, O(log² r) iterations take the NA without bias to a loss of 1/log² r.

    That loss meets the hypotheses from r = 14 on. In general a small loss ε takes
    O(1/ε + log r · log(1/ε)), and from the uniform start Ω(log r · log(1/ε)). So the loss 1/log r
    of Theorem 4.2 takes Θ(log r · log log r). After O(1/ε) points, no move that raises a loss above
    ε by more than 17% is accepted any longer. From then on the distance has multiplicative drift.
    The constant 33200 is poor, so this beats theorem-4.2 only at huge r. But the order shows that
    selection helps, since the same mutation without selection does not meet it. It does not show
    that the NA beats uniform guessing, which hits such a target within about 1/ε tries.
    """
    proof = effort.prove(
        upper_bound(), sharp_bound(), cite_lower_bound(), asymptotics=[_order_of_bound()]
    )

    # By default, a `Setting` has harmonic steps and no bias. The NA then has the rate 1/2.
    setting = Setting(algorithm="na", problem="half", evaluation="online", tolerance="1/ln(r)^2")
    # `SIZES_WITHOUT_BIAS` is r = 2^8, 2^12, …, 2^60.
    simulation = effort.simulate(setting, SIZES_WITHOUT_BIAS, bound="log(r)^2")
    parameters = {p: HALF, epsilon: SHARP_LOSS}
    upper_check = check_against_runs(effort, UPPER_BOUND, parameters, simulation)
    lower_check = check_against_runs(effort, LOWER_BOUND, parameters, simulation)
    return proof.backed_by(
        upper_check,
        lower_check.saying("That is the lower one."),
        _check_growth_beside_blind_walk(effort, simulation),
        for_all(_compare_blind_bound, r=[16, 64, 256]).saying(
            "That compares the lower bound for a blind walk with its exact time. The bound rests "
            "on the walk's angle staying uniform, which limits its chance to enter the target."
        ),
    )


def _check_growth_beside_blind_walk(effort: Effort, simulation: Simulation) -> Finding:
    """Check that the simulated times are O(log² r), and that those of a blind walk are not."""
    blind_times = {row.r: _least_blind_time(row.r) for row in simulation.rows}
    controls = {"the same mutation without selection": effort.growth("log(r)^2", blind_times)}
    # The other control is the false bound O(√(log r)) for the same runs.
    finding = effort.judge(simulation, control="sqrt(log r)").controlled_by(controls)
    rows = [
        {"r": row.r, "mean": row.mean, "least_without_selection": blind_times[row.r]}
        for row in simulation.rows
    ]
    title = "The mean time to a loss of 1/ln² r, and a lower bound for a blind walk"
    return finding.with_table(title, rows)


def _least_blind_time(size: int) -> float:
    """Return a lower bound on a blind walk's time to the loss 1/ln² r, at p = 1/2 and r = `size`.

    r must be a multiple of 4. An angle that is uniform on the cycle stays so. It starts on the
    target with the chance `share`, and enters it in each iteration with at most the chance `flow`.
    So it outlasts t iterations with at least the chance 1 − share − t · flow, and these chances add
    up to at least (1 − share)²/(2 · flow). The start on 0..r is such an angle with the chance
    r/(r + 1).
    """
    angles_on_target = 2 * value(floor(SHARP_LOSS * r / 2), {r: size}) + 1
    share = Fraction(angles_on_target, size)

    # The angle mutates with the chance 1/2, by a length ℓ with the chance 1/(ℓH). That step enters
    # the target from at most min(ℓ, angles_on_target) angles. `flow` is the sum over ℓ.
    weight_of_all_steps = value(H, {r: size})
    weight_of_short_steps = value(H, {r: angles_on_target})
    flow = share * HALF * (1 + weight_of_all_steps - weight_of_short_steps) / weight_of_all_steps
    return float(Fraction(size, size + 1) * (1 - share) ** 2 / (2 * flow))


def _compare_blind_bound(r: int) -> NamedComparison:
    """Return the inequality `_least_blind_time` ≤ the walk's exact time from a uniform start."""
    # The angle r is the angle 0 again, so only the first r count as states.
    # The loss is 2/r times the distance from the optimum.
    is_off_target = distances_from_optimum(r)[:-1] > r / np.log(r) ** 2 / 2
    moves = proposal_chances(harmonic_law, r, rate=1 / 2)[:-1, :-1]  # from angle to angle
    # The expected times off the target solve (I − P) · times = 1, for the transition matrix P.
    laplacian = np.diag(moves.sum(axis=1)) - moves
    times = np.linalg.solve(
        laplacian[is_off_target][:, is_off_target], np.ones(is_off_target.sum())
    )
    mean_time = float((times.sum() + times[0]) / (r + 1))  # the starts 0 and r, both off target
    return "the lower bound", _least_blind_time(r), "<=", "the time", mean_time
