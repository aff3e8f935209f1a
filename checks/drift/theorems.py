"""Applies the drift theorems to a potential Z, and sets their bounds beside the exact values.

T is the time until a run is on the target, where Z is 0. The region is the set of admitted states:
those off the target that meet the user's condition `where`. An `ExactDrift` has Z and its drift in
each state of the Markov chain. The theorems need both to be positive in the region, and no step to
leave it except onto the target.

With the maximum and the minimum over the region, and δ = min drift/Z, from any of its states

    additive drift gives          E[T] ≤ max Z / min drift
    multiplicative drift gives    E[T] ≤ (1 + ln(max Z / min Z)) / δ
    and                           P(T > t) ≤ (max Z / min Z) · (1 − δ)^t.

The exact values are those from the region's slowest state.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neurodrift.checks.drift.exact_drift import ExactDrift
from neurodrift.checks.drift.rows import RuntimeBound, TailBound
from neurodrift.checks.runtimes import fixed_times
from neurodrift.impl.arrays import Floats
from neurodrift.model import progress
from neurodrift.model.text.expressions import SMALLEST_NORMAL

_DEFAULT_TAILS = (1e-1, 1e-3, 1e-6)  # the bounds on P(T > t) at the default times
_MOST_UNASKED_WORK = 2e9  # nanoseconds, for an exact tail at a time that nobody asked for


class Bounds(NamedTuple):
    """What the theorems give for E[T], and for P(T > t) at some times."""

    on_the_mean: tuple[RuntimeBound, ...] = ()
    on_the_tail: tuple[TailBound, ...] = ()


def failed_hypothesis(exact: ExactDrift, drift_signs: Floats) -> str | None:
    """Return a phrase on the first hypothesis of the theorems that fails, or None if all hold.

    `drift_signs` has the sign of each state's drift, or NaN where rounding leaves it undecided.
    """
    failing_states = {
        "the potential is not positive in": exact.admitted & (exact.potential.value <= 0),
        "the region can be left from": exact.can_leave,
        "the drift is not shown to be positive in": exact.admitted & ~(drift_signs > 0),
        "the drift is too small for floats in": exact.admitted & (exact.drifts < SMALLEST_NORMAL),
    }
    for cause, fails in failing_states.items():
        if fails.any():
            example = ",".join(map(str, exact.chain.states[fails.argmax()]))
            return f"{cause} {fails.sum()} of its states, such as ({example})"
    return None


def apply(exact: ExactDrift, asked_times: Sequence[int] | None) -> Bounds:
    """Return the theorems' bounds. Their hypotheses must hold.

    If `asked_times` is None, the times are those at which the bound on the tail has round values.
    An exact tail is then left out where it would take long.
    """
    region = exact.admitted
    z = exact.potential.value[region]
    drifts = exact.lower_bounds()[region]  # less their rounding errors
    with progress.task(f"Exact time, r = {exact.instance.r}", len(region)) as advance:
        mean_times = exact.chain.hitting_times(advance).mean
    slowest_index = int(np.where(region, mean_times, -1).argmax())
    exact_time = float(mean_times[slowest_index])

    log_span = math.log(z.max() / z.min())
    delta = float((drifts / z).min())
    multiplicative = (1 + log_span) / delta
    additive = float(z.max() / drifts.min())
    on_the_mean = (
        RuntimeBound(theorem="multiplicative", bound=multiplicative, exact_time=exact_time),
        RuntimeBound(theorem="additive", bound=additive, exact_time=exact_time),
    )

    # Each step multiplies E[Z] by at most 1 − δ, and Z ≥ min Z until the run ends. So Markov's
    # inequality bounds the tail.
    decay_rate = -math.log1p(-min(delta, 1 - 2**-53))  # δ = 1 would give log 0
    if asked_times is None:
        times: Sequence[int] = _default_times(log_span, decay_rate)
        quick_times = [
            t for t in times if fixed_times.can_follow(exact.chain, [t], _MOST_UNASKED_WORK)
        ]
        exact_tails = _exact_tails(exact, slowest_index, quick_times)
    else:
        times = asked_times
        exact_tails = _exact_tails(exact, slowest_index, times)
    on_the_tail = tuple(
        TailBound(t=t, bound=math.exp(min(log_span - decay_rate * t, 0)), tail=exact_tails.get(t))
        for t in times
    )
    return Bounds(on_the_mean, on_the_tail)


def _default_times(log_span: float, decay_rate: float) -> list[int]:
    """Return the times t at which exp(log_span − decay_rate · t) falls to each default tail.

    A time beyond 2^60 is replaced by that.
    """
    times = [math.ceil((log_span - math.log(tail)) / decay_rate) for tail in _DEFAULT_TAILS]
    return sorted({min(t, 2**60) for t in times})


def _exact_tails(exact: ExactDrift, start_index: int, times: Sequence[int]) -> dict[int, float]:
    """Return P(T > t) by time, for a run from the chain's state of this index."""
    start = np.zeros(len(exact.chain.states))
    start[start_index] = 1
    laws = fixed_times.laws_at(exact.instance, exact.chain, times, start)
    return {t: fixed_times.exact_tail(exact.chain, law) for t, law in zip(times, laws, strict=True)}
