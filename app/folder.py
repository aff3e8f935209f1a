"""An output folder, in which only what neurodrift wrote is replaced or removed.

Its ledger has format 1: a header, and then lines with the SHA-256 and the name of a file that was
written. A line is appended before its file appears, and none is removed. So neither an interruption
nor a second command can make a file of ours look foreign.
"""

import hashlib
import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from neurodrift import released, writing
from neurodrift.impl.errors import StorageError
from neurodrift.writing import Content, PathLike

LEDGER_NAME, FORMAT = ".neurodrift-files", 1
_HEADER = "neurodrift files"


class Folder:
    def __init__(self, given: PathLike, claims: Iterable[str] = ()) -> None:
        self.path = writing.writable_folder(given)
        self._ledger = self.path / LEDGER_NAME
        names = () if self._ledger.exists() else released.files_in(self.path, claims)
        self._adopted = {_line(self.path / name, name) for name in names} - {""}
        self._known = self._adopted | self._read()

    def names(self, glob: str, pattern: str = ".*") -> list[str]:
        found = (path.relative_to(self.path).as_posix() for path in self.path.glob(glob))
        return sorted(name for name in found if re.fullmatch(pattern, name))

    def require_ours(self, names: Collection[str]) -> None:
        """Raise if anything else has one of these names."""
        for parent in {(self.path / name).parent for name in names}:
            writing.writable_folder(parent)
        present = (name for name in names if os.path.lexists(self.path / name))
        if foreign := [self.path / name for name in present if not self._is_ours(name)]:
            raise writing.in_the_way(foreign)

    def write(self, contents: Iterable[tuple[str, Content]]) -> None:
        for name, content in contents:
            if os.path.lexists(self.path / name) and not self._is_ours(name):
                raise writing.in_the_way([self.path / name])  # it came during the work
            writing.write(self.path / name, content, partial(self._record, name))

    def drop(self, names: Iterable[str]) -> None:
        """Remove those that are ours, and any folder that this empties."""
        for path in (self.path / name for name in names if self._is_ours(name)):
            with writing.explained(path):
                path.unlink(missing_ok=True)
            for parent in path.relative_to(self.path).parents[:-1]:
                with suppress(OSError):
                    (self.path / parent).rmdir()

    def _is_ours(self, name: str) -> bool:
        line = _line(self.path / name, name)
        if line not in self._known:
            self._known |= self._read()  # another command may have written it just now
        return line in self._known

    def _record(self, name: str, draft: Path) -> None:
        line = _line(draft, name)
        if self._adopted or line not in self._known:
            with self._ledger.open("ab") as ledger:
                header = [] if ledger.tell() else [f"{_HEADER} {FORMAT}"]
                # The break comes first, in case a full disk cut the last line short.
                lines = [*header, *sorted(self._adopted), line]
                ledger.write("".join(f"\n{each}" for each in lines).encode())
            self._known.add(line)
            self._adopted = set()

    def _read(self) -> set[str]:
        with writing.explained(self._ledger):
            content = self._ledger.read_bytes() if self._ledger.exists() else b""
        lines = content.decode(errors="replace").strip().splitlines()
        if lines and lines[0] != f"{_HEADER} {FORMAT}":
            raise StorageError(
                f"{self._ledger} is damaged, or has a newer format than {FORMAT}. It is left as it "
                "is. Upgrade neurodrift, or choose another folder."
            )
        return set(lines)


def _line(path: Path, name: str) -> str:
    """Empty if it is no plain file that can be read."""
    if path.is_file() and not path.is_symlink():
        with suppress(OSError), path.open("rb") as stream:
            return f"{hashlib.file_digest(stream, 'sha256').hexdigest()} {name}"
    return ""
