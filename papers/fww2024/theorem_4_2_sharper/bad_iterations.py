"""After O(1/ε) points, online Half tells apart any two losses above ε that differ by a sixth.

A neuron's angle φ lives on a cycle of r values, and iteration t selects by the mistakes on the
first t points of a random sequence ω. An angle at the distance ξ from the optimum, on its side
s = ±1, has the loss 2ξ/r. Its mistakes lie on one *folded arc* of the circle modulo π, whose share
is the loss. The *marks* xⱼ = ερʲ, with ρ = 1.04², are a geometric scale of losses. An iteration is
*bad* if some mark has no fewer mistakes than the next one, and σ is the last bad iteration.

    points_within(t, ξ)   Nₜ(s, ξ): the mistakes at the distance ξ on the side s, among t points
    MARK, NEXT_MARK       xⱼ and xⱼ₊₁
    INDEX                 the j of the least mark from x on. By `mark_is_close_above`, xⱼ ≤ ρx
    SIDE, ON_GRID         the side of φ, and that 0 ≤ φ ≤ r
    child, new_xi         the offspring's angle and distance. TO_CHILD puts `child` for φ
    IS_ACCEPTED           that iteration t accepts the offspring
    earlier               a variable for an iteration up to t
    either(cond, u, v)    u if the condition holds, and else v
    last_visit(0, α, β)   the mean last time at 0 or above of a walk with these chances of ±1

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then, *terms)   proves a nonlinear fact, taking those terms as arbitrary reals
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with 0, or with
                                   partial(k) − partial(k − 1), which telescopes
    argue(title, words, …)         asserts a statement in prose, to be tested on its `cases`
    fact.at({u: v})                puts v for u in a fact or a term
"""

from fractions import Fraction

from neurodrift.theory import (
    Function, Statement, Term, Theorem, algebra, all_of, argue, define, either, greatest, have,
    integer, lemma, log_spread, r, real, sum_over, term_by_term,
)  # fmt: skip

from ..online_half.distance import xi
from ..online_half.points import (
    IS_ACCEPTED, ON_GRID, SIDE, TO_CHILD, child, counts_grow, earlier, folding, new_xi, omega,
    points_within, s, t, x, y,
)  # fmt: skip
from ..online_half.walks import DECAY, base, down, last_visit, last_visit_is_early, up
from ..shared.constants import HALF, QUARTER
from ..shared.symbols import phi
from ..theorem_4_2.proof import epsilon
from .marks import (
    INDEX, MARK, NEXT_MARK, RHO, ROOT_OF_RHO, j, mark_is_close_above, marks_are_geometric,
)  # fmt: skip
from .numbers import SMALL_LOSSES, last_bad_iteration, sample_mean_of_sigma

# To the solver a `Function` is arbitrary. Its third argument computes it, to test the prose steps.
SIGMA = Function(
    r"\sigma",
    "the last bad iteration, or 0 if there is none. Iteration t is bad if, for some j ≥ 0 with "
    "xⱼ₊₁ ≤ 1 and some sides s and s′, Nₜ(s, rxⱼ/2) ≥ Nₜ(s′, rxⱼ₊₁/2)",
    last_bad_iteration,
)(omega, epsilon)
MEAN_SIGMA = Function(
    r"\bar{\sigma}",
    "the mean of σ over the points ω",
    sample_mean_of_sigma,
)(epsilon)

_other_side = integer("s'", "a side too")

# The distances from the optimum at which an angle has the loss of a mark, and of the next mark.
_AT_MARK = r * MARK / 2
_AT_NEXT_MARK = r * NEXT_MARK / 2
_LAST_INDEX = INDEX.at({x: 1})


def _marks_are_ordered_after_sigma() -> Theorem:
    """Argue in prose that, after σ, each mark has fewer mistakes than the next, on any sides."""
    are_sides = [(side == 1) | (side == -1) for side in (s, _other_side)]
    statement = Statement(
        given=[r >= 1, epsilon > 0, t > SIGMA, j >= 0, NEXT_MARK <= 1, *are_sides],
        then=points_within(t, _AT_MARK) < points_within(t, _AT_NEXT_MARK).at({s: _other_side}),
        cases={
            epsilon: [QUARTER, *SMALL_LOSSES],
            omega: [0, 1],
            t: [SIGMA, SIGMA + 1],
            r: [8, 10**6 + 1],  # it cancels out, since the marks are losses
            j: log_spread(0, _LAST_INDEX - 2, draws=16),
            s: [1, -1],
            _other_side: [1, -1],
        },
    )
    return argue("No later iteration is bad", "This is the choice of σ.", statement)


# After σ, and at a loss of at least ε, an accepted offspring has a distance of at most ρ²ξ.
@lemma("No long step outwards")
def no_long_step_outwards() -> Theorem:
    """If the loss rose by more than the factor ρ², two marks would lie between the two losses.
    After σ the points tell those apart, and the counts grow with the distance."""
    loss = 2 * xi / r
    new_side = SIDE.at(TO_CHILD)
    is_far = 2 * xi >= epsilon * r
    given = [r >= 1, epsilon > 0, t >= 0, t > SIGMA, ON_GRID, ON_GRID.at(TO_CHILD), is_far]
    then = new_xi <= RHO**2 * xi

    mark_is_close = [MARK >= loss, MARK <= RHO * loss]
    step_is_long = [r >= 1, new_xi > RHO**2 * xi, new_xi <= r / 2]
    long_step_passes_two_marks = algebra(
        [*step_is_long, *mark_is_close, NEXT_MARK == RHO * MARK],
        all_of(xi <= _AT_MARK, _AT_NEXT_MARK <= new_xi, NEXT_MARK <= 1),
        xi,
        new_xi,
    )
    # By `folding` an angle's mistakes are N at its distance, and by `counts_grow` N grows from the
    # distance x to y.
    mistakes_grow_with_distance = [
        folding().at({s: SIDE}),
        folding().at({s: new_side, phi: child}),
        counts_grow().at({s: SIDE, earlier: t, x: xi, y: _AT_MARK}),
        counts_grow().at({s: new_side, earlier: t, x: _AT_NEXT_MARK, y: new_xi}),
    ]
    for_any_close_mark = have(
        [*given, j >= 0, *mark_is_close, IS_ACCEPTED],
        then,
        long_step_passes_two_marks,
        marks_are_geometric(),
        _marks_are_ordered_after_sigma().at({s: SIDE, _other_side: new_side}),
        *mistakes_grow_with_distance,
    )
    return have(
        [*given, IS_ACCEPTED],
        then,
        for_any_close_mark.at({j: INDEX.at({x: loss})}),
        mark_is_close_above().at({x: loss}),
        algebra([r >= 1, is_far], loss >= epsilon, xi),
    )


