"""Monte Carlo runtimes of a setting, over sizes and operators."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field

from neurodrift.checks.inputs import values
from neurodrift.checks.instance import GenesLike, Instance
from neurodrift.checks.results import HIDDEN, Result
from neurodrift.checks.runs.runner import Runner, Runs
from neurodrift.checks.setting import Setting
from neurodrift.checks.stats import growth
from neurodrift.checks.stats.summary import Interval, Summary, ratio_interval, summarise
from neurodrift.impl.arrays import Ints
from neurodrift.impl.simulator import loop
from neurodrift.impl.simulator.job import Job

DEFAULT_RUNS, DEFAULT_CAP = 300, 10**7
MOST_RUNS = 10**7


@dataclass(frozen=True, kw_only=True)
class SimulationRow(Summary):
    operator: str
    seconds: float
    ratio: float | None = None  # to the first operator's mean
    ratio_ci: Interval | None = None
    correct: float | None = None  # these three under evaluation in rounds
    true_fitness: float | None = None
    stalled_rounds: int | None = None
    times: Ints = field(metadata=HIDDEN, repr=False, compare=False)


@dataclass(frozen=True, repr=False, kw_only=True)
class Bounded(Result):
    """A result whose rows may have been held against a bound, for each operator."""

    growths: tuple[growth.Growth, ...] = ()

    @property
    def growth(self) -> "growth.Growth | None":
        """The least favourable of `growths`."""
        return growth.worst(self.growths) if self.growths else None

    @property
    def failed(self) -> bool:
        return any(each.verdict == "contradicted" for each in self.growths)

    def to_dict(self) -> dict[str, object]:
        return super().to_dict() | ({"growth": self.growth.to_dict()} if self.growth else {})


@dataclass(frozen=True, repr=False, kw_only=True)
class Simulation(Bounded):
    command = "simulate"
    setting: Setting
    seed: int
    cap: int
    start: tuple[int, ...] | None
    rows: tuple[SimulationRow, ...]
    batches: tuple[tuple[Job, Runs], ...] = field(metadata=HIDDEN, compare=False)


def simulate(
    runner: Runner,
    settings: Sequence[Setting],
    sizes: values.Sizes,
    runs: values.Number = DEFAULT_RUNS,
    cap: values.Number | None = None,
    start: GenesLike | None = None,
    bound: str | None = None,
) -> Simulation:
    """The settings differ in their operators alone."""
    count, limit = values.whole(runs, "--runs", 1, MOST_RUNS), cap_of(settings[0], cap)
    checker = None if bound is None else growth.Bound(bound)
    plans = [
        [_planned(runner, instance, limit, start, checker) for instance in instances]
        for instances in Instance.for_each_operator(settings, sizes)
    ]
    batches = [[(job, runner.run(job, count)) for job in jobs] for jobs in plans]
    groups = [[_row(job, done) for job, done in group] for group in batches]
    for index in range(1, len(groups)):
        groups[index] = list(map(_compared, groups[index], groups[0]))
    flat = tuple(batch for group in batches for batch in group)
    rows = tuple(row for group in groups for row in group)
    return Simulation(
        setting=settings[0],
        seed=runner.seed,
        cap=limit,
        start=None if start is None else plans[0][-1].start,
        rows=rows,
        growths=tuple(checker.check(g, g[0].operator) for g in groups) if checker else (),
        batches=flat,
        notes=_notes(flat, rows, limit),
    )


def cap_of(setting: Setting, cap: values.Number | None) -> int:
    """A large batch lowers the default, so that a run's points fit in memory."""
    if cap is None:
        return max(10**5, min(DEFAULT_CAP, 10**8 // (setting.batch or 1)))
    return values.whole(cap, "--cap", 1, 2**60)


def interpreter_notes(jobs: Sequence[Job]) -> list[str]:
    reasons = {job.operator.name: why for job in jobs if (why := job.prepared.interpreted_because)}
    return [
        f"The operator {name} runs interpreted, and slowly: {why}." for name, why in reasons.items()
    ]


def _planned(
    runner: Runner,
    instance: Instance,
    cap: int,
    start: GenesLike | None,
    bound: growth.Bound | None,
) -> Job:
    """Whatever can be wrong with a size shows here, before any run is made."""
    job = instance.job(runner.seed, cap, () if start is None else instance.genes(start))
    runner.require_room(job)
    job.prepared.require_valid()
    if bound:
        bound.at(instance.r)
    return job


def _row(job: Job, runs: Runs) -> SimulationRow:
    summary = summarise(job.space.r, runs.times, int(runs.censored.sum()))
    row = SimulationRow(
        **vars(summary), operator=job.operator.name, seconds=runs.seconds, times=runs.times
    )
    if not job.rounds:
        return row
    return dataclasses.replace(
        row,
        correct=float((runs.table[:, loop.POINTS] - runs.table[:, loop.WRONG]).mean()),
        true_fitness=1 - float(job.space.to_floats(runs.losses).mean()),
        stalled_rounds=int(runs.table[:, loop.STALLED].sum()),
    )


def _compared(row: SimulationRow, first: SimulationRow) -> SimulationRow:
    ratio = growth.ratio_of(row, first)
    return dataclasses.replace(row, ratio=ratio, ratio_ci=ratio_interval(row, first))


def _notes(
    batches: Sequence[tuple[Job, Runs]], rows: Sequence[SimulationRow], cap: int
) -> tuple[str, ...]:
    notes = interpreter_notes([job for job, _ in batches])
    if censored := sum(row.censored for row in rows):
        notes.append(
            f"{censored} runs reached the cap of {cap}: their rows' mean times are lower bounds."
        )
        notes += filter(None, (_shortfall(job, runs) for job, runs in batches))
    if stalled := sum(row.stalled_rounds or 0 for row in rows):
        notes.append(
            f"{stalled} rounds ended at their limit, which can swamp a mean: see the median."
        )
    if reused := sum(runs.reused for _, runs in batches):
        notes.append(f"{reused} runs came from the run store. Seconds count the others only.")
    return tuple(notes + Instance.accuracy_notes(batches[0][0].space))


def _shortfall(job: Job, runs: Runs) -> str | None:
    """What else the cap does to a row."""
    place = f"For {job.operator.name} at r = {values.power_of_two(job.space.r)}"
    if job.rounds and runs.censored.any():
        return f"{place}, `correct` and `true_fitness` include runs that missed some rounds."
    if runs.censored.all():
        least, target = job.space.to_floats(runs.losses).min(), job.space.to_loss(*job.target)
        return f"{place}, the least final loss is {least:.4g}, and the target {float(target):.4g}."
    return None
