"""Local steps take Ω(r) on online Half, since each of them moves the angle by one.

A neuron's angle φ lives on a cycle of r values, and moves by ±1 with the chance p. Online, a
growing sample of points decides which moves are accepted. ξ is the angle's distance from the
optimum r/4, and L is r times the loss. The proof applies the additive drift theorem to
U = (2D − 1)/p, and then takes the mean over all starts. D is ξ capped at r/2 − 1. Without the cap,
both steps could lower it from an angle opposite the optimum.

    TIME                      the expected time from φ until the target L ≤ 1
    ON_GRID, HYPOTHESES       that 0 ≤ φ ≤ r, and the same with r ≥ 2 and 0 < p ≤ 1
    child, TO_CHILD           the offspring's angle, and its substitution for φ
    STEP_UP, STEP_DOWN        φ + 1 and φ − 1, modulo r
    cite_distance_formula()   the fact that L = 2ξ

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then)           proves a nonlinear fact of real numbers
    times(w > 0, u <= v)           multiplies two inequalities, here to w·u ≤ w·v
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with 0, or with
                                   partial(k) − partial(k − 1), which telescopes
    unfold(term)                   states the definition of a sum or a mean
    fact.at({u: v}), fact.then     are the fact (or a term) with v for u, and its conclusion
"""

from neurodrift import Effort, Finding, claim
from neurodrift.theory import (
    ONLINE_LOCAL_NA, Order, Statement, Term, Theorem, algebra, all_of, cite, define,
    for_every_offspring, have, indicator, least, lemma, p, positive_inverse, r, sum_over,
    term_by_term, time_at_least, times, unfold,
)  # fmt: skip

from ..online_half.distance import cite_distance_formula, xi
from ..online_half.points import ON_GRID, TO_CHILD, child, x
from ..shared.constants import HALF
from ..shared.explicit_bounds import check_and_report_bound
from ..shared.printed_theorems import RANGE_OF_SECTION_4
from ..shared.symbols import phi
from .claims import THEOREM_4_1, simulate_local_na
from .symbols import HYPOTHESES, LOCAL_ANGLE, STEP_DOWN, STEP_UP, TEST_CASES, TIME, L

FROM_ANY_START = TIME >= (L - 3) / p
_MEAN_TIME = 1 / (r + 1) * sum_over(phi, 0, r, TIME)
FROM_UNIFORM_START = _MEAN_TIME >= (r - 10) / (2 * p)
AT_LEAST_LINEAR = Order(_MEAN_TIME >= r, factor=1 / (4 * p), start=20)

_GIVEN = all_of(r >= 2, p > 0, p <= 1)
_D = define("D", "the distance, cut off just below its largest value", least(xi, r / 2 - 1))
_U = define("U", "the potential for the lower bound", (2 * _D - 1) / p)


# U falls by at most 1 in expectation. The step that lowers D has the chance p/2.
@lemma("The distance falls slowly")
def _distance_falls_slowly() -> Theorem:
    """D falls by at most 1, and in one direction only, whatever selection does. So U falls by at
    most 1 in expectation."""
    given = [_GIVEN, ON_GRID]
    new_d = _D.at(TO_CHILD)
    fall = _D - least(_D, new_d)
    mean_fall = LOCAL_ANGLE.mean(fall)  # the mean over the mutation
    falls_one_way = have(given, fall.at({child: STEP_UP}) + fall.at({child: STEP_DOWN}) <= 1)
    weighted_by_chances = [
        times(p > 0, falls_one_way.then),
        times(p <= 1, fall.at({child: phi}) <= 0),
    ]
    mean_fall_is_small = have(
        given, mean_fall <= p / 2, falls_one_way, unfold(mean_fall), *weighted_by_chances
    )

    # The mean of U after one iteration, if selection always keeps the angle with the smaller U.
    next_u = ONLINE_LOCAL_NA.best_next(_U)
    # An inequality between means follows from the same one for each offspring.
    u_follows_d = for_every_offspring(
        ONLINE_LOCAL_NA,
        given,
        next_u >= _U - 2 / p * mean_fall,
        times(1 / p > 0, fall >= 0),
        times(1 / p > 0, fall >= _D - new_d),
        positive_inverse(p),
    )
    divided_by_p = [times(1 / p > 0, mean_fall_is_small.then), positive_inverse(p)]
    return have(given, next_u >= _U - 1, u_follows_d, mean_fall_is_small, *divided_by_p)


