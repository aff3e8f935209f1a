"""The commands that check claims and operators, and the one that renders results again."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurodrift import output, writing
from neurodrift.checks import replay
from neurodrift.checks.operators import baseline as baselines
from neurodrift.checks.operators.examination import Examination, OperatorCheck
from neurodrift.impl.errors import InputError
from neurodrift.impl.operators import Mutation
from neurodrift.model import algorithms
from neurodrift.model.instance import Algorithm
from neurodrift.model.operators import OperatorLike
from neurodrift.model.papers import MAIN_PAPER, paper_folder
from neurodrift.model.process import Process
from neurodrift.model.runs.runner import Runner
from neurodrift.model.setting import Setting
from neurodrift.model.text import files, values
from neurodrift.model.text.values import Number, Sizes
from neurodrift.surroundings import command
from neurodrift.writing import PathLike

if TYPE_CHECKING:  # these need sympy and z3, which the other commands should not wait for
    from neurodrift.checks.claims.registry import ClaimList
    from neurodrift.checks.claims.verification import Verification

_DEFAULT = Setting()


@command()
def verify(
    ids: str | Iterable[str] = (),
    *,
    paper: str = MAIN_PAPER,
    profile: str = "standard",
    claims: PathLike | Iterable[PathLike] = (),
    strict: bool = False,
    seed: Number = 0,
    workers: Number | None = None,
    cluster: str | None = None,
    out: PathLike | None = None,
) -> Verification:
    """Check claims, and hold each verdict against what is expected of it.

    Args:
        ids: the claims' ids, or globs. By default, all.
        paper: the collection: "fww2024" for the GECCO paper, or "classics".
        profile: how hard to look: "quick", "standard" or "deep".
        claims: files or folders with claims of your own, which join the collection's.
        strict: whether an inconclusive claim fails, unless it is open.
        seed: it settles every run and sample.
        workers: how many cores to use. By default, all. Many claims or figures are shared out over
            worker processes, and with 1 everything stays in this process.
        cluster: the address of a Dask scheduler for the runs. The claims stay in this process.
        out: a folder for the report and the runs. Runs that it already has are not made again.

    >>> verify("lemma-3.2", profile="quick").claims[0].verdict
    'refuted'
    """
    from neurodrift.checks.claims import effort, verification

    level = values.choice(profile, "profile", effort.PROFILES)
    own = _paths(claims)
    chosen = _selected([ids] if isinstance(ids, str) else list(ids), paper, own)
    folder = output.results_folder(out, "verify", [claim.id for claim in chosen.loaded])
    sources = [replay.flags({"claims": path}) for path in own]
    sources += [replay.flags({"paper": paper})] * (paper != MAIN_PAPER)
    with Runner(seed, workers, cluster, folder.path if folder else None) as runner:
        runner.open()
        result = verification.verify(runner, level, chosen, strict, " ".join(sources))
    output.save(result, folder, runner.workers)
    return result


@command()
def claims(
    id: str | None = None, *, paper: str = MAIN_PAPER, claims: PathLike | Iterable[PathLike] = ()
) -> ClaimList:
    """List the claims, or explain some.

    Args:
        id: a claim's id, or a glob. By default, all.
        paper: the collection: "fww2024" for the GECCO paper, or "classics".
        claims: files or folders with claims of your own, which join the collection's.

    >>> [claim.id for claim in claims("lemma-3.2*").claims]
    ['lemma-3.2', 'lemma-3.2-corrected']
    """
    return _selected([id] if id else [], paper, _paths(claims))


@command()
def check_operator(
    operator: OperatorLike | Process,
    setting: Setting = _DEFAULT,
    r: Sizes | None = None,
    *,
    n: Sizes | None = None,
    bound: str | None = None,
    strict: bool = False,
    baseline: PathLike | None = None,
    update: bool = False,
    seed: Number = 0,
    workers: Number | None = None,
    cluster: str | None = None,
    out: PathLike | None = None,
) -> OperatorCheck:
    """Check that an operator, a mutation or a process is sound, and no slower than it was.

    Args:
        operator: what to check, or its "FILE.py:NAME".
        setting: in which to try an operator or a mutation.
        r: the sizes. By default the baseline's, or else a few small ones.
        n: another name for r.
        bound: an expression in r. The check fails if the means contradict it.
        strict: whether it also fails if the bound is inconclusive.
        baseline: a file of runtimes. The check fails if some size is slower.
        update: whether to write that file instead.
        seed: it settles every run.
        workers: how many threads to use. By default, one for each core.
        cluster: the address of a Dask scheduler to use in their place.
        out: a folder for the report and the runs.

    >>> check_operator(lambda step, r: step % 2 == 0, r=16).checks[-1].name
    'reachability'
    """
    if update and baseline is None:
        raise InputError("`update` has no file to write. Add `baseline`.")
    r = values.r_or_n(r, n, required=False)
    folder = output.results_folder(out, "operator check")
    written = writing.writable_file(baseline) if update and baseline is not None else None
    if written and written.exists():
        recorded = [row.r for row in baselines.read(written)[1]]  # and it is ours to replace
        r = recorded if r is None else r
    with Runner(seed, workers, cluster, folder.path if folder else None) as runner:
        held_against = None if update or baseline is None else values.path(baseline, "The baseline")
        examination = Examination(
            runner, examined(operator, setting), r, bound, held_against, strict
        )
        result = examination.result(with_baseline_text=update)
    if written and result.baseline_text:
        writing.write(written, result.baseline_text)
    output.save(result, folder, runner.workers)
    return result


@command()
def report(folder: PathLike) -> Path:
    """Render stored results again, and return the path of the HTML report.

    Args:
        folder: one that a command's `out` wrote.

    >>> import neurodrift
    >>> _ = neurodrift.exact(neurodrift.Setting(), 8, out="times")
    >>> report("times").name
    'report.html'
    """
    path = values.path(folder, "The results folder")
    path = path.parent if path.name == output.RESULTS_NAME else path
    data = output.read_results(path)
    writing.writable_folder(path)
    try:
        _add_citations(data.get("claims", ()))
        contents = output.rendered(data)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        cause = f"its content is not as neurodrift writes it ({type(error).__name__}: {error})"
        raise files.damaged(path / output.RESULTS_NAME, "results file", cause) from error
    output.save_report(path, contents)
    return path / "report.html"


def examined(operator: OperatorLike | Process, setting: Setting) -> Algorithm:
    """The process, or the setting with this operator."""
    found, base = algorithms.operator_or_process(operator), algorithms.required_setting(setting)
    if not isinstance(found, Process):
        named: Any = found if isinstance(found, Mutation) else operator
        return dataclasses.replace(base, operator=named)
    if unused := replay.changed_options(base):
        raise InputError(
            f"`{min(unused)}` does not apply to a process, which has its own. Drop it."
        )
    return found


def _selected(patterns: list[str], paper: str, own: list[Path]) -> ClaimList:
    from neurodrift.checks.claims import registry

    return registry.select(patterns, paper_folder(paper), own)


def _add_citations(outcomes: Iterable[dict[str, Any]]) -> None:
    """Results of the first release do not say which paper a claim belongs to."""
    if lacking := [outcome for outcome in outcomes if "citation" not in outcome]:
        citations = {claim.id: claim.citation for claim in claims().claims}
        for outcome in lacking:
            outcome["citation"] = citations.get(outcome["id"])


def _paths(given: PathLike | Iterable[PathLike]) -> list[Path]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return [Path(path) for path in (given if several else [given])]  # type: ignore[arg-type, union-attr]
