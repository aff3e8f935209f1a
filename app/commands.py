"""The commands, each of which calls one function of the Python API."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Annotated, Any

import typer

import neurodrift
from neurodrift import options as o
from neurodrift.options import flag, given, text, with_setting

_PIPE_CLOSED = 141  # as for any program that SIGPIPE ends
_STYLE: dict[str, Any] = {"no_args_is_help": True, "rich_markup_mode": None}
app = typer.Typer(
    help="Checks the runtime analysis of neuroevolution (Fischer, Warwicker and Witt, GECCO 2024).",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    **_STYLE,
)
operator_app = typer.Typer(
    help="Work with operators, mutations and processes of your own.", **_STYLE
)
app.add_typer(operator_app, name="operator")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version  # slow to import

        _print(f"neurodrift {version('neurodrift')}")
        raise typer.Exit


@app.callback()
def _options_before_a_command(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Show the version and exit.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    pass


@app.command(cls=o.Command)
def verify(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Or globs.")] = None,
    paper: o.Paper = None,
    profile: Annotated[str | None, text("NAME", "quick, standard (default) or deep.")] = None,
    claims: o.ClaimFiles = None,
    strict: Annotated[
        bool, flag("--strict", "Fail on an inconclusive claim, unless open.")
    ] = False,
    out: Annotated[str, text("DIR", "Where the report goes. Default: results.")] = "results",
    as_json: o.Json = False,
    seed: o.Seed = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
) -> None:
    """Check a paper's claims, and write a report."""
    options = given(
        ids=ids, paper=paper, profile=profile, claims=claims, seed=seed, workers=workers
    )
    _show(
        lambda: neurodrift.verify(strict=strict, cluster=cluster, out=out, **options), as_json, out
    )


@app.command(cls=o.Command)
def claims(
    id: Annotated[str | None, typer.Argument(metavar="[ID]", help="Or a glob.")] = None,
    paper: o.Paper = None,
    claims: o.ClaimFiles = None,
    as_json: o.Json = False,
) -> None:
    """List the claims, or explain one."""
    _show(lambda: neurodrift.claims(id, **given(paper=paper, claims=claims)), as_json)


@app.command(cls=o.Command)
@with_setting
def fitness(
    setting: "neurodrift.Setting",
    neuron: Annotated[list[str] | None, text("ANGLE,BIAS,BEND", "E.g. pi/4,0,pi/4.")] = None,
    r: o.Size = None,
    genes: Annotated[str | None, text("LIST", "The free genes, e.g. 3,1.")] = None,
    plot: o.Plot = None,
    as_json: o.Json = False,
) -> None:
    """The exact fitness of real neurons, or of genes."""
    _show(lambda: neurodrift.fitness(setting, r, genes, neuron=neuron, plot=plot), as_json)


@app.command(cls=o.Command)
@with_setting
def simulate(
    setting: Any,
    operators: list[str],
    r: o.Sizes,
    runs: Annotated[str | None, text("N", "At each size. Default: 300.")] = None,
    cap: o.Cap = None,
    start: o.Start = None,
    bound: o.Bound = None,
    quantile: o.Quantile = None,
    fit: o.Fit = False,
    strict: o.Strict = False,
    sweep: o.Sweep = None,
    at: o.At = None,
    ioh: Annotated[str | None, text("DIR", "Write the runs in IOHprofiler's format.")] = None,
    out: o.Out = None,
    as_json: o.Json = False,
    seed: o.Seed = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
) -> None:
    """Measure runtimes by Monte Carlo."""
    options = given(runs=runs, cap=cap, start=start, sweep=sweep, at=at, ioh=ioh, out=out)
    options |= given(bound=bound, quantile=quantile, fit=fit, strict=strict)
    options |= given(seed=seed, workers=workers, cluster=cluster)
    _show(lambda: neurodrift.simulate(setting, r, operator=operators, **options), as_json, out)


