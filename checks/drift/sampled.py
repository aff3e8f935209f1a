"""Drift estimated by single iterations of the simulator, at any size."""

import dataclasses
import math
from typing import Any, NamedTuple

import numpy as np

from neurodrift.checks import markov, progress
from neurodrift.checks.drift.exhaustive import Survey
from neurodrift.checks.drift.question import Answers, Question
from neurodrift.checks.drift.rows import Drift, DriftRow, Estimate
from neurodrift.checks.inputs import precise, values
from neurodrift.checks.inputs.expressions import Expression
from neurodrift.checks.instance import Genes, Instance
from neurodrift.checks.runs.runner import Runner
from neurodrift.checks.setting import Setting
from neurodrift.checks.stats.summary import Interval, z_score
from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.errors import InputError
from neurodrift.impl.simulator import cells, loop
from neurodrift.impl.simulator.job import Job
from neurodrift.impl.simulator.steps import prepare
from neurodrift.impl.space.loss import losses, meets

ERROR_RATE = 0.001  # of calling any state of a row negative, or short, that is not
DEFAULT_POINTS = "6 ln(r)^2"
_STATES_OF_EACH_ORIGIN, _SCALES, _PATHS, _PATH_CAP = 20, 24, 5, 100_000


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
    setting: Setting,
    sizes: values.Sizes,
    question: Question,
    samples: values.Number,
    points: values.Number | None = None,
) -> Drift:
    count, instances = values.whole(samples, "--samples", 10, 10**7), Instance.each(setting, sizes)
    if setting.evaluation == "rounds":
        raise InputError("Drift does not apply to --evaluation rounds. Use standard or online.")
    if points is not None and setting.evaluation != "online":
        raise InputError(f"--points {points} needs --evaluation online. Add that, or drop it.")
    jobs = [_one_iteration(runner, instance, question, points) for instance in instances]
    rows = [_row(runner, i, job, question, count) for i, job in zip(instances, jobs, strict=True)]
    notes = [
        f"At r = {row.r} --where admits none of the states tried: nothing was checked."
        for row in rows
        if not row.states
    ]
    if undecided := sum(row.undecided for row in rows):
        notes.append(
            f"{undecided} states are undecided at an error rate of {ERROR_RATE:g} for each size, "
            "which asks more than the 95% intervals shown. Raise --samples."
        )
    return Drift(
        setting=setting,
        **question.texts(),
        samples=count,
        seed=runner.seed,
        rows=tuple(rows),
        notes=(*notes, *Instance.accuracy_notes(instances[0].space)),
    )


def _one_iteration(
    runner: Runner, instance: Instance, question: Question, points: values.Number | None
) -> Job:
    if cause := markov.obstacle_of_operator(instance):
        raise InputError(
            f"{cause}, and a state has no drift of its own. Use `trace` or `simulate`."
        )
    question.require_variables(instance)
    job = instance.job(runner.seed, cap=1, purpose="drift")
    if job.batch:
        expression = Expression(DEFAULT_POINTS if points is None else points, "--points", ["r"])
        seen = values.whole(math.ceil(expression.value(instance.r)), "--points", 1, 2**30)
        job = dataclasses.replace(job, batch=seen)
    runner.require_room(job, "fewer --points")
    job.prepared.require_valid()
    return job


def _row(runner: Runner, instance: Instance, job: Job, question: Question, count: int) -> DriftRow:
    origins = _chosen_states(runner, instance, question)
    if not origins:
        return DriftRow(r=instance.r, states=0, negative=0)
    states = np.array(list(origins), np.int64)
    answers, everywhere = Answers(question, instance, states), np.ones(len(states), bool)
    potential = answers.potential(everywhere)
    threshold = answers.threshold(everywhere, potential)
    exact = None if markov.obstacle(instance) else Survey(instance, question).drifts
    estimates, sure = [], []
    with progress.task(f"States, r = {values.power_of_two(instance.r)}", len(states)) as advance:
        for index, (genes, origin) in enumerate(origins.items()):
            from_here = dataclasses.replace(job, start=genes, key=job.key ^ index)
            after = runner.run(from_here, count, store=False).genes
            seen = _decreases(question, instance, genes, after)
            sure.append(seen.interval(ERROR_RATE / len(states)))
            place = None if exact is None else np.ravel_multi_index(genes, instance.space.moduli)
            estimates.append(
                Estimate(
                    genes=instance.named(genes),
                    origin=origin,
                    potential=seen.potential,
                    drift=seen.mean,
                    ci=seen.interval(0.05),
                    exact=None if exact is None else float(exact[place]),
                    at_least=threshold and float(threshold.value[index]),
                )
            )
            advance(1)
    low, high = np.array(sure).T
    drifts, z = np.array([estimate.drift for estimate in estimates]), potential.value
    ratios = np.divide(drifts, z, out=np.full(len(z), np.inf), where=z > 0)

    def witness(index: Any) -> dict[str, Any]:
        facts = {
            key: getattr(estimates[index], key) for key in ("drift", "ci", "potential", "at_least")
        }
        return instance.witness(states[index], **facts)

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
        points=job.batch or None,
        estimates=tuple(estimates),
        **facts,
    )


