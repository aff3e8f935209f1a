"""The first phase: a potential W that bounds the time to enter the box.

BINA is a (1+1) algorithm whose genes are a neuron's angle and bend, in 0..r. Each mutates with the
chance p, so that it takes the step +1 with the chance κ. A gene is *near* if its error is below
a = cr, for the problem's share c of the circle. L is r times the loss, and in the *box* L < a both
genes are near. χ (`CAPPED_ERROR`) is the angle's error Y, counted up to a. This file assumes a > 1.

Outside the box, W is T_θ + T_φ · χ/a. The two times are chosen so that W falls by 1 both where the
angle is far and where it is near. `FirstPhase` has them, and the chances that they are made of.

    gene.mean(x)             the mean of x over the mutation of this gene
    model.next(x)            the mean of x after one iteration, selection included
    x.at(TO_CHILD)           x for the offspring
    stays(gene)              1 if the offspring's gene equals the parent's, and else 0
    jumps_into(gene, i, j)   1 if the gene moves and lands in i..j, and else 0
    jump(…, count)           the fact that this has a chance of at least 4κ · count/(the cycle)

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `times` multiplies two inequalities.
`for_every_offspring` derives an inequality of means from the same one for each single offspring.
docs/reference/theory.md explains all steps.
"""

from neurodrift.theory import (
    Term, Theorem, a, algebra, all_of, angle, bend, c, define, for_every_offspring, harmonic_facts,
    have, indicator, kappa, lemma, ln, ln_is_monotone, p, positive_inverse, r, time_at_most, times,
)  # fmt: skip

from ..shared.jumps import chance_to_stay, jump, jumps_into, stays
from ..shared.symbols import TO_CHILD, Y, range_of_a
from .angle_error import (
    CAPPED_ERROR, FALL_FROM_FAR, NEAR_ANGLES, RISE, fall_from_far, rise_is_small,
)  # fmt: skip
from .box import better_angle_is_accepted, box
from .geometry import Geometry

MEAN_FALL = define(
    r"\chi_-",
    "how far the angle's error is sure to fall below a in the mean, as a share of a",
    2 * (1 - p) * kappa * (a**2 - 1) / (r * a),
)
MEAN_RISE = define(
    r"\chi_+",
    "how far the angle's error can rise towards a in the mean, as a share of a",
    2 * kappa * (1 + ln(2 / c)),
)


class FirstPhase:
    """The terms of the first phase, for one geometry.

    Attributes:
        given: the hypotheses of this phase, in any state.
        near_bends: how many bends are sure to be near.
        bend_enters: P₁, the chance that the angle stays and a far bend becomes near.
        both_enter: P₂, the chance that both genes move, and to near values.
        angle_time: T_φ.
        bend_time: T_θ.
        time: T₀ = T_θ + T_φ, the bound on the expected time to enter the box.
        outside: 1 outside the box, and else 0.
        error_outside: χ outside the box, and else 0.
        potential: W.
    """

    def __init__(self, geometry: Geometry) -> None:
        self.given = [geometry.setting, a > 1, geometry.model.on_grid]
        self.near_bends = define(
            r"n_{\theta}", "a number of bends with an error below a", geometry.near_bends
        )
        self.bend_enters = define(
            "P_1",
            "a lower bound on the chance that the bend alone jumps to an error below a",
            4 * (1 - p) * kappa * self.near_bends / (r + 1),
        )
        self.both_enter = define(
            "P_2",
            "a lower bound on the chance that both genes jump to errors below a",
            (4 * kappa * NEAR_ANGLES / r) * (4 * kappa * (self.near_bends - 1) / (r + 1)),
        )
        self.angle_time = define(
            r"T_{\varphi}",
            "the further time to enter the box, if the angle's error is a or more",
            1 / (MEAN_FALL + self.both_enter * (1 + MEAN_RISE / self.bend_enters)),
        )
        self.bend_time = define(
            r"T_{\theta}",
            "the time to enter the box, if the angle is optimal",
            (1 + MEAN_RISE * self.angle_time) / self.bend_enters,
        )
        self.time = define(
            "T_0",
            "the bound on the time to enter the box, where both errors are below a",
            self.bend_time + self.angle_time,
        )
        self.outside = indicator(geometry.loss >= a)
        self.error_outside = self.outside * CAPPED_ERROR
        self.potential = define(
            "W",
            "the potential of the first phase",
            self.bend_time * self.outside + self.angle_time / a * self.error_outside,
        )


