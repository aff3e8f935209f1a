"""How fast the arc of a neuron with the bias b grows with its bend.

In units of π/r, a neuron with the bend v in 0..r calls positive an arc of the half-width
w(v) = v − r · arcsin(b sin(πv/r))/π. x and y are two bends in radians.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. `times` multiplies two inequalities. `known(title, …)` is a textbook theorem at
these values. `compare_sines(x, y)` says for which x in [−π, π] sin x ≥ sin y, given |y| ≤ π/2, and
`signs(x)` says where sin x is 0. docs/reference/theory.md explains all steps.
"""

from neurodrift.theory import (
    Term, Theorem, algebra, all_of, arcsin, b, cos, half_width, have, integer, known, least, lemma,
    pi, r, real, rewrite, sin, times,
)  # fmt: skip

from ..neuron_model.arc import arcsine_is_small, theta
from ..shared.sines import compare_sines, symmetries, units_are_positive

u = integer("u")
v = integer("v")
_x = real("x")
_y = real("y")


def _turn(radians: Term) -> Term:
    """Return by how much the bias narrows the arc at this bend."""
    return arcsin(b * sin(radians))


def _arcsine_of_sine() -> Theorem:
    """Prove that |sin x| ≤ 1 and arcsin(sin x) = min(x, π − x), for x from 0 to π."""
    acute = least(_x, pi - _x)
    return have(
        [_x >= 0, _x <= pi],
        (abs(sin(_x)) <= 1) & (arcsin(sin(_x)) == acute),
        known("The theorem of Pythagoras", _x),
        algebra(sin(_x) ** 2 + cos(_x) ** 2 == 1, (sin(_x) <= 1) & (sin(_x) >= -1)),
        known("The arcsine", sin(_x)),
        compare_sines(arcsin(sin(_x)), acute),
        symmetries(_x),
    )


# For bends 0 ≤ x ≤ y ≤ π in radians, arcsin(b sin x) and arcsin(b sin y) differ by at most
# |b|(y − x).
@lemma("The slope of the arcsine")
def _turn_is_slow() -> Theorem:
    """The factor b shrinks a difference of arcsines by |b| or more. Without it, the arcsine of the
    sine has the slope ±1."""
    without_bias = abs(arcsin(sin(_y)) - arcsin(sin(_x)))
    return have(
        [abs(b) <= 1, _x >= 0, _x <= _y, _y <= pi],
        abs(_turn(_y) - _turn(_x)) <= abs(b) * (_y - _x),
        known("The arcsine is flatter towards 0", sin(_x), sin(_y), b),
        _arcsine_of_sine(),
        _arcsine_of_sine().at({_x: _y}),
        times(abs(b) >= 0, without_bias <= _y - _x),
    )


# For 0 ≤ u ≤ v ≤ r, w(v) − w(u) lies between (1 − |b|)(v − u) and 2(v − u). And w(0) = 0, w(r) = r.
@lemma("The growth of the half-width")
def half_width_grows() -> Theorem:
    """Multiply the last lemma by r/π. At the bends 0 and π the sine vanishes."""
    lower = pi * u / r
    higher = pi * v / r
    difference = _turn(higher) - _turn(lower)
    allowed = abs(b) * (higher - lower)
    ends = []
    for end in (0, r):
        turn = _turn(pi * end / r)
        ends += [arcsine_is_small().at({theta: pi * end / r}), rewrite(r * turn / pi, {turn: 0})]
    growth = half_width(v) - half_width(u)
    then = all_of(
        growth >= (1 - abs(b)) * (v - u),
        growth <= 2 * (v - u),
        half_width(0) == 0,
        half_width(r) == r,
    )
    return have(
        [r >= 1, abs(b) <= 1, u >= 0, u <= v, v <= r],
        then,
        _turn_is_slow().at({_x: lower, _y: higher}),
        *(times(pi / r > 0, bound) for bound in (u >= 0, u <= v, v <= r)),
        *(times(r / pi > 0, bound) for bound in (difference <= allowed, difference >= -allowed)),
        times(abs(b) <= 1, u <= v),
        *units_are_positive(),
        *ends,
    )
