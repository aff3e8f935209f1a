"""A fixed bias, second phase: inside the box, a linear potential has multiplicative drift.

`BIASED_BINA` is a (1+1) algorithm whose genes are a neuron's angle and bend, both in 0..r. They set
the centre and the half-width of the neuron's arc. In units of π/r, a gene's *error* is how far that
is from a = cr, the centre and the half-width of the problem's arc, whose share of the circle is c.
L is r times the loss, and the *box* is the set of states with L < a. A run ends once L ≤ t.

A gene's *height* is 0 if its error is at most t, and else 1 plus the excess. The potential is
Z = s + Km, for the sum s and the maximum m of the two heights. λ (`slope`) is 1 − |b| for the bias
b. A gene mutates with the chance p, so that it takes the step +1 with the chance κ = p/(2H), where
H is the r-th harmonic number.

    HEIGHT[gene]          the height of the gene `angle` or `bend`
    GAIN[gene]            how far the height falls in the offspring, capped at a variable y
    HARM[gene]            how far it rises, but 0 if it ends above y or the error reaches a
    gain(gene)            the fact that GAIN has a mean of at least κλy/3, for 0 ≤ y ≤ the height
    harm(gene)            the fact that HARM has a mean of at most 12κ(y − height)/λ, if y ≥ height
    stays(gene)           1 if the offspring's gene equals the parent's, and else 0
    gene.mean(x)          the mean of x over the mutation of this gene
    BIASED_BINA.next(x)   the mean of x after one iteration, selection included
    x.at(TO_CHILD)        x for the offspring, as is `BIASED_BINA.of_child(x)`
    x.at(TO_BEST)         x at a grid point that has L ≤ t, by `TARGET_IS_REACHABLE`
    SETTING               r ≥ 1, 0 < c ≤ 1/2, 0 < p < 1 and |b| < 1
    WAIT                  T₀, the bound on the expected time to enter the box
    box()                 the fact that L < a iff both errors are, and L is then the larger one
    range_of_a()          the fact that 0 < a ≤ r/2
    harmonic_facts()      the facts that H ≥ 1 and κ > 0

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `times` multiplies two inequalities.
`rewrite` replaces parts of a term by their equals. `for_every_offspring` derives an inequality of
means from the same one for each single offspring. `multiplicative_drift` applies that theorem: it
bounds the expected time to a target, given a drift of the potential in proportion to its value.
docs/reference/theory.md explains all steps.
"""

from neurodrift.theory import (
    BIASED_BINA, Gene, H, Term, Theorem, a, algebra, all_of, angle, bend, define,
    for_every_offspring, greatest, harmonic_facts, have, implies, kappa, lemma, ln, ln_is_monotone,
    multiplicative_drift, p, rewrite, times,
)  # fmt: skip

from ..shared.jumps import chance_to_stay, stays
from ..shared.symbols import GENES, OTHER_GENE, TO_BEST, TO_CHILD, range_of_a, t
from .box import SETTING, L, box, slope
from .entry import TARGET_IS_REACHABLE, WAIT, entry_is_likely, time_on_coarse_grid, wait_is_positive
from .heights import GAIN, HARM, HEIGHT, gain, harm, y

# With t ≥ a, entering the box ends the run. So the second phase may assume t < a.
_IN_BOX = define(
    r"\mathcal{B}",
    "the state is in the box, and the target is smaller than the box and holds a grid point",
    all_of(SETTING, TARGET_IS_REACHABLE, t < a, BIASED_BINA.on_grid, L < a),
)
total = define("s", "the sum of the two heights", HEIGHT[angle] + HEIGHT[bend])
top = define("m", "the larger height", greatest(HEIGHT[angle], HEIGHT[bend]))
gap = define("g", "the gap between the two heights", 2 * top - total)
K = define("K", "the extra weight on the larger height", 36 / (slope**2 * (1 - p)) + 1)
Z = define("Z", "the potential", total + K * top)
_TIME_SCALE = 3 * (K + 2) * H / (slope * p * (1 - p))  # C, the inverse of the relative drift of Z
_LARGEST_Z = (K + 2) * (a + 1)


def _lead(gene: Gene) -> Term:
    """Return the gap between the heights if this gene is the higher one, and else 0."""
    return top - HEIGHT[OTHER_GENE[gene]]


def _gain_alone(gene: Gene, limit: Term) -> Term:
    """Return the gene's gain, capped at `limit`, if the other gene stays, and else 0."""
    return GAIN[gene].at({y: limit}) * stays(OTHER_GENE[gene])


