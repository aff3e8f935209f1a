"""Writes a file whole or not at all, and tells before the work whether that will be possible."""

import os
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from neurodrift.impl.errors import InputError, StorageError
from neurodrift.model.text import values

PathLike = str | os.PathLike[str]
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


def write(path: Path, content: Content, when_drafted: Callable[[Path], None] | None = None) -> None:
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as stream:
                for piece in [content] if isinstance(content, str | bytes) else content:
                    stream.write(
                        piece if isinstance(piece, bytes) else piece.encode(errors="replace")
                    )
            if when_drafted:
                when_drafted(draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def in_the_way(paths: list[Path]) -> StorageError:
    others = f" The same goes for {len(paths) - 1} more, such as {paths[-1]}." * (len(paths) > 1)
    return StorageError(
        f"{paths[0]} is in the way: neurodrift did not write it, or it was edited since.{others} "
        "It is left as it is. Move it away, or choose another place."
    )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"{path} cannot be written: {error.strerror}. Choose another place, or free some space."
        ) from None
