"""The symbols that the statements and proofs on one neuron share.

r is the resolution, p the mutation rate of a gene, and c the share of the circle that the problem
Fraction_c labels positive. Lengths are in units of π/r, so the circle has the length 2r. The
problem's arc then has the centre and the half-width a = cr. A neuron without bias, with the angle
gene φ and the bend gene θ, calls positive the arc with the centre 2φ and the half-width θ. Both
genes have the values 0..r, and a *grid point* is a pair of them.

`integer`, `real` and `define` make a variable or name a term, each with a LaTeX symbol and a
meaning for the report.
"""

from fractions import Fraction

from neurodrift.theory import (
    BINA, Term, Theorem, a, all_of, angle, bend, c, ceiling, define, floor, have, integer, least, p,
    r, real, times, whole_numbers,
)  # fmt: skip

from .constants import HALF, QUARTER, THIRD

phi = angle.value
theta = bend.value
L = BINA.loss  # r(1 − f), where the fitness f is the share of the circle labelled rightly
best_phi = integer(r"\varphi^*", "the angle of the grid point to reach, such as the best one")
best_theta = integer(r"\theta^*", "the bend of the grid point to reach, such as the best one")
t = real("t", "the value of L at or below which a run ends")

# With a bias, lengths are not multiples of π/r. These two describe a neuron on or off the grid.
alpha = real(r"\alpha", "the neuron's angle φ, in units of π")
beta = real(r"\beta", "the neuron's bend θ, in units of π")

# `term.at(TO_BEST)` is the term at (φ*, θ*), and `term.at(TO_CHILD)` the term at the offspring.
TO_BEST = {phi: best_phi, theta: best_theta}
TO_CHILD = {phi: angle.child, theta: bend.child}

GENES = (angle, bend)
OTHER_GENE = {angle: bend, bend: angle}


def around_the_circle(difference: Term) -> Term:
    """Return the distance, the shorter way round, of two places that differ by `difference`.

    The difference must lie from −2r to 2r.
    """
    return least(abs(difference), 2 * r - abs(difference))


# The errors of the two genes: how far the half-width and the centre are from a.
X = define("X", "the error of the bend", abs(theta - a))
Y = define("Y", "the error of the angle, around the circle", around_the_circle(2 * phi - a))

HYPOTHESES = (r >= 1, c > 0, c <= HALF, p > 0, p < 1)
SETTING = define(r"\mathcal{S}", "the theorem's hypotheses on r, c and p", all_of(*HYPOTHESES))

# Values on which statements are tested. Some lie outside the hypotheses, so that a statement that
# lost one of its hypotheses would fail.
TEST_SHARES = [Fraction(1, 10), Fraction(1, 4), Fraction(1, 2), Fraction(4, 5)]  # for c
TEST_RATES = [0, Fraction(1, 3), Fraction(9, 10), 1]  # for p
EVERY_STATE = {phi: whole_numbers(0, r), theta: whole_numbers(0, r)}
# For φ* and θ*: whole numbers next to their optima a/2 and a, and the far bend r.
NEAR_THE_BEST = {best_phi: [ceiling((a - 1) / 2)], best_theta: [floor(a), ceiling(a), r]}

# The parameters at which a bound is held against exact and simulated times. The paper has p = 1/3.
QUARTER_AT_PRINTED_RATE = {c: QUARTER, p: THIRD}


def range_of_a() -> Theorem:
    """Prove that a = cr is positive, less than r if c < 1, and at most r/2 if c ≤ 1/2."""
    in_range = (a > 0) & ((c >= 1) | (a < r)) & ((c > HALF) | (2 * a <= r))
    bounds_on_c_times_r = [times(r > 0, bound) for bound in (c > 0, c < 1, c <= HALF)]
    # With those products as facts, `have` derives the rest by linear arithmetic.
    return have([r >= 1, c > 0], in_range, *bounds_on_c_times_r)
