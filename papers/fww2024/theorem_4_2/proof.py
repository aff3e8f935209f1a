"""The proof of Theorem 4.2: online, every sample accepts a jump to the target on its present side.

A neuron learns to label a half circle from a growing sample of points. Its angle gene φ lives on a
cycle of r values, on which r is 0 again, and its optimum is r/4. L is r times the loss, and the
target is L ≤ εr. A *safe jump* leads to an angle of the target on the present side of the optimum.
With the mutation rate p and the r-th harmonic number H, the step ±ℓ has the chance κ/ℓ each, where
κ = p/(2H). The theorem, a time of O(log² r) to the loss 2/ln r, is the last lemma at that ε.

    IS_ABOVE             that φ is on the side from r/4 to 3r/4
    angle                the gene, whose value is φ. `angle.mean(x)` averages x over its mutation
    child                the offspring's angle. `ONLINE_NA.of_child(L)` is its L
    ONLINE_NA.on_grid    that 0 ≤ φ ≤ r
    ONLINE_NA.accepted   that the offspring errs only where its parent does, and so is accepted
    jumps_into(…, i, j)  the indicator that the angle moves, and lands in i..j
    jump(…, count)       the fact that this has a chance of at least 4κ · count/r
    either(cond, u, v)   u if the condition holds, and else v
    harmonic_facts()     the facts that H ≥ 1, and that κ has the sign of p

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then, *terms)   proves a nonlinear fact, taking those terms as arbitrary reals
    waiting_time(model, given, target, chance, wait, *facts)
                                   proves that the expected time is at most `wait`, if each
                                   iteration hits the target with a `chance` of at least 1/wait
    fact.at({u: v}), fact.then     are the fact (or a term) with v for u, and its conclusion
"""

from neurodrift.theory import (
    ONLINE_NA, H, Theorem, algebra, all_of, angle, ceiling, define, either, floor, greatest,
    harmonic_facts, have, integer, lemma, p, r, real, waiting_time,
)  # fmt: skip

from ..online_half.distance import loss_formula_on_half
from ..online_half.points import IS_ABOVE, child
from ..shared.jumps import jump, jumps_into
from ..shared.symbols import around_the_circle, phi

L = ONLINE_NA.loss
epsilon = real(r"\varepsilon", "the loss at or below which a run ends")
_GIVEN = all_of(r >= 1, p > 0, p <= 1, epsilon * r >= 2)

# The safe angles are i..j. Below the optimum they stop at 0, so that the range does not wrap.
_FIRST_SAFE = define(
    "i",
    "the first angle of the target on the present side of the optimum r/4",
    either(IS_ABOVE, ceiling(r / 4), greatest(ceiling(r / 4 - epsilon * r / 2), 0)),
)
_LAST_SAFE = define(
    "j",
    "the last such angle",
    either(IS_ABOVE, floor(r / 4 + epsilon * r / 2), floor(r / 4)),
)
_SAFE_ANGLES = _LAST_SAFE - _FIRST_SAFE + 1


# L is the distance of 2φ from r/2, the shorter way around a circle of the length 2r. That is the
# angle's distance from its optimum in units of π/r, or twice the distance of the gene φ from r/4.
@lemma("The loss on Half")
def _loss_on_half() -> Theorem:
    """The loss is the angle's distance from its optimum, around the circle."""
    then = L == around_the_circle(2 * phi - r / 2)
    return have([r >= 1, ONLINE_NA.on_grid], then, loss_formula_on_half())


@lemma("Safe jumps")
def _safe_jumps() -> Theorem:
    """An angle between the present one and the optimum is wrong only where the present one is. So
    every sample accepts a jump to the part of the target that lies on the present side."""
    given = [_GIVEN, ONLINE_NA.on_grid, L > epsilon * r, child >= _FIRST_SAFE, child <= _LAST_SAFE]
    then = ONLINE_NA.accepted & (ONLINE_NA.of_child(L) <= epsilon * r)
    return have(given, then, _loss_on_half(), _loss_on_half().at({phi: child}))


# For ε < 1, at least εr/4 angles are safe, and all of them lie in 0..r − 1.
@lemma("Enough safe jumps")
def _enough_safe_jumps() -> Theorem:
    """The target's part on the present side is a range of length εr/2 ≥ 1, or it reaches down to
    the angle 0. Either way it holds at least εr/4 angles."""
    # A whole number above w − 1 is at least w/2, for w ≥ 1.
    count = integer("m")
    span = real("w")
    rounding_keeps_half = have([count > span - 1, span >= 1], count >= span / 2)
    return have(
        [_GIVEN, epsilon * r < r],
        all_of(_FIRST_SAFE >= 0, _LAST_SAFE < r, _SAFE_ANGLES >= epsilon * r / 4),
        rounding_keeps_half.at({count: _SAFE_ANGLES, span: epsilon * r / 2}),
    )


# If εr ≥ 2, the expected time until L ≤ εr is finite and at most 2H/(pε), from every start.
@lemma("The time to any loss ε")
def time_to_any_loss() -> Theorem:
    """In every state a safe jump has a chance of at least κε. So it does not matter which other
    moves the points accept meanwhile."""
    chance = angle.mean(jumps_into(angle, _FIRST_SAFE, _LAST_SAFE))  # that of a safe jump
    wait = 2 * H / (p * epsilon)
    ranges = [H > 0, p > 0, r >= 1, epsilon * r >= 2]
    off_target = [_GIVEN, ONLINE_NA.on_grid, L > epsilon * r]
    # There εr < L ≤ r, so `_enough_safe_jumps` applies. And the present angle is not a safe one.
    own_angle = either(phi < r, phi, 0)
    is_elsewhere = (own_angle < _FIRST_SAFE) | (own_angle > _LAST_SAFE)
    safe_range = have(
        off_target, _enough_safe_jumps().then & is_elsewhere, _enough_safe_jumps(), _loss_on_half()
    )
    safe_jump = jump(
        [*off_target, safe_range.then], angle, _FIRST_SAFE, _LAST_SAFE, epsilon * r / 4
    )
    jump_beats_wait = algebra([*ranges, safe_jump.then], wait * chance >= 1, H)
    safe_jump_is_likely = have(
        off_target, jump_beats_wait.then, jump_beats_wait, safe_jump, safe_range, harmonic_facts()
    )
    wait_is_positive = have(_GIVEN, wait > 0, algebra(ranges, wait > 0, H), harmonic_facts())
    return waiting_time(
        ONLINE_NA,
        _GIVEN,
        L <= epsilon * r,  # the target
        chance,
        wait,
        safe_jump_is_likely,
        wait_is_positive,
        _safe_jumps(),
    )
