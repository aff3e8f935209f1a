"""The symbols and hypotheses of the paper's own steps, for one neuron without bias.

r is the resolution, c the problem's share of the circle, φ the angle gene and θ the bend gene.
The paper speaks of the fitness f, where our proofs use the scaled loss L = r(1 − f).
"""

from neurodrift.theory import BINA, Point, c, define, integer, r

from .constants import HALF
from .symbols import GENES, L, phi, theta
from .type_names import Case

f = define("f", "the fitness", 1 - L / r)
best_angle = integer("n", "the optimal angle, which the grid holds")

ANY_STATE = (r >= 1, c > 0, c <= HALF, BINA.on_grid)
# The hypothesis of Lemma 3.2. The printed proof of Theorem 3.4 calls it case 1.
CASE_1 = (f > 0) & (theta <= r / 2)
GRID_HOLDS_OPTIMUM = c * r == 2 * best_angle
# The NA on Half, at a resolution whose grid holds the optimal angle r/4.
ANY_ANGLE_ON_HALF = (r >= 1, r == 4 * best_angle, phi >= 0, phi < r)


def variables_at(p: Point) -> Case:
    """Return the values that r, c, the optimal angle, φ and θ have at the grid point `p`.

    Searches pass the point under the name `p`, which the report shows with their range.
    """
    genes = dict(zip(p.free, p.genes, strict=True))
    case: Case = {r: p.r, c: p.c, best_angle: p.c * p.r // 2}
    for gene in GENES:
        if gene.name in genes:
            case[gene.value] = genes[gene.name]
    return case
