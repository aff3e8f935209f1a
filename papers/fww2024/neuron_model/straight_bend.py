"""Section 2.3: limited to straight bends, BINA has the same optima as the (1+1) NA.

The NA evolves a half-plane, by its angle and its bias. BINA also evolves a bend θ, which turns the
half-plane into a wedge. Each gene is in 0..r, for the resolution r, and the bend gene r/2 gives
θ = π/2, a straight boundary. The problem Fraction_c labels the share c of the unit circle positive,
and the *loss* is the share that a neuron gets wrong.
"""

from fractions import Fraction
from functools import cmp_to_key, reduce

import numpy as np
from numpy.typing import NDArray

from neurodrift import Effort, Finding, Setting, claim, exact, for_all, theory
from neurodrift.theory import Point

from ..shared.constants import FREE_BIAS_GENES, HALF, QUARTER, THIRD
from ..shared.type_names import NamedComparison, TableRow


@claim(
    "straight-bend-preference",
    source="Section 2.3",
    formula=r"\mathrm{argmax}_{\theta = \pi/2}\ f_{\mathrm{BINA}}"
    r" = \mathrm{argmax}\ f_{\mathrm{NA}}",
)
def straight_bend_preference(effort: Effort) -> Finding:
    """With a limit on θ that admits only straight boundaries, BINA has the same optimal solutions
    on Fraction_c as the NA.

    Both have a free bias, and r is even, so that the grid holds θ = π/2. BINA's optima come from
    the definition of fitness, and the NA's are the states in which its runs end. The tables show
    what the limit costs: on a grid, a bent boundary can fit better than any straight one.
    """
    sizes = range(2, effort.pick(quick=6, standard=12, deep=32) + 1, 2)
    finding = for_all(_optima_agree, c=[HALF, QUARTER, THIRD], r=sizes)
    for share in (HALF, QUARTER):
        title = f"The Pareto front on {theory.problem_name(share)} at r = 32"
        finding = finding.with_table(title, _pareto_front(share, r=32))
    return finding


def _optima_agree(c: Fraction, r: int) -> NamedComparison:
    """Return the equation that BINA's best straight neurons are the NA's optima.

    Each side is a list of the genes (angle, bias), and follows the name that a failure gives it.
    """
    straight = r // 2
    # `free` names the genes in their order. The angle r is the angle 0 again, so it is left out.
    points = [
        Point(c, r, genes=(angle, bias, straight), free=FREE_BIAS_GENES)
        for angle, bias in np.ndindex(r, r + 1)
    ]
    # Fitnesses can be irrational, and `theory.compare` gives the sign of their difference.
    best_fitness = max((point.fitness for point in points), key=cmp_to_key(theory.compare))
    bina_optima = [
        point.genes[:2] for point in points if theory.compare(point.fitness, best_fitness) == 0
    ]

    # `times` has the expected time from each state, so it is 0 just at the optima.
    (row,) = exact(Setting(algorithm="na", bias="free", problem=theory.problem_name(c)), r).rows
    na_optima = [tuple(genes) for genes in np.argwhere(row.times == 0).tolist()]
    return "BINA's set of optima", bina_optima, "==", "the NA's", na_optima


def _pareto_front(c: Fraction, r: int) -> list[TableRow]:
    """Return r times the least loss at each distance of the bend gene from a straight bend.

    A distance is listed only if it beats all straighter bends. r must be even. The angle is at its
    optimum, which the grid must hold.
    """
    bias, bend = np.meshgrid(np.linspace(-1, 1, r + 1), np.linspace(0, np.pi, r + 1))
    half_width = (bend - np.arcsin(bias * np.sin(bend))) / np.pi  # of the neuron's arc
    angle_error = 0
    # The loss in closed form, with a row for each bend and a column for each bias.
    losses = theory.arc_loss(
        float(c), angle_error, half_width, least=_array_minimum, greatest=_array_maximum
    )
    loss_by_bend = r * losses.min(axis=1)  # at the best bias for each bend

    straight = r // 2
    front: list[TableRow] = []
    for offset in range(straight + 1):
        least_loss = loss_by_bend[[straight - offset, straight + offset]].min()
        loss = round(float(least_loss), 9)  # so that rounding errors break no tie
        if not front or loss < front[-1]["r_loss"]:
            front.append({"bend_offset": offset, "r_loss": loss})
    return front


def _array_minimum(*arrays: NDArray[np.float64]) -> NDArray[np.float64]:
    return reduce(np.minimum, arrays)


def _array_maximum(*arrays: NDArray[np.float64]) -> NDArray[np.float64]:
    return reduce(np.maximum, arrays)
