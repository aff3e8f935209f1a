"""The variables that a potential may use for one of the paper's algorithms.

Such an algorithm evolves a network to classify the points of a circle, and the problem's arcs are
the positive points. A neuron is a wedge with an angle (its direction), a bias (its apex's distance
from the centre) and a bend (half its opening). A gene g in 0..r stands for the angle 2πg/r, the
bias 2g/r − 1 or the bend πg/r. A potential is a function of the genes, for drift analysis.

    r, n, H         the resolution under two names, and its harmonic number
    loss, f         the share of the circle that the network gets wrong, and the fitness 1 − loss
    best_loss       the least loss of any genes
    c               the share of the circle that the problem's one arc takes
    phi, b, theta   a single neuron's angle, bias and bend. Angles are in radians.
    w               the half-width of the arc that the neuron covers
    X, Y            how far w and phi are from the problem's half-width and centre, in units of π/r

The floats are derived from integers, in which the circle has `grid.circle` units. The integers are
off by at most `grid.slack` units. The precise values, which are fractions or `Irrational`s, come
from `theory`. Its angles and the ends of arcs are in units of π.
"""

import math
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np
import sympy

from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.errors import InputError
from neurodrift.impl.space.loss import half_widths, losses
from neurodrift.model.landscape import Landscape
from neurodrift.model.text import enclosures, precise
from neurodrift.model.text.enclosures import Irrational, Precise
from neurodrift.model.text.expressions import EPSILON, Rounded
from neurodrift.model.variables import Variables
from neurodrift.theory import formulas, geometry, reals

_CONSTANTS = ("r", "n", "H", "c", "best_loss")
_NEEDING_ONE_NEURON = ("X", "Y", "phi", "b", "theta", "w")
_NEEDING_ONE_ARC = ("c", "X", "Y")
_GENE_BEHIND = {"Y": "angle", "phi": "angle", "b": "bias", "theta": "bend"}


