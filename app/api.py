"""One function for each command, with the same words. Bad input raises `InputError`.

Sizes, numbers and expressions may be given as on the command line: `r="2^8..2^20"`.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurodrift import output
from neurodrift.checks import markov
from neurodrift.checks.data import bound as data_bound
from neurodrift.checks.inputs import files, values
from neurodrift.checks.inputs.operators import OperatorLike
from neurodrift.checks.inputs.values import Number, Sizes
from neurodrift.checks.instance import GenesLike, Instance
from neurodrift.checks.operators import baseline as baselines
from neurodrift.checks.operators.examination import Examination, OperatorCheck
from neurodrift.checks.runs import export, simulation
from neurodrift.checks.runs import trace as tracing
from neurodrift.checks.runs.runner import Runner
from neurodrift.checks.setting import Setting, required
from neurodrift.console import progress_bars
from neurodrift.impl.errors import InputError
from neurodrift.output import PathLike
from neurodrift.reports import manuscript

if TYPE_CHECKING:  # these need sympy or z3, which the other commands should not wait for
    from neurodrift.checks.claims.registry import ClaimList
    from neurodrift.checks.claims.verification import Verification
    from neurodrift.checks.drift.question import FormulaLike
    from neurodrift.checks.drift.rows import Drift
    from neurodrift.checks.evaluation import Fitness, NeuronLike

_DEFAULT = Setting()


@progress_bars()
def verify(
    ids: str | Iterable[str] = (),
    *,
    profile: str = "standard",
    claims: PathLike | Iterable[PathLike] = (),
    strict: bool = False,
    seed: Number = 0,
    workers: Number | None = None,
    cluster: str | None = None,
    out: PathLike | None = None,
) -> Verification:
    """Check the claims whose ids match these globs, or all. `claims` are files of your own."""
    from neurodrift.checks.claims import effort, registry, verification

    level = values.choice(profile, "profile", effort.PROFILES)
    folder, own = output.results_folder(out), _paths(claims)
    with Runner(seed, workers, cluster, folder) as runner:
        chosen = registry.select([ids] if isinstance(ids, str) else list(ids), own)
        runner.open()
        result = verification.verify(effort.Effort(level, runner), chosen, strict, own)
    output.save(result, folder)
    return result


def claims(id: str | None = None, *, claims: PathLike | Iterable[PathLike] = ()) -> ClaimList:
    """List the claims, or explain those that match a glob."""
    from neurodrift.checks.claims import registry

    return registry.ClaimList(claims=tuple(registry.select([id] if id else [], _paths(claims))))


def fitness(
    setting: Setting = _DEFAULT,
    r: Number | None = None,
    genes: GenesLike | None = None,
    *,
    neuron: str | Iterable[NeuronLike] | None = None,
    plot: PathLike | None = None,
) -> Fitness:
    """The exact fitness of `genes` at the size `r`, or of real neurons such as "pi/4,0,pi/4"."""
    from neurodrift.checks import evaluation

    picture = output.plot_file(plot)
    if required(setting).dimension > 2 and picture:
        raise InputError("--plot draws the plane only. Drop it, or use --dimension 2.")
    if neuron is None and r is not None and genes is not None:
        result = evaluation.of_genes(Instance.at(setting, r), genes)
    elif neuron is not None and r is None and genes is None:
        result = evaluation.of_neurons(setting, neuron)
    else:
        raise InputError(
            "Give the network in one way: --neuron ANGLE,BIAS,BEND, or -r with --genes."
        )
    if picture and result.picture:
        output.plot(result.picture, picture)
    return result


@progress_bars()
def simulate(
    setting: Setting,
    r: Sizes,
    *,
    runs: Number = simulation.DEFAULT_RUNS,
    cap: Number | None = None,
    start: GenesLike | None = None,
    bound: str | None = None,
    operator: Sequence[OperatorLike] = (),
    seed: Number = 0,
    workers: Number | None = None,
    cluster: str | None = None,
    out: PathLike | None = None,
    ioh: PathLike | None = None,
) -> simulation.Simulation:
    """Measure runtimes. `operator` lists operators to compare, in place of the setting's."""
    folder, ioh_folder = output.results_folder(out), output.folder(ioh)
    if ioh_folder and required(setting).evaluation == "rounds":
        raise InputError("--ioh does not apply to rounds, which have no target. Drop it.")
    with Runner(seed, workers, cluster, folder) as runner:
        result = simulation.simulate(runner, _each(setting, operator), r, runs, cap, start, bound)
        if ioh_folder:
            output.write_all(ioh_folder, export.ioh_files(runner, result))
    if folder:
        output.write(folder / "runs.csv", manuscript.csv_text(export.run_rows(result)))
    output.save(result, folder)
    return result


