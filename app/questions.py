"""The questions that can be asked of an algorithm, one for each command, with the same words.

Sizes, numbers and expressions may be given as on the command line: `r="2^8..2^20"`. Bad input
raises `InputError`. If that happens only at a later size, the error's `result` has the rows before.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from neurodrift import output
from neurodrift.checks import exact as solving
from neurodrift.checks import export
from neurodrift.checks import simulate as simulating
from neurodrift.checks import trace as tracing
from neurodrift.checks.growth.question import GrowthQuestion
from neurodrift.checks.moments import TimesLike
from neurodrift.checks.unfinished import UnfinishedError
from neurodrift.impl.errors import InputError
from neurodrift.model import algorithms, sweeps
from neurodrift.model.algorithms import AlgorithmLike, Compared
from neurodrift.model.instance import StateLike
from neurodrift.model.operators import OperatorLike
from neurodrift.model.runs.runner import Runner
from neurodrift.model.setting import Setting
from neurodrift.model.sweeps import SweepLike
from neurodrift.model.text.values import Number, Sizes, r_or_n
from neurodrift.surroundings import command
from neurodrift.writing import PathLike

if TYPE_CHECKING:  # this needs sympy, which the other commands should not wait for
    from neurodrift.checks.fitness import Fitness, NeuronLike

_DEFAULT = Setting()


@command()
def fitness(
    setting: Setting = _DEFAULT,
    r: Number | None = None,
    genes: StateLike | None = None,
    *,
    neuron: str | Iterable[NeuronLike] | None = None,
    plot: PathLike | None = None,
) -> Fitness:
    """The exact fitness of a network, given by its genes or by real neurons.

    Args:
        setting: the problem, and what the genes stand for.
        r: the resolution of `genes`.
        genes: the free genes, such as (3, 1).
        neuron: in place of r and genes, one "ANGLE,BIAS,BEND" in radians, or a list of them.
        plot: a .svg, .pdf or .png file in which to draw the network.

    >>> fitness(Setting(problem="half"), neuron="pi/4,0,pi/4").exact
    '3/4'
    """
    from neurodrift.checks.fitness import of_genes, of_neurons

    picture = output.plot_file(plot)
    if algorithms.required_setting(setting).dimension > 2 and picture:
        raise InputError("`plot` draws the plane only. Drop it, or use `dimension=2`.")
    if neuron is None and r is not None and genes is not None:
        result = of_genes(algorithms.of_setting(setting, r), genes)
    elif neuron is not None and r is None and genes is None:
        result = of_neurons(setting, neuron)
    else:
        raise InputError("Give the network in one way: `neuron`, or a size with `genes`.")
    if picture and result.picture:
        output.plot(result.picture, picture)
    return result


@command()
def simulate(
    setting: Compared,
    r: Sizes | None = None,
    *,
    n: Sizes | None = None,
    runs: Number = simulating.DEFAULT_RUNS,
    cap: Number | None = None,
    start: StateLike | None = None,
    bound: str | None = None,
    quantile: Number | None = None,
    fit: bool = False,
    strict: bool = False,
    operator: Sequence[OperatorLike] = (),
    sweep: SweepLike | None = None,
    at: TimesLike | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    cluster: str | None = None,
    out: PathLike | None = None,
    ioh: PathLike | None = None,
) -> simulating.Simulation:
    """Measure runtimes. Each row also has every run's `times`, and its `final` values by name.

    Args:
        setting: a `Setting`, a `Process` or its "FILE.py:NAME", or a list of processes to compare.
        r: the sizes, such as 64, [64, 100] or "2^8..2^20:4".
        n: another name for r.
        runs: how many to make at each size.
        cap: the most iterations of a run. By default 10^7.
        start: the free genes, or a process's state, at which every run begins.
        bound: an expression in r, against whose O(·) the means are held, or "Omega(...)" or
            "Theta(...)" around one.
        quantile: bound or fit this quantile of T, such as 1/2, in place of the mean.
        fit: whether to find the order of growth, r^power (log r)^logs.
        strict: whether an inconclusive bound fails.
        operator: operators to compare, in place of the setting's.
        sweep: a number to vary, such as "rate=1/4,1/2" or "rate=0.1..0.9:9", or a list of two, or
            the values by name. The result's `best` then has the best row for each size.
        at: times such as "100,500" or "2 n ln n", at which to give P(T > t) and the expected loss.
        seed: with the algorithm and the size, it settles every run.
        workers: how many threads to use. By default, one for each core.
        cluster: the address of a Dask scheduler to use in their place.
        out: a folder for the report and the runs. Runs that it already has are not made again.
        ioh: a folder for the runs in IOHprofiler's format.

    >>> simulate(Setting(), "2^8..2^60:4", bound="log^2 r").growth.verdict
    'consistent'
    """
    folder = output.results_folder(out, "simulate")
    groups = sweeps.groups(setting, r_or_n(r, n), operator, sweep)
    layout = {} if ioh is None else export.ioh_layout(groups)
    ioh_folder = output.export_folder(ioh, export.ioh_paths(layout))
    question = GrowthQuestion(bound, quantile, fit, strict)
    runner = Runner(seed, workers, cluster, folder.path if folder else None)
    try:
        with output.saving_unfinished(folder, runner.workers), runner:
            result = simulating.simulate(runner, groups, runs, cap, start, question, at)
    except UnfinishedError as error:
        if ioh_folder and isinstance(error.so_far, simulating.Simulation):
            ioh_folder.write(export.ioh_files(error.so_far, layout), keep_earlier=True)
        raise
    if ioh_folder:
        ioh_folder.write(export.ioh_files(result, layout), keep_earlier=True)
        strays = [name for name in ioh_folder.names("**/*.json") if name not in layout]
        if folder and folder.path.resolve().is_relative_to(ioh_folder.path.resolve()):
            strays.append(output.RESULTS_NAME)
        result = replace(result, notes=(*result.notes, *export.stray_notes(strays)))
    output.save(result, folder, runner.workers)
    return result


@command()
def trace(
    setting: AlgorithmLike,
    r: Number | None = None,
    *,
    n: Number | None = None,
    run: Number = 0,
    cap: Number | None = None,
    start: StateLike | None = None,
    seed: Number = 0,
    plot: PathLike | None = None,
) -> tracing.Trace:
    """Replay one run of `simulate`, move by move.

    Args:
        setting: a `Setting`, or a `Process` or its "FILE.py:NAME".
        r: the size.
        n: another name for r.
        run: which run, counted from 0.
        cap: the most iterations. By default 10^7.
        start: the free genes, or a process's state, at which the run begins.
        seed: the one that `simulate` was given.
        plot: a .svg, .pdf or .png file for the loss, or a process's variables, over time.

    >>> trace(Setting(), 16, run=2).time == int(simulate(Setting(), 16).rows[0].times[2])
    True
    """
    picture, instance = output.plot_file(plot), algorithms.at_size(setting, r_or_n(r, n))
    if picture and not getattr(instance.algorithm, "variables", True):
        raise InputError("`plot` draws a process's variables, and this one has none. Give it some.")
    with Runner(seed, workers=1) as runner:
        result = tracing.trace(runner, instance, run, cap, start)
    if picture:
        output.plot({"kind": "trace", **result.to_dict()}, picture)
    return result


@command()
def exact(
    setting: Compared,
    r: Sizes | None = None,
    *,
    n: Sizes | None = None,
    rational: bool = False,
    bound: str | None = None,
    quantile: Number | None = None,
    fit: bool = False,
    strict: bool = False,
    operator: Sequence[OperatorLike] = (),
    sweep: SweepLike | None = None,
    at: TimesLike | None = None,
    out: PathLike | None = None,
) -> solving.Exact:
    """Solve the Markov chain. Each row also has `times` by state, and `distribution(steps)`.

    Args:
        setting: a `Setting`, a `Process` or its "FILE.py:NAME", or a list of processes to compare.
        r: the sizes, such as 64, [64, 100] or "2^3..2^7".
        n: another name for r.
        rational: whether to give the mean as a fraction too, from the slow reference.
        bound: an expression in r, against whose O(·) the means are held, or "Omega(...)" or
            "Theta(...)" around one.
        quantile: bound or fit this quantile of T, such as 1/2, in place of the mean.
        fit: whether to find the order of growth, r^power (log r)^logs.
        strict: whether an inconclusive bound fails.
        operator: operators to compare, in place of the setting's.
        sweep: a number to vary, such as "rate=1/4,1/2" or "rate=0.1..0.9:9", or a list of two, or
            the values by name. The result's `best` then has the best row for each size.
        at: times such as "100,500" or "2 n ln n", at which to give P(T > t) and the expected loss.
        out: a folder for the report.

    >>> print(exact(Setting(algorithm="na", problem="half"), 4, rational=True).rows[0].exact)
    225/44
    """
    folder = output.results_folder(out, "exact")
    question = GrowthQuestion(bound, quantile, fit, strict)
    groups = sweeps.groups(setting, r_or_n(r, n), operator, sweep)
    with output.saving_unfinished(folder):
        result = solving.solve(groups, rational, question, at)
    output.save(result, folder)
    return result
