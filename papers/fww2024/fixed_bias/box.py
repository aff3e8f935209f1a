"""A fixed bias, the geometry: how the arc grows with the bend, and the box where f > 1 − c.

The algorithm `BIASED_BINA` evolves a neuron with the bias b. That has two genes in 0..r
(`on_grid`), `angle` and `bend`, with the values φ and θ. The neuron calls an arc of the circle
positive, and should match the problem's arc, whose share of the circle is c. f is its fitness, and
L = r(1 − f). `HYPOTHESES` are r ≥ 1, 0 < c ≤ 1/2 and 0 < p < 1 for the mutation rate p. They give
0 < a ≤ r/2 (`range_of_a`) for a = cr.

In units of π, the neuron has the angle α = 2φ/r and the bend β = θ/r, and its arc has the
half-width W(β) = β − arcsin(b sin πβ)/π (`HALF_WIDTH`). In units of π/r, the arc has the centre 2φ
and the half-width w(θ) = r·W(θ/r), which are the *positions* of the two genes. The problem's arc
has the centre a and the half-width a. The *box* is the set of states with L < a. u and v are values
of a gene, and a *step* of a gene raises its value by 1.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `times` multiplies two inequalities.
`unfold` splits off a sum's last term. `rewrite` replaces parts of a term by their equals.
`induction(v, start, formula, *facts)` proves the formula for all v ≥ start. `argue` takes a step in
prose on trust, and tests its statement on the `cases`. docs/reference/theory.md explains all steps.
"""

from fractions import Fraction
from functools import cache

from neurodrift.theory import (
    BIASED_BINA, Gene, Statement, Term, Theorem, a, algebra, all_of, angle, argue, b, bend, c, cite,
    define, greatest, have, implies, indicator, induction, integer, lemma, positive_inverse, r,
    real, rewrite, sum_over, times, unfold,
)  # fmt: skip

from ..loss_formula.with_bias import HALF_WIDTH, LOSS, LOSS_FORMULA
from ..shared.symbols import HYPOTHESES, alpha, beta, phi, range_of_a, theta

L = BIASED_BINA.loss
BIAS_IS_INSIDE = (b > -1, b < 1)
SETTING = define(
    r"\mathcal{S}",
    "the theorem's hypotheses on r, c, p and b",
    all_of(*HYPOTHESES, *BIAS_IS_INSIDE),
)
slope = define(r"\lambda", "the least rate at which the arc grows with the bend", 1 - abs(b))


def _half_width(real_bend: Term | int) -> Term:
    """Return W at this bend, in units of π."""
    return HALF_WIDTH.at({beta: real_bend})


_later_beta = real(r"\beta'", "a second bend, in units of π")
_GROWTH = _half_width(_later_beta) - HALF_WIDTH
_SLOPE = Statement(
    given=[*BIAS_IS_INSIDE, beta <= _later_beta],
    then=all_of(
        _half_width(0) == 0,
        _half_width(1) == 1,
        _GROWTH >= (1 - abs(b)) * (_later_beta - beta),
        _GROWTH <= (1 + abs(b)) * (_later_beta - beta),
    ),
    # Both bounds are nearly attained over the short distance from the bends 0 and 1.
    cases={
        b: [Fraction(percent, 100) for percent in (-99, -50, 0, 30, 90, 99)],
        beta: [Fraction(eighths, 8) for eighths in range(-1, 9)],
        _later_beta: [beta + Fraction(1, 1000), beta + Fraction(1, 8), 1],
    },
)
_SLOPE_IS_BOUNDED = argue(
    "The slope of the half-width",
    "The sine vanishes at 0 and at π, which gives the two values. The derivative of W is "
    "1 − b cos(πβ)/√(1 − b² sin²(πβ)). As b² < 1, the root is positive and at least |cos(πβ)|. So "
    "the derivative lies between 1 − |b| and 1 + |b|, and by the mean value theorem so does every "
    "difference quotient.",
    _SLOPE,
    assumes=("The mean value theorem",),
)

u = integer("u")
v = integer("v")
_step = integer("k")
_ADDED_BY_STEP = r * (_half_width(_step / r) - _half_width((_step - 1) / r))
# To the solver a sum is a function of v, so it knows that equal bends have equal widths. It would
# not know that of r·W(v/r), which it multiplies out.
_WIDTH = define(
    "w(<v>)",
    "the arc's half-width at the bend v, in units of π/r: what the first v steps add to it",
    sum_over(_step, 1, v, _ADDED_BY_STEP),
)


def position(gene: Gene, value: Term | int) -> Term:
    """Return the arc's centre for a value of the angle, or its half-width for one of the bend."""
    at_v = _WIDTH if gene is bend else 2 * v
    return at_v.at({v: value})


def error(gene: Gene, value: Term) -> Term:
    """Return how far the gene's position at this value is from the optimum a."""
    return abs(position(gene, value) - a)


def is_near(gene: Gene, value: Term) -> Term:
    """Return the condition that the gene's error at this value is below a."""
    return (position(gene, value) > 0) & (position(gene, value) < 2 * a)


