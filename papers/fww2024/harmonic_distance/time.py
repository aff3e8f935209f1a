"""From a uniform start, harmonic steps take Ω(log r) iterations for each level that they descend.

A model is a (1+1) algorithm whose genes are in 0..r. Each mutates with the chance p, and takes the
step +1 with the chance κ = p/(2H), where H is the r-th harmonic number. A gene's *level* is the
harmonic number of its distance D from a whole number n (`middle`), around its cycle. The potential
U is H/(4p) times the level's excess over the highest level on the target.

    fall_of_level(gene)    by how much the offspring's level is lower, or else 0
    expected_fall(gene)    the fact that the mean of that fall is at most 8κ = 4p/H
    start_is_far(gene)     the fact that the mean level of the values 0..r is at least H − 3
    harmonic_grows(u, v)   the fact that the u-th harmonic number is at most the v-th, if u ≤ v
    gene.mean(term)        the term's mean over the mutation
    model.best_next(term)  the term's mean after one iteration, and online a lower bound on it

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then, *terms)   proves a nonlinear fact, taking those terms as arbitrary reals
    times(w > 0, u <= v)           multiplies two inequalities, here to w·u ≤ w·v
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with
                                   partial(k) − partial(k − 1), which telescopes
    fact.at({u: v}), fact.then     are the fact (or a term) with v for u, and its conclusion
"""

from typing import Any, NamedTuple

from neurodrift.theory import (
    Gene, H, Order, Term, Theorem, algebra, define, exp, for_every_offspring, harmonic_facts, have,
    kappa, known, lemma, ln, ln_is_monotone, p, r, sum_over, term_by_term, time_at_least, times,
    unfold,
)  # fmt: skip

from ..shared.harmonic_numbers import harmonic, harmonic_grows, harmonic_is_like_ln
from .level import expected_fall, fall_of_level, level, new_distance, start_is_far
from .sums import distance

_SCALE = H / (4 * p)
# The bound on the mean time, if the target is at most one step from n.
TIME_TO_NEXT_VALUE = H * (H - 4) / (4 * p)


class Descent(NamedTuple):
    """An algorithm, and the gene whose level has to fall to `target_level` before a run ends."""

    model: Any
    gene: Gene
    given: Term  # the hypotheses on the parameters and on n
    target: Term
    target_level: Term | int


def _potential(descent: Descent) -> Term:
    excess = level(descent.gene) - descent.target_level
    return define("U", "the potential for the lower bound", _SCALE * excess)


def _scale_is_positive() -> Theorem:
    """Prove that H/(4p) > 0."""
    by_algebra = algebra([H > 0, p > 0], _SCALE > 0, H)
    return have([r >= 1, p > 0], _SCALE > 0, by_algebra, harmonic_facts())


# In every state, U has a drift of at most 1.
@lemma("The potential falls slowly")
def _potential_falls_slowly(descent: Descent) -> Theorem:
    """Whatever selection does, the gene is next the present one or the offspring's. So U falls by
    at most 8κ·H/(4p) = 1."""
    model = descent.model
    gene = descent.gene
    given = [descent.given, model.on_grid]
    U = _potential(descent)
    fall = fall_of_level(gene)
    # An inequality between means follows from the same one for each offspring.
    falls_by_mutation = for_every_offspring(
        model,
        given,
        model.best_next(U) >= U - _SCALE * gene.mean(fall),
        harmonic_grows(distance(gene), new_distance(gene)),
        harmonic_grows(new_distance(gene), distance(gene)),
        times(_SCALE > 0, fall >= 0),
        times(_SCALE > 0, fall >= level(gene) - harmonic(new_distance(gene))),
        _scale_is_positive(),
    )
    return have(
        given,
        model.best_next(U) >= U - 1,
        falls_by_mutation,
        expected_fall(gene),
        times(_SCALE > 0, gene.mean(fall) <= 8 * kappa),
        _scale_is_positive(),
        harmonic_facts(),
    )


def mean_time_is_large(descent: Descent, is_low_on_target: Theorem, is_finite: Theorem) -> Theorem:
    """Prove that the mean time over the gene's starts is at least H(H − target_level − 3)/(4p).

    The two theorems must say that the level is at most `target_level` on the target, and that the
    expected time is finite. Any other gene may start anywhere.
    """
    model = descent.model
    gene = descent.gene
    on_target = [
        is_low_on_target,
        times(_SCALE > 0, level(gene) <= descent.target_level),
        _scale_is_positive(),
    ]
    # The additive drift theorem: the expected time, if it is finite, is at least U.
    at_least_u = time_at_least(
        model,
        descent.given,
        descent.target,
        _potential(descent),
        _potential_falls_slowly(descent),
        *on_target,
    )

    given = [descent.given, model.on_grid.at({gene.value: 0})]
    all_times = sum_over(gene.value, 0, r, model.time(descent.target))
    all_levels = sum_over(gene.value, 0, r, level(gene))
    offset = _SCALE * descent.target_level
    summed_over_starts = term_by_term(
        given,
        all_times - _SCALE * all_levels >= -(r + 1) * offset,
        at_least_u,
        is_finite,
        partial=lambda start: -start * offset,  # each start's term is at least −offset
    )
    then = 1 / (r + 1) * all_times >= H * (H - descent.target_level - 3) / (4 * p)
    sums = [summed_over_starts, start_is_far(gene)]
    divided_by_starts = algebra([r >= 1, H > 0, p > 0, *(fact.then for fact in sums)], then, H)
    return have(given, then, *sums, divided_by_starts, harmonic_facts())


def next_value_is_low(gene: Gene) -> list[Theorem]:
    """Prove that a value at most one step from n has a level of at most 1."""
    return [harmonic_grows(distance(gene), 1), unfold(harmonic(1)), unfold(harmonic(0))]


def is_log_squared(mean_time: Term) -> Order:
    """Return the order Ω(log² r) for a mean time that is at least `TIME_TO_NEXT_VALUE`."""
    return Order(mean_time >= ln(r) ** 2, factor=1 / (8 * p), start=exp(8))


# From r = exp 8 on, H(H − 4)/(4p) is at least ln² r/(8p).
@lemma("The order of the lower bound")
def order_of_lower_bound() -> Theorem:
    """H is at least ln r, which is at least 8."""
    then = (1 / (8 * p) > 0) & (TIME_TO_NEXT_VALUE >= 1 / (8 * p) * ln(r) ** 2)
    return have(
        [r >= 1, r >= exp(8), p > 0],
        then,
        known("The exponential inverts the logarithm", 8),
        ln_is_monotone(exp(8), r),
        harmonic_is_like_ln(),
        algebra([p > 0, ln(r) >= 8, H >= ln(r)], then, H),
    )
