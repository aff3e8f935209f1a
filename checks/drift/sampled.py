"""Estimates the drift of a potential Z from single iterations of the simulator, at any size.

The drift is E[Z(now) − Z(next)]. A `Question` has Z, a condition `where` on the states, and perhaps
a claimed drift `at_least` that the drift must reach. Only some states are tried, so the result can
say that this bound is violated, but never that it holds. Where a state's exact drift is quick to
compute, that decides, and not the samples.

An instance is the algorithm at one size, and gets one row of the result. A job describes runs for
the simulator. A `Rounded` is floats with bounds on their errors.
"""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neurodrift.checks import replay
from neurodrift.checks.drift.decreases import measure_decreases
from neurodrift.checks.drift.evaluator import Evaluator
from neurodrift.checks.drift.exact_drift import ExactDrift
from neurodrift.checks.drift.outcomes import drifts_from_outcomes
from neurodrift.checks.drift.question import Question
from neurodrift.checks.drift.request import RowRequest
from neurodrift.checks.drift.rows import Drift, DriftRow, Estimate
from neurodrift.checks.drift.states import choose_states
from neurodrift.checks.unfinished import collect_until_refused, require_finished
from neurodrift.impl.errors import NoChainError
from neurodrift.impl.runs import Job
from neurodrift.impl.simulator.job import LoopJob
from neurodrift.impl.simulator.loop import Evaluation
from neurodrift.impl.usercode.programs.explorer import FULL_LIMITS, QUICK_LIMITS
from neurodrift.model import progress
from neurodrift.model.instance import Instance, State, instance_notes
from neurodrift.model.runs.runner import Runner
from neurodrift.model.text import values
from neurodrift.model.text.expressions import Rounded
from neurodrift.reports.schema.drift import DriftWitnessJson

# The chance that any drift in a row is wrongly called negative, or short of `at_least`.
_ERROR_RATE = 0.001


class _Measurement(NamedTuple):
    """All that is known of the drift in one state."""

    state: State
    estimate: Estimate
    low: float  # the ends of an interval that holds the drift, at the row's error rate
    high: float

    @property
    def drift(self) -> float:
        """The exact drift if it is known, and else the mean of the samples."""
        return self.estimate.drift if self.estimate.exact is None else self.estimate.exact


def estimate_drift(
    runner: Runner, requests: Sequence[RowRequest], question: Question, samples: int
) -> Drift:
    """Return the drift at each size, from this many steps in each of some chosen states.

    If a size after the first raises `InputError` (a refusal), the error carries the rows before it.
    """
    instances = [request.instance for request in requests]
    jobs = [_one_step_job(runner, request, question) for request in requests]
    rows, refusal = collect_until_refused(
        _sample_row(runner, instance, job, question, samples=samples)
        for instance, job in zip(instances, jobs, strict=True)
    )
    notes = [
        f"At r = {row.r} `where` admits none of the states tried: nothing was checked."
        for row in rows
        if not row.states
    ]
    if undecided := sum(row.undecided for row in rows):
        notes.append(f"{undecided} states are undecided. {_advice_when_undecided(instances[0])}")
    result = Drift(
        setting=instances[0].algorithm,
        **question.texts(),
        samples=samples,
        seed=runner.seed,
        rows=rows,
        notes=(*notes, *instance_notes(instances, ran=instances[: len(rows)])),
    )
    return require_finished(result, refusal)


def _advice_when_undecided(instance: Instance) -> str:
    """Return a sentence on what to do about states that are neither above nor below the bound.

    More samples help only if the algorithm is a built-in one, which alone has a `landscape`. Then
    it is known how far a step that was not drawn could change Z.
    """
    if instance.landscape:
        return (
            f"A decision has an error rate of {_ERROR_RATE:g} for each size, which asks more than "
            "the 95% intervals shown. Raise `samples`."
        )
    return (
        "Either the exact drift is within rounding of `at_least`, or a step has too many outcomes "
        "to list, and a rare one could undo what the samples show. Try a smaller size without "
        "`samples`."
    )


def _one_step_job(runner: Runner, request: RowRequest, question: Question) -> Job:
    """Return a job whose runs take one iteration, or raise if the drift cannot be sampled."""
    instance = request.instance
    instance.require_no_memory()
    question.require_variables(instance)
    job = instance.job(runner.seed, cap=1, purpose="drift")
    if request.points is not None:  # the step selects on this many random points
        assert isinstance(job, LoopJob)
        job = dataclasses.replace(job, evaluation=Evaluation(batch=request.points))
    runner.require_memory_for_points(job, remedy="fewer `points`")
    job.require_valid()
    return job


