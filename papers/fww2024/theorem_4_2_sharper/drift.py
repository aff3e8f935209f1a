"""Harmonic steps on online Half: the distance drifts once no long step outwards is accepted.

A neuron's angle φ lives on a cycle of r values, and iteration t selects by the mistakes on t random
points. ξ is the distance from the optimum r/4, and the target is ξ ≤ εr/2. Steps inwards on the
present side of the optimum are always accepted, and make the *gain*. After a random iteration σ
(`SIGMA`), no offspring is accepted beyond the distance y = ρ²ξ, where ρ = 1.04². That limits the
*harm*. With the mutation rate p and the r-th harmonic number H, the step ±ℓ (`length`) has the
chance κ/ℓ each, where κ = p/(2H).

    child, new_xi             the offspring's angle and distance. TO_CHILD puts `child` for φ
    ON_GRID, ON_SIDE, SIDE    that 0 ≤ φ ≤ r, that φ lies on the side s, and the side of φ
    IS_ACCEPTED               that iteration t accepts the offspring
    angle.mean(term)          the term's mean over the mutation
    over_steps(angle, term)   the sum of term/ℓ over all steps ±ℓ. `mean_from_steps` turns a bound
                              on it into κ times that bound on the mean

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then, *terms)   proves a nonlinear fact, taking those terms as arbitrary reals
    times(w > 0, u <= v)           multiplies two inequalities, here to w·u ≤ w·v
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with 0, or with
                                   partial(k) − partial(k − 1), which telescopes
    unfold(term)                   states the definition of a sum or a mean
    fact.at({u: v})                puts v for u in a fact or a term
"""

from fractions import Fraction

from neurodrift.theory import (
    ONLINE_NA, H, Term, Theorem, algebra, all_of, angle, around, both_ways, define, either,
    for_every_offspring, greatest, harmonic_facts, have, implies, kappa, lemma, length,
    mean_from_steps, over_steps, p, positive_inverse, r, sum_over, term_by_term, times, unfold,
)  # fmt: skip

from ..online_half.distance import xi
from ..online_half.points import (
    IS_ACCEPTED, ON_GRID, ON_SIDE, SIDE, TO_CHILD, child, inward_is_accepted, new_xi, s, t, y,
)  # fmt: skip
from ..shared.jumps import clamp
from ..theorem_4_2.proof import epsilon
from .bad_iterations import SIGMA, no_long_step_outwards
from .marks import RHO

TARGET_DISTANCE = epsilon * r / 2
_GIVEN = all_of(r >= 1, p >= 0, p <= 1, epsilon * r >= 2, ON_GRID, xi > TARGET_DISTANCE)

_Z = define(
    "Z", "the potential: the distance, or 0 on the target", either(xi > TARGET_DISTANCE, xi, 0)
)
_NEW_Z = _Z.at(TO_CHILD)
_IS_INWARD = ON_SIDE.at(TO_CHILD).at({s: SIDE}) & (new_xi <= xi)
_GAIN = define(
    "G",
    "how far Z falls, if the offspring is farther in on the same side",
    either(_IS_INWARD, _Z - _NEW_Z, 0),
)
_HARM = define(
    "B_{<y>}",
    "how far the distance rises, if it stays at most y",
    either(new_xi <= y, greatest(new_xi - xi, 0), 0),
)
_FALL = define(r"\delta", "how far Z falls in iteration t", either(IS_ACCEPTED, _Z - _NEW_Z, 0))


# Off the target, the mean gain is at least 5κξ/6.
@lemma("The gain of the steps inwards")
def _gain() -> Theorem:
    """Each step ℓ ≤ ξ inwards gains at least ℓ, and has the chance κ/ℓ. The longest of them, n,
    reaches the target and so gains all of ξ. Together they give κ(n − 1 + ξ/n), which is least
    compared with ξ at ξ = 3."""
    pair_gain = both_ways(angle, _GAIN)  # the gain of the step +ℓ plus that of the step −ℓ
    is_short = length <= xi
    is_longest = xi < length + 1
    inward_step_gains = have(
        [_GIVEN, length >= 1, length <= r],
        all_of(
            pair_gain >= 0,
            implies(is_short, pair_gain >= length),
            implies([is_short, is_longest], pair_gain >= xi),
        ),
    )

    least_gain = Fraction(5, 6) * xi
    length_is_whole = (length == 1) | (length == 2) | (length >= 3)
    longest_adds_the_rest = algebra(
        [length_is_whole, is_short, is_longest], xi / length >= least_gain - (length - 1), xi
    )
    divided_by_length = [times(1 / length > 0, pair_gain >= bound) for bound in (0, length, xi)]
    gains_add_up = term_by_term(
        _GIVEN,
        over_steps(angle, _GAIN) >= least_gain,
        inward_step_gains,
        longest_adds_the_rest,
        positive_inverse(length),
        *divided_by_length,
        partial=lambda k: either(k + 1 <= xi, k, least_gain),  # what the lengths 1..k add
    )
    return mean_from_steps(_GIVEN, angle, _GAIN, gains_add_up)


