"""In the box: the drifts of the sum s of the two heights, and of the larger height m.

BINA is a (1+1) algorithm whose genes are a neuron's angle and bend, in 0..r. Each mutates with the
chance p, so that it takes the step +1 with the chance κ. L is r times the loss, and a run ends once
L ≤ t. In the *box* L < a, L is the larger of the genes' errors. `geometry.py` defines the heights
above the target, their *gap* g, the gain and the harm of an offspring, and the shares γ and η.

    gain_is_large(…)     the fact that a gain capped at y ≤ the height has a mean of at least κγy
    harm_is_small(…)     the fact that a harm below y has a mean of at most κη(y − height)
    stays(gene)          1 if the offspring's gene equals the parent's, and else 0
    gene.mean(x)         the mean of x over the mutation of this gene
    model.next(x)        the mean of x after one iteration, selection included
    x.at(TO_CHILD)       x for the offspring
    x.at(TO_BEST)        x at a grid point that has L ≤ t

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `for_every_offspring` derives an inequality
of means from the same one for each single offspring. docs/reference/theory.md explains all steps.
"""

from itertools import product

from neurodrift.theory import (
    Gene, Term, Theorem, algebra, all_of, bend, for_every_offspring, harmonic_facts, have, implies,
    kappa, lemma, p,
)  # fmt: skip

from ..shared.jumps import chance_to_stay, stays
from ..shared.symbols import GENES, OTHER_GENE, TO_BEST, TO_CHILD, range_of_a, t
from .box import box
from .gain import gain_is_large
from .geometry import Geometry, y
from .harm import harm_is_small


def _lead(geometry: Geometry, gene: Gene) -> Term:
    """Return the gap between the heights if this gene is the higher one, and else 0."""
    return geometry.top - geometry.height(OTHER_GENE[gene])


def gain_alone(geometry: Geometry, gene: Gene, cap: Term) -> Term:
    """Return the gene's gain, counted up to the cap, if the other gene stays, and else 0."""
    return geometry.gain(gene, cap) * stays(OTHER_GENE[gene])


def mean_gain_alone(geometry: Geometry, gene: Gene, cap: Term) -> Term:
    """Return the mean of `gain_alone`, which is a product since the genes mutate independently."""
    other_gene = OTHER_GENE[gene]
    return gene.mean(geometry.gain(gene, cap)) * other_gene.mean(stays(other_gene))


@lemma("Heights")
def heights_in_box(geometry: Geometry) -> Theorem:
    """In the box, the loss is the larger error. So it is at most t just if both heights are 0. That
    holds at (φ*, θ*), which lies in the box too."""
    top = geometry.top
    best_values = all_of(*(TO_BEST[gene.value] < gene.modulus for gene in GENES))
    then = all_of(
        (geometry.loss <= t) == (top == 0),
        (top == 0) | (top >= 1),
        top <= geometry.largest_height,
        top.at(TO_BEST) == 0,
        best_values,
        t >= 0,
    )
    facts = [box(geometry), box(geometry).at(TO_BEST), range_of_a()]
    for gene in GENES:
        place = geometry.position(gene, gene.value)
        facts += geometry.height_follows_error(place.at(TO_BEST), place)
        facts += geometry.height_is_bounded(place)
    return have(geometry.in_box, then, *facts)


@lemma("Which offspring are accepted")
def acceptance(geometry: Geometry) -> Theorem:
    """A height grows with its error. So an offspring in which one height falls and the other gene
    stays is accepted. An accepted offspring is in the box, and its larger height is no larger."""
    model = geometry.model
    for_each_gene = []
    for gene in GENES:
        new_height = geometry.new_height(gene)
        falls_alone = [new_height < geometry.height(gene), stays(OTHER_GENE[gene]) == 1]
        stays_low = geometry.is_near(gene, gene.child) & (new_height <= geometry.top)
        for_each_gene += [implies(falls_alone, model.accepted), implies(model.accepted, stays_low)]

    # Selection compares each of the offspring's positions with each of the parent's.
    in_parent = [geometry.position(gene, gene.value) for gene in GENES]
    in_offspring = [geometry.position(gene, gene.child) for gene in GENES]
    pairs = [*product(in_offspring, in_parent), *zip(in_parent, in_offspring, strict=True)]
    facts = [
        box(geometry),
        box(geometry).at(TO_CHILD),
        *geometry.spacing(bend, bend.value, bend.child),
    ]
    for nearer, farther in pairs:
        facts += geometry.height_follows_error(nearer, farther)
    return have([geometry.in_box, model.on_grid.at(TO_CHILD)], all_of(*for_each_gene), *facts)


