"""Checks and measurements that run the algorithm, or solve its chain."""

import dataclasses
import math
from collections.abc import Sequence

import numpy as np

from neurodrift.checks.operators.lengths import FALSE_ALARM_RATE
from neurodrift.checks.reference import (
    INTERPRETED_STEPS,
    Solved,
    affordable_runs,
    is_small,
    quickly,
)
from neurodrift.checks.runtimes.rows import ExactRow
from neurodrift.checks.stats.runtimes import Curve, Sample, p_value, widest_gap
from neurodrift.checks.stats.summary import Summary, summarise
from neurodrift.impl.errors import InputError, OperatorError
from neurodrift.impl.usercode.trial import ImpureError
from neurodrift.model.instance import Instance
from neurodrift.model.runs.runner import Runner
from neurodrift.model.setting_instance import SettingInstance

CAP = 10**6
_TRIED_RUNS, _TRIED_STEPS, _COMPARED_RUNS, _LONGEST_HORIZON = 20, 1000, 5000, 10**5


def randomness(runner: Runner, instances: Sequence[Instance]) -> str:
    for instance in instances:
        try:
            runner.run(instance.job(runner.seed, _TRIED_STEPS, purpose="steps"), 1, store=False)
        except ImpureError:
            raise
        except OperatorError:  # which `steps` reports
            return "The code names no generator but draw."
    return "The code names no generator but draw, and the same draws give the same steps."


def steps(runner: Runner, instances: Sequence[Instance]) -> str:
    taken = 0
    for instance in instances:
        job = instance.job(runner.seed, _TRIED_STEPS, purpose="steps")
        job.require_valid()
        taken += int(runner.run(job, _TRIED_RUNS, store=False).times.sum())
    return f"None of {taken} steps raised, drew from no law, or gave a malformed state."


def solved(instances: Sequence[Instance]) -> list[Solved]:
    """The sizes whose chain is quick. A setting tries smaller ones if none of those given is."""
    for candidates in _under_standard_evaluation(instances):
        if found := list(filter(None, map(quickly, candidates))):
            return found
    return []


def reachability(runner: Runner, instances: Sequence[Instance], known: Sequence[Solved]) -> str:
    for instance, chain, row in known:
        if math.isinf(row.mean):
            stuck = chain.states[np.isinf(chain.times().mean)]
            advice = "Give every length, 1 above all, some weight"
            if instance.runs_a_program:
                advice = "Let some sequence of steps lead on from there"
            raise OperatorError(
                f"At r = {row.r} the target can be missed for good from {len(stuck)} of "
                f"{row.states} states, such as {instance.shown(stuck[0])}. A run succeeds with "
                f"probability {row.success:.4g}. {advice}."
            )
    if known:
        sizes = ", ".join(str(each.row.r) for each in known)
        return f"The target is reached with probability 1 from every state, at r = {sizes}."
    instance, starts = _starts(instances)
    for start in starts:
        job = instance.job(runner.seed, CAP, start, purpose=f"from {start}")
        if runner.run(job, 2 if start else _TRIED_RUNS, store=False).censored.any():
            raise OperatorError(
                f"At r = {instance.r} a run from {instance.shown(start) if start else 'the start'} "
                f"missed the target for {CAP} iterations. See with `trace` where it stalls."
            )
    tried = f"runs from {len(starts)} states" if starts[0] else f"{_TRIED_RUNS} runs"
    return (
        f"At r = {instance.r}, {tried} all reached the target. No exact chain is at hand, so this "
        "is sampled."
    )


def agreement(runner: Runner, known: Sequence[Solved]) -> str:
    for instance, chain, row in known[:3]:
        horizon = min(math.ceil(row.mean + 4 * row.sd) + 1, 10**7 // row.states, _LONGEST_HORIZON)
        if instance.runs_a_program and instance.slow_because:
            horizon = min(horizon, INTERPRETED_STEPS // 1000)
        runs = runner.run(instance.job(runner.seed, horizon + 1), _COMPARED_RUNS, store=False)
        sample, law = Sample(runs.times, runs.censored), Curve.of(chain.survival(horizon))
        if (p := p_value(sample, law)) < FALSE_ALARM_RATE / 3:
            raise OperatorError(
                f"At r = {row.r}, {widest_gap(sample, law)} (p = {p:.1g}). "
                "Make the steps independent of each other."
            )
    sizes = ", ".join(str(each.row.r) for each in known[:3])
    return f"{_COMPARED_RUNS} runtimes fit the exact distribution at r = {sizes}."


def measured(runner: Runner, instance: Instance, budget: int, cap: int) -> ExactRow | Summary:
    """The exact time if that is quick, or else runs of about `budget` iterations in all."""
    if found := quickly(instance):
        return found.row
    count = affordable_runs(runner, instance, budget, cap)
    runs = runner.run(instance.job(runner.seed, cap), count)
    return summarise(instance.r, runs.times, runs.censored)


def _under_standard_evaluation(instances: Sequence[Instance]) -> list[Sequence[Instance]]:
    first = instances[0]
    if not isinstance(first, SettingInstance):
        return [instances]
    setting = dataclasses.replace(first.algorithm, evaluation="standard", batch=None, errors=None)
    choices = ([each.r for each in instances], [16], [8], [4], [2])
    return [[SettingInstance(setting, first.operator, r) for r in sizes] for sizes in choices]


def _starts(instances: Sequence[Instance]) -> tuple[Instance, list[tuple[int, ...]]]:
    """A small instance, and states from all over it. A process has only its own start."""
    for instance in (each for sizes in _under_standard_evaluation(instances) for each in sizes):
        if not isinstance(instance, SettingInstance):
            return instance, [()]
        if is_small(instance):
            states = instance.space.all_states()
            return instance, list(map(tuple, states[:: math.ceil(len(states) / 300)].tolist()))
    raise InputError("This setting has too many genes for an exact chain. Use fewer `neurons`.")