_RISE = define(
    "b_{<y>}",
    "how far the offspring's distance is above its inner neighbour's, counted between ξ and y",
    clamp(new_xi, xi, y) - clamp(new_xi - 1, xi, y),
)


def _rises_up_to(last: Term) -> Term:
    """Return the sum of the rises of the angles 0..last."""
    return sum_over(child, 0, last, _RISE)


# The rises of the angles 0..r − 1 add up to at most 2(y − ξ).
@lemma("The rises add up")
def _rises_add_up() -> Theorem:
    """On each of the two sides they telescope, to at most y − ξ."""

    def telescoped_up_to(last: Term) -> Term:
        """Return a constant plus a bound on the sum of the rises of the angles 0..last."""
        # The distance is r/4 − φ below the optimum, φ − r/4 above it, and 5r/4 − φ past 3r/4.
        below_optimum = clamp(r / 4 - last - 1, xi, y) + clamp(5 * r / 4 - last - 1, xi, y)
        return clamp(last - r / 4, xi, y) - below_optimum

    then = _rises_up_to(r - 1) <= 2 * (y - xi)
    return term_by_term([r >= 1, ON_GRID, xi <= y], then, partial=telescoped_up_to)


# For y ≥ ξ, the mean harm is at most 4κ(y − ξ). The 4 is for two sides, and for the step up and the
# step down that lead to each angle.
@lemma("The harm of the steps outwards")
def _harm() -> Theorem:
    """A step is at least as long as the harm that it does, and has the chance κ/ℓ. So an angle
    adds at most κ times its rise, once for each direction."""
    given = [r >= 1, p >= 0, p <= 1, ON_GRID, xi <= y]
    angle_adds_its_rise = have(
        [xi <= y, length >= 1, _HARM <= length],
        _HARM / length <= _RISE,
        positive_inverse(length),
        algebra(length >= 1, 1 / length <= 1),
        times(1 / length > 0, _HARM <= length),
        times(1 / length <= 1, _HARM >= 0),
    )
    facts = [_rises_add_up(), unfold(_rises_up_to(length).at({length: -1}))]
    for new in (angle.up, angle.down):  # the angles after the steps +ℓ and −ℓ
        step_bounds_harm = have(
            [*given, length >= 1, length <= r], _HARM.at({child: new}) <= length
        )
        facts += [step_bounds_harm, angle_adds_its_rise.at({child: new}), unfold(_rises_up_to(new))]
    # `around` adds up the rises of the angles that the steps ±1, …, ±k reach.
    harms_fit_below_y = term_by_term(
        given, over_steps(angle, _HARM) <= 4 * (y - xi), *facts, partial=around(angle, _rises_up_to)
    )
    return mean_from_steps(given, angle, _HARM, harms_fit_below_y)


# Off the target and after σ, Z falls by at least pξ/(13H) in expectation.
@lemma("The drift")
def drift_of_distance() -> Theorem:
    """After σ, the steps inwards are accepted and the harm stops at ρ²ξ. That leaves
    κξ(5/6 − 4(ρ² − 1)), which is more than 2κξ/13."""
    given = [_GIVEN, epsilon > 0, t >= 0, t > SIGMA]
    up_to_limit = {y: RHO**2 * xi}
    # An inequality between means follows from the same one for each offspring.
    gain_less_harm = for_every_offspring(
        ONLINE_NA,
        given,
        angle.mean(_FALL) >= angle.mean(_GAIN) - angle.mean(_HARM.at(up_to_limit)),
        inward_is_accepted().at({s: SIDE}),
        no_long_step_outwards(),
    )
    return have(
        given,
        angle.mean(_FALL) >= p * xi / (13 * H),
        gain_less_harm,
        _gain(),
        _harm().at(up_to_limit),
        harmonic_facts(),  # H ≥ 1, and κ ≥ 0
        times(kappa >= 0, xi >= 0),
    )
