"""The geometry of a neuron without bias, whose arc has the bend θ itself as its half-width.

The neuron's genes are the angle φ and the bend θ, in 0..r. Their *positions* 2φ and θ are whole
numbers, and at the optimum both are a = cr, for the problem's share c of the circle. A run ends
once both lie in the *window* A..B of the whole numbers within t of a. A gene's *height* is its
position's distance to the window, and the *level* of a height is its harmonic number. The *harm*
of an offspring is how far its height rises, if its position stays strictly between 0 and 2a.

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then, *terms)   proves a nonlinear fact, taking those terms as arbitrary reals
    induction(n, start, formula)   proves the formula for all n ≥ start
    unfold(term)                   states that a sum is its last term plus the others
    fact.at({u: v})                puts v for u in a fact or a term
"""

from neurodrift.theory import (
    BINA, Gene, H, Term, Theorem, a, algebra, all_of, angle, c, ceiling, define, floor, greatest,
    have, implies, induction, integer, least, lemma, ln, p, r, unfold,
)  # fmt: skip

from ..loss_formula.two_arcs import centre, cite_loss_formula, width
from ..shared.harmonic_numbers import harmonic, harmonic_grows, harmonic_is_like_ln
from ..shared.symbols import SETTING, phi, range_of_a, t, theta
from .geometry import Geometry

A = integer("A", "the lower end of the window that θ and 2φ have to reach")
B = integer("B", "the upper end of that window")
# The window holds just the whole numbers within t of a: as a hypothesis, and as values for A and B.
IS_WINDOW = all_of(A - 1 < a - t, a - t <= A, B <= a + t, a + t < B + 1)
ENDS_OF_WINDOW = {A: ceiling(a - t), B: floor(a + t)}

_u = integer("u")
_v = integer("v")


def _are_a_unit_apart(one: Term, other: Term | int) -> Theorem:
    """Prove that a whole number is at most another, or larger by 1 or more.

    The solver needs to be told this where whole and real numbers mix.
    """
    return have([], (_u <= _v) | (_u >= _v + 1)).at({_u: one, _v: other})


# For 0 ≤ v ≤ u, the harmonic numbers of u and of v differ by at least (u − v)/u.
@lemma("The fall of a harmonic number")
def _harmonic_falls() -> Theorem:
    """They differ by u − v terms, each of which is at least 1/u."""
    terms = integer("k")
    falls_enough = harmonic(_u) - harmonic(_u - terms) >= terms / _u
    no_term_is_small = algebra([terms >= 0, terms < _u], 1 / (_u - terms) >= 1 / _u)
    term_after_term = induction(
        terms, 0, implies(terms <= _u, falls_enough), unfold(harmonic(_u - terms)), no_term_is_small
    )
    then = harmonic(_u) - harmonic(_v) >= (_u - _v) / _u
    return have(
        [_v >= 0, _v <= _u],
        then & (harmonic(0) == 0),
        term_after_term.at({terms: _u - _v}),
        unfold(harmonic(0)),
    )


class _WithoutBias(Geometry):
    model = BINA
    setting = SETTING
    arc_hypotheses = ()
    height_hypotheses = (IS_WINDOW,)
    gain_share = 1
    harm_share = define(
        r"\eta", "how fast the lower height can rise, for each unit of the gap", 2 / (1 - c)
    )
    near_bends = ceiling(2 * a) - 1
    largest_height = ceiling(a) - 1
    largest_level = harmonic(largest_height)
    time_in_box = (3 + 2 / ((1 - c) * (1 - p))) * (H * largest_level / (p * (1 - p)))

    def half_width(self, value: Term) -> Term:
        return value

    def height_of(self, place: Term) -> Term:
        return greatest(A - place, place - B, 0)

    def reach(self, gene: Gene) -> int:
        return 2 if gene is angle else 1

    def level(self, height: Term) -> Term:
        return harmonic(height)

    def loss_formula(self) -> list[Theorem]:
        return [cite_loss_formula({centre: 2 * phi, width: theta})]

    def spacing(self, gene: Gene, one: Term | int, other: Term | int) -> list[Theorem]:
        return []

    def height_follows_error(self, nearer: Term, farther: Term) -> list[Theorem]:
        is_on_target = have(IS_WINDOW, (self.height_of(_u) == 0) == (abs(_u - a) <= t))
        is_no_higher = have(
            [IS_WINDOW, abs(_u - a) <= abs(_v - a)], self.height_of(_u) <= self.height_of(_v)
        )
        return [
            is_no_higher.at({_u: nearer, _v: farther}),
            is_on_target.at({_u: nearer}),
            is_on_target.at({_u: farther}),
        ]

    def height_is_bounded(self, place: Term) -> list[Theorem]:
        largest = integer("n")
        is_near = [_u > 0, _u < 2 * a]
        is_bounded = have(
            [IS_WINDOW, A <= B, *is_near, largest < a, a <= largest + 1],
            self.height_of(_u) <= largest,
            _are_a_unit_apart(A, largest + 1),
            _are_a_unit_apart(_u, 2 * largest + 1),
            _are_a_unit_apart(B, largest),
        )
        return [is_bounded.at({_u: place, largest: self.largest_height})]

    def wrapping_is_long(self, gene: Gene, rise: Term, way: Term) -> list[Theorem]:
        """The step leaves the near values, and passes the far ones, before it does any harm.

        So it covers at least r − 2a more than the rise, which is at most a.
        """
        reach = self.reach(gene)
        capped_rise = least(rise, reach)
        is_long = [rise > 0, rise <= a, reach * way >= rise + r - 2 * a]
        # Only the angle can rise by less than its reach, and its way around is r − a or more.
        is_capped = (capped_rise == reach) | (capped_rise == rise) & (a >= 1) & (way >= r - a)
        then = rise / way <= (self.harm_share / 2 - 1) * capped_rise
        ranges = [r >= 1, c > 0, 2 * c <= 1]
        return [
            algebra([*ranges, *is_long, is_capped], then, rise, way),
            _are_a_unit_apart(self.position(gene, gene.child), A + B),
            _are_a_unit_apart(rise, 0),
            _are_a_unit_apart(gene.value, 0),
        ]

    def level_falls(self, high: Term, low: Term | int) -> Theorem:
        return _harmonic_falls().at({_u: high, _v: low})

    def constants_in_range(self) -> Theorem:
        return have(
            SETTING,
            (self.harm_share > 0) & (self.level(self.largest_height) <= 1 + ln(r)),
            algebra(c < 1, self.harm_share > 0),
            harmonic_grows(self.largest_height, r),
            harmonic_is_like_ln(),
            range_of_a(),
        )


WITHOUT_BIAS = _WithoutBias()