class SettingVariables(Variables):
    """Evaluates the variables above at some states: at all in floats, or at one precisely."""

    def __init__(self, landscape: Landscape, states: Ints) -> None:
        super().__init__(landscape.r, states)
        self._landscape = landscape
        self._space = landscape.space
        self._best = landscape.best

    def require_defined(self, names: Iterable[str]) -> None:
        """Raise `InputError` if one of these variables has no meaning for this setting."""
        space = self._space
        for name in names:
            if name in _NEEDING_ONE_NEURON and (space.neurons > 1 or space.dimension > 2):
                raise InputError(
                    f"The variable {name} needs one neuron in the plane. Use f or loss, "
                    "or a Python function of `state.genes`."
                )
            if name in _NEEDING_ONE_ARC and len(space.arcs) > 1:
                raise InputError(f"The variable {name} needs a problem of one arc. Use f or loss.")
            if name == "best_loss" and self._best is None:
                raise InputError(f"best_loss is too costly to find at r = {self.r}. Use loss.")

    def cache_key(self, name: str, index: int) -> Hashable:
        """Return the integers that settle this variable in one state, or None for a constant."""
        if name in ("f", "loss"):
            return tuple(self._losses[index].tolist())
        if name in ("X", "w"):
            return int(self._half_widths[index])
        genes = self._free_genes(_GENE_BEHIND[name]) if name in _GENE_BEHIND else None
        return None if genes is None else int(genes[index])

    # Precisely, in one state

    def precise_value(self, name: str, index: int) -> Precise:
        """Return a variable at the state of this index."""
        if name == "c":
            start, end = self._space.arcs[0]
            return (end - start) / 2
        if name == "best_loss":
            return self._best_loss
        if name in _CONSTANTS:
            return super().precise_value(name, index)
        genes = self.states[index].tolist()
        if name in ("f", "loss"):
            loss = self._precise_loss(genes, *self._losses[index])
            return loss if name == "loss" else precise.apply("-", Fraction(1), loss)
        (neuron,) = self._landscape.network(genes)
        return self._precise_for_neuron(name, neuron)

    def _precise_for_neuron(self, name: str, neuron: geometry.Neuron) -> Precise:
        """Return b, X, Y, phi, theta or w of this neuron."""
        if name == "b":
            return _to_precise(neuron.bias)
        if name in ("X", "Y"):
            width_error, angle_error = formulas.width_and_angle_errors(
                self._space.arcs[0], neuron, self.r
            )
            return _to_precise(width_error if name == "X" else angle_error)
        if name == "phi":
            multiple_of_pi = neuron.angle
        elif name == "theta":
            multiple_of_pi = neuron.bend
        else:  # w
            multiple_of_pi = formulas.half_width(neuron.bias, neuron.bend)
        return precise.apply("*", _to_precise(multiple_of_pi), precise.apply("pi"))

    @cached_property
    def _best_loss(self) -> Precise:
        assert self._best
        return self._precise_loss(self._best.genes, *self._best.loss)

    def _precise_loss(self, genes: Iterable[int], whole: int, part: int) -> Precise:
        """Return the loss of these genes, given its `whole` units and the `part` of one.

        With a bias those integers are rounded. In the plane, the loss is then computed anew from
        the neurons. In more dimensions the integers are all that there is.
        """
        space = self._space
        if space.dimension == 2 and space.grid.slack:
            return _to_precise(geometry.loss(space.arcs, self._landscape.network(genes)))
        return space.to_fraction(whole, part)

    # In floats, in all states

    def _compute_rounded(self, name: str) -> Rounded:
        """Return a variable in floats, with errors that include those of the integers behind it.

        `EPSILON` bounds the relative error of one operation in floats.
        """
        value = self._floats(name)
        grid = self._space.grid
        error_as_share_of_circle = grid.slack / grid.circle + EPSILON / grid.circle
        inherited_error = self._sensitivity(name) * error_as_share_of_circle
        return Rounded(value, 2 * EPSILON * np.abs(value) + inherited_error)

    def _sensitivity(self, name: str) -> float:
        """Return how far a variable moves if the integers behind it are off by a whole circle."""
        if name in ("loss", "best_loss"):
            return 1
        if name == "f":  # the second summand covers the rounding of 1 − loss, even where f is 0
            return 1 + self._space.grid.circle
        if name in ("X", "Y"):
            return 2 * self.r
        if name == "w":
            return 2 * math.pi
        return 0  # r, n, H, c, phi, b and theta are not computed from those integers

    def _floats(self, name: str) -> Floats | np.float64:
        """Return a variable at all states, or as one number if it does not depend on the state."""
        space = self._space
        if name in _CONSTANTS:
            return np.float64(precise.midpoint(self.precise_value(name, index=0)))
        if name == "loss":
            return space.to_floats(self._losses)
        if name == "f":
            return 1 - space.to_floats(self._losses)
        if name == "w":
            return np.asarray(self._half_widths * (2 * math.pi / space.grid.circle))
        if name == "X":
            return self._width_errors()
        genes = self._free_genes(_GENE_BEHIND[name])
        if genes is None:
            return self._value_without_gene(name)
        if name == "b":
            return (2 * genes - self.r) / self.r
        if name == "theta":
            return genes / self.r * math.pi
        if name == "phi":
            return 2 * genes / self.r * math.pi
        return self._angle_errors(genes)  # Y

    def _value_without_gene(self, name: str) -> np.float64:
        """Return b, theta, phi or Y, if the gene behind it is fixed and does not evolve."""
        if name == "b":
            return np.float64(self._space.bias)
        if name == "theta":  # a fixed bend makes the wedge a half-plane
            return np.float64(math.pi / 2)
        if name == "phi":
            return np.float64(self._space.origin) * math.pi  # the origin is the fixed angle
        return np.float64(0)  # Y, as a fixed angle is at the arc's centre

    def _width_errors(self) -> Floats:
        """Return X: how far each half-width is from that of the problem's arc."""
        grid = self._space.grid
        start, end = self._space.arcs[0]
        optimal_half_width = (end - start) / 4 * grid.circle
        units_in_pi_over_r = grid.bend_unit
        return np.abs(_subtract(self._half_widths, optimal_half_width)) / units_in_pi_over_r

    def _angle_errors(self, angle_genes: Ints) -> Floats:
        """Return Y: how far each angle is from the centre of the problem's arc."""
        start, end = self._space.arcs[0]
        centre = (start + end) / 2 % 2 * self.r  # in units of π/r. The angle gene g is at 2g.
        full_turn = 2 * self.r
        distances = [
            np.abs(_subtract(2 * angle_genes, centre + turn)) for turn in (-full_turn, 0, full_turn)
        ]
        return np.asarray(np.min(distances, axis=0))

    def _free_genes(self, gene_name: str) -> Ints | None:
        """Return the first neuron's gene of this name in each state, or None if it is fixed."""
        names = self._space.gene_names
        return self.states[:, names.index(gene_name)] if gene_name in names else None

    @cached_property
    def _losses(self) -> Ints:
        """A row for each state: the whole units of its loss, and the part of one."""
        return losses(self._space, self.states)

    @cached_property
    def _half_widths(self) -> Ints:
        """The first neuron's half-width in each state, in units."""
        return half_widths(self._space, self.states)


def _subtract(integers: Ints, fraction: Fraction) -> Floats:
    """Return integers − fraction. The large parts cancel before anything becomes a float."""
    nearest = round(fraction)
    return np.asarray((integers - nearest) - float(fraction - nearest))


def _to_precise(number: reals.Real) -> Precise:
    """Return an exact real number as a fraction if it is one, and else as an `Irrational`."""
    number = reals.to_fraction_if_rational(number)
    return number if isinstance(number, Fraction) else _to_irrational(number)


@lru_cache(maxsize=4096)
def _to_irrational(number: sympy.Expr) -> Irrational:
    """Return a sum of rational multiples of arcsines and the like, which is taken term by term."""
    coefficients = number.as_coefficients_dict()

    def enclose_sum(context: enclosures.Context) -> enclosures.Interval:
        digits = context.dps + enclosures.GUARD_DIGITS
        summands = [
            reals.approximate(coefficient) * _approximate(term, digits)
            for term, coefficient in coefficients.items()
        ]
        size = sum(map(abs, summands), Fraction(1))
        return enclosures.enclose_rounded(sum(summands, Fraction(0)), size, context)

    fractions = map(reals.to_fraction_if_rational, number.atoms(sympy.Rational))
    return Irrational(enclose_sum, sum(map(enclosures.length, fractions)))


@lru_cache(maxsize=1 << 16)
def _approximate(term: sympy.Expr, digits: int) -> Fraction:
    """Return a term to at least so many digits. `theory` has most likely computed the first 130."""
    if digits <= reals.DIGITS:
        return reals.approximate(term)
    return reals.approximate(sympy.Rational(term.evalf(digits)))
