"""The fitness f of a neuron without bias at any real angle and bend, and where it is greatest.

Lengths are in units of π, so the circle has the length 2. The neuron calls positive the arc with
the centre α (its angle) and the half-width β (its bend). The problem Fraction_c labels positive the
arc whose centre and half-width are both c. Quarter is the problem with c = 1/4. f is the share of
the circle on which neuron and problem agree. A neuron is a wedge, and *without bias* means that its
apex is the circle's centre.

The algorithm BINA evolves α and β on a grid, with steps of 2/r and 1/r for a resolution r. The NA
evolves no bend: its neuron is a half-plane, with β = 1/2. Each claim is proved for real neurons,
and then checked on a `Grid`, which lists every grid point for the given shares c and sizes r.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. docs/reference/theory.md explains all steps.
"""

from fractions import Fraction

from neurodrift import Effort, Finding, claim, for_all
from neurodrift.theory import (
    Grid, Point, Statement, Theorem, all_of, c, define, greatest, have, least, lemma, mismatch, r,
)  # fmt: skip

from ..shared.constants import HALF, NA_GENES, PROBLEM_SHARES, QUARTER, THIRD
from ..shared.symbols import alpha, beta
from .two_arcs import centre, cite_loss_formula, width

OFFSET = define(
    r"d(<\alpha>)",
    "the angle's distance from the centre c of the problem's arc, around the circle",
    least(abs(alpha - c), 2 - abs(alpha - c)),
)
# `mismatch` takes the centre and the half-width of two arcs, and is half the length on which they
# differ. Its circle has the length 2r, so r = 1 gives units of π.
FITNESS = define(
    r"f(<\alpha>, <\beta>)",
    "the fitness on Fraction_c of a neuron without bias, whose arc has the half-width β",
    1 - mismatch(centre=alpha, width=beta, other_centre=c, other_width=c).at({r: 1}),
)
_IS_ANGLE = (alpha >= 0) & (alpha <= 2)
ANY_NEURON = _IS_ANGLE & (beta >= 0) & (beta <= 1)

# Values on which the statements are tested. Some lie outside the hypotheses on purpose.
_TEST_ANGLES = [0, c / 2, c, Fraction(9, 10), 1 + c, Fraction(19, 10), 2, 4 + c]
TEST_NEURONS = {
    c: [0, Fraction(1, 100), THIRD, HALF, Fraction(4, 5), 1],
    alpha: _TEST_ANGLES,
    beta: [0, c / 2, c, HALF, Fraction(9, 10), 1, 2 - c],
}


# f = 1 − min(max(d, |β − c|), β + c, 2 − β − c), where d is `OFFSET`. The three terms are for arcs
# that overlap, that are disjoint, and that together cover the circle.
@lemma("The fitness without bias")
def fitness_formula() -> Theorem:
    """This is the formula for the loss of two arcs, at r = 1, where lengths are in units of π."""
    loss = least(greatest(OFFSET, abs(beta - c)), beta + c, 2 - beta - c)
    # The same formula is proved for any r, and any arc with a `centre` and a half-width `width`.
    formula = cite_loss_formula({r: Fraction(1), centre: alpha, width: beta})
    return have([c > 0, c < 1, ANY_NEURON], FITNESS == 1 - loss, formula)


_ONE_OPTIMUM = Statement(
    given=[c > 0, c < 1, ANY_NEURON],
    then=(FITNESS == 1) == ((alpha == c) & (beta == c)),
    # `cases` lists test values for the variables, which need not meet `given`.
    cases=TEST_NEURONS,
)


@claim("unique-optimum", source="Section 3.1", formula=_ONE_OPTIMUM)
def unique_optimum(effort: Effort) -> Finding:
    """Without bias, BINA has one optimum on Fraction_c.

    A grid holds it when cr/2 is a whole number. On other grids several points can be best.
    """

    def only_the_optimum_is_perfect(point: Point) -> bool:
        is_optimum = point.neuron.angle == point.neuron.bend == point.c
        return bool((point.fitness == 1) == is_optimum)

    sizes = effort.pick(quick=[8, 12], standard=[8, 12, 24], deep=[8, 12, 24, 48])
    grid = Grid(shares=[HALF, QUARTER, THIRD], sizes=sizes)
    proof = effort.prove(fitness_formula())
    finding = proof.backed_by(for_all(only_the_optimum_is_perfect, point=grid))

    coarse_fitnesses = [point.fitness for point in Grid(shares=[QUARTER], sizes=[4])]
    best_points = coarse_fitnesses.count(max(coarse_fitnesses))
    return finding.saying(f"Quarter's grid at r = 4 lacks it, and has {best_points} best points.")


_NA_FITNESS = FITNESS.at({beta: HALF})
_NEEDS_BIAS = Statement(
    given=[c > 0, c < HALF, _IS_ANGLE],
    then=all_of(_NA_FITNESS <= HALF + c, _NA_FITNESS.at({alpha: c}) == HALF + c, _NA_FITNESS < 1),
    covers=[c > 0, 2 * c < 1, alpha >= 0, alpha <= 2],
    cases={
        c: [Fraction(1, 100), *PROBLEM_SHARES, Fraction(49, 100), Fraction(4, 5)],
        alpha: _TEST_ANGLES,
    },
)


@claim("na-needs-bias", source="Sections 2.3 and 3.1", formula=_NEEDS_BIAS)
def na_needs_bias(effort: Effort) -> Finding:
    """Without bias, the NA cannot solve Fraction_c for c < 1/2: its best fitness is 1/2 + c.

    That is over real angles. A coarse grid can give less.
    """
    at_any_angle = fitness_formula().at({beta: HALF})
    at_best_angle = at_any_angle.at({alpha: c})
    shares = [share for share in PROBLEM_SHARES if share < HALF]
    sizes = range(2, effort.pick(quick=12, standard=33, deep=65))
    grid = Grid(shares, sizes, free=NA_GENES)  # only the angle varies
    return effort.prove(at_any_angle, at_best_angle).backed_by(
        for_all(lambda point: (point.fitness, "<=", HALF + point.c), point=grid)
    )
