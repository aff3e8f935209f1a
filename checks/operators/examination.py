"""All the checks of one operator or process, each of which can be run alone."""

import dataclasses
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from neurodrift.checks.growth.bound import Bound, Growth
from neurodrift.checks.growth.points import Measured, ratio_of
from neurodrift.checks.growth.question import Bounded
from neurodrift.checks.operators import baseline, behaviour, lengths
from neurodrift.checks.operators.baseline import Timing
from neurodrift.checks.operators.behaviour import CAP
from neurodrift.checks.reference import Solved
from neurodrift.checks.results import HIDDEN, Record
from neurodrift.checks.runtimes.rows import ExactRow
from neurodrift.checks.stats.summary import Interval, Summary
from neurodrift.impl.errors import InputError, OperatorError
from neurodrift.impl.operators import BUILT_IN, AdaptiveOperator, AnyOperator, Operator
from neurodrift.model import algorithms
from neurodrift.model.instance import Algorithm, notes_on
from neurodrift.model.parameters import names_at_a_size
from neurodrift.model.process import Process
from neurodrift.model.runs.runner import Runner
from neurodrift.model.setting_instance import SettingInstance
from neurodrift.model.text import values

# Without and with a bound.
_SIZES, _PROCESS_SIZES = ("16,32,64,1024", "2^4..2^20:2"), ("8,16,32", "2^3..2^8")
_ITERATIONS, _PROGRAM_ITERATIONS = 10**8, 10**7  # for each size


@dataclass(frozen=True)
class Check(Record):
    name: str
    passed: bool
    detail: str


@dataclass(frozen=True, kw_only=True)
class Comparison(Record):
    operator: str
    r: int
    runs: int | None  # None if the mean is exact
    censored: int
    mean: float
    ci: Interval | None
    ratio: float | None = None  # to the mean of the operator under test


@dataclass(frozen=True, repr=False, kw_only=True)
class OperatorCheck(Bounded):
    command = "operator check"
    setting: Algorithm
    seed: int
    passed: bool
    checks: tuple[Check, ...]
    rows: tuple[Comparison, ...]
    baseline_text: str | None = field(metadata=HIDDEN)

    @property
    def failed(self) -> bool:
        return not self.passed


def check_names(subject: AnyOperator | Process, bound: bool, has_baseline: bool) -> list[str]:
    """In order: a check needs those that precede it, up to and including "reachability"."""
    if isinstance(subject, AdaptiveOperator):
        names = ["range", "randomness", "reachability"]
    elif isinstance(subject, Operator):
        sampler = ["randomness"] if subject.sample else []
        names = ["weights", *sampler, "range", "law", "reachability", "simulation"]
    else:
        names = ["randomness", "steps", "reachability", "simulation"]
    return names + ["growth"] * bound + ["baseline"] * has_baseline


