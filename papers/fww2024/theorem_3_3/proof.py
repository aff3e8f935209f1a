"""The proof of Theorem 3.3: with the optimal angle, the bend's height has multiplicative drift.

Lengths are in units of π/r. The bend θ is optimal at a = cr, and X = |θ − a| is its error. L is r
times the loss, and a run ends once L ≤ t. Some bend θ* must reach that target. The bends that do
form the *window* A..B, and the bend's *height* is its distance to the window. p is the mutation
rate, H the r-th harmonic number, and κ = p/(2H) the chance of the step +1.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `algebra` proves a
nonlinear fact. docs/reference/theory.md explains all steps.
"""

from neurodrift.theory import (
    FIXED_ANGLE, H, Theorem, a, algebra, all_of, bend, c, for_every_offspring, harmonic_facts, have,
    implies, kappa, lemma, multiplicative_drift, p, r,
)  # fmt: skip

from ..loss_formula.two_arcs import centre, cite_loss_formula, width
from ..shared.heights import ENDS_OF_WINDOW, GAIN, HEIGHT, IS_WINDOW, gain, in_window, y
from ..shared.symbols import X, best_theta, range_of_a, t, theta

L = FIXED_ANGLE.loss
_HEIGHT = HEIGHT[bend]
_DRIFT = _HEIGHT - FIXED_ANGLE.next(_HEIGHT)

HYPOTHESES = (r >= 1, c > 0, c < 1, p > 0, p <= 1)
_TARGET_IS_REACHABLE = all_of(FIXED_ANGLE.on_grid, X <= t).at({theta: best_theta})
_GIVEN = all_of(*HYPOTHESES, _TARGET_IS_REACHABLE, IS_WINDOW)
_IN_ANY_STATE = [_GIVEN, FIXED_ANGLE.on_grid]


@lemma("The loss at the optimal angle")
def loss_is_error() -> Theorem:
    """The two arcs have the same centre, so they differ by the bend's error at each end."""
    formula = cite_loss_formula({centre: a, width: theta})
    return have([r >= 1, c > 0, c < 1, FIXED_ANGLE.on_grid], L == X, formula, range_of_a())


@lemma("The drift of the height")
def _drift_of_height() -> Theorem:
    """The height grows with the error. So an offspring with a lower height is accepted, and one
    with a greater height is not. The drift is the whole gain."""
    mean_gain = bend.mean(GAIN[bend].at({y: _HEIGHT}))
    losses_are_errors = [loss_is_error(), loss_is_error().at({theta: bend.child})]
    drift_is_the_gain = for_every_offspring(
        FIXED_ANGLE, _IN_ANY_STATE, _DRIFT >= mean_gain, *losses_are_errors
    )
    gain_is_large = gain(bend).at({y: _HEIGHT})
    return have(
        _IN_ANY_STATE,
        _DRIFT >= kappa * _HEIGHT,
        drift_is_the_gain,
        gain_is_large,
        in_window(best_theta),
    )


def time_bound() -> Theorem:
    """Prove that the time to L ≤ t is at most 2H(1 + ln r)/p, for any t that some bend attains."""
    scale = 2 * H / p
    drift_is_multiplicative = algebra(
        [H > 0, p > 0, _drift_of_height().then], scale * _DRIFT >= _HEIGHT, H, _HEIGHT
    )
    height_in_range = have(
        _IN_ANY_STATE,
        all_of(_HEIGHT <= r, implies(L > t, _HEIGHT >= 1)),
        loss_is_error(),
        in_window(theta),
        in_window(best_theta),
    )
    scale_is_positive = algebra([H > 0, p > 0], scale > 0, H)
    for_any_window = multiplicative_drift(
        FIXED_ANGLE,
        _GIVEN,
        L <= t,
        _HEIGHT,
        _drift_of_height(),
        drift_is_multiplicative,
        height_in_range,
        scale_is_positive,
        harmonic_facts(),
        scale=scale,
        largest=r,
    )
    return for_any_window.at(ENDS_OF_WINDOW)
