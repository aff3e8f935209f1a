"""The symbols that the proofs on local steps share.

The NA is a (1+1) EA on a neuron's angle φ, which lives on a cycle of r values and moves by ±1 with
the chance p. On *online Half* it learns a half circle, from a sample that gains a uniform point in
each iteration. L is r times the share of the circle that it gets wrong, and the best angles are
those with L ≤ 1. `SIDE` is 1 for the angles from the optimum r/4 up to 3r/4, and −1 for the rest.
"""

from neurodrift.theory import ONLINE_LOCAL_NA, Term, define, either, length, p, r, whole_numbers

from ..online_half.points import ON_GRID, SIDE
from ..shared.constants import HALF
from ..shared.symbols import phi

L = ONLINE_LOCAL_NA.loss
TIME = ONLINE_LOCAL_NA.time(L <= 1)
TIME_IS_FINITE = ONLINE_LOCAL_NA.is_finite(L <= 1)
PARAMETERS_IN_RANGE = (r >= 2, p > 0, p <= 1)
HYPOTHESES = (*PARAMETERS_IN_RANGE, ON_GRID)
# Values on which statements are tested. They need not meet the hypotheses.
TEST_CASES = {r: [2, 7, 12], p: [0, HALF, 1], phi: whole_numbers(0, r)}

(LOCAL_ANGLE,) = ONLINE_LOCAL_NA.genes  # the angle gene, with steps of ±1
STEP_UP = LOCAL_ANGLE.up.at({length: 1})  # φ + 1, modulo r
STEP_DOWN = LOCAL_ANGLE.down.at({length: 1})


def _wrap(value: Term) -> Term:
    """Return the value modulo r. It must lie from −r to 2r − 1."""
    return either(value < 0, value + r, either(value < r, value, value - r))


INNER = define(r"\varphi_{\mathrm{in}}", "the neighbour towards the optimum", _wrap(phi - SIDE))
OUTER = define(r"\varphi_{\mathrm{out}}", "the other neighbour", _wrap(phi + SIDE))