def _mean_gain_alone(gene: Gene, limit: Term) -> Term:
    """Return the mean of `_gain_alone`, which is a product since the genes mutate independently."""
    other_gene = OTHER_GENE[gene]
    return gene.mean(GAIN[gene].at({y: limit})) * other_gene.mean(stays(other_gene))


@lemma("One offspring")
def _one_offspring() -> Theorem:
    """A height grows with its error. So an offspring in which one height falls and the other gene
    stays is accepted. An accepted offspring is in the box, and its larger height is no larger.
    So s falls by the gain of a gene that moves alone, and rises by at most the harms. And m falls
    by the gain of the higher gene, as far as that closes the gap."""
    gains = _gain_alone(angle, HEIGHT[angle]) + _gain_alone(bend, HEIGHT[bend])
    harms = HARM[angle].at({y: top}) + HARM[bend].at({y: top})
    closing = _gain_alone(angle, _lead(angle)) + _gain_alone(bend, _lead(bend))
    is_accepted = BIASED_BINA.of_child(L) <= L
    then = all_of(
        implies(gains > 0, is_accepted),
        implies(is_accepted, BIASED_BINA.of_child(total) <= total - gains + harms),
        implies(is_accepted, BIASED_BINA.of_child(top) <= top - closing),
    )
    given = [_IN_BOX, BIASED_BINA.of_child(BIASED_BINA.on_grid)]
    return have(given, then, box(), box().at(TO_CHILD))


def _gain_is_large(gene: Gene, limit: Term) -> Theorem:
    """Prove that, in the box, the mean of `_gain_alone` is at least (1 − p)κλ · limit/3.

    The limit must lie between 0 and the gene's height.
    """
    mean = _mean_gain_alone(gene, limit)
    _, other_stays = mean.args  # the two factors of that product
    then = mean >= (1 - p) * kappa * slope * limit / 3
    gene_gains = gain(gene).at({y: limit})  # the mean gain is at least κλ · limit/3
    factors = [gene_gains.then, other_stays >= 1 - p, kappa >= 0, limit >= 0, slope > 0, p <= 1]
    bounds_multiply = algebra(factors, then, kappa, limit, slope)
    return have(
        _IN_BOX,
        then,
        gene_gains,
        chance_to_stay(OTHER_GENE[gene]),  # is at least 1 − p
        bounds_multiply,
        box(),
        box().at(TO_BEST),
        harmonic_facts(),
        range_of_a(),
    )


def _harm_is_small(gene: Gene) -> Theorem:
    """Prove that, in the box, the gene's mean harm for y = m is at most 12κ(m − its height)/λ."""
    harm_below_top = harm(gene).at({y: top})
    return have(
        _IN_BOX, harm_below_top.then, harm_below_top, box(), box().at(TO_BEST), range_of_a()
    )


# In the box, s has a drift of at least κ((1 − p)λs/3 − 12g/λ).
@lemma("The drift of the sum")
def _drift_of_sum() -> Theorem:
    """Take the mean over the offspring. Each gene gains κλ/3 times its height, and the other gene
    stays with a chance of at least 1 − p. Only the lower gene has room to do harm: the gap g."""
    drift = total - BIASED_BINA.next(total)
    gains = sum(_mean_gain_alone(gene, HEIGHT[gene]) for gene in GENES)
    harms = sum(gene.mean(HARM[gene].at({y: top})) for gene in GENES)
    gains_less_harms = for_every_offspring(
        BIASED_BINA, _IN_BOX, drift >= gains - harms, _one_offspring()
    )
    return have(
        _IN_BOX,
        drift >= kappa * ((1 - p) * slope * total / 3 - 12 * gap / slope),
        gains_less_harms,
        *(_gain_is_large(gene, HEIGHT[gene]) for gene in GENES),
        *(_harm_is_small(gene) for gene in GENES),
    )


# In the box, m has a drift of at least (1 − p)κλg/3.
@lemma("The drift of the larger height")
def _drift_of_top() -> Theorem:
    """Likewise, the higher gene gains κλg/3 towards closing the gap, while the other one stays."""
    drift = top - BIASED_BINA.next(top)
    closing = sum(_mean_gain_alone(gene, _lead(gene)) for gene in GENES)
    gap_closes = for_every_offspring(BIASED_BINA, _IN_BOX, drift >= closing, _one_offspring())
    gains_are_large = [_gain_is_large(gene, _lead(gene)) for gene in GENES]
    return have(_IN_BOX, drift >= (1 - p) * kappa * slope * gap / 3, gap_closes, *gains_are_large)


_RANGES = (H > 0, p > 0, p < 1, slope > 0)