# From every start, TIME ≥ (L − 3)/p.
@lemma("The lower bound")
def _lower_bound() -> Theorem:
    """On the target U ≤ 0, and Theorem 4.1 shows that the time is finite. So the time is at
    least U, which is at least (L − 3)/p."""
    loss_is_distance = cite_distance_formula()
    u_on_target = times(1 / p > 0, 2 * _D <= 1)
    # The additive drift theorem: TIME ≥ U, if TIME is finite.
    time_is_at_least_u = time_at_least(
        ONLINE_LOCAL_NA,
        _GIVEN,
        L <= 1,  # the target
        _U,  # the potential
        _distance_falls_slowly(),
        u_on_target,
        loss_is_distance,
        positive_inverse(p),
    )
    cut_off_costs_little = times(1 / p > 0, 2 * _D >= L - 2)
    return have(
        HYPOTHESES,
        FROM_ANY_START,
        time_is_at_least_u,
        cite("theorem-4.1", THEOREM_4_1),
        cut_off_costs_little,
        loss_is_distance,
        positive_inverse(p),
    )


def _ramp(end: Term) -> Term:
    """Return max(end, 0)."""
    return indicator(end >= 0) * end


def _area(end: Term) -> Term:
    """Return the integral of `_ramp` from −∞ to `end`."""
    return indicator(end >= 0) * end**2 / 2


# The distances ξ of the angles 0..r add up to at least (r + 1)(r − 4)/4.
@lemma("The start is far away")
def _start_is_far() -> Theorem:
    """ξ is r/4 − φ, plus twice a ramp that starts at r/4, less twice one that starts at 3r/4.
    Compare the sum of each ramp with the area under it."""
    # x is any real number.
    bounds_on_square = [
        times(x >= 0, x <= 1),
        times(x >= 0, x >= 0),
        times(x >= -1, x <= 0),
        times(x >= -1, x >= -1),
    ]
    ramp_is_between_areas = have(
        [],
        (_area(x) - _area(x - 1) <= _ramp(x)) & (_ramp(x) <= _area(x + 1) - _area(x)),
        *bounds_on_square,
    )

    def distances_up_to(last: Term) -> Term:
        """Return a constant plus a lower bound on the sum of ξ over the angles 0..last."""
        ramps = _area(last - r / 4) - _area(last + 1 - 3 * r / 4)
        return last * r / 4 - last * (last + 1) / 2 + 2 * ramps

    return term_by_term(
        r >= 2,
        sum_over(phi, 0, r, xi) >= (r + 1) * (r - 4) / 4,
        *(ramp_is_between_areas.at({x: phi - start}) for start in (r / 4, 3 * r / 4)),
        partial=distances_up_to,
    )


# The mean of TIME over the starts 0..r is at least (r − 10)/(2p).
@lemma("The mean over all starts")
def _mean_lower_bound() -> Theorem:
    """The mean of L = 2ξ is at least (r − 4)/2."""
    all_times = sum_over(phi, 0, r, TIME)
    all_distances = sum_over(phi, 0, r, xi)
    summed_over_starts = term_by_term(
        _GIVEN,
        all_times - 2 / p * all_distances >= -3 * (r + 1) / p,
        _lower_bound(),
        cite_distance_formula(),
        times(1 / p > 0, L >= 2 * xi),
        positive_inverse(p),
        partial=lambda start: -3 * start / p,  # each start has TIME − 2ξ/p ≥ −3/p
    )
    divided_by_starts = algebra(
        [r >= 2, p > 0, summed_over_starts.then, _start_is_far().then], FROM_UNIFORM_START
    )
    return have(_GIVEN, FROM_UNIFORM_START, summed_over_starts, _start_is_far(), divided_by_starts)


def order_of_lower_bound() -> Theorem:
    """Prove that from r = 20 on, (r − 10)/(2p) is at least r/(4p)."""
    return algebra([r >= 20, p > 0], (1 / (4 * p) > 0) & ((r - 10) / (2 * p) >= 1 / (4 * p) * r))


LOWER_BOUNDS = Statement(
    given=HYPOTHESES,
    then=FROM_ANY_START & FROM_UNIFORM_START,
    covers=RANGE_OF_SECTION_4,
    orders=[AT_LEAST_LINEAR],
    cases=TEST_CASES,
)


@claim("theorem-4.1-lower-bound", source="ours, after Theorem 4.1", formula=LOWER_BOUNDS)
def local_online_lower_bound(effort: Effort) -> Finding:
    """From its uniform start, the local NA without bias takes Ω(r) on online Half.

    Each step moves the angle by one, whatever the points decide.
    """
    proof = effort.prove(_lower_bound(), _mean_lower_bound(), asymptotics=[order_of_lower_bound()])
    simulation = simulate_local_na(effort, bound="Omega(r)")
    beside_times = check_and_report_bound(
        effort, FROM_UNIFORM_START, {p: HALF}, simulation, theorem="theorem-4.1"
    )
    return proof.backed_by(beside_times)
