"""Lemmas on the signs and the order of sines, which the geometry of a neuron needs.

Angles are in radians. s is any angle from −π to π, and y one from −π/2 to π/2. Between two
conditions, `==` means "if and only if". `known(title, …)` is a textbook theorem at these arguments.
"The sine rises" says of u and v that sin u < sin v if −π/2 ≤ u < v ≤ π/2.

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    fact.at({u: v})                puts v for u in a fact or a term
"""

from neurodrift.theory import (
    Term, Theorem, all_of, cos, have, implies, known, lemma, pi, positive_inverse, r, real, sin,
    times,
)  # fmt: skip

y = real("y")
s = real("s")


def bounds_on_pi() -> Theorem:
    """Return the fact that 3.14 < π < 3.15. The solver knows nothing else of π."""
    return known("Bounds on π")


def symmetries(angle: Term | int) -> Theorem:
    """Return the textbook's four symmetries of sine and cosine, at x = `angle`.

    They are sin(−x) = −sin x, sin(π − x) = sin x, cos x = sin(π/2 − x) and cos(−x) = cos x.
    """
    return known("The symmetries of sine and cosine", angle)


# sin s ≥ sin y iff y ≤ s ≤ π − y or s ≤ −π − y, with equality just at these three ends.
@lemma("Comparing sines")
def _order_of_sines() -> Theorem:
    """A symmetry of the sine takes s to [−π/2, π/2], and there the sine rises."""
    sine_rises = []
    for image in (s, pi - s, -pi - s):
        sine_rises += [known("The sine rises", y, image), known("The sine rises", image, y)]
    then = all_of(
        (sin(s) >= sin(y)) == ((s >= y) & (s <= pi - y) | (s <= -pi - y)),
        (sin(s) == sin(y)) == ((s == y) | (s == pi - y) | (s == -pi - y)),
    )
    # These give sin(π − s) = sin s, and sin(−π − s) = −sin(π + s) = −sin(−s) = sin s.
    reflections = [symmetries(s), symmetries(-s), symmetries(pi + s)]
    return have([abs(y) <= pi / 2, abs(s) <= pi], then, *sine_rises, *reflections, bounds_on_pi())


def compare_sines(angle: Term, level: Term | int) -> Theorem:
    """Prove at which angles sin(angle) ≥ sin(level), and at which the two are equal.

    The angle must lie in [−π, π], and the level in [−π/2, π/2].
    """
    return _order_of_sines().at({s: angle, y: level})


# sin s > 0 iff 0 < s < π. For s ≥ 0, cos s > 0 iff s < π/2. Their zeros are stated too.
@lemma("The signs of sine and cosine")
def _signs() -> Theorem:
    """Compare with sin 0 = 0."""
    then = all_of(
        (sin(s) > 0) == ((s > 0) & (s < pi)),
        (sin(s) == 0) == ((s == 0) | (abs(s) == pi)),
        implies(s >= 0, ((cos(s) > 0) == (s < pi / 2)) & ((cos(s) == 0) == (s == pi / 2))),
    )
    sign_of_sine = compare_sines(s, 0)
    sign_of_cosine = compare_sines(pi / 2 - s, 0)  # since cos s = sin(π/2 − s)
    return have(
        abs(s) <= pi,
        then,
        sign_of_sine,
        sign_of_cosine,
        symmetries(s),
        symmetries(0),  # sin 0 = −sin 0, so it is 0
        bounds_on_pi(),
    )


def signs(angle: Term) -> Theorem:
    """Prove at which angles in [−π, π] the sine is positive, and at which it is 0.

    For the angles in [0, π], the same is proved of the cosine.
    """
    return _signs().at({s: angle})


def units_are_positive() -> list[Theorem]:
    """Return the facts that make π/r and r/π positive, which convert between steps and radians."""
    return [
        positive_inverse(r),
        positive_inverse(pi),
        times(pi > 0, 1 / r > 0),
        times(r > 0, 1 / pi > 0),
        bounds_on_pi(),
    ]