def _constants_in_range() -> Theorem:
    """Prove that C > 0, and that K and the bound (K + 2)(a + 1) on Z are at least 1."""
    then = all_of(_TIME_SCALE > 0, _LARGEST_Z >= 1, K >= 1)
    weight_is_large = algebra(_RANGES, K >= 1, H, slope)
    rest_follows = algebra([*_RANGES, K >= 1, a > 0], then, H, slope, K, a)
    return have(SETTING, then, weight_is_large, rest_follows, harmonic_facts(), range_of_a())


# In the box, Z has a drift of at least Z/C.
@lemma("The drift of the potential")
def _drift_of_potential() -> Theorem:
    """The harm to s and the gain in m are both proportional to the gap, and K is chosen so that the
    gain pays for the harm. What is left is (1 − p)κλ(s + g)/3 = λp(1 − p)m/(3H), and
    Z ≤ (K + 2)m."""
    drift = Z - BIASED_BINA.next(Z)
    mean_is_linear = for_every_offspring(
        BIASED_BINA,
        _IN_BOX,
        BIASED_BINA.next(Z) <= BIASED_BINA.next(total) + K * BIASED_BINA.next(top),
    )
    gain_rate = (1 - p) * slope / 3
    surplus = (K - 1) * gain_rate  # K makes it 12/λ, which cancels the harm to s
    gain_pays_for_harm = have(
        _IN_BOX,
        drift >= 2 * gain_rate * kappa * top,
        _drift_of_sum(),
        _drift_of_top(),
        mean_is_linear,
        times(K >= 1, _drift_of_top().then),
        algebra([slope > 0, p < 1], surplus == 12 / slope, slope),
        rewrite(surplus * kappa * gap, {surplus: 12 / slope}),
        _constants_in_range(),
    )

    factor = _TIME_SCALE * 2 * gain_rate * kappa
    factor_cancels = [
        algebra(_RANGES, factor == K + 2, H, slope, K),
        rewrite(factor * top, {factor: K + 2}),
    ]
    return have(
        _IN_BOX,
        _TIME_SCALE * drift >= Z,
        gain_pays_for_harm,
        times(_TIME_SCALE > 0, gain_pays_for_harm.then),
        *factor_cancels,
        _constants_in_range(),
        harmonic_facts(),
    )


# If a > 1, the expected time until L ≤ t is at most T₀ + C(1 + ln((K + 2)(a + 1))).
@lemma("Both phases")
def _time_on_fine_grid() -> Theorem:
    """For a > 1, a run waits at most T₀ for the box. There no height is above a + 1, so Z is at
    most (K + 2)(a + 1). Until the run ends, some error is above t, so Z is at least 1."""
    potential_in_range = have(
        _IN_BOX,
        all_of(Z >= 0, Z <= _LARGEST_Z, (L <= t) | (Z >= 1)),
        box(),
        box().at(TO_BEST),
        _constants_in_range(),
        times(K >= 1, top >= 0),
        times(K >= 1, top <= a + 1),
    )
    return multiplicative_drift(
        BIASED_BINA,
        [SETTING, TARGET_IS_REACHABLE, a > 1],
        L <= t,  # the target
        Z,  # the potential, followed by the facts that the drift theorem needs
        _drift_of_potential(),
        potential_in_range,
        potential_in_range.at(TO_CHILD),
        _constants_in_range(),
        entry_is_likely(),  # an iteration enters the box with a chance of at least 1/T₀
        wait_is_positive(),
        scale=_TIME_SCALE,
        largest=_LARGEST_Z,
        region=L < a,  # where Z drifts
        wait=WAIT,  # the time to enter the region
    )


def time_on_any_grid() -> Theorem:
    """Prove that the expected time until L ≤ t is at most T₀ + C(1 + ln((K + 2)(a + 1))).

    On a coarse grid, where a ≤ 1, it is even at most T₀. So one bound covers every grid.
    """
    bound = WAIT + _TIME_SCALE * (1 + ln(_LARGEST_Z))
    second_phase_only_adds = [
        ln_is_monotone(1, _LARGEST_Z),
        times(_TIME_SCALE > 0, ln(_LARGEST_Z) >= 0),
        _constants_in_range(),
    ]
    return have(
        [SETTING, TARGET_IS_REACHABLE, BIASED_BINA.on_grid],
        BIASED_BINA.is_finite(L <= t) & (BIASED_BINA.time(L <= t) <= bound),
        _time_on_fine_grid(),
        time_on_coarse_grid(),  # is at most T₀, if a ≤ 1
        *second_phase_only_adds,
    )
