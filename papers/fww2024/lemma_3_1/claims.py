"""Lemma 3.1 and the remark after it: the chance that a harmonic step has a length in (a, b].

r is the resolution and H the r-th harmonic number. A step has the length ℓ in 1..r with the chance
1/(ℓH). The ends a and b of the range are `_low` and `_high` in the code, and its *weight* is the
sum of 1/ℓ over a < ℓ ≤ b. Each claim is proved, and `for_all` then checks it on exact chances.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `times(w > 0, u <= v)` gives w·u ≤ w·v.
`term_by_term(given, then, *facts, partial=)` bounds a sum, from facts that compare its k-th term
with partial(k) − partial(k − 1).
`known(title, *values)` is a textbook theorem at these values. `harmonic_facts()` says that H ≥ 1.
docs/reference/theory.md explains all steps.
"""

from fractions import Fraction
from itertools import accumulate

import sympy

from neurodrift import Effort, Finding, claim, for_all, theory
from neurodrift.theory import (
    H, Order, Statement, Theorem, algebra, define, harmonic_facts, have, integer, known, lemma,
    length, ln, ln_is_monotone, r, real, sum_over, tangent, term_by_term, times, value,
    whole_numbers,
)  # fmt: skip

from ..shared.constants import HALF
from ..shared.harmonic_numbers import harmonic_is_like_ln
from ..shared.type_names import Comparison, NamedComparison

_low = integer("a")
_high = integer("b")
_WEIGHT = sum_over(length, _low + 1, _high, 1 / length)
_CHANCE = define(
    r"\mathrm{P}(a \lt \ell \leq b)",
    "the chance of these lengths, where the length ℓ has the chance 1/(ℓH)",
    _WEIGHT / H,
)
_LOWER_BOUND = ln(_high / _low) - 1 / _low  # on the weight
_LEMMA_3_1 = Statement(
    given=[_low >= 1, _low < _high, _high <= r],
    then=_CHANCE >= _LOWER_BOUND / H,
    # `cases` lists test values for the variables, which need not meet `given`.
    cases={r: [2, 5, 100], _low: [0, 1, 2, r / 2, r - 1], _high: [1, _low + 1, 2 * _low, r]},
)


# For 1 ≤ a < b, the weight is at least ln(b/a) − 1/a.
@lemma("A stretch of the harmonic series")
def _weight_of_a_stretch() -> Theorem:
    """Each term 1/ℓ is at least ln(ℓ + 1) − ln ℓ, and these telescope. Then ln(b + 1) ≥ ln b, and
    ln(a + 1) ≤ ln a + 1/a."""
    given = [_low >= 1, _low < _high]
    sum_telescopes = term_by_term(
        given,
        _WEIGHT >= ln(_high + 1) - ln(_low + 1),
        tangent(at=length, value=length + 1),  # ln(value) ≤ ln(at) + (value − at)/at
        partial=lambda k: ln(k + 1),
    )
    return have(
        given,
        _WEIGHT >= _LOWER_BOUND,
        sum_telescopes,
        ln_is_monotone(_high, _high + 1),
        tangent(at=_low, value=_low + 1),
        known("The logarithm of a product", _high / _low, _low),
        algebra(given, _high / _low > 0),
    )


@claim("lemma-3.1", source="Section 3, Lemma 3.1", formula=_LEMMA_3_1)
def chance_of_a_stretch(effort: Effort) -> Finding:
    """A harmonic step has a length in (a, b] with probability at least (ln(b/a) − 1/a)/H.

    It is understood that b ≤ r.
    """
    divided_by_h = times(1 / H > 0, _weight_of_a_stretch().then)
    proof = effort.prove(_weight_of_a_stretch(), divided_by_h, harmonic_facts())

    size = effort.pick(quick=24, standard=64, deep=200)
    chance_up_to = _cumulative_chances(size)
    harmonic_number = sympy.Rational(theory.harmonic_number(size))

    def weight_meets_bound(a: int, b: int) -> Comparison:
        weight = (chance_up_to[b] - chance_up_to[a]) * harmonic_number
        return weight, ">=", sympy.log(b) - sympy.log(a) - sympy.Rational(1, a)

    return proof.backed_by(
        for_all(
            weight_meets_bound, where=lambda a, b: a < b, a=range(1, size), b=range(2, size + 1)
        )
    )


_BOUND_OF_REMARK = (_high - _low) / (r * H)
_share = real(r"\varepsilon", "the least share of all lengths that the range holds")
_REMARK = Statement(
    given=[_low >= 1, _low < _high, _high <= r],
    then=_WEIGHT / H >= _BOUND_OF_REMARK,
    covers=[_low >= 1, _high <= r, _share > 0, _high - _low >= _share * r, r >= 1],
    orders=[Order(_WEIGHT / H >= 1 / ln(r), factor=_share / 2, start=4)],
    cases={r: [2, 7], _share: [HALF], _low: whole_numbers(0, r), _high: whole_numbers(0, r + 1)},
)


@claim("lemma-3.1-remark", source="Section 3, after Lemma 3.1", formula=_REMARK)
def remark_on_lemma_3_1(effort: Effort) -> Finding:
    """If b − a is at least a constant share of r, a harmonic step has a length in (a, b] with
    probability Ω(1/log r).

    The length ℓ has the chance 1/(ℓH), which is at least 1/(rH). So the probability is at least
    (b − a)/(rH), for b ≤ r.
    """
    no_term_is_small = algebra([length >= 1, length <= r], 1 / length >= 1 / r)
    weight_is_large = term_by_term(
        _REMARK.given, _WEIGHT >= (_high - _low) / r, no_term_is_small, partial=lambda k: k / r
    )
    divided_by_h = algebra([r >= 1, H > 0, weight_is_large.then], _REMARK.then, H, _WEIGHT)
    is_wide = [r >= 4, _share > 0, _high - _low >= _share * r]
    is_of_order = algebra(
        [*is_wide, H > 0, H <= 2 * ln(r)], _BOUND_OF_REMARK >= _share / 2 * (1 / ln(r)), H
    )
    proof = effort.prove(
        weight_is_large,
        divided_by_h,
        harmonic_facts(),
        asymptotics=[is_of_order, times(_share > 0, r > 0), harmonic_is_like_ln()],
    )

    sizes = effort.pick(quick=[2, 7, 32], standard=[2, 7, 32, 64], deep=[2, 7, 32, 64, 200])
    chance_up_to = {size: _cumulative_chances(size) for size in sizes}

    def chance_meets_bound(r: int, a: int, b: int) -> NamedComparison:
        chance = chance_up_to[r][b] - chance_up_to[r][a]
        bound = value(_BOUND_OF_REMARK, {theory.r: r, _low: a, _high: b})
        return "the probability", chance, ">=", "(b − a)/(rH)", bound

    ends = range(1, sizes[-1] + 1)
    return proof.backed_by(
        for_all(chance_meets_bound, where=lambda r, a, b: a < b <= r, r=sizes, a=ends, b=ends)
    )


def _cumulative_chances(size: int) -> list[Fraction]:
    """Return, for k = 0..size, the exact chance that a harmonic step has a length of at most k."""
    # At the resolution r, `step_law` lists the chances of ℓ = 1..r, proportional to 1/ℓ^exponent.
    return [Fraction(0), *accumulate(theory.step_law(exponent=1, r=size))]
