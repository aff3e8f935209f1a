"""A folder written by IOHexperimenter: JSON indices, and `.dat` files of improvements."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from neurodrift.checks.data.table import RunData
from neurodrift.impl.errors import InputError
from neurodrift.model.text import files
from neurodrift.model.text.expressions import Expression


def read(path: Path, target: object) -> RunData:
    """A run's time is its first evaluation that meets the target. Without one it is censored."""
    indices = sorted(path.rglob("IOHprofiler*.json")) if path.is_dir() else [path]
    if not indices:
        example = next((f", such as {table}" for table in sorted(path.glob("*.csv"))), "")
        raise InputError(
            f"The folder {path} holds no IOHprofiler_*.json. "
            f"Give a folder that IOHexperimenter 0.3.3 or later wrote, or a CSV file{example}."
        )
    if target is None:
        raise InputError(
            "IOHprofiler's format does not record which value counts as success. "
            "Give it with `target`, such as `target=n` for OneMax."
        )
    goal = Expression(target, "`target`", ["n", "r"])
    names: dict[str, int] = {}
    rows = []
    for index in indices:
        content = files.read_json(index, "IOH index")
        try:
            name = f"{content['algorithm']['name']} on {content['function_name']}"
            group = names.setdefault(name, len(names))
            sign = 1 if content["maximization"] else -1
            for scenario in content["scenarios"]:
                size = int(scenario["dimension"])
                runs = _runs(index.parent, scenario, sign, float(goal.value(size)))
                rows += [(size, time, censored, group) for time, censored in runs]
        except (KeyError, TypeError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            raise files.damaged(index, "IOH index", f"{error} is missing or malformed") from None
    if not rows:
        raise InputError(f"The folder {path} holds no runs. Close the logger before reading it.")
    sizes, times, censored, groups = map(np.array, zip(*rows, strict=True))
    notes = ["Times count evaluations, up to the first that meets the target."]
    return RunData(sizes, times.astype(float), censored, groups, list(names), notes)


def _runs(
    folder: Path, scenario: dict[str, Any], sign: int, goal: float
) -> Iterator[tuple[int, bool]]:
    path = folder / scenario["path"].replace("\\", "/")
    hits: list[int | None] = []
    columns: list[str] = []
    for number, line in enumerate(files.read_text(path, "IOH data file").splitlines(), start=1):
        cells = line.split()
        if "evaluations" in cells:
            columns = cells
            hits.append(None)
        elif cells:
            try:
                at, value = (float(cells[columns.index(name)]) for name in ("evaluations", "raw_y"))
            except (ValueError, IndexError):
                raise files.damaged(path, "IOH data file", f"line {number} is unreadable") from None
            if hits[-1] is None and sign * value >= sign * goal:
                hits[-1] = int(at)
    if len(hits) != len(scenario["runs"]):
        cause = f"it has {len(hits)} runs, and its index lists {len(scenario['runs'])}"
        raise files.damaged(path, "IOH data file", cause)
    for hit, run in zip(hits, scenario["runs"], strict=True):
        if hit is None and sign * run["best"]["y"] >= sign * goal:  # the logger left that row out
            hit = int(run["best"]["evals"])
        yield (int(run["evals"]), True) if hit is None else (hit, False)
