"""The proof of Theorem 4.1: once every cell holds a point, the angle only moves inwards.

A neuron's angle φ lives on a cycle of r values, and moves by ±1 with the chance p. Online, a
growing sample of points decides which moves are accepted. ξ is the angle's distance from the
optimum r/4, L = 2ξ is r times the loss, and the target is L ≤ 1. d counts the steps to the target,
and the potential is V = 2d/p. n is ⌊r/4⌋. The *cell* between two neighbouring angles is the part of
the circle on which they disagree.

The kernel's rule `time_once_settled` waits until the points have settled the moves. Then a *forced*
move, which is wrong only where its parent is, is accepted. A *barred* move, which is wrong wherever
its parent is and on the share 2/r besides, is rejected. One further move, the *crossing*, is
accepted after a wait. `once_settled(V, crossing)` is V after the move to `child`, with the worse of
the two values for a move that is none of these.

    INNER, OUTER              the neighbours of φ, towards the optimum and away from it
    STEP_UP, STEP_DOWN        φ + 1 and φ − 1, modulo r
    either(cond, u, v)        u if the condition holds, and else v
    cite_distance_formula()   the fact that L = 2ξ

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then, *terms)   proves a nonlinear fact, taking those terms as arbitrary reals
    times(w > 0, u <= v)           multiplies two inequalities, here to w·u ≤ w·v
    unfold(term)                   states the definition of a mean
    fact.at({u: v}), fact.then     are the fact (or a term) with v for u, and its conclusion
"""

from neurodrift.theory import (
    Crossing, H, Theorem, algebra, all_of, ceiling, define, either, floor, have, implies, integer,
    lemma, ln, mismatch, once_settled, p, positive_inverse, r, time_once_settled, times, unfold,
)  # fmt: skip

from ..online_half.distance import cite_distance_formula, xi
from ..online_half.points import ON_GRID, TO_CHILD, child, x, y
from ..shared.constants import HALF
from ..shared.harmonic_numbers import harmonic_is_like_ln
from ..shared.symbols import best_phi, phi
from .symbols import (
    HYPOTHESES, INNER, LOCAL_ANGLE, OUTER, PARAMETERS_IN_RANGE, STEP_DOWN, STEP_UP, TIME,
    TIME_IS_FINITE, L,
)  # fmt: skip

_n = integer("n", "the optimal angle r/4, rounded down")
_GIVEN = all_of(*PARAMETERS_IN_RANGE, r >= 4 * _n, r <= 4 * _n + 3)
_OFF_TARGET = (_GIVEN, ON_GRID, L > 1)

_STEPS = define("d", "the number of steps to the target", ceiling(xi - HALF))
_NEW_XI = xi.at(TO_CHILD)
_NEW_STEPS = _STEPS.at(TO_CHILD)
_V = define("V", "the potential", 2 * _STEPS / p)

_WAIT = define(
    "w",
    "the wait for the step across the optimum, which only an odd r needs",
    either(r == 2 * floor(r / 2), 0, 2 * r),
)
# For an odd r, the optimum lies a quarter of a step from one of n and n + 1.
_CROSSING = Crossing(
    parent=either(r == 4 * _n + 1, _n + 1, _n),
    child=either(r == 4 * _n + 1, _n, _n + 1),
    wait=_WAIT,
)
_SETTLED = once_settled(_V, _CROSSING)
_GAIN = L - L.at(TO_CHILD)
_DISAGREEMENT = mismatch(2 * phi, r / 2, 2 * child, r / 2)

BOUND = r * H / 2 + r / p + _WAIT
FACTOR = 3 + 1 / p  # of r ln r


# Some angle has L ≤ 1, and every such angle has the least L of all.
@lemma("The best grid points")
def best_points() -> Theorem:
    """The angle nearest to r/4 has L ≤ 1. Two angles with L ≤ 1 are equally far from r/4. So L ≤ 1
    says that the angle is a best one."""
    at_nearest = {phi: floor(r / 4 + HALF)}
    at_other = {phi: best_phi}  # here `best_phi` stands for any other angle
    loss_is_distance = cite_distance_formula()
    is_close = all_of(ON_GRID, L <= 1)
    half_a_step_is_close = have([r >= 2, abs(phi - r / 4) <= HALF], is_close, loss_is_distance)
    nearest_is_close = half_a_step_is_close.at(at_nearest)

    close_is_best = implies([is_close, ON_GRID.at(at_other)], L <= L.at(at_other))
    angles_are_a_step_apart = have([], (phi == best_phi) | (abs(phi - best_phi) >= 1))
    none_is_better = have(
        r >= 2,
        close_is_best,
        angles_are_a_step_apart,
        loss_is_distance,
        loss_is_distance.at(at_other),
    )
    return have(r >= 2, is_close.at(at_nearest) & close_is_best, nearest_is_close, none_is_better)


def _distances() -> list[Theorem]:
    """Prove that L = 2ξ, for the parent and for the offspring."""
    return [cite_distance_formula(), cite_distance_formula().at(TO_CHILD)]


@lemma("Neighbours")
def _neighbours() -> Theorem:
    """Two neighbouring angles disagree on two opposite arcs, which are the share 2/r of the
    circle."""
    return have([r >= 2, ON_GRID, (child == INNER) | (child == OUTER)], _DISAGREEMENT == 2)


