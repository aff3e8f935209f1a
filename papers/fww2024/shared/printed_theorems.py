"""What the paper's four theorems speak of: on which range, and of which time.

Our statements have their own hypotheses, and are often more general. The kernel derives that they
cover these ranges, and that they bound these very times. So nothing here is built from the
hypotheses or the targets of a proof.

r is the resolution, c the share of the circle that the problem Fraction_c labels positive, and p
the mutation rate. A gene has the values 0..r. `model.loss` is r times the loss, and
`model.time(target)` the expected time from the state in the gene variables until the target holds.
(φ*, θ*) is any grid point, so the time until its loss covers the time until the best one.
"""

from fractions import Fraction

from neurodrift.theory import (
    BIASED_BINA, BINA, FIXED_ANGLE, ONLINE_LOCAL_NA, ONLINE_NA, Term, angle, b, bend, c, ln, p, r,
)  # fmt: skip

from .symbols import best_phi, best_theta


def _on_grid(*genes: Term) -> list[Term]:
    return [bound for gene in genes for bound in (gene >= 0, gene <= r)]


_TO_BEST = {angle.value: best_phi, bend.value: best_theta}

# Section 3 takes any constant 0 < c ≤ 1/2. BINA has the rate 1/3, and the printed proofs use 1/2.
RANGE_OF_SECTION_3 = [
    r >= 1,
    c > 0,
    c <= Fraction(1, 2),
    (p == Fraction(1, 3)) | (p == Fraction(1, 2)),
]
RANGE_OF_THEOREM_3_3 = [*RANGE_OF_SECTION_3, *_on_grid(bend.value, best_theta)]
TIME_OF_THEOREM_3_3 = FIXED_ANGLE.time(FIXED_ANGLE.loss <= FIXED_ANGLE.loss.at(_TO_BEST))
RANGE_OF_THEOREM_3_4 = [
    *RANGE_OF_SECTION_3,
    *_on_grid(angle.value, bend.value, best_phi, best_theta),
]
TIME_OF_THEOREM_3_4 = BINA.time(BINA.loss <= BINA.loss.at(_TO_BEST))
# A lower bound must cover the best grid point, whose genes are those nearest to the optimum.
BEST_BEND_OF_GRID = [*_on_grid(best_theta), abs(best_theta - c * r) <= Fraction(1, 2)]
BEST_ANGLE_OF_GRID = [*_on_grid(best_phi), abs(2 * best_phi - c * r) <= 1]

# Section 3.2 conjectures the same for every fixed bias in (−1, 1).
RANGE_WITH_FIXED_BIAS = [*RANGE_OF_THEOREM_3_4, b > -1, b < 1]
TIME_WITH_FIXED_BIAS = BIASED_BINA.time(BIASED_BINA.loss <= BIASED_BINA.loss.at(_TO_BEST))

# In Section 4 the NA has the rate 1/2. Its bounds have the factor log r, which is 0 at r = 1.
RANGE_OF_SECTION_4 = [r >= 2, p == Fraction(1, 2), *_on_grid(angle.value)]
# Just the best angles have a loss of at most 1/r.
TIME_OF_THEOREM_4_1 = ONLINE_LOCAL_NA.time(ONLINE_LOCAL_NA.loss <= 1)
# The "additive error O(1/log r)" is read as a loss of at most 2/ln r.
TIME_OF_THEOREM_4_2 = ONLINE_NA.time(ONLINE_NA.loss <= 2 / ln(r) * r)
