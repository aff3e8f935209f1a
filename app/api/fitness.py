"""`fitness`: evaluate one network exactly.

Its *fitness* is the share of the unit circle or sphere that it classifies correctly. A neuron is
given by integer *genes*, or as the real numbers "angle,bias,bend": the direction, the distance from
the origin and the half opening of the wedge that it calls positive. `@command` turns the fields of
the options into the function's parameters.
"""

from neurodrift import output
from neurodrift.api.command import command
from neurodrift.checks.fitness.evaluation import Fitness, evaluate
from neurodrift.checks.fitness.request import FitnessRequest
from neurodrift.checks.options.algorithms import FitnessOptions


@command(FitnessOptions)
def fitness(options: FitnessOptions) -> Fitness:
    """Return the exact fitness of a network, given by its genes or by real neurons.

    >>> fitness(Setting(problem="half"), neuron="pi/4,0,pi/4").exact
    '3/4'
    """
    plot_path = output.plot_file(options.plot)
    result = evaluate(FitnessRequest.parse(options))
    if plot_path and result.picture:  # only a network in two dimensions has a picture
        output.save_plot(result.picture, plot_path)
    return result
