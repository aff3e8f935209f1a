"""The search points of one neuron on the problem Fraction_c, in exact numbers.

Fraction_c labels positive the arc of the unit circle from 0 to 2c, where angles are in units of π.
A neuron is a wedge that calls positive the arc that it covers. It opens towards its angle, its bend
is half of its opening, and its bias is the distance of its apex from the circle's centre.

At the resolution r, a gene is a whole number from 0 to r, and stands for one of these three.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product

from neurodrift.theory.formulas import angle_distance, width_and_angle_errors, fraction_arcs
from neurodrift.theory.geometry import Neuron, fitness
from neurodrift.theory.reals import Real

_PROBLEM_NAMES = {Fraction(1, 2): "half", Fraction(1, 4): "quarter"}


def decode_neuron(r: int, genes: dict[str, int], angle: Real = None, bias: Real = None) -> Neuron:
    """Return the neuron that the genes stand for, which are given by name.

    The values 0..r spread evenly over the angles 0..2, the biases −1..1 and the bends 0..1. Where
    there is no gene for the angle or the bias, the argument of that name counts. Without a gene for
    the bend, the bend is 1/2.
    """
    return Neuron(
        angle=Fraction(2 * genes["angle"], r) if "angle" in genes else angle,
        bias=Fraction(2 * genes["bias"], r) - 1 if "bias" in genes else bias,
        bend=Fraction(genes["bend"], r) if "bend" in genes else Fraction(1, 2),
    )


def problem_name(c: Fraction) -> str:
    """Return what a `Setting` calls the problem Fraction_c."""
    return _PROBLEM_NAMES.get(c, f"fraction:{c}")


@dataclass(frozen=True)
class Point:
    """One search point on Fraction_c, at the resolution r.

    Args:
        c: the share of the circle that the problem labels positive.
        r: the resolution.
        genes: a value for each name in `free`.
        free: which of "angle", "bias" and "bend" have a gene. Without one, the bias is 0 and the
            bend π/2.
    """

    c: Fraction
    r: int
    genes: tuple[int, ...]
    free: tuple[str, ...] = ("angle", "bend")

    @cached_property
    def neuron(self) -> Neuron:
        """The neuron that the genes stand for."""
        genes_by_name = dict(zip(self.free, self.genes, strict=True))
        return decode_neuron(self.r, genes_by_name, bias=Fraction(0))

    @cached_property
    def fitness(self) -> Real:
        """The share of the circle that the neuron gets right, from the definition."""
        return fitness(fraction_arcs(self.c), [self.neuron])

    @property
    def offset(self) -> Fraction:
        """The distance of the neuron's angle from the centre of the problem's arc."""
        return angle_distance(self.neuron.angle, self.c)

    @property
    def errors(self) -> tuple[Real, Real]:
        """X and Y: the errors of the neuron's half-width and of its angle, in units of π/r."""
        (arc,) = fraction_arcs(self.c)
        return width_and_angle_errors(arc, self.neuron, self.r)

    def __str__(self) -> str:
        return f"{problem_name(self.c)}, r = {self.r}, genes {self.genes}"


@dataclass(frozen=True)
class Grid:
    """Every `Point` for some shares c and resolutions r, one resolution after the other."""

    shares: Sequence[Fraction]
    sizes: Sequence[int]
    free: tuple[str, ...] = ("angle", "bend")

    def __iter__(self) -> Iterator[Point]:
        for r, c in product(self.sizes, self.shares):
            # The angle r is a full turn, and so the same as the angle 0.
            gene_ranges = [range(r if name == "angle" else r + 1) for name in self.free]
            for genes in product(*gene_ranges):
                yield Point(c, r, genes, self.free)