def constants_are_positive(geometry: Geometry) -> Theorem:
    """Prove that the chances, the means and the times of the first phase are positive.

    Only P₂ can be 0, since the bend may be on the one near value.
    """
    phase = FirstPhase(geometry)
    ranges = [kappa > 0, p < 1, r >= 1, a > 1, NEAR_ANGLES >= 1, phase.near_bends >= 1]
    rates = [phase.bend_enters > 0, phase.both_enter >= 0, MEAN_FALL > 0, MEAN_RISE > 0]
    times_are_positive = (phase.angle_time > 0) & (phase.bend_time > 0)
    parts = (kappa, a, NEAR_ANGLES, phase.near_bends)
    return have(
        [geometry.setting, a > 1],
        all_of(*rates, times_are_positive),
        *(algebra([*ranges, ln(2 / c) >= 0], rate, *parts) for rate in rates),
        algebra(rates, times_are_positive, *(rate.args[0] for rate in rates)),
        algebra([c > 0, c < 1], 2 / c >= 1),
        ln_is_monotone(1, 2 / c),
        harmonic_facts(),
    )


def _near_values(geometry: Geometry) -> Theorem:
    """Prove which values of the two genes are near, and that they lie on the genes' cycles."""
    phase = FirstPhase(geometry)
    angle_is_counted = (angle.value >= 1) & (angle.value <= NEAR_ANGLES)
    bend_is_counted = (bend.value >= 1) & (bend.value <= phase.near_bends)
    then = all_of(
        geometry.is_near(angle, angle.value) == angle_is_counted,
        (Y < a) == angle_is_counted,
        ~bend_is_counted | geometry.is_near(bend, bend.value),
        NEAR_ANGLES >= 1,
        NEAR_ANGLES < r,
        phase.near_bends >= 1,
        phase.near_bends <= r,
    )
    return have(phase.given, then, *geometry.spacing(bend, 0, bend.value), range_of_a())


def _offspring_facts(geometry: Geometry) -> list[Theorem]:
    """Return the facts that tell which offspring of a state outside the box lie within it."""
    facts = [box(geometry), _near_values(geometry)]
    return [*facts, *(fact.at(TO_CHILD) for fact in facts)]


# Outside the box with a far angle, the box is entered with a chance of at least P₂, and χ, which
# counts as 0 in the box, falls by at least a(χ₋ + P₂).
@lemma("From a far angle")
def _from_far_angle(geometry: Geometry) -> Theorem:
    """Here χ is at its maximum a. If the bend stays, every angle that is near is accepted. If both
    genes move to near values, the offspring is in the box, and is accepted too. These two events
    are disjoint, and the genes mutate independently."""
    model = geometry.model
    phase = FirstPhase(geometry)
    given = [*phase.given, geometry.loss >= a, Y >= a]
    angle_jumps = angle.mean(jumps_into(angle, 1, NEAR_ANGLES))
    bend_jumps = bend.mean(jumps_into(bend, 1, phase.near_bends))
    angle_falls = angle.mean(FALL_FROM_FAR)
    bend_stays = bend.mean(stays(bend))
    chance_to_enter = 1 - model.next(phase.outside)
    fall = a - model.next(phase.error_outside)

    facts = _offspring_facts(geometry)
    jumps_enter = for_every_offspring(
        model, given, chance_to_enter >= angle_jumps * bend_jumps, *facts
    )
    error_falls = for_every_offspring(
        model,
        given,
        fall >= angle_falls * bend_stays + a * angle_jumps * bend_jumps,
        *facts,
        better_angle_is_accepted(geometry),
    )

    counts = _near_values(geometry)
    with_counts = [*given, counts.then]
    chances = [
        jump(with_counts, angle, 1, NEAR_ANGLES, count=NEAR_ANGLES),
        jump(with_counts, bend, 1, phase.near_bends, count=phase.near_bends - 1),
    ]
    ranges = [kappa > 0, p < 1, r >= 1, a > 1, NEAR_ANGLES >= 1, phase.near_bends >= 1]
    parts = (kappa, a, NEAR_ANGLES, phase.near_bends)
    both_jump = algebra(
        [*ranges, *(chance.then for chance in chances)],
        angle_jumps * bend_jumps >= phase.both_enter,
        *parts,
    )
    falls_alone = algebra(
        [*ranges, fall_from_far().then, bend_stays >= 1 - p],
        angle_falls * bend_stays >= a * MEAN_FALL,
        *parts,
    )
    return have(
        given,
        (chance_to_enter >= phase.both_enter) & (fall >= a * (MEAN_FALL + phase.both_enter)),
        jumps_enter,
        error_falls,
        *chances,
        both_jump,
        times(a > 1, both_jump.then),
        falls_alone,
        fall_from_far(),
        chance_to_stay(bend),
        counts,
        harmonic_facts(),
    )


