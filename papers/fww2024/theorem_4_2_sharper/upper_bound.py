"""Harmonic steps on online Half: from the drift with the points fixed to the time to a loss ε.

A neuron's angle φ lives on a cycle of r values, and takes a harmonic step with the chance p.
Iteration t selects by the mistakes on the first t points of a random sequence ω on the circle. ξ is
the distance from the optimum, L is r times the loss, and H the r-th harmonic number. The potential
Z is ξ, or 0 on the target L ≤ εr. After the iteration σ (`SIGMA`), which depends on ω, no long step
outwards is accepted.

    drift_of_distance()       the fact that after σ, Z falls by at least pZ/(13H) in expectation
    bad_iterations_end()      the fact that the mean of σ over ω is at most 33200/ε
    cite_distance_formula()   the fact that L = 2ξ
    MEAN_SIGMA                the mean of σ over ω
    TARGET_DISTANCE           εr/2, the largest ξ on the target
    ON_GRID                   that 0 ≤ φ ≤ r

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then, *terms)   proves a nonlinear fact, taking those terms as arbitrary reals
    times(w > 0, u <= v)           multiplies two inequalities, here to w·u ≤ w·v
    tangent(u, v)                  states that ln v ≤ ln u + (v − u)/u
    known(title, …)                states a textbook theorem at these arguments
    argue(title, words, …)         asserts a statement in prose, to be tested on its `cases`
"""

from fractions import Fraction
from functools import partial

from neurodrift.theory import (
    ONLINE_NA, Function, H, Statement, Theorem, algebra, argue, either, harmonic_facts, have, known,
    lemma, ln, p, r, tangent, times, whole_numbers,
)  # fmt: skip

from ..online_half.cases import (
    IS_SMALL, SIMULATED_SIZES, SIMULATED_STARTS, SOME_ANGLES, resolutions_up_to,
)  # fmt: skip
from ..online_half.distance import cite_distance_formula, xi
from ..online_half.numbers import harmonic_law, time_left
from ..online_half.points import ON_GRID, omega, t
from ..shared.constants import HALF, QUARTER
from ..shared.symbols import phi
from ..theorem_4_2.proof import L, epsilon
from .bad_iterations import MEAN_SIGMA, SIGMA, bad_iterations_end
from .drift import TARGET_DISTANCE, drift_of_distance

PARAMETERS_IN_RANGE = (r >= 2, p > 0, p <= 1, epsilon * r >= 2, epsilon <= 1)
HYPOTHESES = (*PARAMETERS_IN_RANGE, ON_GRID)

TIME = ONLINE_NA.time(L <= epsilon * r)
_TIME_IS_FINITE = ONLINE_NA.is_finite(L <= epsilon * r)
_TIME_AFTER_SIGMA = 13 * H * (1 + ln(1 / epsilon)) / p
UPPER_BOUND = TIME <= 33200 / epsilon + _TIME_AFTER_SIGMA

# The special case that sharpens Theorem 4.2, from a loss of O(1/ln r) to 1/ln² r.
SHARP_LOSS = 1 / ln(r) ** 2
IS_SHARP = epsilon == SHARP_LOSS
SHARP_BOUND = TIME <= 33200 * ln(r) ** 2 + 26 * H * ln(r) / p

# To the solver a `Function` is arbitrary. Its third argument computes it, to test the prose steps.
_TIME_LEFT = Function(
    "R_{<4>}(<5>)",
    "Rₜ(φ) is the expected number of further iterations until ξ ≤ εr/2, if the angle is φ after "
    "iteration t and the points are ω",
    partial(time_left, harmonic_law),
)(omega, r, p, TARGET_DISTANCE, t, phi)
# The loss 0 does not meet the hypotheses, so from r = 100 on one small loss is tested alone.
_LOSSES = [either(r < 100, QUARTER, Fraction(1, 21)), either(r < 100, HALF, 0)]


def _time_with_points_fixed() -> Theorem:
    """Argue in prose that after σ, at most 13H(1 + ln(1/ε))/p more iterations are expected."""
    statement = Statement(
        given=[*HYPOTHESES, t >= SIGMA, xi > TARGET_DISTANCE],
        then=_TIME_LEFT <= _TIME_AFTER_SIGMA,
        cases={
            r: [9, 16, *resolutions_up_to(204, draws=0)],
            p: [HALF],
            epsilon: _LOSSES,
            omega: whole_numbers(0, either(IS_SMALL, 1, 0)),
            t: [SIGMA],
            phi: SOME_ANGLES,
        },
    )
    words = (
        "The points are independent of the mutations, so with ω fixed the mutations keep their "
        "law, and σ is fixed too. In every later iteration Z falls by at least the share p/(13H) "
        "in expectation. Off the target it lies between εr/2 and r/2, whose ratio is 1/ε. So the "
        "multiplicative drift theorem applies."
    )
    assumes = ("The multiplicative drift theorem",)
    return argue(
        "The time with the points fixed", words, statement, drift_of_distance(), assumes=assumes
    )


def _mean_over_points() -> Theorem:
    """Argue in prose that the time is at most the mean of σ plus the time after σ."""
    statement = Statement(
        given=HYPOTHESES,
        then=_TIME_IS_FINITE & (TIME <= MEAN_SIGMA + _TIME_AFTER_SIGMA),
        cases={r: [9, 16, *SIMULATED_SIZES], p: [HALF], epsilon: _LOSSES, phi: SIMULATED_STARTS},
    )
    words = (
        "Wait for σ iterations. Wherever the angle is then, the time that is left is bounded as "
        "above, and ξ ≤ εr/2 means L ≤ εr. Now take the mean over ω. That of σ is finite."
    )
    return argue(
        "The mean over the points",
        words,
        statement,
        _time_with_points_fixed(),
        cite_distance_formula(),
        bad_iterations_end(),
        assumes=("The law of total expectation",),
    )


# From every start, the expected time is finite and at most 33200/ε + 13H(1 + ln(1/ε))/p.
@lemma("The upper bound")
def upper_bound() -> Theorem:
    """Put in the bound on the mean of σ."""
    epsilon_is_positive = algebra([r >= 2, epsilon * r >= 2], epsilon > 0)
    return have(
        HYPOTHESES,
        _TIME_IS_FINITE & UPPER_BOUND,
        _mean_over_points(),
        bad_iterations_end(),
        epsilon_is_positive,
    )


# For ε = 1/ln² r, the expected time is at most 33200 ln² r + 26H ln r/p.
@lemma("A loss of 1/ln² r")
def sharp_bound() -> Theorem:
    """Here 1 + ln(1/ε) is 1 + 2 ln ln r, which is less than 2 ln r."""
    ln_is_positive = have(r >= 2, ln(r) > 0, tangent(r, 1), algebra(r >= 2, (1 - r) / r < 0))
    inverse_is_square = algebra([ln(r) > 0, IS_SHARP], 1 / epsilon == ln(r) * ln(r))
    logarithm_is_small = have(
        [r >= 2, IS_SHARP],
        1 + ln(1 / epsilon) <= 2 * ln(r),
        ln_is_positive,
        inverse_is_square,
        known("The logarithm of a product", ln(r), ln(r)),
        tangent(1, ln(r)),
    )
    multiplied_by_h_over_p = [
        times(H / p > 0, logarithm_is_small.then),
        algebra([H > 0, p > 0], H / p > 0, H),
        harmonic_facts(),
    ]
    return have(
        [*HYPOTHESES, IS_SHARP],
        SHARP_BOUND,
        upper_bound(),
        ln_is_positive,
        inverse_is_square,
        logarithm_is_small,
        *multiplied_by_h_over_p,
    )
