"""The test at each size, and what may be said of the outcome."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from neurodrift.checks import pictures
from neurodrift.checks.conform import causes, sensitivity, stalls
from neurodrift.checks.conform.causes import Case, Cause
from neurodrift.checks.conform.law import law_for
from neurodrift.checks.data.experiments import Alternative, Measurements
from neurodrift.checks.growth.question import Series
from neurodrift.checks.results import Record, Result
from neurodrift.checks.runtimes.request import parse_cap
from neurodrift.checks.runtimes.simulate import plan_job
from neurodrift.checks.stats import runtimes
from neurodrift.checks.stats.runtimes import Law, Sample
from neurodrift.checks.stats.summary import Summary
from neurodrift.checks.unfinished import finished, until_refused
from neurodrift.impl.errors import InputError
from neurodrift.model import algorithms
from neurodrift.model.algorithms import AlgorithmLike
from neurodrift.model.instance import Algorithm, Instance, notes_on
from neurodrift.model.runs.runner import Runner
from neurodrift.model.text import values

# The sizes share it evenly. Their evidence is not pooled, since people use one seed at all sizes.
FALSE_ALARM_RATE = 1e-4
MOST_SIZES = 200
_LONGEST = 2**53  # beyond it, a float cannot count


@dataclass(frozen=True, kw_only=True)
class ConformRow(Record):
    experiment: str | None
    r: int
    runs: int
    censored: int
    mean: float  # a lower bound if runs are censored
    expected: float | None  # the law's mean. None if some of our own runs were cut off.
    own_runs: int | None  # None if the law is exact
    p_value: float
    passed: bool
    # The least share by which all times could be shorter, or longer, and be seen 9 times in 10.
    sees_shorter: float | None
    sees_longer: float | None
    mismatch: str | None
    curves: dict[str, Any] = field(repr=False)

    @property
    def is_telling(self) -> bool:
        """Whether twice the time would have been seen, and half of it."""
        return (self.sees_longer or math.inf) <= 1 and (self.sees_shorter or math.inf) <= 1 / 2


@dataclass(frozen=True, kw_only=True)
class Experiment(Record):
    name: str | None
    passed: bool
    verdict: str
    explanation: str  # what a pass is worth, or what may be behind a mismatch
    causes: tuple[Cause, ...]


@dataclass(frozen=True, repr=False, kw_only=True)
class Conformance(Result):
    command = "conform"
    setting: Algorithm
    data: str
    seed: int
    passed: bool
    false_alarm_rate: float
    experiments: tuple[Experiment, ...]
    rows: tuple[ConformRow, ...]

    @property
    def failed(self) -> bool:
        return not self.passed


class _Outcome(NamedTuple):
    judged: Experiment
    rows: list[ConformRow]
    notes: list[str]


def conform(
    runner: Runner, algorithm: AlgorithmLike, data: Measurements, cap: values.Number | None
) -> Conformance:
    experiments = {found.series.name: _runs(found.series, data.label) for found in data.experiments}
    if (count := sum(map(len, experiments.values()))) > MOST_SIZES:
        raise InputError(
            f"There are {count} sizes in {data.label}, counted over all experiments, and the limit "
            f"is {MOST_SIZES}. Check that `size` is the size, or keep a few sizes with many runs."
        )
    sizes = sorted({row.r for rows in experiments.values() for row in rows})
    instances = {each.r: each for each in algorithms.at_sizes(algorithm, sizes)}
    first = instances[sizes[0]]
    limit, level = parse_cap(cap, first), FALSE_ALARM_RATE / count
    for instance in instances.values():
        plan_job(runner, instance, limit)
    tested, refusal = until_refused(
        _tested(runner, name, instances[summary.r], summary, limit, level)
        for name, summaries in experiments.items()
        for summary in summaries
    )
    outcomes = {}
    for name, summaries in experiments.items():
        if sizes_done := [(case, row) for case, row in tested if row.experiment == name]:
            outcomes[name] = _outcome(runner, name, sizes_done, len(summaries), level)
    for found in data.experiments if refusal is None else ():
        passed = outcomes[found.series.name].judged.passed
        for alternative in found.alternatives:
            if _passes(runner, instances, alternative, limit, level) != passed:
                subject = f" for {found.series.name}" if len(outcomes) > 1 else ""
                raise InputError(f"The verdict{subject} is withheld. {alternative.doubt}")

    def named(name: str | None, text: str) -> str:
        return f"For {name}: {text}" if len(outcomes) > 1 else text

    rows = tuple(row for each in outcomes.values() for row in each.rows)
    notes = [named(name, note) for name, each in outcomes.items() for note in each.notes]
    for found in data.experiments:
        notes += [named(found.series.name, other.doubt) for other in found.alternatives]
    options = {"cap": cap is not None, "seed": runner.seed != 0}
    idle = [name for name, is_given in options.items() if is_given]
    if idle and all(row.passed and row.own_runs is None for row in rows):
        notes.append(
            f"The law is exact at every size, so we made no runs, and `{'` and `'.join(idle)}` had "
            "no effect."
        )
    result = Conformance(
        setting=first.algorithm,
        data=data.label,
        seed=runner.seed,
        passed=refusal is None and all(row.passed for row in rows),
        false_alarm_rate=FALSE_ALARM_RATE,
        experiments=tuple(each.judged for each in outcomes.values()),
        rows=rows,
        notes=(*data.notes, *notes_on(instances.values()), *notes),
    )
    return finished(result, refusal)


def _runs(experiment: Series, label: str) -> list[Summary]:
    rows = []
    for row in experiment.rows:
        if not isinstance(row, Summary) or row.times is None:
            raise InputError(
                f"There is only a summary of each size in {label}, which does not show the law of "
                "T. Pass each run's time, or compare the means with those of exact."
            )
        if len(odd := row.times[(row.times % 1 != 0) | (row.times > _LONGEST)]):
            raise InputError(
                f"The time {odd[0]} at r = {row.r} in {label} is no whole number up to 2^53, but T "
                "counts iterations. Pass each run's count, not seconds or a mean. `time` chooses "
                "the column."
            )
        rows.append(row)
    return rows


def _tested(
    runner: Runner, name: str | None, instance: Instance, summary: Summary, cap: int, level: float
) -> tuple[Case, ConformRow]:
    case, expected = _case(runner, instance, summary, cap)
    return case, _row(runner, name, summary, case, expected, level)


def _outcome(
    runner: Runner,
    name: str | None,
    tested: Sequence[tuple[Case, ConformRow]],
    sizes: int,
    level: float,
) -> _Outcome:
    cases = [case for case, _ in tested]
    rows = [row for _, row in tested]
    notes = list(_cap_notes(cases))
    found: list[Cause] = []
    passed = len(rows) == sizes and all(row.passed for row in rows)
    if len(rows) < sizes:
        verdict = "There is no verdict."
        explanation = f"Only {len(rows)} of the {sizes} sizes were tested."
    elif passed:
        verdict, explanation = _worth(rows)
        verdict += _on_stalls(cases)
        notes += _offset_notes(cases, level)
    else:
        order = sorted(range(len(rows)), key=lambda index: rows[index].p_value)
        found, explanation = causes.diagnosis(runner, [cases[index] for index in order])
        verdict = f"The runtimes do not follow the law. {rows[order[0]].mismatch}"
    judged = Experiment(
        name=name, passed=passed, verdict=verdict, explanation=explanation, causes=tuple(found)
    )
    return _Outcome(judged, rows, notes)


def _passes(
    runner: Runner, instances: dict[int, Instance], other: Alternative, cap: int, level: float
) -> bool:
    """Whether another reading of the data follows the law at every size."""
    rows = (row for row in other.series.rows if isinstance(row, Summary))
    cases = (_case(runner, instances[row.r], row, cap)[0] for row in rows)
    return all(_p_value(runner, case, level) > level for case in cases)


def _case(
    runner: Runner, instance: Instance, summary: Summary, cap: int
) -> tuple[Case, float | None]:
    """The runs of one size beside their law, and the law's mean."""
    sample = Sample(summary.times.astype(float), summary.is_censored)
    law, expected = law_for(runner, instance, sample, cap)
    return Case(instance, sample, law, cap), expected


