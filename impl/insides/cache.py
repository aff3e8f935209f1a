"""numba's cache on disk, made safe against damage and against processes that compile at once.

numba numbers a function's data files, so two processes can give one number to different code, and
a file that it cannot read is an error. Here a data file is named by the digest of its content, and
whatever cannot be read or written is compiled again.
"""

import hashlib
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core import caching, ccallback, sigutils

from neurodrift.impl.insides import require_members

require_members(caching.IndexDataCacheFile, "save", "load", "_load_index")
require_members(caching.FunctionCache, "save_overload")


class _Files(caching.IndexDataCacheFile):  # type: ignore[misc]
    def save(self, key: Any, data: Any) -> None:
        content = self._dump(data)
        name = self._name_of(content)
        with self._open_for_write(self._data_path(name)) as stream:
            stream.write(content)
        self._save_index(self._load_index() | {key: name})

    def load(self, key: Any) -> Any:
        if name := self._load_index().get(key):
            with suppress(OSError):
                content = Path(self._data_path(name)).read_bytes()
                if self._name_of(content) == name:
                    return pickle.loads(content)
        return None

    def _load_index(self) -> dict[Any, str]:
        with suppress(Exception):  # a damaged pickle can raise anything
            return dict(super()._load_index())
        return {}

    def _name_of(self, content: bytes) -> str:
        return str(self._data_name(int.from_bytes(hashlib.sha256(content).digest()[:8])))


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _Files(self.cache_path, self._impl.filename_base, stamp)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # such as a full disk
            super().save_overload(signature, compiled)


def enable(compilable: Any, function: Any) -> None:
    """For a numba dispatcher or C function that has not been compiled yet."""
    with suppress(RuntimeError):  # no folder to cache in
        compilable._cache = _Cache(function)


def c_function(function: Any, signature: str, options: dict[str, Any]) -> Any:
    """What `numba.cfunc` gives, but not compiled yet, so that `enable` can come first."""
    return ccallback.CFunc(function, sigutils.normalize_signature(signature), {}, options)
