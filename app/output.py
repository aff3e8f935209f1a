"""What a command writes: its results with their report, an export, or one picture."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from neurodrift import released, writing
from neurodrift.checks.results import FORMAT, Result
from neurodrift.folder import Folder
from neurodrift.impl.errors import StorageError
from neurodrift.model import progress
from neurodrift.model.runs.pool import Death, Pool
from neurodrift.model.runs.runner import cores
from neurodrift.model.text import files, values
from neurodrift.reports import names
from neurodrift.reports.document import slug
from neurodrift.writing import PathLike

RESULTS_NAME, RUNS_NAME = "results.json", "runs.csv"
_PAGES, _DRAWN, _QUERIES = ("report.html", "report.md"), ("tables", "figures"), "proofs/*/*.smt2"
_FIGURES_PER_WORKER = 8  # fewer would not repay its imports
_MARKS = {  # as reports/figures.py signs a picture
    ".png": b"Software\0neurodrift",
    ".svg": b"<dc:title>neurodrift</dc:title>",
    ".pdf": b"/Creator (neurodrift)",
}


def results_folder(
    given: PathLike | None, command: str, claims: Collection[str] = ()
) -> Folder | None:
    """It is refused if anything foreign has a name that the command may write for these claims."""
    if given is None:
        return None
    folder = Folder(given, claims)
    if (folder.path / RESULTS_NAME).exists():
        read_results(folder.path)  # it says more about another program's file, or a newer format
    for name in _DRAWN:
        writing.writable_folder(folder.path / name)
    taken = [RESULTS_NAME, *_PAGES, *folder.names("*/*", names.of_command(command, claims))]
    if command == "simulate":
        taken.append(RUNS_NAME)
    for id in claims:
        if (folder.path / "proofs").exists():
            writing.writable_folder(folder.path / "proofs" / slug(id))
        taken += folder.names(f"proofs/{slug(id)}/*.smt2")
    folder.require_ours(taken)
    return folder


def export_folder(given: PathLike | None, paths: Sequence[str]) -> Folder | None:
    if given is None:
        return None
    folder = Folder(given)
    folder.require_ours(paths)
    return folder


def plot_file(given: PathLike | None) -> Path | None:
    if given is None:
        return None
    path = writing.writable_file(given)
    suffix = values.choice(path.suffix, f"picture format of {path}:", _MARKS)
    # An empty file holds nothing to lose, and is what `mkstemp` hands out.
    content = files.read_bytes(path, "picture") if path.exists() else b""
    if content and _MARKS[suffix] not in content and not released.is_picture(content, suffix):
        raise writing.in_the_way([path])
    return path


def read_results(path: Path) -> dict[str, Any]:
    content = files.read_json(path / RESULTS_NAME, "results file", FORMAT)
    if "command" not in content:
        raise files.damaged(path / RESULTS_NAME, "results file", "neurodrift did not write it")
    return content


def save(result: Result, folder: Folder | None, workers: int | None = None) -> None:
    if folder:
        data = result.to_dict()
        folder.write([(RESULTS_NAME, json.dumps(data, allow_nan=False) + "\n")])
        queries = {
            f"proofs/{slug(id)}/{name}": query
            for id, own in result.solver_queries()
            for name, query in own
        }
        folder.write(queries.items())
        folder.drop(name for name in folder.names(_QUERIES) if name not in queries)
        _replace_report(folder, rendered(data, workers))


def save_report(path: Path, contents: Mapping[str, str | bytes]) -> None:
    folder = Folder(path)
    folder.require_ours(contents)
    _replace_report(folder, contents)


def rendered(data: Mapping[str, Any], workers: int | None = None) -> dict[str, str | bytes]:
    from neurodrift.reports import bundle  # slow to import

    return dict(bundle.files(data, partial(_drawn, workers or cores())))


def plot(picture: Mapping[str, Any], path: Path) -> None:
    from neurodrift.reports import figures

    (image,) = figures.render(picture, [path.suffix[1:].lower()]).values()
    writing.write(path, image)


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
