"""Section 4: the mean and the law of one gap between t uniform points on the circle.

A *gap* is the arc between two neighbouring points. Lengths are in radians, and a (`size`) is any
length. A `@refutation` is a statement of the paper that is expected to fail.

    mean_gap(t, k)   the mean of the k-th gap
    gap_tail(t, a)   the chance that a given gap is at least a
    ON_CIRCLE        that 0 ≤ a ≤ 2π
    CHANCE_TO_MISS   1 − a/2π, the chance that a point misses a given arc of the length a

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then)           proves a nonlinear fact of real numbers
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with 0, or with
                                   partial(k) − partial(k − 1), which telescopes
    rewrite(term, {u: v})          states that v may replace u in the term, if u = v
    known(title, …)                states a textbook theorem at these arguments
    induction(t, 1, formula, …)    proves the formula for all t ≥ 1, by induction from the facts
    argue(title, words, …)         asserts a statement in prose, to be tested on its `cases`
"""

from fractions import Fraction
from typing import Any

from neurodrift import Effort, Finding, claim, for_all, theory
from neurodrift.theory import (
    Statement, Theorem, algebra, argue, have, implies, induction, known, lemma, log_spread, pi,
    power, rewrite, sum_over, term_by_term, value, whole_numbers,
)  # fmt: skip

from ..shared.refutations import refutation, search_counterexample
from ..shared.sines import bounds_on_pi
from ..shared.type_names import Case, Comparison
from .numbers import survival_by_volume
from .symbols import (
    CHANCE_TO_MISS, MANY_COUNTS, ON_CIRCLE, PROSE_CASES, TEST_CASES, TEST_COUNTS, TEST_SIZES,
    gap_tail, k, mean_gap, size, t,
)  # fmt: skip

_EVERY_GAP = {t: TEST_COUNTS, k: whole_numbers(0, t + 1)}
_SOME_GAPS = {t: MANY_COUNTS, k: log_spread(1, t, draws=5)}
# A sum over all t gaps costs t integrals, so it is tested on fewer points.
_COUNTS_FOR_SUMS = [*TEST_COUNTS, log_spread(7, 500, draws=5)]
_SHARES_OF_CIRCLE = [Fraction(1, 2), Fraction(1, 4), Fraction(1, 10)]


# t times the mean of any one gap is 2π.
@lemma("The circle is t mean gaps")
def _circle_is_t_mean_gaps() -> Theorem:
    """Each of the t terms of the sum is the mean of the first gap."""
    first_gap = mean_gap(t, 1)
    all_gaps = sum_over(k, 1, t, mean_gap(t, k))
    gaps_are_alike = argue(
        "The gaps are alike",
        "Renumbering the points does not change their law, so we may count from a random one of "
        "them. Then the k-th gap is a random one of the t gaps, whatever k is.",
        Statement(given=[k >= 1, k <= t], then=mean_gap(t, k) == first_gap, cases=_SOME_GAPS),
    )
    gaps_fill_circle = argue(
        "The gaps fill the circle",
        "They add up to 2π in every sample, so their means do too.",
        Statement(given=[t >= 1], then=all_gaps == 2 * pi, cases={t: _COUNTS_FOR_SUMS}),
        assumes=["The linearity of expectation"],
    )
    sum_is_t_first_gaps = [
        term_by_term(t >= 1, direction, gaps_are_alike, partial=lambda count: count * first_gap)
        for direction in (all_gaps <= t * first_gap, all_gaps >= t * first_gap)
    ]
    return have(
        [k >= 1, k <= t],
        t * mean_gap(t, k) == 2 * pi,
        gaps_are_alike,
        gaps_fill_circle,
        rewrite(t * mean_gap(t, k), {mean_gap(t, k): first_gap}),
        *sum_is_t_first_gaps,
    )


_GAP_MEAN = Statement(given=[k >= 1, k <= t], then=mean_gap(t, k) == 2 * pi / t, cases=_EVERY_GAP)


@claim("gap-mean", source="Section 4", formula=_GAP_MEAN)
def gap_mean(effort: Effort) -> Finding:
    """Among t uniform points, a gap has mean 2π/t."""
    divided_by_t = algebra([t >= 1, _circle_is_t_mean_gaps().then], mean_gap(t, k) == 2 * pi / t)
    return effort.prove(_circle_is_t_mean_gaps(), divided_by_t).backed_by(
        # The gap's first moment, as a share of the circle.
        for_all(t=range(1, 50), holds=lambda t: (theory.gap_moment(t, 1), "==", Fraction(1, t)))
    )


_PRINTED_LAW = Statement(
    given=[t >= 2, ON_CIRCLE],
    then=gap_tail(t, size) == power(CHANCE_TO_MISS, t),
    cases={t: [2, 3], size: [0, pi]},
)


@refutation(
    "gap-law",
    source="Section 4",
    fault="a misprint",
    effect="Harmless: the exponent is t − 1.",
    formula=_PRINTED_LAW,
)
def printed_gap_law(effort: Effort) -> Finding:
    """Among t uniform points, a gap is at least a with probability (1 − a/2π)^t.

    Here a/2π is called the share.
    """

    def case(**values: Any) -> Case:
        """Return the values of t and a, for a number of points `t` and a `share` of the circle."""
        return {t: values["t"], size: values["share"] * value(2 * pi, {})}

    sides = ("the probability", "(1 − share)^t")
    return search_counterexample(_PRINTED_LAW, sides, case, t=range(2, 7), share=_SHARES_OF_CIRCLE)


GAP_LAW = Statement(
    given=[t >= 1, ON_CIRCLE],
    then=gap_tail(t, size) == power(CHANCE_TO_MISS, t - 1),
    cases=TEST_CASES,
)


# For t ≥ 1, a given gap is at least a with the chance (1 − a/2π)^(t − 1).
@lemma("Point by point")
def _law_by_induction() -> Theorem:
    """By induction on t."""
    one_point = argue(
        "One point",
        "The gap from a single point to itself is the whole circle.",
        Statement(given=[ON_CIRCLE], then=gap_tail(1, size) == 1, cases={size: TEST_SIZES}),
    )
    recurrence = gap_tail(t + 1, size) == CHANCE_TO_MISS * gap_tail(t, size)
    one_more_point = argue(
        "One more point",
        "A gap is still at least a just if it was so before, and the new point misses the stretch "
        "of length a at its start. The new point is uniform, and independent of the others.",
        Statement(given=[t >= 1, ON_CIRCLE], then=recurrence, cases=PROSE_CASES),
    )
    return induction(
        t,
        1,
        implies(ON_CIRCLE, GAP_LAW.then),
        one_point,
        one_more_point,
        rewrite(
            CHANCE_TO_MISS * gap_tail(t, size), {gap_tail(t, size): power(CHANCE_TO_MISS, t - 1)}
        ),
        known("The laws of powers", CHANCE_TO_MISS, t - 1),
        algebra([pi > 0, size <= 2 * pi], CHANCE_TO_MISS >= 0),
        bounds_on_pi(),
    )


@claim("gap-law-corrected", source="Section 4", formula=GAP_LAW)
def corrected_gap_law(effort: Effort) -> Finding:
    """Among t uniform points, a gap is at least a with probability (1 − a/2π)^(t − 1)."""

    def integral_is_formula(t: int, share: Fraction) -> Comparison:
        return survival_by_volume(t, share), "==", theory.gap_survival(t, share)

    return effort.prove(_law_by_induction()).backed_by(
        for_all(integral_is_formula, t=range(2, 7), share=_SHARES_OF_CIRCLE)
    )
