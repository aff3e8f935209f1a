"""Writes a file whole or not at all, and tells before the work whether that will be possible."""

import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from neurodrift.checks.options.shared import PathLike
from neurodrift.impl.errors import InputError, StorageError
from neurodrift.model.text import values

Content = str | bytes | Iterable[str]


def writable_folder(given: PathLike) -> Path:
    """Nothing is made yet, in case other input turns out bad."""
    path = values.path(given, "The output folder")
    with explained(path):
        existing = next(parent for parent in (path, *path.absolute().parents) if parent.exists())
        if not existing.is_dir():
            raise InputError(
                f"{existing} is a file, so nothing can be written into it. Give a folder."
            )
        tempfile.TemporaryFile(dir=existing).close()
    return path


def writable_file(given: PathLike) -> Path:
    path = values.path(given, "The output file")
    writable_folder(path.parent)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a file's name.")
    return path


def write(path: Path, content: Content) -> None:
    with drafted(path, content):
        pass


@contextmanager
def drafted(path: Path, content: Content) -> Iterator[Path]:
    """A file with this content, which takes the path's place when the block ends."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    pieces = [content] if isinstance(content, str | bytes) else content
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as stream:
                for piece in pieces:
                    stream.write(
                        piece if isinstance(piece, bytes) else piece.encode(errors="replace")
                    )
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
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"{path} cannot be written: {error.strerror}. Choose another place, or free some space."
        ) from None