def trace(
    setting: Setting,
    r: Number,
    *,
    run: Number = 0,
    cap: Number | None = None,
    start: GenesLike | None = None,
    seed: Number = 0,
    plot: PathLike | None = None,
) -> tracing.Trace:
    """Replay one run of `simulate` with the same setting, size and seed."""
    picture = output.plot_file(plot)
    with Runner(seed, workers=1) as runner:
        result = tracing.trace(runner, Instance.at(setting, r), run, cap, start)
    if picture:
        output.plot({"kind": "trace", **result.to_dict()}, picture)
    return result


@progress_bars()
def exact(
    setting: Setting,
    r: Sizes,
    *,
    rational: bool = False,
    bound: str | None = None,
    operator: Sequence[OperatorLike] = (),
    out: PathLike | None = None,
) -> markov.Exact:
    """Solve the Markov chain. Each row also has `times` and `distribution(steps)`."""
    folder = output.results_folder(out)
    result = markov.solve(_each(setting, operator), r, rational, bound)
    output.save(result, folder)
    return result


@progress_bars()
def drift(
    setting: Setting,
    r: Sizes,
    potential: FormulaLike,
    *,
    where: FormulaLike | None = None,
    at_least: str | None = None,
    samples: Number | None = None,
    points: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    cluster: str | None = None,
    out: PathLike | None = None,
) -> Drift:
    """The one-step drift of a potential: exact in every state, or estimated from `samples`.

    `potential` and `where` are expressions, or functions of a state. A state has `genes`, and the
    expressions' variables as attributes: `lambda state: 2 * state.X + state.Y`.
    """
    from neurodrift.checks.drift import exhaustive, question, sampled

    folder, asked = output.results_folder(out), question.Question.of(potential, where, at_least)
    if samples is None and (points is not None or cluster):
        raise InputError(
            "--points and --cluster apply only with --samples. Add that, or drop them."
        )
    with Runner(seed, workers, cluster) as runner:
        if samples is None:
            result = exhaustive.drift(setting, r, asked)
        else:
            result = sampled.drift(runner, setting, r, asked, samples, points)
    if at_least is not None and not any(row.states for row in result.rows):
        raise InputError(
            f"No state off the target meets --where {result.where}, so --at-least would check "
            "nothing. Widen the region."
        )
    output.save(result, folder)
    return result


def check_bound(
    data: PathLike,
    bound: str,
    *,
    size: str | None = None,
    time: str | None = None,
    target: Number | None = None,
    out: PathLike | None = None,
) -> data_bound.BoundCheck:
    """Hold the runs in a CSV file, or in an IOHexperimenter folder, against a bound."""
    folder = output.results_folder(out)
    result = data_bound.check(values.path(data, "The data"), bound, size, time, target)
    output.save(result, folder)
    return result


@progress_bars()
def check_operator(
    operator: OperatorLike,
    setting: Setting = _DEFAULT,
    r: Sizes | None = None,
    *,
    bound: str | None = None,
    baseline: PathLike | None = None,
    update: bool = False,
    seed: Number = 0,
    workers: Number | None = None,
    cluster: str | None = None,
    out: PathLike | None = None,
) -> OperatorCheck:
    """Check that an operator is sound, and no slower than its baseline, which `update` writes."""
    if update and baseline is None:
        raise InputError("--update has no file to write. Add --baseline FILE.")
    folder, written = output.results_folder(out), output.file(baseline) if update else None
    if written and written.exists():
        recorded = [row.r for row in baselines.read(written)[1]]  # and it is ours to replace
        r = recorded if r is None else r
    with Runner(seed, workers, cluster, folder) as runner:
        held_against = None if update or baseline is None else values.path(baseline, "The baseline")
        examination = Examination(runner, _each(setting, [operator])[0], r, bound, held_against)
        result = examination.result(with_baseline_text=update)
    if written and result.baseline_text:
        output.write(written, result.baseline_text)
    output.save(result, folder)
    return result


@progress_bars()
def report(folder: PathLike) -> Path:
    """Render a folder's stored results again, and return the path of the HTML report."""
    path = values.path(folder, "The results folder")
    path = path.parent if path.name == output.RESULTS_NAME else path
    data = output.read_results(path)
    output.folder(path)
    try:
        contents = output.rendered(data)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"its content is not as neurodrift writes it ({type(error).__name__}: {error})"
        raise files.damaged(path / output.RESULTS_NAME, "results file", cause) from error
    output.write_all(path, contents)
    return path / "report.html"


def _each(setting: Setting, operators: Sequence[OperatorLike]) -> list[Setting]:
    listed: Any = operators if isinstance(operators, list | tuple) else [operators]
    base = required(setting)
    return [dataclasses.replace(base, operator=each) for each in listed] or [base]


def _paths(given: PathLike | Iterable[PathLike]) -> list[Path]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return [Path(path) for path in (given if several else [given])]  # type: ignore[arg-type, union-attr]