def _sample_row(
    runner: Runner, instance: Instance, job: Job, question: Question, samples: int
) -> DriftRow:
    """Choose states at one size, sample steps from each, and return what they show."""
    origins = choose_states(runner.seed, instance, question)  # for each state, why it was chosen
    chain_drifts = _exact_drift_if_quick(instance, question)
    if chain_drifts and (violating_state := _furthest_short(chain_drifts)):
        origins.setdefault(violating_state, "chain")
    if not origins:
        return DriftRow(r=instance.r, states=0, negative=0)

    formulas = Evaluator(question, instance, np.array(list(origins), np.int64))
    potential = formulas.potential()
    claimed_drift = formulas.claimed_drift(potential)
    exact = _exact_drifts(instance, question, list(origins), chain_drifts=chain_drifts)
    measurements = []
    with progress.task(f"States, r = {values.format_integer(instance.r)}", len(origins)) as advance:
        for index, (state, origin) in enumerate(origins.items()):
            # The key seeds the job, so each state gets random numbers of its own.
            job_from_state = dataclasses.replace(job, start=state, key=job.key ^ index)
            next_states = runner.run(job_from_state, samples, store=False).states
            decreases = measure_decreases(question, instance, state, next_states)
            exact_drift = None if np.isnan(exact.value[index]) else float(exact.value[index])
            estimate = Estimate(
                **instance.describe_state(state),
                origin=origin,
                potential=decreases.potential,
                drift=decreases.mean,
                ci=decreases.interval(error_rate=0.05),
                exact=exact_drift,
                at_least=None if claimed_drift is None else float(claimed_drift.value[index]),
            )
            if exact_drift is None:
                # This interval also allows for rare steps that were not drawn.
                low, high = decreases.safe_interval(_ERROR_RATE / len(origins))
            else:
                low = exact_drift - exact.error[index]
                high = exact_drift + exact.error[index]
            measurements.append(_Measurement(state, estimate, low=low, high=high))
            advance(1)
    return _summarise(
        instance,
        measurements,
        potential=potential,
        claimed_drift=claimed_drift,
        points=job.most_points or None,
    )


def _summarise(
    instance: Instance,
    measurements: Sequence[_Measurement],
    potential: Rounded,
    claimed_drift: Rounded | None,
    points: int | None,
) -> DriftRow:
    """Return the row for these measurements.

    `potential` and `claimed_drift` have an entry for each measured state. `points` is on how many
    random points a step selected, or None if it drew none. The row's `witness` is the state of
    least drift/Z, and its `worst` that of least drift.
    """
    drifts = np.array([measurement.drift for measurement in measurements])
    lows = np.array([measurement.low for measurement in measurements])
    highs = np.array([measurement.high for measurement in measurements])
    z = potential.value
    ratios = np.divide(drifts, z, out=np.full(len(z), np.inf), where=z > 0)
    row = DriftRow(
        r=instance.r,
        states=len(measurements),
        negative=int((highs < 0).sum()),
        min_drift=float(drifts.min()),
        delta=float(ratios.min()) if (z > 0).any() else None,
        witness=_witness(instance, measurements[int(ratios.argmin())]),
        worst=_witness(instance, measurements[int(drifts.argmin())]),
        points=points,
        estimates=tuple(measurement.estimate for measurement in measurements),
    )
    if claimed_drift is None:
        return row

    is_short = highs < claimed_drift.value - claimed_drift.error
    is_enough = lows >= claimed_drift.value + claimed_drift.error
    is_undecided = ~is_short & ~is_enough
    row = dataclasses.replace(
        row, violations=int(is_short.sum()), undecided=int(is_undecided.sum())
    )
    if not is_short.any():
        return row
    excesses = np.where(is_short, highs - claimed_drift.value, np.inf)
    furthest_short = measurements[int(excesses.argmin())]
    return dataclasses.replace(row, holds=False, violation=_witness(instance, furthest_short))


def _witness(instance: Instance, measurement: _Measurement) -> DriftWitnessJson:
    """Return a measured state as results give it. An exact drift comes without an interval."""
    estimate = measurement.estimate
    return {
        **replay.named_state(instance, measurement.state),
        "drift": measurement.drift,
        "ci": list(estimate.ci) if estimate.exact is None else None,
        "potential": estimate.potential,
        "at_least": estimate.at_least,
    }


def _exact_drift_if_quick(instance: Instance, question: Question) -> ExactDrift | None:
    """Return the drift in every state, if the Markov chain is quick to find.

    The limits are tighter if the chain must be found by running a user's program along every path.
    """
    try:
        chain = instance.chain(QUICK_LIMITS if instance.runs_a_program else FULL_LIMITS)
    except NoChainError:
        return None
    return ExactDrift(instance, chain, question)


def _furthest_short(exact: ExactDrift) -> State | None:
    """Return the state whose drift surely misses `at_least` by the most, if any misses it."""
    claimed_drift = exact.claimed_drift()
    if claimed_drift is None:
        return None
    greatest_excess = exact.drifts + exact.errors - (claimed_drift.value - claimed_drift.error)
    index = np.where(exact.admitted, greatest_excess, np.inf).argmin()
    return tuple(exact.chain.states[index].tolist()) if greatest_excess[index] < 0 else None


def _exact_drifts(
    instance: Instance, question: Question, states: list[State], chain_drifts: ExactDrift | None
) -> Rounded:
    """Return the exact drift of each of these states, or NaN where it is unknown.

    It is read from `chain_drifts`, or without a chain found by listing the outcomes of one step.
    """
    if chain_drifts is None:
        return drifts_from_outcomes(instance, question, states)
    indices = [chain_drifts.chain.index[state] for state in states]
    return Rounded(chain_drifts.drifts[indices], chain_drifts.errors[indices])
