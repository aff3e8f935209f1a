"""From the drift with the points fixed to a time that is linear in r.

A neuron's angle φ lives on a cycle of r values, and moves by ±1 with the chance p. Iteration t
selects by the mistakes on the first t *points* of a random sequence ω on the circle. ξ is the
angle's distance from the optimum, and L = 2ξ is r times the loss. The target is L ≤ 1.

For a fixed ω, the potential Φ falls by p/2 on average from iteration r on, while the event ℰ holds:
that the step onto the target would be accepted. σ is the last iteration in which ℰ fails, and Φ is
at most Γ. So the time is at most r + σ + 2Γ/p, and it remains to bound the means of σ and Γ over ω.

    GAMMA, DEPTHS     Γ and n = ⌊r/2⌋. Γ is the sum of n weights h on each side, less n
    weight of φ       how many angles from φ outwards have as many mistakes on r points as φ has
    SIDE, ON_SIDE     the side ±1 of the optimum on which φ lies, and that φ lies on the side s
    INNER             the neighbour of φ towards the optimum
    ON_GRID           that 0 ≤ φ ≤ r. OFF_TARGET adds r ≥ 2 and ξ > 1/2
    folded arc        the two opposite arcs that an angle gets wrong, which are one modulo π

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then)           proves a nonlinear fact of real numbers
    times(w > 0, u <= v)           multiplies two inequalities, here to w·u ≤ w·v
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with 0, or with
                                   partial(k) − partial(k − 1), which telescopes
    argue(title, words, …)         asserts a statement in prose, to be tested on its `cases`
    known(title, …)                states a textbook theorem at these arguments
    fact.at({u: v}), fact.then     are the fact (or a term) with v for u, and its conclusion
"""

from fractions import Fraction
from functools import partial

from neurodrift.theory import (
    Function, Statement, Theorem, algebra, all_of, argue, either, greatest, have, known, lemma, p,
    positive_inverse, power, r, sum_over, term_by_term, times, whole_numbers,
)  # fmt: skip

from ..online_half.cases import (
    IS_SMALL, SIMULATED_SIZES, SIMULATED_STARTS, SOME_ANGLES, resolutions_up_to,
)  # fmt: skip
from ..online_half.distance import cite_distance_formula, xi
from ..online_half.numbers import last_refusal, local_law, mean_last_refusal, time_left
from ..online_half.points import ON_SIDE, SIDE, folding, inward_is_accepted, omega, s, t
from ..online_half.walks import DECAY, base, down, last_visit, last_visit_is_early, up
from ..shared.constants import HALF
from ..shared.symbols import phi
from ..theorem_4_1.symbols import HYPOTHESES, INNER, TIME, TIME_IS_FINITE
from .drift import drift_of_potential
from .numbers import sample_mean_of_gamma
from .potential import DEPTHS, OFF_TARGET, POTENTIAL, i, potential_in_range

UPPER_BOUND = TIME <= 3 * r + 4 * r / (3 * p)


# To the solver a `Function` is arbitrary. Its third argument computes it, to test the prose steps.
_SIGMA = Function(
    r"\sigma",
    "the last iteration in which ℰ fails for some angle off the target, or 0 if there is none",
    last_refusal,
)(omega, r)
_MEAN_SIGMA = Function(r"\bar{\sigma}", "the mean of σ over the points ω", mean_last_refusal)(r)
_MEAN_GAMMA = Function(r"\bar{\Gamma}", "the mean of Γ over the points ω", sample_mean_of_gamma)(r)
_TIME_LEFT = Function(
    "R_{<4>}(<5>)",
    "Rₜ(φ) is the expected number of further iterations until ξ ≤ 1/2, if the angle is φ after "
    "iteration t and the points are ω",
    partial(time_left, local_law),
)(omega, r, p, HALF, t, phi)
# Test values for p. From r = 100 on only 1 meets the hypotheses, and its runs are the shortest.
_RATES = [either(r < 100, HALF, 0), 1]


def _time_with_points_fixed() -> Theorem:
    """Argue in prose that, after max(r, σ) iterations, at most 2Φ/p more are expected."""
    statement = Statement(
        given=[*HYPOTHESES, t >= r, t >= _SIGMA],
        then=_TIME_LEFT <= 2 * POTENTIAL / p,
        cases={
            r: [7, 10, 12, *resolutions_up_to(204, draws=0)],
            p: _RATES,
            omega: whole_numbers(0, either(IS_SMALL, 2, 0)),
            t: [0, r, greatest(r, _SIGMA)],  # the first two test that each hypothesis is there
            phi: SOME_ANGLES,
        },
    )
    words = (
        "The points are independent of the mutations, so with ω fixed the mutations keep their "
        "law, and σ and Φ are fixed too. In every later iteration ℰ holds, by the choice of σ. So "
        "Φ, which is never negative, falls by at least p/2 in expectation in every state off the "
        "target, and the additive drift theorem applies."
    )
    return argue(
        "The time with the points fixed",
        words,
        statement,
        drift_of_potential(),
        potential_in_range(),
        assumes=("The additive drift theorem",),
    )


# The step onto the target stays on its side, or else it leads from ξ = 3/4 to ξ = 1/4.
@lemma("The step across the optimum")
def _step_across_optimum() -> Theorem:
    """A step onto the target stays on its side, and so is accepted, with one exception. If r is
    odd, one angle has the distance 3/4, and its inner neighbour lies on the other side."""
    inner_xi = xi.at({phi: INNER})
    stays_on_side = ON_SIDE.at({phi: INNER}).at({s: SIDE}) & (inner_xi <= xi)
    crosses = (xi == Fraction(3, 4)) & (inner_xi == Fraction(1, 4))
    return have([OFF_TARGET, inner_xi <= HALF], stays_on_side | crosses)