# The mistakes at the mark x less those at ρx are a walk. Only a point on just one arc moves it.
_overlap = real("o", "the share that the folded arcs of two marks have in common")
_PAIR = define(
    "V(<x>, <o>)",
    "the mean of the last bad iteration for the marks x and ρx alone, and one pair of sides",
    last_visit(0, x - _overlap, RHO * x - _overlap),
)
# On one side, the shorter arc lies within the longer. On opposite sides, the two grow from the two
# ends of the folded circle, and overlap only if their shares add up to more than 1.
_SAME_SIDE: dict[Term, Term] = {x: MARK, _overlap: MARK}
_OPPOSITE_SIDES: dict[Term, Term] = {x: MARK, _overlap: greatest(MARK + RHO * MARK - 1, 0)}
_FOUR_PAIRS_OF_SIDES = 2 * _PAIR.at(_SAME_SIDE) + 2 * _PAIR.at(_OPPOSITE_SIDES)
_ALL_PAIRS = sum_over(j, 0, _LAST_INDEX, either(RHO * MARK <= 1, _FOUR_PAIRS_OF_SIDES, 0))


def _union_bound() -> Theorem:
    """Argue in prose that the mean of σ is at most the sum of V over all marks and sides."""
    statement = Statement(
        given=[epsilon > 0, epsilon <= 1],
        then=MEAN_SIGMA <= _ALL_PAIRS,
        cases={epsilon: [Fraction(9, 10), HALF, QUARTER, *SMALL_LOSSES]},
    )
    words = (
        "Fix two neighbouring marks and two sides. The difference of the two counts is a walk that "
        "rises with the chance xⱼ − o and falls with the chance ρxⱼ − o, where o is the overlap "
        "of the two folded arcs. For the two pairs of equal sides o is xⱼ. For the two others it "
        "is what xⱼ + ρxⱼ has beyond 1. The pair makes an iteration bad just when its walk is at "
        "0 or above, and the largest of the last such times is at most their sum."
    )
    return argue(
        "All marks together", words, statement, marks_are_geometric(), mark_is_close_above()
    )


# V ≤ 625/x for the marks x and ρx. For any `base` z > 1, `last_visit_is_early` bounds V by 1/γ,
# where γ (`DECAY`) is down · (1 − 1/z) − up · (z − 1) and must be positive.
@lemma("One pair of marks")
def _one_pair() -> Theorem:
    """Take z = 1.04, the root of ρ. Then γ ≥ 0.04²·x, and an overlap only adds to it."""
    walk: dict[Term, Term | Fraction] = {
        up: x - _overlap,
        down: RHO * x - _overlap,
        base: ROOT_OF_RHO,
    }
    given = [x > 0, _overlap >= 0, _overlap <= x, x + RHO * x - 2 * _overlap <= 1]
    decay = DECAY.at(walk)
    inverse_is_small = algebra([x > 0, decay >= x / 625], 1 / decay <= 625 / x)
    return have(given, _PAIR <= 625 / x, last_visit_is_early().at(walk), inverse_is_small)


# The mean of σ is at most 33200/ε.
@lemma("The bad iterations end")
def bad_iterations_end() -> Theorem:
    """The sum of 4·625/xⱼ is geometric."""
    given = [epsilon > 0, epsilon <= 1]
    first_mark = MARK.at({j: 0})

    # Four pairs of sides give 2500/xⱼ for each mark, and 33200 is 2500/(1 − 1/ρ), rounded up.
    telescopes = all_of(
        2500 / MARK <= 33200 / MARK - 33200 / NEXT_MARK, 1 / NEXT_MARK > 0, 1 / MARK > 0
    )
    by_algebra = algebra([MARK > 0, NEXT_MARK == RHO * MARK], telescopes, MARK, NEXT_MARK)
    each_term_telescopes = have(
        [epsilon > 0, j >= 0], telescopes, marks_are_geometric(), by_algebra
    )
    series_is_small = term_by_term(
        [*given, _LAST_INDEX >= 0],
        _ALL_PAIRS <= 33200 / first_mark,
        each_term_telescopes,
        each_term_telescopes.at({j: _LAST_INDEX}),
        marks_are_geometric(),
        _one_pair().at(_SAME_SIDE),
        _one_pair().at(_OPPOSITE_SIDES),
        partial=lambda k: -33200 / MARK.at({j: k + 1}),
    )
    first_mark_is_epsilon = [
        marks_are_geometric().at({j: 0}),
        algebra(first_mark == epsilon, 1 / first_mark == 1 / epsilon, first_mark),
    ]
    return have(
        given,
        MEAN_SIGMA <= 33200 / epsilon,
        _union_bound(),
        series_is_small,
        mark_is_close_above().at({x: 1}),
        *first_mark_is_epsilon,
    )
