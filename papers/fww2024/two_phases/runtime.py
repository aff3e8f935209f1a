"""Both phases in one potential V, and the grids that are too coarse for a box.

BINA is a (1+1) algorithm whose genes are a neuron's angle and bend, in 0..r. Each takes the step +1
with the chance κ. L is r times the loss, and a run ends once L ≤ t, which some grid point attains.
The *box* is where L < a, with a = cr for the problem's share c of the circle. The grid is *fine* if
a > 1, and else *coarse*.

On a fine grid, V is 0 on the target. In the box it is the potential U of `box_potential`, which is
at most T₁ and follows a linear potential Z. Outside it is T₁ plus the potential W of `entry`, which
is at most T₀. m (`top`) is the larger of the genes' heights above the target.

    model.next(x)            the mean of x after one iteration, selection included
    x.at(TO_CHILD)           x for the offspring
    x.at(TO_BEST)            x at a grid point that has L ≤ t
    jumps_into(gene, i, j)   1 if the gene moves and lands in i..j, and else 0

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `for_every_offspring` derives an inequality
of means from the same one for each single offspring. `time_at_most` is the additive drift theorem,
and `waiting_time` its case of a chance to hit the target. docs/reference/theory.md has all steps.
"""

from neurodrift.theory import (
    Term, Theorem, a, algebra, all_of, angle, bend, define, either, for_every_offspring,
    harmonic_facts, have, implies, kappa, lemma, r, time_at_most, waiting_time,
)  # fmt: skip

from ..shared.jumps import jump, jumps_into
from ..shared.symbols import TO_BEST, TO_CHILD, t
from . import box_potential, entry
from .angle_error import fall_from_far, rise_is_small
from .box import box
from .box_drift import drift_of_sum, drift_of_top, heights_in_box
from .box_potential import SecondPhase, drift_of_linear_potential, potential_follows_z
from .entry import FirstPhase, drift_outside
from .gain import gain_is_large
from .geometry import Geometry
from .harm import harm_is_small

_TIME_ON_COARSE_GRID = (r + 1) / (4 * kappa)


def time_bound(geometry: Geometry) -> Term:
    """Return the bound on the expected time from any state to the target."""
    return either(a > 1, FirstPhase(geometry).time + geometry.time_in_box, _TIME_ON_COARSE_GRID)


def _potential(geometry: Geometry) -> Term:
    """Return V."""
    phase = SecondPhase(geometry)
    outside = phase.time + FirstPhase(geometry).potential
    off_target = either(geometry.loss < a, phase.potential, outside)
    return define("V", "the potential of both phases", either(geometry.loss <= t, 0, off_target))


def _on_fine_grid(geometry: Geometry) -> Term:
    return all_of(geometry.setting, geometry.target, a > 1)


def _potential_in_range(geometry: Geometry) -> Theorem:
    """Prove that 0 ≤ V ≤ T₁ + W in every state, and that V = U in the box if t < a."""
    phase = SecondPhase(geometry)
    V = _potential(geometry)
    largest = geometry.largest_height
    signs = box_potential.constants_are_large(geometry)
    level = geometry.level(largest)
    ranges = [signs.then, largest >= 1, level >= largest / largest]
    unknowns = (phase.scale, phase.weight, largest, level)
    time_is_not_negative = algebra(ranges, phase.time >= 0, *unknowns)
    then = all_of(
        V >= 0,
        V <= phase.time + FirstPhase(geometry).potential,
        implies([geometry.loss < a, t < a], V == phase.potential),
    )
    return have(
        [_on_fine_grid(geometry), geometry.model.on_grid],
        then,
        box_potential.potential_in_range(geometry),
        heights_in_box(geometry),
        entry.potential_in_range(geometry),
        time_is_not_negative,
        geometry.level_falls(largest, 0),
        signs,
    )


