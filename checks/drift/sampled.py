"""Drift estimated by single iterations of the simulator, at any size.

The states are a sample, so a least drift can be violated here, and never holds.
"""

import dataclasses
import math
from typing import Any, NamedTuple

import numpy as np

from neurodrift.checks import replay
from neurodrift.checks.drift import outcomes
from neurodrift.checks.drift import states as choice
from neurodrift.checks.drift.exhaustive import ExactDrift
from neurodrift.checks.drift.question import Evaluator, Question
from neurodrift.checks.drift.rows import Drift, DriftRow, Estimate
from neurodrift.checks.stats.summary import Interval, z_score
from neurodrift.checks.unfinished import finished, until_refused
from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.errors import InputError, NoChainError
from neurodrift.impl.runs import Job
from neurodrift.impl.simulator.job import LoopJob
from neurodrift.impl.simulator.loop import Evaluation
from neurodrift.impl.usercode.explorer import FULL, QUICK
from neurodrift.model import progress
from neurodrift.model.instance import Instance, State, notes_on
from neurodrift.model.parameters import names_at_a_size
from neurodrift.model.runs.runner import Runner
from neurodrift.model.setting_instance import SettingInstance
from neurodrift.model.text import precise, values
from neurodrift.model.text.expressions import Expression, Rounded

ERROR_RATE = 0.001  # of calling any state of a row negative, or short, that is not
DEFAULT_POINTS = "6 ln(r)^2"


class Decreases(NamedTuple):
    """The distinct values of Z(now) − Z(next), and how often each came.

    Some came no time: they are probes of how far a step that was not drawn could go.
    """

    values: Floats
    counts: Ints
    potential: float

    @property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.counts))

    def interval(self, error_rate: float) -> Interval:
        """Each end counts in z²/2 imagined extreme steps, as Agresti and Coull's interval does.

        Most iterations change nothing, so a plain interval could have width 0 and be wrong.
        """
        z, ends = z_score(error_rate / 2), []
        reach = np.abs(self.values).max() or abs(self.potential)
        for side in (-1, 1):
            extreme = side * reach
            values, counts = np.append(self.values, extreme), np.append(self.counts, z * z / 2)
            mean = np.average(values, weights=counts)
            variance = np.average((values - mean) ** 2, weights=counts)
            ends.append(float(mean + side * z * math.sqrt(variance / counts.sum())))
        return ends[0], ends[1]


def drift(
    runner: Runner,
    instances: list[Instance],
    question: Question,
    samples: values.Number,
    points: values.Number | None,
) -> Drift:
    count, setting = values.whole(samples, "`samples`", 10, 10**7), instances[0].algorithm
    if instances[0].evaluation.rounds:
        raise InputError("Drift does not apply to `evaluation=rounds`. Use standard or online.")
    if points is not None and not instances[0].evaluation.batch:
        raise InputError(f"`points={points}` needs `evaluation=online`. Add that, or drop it.")
    jobs = [_one_iteration(runner, instance, question, points) for instance in instances]
    rows, refusal = until_refused(
        _row(runner, i, job, question, count) for i, job in zip(instances, jobs, strict=True)
    )
    notes = [
        f"At r = {row.r} `where` admits none of the states tried: nothing was checked."
        for row in rows
        if not row.states
    ]
    if undecided := sum(row.undecided for row in rows):
        notes.append(f"{undecided} states are undecided. {_why_undecided(instances[0])}")
    result = Drift(
        setting=setting,
        **question.texts(),
        samples=count,
        seed=runner.seed,
        rows=tuple(rows),
        notes=(*notes, *notes_on(instances)),
    )
    return finished(result, refusal)


def _why_undecided(instance: Instance) -> str:
    if isinstance(instance, SettingInstance):
        return (
            f"A decision has an error rate of {ERROR_RATE:g} for each size, which asks more than "
            "the 95% intervals shown. Raise `samples`."
        )
    return (
        "Either the exact drift is within rounding of `at_least`, or a step has too many outcomes "
        "to list, and a rare one could undo what the samples show. Try a smaller size without "
        "`samples`."
    )


def _one_iteration(
    runner: Runner, instance: Instance, question: Question, points: values.Number | None
) -> Job:
    instance.require_no_memory()
    question.require_variables(instance)
    job = instance.job(runner.seed, cap=1, purpose="drift")
    if isinstance(job, LoopJob) and instance.evaluation.batch:
        expression = Expression(
            DEFAULT_POINTS if points is None else points,
            "`points`",
            ["r", "n"],
            user=names_at_a_size(instance),
        )
        seen = values.whole(math.ceil(expression.value(instance.r)), "`points`", 1, 2**30)
        job = dataclasses.replace(job, evaluation=Evaluation(batch=seen))
    runner.require_room(job, "fewer `points`")
    job.require_valid()
    return job