def _share(law: Law) -> float:
    """The share of a size's false-alarm rate that the test of the law gets."""
    return 1 - stalls.SHARE if isinstance(law, Sample) else 1


def _p_value(runner: Runner, case: Case, level: float) -> float:
    instance, sample, law, cap = case
    p_value = min(1.0, runtimes.p_value(sample, law) / _share(law))
    if p_value > level and stalls.count(sample, law):
        return min(p_value, stalls.p_value(runner, instance, sample, cap) / stalls.SHARE)
    return p_value


def _row(
    runner: Runner,
    name: str | None,
    summary: Summary,
    case: Case,
    expected: float | None,
    level: float,
) -> ConformRow:
    _, sample, law, _ = case
    p_value = _p_value(runner, case, level)
    mismatch = f"{_at(summary.r)}, {runtimes.widest_gap(sample, law)}."
    shorter, longer = sensitivity.visible_changes(sample, law, _share(law) * level)
    return ConformRow(
        experiment=name,
        r=summary.r,
        runs=summary.runs,
        censored=summary.censored,
        mean=summary.mean,
        expected=expected,
        own_runs=len(law.times) if isinstance(law, Sample) else None,
        p_value=p_value,
        passed=p_value > level,
        sees_shorter=shorter,
        sees_longer=longer,
        mismatch=None if p_value > level else mismatch,
        curves=pictures.survival(sample.curve, runtimes.curve_of(law)),
    )