# In the box and off the target, V has a drift of at least 1.
@lemma("The drift in the box")
def _drift_in_box(geometry: Geometry) -> Theorem:
    """The box is never left. So V is U, which falls by at least C/m times the drift of Z."""
    model = geometry.model
    phase = SecondPhase(geometry)
    V = _potential(geometry)
    Z = phase.linear_potential
    top = geometry.top
    given = [_on_fine_grid(geometry), model.on_grid, geometry.loss > t, geometry.loss < a]
    fall = phase.scale / top * (Z - model.next(Z))
    in_range = _potential_in_range(geometry)
    follows_z = for_every_offspring(
        model,
        given,
        model.next(V) <= V - fall,
        potential_follows_z(geometry),
        in_range,
        in_range.at(TO_CHILD),
    )
    z_drifts = drift_of_linear_potential(geometry)
    divided_by_top = algebra([top > 0, z_drifts.then], fall >= 1, phase.scale, top, Z)
    facts = [follows_z, z_drifts, divided_by_top, heights_in_box(geometry)]
    return have(given, model.next(V) <= V - 1, *facts)


# If a > 1, the expected time until L ≤ t is at most T₀ + T₁.
@lemma("Both phases")
def _time_on_fine_grid(geometry: Geometry) -> Theorem:
    """Outside the box and off the target V is T₁ + W, and in no state is it more. So there it
    drifts at least as W does."""
    model = geometry.model
    V = _potential(geometry)
    first_phase = FirstPhase(geometry)
    second_time = SecondPhase(geometry).time
    given = _on_fine_grid(geometry)
    in_range = _potential_in_range(geometry)
    follows_w = for_every_offspring(
        model,
        [given, model.on_grid],
        model.next(V) <= second_time + model.next(first_phase.potential),
        in_range,
        in_range.at(TO_CHILD),
    )
    target = geometry.loss <= t
    drifts = [follows_w, drift_outside(geometry), _drift_in_box(geometry)]
    at_most_v = time_at_most(model, given, target, V, in_range, *drifts)
    then = model.is_finite(target) & (model.time(target) <= first_phase.time + second_time)
    return have(
        [given, model.on_grid], then, at_most_v, in_range, entry.potential_in_range(geometry)
    )


# If a ≤ 1, the expected time until L ≤ t is at most (r + 1)/(4κ).
@lemma("A grid that is too coarse for the box")
def _time_on_coarse_grid(geometry: Geometry) -> Theorem:
    """The box needs 0 < φ < a, which no whole number meets. So every state with the bend 0 is a
    best one, and the bend jumps there with a chance of at least 4κ/(r + 1)."""
    model = geometry.model
    given = [geometry.setting, geometry.target, a <= 1]
    target = geometry.loss <= t
    wait = _TIME_ON_COARSE_GRID
    chance = bend.mean(jumps_into(bend, 0, 0))
    jump_to_zero = jump([*given, model.on_grid, bend.value > 0], bend, 0, 0, count=1)
    facts = [
        box(geometry),
        box(geometry).at(TO_CHILD),
        box(geometry).at(TO_BEST),
        jump_to_zero,
        algebra([kappa > 0, r >= 1, jump_to_zero.then], wait * chance >= 1, kappa),
        algebra([kappa > 0, r >= 1], wait > 0, kappa),
        harmonic_facts(),
    ]
    return waiting_time(model, given, target, chance, wait, *facts)


def time_on_any_grid(geometry: Geometry) -> Theorem:
    """Prove that the expected time until L ≤ t is finite, and at most `time_bound`."""
    model = geometry.model
    target = geometry.loss <= t
    return have(
        [geometry.setting, geometry.target, model.on_grid],
        model.is_finite(target) & (model.time(target) <= time_bound(geometry)),
        _time_on_fine_grid(geometry),
        _time_on_coarse_grid(geometry),
        box_potential.time_written_out(geometry),
    )


def reading_order(geometry: Geometry) -> list[Theorem]:
    """Return the main lemmas in the order in which the report should show them."""
    first_phase = [box(geometry), fall_from_far(), rise_is_small(), drift_outside(geometry)]
    gains = [gain_is_large(geometry, gene) for gene in (angle, bend)]
    harms = [harm_is_small(geometry, gene) for gene in (angle, bend)]
    drifts = [drift_of_sum(geometry), drift_of_top(geometry), _drift_in_box(geometry)]
    return [*first_phase, *gains, *harms, *drifts, _time_on_fine_grid(geometry)]