@lemma("One offspring")
def _one_offspring(geometry: Geometry) -> Theorem:
    """A gene that moves alone and gains is accepted. In an accepted offspring, s falls by such a
    gain, and rises by at most the harms. If the higher gene moves alone, m falls by its gain, as
    far as that closes the gap."""
    model = geometry.model
    angle_gain, bend_gain = (gain_alone(geometry, gene, geometry.height(gene)) for gene in GENES)
    gains = angle_gain + bend_gain
    harms = sum(geometry.harm(gene, geometry.top) for gene in GENES)
    closing = sum(gain_alone(geometry, gene, _lead(geometry, gene)) for gene in GENES)
    then = all_of(
        implies(gains > 0, model.accepted),
        implies(model.accepted, geometry.total.at(TO_CHILD) <= geometry.total - gains + harms),
        implies(model.accepted, geometry.top.at(TO_CHILD) <= geometry.top - closing),
    )
    facts = [acceptance(geometry), *geometry.spacing(bend, bend.value, bend.child)]
    return have([geometry.in_box, model.on_grid.at(TO_CHILD)], then, *facts)


def gain_in_box(geometry: Geometry, gene: Gene, cap: Term) -> Theorem:
    """Prove that, in the box, the mean of `gain_alone` is at least (1 − p)κγ · cap.

    The cap must lie between 0 and the gene's height.
    """
    mean = mean_gain_alone(geometry, gene, cap)
    _, other_stays = mean.args  # the two factors of that product
    then = mean >= (1 - p) * kappa * geometry.times_gain_share(cap)
    gene_gains = gain_is_large(geometry, gene).at({y: cap})
    signs = [kappa >= 0, cap >= 0, p <= 1, geometry.gain_share_in_range]
    bounds_multiply = algebra([gene_gains.then, other_stays >= 1 - p, *signs], then, kappa, cap)
    return have(
        geometry.in_box,
        then,
        gene_gains,
        chance_to_stay(OTHER_GENE[gene]),  # is at least 1 − p
        bounds_multiply,
        box(geometry),
        heights_in_box(geometry),
        range_of_a(),
        harmonic_facts(),
    )


def harm_in_box(geometry: Geometry, gene: Gene) -> Theorem:
    """Prove that, in the box, the gene's mean harm below m is at most κη(m − its height)."""
    harm_below_top = harm_is_small(geometry, gene).at({y: geometry.top})
    facts = [harm_below_top, box(geometry), heights_in_box(geometry), range_of_a()]
    return have(geometry.in_box, harm_below_top.then, *facts)


# In the box, s has a drift of at least κ((1 − p)γs − ηg).
@lemma("The drift of the sum")
def drift_of_sum(geometry: Geometry) -> Theorem:
    """Take the mean over the offspring. Each gene gains in proportion to its height, and the other
    gene stays with a chance of at least 1 − p. Only the lower gene has room to do harm: the gap."""
    drift = geometry.total - geometry.model.next(geometry.total)
    gains = sum(mean_gain_alone(geometry, gene, geometry.height(gene)) for gene in GENES)
    harms = sum(gene.mean(geometry.harm(gene, geometry.top)) for gene in GENES)
    gains_less_harms = for_every_offspring(
        geometry.model, geometry.in_box, drift >= gains - harms, _one_offspring(geometry)
    )
    gain = (1 - p) * geometry.times_gain_share(geometry.total)
    return have(
        geometry.in_box,
        drift >= kappa * (gain - geometry.harm_share * geometry.gap),
        gains_less_harms,
        *(gain_in_box(geometry, gene, geometry.height(gene)) for gene in GENES),
        *(harm_in_box(geometry, gene) for gene in GENES),
    )


# In the box, m has a drift of at least (1 − p)κγg.
@lemma("The drift of the larger height")
def drift_of_top(geometry: Geometry) -> Theorem:
    """Likewise, the higher gene gains in proportion to the gap, while the other one stays."""
    drift = geometry.top - geometry.model.next(geometry.top)
    closing = sum(mean_gain_alone(geometry, gene, _lead(geometry, gene)) for gene in GENES)
    gap_closes = for_every_offspring(
        geometry.model, geometry.in_box, drift >= closing, _one_offspring(geometry)
    )
    gains_are_large = [gain_in_box(geometry, gene, _lead(geometry, gene)) for gene in GENES]
    then = drift >= (1 - p) * kappa * geometry.times_gain_share(geometry.gap)
    return have(geometry.in_box, then, gap_closes, *gains_are_large)
