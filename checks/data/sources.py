"""What a user may give as measured runtimes: one source, or a list of them.

A source is a file, `-` for standard input, a folder that IOHexperimenter wrote, a DataFrame, or a
mapping from each size to its runtimes or from names to columns.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from neurodrift.model.text import values


@runtime_checkable
class Frame(Protocol):
    """A DataFrame or a Series. This recognises one without importing pandas."""

    def to_csv(self) -> str: ...


Source = str | os.PathLike[str] | Frame | Mapping[Any, Any]
DataLike = Source | Sequence[Source]


def list_sources(data: DataLike) -> list[object]:
    """Return the sources as a list. Their types are not checked."""
    return list(data) if isinstance(data, list | tuple) else [data]


def paths_among(data: DataLike) -> list[Path]:
    """Return the files and folders among the sources."""
    paths = [source for source in list_sources(data) if isinstance(source, str | os.PathLike)]
    return [values.parse_path(path, "The data") for path in paths]
