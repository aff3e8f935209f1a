"""The command that holds anyone's runtimes against a bound."""

from collections.abc import Sequence

from neurodrift import output
from neurodrift.checks.bound import BoundCheck, check
from neurodrift.checks.data import experiments, sources
from neurodrift.checks.data.choices import Choices
from neurodrift.checks.data.experiments import DataLike
from neurodrift.checks.growth.question import GrowthQuestion
from neurodrift.impl.errors import InputError
from neurodrift.model.text.values import Number
from neurodrift.surroundings import command
from neurodrift.writing import PathLike


@command()
def check_bound(
    data: DataLike,
    bound: str | None = None,
    *,
    quantile: Number | None = None,
    fit: bool = False,
    strict: bool = False,
    size: str | None = None,
    time: str | None = None,
    finished: str | None = None,
    censored: str | None = None,
    budget: Number | None = None,
    by: str | Sequence[str] | None = None,
    target: Number | None = None,
    out: PathLike | None = None,
) -> BoundCheck:
    """Hold runtimes that anyone measured against a bound.

    Args:
        data: a table with a run in each row, or with a mean, a deviation and a number of runs.
            It may be a CSV file, "-" for standard input, a DataFrame, a mapping from each size to
            its runtimes, a folder that IOHexperimenter wrote, or a list of those.
        bound: an expression in n or r and other columns, against whose O(·), Ω(·) or Θ(·) the
            means are held.
        quantile: ask about this quantile of the runtimes, in place of the mean.
        fit: whether to find the order of growth.
        strict: whether an inconclusive verdict fails.
        size: the column with the sizes. By default it is found by its name.
        time: the column with the runtimes. By default it is found by its name.
        finished: the yes/no column that marks the runs that finished, or 'status=ok,optimal'.
        censored: the same for the runs that were cut off.
        budget: an expression in n and other columns. Runs at or above it were cut off. 'none'
            says that no budget cut any run off.
        by: the columns whose values tell experiments apart. 'not seed' pools over that column.
        target: for IOHexperimenter's data, an expression for the value that is a success, or
            'recorded' for an export of `simulate`.
        out: a folder for the report.

    >>> import neurodrift
    >>> _ = neurodrift.simulate(neurodrift.Setting(), "2^8..2^60:4", out="runs")
    >>> check_bound("runs/runs.csv", "log r").growth.verdict
    'contradicted'
    >>> [row.mean for row in check_bound({16: [91, 79], 32: [240, 200]}, "n log n").rows]
    [85.0, 220.0]
    """
    if bound is None and not fit:
        raise InputError("Nothing is asked about the data. Give `bound`, `fit`, or both.")
    folder = output.results_folder(out, "bound")
    output.require_apart(sources.paths_among(data), folder)
    question = GrowthQuestion(bound, quantile, fit, strict)
    choices = Choices(
        size=size,
        time=time,
        finished=finished,
        censored=censored,
        budget=budget,
        by=by,
        target=target,
    )
    result = check(experiments.read(data, choices, question), question)
    output.save(result, folder)
    return result
