"""Harmonic numbers: they grow, and they are about as large as the logarithm.

H is the r-th harmonic number, the sum of 1/ℓ over ℓ (`length`) = 1..r.

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then)           proves a nonlinear fact of real numbers
    tangent(at, value)             states that ln(value) ≤ ln(at) + (value − at)/at, and ln 1 = 0
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with
                                   partial(k) − partial(k − 1), which telescopes
    fact.at({u: v})                puts v for u in a fact or a term
"""

from neurodrift.theory import (
    H, Term, Theorem, algebra, all_of, either, have, integer, lemma, length, ln, ln_is_monotone,
    positive_inverse, r, sum_grows, sum_over, tangent, term_by_term,
)  # fmt: skip


def harmonic(count: Term | int) -> Term:
    """Return the harmonic number 1 + 1/2 + … + 1/count."""
    return H.at({r: count})


def harmonic_grows(smaller: Term | int, larger: Term | int) -> Theorem:
    """Prove that H_smaller ≤ H_larger, provided that smaller ≤ larger."""
    j = integer("j")
    d = integer("d")
    growth = sum_grows([], harmonic(j), harmonic(d), positive_inverse(length))
    return growth.at({j: smaller, d: larger})


# ln r ≤ H ≤ 1 + ln r, and from r = 4 on ln r ≥ 1.
@lemma("The harmonic number and the logarithm")
def harmonic_is_like_ln() -> Theorem:
    """By the tangents at ℓ, the term 1/ℓ lies between ln(ℓ + 1) − ln ℓ and ln ℓ − ln(ℓ − 1). These
    differences telescope."""
    all_terms = sum_over(length, 1, r, 1 / length)
    from_above = term_by_term(
        r >= 1,
        all_terms <= 1 + ln(r),
        tangent(length, length - 1),
        algebra(length >= 1, 1 / length <= 1),
        partial=lambda k: either(k >= 1, 1 + ln(k), 0),
    )
    from_below = term_by_term(
        r >= 1, all_terms >= ln(r + 1), tangent(length, length + 1), partial=lambda k: ln(k + 1)
    )
    ln_of_four = [tangent(2, 1), tangent(4, 2), ln_is_monotone(4, r)]
    then = all_of(H >= ln(r), H <= 1 + ln(r), (r < 4) | (ln(r) >= 1))
    return have(r >= 1, then, from_above, from_below, ln_is_monotone(r, r + 1), *ln_of_four)
