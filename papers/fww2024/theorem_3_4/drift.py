"""Theorem 3.4, second phase: inside the box, a linear potential has multiplicative drift.

BINA is a (1+1) algorithm whose genes are a neuron's angle φ and bend θ, both in 0..r. Their
*positions* 2φ and θ are the centre and the half-width of the neuron's arc, in units of π/r. The
problem's arc, with the share c of the circle, has the centre a = cr and the half-width a. A gene's
*error* is its position's distance from a. L is r times the loss, and the *box* is where L < a.

A run ends once L ≤ t. Then both positions lie in the *window* A..B of the whole numbers within t of
a. A gene's *height* is its position's distance to the window. The potential is Z = s + Km, for the
sum s and the maximum m of the two heights. A gene mutates with the chance p, so that it takes the
step +1 with the chance κ = p/(2H), where H is the r-th harmonic number.

    HEIGHT[gene]        the height of the gene `angle` or `bend`
    GAIN[gene]          how far the height falls in the offspring, capped at a variable y
    HARM[gene]          how far it rises, but 0 if it ends above y or the error reaches a
    gain(gene)          the fact that GAIN has a mean of at least κy, for 0 ≤ y ≤ the height
    harm(gene)          the fact that HARM has a mean of at most 4κ(y − height), if y ≥ height
    stays(gene)         1 if the offspring's gene equals the parent's, and else 0
    gene.mean(x)        the mean of x over the mutation of this gene
    BINA.next(x)        the mean of x after one iteration, selection included
    x.at(TO_CHILD)      x for the offspring, as is `BINA.of_child(x)`
    x.at(TO_BEST)       x at a grid point that has L ≤ t, by `TARGET_IS_REACHABLE`
    SETTING             r ≥ 1, 0 < c ≤ 1/2 and 0 < p < 1
    WAIT                T₀, the bound on the expected time to enter the box
    box()               the fact that L < a iff both errors are, and L is then the larger one
    IS_WINDOW           A = ⌈a − t⌉ and B = ⌊a + t⌋. `ENDS_OF_WINDOW` substitutes these
    in_window(x)        the fact that x is within t of a iff A ≤ x ≤ B
    range_of_a()        the fact that 0 < a ≤ r/2
    harmonic_facts()    the facts that H ≥ 1 and κ > 0

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `times` multiplies two inequalities.
`for_every_offspring` derives an inequality of means from the same one for each single offspring.
`multiplicative_drift` applies that theorem: it bounds the expected time to a target, given a drift
of the potential in proportion to its value. docs/reference/theory.md explains all steps.
"""

from itertools import product

from neurodrift.theory import (
    BINA, Gene, H, Term, Theorem, a, algebra, all_of, angle, bend, define, for_every_offspring,
    greatest, harmonic_facts, have, implies, integer, kappa, lemma, ln, ln_is_monotone,
    multiplicative_drift, p, times,
)  # fmt: skip

from ..shared.heights import (
    ENDS_OF_WINDOW, GAIN, HARM, HEIGHT, IS_WINDOW, A, B, distance_to_window, gain, harm, in_window,
    position, y,
)  # fmt: skip
from ..shared.jumps import chance_to_stay, jump, stays
from ..shared.symbols import GENES, OTHER_GENE, SETTING, TO_BEST, TO_CHILD, L, range_of_a, t
from .entry import (
    TARGET_IS_REACHABLE, WAIT, box, entry_is_likely, time_on_coarse_grid, wait_is_positive,
)  # fmt: skip

_WINDOW = define(
    r"\mathcal{W}",
    "some grid point has L ≤ t, and A, …, B are the whole numbers within t of a",
    all_of(TARGET_IS_REACHABLE, IS_WINDOW),
)
# With t ≥ a, entering the box ends the run. So the second phase may assume t < a.
IN_BOX = define(
    r"\mathcal{B}",
    "the state is in the box, and the target is smaller than the box",
    all_of(SETTING, _WINDOW, t < a, BINA.on_grid, L < a),
)
total = define("s", "the sum of the two heights", HEIGHT[angle] + HEIGHT[bend])
top = define("m", "the larger height", greatest(HEIGHT[angle], HEIGHT[bend]))
gap = define("g", "the gap between the two heights", 2 * top - total)
K = define("K", "the extra weight that the potential puts on the larger error", 4 / (1 - p) + 1)
Z = define("Z", "the potential", total + K * top)
_TIME_SCALE = define(
    "C", "the inverse of the potential's relative drift", (K + 2) * H / (p * (1 - p))
)
_LARGEST_Z = (K + 2) * (a + 1)

IS_ACCEPTED = BINA.of_child(L) <= L


def _lead(gene: Gene) -> Term:
    """Return the gap between the heights if this gene is the higher one, and else 0."""
    return top - HEIGHT[OTHER_GENE[gene]]


def gain_alone(gene: Gene, limit: Term) -> Term:
    """Return the gene's gain, capped at `limit`, if the other gene stays, and else 0."""
    return GAIN[gene].at({y: limit}) * stays(OTHER_GENE[gene])


