"""Reads the folders that IOHexperimenter writes into a table with one run in each row.

An index is a JSON file for one algorithm on one function. It has a scenario for each dimension,
which lists the runs with their best values and names a log. The log is a `.dat` file, with a line
for each improvement of each run. A run's time is its first evaluation that meets the target, which
is called its hit. A run without a hit is censored at its last evaluation.
"""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from neurodrift.checks.data.table import Role, Table
from neurodrift.impl.errors import InputError
from neurodrift.model.text import files, values
from neurodrift.model.text.expressions import Expression

SUITE = "neurodrift"  # what the indices that `simulate` exports call their suite
CENSORED_RUNS = "censored_runs"  # their key for the numbers of the censored runs, by dimension

# What each column of the table holds.
_ROLES = {
    "algorithm": Role.LABEL,
    "instance": Role.DETAIL,  # the variant of the function, over which runs are pooled
    "n": Role.SIZE,
    "time": Role.TIME,
    "censored": Role.CENSORED,
}
_USUAL_LOG_COLUMN = re.compile(r"evaluations|raw_y|x\d+")
_LOG_ROUNDING = 0.5e-10  # a log has ten decimals, and the index has all of them
# Values that IOHexperimenter writes into an index, though JSON does not allow them.
_NOT_JSON = re.compile(r"(?<=[\s\[])(-?inf|-?nan|None)(?=[,\]}])")

_Json = dict[str, Any]  # an index, or a part of it
_Row = dict[str, object]  # one run's entry for each column of the table


class _LoggedHit(NamedTuple):
    """The first evaluation that may meet the target, as far as the log's decimals show."""

    evaluation: int
    margin: float  # by how much its logged value is better than the target


def find_indices(path: Path) -> list[Path]:
    """Return the indices in this folder, or the path itself if it is an index."""
    if path.is_dir():
        return sorted(path.rglob("IOHprofiler*.json"))
    if path.suffix != ".json":
        return []
    if path.name.startswith("IOHprofiler") or b'"scenarios"' in files.read_bytes(path, "data file"):
        return [path]
    return []


def read(paths: Sequence[Path], source: str, target: values.NumberLike | None) -> Table:
    """Return the runs of the indices at these paths as one table, which messages call `source`.

    The `target` is an expression in the size, or "recorded" for the exports of `simulate`.
    """
    indices = {path: _read_index(path) for path in paths}
    target_expression = _parse_target(target)
    rows: list[_Row] = []
    for path, index in indices.items():
        try:
            rows += _rows(path, index, target_expression)
        except InputError:
            raise
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise files.damaged_file_error(
                path, "IOH index", f"{error} is missing or malformed"
            ) from None
    if not rows:
        raise InputError(f"The folder {source} holds no runs. Close the logger before reading it.")
    roles = dict(_ROLES)
    if _do_infos_tell_algorithms_apart(rows):
        roles["info"] = Role.LABEL
    return Table(
        source=source,
        columns=_columns(rows),
        lines=range(1, len(rows) + 1),
        notes=[_note_on_times(list(indices.values()))],
        roles=roles,
        counts_start=True,  # the evaluation of the starting point counts as well
        is_export=all(index.get("suite") == SUITE for index in indices.values()),
    )


def _read_index(path: Path) -> _Json:
    """Return the parsed index, in which `inf` is infinite, and `nan` and `None` are NaN."""

    def as_json(match: re.Match[str]) -> str:
        return {"inf": "Infinity", "-inf": "-Infinity"}.get(match[0], "NaN")

    text = _NOT_JSON.sub(as_json, files.read_text(path, "IOH index"))
    return files.parse_json(text, path, "IOH index")


def _parse_target(target: values.NumberLike | None) -> Expression | None:
    """Return the target as an expression, or None for "recorded". Refuse a missing target."""
    if target is None:
        raise InputError(
            "IOHprofiler's format does not record which value counts as success. Give it with "
            "`target`, such as `target=n` for OneMax, or `target=recorded` for simulate's exports."
        )
    return None if target == "recorded" else Expression(target, "`target`", ["n", "r"])


def _columns(rows: list[_Row]) -> dict[str, list[str]]:
    """Return the rows as columns of text, without the optional ones that are the same for all."""
    header = dict.fromkeys(name for row in rows for name in row)
    columns = {name: [str(row.get(name, "")) for row in rows] for name in header}
    for name in ("info", "instance", "folder"):
        if len(set(columns[name])) == 1:
            del columns[name]
    return columns


def _note_on_times(indices: list[_Json]) -> str:
    """Return what a time is, and which logged values play no part, such as a second objective."""
    note = "Times count evaluations, up to the first whose 'raw_y' meets the target."
    logged: set[str] = set()
    for index in indices:
        logged.update(map(str, index.get("attributes") or ()))
    if unread := sorted(name for name in logged if not _USUAL_LOG_COLUMN.fullmatch(name)):
        note += f" The logs also hold {', '.join(map(values.quote, unread))}, which are not read."
    return note


