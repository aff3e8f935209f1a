"""All the checks of one operator, each of which can be run alone."""

import dataclasses
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from neurodrift.checks import markov
from neurodrift.checks.inputs import values
from neurodrift.checks.instance import Instance
from neurodrift.checks.operators import baseline, lengths
from neurodrift.checks.operators.baseline import Timing
from neurodrift.checks.results import HIDDEN, Record
from neurodrift.checks.runs.runner import Runner
from neurodrift.checks.runs.simulation import Bounded, interpreter_notes
from neurodrift.checks.setting import Setting
from neurodrift.checks.stats.growth import Bound, Growth, Measured, ratio_of
from neurodrift.checks.stats.laws import runtime_misfit
from neurodrift.checks.stats.summary import Interval, Summary, summarise
from neurodrift.impl.errors import InputError, OperatorError
from neurodrift.impl.operators import BUILT_IN, AdaptiveOperator, AnyOperator
from neurodrift.impl.simulator.steps import prepare

DEFAULT_SIZES, GROWTH_SIZES = "16,32,64,1024", "2^4..2^20:2"
CAP = 10**6
_MOST_STATES = 20_000  # of the chains that are solved, so that a check takes seconds
_ITERATIONS, _INTERPRETED_ITERATIONS = 10**8, 4 * 10**6  # for each size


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
    setting: Setting
    seed: int
    passed: bool
    checks: tuple[Check, ...]
    rows: tuple[Comparison, ...]
    baseline_text: str | None = field(metadata=HIDDEN)

    @property
    def failed(self) -> bool:
        return not self.passed


def check_names(operator: AnyOperator, bound: bool, has_baseline: bool) -> list[str]:
    """In order: a check needs those that precede it, up to and including "reachability"."""
    if isinstance(operator, AdaptiveOperator):
        names = ["range", "randomness", "reachability"]
    else:
        sampler = ["randomness"] if operator.sample else []
        names = ["weights", *sampler, "range", "law", "reachability", "simulation"]
    return names + ["growth"] * bound + ["baseline"] * has_baseline


