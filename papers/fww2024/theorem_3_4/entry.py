"""Theorem 3.4, first phase: the way into the *box*, the states with a fitness f > 1 − c.

BINA is a (1+1) algorithm whose genes are a neuron's angle φ and bend θ, both in 0..r
(`BINA.on_grid`). In units of π/r, the neuron's arc has the centre 2φ and the half-width θ. The
problem's arc, with the share c of the circle, has the centre a = cr and the half-width a. The
*errors* are X = |θ − a| and Y, the distance from 2φ to a around the circle. A run ends once the
scaled loss L = r(1 − f) is at most t. The grid is *fine* if a > 1, and else *coarse*.

A gene mutates with the chance p. It takes each of the steps +ℓ and −ℓ, for ℓ in 1..r, with the
chance κ/ℓ, where κ = p/(2H) and H is the r-th harmonic number. The angle wraps modulo r and the
bend modulo r + 1. So in each of the two directions, one step leads to any given value below the
modulus, with a chance of at least κ/r. Only the bend's present value is out of reach, as that would
take the length r + 1.

    angle, bend         the two genes. Their values are φ and θ
    SETTING             r ≥ 1, 0 < c ≤ 1/2 and 0 < p < 1
    x.at(TO_CHILD)      x for the offspring
    x.at(TO_BEST)       x at a given grid point (φ*, θ*), such as the best one
    BINA.next(x)        the mean of x after one iteration, selection included
    gene.mean(x)        the mean of x over the mutation of this gene
    lands(gene, i, j)   1 if the offspring's gene lies in i..j, and else 0
    jump(gene)          the fact that the offspring's gene lies in `first`..`last` with a chance of
                        at least 2κ/r for each of these values that is within reach
    range_of_a()        the fact that 0 < a ≤ r/2
    harmonic_facts()    the facts that H ≥ 1 and κ > 0

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `times` multiplies two inequalities.
`for_every_offspring` derives an inequality of means from the same one for each single offspring.
`waiting_time(model, given, target, chance, wait, *facts)` bounds the expected time to the target by
`wait`, if every iteration reaches it with a `chance` of at least 1/wait.
docs/reference/theory.md explains all steps.
"""

from neurodrift.theory import (
    BINA, Gene, H, Term, Theorem, a, algebra, all_of, angle, bend, c, ceiling, define,
    for_every_offspring, greatest, harmonic_facts, have, implies, indicator, kappa, lemma, p,
    positive_inverse, r, times, waiting_time,
)  # fmt: skip

from ..loss_formula.two_arcs import centre, cite_loss_formula, width
from ..shared.heights import is_near
from ..shared.jumps import first, jump, lands, last, reachable_values
from ..shared.symbols import GENES, SETTING, TO_BEST, TO_CHILD, L, X, Y, phi, range_of_a, t, theta

WAIT = define("T_0", "the bound on the time to enter the box", 4 * H**2 / (p**2 * c**2))
# The hypothesis that (φ*, θ*) lies on the grid and ends the run.
TARGET_IS_REACHABLE = all_of(BINA.on_grid, L <= t).at(TO_BEST)


@lemma("The box")
def box() -> Theorem:
    """The states with L < a, that is with f > 1 − c, form a box: both errors are below a. There the
    loss is the larger error, as Lemma 3.2 of the paper says. The bend 0 has a loss of at most a."""
    # `is_near` says that 0 < 2φ < 2a for the angle, and that 0 < θ < 2a for the bend.
    then = all_of(
        (L < a) == (is_near(angle, phi) & is_near(bend, theta)),
        implies(L < a, (L == greatest(X, Y)) & (Y == abs(2 * phi - a))),
        implies(theta == 0, L <= a),
    )
    # For the arc with this centre and half-width, L = min(max(X, Y), θ + a, 2r − θ − a). The last
    # two terms are at least a.
    loss_formula = cite_loss_formula({centre: 2 * phi, width: theta})
    return have([SETTING, BINA.on_grid], then, loss_formula, range_of_a())


_ON_FINE_GRID = [SETTING, a > 1, BINA.on_grid]
# The box holds each gene's values from 1 to this one.
_LAST_IN_BOX = {angle: ceiling(a) - 1, bend: ceiling(2 * a) - 1}
_CHANCE_TO_LAND = {gene: gene.mean(lands(gene, 1, _LAST_IN_BOX[gene])) for gene in GENES}
_CHANCE_TO_ENTER = BINA.next(indicator(L < a))