class Examination:
    def __init__(
        self,
        runner: Runner,
        algorithm: Algorithm,
        sizes: values.Sizes | None,
        bound: str | None,
        baseline_path: Path | None,
        strict: bool = False,
    ) -> None:
        if strict and bound is None:
            raise InputError("`strict` is about a bound's verdict. Add `bound`, or drop it.")
        self.strict = strict
        self.runner = runner
        self.before = baseline.read_for(baseline_path, algorithm, CAP) if baseline_path else []
        recorded = [row.r for row in self.before]
        usual = (_PROCESS_SIZES if isinstance(algorithm, Process) else _SIZES)[bound is not None]
        self.instances = algorithms.at_sizes(
            algorithm, (recorded or usual) if sizes is None else sizes
        )
        names = names_at_a_size(self.instances[0])
        self.bound = None if bound is None else Bound(bound, names=names)
        for instance in self.instances:
            runner.require_room(instance.job(runner.seed, CAP))
            if self.bound:
                self.bound.at(instance.r)
            if recorded and instance.r not in recorded:
                raise InputError(
                    f"The baseline {baseline_path} has no r = {instance.r}. "
                    "Leave the sizes out, or write it anew with `update`."
                )
        self.first = self.instances[0]
        subject: Any = getattr(self.first, "operator", self.first.algorithm)
        self.names = check_names(subject, bool(self.bound), bool(self.before))
        self.skipped: dict[str, str] = {}  # with the reason
        self._done: dict[str, Check | None] = {}

    def check(self, name: str) -> Check | None:
        """None if this check is pointless: see `skipped`."""
        if name not in self._done:
            earlier = self.names[
                : min(self.names.index(name), self.names.index("reachability") + 1)
            ]
            self._done[name] = None
            if not all((done := self.check(other)) and done.passed for other in earlier):
                self.skipped[name] = "until the failed check is mended"
            elif name == "simulation" and not self._solved:
                self.skipped[name] = "as no size has an exact chain that is quick to solve"
            else:
                try:
                    self._done[name] = Check(name, True, self._procedures[name]())
                except OperatorError as fault:
                    self._done[name] = Check(name, False, str(fault))
        return self._done[name]

    def result(self, with_baseline_text: bool) -> OperatorCheck:
        checks = tuple(filter(None, map(self.check, self.names)))
        passed = all(check.passed for check in checks)
        is_sound = all(c.passed for c in checks if c.name not in ("growth", "baseline"))
        notes = [
            f"Not run {reason}: {', '.join(n for n, why in self.skipped.items() if why == reason)}."
            for reason in dict.fromkeys(self.skipped.values())
        ]
        if is_sound:
            notes += notes_on(self.instances)
            if any(row.censored for row in self._own):
                notes.append(
                    f"Runs were cut off at {CAP} iterations: their means are lower bounds."
                )
            if self.bound and self._growth.verdict == "inconclusive":
                notes.append("The bound is neither confirmed nor contradicted: see `growth`.")
        if with_baseline_text and not passed:
            notes.append("The baseline was not written, since a check failed.")
        writes = with_baseline_text and passed
        return OperatorCheck(
            setting=self.first.algorithm,
            seed=self.runner.seed,
            passed=passed,
            checks=checks,
            rows=self._comparisons() if is_sound else (),
            growths=(self._growth,) if self.bound and is_sound else (),
            baseline_text=self._baseline_text() if writes else None,
            notes=tuple(notes),
        )

    @property
    def _procedures(self) -> dict[str, Callable[[], str]]:
        runner, instances = self.runner, self.instances
        procedures = {
            "randomness": lambda: behaviour.randomness(runner, instances),
            "steps": lambda: behaviour.steps(runner, instances),
            "reachability": lambda: behaviour.reachability(runner, instances, self._solved),
            "simulation": lambda: behaviour.agreement(runner, self._solved),
            "growth": self._within_bound,
            "baseline": self._against_baseline,
        }
        if self.first.runs_a_program:
            return procedures
        sizes: list[Any] = [each.source for each in instances if isinstance(each, SettingInstance)]
        key = self.first.job(runner.seed, CAP, purpose="lengths").key
        return procedures | {
            "weights": lambda: lengths.weights(sizes),
            "randomness": lambda: lengths.randomness(sizes),
            "range": lambda: lengths.step_range(sizes, key),
            "law": lambda: lengths.law(sizes, key),
        }

    def _against_baseline(self) -> str:
        capped = [row.r for row in self._own if row.censored]
        return baseline.compare(self.before, self._timings(), capped)

    def _within_bound(self) -> str:
        growth = self._growth
        detail = f"{growth.statement} is {growth.verdict}. {growth.reason}"
        if growth.verdict == "contradicted":
            advice = ", or spread the weight over all scales" * ("weights" in self.names)
            is_upper = growth.relation == "O"
            raise OperatorError(detail + f" Try a larger bound{advice}." * is_upper)
        if growth.verdict == "inconclusive" and self.strict:
            raise OperatorError(detail)
        return detail

    @cached_property
    def _growth(self) -> Growth:
        assert self.bound
        return self.bound.check(self._own, self.first.name)

    @cached_property
    def _solved(self) -> list[Solved]:
        return behaviour.solved(self.instances) if "simulation" in self.names else []

    @cached_property
    def _own(self) -> list[ExactRow | Summary]:
        budget = _PROGRAM_ITERATIONS if self.first.runs_a_program else _ITERATIONS
        return [behaviour.measured(self.runner, each, budget, CAP) for each in self.instances]

    def _baseline_text(self) -> str:
        for row in self._own:
            if row.censored > row.runs / 2:
                raise InputError(
                    f"At r = {row.r}, {row.censored} of {row.runs} runs reached the cap of {CAP}, "
                    "so a baseline would not see a slowdown. Give smaller sizes."
                )
            if math.isinf(row.mean):
                raise InputError(f"At r = {row.r} the expected time is infinite. Leave that out.")
        return baseline.text(self.first.algorithm, CAP, self._timings())

    def _timings(self) -> list[Timing]:
        return [
            Timing(row.r, row.mean, row.error, row.runs if isinstance(row, Summary) else None)
            for row in self._own
        ]

    def _comparisons(self) -> tuple[Comparison, ...]:
        rows = [_comparison(self.first.name, own, None) for own in self._own]
        for name, operator in BUILT_IN.items():
            label = name + " (built in)" * (name == self.first.name)
            for instance, own in zip(self.instances, self._own, strict=True):
                if isinstance(instance, SettingInstance) and operator != instance.operator:
                    other = dataclasses.replace(instance, operator=operator)
                    measured = behaviour.measured(self.runner, other, 10**6, CAP // 5)
                    rows.append(_comparison(label, measured, own))
        return tuple(rows)


def _comparison(name: str, row: ExactRow | Summary, own: Measured | None) -> Comparison:
    runs, ci = (row.runs, row.ci) if isinstance(row, Summary) else (None, None)
    return Comparison(
        operator=name,
        r=row.r,
        runs=runs,
        censored=row.censored,
        mean=row.mean,
        ci=ci,
        ratio=ratio_of(row, own) if own else None,
    )
