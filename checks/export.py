"""Every run of a simulation, as rows for a CSV file or in IOHprofiler's format."""

import json
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import numpy as np

from neurodrift.checks.simulate import Simulation
from neurodrift.impl.runs import BETTER, Runs
from neurodrift.impl.simulator.job import LoopJob
from neurodrift.impl.space.loss import losses
from neurodrift.impl.threads import interruptibly
from neurodrift.reports.document import slug

_AT_ONCE = 1 << 14


def run_rows(simulation: Simulation) -> Iterator[list[Any]]:
    """A header, and then a row for each run."""
    names = list(dict.fromkeys(name for row in simulation.rows for name in row.final))
    ours = ["operator", "r", "run", "time", "censored", *names]
    swept = [name for name in simulation.rows[0].sweep or () if name not in ours]
    yield [*ours, *swept]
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


def ioh_files(simulation: Simulation) -> Iterator[tuple[str, str]]:
    """(relative path, text). The loss is minimised, r is the dimension, evaluations are T + 1."""
    setting = simulation.setting.to_dict()
    problem = slug(setting["problem"], 60)
    names = list(dict.fromkeys(row.series for row in simulation.rows))
    for number, name in enumerate(names, start=1):
        folder = f"{number}-{slug(name, 60)}/" if len(names) > 1 else ""
        scenarios = []
        for row, (job, runs) in zip(simulation.rows, simulation.batches, strict=True):
            if isinstance(job, LoopJob) and row.series == name:
                path = f"data_f1_{problem}/IOHprofiler_f1_DIM{job.r}.dat"
                text, entries = _scenario(job, runs)
                scenarios.append({"dimension": job.r, "path": path, "runs": entries})
                yield folder + path, text
        index = {
            "version": version("neurodrift"),
            "suite": "neurodrift",
            "function_id": 1,
            "function_name": setting["problem"],
            "maximization": False,
            "algorithm": {"name": f"{setting['algorithm']} {name}", "info": "neurodrift"},
            "attributes": ["evaluations", "raw_y"],
            "scenarios": scenarios,
        }
        yield f"{folder}IOHprofiler_f1_{problem}.json", json.dumps(index)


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