def _worth(rows: Sequence[ConformRow]) -> tuple[str, str]:
    best = min(rows, key=lambda row: (not row.is_telling, row.sees_longer or math.inf))
    changes = [
        f"{_percent(share)} {side}"
        for share, side in ((best.sees_shorter, "shorter"), (best.sees_longer, "longer"))
        if share is not None
    ]
    seen = (
        f"{_at(best.r)}, a mean that is {' or '.join(changes)} would have been seen "
        f"{10 * sensitivity.POWER:.0f} times in 10, if all times changed alike."
        if changes
        else "Not even a factor of 100 in the mean would surely have been seen."
    )
    if not best.is_telling:
        return (
            "These runs show too little: no mismatch is seen, but a factor of 2 could hide.",
            f"{seen} It takes some hundred runs that finish, at a size where T is seldom 0.",
        )
    if weak := [values.power_of_two(row.r) for row in rows if not row.is_telling]:
        seen += f" At r = {', '.join(weak)}, even a factor of 2 could hide."
    return "No mismatch with the law is seen.", seen


def _on_stalls(cases: Sequence[Case]) -> str:
    for instance, sample, law, _ in cases:
        if count := stalls.count(sample, law):
            return (
                f" But at r = {values.power_of_two(instance.r)}, {count} of the runs took over "
                f"{stalls.FAR} times as long as any of ours, up to {sample.times.max():.0f}. "
                "That is too few to fail on. Look for a stall, or test a size whose law is exact."
            )
    return ""


def _cap_notes(cases: Sequence[Case]) -> Iterator[str]:
    for instance, sample, law, _ in cases:
        if isinstance(law, Sample) and (cut := int(law.is_censored.sum())):
            cap = law.times.max()
            remedy = " Later times are not tested, unless you raise `cap`."
            yield f"{_at(instance.r)}, {cut} of our own runs were cut off at {cap}." + (
                remedy if sample.times.max() > cap else ""
            )


def _offset_notes(cases: Sequence[Case], level: float) -> list[str]:
    """A count that is off by one passes easily, unless some run has T = 0."""
    if any(causes.against_one_more(case) > -math.log(level) for case in cases):
        return []
    chance, r = max((1 - float(runtimes.curve_of(c.law).at(0)), c.instance.r) for c in cases)
    remedy = "Add a very small size."
    if chance > 1e-6:
        runs = float(f"{sensitivity.runs_to_miss_zero(chance, level):.2g}")
        remedy = f"{_at(r)} that takes about {runs:.0f} runs, and fewer at a smaller size."
    return [f"Counting T + 1 would pass too, since it shows mainly by the lack of T = 0. {remedy}"]


def _at(r: int) -> str:
    return f"At r = {values.power_of_two(r)}"


def _percent(share: float) -> str:
    """Rounded up, so as to promise no more than was computed."""
    return f"{math.ceil(100 * share)}%" if share > 0.03 else f"{math.ceil(1000 * share) / 10:g}%"