@app.command(cls=o.Command)
@with_setting
def trace(
    setting: Any,
    r: Annotated[str, text("R", "The size.", "-r", "-n")],
    run: Annotated[str | None, text("I", "Which run, from 0 (default).")] = None,
    cap: o.Cap = None,
    start: o.Start = None,
    plot: o.Plot = None,
    as_json: o.Json = False,
    seed: o.Seed = None,
) -> None:
    """Replay one run of a simulation, move by move."""
    options = given(run=run, cap=cap, start=start, plot=plot, seed=seed)
    _show(lambda: neurodrift.trace(setting, r, **options), as_json)


@app.command(cls=o.Command)
@with_setting
def exact(
    setting: Any,
    operators: list[str],
    r: o.Sizes,
    rational: Annotated[bool, flag("--rational", "Also the mean as a fraction.")] = False,
    bound: o.Bound = None,
    quantile: o.Quantile = None,
    fit: o.Fit = False,
    strict: o.Strict = False,
    sweep: o.Sweep = None,
    at: o.At = None,
    out: o.Out = None,
    as_json: o.Json = False,
) -> None:
    """Compute runtimes from the Markov chain."""
    options = given(rational=rational, operator=operators, sweep=sweep, at=at, out=out)
    options |= given(bound=bound, quantile=quantile, fit=fit, strict=strict)
    _show(lambda: neurodrift.exact(setting, r, **options), as_json, out)


@app.command(cls=o.Command)
@with_setting
def drift(
    setting: Any,
    r: o.Sizes,
    potential: Annotated[str | None, text("EXPR", "In X, Y, f, ..., or your variables.")] = None,
    find: Annotated[
        str | None, text("TERMS", "Combine these best, e.g. 'X, Y, max(X, Y)'.")
    ] = None,
    where: Annotated[str | None, text("EXPR", "Only these states, e.g. 'f > 1 - c'.")] = None,
    at_least: Annotated[str | None, text("EXPR", "The drift to check, e.g. 'Z/(4H)'.")] = None,
    prove: Annotated[bool, flag("--prove", "Try to prove --at-least for every r.")] = False,
    at: o.At = None,
    samples: Annotated[str | None, text("N", "Estimate it from N iterations a state.")] = None,
    points: Annotated[str | None, text("EXPR", "Online: points seen. Default: 6 ln(r)^2.")] = None,
    out: o.Out = None,
    as_json: o.Json = False,
    seed: o.Seed = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
) -> None:
    """The one-step drift of a potential, in every state or sampled."""
    options = given(where=where, at_least=at_least, samples=samples, points=points, out=out)
    options |= given(find=find, prove=prove, at=at, seed=seed, workers=workers, cluster=cluster)
    _show(lambda: neurodrift.drift(setting, r, potential, **options), as_json, out)


@app.command(cls=o.Command)
def bound(
    data: o.Data,
    bound: o.Bound = None,
    quantile: o.Quantile = None,
    fit: o.Fit = False,
    strict: o.Strict = False,
    size: o.Column = None,
    time: o.Column = None,
    finished: o.Finished = None,
    censored: o.Censored = None,
    budget: o.Budget = None,
    by: o.By = None,
    target: o.Target = None,
    out: o.Out = None,
    as_json: o.Json = False,
) -> None:
    """Hold anyone's measured runtimes against a bound, or find their order."""
    options = given(size=size, time=time, by=by, target=target, out=out)
    options |= given(finished=finished, censored=censored, budget=budget)
    options |= given(quantile=quantile, fit=fit, strict=strict)
    _show(lambda: neurodrift.check_bound(data, bound, **options), as_json, out)


@app.command(cls=o.Command)
@with_setting
def conform(
    setting: Any,
    data: o.Data,
    size: o.Column = None,
    time: o.Column = None,
    finished: o.Finished = None,
    censored: o.Censored = None,
    budget: o.Budget = None,
    by: o.By = None,
    target: o.Target = None,
    cap: Annotated[str | None, text("N", "Most iterations of our runs. Default: 10^7.")] = None,
    out: o.Out = None,
    as_json: o.Json = False,
    seed: o.Seed = None,
    workers: o.Workers = None,
) -> None:
    """Test another implementation's runtimes against the law of T."""
    options = given(size=size, time=time, by=by, target=target, cap=cap, out=out)
    options |= given(finished=finished, censored=censored, budget=budget)
    options |= given(seed=seed, workers=workers)
    _show(lambda: neurodrift.conform(data, setting, **options), as_json, out)


