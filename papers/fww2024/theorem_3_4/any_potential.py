"""The proof behind `drift --prove`: the drift of a user's piecewise-linear potential, for every r.

BINA is a (1+1) algorithm whose genes are a neuron's angle φ and bend θ. The potential is a formula
in the errors X = |θ − a| and Y = |2φ − a|, where a = cr for the resolution r and the problem's
share c of the circle. The proof covers the *box*, the states with L < a, where L is r times the
loss. There L = max(X, Y). A gene mutates with the chance p, so that it takes the step +1 with the
chance κ = p/(2H), where H is the r-th harmonic number.

The lemmas of Theorem 3.4 hold for any target window around a, and speak of a gene's *height*: how
far θ, or 2φ, is from that window. So do the lemmas here. Only the last step shrinks the window to
the optimum (`AT_THE_OPTIMUM`), where the heights equal the errors. m (`top`) is the larger height,
and the *gap* is the difference between the two.

There are two cases, by which gene is higher. In each, a linear program guesses the *slopes*: how
much the potential falls or rises when a height changes by 1. The proof checks the guess, and weighs
the slopes with the mean changes of the heights. In the demands on the slopes, the variables h and k
stand for the larger and the smaller height, and h' and k' for what they become in the offspring.

    WITHOUT_BIAS              has the genes' heights, and the *harm*: a height's rise up to m
    BINA.accepted             that the offspring's L is at most its parent's
    either(cond, u, v)        u if the condition holds, and else v
    gain_alone(…, limit)      the height's fall, capped at `limit`, or 0 if the other gene moves
    BINA.on_grid              that both genes are in 0..r
    best_angle                a variable for a/2, which must be a whole number
    WITHOUT_BIAS.in_box       the hypotheses of those lemmas: L < a, and the target lies in the box
    gene.mean(x)              the mean of x over the mutation of this gene
    BINA.next(x)              the mean of x after one iteration, selection included
    x.at(TO_CHILD)            x for the offspring, as is `BINA.of_child(x)`
    box_hypotheses(rate)      c ≤ 1/2, p = rate, the grid holds the optimal angle a/2, and L < a
    box(…)                    the fact that L < a iff X, Y < a, and then L = max(X, Y)
    harmonic_facts()          the facts that H ≥ 1 and κ > 0

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `for_every_offspring` derives an inequality
of means from the same one for each single offspring. docs/reference/theory.md explains all steps.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from neurodrift import Effort, Finding, claim
from neurodrift.theory import (
    BINA, Gene, H, Statement, Term, Theorem, a, algebra, all_of, angle, bend, c, define, either,
    for_every_offspring, greatest, guess, harmonic_facts, have, implies, integer, least, lemma, p,
    r, real, value,
)  # fmt: skip

from ..shared.constants import HALF, QUARTER
from ..shared.printed_symbols import best_angle
from ..shared.symbols import (
    EVERY_STATE, GENES, OTHER_GENE, TO_CHILD, L, X, Y, phi, range_of_a, theta,
)  # fmt: skip
from ..shared.type_names import Case
from ..two_phases.box import box
from ..two_phases.box_drift import acceptance, gain_alone, gain_in_box, harm_in_box, mean_gain_alone
from ..two_phases.without_bias import WITHOUT_BIAS
from .linear_potentials import AT_THE_OPTIMUM, box_hypotheses, heights_are_errors

Formula = Callable[[Term, Term], Term]  # takes the terms that stand for X and Y

_NO_SLOPES = (
    "No slopes were found that bound the potential's gains and losses. It must not rise when an "
    "error falls, and the gain of the larger error must pay for the harm of the smaller one. "
    "More weight on max(X, Y) may help."
)

_HEIGHT = {gene: WITHOUT_BIAS.height(gene) for gene in GENES}
_high = integer("h", "the larger height")
_low = integer("k", "the other height")
_new_high = integer("h'", "what h becomes")
_new_low = integer("k'", "what k becomes")


class _Goal(NamedTuple):
    """What is to be proved: in `region`, at this rate, `potential` drifts by at least `bound`/H."""

    potential: Formula
    bound: Formula
    region: Formula
    rate: Fraction

    def potential_until_target(self, bend_error: Term, angle_error: Term) -> Term:
        """Return the potential, but 0 on the target, where both errors are 0."""
        potential = self.potential(bend_error, angle_error)
        value_on_target = value(self.potential(_high, _low), {_high: 0, _low: 0})
        if value_on_target == 0:
            return potential
        return either((bend_error == 0) & (angle_error == 0), 0, potential)


class _Slopes(NamedTuple):
    """What the potential gains or loses when a height changes by 1: as unknowns, or as numbers."""

    high: Term | Fraction  # the gain when the larger height falls
    closing: Term | Fraction  # a gain on top of `high`, until the two heights meet
    low: Term | Fraction  # the gain when the smaller height falls
    harm: Term | Fraction  # the loss when the smaller height rises


class _Guess(NamedTuple):
    """The slopes for one case, and the share of the wanted bound that they give."""

    share: Fraction
    slopes: _Slopes


class _Gain(NamedTuple):
    """A way for the potential to fall: by `slope` times the fall of `gene`, capped at `limit`."""

    slope: Term | Fraction
    gene: Gene
    limit: Term


def drift_claim(
    potential: Formula, bound: Formula, region: Formula | None, rate: Fraction
) -> object:
    """Return the claim that, in the box, the potential has a drift of at least bound/H.

    The claim is for this mutation rate and for grids that hold the optimum, and leaves out the
    optimum itself. A region narrows it to a part of the box. If no slopes are found that give the
    whole bound, the claim has no formula, and its verdict is "inconclusive".
    """
    goal = _Goal(potential, bound, region or _everywhere, rate)
    z = define("Z", "the potential", goal.potential_until_target(X, Y))
    given = [*box_hypotheses(rate), L > 0]
    if region:
        given.append(region(X, Y))
    # The statement shows the name Z wherever the bound spells out the potential.
    bound_in_z = bound(X, Y).at({goal.potential_until_target(X, Y): z})
    statement = Statement(
        given=given, then=z - BINA.next(z) >= bound_in_z / H, cases=_test_cases(goal)
    )

    guesses = {}
    for higher in GENES:
        if best_guess := _guess_slopes(goal, higher):
            guesses[higher] = best_guess
    has_both_cases = len(guesses) == len(GENES)
    share = min(case.share for case in guesses.values()) if has_both_cases else 0

    @claim("drift", formula=statement if share == 1 else None)
    def check(effort: Effort) -> Finding:
        if share < 1:
            reach = f"The lemmas on gains and harms seem to give {share} of that bound."
            return Finding("inconclusive", reach if share else _NO_SLOPES)
        drifts = [_drift_of_case(goal, higher, case.slopes) for higher, case in guesses.items()]
        return effort.prove(*_from_heights_to_errors(goal, z, drifts))

    return check


def _everywhere(bend_error: Term, angle_error: Term) -> Term:
    """Return a region that holds every state."""
    return bend_error >= 0


def _test_cases(goal: _Goal) -> Case:
    """Return the values of r, c, p, φ and θ on which the statement is also tested in numbers.

    They are all states at r = 4 and 8, unless the region's state nearest to the optimum is known to
    lie outside the boxes of those grids. Then they are that state, on a grid just large enough.
    """
    bend_error, angle_error = _smallest_errors_in(goal.region)
    larger_error = max(bend_error, angle_error)
    parameters = {c: [QUARTER, HALF], p: [goal.rate], best_angle: [a / 2]}
    if larger_error < 4:  # at c = 1/2 and r = 8, the box holds the errors below a = 4
        return {r: [4, 8], **parameters, **EVERY_STATE}
    # At c = 1/2, this makes a = r/2 the least even number above the larger error.
    size = 4 * (larger_error // 2 + 1)
    state = {phi: [best_angle + angle_error // 2], theta: [a + bend_error]}
    return {r: [size], **parameters, **state}


def _smallest_errors_in(region: Formula) -> tuple[int, int]:
    """Return X and Y of the region's state that is closest to the optimum without being it.

    The distance is max(X, Y). If the region has no such state with errors below 100, the result is
    (0, 0).
    """
    is_in_region = region(_high, _low)
    errors = product(range(100), range(0, 100, 2))  # Y = |2φ − a| is even, as a is
    _optimum, *candidates = sorted(errors, key=max)
    for bend_error, angle_error in candidates:
        if value(is_in_region, {_high: bend_error, _low: angle_error}):
            return bend_error, angle_error
    return 0, 0


def _evaluate(formula: Formula, higher: Gene, high: Term, low: Term) -> Term:
    """Return the formula where the gene `higher` has the error `high`, and the other one `low`."""
    if higher is bend:
        return formula(high, low)
    return formula(low, high)


def _case_hypotheses(goal: _Goal, higher: Gene) -> Term:
    """Return the hypothesis that the state is in the region, 1 ≤ h, and k, h', k' lie in 0..h."""
    ranges = [(height >= 0) & (height <= _high) for height in (_low, _new_high, _new_low)]
    return all_of(_high >= 1, *ranges, _evaluate(goal.region, higher, _high, _low))


def _demands_on_slopes(
    potential: Formula, higher: Gene, slopes: _Slopes, rate: Fraction, bound: Term
) -> list[Term]:
    """Return the four inequalities that the slopes must meet.

    The first three bound the potential's fall from below: if the higher gene alone falls, if the
    lower gene alone falls, and for any move that takes no height above h. The last says that H
    times the resulting drift is at least `bound`.
    """
    before = _evaluate(potential, higher, _high, _low)

    def fall_to(high: Term, low: Term) -> Term:
        return before - _evaluate(potential, higher, high, low)

    gap = _high - _low
    drop = _high - _new_high
    fallen_low = least(_new_low, _low)
    high_gains = fall_to(_new_high, _low) >= slopes.high * drop + slopes.closing * least(drop, gap)
    low_gains = fall_to(_high, fallen_low) >= slopes.low * (_low - fallen_low)
    harm_is_bounded = fall_to(_new_high, _new_low) >= -slopes.harm * greatest(_new_low - _low, 0)

    gains = slopes.high * _high + slopes.closing * gap + slopes.low * _low
    # `gain_alone` has a mean of at least (1 − p)κ times its limit, which is h, the gap or k. The
    # lower gene's mean rise is at most 4κ times the gap. Multiplied by H, κ becomes p/2.
    gains_pay = rate / 2 * ((1 - rate) * gains - 4 * slopes.harm * gap) >= bound
    return [high_gains, low_gains, harm_is_bounded, gains_pay]


def _guess_slopes(goal: _Goal, higher: Gene) -> _Guess | None:
    """Return the slopes that give the largest share of the bound where this gene is higher.

    Return None if the linear program finds no slopes.
    """
    share = real("share")
    unknowns = [real(name) for name in ("high", "closing", "low", "harm")]
    bound = share * _evaluate(goal.bound, higher, _high, _low)
    demands = _demands_on_slopes(goal.potential, higher, _Slopes(*unknowns), goal.rate, bound)
    # `guess` finds values ≥ 0 that meet the demands, with the largest share up to 1.
    solution = guess([share, *unknowns], _case_hypotheses(goal, higher), demands)
    if not solution:
        return None
    return _Guess(solution[share], _Slopes(*(solution[slope] for slope in unknowns)))


# The guessed slopes meet all four demands, wherever this gene is the higher one. In a lemma's title
# and docstring, {1.name} stands for the attribute `name` of its argument number 1, counted from 0.
@lemma("The slopes, where the {1.name} is higher")
def _slopes_fit(goal: _Goal, higher: Gene, slopes: _Slopes) -> Theorem:
    """Each step down of the higher gene gains {2.high}, and {2.closing} more while it closes the
    gap. A step down of the lower gene gains {2.low}, and a step up loses at most {2.harm}. The last
    inequality weighs these slopes with the expected gains and harms."""
    bound = _evaluate(goal.bound, higher, _high, _low)
    demands = _demands_on_slopes(goal.potential_until_target, higher, slopes, goal.rate, bound)
    return have(_case_hypotheses(goal, higher), all_of(*demands))


def _bounds_on_means(
    goal: _Goal, higher: Gene, slopes: _Slopes, given: list[Term]
) -> list[Theorem]:
    """Return the facts that bound the drift where this gene is higher.

    The first says that the drift is at least the mean gains less the mean harm, each times its
    slope. The others bound these means.
    """
    lower = OTHER_GENE[higher]
    high = _HEIGHT[higher]
    low = _HEIGHT[lower]
    ways_to_gain = [
        _Gain(slopes.high, higher, high),
        _Gain(slopes.closing, higher, WITHOUT_BIAS.top - low),
        _Gain(slopes.low, lower, low),
    ]
    ways_to_gain = [way for way in ways_to_gain if way.slope]
    gains = 0 * high  # a term, even if no way has a slope
    mean_gains = 0 * high
    for slope, gene, limit in ways_to_gain:
        gains += slope * gain_alone(WITHOUT_BIAS, gene, limit)
        mean_gains += slope * mean_gain_alone(WITHOUT_BIAS, gene, limit)
    rise = WITHOUT_BIAS.harm(lower, WITHOUT_BIAS.top)

    z = goal.potential_until_target(_HEIGHT[bend], _HEIGHT[angle])
    potential_falls = z - BINA.of_child(z) >= gains - slopes.harm * rise
    slopes_fit = _slopes_fit(goal, higher, slopes).at({_high: high, _low: low})
    one_offspring = have(
        [*given, BINA.of_child(BINA.on_grid)],
        implies(gains > 0, BINA.accepted) & implies(BINA.accepted, potential_falls),
        slopes_fit.at({_new_high: high.at(TO_CHILD), _new_low: low.at(TO_CHILD)}),
        acceptance(WITHOUT_BIAS),
    )
    gains_less_harm = z - BINA.next(z) >= mean_gains - slopes.harm * lower.mean(rise)
    return [
        for_every_offspring(BINA, given, gains_less_harm, one_offspring),
        # Each gain has a mean of at least (1 − p)κ · limit.
        *(gain_in_box(WITHOUT_BIAS, way.gene, way.limit) for way in ways_to_gain),
        harm_in_box(WITHOUT_BIAS, lower),  # mean ≤ 2κ/(1 − c) ≤ 4κ times the gap
    ]


# Where this gene is higher, the potential, written in the heights, has a drift of at least bound/H.
@lemma("The drift, where the {1.name} is higher")
def _drift_of_case(goal: _Goal, higher: Gene, slopes: _Slopes) -> Theorem:
    """Count the gain of each gene that moves alone, and the harm of the lower gene in any accepted
    offspring. A gene gains κ times the distance that it can fall, the other one stays with a chance
    of at least 1 − p, and the harm is at most 4κ times the gap."""
    high = _HEIGHT[higher]
    low = _HEIGHT[OTHER_GENE[higher]]
    is_in_region = goal.region(_HEIGHT[bend], _HEIGHT[angle])
    given = [WITHOUT_BIAS.in_box, p == goal.rate, high >= low, high >= 1, is_in_region]
    z = goal.potential_until_target(_HEIGHT[bend], _HEIGHT[angle])
    bound = goal.bound(_HEIGHT[bend], _HEIGHT[angle])
    then = z - BINA.next(z) >= bound / H

    bounds_on_means = _bounds_on_means(goal, higher, slopes, given)
    slopes_fit = _slopes_fit(goal, higher, slopes).at({_high: high, _low: low})
    slopes_suffice = slopes_fit.at({_new_high: high, _new_low: low})
    gains_pay = slopes_suffice.then.args[-1]  # the last of the demands on the slopes
    top = WITHOUT_BIAS.top
    ranges = [H > 0, p == goal.rate, c <= HALF, top == high, high >= low]
    premises = [*ranges, *(fact.then for fact in bounds_on_means)]
    bounds_add_up = algebra([*premises, gains_pay], then, H, top, high, low, bound)
    return have(given, then, *bounds_on_means, slopes_suffice, bounds_add_up, harmonic_facts())


def _from_heights_to_errors(goal: _Goal, z: Term, drifts: list[Theorem]) -> list[Theorem]:
    """Return the facts that restate the two cases' drifts in X and Y, in place of the heights."""
    given = box_hypotheses(goal.rate)
    errors = heights_are_errors(goal.rate)

    z_in_heights = goal.potential_until_target(_HEIGHT[bend], _HEIGHT[angle]).at(AT_THE_OPTIMUM)
    potentials_agree = have(given, z == z_in_heights, errors)
    means_agree = for_every_offspring(
        BINA,
        given,
        BINA.next(z) <= BINA.next(z_in_heights),
        potentials_agree,
        potentials_agree.at(TO_CHILD),
    )

    bound = goal.bound(X, Y)
    bound_in_heights = goal.bound(_HEIGHT[bend], _HEIGHT[angle]).at(AT_THE_OPTIMUM)
    bounds_agree = algebra(
        bound == bound_in_heights, bound / H == bound_in_heights / H, H, bound, bound_in_heights
    )
    drifts_to_optimum = [drift.at(AT_THE_OPTIMUM) for drift in drifts]
    return [
        errors,
        potentials_agree,
        means_agree,
        bounds_agree,
        box(WITHOUT_BIAS),
        range_of_a(),  # 0 < a ≤ r/2
        *drifts_to_optimum,
    ]