# Outside the box with a near angle, the box is entered with a chance of at least P₁, and χ rises by
# at most aχ₊.
@lemma("From a near angle")
def _from_near_angle(geometry: Geometry) -> Theorem:
    """Here the bend is far. If it jumps to a near value and the angle stays, the offspring is in
    the box, and is accepted. Whatever selection does, χ rises by no more than in the offspring."""
    model = geometry.model
    phase = FirstPhase(geometry)
    given = [*phase.given, geometry.loss >= a, Y < a]
    angle_stays = angle.mean(stays(angle))
    bend_jumps = bend.mean(jumps_into(bend, 1, phase.near_bends))
    chance_to_enter = 1 - model.next(phase.outside)
    rise = model.next(phase.error_outside) - CAPPED_ERROR

    jump_enters = for_every_offspring(
        model, given, chance_to_enter >= angle_stays * bend_jumps, *_offspring_facts(geometry)
    )
    error_rises = for_every_offspring(model, given, rise <= angle.mean(RISE), range_of_a())

    counts = _near_values(geometry)
    bend_is_far = ~geometry.is_near(bend, bend.value)
    chance = jump([*given, counts.then, bend_is_far], bend, 1, phase.near_bends, phase.near_bends)
    chances_multiply = algebra(
        [kappa > 0, p < 1, r >= 1, phase.near_bends >= 1, chance.then, angle_stays >= 1 - p],
        angle_stays * bend_jumps >= phase.bend_enters,
        kappa,
        phase.near_bends,
    )
    return have(
        given,
        (chance_to_enter >= phase.bend_enters) & (rise <= a * MEAN_RISE),
        jump_enters,
        error_rises,
        chance,
        chances_multiply,
        rise_is_small(),
        chance_to_stay(angle),
        counts,
        box(geometry),
        harmonic_facts(),
    )


# Outside the box, W has a drift of at least 1.
@lemma("The drift outside the box")
def drift_outside(geometry: Geometry) -> Theorem:
    """With a far angle, the drift is at least T_φ χ₋ + T₀ P₂. With a near one, it is at least
    T_θ P₁ − T_φ χ₊. The two times are defined so that both are at least 1."""
    model = geometry.model
    phase = FirstPhase(geometry)
    given = [*phase.given, geometry.loss >= a]
    next_outside = model.next(phase.outside)
    next_error = model.next(phase.error_outside)
    next_potential = phase.bend_time * next_outside + phase.angle_time / a * next_error
    mean_is_linear = for_every_offspring(
        model, given, model.next(phase.potential) <= next_potential
    )

    signs = constants_are_positive(geometry).then
    rates = (phase.bend_enters, phase.both_enter, MEAN_FALL, MEAN_RISE)
    far = _from_far_angle(geometry)
    near = _from_near_angle(geometry)
    fits_far = algebra(
        signs, phase.angle_time * MEAN_FALL + phase.time * phase.both_enter >= 1, *rates
    )
    near_drift = phase.bend_time * phase.bend_enters - phase.angle_time * MEAN_RISE
    fits_near = algebra(signs, near_drift >= 1, *rates, phase.angle_time)
    slope = phase.angle_time / a
    weighted_by_times = [positive_inverse(a), times(phase.angle_time > 0, 1 / a > 0)]
    for chance_is_large, error_falls in (far.then.args, near.then.args):
        weighted_by_times += [
            times(phase.bend_time > 0, chance_is_large),
            times(slope > 0, error_falls),
        ]
    return have(
        given,
        model.next(phase.potential) <= phase.potential - 1,
        mean_is_linear,
        far,
        near,
        fits_far,
        fits_near,
        *weighted_by_times,
        times(slope > 0, CAPPED_ERROR >= a),
        constants_are_positive(geometry),
    )


def potential_in_range(geometry: Geometry) -> Theorem:
    """Prove that 0 ≤ W ≤ T₀ in every state."""
    phase = FirstPhase(geometry)
    slope = phase.angle_time / a
    return have(
        phase.given,
        (phase.potential >= 0) & (phase.potential <= phase.time),
        constants_are_positive(geometry),
        positive_inverse(a),
        times(phase.angle_time > 0, 1 / a > 0),
        times(slope > 0, CAPPED_ERROR >= 0),
        times(slope > 0, CAPPED_ERROR <= a),
        range_of_a(),
    )


def time_to_enter(geometry: Geometry) -> Theorem:
    """Prove that, if a > 1, the expected time from any state into the box is at most T₀."""
    phase = FirstPhase(geometry)
    target = geometry.loss < a
    facts = [drift_outside(geometry), potential_in_range(geometry)]
    given = geometry.setting & (a > 1)
    at_most_potential = time_at_most(geometry.model, given, target, phase.potential, *facts)
    then: Term = geometry.model.time(target) <= phase.time
    return have(phase.given, then, at_most_potential, potential_in_range(geometry))
