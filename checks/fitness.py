"""The fitness of one network, given by real values or by genes."""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
import sympy

from neurodrift.checks import pictures, replay
from neurodrift.checks.results import Result, plain
from neurodrift.impl import geometry as fast
from neurodrift.impl.errors import InputError
from neurodrift.model.instance import StateLike
from neurodrift.model.setting import Setting
from neurodrift.model.setting_instance import SettingInstance
from neurodrift.model.text import problems, values
from neurodrift.model.text.expressions import Expression
from neurodrift.model.text.grammar import Node
from neurodrift.theory import geometry, reals
from neurodrift.theory.geometry import Neuron

NeuronLike = str | Sequence[values.Number]

_SYMPY: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "^": operator.pow, "log": sympy.log, "ln": sympy.log, "log2": lambda x: sympy.log(x, 2),
    "sqrt": sympy.sqrt, "abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max,
    "pi": lambda: sympy.pi, "e": lambda: sympy.E, "H": sympy.harmonic,
}  # fmt: skip
_OF_RUNS = ("operator", "rate", "tolerance", "evaluation", "batch", "errors")


@dataclass(frozen=True, repr=False, kw_only=True)
class Fitness(Result):
    command = "fitness"
    problem: str
    fitness: float
    loss: float
    exact: str | None = None  # in the plane
    error: float = 0.0  # a bound on the error of `fitness`, where there is no exact value
    picture: pictures.Picture | None = None


def of_genes(instance: SettingInstance, genes: StateLike) -> Fitness:
    state, setting = instance.state(genes), instance.algorithm
    tilts = [
        [
            Fraction(own.get(f"angle{axis}", instance.r / 2)) / instance.r
            for axis in range(1, setting.dimension - 1)
        ]
        for own in instance.described(state)["genes"]
    ]
    idle = [name for name in replay.changed_options(setting) if name in _OF_RUNS]
    notes = (f"`{name}` is about runs, and has no effect on a fitness." for name in idle)
    return replace(_evaluated(setting.problem, instance.network(state), tilts), notes=tuple(notes))


def of_neurons(setting: Setting, given: Iterable[Any]) -> Fitness:
    """`given` is a list of neurons, or one neuron: as text, or as its values."""
    neurons: list[Any] = [given] if isinstance(given, str) else list(given)
    if len(neurons) > 1 and not any(np.ndim(value) or "," in str(value) for value in neurons):
        neurons = [neurons]
    problem, parsed = setting.problem, [_neuron(neuron, setting.dimension) for neuron in neurons]
    if unused := replay.changed_options(replace(setting, problem="quarter", dimension=2)):
        raise InputError(
            f"`{min(unused)}` does not apply with `neuron`, which has all it needs. Drop it."
        )
    if not parsed:
        raise InputError("No neuron was given. Give one like pi/4,0,pi/4.")
    result = _evaluated(problem, [neuron for neuron, _ in parsed], [tilts for _, tilts in parsed])
    if any(abs(float(neuron.angle)) > 2 for neuron, _ in parsed):
        return replace(result, notes=("An angle exceeds 2π. Neurons are in radians: 45° is pi/4.",))
    return result


def _evaluated(problem: str, network: list[Neuron], tilts: list[list[Any]]) -> Fitness:
    arcs = problems.arcs_of(problem)
    if not tilts[0]:
        loss = geometry.loss(arcs, network)
        return Fitness(
            problem=problem,
            fitness=float(reals.approximate(1 - loss)),
            loss=float(reals.approximate(loss)),
            exact=plain(1 - loss),
            picture=pictures.circle(arcs, network),
        )
    cones = [
        (
            np.pi * np.array([*own, neuron.angle], float),
            float(neuron.bias),
            np.pi * float(neuron.bend),
        )
        for neuron, own in zip(network, tilts, strict=True)
    ]
    loss, error = fast.sphere_loss(arcs, cones)
    return Fitness(problem=problem, fitness=1 - loss, loss=loss, error=error)


def _neuron(given: NeuronLike, dimension: int) -> tuple[Neuron, list[Any]]:
    parts = given.split(",") if isinstance(given, str) else np.array(given, object).ravel().tolist()
    if len(parts) != dimension + 1:
        raise InputError(
            f"The neuron {values.shown(given)} has {len(parts)} values, not {dimension + 1}. "
            f"Write {'ANGLE,' * (dimension - 1)}BIAS,BEND in radians, "
            f"such as {'pi/4,' * (dimension - 1)}0,pi/4."
        )
    *angles, bias, bend = map(_real, parts)
    *tilts, angle, bend = (reals.simplest(sympy.expand(x / sympy.pi)) for x in (*angles, bend))
    if reals.compare(bend, Fraction(0)) < 0 or reals.compare(bend, Fraction(1)) > 0:
        raise InputError(
            f"The bend {values.shown(parts[-1])} is out of range. Give radians from 0 to pi."
        )
    return Neuron(angle, reals.simplest(bias), bend), tilts


def _real(given: values.Number) -> Any:
    expression = Expression(given, "The neuron's value", [])
    if abs(expression.value()) > 10**15:
        raise InputError(f"The neuron's value {values.shown(given)} is too large. Stay below 1e15.")
    return _symbolic(expression.tree)


def _symbolic(node: Node) -> Any:
    if node.value is not None:
        return reals.symbolic(node.value)
    return _SYMPY[node.operation](*map(_symbolic, node.arguments))
