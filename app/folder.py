"""An output folder, in which a file is replaced or removed only if neurodrift wrote it.

A hidden file, the *ledger*, records what was written. It has a header with the number of its
format, and then lines with the SHA-256 and the name of a file. A line is appended before its file
appears, and none is removed. So neither an interruption nor a second command can make a file of
ours look foreign. New content is first written to a *draft*, which is then renamed.
"""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from neurodrift import writing
from neurodrift.checks.options.shared import PathLike
from neurodrift.impl.errors import StorageError
from neurodrift.writing import Content

LEDGER_NAME = ".neurodrift-files"
FORMAT = 1
_HEADER = f"neurodrift files {FORMAT}"
_BINARY_SUFFIXES = (".pdf", ".png")
_log = logging.getLogger(__name__)


class Folder:
    """A folder that a command writes into. A file is "ours" if the ledger has its content.

    Files are named by their paths relative to the folder, with forward slashes.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = writing.writable_folder(path)
        self._ledger = self.path / LEDGER_NAME
        self._entries = self._read_ledger()

    def names(self, glob: str) -> list[str]:
        """Return the names of the files that match this pattern, in order."""
        return sorted(path.relative_to(self.path).as_posix() for path in self.path.glob(glob))

    def require_writable(self, names: Iterable[str]) -> None:
        """Raise if some file of these names could not be written."""
        for name in names:
            writing.writable_file(self.path / name)

    def write(self, contents: Iterable[tuple[str, Content]], *, keep_earlier: bool = False) -> None:
        """Write each (name, content). A foreign file that is in the way is renamed, and so kept.

        An earlier file of ours is replaced. With `keep_earlier` it is renamed too, if it has a line
        that the new file lacks. A file that is empty, or equals the new one, is never kept.
        """
        moved_aside = []
        for name, content in contents:
            path = self.path / name
            with writing.draft_of(path, content) as draft:
                if self._must_be_kept(name, draft, keep_earlier):
                    moved_aside.append(writing.move_aside(path))
                self._record(name, draft)
        if moved_aside:
            _log.warning(_moved_aside_note(moved_aside))

    def drop(self, names: Iterable[str]) -> None:
        """Remove those of these files that are ours, and any subfolder that this empties."""
        for name in names:
            if not self._is_ours(name):
                continue
            path = self.path / name
            with writing.explain_write_errors(path):
                path.unlink(missing_ok=True)
            for parent in path.relative_to(self.path).parents[:-1]:
                with suppress(OSError):  # it still has other files
                    (self.path / parent).rmdir()

    def _must_be_kept(self, name: str, draft: Path, keep_earlier: bool) -> bool:
        """Return whether something would be lost if the draft replaced the file of this name."""
        path = self.path / name
        if not _is_plain_file(path):
            return os.path.lexists(path)
        if path.stat().st_size == 0:  # an empty file, such as a placeholder from `mkstemp`
            return False
        if not self._is_ours(name):
            return _ledger_entry(path, name) != _ledger_entry(draft, name)
        return keep_earlier and not _has_every_line(draft, path)

    def _is_ours(self, name: str) -> bool:
        """Return whether the file is just as a command wrote it."""
        path = self.path / name
        if not _is_plain_file(path):
            return False
        entry = _ledger_entry(path, name)
        if entry not in self._entries:
            self._entries |= self._read_ledger()  # another command may have written it just now
        return entry in self._entries

    def _record(self, name: str, draft: Path) -> None:
        """Add the draft's content to the ledger, under the name that it is about to get."""
        entry = _ledger_entry(draft, name)
        if entry in self._entries:
            return
        with self._ledger.open("ab") as ledger:
            header = "" if ledger.tell() else f"\n{_HEADER}"
            # The line break comes first, in case a full disk cut the last line short.
            ledger.write(f"{header}\n{entry}".encode(errors="replace"))
        self._entries.add(entry)

    def _read_ledger(self) -> set[str]:
        """Return the ledger's lines, or raise if it is not of the format that we know."""
        with writing.explain_write_errors(self._ledger):
            content = self._ledger.read_bytes() if self._ledger.exists() else b""
        lines = content.decode(errors="replace").strip().splitlines()
        if lines and lines[0] != _HEADER:
            raise StorageError(
                f"{self._ledger} is damaged, or has a newer format than {FORMAT}. It is left as it "
                "is. Upgrade neurodrift, or choose another folder."
            )
        return set(lines)


def _is_plain_file(path: Path) -> bool:
    """Return whether the path is a readable file, and no link to one."""
    return path.is_file() and not path.is_symlink() and os.access(path, os.R_OK)


def _ledger_entry(path: Path, name: str) -> str:
    """Return the ledger's line for the content of this file, under this name."""
    digest = hashlib.sha256()
    if name.lower().endswith(_BINARY_SUFFIXES):
        digest.update(path.read_bytes())
    else:
        for line in _lines(path):
            digest.update(line)
    return f"{digest.hexdigest()} {name}"


def _lines(path: Path) -> Iterator[bytes]:
    """Yield a text file's lines, with LF for the CRLF that a checkout on Windows gives them."""
    with path.open("rb") as stream:
        for line in stream:
            yield line.replace(b"\r\n", b"\n")


def _has_every_line(new_file: Path, old_file: Path) -> bool:
    """Return whether the new file has the old one's lines in order, with any more between them."""
    remaining_lines = _lines(new_file)  # each search goes on where the last one ended
    return all(line in remaining_lines for line in _lines(old_file))


def _moved_aside_note(moved: list[Path]) -> str:
    note = f"A file that would have been overwritten is kept as {moved[0]}."
    if len(moved) > 1:
        note += f" The same goes for {len(moved) - 1} more, such as {moved[-1]}."
    return note
