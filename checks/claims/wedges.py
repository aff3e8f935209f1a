"""What several of the paper's claims share about one neuron on Fraction_c."""

from fractions import Fraction
from functools import cache

import z3

from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.claims.reasoning import Point, for_all, proved
from neurodrift.checks.inputs.problems import arcs_of
from neurodrift.theory import formulas, geometry
from neurodrift.theory.proofs import Step, greatest, implies

FRACTIONS = [Fraction(1, 2), Fraction(1, 4), Fraction(1, 3), Fraction(1, 10)]
BIASES = [Fraction(-9, 10), Fraction(-1, 2), Fraction(0), Fraction(1, 2), Fraction(9, 10)]


def is_case_1(p: Point) -> bool:
    """Lemma 3.2's hypothesis as printed, which the proof of Theorem 3.4 calls case 1."""
    return bool(p.fitness > 0 and p.neuron.bend <= Fraction(1, 2))


def covers_one_arc() -> Step:
    """With n = (1, 0): if the edge meets the circle at (cos, sin), the neuron covers x ≥ cos."""
    b, cos, sin, x, y = z3.Reals("b cos sin x y")
    given = [b > -1, b < 1, sin > 0, cos**2 + sin**2 == 1, x**2 + y**2 == 1]
    # Both directions from the apex lie in [0, π], so their cross product orders them.
    inside = (x - b) * sin - greatest(y, -y) * (cos - b) >= 0
    return implies("a neuron covers one arc, up to its edge", given, inside == (x >= cos))


@cache
def best_bend_is_perfect() -> Finding:
    def fitness(c: Fraction, bias: Fraction) -> object:
        neuron = geometry.Neuron(c, bias, formulas.best_bend(c, bias))
        return geometry.fitness(arcs_of(f"fraction:{c}"), [neuron]), "==", 1

    proof = proved(covers_one_arc(), rests_on=["atan2(y, x) is the direction of (x, y)"])
    return proof.backed_by(for_all(fitness, c=FRACTIONS, bias=BIASES))