def _do_infos_tell_algorithms_apart(rows: list[_Row]) -> bool:
    """Return whether some algorithm has several `info` texts, other than one for each size.

    `info` is free text beside the algorithm's name, where people often put its parameters.
    """

    def count_distinct(*columns: str) -> int:
        return len({tuple(row[name] for name in ("algorithm", *columns)) for row in rows})

    algorithm_count = count_distinct()
    info_count = count_distinct("info")
    is_one_for_each_size = info_count == count_distinct("n") == count_distinct("info", "n")
    return info_count > algorithm_count and not is_one_for_each_size


def _rows(path: Path, index: _Json, target: Expression | None) -> Iterator[_Row]:
    """Yield a row for each run of the index. Without a target, it must list the censored runs."""
    experiment_attributes: _Json = {}
    for attribute in index.get("experiment_attributes", ()):
        experiment_attributes.update(attribute.items())
    for scenario in index["scenarios"]:
        size = int(scenario["dimension"])
        if target is None:
            hits = _recorded_hits(path, index, scenario)
        else:
            sign = 1 if index["maximization"] else -1
            hits = _find_hits(path, scenario, sign=sign, target=float(target.value(size)))
        for hit, run in zip(hits, scenario["runs"], strict=True):
            run_attributes = {name: run.get(name, "") for name in index.get("run_attributes", ())}
            row: _Row = {
                "algorithm": f"{index['algorithm']['name']} on {index['function_name']}",
                "info": index["algorithm"].get("info", ""),
                "folder": path.parent,
                "instance": run.get("instance", ""),
                "n": size,
                "time": int(run["evals"]) if hit is None else hit,
                "censored": hit is None,
            }
            for name, value in (experiment_attributes | run_attributes).items():
                column = f"attribute_{name}" if name in row else name
                row[column] = value
            yield row


def _recorded_hits(path: Path, index: _Json, scenario: _Json) -> list[int | None]:
    """Return each run's last evaluation, or None if the index lists the run as censored."""
    if CENSORED_RUNS not in index:
        raise InputError(
            f"The IOH index {path} does not record which runs finished, as those of simulate do. "
            "Give `target` a value, such as `target=0`."
        )
    censored = set(index[CENSORED_RUNS][str(scenario["dimension"])])
    return [
        None if number in censored else int(run["evals"])
        for number, run in enumerate(scenario["runs"])
    ]


def _find_hits(path: Path, scenario: _Json, sign: int, target: float) -> list[int | None]:
    """Return each run's first evaluation that meets the target, or None if it has none.

    `sign` is 1 if higher values are better, and else −1. Where the log's rounding leaves a doubt,
    or the log left a line out, the run's best value in the index decides.
    """
    log = path.parent / scenario["path"].replace("\\", "/")
    logged_hits = _read_log(log, sign, target)
    listed_count = len(scenario["runs"])
    if len(logged_hits) != listed_count:
        content = f"has {len(logged_hits)} runs" if logged_hits else "is empty"
        raise InputError(
            f"The IOH data file {log} {content}, and its index lists {listed_count} runs. Close "
            "the logger before reading or copying its folder, and give it a trigger that fires."
        )
    hits: list[int | None] = []
    for logged, run in zip(logged_hits, scenario["runs"], strict=True):
        best_evaluation = int(run["best"]["evals"])
        best_margin = sign * (run["best"]["y"] - target)
        if logged and max(logged.margin, best_margin) > _LOG_ROUNDING:
            hits.append(logged.evaluation)
        elif logged and logged.evaluation < best_evaluation and best_margin > 0:
            raise InputError(
                f"The log {log} has ten decimals, too few to tell when a run first met the target "
                f"{target:g}. Give a `target` that is at least 1e-9 short of the runs' best values."
            )
        else:
            hits.append(best_evaluation if best_margin >= 0 else None)
    return hits


def _read_log(path: Path, sign: int, target: float) -> list[_LoggedHit | None]:
    """Return for each run in the log its first evaluation that may meet the target, or None."""
    hits: list[_LoggedHit | None] = []
    header: list[str] = []
    for number, line in enumerate(files.read_text(path, "IOH data file").splitlines(), start=1):
        cells = line.split()
        if "evaluations" in cells:  # each run begins with a header of its own
            header = cells
            hits.append(None)
        elif cells:
            try:
                evaluation = cells[header.index("evaluations")]
                value = cells[header.index("raw_y")]
                margin = -math.inf if value == "None" else sign * (float(value) - target)
                if hits[-1] is None and margin >= -_LOG_ROUNDING:
                    hits[-1] = _LoggedHit(int(float(evaluation)), margin)
            except (ValueError, IndexError):
                raise files.damaged_file_error(
                    path, "IOH data file", f"line {number} is unreadable"
                ) from None
    return hits
