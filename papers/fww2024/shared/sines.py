"""Lemmas on the signs and the order of sines, which the geometry of a neuron needs.

Angles are in radians. s is any angle from −π to π, and y one from −π/2 to π/2.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic.
docs/reference/theory.md explains all steps.
"""

from neurodrift.theory import Term, Theorem, all_of, cos, have, implies, known, lemma, pi, real, sin

y = real("y")
s = real("s")


def bounds_on_pi() -> Theorem:
    """Return the textbook's rational bounds on π, of which the solver knows nothing else."""
    return known("Bounds on π")


def symmetries(angle: Term | int) -> Theorem:
    """Return the textbook's symmetries of sine and cosine, such as sin(π − x) = sin x."""
    return known("The symmetries of sine and cosine", angle)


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
    reflections = [symmetries(s), symmetries(-s), symmetries(pi + s)]
    return have([abs(y) <= pi / 2, abs(s) <= pi], then, *sine_rises, *reflections, bounds_on_pi())


def compare_sines(angle: Term, level: Term | int) -> Theorem:
    """Prove at which angles sin(angle) ≥ sin(level), and at which the two are equal.

    The angle must lie in [−π, π], and the level in [−π/2, π/2].
    """
    return _order_of_sines().at({s: angle, y: level})


@lemma("The signs of sine and cosine")
def _signs() -> Theorem:
    """Compare with sin 0 = 0."""
    then = all_of(
        (sin(s) > 0) == ((s > 0) & (s < pi)),
        (sin(s) == 0) == ((s == 0) | (abs(s) == pi)),
        implies(s >= 0, ((cos(s) > 0) == (s < pi / 2)) & ((cos(s) == 0) == (s == pi / 2))),
    )
    sign_of_sine = compare_sines(s, 0)
    sign_of_cosine = compare_sines(pi / 2 - s, 0)
    return have(
        abs(s) <= pi,
        then,
        sign_of_sine,
        sign_of_cosine,
        symmetries(s),
        symmetries(0),
        bounds_on_pi(),
    )


def signs(angle: Term) -> Theorem:
    """Prove where the sine and the cosine of an angle in [−π, π] are positive, and where 0."""
    return _signs().at({s: angle})
