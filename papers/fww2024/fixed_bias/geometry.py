"""The geometry of a neuron with the bias b, as the proof in `two_phases` needs it.

The neuron's genes are the angle φ and the bend θ, in 0..r. Their *positions* are the centre 2φ and
the half-width w(θ) of its arc, and at the optimum both are a = cr, for the problem's share c of the
circle. A gene's *error* is its position's distance from a, and a run ends once both are at most t.

A gene's *height* is 0 if its error is at most t, and else 1 plus the excess. An error can exceed t
by very little, and the 1 keeps the potential from being as small. So a change of a gene by 1
changes its height by at most 3, and by at least 1 − |b|. The *level* of a height h is 1 + ln h.

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then, *terms)   proves a nonlinear fact, taking those terms as arbitrary reals
    times(w > 0, u <= v)           multiplies two inequalities, here to w·u ≤ w·v
    tangent(at, value)             states that ln(value) ≤ ln(at) + (value − at)/at, and ln 1 = 0
    fact.at({u: v})                puts v for u in a fact or a term
"""

from functools import cache

from neurodrift.theory import (
    BIASED_BINA, Gene, H, Term, Theorem, a, algebra, all_of, b, bend, ceiling, define, either,
    half_width, have, indicator, ln, ln_is_monotone, p, r, real, tangent, times,
)  # fmt: skip

from ..loss_formula.with_bias import cite_loss_with_bias
from ..shared.symbols import HYPOTHESES, phi, range_of_a, t, theta
from ..two_phases.geometry import Geometry
from .half_width import half_width_grows, u, v

BIAS_IS_INSIDE = (b > -1, b < 1)
_SLOPE = 1 - abs(b)


@cache
def _spacing_from_u_to_v(gene: Gene) -> Theorem:
    """Prove that from u to v ≥ u, the position rises by 1 − |b| to 2 times v − u."""
    apart = WITH_BIAS.position(gene, v) - WITH_BIAS.position(gene, u)
    then = [apart >= _SLOPE * (v - u), apart >= _SLOPE * indicator(u < v), apart <= 2 * (v - u)]
    facts = [
        times(_SLOPE > 0, v - u >= 0),
        times(_SLOPE > 0, v - u >= 1),
        times(_SLOPE <= 2, v >= u),
    ]
    if gene is bend:
        then += [half_width(0) == 0, half_width(r) == r]
        facts.append(half_width_grows())
    return have([r >= 1, *BIAS_IS_INSIDE, u >= 0, u <= v, v <= r], all_of(*then), *facts)


class _WithBias(Geometry):
    model = BIASED_BINA
    setting = define(
        r"\mathcal{S}",
        "the theorem's hypotheses on r, c, p and b",
        all_of(*HYPOTHESES, *BIAS_IS_INSIDE),
    )
    arc_hypotheses = BIAS_IS_INSIDE
    height_hypotheses = ()
    gain_share = define(
        r"\gamma", "the least change of a height, as a share of the most", _SLOPE / 3
    )
    harm_share = define(
        r"\eta", "how fast the lower height can rise, for each unit of the gap", 4 / gain_share
    )
    near_bends = ceiling(a) - 1
    largest_height = a + 1
    largest_level = 1 + ln(largest_height)
    time_in_box = (3 + 36 / (_SLOPE**2 * (1 - p))) * (
        3 * H * largest_level / (_SLOPE * p * (1 - p))
    )

    def half_width(self, value: Term) -> Term:
        return half_width(value)

    def height_of(self, place: Term) -> Term:
        excess = abs(place - a) - t
        return either(excess > 0, excess + 1, 0)

    def reach(self, gene: Gene) -> int:
        return 3

    def level(self, height: Term) -> Term:
        return either(height > 0, 1 + ln(height), 0)

    def loss_formula(self) -> list[Theorem]:
        return [cite_loss_with_bias(angle=2 * phi, bend=theta)]

    def spacing(self, gene: Gene, one: Term | int, other: Term | int) -> list[Theorem]:
        upwards = _spacing_from_u_to_v(gene)
        return [upwards.at({u: one, v: other}), upwards.at({u: other, v: one})]

    def height_follows_error(self, nearer: Term, farther: Term) -> list[Theorem]:
        return []

    def height_is_bounded(self, place: Term) -> list[Theorem]:
        return []

    def wrapping_is_long(self, gene: Gene, rise: Term, way: Term) -> list[Theorem]:
        """η is so large that such a step may do as much harm as a direct one."""
        return []

    def level_falls(self, high: Term, low: Term | int) -> Theorem:
        larger = real("h")
        smaller = real("h'")
        fall = self.level(larger) - self.level(smaller)
        are_heights = [(height == 0) | (height >= 1) for height in (larger, smaller)]
        by_tangent = have(
            [*are_heights, smaller <= larger],
            fall >= (larger - smaller) / larger,
            tangent(larger, smaller),
            ln_is_monotone(1, larger),
            algebra(smaller == 0, smaller / larger == 0),
        )
        return by_tangent.at({larger: high, smaller: low})

    def constants_in_range(self) -> Theorem:
        largest = self.largest_height
        return have(
            self.setting,
            (self.harm_share > 0) & ((a <= 1) | (self.level(largest) <= 1 + ln(r))),
            algebra(self.gain_share > 0, self.harm_share > 0, self.gain_share),
            ln_is_monotone(largest, r),
            range_of_a(),
        )


WITH_BIAS = _WithBias()
