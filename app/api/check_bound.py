"""`check_bound`: hold anyone's measured runtimes against a bound."""

from neurodrift import output
from neurodrift.api.command import command
from neurodrift.checks.bound import BoundCheck, check
from neurodrift.checks.data import experiments, sources
from neurodrift.checks.data.choices import Choices
from neurodrift.checks.growth.question import GrowthQuestion
from neurodrift.checks.options.data import BoundOptions
from neurodrift.impl.errors import InputError


@command(BoundOptions)
def check_bound(options: BoundOptions) -> BoundCheck:
    """Hold runtimes that anyone measured against a bound.

    A table has a run in each row, or else a mean, a deviation and a number of runs. The bound may
    name its other columns as well as n or r.

    >>> import neurodrift
    >>> _ = neurodrift.simulate(neurodrift.Setting(), "2^8..2^60:4", out="runs")
    >>> check_bound("runs/runs.csv", "log r").growth.verdict
    'contradicted'
    >>> [row.mean for row in check_bound({16: [91, 79], 32: [240, 200]}, "n log n").rows]
    [85.0, 220.0]
    """
    if options.bound is None and not options.fit:
        raise InputError("Nothing is asked about the data. Give `bound`, `fit`, or both.")
    folder = output.results_folder(options.out, "bound")
    output.require_apart(sources.paths_among(options.data), folder)
    question = GrowthQuestion.parse(options)
    result = check(experiments.read(options.data, Choices.parse(options), question), question)
    output.save(result, folder)
    return result