def mean_gain_alone(gene: Gene, limit: Term) -> Term:
    """Return the mean of `gain_alone`, which is a product since the genes mutate independently."""
    other_gene = OTHER_GENE[gene]
    return gene.mean(GAIN[gene].at({y: limit})) * other_gene.mean(stays(other_gene))


@lemma("Heights")
def _heights() -> Theorem:
    """In the box, the loss is the larger error. So it is at most t just if both θ and 2φ lie in the
    window, that is, if both heights are 0."""
    places = []
    for gene in GENES:
        places += [position(gene, gene.value), position(gene, TO_BEST[gene.value])]
    return have(
        IN_BOX,
        all_of((L <= t) == (top == 0), top <= a + 1, A <= B),
        box(),
        box().at(TO_BEST),
        *(in_window(place) for place in places),
    )


def height_follows_error() -> list[Theorem]:
    """Prove that a position that is no farther from a than another is no higher either.

    There is one theorem for each pair that selection compares: each of the offspring's positions
    against each of the parent's, and each of the parent's against the same gene's in the offspring.
    """
    u = integer("u")
    v = integer("v")
    nearer_is_no_higher = have(
        [IS_WINDOW, abs(u - a) <= abs(v - a)], distance_to_window(u) <= distance_to_window(v)
    )
    in_parent = [position(gene, gene.value) for gene in GENES]
    in_offspring = [position(gene, gene.child) for gene in GENES]
    pairs = [*product(in_offspring, in_parent), *zip(in_parent, in_offspring, strict=True)]
    return [nearer_is_no_higher.at({u: nearer, v: farther}) for nearer, farther in pairs]


@lemma("One offspring")
def _one_offspring() -> Theorem:
    """A height grows with its error. So an offspring in which one height falls and the other gene
    stays is accepted. An accepted offspring is in the box, and its larger height is no larger.
    So s falls by the gain of a gene that moves alone, and rises by at most the harms. And m falls
    by the gain of the higher gene, as far as that closes the gap."""
    gains = gain_alone(angle, HEIGHT[angle]) + gain_alone(bend, HEIGHT[bend])
    harms = HARM[angle].at({y: top}) + HARM[bend].at({y: top})
    closing = gain_alone(angle, _lead(angle)) + gain_alone(bend, _lead(bend))
    then = all_of(
        implies(gains > 0, IS_ACCEPTED),
        implies(IS_ACCEPTED, BINA.of_child(total) <= total - gains + harms),
        implies(IS_ACCEPTED, BINA.of_child(top) <= top - closing),
    )
    given = [IN_BOX, BINA.of_child(BINA.on_grid)]
    return have(given, then, box(), box().at(TO_CHILD), *height_follows_error())


def gain_is_large(gene: Gene, limit: Term) -> Theorem:
    """Prove that, in the box, the mean of `gain_alone` is at least (1 − p)κ · limit.

    The limit must lie between 0 and the gene's height.
    """
    mean = mean_gain_alone(gene, limit)
    mean_gain, other_stays = mean.args  # the two factors of that product
    then = mean >= (1 - p) * kappa * limit
    factors = [mean_gain >= kappa * limit, other_stays >= 1 - p, kappa >= 0, limit >= 0, p <= 1]
    bounds_multiply = algebra(factors, then, kappa, limit)
    window_holds_a_value = [box().at(TO_BEST), in_window(position(gene, TO_BEST[gene.value]))]
    return have(
        IN_BOX,
        then,
        gain(gene).at({y: limit}),  # the mean gain is at least κ · limit
        chance_to_stay(OTHER_GENE[gene]),  # is at least 1 − p
        bounds_multiply,
        *window_holds_a_value,
        range_of_a(),
        harmonic_facts(),
    )


def harm_is_small(gene: Gene) -> Theorem:
    """Prove that, in the box, the gene's mean harm for y = m is at most 4κ(m − its height)."""
    harm_below_top = harm(gene).at({y: top})
    return have(IN_BOX, harm_below_top.then, harm_below_top, box(), _heights(), range_of_a())


# In the box, s has a drift of at least κ((1 − p)s − 4g).
@lemma("The drift of the sum")
def drift_of_sum() -> Theorem:
    """Take the mean over the offspring. Each gene gains κ times its height, and the other gene
    stays with a chance of at least 1 − p. Only the lower gene has room to do harm: the gap g."""
    drift = total - BINA.next(total)
    gains = sum(mean_gain_alone(gene, HEIGHT[gene]) for gene in GENES)
    harms = sum(gene.mean(HARM[gene].at({y: top})) for gene in GENES)
    gains_less_harms = for_every_offspring(BINA, IN_BOX, drift >= gains - harms, _one_offspring())
    return have(
        IN_BOX,
        drift >= kappa * ((1 - p) * total - 4 * gap),
        gains_less_harms,
        *(gain_is_large(gene, HEIGHT[gene]) for gene in GENES),
        *(harm_is_small(gene) for gene in GENES),
    )


