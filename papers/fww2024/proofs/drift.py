"""Theorem 3.4, second phase: inside the box, a linear potential has multiplicative drift."""

from neurodrift.theory import (
    BINA, Gene, H, Term, Theorem, a, algebra, all_of, angle, bend, define, for_every_offspring,
    greatest, harmonic_facts, have, implies, integer, kappa, lemma, ln, ln_is_monotone,
    multiplicative_drift, p, times,
)  # fmt: skip

from .entry import IS_REACHABLE, TO_CHILD, WAIT, box, coarse_grid, entry, wait_is_positive
from .steps import (
    ENDS, ENDS_OF_WINDOW, GAIN, HARM, HEIGHT, A, B, distance_to_window, gain, harm, in_window, jump,
    position, staying, stays, y,
)  # fmt: skip
from .symbols import SETTING, TO_BEST, L, range_of_a, t

WINDOW = define(
    r"\mathcal{W}",
    "some grid point has L ≤ t, and A, …, B are the whole numbers within t of a",
    all_of(IS_REACHABLE, ENDS),
)
IN_BOX = define(
    r"\mathcal{B}",
    "the state is in the box, and the target is smaller than the box",
    all_of(SETTING, WINDOW, t < a, BINA.on_grid, L < a),
)
total = define("s", "the sum of the two heights", HEIGHT[angle] + HEIGHT[bend])
top = define("m", "the larger height", greatest(HEIGHT[angle], HEIGHT[bend]))
gap = define("g", "the gap between the two heights", 2 * top - total)
K = define("K", "the extra weight that the potential puts on the larger error", 4 / (1 - p) + 1)
Z = define("Z", "the potential", total + K * top)
TIME_SCALE = define(
    "C", "the inverse of the potential's relative drift", (K + 2) * H / (p * (1 - p))
)
BOUND = WAIT + TIME_SCALE * (1 + ln((K + 2) * (a + 1)))

OTHER = {angle: bend, bend: angle}
ACCEPTED = BINA.of_child(L) <= L


def _lead(gene: Gene) -> Term:
    """The gap if this gene is the higher one, and else 0."""
    return top - HEIGHT[OTHER[gene]]


@lemma("Heights")
def heights() -> Theorem:
    """In the box, the loss is the larger error. So it is at most t just if both θ and 2φ lie in the
    window, that is, if both heights are 0."""
    facts = all_of((L <= t) == (top == 0), top <= a + 1, A <= B)
    places = [position(gene, gene.value) for gene in OTHER]
    windows = [in_window(place.at(point)) for place in places for point in ({}, TO_BEST)]
    return have(IN_BOX, facts, box(), box().at(TO_BEST), *windows)


def height_follows_error() -> list[Theorem]:
    one, other = integer("u"), integer("v")
    order = distance_to_window(one) <= distance_to_window(other)
    fact = have([ENDS, abs(one - a) <= abs(other - a)], order)
    old = [position(gene, gene.value) for gene in OTHER]
    new = [position(gene, gene.child) for gene in OTHER]
    pairs = [*((u, v) for u in new for v in old), *zip(old, new, strict=True)]
    return [fact.at({one: u, other: v}) for u, v in pairs]


def alone(gene: Gene, limit: Term) -> Term:
    return GAIN[gene].at({y: limit}) * stays(OTHER[gene])


@lemma("One offspring")
def one_offspring() -> Theorem:
    """A height grows with its error. So an offspring in which one height falls and the other gene
    stays is accepted. An accepted offspring is in the box, and its larger height is no larger.
    So s falls by the gain of a gene that moves alone, and rises by at most the harms. And m falls
    by the gain of the higher gene, as far as that closes the gap."""
    gains = alone(angle, HEIGHT[angle]) + alone(bend, HEIGHT[bend])
    harms = HARM[angle].at({y: top}) + HARM[bend].at({y: top})
    closing = alone(angle, _lead(angle)) + alone(bend, _lead(bend))
    facts = all_of(
        implies(gains > 0, ACCEPTED),
        implies(ACCEPTED, BINA.of_child(total) <= total - gains + harms),
        implies(ACCEPTED, BINA.of_child(top) <= top - closing),
    )
    given = [IN_BOX, BINA.of_child(BINA.on_grid)]
    return have(given, facts, box(), box().at(TO_CHILD), *height_follows_error())


def expected_gain(gene: Gene, limit: Term) -> tuple[Term, Theorem]:
    """What the gene gains while the other one stays, and a lower bound on that."""
    own, other = gene.mean(GAIN[gene].at({y: limit})), OTHER[gene].mean(stays(OTHER[gene]))
    factors = [own >= kappa * limit, other >= 1 - p, kappa >= 0, limit >= 0, p <= 1]
    bound = own * other >= (1 - p) * kappa * limit
    facts = gain(gene).at({y: limit}), staying(OTHER[gene]), algebra(factors, bound, kappa, limit)
    best = box().at(TO_BEST), in_window(position(gene, TO_BEST[gene.value])), range_of_a()
    return own * other, have(IN_BOX, bound, *facts, *best, harmonic_facts())


