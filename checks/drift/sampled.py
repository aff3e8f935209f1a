"""Drift estimated by single iterations of the simulator, at any size."""

import dataclasses
import math
from typing import Any, NamedTuple

import numpy as np

from neurodrift.checks import replay
from neurodrift.checks.drift import states as choice
from neurodrift.checks.drift.exhaustive import ExactDrift
from neurodrift.checks.drift.question import Evaluator, Question
from neurodrift.checks.drift.rows import Drift, DriftRow, Estimate
from neurodrift.checks.stats.summary import Interval, z_score
from neurodrift.checks.unfinished import finished, until_refused
from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.errors import InputError, NoChainError
from neurodrift.impl.runs import Job
from neurodrift.impl.simulator.job import LoopJob
from neurodrift.impl.simulator.loop import Evaluation
from neurodrift.impl.usercode.explorer import FULL, QUICK
from neurodrift.model import progress
from neurodrift.model.instance import Instance, State, notes_on
from neurodrift.model.runs.runner import Runner
from neurodrift.model.setting_instance import SettingInstance
from neurodrift.model.text import precise, values
from neurodrift.model.text.expressions import Expression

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
        notes.append(
            f"{undecided} states are undecided at an error rate of {ERROR_RATE:g} for each size, "
            "which asks more than the 95% intervals shown. Raise `samples`."
        )
    if question.at_least and not isinstance(instances[0], SettingInstance):
        notes.append(
            "Samples cannot see a rare step that raises the potential by much. Where no exact "
            "drift is shown, the verdict assumes that there is none."
        )
    result = Drift(
        setting=setting,
        **question.texts(),
        samples=count,
        seed=runner.seed,
        rows=tuple(rows),
        notes=(*notes, *notes_on(instances)),
    )
    return finished(result, refusal)


def _one_iteration(
    runner: Runner, instance: Instance, question: Question, points: values.Number | None
) -> Job:
    instance.require_no_memory()
    question.require_variables(instance)
    job = instance.job(runner.seed, cap=1, purpose="drift")
    if isinstance(job, LoopJob) and instance.evaluation.batch:
        expression = Expression(
            DEFAULT_POINTS if points is None else points, "`points`", ["r", "n"]
        )
        seen = values.whole(math.ceil(expression.value(instance.r)), "`points`", 1, 2**30)
        job = dataclasses.replace(job, evaluation=Evaluation(batch=seen))
    runner.require_room(job, "fewer `points`")
    job.require_valid()
    return job


def _row(runner: Runner, instance: Instance, job: Job, question: Question, count: int) -> DriftRow:
    origins = choice.chosen(runner.seed, instance, question)
    if not origins:
        return DriftRow(r=instance.r, states=0, negative=0)
    states = np.array(list(origins), np.int64)
    formulas, everywhere = Evaluator(question, instance, states), np.ones(len(states), bool)
    potential = formulas.potential(everywhere)
    threshold = formulas.threshold(everywhere, potential)
    exact, exact_error = _exact_drifts(instance, question, list(origins))
    estimates, sure = [], []
    with progress.task(f"States, r = {values.power_of_two(instance.r)}", len(states)) as advance:
        for index, (genes, origin) in enumerate(origins.items()):
            from_here = dataclasses.replace(job, start=genes, key=job.key ^ index)
            after = runner.run(from_here, count, store=False).states
            seen = _decreases(question, instance, genes, after)
            sure.append(seen.interval(ERROR_RATE / len(states)))
            estimates.append(
                Estimate(
                    **instance.described(genes),
                    origin=origin,
                    potential=seen.potential,
                    drift=seen.mean,
                    ci=seen.interval(0.05),
                    exact=None if np.isnan(exact[index]) else float(exact[index]),
                    at_least=threshold and float(threshold.value[index]),
                )
            )
            advance(1)
    low, high = np.array(sure).T
    # A step can be too rare for the samples to meet it.
    misled = (exact + exact_error < low) | (exact - exact_error > high)
    low, high = np.where(misled, [exact - exact_error, exact + exact_error], [low, high])
    drifts, z = np.array([estimate.drift for estimate in estimates]), potential.value
    ratios = np.divide(drifts, z, out=np.full(len(z), np.inf), where=z > 0)

    def witness(index: Any) -> dict[str, Any]:
        facts = {
            key: getattr(estimates[index], key) for key in ("drift", "ci", "potential", "at_least")
        }
        facts |= {"drift": exact[index], "ci": None} if misled[index] else {}
        return replay.witness(instance, states[index], **facts)

    facts: dict[str, Any] = {}
    if threshold:
        short, unsure = high < threshold.value, (low < threshold.value) & (high >= threshold.value)
        facts = {
            "holds": False if short.any() else None if unsure.any() else True,
            "violations": int(short.sum()),
            "undecided": int(unsure.sum()),
            "violation": witness((high - threshold.value).argmin()) if short.any() else None,
        }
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


def _exact_drifts(instance: Instance, question: Question, states: list[State]) -> Floats:
    """The states' exact drifts and bounds on their errors, or NaN if the chain is slow to find."""
    try:
        chain = instance.chain(QUICK if instance.runs_a_program else FULL)
    except NoChainError:
        return np.full((2, len(states)), np.nan)
    found, places = ExactDrift(instance, chain, question), [chain.index[state] for state in states]
    return np.array([found.drifts[places], found.errors[places]])
