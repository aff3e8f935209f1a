"""A fixed bias, first phase: the way into the *box*, the states with a fitness f > 1 − c.

L = r(1 − f) is the scaled loss, so the box is where L < a = cr. A run ends once L ≤ t, which some
grid point (φ*, θ*) must meet. p is the mutation rate, H the r-th harmonic number, and κ = p/(2H)
the chance of the step +1. `SETTING` has the hypotheses on r, c, p and the bias b.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, `algebra` proves a
nonlinear fact, and `times` multiplies two inequalities. docs/reference/theory.md explains all
steps.
"""

from neurodrift.theory import (
    BIASED_BINA, Gene, H, Term, Theorem, a, algebra, all_of, angle, bend, c, ceiling, define,
    for_every_offspring, harmonic_facts, have, indicator, kappa, lemma, p, positive_inverse, r,
    times, waiting_time,
)  # fmt: skip

from ..shared.jumps import chance_to_stay, first, jump, lands, last, reachable_values, stays
from ..shared.symbols import GENES, TO_BEST, TO_CHILD, range_of_a, t
from .box import SETTING, L, box, spacing

WAIT = define("T_0", "the bound on the time to enter the box", 4 * H**2 / (p * (1 - p) * c) ** 2)
TARGET_IS_REACHABLE = all_of(BIASED_BINA.on_grid, L <= t).at(TO_BEST)

_ON_FINE_GRID = (SETTING, a > 1, BIASED_BINA.on_grid)
_LAST_BELOW_A = ceiling(a) - 1
_CHANCE_TO_LAND = {gene: gene.mean(lands(gene, 1, _LAST_BELOW_A)) for gene in GENES}
_LEAST_CHANCE = (1 - p) * kappa * c


@lemma("The {0.name} lands in the box")
def _lands_in_box(gene: Gene) -> Theorem:
    """If a > 1, at least a/2 whole numbers lie strictly between 0 and a. If the {0.name} is one of
    them, it stays with a chance of at least 1 − p. Otherwise it jumps to one, with a chance of at
    least κc. Each of these is at least their product."""
    chance = _CHANCE_TO_LAND[gene]
    is_there = (gene.value >= 1) & (gene.value <= _LAST_BELOW_A)
    staying_suffices = for_every_offspring(
        BIASED_BINA, [*_ON_FINE_GRID, is_there], chance >= gene.mean(stays(gene))
    )

    values_below_a: dict[Term, Term | int] = {first: 1, last: _LAST_BELOW_A}
    count = reachable_values(gene).at(values_below_a)
    enough_values = [
        times(kappa / r > 0, 2 * count >= a),
        times(kappa > 0, 1 / r > 0),
        positive_inverse(r),
    ]
    product_is_below_both = algebra(
        [H >= 1, p > 0, p < 1, c > 0, c < 1],
        (_LEAST_CHANCE <= 1 - p) & (_LEAST_CHANCE <= kappa * c),
        H,
    )
    return have(
        _ON_FINE_GRID,
        chance >= _LEAST_CHANCE,
        staying_suffices,
        chance_to_stay(gene),
        jump(gene).at(values_below_a),
        *enough_values,
        product_is_below_both,
        harmonic_facts(),
        range_of_a(),
    )


@lemma("Entering the box")
def entry_is_likely() -> Theorem:
    """A step adds at most 2 to the arc's centre or half-width. So an offspring with both genes
    strictly between 0 and a is in the box, and a parent outside accepts it. The genes mutate
    independently, so that happens with a chance of at least ((1 − p)κc)², which is 1/T₀."""
    outside = [*_ON_FINE_GRID, L >= a]
    chance_to_enter = BIASED_BINA.next(indicator(L < a))
    landing_enters = for_every_offspring(
        BIASED_BINA,
        outside,
        chance_to_enter >= _CHANCE_TO_LAND[angle] * _CHANCE_TO_LAND[bend],
        box().at(TO_CHILD),
        spacing(bend, 0, bend.child),
    )
    both_are_likely = [_CHANCE_TO_LAND[gene] >= _LEAST_CHANCE for gene in GENES]
    then = WAIT * chance_to_enter >= 1
    chances_multiply = algebra(
        [H > 0, p > 0, p < 1, c > 0, *both_are_likely, landing_enters.then], then, H
    )
    both_land = [_lands_in_box(gene) for gene in GENES]
    return have(outside, then, landing_enters, *both_land, chances_multiply, harmonic_facts())


def wait_is_positive() -> Theorem:
    """Prove that T₀ > 0."""
    by_algebra = algebra([H > 0, p > 0, p < 1, c > 0], WAIT > 0, H)
    return have(SETTING, WAIT > 0, by_algebra, harmonic_facts())


@lemma("A grid that is too coarse for the box")
def time_on_coarse_grid() -> Theorem:
    """If a ≤ 1, no grid point lies in the box, so every state with the bend 0 is a best one. The
    bend jumps there with a chance of at least 2κ/r, which is more than 1/T₀ as r ≤ 1/c."""
    given = [SETTING, TARGET_IS_REACHABLE, a <= 1]
    chance_of_zero = bend.mean(lands(bend, 0, 0))
    ranges = [H >= 1, p > 0, p < 1, c > 0, c < 1, r >= 1, a <= 1]
    jump_beats_wait = algebra(
        [*ranges, chance_of_zero >= 2 * kappa / r], WAIT * chance_of_zero >= 1, H
    )
    box_is_empty = [box(), box().at(TO_CHILD), box().at(TO_BEST)]
    zero_is_likely = have(
        [*given, BIASED_BINA.on_grid, L > t],
        jump_beats_wait.then,
        jump(bend).at({first: 0, last: 0}),
        jump_beats_wait,
        *box_is_empty,
        harmonic_facts(),
    )
    return waiting_time(
        BIASED_BINA,
        given,
        L <= t,
        chance_of_zero,
        WAIT,
        zero_is_likely,
        wait_is_positive(),
        *box_is_empty,
    )
