"""How far harmonic mutation lowers a gene's height (its gain), and raises it (its harm).

This serves Theorems 3.3 and 3.4, on one neuron without bias. Its genes, the angle φ and the bend θ,
have the values 0..r, and lengths are in units of π/r. The neuron calls positive the arc with the
centre 2φ and the half-width θ, which are the *positions* of the two genes. At the optimum both
positions are a = cr, for the problem's share c of the circle. A run ends once both are within t of
a, that is in the *window* of the whole numbers A..B. A gene's *height* is its position's distance
to the window. `GAIN` and `HARM` are terms for one offspring, and the lemmas `gain` and `harm` bound
their means. y is a cap: a gain counts as at most y, and a harm only if the new height is at most y.

A gene takes the step ±ℓ (`length`) with the chance κ/ℓ each, modulo `gene.modulus`. `gene.value` is
its value in the parent, and `gene.child` that in the offspring. `over_steps(gene, term)` sums
term/ℓ over all steps ±ℓ, and `mean_from_steps` turns a bound on that sum into κ times the bound on
the term's mean. `mutation_hypotheses` say that the gene is in 0..r, and its rate in [0, 1].

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then)           proves a nonlinear fact of real numbers
    times(w > 0, u <= v)           multiplies two inequalities, here to w·u ≤ w·v
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with 0, or with
                                   partial(k) − partial(k − 1), which telescopes
    value_by_value(given, gene, …) bounds a sum over steps, by comparing each term/ℓ with what a
                                   running total rises at the value that the step reaches
    fact.at({u: v})                puts v for u in a fact or a term
"""

from neurodrift.theory import (
    Gene, Term, Theorem, a, algebra, all_of, angle, bend, both_ways, ceiling, define, floor,
    greatest, have, indicator, integer, least, lemma, length, mean_from_steps, over_steps,
    positive_inverse, r, term_by_term, times, value_by_value,
)  # fmt: skip

from .jumps import clamp, mutation_hypotheses
from .symbols import GENES, TO_BEST, t

A = integer("A", "the lower end of the window that θ and 2φ have to reach")
B = integer("B", "the upper end of that window")
y = integer("y")

# The window holds just the whole numbers within t of a: as a hypothesis, and as values for A and B.
IS_WINDOW = all_of(A - 1 < a - t, a - t <= A, B <= a + t, a + t < B + 1)
ENDS_OF_WINDOW = {A: ceiling(a - t), B: floor(a + t)}

# A step of the angle moves the neuron's arc twice as far as a step of the bend moves its ends.
_SCALE = {angle: 2, bend: 1}


def position(gene: Gene, value: Term) -> Term:
    """Return the arc's centre 2φ for a value of the angle, or its half-width θ for a bend."""
    return value if _SCALE[gene] == 1 else _SCALE[gene] * value


def is_near(gene: Gene, value: Term) -> Term:
    """Return the condition that the gene's position at this value is strictly between 0 and 2a."""
    return (position(gene, value) > 0) & (position(gene, value) < 2 * a)


def in_window(place: Term) -> Theorem:
    """Prove that the whole number `place` is within t of a iff it lies from A to B."""
    # Here y stands for any whole number.
    conditions_agree = (abs(y - a) <= t) == ((y >= A) & (y <= B))
    return have(IS_WINDOW, conditions_agree).at({y: place})


def distance_to_window(place: Term) -> Term:
    """Return how far `place` is from A..B, which is 0 inside."""
    return greatest(A - place, place - B, 0)


HEIGHT = {
    gene: define(
        f"h_{{{gene.symbol}}}",
        f"the height of the {gene.name}: its distance to the window",
        distance_to_window(position(gene, gene.value)),
    )
    for gene in GENES
}


def new_height(gene: Gene) -> Term:
    """Return the gene's height in the offspring."""
    return HEIGHT[gene].at({gene.value: gene.child})


GAIN = {
    gene: define(
        f"G_{{{gene.symbol}}}(<y>)",
        f"how far the {gene.name}'s height falls in the offspring, counted up to y",
        clamp(HEIGHT[gene] - new_height(gene), 0, y),
    )
    for gene in GENES
}


