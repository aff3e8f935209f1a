"""The symbols and hypotheses of the paper's own steps, for one neuron without bias.

The angle gene φ and the bend gene θ have the values 0..r, and their pairs form the *grid*. The
problem labels positive an arc whose share of the circle is c, so the optimal angle is cr/2. The
paper speaks of the fitness f, the share that the neuron gets right, where our proofs use the scaled
loss L = r(1 − f).
"""

from neurodrift.theory import BINA, Point, c, define, integer, r

from .constants import HALF
from .symbols import GENES, L, phi, theta
from .type_names import Case

f = define("f", "the fitness", 1 - L / r)
best_angle = integer("n", "the optimal angle, which the grid holds")

ANY_STATE = (r >= 1, c > 0, c <= HALF, BINA.on_grid)  # the last says that φ and θ are in 0..r
# The hypothesis of Lemma 3.2. The printed proof of Theorem 3.4 calls it case 1.
CASE_1 = (f > 0) & (theta <= r / 2)
GRID_HOLDS_OPTIMUM = c * r == 2 * best_angle
# For an algorithm with the angle alone and c = 1/2, at a resolution where the optimum r/4 is whole.
ANY_ANGLE_ON_HALF = (r >= 1, r == 4 * best_angle, phi >= 0, phi < r)


def variables_at(p: Point) -> Case:
    """Return the values that r, c, the optimal angle, φ and θ have at the grid point `p`.

    The optimal angle is rounded down, and a gene that does not mutate is left out. The parameter
    must be called `p`, since searches for a counterexample pass the point under that name, and
    reports print it.
    """
    genes = dict(zip(p.free, p.genes, strict=True))  # the values of the mutating genes, by name
    case: Case = {r: p.r, c: p.c, best_angle: p.c * p.r // 2}
    for gene in GENES:
        if gene.name in genes:
            case[gene.value] = genes[gene.name]
    return case