class Examination:
    def __init__(
        self,
        runner: Runner,
        setting: Setting,
        sizes: values.Sizes | None,
        bound: str | None,
        baseline_path: Path | None,
    ) -> None:
        self.runner, self.setting = runner, setting
        self.bound = None if bound is None else Bound(bound)
        self.before = baseline.read_for(baseline_path, setting, CAP) if baseline_path else []
        recorded = [row.r for row in self.before]
        default = recorded or (GROWTH_SIZES if self.bound else DEFAULT_SIZES)
        self.instances = Instance.each(setting, default if sizes is None else sizes)
        for instance in self.instances:
            runner.require_room(instance.job(runner.seed, CAP))
            if self.bound:
                self.bound.at(instance.r)
            if recorded and instance.r not in recorded:
                raise InputError(
                    f"The baseline {baseline_path} has no r = {instance.r}. "
                    "Leave -r out, or write it anew with --update."
                )
        self.operator = self.instances[0].operator
        self.names = check_names(self.operator, bool(self.bound), bool(self.before))
        self._done: dict[str, Check | None] = {}

    def check(self, name: str) -> Check | None:
        """None if an earlier failure makes this check pointless."""
        if name not in self._done:
            earlier = self.names[
                : min(self.names.index(name), self.names.index("reachability") + 1)
            ]
            self._done[name] = None
            if all((done := self.check(other)) and done.passed for other in earlier):
                try:
                    self._done[name] = Check(name, True, self._procedures[name]())
                except OperatorError as fault:
                    self._done[name] = Check(name, False, str(fault))
        return self._done[name]

    def result(self, with_baseline_text: bool) -> OperatorCheck:
        checks = tuple(filter(None, map(self.check, self.names)))
        passed = all(check.passed for check in checks)
        is_sound = all(c.passed for c in checks if c.name not in ("growth", "baseline"))
        notes = []
        if skipped := [name for name in self.names if not self._done[name]]:
            notes.append(f"Not run until that is mended: {', '.join(skipped)}.")
        if is_sound:
            notes += interpreter_notes([each.job(0, CAP) for each in self.instances])
            if any(row.censored for row in self._own):
                notes.append(f"Runs that reached the cap of {CAP} count as that long.")
            if self.bound and self._growth.verdict == "inconclusive":
                notes.append("The bound is neither confirmed nor contradicted: see `growth`.")
        if with_baseline_text and not passed:
            notes.append("The baseline was not written, since a check failed.")
        writes = with_baseline_text and passed
        return OperatorCheck(
            setting=self.setting,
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
        sizes = [prepare(self.operator, instance.r) for instance in self.instances]
        key = self.instances[0].job(self.runner.seed, CAP, purpose="lengths").key
        return {
            "weights": lambda: lengths.weights(sizes),
            "randomness": lambda: lengths.randomness(sizes),
            "range": lambda: lengths.step_range(sizes, key),
            "law": lambda: lengths.law(sizes, key),
            "reachability": self._by_runs if "weights" not in self.names else self._by_chain,
            "simulation": self._agreement,
            "growth": self._within_bound,
            "baseline": lambda: baseline.compare(self.before, self._timings()),
        }

    def _by_chain(self) -> str:
        for _, row in self._solved:
            if math.isinf(row.mean):
                stuck = np.argwhere(np.isinf(row.times))
                raise OperatorError(
                    f"At r = {row.r} the target can be missed for good from {len(stuck)} of "
                    f"{row.states} states, such as genes {tuple(stuck[0].tolist())}. A run "
                    f"succeeds with probability {row.success:.4g}. Give every length, 1 above all, "
                    "some weight."
                )
        sizes = ", ".join(str(row.r) for _, row in self._solved)
        return f"The target is reached with probability 1 from every state, at r = {sizes}."

    def _by_runs(self) -> str:
        instance = self._small[0]
        states = instance.space.all_states()
        starts = states[:: math.ceil(len(states) / 300)]
        for genes in map(tuple, starts.tolist()):
            job = instance.job(self.runner.seed, CAP, genes, purpose=f"from {genes}")
            if self.runner.run(job, 2, store=False).censored.any():
                raise OperatorError(
                    f"At r = {instance.r} a run from genes {genes} missed the target for "
                    f"{CAP} iterations. See where it stalls with `neurodrift trace --start`, and "
                    "let the step size recover."
                )
        return (
            f"At r = {instance.r}, runs from {len(starts)} of {len(states)} states all reached the "
            "target. With state there is no exact chain, so this is sampled."
        )

    def _agreement(self) -> str:
        for instance, row in self._solved[:3]:
            horizon = min(math.ceil(row.mean + 4 * row.sd) + 1, 10**7 // row.states)
            runs = self.runner.run(instance.job(self.runner.seed, horizon + 1), 5000, store=False)
            survival = 1 - np.cumsum(row.distribution(horizon))
            worst, edges = runtime_misfit(runs.times, np.maximum(survival, 0))
            if worst.p_value < lengths.FALSE_ALARM_RATE / 3:
                raise OperatorError(
                    f"At r = {row.r}, {worst.observed} of 5000 runs ended in a stretch from time "
                    f"{edges[worst.first]} on, where the exact chain gives {worst.expected:.1f} "
                    f"(p = {worst.p_value:.1g}). Make the steps independent of each other."
                )
        sizes = ", ".join(str(row.r) for _, row in self._solved[:3])
        return f"5000 runtimes fit the exact distribution at r = {sizes}."

    def _within_bound(self) -> str:
        growth = self._growth
        detail = f"O({growth.bound}) is {growth.verdict}. {growth.reason}"
        if growth.verdict == "contradicted":
            raise OperatorError(
                f"{detail} Try a larger bound, or spread the weight over all scales."
            )
        return detail

    @cached_property
    def _growth(self) -> Growth:
        assert self.bound
        return self.bound.check(self._own, self.operator.name)

    @cached_property
    def _small(self) -> list[Instance]:
        """Sizes at which the chain under standard evaluation is quick: those given, if any are."""
        setting = dataclasses.replace(self.setting, evaluation="standard", batch=None, errors=None)
        for sizes in ([each.r for each in self.instances], [16], [8], [4], [2]):
            candidates = [Instance(setting, self.operator, r) for r in sizes]
            if small := [each for each in candidates if _is_quick(each)]:
                return small
        raise InputError("This setting has too many genes for an exact chain. Use fewer --neurons.")

    @cached_property
    def _solved(self) -> list[tuple[Instance, markov.ExactRow]]:
        return [(instance, markov.row_of(instance)) for instance in self._small]

    @cached_property
    def _own(self) -> list[markov.ExactRow | Summary]:
        return [self._measured(instance, _ITERATIONS, CAP) for instance in self.instances]

    def _measured(self, instance: Instance, budget: int, cap: int) -> markov.ExactRow | Summary:
        if _is_quick(instance) and not markov.obstacle(instance):
            return markov.row_of(instance)
        job = instance.job(self.runner.seed, cap)
        if job.prepared.interpreted_because:
            budget = min(budget, _INTERPRETED_ITERATIONS)
        pilot = self.runner.run(
            instance.job(self.runner.seed, cap, purpose="pilot"), 5, store=False
        )
        runs = self.runner.run(job, int(np.clip(budget / (pilot.times.mean() + 1), 30, 100_000)))
        return summarise(instance.r, runs.times, int(runs.censored.sum()))

    def _baseline_text(self) -> str:
        for row in self._own:
            if row.censored > row.runs / 2:
                raise InputError(
                    f"At r = {row.r}, {row.censored} of {row.runs} runs reached the cap of {CAP}, "
                    "so a baseline would not see a slowdown. Give smaller sizes with -r."
                )
        return baseline.text(self.setting, CAP, self._timings())

    def _timings(self) -> list[Timing]:
        return [
            Timing(row.r, row.mean, row.error, row.runs if isinstance(row, Summary) else None)
            for row in self._own
        ]

    def _comparisons(self) -> tuple[Comparison, ...]:
        rows = [_comparison(self.operator.name, own, None) for own in self._own]
        for name, operator in BUILT_IN.items():
            label = name + " (built in)" * (name == self.operator.name)
            for instance, own in zip(self.instances, self._own, strict=True):
                if operator != self.operator:
                    other = dataclasses.replace(instance, operator=operator)
                    rows.append(_comparison(label, self._measured(other, 10**6, CAP // 5), own))
        return tuple(rows)


def _is_quick(instance: Instance) -> bool:
    return instance.space.states <= _MOST_STATES and instance.r <= 4096


def _comparison(name: str, row: markov.ExactRow | Summary, own: Measured | None) -> Comparison:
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