# The mean gain is at least κy, if 0 ≤ y ≤ the height and some value of the gene is in the window.
@lemma("The gain of the {0.name}")
def gain(gene: Gene) -> Theorem:
    """Count only the steps towards the window, up to the first whose fall reaches y. None of them
    leaps over the window, since that holds a grid value. A step of length ℓ lowers the height by ℓ
    for the bend and 2ℓ for the angle, and its chance is κ/ℓ. So each adds κ or 2κ to the mean, the
    last perhaps less, and together they add at least κy."""
    scale = _SCALE[gene]
    best = TO_BEST[gene.value]  # a variable for the value in the window
    window_holds_a_value = [
        best >= 0,
        best < gene.modulus,
        position(gene, best) >= A,
        position(gene, best) <= B,
    ]
    given = [*mutation_hypotheses(gene), *window_holds_a_value, y >= 0, y <= HEIGHT[gene]]
    pair_gain = both_ways(gene, GAIN[gene])  # the gain of the step +ℓ plus that of the step −ℓ

    inward_step_gains = have(
        [*given, length >= 1, length <= r, scale * (length - 1) < y],
        pair_gain >= least(scale * length, y),
    )
    each_length_adds = have(
        [length >= 1, pair_gain >= 0],
        all_of(
            pair_gain / length >= 0,
            (pair_gain < scale * length) | (pair_gain / length >= scale),
            (pair_gain < y)
            | (y > scale * length)
            | (pair_gain / length >= y - scale * (length - 1)),
        ),
        positive_inverse(length),
        *(times(1 / length > 0, pair_gain >= low) for low in (0, scale * length, y)),
        algebra([length >= 1, y <= scale * length], y / length >= y - scale * (length - 1)),
    )
    gains_reach_y = term_by_term(
        given,
        over_steps(gene, GAIN[gene]) >= y,
        inward_step_gains,
        each_length_adds,
        partial=lambda k: least(scale * k, y),  # what the lengths 1..k add at least
    )
    return mean_from_steps(given, gene, GAIN[gene], gains_reach_y)


HARM = {
    gene: define(
        f"R_{{{gene.symbol}}}(<y>)",
        f"how far the {gene.name}'s height rises in the offspring, if it stays at most y and the "
        "error stays below a",
        indicator(is_near(gene, gene.child) & (new_height(gene) <= y))
        * greatest(new_height(gene) - HEIGHT[gene], 0),
    )
    for gene in GENES
}


# The mean harm is at most 4κ(y − height), if the height is at most y, the position `is_near`, and
# the window's centre is less than 1/2 from a.
@lemma("The harm of the {0.name}")
def harm(gene: Gene) -> Theorem:
    """A step of length ℓ raises the height by at most ℓ for the bend and 2ℓ for the angle, also if
    it goes around the cycle. So the rise times the chance κ/ℓ is at most κ times the last bit of
    the rise, from the new value's inner neighbour. Over the values on one side of the window these
    bits add up to the room below y. There are two sides, and each value is reached in two
    directions."""
    scale = _SCALE[gene]
    height = HEIGHT[gene]
    rise = HARM[gene]
    window_is_centred = [A <= B, A + B > 2 * a - 1, A + B < 2 * a + 1, 2 * a <= r]
    given = [*mutation_hypotheses(gene), *window_is_centred, is_near(gene, gene.value), height <= y]

    place = position(gene, gene.child)
    # A value's *bit* is how much higher it is than its neighbour towards the window, counting only
    # the part between `height` and y. This is a constant plus the bits of the values 0..child.
    bits_up_to_child = clamp(place - B, height, y) - clamp(A - place - scale, height, y)
    is_step = (gene.child == gene.up) | (gene.child == gene.down)
    step_bounds_rise = have([*given, length >= 1, length <= r, is_step], rise <= scale * length)
    divided_by_length = [
        times(1 / length > 0, rise <= scale * length),
        times(1 / length <= 1, rise >= 0),
        algebra(length >= 1, (1 / length > 0) & (1 / length <= 1)),
    ]
    # Charge each step's rise/ℓ to the bit of the value that it reaches, and add up the bits.
    harms_fit_below_y = value_by_value(
        given,
        gene,
        over_steps(gene, rise) <= 4 * (y - height),
        rise,
        bits_up_to_child,
        step_bounds_rise,
        *divided_by_length,
    )
    return mean_from_steps(given, gene, rise, harms_fit_below_y)
