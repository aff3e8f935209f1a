"""On online Half, every sample accepts a move inwards, and one point blocks a move outwards.

A neuron learns to label a half circle by moving its angle gene φ, on a cycle of r values. ξ is its
distance from the optimum r/4, and *inwards* means to a smaller ξ. The cycle has two *sides* s = ±1,
from the optimum to its opposite. ω fixes a sequence of uniform points on the circle, and iteration
t selects by the mistakes on the first t. A neuron errs on two opposite arcs, which become one if
the circle is *folded* modulo π. So its mistakes M are a count N of folded points, which grows with
ξ.

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    argue(title, words, …)         asserts a statement in prose, to be tested on its `cases`
    fact.at({u: v})                puts v for u in a fact or a term
"""

from neurodrift.theory import (
    ONLINE_NA, Function, Statement, Term, Theorem, all_of, angle, argue, define, either, have,
    integer, lemma, log_spread, r, real,
)  # fmt: skip

from ..shared.symbols import phi
from .cases import SOME_ANGLES, resolutions_up_to
from .distance import cite_distance_formula, xi
from .numbers import count_folded, count_mistakes

ON_GRID = ONLINE_NA.on_grid  # 0 ≤ φ ≤ r
child = angle.child  # the offspring's angle
TO_CHILD = {phi: child}
new_xi = xi.at(TO_CHILD)

omega = integer(r"\omega", "a label for one fixed sequence of points")
t = integer("t", "a number of iterations, and so of points")
s = integer("s", "a side of the optimum: 1 for the angles from r/4 to 3r/4, and −1 for the rest")
earlier = integer("u")  # an iteration up to t
x = real("x")  # x and y are any two distances
y = real("y")

IS_ABOVE = (4 * phi >= r) & (4 * phi <= 3 * r)  # the angle is on the side 1
SIDE = define(r"s_{\varphi}", "the angle's side of the optimum", either(IS_ABOVE, 1, -1))
ON_SIDE = define(
    r"\mathcal{O}_{<s>}",
    "the angle lies on the side s. The optimum and its opposite lie on both",
    ((s == 1) & IS_ABOVE) | ((s == -1) & ((4 * phi <= r) | (4 * phi >= 3 * r))),
)

# To the solver a `Function` is arbitrary. Its third argument computes it, to test the prose steps.
_mistakes = Function(
    "M_{<2>}(<3>)",
    "Mₜ(φ) is how many of the first t points of ω the angle φ misclassifies",
    count_mistakes,
)
_count = Function(
    "N_{<2>}(<3>, <4>)",
    "Nₜ(s, x) is how many of the first t points ψ of ω have (sψ mod π) < 2πx/r",
    count_folded,
)
IS_ACCEPTED = define(
    r"\mathcal{A}",
    "iteration t accepts the offspring",
    _mistakes(omega, r, t, child) <= _mistakes(omega, r, t, phi),
)


def points_within(iterations: Term, distance: Term) -> Term:
    """Return N: how many of the first `iterations` points fold to within this distance, on side s.

    By `folding`, those are the points that an angle at this distance misclassifies.
    """
    return _count(omega, r, iterations, s, distance)


def folding() -> Theorem:
    """Argue in prose that an angle's mistakes are the folded points within its distance ξ."""
    statement = Statement(
        given=[r >= 1, t >= 0, ON_GRID, ON_SIDE],
        then=_mistakes(omega, r, t, phi) == points_within(t, xi),
        cases={
            omega: [0, 1],
            r: [3, 6, 8, *resolutions_up_to(10**6, draws=6)],
            t: [1, 40, 5000],
            phi: SOME_ANGLES,
            s: [1, -1],
        },
    )
    words = (
        "The neuron's half circle is that of Half, turned by 2πξ/r in the direction s. So it errs "
        "on two opposite arcs of that length, which start at 0 and at π. Modulo π they are one "
        "arc. Almost surely no point lies on an end of it, and ω is always such a sequence."
    )
    loss_is_distance = cite_distance_formula()  # the angle gets the share 2ξ/r of the circle wrong
    return argue("Folding the circle", words, statement, loss_is_distance)


def counts_grow() -> Theorem:
    """Argue in prose that N grows with the distance, and that N(y) − N(x) grows with the time."""
    before = points_within(earlier, y) - points_within(earlier, x)
    now = points_within(t, y) - points_within(t, x)
    statement = Statement(
        given=[r >= 1, earlier >= 0, earlier <= t, x <= y, (s == 1) | (s == -1)],
        then=(before >= 0) & (before <= now),
        cases={
            omega: [0],
            r: [8, *resolutions_up_to(10**6, draws=0)],
            t: log_spread(9, 10**5, draws=2),
            earlier: [log_spread(t, 0, draws=2), 2 * t],
            s: [1, -1],
            x: [1, 3, r / 5],
            y: [x - 1, x + 1, r / 2],
        },
    )
    words = "Each difference counts the points in one interval, and no point is ever dropped."
    return argue("Counts only grow", words, statement)


_BOTH_ON_SIDE = all_of(r >= 1, ON_GRID, ON_GRID.at(TO_CHILD), ON_SIDE, ON_SIDE.at(TO_CHILD))


# An offspring on the parent's side is accepted if it is no farther from the optimum.
@lemma("Inward moves are accepted")
def inward_is_accepted() -> Theorem:
    """On one side of the optimum, the mistakes grow with the distance, whatever the points are."""
    inner_has_no_more_points = counts_grow().at({earlier: t, x: new_xi, y: xi})
    given = [_BOTH_ON_SIDE, t >= 0, new_xi <= xi]
    return have(given, IS_ACCEPTED, folding(), folding().at(TO_CHILD), inner_has_no_more_points)


# If iteration t accepts an offspring farther out on the parent's side, then none of the first u ≤ t
# points (u is `earlier`) lies between the two distances.
@lemma("A point blocks for ever")
def outward_is_blocked() -> Theorem:
    """If one of the first u points lies between the two distances, the outer angle has more
    mistakes from then on."""
    points_stay_between = counts_grow().at({x: xi, y: new_xi})
    given = [_BOTH_ON_SIDE, earlier >= 0, earlier <= t, xi <= new_xi, IS_ACCEPTED]
    no_point_between = points_within(earlier, xi) == points_within(earlier, new_xi)
    return have(given, no_point_between, folding(), folding().at(TO_CHILD), points_stay_between)
