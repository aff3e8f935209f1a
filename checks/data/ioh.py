"""Folders written by IOHexperimenter: JSON indices, and `.dat` files of improvements."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from neurodrift.checks.data import names
from neurodrift.checks.data.table import Table
from neurodrift.impl.errors import InputError
from neurodrift.model.text import files, values
from neurodrift.model.text.expressions import Expression

_ROUNDING = 0.5e-10  # a log has ten decimals, and the index has all of them
_NOT_JSON = re.compile(r"(?<=[\s\[])(-?inf|-?nan|None)(?=[,\]}])")


def indices(path: Path) -> list[Path]:
    """None, unless this is IOHexperimenter's folder or one of its indices."""
    if path.is_dir():
        return sorted(path.rglob("IOHprofiler*.json"))
    is_index = path.suffix == ".json" and (
        path.name.startswith("IOHprofiler") or b'"scenarios"' in files.read_bytes(path, "data file")
    )
    return [path] * is_index


def read(paths: Sequence[Path], source: str, target: object) -> Table:
    """A run's time is its first evaluation that meets the target. Without one it is censored."""
    if target is None:
        raise InputError(
            "IOHprofiler's format does not record which value counts as success. "
            "Give it with `target`, such as `target=n` for OneMax."
        )
    goal = Expression(target, "`target`", ["n", "r"])
    runs: list[dict[str, object]] = []
    notes = ["Times count evaluations, up to the first that meets the target."]
    for path in paths:
        text = _NOT_JSON.sub(_as_json, files.read_text(path, "IOH index"))
        index = files.parse_json(text, path, "IOH index")
        try:
            runs += _runs(path, index, goal, notes)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            if isinstance(error, InputError):
                raise
            raise files.damaged(path, "IOH index", f"{error} is missing or malformed") from None
    if not runs:
        raise InputError(f"The folder {source} holds no runs. Close the logger before reading it.")
    keys = dict.fromkeys(key for run in runs for key in run)
    columns = {key: [str(run.get(key, "")) for run in runs] for key in keys}
    for key in ("info", "instance", "folder"):
        if len(set(columns[key])) == 1:
            del columns[key]
    # Instances are there to be pooled. An `info` tells algorithms apart, unless it names the size.
    roles = {"instance": "of a run"}
    infos = {(run["algorithm"], run["info"]) for run in runs}
    sized = {(run["algorithm"], run["info"], run["n"]) for run in runs}
    is_one_for_each_size = len(infos) == len(sized) == len({(a, n) for a, _, n in sized})
    if len(infos) > len(set(columns["algorithm"])) and not is_one_for_each_size:
        roles["info"] = "label"
    return Table(source, columns, range(1, len(runs) + 1), notes=notes, roles=roles)


def _as_json(match: re.Match[str]) -> str:
    return {"inf": "Infinity", "-inf": "-Infinity"}.get(match[0], "NaN")


def _runs(
    path: Path, index: dict[str, Any], target: Expression, notes: list[str]
) -> Iterator[dict[str, object]]:
    sign = 1 if index["maximization"] else -1
    shared = {
        "algorithm": f"{index['algorithm']['name']} on {index['function_name']}",
        "info": index["algorithm"].get("info", ""),
        "folder": path.parent,
    }
    logged = [name for name in index.get("attributes", ()) if name not in ("evaluations", "raw_y")]
    if others := [values.shown(name) for name in logged if not re.fullmatch(r"x\d+", name)]:
        notes.append(
            f"The logs also hold {', '.join(others)}, and only 'raw_y' is held against the target. "
            "With several objectives, these are the times of the first objective alone."
        )
    constants = {k: v for each in index.get("experiment_attributes", ()) for k, v in each.items()}
    for scenario in index["scenarios"]:
        size = int(scenario["dimension"])
        goal, log = float(target.value(size)), path.parent / scenario["path"].replace("\\", "/")
        hits = _first_hits(log, sign, goal)
        if len(hits) != len(scenario["runs"]):
            cause = f"it has {len(hits)} runs, and its index lists {len(scenario['runs'])}"
            raise files.damaged(log, "IOH data file", cause)
        for hit, run in zip(hits, scenario["runs"], strict=True):
            time = _time(hit, int(run["best"]["evals"]), sign * (run["best"]["y"] - goal), notes)
            own = constants | {key: run.get(key, "") for key in index.get("run_attributes", ())}
            yield (
                {key: value for key, value in own.items() if not names.role(key)}
                | shared
                | {
                    "instance": run.get("instance", ""),
                    "n": size,
                    "time": int(run["evals"]) if time is None else time,
                    "censored": time is None,
                }
            )


def _time(
    hit: tuple[int, float] | None, best_at: int, best_margin: float, notes: list[str]
) -> int | None:
    """Where the log's rounding leaves a doubt, or it left a row out, the index decides."""
    if hit and max(hit[1], best_margin) > _ROUNDING:
        return hit[0]
    if hit and hit[0] < best_at and best_margin > 0:
        notes.append(
            "The logs have ten decimals, too few to tell when some runs first met the target. "
            "Those are timed at their best value, which may be late."
        )
    return best_at if best_margin >= 0 else None


def _first_hits(path: Path, sign: int, goal: float) -> list[tuple[int, float] | None]:
    """For each run, the first evaluation that may meet the goal, and by how much it does."""
    hits: list[tuple[int, float] | None] = []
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
                    hits[-1] = int(float(at)), margin
            except (ValueError, IndexError):
                raise files.damaged(path, "IOH data file", f"line {number} is unreadable") from None
    return hits