# In the box, m has a drift of at least (1 − p)κg.
@lemma("The drift of the larger height")
def drift_of_top() -> Theorem:
    """Likewise, the higher gene gains κg towards closing the gap, while the other one stays."""
    drift = top - BINA.next(top)
    closing = sum(mean_gain_alone(gene, _lead(gene)) for gene in GENES)
    gap_closes = for_every_offspring(BINA, IN_BOX, drift >= closing, _one_offspring())
    gains_are_large = [gain_is_large(gene, _lead(gene)) for gene in GENES]
    return have(IN_BOX, drift >= (1 - p) * kappa * gap, gap_closes, *gains_are_large)


# In the box, Z has a drift of at least Z/C.
@lemma("The drift of the potential")
def _drift_of_potential() -> Theorem:
    """The harm to s and the gain in m are both proportional to the gap, and K is chosen so that the
    gain pays for the harm. What is left is (1 − p)κ(s + g) = p(1 − p)m/H, and Z ≤ (K + 2)m."""
    drift = Z - BINA.next(Z)
    mean_is_linear = for_every_offspring(
        BINA, IN_BOX, BINA.next(Z) <= BINA.next(total) + K * BINA.next(top)
    )
    drifts_of_parts = [drift_of_sum(), drift_of_top(), mean_is_linear]

    ranges = [H > 0, p > 0, p < 1]
    unknowns = (H, total, top)
    gain_pays_for_harm = algebra(
        [*ranges, *(fact.then for fact in drifts_of_parts)],
        drift >= p * (1 - p) * top / H,
        *unknowns,
    )
    then = _TIME_SCALE * drift >= Z
    top_is_a_share_of_z = algebra(
        [*ranges, gain_pays_for_harm.then, total <= 2 * top], then, *unknowns
    )
    return have(
        IN_BOX, then, *drifts_of_parts, gain_pays_for_harm, top_is_a_share_of_z, harmonic_facts()
    )


def _constants_in_range() -> Theorem:
    """Prove that C > 0, and that K and the bound (K + 2)(a + 1) on Z are at least 1."""
    then = all_of(_TIME_SCALE > 0, _LARGEST_Z >= 1, K >= 1)
    by_algebra = algebra([H > 0, p > 0, p < 1, a > 0], then, H, a)
    return have(SETTING, then, by_algebra, harmonic_facts(), range_of_a())


# If a > 1, the expected time until L ≤ t is at most T₀ + C(1 + ln((K + 2)(a + 1))).
@lemma("Both phases")
def _time_on_fine_grid() -> Theorem:
    """For a > 1, a run waits at most T₀ for the box. There Z is at most (K + 2)(a + 1), and at
    least 1 until the run ends."""
    potential_in_range = have(
        IN_BOX,
        all_of(Z >= 0, Z <= _LARGEST_Z, (L <= t) | (Z >= 1)),
        _heights(),
        _constants_in_range(),
        times(K >= 1, top >= 0),
        times(K >= 1, top <= a + 1),
    )
    return multiplicative_drift(
        BINA,
        [SETTING, _WINDOW, a > 1],
        L <= t,  # the target
        Z,  # the potential, followed by the facts that the drift theorem needs
        _drift_of_potential(),
        potential_in_range,
        potential_in_range.at(TO_CHILD),
        entry_is_likely(),  # an iteration enters the box with a chance of at least 1/T₀
        _constants_in_range(),
        wait_is_positive(),
        scale=_TIME_SCALE,
        largest=_LARGEST_Z,
        region=L < a,  # where Z drifts
        wait=WAIT,  # the time to enter the region
    )


# The bound T₀ + C(1 + ln((K + 2)(a + 1))) holds for every a, without a hypothesis on A and B.
@lemma("Any grid")
def time_on_any_grid() -> Theorem:
    """For a > 1, choose A = ⌈a − t⌉ and B = ⌊a + t⌋. For a ≤ 1 the time is even at most T₀. The
    theorem is the case t = L(φ*, θ*)."""
    bound = WAIT + _TIME_SCALE * (1 + ln(_LARGEST_Z))
    second_phase_only_adds = [
        ln_is_monotone(1, _LARGEST_Z),
        times(_TIME_SCALE > 0, ln(_LARGEST_Z) >= 0),
        _constants_in_range(),
    ]
    return have(
        [SETTING, TARGET_IS_REACHABLE, BINA.on_grid],
        BINA.is_finite(L <= t) & (BINA.time(L <= t) <= bound),
        _time_on_fine_grid().at(ENDS_OF_WINDOW),
        time_on_coarse_grid(),  # is at most T₀, if a ≤ 1
        *second_phase_only_adds,
    )


def reading_order() -> list[Theorem]:
    """Return the main lemmas in the order in which the report should show them."""
    # `jump` bounds the chance that a gene lands in a range of values.
    first_phase = [box(), jump(angle), jump(bend), entry_is_likely()]
    second_phase = [_heights(), gain(angle), gain(bend), harm(angle), harm(bend)]
    return [*first_phase, *second_phase, _time_on_fine_grid()]
