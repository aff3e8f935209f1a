"""Folders written by IOHexperimenter: JSON indices, and `.dat` files of improvements."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from neurodrift.checks.data.table import Role, Table
from neurodrift.impl.errors import InputError
from neurodrift.model.text import files, values
from neurodrift.model.text.expressions import Expression

SUITE = "neurodrift"  # of our own exports
CENSORED_RUNS = "censored_runs"  # the key of their index that lists those runs, by dimension
_ROLES = {
    "algorithm": Role.LABEL,
    "instance": Role.DETAIL,  # instances are there to be pooled
    "n": Role.SIZE,
    "time": Role.TIME,
    "censored": Role.CENSORED,
}
_USUAL_ATTRIBUTE = re.compile(r"evaluations|raw_y|x\d+")
_ROUNDING = 0.5e-10  # a log has ten decimals, and the index has all of them
_NOT_JSON = re.compile(r"(?<=[\s\[])(-?inf|-?nan|None)(?=[,\]}])")


class _Hit(NamedTuple):
    evaluation: int
    margin: float  # by how much its logged value is better than the goal


def indices(path: Path) -> list[Path]:
    """Empty, unless this is IOHexperimenter's folder or one of its indices."""
    if path.is_dir():
        return sorted(path.rglob("IOHprofiler*.json"))
    is_index = path.suffix == ".json" and (
        path.name.startswith("IOHprofiler") or b'"scenarios"' in files.read_bytes(path, "data file")
    )
    return [path] if is_index else []


def read(paths: Sequence[Path], source: str, target: object) -> Table:
    """A run's time is its first evaluation that meets the target. Without one it is censored."""
    found = {path: _index(path) for path in paths}
    is_export = all(index.get("suite") == SUITE for index in found.values())
    if target is None:
        raise InputError(
            "IOHprofiler's format does not record which value counts as success. Give it with "
            "`target`, such as `target=n` for OneMax, or `target=recorded` for simulate's exports."
        )
    goal = None if target == "recorded" else Expression(target, "`target`", ["n", "r"])
    runs: list[dict[str, object]] = []
    for path, index in found.items():
        try:
            runs += _runs(path, index, goal)
        except InputError:
            raise
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise files.damaged(path, "IOH index", f"{error} is missing or malformed") from None
    if not runs:
        raise InputError(f"The folder {source} holds no runs. Close the logger before reading it.")
    keys = dict.fromkeys(key for run in runs for key in run)
    columns = {key: [str(run.get(key, "")) for run in runs] for key in keys}
    for key in ("info", "instance", "folder"):
        if len(set(columns[key])) == 1:
            del columns[key]
    roles = dict(_ROLES)
    if _infos_tell_algorithms_apart(runs):
        roles["info"] = Role.LABEL
    note = "Times count evaluations, up to the first whose 'raw_y' meets the target."
    logged = {str(name) for index in found.values() for name in index.get("attributes") or ()}
    if others := sorted(name for name in logged if not _USUAL_ATTRIBUTE.fullmatch(name)):
        note += f" The logs also hold {', '.join(map(values.shown, others))}, which are not read."
    lines = range(1, len(runs) + 1)
    return Table(
        source, columns, lines, notes=[note], roles=roles, counts_start=True, is_export=is_export
    )


def _index(path: Path) -> dict[str, Any]:
    def as_json(match: re.Match[str]) -> str:
        return {"inf": "Infinity", "-inf": "-Infinity"}.get(match[0], "NaN")

    text = _NOT_JSON.sub(as_json, files.read_text(path, "IOH index"))
    return files.parse_json(text, path, "IOH index")


def _infos_tell_algorithms_apart(runs: list[dict[str, object]]) -> bool:
    """They do if one algorithm has several, unless there is just one for each size."""

    def distinct(*keys: str) -> int:
        return len({tuple(run[key] for key in ("algorithm", *keys)) for run in runs})

    is_one_for_each_size = distinct("info") == distinct("n") == distinct("info", "n")
    return distinct("info") > distinct() and not is_one_for_each_size