def expected_harm(gene: Gene) -> Theorem:
    bound = harm(gene).at({y: top})
    return have(IN_BOX, bound.then, bound, box(), heights(), range_of_a())


@lemma("The drift of the sum")
def drift_of_sum() -> Theorem:
    """Take the mean over the offspring. Each gene gains κ times its height, and the other gene
    stays with a chance of at least 1 − p. Only the lower gene has room to do harm: the gap g."""
    gains, bounds = zip(*(expected_gain(gene, HEIGHT[gene]) for gene in OTHER), strict=True)
    harms = sum(gene.mean(HARM[gene].at({y: top})) for gene in OTHER)
    falls = total - BINA.next(total)
    mean = for_every_offspring(BINA, IN_BOX, falls >= sum(gains) - harms, one_offspring())
    facts = *bounds, *map(expected_harm, OTHER)
    return have(IN_BOX, falls >= kappa * ((1 - p) * total - 4 * gap), mean, *facts)


@lemma("The drift of the larger height")
def drift_of_top() -> Theorem:
    """Likewise, the higher gene gains κg towards closing the gap, while the other one stays."""
    gains, bounds = zip(*(expected_gain(gene, _lead(gene)) for gene in OTHER), strict=True)
    falls = top - BINA.next(top)
    mean = for_every_offspring(BINA, IN_BOX, falls >= sum(gains), one_offspring())
    return have(IN_BOX, falls >= (1 - p) * kappa * gap, mean, *bounds)


@lemma("The drift of the potential")
def drift_of_potential() -> Theorem:
    """The harm to s and the gain in m are both proportional to the gap, and K is chosen so that the
    gain pays for the harm. What is left is (1 − p)κ(s + g) = p(1 − p)m/H, and Z ≤ (K + 2)m."""
    next_total, next_top, drift = BINA.next(total), BINA.next(top), Z - BINA.next(Z)
    parts = for_every_offspring(BINA, IN_BOX, BINA.next(Z) <= next_total + K * next_top)
    drifts = [drift_of_sum().then, drift_of_top().then, parts.then]
    ranges, unknowns = [H > 0, p > 0, p < 1], (H, total, top)
    left = algebra([*ranges, *drifts], drift >= p * (1 - p) * top / H, *unknowns)
    share = algebra([*ranges, left.then, total <= 2 * top], TIME_SCALE * drift >= Z, *unknowns)
    facts = drift_of_sum(), drift_of_top(), parts, left, share, harmonic_facts()
    return have(IN_BOX, share.then, *facts)


def _constants() -> Theorem:
    largest = (K + 2) * (a + 1)
    signs = all_of(TIME_SCALE > 0, largest >= 1, K >= 1)
    facts = algebra([H > 0, p > 0, p < 1, a > 0], signs, H, a), harmonic_facts(), range_of_a()
    return have(SETTING, signs, *facts)


@lemma("Both phases")
def fine_grid() -> Theorem:
    """For a > 1, a run waits at most T₀ for the box. There Z is at most (K + 2)(a + 1), and at
    least 1 until the run ends."""
    sizes = have(
        IN_BOX,
        all_of(Z >= 0, Z <= (K + 2) * (a + 1), (L <= t) | (Z >= 1)),
        heights(),
        _constants(),
        times(K >= 1, top >= 0),
        times(K >= 1, top <= a + 1),
    )
    return multiplicative_drift(
        BINA,
        [SETTING, WINDOW, a > 1],
        L <= t,
        Z,
        *(
            drift_of_potential(),
            sizes,
            sizes.at(TO_CHILD),
            entry(),
            _constants(),
            wait_is_positive(),
        ),
        scale=TIME_SCALE,
        largest=(K + 2) * (a + 1),
        region=L < a,
        wait=WAIT,
    )


@lemma("Any grid")
def any_grid() -> Theorem:
    """For a > 1, choose A = ⌈a − t⌉ and B = ⌊a + t⌋. For a ≤ 1 the time is even at most T₀. The
    theorem is the case t = L(φ*, θ*)."""
    logarithm = ln((K + 2) * (a + 1))
    adds = ln_is_monotone(1, (K + 2) * (a + 1)), times(TIME_SCALE > 0, logarithm >= 0), _constants()
    goal = BINA.is_finite(L <= t) & (BINA.time(L <= t) <= BOUND)
    cases = fine_grid().at(ENDS_OF_WINDOW), coarse_grid()
    return have([SETTING, IS_REACHABLE, BINA.on_grid], goal, *cases, *adds)


def reading_order() -> list[Theorem]:
    genes = list(OTHER)
    phase_one = [box(), *map(jump, genes), entry()]
    return [*phase_one, heights(), *map(gain, genes), *map(harm, genes), fine_grid()]
