"""The second phase of Theorem 3.4's proof as printed: three bounds on a drift, which all fail.

BINA is a (1+1) algorithm whose genes are a neuron's angle φ and bend θ, in 0..r. Their errors are
Y, the distance from 2φ to a on a circle of length 2r, and X = |θ − a|, where a = cr for the
problem's share c of the circle, which is 1/2 on Half. The paper's proof bounds the drift of Y in
its first displayed formula and that of X in its second, and adds them up for Z = 2X + Y.

f is the fitness, p the mutation rate, and H the r-th harmonic number. `ANY_STATE` is any grid point
for c ≤ 1/2, and `CASE_1` says that f > 0 and θ ≤ r/2. `BINA.next(Z)` is the mean of Z after one
iteration. A statement's `cases` are a few test values that come with it. Each claim searches a set
of states of its own.

`effort.drift` computes a potential's exact drift in each state of a region, with one row for each
r, and `effort.judge` turns that into a verdict on the bound `at_least`. In that bound, Z stands for
whichever potential is asked about, so it is X if the potential is X.
"""

from dataclasses import replace
from functools import partial

from neurodrift import Effort, Finding, Setting, claim
from neurodrift.theory import BINA, Grid, H, Point, Statement, a, c, floor, integer, p, r, sum_over

from ..shared.constants import HALF
from ..shared.printed_symbols import (
    ANY_STATE, CASE_1, GRID_HOLDS_OPTIMUM, best_angle, f, variables_at,
)  # fmt: skip
from ..shared.refutations import refutation, search_counterexample
from ..shared.symbols import EVERY_STATE, X, Y, phi, theta

PRINTED_PROOF = "Section 3.1, proof of Theorem 3.4"

# What the printed proof assumes: as a setting and a region for `drift`, and as hypotheses.
# In both, f > 1 − c stands for "Lemma 3.2's formula holds", since there f = 1 − max(X, Y)/r. In the
# region's text, theta is in radians. In the hypotheses it is the gene, for which r/2 means π/2.
PRINTED_SETTING = Setting(problem="half", rate="1/2")  # BINA without bias
PRINTED_REGION = "f > 1 - c and theta <= pi/2"
WHERE_X_IS_LARGER = f"{PRINTED_REGION} and X > Y"
PRINTED_HYPOTHESES = (*ANY_STATE, GRID_HOLDS_OPTIMUM, p == HALF, f > 1 - c, theta <= r / 2, X > Y)

# `GRID_HOLDS_OPTIMUM` says that a/2 is a whole number, the variable `best_angle`.
_STATES_OF_HALF = {r: [8], c: [HALF], p: [HALF], best_angle: [a / 2], **EVERY_STATE}

_j = integer("j")
_ANGLE_DRIFT = Statement(
    given=[*ANY_STATE, GRID_HOLDS_OPTIMUM, CASE_1, theta > 0, X > Y, Y > 0],
    # The second line of the first display, and its third, both times 2H.
    then=2 * Y - 2 * X + sum_over(_j, 1, floor(X), 2 * Y / (Y + _j)) >= 2 * Y - X,
    cases={r: [16], c: [HALF], best_angle: [4], phi: [3], theta: range(1, 6)},
)


@refutation(
    "theorem-3.4-angle-drift",
    source=PRINTED_PROOF,
    fault="a gap in a proof",
    effect="It serves only the potential 2X + Y. The theorem is proved without it (theorem-3.4), "
    "and another linear potential does drift (theorem-3.4-linear-potential).",
    formula=_ANGLE_DRIFT,
)
def printed_angle_drift(effort: Effort) -> Finding:
    """The second line of the proof's first display is at least its third.

    Checked in states with X > Y > 0, as the display assumes, with both sides multiplied by 2H.
    """
    grid = Grid(shares=[HALF], sizes=[8, 16])
    smallest_errors_first = sorted(grid, key=lambda point: sum(point.errors))  # by X + Y
    sides = ("the second line", "the third")
    # The keyword `p` names the grid point to try, and is not the mutation rate. `variables_at`
    # gives the statement's variables their values at that point.
    finding = search_counterexample(_ANGLE_DRIFT, sides, variables_at, p=smallest_errors_first)
    witness = finding.witness
    if witness is None:
        return finding

    # The witness has the failing point's "r" and "genes", and the two sides "left" and "right".
    (genes,) = witness["genes"]  # those of the only neuron, by name
    bend_error, angle_error = Point(c=HALF, r=witness["r"], genes=tuple(genes.values())).errors
    # JSON would show a Fraction as text, and the right side is a whole number.
    finding = replace(finding, witness={**witness, "right": int(witness["right"])})
    return finding.saying(f"In that state, X = {bend_error} and Y = {angle_error}.")


