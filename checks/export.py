"""Every run of a simulation, as rows for a CSV file or in IOHprofiler's format."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np

from neurodrift.checks.data import ioh
from neurodrift.checks.simulate import Simulation
from neurodrift.impl.errors import InputError
from neurodrift.impl.runs import BETTER, Runs
from neurodrift.impl.simulator.job import LoopJob
from neurodrift.impl.space.loss import losses
from neurodrift.impl.threads import interruptibly
from neurodrift.model.setting import Setting
from neurodrift.model.sweeps import Group
from neurodrift.model.text import values
from neurodrift.reports.document import slug

_AT_ONCE = 1 << 14
_LARGEST_DIMENSION = 2**31 - 1  # IOHanalyzer reads a dimension as one of R's integers
_IOH_FORMAT = "0.3.3"  # IOHanalyzer takes any lower version for the format from before JSON


def run_rows(simulation: Simulation) -> Iterator[list[Any]]:
    """A header, and then a row for each run."""
    names = list(dict.fromkeys(name for row in simulation.rows for name in row.final))
    fixed = ["operator", "r", "run", "time", "censored"]
    swept = [name for name in simulation.rows[0].sweep or () if name not in fixed]
    # In a bound, a name that is both swept and a variable means the swept value.
    yield [*fixed, *(f"final {name}" if name in swept else name for name in names), *swept]
    for row, (_, runs) in zip(simulation.rows, simulation.batches, strict=True):
        missing = np.full(row.runs, None)  # another process's variable
        columns = [row.times, runs.censored.astype(int)]
        columns += [row.final.get(name, missing) for name in names]
        columns += [np.full(row.runs, row.sweep[name]) for name in swept if row.sweep]
        for first in range(0, row.runs, _AT_ONCE):
            part = zip(
                *(column[first : first + _AT_ONCE].tolist() for column in columns), strict=True
            )
            yield from ([row.series, row.r, run, *cells] for run, cells in enumerate(part, first))


class Logged(NamedTuple):
    """What one index lists."""

    series: str
    data: dict[int, str]  # by size, the path from the index to its runs


def ioh_layout(groups: Sequence[Sequence[Group]]) -> dict[str, Logged]:
    """By the path of each index. Several series get a folder each."""
    everything = [group for at_point in groups for group in at_point]
    setting = everything[0].instances[0].algorithm
    if not isinstance(setting, Setting) or setting.evaluation == "rounds":
        raise InputError(
            "`ioh` needs a loss and a target, which a process and rounds do not have. Drop it."
        )
    largest = max(instance.r for group in everything for instance in group.instances)
    if largest > _LARGEST_DIMENSION:
        raise InputError(
            f"`ioh` cannot export the size {values.power_of_two(largest)}, since IOHanalyzer reads "
            "no dimension from 2^31 on. Give smaller sizes, or use the runs.csv that `out` writes."
        )
    problem = slug(setting.problem, 60)
    layout = {}
    for number, group in enumerate(everything, start=1):
        series = group.label or group.name
        folder = f"{number}-{slug(series, 60)}/" if len(everything) > 1 else ""
        data = {
            each.r: f"data_f1_{problem}/IOHprofiler_f1_DIM{each.r}.dat" for each in group.instances
        }
        layout[f"{folder}IOHprofiler_f1_{problem}.json"] = Logged(series, data)
    return layout


def ioh_paths(layout: Mapping[str, Logged]) -> list[str]:
    data = (_beside(index, path) for index, own in layout.items() for path in own.data.values())
    return [*layout, *data]


def ioh_files(simulation: Simulation, layout: Mapping[str, Logged]) -> Iterator[tuple[str, str]]:
    """(relative path, text). The loss is minimised, r is the dimension, evaluations are T + 1."""
    setting = simulation.setting.to_dict()
    for path, (series, data) in layout.items():
        scenarios = []
        censored = {}
        for row, (job, runs) in zip(simulation.rows, simulation.batches, strict=True):
            if isinstance(job, LoopJob) and row.series == series:
                text, entries = _scenario(job, runs)
                scenarios.append({"dimension": job.r, "path": data[job.r], "runs": entries})
                censored[str(job.r)] = np.flatnonzero(runs.censored).tolist()
                yield _beside(path, data[job.r]), text
        index = {
            "version": _IOH_FORMAT,
            "suite": ioh.SUITE,
            "function_id": 1,
            "function_name": setting["problem"],
            "maximization": False,
            "algorithm": {"name": f"{setting['algorithm']} {series}", "info": "neurodrift"},
            "attributes": ["evaluations", "raw_y"],
            "scenarios": scenarios,
            ioh.CENSORED_RUNS: censored,
        }
        if scenarios:
            yield path, json.dumps(index)


def stray_notes(names: Sequence[str]) -> list[str]:
    note = (
        "IOHanalyzer takes every JSON file in the folder of `ioh` for an index, and {} is not of "
        "this export. Give each export a folder of its own."
    )
    return [note.format(name) for name in names[:1]]


def _beside(index: str, path: str) -> str:
    return str(PurePosixPath(index).parent / path)


def _scenario(job: LoopJob, runs: Runs) -> tuple[str, list[dict[str, Any]]]:
    def replay(stop: Any) -> tuple[str, list[dict[str, Any]]]:
        lines, entries = [], []
        for run in range(len(runs.table)):
            log = job.log(run, 1 << 10, BETTER, stop)
            if log.total > len(log.table):
                log = job.log(run, log.total, BETTER, stop)
            if stop[0]:
                break
            states = np.vstack([log.states, runs.states[run]])
            evaluations = np.append(log.times, runs.times[run]) + 1
            y = job.space.to_floats(losses(job.space, states))
            is_record = y < np.minimum.accumulate(np.append(np.inf, y[:-1]))
            rows = dict(zip(evaluations[is_record].tolist(), y[is_record].tolist(), strict=True))
            best = np.flatnonzero(is_record)[-1]
            rows.setdefault(int(evaluations[-1]), float(y[-1]))
            lines += ["evaluations raw_y", *(f"{at} {value!r}" for at, value in rows.items())]
            record = {"evals": int(evaluations[best]), "y": y[best], "x": states[best].tolist()}
            entries.append({"instance": 1, "evals": int(evaluations[-1]), "best": record})
        return "\n".join(lines) + "\n", entries

    return interruptibly(replay)
