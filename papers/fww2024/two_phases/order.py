"""The orders of the two phases' bounds: T₀ is O(log r), and T₀ + T₁ is O(log² r).

r is the resolution and H its harmonic number. c is the problem's share of the circle, and a = cr.
A gene mutates with the chance p, and takes the step +1 with the chance κ = p/(2H). `entry.py`
defines T₀ from the chances P₁ and P₂ and the means χ₋ and χ₊. `box_potential.py` defines T₁ as C
times K + 2 times a level, where C is proportional to H. The orders hold from r = 2/c (`START`) on.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic. `algebra(given, then,
*unknowns)` proves a nonlinear fact, in which the unknowns count as any real numbers. A fact's
`.then` is its conclusion. `times` multiplies two inequalities.
"""

from neurodrift.theory import (
    H, Term, Theorem, a, algebra, all_of, c, define, harmonic_facts, have, kappa, lemma, ln,
    ln_is_monotone, p, positive_inverse, r, times,
)  # fmt: skip

from ..shared.harmonic_numbers import harmonic_is_like_ln
from .box_potential import SecondPhase, constants_are_large, time_written_out
from .entry import MEAN_FALL, MEAN_RISE, FirstPhase, constants_are_positive
from .geometry import Geometry
from .runtime import time_bound

START = 2 / c
_LEAST_RATE = (1 - p) * c  # P₁ and χ₋ are at least κ times this
ENTRY_FACTOR = define(
    "C_0",
    "the constant in the order of the first phase",
    8 / (p * _LEAST_RATE) * (1 + (1 + ln(2 / c)) / _LEAST_RATE),
)


def factor(geometry: Geometry) -> Term:
    """Return the constant in the O(log² r)."""
    second_phase = 4 * (SecondPhase(geometry).weight + 2) / (p * geometry.times_gain_share(1 - p))
    return define("C_1", "the constant in the order of both phases", ENTRY_FACTOR + second_phase)


def _is_large(geometry: Geometry) -> Theorem:
    """Prove that from `START` on, a ≥ 2 and 1 ≤ ln r ≤ H ≤ 2 ln r."""
    return have(
        [geometry.setting, r >= START],
        all_of(a >= 2, ln(r) >= 1, H >= 1, H <= 2 * ln(r), ln(2 / c) >= 0),
        algebra([c > 0, 2 * c <= 1, r >= START], all_of(a >= 2, r >= 4, 2 / c >= 1)),
        ln_is_monotone(1, 2 / c),
        harmonic_is_like_ln(),
    )


# From r = 2/c on, a > 1 and T₀ ≤ C₀ ln r.
@lemma("The order of the first phase")
def order_of_entry(geometry: Geometry) -> Theorem:
    """P₁ and χ₋ are at least (1 − p)cκ, and χ₊ is a multiple of κ. So even with P₂ taken as 0,
    T₀ is at most a multiple of 1/κ."""
    phase = FirstPhase(geometry)
    is_large = _is_large(geometry)
    signs = constants_are_positive(geometry)
    least_rate = _LEAST_RATE * kappa
    ranges = [kappa > 0, p > 0, p < 1, c > 0, r >= 1, a >= 2]
    bend_enters = algebra(
        [*ranges, 2 * phase.near_bends >= a],
        phase.bend_enters >= least_rate,
        kappa,
        phase.near_bends,
    )
    angle_falls = algebra(ranges, (MEAN_FALL >= least_rate) & (least_rate > 0), kappa)

    rates = (phase.bend_enters, phase.both_enter, MEAN_FALL, MEAN_RISE, least_rate)
    angle_time_is_small = algebra(
        [signs.then, angle_falls.then], phase.angle_time <= 1 / least_rate, *rates
    )
    time_to_jump = 1 / phase.bend_enters
    longest_wait = 1 / least_rate
    rates_are_large = [signs.then, angle_falls.then, bend_enters.then]
    by_least_rate = have(
        [*rates_are_large, angle_time_is_small.then],
        phase.time <= (2 + MEAN_RISE / least_rate) / least_rate,
        algebra([angle_falls.then, bend_enters.then], time_to_jump <= longest_wait, *rates),
        positive_inverse(least_rate),
        times(MEAN_RISE > 0, phase.angle_time > 0),
        times(1 + MEAN_RISE * phase.angle_time > 0, time_to_jump <= longest_wait),
        times(MEAN_RISE > 0, longest_wait > 0),
        times(MEAN_RISE * longest_wait > 0, angle_time_is_small.then),
    )
    _, time_by_least_rate = by_least_rate.then.args
    is_multiple_of_h = algebra(
        [H > 0, p > 0, _LEAST_RATE > 0], time_by_least_rate == ENTRY_FACTOR * H / 2, H, _LEAST_RATE
    )
    factor_is_positive = algebra([p > 0, p < 1, c > 0, ln(2 / c) >= 0], ENTRY_FACTOR > 0)
    return have(
        [geometry.setting, r >= START],
        all_of(a > 1, ENTRY_FACTOR > 0, phase.time <= ENTRY_FACTOR * ln(r)),
        is_large,
        signs,
        bend_enters,
        angle_falls,
        angle_time_is_small,
        by_least_rate,
        is_multiple_of_h,
        times(p < 1, c > 0),
        factor_is_positive,
        times(ENTRY_FACTOR > 0, H <= 2 * ln(r)),
        harmonic_facts(),
    )


# From r = 2/c on, the whole bound is at most C₁ ln² r.
@lemma("The order of both phases")
def order_of_time(geometry: Geometry) -> Theorem:
    """T₁ is a constant times H times a level, and each of these two is at most 2 ln r."""
    phase = SecondPhase(geometry)
    level = geometry.level(geometry.largest_height)
    constant = (phase.weight + 2) / (p * geometry.times_gain_share(1 - p))
    is_large = _is_large(geometry)
    ranges = [p > 0, p < 1, geometry.gain_share_in_range, phase.weight >= 1]
    constant_is_positive = algebra(ranges, constant > 0, phase.weight)
    product_is_small = algebra(
        [is_large.then, level <= 1 + ln(r)], H * level <= 4 * ln(r) ** 2, H, level
    )
    return have(
        [geometry.setting, r >= START],
        (factor(geometry) > 0) & (time_bound(geometry) <= factor(geometry) * ln(r) ** 2),
        order_of_entry(geometry),
        times(ENTRY_FACTOR > 0, ln(r) <= ln(r) ** 2),
        times(ln(r) >= 0, ln(r) >= 1),
        is_large,
        constant_is_positive,
        product_is_small,
        times(constant > 0, product_is_small.then),
        constants_are_large(geometry),
        time_written_out(geometry),
        geometry.constants_in_range(),
    )