_BEND_DRIFT = Statement(
    given=PRINTED_HYPOTHESES, then=X - BINA.next(X) >= X / (2 * H), cases=_STATES_OF_HALF
)


@claim(
    "theorem-3.4-bend-drift",
    source=PRINTED_PROOF,
    expected="fails",
    fault="a gap in a proof",
    effect="Only a constant is at stake: with 8H for 2H it is proved "
    "(theorem-3.4-bend-drift-corrected).",
    formula=_BEND_DRIFT,
)
def printed_bend_drift(effort: Effort) -> Finding:
    """The bend's error X has drift at least X/(2H), as the proof's second display says.

    Checked on the proof's own terms: the rate is 1/2, the bend is at most π/2, Lemma 3.2's formula
    holds, and X > Y. The display's sums are at least X/(2H), but they are not the drift. They leave
    out the 1/2 for the step's sign, and that the angle may mutate too.
    """
    drift_of_x = partial(effort.drift, potential="X", where=WHERE_X_IS_LARGER, at_least="Z/(2H)")
    finding = effort.judge(drift_of_x(PRINTED_SETTING, r="8,32"))
    (row,) = drift_of_x(replace(PRINTED_SETTING, angle="optimal"), r=32).rows
    return finding.saying(
        f"With the angle fixed at its optimum, it falls short in {row.violations} of {row.states} "
        "states at r = 32."
    )


_Z = 2 * X + Y
_POTENTIAL_DRIFT = Statement(
    given=PRINTED_HYPOTHESES, then=_Z - BINA.next(_Z) >= _Z / (4 * H), cases=_STATES_OF_HALF
)


# The potential that `effect` names is piecewise linear, though its claim's id says "linear".
@claim(
    "theorem-3.4-potential",
    source=PRINTED_PROOF,
    expected="fails",
    fault="a gap in a proof",
    effect="The theorem is proved with another potential (theorem-3.4). No other weights on X and "
    "Y would do (theorem-3.4-no-linear-potential), but at the rate 1/3, "
    "X + Y + 7 max(X, Y) has multiplicative drift (theorem-3.4-linear-potential).",
    formula=_POTENTIAL_DRIFT,
)
def printed_potential(effort: Effort) -> Finding:
    """Z = 2X + Y has drift at least Z/(4H).

    Checked on the proof's own terms: the rate is 1/2, the bend is at most π/2, Lemma 3.2's formula
    holds, and X > Y.
    """
    # The verdict rests on r = 8, the size of the statement's `cases`.
    as_assumed = effort.drift(
        PRINTED_SETTING, r=8, potential="2X + Y", where=WHERE_X_IS_LARGER, at_least="Z/(4H)"
    )
    in_whole_region = effort.drift(
        PRINTED_SETTING, r="8,32", potential="2X + Y", where=PRINTED_REGION
    )
    coarse, fine = in_whole_region.rows  # r = 8 for the sentence, and r = 32 for the picture
    # `worst` is the state with the least drift. It lists the genes of each neuron, here of one.
    genes = tuple(coarse.worst["genes"][0].values()) if coarse.worst else None
    sentence = f"Without X > Y, the least drift is {coarse.min_drift:.6f}, at genes {genes}."
    return effort.judge(as_assumed).saying(sentence).with_picture(fine.picture)
