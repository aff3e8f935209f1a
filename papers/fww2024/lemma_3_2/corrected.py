"""Lemma 3.2 with the hypothesis that its proof needs: the neuron's arc overlaps the problem's.

Lengths are in units of π. The neuron's arc has the half-width β, which is its bend, and the
problem's arc the half-width c. `OFFSET` is the distance between their centres, so the arcs overlap
if it is at most β + c.
"""

from neurodrift import Effort, Finding, claim, for_all, theory
from neurodrift.theory import Grid, Point, Statement, all_of, c, greatest, implies

from ..loss_formula.fitness import ANY_NEURON, FITNESS, OFFSET, TEST_NEURONS, fitness_formula
from ..shared.constants import HALF, QUARTER, THIRD
from ..shared.symbols import beta
from ..shared.type_names import Comparison

_PRINTED_FORMULA = FITNESS == 1 - theory.overlap_loss(c, OFFSET, beta, greatest)
_CORRECTED_LEMMA = Statement(
    given=[c > 0, c <= HALF, ANY_NEURON],
    then=all_of(
        implies([OFFSET <= beta + c, beta <= HALF], _PRINTED_FORMULA),
        implies(FITNESS > 1 - c, (OFFSET < beta + c) & _PRINTED_FORMULA),
    ),
    cases=TEST_NEURONS,
)


@claim("lemma-3.2-corrected", source="Section 3.1", formula=_CORRECTED_LEMMA)
def corrected_lemma_3_2(effort: Effort) -> Finding:
    """For c ≤ 1/2, and with d_φ measured around the circle, the formula holds when the arcs overlap
    and the bend is at most π/2, and so wherever f > 1 − c."""
    grid = Grid([HALF, QUARTER, THIRD], range(2, effort.pick(11, 25, 49)))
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
    """Compare the fitness, from its definition, with the lemma's formula."""
    return point.fitness, "==", 1 - theory.overlap_loss(point.c, point.offset, point.neuron.bend)
