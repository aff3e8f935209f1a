"""The test at each size, and what may be said of the outcome."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from neurodrift.checks import pictures
from neurodrift.checks.conform import causes, sensitivity
from neurodrift.checks.conform.causes import Case, Cause
from neurodrift.checks.conform.law import law_for
from neurodrift.checks.data.experiments import Measurements
from neurodrift.checks.results import Record, Result
from neurodrift.checks.simulate import cap_of, planned
from neurodrift.checks.stats import runtimes
from neurodrift.checks.stats.runtimes import Sample
from neurodrift.checks.stats.summary import Summary
from neurodrift.impl.errors import InputError
from neurodrift.model import algorithms
from neurodrift.model.algorithms import AlgorithmLike
from neurodrift.model.instance import Algorithm, slow_notes
from neurodrift.model.runs.runner import Runner
from neurodrift.model.text import values

# The sizes share it evenly. Their evidence is not pooled, since people use one seed at all sizes.
FALSE_ALARM_RATE = 1e-4
MOST_SIZES = 200
_LONGEST = 2**53  # beyond it, a float cannot count


@dataclass(frozen=True, kw_only=True)
class ConformRow(Record):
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


@dataclass(frozen=True, repr=False, kw_only=True)
class Conformance(Result):
    command = "conform"
    setting: Algorithm
    data: str
    seed: int
    passed: bool
    verdict: str
    explanation: str  # what a pass is worth, or what may be behind a mismatch
    false_alarm_rate: float
    rows: tuple[ConformRow, ...]
    causes: tuple[Cause, ...]

    @property
    def failed(self) -> bool:
        return not self.passed


def conform(
    runner: Runner, algorithm: AlgorithmLike, data: Measurements, cap: values.Number | None
) -> Conformance:
    measured = {row.r: row for row in _one_experiment(data)}
    instances = algorithms.at_sizes(algorithm, list(measured))
    limit, level = cap_of(instances[0], cap), FALSE_ALARM_RATE / len(instances)
    for instance in instances:
        planned(runner, instance, limit, None)
    cases, rows = [], []
    for instance in instances:
        summary = measured[instance.r]
        sample = Sample(summary.times.astype(float), summary.is_censored)
        law, expected = law_for(runner, instance, sample, limit)
        cases.append(Case(instance, sample, law, limit))
        rows.append(_row(summary, cases[-1], expected, level))
    notes = [*data.notes, *slow_notes(instances), *instances[0].notes, *_cap_notes(cases)]
    found: list[Cause] = []
    if passed := all(row.passed for row in rows):
        verdict, explanation = _worth(rows)
        notes += _offset_notes(cases, level)
    else:
        order = sorted(range(len(rows)), key=lambda index: rows[index].p_value)
        found, explanation = causes.diagnosis(runner, [cases[index] for index in order])
        verdict = f"The runtimes do not follow the law. {rows[order[0]].mismatch}"
    return Conformance(
        setting=instances[0].algorithm,
        data=data.label,
        seed=runner.seed,
        passed=passed,
        verdict=verdict,
        explanation=explanation,
        false_alarm_rate=FALSE_ALARM_RATE,
        rows=tuple(rows),
        causes=tuple(found),
        notes=tuple(notes),
    )


def _one_experiment(data: Measurements) -> list[Summary]:
    if len(data.experiments) > 1:
        names = "; ".join(str(each.name) for each in data.experiments[:4])
        raise InputError(
            f"There are {len(data.experiments)} experiments in {data.label}, such as {names}, but "
            "a law is that of one algorithm. Pass the runs of just one."
        )
    rows = [row for row in data.experiments[0].rows if isinstance(row, Summary)]
    if len(rows) > MOST_SIZES:
        raise InputError(
            f"There are {len(rows)} sizes in {data.label}, and the limit is {MOST_SIZES}. Check "
            "that `size` is the size, or keep a few sizes with many runs each."
        )
    for row in rows:
        if row.times is None:
            raise InputError(
                f"There is only a summary of each size in {data.label}, which does not show the "
                "law of T. Pass each run's time, or compare the means with those of exact."
            )
        if len(odd := row.times[(row.times % 1 != 0) | (row.times > _LONGEST)]):
            raise InputError(
                f"The time {odd[0]} at r = {row.r} in {data.label} is no whole number up to 2^53, "
                "but T counts iterations. Pass each run's count, not seconds or a mean. "
                "`time` chooses the column."
            )
    return rows


def _row(summary: Summary, case: Case, expected: float | None, level: float) -> ConformRow:
    _, sample, law, _ = case
    p_value = runtimes.p_value(sample, law)
    mismatch = f"{_at(summary.r)}, {runtimes.widest_gap(sample, law)}."
    shorter, longer = sensitivity.visible_changes(sample, law, level)
    return ConformRow(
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