def _row(runner: Runner, instance: Instance, job: Job, question: Question, count: int) -> DriftRow:
    origins = choice.chosen(runner.seed, instance, question)
    in_chain = _of_the_chain(instance, question)
    if in_chain and (shortest := _furthest_short(in_chain)):
        origins.setdefault(shortest, "chain")
    if not origins:
        return DriftRow(r=instance.r, states=0, negative=0)
    states = np.array(list(origins), np.int64)
    formulas = Evaluator(question, instance, states)
    everywhere = np.ones(len(states), bool)
    potential = formulas.potential(everywhere)
    threshold = formulas.threshold(everywhere, potential)
    exact = _exact_drifts(instance, question, list(origins), in_chain)
    estimates = []
    intervals = []
    with progress.task(f"States, r = {values.power_of_two(instance.r)}", len(states)) as advance:
        for index, (genes, origin) in enumerate(origins.items()):
            from_here = dataclasses.replace(job, start=genes, key=job.key ^ index)
            after = runner.run(from_here, count, store=False).states
            seen = _decreases(question, instance, genes, after)
            intervals.append(_sure_interval(instance, seen, ERROR_RATE / len(states)))
            estimates.append(
                Estimate(
                    **instance.described(genes),
                    origin=origin,
                    potential=seen.potential,
                    drift=seen.mean,
                    ci=seen.interval(0.05),
                    exact=None if np.isnan(exact.value[index]) else float(exact.value[index]),
                    at_least=threshold and float(threshold.value[index]),
                )
            )
            advance(1)
    is_exact: Bools = ~np.isnan(exact.value)
    low, high = np.array(intervals).T
    low = np.where(is_exact, exact.value - exact.error, low)
    high = np.where(is_exact, exact.value + exact.error, high)
    drifts = np.where(is_exact, exact.value, [estimate.drift for estimate in estimates])
    z = potential.value
    ratios = np.divide(drifts, z, out=np.full(len(z), np.inf), where=z > 0)

    def witness(index: Any) -> dict[str, Any]:
        estimate = estimates[index]
        return replay.witness(
            instance,
            states[index],
            drift=float(drifts[index]),
            ci=None if is_exact[index] else estimate.ci,
            potential=estimate.potential,
            at_least=estimate.at_least,
        )

    facts: dict[str, Any] = {}
    if threshold:
        short = high < threshold.value - threshold.error
        meets = low >= threshold.value + threshold.error
        facts = {"violations": int(short.sum()), "undecided": int((~short & ~meets).sum())}
        if short.any():
            facts["holds"] = False
            facts["violation"] = witness(np.where(short, high - threshold.value, np.inf).argmin())
    return DriftRow(
        r=instance.r,
        states=len(states),
        negative=int((high < 0).sum()),
        min_drift=float(drifts.min()),
        delta=float(ratios.min()) if (z > 0).any() else None,
        witness=witness(ratios.argmin()),
        worst=witness(drifts.argmin()),
        points=job.most_points or None,
        estimates=tuple(estimates),
        **facts,
    )


def _sure_interval(instance: Instance, seen: Decreases, error_rate: float) -> Interval:
    """The drifts that the samples leave open.

    Nothing limits how far a rare step of a process may raise its potential. How far it may lower it
    is limited only if the potential is not negative.
    """
    low, high = seen.interval(error_rate)
    if isinstance(instance, SettingInstance):
        return low, high
    is_negative_somewhere = seen.values.max() > seen.potential
    return -math.inf, math.inf if is_negative_somewhere else high


def _decreases(question: Question, instance: Instance, genes: State, after: Ints) -> Decreases:
    moved = after[(after != genes).any(axis=1)]
    distinct, counts = np.unique(moved, axis=0, return_counts=True)
    probes = choice.probes(instance, genes) if isinstance(instance, SettingInstance) else moved[:0]
    counts = np.concatenate([[len(after) - len(moved)], counts, np.zeros(len(probes), np.int64)])
    formulas = Evaluator(question, instance, np.vstack([genes, distinct, probes]))
    z, error = formulas.potential(np.ones(len(counts), bool))
    decreases, blur = z[0] - z, error[0] + error
    # At r = 2^60 a short step vanishes in a float. That matters unless long steps dwarf it.
    if counts[1:] @ blur[1:] + blur[0] > 1e-4 * (counts @ abs(decreases) + abs(decreases).max()):
        now = formulas.precise_potential(0)
        for index in np.flatnonzero(blur > 1e-4 * np.abs(decreases)).tolist():
            difference = precise.apply("-", now, formulas.precise_potential(index))
            decreases[index] = float(precise.middle(difference))
    if not len(probes):  # for all that is known of a process, it could reach the target at once
        decreases, counts = np.append(decreases, z[0]), np.append(counts, 0)
    return Decreases(decreases, counts, float(z[0]))


def _of_the_chain(instance: Instance, question: Question) -> ExactDrift | None:
    """The drift in every state, if the chain is quick to find."""
    try:
        chain = instance.chain(QUICK if instance.runs_a_program else FULL)
    except NoChainError:
        return None
    return ExactDrift(instance, chain, question)


def _furthest_short(exact: ExactDrift) -> State | None:
    """The state whose drift surely misses `at_least` by the most, if there is one."""
    threshold = exact.formulas.threshold(exact.admitted, exact.potential)
    if threshold is None:
        return None
    margins = exact.drifts + exact.errors - (threshold.value - threshold.error)
    index = np.where(exact.admitted, margins, np.inf).argmin()
    return tuple(exact.chain.states[index].tolist()) if margins[index] < 0 else None


def _exact_drifts(
    instance: Instance, question: Question, states: list[State], in_chain: ExactDrift | None
) -> Rounded:
    """From the chain, or else from each state's own outcomes. NaN where there are too many."""
    if in_chain is None:
        return outcomes.drifts(instance, question, states)
    places = [in_chain.chain.index[state] for state in states]
    return Rounded(in_chain.drifts[places], in_chain.errors[places])
