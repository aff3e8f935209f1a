"""How far one mutation lowers and raises the angle's error, where that is counted up to a.

The angle φ has the values 0..r, on a cycle of r values. Its error Y is the distance of 2φ from
a = cr, around a circle of the length 2r. c is the problem's share of the circle. The angle is
*near* if Y < a, which holds for φ = 1..n (`NEAR_ANGLES`), and else *far*. χ is min(Y, a). The steps
+ℓ and −ℓ (`length`) have the chance κ/ℓ each, for ℓ in 1..r.

    angle.child, angle.mean(x)   the offspring's angle, and the mean of x over the mutation
    over_values(angle, x)        the sum of x over all the offspring's angles
    mean_of_jump(…)              turns a bound y on that sum into the bound 4κy/r on the mean
    over_steps(angle, x)         the sum of x/ℓ over all steps ±ℓ. `both_ways` is x at +ℓ plus at −ℓ
    mean_from_steps(…)           turns a bound y on that sum into the bound κy on the mean

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then, *terms)   proves a nonlinear fact, taking those terms as arbitrary reals
    times(w > 0, u <= v)           multiplies two inequalities, here to w·u ≤ w·v
    tangent(at, value)             states that ln(value) ≤ ln(at) + (value − at)/at, and ln 1 = 0
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with
                                   partial(k) − partial(k − 1), which telescopes
    unfold(term)                   states that a sum is its last term plus the others
"""

from neurodrift.theory import (
    Term, Theorem, a, algebra, all_of, angle, both_ways, c, ceiling, define, either, greatest, have,
    indicator, integer, least, lemma, length, ln, mean_from_steps, over_steps, r, real, sum_over,
    tangent, term_by_term, times, unfold,
)  # fmt: skip

from ..shared.jumps import clamp, mean_of_jump, mutation_hypotheses
from ..shared.symbols import Y, phi, range_of_a
from ..shared.values import over_values

NEAR_ANGLES = define(r"n_{\varphi}", "the number of angles with an error below a", ceiling(a) - 1)
CAPPED_ERROR = define(r"\chi", "the angle's error, counted up to a", least(Y, a))
_NEW_CAPPED_ERROR = CAPPED_ERROR.at({phi: angle.child})
FALL_FROM_FAR = a - _NEW_CAPPED_ERROR
RISE = greatest(_NEW_CAPPED_ERROR - CAPPED_ERROR, 0)

_GIVEN = (*mutation_hypotheses(angle), c > 0, 2 * c <= 1)
_v = integer("v")


def _tent_up_to(last: Term | int) -> Term:
    """Return the sum of a − |2v − a| over v = 1..last."""
    return sum_over(_v, 1, last, a - abs(2 * _v - a))


def _signed_square(number: Term) -> Term:
    """Return number · |number|, whose slope is 2|number|."""
    return (2 * indicator(number >= 0) - 1) * number**2


def _tent_is_large() -> Theorem:
    """Prove that a − Y adds up to at least (a² − 1)/2 over the near angles, if a > 1.

    It is concave there. So each term is at least the integral from v − 1/2 to v + 1/2.
    """
    x = real("x")
    count = integer("n")
    above_its_mean = have(
        [],
        _signed_square(x + 1) - _signed_square(x - 1) >= 4 * abs(x),
        algebra([], ((x - 1) ** 2 >= 0) & ((x + 1) ** 2 >= 0)),
    )
    for_any_count = term_by_term(
        [a > 1, a > count, a <= count + 1],
        _tent_up_to(count) >= (a**2 - 1) / 2,
        above_its_mean.at({x: 2 * _v - a}),
        times(a > count, a <= count + 1),
        partial=lambda k: a * k - _signed_square(2 * k + 1 - a) / 4,
    )
    return for_any_count.at({count: NEAR_ANGLES})


# If a > 1 and the angle is far, χ falls by at least 2κ(a² − 1)/r in the mean over its mutation.
@lemma("A far angle comes near")
def fall_from_far() -> Theorem:
    """Each near angle has a chance of at least 4κ/r. Over these, a − Y is a tent with the height a
    and the width a, whose values add up to at least (a² − 1)/2."""
    given = [*_GIVEN, a > 1, Y >= a]
    is_tent = have(
        [*given, angle.child >= 0, angle.child < r],
        FALL_FROM_FAR == greatest(a - abs(2 * angle.child - a), 0),
        range_of_a(),
    )
    falls_add_up = term_by_term(
        given,
        over_values(angle, FALL_FROM_FAR) >= (a**2 - 1) / 2,
        is_tent,
        unfold(_tent_up_to(angle.child)),
        unfold(_tent_up_to(0)),
        _tent_is_large(),
        range_of_a(),
        partial=lambda k: _tent_up_to(clamp(k, 0, NEAR_ANGLES)),
    )
    return mean_of_jump(given, angle, FALL_FROM_FAR, falls_add_up)


def _rises_up_to(longest: Term) -> Term:
    """Return a bound on the sum of 2 min(2ℓ, a)/ℓ over ℓ = 1..longest."""
    return either(2 * longest <= a, 4 * longest, 2 * a * (1 + ln(2 * longest / a)))


# χ rises by at most 2κa(1 + ln(2/c)) in the mean over the angle's mutation.
@lemma("The angle's error rises slowly")
def rise_is_small() -> Theorem:
    """A step of the length ℓ raises χ by at most min(2ℓ, a). So the lengths up to a/2 add at most
    κa in each direction, and the longer ones, up to r = a/c, at most κa ln(2/c)."""
    rise = both_ways(angle, RISE)
    is_bounded = all_of(rise >= 0, rise <= 4 * length, rise <= 2 * a)
    step_bounds_rise = have([*_GIVEN, length >= 1, length <= r], is_bounded, range_of_a())

    here = 2 * length / a
    before = 2 * (length - 1) / a
    ranges = [a > 0, length >= 1, is_bounded]
    short_step = algebra(ranges, (rise / length <= 4) & (here > 0), rise, a)
    first_long_step = algebra(
        [*ranges, 2 * (length - 1) <= a, a < 2 * length, 0 <= ln(here) + (1 - here) / here],
        rise / length <= 2 * a * (1 + ln(here)) - 4 * (length - 1),
        rise,
        a,
    )
    is_later = [*ranges, a < 2 * (length - 1)]
    later_step = algebra(
        [*is_later, ln(before) <= ln(here) + (before - here) / here],
        rise / length <= 2 * a * (ln(here) - ln(before)),
        rise,
        a,
    )
    longest = 2 * r / a
    rises_add_up = term_by_term(
        _GIVEN,
        over_steps(angle, RISE) <= 2 * a * (1 + ln(2 / c)),
        step_bounds_rise,
        short_step,
        first_long_step,
        later_step,
        algebra(is_later, before > 0, rise, a),
        tangent(here, 1),
        tangent(here, before),
        algebra(ln(longest) == ln(2 / c), a * ln(longest) == a * ln(2 / c), a),
        range_of_a(),
        partial=_rises_up_to,
    )
    return mean_from_steps(_GIVEN, angle, RISE, rises_add_up)
