"""A fixed bias, first phase: the way into the *box*, the states with a fitness f > 1 − c.

`BIASED_BINA` is a (1+1) algorithm whose genes are a neuron's angle φ and bend θ, both in 0..r
(`on_grid`). In units of π/r, the neuron's arc has the centre 2φ and the half-width w(θ). That is 0
at θ = 0, and grows by more than 0 and at most 2 whenever θ grows by 1. The problem's arc, with the
share c of the circle, has the centre a = cr and the half-width a. L = r(1 − f) is the scaled loss,
so the box is where L < a. A run ends once L ≤ t. The grid is *fine* if a > 1, and else *coarse*.

A gene mutates with the chance p. It takes each of the steps +ℓ and −ℓ, for ℓ in 1..r, with the
chance κ/ℓ, where κ = p/(2H) and H is the r-th harmonic number. The angle wraps modulo r and the
bend modulo r + 1. So in each of the two directions, one step leads to any given value below the
modulus, with a chance of at least κ/r. Only the bend's present value is out of reach, as that would
take the length r + 1.

    angle, bend           the two genes. Their values are φ and θ
    SETTING               r ≥ 1, 0 < c ≤ 1/2, 0 < p < 1, and |b| < 1 for the bias b
    x.at(TO_CHILD)        x for the offspring, whose gene is `gene.child` in place of `gene.value`
    x.at(TO_BEST)         x at a given grid point (φ*, θ*), such as the best one
    BIASED_BINA.next(x)   the mean of x after one iteration, selection included
    gene.mean(x)          the mean of x over the mutation of this gene
    lands(gene, i, j)     1 if the offspring's gene lies in i..j, and else 0
    stays(gene)           1 if it equals the parent's, and else 0
    box()                 the facts that L < a iff 2φ and w(θ) lie in (0, 2a), and that L ≤ a
                          at the bend 0
    jump(gene)            the fact that the offspring's gene lies in `first`..`last` with a chance
                          of at least 2κ/r for each of these values that is within reach
    range_of_a()          the fact that 0 < a ≤ r/2
    harmonic_facts()      the facts that H ≥ 1 and κ > 0

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `times` multiplies two inequalities.
`for_every_offspring` derives an inequality of means from the same one for each single offspring.
`waiting_time(model, given, target, chance, wait, *facts)` bounds the expected time to the target by
`wait`, if every iteration reaches it with a `chance` of at least 1/wait.
docs/reference/theory.md explains all steps.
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
# The hypothesis that (φ*, θ*) lies on the grid and ends the run.
TARGET_IS_REACHABLE = all_of(BIASED_BINA.on_grid, L <= t).at(TO_BEST)

_ON_FINE_GRID = (SETTING, a > 1, BIASED_BINA.on_grid)
_LAST_BELOW_A = ceiling(a) - 1
_CHANCE_TO_LAND = {gene: gene.mean(lands(gene, 1, _LAST_BELOW_A)) for gene in GENES}
_LEAST_CHANCE = (1 - p) * kappa * c


# If a > 1, the offspring's gene lies strictly between 0 and a with a chance of at least (1 − p)κc.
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
    # `count` is the number of values in first..last, less the bend's present one if it is there.
    # Each has a chance of at least 2κ/r, and count ≥ a/2 makes that κa/r = κc in all.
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
        chance_to_stay(gene),  # is at least 1 − p
        jump(gene).at(values_below_a),
        *enough_values,
        product_is_below_both,
        harmonic_facts(),
        range_of_a(),
    )


# If a > 1, an iteration from outside the box enters it with a chance of at least 1/T₀.
# Genes strictly between 0 and a suffice, since then 0 < 2φ < 2a and 0 < w(θ) ≤ 2θ < 2a.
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
        spacing(bend, 0, bend.child),  # 0 < w(θ) ≤ 2θ for the offspring's bend θ > 0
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


# If a ≤ 1, the expected time of the whole run is at most T₀. The box needs 0 < φ < a, which no
# whole number meets. So every state has L ≥ a, and the bend 0 has L = a ≤ t.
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
        jump(bend).at({first: 0, last: 0}),  # the chance to land on 0 is at least 2κ/r
        jump_beats_wait,
        *box_is_empty,
        harmonic_facts(),
    )
    target = L <= t
    facts = [zero_is_likely, wait_is_positive(), *box_is_empty]
    return waiting_time(BIASED_BINA, given, target, chance_of_zero, WAIT, *facts)
