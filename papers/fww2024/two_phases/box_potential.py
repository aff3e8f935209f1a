"""The second phase: a potential U that bounds the time from a state in the box to the target.

BINA is a (1+1) algorithm on two genes, each of which mutates with the chance p and takes the step
+1 with the chance κ = p/(2H). H is the r-th harmonic number. `geometry.py` defines the genes'
heights above the target, their sum s, their maximum m and their gap g, the *level* of a height,
and the shares γ and η. The target is where m = 0.

The linear potential Z = s + Km = (K + 2)m − g has a drift in proportion to m. U is made to fall by
at least C/m times as much as Z does, and is C((K + 2) · level(m) − g/m). On the target it is 0.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `times` multiplies two inequalities.
`model.next(x)` is the mean of x after one iteration, and `x.at(TO_CHILD)` is x for the offspring.
`for_every_offspring` derives an inequality of means from the same one for each single offspring.
docs/reference/theory.md explains all steps.
"""

from neurodrift.theory import (
    H, Theorem, algebra, all_of, c, define, for_every_offspring, harmonic_facts, have, implies,
    kappa, lemma, p, rewrite, times,
)  # fmt: skip

from ..shared.symbols import TO_CHILD, range_of_a, t
from .box_drift import acceptance, drift_of_sum, drift_of_top, heights_in_box
from .geometry import Geometry


class SecondPhase:
    """The terms of the second phase, for one geometry.

    Attributes:
        weight: K.
        scale: C.
        linear_potential: Z.
        potential: U.
        time: T₁, the bound on U and so on the expected time from the box to the target.
    """

    def __init__(self, geometry: Geometry) -> None:
        gain = geometry.times_gain_share(1 - p)
        top = geometry.top
        self.weight = define(
            "K", "the extra weight on the larger height", geometry.harm_share / gain + 1
        )
        self.scale = define("C", "the inverse of the drift of Z, as a share of m", H / (p * gain))
        self.linear_potential = define(
            "Z", "a linear potential", geometry.total + self.weight * top
        )
        self.potential = define(
            "U",
            "the potential of the second phase",
            self.scale * ((self.weight + 2) * geometry.level(top) - geometry.gap / top),
        )
        self.time = define(
            "T_1",
            "the bound on the time from the box to the target",
            self.scale * (self.weight + 2) * geometry.level(geometry.largest_height),
        )


def constants_are_large(geometry: Geometry) -> Theorem:
    """Prove that C > 0 and K ≥ 1."""
    phase = SecondPhase(geometry)
    then = (phase.scale > 0) & (phase.weight >= 1)
    ranges = [H > 0, p > 0, p < 1, geometry.gain_share_in_range, geometry.harm_share > 0]
    by_algebra = algebra(ranges, then, H, geometry.harm_share)
    return have(geometry.setting, then, by_algebra, geometry.constants_in_range(), harmonic_facts())


def time_written_out(geometry: Geometry) -> Theorem:
    """Prove that T₁ is the geometry's `time_in_box`, which is the form that a theorem shows."""
    phase = SecondPhase(geometry)
    then = phase.time == geometry.time_in_box
    factor = phase.scale * (phase.weight + 2)
    level = geometry.level(geometry.largest_height)
    ranges = [p > 0, p < 1, c < 1, geometry.gain_share_in_range]
    # Both sides are multiples of H and of the level, so it is enough to compare them at 1.
    rest = {H: 1, geometry.largest_level: 1}
    proved_constant = (phase.weight + 2) / (p * geometry.times_gain_share(1 - p))
    shown_constant = geometry.time_in_box.at(rest)
    constants_agree = algebra(ranges, proved_constant == shown_constant)
    multiplied = rewrite(
        proved_constant * H * geometry.largest_level, {proved_constant: shown_constant}
    )
    levels_agree = rewrite(factor * level, {level: geometry.largest_level})
    return have(geometry.setting, then, constants_agree, multiplied, levels_agree, range_of_a())


