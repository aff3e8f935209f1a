"""How a growing sample settles the moves of the local NA on online Half, for `time_once_settled`.

The NA moves its angle φ to a neighbour φ′ on a cycle of r values. Iteration t accepts the move if
φ′ misclassifies no more of the first t uniform points than φ does. L is r times the loss. A move
has the gain δ = L(φ) − L(φ′), and the two neurons disagree on the share Δ/r of the circle. There
exactly one of them is wrong. So a point counts against φ′ alone with the chance α = (Δ − δ)/(2r),
and against φ alone with the chance β = (Δ + δ)/(2r).

    A move is      if                                    and counts with
    forced         δ = Δ                                 V(φ′)
    the crossing   it is the one that a proof names,     V(φ′)
                   and w(3δ − Δ) ≥ 2r
    barred         δ = −Δ and Δ ≥ 2                      V(φ)
    unsettled      it is none of these                   the larger of the two

Let V⁺ be the mean of the last column over the mutation. The rule says that E[T] ≤ rH/2 + w + top,
if a potential V lies from 0 to `top` in every state, and has V⁺ ≤ V − 1 off the target.

1. A forced move has α = 0, so almost surely every iteration accepts it.
2. A barred move has β = 0 and α ≥ 2/r. Once a point counts against it, it is rejected for ever.
   Each pair of neighbours is barred in at most one direction, so at most r moves are. If K of them
   still lack such a point, the next point lowers K by at least 2K/r in expectation, and the
   harmonic number of K by at least 2/r. So the first time C at which K = 0 has E[C] ≤ rH/2.
3. For the crossing, let S be the points against φ′ alone, less those against φ alone. A point
   multiplies the mean of 2^S by 1 − γ, where γ = β/2 − α = (3δ − Δ)/(4r) ≥ 1/(2w). By Ville's
   inequality, S is positive at some time from t on with a chance of at most (1 − γ)^t/2. The sum
   over t ≥ 1 shows that the last iteration σ that would reject the move has E[σ] ≤ 1/(2γ) ≤ w.
4. Condition on the whole sequence of points. The mutations are independent of it and keep their
   law, while C and σ become constants. After max(C, σ) ≤ C + σ iterations, every move is decided
   as the table allows. By the additive drift theorem at most `top` more are expected, wherever the
   angle is then. Now take the mean over the points.
"""

from typing import NamedTuple

from neurodrift.theory.kernel.models import MISMATCH_WITH_PARENT, ONLINE_LOCAL_NA, r
from neurodrift.theory.kernel.terms import Term, TermLike, all_of, define, either, greatest

(_ANGLE,) = ONLINE_LOCAL_NA.genes
_GAIN = ONLINE_LOCAL_NA.loss - ONLINE_LOCAL_NA.of_child(ONLINE_LOCAL_NA.loss)  # δ
_IS_BARRED = define(
    r"\mathcal{N}",
    "the move is barred: the offspring is wrong wherever its parent is, and on at least the share "
    "2/r of the circle besides, so one point there rejects it for ever",
    (_GAIN == -MISMATCH_WITH_PARENT) & (MISMATCH_WITH_PARENT >= 2),
)


class Crossing(NamedTuple):
    """The one improving move that a proof may wait for, although the sample can reject it.

    Such a move crosses the optimum. With a `wait` of 0, no move is the crossing.
    """

    parent: TermLike  # the angle 0 also stands for the angle r
    child: TermLike
    wait: TermLike  # w, a bound on the expected last iteration that rejects the move


def once_settled(potential: Term, crossing: Crossing) -> Term:
    """Return the last column of the table: the potential after the move from φ to φ′, at worst."""
    is_crossing = all_of(
        (_ANGLE.value == crossing.parent) | (_ANGLE.value == crossing.parent + r),
        _ANGLE.child == crossing.child,
        crossing.wait * (3 * _GAIN - MISMATCH_WITH_PARENT) >= 2 * r,
    )
    of_offspring = ONLINE_LOCAL_NA.of_child(potential)
    is_accepted = ONLINE_LOCAL_NA.accepted | is_crossing  # `accepted` says that the move is forced
    otherwise = either(_IS_BARRED, potential, greatest(potential, of_offspring))
    return either(is_accepted, of_offspring, otherwise)
