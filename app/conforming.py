"""The command that holds another implementation's runtimes against an algorithm's own law."""

from collections.abc import Sequence

from neurodrift import output
from neurodrift.checks.conform import question
from neurodrift.checks.data import experiments, sources
from neurodrift.checks.data.choices import Choices
from neurodrift.checks.data.experiments import DataLike
from neurodrift.checks.growth.question import GrowthQuestion
from neurodrift.model.algorithms import AlgorithmLike
from neurodrift.model.runs.runner import Runner
from neurodrift.model.text.values import Number
from neurodrift.surroundings import command
from neurodrift.writing import PathLike


@command()
def conform(
    data: DataLike,
    setting: AlgorithmLike,
    *,
    size: str | None = None,
    time: str | None = None,
    finished: str | None = None,
    censored: str | None = None,
    budget: Number | None = None,
    by: str | Sequence[str] | None = None,
    target: Number | None = None,
    cap: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    out: PathLike | None = None,
) -> question.Conformance:
    """Test whether runtimes that another implementation measured follow the law of T.

    Args:
        data: files with one run in each row, a DataFrame, or a mapping from each size to its
            runtimes.
        setting: what was implemented: a `Setting`, a `Process` or its "FILE.py:NAME".
        size: the column with the sizes. By default it is found by its name.
        time: the column with the runtimes. By default it is found by its name.
        finished: the yes/no column that marks the runs that finished, or 'status=ok,optimal'.
        censored: the same for the runs that were cut off.
        budget: an expression in n and other columns. Runs at or above it were cut off. 'none'
            says that no budget cut any run off.
        by: the columns whose values tell experiments apart. Each is tested alone.
        target: for IOHexperimenter's data, an expression for the value that is a success, or
            'recorded' for an export of `simulate`.
        cap: the most iterations of our own runs, where there is no exact law. By default 10^7.
        seed: it settles our own runs.
        workers: how many threads to use. By default, one for each core.
        out: a folder for the report.

    >>> import neurodrift
    >>> (row,) = neurodrift.simulate(neurodrift.Setting(), 16, runs=1000).rows
    >>> conform({16: row.times}, neurodrift.Setting()).passed
    True
    """
    folder = output.results_folder(out, "conform")
    output.require_apart(sources.paths_among(data), folder)
    choices = Choices(
        size=size,
        time=time,
        finished=finished,
        censored=censored,
        budget=budget,
        by=by,
        target=target,
    )
    with output.saving_unfinished(folder), Runner(seed, workers) as runner:
        measured = experiments.read(data, choices, GrowthQuestion(), for_law=True)
        result = question.conform(runner, setting, measured, cap)
    output.save(result, folder)
    return result
