"""What a command writes: its results with their report, an export, or one picture."""

import json
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from neurodrift import writing
from neurodrift.checks.options.shared import PathLike
from neurodrift.checks.results import FORMAT, Result
from neurodrift.checks.runtimes.run_table import run_rows
from neurodrift.checks.runtimes.simulate import Simulation
from neurodrift.checks.unfinished import UnfinishedError
from neurodrift.folder import Folder
from neurodrift.impl.errors import InputError, StorageError
from neurodrift.model import progress
from neurodrift.model.runs.pool import Death, Pool
from neurodrift.model.runs.runner import cores
from neurodrift.model.text import files, values
from neurodrift.reports import manuscript
from neurodrift.reports.document import slug

RESULTS_NAME, RUNS_NAME = "results.json", "runs.csv"
_PAGES, _DRAWN, _QUERIES = ("report.html", "report.md"), ("tables", "figures"), "proofs/*/*.smt2"
_FIGURES_PER_WORKER = 8  # fewer would not repay its imports
_PICTURE_FORMATS = (".png", ".svg", ".pdf")


def results_folder(
    given: PathLike | None, command: str, claims: Collection[str] = ()
) -> Folder | None:
    """The folder, once it is clear that the command can write its files for these claims there."""
    if given is None:
        return None
    folder = Folder(given)
    if (folder.path / RESULTS_NAME).exists():
        read_results(folder.path)  # another program's folder, or a newer release's, is refused
    folder.require_writable(_PAGES)
    if command == "simulate":
        folder.require_writable([RUNS_NAME])
    for name in _DRAWN:
        writing.writable_folder(folder.path / name)
    if (folder.path / "proofs").exists():
        for id in claims:
            writing.writable_folder(folder.path / "proofs" / slug(id))
    return folder


def require_apart(inputs: Sequence[Path], folder: Folder | None) -> None:
    """Refuse to read a table that the new report in this folder would replace."""
    if folder is None:
        return
    for path in inputs:
        if Path(os.path.realpath(path)).parent == (folder.path / "tables").resolve():
            raise InputError(
                f"The report in {folder.path} would replace {path}, which holds the data. Choose "
                "another folder for `out`."
            )


def export_folder(given: PathLike | None, paths: Sequence[str]) -> Folder | None:
    if given is None:
        return None
    folder = Folder(given)
    folder.require_writable(paths)
    return folder


def plot_file(given: PathLike | None) -> Path | None:
    if given is None:
        return None
    path = writing.writable_file(given)
    values.choice(path.suffix, f"picture format of {path}:", _PICTURE_FORMATS)
    return path


def read_results(path: Path) -> dict[str, Any]:
    content = files.read_json(path / RESULTS_NAME, "results file", FORMAT)
    if "command" not in content:
        raise files.damaged(path / RESULTS_NAME, "results file", "neurodrift did not write it")
    return content


@contextmanager
def saving_unfinished(folder: Folder | None, workers: int | None = None) -> Iterator[None]:
    """If the block is refused after some rows, save those before the error goes on."""
    try:
        yield
    except UnfinishedError as error:
        try:
            save(error.result, folder, workers, keep_earlier=True)
        except StorageError as failure:
            refusal = InputError(f"{error.refusal} {failure}")
            raise UnfinishedError(refusal, error.so_far) from failure
        raise


def save(
    result: Result, folder: Folder | None, workers: int | None = None, *, keep_earlier: bool = False
) -> None:
    """Write the result and its report. With `keep_earlier`, an earlier result is moved aside."""
    if folder is None:
        return
    if isinstance(result, Simulation):  # the run store may lack the runs of an earlier file
        folder.write([(RUNS_NAME, manuscript.csv_text(run_rows(result)))], keep_earlier=True)
    data = result.to_dict()
    text = json.dumps(data, allow_nan=False) + "\n"
    folder.write([(RESULTS_NAME, text)], keep_earlier=keep_earlier)
    queries = {
        f"proofs/{slug(id)}/{name}": query
        for id, asked in result.solver_queries()
        for name, query in asked
    }
    folder.write(queries.items())
    folder.drop(name for name in folder.names(_QUERIES) if name not in queries)
    _replace_report(folder, rendered(data, workers))


def save_report(path: Path, contents: Mapping[str, str | bytes]) -> None:
    folder = Folder(path)
    folder.require_writable(contents)
    _replace_report(folder, contents)


def rendered(data: Mapping[str, Any], workers: int | None = None) -> dict[str, str | bytes]:
    from neurodrift.reports import bundle  # slow to import

    return dict(bundle.files(data, partial(_drawn, workers or cores())))


def plot(picture: Mapping[str, Any], path: Path) -> None:
    from neurodrift.reports import figures

    (image,) = figures.render(picture, [path.suffix[1:].lower()]).values()
    Folder(path.parent).write([(path.name, image)])


def _replace_report(folder: Folder, contents: Mapping[str, str | bytes]) -> None:
    folder.write(contents.items())
    present = [name for kind in _DRAWN for name in folder.names(f"{kind}/*")]
    folder.drop(name for name in present if name not in contents)


def _drawn(workers: int, draw: Callable[[Any], Any], pictures: Sequence[Any]) -> list[Any]:
    size, drawn = min(workers, len(pictures) // _FIGURES_PER_WORKER), {}
    with Pool(size, workers) as pool, progress.task("Drawing the report", len(pictures)) as advance:
        for index, images in (
            pool.map(draw, pictures) if size > 1 else enumerate(map(draw, pictures))
        ):
            if isinstance(images, Death):
                raise StorageError(
                    f"A process that drew figures ended with the status {images.status}. The "
                    "results are saved, and the command report draws them again."
                )
            drawn[index] = images
            advance(1)
    return [drawn[index] for index in range(len(pictures))]