@operator_app.command(cls=o.Command)
@with_setting
def check(
    setting: Any,
    operator: Annotated[
        str | None, typer.Argument(metavar="OPERATOR", help="FILE.py:NAME, or built in.")
    ] = None,
    r: o.SomeSizes = None,
    bound: o.Bound = None,
    strict: o.Strict = False,
    baseline: Annotated[str | None, text("FILE", "Fail if slower than this record.")] = None,
    update: Annotated[bool, flag("--update", "Write the baseline instead.")] = False,
    out: o.Out = None,
    as_json: o.Json = False,
    seed: o.Seed = None,
    workers: o.Workers = None,
    cluster: o.Cluster = None,
) -> None:
    """Check that an operator, a mutation or a process is sound, and no slower than it was."""
    options = given(bound=bound, strict=strict, baseline=baseline, update=update, out=out)
    options |= given(seed=seed, workers=workers, cluster=cluster)
    subjects = [operator] * bool(operator)
    if isinstance(setting, list):
        subjects, setting = subjects + setting, neurodrift.Setting()
    if len(subjects) != 1:
        raise neurodrift.InputError("Name one operator, mutation or process to check.")
    _show(lambda: neurodrift.check_operator(str(*subjects), setting, r, **options), as_json, out)


@app.command(cls=o.Command)
def report(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="Written by verify or --out.")],
    as_json: o.Json = False,
) -> None:
    """Render stored results again, without computing."""
    from neurodrift.checks.results import envelope  # --help does without numpy

    path = neurodrift.report(folder)
    _print(json.dumps(envelope("report") | {"report": str(path)}) if as_json else f"Report: {path}")


def _show(compute: Callable[[], Any], as_json: bool, out: str | None = None) -> None:
    from neurodrift.checks.unfinished import UnfinishedError  # --help does without numpy

    try:
        with redirect_stdout(sys.stderr):  # what a user's code prints is not the result
            result = compute()
    except UnfinishedError as error:
        _print_result(error.result, as_json)
        _print_notes(error.so_far.notes)
        raise
    _print_result(result, as_json)
    _print_notes(result.notes)
    if out:
        print(f"Report: {os.path.join(out, 'report.html')}", file=sys.stderr)
    raise typer.Exit(int(result.failed))


def _print_result(result: Any, as_json: bool) -> None:
    if as_json:
        _print(json.dumps(result.to_dict(), allow_nan=False))
    else:
        text = str(replace(_with_worded_reasons(result), notes=()))
        # Only an operator's checks give advice in the body. Elsewhere backticks are a user's own.
        _print(worded(text) if result.command == "operator check" else text)


def _print_notes(notes: tuple[str, ...]) -> None:
    for note in notes:
        print(f"Note: {worded(note)}", file=sys.stderr)


def _with_worded_reasons(result: Any) -> Any:
    """A verdict that `bound` withholds names the option that settles it."""
    if result.command != "bound":
        return result
    growths = [replace(growth, reason=worded(growth.reason)) for growth in result.growths]
    fits = [replace(fit, reason=worded(fit.reason)) for fit in result.fits]
    return replace(result, growths=growths, fits=fits)


def _print(text: str) -> None:
    try:
        print(text, flush=True)
    except BrokenPipeError:  # typer would exit with 1, which says that a check failed
        raise typer.Exit(_PIPE_CLOSED) from None
    except OSError as error:
        raise neurodrift.InputError(
            f"Standard output cannot be written: {error.strerror}. Send it to another place."
        ) from None


def worded(message: object) -> str:
    return o.as_flags(str(message), typer.main.get_command(app))
