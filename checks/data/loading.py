"""Turns whatever a user gives as data into tables of text, so that one reader serves them all.

A source is a file, `-` for standard input, a folder that IOHexperimenter wrote, a DataFrame, or a
mapping. The data are runtimes, and `choices` are the user's options on how to read them. IOH is
short for IOHexperimenter, and an index is one of its JSON files, which lists an algorithm's runs.
An export is a table that our command `simulate` wrote.
"""

import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from neurodrift.checks.data import ioh, names, numbers, shapes, text_table
from neurodrift.checks.data.choices import Choices
from neurodrift.checks.data.sources import DataLike, Frame, list_sources
from neurodrift.checks.data.table import Role, Table
from neurodrift.impl.errors import InputError
from neurodrift.model.text import files, values

# The first columns of the runs.csv that `simulate` writes, in order.
_EXPORT_ROLES = {
    "operator": Role.LABEL,
    "r": Role.SIZE,
    "run": Role.DETAIL,
    "time": Role.TIME,
    "censored": Role.CENSORED,
}
_MOST_NAMED_SOURCES = 3


def load_tables(data: DataLike, choices: Choices) -> tuple[str, list[Table]]:
    """Return a short name for all the data, and their tables. All IOH folders make one table."""
    sources = list_sources(data)
    if not sources:
        raise InputError("The list of data is empty. Give a file, a DataFrame or a mapping.")
    labels: list[str] = []
    tables: list[Table] = []
    real_paths: set[str] = set()
    ioh_indices: dict[Path, list[Path]] = {}  # of each source that has some
    for number, source in enumerate(sources, start=1):
        if isinstance(source, Mapping | Frame):
            kind = "mapping" if isinstance(source, Mapping) else "DataFrame"
            label = f"{kind} {number}" if len(sources) > 1 else f"the {kind}"
            labels.append(label)
            tables.append(_read_object(source, label, choices))
            continue
        path = _require_path(source)
        indices = ioh.find_indices(path)
        real_paths |= _require_unseen(path, indices or [path], real_paths)
        labels.append("standard input" if source == "-" else path.name)
        if indices:
            ioh_indices[path] = indices
        elif source == "-":
            tables.append(_read_bytes(sys.stdin.buffer.read(), "<stdin>", choices))
        elif path.is_dir():
            raise shapes.folder_error(path)
        else:
            tables.append(_read_bytes(files.read_bytes(path, "data file"), str(path), choices))

    for table in tables:
        table.roles = _export_roles(table)
        shapes.refuse_totals(table)  # rows such as `Total` would pass for runs
    if ioh_indices:
        tables.append(_read_ioh_folders(ioh_indices, choices))
    elif choices.target is not None:
        raise InputError("`target` does not apply to a table. Use a success column instead.")
    return _join_labels(labels), tables


def _require_path(source: object) -> Path:
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"The data are of the type {type(source).__name__}. Give a path, a pandas "
            "DataFrame, a mapping from each size to its runtimes, or a list of those."
        )
    return values.parse_path(source, "The data")


def _require_unseen(source: Path, paths: list[Path], seen: set[str]) -> set[str]:
    """Return the real paths of a source's files, or raise `InputError` if one was `seen` before."""
    real_paths = {os.path.realpath(path) for path in paths}
    if real_paths & seen:
        raise InputError(f"{source} is given twice, which would count its runs twice. Drop one.")
    return real_paths


def _join_labels(labels: list[str]) -> str:
    named = ", ".join(labels[:_MOST_NAMED_SOURCES])
    unnamed_count = len(labels) - _MOST_NAMED_SOURCES
    return f"{named} and {unnamed_count} more" if unnamed_count > 0 else named


def _export_roles(table: Table) -> dict[str, Role]:
    """Return what the columns hold if `simulate` wrote this table, and else nothing.

    An export's further columns hold each run's final state. They may have any name, even `success`,
    so they get the role `DETAIL`, which keeps them from being read.
    """
    header = [name for name in table.columns if not names.is_blank(name)]
    if header[: len(_EXPORT_ROLES)] != list(_EXPORT_ROLES):
        return {}
    operators = table.columns["operator"]
    sizes = table.columns["r"]
    run_numbers = table.columns["run"]
    # One export numbers the runs of each operator and size from 0.
    distinct_runs = set(zip(operators, sizes, run_numbers, strict=True))
    samples = set(zip(operators, sizes, strict=True))
    if len(distinct_runs) == len(run_numbers) and run_numbers.count("0") == len(samples):
        return dict.fromkeys(header, Role.DETAIL) | _EXPORT_ROLES
    # Several exports were joined, and a further column may be a label that tells them apart.
    return dict(_EXPORT_ROLES)


def _read_ioh_folders(indices_by_source: dict[Path, list[Path]], choices: Choices) -> Table:
    """Return one table with the runs of all these indices. No option may name a column."""
    if choices.size or choices.time or choices.marks:
        raise InputError(
            "`size`, `time`, `finished` and `censored` do not apply to an IOH folder, where "
            "`target` says which runs finished. Drop them."
        )
    all_indices = [index for indices in indices_by_source.values() for index in indices]
    return ioh.read(all_indices, ", ".join(map(str, indices_by_source)), choices.target)


def _read_bytes(content: bytes, name: str, choices: Choices) -> Table:
    """Return the table in a file's content, or raise `InputError` if it is of another format."""
    shapes.refuse_binary_formats(content, name)
    text = files.decode_text(content)
    shapes.refuse_text_formats(text, name)
    return text_table.read(text, name, choices)


def _read_object(source: Frame | Mapping[Any, Any], name: str, choices: Choices) -> Table:
    """Return the table of a DataFrame or a mapping, which messages call `name`."""
    if isinstance(source, Mapping):
        return _read_mapping(source, name, choices)
    table = text_table.read(source.to_csv(), name, choices)
    return replace(table, lines=range(len(table.lines)), header_line=0)  # as pandas numbers rows


def _read_mapping(mapping: Mapping[Any, Any], name: str, choices: Choices) -> Table:
    """Return the table of a mapping from each size to its runtimes, or from names to columns."""
    columns = {str(key): _format_cells(key, entry, name) for key, entry in mapping.items()}
    if all(map(numbers.is_number, columns)):  # then the keys are sizes
        sizes: list[str] = []
        times: list[str] = []
        for size, cells in columns.items():
            sizes += [size] * len(cells)
            times += cells
        columns = {choices.size or "n": sizes, choices.time or "time": times}
    lengths = {len(cells) for cells in columns.values()}
    if len(lengths) > 1:
        raise InputError(
            f"The keys of {name} are not all sizes, and its lists differ in length, so they are "
            "not the columns of a table either. Give it like {16: [91, 78], 32: [240, 199]}."
        )
    return Table(source=name, columns=columns, lines=range(lengths.pop()))


def _format_cells(key: object, entry: object, name: str) -> list[str]:
    """Return the items of a mapping's entry as text, or raise `InputError` if it has none."""
    is_scalar = isinstance(entry, str | bytes) or getattr(entry, "shape", None) == ()
    cells = []
    if isinstance(entry, Iterable) and not is_scalar and not isinstance(entry, Mapping):
        cells = list(map(str, entry))
    if not cells:
        raise InputError(
            f"In {name}, {values.quote(key)} has {values.quote(entry)}, which is no list of "
            "runtimes. Give every run's time, like {16: [91, 78], 32: [240, 199]}."
        )
    return cells