# The sum that defines w(v) is r·W(v/r). So w(0) = 0 and w(r) = r.
@lemma("The half-width on the grid")
def _width_on_grid() -> Theorem:
    """The sum telescopes."""
    sum_is_half_width = _WIDTH == r * _half_width(v / r)
    at_zero = _half_width(0)
    at_one = _half_width(1)
    values_at_the_ends = [
        _SLOPE_IS_BOUNDED.at({beta: 0, _later_beta: 0}),
        algebra(at_zero == 0, r * at_zero == 0, at_zero),
        algebra(at_one == 1, r * at_one == r, at_one),
        rewrite(r * _half_width(r / r), {r / r: 1}),
    ]
    sum_unfolds = [unfold(position(bend, 0)), unfold(position(bend, v + 1))]
    sum_telescopes = induction(
        v, 0, implies(SETTING, sum_is_half_width), *sum_unfolds, *values_at_the_ends
    )
    return have(
        [SETTING, v >= 0],
        all_of(sum_is_half_width, position(bend, 0) == 0, position(bend, r) == r),
        sum_telescopes,
        sum_telescopes.at({v: r}),
        *sum_unfolds,
        *values_at_the_ends,
    )


# For 0 ≤ u ≤ v, w(v) − w(u) lies between λ(v − u) and 2(v − u).
@lemma("The growth of the half-width")
def _width_grows() -> Theorem:
    """A step of the bend raises β by 1/r. So each term of the sum is from λ to 1 + |b| < 2."""
    before = (_step - 1) / r
    after = _step / r
    slope_over_step = _SLOPE_IS_BOUNDED.at({beta: before, _later_beta: after})
    step_adds = (_ADDED_BY_STEP >= slope) & (_ADDED_BY_STEP <= 2)
    multiplied_by_r = algebra(
        [r >= 1, abs(b) <= 1, slope_over_step.then],
        step_adds,
        _half_width(before),
        _half_width(after),
    )
    one_step = have(SETTING, step_adds, slope_over_step, multiplied_by_r, positive_inverse(r))

    added = position(bend, v) - position(bend, u)
    then = (added >= slope * (v - u)) & (added <= 2 * (v - u))
    steps_add_up = induction(
        v,
        u,
        implies([SETTING, u >= 0], then),
        unfold(position(bend, v + 1)),
        one_step.at({_step: v + 1}),
    )
    return have([SETTING, u >= 0, u <= v], then, steps_add_up)


def spacing(gene: Gene, lower: Term | int, higher: Term | int) -> Theorem:
    """Prove that from `lower` to `higher`, the position rises by λ to 2 times their difference.

    λ is `slope`, and the fact assumes 0 ≤ lower ≤ higher. It also says that the position is 0 at
    the value 0, and at least 2a at the value r.
    """
    return _spacing_from_u_to_v(gene).at({u: lower, v: higher})


@cache
def _spacing_from_u_to_v(gene: Gene) -> Theorem:
    """Prove `spacing` once, for any values u ≤ v."""
    apart = position(gene, v) - position(gene, u)
    then = all_of(
        position(gene, 0) == 0,
        position(gene, r) >= 2 * a,
        apart >= slope * (v - u),
        apart >= slope * indicator(u < v),
        apart <= 2 * (v - u),
    )
    facts = [times(slope > 0, v - u >= 0), times(slope > 0, v - u >= 1), times(slope <= 2, v >= u)]
    if gene is bend:
        facts += [_width_on_grid(), _width_grows()]
    return have([SETTING, u >= 0, u <= v], then, *facts, range_of_a())


@lemma("The box")
def box() -> Theorem:
    """Multiply the loss formula by r. As c ≤ 1/2, only its first case can be below a. So the states
    with L < a, that is with f > 1 − c, form a box: the arc's centre 2φ and its half-width w(θ) both
    differ from a by less than a. There the loss is the larger of these two errors. At the bend 0
    the second case is a."""
    then = all_of(
        (L < a) == (is_near(angle, phi) & is_near(bend, theta)),
        implies(L < a, L == greatest(error(angle, phi), error(bend, theta))),
        implies(theta == 0, L <= a),
    )
    neuron = {alpha: 2 * phi / r, beta: theta / r}
    # LOSS = min(max(d, |W − c|), W + c, 2 − W − c), for the distance d from α to c around the
    # circle. Its three terms are the *cases*. As 0 ≤ W ≤ 1, the last two are at least c. Another
    # claim proves this formula, and `cite` makes it a fact here.
    loss_formula = cite("loss-formula", LOSS_FORMULA).at(neuron)
    neuron_in_range = [
        times(1 / r > 0, bound) for bound in (phi >= 0, phi <= r, theta >= 0, theta <= r)
    ]

    # The formula is in units of π, and the goal in units of π/r. So tell the linear step that each
    # difference on which the cases turn keeps its sign when it is multiplied by r.
    loss = LOSS.at(neuron)
    half_width = HALF_WIDTH.at(neuron)
    differences = [loss - c, half_width - 1]
    for place in (neuron[alpha], half_width):
        differences += [place, place - 2 * c, loss - (place - c), loss + (place - c)]
    multiplied_by_r = []
    for difference in differences:
        multiplied_by_r += [times(r > 0, difference >= 0), times(r > 0, difference <= 0)]

    return have(
        [SETTING, BIASED_BINA.on_grid],
        then,
        loss_formula,
        *neuron_in_range,
        positive_inverse(r),
        *multiplied_by_r,
        _width_on_grid().at({v: theta}),
        spacing(bend, 0, theta),
        spacing(bend, theta, r),
    )