# In the box, Z has a drift of at least m/C.
@lemma("The drift of the linear potential")
def drift_of_linear_potential(geometry: Geometry) -> Theorem:
    """The harm to s and the gain in m are both proportional to the gap, and K is chosen so that the
    gain pays for the harm. What is left is proportional to s + g, which is 2m."""
    model = geometry.model
    phase = SecondPhase(geometry)
    total = geometry.total
    top = geometry.top
    next_z = model.next(phase.linear_potential)
    mean_is_linear = for_every_offspring(
        model, geometry.in_box, next_z <= model.next(total) + phase.weight * model.next(top)
    )
    drift = phase.linear_potential - next_z
    gain = geometry.times_gain_share(1 - p)
    surplus = (phase.weight - 1) * gain  # K makes it η, which cancels the harm to s
    gain_pays_for_harm = have(
        geometry.in_box,
        drift >= 2 * gain * kappa * top,
        drift_of_sum(geometry),
        drift_of_top(geometry),
        mean_is_linear,
        times(phase.weight >= 1, drift_of_top(geometry).then),
        algebra(
            [p < 1, geometry.gain_share_in_range],
            surplus == geometry.harm_share,
            geometry.harm_share,
        ),
        rewrite(surplus * kappa * geometry.gap, {surplus: geometry.harm_share}),
        constants_are_large(geometry),
    )

    factor = phase.scale * 2 * gain * kappa
    ranges = [H > 0, p > 0, p < 1, geometry.gain_share_in_range]
    return have(
        geometry.in_box,
        phase.scale * drift >= top,
        gain_pays_for_harm,
        times(phase.scale > 0, gain_pays_for_harm.then),
        algebra(ranges, factor == 1, H),
        rewrite(factor * top, {factor: 1}),
        constants_are_large(geometry),
        harmonic_facts(),
    )


# In the box, 0 ≤ U ≤ T₁, and U = 0 on the target.
@lemma("The range of the potential in the box")
def potential_in_range(geometry: Geometry) -> Theorem:
    """Off the target, the level is at least 1, and g/m lies between 0 and 1."""
    phase = SecondPhase(geometry)
    top = geometry.top
    gap = geometry.gap
    level = geometry.level(top)
    largest = geometry.largest_height
    falls = [geometry.level_falls(top, 0), geometry.level_falls(largest, top)]
    heights = [gap >= 0, gap <= top, top <= largest]
    levels = [
        implies(top == 0, level == 0),
        implies(top > 0, level >= top / top),
        geometry.level(largest) - level >= (largest - top) / largest,
    ]
    U = phase.potential
    then = all_of(U >= 0, U <= phase.time, implies(top == 0, U == 0))
    signs = constants_are_large(geometry)
    unknowns = (phase.scale, phase.weight, top, gap, largest, level, geometry.level(largest))
    by_algebra = algebra([signs.then, *heights, *levels], then, *unknowns)
    return have(geometry.in_box, then, by_algebra, signs, heights_in_box(geometry), *falls)


# Off the target, an accepted offspring lowers U by at least C/m times as much as it lowers Z.
@lemma("The potential follows the linear one")
def potential_follows_z(geometry: Geometry) -> Theorem:
    """The level falls by at least 1/m times the fall of m. And since m does not rise, the new gap
    counts with a factor of at least 1/m."""
    model = geometry.model
    phase = SecondPhase(geometry)
    top = geometry.top
    new_top = top.at(TO_CHILD)
    fall_of_z = phase.linear_potential - phase.linear_potential.at(TO_CHILD)
    then = phase.potential - phase.potential.at(TO_CHILD) >= phase.scale / top * fall_of_z

    level_falls = geometry.level_falls(top, new_top)
    new_gap = geometry.gap.at(TO_CHILD)
    spare_level = geometry.level(top) - geometry.level(new_top) - (top - new_top) / top
    spare_gap = new_gap / new_top - new_gap / top
    heights = [new_gap >= 0, new_gap <= new_top, new_top <= top]
    nothing_is_missing = [
        algebra(heights, spare_gap >= 0, new_gap, new_top, top),
        times(phase.weight + 2 > 0, spare_level >= 0),
        times(phase.scale > 0, (phase.weight + 2) * spare_level + spare_gap >= 0),
        constants_are_large(geometry),
    ]
    given = [geometry.in_box, geometry.loss > t, model.on_grid.at(TO_CHILD), model.accepted]
    heights_are_whole = [heights_in_box(geometry), heights_in_box(geometry).at(TO_CHILD)]
    return have(
        given, then, *nothing_is_missing, level_falls, acceptance(geometry), *heights_are_whole
    )
