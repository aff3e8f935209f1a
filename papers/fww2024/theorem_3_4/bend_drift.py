"""The printed proof's bound on the drift of the bend's error holds with 8H in place of 2H.

BINA is a (1+1) algorithm whose genes are a neuron's angle φ and bend θ, in 0..r. Their errors are
Y = |2φ − a| and X = |θ − a|, where a = cr if the share c of a circle's points is positive. The
paper's proof of Theorem 3.4 claims a drift of X/(2H) for X, where H is the r-th harmonic number.
The file printed_drift.py checks that claim.

`PRINTED_HYPOTHESES` are those of that proof: the grid holds the optimal angle a/2, the mutation
rate p is 1/2, θ ≤ r/2 (a bend of π/2), X > Y, and the fitness f exceeds 1 − c. The last puts the
state in the *box*, where the scaled loss L = r(1 − f) is below a. The bend's *gain* is how far X
falls in the offspring, or 0 if it does not fall. κ = p/(2H) is the chance of the step +1.

`gene.mean(x)` is the mean of x over the mutation of the gene `angle` or `bend`, and `BINA.next(x)`
that after one iteration, selection included. `BINA.of_child(x)` and `x.at(TO_CHILD)` are x for the
offspring. `stays(gene)` is 1 if the gene keeps its value, and else 0. `BINA.on_grid` says that
both genes are in 0..r. They mutate independently, so a product of one term in each gene has the
product of their means as its mean.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `for_every_offspring` derives an inequality
of means from the same one for each single offspring. docs/reference/theory.md explains all steps.
"""

from dataclasses import replace

from neurodrift import Effort, Finding, claim
from neurodrift.theory import (
    BINA, H, Statement, Theorem, a, algebra, angle, bend, c, for_every_offspring, harmonic_facts,
    have, implies, kappa, lemma, p, r,
)  # fmt: skip

from ..shared.constants import HALF, QUARTER
from ..shared.jumps import chance_to_stay, stays
from ..shared.printed_symbols import ANY_STATE, best_angle, f
from ..shared.symbols import EVERY_STATE, TO_CHILD, L, X, Y, best_theta, range_of_a, theta
from ..two_phases.box import box
from ..two_phases.gain import gain_is_large
from ..two_phases.geometry import y
from ..two_phases.without_bias import WITHOUT_BIAS, A, B
from .printed_drift import PRINTED_HYPOTHESES, PRINTED_PROOF, PRINTED_SETTING, WHERE_X_IS_LARGER

_BEST_BEND = 2 * best_angle  # which is a, since the variable `best_angle` is a/2
_INTEGER_X = abs(theta - _BEST_BEND)  # X, in a form that the proof checker knows to be an integer

# The gain is how far the distance to a window A..B of target bends falls, capped at y. By
# `gain_is_large`, its mean is at least κy. Here the window, and the bend to reach `best_theta`, are
# the best bend alone. The cap y is X.
_TOWARDS_BEST_BEND = {A: _BEST_BEND, B: _BEST_BEND, best_theta: _BEST_BEND, y: _INTEGER_X}
_GAIN = WITHOUT_BIAS.gain(bend, y).at(_TOWARDS_BEST_BEND)
_MEAN_GAIN = bend.mean(_GAIN)
_ANGLE_STAYS = angle.mean(stays(angle))


# The drift of X is at least the mean gain times the chance that the angle stays.
@lemma("The bend moves alone")
def _bend_moves_alone() -> Theorem:
    """In the box the loss is the larger error, which is X. So no accepted offspring has a larger X,
    and one is accepted if its X is smaller and its angle stays."""
    is_in_box = algebra([r >= 1, f > 1 - c], L < a, L)
    is_accepted = BINA.of_child(L) <= L
    gain_alone = _GAIN * stays(angle)
    one_offspring = have(
        [*PRINTED_HYPOTHESES, BINA.of_child(BINA.on_grid)],
        implies(gain_alone > 0, is_accepted)
        & implies(is_accepted, BINA.of_child(X) <= X - gain_alone),
        is_in_box,
        box(WITHOUT_BIAS),  # L < a iff X, Y < a, and then L = max(X, Y)
        box(WITHOUT_BIAS).at(TO_CHILD),
    )
    then = X - BINA.next(X) >= _MEAN_GAIN * _ANGLE_STAYS
    return for_every_offspring(BINA, PRINTED_HYPOTHESES, then, one_offspring)


# The mean gain times the chance that the angle stays is at least X/(8H).
@lemma("The gain and its chance")
def _gain_and_chance() -> Theorem:
    """The bend gains κX = X/(4H) on average, and the angle stays with a chance of at least 1/2."""
    bend_gains = have(
        PRINTED_HYPOTHESES,
        _MEAN_GAIN >= kappa * _INTEGER_X,
        gain_is_large(WITHOUT_BIAS, bend).at(_TOWARDS_BEST_BEND),
        range_of_a(),  # 0 < a ≤ r/2
    )
    factors = [bend_gains.then, _ANGLE_STAYS >= 1 - p, H > 0, _INTEGER_X == X, X >= 0, p == HALF]
    then = _MEAN_GAIN * _ANGLE_STAYS >= X / (8 * H)
    bounds_multiply = algebra(factors, then, H, X, _INTEGER_X)
    return have(
        PRINTED_HYPOTHESES,
        then,
        bounds_multiply,
        bend_gains,
        chance_to_stay(angle),  # is at least 1 − p
        harmonic_facts(),  # H ≥ 1
    )


_BEND_DRIFT = Statement(
    given=PRINTED_HYPOTHESES,
    then=X - BINA.next(X) >= X / (8 * H),
    covers=[*ANY_STATE, a == 2 * best_angle, 2 * p == 1, f > 1 - c, 2 * theta <= r, X > Y],
    # `cases` lists test values, which need not meet `given`. `EVERY_STATE` is all φ, θ in 0..r.
    cases={r: [4, 8], c: [QUARTER, HALF], p: [0, HALF], best_angle: [a / 2], **EVERY_STATE},
)


@claim("theorem-3.4-bend-drift-corrected", source=PRINTED_PROOF, formula=_BEND_DRIFT)
def corrected_bend_drift(effort: Effort) -> Finding:
    """At the rate 1/2, where f > 1 − c, the bend is at most π/2 and X > Y, the bend's error X has
    drift at least X/(8H).

    The grid must hold the optimum.
    """
    sizes = effort.pick(quick="8,16,32", standard="8,16,24,32,64", deep="8,16,24,32,64,128,256")
    # The exact drift in each state of the hypotheses, at c = 1/2 (`PRINTED_SETTING`) and c = 1/4.
    # In `at_least`, Z stands for the potential X.
    drifts = [
        effort.drift(setting, sizes, potential="X", where=WHERE_X_IS_LARGER, at_least="Z/(8H)")
        for setting in (PRINTED_SETTING, replace(PRINTED_SETTING, problem="quarter"))
    ]
    proof = effort.prove(_bend_moves_alone(), _gain_and_chance())
    return proof.backed_by(*(effort.judge(drift) for drift in drifts))
