"""The printed proof of Theorem 4.2: among c ln² r points, a gap above 2/ln r is unlikely.

The t points are uniform on the circle, and a *gap* is the arc between two neighbours, in radians. r
is the resolution of the neuron's angle. `largest_tail(t, a)` is the chance that some gap exceeds a.
That is about t · exp(−ta/2π), and ε is the share of the exponent that pays for the factor t.

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then)           proves a nonlinear fact of real numbers
    tangent(u, v)                  states that ln v ≤ ln u + (v − u)/u
    fact.at({u: v})                puts v for u in a fact or a term
"""

import math
from fractions import Fraction

import sympy

from neurodrift import Effort, Finding, claim, for_all
from neurodrift.theory import (
    Order, Statement, Theorem, algebra, all_of, ceiling, define, have, lemma, ln, pi, r, real,
    tangent,
)  # fmt: skip

from ..gaps.largest_gap import delta, ln_is_at_least_half, ln_of_product, long_gap_is_unlikely
from ..gaps.numbers import long_gap_chance
from ..gaps.symbols import largest_tail, size, t
from ..shared.constants import HALF
from ..shared.sines import bounds_on_pi
from ..shared.type_names import Comparison

epsilon = real(r"\varepsilon")


# For t ≥ π ln² r, ln t is at most εt/(π ln r) + ln(4π/ε²) − 2.
@lemma("The logarithm of t")
def _ln_of_points() -> Theorem:
    """Bound ln t by the tangent at 2π ln r/ε, and ln ln r by the tangent at 2/ε."""
    outer = 2 * pi / epsilon  # times ln r, it is where the tangent for ln t touches
    inner = 2 / epsilon  # where the tangent for ln ln r touches
    signs = [ln(r) > 0, pi > 0, epsilon > 0]
    has_enough = t >= pi * ln(r) ** 2
    share_of_exponent = epsilon * t / (pi * ln(r))
    return have(
        [r >= 2, epsilon > 0, has_enough],
        ln(t) <= share_of_exponent + ln(4 * pi / epsilon**2) - 2,
        tangent(outer * ln(r), t),
        tangent(inner, ln(r)),
        ln_of_product(outer, ln(r)),
        ln_of_product(outer, inner),
        algebra(signs, all_of(outer > 0, inner > 0, outer * ln(r) > 0)),
        algebra([*signs, has_enough], (t > 0) & (share_of_exponent >= epsilon * ln(r))),
        ln_is_at_least_half(),
        bounds_on_pi(),
    )


# If (1 − ε)t ≥ π ln² r, some gap exceeds 2/ln r with a chance of at most 4π/(ε²r).
@lemma("A gap of 2/ln r")
def _gap_of_two_over_ln_r_is_unlikely() -> Theorem:
    """The exponent is (t − 1)/(π ln r). A share 1 − ε of it covers ln r, and the rest ln t."""
    chance = 4 * pi / epsilon**2 / r
    ranges = [ln(r) >= HALF, pi > 3]
    has_enough = [epsilon > 0, epsilon < 1, (1 - epsilon) * t >= pi * ln(r) ** 2]

    points_suffice_for_ln_t = algebra([*ranges, *has_enough], all_of(t > 0, t >= pi * ln(r) ** 2))
    exponent_covers_ln_r = algebra(
        [*ranges, *has_enough], (1 - epsilon) * t / (pi * ln(r)) >= ln(r)
    )
    one_point_costs_little = algebra(ranges, (2 / ln(r) > 0) & (1 / (pi * ln(r)) <= 1))
    chance_is_positive = algebra([pi > 0, epsilon > 0, r >= 2], chance > 0)
    return have(
        [r >= 2, *has_enough],
        largest_tail(t, 2 / ln(r)) <= chance,
        # A gap longer than `size` has a chance of at most δ, if (t − 1) · size/2π ≥ ln t − ln δ.
        long_gap_is_unlikely().at({size: 2 / ln(r), delta: chance}),
        _ln_of_points(),
        points_suffice_for_ln_t,
        exponent_covers_ln_r,
        one_point_costs_little,
        chance_is_positive,
        ln_of_product(chance, r),
        ln_is_at_least_half(),
        bounds_on_pi(),
    )


_c = real("c", "the constant in the number of points")
_ENOUGH_POINTS = _c * ln(r) ** 2
# The report writes this constant as K, with the subscript c.
_CONSTANT = define("K_{<c>}", "the constant in the O(1/r)", 4 * pi / (1 - pi / _c) ** 2)
_GAP_BOUND = Statement(
    given=[_c > pi, r >= 2, t >= _ENOUGH_POINTS],
    then=largest_tail(t, 2 / ln(r)) <= _CONSTANT / r,
    orders=[Order(largest_tail(t, 2 / ln(r)) <= 1 / r, factor=_CONSTANT)],
    # `cases` lists test values for the variables, which need not meet `given`.
    cases={
        _c: [1, Fraction(63, 20), 4, 6, 20],
        r: [2, 100, 10**4, 10**8],
        t: [2, ceiling(_ENOUGH_POINTS)],
    },
)


@claim("theorem-4.2-gap-bound", source="Section 4, proof of Theorem 4.2", formula=_GAP_BOUND)
def polylog_gap_bound(effort: Effort) -> Finding:
    """For a large enough c, after c ln² r points no gap exceeds 2/ln r with probability 1 − O(1/r).

    Any c > π will do: the proof takes ε = 1 − π/c. For c = 6, the exact chance of a longer gap
    is also checked to be at most 1/r, for powers r of 2 from 2^8 to 2^100.
    """
    spare_share = 1 - pi / _c
    hypotheses_are_met = algebra(
        [pi > 0, _c > pi, t >= _ENOUGH_POINTS],
        all_of(spare_share > 0, spare_share < 1, (1 - spare_share) * t >= pi * ln(r) ** 2),
    )
    proof = effort.prove(
        _gap_of_two_over_ln_r_is_unlikely().at({epsilon: spare_share}),
        hypotheses_are_met,
        bounds_on_pi(),
        asymptotics=[algebra([pi > 0, _c > pi], _CONSTANT > 0), bounds_on_pi()],
    )
    stride = effort.pick(quick=23, standard=4, deep=1)
    return proof.backed_by(for_all(_compare_exact_chance, power=range(8, 101, stride)))


def _compare_exact_chance(power: int) -> Comparison:
    """Return the inequality P(some gap exceeds 2/ln r) ≤ 1/r for 6 ln² r points and r = 2^power."""
    resolution = 2**power
    points = math.ceil(6 * math.log(resolution) ** 2)
    return long_gap_chance(points, 2 / sympy.log(resolution)), "<=", Fraction(1, resolution)
