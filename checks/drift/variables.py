"""What a potential may refer to, for many states in floats and for one state precisely."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from neurodrift.checks.inputs import precise
from neurodrift.checks.inputs.expressions import EPSILON, Rounded
from neurodrift.checks.inputs.precise import Precise
from neurodrift.checks.instance import Genes, Instance
from neurodrift.impl.arrays import Ints
from neurodrift.impl.errors import InputError
from neurodrift.impl.space.loss import half_widths, losses
from neurodrift.theory import formulas, geometry, reals, steps

CONSTANTS = ("r", "H", "c", "best_loss")
_OF_ONE_NEURON = ("X", "Y", "phi", "b", "theta", "w")
NAMES = (*CONSTANTS, "f", "loss", *_OF_ONE_NEURON)


class Variables:
    """The variables of some states, given as rows of genes."""

    def __init__(self, instance: Instance, genes: Ints) -> None:
        self.instance, self.space, self.genes = instance, instance.space, genes
        self._floats: dict[str, Rounded] = {}
        self._constants: dict[str, Precise] = {}

    def require(self, names: Iterable[str]) -> None:
        space = self.space
        for name in names:
            if name in _OF_ONE_NEURON and (space.neurons > 1 or space.dimension > 2):
                raise InputError(
                    f"The variable {name} needs one neuron in the plane. Use f or loss, "
                    "or a Python function of `state.genes`."
                )
            if name in ("c", "X", "Y") and len(space.arcs) > 1:
                raise InputError(f"The variable {name} needs a problem of one arc. Use f or loss.")
            if name == "best_loss" and self.instance.best is None:
                raise InputError(f"best_loss is too costly to find at r = {space.r}. Use loss.")

    def rounded(self, name: str) -> Rounded:
        if name not in self._floats:
            self.require([name])
            value, scale = self._float(name)
            grid = self.space.grid
            blur = scale * (grid.slack / grid.circle + EPSILON / grid.circle)
            self._floats[name] = Rounded(value, 2 * EPSILON * np.abs(value) + blur)
        return self._floats[name]

    def key(self, name: str, index: int) -> Any:
        """Two states with the same key have the same value of this variable."""
        if name in ("f", "loss"):
            return tuple(self._losses[index].tolist())
        if name in ("X", "w"):
            return int(self._widths[index])
        gene = {"Y": "angle", "phi": "angle", "b": "bias", "theta": "bend"}.get(name)
        names = self.space.gene_names
        return int(self.genes[index, names.index(gene)]) if gene in names else None

    def precisely(self, name: str, index: int) -> Precise:
        if name in CONSTANTS:
            return self._constant(name)
        genes = tuple(self.genes[index].tolist())
        if name in ("f", "loss"):
            loss = self._loss(genes, *self._losses[index])
            return loss if name == "loss" else precise.apply("-", Fraction(1), loss)
        (neuron,) = self.instance.network(genes)
        start, end = self.space.arcs[0]
        if name == "b":
            return neuron.bias
        if name == "Y":
            return formulas.distance(neuron.angle, (start + end) / 2) * self.space.r
        if name == "X":
            width = formulas.half_width(neuron.bias, neuron.bend)
            return abs(_precise((width - (end - start) / 2) * self.space.r))
        turns = {"phi": neuron.angle, "theta": neuron.bend}.get(name)
        turns = formulas.half_width(neuron.bias, neuron.bend) if turns is None else turns
        return precise.apply("*", _precise(turns), precise.apply("pi"))

    def _float(self, name: str) -> tuple[Any, float]:
        """The values, and what they gain when the loss or half-width gains a whole circle.

        1 − loss has an error of its own, which does not shrink with its value.
        """
        space, grid = self.space, self.space.grid
        if name in CONSTANTS:
            return np.float64(precise.middle(self._constant(name))), float(name == "best_loss")
        if name in ("f", "loss"):
            loss = space.to_floats(self._losses)
            return (loss, 1) if name == "loss" else (1 - loss, 1 + grid.circle)
        start, end = space.arcs[0]
        if name == "X":
            error = _less(self._widths, (end - start) / 4 * grid.circle)
            return np.abs(error) / grid.bend_unit, 2 * space.r
        if name == "w":
            return self._widths * (2 * math.pi / grid.circle), 2 * math.pi
        if name == "b":
            return self._gene("bias", lambda g: (2 * g - space.r) / space.r, space.bias), 0
        if name == "theta":
            return self._gene("bend", lambda g: g / space.r, Fraction(1, 2)) * math.pi, 0
        if name == "phi":
            return self._gene("angle", lambda g: 2 * g / space.r, space.turn) * math.pi, 0
        centre = (start + end) / 2 % 2 * space.r

        def distance(angle: Ints) -> Any:
            turns = (-2 * space.r, 0, 2 * space.r)
            return np.min([np.abs(_less(2 * angle, centre + turn)) for turn in turns], axis=0)

        return self._gene("angle", distance, 0), 2 * space.r

    def _gene(self, name: str, meaning: Callable[[Ints], Any], fixed: Any) -> Any:
        names = self.space.gene_names
        return meaning(self.genes[:, names.index(name)]) if name in names else np.float64(fixed)

    def _constant(self, name: str) -> Precise:
        if name not in self._constants:
            r, (start, end), best = self.space.r, self.space.arcs[0], self.instance.best
            if name == "H" and r > 2**14:
                value = precise.around(Fraction(str(reals.mp.harmonic(r))))
            elif name == "H":
                value = steps.harmonic_number(r)
            elif name == "best_loss" and best:
                value = self._loss(best.genes, *best.loss)
            else:
                value = Fraction(r) if name == "r" else (end - start) / 2
            self._constants[name] = value
        return self._constants[name]

    def _loss(self, genes: Genes, whole: int, part: int) -> Precise:
        if self.space.dimension == 2 and self.space.grid.slack:
            return _precise(geometry.loss(self.space.arcs, self.instance.network(genes)))
        return self.space.to_loss(whole, part)

    @cached_property
    def _losses(self) -> Ints:
        return losses(self.space, self.genes)

    @cached_property
    def _widths(self) -> Ints:
        return half_widths(self.space, self.genes)


class State:
    """What a potential written in Python receives: `genes`, and each variable as a float."""

    def __init__(self, variables: Variables, index: int) -> None:
        self._variables, self._index = variables, index
        self.genes: Genes = tuple(variables.genes[index].tolist())
        self.r = variables.space.r

    def __getattr__(self, name: str) -> float:
        if name not in NAMES:
            raise AttributeError(f"a state has no {name!r}, only genes, {', '.join(NAMES)}")
        value = self._variables.rounded(name).value
        return float(value[self._index] if np.ndim(value) else value)


def _less(whole: Ints, value: Fraction) -> Any:
    """whole − value, with the large parts cancelled in integers."""
    return (whole - round(value)) - float(value - round(value))


def _precise(value: reals.Real) -> Precise:
    value = reals.simplest(value)
    return value if isinstance(value, Fraction) else precise.around(reals.approximate(value))