# The inner angle's mistakes less the outer one's are a random walk, with these chances of ±1.
# They are the losses 2ξ/r at the distances 1/4 and 3/4, as no point is a mistake of both angles.
# `last_visit(1, up, down)` is the mean of the last time at which the walk is at 1 or above.
_WALK = {up: 1 / (2 * r), down: 3 / (2 * r)}


def _refusals_are_visits() -> Theorem:
    """Argue in prose that σ is at most the last time at which a random walk is above 0."""
    statement = Statement(
        given=[r >= 2],
        then=_MEAN_SIGMA <= last_visit(1, up, down).at(_WALK),
        cases={r: [2, 3, 5, 8, 9, *resolutions_up_to(20_000, draws=8)]},
    )
    words = (
        "Only the step from the distance 3/4 across the optimum can be refused, and at most one "
        "angle has that distance. The folded arcs of the two angles are disjoint. A point is a "
        "mistake of the inner one with the chance 1/(2r), and of the outer one with the chance "
        "3/(2r). So the difference of their mistakes is such a walk, and the step is refused just "
        "when it is at 1 or above."
    )
    return argue(
        "Refusals are visits of a walk",
        words,
        statement,
        _step_across_optimum(),
        inward_is_accepted(),
        folding(),  # an angle's mistakes are the points on its folded arc
    )


# The mean of σ is at most 2r. For any `base` z > 1, `last_visit_is_early` bounds the walk's last
# visit by 1/(zγ), where γ (`DECAY`) is down · (1 − 1/z) − up · (z − 1) and must be positive.
@lemma("The refusals end")
def _refusals_end() -> Theorem:
    """Take z = 2. Then γ = 1/(4r)."""
    walk = _WALK | {base: 2}
    decay = DECAY.at(walk)
    constants_fit = algebra(
        r >= 2, all_of(1 / r > 0, 2 / r <= 1, decay > 0, 1 / (2 * decay) == 2 * r)
    )
    return have(
        r >= 2,
        _MEAN_SIGMA <= 2 * r,
        _refusals_are_visits(),
        last_visit_is_early().at(walk),
        constants_fit,
    )


_SEVENTH = Fraction(1, 7)  # a little more than exp(−2)
_SERIES = sum_over(i, 1, DEPTHS, power(_SEVENTH, i))


def _empty_runs_are_short() -> Theorem:
    """Argue in prose that the mean of Γ is at most n + 2n · (1/7 + 1/7² + … + 1/7ⁿ)."""
    statement = Statement(
        given=[r >= 2],
        then=_MEAN_GAMMA <= DEPTHS + 2 * DEPTHS * _SERIES,
        cases={r: [2, 7, 12, *resolutions_up_to(5000, draws=6)]},
    )
    words = (
        "Γ is n, plus h − 1 for each of 2n weights. A weight counts the angle i steps farther out "
        "just if none of the first r points falls into a folded arc with the share 2i/r. That has "
        "the chance (1 − 2i/r)ʳ ≤ exp(−2i) ≤ (1/7)ⁱ. Now add up these chances."
    )
    assumes = ("The linearity of expectation", "The inequality 1 + x ≤ exp x")
    return argue("Runs of empty cells are short", words, statement, assumes=assumes)


# The mean of Γ is at most 2r/3.
@lemma("The mean of the potential")
def _mean_of_gamma() -> Theorem:
    """The series is geometric, and at most 1/6."""
    laws_of_powers = [
        known("The laws of powers", _SEVENTH, exponent) for exponent in (i - 1, DEPTHS)
    ]
    series_is_small = term_by_term(
        r >= 2,
        _SERIES <= Fraction(1, 6),
        *laws_of_powers,
        partial=lambda last: -power(_SEVENTH, last) / 6,  # the series up to `last`, less 1/6
    )
    multiplied_by_n = times(DEPTHS >= 0, series_is_small.then)
    return have(
        r >= 2, _MEAN_GAMMA <= 2 * r / 3, _empty_runs_are_short(), series_is_small, multiplied_by_n
    )


def _mean_over_points() -> Theorem:
    """Argue in prose that the time is at most the mean of r + σ + 2Γ/p over the points."""
    statement = Statement(
        given=HYPOTHESES,
        then=TIME_IS_FINITE & (TIME <= r + _MEAN_SIGMA + 2 * _MEAN_GAMMA / p),
        cases={r: [7, 12, *SIMULATED_SIZES], p: _RATES, phi: SIMULATED_STARTS},
    )
    words = (
        "Wait for max(r, σ) ≤ r + σ iterations. Wherever the angle is then, at most 2Γ/p more are "
        "expected, and ξ ≤ 1/2 means L ≤ 1. Now take the mean over ω. Both means on the right are "
        "finite."
    )
    means_are_finite = [_refusals_end(), _mean_of_gamma()]
    return argue(
        "The mean over the points",
        words,
        statement,
        _time_with_points_fixed(),
        potential_in_range(),
        cite_distance_formula(),  # L = 2ξ
        *means_are_finite,
        assumes=("The law of total expectation",),
    )


# From every start, the expected time is finite and at most 3r + 4r/(3p).
@lemma("The upper bound")
def upper_bound() -> Theorem:
    """Put in the bounds on the two means."""
    divided_by_p = [times(1 / p > 0, _mean_of_gamma().then), positive_inverse(p)]
    return have(
        HYPOTHESES,
        TIME_IS_FINITE & UPPER_BOUND,
        _mean_over_points(),
        _refusals_end(),
        _mean_of_gamma(),
        *divided_by_p,
    )