def _decreases(question: Question, instance: Instance, genes: Genes, after: Ints) -> Decreases:
    moved = after[(after != genes).any(axis=1)]
    distinct, counts = np.unique(moved, axis=0, return_counts=True)
    probes = _probes(instance, genes)
    counts = np.concatenate([[len(after) - len(moved)], counts, np.zeros(len(probes), np.int64)])
    answers = Answers(question, instance, np.vstack([genes, distinct, probes]))
    z, error = answers.potential(np.ones(len(counts), bool))
    decreases, blur = z[0] - z, error[0] + error
    # At r = 2^60 a short step vanishes in a float. That matters unless long steps dwarf it.
    if counts[1:] @ blur[1:] + blur[0] > 1e-4 * (counts @ abs(decreases) + abs(decreases).max()):
        now = answers.precise_potential(0)
        for index in np.flatnonzero(blur > 1e-4 * np.abs(decreases)).tolist():
            difference = precise.apply("-", now, answers.precise_potential(index))
            decreases[index] = float(precise.middle(difference))
    return Decreases(decreases, counts, float(z[0]))


def _probes(instance: Instance, genes: Genes) -> Ints:
    """Offspring that are no worse: by a step of each scale, and on the target, where Z may jump."""
    space, lengths = instance.space, cells.outline(instance.r)[0]
    weights = prepare(instance.operator, instance.r).weights
    lengths = lengths[weights(lengths) > 0]
    lengths = lengths[:: 1 + len(lengths) // 200]
    steps = np.multiply.outer(np.append(lengths, -lengths), np.eye(len(genes), dtype=np.int64))
    states = np.vstack([genes, (genes + steps.reshape(-1, len(genes))) % space.moduli])
    if instance.best:
        apart = np.subtract(instance.best.genes, genes)
        either_way = (np.maximum(sign * apart % space.moduli, 1) for sign in (1, -1))
        if np.all((apart == 0) | (sum(map(weights, either_way)) > 0)):
            states = np.vstack([states, instance.best.genes])
    measured = losses(space, states)
    return np.asarray(states[meets(space, measured, tuple(measured[0]))])


def _chosen_states(runner: Runner, instance: Instance, question: Question) -> dict[Genes, str]:
    """Admitted states at every scale of distance from the best point, and along real runs."""
    job = instance.job(runner.seed, _PATH_CAP, purpose="paths")
    job = dataclasses.replace(job, cap=max(1, min(_PATH_CAP, 10**7 // max(job.batch, 1))))
    logs = runner.interruptibly(lambda stop: [job.log(n, 5000, stop=stop) for n in range(_PATHS)])
    visited = np.concatenate([log.proposals[:, loop.LOG_GENES :] for log in logs])
    luckiest = min(logs, key=lambda log: int(log.result[loop.WHOLE]))
    centre = instance.best.genes if instance.best else luckiest.result[loop.RESULT_GENES :]
    size, rng = len(centre), np.random.default_rng(job.key)
    scales = np.unique(np.geomspace(1, instance.r // 2, _SCALES).round().astype(np.int64))
    around = [
        (centre + direction * scale) % instance.space.moduli
        for scale in scales
        for direction in (*np.eye(size, dtype=np.int64), *rng.integers(-1, 2, (4, size)))
    ]
    origins: dict[Genes, str] = {}
    for origin, states in (("scale", np.array(around)), ("run", visited)):
        admitted = states[Answers(question, instance, states).admitted()]
        fresh = [s for s in dict.fromkeys(map(tuple, admitted.tolist())) if s not in origins]
        picks = np.linspace(0, len(fresh) - 1, min(len(fresh), _STATES_OF_EACH_ORIGIN)).round()
        origins |= {fresh[int(pick)]: origin for pick in picks}
    return origins
