"""Evaluates a network: exactly in the plane, and with an error bound in more dimensions.

The fitness is the share of the circle, or of the sphere, that the network classifies correctly. The
loss is the rest.

The problem names the arcs whose points are positive, and the network calls a point positive if one
of its neurons covers it. A neuron is a wedge or cone with an angle (its direction), a bias (its
apex's distance from the centre) and a bend (half its opening). In more than two dimensions it has
tilts, which are further angles. The request has all angles in units of π.
"""

from dataclasses import dataclass

import numpy as np

from neurodrift.checks import pictures
from neurodrift.checks.fitness.request import FitnessRequest
from neurodrift.checks.results import Result, to_json_data
from neurodrift.impl import geometry as float_geometry
from neurodrift.model.text import problems
from neurodrift.theory import geometry as exact_geometry
from neurodrift.theory import reals


@dataclass(frozen=True, repr=False, kw_only=True)
class Fitness(Result):
    """What `fitness` returns."""

    command = "fitness"
    problem: str
    fitness: float
    loss: float
    exact: str | None = None  # the fitness as a formula, in the plane
    error: float = 0.0  # a bound on the error of `fitness`, where there is no exact value
    picture: pictures.Picture | None = None


def evaluate(request: FitnessRequest) -> Fitness:
    """Return the fitness of the request's network on its problem."""
    if request.neurons[0].tilts:
        return _evaluate_on_sphere(request)
    return _evaluate_on_circle(request)


def _evaluate_on_circle(request: FitnessRequest) -> Fitness:
    """Return the exact fitness of a network in the plane, with a picture of it."""
    arcs = problems.parse_problem(request.problem)
    network = [neuron.in_plane for neuron in request.neurons]
    loss = exact_geometry.loss(arcs, network)
    return Fitness(
        problem=request.problem,
        fitness=float(reals.approximate(1 - loss)),
        loss=float(reals.approximate(loss)),
        exact=to_json_data(1 - loss),
        picture=pictures.circle(arcs, network),
        notes=request.notes,
    )


def _evaluate_on_sphere(request: FitnessRequest) -> Fitness:
    """Return the fitness of a network in three or more dimensions, with a bound on its error.

    The loss of several neurons is counted on a sample, so their bound holds with probability 99.9%.
    """
    cones = []  # each neuron's angles, bias and bend, in radians
    for neuron, tilts in request.neurons:
        angles = np.pi * np.array([*tilts, neuron.angle], float)
        cones.append((angles, float(neuron.bias), np.pi * float(neuron.bend)))
    loss, error = float_geometry.sphere_loss(problems.parse_problem(request.problem), cones)
    return Fitness(
        problem=request.problem, fitness=1 - loss, loss=loss, error=error, notes=request.notes
    )
