"""A geometric scale of losses: the *marks* xⱼ = ερʲ, from the target loss ε upwards.

A loss is the share of the circle that a neuron gets wrong. The proof of the sharper Theorem 4.2
compares any two losses through the marks between them, so that a union bound needs to cover only
the marks. x is any loss, and J(x) the index of the least mark from x on. `known(title, …)` is a
textbook theorem at these arguments.

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then, *terms)   proves a nonlinear fact, taking those terms as arbitrary reals
    times(w > 0, u <= v)           multiplies two inequalities, here to w·u ≤ w·v
    tangent(u, v)                  states that ln v ≤ ln u + (v − u)/u
    fact.at({u: v}), fact.then     are the fact (or a term) with v for u, and its conclusion
"""

from fractions import Fraction

from neurodrift.theory import (
    Theorem, algebra, all_of, ceiling, define, have, integer, known, lemma, ln, ln_is_monotone,
    power, tangent, times,
)  # fmt: skip

from ..online_half.points import x
from ..online_half.walks import base
from ..theorem_4_2.proof import epsilon

ROOT_OF_RHO = Fraction(26, 25)
# The square is made from the variable `base`, so that it is a term and stays written as a square.
RHO = define(r"\rho", "the ratio of neighbouring marks", (base**2).at({base: ROOT_OF_RHO}))

j = integer("j")
MARK = define("x_{<j>}", "the j-th mark on the scale of losses", epsilon * power(RHO, j))
NEXT_MARK = MARK.at({j: j + 1})

_LN_ABOVE_EPSILON = ln(x) - ln(epsilon)
_REAL_INDEX = _LN_ABOVE_EPSILON / ln(RHO)
INDEX = define("J(<x>)", "the index of the least mark from x on", ceiling(_REAL_INDEX))


@lemma("The marks")
def marks_are_geometric() -> Theorem:
    """The first mark is ε, and each is ρ times the one before."""
    next_is_rho_times = algebra(power(RHO, j + 1) == RHO * power(RHO, j), NEXT_MARK == RHO * MARK)
    first_is_epsilon = algebra(power(RHO, 0) == 1, MARK.at({j: 0}) == epsilon)
    return have(
        [epsilon > 0, j >= 0],
        all_of(first_is_epsilon.then, MARK > 0, next_is_rho_times.then),
        known("The laws of powers", RHO, j),
        times(epsilon > 0, power(RHO, j) > 0),
        next_is_rho_times,
        first_is_epsilon,
    )


# For x ≥ ε, the index J(x) is at least 0, and its mark lies from x to ρx.
@lemma("A mark close above")
def mark_is_close_above() -> Theorem:
    """Take logarithms. Those of the marks are ln ρ apart."""
    given = [epsilon > 0, x >= epsilon]
    j_is_rounded_up = [j >= _REAL_INDEX, j - 1 < _REAL_INDEX]

    brackets = all_of(
        j >= 0, j * ln(RHO) >= _LN_ABOVE_EPSILON, (j - 1) * ln(RHO) < _LN_ABOVE_EPSILON
    )
    logarithms_bracket_x = have(
        [*given, *j_is_rounded_up],
        brackets,
        algebra([ln(RHO) > 0, _LN_ABOVE_EPSILON >= 0, *j_is_rounded_up], brackets),
        tangent(RHO, 1),
        ln_is_monotone(epsilon, x),
    )
    logarithm_of_mark = have(
        epsilon > 0,
        ln(MARK) == ln(epsilon) + j * ln(RHO),
        known("The logarithm of a product", epsilon, power(RHO, j)),
        known("The laws of powers", RHO, j),
    )
    mark_is_not_below = [tangent(x, MARK), algebra([x > 0, MARK < x], (MARK - x) / x < 0, MARK)]
    mark_is_not_far_above = [
        known("The logarithm of a product", RHO, x),
        ln_is_monotone(RHO * x, MARK),
    ]
    is_close = all_of(j >= 0, MARK >= x, MARK <= RHO * x)
    for_rounded_index = have(
        [*given, *j_is_rounded_up],
        is_close,
        logarithms_bracket_x,
        logarithm_of_mark,
        marks_are_geometric(),
        *mark_is_not_below,
        *mark_is_not_far_above,
    )
    return have(given, is_close.at({j: INDEX}), for_rounded_index.at({j: INDEX}))
