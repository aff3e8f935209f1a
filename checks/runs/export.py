"""Every run of a simulation, as rows for a CSV file or in IOHprofiler's format."""

import json
import re
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import numpy as np

from neurodrift.checks.runs.runner import Runner, Runs
from neurodrift.checks.runs.simulation import Simulation
from neurodrift.impl.simulator import loop
from neurodrift.impl.simulator.job import Job
from neurodrift.impl.space.loss import losses

_AT_ONCE = 1 << 14


def run_rows(simulation: Simulation) -> Iterator[list[Any]]:
    """A header, and then a row for each run."""
    space = simulation.batches[0][0].space
    suffixes = [f"_{n + 1}" for n in range(space.neurons)] if space.neurons > 1 else [""]
    genes = [name + suffix for suffix in suffixes for name in space.gene_names]
    yield ["operator", "r", "run", "time", "censored", *genes, "loss"]
    for job, runs in simulation.batches:
        for first in range(0, len(runs.table), _AT_ONCE):
            part = runs._replace(table=runs.table[first : first + _AT_ONCE])
            numbers = np.column_stack([part.times, part.censored, part.genes]).tolist()
            loss = job.space.to_floats(part.losses).tolist()
            for index, row in enumerate(numbers):
                yield [job.operator.name, job.space.r, first + index, *row, loss[index]]


def ioh_files(runner: Runner, simulation: Simulation) -> Iterator[tuple[str, str]]:
    """(relative path, text). The loss is minimised, r is the dimension, evaluations are T + 1."""
    problem = _file_name(simulation.setting.problem)
    names = list(dict.fromkeys(job.operator.name for job, _ in simulation.batches))
    for number, name in enumerate(names, start=1):
        folder = f"{number}-{_file_name(name)}/" if len(names) > 1 else ""
        scenarios = []
        for job, runs in simulation.batches:
            if job.operator.name == name:
                path = f"data_f1_{problem}/IOHprofiler_f1_DIM{job.space.r}.dat"
                text, entries = _scenario(runner, job, runs)
                scenarios.append({"dimension": job.space.r, "path": path, "runs": entries})
                yield folder + path, text
        index = {
            "version": version("neurodrift"),
            "suite": "neurodrift",
            "function_id": 1,
            "function_name": simulation.setting.problem,
            "maximization": False,
            "algorithm": {"name": f"{simulation.setting.algorithm} {name}", "info": "neurodrift"},
            "attributes": ["evaluations", "raw_y"],
            "scenarios": scenarios,
        }
        yield f"{folder}IOHprofiler_f1_{problem}.json", json.dumps(index)


def _scenario(runner: Runner, job: Job, runs: Runs) -> tuple[str, list[dict[str, Any]]]:
    def replay(stop: Any) -> tuple[str, list[dict[str, Any]]]:
        lines, entries = [], []
        for run, result in enumerate(runs.table):
            log = job.log(run, 1 << 10, loop.BETTER, stop)
            if log.total > len(log.proposals):
                log = job.log(run, log.total, loop.BETTER, stop)
            if stop[0]:
                break
            states = np.vstack([log.proposals[:, loop.LOG_GENES :], result[loop.RESULT_GENES :]])
            evaluations = np.append(log.proposals[:, loop.LOG_TIME], result[loop.TIME]) + 1
            y = job.space.to_floats(losses(job.space, states))
            is_record = y < np.minimum.accumulate(np.append(np.inf, y[:-1]))
            rows = dict(zip(evaluations[is_record].tolist(), y[is_record].tolist(), strict=True))
            best = np.flatnonzero(is_record)[-1]
            rows.setdefault(int(evaluations[-1]), float(y[-1]))
            lines += ["evaluations raw_y", *(f"{at} {value!r}" for at, value in rows.items())]
            record = {"evals": int(evaluations[best]), "y": y[best], "x": states[best].tolist()}
            entries.append({"instance": 1, "evals": int(evaluations[-1]), "best": record})
        return "\n".join(lines) + "\n", entries

    return runner.interruptibly(replay)


def _file_name(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9.-]+", "-", text).strip("-.")[:60] or "unnamed"