def _lands_in_box(gene: Gene) -> Theorem:
    """Prove that, if a > 1, the offspring's gene lies in the box with a chance of at least κc."""
    values_in_box: dict[Term, Term | int] = {first: 1, last: _LAST_IN_BOX[gene]}
    # `count` is the number of values in first..last, less the bend's present one if it is there.
    # Each has a chance of at least 2κ/r, and count ≥ a/2 makes that κa/r = κc in all.
    count = reachable_values(gene).at(values_in_box)
    enough_values = [
        times(kappa / r > 0, 2 * count >= a),
        times(kappa > 0, 1 / r > 0),
        positive_inverse(r),
    ]
    return have(
        _ON_FINE_GRID,
        _CHANCE_TO_LAND[gene] >= kappa * c,
        jump(gene).at(values_in_box),
        *enough_values,
        harmonic_facts(),
        range_of_a(),
    )


@lemma("Both genes land in the box")
def _both_land() -> Theorem:
    """If a > 1, at least a/2 values of each gene lie in the box, not counting the bend's present
    one. So each gene lands there with a chance of at least κc, from any state."""
    angle_lands = _lands_in_box(angle)
    bend_lands = _lands_in_box(bend)
    return have(_ON_FINE_GRID, all_of(angle_lands.then, bend_lands.then), angle_lands, bend_lands)


# If a > 1, an iteration from outside the box enters it with a chance of at least 1/T₀.
@lemma("Entering the box")
def entry_is_likely() -> Theorem:
    """From outside the box, every offspring inside it is better, and so is accepted. The two genes
    mutate independently, so that happens with a chance of at least (κc)², which is 1/T₀."""
    outside = [*_ON_FINE_GRID, L >= a]
    landing_enters = for_every_offspring(
        BINA,
        outside,
        _CHANCE_TO_ENTER >= _CHANCE_TO_LAND[angle] * _CHANCE_TO_LAND[bend],
        box().at(TO_CHILD),
    )
    both_are_likely = [_CHANCE_TO_LAND[gene] >= kappa * c for gene in GENES]
    then = WAIT * _CHANCE_TO_ENTER >= 1
    chances_multiply = algebra(
        [H > 0, p > 0, c > 0, *both_are_likely, landing_enters.then], then, H
    )
    return have(outside, then, landing_enters, _both_land(), chances_multiply, harmonic_facts())


def wait_is_positive() -> Theorem:
    """Prove that T₀ > 0."""
    return have(SETTING, WAIT > 0, algebra([H > 0, p > 0, c > 0], WAIT > 0, H), harmonic_facts())


def time_to_enter() -> Theorem:
    """Prove that, if a > 1, the expected time from any state into the box is at most T₀."""
    given = [SETTING, a > 1]
    target = L < a
    facts = [entry_is_likely(), wait_is_positive()]
    return waiting_time(BINA, given, target, _CHANCE_TO_ENTER, WAIT, *facts)


_ON_COARSE_GRID = [SETTING, TARGET_IS_REACHABLE, a <= 1]
_CHANCE_OF_ZERO = bend.mean(lands(bend, 0, 0))


# If a ≤ 1, the bend 0 ends the run, and any other bend jumps to 0 with a chance of at least 1/T₀.
# The box needs 0 < φ < a, which no whole number meets. So every state has L ≥ a, and t ≥ a.
@lemma("A grid that is too coarse for the box")
def _jump_to_zero() -> Theorem:
    """If a ≤ 1, no grid point lies in the box, so every state with the bend 0 is a best one. The
    bend jumps there with a chance of at least 2κ/r, which is more than 1/T₀ as r ≤ 1/c."""
    ranges = [H >= 1, p > 0, p < 1, c > 0, c < 1, r >= 1, a <= 1]
    zero_is_likely = algebra(
        [*ranges, _CHANCE_OF_ZERO >= 2 * kappa / r], WAIT * _CHANCE_OF_ZERO >= 1, H
    )
    return have(
        [*_ON_COARSE_GRID, BINA.on_grid],
        implies(theta == 0, L <= t) & implies(theta > 0, zero_is_likely.then),
        jump(bend).at({first: 0, last: 0}),  # the chance to land on 0 is at least 2κ/r
        zero_is_likely,
        box(),
        box().at(TO_BEST),
        harmonic_facts(),
    )


def time_on_coarse_grid() -> Theorem:
    """Prove that, if a ≤ 1, the expected time of the whole run is at most T₀."""
    zero_ends_the_run = [_jump_to_zero(), _jump_to_zero().at(TO_CHILD)]
    target = L <= t
    facts = [*zero_ends_the_run, wait_is_positive()]
    return waiting_time(BINA, _ON_COARSE_GRID, target, _CHANCE_OF_ZERO, WAIT, *facts)
