"""A search space in plain values, and its translation to whole numbers for compiled code.

The circle is cut into nearly 2^62 units, so that every gene is a whole number of them. Without
bias all arithmetic is then exact. A problem's ends may fall between units, so a loss is a pair:
whole units, and a part of one, in multiples of 1/`denominator`. With bias the half-width is
irrational and is rounded to a unit, and losses within `slack` units count as equal.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurodrift.impl.arrays import Arcs, Floats, Ints
from neurodrift.impl.errors import InputError
from neurodrift.impl.space import sphere
from neurodrift.impl.threads import shared_property

FIXED = -1  # the position of a parameter that is not a gene
_MOST_UNITS = 1 << 62
SECTOR_BITS = 54  # a sector has 2^54 units
_FINEST_PART = 1 << 54
# Shares of the circle, for each neuron: a few times the rounding error of a loss.
_BIAS_SLACK, _QUADRATURE_SLACK = 2.0**-49, 2.0**-42
# A piece's first whole unit, its slope (+1 outside the problem, −1 inside), and ∫ slope up to it.
_PIECE = np.dtype([("start", "i8"), ("slope", "i8"), ("whole", "i8"), ("part", "i8")])


class Grid(NamedTuple):
    r: int
    circle: int
    bend_unit: int  # the angle's unit is twice this
    slack: int
    denominator: int
    neurons: int
    width: int  # free genes of one neuron: its tilts first, then these three
    angle_at: int
    bias_at: int
    bend_at: int
    bias: float
    bias_margin: float  # 1 − |b|, which the float b would give badly near ±1
    straight_width: int  # the half-width at that bias and the bend π/2, arccos b
    fixed_angles: Ints
    # One neuron in the plane on one arc with whole ends has a closed form.
    closed_form: bool
    centre: int
    half: int
    pieces: NDArray[np.void]  # of the problem, and a last one beyond the circle
    is_crowded: bool  # whether two pieces begin inside one sector
    inside: tuple[int, int]  # the problem's size
    outside: tuple[int, int]  # and that of the rest
    first_pieces: Ints  # the index of the piece in which each sector begins
    dimension: int
    arcs: Floats  # radians
    cloud: Floats  # labelled points that stand for the sphere, for several neurons


@dataclass(frozen=True)
class Space:
    r: int
    arcs: Arcs
    neurons: int = 1
    dimension: int = 2
    angles: tuple[Fraction, ...] | None = None  # each neuron's fixed angle, or None if free
    bias: Fraction | None = Fraction(0)  # None if free
    free_bend: bool = True

    @shared_property
    def gene_names(self) -> tuple[str, ...]:
        """One neuron's free genes."""
        tilts = [f"angle{index}" for index in range(1, self.dimension - 1)]
        angles = [*tilts, "angle"] if self.angles is None else []
        return (*angles, *["bias"] * (self.bias is None), *["bend"] * self.free_bend)

    @shared_property
    def moduli(self) -> tuple[int, ...]:
        return tuple(self.r + (name != "angle") for name in self.gene_names) * self.neurons

    @property
    def states(self) -> int:
        return math.prod(self.moduli)

    def all_states(self, start: int = 0, stop: int | None = None) -> Ints:
        indices = np.arange(start, self.states if stop is None else min(stop, self.states))
        return np.stack(np.unravel_index(indices, self.moduli), axis=1)

    @property
    def turn(self) -> Fraction:
        """Units are counted from here, which makes the first fixed angle a whole number."""
        return self.angles[0] if self.angles else Fraction(0)

    @shared_property
    def grid(self) -> Grid:
        arcs = [((start - self.turn) % 2, end - start) for start, end in self.arcs]
        angles = [(angle - self.turn) % 2 / 2 for angle in self.angles or ()]
        centre, half = (arcs[0][0] + arcs[0][1] / 2) % 2 / 2, arcs[0][1] / 4
        ends = [end % 2 / 2 for start, length in arcs for end in (start, start + length)]
        circle = _circle(self.r, needed=angles, wanted=[*ends, centre, half])
        denominator = math.lcm(*((end * circle).denominator for end in ends))
        if denominator > _FINEST_PART:
            raise _too_fine(self.r)
        simple = self.neurons == len(arcs) == 1 and self.dimension == 2
        slack = _QUADRATURE_SLACK if self.dimension > 2 else _BIAS_SLACK * (self.bias != 0)
        radians = np.pi * np.array([(start, start + length) for start, length in arcs], float)
        positions = {name: index for index, name in enumerate(self.gene_names)}
        bias = self.bias or Fraction(0)
        arccos = math.atan2(math.sqrt(1 - bias**2), bias)
        pieces = _pieces([end * circle for end in ends], circle, denominator)
        size = sum(length for _, length in arcs) / 2
        sectors = np.arange((circle >> SECTOR_BITS) + 1) << SECTOR_BITS
        return Grid(
            r=self.r,
            circle=circle,
            bend_unit=circle // (2 * self.r),
            slack=int(slack * circle) * self.neurons,
            denominator=denominator,
            neurons=self.neurons,
            width=len(self.gene_names),
            angle_at=positions.get("angle", FIXED),
            bias_at=positions.get("bias", FIXED),
            bend_at=positions.get("bend", FIXED),
            bias=float(bias),
            bias_margin=float(1 - abs(bias)),
            straight_width=int(Fraction(arccos / math.tau) * circle),
            fixed_angles=np.array([int(angle * circle) for angle in angles], np.int64),
            closed_form=simple
            and (centre * circle).denominator == (half * circle).denominator == 1,
            centre=int(centre * circle),
            half=int(half * circle),
            pieces=pieces,
            is_crowded=bool((np.diff(pieces["start"][1:-1] >> SECTOR_BITS) == 0).any()),
            inside=divmod(int(size * circle * denominator), denominator),
            outside=divmod(int((1 - size) * circle * denominator), denominator),
            first_pieces=np.searchsorted(pieces["start"], sectors, "right") - 1,
            dimension=self.dimension,
            arcs=radians,
            cloud=sphere.cloud(self.dimension, radians) if self.is_sampled else np.empty((0, 0)),
        )

    @property
    def is_sampled(self) -> bool:
        """Whether loss is counted on a fixed sample of the sphere."""
        return self.dimension > 2 and self.neurons > 1

    def to_units(self, loss: Fraction) -> tuple[int, int]:
        """The largest (whole, part) that is at most this loss."""
        grid = self.grid
        return divmod(math.floor(loss * grid.circle * grid.denominator), grid.denominator)

    def to_loss(self, whole: int, part: int) -> Fraction:
        return (int(whole) + Fraction(int(part), self.grid.denominator)) / self.grid.circle

    def to_floats(self, losses: Ints) -> Floats:
        """A loss that ties with 0 is 0."""
        units = losses[..., 0] + losses[..., 1] / self.grid.denominator
        return np.where(units <= self.grid.slack, 0, units / self.grid.circle)