# Off the target, the step inwards lowers V by 2/p.
@lemma("The step inwards")
def _inward_step() -> Theorem:
    """It lowers d by 1. It is forced, unless r is odd and it leads from ξ = 3/4 across the optimum
    to ξ = 1/4. That is the crossing, which lowers L by 1 where the two angles disagree on 2."""
    given = [*_OFF_TARGET, child == INNER]
    crosses = all_of(
        (phi == _CROSSING.parent) | (phi == _CROSSING.parent + r),
        child == _CROSSING.child,
        4 * xi == 3,
        4 * _NEW_XI == 1,
        _WAIT == 2 * r,
    )
    comes_closer = have([_GIVEN, ON_GRID, xi > HALF, child == INNER], (_NEW_XI == xi - 1) | crosses)
    # For any reals x and y. They will be the old distance and the new one.
    one_step_less = have(
        (y == x - 1) | ((4 * x == 3) & (4 * y == 1)), ceiling(y - HALF) == ceiling(x - HALF) - 1
    )
    is_accepted = have(
        given,
        ((_GAIN == 2) | (crosses & (_GAIN == 1))) & (_NEW_STEPS == _STEPS - 1),
        comes_closer,
        one_step_less.at({x: xi, y: _NEW_XI}),
        *_distances(),
    )
    return have(
        given,
        _SETTLED <= _V - 2 / p,
        is_accepted,
        _neighbours(),
        times(_WAIT >= 0, 3 * _GAIN - _DISAGREEMENT >= 1),
        times(1 / p > 0, _NEW_STEPS <= _STEPS - 1),
        positive_inverse(p),
    )


# Off the target, the step outwards does not raise V.
@lemma("The step outwards")
def _outward_step() -> Theorem:
    """It is barred, unless it starts at the angle opposite the optimum or passes it. Then d does
    not rise."""
    given = [*_OFF_TARGET, child == OUTER]
    distances = {x: xi, y: _NEW_XI}  # the reals x and y stand for the old distance and the new one
    r_is_odd = (r == 4 * _n + 1) | (r == 4 * _n + 3)
    passes_opposite = all_of(r_is_odd, 4 * x == 2 * r - 3, 4 * y == 2 * r - 1)
    moves_away = have(
        [_GIVEN, ON_GRID, xi > HALF, child == OUTER],
        (_NEW_XI == xi + 1) | (_NEW_XI <= xi) | passes_opposite.at(distances),
    )
    rounding_keeps_order = have(y <= x, ceiling(y - HALF) <= ceiling(x - HALF))
    both_round_alike = have(passes_opposite, ceiling(y - HALF) == ceiling(x - HALF))
    is_harmless = have(
        given,
        (_GAIN == -2) | (_NEW_STEPS <= _STEPS),
        moves_away,
        rounding_keeps_order.at(distances),
        both_round_alike.at(distances),
        *_distances(),
    )
    return have(
        given,
        _SETTLED <= _V,
        is_harmless,
        _neighbours(),
        times(_WAIT >= 0, 3 * _GAIN - _DISAGREEMENT <= 0),
        times(1 / p > 0, _NEW_STEPS <= _STEPS),
        positive_inverse(p),
    )


# Off the target, V falls by at least 1 in the mean, once the moves are settled.
@lemma("The drift")
def _drift() -> Theorem:
    """Each of the two steps has the chance p/2."""
    neighbours = (STEP_UP, STEP_DOWN)
    steps_add_up = have(
        _OFF_TARGET,
        _SETTLED.at({child: STEP_UP}) + _SETTLED.at({child: STEP_DOWN}) <= 2 * _V - 2 / p,
        *(_inward_step().at({child: neighbour}) for neighbour in neighbours),
        *(_outward_step().at({child: neighbour}) for neighbour in neighbours),
    )
    mean = LOCAL_ANGLE.mean(_SETTLED)
    weighted_by_chances = [
        times(p > 0, steps_add_up.then),
        times(p <= 1, _SETTLED.at({child: phi}) <= _V),
    ]
    return have(_OFF_TARGET, mean <= _V - 1, steps_add_up, unfold(mean), *weighted_by_chances)


# From every start, the expected time is finite and at most rH/2 + r/p + w.
@lemma("The upper bound")
def upper_bound() -> Theorem:
    """No angle is more than r/2 steps from the target, so V is at most r/p."""
    steps_in_range = have([_GIVEN, ON_GRID], (_STEPS >= 0) & (2 * _STEPS <= r))
    v_in_range = [
        steps_in_range,
        times(1 / p > 0, _STEPS >= 0),
        times(1 / p > 0, 2 * _STEPS <= r),
        positive_inverse(p),
    ]
    for_any_n = time_once_settled(
        _GIVEN, L <= 1, _V, _drift(), *v_in_range, top=r / p, crossing=_CROSSING
    )
    return have(HYPOTHESES, TIME_IS_FINITE & (TIME <= BOUND), for_any_n.at({_n: floor(r / 4)}))


# From r = 4 on, the bound is at most (3 + 1/p) r ln r.
@lemma("The order of the bound")
def order_of_bound() -> Theorem:
    """There ln r is at least 1, and H at most 2 ln r."""
    then = (FACTOR > 0) & (BOUND <= FACTOR * (r * ln(r)))
    by_algebra = algebra(
        [r >= 4, p > 0, ln(r) >= 1, H <= 2 * ln(r), _WAIT <= 2 * r], then, H, _WAIT
    )
    return have([r >= 4, p > 0], then, by_algebra, harmonic_is_like_ln())
