"""Lemma 3.2 with the hypothesis that its proof needs: the neuron's arc overlaps the problem's.

Lengths are in units of π. The neuron's arc has the half-width β, which is its bend, and the
problem's arc the half-width c. `OFFSET` (the paper's d_φ) is the distance between their centres, so
the arcs overlap if it is at most β + c. The lemma's formula for the fitness is f = 1 − max(OFFSET,
|β − c|), and `overlap_loss` is that maximum.

The lemma is proved for every real angle and bend (`ANY_NEURON`), and then checked on each point of
some grids.
"""

from neurodrift import Effort, Finding, claim, for_all, theory
from neurodrift.theory import Grid, Point, Statement, all_of, c, greatest, implies

from ..loss_formula.fitness import ANY_NEURON, FITNESS, OFFSET, TEST_NEURONS, fitness_formula
from ..shared.constants import HALF, QUARTER, THIRD
from ..shared.symbols import beta
from ..shared.type_names import Comparison

_PRINTED_FORMULA = FITNESS == 1 - theory.overlap_loss(c, OFFSET, width=beta, greatest=greatest)
_CORRECTED_LEMMA = Statement(
    given=[c > 0, c <= HALF, ANY_NEURON],
    then=all_of(
        implies([OFFSET <= beta + c, beta <= HALF], _PRINTED_FORMULA),
        implies(FITNESS > 1 - c, (OFFSET < beta + c) & _PRINTED_FORMULA),
    ),
    covers=[
        c > 0,
        2 * c <= 1,
        ANY_NEURON,
        (FITNESS > 1 - c) | (OFFSET <= beta + c) & (2 * beta <= 1),
    ],
    # `cases` lists test values for the variables, which need not meet `given`.
    cases=TEST_NEURONS,
)


@claim("lemma-3.2-corrected", source="Section 3.1", formula=_CORRECTED_LEMMA)
def corrected_lemma_3_2(effort: Effort) -> Finding:
    """For c ≤ 1/2, and with d_φ measured around the circle, the formula holds when the arcs overlap
    and the bend is at most π/2, and so wherever f > 1 − c."""
    sizes = range(2, effort.pick(quick=11, standard=25, deep=49))
    grid = Grid(shares=[HALF, QUARTER, THIRD], sizes=sizes)
    # The general formula is f = 1 − min(max(OFFSET, |β − c|), β + c, 2 − β − c).
    return effort.prove(fitness_formula()).backed_by(
        for_all(_formula_holds, where=_meets_a_hypothesis, point=grid)
    )


def _meets_a_hypothesis(point: Point) -> bool:
    """Return whether f > 1 − c, or else the arcs overlap and the bend is at most π/2."""
    if point.fitness > 1 - point.c:
        return True
    arcs_overlap = point.offset <= point.neuron.bend + point.c
    return bool(arcs_overlap and point.neuron.bend <= HALF)


def _formula_holds(point: Point) -> Comparison:
    """Return the equation that the point's fitness, by its definition, is the formula's value."""
    return point.fitness, "==", 1 - theory.overlap_loss(point.c, point.offset, point.neuron.bend)
