"""Whatever a user gives as data, as tables of text. So one reader serves files and objects."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from neurodrift.checks.data import ioh, names, numbers, shapes, table
from neurodrift.checks.data.choices import Choices
from neurodrift.checks.data.table import Role, Table
from neurodrift.impl.errors import InputError
from neurodrift.model.text import files, values


@runtime_checkable
class Frame(Protocol):
    """A DataFrame."""

    def to_csv(self) -> str: ...


Source = str | os.PathLike[str] | Frame | Mapping[Any, Any]
DataLike = Source | Sequence[Source]


_EXPORT_ROLES = {
    "operator": Role.LABEL,
    "r": Role.SIZE,
    "run": Role.DETAIL,
    "time": Role.TIME,
    "censored": Role.CENSORED,
}
_MOST_NAMED = 3


def read(data: DataLike, choices: Choices) -> tuple[str, list[Table]]:
    """A short name for all the data, and their tables."""
    sources: list[Any] = list(data) if isinstance(data, list | tuple) else [data]
    if not sources:
        raise InputError("The list of data is empty. Give a file, a DataFrame or a mapping.")
    labels: list[str] = []
    tables: list[Table] = []
    seen: set[str] = set()
    logs: dict[Path, list[Path]] = {}
    for number, source in enumerate(sources, start=1):
        if isinstance(source, Mapping | Frame):
            kind = "mapping" if isinstance(source, Mapping) else "DataFrame"
            labels.append(f"{kind} {number}" if len(sources) > 1 else f"the {kind}")
            tables.append(_object(source, labels[-1], choices))
            continue
        if not isinstance(source, str | os.PathLike):
            raise InputError(
                f"The data are of the type {type(source).__name__}. Give a path, a pandas "
                "DataFrame, a mapping from each size to its runtimes, or a list of those."
            )
        path = values.path(source, "The data")
        indices = ioh.indices(path)
        real_paths = set(map(os.path.realpath, indices or [path]))
        if real_paths & seen:
            raise InputError(f"{path} is given twice, which would count its runs twice. Drop one.")
        seen |= real_paths
        labels.append("standard input" if source == "-" else path.name)
        if indices:
            logs[path] = indices
        elif source == "-":
            tables.append(_file(sys.stdin.buffer.read(), "<stdin>", choices))
        elif path.is_dir():
            raise shapes.folder_error(path)
        else:
            tables.append(_file(files.read_bytes(path, "data file"), str(path), choices))
    for found in tables:
        found.roles = _export_roles(found)
        shapes.refuse_totals(found)
    if logs:
        tables.append(_logs(logs, choices))
    elif choices.target is not None:
        raise InputError("`target` does not apply to a table. Use a success column instead.")
    name = ", ".join(labels[:_MOST_NAMED])
    if len(labels) > _MOST_NAMED:
        name += f" and {len(labels) - _MOST_NAMED} more"
    return name, tables


def paths_among(data: DataLike) -> list[Path]:
    sources = data if isinstance(data, list | tuple) else [data]
    paths = [source for source in sources if isinstance(source, str | os.PathLike)]
    return [values.path(path, "The data") for path in paths]


def _export_roles(found: Table) -> dict[str, Role]:
    """If `simulate` wrote this table, what its columns hold, whatever users call their own."""
    header = [name for name in found.columns if not names.is_blank(name)]
    if header[: len(_EXPORT_ROLES)] != list(_EXPORT_ROLES):
        return {}
    # It counts the runs of each row from 0. Exports that were joined may have a label added.
    operators, sizes, runs = (found.columns[name] for name in ("operator", "r", "run"))
    are_distinct = len(set(zip(operators, sizes, runs, strict=True))) == len(runs)
    if are_distinct and runs.count("0") == len(set(zip(operators, sizes, strict=True))):
        return dict.fromkeys(header, Role.DETAIL) | _EXPORT_ROLES
    return dict(_EXPORT_ROLES)


def _logs(logs: dict[Path, list[Path]], choices: Choices) -> Table:
    if choices.size or choices.time or choices.marks:
        raise InputError(
            "`size`, `time`, `finished` and `censored` do not apply to an IOH folder, where "
            "`target` says which runs finished. Drop them."
        )
    indices = [index for found in logs.values() for index in found]
    return ioh.read(indices, ", ".join(map(str, logs)), choices.target)


def _file(content: bytes, name: str, choices: Choices) -> Table:
    shapes.refuse_binary(content, name)
    text = files.decoded(content)
    shapes.refuse_text(text, name)
    return table.read(text, name, choices)


def _object(source: Frame | Mapping[Any, Any], name: str, choices: Choices) -> Table:
    if not isinstance(source, Mapping):
        found = table.read(source.to_csv(), name, choices)
        return replace(found, lines=range(len(found.lines)), header_line=0)
    columns = {str(key): _cells(key, cells, name) for key, cells in source.items()}
    if all(map(numbers.is_number, columns)):
        sizes = [key for key, cells in columns.items() for _ in cells]
        times = [cell for cells in columns.values() for cell in cells]
        columns = {choices.size or "n": sizes, choices.time or "time": times}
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