def _circle(r: int, needed: list[Fraction], wanted: list[Fraction]) -> int:
    units = math.lcm(4 * r, *(share.denominator for share in needed))
    if units > _MOST_UNITS:
        raise _too_fine(r)
    finer = math.lcm(units, *(share.denominator for share in wanted))
    units = finer if finer <= _MOST_UNITS else units
    return units << ((_MOST_UNITS // units).bit_length() - 1)


def _pieces(ends: list[Fraction], circle: int, denominator: int) -> NDArray[np.void]:
    """`ends` alternates between the starts and the ends of the problem's arcs."""
    slope = -1 if any(a > b for a, b in zip(ends[::2], ends[1::2], strict=True)) else 1
    rows: list[tuple[int, int, Fraction]] = [(0, slope, Fraction(0))]
    position = integral = Fraction(0)
    for end in sorted(ends):
        integral += slope * (end - position)
        position, slope = end, -slope
        rows.append((math.ceil(end), slope, integral + slope * (math.ceil(end) - end)))
    rows.append((circle + 1, 0, Fraction(0)))
    table = [(*head, *divmod(int(value * denominator), denominator)) for *head, value in rows]
    return np.array(table, _PIECE)


def _too_fine(r: int) -> InputError:
    return InputError(
        f"The problem's ends have too many digits to be held exactly at r = {r}. "
        "Give them with at most 12 digits, or as a short fraction such as 1/3."
    )
