"""Writes a file whole or not at all, and tells before the work whether that will be possible.

A file is first written as a hidden draft beside its place, and then renamed, which is atomic.
"""

import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from neurodrift.checks.options.shared import PathLike
from neurodrift.impl.errors import InputError, StorageError
from neurodrift.model.text import values

Content = str | bytes | Iterable[str]  # a large text may come in pieces


def writable_folder(folder: PathLike) -> Path:
    """Return the folder's path, or raise if files cannot be written there.

    The folder is not made yet, in case other input turns out bad.
    """
    path = values.parse_path(folder, "The output folder")
    with explain_write_errors(path):
        candidates = (path, *path.absolute().parents)
        nearest_existing = next(candidate for candidate in candidates if candidate.exists())
        if not nearest_existing.is_dir():
            raise InputError(
                f"{nearest_existing} is a file, so nothing can be written into it. Give a folder."
            )
        tempfile.TemporaryFile(dir=nearest_existing).close()  # a trial write
    return path


def writable_file(file: PathLike) -> Path:
    """Return the file's path, or raise if it cannot be written."""
    path = values.parse_path(file, "The output file")
    writable_folder(path.parent)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a file's name.")
    return path


def write(path: Path, content: Content) -> None:
    """Write the file, replacing any that is there."""
    with draft_of(path, content):
        pass


@contextmanager
def draft_of(path: Path, content: Content) -> Iterator[Path]:
    """Write the content to a draft and yield its path. If the block succeeds, it becomes `path`."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    pieces = [content] if isinstance(content, str | bytes) else content
    with explain_write_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as stream:
                for piece in pieces:
                    encoded = piece if isinstance(piece, bytes) else piece.encode(errors="replace")
                    stream.write(encoded)
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def move_aside(path: Path) -> Path:
    """Rename a file to NAME.earlier-1, or the next number that is free, and return that path.

    The new ending keeps it from whoever reads all the `*.csv` or `*.json` of a folder.
    """
    writable_file(path)
    number = 1
    while True:
        aside = path.with_name(f"{path.name}.earlier-{number}")
        try:
            aside.touch(exist_ok=False)  # so that no other command takes this name
        except FileExistsError:
            number += 1
        else:
            return path.replace(aside)


@contextmanager
def explain_write_errors(path: Path) -> Iterator[None]:
    """Turn an `OSError` in the block into a `StorageError`, a message for the user on this path."""
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"{path} cannot be written: {error.strerror}. Choose another place, or free some space."
        ) from None
