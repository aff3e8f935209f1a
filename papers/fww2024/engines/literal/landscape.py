"""The genes of a setting at the resolution r, the loss that they have, and the target.

A gene g in 0..r stands for the angle 2πg/r, the bias 2g/r − 1, or the bend or tilt πg/r. A neuron
calls positive the arc around its angle with the half-width θ − arcsin(b sin θ), for its bend θ and
bias b. A network is the union of its neurons. Its loss is the size of the set on which it differs
from the problem's arcs.

Sizes are whole numbers of *units*, of which the circle has nearly 2^61. So without bias, losses
are exact up to r = 2^60. An array of `genes` has a row for each gene and a column for each
network.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from itertools import product

import numpy as np

from neurodrift import Setting

from ..arrays import Bools, Floats, Ints
from . import sphere

# A problem's arcs, from start to end, in shares of the circle.
_ARCS = {
    "half": [(Fraction(0), Fraction(1, 2))],
    "quarter": [(Fraction(0), Fraction(1, 4))],
    "two-quarters": [(Fraction(0), Fraction(1, 4)), (Fraction(1, 2), Fraction(3, 4))],
}
_TOLERANCES: dict[str, Callable[[int], Fraction | float]] = {
    "1/r": lambda r: Fraction(1, r),
    "2/r": lambda r: Fraction(2, r),
    "4/r": lambda r: Fraction(4, r),
    "1/4 - 1/(2r)": lambda r: Fraction(1, 4) - Fraction(1, 2 * r),
    "2/ln r": lambda r: 2 / math.log(r),
    "1/(2 ln r)": lambda r: 1 / (2 * math.log(r)),
    "1/ln(r)^2": lambda r: 1 / math.log(r) ** 2,
}
_MOST_UNITS = 2**61  # so that positions up to two turns, and their sums, fit into 64 bits
_ROUNDING_WITH_BIAS = 2**-47  # irrational losses within this share of the circle are ties
_ROUNDING_ON_SPHERE = 2**-42
_MOST_LISTED_STATES = 100_000
_NEARBY = range(-2, 4)  # what is added to an ideal gene, which is rounded down


class Landscape:
    """The search space of a setting at the resolution r.

    Attributes:
        names: those of one neuron's free genes, in their order.
        moduli: a column with the number of values of each gene.
        rate: each gene's chance to mutate.
        problem: its arcs, from start to end, in shares of the circle.
        circle: the number of units in the circle.
        arcs: the problem's arcs in units.
        slack: by how many units two losses may differ, and still tie.
    """

    def __init__(self, setting: Setting, r: int) -> None:
        self.setting = setting
        self.r = r
        is_free = {
            "angle1": setting.dimension == 3,  # the tilt
            "angle": setting.angle == "free",
            "bias": setting.bias == "free",
            "bend": setting.algorithm == "bina",
        }
        self.names = [name for name in is_free if is_free[name]]
        moduli = [r if name == "angle" else r + 1 for name in self.names]
        self.moduli: Ints = np.array(moduli * setting.neurons)[:, None]

        # The printed rate is 1 over the number of genes, and counts a fixed angle or bias too.
        genes_per_neuron = setting.dimension + is_free["bend"]
        printed_rate = Fraction(1, genes_per_neuron * setting.neurons)
        self.rate = float(setting.rate or printed_rate)

        self.problem = _ARCS.get(setting.problem) or [_arc_of_fraction(setting.problem)]
        _, end = self.problem[0]
        least_circle = math.lcm(2 * r, 2 * end.denominator, 4)
        self.circle = _MOST_UNITS // least_circle * least_circle
        self.arcs = [(self.units(start), self.units(end)) for start, end in self.problem]
        self.bend_unit = self.circle // (2 * r)  # the angle π/r

        self.slack = 0
        if setting.bias != 0:
            self.slack = self.units(_ROUNDING_WITH_BIAS)
        if setting.dimension == 3:
            self.slack = self.units(_ROUNDING_ON_SPHERE)

    def uniform_genes(self, rng: np.random.Generator, count: int) -> Ints:
        """Return networks whose genes are uniform on 0..r. The angle r is the angle 0."""
        return rng.integers(0, self.r + 1, (len(self.moduli), count)) % self.moduli

    def all_genes(self) -> Ints:
        """Return all networks, with the last gene changing fastest."""
        return np.indices(self.moduli.ravel().tolist()).reshape(len(self.moduli), -1)

    def centres(self, genes: Ints) -> Ints:
        """Return the centres of the neurons' arcs in units, by neuron and network."""
        if "angle" in self.names:
            return self.rows(genes, "angle") * (2 * self.bend_unit)
        start, end = self.arcs[0]
        return np.full((1, genes.shape[1]), (start + end) // 2)

    def half_widths(self, genes: Ints) -> Ints:
        """Return the half-widths of the neurons' arcs in units, by neuron and network."""
        if "bend" in self.names:
            bends = self.rows(genes, "bend") * self.bend_unit
        else:
            bends = np.full((self.setting.neurons, genes.shape[1]), self.circle // 4)
        if self.setting.bias == 0:
            return bends
        radians_per_unit = 2 * math.pi / self.circle
        narrowing = np.arcsin(self.biases(genes) * np.sin(bends * radians_per_unit))
        half_widths = bends - (narrowing / radians_per_unit).astype(np.int64)
        return np.asarray(half_widths.clip(0, self.circle // 2))  # rounding can leave that range

    def loss(self, genes: Ints) -> Ints:
        """Return each network's loss in units: what it or the problem covers, but not both."""
        if self.setting.dimension == 3:
            return self.loss_on_sphere(genes)
        starts, ends = self.covered_spans(genes)
        losses = ends - starts
        problem_size = 0
        for arc_start, arc_end in self.arcs:
            problem_size += arc_end - arc_start
            for turn in (0, self.circle):
                overlap = np.minimum(ends, arc_end + turn) - np.maximum(starts, arc_start + turn)
                losses -= 2 * np.maximum(overlap, 0)
        return np.asarray(losses.sum(axis=0) + problem_size)

    def is_at_most(self, losses: Ints, others: Ints | int) -> Bools:
        """Return whether each loss is below the other one, or ties with it."""
        return losses <= others + self.slack

    @cached_property
    def target(self) -> int:
        """The loss at which a run ends: the tolerance, or else the least loss on the grid."""
        if self.setting.tolerance is not None:
            return self.units(_TOLERANCES[str(self.setting.tolerance)](self.r))
        state_count = math.prod(self.moduli.ravel().tolist())
        is_small = state_count <= _MOST_LISTED_STATES
        candidates = self.all_genes() if is_small else self.genes_near_the_ideal()
        return int(self.loss(candidates).min())

    def genes_near_the_ideal(self) -> Ints:
        """Return the grid points around the neuron that covers just the problem's one arc.

        If one gene at most sets the width, the best point of the grid is among them.
        """
        ((_, share),) = self.problem
        half_width = math.pi * share
        ideal: dict[str, Fraction | float] = {  # each gene over r
            "angle": share / 2,
            "bias": (math.cos(half_width) + 1) / 2,
            "bend": share,
        }
        if self.setting.bias != 0 and "bend" in self.names:
            bias = float(self.setting.bias)
            ideal["bend"] = math.atan2(math.sin(half_width), math.cos(half_width) - bias) / math.pi
        values = [
            [math.floor(ideal[name] * self.r) + shift for shift in _NEARBY] for name in self.names
        ]
        return np.asarray(np.array(list(product(*values))).T % self.moduli)

    def covered_spans(self, genes: Ints) -> tuple[Ints, Ints]:
        """Return the starts and ends of spans that together cover what the network does, once.

        They lie within two turns. Sorting the starts and the ends apart keeps the arcs' union. Each
        span then begins where the one before it ended, if that is later, and the last span comes
        before the first, a turn earlier.
        """
        half_widths = self.half_widths(genes)
        starts = (self.centres(genes) - half_widths) % self.circle
        ends = starts + 2 * half_widths
        if self.setting.neurons == 1:
            return starts, ends
        starts.sort(axis=0)
        ends.sort(axis=0)
        wrapped_end = ends[-1] - self.circle
        ends = np.maximum(ends, wrapped_end)
        earlier_ends = np.vstack([wrapped_end, ends[:-1]])
        return np.maximum(starts, earlier_ends), ends

    def loss_on_sphere(self, genes: Ints) -> Ints:
        """Return each neuron's loss on Half in three dimensions, in units."""
        tilt, angle, bend = genes * (math.pi / self.r)
        return (sphere.loss_on_half(tilt, 2 * angle, bend) * self.circle).astype(np.int64)

    def biases(self, genes: Ints) -> Floats | float:
        """Return the fixed bias, or the free ones by neuron and network."""
        if "bias" in self.names:
            return 2 * self.rows(genes, "bias") / self.r - 1
        return float(self.setting.bias)

    def rows(self, genes: Ints, name: str) -> Ints:
        """Return each neuron's gene of this name, by neuron and network."""
        return genes[self.names.index(name) :: len(self.names)]

    def units(self, share: Fraction | float) -> int:
        """Return this share of the circle in units, rounded down."""
        return math.floor(Fraction(share) * self.circle)


def _arc_of_fraction(problem: str) -> tuple[Fraction, Fraction]:
    """Return the arc of a problem such as "fraction:1/3"."""
    return Fraction(0), Fraction(problem.removeprefix("fraction:"))
