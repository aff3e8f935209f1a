"""The symbols for the gaps between t uniform points on the circle. Lengths are in radians.

A *gap* is the arc between two neighbouring points. The kernel that checks proofs knows no
probability. So each chance and mean here is an unknown `Function` to it, and the steps that speak
of the random points are prose. A `Function` has a LaTeX symbol with <0> for its first argument, a
meaning for the report, and a way to compute its value, with which the prose steps are tested.
"""

from fractions import Fraction

from neurodrift import theory
from neurodrift.theory import Function, integer, ln, log_spread, pi, real, value

from .numbers import mean_gap_by_volume, survival_by_volume

t = integer("t", "the number of points")
k = integer("k")  # which gap
size = real("a", "a length on the circle")

_CIRCLE = value(2 * pi, {})  # 2π as a number
# More than the 100 digits to which the tests compare. At most one gap can exceed π, so for such
# lengths the union bound over the gaps is an equality, which rounding must not break.
_DIGITS = 110


def _compute_mean_gap(t: Fraction, k: Fraction) -> object:
    """Return the mean of the k-th gap among t points, or 0 if there is no such gap."""
    if not 1 <= k <= t:
        return 0
    return _CIRCLE * mean_gap_by_volume(int(t), int(k))


def _compute_gap_tail(t: Fraction, size: Fraction) -> object:
    """Return the chance that a given gap is at least `size`, or 0 if there is no point."""
    if t < 1:
        return 0
    return survival_by_volume(int(t), size / _CIRCLE)


def _compute_largest_tail(t: Fraction, size: Fraction) -> object:
    """Return the chance that some gap exceeds `size`, or 0 if there is no point."""
    if t < 1:
        return 0
    return theory.largest_gap_survival(int(t), size / _CIRCLE, _DIGITS)


def _compute_mean_largest(t: Fraction) -> object:
    """Return the mean of the largest gap, or 0 if there is no point."""
    if t < 1:
        return 0
    return _CIRCLE * theory.largest_gap_mean(int(t))


mean_gap = Function(
    r"\mathrm{E}_{<0>}\left[D_{<1>}\right]",
    "the mean of a gap among so many independent, uniform points. The gaps are numbered clockwise "
    "from the first point drawn",
    _compute_mean_gap,
)
gap_tail = Function(
    r"\mathrm{P}_{<0>}\left(D \geq <1>\right)",
    "among so many independent, uniform points, the chance that the gap after a given one is at "
    "least so long",
    _compute_gap_tail,
)
largest_tail = Function(
    r"\mathrm{P}_{<0>}\left(M > <1>\right)",
    "among so many independent, uniform points, the chance that the largest gap exceeds this",
    _compute_largest_tail,
)
mean_largest = Function(
    r"\mathrm{E}_{<0>}\left[M\right]",
    "the mean of the largest gap among so many points",
    _compute_mean_largest,
)

ON_CIRCLE = (size >= 0) & (size <= 2 * pi)
CHANCE_TO_MISS = 1 - size / (2 * pi)  # that a uniform point misses a given stretch of this size

# Values on which the statements are tested. Some lie outside the hypotheses on purpose.
TEST_COUNTS = [0, 1, 2, 3, 6]
TEST_SIZES = [-1, 0, Fraction(1, 10), 2, pi, 6, 2 * pi, 7]
TEST_CASES = {t: TEST_COUNTS, size: TEST_SIZES}

# A prose step is taken on trust, so it is also tested on many points. Among those, a gap of a fixed
# size is next to impossible. So the sizes include the mean gap, and multiples of the largest one.
MANY_COUNTS = [*TEST_COUNTS, log_spread(7, 4999, draws=10), 5000]
_TYPICAL_LARGEST = 2 * pi * ln(t) / t
_SHRINKING_SIZES = [2 * pi / t, _TYPICAL_LARGEST, 2 * _TYPICAL_LARGEST]
PROSE_CASES = {t: MANY_COUNTS, size: [*TEST_SIZES, *_SHRINKING_SIZES]}
