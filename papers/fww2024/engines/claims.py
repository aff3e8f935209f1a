"""The claim that the engines agree, with its tables and its controls.

A *trial* compares the simulator with the literal algorithm in one setting, by a statistical test. A
*match* compares numbers that must be equal up to rounding. A *control* is the same data with an
error put in, which the same test must reject.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from neurodrift import Effort, Finding, claim

from ..shared.type_names import TableRow
from . import drifts, trials
from .matches import Match, judge_matches, tabulate_matches
from .models import model_matches
from .rows import batch_matches, row_matches
from .simulator import POWER, Comparison, compare_runs
from .solver import solver_matches

_TRIALS_BY_GROUP = {
    "at a small r": trials.SMALL,
    "at a large r": trials.LARGE,
    "online": trials.ONLINE,
    "in rounds": trials.IN_ROUNDS,
    "of the variants": trials.VARIANTS,
}
_TEST_COUNT = sum(map(len, _TRIALS_BY_GROUP.values())) + len(drifts.SAMPLED)
_SOUGHT_ERROR = 0.1  # in the simulator's times
_SOUGHT_EXACT_ERROR = 0.01
_FACTORS = (1 + _SOUGHT_ERROR, 1 - _SOUGHT_ERROR)


class _Test(NamedTuple):
    """A p-value, and what it is of."""

    p_value: float
    quantity: str
    place: str


@dataclass(frozen=True)
class _Outcome:
    """What the statistical test found in one trial. It is small, unlike the trial's runs."""

    place: str
    against: str  # what the simulator was held against
    runs: int
    p_value: float  # corrected for all quantities of the trial
    worst_quantity: str
    p_value_if_scaled: dict[float, float]  # by the factor
    detectable_error: float


@claim(
    "engines-agree",
    source="ours",
    formula=r"P(T_{\mathrm{engine}} > t) = P(T_{\mathrm{literal}} > t)",
)
def engines_agree(effort: Effort) -> Finding:
    """The simulator, the exact solver and the kernel's models agree with the literal algorithm, in
    each kind of setting that a claim of this collection uses.

    The literal algorithm is written from its definition in plain numpy, and shares no code with
    them. At a small r its transition matrix gives exact laws, and elsewhere it is run. Simulated
    times are tested by their mean, their mean rank and their tails, and the last genes and loss by
    their tails. The p-values are Chernoff bounds, which hold at any number of runs, and all tests
    share the error rate by Bonferroni's correction. Every claim whose verdict is measured uses
    this one.
    """
    error_rate = effort.error_rate / _TEST_COUNT  # of each test
    outcomes_by_group: dict[str, list[_Outcome]] = {group: [] for group in _TRIALS_BY_GROUP}
    matches_of_rows = batch_matches(effort)
    for group, members in _TRIALS_BY_GROUP.items():
        for trial in members:
            comparison = compare_runs(effort, trial)
            outcomes_by_group[group].append(_test_runs(comparison, error_rate))
            matches_of_rows += row_matches(comparison)
    outcomes_by_group["of single steps"] = [
        _test_drift(drifts.sample_drift(effort, *question), error_rate)
        for question in drifts.SAMPLED
    ]
    finding = _check_simulator(outcomes_by_group, error_rate).backed_by(
        judge_matches("The simulator's rows", matches_of_rows),
        _check_matches("The exact solver's times", solver_matches()),
        _check_matches("The exact drifts", drifts.exact_drift_matches(effort)),
        _check_matches("The kernel's models", model_matches()),
    )
    return finding.saying("", error_rate=effort.error_rate)


def _test_runs(comparison: Comparison, error_rate: float) -> _Outcome:
    p_values = comparison.p_values()
    worst_quantity = min(p_values, key=lambda quantity: p_values[quantity])
    return _Outcome(
        place=comparison.trial.place,
        against="literal runs" if comparison.trial.literal else "the exact law",
        runs=len(comparison.runs.times),
        p_value=p_values[worst_quantity],
        worst_quantity=worst_quantity,
        p_value_if_scaled={factor: comparison.p_value_if_scaled(factor) for factor in _FACTORS},
        detectable_error=comparison.detectable_error(error_rate),
    )


def _test_drift(drift: drifts.SampledDrift, error_rate: float) -> _Outcome:
    return _Outcome(
        place=f"the sampled drift of {drift.place}",
        against="the exact law",
        runs=drift.samples,
        p_value=drift.p_value(),
        worst_quantity="mean",
        p_value_if_scaled={factor: drift.p_value(factor) for factor in _FACTORS},
        detectable_error=drift.detectable_error(error_rate),
    )


def _check_simulator(outcomes_by_group: dict[str, list[_Outcome]], error_rate: float) -> Finding:
    """Return the verdict on the simulator. Each control scales the results of one group."""
    outcomes = [outcome for members in outcomes_by_group.values() for outcome in members]
    tests = [_Test(outcome.p_value, outcome.worst_quantity, outcome.place) for outcome in outcomes]
    controls = {}
    for group, members in outcomes_by_group.items():
        for factor in _FACTORS:
            scaled = [
                _Test(outcome.p_value_if_scaled[factor], "mean", outcome.place)
                for outcome in members
            ]
            controls[f"the simulations {group}, scaled by {factor:g}"] = _judge(scaled, error_rate)

    weak_count = sum(outcome.detectable_error > _SOUGHT_ERROR for outcome in outcomes)
    power = (
        f"An error of {_SOUGHT_ERROR:.0%} in one trial alone would show with a chance of "
        f"{POWER:.0%} or more in {len(outcomes) - weak_count} of them. The other {weak_count} lack "
        "that power."
    )
    title = f"The simulator, and the error in its times that shows with a chance of {POWER:.0%}"
    return (
        _judge(tests, error_rate)
        .saying(power)
        .with_table(title, [_table_row(outcome, error_rate) for outcome in outcomes])
        .controlled_by(controls)
    )


def _judge(tests: Sequence[_Test], error_rate: float) -> Finding:
    """Return "contradicted" if one of the p-values is below the error rate."""
    failures = [test for test in tests if not test.p_value >= error_rate]  # a NaN fails too
    if not failures:
        summary = f"The simulator fits the literal algorithm in all {len(tests)} trials."
        return Finding("consistent", summary)
    worst = min(failures)
    return Finding(
        "contradicted",
        f"The simulator differs from the literal algorithm in {len(failures)} of {len(tests)} "
        f"trials, most clearly in the {worst.quantity} of {worst.place}.",
    )


def _table_row(outcome: _Outcome, error_rate: float) -> TableRow:
    """Return a trial's row. A trial of a few iterations has no detectable error in its times."""
    has_power = math.isfinite(outcome.detectable_error)
    return {
        "setting": outcome.place,
        "against": outcome.against,
        "runs": outcome.runs,
        "agrees": outcome.p_value >= error_rate,
        "detectable_error": round(outcome.detectable_error, 3) if has_power else None,
        "rejects_10_percent": max(outcome.p_value_if_scaled.values()) < error_rate,
    }


def _check_matches(engine: str, matches: Sequence[Match]) -> Finding:
    """Return the verdict on an engine's matches, with their table and with controls."""
    controls = {}
    for factor in (1 + _SOUGHT_EXACT_ERROR, 1 - _SOUGHT_EXACT_ERROR):
        scaled = [match.scaled(factor) for match in matches]
        controls[f"{engine.lower()}, scaled by {factor:g}"] = judge_matches(engine, scaled)
    finding = judge_matches(engine, matches).with_table(engine, tabulate_matches(matches))
    return finding.controlled_by(controls)