def _runs(
    path: Path, index: dict[str, Any], target: Expression | None
) -> Iterator[dict[str, object]]:
    """A row of the table for each run. Without a target, the export says which runs finished."""
    constants = {
        key: value for pair in index.get("experiment_attributes", ()) for key, value in pair.items()
    }
    for scenario in index["scenarios"]:
        size = int(scenario["dimension"])
        if target is None:
            hits = _recorded_hits(path, index, scenario)
        else:
            sign = 1 if index["maximization"] else -1
            hits = _hits(path, scenario, sign, float(target.value(size)))
        for hit, run in zip(hits, scenario["runs"], strict=True):
            attributes = {key: run.get(key, "") for key in index.get("run_attributes", ())}
            row: dict[str, object] = {
                "algorithm": f"{index['algorithm']['name']} on {index['function_name']}",
                "info": index["algorithm"].get("info", ""),
                "folder": path.parent,
                "instance": run.get("instance", ""),
                "n": size,
                "time": int(run["evals"]) if hit is None else hit,
                "censored": hit is None,
            }
            for key, value in (constants | attributes).items():
                row[f"attribute_{key}" if key in row else key] = value
            yield row


def _recorded_hits(path: Path, index: dict[str, Any], scenario: dict[str, Any]) -> list[int | None]:
    if CENSORED_RUNS not in index:
        raise InputError(
            f"The IOH index {path} does not record which runs finished, as those of simulate do. "
            "Give `target` a value, such as `target=0`."
        )
    censored = set(index[CENSORED_RUNS][str(scenario["dimension"])])
    runs = enumerate(scenario["runs"])
    return [None if number in censored else int(run["evals"]) for number, run in runs]


def _hits(path: Path, scenario: dict[str, Any], sign: int, goal: float) -> list[int | None]:
    """For each run, its first evaluation that meets the goal, or None.

    Where the log's rounding leaves a doubt, or it left a row out, the index decides.
    """
    log = path.parent / scenario["path"].replace("\\", "/")
    first_hits = _first_hits(log, sign, goal)
    listed = len(scenario["runs"])
    if len(first_hits) != listed:
        found = f"has {len(first_hits)} runs" if first_hits else "is empty"
        raise InputError(
            f"The IOH data file {log} {found}, and its index lists {listed} runs. Close the "
            "logger before reading or copying its folder, and give it a trigger that fires."
        )
    hits: list[int | None] = []
    for hit, run in zip(first_hits, scenario["runs"], strict=True):
        best_at = int(run["best"]["evals"])
        best_margin = sign * (run["best"]["y"] - goal)
        if hit and max(hit.margin, best_margin) > _ROUNDING:
            hits.append(hit.evaluation)
        elif hit and hit.evaluation < best_at and best_margin > 0:
            raise InputError(
                f"The log {log} has ten decimals, too few to tell when a run first met the target "
                f"{goal:g}. Give a `target` that is at least 1e-9 short of the runs' best values."
            )
        else:
            hits.append(best_at if best_margin >= 0 else None)
    return hits


def _first_hits(path: Path, sign: int, goal: float) -> list[_Hit | None]:
    """For each run, the first evaluation that may meet the goal, and by how much it does."""
    hits: list[_Hit | None] = []
    columns: list[str] = []
    for number, line in enumerate(files.read_text(path, "IOH data file").splitlines(), start=1):
        cells = line.split()
        if "evaluations" in cells:
            columns = cells
            hits.append(None)
        elif cells:
            try:
                at, value = (cells[columns.index(name)] for name in ("evaluations", "raw_y"))
                margin = sign * (float(value) - goal) if value != "None" else -math.inf
                if hits[-1] is None and margin >= -_ROUNDING:
                    hits[-1] = _Hit(int(float(at)), margin)
            except (ValueError, IndexError):
                raise files.damaged(path, "IOH data file", f"line {number} is unreadable") from None
    return hits
