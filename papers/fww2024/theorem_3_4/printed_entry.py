"""The first phase of Theorem 3.4's proof as printed: a jump into a box that is misplaced.

A state of the (1+1) algorithm BINA is a neuron's angle φ and bend θ, both in 0..r. c is the
problem's share of the circle, which is 1/2 on Half, and a = cr. The optimal angle is a/2.

The paper's proof has two cases. In case 1 the fitness f is positive and the bend at most π/2, and
case 2 is every other state. From case 2, the proof lets the genes jump into the *stated box*: the
angles φ in [a/8, 3a/8] and the bends θ up to r/(2c). A jump is accepted if the fitness does not
fall.

`ANY_STATE` is any grid point for c ≤ 1/2. `variables_at(point)` gives r, c, φ and θ their values at
a grid point, and `value` evaluates a term there.
"""

from fractions import Fraction
from functools import cache

from neurodrift import Effort, Finding
from neurodrift.theory import Function, Grid, Statement, a, all_of, c, r, value

from ..shared.constants import HALF
from ..shared.printed_symbols import ANY_STATE, CASE_1, f, variables_at
from ..shared.refutations import refutation, search_counterexample
from ..shared.symbols import EVERY_STATE, phi, theta


@cache
def _fitnesses_in_box(share: Fraction, size: Fraction | int, stretch: int = 1) -> list[Fraction]:
    """Return the fitness of each point of the stated box that is in case 1.

    The box's angles are multiplied by `stretch`. With 2, it is centred on the optimal angle.
    """
    is_inside = all_of(
        phi >= stretch * a / 8, phi <= 3 * stretch * a / 8, theta <= r / (2 * c), CASE_1
    )
    states = [variables_at(point) for point in Grid(shares=[share], sizes=[int(size)])]
    return [value(f, state) for state in states if value(is_inside, state)]


# A function of c and r for the statement: its LaTeX, its meaning, and how to compute it. In the
# LaTeX, <0> stands for c and <1> for r.
_best_in_box = Function(
    r"\max\{f(y) : y \in \mathrm{case}\ 1,\ \varphi_y \in [<0><1>/8, 3<0><1>/8],\ "
    r"\theta_y \leq <1>/(2<0>)\}",
    "the best fitness among the points of the stated box that are in case 1",
    lambda share, size: max(_fitnesses_in_box(share, size), default=0),
)
_ENTRY = Statement(
    given=[*ANY_STATE, ~CASE_1],
    then=_best_in_box(c, r) >= f,
    # `cases` lists test values, which need not meet `given`. `EVERY_STATE` is all φ, θ in 0..r.
    cases={r: [8], c: [HALF], **EVERY_STATE},
)


@refutation(
    "theorem-3.4-entry",
    source="Section 3.1, proof of Theorem 3.4",
    fault="a gap in a proof",
    effect="The time to enter the region f > 1 − c is proved to be O(log r) all the same "
    "(theorem-3.4-entry-corrected), and so the theorem stands (theorem-3.4).",
    formula=_ENTRY,
)
def printed_entry(effort: Effort) -> Finding:
    """From every state of case 2, some jump into the stated box leads to case 1 and is accepted.

    That is the least that the proof needs of the box. The box is centred on the misprinted arc
    [0, cπ]. Centred on the true arc it holds the optimum, but the proof also needs a constant share
    of it to be accepted, so the summary counts the accepted points of that box too.
    """
    sides = ("the best fitness in the box", "the state's")
    points = list(Grid(shares=[HALF], sizes=[8, 16]))
    finding = search_counterexample(_ENTRY, sides, variables_at, p=points)  # p is a grid point
    counts = ", ".join(_describe_accepted_points(size) for size in (8, 16, 32))
    return finding.saying(
        "With the box centred on the true arc, the fittest state of case 2 accepts, of the box's "
        f"points in case 1, {counts}."
    )


def _describe_accepted_points(size: int) -> str:
    """Return text such as "3 of 10 at r = 8", on the box centred on the optimal angle of Half.

    It says how many of that box's points in case 1 are at least as fit as every state of case 2.
    """
    states = [variables_at(point) for point in Grid(shares=[HALF], sizes=[size])]
    fittest = max(value(f, state) for state in states if not value(CASE_1, state))
    in_box = _fitnesses_in_box(HALF, size, stretch=2)
    accepted = sum(fitness >= fittest for fitness in in_box)
    return f"{accepted} of {len(in_box)} at r = {size}"
