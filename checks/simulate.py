"""Monte Carlo runtimes, over sizes and over operators or processes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from neurodrift.checks import moments, series
from neurodrift.checks.growth.question import GrowthQuestion
from neurodrift.checks.results import HIDDEN
from neurodrift.checks.series import RuntimeRow, Runtimes
from neurodrift.checks.stats.summary import Interval, Summary, few_runs_notes, summarise
from neurodrift.checks.unfinished import finished
from neurodrift.impl.errors import InputError
from neurodrift.impl.runs import Job, Runs
from neurodrift.impl.simulator.job import LoopJob
from neurodrift.model.instance import Instance, StateLike, notes_on
from neurodrift.model.runs.runner import Runner, require_room_for
from neurodrift.model.sweeps import Group
from neurodrift.model.text import values

DEFAULT_RUNS, DEFAULT_CAP = 300, 10**7
MOST_RUNS = 10**7
_ENTRIES_FOR_FIGURES = 10**7


@dataclass(frozen=True, kw_only=True)
class SimulationRow(RuntimeRow, Summary):
    seconds: float
    ratio_ci: Interval | None = None
    correct: float | None = None  # these three under evaluation in rounds
    true_fitness: float | None = None
    stalled_rounds: int | None = None
    # By name, an array with each run's last genes and loss, or a process's variables.
    final: dict[str, Any] = field(metadata=HIDDEN, repr=False, compare=False)


@dataclass(frozen=True, repr=False, kw_only=True)
class Simulation(Runtimes):
    command = "simulate"
    seed: int
    cap: int
    start: tuple[int, ...] | None
    rows: tuple[SimulationRow, ...]
    batches: tuple[tuple[Job, Runs], ...] = field(metadata=HIDDEN, compare=False)  # one a row


def simulate(
    runner: Runner,
    groups: Sequence[Sequence[Group]],
    runs: values.Number,
    cap: values.Number | None,
    start: StateLike | None,
    question: GrowthQuestion,
    at: moments.TimesLike | None = None,
) -> Simulation:
    count, first = values.whole(runs, "`runs`", 1, MOST_RUNS), series.instances(groups)[0]
    limit, known = cap_of(first, cap), len(runner.notes)
    batches: list[tuple[Job, Runs]] = []
    jobs: list[Job] = []
    computed: list[Instance] = []

    def plan(instance: Instance) -> Job:
        job = planned(runner, instance, limit, start)
        jobs.append(_keeping(job, moments.times(at, instance), count))
        require_room_for(jobs, count)  # every row's runs stay in the result
        return jobs[-1]

    def measure(instance: Instance, job: Job) -> SimulationRow:
        done = runner.run(job, count)
        asked = moments.times(at, instance)
        row = replace(_row(instance, done), **moments.sampled(instance, done, job.at, asked))
        batches.append((job, done))
        if done.reused < count:
            computed.append(instance)
        return row

    rows, growth, refusal = series.measured(groups, question, plan, measure)
    notes = notes_on(series.instances(groups), computed) + _notes(rows, batches, limit)
    notes += few_runs_notes(rows) + series.target_notes(groups)
    result = Simulation(
        setting=first.algorithm,
        seed=runner.seed,
        cap=limit,
        start=None if start is None else batches[-1][0].start,
        rows=rows,
        batches=tuple(batches),
        **growth,
        notes=(*notes, *dict.fromkeys(runner.notes[known:])),
    )
    return finished(result, refusal)


def cap_of(instance: Instance, cap: values.Number | None) -> int:
    """A large batch of points lowers the default, so that a run's points fit in memory."""
    if cap is None:
        return max(10**5, min(DEFAULT_CAP, 10**8 // max(instance.evaluation.batch, 1)))
    return values.whole(cap, "`cap`", 1, 2**60)


def planned(runner: Runner, instance: Instance, cap: int, start: StateLike | None) -> Job:
    """Whatever can be known to be wrong with a size shows here, before any run is made."""
    job = instance.job(runner.seed, cap, () if start is None else instance.state(start))
    runner.require_room(job)
    job.require_valid()
    return job


def _keeping(job: Job, times: list[int], runs: int) -> Job:
    """The job keeps its states at these times, and at as many for figures as there is room for."""
    if times and times[-1] > job.cap:
        raise InputError(
            f"`at` asks for t = {times[-1]}, but runs are cut off at {job.cap}. Raise `cap`."
        )
    room = min(moments.FOR_FIGURES, _ENTRIES_FOR_FIGURES // (runs * job.state_length))
    return replace(job, at=moments.with_more(times, room))


def _row(instance: Instance, runs: Runs) -> SimulationRow:
    final, in_rounds = instance.final_columns(runs), dict[str, Any]()
    if instance.evaluation.rounds:
        in_rounds = {
            "correct": float(final["correct"].mean()),
            "true_fitness": 1 - float(final["loss"].mean()),
            "stalled_rounds": int(runs.stalled.sum()),
        }
    return SimulationRow(
        **vars(summarise(instance.r, runs.times, runs.censored)),
        operator=instance.name,
        seconds=runs.seconds,
        final=final,
        **in_rounds,
    )


def _notes(rows: Sequence[SimulationRow], batches: list[tuple[Job, Runs]], cap: int) -> list[str]:
    notes = []
    if censored := sum(row.censored for row in rows):
        notes.append(
            f"{censored} runs reached the cap of {cap}: their rows' mean times are lower bounds."
        )
        notes += filter(None, map(_shortfall, rows, (job for job, _ in batches)))
    if stalled := sum(row.stalled_rounds or 0 for row in rows):
        notes.append(
            f"{stalled} rounds ended at their limit, which can swamp a mean: see the median."
        )
    if reused := sum(runs.reused for _, runs in batches):
        notes.append(f"{reused} runs came from the run store. Seconds count the others only.")
    return notes


def _shortfall(row: SimulationRow, job: Job) -> str | None:
    """What else the cap does to a row."""
    place = f"For {row.series} at r = {values.power_of_two(job.r)}"
    if row.correct is not None and row.censored:
        return f"{place}, `correct` and `true_fitness` include runs that missed some rounds."
    if isinstance(job, LoopJob) and row.censored == row.runs:
        least, target = row.final["loss"].min(), job.space.to_loss(*job.target)
        return f"{place}, the least final loss is {least:.4g}, and the target {float(target):.4g}."
    return None
