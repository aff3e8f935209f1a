"""The *box*: the states with a fitness above 1 − c, in which the loss is the larger error.

A neuron has the genes φ (`angle`) and θ (`bend`), in 0..r. In units of π/r, its arc has the centre
2φ and a half-width w, and the problem's arc has the centre and the half-width a = cr. The bend's
error is |w − a|, and the angle's error Y is the distance of 2φ from a, around the circle. A gene is
*near* if its error is below a. L is r times the loss, so the box is where L < a.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `range_of_a()` is the fact that 0 < a ≤ r/2.
"""

from neurodrift.theory import Theorem, a, all_of, angle, bend, greatest, have, implies, lemma

from ..shared.symbols import Y, phi, range_of_a, theta
from .geometry import Geometry


@lemma("The box")
def box(geometry: Geometry) -> Theorem:
    """As c ≤ 1/2, only the first case of the loss formula can be below a. So the states with L < a,
    that is with f > 1 − c, form a box: both errors are below a. There the loss is the larger error,
    as Lemma 3.2 of the paper says. The bend 0 has a loss of at most a. We call a gene near if its
    error is below a, and else far."""
    L = geometry.loss
    bend_error = abs(geometry.half_width(theta) - a)
    then = all_of(
        (L < a) == (geometry.is_near(angle, phi) & geometry.is_near(bend, theta)),
        implies(L < a, (L == greatest(bend_error, Y)) & (Y == abs(2 * phi - a))),
        implies(theta == 0, L <= a),
    )
    facts = [*geometry.loss_formula(), *geometry.spacing(bend, 0, theta), range_of_a()]
    return have([geometry.setting, geometry.model.on_grid], then, *facts)


@lemma("A better angle is accepted")
def better_angle_is_accepted(geometry: Geometry) -> Theorem:
    """In the loss formula, only the first case depends on the angle, and it grows with Y."""
    model = geometry.model
    to_child = {phi: angle.child, theta: bend.child}
    only_angle_improves = [bend.child == theta, Y.at(to_child) <= Y]
    losses = geometry.loss_formula()
    return have(
        [geometry.setting, model.on_grid, model.on_grid.at(to_child), *only_angle_improves],
        model.accepted,
        *losses,
        *(fact.at(to_child) for fact in losses),
        *geometry.spacing(bend, theta, bend.child),
    )
