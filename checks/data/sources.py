"""Whatever a user gives as data, as tables of text. So one reader serves files and objects."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from neurodrift.checks.data import ioh, numbers, shapes, table
from neurodrift.checks.data.table import Table
from neurodrift.impl.errors import InputError
from neurodrift.model.text import files, values


@runtime_checkable
class Frame(Protocol):
    """A DataFrame."""

    def to_csv(self) -> str: ...


Source = str | os.PathLike[str] | Frame | Mapping[Any, Any]
DataLike = Source | Sequence[Source]


def read(
    data: DataLike, size: str | None, time: str | None, target: object
) -> tuple[str, list[Table]]:
    """A short name for all the data, and their tables."""
    sources: list[Any] = list(data) if isinstance(data, list | tuple) else [data]
    if not sources:
        raise InputError("The list of data is empty. Give a file, a DataFrame or a mapping.")
    labels, tables, seen = [], [], set[Path]()
    logs: dict[Path, list[Path]] = {}
    for number, source in enumerate(sources, start=1):
        if isinstance(source, Mapping | Frame):
            kind = "mapping" if isinstance(source, Mapping) else "DataFrame"
            labels.append(f"{kind} {number}" if len(sources) > 1 else f"the {kind}")
            tables.append(_object(source, labels[-1], size, time))
            continue
        if not isinstance(source, str | os.PathLike):
            raise InputError(
                f"The data are of the type {type(source).__name__}. Give a path, a pandas "
                "DataFrame, a mapping from each size to its runtimes, or a list of those."
            )
        path = values.path(source, "The data")
        found = ioh.indices(path)
        own = {Path(os.path.realpath(each)) for each in found or [path]}
        if own & seen:
            raise InputError(f"{path} is given twice, which would count its runs twice. Drop one.")
        seen |= own
        labels.append("standard input" if source == "-" else path.name)
        if found:
            logs[path] = found
        elif source == "-":
            tables.append(_file(sys.stdin.buffer.read(), "<stdin>", size, time))
        elif path.is_dir():
            raise shapes.folder_error(path)
        else:
            tables.append(_file(files.read_bytes(path, "data file"), str(path), size, time))
    if logs and (size or time):
        raise InputError("`size` and `time` do not apply to an IOH folder. Drop them.")
    if logs:
        indices = [index for found in logs.values() for index in found]
        tables.append(ioh.read(indices, ", ".join(map(str, logs)), target))
    elif target is not None:
        raise InputError("`target` does not apply to a table. Use a success column instead.")
    more = f" and {len(labels) - 3} more" * (len(labels) > 3)
    return ", ".join(labels[:3]) + more, tables


def _file(content: bytes, name: str, size: str | None, time: str | None) -> Table:
    shapes.refuse_binary(content, name)
    text = files.decoded(content, f"The data file {name}")
    shapes.refuse_text(text, name)
    return table.read(text, name, size, time)


def _object(
    source: Frame | Mapping[Any, Any], name: str, size: str | None, time: str | None
) -> Table:
    if not isinstance(source, Mapping):
        found = table.read(source.to_csv(), name, size, time)
        found.lines, found.header_line = range(len(found.lines)), 0
        return found
    columns = {str(key): _cells(key, cells, name) for key, cells in source.items()}
    if all(map(numbers.is_number, columns)):
        sizes = [key for key, cells in columns.items() for _ in cells]
        times = [cell for cells in columns.values() for cell in cells]
        columns = {size or "n": sizes, time or "time": times}
    lengths = {len(cells) for cells in columns.values()}
    if len(lengths) > 1:
        raise InputError(
            f"The keys of {name} are not all sizes, and its lists differ in length, so they are "
            "not the columns of a table either. Give it like {16: [91, 78], 32: [240, 199]}."
        )
    return Table(name, columns, range(lengths.pop()))


def _cells(key: object, cells: object, name: str) -> list[str]:
    is_one = isinstance(cells, str | bytes | Mapping) or getattr(cells, "shape", None) == ()
    if isinstance(cells, Iterable) and not is_one and (found := list(map(str, cells))):
        return found
    raise InputError(
        f"In {name}, {values.shown(key)} has {values.shown(cells)}, which is no list of runtimes. "
        "Give every run's time, like {16: [91, 78], 32: [240, 199]}."
    )
