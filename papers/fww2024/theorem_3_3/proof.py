"""The proof of Theorem 3.3: with the optimal angle, the bend's height has multiplicative drift.

`FIXED_ANGLE` is the (1+1) algorithm BINA with the neuron's angle held at its optimum, so that only
the bend θ in 0..r evolves. The bend is optimal at a = cr, where c is the problem's share of the
circle, and X = |θ − a| is its error. L is r times the loss, and a run ends once L ≤ t. Some bend θ*
must reach that target. The whole numbers within t of a form the *window* A..B (`IS_WINDOW`), and
the bend's *height* is its distance to the window.

p is the mutation rate, H the r-th harmonic number, and κ = p/(2H) the chance of the step +1.

    WITHOUT_BIAS.gain     the *gain*: how far the height falls in the offspring, or 0 if it does
                          not. It is capped at a variable y, here set to the whole height
    gain_is_large(…)      the fact that the mean gain is at least κy, for 0 ≤ y ≤ the height
    bend.mean(x)          the mean of x over a mutation, whose result is `bend.child`
    FIXED_ANGLE.next(x)   the mean of x after one iteration, selection included
    FIXED_ANGLE.on_grid   0 ≤ θ ≤ r
    range_of_a()          the fact that 0 < a < r

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `for_every_offspring` derives an inequality
of means from the same one for each single offspring. `multiplicative_drift` applies that theorem:
it bounds the expected time to a target, given a drift of the potential in proportion to its value.
docs/reference/theory.md explains all steps.
"""

from neurodrift.theory import (
    FIXED_ANGLE, H, Theorem, a, algebra, all_of, bend, c, for_every_offspring, harmonic_facts, have,
    implies, kappa, lemma, ln, multiplicative_drift, p, r,
)  # fmt: skip

from ..loss_formula.two_arcs import centre, cite_loss_formula, width
from ..shared.harmonic_numbers import harmonic_is_like_ln
from ..shared.symbols import X, best_theta, range_of_a, t, theta
from ..two_phases.gain import gain_is_large
from ..two_phases.geometry import y
from ..two_phases.without_bias import ENDS_OF_WINDOW, IS_WINDOW, WITHOUT_BIAS

L = FIXED_ANGLE.loss
_HEIGHT = WITHOUT_BIAS.height(bend)
_DRIFT = _HEIGHT - FIXED_ANGLE.next(_HEIGHT)

HYPOTHESES = (r >= 1, c > 0, c < 1, p > 0, p <= 1)
_TARGET_IS_REACHABLE = all_of(FIXED_ANGLE.on_grid, X <= t).at({theta: best_theta})
_GIVEN = all_of(*HYPOTHESES, _TARGET_IS_REACHABLE, IS_WINDOW)
_IN_ANY_STATE = [_GIVEN, FIXED_ANGLE.on_grid]
BOUND = 2 * H * (1 + ln(r)) / p
FACTOR = 8 / p  # of ln² r


# L = X at every bend.
@lemma("The loss at the optimal angle")
def loss_is_error() -> Theorem:
    """The two arcs have the same centre, so they differ by the bend's error at each end."""
    # The loss formula is for an arc `centre` ± `width`. The neuron's is a ± θ and the problem's
    # a ± a, which gives L = min(X, θ + a, 2r − θ − a). As θ and a lie in [0, r], X is the least.
    formula = cite_loss_formula({centre: a, width: theta})
    return have([r >= 1, c > 0, c < 1, FIXED_ANGLE.on_grid], L == X, formula, range_of_a())


# The height has a drift of at least κ times itself.
@lemma("The drift of the height")
def _drift_of_height() -> Theorem:
    """The height grows with the error. So an offspring with a lower height is accepted, and one
    with a greater height is not. The drift is the whole gain."""
    mean_gain = bend.mean(WITHOUT_BIAS.gain(bend, _HEIGHT))
    losses_are_errors = [loss_is_error(), loss_is_error().at({theta: bend.child})]
    drift_is_the_gain = for_every_offspring(
        FIXED_ANGLE, _IN_ANY_STATE, _DRIFT >= mean_gain, *losses_are_errors
    )
    return have(
        _IN_ANY_STATE,
        _DRIFT >= kappa * _HEIGHT,
        drift_is_the_gain,
        gain_is_large(WITHOUT_BIAS, bend).at({y: _HEIGHT}),  # its mean is at least κ · height
        *WITHOUT_BIAS.height_follows_error(best_theta, theta),  # θ* has the height 0
    )


def time_bound() -> Theorem:
    """Prove that the expected time to L ≤ t is at most 2H(1 + ln r)/p, if some bend has L ≤ t."""
    scale = 2 * H / p
    drift_is_multiplicative = algebra(
        [H > 0, p > 0, _drift_of_height().then], scale * _DRIFT >= _HEIGHT, H, _HEIGHT
    )
    height_in_range = have(
        _IN_ANY_STATE,
        all_of(_HEIGHT <= r, implies(L > t, _HEIGHT >= 1)),
        loss_is_error(),
        *WITHOUT_BIAS.height_follows_error(best_theta, theta),
    )
    scale_is_positive = algebra([H > 0, p > 0], scale > 0, H)
    for_any_window = multiplicative_drift(
        FIXED_ANGLE,
        _GIVEN,
        L <= t,  # the target
        _HEIGHT,  # the potential, followed by the facts that the drift theorem needs
        _drift_of_height(),
        drift_is_multiplicative,
        height_in_range,
        scale_is_positive,
        harmonic_facts(),  # H ≥ 1
        scale=scale,  # the inverse of the relative drift
        largest=r,  # of the potential's values
    )
    return for_any_window.at(ENDS_OF_WINDOW)  # A = ⌈a − t⌉ and B = ⌊a + t⌋


# From r = 4 on, the bound is at most 8 ln² r/p.
@lemma("The order of the bound")
def order_of_bound() -> Theorem:
    """There both H and 1 + ln r are at most 2 ln r."""
    then = (FACTOR > 0) & (BOUND <= FACTOR * ln(r) ** 2)
    by_algebra = algebra([p > 0, ln(r) >= 1, H <= 2 * ln(r)], then, H)
    return have([r >= 4, p > 0], then, by_algebra, harmonic_is_like_ln())
